#include "libocl/forward.h"

#include <string.h>

static LLVMContextRef context_of(LLVMValueRef value)
{
    return LLVMGetTypeContext(LLVMTypeOf(value));
}

static bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static LLVMBuilderRef start_body(LLVMValueRef function)
{
    LLVMContextRef context = context_of(function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    unsigned always_inline = LLVMGetEnumAttributeKindForName("alwaysinline", strlen("alwaysinline"));

    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context, always_inline, 0));
    LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    return builder;
}

static void finish_body(LLVMBuilderRef builder, LLVMValueRef result)
{
    LLVMBuildRet(builder, result);
    LLVMDisposeBuilder(builder);
}

static LLVMValueRef build_call(LLVMBuilderRef builder, const char *target, LLVMTypeRef result,
                               LLVMValueRef *arguments, unsigned count)
{
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMTypeRef parameters[MAX_FORWARDED_PARAMETERS];

    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);

    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMValueRef callee = LLVMGetNamedFunction(module, target);

    if (!callee) {
        callee = LLVMAddFunction(module, target, type);
        LLVMSetFunctionCallConv(callee, LLVMSPIRFUNCCallConv);
    }
    LLVMValueRef call = LLVMBuildCall2(builder, type, callee, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

void forward_whole(LLVMValueRef function, const char *target)
{
    LLVMBuilderRef builder = start_body(function);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMValueRef arguments[MAX_FORWARDED_PARAMETERS];

    LLVMGetParams(function, arguments);
    finish_body(builder, build_call(builder, target, result, arguments, LLVMCountParams(function)));
}

bool can_forward_lanes(LLVMTypeRef function_type)
{
    LLVMTypeRef result = LLVMGetReturnType(function_type);
    LLVMTypeRef parameters[MAX_FORWARDED_PARAMETERS];
    unsigned count = LLVMCountParamTypes(function_type);

    if (!is_vector(result) || count > MAX_FORWARDED_PARAMETERS)
        return false;
    LLVMGetParamTypes(function_type, parameters);
    for (unsigned i = 0; i < count; i++) {
        if (is_vector(parameters[i]) && LLVMGetVectorSize(parameters[i]) != LLVMGetVectorSize(result))
            return false;
    }
    return true;
}

static LLVMValueRef lane_of(LLVMBuilderRef builder, LLVMValueRef parameter, LLVMValueRef lane,
                            LLVMTypeRef pointee)
{
    switch (LLVMGetTypeKind(LLVMTypeOf(parameter))) {
    case LLVMVectorTypeKind:
        return LLVMBuildExtractElement(builder, parameter, lane, "");
    case LLVMPointerTypeKind:
        return LLVMBuildInBoundsGEP2(builder, pointee, parameter, &lane, 1, "");
    default:
        return parameter;
    }
}

void forward_lanes(LLVMValueRef function, const char *target, bool points_to_ints)
{
    LLVMBuilderRef builder = start_body(function);
    LLVMTypeRef vector = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMTypeRef element = LLVMGetElementType(vector);
    LLVMTypeRef int_type = LLVMInt32TypeInContext(context_of(function));
    LLVMValueRef result = LLVMGetPoison(vector);
    unsigned count = LLVMCountParams(function);

    for (unsigned i = 0; i < LLVMGetVectorSize(vector); i++) {
        LLVMValueRef lane = LLVMConstInt(int_type, i, false);
        LLVMValueRef arguments[MAX_FORWARDED_PARAMETERS];

        for (unsigned p = 0; p < count; p++)
            arguments[p] =
                lane_of(builder, LLVMGetParam(function, p), lane, points_to_ints ? int_type : element);
        result = LLVMBuildInsertElement(builder, result,
                                        build_call(builder, target, element, arguments, count), lane, "");
    }
    finish_body(builder, result);
}

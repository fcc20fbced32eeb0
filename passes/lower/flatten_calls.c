/* Gives each subroutine a signature of scalars that fill registers: vectors travel lane by lane, small
 * integers as i32, and pointers as i64. The lanes of a result come back as a struct. */
#include <llvm-c/DebugInfo.h>

#include "passes/common/pipeline.h"
#include "llvm/build.h"

typedef VEC(LLVMTypeRef) type_list;

static LLVMTypeRef passed_type(const struct pass_context *ctx, LLVMTypeRef type)
{
    LLVMTypeRef lane = lane_type(type);

    return is_float(lane) ? lane : type_bits(ctx, lane) <= 32 ? ctx->i32 : ctx->i64;
}

static void add_lane_types(struct pass_context *ctx, type_list *types, LLVMTypeRef type)
{
    for (unsigned i = 0; i < lane_count(type); i++)
        vec_push(&ctx->scratch, types, passed_type(ctx, type));
}

static LLVMTypeRef flat_type(struct pass_context *ctx, LLVMValueRef function)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    type_list parameters = {0}, results = {0};

    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        add_lane_types(ctx, &parameters, LLVMTypeOf(LLVMGetParam(function, i)));
    if (!type_is(result, LLVMVoidTypeKind)) {
        add_lane_types(ctx, &results, result);
        result = is_vector(result) ? LLVMStructTypeInContext(ctx->llvm, results.items, results.count, false)
                                   : passed_type(ctx, result);
    }
    return LLVMFunctionType(result, parameters.items, parameters.count, false);
}

static LLVMValueRef build_passed_lane(struct pass_context *ctx, LLVMValueRef value, unsigned lane)
{
    LLVMTypeRef type = passed_type(ctx, LLVMTypeOf(value));

    value = build_get_lane(ctx, value, lane);
    return is_float(type) ? value : build_resize(ctx, build_as_int(ctx, value), type, false);
}

static LLVMValueRef build_received_lane(struct pass_context *ctx, LLVMValueRef value, unsigned lane,
                                        LLVMValueRef passed)
{
    LLVMTypeRef type = lane_type(LLVMTypeOf(value));

    return build_set_lane(ctx, value, lane,
                          build_cast(ctx, int_width(type) ? LLVMTrunc : LLVMIntToPtr, passed, type));
}

static void move_body(struct pass_context *ctx, LLVMValueRef from, LLVMValueRef to)
{
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(from));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(to, block);
    }
    build_before(ctx, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(to)));
    for (unsigned i = 0, next = 0; i < LLVMCountParams(from); i++) {
        LLVMValueRef value = LLVMGetPoison(LLVMTypeOf(LLVMGetParam(from, i)));

        for (unsigned lane = 0; lane < lane_count(LLVMTypeOf(value)); lane++)
            value = build_received_lane(ctx, value, lane, LLVMGetParam(to, next++));
        LLVMReplaceAllUsesWith(LLVMGetParam(from, i), value);
    }
}

static void flatten_return(struct pass_context *ctx, LLVMValueRef ret, LLVMTypeRef type)
{
    LLVMValueRef value = LLVMGetOperand(ret, 0), result = LLVMGetPoison(type);

    build_before(ctx, ret);
    for (unsigned lane = 0; lane < lane_count(LLVMTypeOf(value)); lane++) {
        LLVMValueRef passed = build_passed_lane(ctx, value, lane);

        result = is_aggregate(type) ? LLVMBuildInsertValue(ctx->builder, result, passed, lane, "") : passed;
    }
    LLVMSetOperand(ret, 0, result);
}

static void flatten_call(struct pass_context *ctx, LLVMValueRef call, LLVMValueRef function)
{
    value_list arguments = {0};

    build_before(ctx, call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        for (unsigned lane = 0; lane < lane_count(LLVMTypeOf(LLVMGetOperand(call, i))); lane++)
            vec_push(&ctx->scratch, &arguments, build_passed_lane(ctx, LLVMGetOperand(call, i), lane));

    LLVMValueRef flat = LLVMBuildCall2(ctx->builder, LLVMGlobalGetValueType(function), function,
                                       arguments.items, arguments.count, "");
    if (LLVMGetFirstUse(call)) {
        LLVMValueRef value = LLVMGetPoison(LLVMTypeOf(call));

        for (unsigned lane = 0; lane < lane_count(LLVMTypeOf(call)); lane++)
            value = build_received_lane(
                ctx, value, lane,
                is_aggregate(LLVMTypeOf(flat)) ? LLVMBuildExtractValue(ctx->builder, flat, lane, "") : flat);
        LLVMReplaceAllUsesWith(call, value);
    }
    LLVMInstructionEraseFromParent(call);
}

static void flatten(struct pass_context *ctx, LLVMValueRef old)
{
    const char *name = arena_strdup(&ctx->scratch, name_of(old));
    LLVMTypeRef type = flat_type(ctx, old);
    LLVMValueRef function = LLVMAddFunction(ctx->module, "", type);
    value_list calls = calls_of(ctx, old);

    LLVMSetLinkage(function, LLVMInternalLinkage);
    if (is_pure(old))
        add_attribute(function, LLVMAttributeFunctionIndex, "memory");
    LLVMSetSubprogram(function, LLVMGetSubprogram(old));
    move_body(ctx, old, function);
    foreach_block (block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);

        if (opcode_of(last) == LLVMRet && LLVMGetNumOperands(last))
            flatten_return(ctx, last, LLVMGetReturnType(type));
    }
    vec_foreach (call, &calls)
        flatten_call(ctx, *call, function);
    LLVMDeleteFunction(old);
    LLVMSetValueName2(function, name, strlen(name));
}

void flatten_calls(struct pass_context *ctx)
{
    value_list subroutines = {0};

    foreach_function (function, ctx->module)
        if (is_subroutine(function))
            vec_push(&ctx->scratch, &subroutines, function);
    vec_foreach (function, &subroutines)
        flatten(ctx, *function);
}

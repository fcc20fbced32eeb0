/* Refuses a kernel that is not in the form that llvm/legal.h describes, and names what is wrong with it. */
#include "passes/common/pipeline.h"
#include "passes/common/provenance.h"

static bool is_scalar(LLVMTypeRef type)
{
    return is_float(type) || int_width(type) == 1 || is_machine_width(int_width(type));
}

static bool is_word_vector(LLVMTypeRef type)
{
    return is_vector(type) && int_width(lane_type(type)) == 32 && lane_count(type) >= 2 &&
           lane_count(type) <= 4;
}

static const char *check_scalars(LLVMValueRef inst, int first, int end)
{
    for (int i = first; i < end; i++) {
        LLVMValueRef operand = LLVMGetOperand(inst, i);

        if (type_is(LLVMTypeOf(operand), LLVMTargetExtTypeKind))
            return "an image or sampler that is chosen at run time";
        if (!is_scalar(LLVMTypeOf(operand)))
            return "an operand of this type";
    }
    return NULL;
}

static const char *check_address(LLVMValueRef inst)
{
    LLVMValueRef pointer = LLVMGetOperand(inst, address_operand(inst));

    if (opcode_of(pointer) != LLVMIntToPtr ||
        int_width(LLVMTypeOf(LLVMGetOperand(pointer, 0))) != (has_offset(space_of(pointer)) ? 32 : 64))
        return "this address";
    if (opcode_of(inst) == LLVMCall && space_of(pointer) == LEGAL_PRIVATE)
        return "an atomic operation on private memory";
    return NULL;
}

static const char *check_access(LLVMValueRef inst)
{
    LLVMTypeRef type = accessed_type(inst);

    if (is_word_vector(type) ? LLVMGetAlignment(inst) < 4
                             : !is_machine_width(int_width(type)) || int_width(type) > 32)
        return "an access of this type";
    return check_address(inst);
}

static const char *check_call(LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    int count = LLVMGetNumArgOperands(call), first = 0;

    if (!callee)
        return LLVMIsAInlineAsm(LLVMGetCalledValue(call)) ? "inline assembly" : "a call through a pointer";
    if (is_kernel(callee) || LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
        return "a call that does not match its function";
    if (LLVMIsDeclaration(callee) && !is_legal_intrinsic(callee) && !is_gen_intrinsic(callee, ""))
        return "this function";
    if (address_operand(call) == 0 && check_address(call))
        return check_address(call);
    while (first < count && (first == address_operand(call) ||
                             type_is(LLVMTypeOf(LLVMGetOperand(call, first)), LLVMTargetExtTypeKind)))
        first++;
    for (int i = 0; i < first; i++)
        if (i != address_operand(call) && LLVMIsConstant(LLVMGetOperand(call, i)))
            return "an image or sampler that is neither an argument nor a literal";
    return check_scalars(call, first, count);
}

static bool is_missing_operator(LLVMValueRef inst)
{
    LLVMOpcode opcode = opcode_of(inst);
    LLVMTypeRef type = LLVMTypeOf(inst);

    if (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem)
        return int_width(type) == 64 && !LLVMIsAConstantInt(LLVMGetOperand(inst, 1));
    return opcode == LLVMFRem || (opcode == LLVMFDiv && type_is(type, LLVMDoubleTypeKind));
}

static const char *check_computation(LLVMValueRef inst)
{
    LLVMOpcode opcode = opcode_of(inst);
    bool is_known = LLVMIsABinaryOperator(inst) || LLVMIsACastInst(inst) || LLVMIsACmpInst(inst) ||
                    opcode == LLVMPHI || opcode == LLVMSelect || opcode == LLVMFreeze || opcode == LLVMFNeg;

    if (!is_known || is_missing_operator(inst))
        return "this operation";

    const char *fault = check_scalars(inst, 0, LLVMGetNumOperands(inst));
    return fault || is_scalar(LLVMTypeOf(inst)) ? fault : "a value of this type";
}

static bool has_expression(LLVMValueRef user)
{
    for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);

        if (LLVMIsAConstantExpr(operand) || (LLVMIsAConstantVector(operand) && has_expression(operand)))
            return true;
    }
    return false;
}

/* To move one takes no more than to move a long. */
static bool computes_on_doubles(LLVMValueRef inst)
{
    LLVMOpcode opcode = opcode_of(inst);

    if (opcode == LLVMBitCast || opcode == LLVMPHI || opcode == LLVMSelect || opcode == LLVMFreeze)
        return false;
    return type_is(LLVMTypeOf(inst), LLVMDoubleTypeKind) ||
           (LLVMGetNumOperands(inst) && type_is(LLVMTypeOf(LLVMGetOperand(inst, 0)), LLVMDoubleTypeKind));
}

/* NULL if all is well. */
static const char *check_inst(LLVMValueRef inst)
{
    if (has_expression(inst))
        return "a constant expression";
    switch (opcode_of(inst)) {
    case LLVMRet:
    case LLVMUnreachable:
    case LLVMBr:
    case LLVMInsertValue:
        return NULL;
    case LLVMLoad:
    case LLVMStore:
        return check_access(inst);
    case LLVMCall:
        return check_call(inst);
    case LLVMExtractValue:
        return calls_body(LLVMGetOperand(inst, 0)) ? NULL : "this struct";
    case LLVMIntToPtr:
        return check_scalars(inst, 0, 1);
    case LLVMPtrToInt:
        return LLVMIsAArgument(LLVMGetOperand(inst, 0)) ? NULL : "this pointer";
    case LLVMExtractElement:
    case LLVMInsertElement:
        return is_word_vector(LLVMTypeOf(LLVMGetOperand(inst, 0))) &&
                       LLVMIsAConstantInt(LLVMGetOperand(inst, LLVMGetNumOperands(inst) - 1))
                   ? NULL
                   : "this vector";
    default:
        return check_computation(inst);
    }
}

static bool moves_image_block(LLVMValueRef inst)
{
    return opcode_of(inst) == LLVMCall && is_gen_intrinsic(callee_of(inst), "media_");
}

void check_legal(struct pass_context *ctx)
{
    bool has_doubles = gen_device_offers(ctx->options->device, "cl_khr_fp64");
    bool has_image_blocks = gen_device_offers(ctx->options->device, "cl_intel_media_block_io");

    foreach_block (block, ctx->function) {
        foreach_inst (inst, block) {
            const char *fault = check_inst(inst);

            if (!has_doubles && computes_on_doubles(inst))
                fault = "on this device, double";
            if (!has_image_blocks && moves_image_block(inst))
                fault = "on this device, a block of an image";

            if (fault)
                refuse(ctx, inst, fault);
        }
    }
}

/* Turns constant expressions into instructions, so that later passes meet only plain constants and variables.
 */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

static bool is_compound(LLVMValueRef value)
{
    LLVMValueKind kind = LLVMGetValueKind(value);

    return kind == LLVMConstantVectorValueKind || kind == LLVMConstantStructValueKind ||
           kind == LLVMConstantArrayValueKind;
}

/* Whether `value` is an expression, or has one or a variable among its members. */
static bool must_expand(LLVMValueRef value)
{
    for (int i = 0; is_compound(value) && i < LLVMGetNumOperands(value); i++)
        if (LLVMIsAGlobalValue(LLVMGetOperand(value, i)) || must_expand(LLVMGetOperand(value, i)))
            return true;
    return LLVMIsAConstantExpr(value);
}

static LLVMValueRef expand(struct pass_context *ctx, LLVMValueRef constant);

static LLVMValueRef expand_compound(struct pass_context *ctx, LLVMValueRef constant)
{
    LLVMValueRef result = LLVMBuildFreeze(ctx->builder, LLVMConstNull(LLVMTypeOf(constant)), "");

    for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
        LLVMValueRef member = expand(ctx, LLVMGetOperand(constant, i));

        result = is_vector(LLVMTypeOf(constant)) ? build_set_lane(ctx, result, i, member)
                                                 : LLVMBuildInsertValue(ctx->builder, result, member, i, "");
    }
    return result;
}

static LLVMValueRef expand(struct pass_context *ctx, LLVMValueRef constant)
{
    if (!must_expand(constant))
        return constant;
    if (is_compound(constant))
        return expand_compound(ctx, constant);

    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    unsigned count = LLVMGetNumOperands(constant);
    LLVMValueRef *operands = arena_array(&ctx->scratch, LLVMValueRef, count);

    for (unsigned i = 0; i < count; i++)
        operands[i] = expand(ctx, LLVMGetOperand(constant, i));
    if (opcode == LLVMGetElementPtr)
        return build_gep(ctx, LLVMGetGEPSourceElementType(constant), operands[0], operands + 1, count - 1);
    if (count == 1)
        return build_cast(ctx, opcode, operands[0], LLVMTypeOf(constant));
    if (opcode == LLVMExtractElement)
        return LLVMBuildExtractElement(ctx->builder, operands[0], operands[1], "");
    if (opcode == LLVMInsertElement || opcode == LLVMShuffleVector)
        return constant; /* check_legal will name it. */
    return build_op(ctx, opcode, operands[0], operands[1]);
}

/* A phi that names a block twice must have the same value for both. */
static void expand_incoming(struct pass_context *ctx, LLVMValueRef phi, unsigned edge)
{
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, edge);

    build_before(ctx, LLVMGetBasicBlockTerminator(from));

    LLVMValueRef value = expand(ctx, LLVMGetOperand(phi, edge));
    for (; edge < LLVMCountIncoming(phi); edge++)
        if (LLVMGetIncomingBlock(phi, edge) == from)
            LLVMSetOperand(phi, edge, value);
}

void expand_constants(struct pass_context *ctx)
{
    foreach_block (block, ctx->function) {
        foreach_inst (inst, block) {
            for (int i = 0, count = LLVMGetNumOperands(inst); i < count; i++) {
                if (!must_expand(LLVMGetOperand(inst, i)))
                    continue;
                if (opcode_of(inst) == LLVMPHI) {
                    expand_incoming(ctx, inst, i);
                } else {
                    build_before(ctx, inst);
                    LLVMSetOperand(inst, i, expand(ctx, LLVMGetOperand(inst, i)));
                }
            }
        }
    }
}

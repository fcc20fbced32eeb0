/* Does a division or a conversion of integers wider than 64 bits at a machine width, where their values are
 * known to fit. Most such integers come from a narrow one and a constant that ends in ULL. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"
#include "llvm/shim.h"

static bool is_large(LLVMValueRef value)
{
    return int_width(lane_type(LLVMTypeOf(value))) > 64;
}

/* The operand at the least machine width that holds `bits`. */
static LLVMValueRef build_narrow_operand(struct pass_context *ctx, LLVMValueRef inst, unsigned index,
                                         unsigned bits)
{
    LLVMValueRef operand = LLVMGetOperand(inst, index);

    return build_resize(ctx, operand, with_int_lanes(ctx, LLVMTypeOf(operand), bits <= 32 ? 32 : 64), false);
}

static unsigned operand_bits(struct pass_context *ctx, LLVMValueRef inst, unsigned index, bool is_signed)
{
    return shim_significant_bits(ctx->layout, LLVMGetOperand(inst, index), is_signed);
}

static void narrow_division(struct pass_context *ctx, LLVMValueRef inst, bool is_signed)
{
    /* The most negative number divided by -1 needs one more bit. */
    unsigned dividend_bits = operand_bits(ctx, inst, 0, is_signed) + is_signed;
    unsigned bits = MAX(dividend_bits, operand_bits(ctx, inst, 1, is_signed));

    if (bits > 64)
        return;
    build_before(ctx, inst);

    LLVMValueRef dividend = build_narrow_operand(ctx, inst, 0, bits);
    LLVMValueRef result = build_op(ctx, opcode_of(inst), dividend, build_narrow_operand(ctx, inst, 1, bits));
    replace_inst(inst, build_resize(ctx, result, LLVMTypeOf(inst), is_signed));
}

static void narrow_conversion_to_real(struct pass_context *ctx, LLVMValueRef inst, bool is_signed)
{
    unsigned bits = operand_bits(ctx, inst, 0, is_signed);

    if (bits > 64)
        return;
    build_before(ctx, inst);
    LLVMSetOperand(inst, 0, build_narrow_operand(ctx, inst, 0, bits));
}

static void narrow_conversion_from_half(struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMTypeRef type = LLVMTypeOf(inst);

    build_before(ctx, inst);

    LLVMValueRef word =
        LLVMBuildFPToSI(ctx->builder, LLVMGetOperand(inst, 0), with_int_lanes(ctx, type, 32), "");
    replace_inst(inst, build_resize(ctx, word, type, true));
}

static void narrow(struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMOpcode opcode = opcode_of(inst);

    switch (opcode) {
    case LLVMSDiv:
    case LLVMSRem:
    case LLVMUDiv:
    case LLVMURem:
        if (is_large(inst))
            narrow_division(ctx, inst, opcode == LLVMSDiv || opcode == LLVMSRem);
        break;
    case LLVMSIToFP:
    case LLVMUIToFP:
        if (is_large(LLVMGetOperand(inst, 0)))
            narrow_conversion_to_real(ctx, inst, opcode == LLVMSIToFP);
        break;
    case LLVMFPToSI:
    case LLVMFPToUI:
        if (is_large(inst) && type_is(lane_type(LLVMTypeOf(LLVMGetOperand(inst, 0))), LLVMHalfTypeKind))
            narrow_conversion_from_half(ctx, inst);
        break;
    default:
        break;
    }
}

void narrow_operators(struct pass_context *ctx)
{
    foreach_block (block, ctx->function) {
        for (LLVMValueRef inst = LLVMGetFirstInstruction(block), next; inst; inst = next) {
            next = LLVMGetNextInstruction(inst);
            narrow(ctx, inst);
        }
    }
}

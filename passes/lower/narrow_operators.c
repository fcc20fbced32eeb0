/* Keeps from libocl the divisions and conversions that the hardware can do, since their values are known to
 * fit a narrower type: 128-bit ones that come from a constant that ends in ULL, 64-bit ones on size_t, and
 * divisions of floats by a constant that makes them doubles. */
#include <math.h>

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

    if (bits > (is_large(inst) ? 64 : 32))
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

    LLVMValueRef dword =
        LLVMBuildFPToSI(ctx->builder, LLVMGetOperand(inst, 0), with_int_lanes(ctx, type, 32), "");
    replace_inst(inst, build_resize(ctx, dword, type, true));
}

/* The float that the double `value` was made from, or that equals it; or else NULL. */
static LLVMValueRef as_float(const struct pass_context *ctx, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMFloatTypeInContext(ctx->llvm);
    LLVMBool loses_bits;

    if (opcode_of(value) == LLVMFPExt && LLVMTypeOf(LLVMGetOperand(value, 0)) == type)
        return LLVMGetOperand(value, 0);

    double number = LLVMIsAConstantFP(value) ? LLVMConstRealGetDouble(value, &loses_bits) : 0;
    return isnormal((float)number) && (float)number == number ? LLVMConstReal(type, number) : NULL;
}

/* Zero unless `divisor` is a constant by whose reciprocal one may multiply instead. */
static double usable_reciprocal(LLVMValueRef inst, LLVMValueRef divisor)
{
    LLVMBool loses_bits;
    int exponent;
    double number = LLVMIsAConstantFP(divisor) ? LLVMConstRealGetDouble(divisor, &loses_bits) : 0;

    if (!isnormal(number) || !isnormal(1 / number))
        return 0;

    bool is_exact = fabs(frexp(number, &exponent)) == 0.5;
    return is_exact || LLVMGetFastMathFlags(inst) & LLVMFastMathAllowReciprocal ? 1 / number : 0;
}

static bool is_only_truncated(LLVMValueRef inst)
{
    foreach_use (use, inst)
        if (opcode_of(LLVMGetUser(use)) != LLVMFPTrunc ||
            !type_is(LLVMTypeOf(LLVMGetUser(use)), LLVMFloatTypeKind))
            return false;
    return true;
}

/* A division of doubles rounds correctly, which the math unit does not. Gen IR divides by a constant
 * without it. */
static LLVMValueRef build_float_division(struct pass_context *ctx, LLVMValueRef inst, LLVMValueRef dividend,
                                         LLVMValueRef divisor)
{
    LLVMValueRef operands[] = {dividend, divisor};

    if (LLVMIsAConstant(divisor) || LLVMGetFastMathFlags(inst) & LLVMFastMathAllowReciprocal)
        return LLVMBuildFDiv(ctx->builder, dividend, divisor, "");
    return build_pure_call(ctx, "__libocl_fdiv_f32", LLVMTypeOf(dividend), operands, ARRAY_SIZE(operands));
}

static void narrow_real_division(struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMValueRef dividend = LLVMGetOperand(inst, 0), divisor = LLVMGetOperand(inst, 1), result;
    double reciprocal = usable_reciprocal(inst, divisor);

    build_before(ctx, inst);
    if (reciprocal)
        result = LLVMBuildFMul(ctx->builder, dividend, LLVMConstReal(LLVMTypeOf(inst), reciprocal), "");
    else if (as_float(ctx, dividend) && as_float(ctx, divisor) && is_only_truncated(inst))
        result = build_float_division(ctx, inst, as_float(ctx, dividend), as_float(ctx, divisor));
    else
        return;
    if (LLVMIsAInstruction(result))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(inst));
    replace_inst(inst, LLVMBuildFPExt(ctx->builder, result, LLVMTypeOf(inst), ""));
}

static void narrow(struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMOpcode opcode = opcode_of(inst);

    switch (opcode) {
    case LLVMSDiv:
    case LLVMSRem:
    case LLVMUDiv:
    case LLVMURem:
        if (int_width(lane_type(LLVMTypeOf(inst))) > 32)
            narrow_division(ctx, inst, opcode == LLVMSDiv || opcode == LLVMSRem);
        break;
    case LLVMFDiv:
        if (type_is(LLVMTypeOf(inst), LLVMDoubleTypeKind))
            narrow_real_division(ctx, inst);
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

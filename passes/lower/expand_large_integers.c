/* Splits integers of more than 64 bits, which promote_odd_integers has made whole dwords, into those dwords.
 */
#include "passes/common/pipeline.h"
#include "passes/common/splitter.h"

struct dwords {
    LLVMValueRef *at; /* The lowest first. */
    unsigned count;
};

static bool is_large(LLVMTypeRef type)
{
    return int_width(type) > 64;
}

static unsigned dword_count(LLVMTypeRef type)
{
    return div_round_up(int_width(type), 32);
}

static LLVMTypeRef dword_type(struct pass_context *ctx, LLVMTypeRef type __attribute__((unused)),
                              unsigned index __attribute__((unused)))
{
    return ctx->i32;
}

static LLVMValueRef build_dword(struct pass_context *ctx, LLVMValueRef value, unsigned index)
{
    return build_resize(ctx, build_op_const(ctx, LLVMLShr, value, index * 32), ctx->i32, false);
}

static struct dwords new_dwords(struct pass_context *ctx, unsigned count)
{
    return (struct dwords){arena_array(&ctx->scratch, LLVMValueRef, count), count};
}

/* The operand need not be large. */
static struct dwords operand_dwords(struct splitter *splitter, LLVMValueRef inst, unsigned operand)
{
    struct pass_context *ctx = splitter->ctx;
    LLVMValueRef value = LLVMGetOperand(inst, operand);
    struct dwords dwords = new_dwords(ctx, dword_count(LLVMTypeOf(value)));

    if (dwords.count == 1)
        value = build_resize(ctx, value, ctx->i32, opcode_of(inst) == LLVMSExt);
    for (unsigned i = 0; i < dwords.count; i++)
        dwords.at[i] = is_large(LLVMTypeOf(value)) ? part_of(splitter, value, i) : build_dword(ctx, value, i);
    return dwords;
}

/* As if the number went on without end in both directions. */
static LLVMValueRef build_dword_at(struct pass_context *ctx, struct dwords dwords, int64_t index,
                                   bool is_signed)
{
    if (index >= 0 && index < dwords.count)
        return dwords.at[index];
    return index >= 0 && is_signed ? build_op_const(ctx, LLVMAShr, dwords.at[dwords.count - 1], 31)
                                   : const_int(ctx->i32, 0);
}

/* Fills `result` with the bits of `source` from bit `start` on. */
static void build_window(struct pass_context *ctx, struct dwords result, struct dwords source, int64_t start,
                         bool is_signed)
{
    unsigned shift = start & 31;

    for (int64_t i = 0, first = start >> 5; i < result.count; i++) {
        result.at[i] =
            build_op_const(ctx, LLVMLShr, build_dword_at(ctx, source, first + i, is_signed), shift);
        if (shift) {
            LLVMValueRef above = build_dword_at(ctx, source, first + i + 1, is_signed);

            result.at[i] =
                build_op(ctx, LLVMOr, result.at[i], build_op_const(ctx, LLVMShl, above, 32 - shift));
        }
    }
}

static void build_shift(struct pass_context *ctx, LLVMOpcode opcode, struct dwords result,
                        struct dwords value, LLVMValueRef amount)
{
    int64_t direction = opcode == LLVMShl ? -1 : 1;

    if (LLVMIsAConstantInt(amount)) {
        build_window(ctx, result, value, direction * (int64_t)LLVMConstIntGetZExtValue(amount),
                     opcode == LLVMAShr);
        return;
    }
    struct dwords shifted = new_dwords(ctx, value.count);
    for (unsigned step = 1; step < value.count * 32; step *= 2, value = result) {
        LLVMValueRef taken =
            build_compare_const(ctx, LLVMIntNE, build_op_const(ctx, LLVMAnd, amount, step), 0);

        build_window(ctx, shifted, value, direction * step, opcode == LLVMAShr);
        for (unsigned i = 0; i < value.count; i++)
            result.at[i] = build_select(ctx, taken, shifted.at[i], value.at[i]);
    }
}

static LLVMValueRef build_wide(struct pass_context *ctx, LLVMValueRef dword)
{
    return LLVMBuildZExt(ctx->builder, dword, ctx->i64, "");
}

static void build_sum(struct pass_context *ctx, LLVMOpcode opcode, struct dwords result, struct dwords a,
                      struct dwords b)
{
    LLVMValueRef carry = const_int(ctx->i64, 0);

    for (unsigned i = 0; i < result.count; i++) {
        LLVMValueRef sum = build_op(ctx, LLVMAdd, build_wide(ctx, a.at[i]), carry);

        sum = build_op(ctx, opcode, sum, build_wide(ctx, b.at[i]));
        result.at[i] = build_dword(ctx, sum, 0);
        carry = build_op_const(ctx, LLVMAShr, sum, 32);
    }
}

static void build_product(struct pass_context *ctx, struct dwords result, struct dwords a, struct dwords b)
{
    for (unsigned i = 0; i < result.count; i++)
        result.at[i] = const_int(ctx->i32, 0);
    for (unsigned i = 0; i < result.count; i++) {
        LLVMValueRef carry = const_int(ctx->i64, 0);

        for (unsigned j = 0; i + j < result.count && !LLVMIsNull(a.at[i]); j++) {
            LLVMValueRef factor = build_wide(ctx, a.at[i]);
            LLVMValueRef sum = build_op(ctx, LLVMMul, factor, build_wide(ctx, b.at[j]));

            sum = build_op(ctx, LLVMAdd, sum, build_wide(ctx, result.at[i + j]));
            sum = build_op(ctx, LLVMAdd, sum, carry);
            result.at[i + j] = build_dword(ctx, sum, 0);
            carry = build_op_const(ctx, LLVMLShr, sum, 32);
        }
    }
}

/* The highest dword that differs decides, and only the top one has a sign. */
static LLVMValueRef build_comparison(struct pass_context *ctx, LLVMIntPredicate predicate, struct dwords a,
                                     struct dwords b)
{
    LLVMIntPredicate lower = predicate >= LLVMIntSGT ? predicate - (LLVMIntSGT - LLVMIntUGT) : predicate;
    LLVMValueRef result = build_compare(ctx, lower, a.at[0], b.at[0]);

    for (unsigned i = 1; i < a.count; i++) {
        LLVMValueRef here = build_compare(ctx, i + 1 == a.count ? predicate : lower, a.at[i], b.at[i]);

        result = build_select(ctx, build_compare(ctx, LLVMIntEQ, a.at[i], b.at[i]), result, here);
    }
    return result;
}

static LLVMValueRef build_small(struct pass_context *ctx, struct dwords dwords, LLVMTypeRef type)
{
    LLVMValueRef low = build_resize(ctx, dwords.at[0], type, false);

    return type == ctx->i64
               ? build_op(ctx, LLVMOr, low, build_op_const(ctx, LLVMShl, build_wide(ctx, dwords.at[1]), 32))
               : low;
}

/* 0 unless it is a constant below 2^63. */
static uint64_t small_divisor(struct pass_context *ctx, struct dwords dwords)
{
    for (unsigned i = 0; i < dwords.count; i++)
        if (!LLVMIsAConstantInt(dwords.at[i]) || (i >= 2 && !LLVMIsNull(dwords.at[i])))
            return 0;

    uint64_t divisor = LLVMConstIntGetZExtValue(build_small(ctx, dwords, ctx->i64));
    return divisor <= INT64_MAX ? divisor : 0;
}

/* Long division, which returns the remainder. That and one more digit fit in 64 bits. */
static LLVMValueRef build_quotient(struct pass_context *ctx, struct dwords result, struct dwords a,
                                   uint64_t divisor)
{
    unsigned digit_bits = 1u << log2_floor(MIN(__builtin_clzll(divisor), 32));
    LLVMValueRef rest = const_int(ctx->i64, 0);

    for (unsigned i = result.count; i-- > 0;) {
        LLVMValueRef dword = build_wide(ctx, a.at[i]), quotient = const_int(ctx->i64, 0);

        for (unsigned shift = 32; shift;) {
            shift -= digit_bits;

            LLVMValueRef digit = build_op_const(ctx, LLVMAnd, build_op_const(ctx, LLVMLShr, dword, shift),
                                                low_mask(digit_bits));
            rest = build_op(ctx, LLVMOr, build_op_const(ctx, LLVMShl, rest, digit_bits), digit);
            digit = build_op_const(ctx, LLVMUDiv, rest, divisor);
            rest = build_op(ctx, LLVMSub, rest, build_op_const(ctx, LLVMMul, digit, divisor));
            quotient = build_op(ctx, LLVMOr, quotient, build_op_const(ctx, LLVMShl, digit, shift));
        }
        result.at[i] = build_dword(ctx, quotient, 0);
    }
    return rest;
}

static bool build_binary(struct pass_context *ctx, LLVMOpcode opcode, struct dwords result, struct dwords a,
                         struct dwords b)
{
    if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) {
        build_shift(ctx, opcode, result, a, b.at[0]);
    } else if (opcode == LLVMAdd || opcode == LLVMSub) {
        build_sum(ctx, opcode, result, a, b);
    } else if (opcode == LLVMMul) {
        build_product(ctx, result, a, b);
    } else if (opcode == LLVMUDiv && small_divisor(ctx, b)) {
        build_quotient(ctx, result, a, small_divisor(ctx, b));
    } else if (opcode == LLVMURem && small_divisor(ctx, b)) {
        LLVMValueRef rest = build_quotient(ctx, result, a, small_divisor(ctx, b));

        for (unsigned i = 0; i < result.count; i++)
            result.at[i] = i < 2 ? build_dword(ctx, rest, i) : const_int(ctx->i32, 0);
    } else if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor) {
        for (unsigned i = 0; i < result.count; i++)
            result.at[i] = build_op(ctx, opcode, a.at[i], b.at[i]);
    } else {
        return false;
    }
    return true;
}

static bool rewrite(struct splitter *splitter, LLVMValueRef inst, LLVMValueRef *parts)
{
    struct pass_context *ctx = splitter->ctx;
    LLVMOpcode opcode = opcode_of(inst);
    struct dwords result = {parts, count_parts(splitter, LLVMTypeOf(inst))};
    bool resizes = opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt;

    if (!resizes && opcode != LLVMICmp && !LLVMIsABinaryOperator(inst))
        return false;

    struct dwords a = operand_dwords(splitter, inst, 0);
    if (opcode == LLVMICmp)
        parts[0] = build_comparison(ctx, LLVMGetICmpPredicate(inst), a, operand_dwords(splitter, inst, 1));
    else if (!resizes)
        return build_binary(ctx, opcode, result, a, operand_dwords(splitter, inst, 1));
    else if (is_large(LLVMTypeOf(inst)))
        build_window(ctx, result, a, 0, opcode == LLVMSExt);
    else
        parts[0] = build_small(ctx, a, LLVMTypeOf(inst));
    return true;
}

void expand_large_integers(struct pass_context *ctx)
{
    static const struct split_rules rules = {is_large, dword_count, dword_type, build_dword, rewrite, NULL};

    split_values(ctx, &rules);
}

/* Turns those of LLVM's intrinsics that Gen IR lacks into plain instructions, on scalars and vectors alike.
 */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

struct call {
    struct pass_context *ctx;
    LLVMValueRef inst, a, b; /* The first two arguments. */
    LLVMTypeRef type;        /* Of `a`. */
    unsigned bits;           /* In a lane of `a`. */
    LLVMOpcode opcode;       /* These two come from the table. */
    bool is_signed;
};

static LLVMValueRef lower_hint(const struct call *call)
{
    return LLVMTypeOf(call->inst) == call->type ? call->a : NULL;
}

static LLVMValueRef lower_is_constant(const struct call *call)
{
    return const_int(call->ctx->i1, LLVMIsConstant(call->a));
}

static LLVMValueRef lower_funnel_shift(const struct call *call)
{
    struct pass_context *ctx = call->ctx;
    bool left = call->opcode == LLVMShl;
    LLVMOpcode back = left ? LLVMLShr : LLVMShl;
    LLVMValueRef kept = left ? call->a : call->b, filler = left ? call->b : call->a;
    LLVMValueRef amount = LLVMGetOperand(call->inst, 2);

    amount = is_pow2(call->bits) ? build_op_const(ctx, LLVMAnd, amount, call->bits - 1)
                                 : build_op_const(ctx, LLVMURem, amount, call->bits);

    /* A shift by the whole width is poison, so unless that cannot happen it is done in two steps. */
    LLVMValueRef rest = build_op(ctx, LLVMSub, const_int(call->type, call->bits), amount);
    if (!LLVMIsConstant(amount) || !LLVMIsNull(build_compare_const(ctx, LLVMIntEQ, amount, 0))) {
        filler = build_op_const(ctx, back, filler, 1);
        rest = build_op(ctx, LLVMSub, const_int(call->type, call->bits - 1), amount);
    }
    kept = build_op(ctx, call->opcode, kept, amount);
    return build_op(ctx, LLVMOr, kept, build_op(ctx, back, filler, rest));
}

static LLVMValueRef build_reversed(const struct call *call, unsigned unit)
{
    struct pass_context *ctx = call->ctx;
    LLVMValueRef result = LLVMConstNull(call->type);

    for (unsigned from = 0; from < call->bits; from += unit) {
        LLVMValueRef piece = build_op_const(ctx, LLVMLShr, call->a, from);

        if (from && from + unit < call->bits)
            piece = build_op_const(ctx, LLVMAnd, piece, low_mask(unit));
        result = build_op(ctx, LLVMOr, result, build_op_const(ctx, LLVMShl, piece, call->bits - unit - from));
    }
    return result;
}

static LLVMValueRef lower_bswap(const struct call *call)
{
    return build_reversed(call, 8);
}

static LLVMValueRef lower_bitreverse(const struct call *call)
{
    struct pass_context *ctx = call->ctx;

    if (!is_machine_width(call->bits))
        return build_reversed(call, 1);

    LLVMValueRef value = build_reversed(call, 8);
    for (unsigned shift = 4; shift; shift /= 2) {
        uint64_t mask = UINT64_MAX / ((1u << shift) + 1); /* 0x0f0f..., 0x3333..., 0x5555... */
        LLVMValueRef up = build_op_const(ctx, LLVMShl, build_op_const(ctx, LLVMAnd, value, mask), shift);
        LLVMValueRef down = build_op_const(ctx, LLVMAnd, build_op_const(ctx, LLVMLShr, value, shift), mask);

        value = build_op(ctx, LLVMOr, up, down);
    }
    return value;
}

static LLVMValueRef build_overflow(const struct call *call, LLVMValueRef result)
{
    struct pass_context *ctx = call->ctx;

    if (call->opcode == LLVMMul) {
        LLVMTypeRef wide = with_int_lanes(ctx, call->type, call->bits * 2);
        LLVMValueRef a = build_resize(ctx, call->a, wide, call->is_signed);
        LLVMValueRef exact = build_op(ctx, LLVMMul, a, build_resize(ctx, call->b, wide, call->is_signed));

        return build_compare(ctx, LLVMIntNE, exact, build_resize(ctx, result, wide, call->is_signed));
    }
    bool adds = call->opcode == LLVMAdd;
    if (!call->is_signed)
        return build_compare(ctx, adds ? LLVMIntULT : LLVMIntUGT, result, call->a);

    LLVMValueRef went_down = build_compare(ctx, LLVMIntSLT, result, call->a);
    return build_op(ctx, LLVMXor, went_down,
                    build_compare_const(ctx, adds ? LLVMIntSLT : LLVMIntSGT, call->b, 0));
}

static LLVMValueRef lower_with_overflow(const struct call *call)
{
    LLVMBuilderRef builder = call->ctx->builder;
    LLVMValueRef result = build_op(call->ctx, call->opcode, call->a, call->b);
    LLVMValueRef pair = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(call->inst)), result, 0, "");

    return LLVMBuildInsertValue(builder, pair, build_overflow(call, result), 1, "");
}

static LLVMValueRef lower_three_way_compare(const struct call *call)
{
    struct pass_context *ctx = call->ctx;
    LLVMTypeRef type = LLVMTypeOf(call->inst);
    LLVMValueRef above = build_compare(ctx, call->is_signed ? LLVMIntSGT : LLVMIntUGT, call->a, call->b);
    LLVMValueRef below = build_compare(ctx, call->is_signed ? LLVMIntSLT : LLVMIntULT, call->a, call->b);

    return build_select(ctx, below, LLVMConstAllOnes(type), build_resize(ctx, above, type, false));
}

static LLVMValueRef lower_reduction(const struct call *call)
{
    LLVMValueRef result = build_get_lane(call->ctx, call->a, 0);

    for (unsigned lane = 1; lane < lane_count(call->type); lane++)
        result = build_op(call->ctx, call->opcode, result, build_get_lane(call->ctx, call->a, lane));
    return result;
}

/* The table's opcode is Sub for the lesser, and Add for the greater. */
static LLVMValueRef build_extreme(const struct call *call, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef less = build_compare(call->ctx, call->is_signed ? LLVMIntSLT : LLVMIntULT, a, b);

    return call->opcode == LLVMSub ? build_select(call->ctx, less, a, b)
                                   : build_select(call->ctx, less, b, a);
}

static LLVMValueRef lower_extreme_lane(const struct call *call)
{
    LLVMValueRef result = build_get_lane(call->ctx, call->a, 0);

    for (unsigned lane = 1; lane < lane_count(call->type); lane++)
        result = build_extreme(call, build_get_lane(call->ctx, call->a, lane), result);
    return result;
}

/* Gen IR has the forms of these for up to 64 bits. */
static LLVMValueRef lower_large_extreme(const struct call *call)
{
    return call->bits > 64 ? build_extreme(call, call->a, call->b) : call->inst;
}

static LLVMValueRef lower_large_abs(const struct call *call)
{
    struct pass_context *ctx = call->ctx;

    if (call->bits <= 64)
        return call->inst;

    LLVMValueRef negated = build_op(ctx, LLVMSub, LLVMConstNull(call->type), call->a);
    return build_select(ctx, build_compare_const(ctx, LLVMIntSLT, call->a, 0), negated, call->a);
}

static LLVMValueRef lower_large_saturation(const struct call *call)
{
    struct pass_context *ctx = call->ctx;

    if (call->bits <= 64)
        return call->inst;

    LLVMValueRef result = build_op(ctx, call->opcode, call->a, call->b), ones = LLVMConstAllOnes(call->type);
    LLVMValueRef limit = call->opcode == LLVMAdd ? ones : LLVMConstNull(call->type);
    if (call->is_signed) {
        LLVMValueRef sign = build_op_const(ctx, LLVMAShr, call->a, call->bits - 1);

        limit = build_op(ctx, LLVMXor, sign, build_op_const(ctx, LLVMLShr, ones, 1));
    }
    return build_select(ctx, build_overflow(call, result), limit, result);
}

/* Adds up the counts of the dwords. The table's opcode is the shift that brings zeros in where they are
 * counted, or Add to count ones. */
static LLVMValueRef lower_large_count(const struct call *call)
{
    struct pass_context *ctx = call->ctx;

    if (call->bits <= 64)
        return call->inst;

    LLVMTypeRef dword_type = with_int_lanes(ctx, call->type, 32);
    LLVMValueRef total = LLVMConstNull(dword_type);
    unsigned dwords = div_round_up(call->bits, 32), id = LLVMGetIntrinsicID(callee_of(call->inst));
    for (unsigned i = 0; i < dwords; i++) {
        unsigned start = 32 * (call->opcode == LLVMShl ? dwords - 1 - i : i);
        LLVMValueRef dword =
            build_resize(ctx, build_op_const(ctx, LLVMLShr, call->a, start), dword_type, false);
        LLVMValueRef arguments[] = {dword, const_int(ctx->i1, false)};
        LLVMValueRef count = build_intrinsic(ctx, id, arguments, LLVMGetNumArgOperands(call->inst));
        LLVMValueRef sum = build_op(ctx, LLVMAdd, total, count);

        total = call->opcode == LLVMAdd
                    ? sum
                    : build_select(ctx, build_compare_const(ctx, LLVMIntEQ, dword, 0), sum, count);
    }

    /* The top dword may have bits that the number lacks. */
    if (call->opcode == LLVMLShr)
        total = build_op_const(ctx, LLVMSub, total, 32 * dwords - call->bits);
    else
        total = build_select(ctx, build_compare_const(ctx, LLVMIntUGT, total, call->bits),
                             const_int(dword_type, call->bits), total);
    return build_resize(ctx, total, call->type, false);
}

static LLVMValueRef lower_copysign(const struct call *call)
{
    struct pass_context *ctx = call->ctx;
    uint64_t magnitude_mask = low_mask(call->bits - 1);
    LLVMValueRef magnitude = build_op_const(ctx, LLVMAnd, build_as_int(ctx, call->a), magnitude_mask);
    LLVMValueRef sign = build_op_const(ctx, LLVMAnd, build_as_int(ctx, call->b), ~magnitude_mask);

    return LLVMBuildBitCast(ctx->builder, build_op(ctx, LLVMOr, magnitude, sign), call->type, "");
}

/* Each class is a range of bit patterns. A run of neighbouring classes takes one comparison. */
static LLVMValueRef build_in_classes(const struct call *call, LLVMValueRef bits, unsigned classes,
                                     uint64_t sign)
{
    struct pass_context *ctx = call->ctx;
    unsigned mantissa = call->bits == 16 ? 10 : call->bits == 32 ? 23 : 52;
    uint64_t end = UINT64_C(1) << (call->bits - 1), normal = UINT64_C(1) << mantissa, infinity = end - normal;
    const uint64_t starts[] = {0, 1, normal, infinity, infinity + 1, infinity + normal / 2, end};
    LLVMValueRef result = LLVMConstNull(LLVMTypeOf(call->inst));

    while (classes) {
        unsigned first = __builtin_ctz(classes), after = first + __builtin_ctz(~(classes >> first));
        LLVMValueRef distance = build_op_const(ctx, LLVMSub, bits, sign + starts[first]);

        result = build_op(ctx, LLVMOr, result,
                          build_compare_const(ctx, LLVMIntULT, distance, starts[after] - starts[first]));
        classes &= ~low_mask(after);
    }
    return result;
}

/* From bit 0, the mask has: signalling and quiet NaN; negative infinity, normal, subnormal and zero; and the
 * positive ones in the opposite order. */
static LLVMValueRef lower_is_fpclass(const struct call *call)
{
    struct pass_context *ctx = call->ctx;
    unsigned mask = LLVMConstIntGetZExtValue(call->b), nans = (mask & 3) << 4;
    unsigned positive = nans | (mask >> 6 & 15), negative = nans;
    uint64_t sign = UINT64_C(1) << (call->bits - 1);
    LLVMValueRef bits = build_as_int(ctx, call->a);

    for (unsigned i = 0; i < 4; i++)
        negative |= (mask >> (5 - i) & 1) << i;
    if (positive == negative)
        return build_in_classes(call, build_op_const(ctx, LLVMAnd, bits, sign - 1), positive, 0);

    LLVMValueRef is_positive = build_in_classes(call, bits, positive, 0);
    return build_op(ctx, LLVMOr, is_positive, build_in_classes(call, bits, negative, sign));
}

static const struct lowering {
    const char *name;
    LLVMValueRef (*lower)(const struct call *call); /* NULL if it has no result; itself to keep it. */
    LLVMOpcode opcode;
    bool is_signed;
} lowerings[] = {
    {"lifetime", lower_hint, 0, false},
    {"assume", lower_hint, 0, false},
    {"expect", lower_hint, 0, false},
    {"experimental.noalias.scope.decl", lower_hint, 0, false},
    {"prefetch", lower_hint, 0, false},
    {"trap", lower_hint, 0, false},
    {"debugtrap", lower_hint, 0, false},
    {"var.annotation", lower_hint, 0, false},
    {"ptr.annotation", lower_hint, 0, false},
    {"is.constant", lower_is_constant, 0, false},
    {"fshl", lower_funnel_shift, LLVMShl, false},
    {"fshr", lower_funnel_shift, LLVMLShr, false},
    {"bswap", lower_bswap, 0, false},
    {"bitreverse", lower_bitreverse, 0, false},
    {"sadd.with.overflow", lower_with_overflow, LLVMAdd, true},
    {"uadd.with.overflow", lower_with_overflow, LLVMAdd, false},
    {"ssub.with.overflow", lower_with_overflow, LLVMSub, true},
    {"usub.with.overflow", lower_with_overflow, LLVMSub, false},
    {"smul.with.overflow", lower_with_overflow, LLVMMul, true},
    {"umul.with.overflow", lower_with_overflow, LLVMMul, false},
    {"scmp", lower_three_way_compare, 0, true},
    {"ucmp", lower_three_way_compare, 0, false},
    {"vector.reduce.add", lower_reduction, LLVMAdd, false},
    {"vector.reduce.mul", lower_reduction, LLVMMul, false},
    {"vector.reduce.and", lower_reduction, LLVMAnd, false},
    {"vector.reduce.or", lower_reduction, LLVMOr, false},
    {"vector.reduce.xor", lower_reduction, LLVMXor, false},
    {"vector.reduce.smin", lower_extreme_lane, LLVMSub, true},
    {"vector.reduce.umin", lower_extreme_lane, LLVMSub, false},
    {"vector.reduce.smax", lower_extreme_lane, LLVMAdd, true},
    {"vector.reduce.umax", lower_extreme_lane, LLVMAdd, false},
    {"smin", lower_large_extreme, LLVMSub, true},
    {"umin", lower_large_extreme, LLVMSub, false},
    {"smax", lower_large_extreme, LLVMAdd, true},
    {"umax", lower_large_extreme, LLVMAdd, false},
    {"abs", lower_large_abs, 0, true},
    {"sadd.sat", lower_large_saturation, LLVMAdd, true},
    {"uadd.sat", lower_large_saturation, LLVMAdd, false},
    {"ssub.sat", lower_large_saturation, LLVMSub, true},
    {"usub.sat", lower_large_saturation, LLVMSub, false},
    {"ctpop", lower_large_count, LLVMAdd, false},
    {"ctlz", lower_large_count, LLVMLShr, false},
    {"cttz", lower_large_count, LLVMShl, false},
    {"copysign", lower_copysign, 0, false},
    {"is.fpclass", lower_is_fpclass, 0, false},
};

static const struct lowering *find_lowering(struct pass_context *ctx, struct map *known, LLVMValueRef callee)
{
    uintptr_t number = map_get_number(known, callee);

    if (!number) {
        number = 1;
        while (number <= ARRAY_SIZE(lowerings) && !is_llvm_intrinsic(callee, lowerings[number - 1].name))
            number++;
        map_set_number(ctx, known, callee, number);
    }
    return number <= ARRAY_SIZE(lowerings) ? &lowerings[number - 1] : NULL;
}

static void lower_call(struct pass_context *ctx, LLVMValueRef inst, const struct lowering *lowering)
{
    LLVMValueRef a = LLVMGetOperand(inst, 0);
    struct call call = {
        .ctx = ctx,
        .inst = inst,
        .a = a,
        .b = LLVMGetNumArgOperands(inst) > 1 ? LLVMGetOperand(inst, 1) : NULL,
        .type = LLVMTypeOf(a),
        .bits = LLVMTypeIsSized(LLVMTypeOf(a)) ? type_bits(ctx, lane_type(LLVMTypeOf(a))) : 0,
        .opcode = lowering->opcode,
        .is_signed = lowering->is_signed,
    };

    build_before(ctx, inst);

    LLVMValueRef result = lowering->lower(&call);
    if (result == inst)
        return;
    if (result)
        LLVMReplaceAllUsesWith(inst, result);
    LLVMInstructionEraseFromParent(inst);
}

void lower_intrinsics(struct pass_context *ctx)
{
    value_list instructions = instructions_in_order(ctx);
    struct map known = {0};

    vec_foreach (inst, &instructions) {
        const struct lowering *lowering =
            LLVMIsAIntrinsicInst(*inst) ? find_lowering(ctx, &known, callee_of(*inst)) : NULL;

        if (lowering)
            lower_call(ctx, *inst, lowering);
    }
}

/* Arithmetic, logic and comparisons. */
#include "frontend/il/spirv/reader.h"

static LLVMFastMathFlags fast_math_flags(const struct reader *r)
{
    uint32_t mode = r->result->decorations[FAST_MATH] ? *r->result->decorations[FAST_MATH] : 0;

    if (mode & SpvFPFastMathModeFastMask)
        return LLVMFastMathAll;
    return (r->forbids_contraction ? 0 : LLVMFastMathAllowContract) |
           (mode & SpvFPFastMathModeNotNaNMask ? LLVMFastMathNoNaNs : 0) |
           (mode & SpvFPFastMathModeNotInfMask ? LLVMFastMathNoInfs : 0) |
           (mode & SpvFPFastMathModeNSZMask ? LLVMFastMathNoSignedZeros : 0) |
           (mode & SpvFPFastMathModeAllowRecipMask ? LLVMFastMathAllowReciprocal : 0);
}

static LLVMValueRef build_decorated(struct reader *r, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef value = LLVMBuildBinOp(r->builder, opcode, a, b, "");

    if (!LLVMIsAInstruction(value))
        return value;
    if (LLVMCanValueUseFastMathFlags(value))
        LLVMSetFastMathFlags(value, fast_math_flags(r));
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl) {
        LLVMSetNSW(value, r->result->decorations[NO_SIGNED_WRAP] != NULL);
        LLVMSetNUW(value, r->result->decorations[NO_UNSIGNED_WRAP] != NULL);
    }
    return value;
}

/* The detail of most rules here: the kind of the operands, and LLVM's opcode or predicate. */
#define ON(kind, operation) ((kind) << 8 | (operation))

static enum kind operand_kind(const struct rule *rule)
{
    return rule->detail >> 8;
}

static unsigned operation(const struct rule *rule)
{
    return rule->detail & 0xff;
}

struct pair {
    LLVMValueRef a, b;
};

static struct pair take_pair(struct reader *r, enum kind kind)
{
    LLVMValueRef a = take_kind(r, kind);

    return (struct pair){a, take_value_of(r, LLVMTypeOf(a))};
}

READER(read_binary)
{
    struct pair operands = take_pair(r, operand_kind(rule));

    return build_decorated(r, operation(rule), operands.a, operands.b);
}

READER(read_shift)
{
    LLVMValueRef base = take_kind(r, INTEGERS), shift = take_kind(r, INTEGERS);

    require(r, lane_count(LLVMTypeOf(base)) == lane_count(LLVMTypeOf(shift)),
            "the operands differ in length");
    return build_decorated(r, rule->detail, base, build_resize(r->ctx, shift, LLVMTypeOf(base), false));
}

READER(read_negation)
{
    LLVMValueRef value = take_kind(r, rule->detail);

    return rule->detail == FLOATS ? LLVMBuildFNeg(r->builder, value, "")
                                  : build_decorated(r, LLVMSub, LLVMConstNull(LLVMTypeOf(value)), value);
}

READER(read_not)
{
    return LLVMBuildNot(r->builder, take_kind(r, rule->detail), "");
}

/* The remainder that has the sign of the divisor. */
READER(read_signed_modulus)
{
    struct pass_context *ctx = r->ctx;
    struct pair operands = take_pair(r, INTEGERS);
    LLVMValueRef rest = build_op(ctx, LLVMSRem, operands.a, operands.b);
    LLVMValueRef signs_differ =
        build_compare_const(ctx, LLVMIntSLT, build_op(ctx, LLVMXor, rest, operands.b), 0);
    LLVMValueRef is_off = build_op(ctx, LLVMAnd, signs_differ, build_compare_const(ctx, LLVMIntNE, rest, 0));

    return build_select(ctx, is_off, build_op(ctx, LLVMAdd, rest, operands.b), rest);
}

READER(read_float_modulus)
{
    struct pair operands = take_pair(r, FLOATS);
    LLVMValueRef rest = LLVMBuildFRem(r->builder, operands.a, operands.b, "");
    LLVMValueRef signed_rest =
        build_pure_builtin(r->ctx, "copysign", LLVMTypeOf(rest), OPERANDS(SIGNED(rest), SIGNED(operands.b)));

    return build_select(r->ctx, LLVMBuildFCmp(r->builder, LLVMRealONE, rest, signed_rest, ""),
                        LLVMBuildFAdd(r->builder, rest, operands.b, ""), signed_rest);
}

READER(read_scaling)
{
    LLVMValueRef vector = take_kind(r, FLOATS), factors = vector;
    LLVMValueRef scalar = take_value_of(r, lane_type(LLVMTypeOf(vector)));

    for (unsigned lane = 0; lane < lane_count(LLVMTypeOf(vector)); lane++)
        factors = build_set_lane(r->ctx, factors, lane, scalar);
    return build_decorated(r, LLVMFMul, vector, factors);
}

static LLVMValueRef build_reduction(struct reader *r, LLVMOpcode opcode, LLVMValueRef vector)
{
    LLVMValueRef result = build_get_lane(r->ctx, vector, 0);

    for (unsigned lane = 1; lane < lane_count(LLVMTypeOf(vector)); lane++)
        result = build_decorated(r, opcode, result, build_get_lane(r->ctx, vector, lane));
    return result;
}

READER(read_dot)
{
    struct pair operands = take_pair(r, FLOATS);
    LLVMTypeRef type = LLVMTypeOf(operands.a);

    if (lane_count(type) > 4)
        return build_reduction(r, LLVMFAdd, build_decorated(r, LLVMFMul, operands.a, operands.b));
    return build_pure_builtin(r->ctx, "dot", lane_type(type),
                              OPERANDS(SIGNED(operands.a), SIGNED(operands.b)));
}

READER(read_vote)
{
    return build_reduction(r, rule->detail, take_kind(r, BOOLS));
}

/* The result is the low bits, and then the carry, the borrow or the high bits. */
READER(read_extended_arithmetic)
{
    struct pass_context *ctx = r->ctx;
    struct pair operands = take_pair(r, INTEGERS);
    LLVMTypeRef type = LLVMTypeOf(operands.a), both = r->type->llvm;
    LLVMValueRef low = build_op(ctx, rule->detail, operands.a, operands.b), high;

    require(r,
            r->type->op == SpvOpTypeStruct && r->type->count == 2 && member_type(both, 0) == type &&
                member_type(both, 1) == type,
            "the result must be a struct of two of the operands' type");
    if (rule->detail == LLVMMul) {
        bool is_signed = r->op == SpvOpSMulExtended;

        high = build_pure_builtin(ctx, "mul_hi", type,
                                  OPERANDS({.value = operands.a, .is_signed = is_signed},
                                           {.value = operands.b, .is_signed = is_signed}));
    } else {
        high = build_compare(ctx, rule->detail == LLVMAdd ? LLVMIntULT : LLVMIntUGT, low, operands.a);
        high = build_resize(ctx, high, type, false);
    }
    return LLVMBuildInsertValue(r->builder, LLVMBuildInsertValue(r->builder, LLVMGetPoison(both), low, 0, ""),
                                high, 1, "");
}

READER(read_bit_count)
{
    LLVMValueRef value = take_kind(r, INTEGERS);
    LLVMTypeRef type = result_type(r, INTEGERS);

    require(r, lane_count(type) == lane_count(LLVMTypeOf(value)), "the result differs in length");
    return build_resize(r->ctx, build_intrinsic(r->ctx, intrinsic_id("llvm.ctpop"), &value, 1), type, false);
}

READER(read_comparison)
{
    struct pair operands = take_pair(r, operand_kind(rule));

    if (operand_kind(rule) == FLOATS)
        return LLVMBuildFCmp(r->builder, operation(rule), operands.a, operands.b, "");
    return build_compare(r->ctx, operation(rule), operands.a, operands.b);
}

/* OpenCL C's tests give an int for a scalar, and for a vector integers of its own width. */
READER(read_test)
{
    struct pass_context *ctx = r->ctx;
    LLVMValueRef value = take_kind(r, FLOATS);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeRef answer =
        is_vector(type) ? with_int_lanes(ctx, type, type_bits(ctx, lane_type(type))) : ctx->i32;

    return build_compare_const(ctx, LLVMIntNE,
                               build_pure_builtin(ctx, rule->name, answer, OPERANDS(SIGNED(value))), 0);
}

READER(read_select)
{
    LLVMValueRef condition = take_kind(r, BOOLS);
    LLVMValueRef a = take_value_of(r, r->type->llvm), b = take_value_of(r, r->type->llvm);

    require(r,
            !is_vector(LLVMTypeOf(condition)) ||
                lane_count(LLVMTypeOf(condition)) == lane_count(r->type->llvm),
            "the condition differs in length");
    return build_select(r->ctx, condition, a, b);
}

#define BINARY(name, kind, opcode) RULE(name, PURE, read_binary, ON(kind, LLVM##opcode))
#define COMPARE(name, kind, predicate) RULE(name, PURE, read_comparison, ON(kind, LLVM##predicate))
#define COMPARE_FLOATS(name, predicate) \
    COMPARE(FOrd##name, FLOATS, RealO##predicate), COMPARE(FUnord##name, FLOATS, RealU##predicate)
#define COMPARE_INTEGERS(name, predicate) \
    COMPARE(S##name, INTEGERS, IntS##predicate), COMPARE(U##name, INTEGERS, IntU##predicate)
#define COMPARE_NUMBERS(name, predicate) COMPARE_FLOATS(name, predicate), COMPARE_INTEGERS(name, predicate)

const struct rule arithmetic_rules[] = {
    BINARY(IAdd, INTEGERS, Add),
    BINARY(ISub, INTEGERS, Sub),
    BINARY(IMul, INTEGERS, Mul),
    BINARY(UDiv, INTEGERS, UDiv),
    BINARY(SDiv, INTEGERS, SDiv),
    BINARY(UMod, INTEGERS, URem),
    BINARY(SRem, INTEGERS, SRem),
    BINARY(BitwiseOr, INTEGERS, Or),
    BINARY(BitwiseXor, INTEGERS, Xor),
    BINARY(BitwiseAnd, INTEGERS, And),
    BINARY(LogicalOr, BOOLS, Or),
    BINARY(LogicalAnd, BOOLS, And),
    BINARY(LogicalNotEqual, BOOLS, Xor),
    BINARY(FAdd, FLOATS, FAdd),
    BINARY(FSub, FLOATS, FSub),
    BINARY(FMul, FLOATS, FMul),
    BINARY(FDiv, FLOATS, FDiv),
    BINARY(FRem, FLOATS, FRem),
    RULE(SMod, PURE, read_signed_modulus),
    RULE(FMod, VALUE, read_float_modulus),
    RULE(ShiftLeftLogical, PURE, read_shift, LLVMShl),
    RULE(ShiftRightLogical, PURE, read_shift, LLVMLShr),
    RULE(ShiftRightArithmetic, PURE, read_shift, LLVMAShr),
    RULE(SNegate, PURE, read_negation, INTEGERS),
    RULE(FNegate, PURE, read_negation, FLOATS),
    RULE(Not, PURE, read_not, INTEGERS),
    RULE(LogicalNot, PURE, read_not, BOOLS),
    RULE(VectorTimesScalar, VALUE, read_scaling),
    RULE(Dot, VALUE, read_dot),
    RULE(Any, VALUE, read_vote, LLVMOr),
    RULE(All, VALUE, read_vote, LLVMAnd),
    RULE(IAddCarry, VALUE, read_extended_arithmetic, LLVMAdd),
    RULE(ISubBorrow, VALUE, read_extended_arithmetic, LLVMSub),
    RULE(UMulExtended, VALUE, read_extended_arithmetic, LLVMMul),
    RULE(SMulExtended, VALUE, read_extended_arithmetic, LLVMMul),
    RULE(BitCount, VALUE, read_bit_count),
    RULE(Select, PURE, read_select),

    COMPARE(LogicalEqual, BOOLS, IntEQ),
    COMPARE(IEqual, INTEGERS, IntEQ),
    COMPARE(INotEqual, INTEGERS, IntNE),
    COMPARE_FLOATS(Equal, EQ),
    COMPARE_FLOATS(NotEqual, NE),
    COMPARE_NUMBERS(LessThan, LT),
    COMPARE_NUMBERS(LessThanEqual, LE),
    COMPARE_NUMBERS(GreaterThan, GT),
    COMPARE_NUMBERS(GreaterThanEqual, GE),
    COMPARE(LessOrGreater, FLOATS, RealONE),
    COMPARE(Ordered, FLOATS, RealORD),
    COMPARE(Unordered, FLOATS, RealUNO),
    RULE(IsNan, VALUE, read_test, .name = "isnan"),
    RULE(IsInf, VALUE, read_test, .name = "isinf"),
    RULE(IsFinite, VALUE, read_test, .name = "isfinite"),
    RULE(IsNormal, VALUE, read_test, .name = "isnormal"),
    RULE(SignBitSet, VALUE, read_test, .name = "signbit"),
    {0},
};

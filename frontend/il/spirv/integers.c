/* The instructions of SPV_KHR_bit_instructions and SPV_KHR_integer_dot_product. */
#include "frontend/il/spirv/reader.h"

/* The detail is the number of values that come before the field's offset and size. */
READER(read_bit_field)
{
    LLVMTypeRef type = result_type(r, INTEGERS);
    struct operand operands[4];
    unsigned count = 0;

    for (int i = 0; i < rule->detail; i++)
        operands[count++] = (struct operand)UNSIGNED(take_value_of(r, type));
    operands[count++] = (struct operand)UNSIGNED(take_integer(r, r->ctx->i32));
    operands[count++] = (struct operand)UNSIGNED(take_integer(r, r->ctx->i32));
    return build_pure_builtin(r->ctx, rule->name, type, operands, count);
}

READER(read_bit_reverse)
{
    LLVMValueRef value = take_kind(r, INTEGERS);

    return build_intrinsic(r->ctx, intrinsic_id("llvm.bitreverse"), &value, 1);
}

/* The detail of a dot product. */
enum { FIRST_SIGNED = 1, SECOND_SIGNED = 2, ACCUMULATES = 4 };

/* A scalar holds four packed bytes. */
static LLVMValueRef unpack_factor(struct reader *r, LLVMValueRef factor)
{
    if (is_vector(LLVMTypeOf(factor)))
        return factor;
    require(r, LLVMTypeOf(factor) == r->ctx->i32, "a packed vector must have 32 bits");
    return LLVMBuildBitCast(r->builder, factor, LLVMVectorType(int_type(r->ctx, 8), 4), "");
}

READER(read_integer_dot)
{
    struct pass_context *ctx = r->ctx;
    LLVMTypeRef type = result_type(r, INTEGERS);
    LLVMValueRef first = take_kind(r, INTEGERS);
    LLVMValueRef second = take_value_of(r, LLVMTypeOf(first));
    LLVMValueRef accumulator = rule->detail & ACCUMULATES ? take_value_of(r, type) : NULL;

    require(r, !is_vector(type), "the result must be a scalar");
    if (!is_vector(LLVMTypeOf(first)))
        require(r, take_word(r) == SpvPackedVectorFormatPackedVectorFormat4x8Bit,
                "the packed vector format is not supported");
    first = unpack_factor(r, first);
    second = unpack_factor(r, second);

    LLVMValueRef sum = const_int(type, 0);
    for (unsigned i = 0; i < lane_count(LLVMTypeOf(first)); i++) {
        LLVMValueRef a = build_resize(ctx, build_get_lane(ctx, first, i), type, rule->detail & FIRST_SIGNED);
        LLVMValueRef b =
            build_resize(ctx, build_get_lane(ctx, second, i), type, rule->detail & SECOND_SIGNED);

        sum = build_op(ctx, LLVMAdd, sum, build_op(ctx, LLVMMul, a, b));
    }
    if (!accumulator)
        return sum;

    const char *addition = rule->detail & FIRST_SIGNED ? "llvm.sadd.sat" : "llvm.uadd.sat";
    return build_intrinsic(ctx, intrinsic_id(addition), (LLVMValueRef[]){sum, accumulator}, 2);
}

#define DOT(name, signs)                        \
    RULE(name, VALUE, read_integer_dot, signs), \
        RULE(name##AccSat, VALUE, read_integer_dot, (signs) | ACCUMULATES)

const struct rule integer_rules[] = {
    RULE(BitFieldInsert, VALUE, read_bit_field, 2, "bitfield_insert"),
    RULE(BitFieldSExtract, VALUE, read_bit_field, 1, "bitfield_extract_signed"),
    RULE(BitFieldUExtract, VALUE, read_bit_field, 1, "bitfield_extract_unsigned"),
    RULE(BitReverse, VALUE, read_bit_reverse),
    DOT(SDot, FIRST_SIGNED | SECOND_SIGNED),
    DOT(UDot, 0),
    DOT(SUDot, FIRST_SIGNED),
    {0},
};

#include "frontend/il/spirv/reader.h"

const char *rounding_suffix(struct reader *r, uint32_t mode)
{
    static const char *const suffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};

    require(r, mode < ARRAY_SIZE(suffixes), "the rounding mode is unknown");
    return suffixes[mode];
}

/* The detail of a numeric conversion is the kinds of its two sides. */
enum side { FLOAT = 0, UNSIGNED = 1, SIGNED = 2, ALWAYS_SATURATES = 16 };

#define FROM_TO(from, to) ((from) | (to) << 2)

static LLVMOpcode plain_conversion(const struct reader *r, enum side from, enum side to, LLVMTypeRef source)
{
    bool widens = type_bits(r->ctx, source) < type_bits(r->ctx, r->type->llvm);

    if (from == FLOAT)
        return to == FLOAT ? (widens ? LLVMFPExt : LLVMFPTrunc) : to == SIGNED ? LLVMFPToSI : LLVMFPToUI;
    if (to == FLOAT)
        return from == SIGNED ? LLVMSIToFP : LLVMUIToFP;
    return !widens ? LLVMTrunc : from == SIGNED ? LLVMSExt : LLVMZExt;
}

READER(read_numeric)
{
    enum side from = rule->detail & 3, to = rule->detail >> 2 & 3;
    LLVMValueRef value = take_kind(r, from == FLOAT ? FLOATS : INTEGERS);
    LLVMTypeRef type = result_type(r, to == FLOAT ? FLOATS : INTEGERS);
    const uint32_t *rounding = r->result->decorations[ROUNDING];
    bool saturates = to != FLOAT && (rule->detail & ALWAYS_SATURATES || r->result->decorations[SATURATED]);

    require(r, lane_count(type) == lane_count(LLVMTypeOf(value)), "the result differs in length");
    if (!rounding && !saturates)
        return LLVMBuildCast(r->builder, plain_conversion(r, from, to, LLVMTypeOf(value)), value, type, "");
    return build_conversion(r->ctx, (struct operand){.value = value, .is_signed = from == SIGNED}, type,
                            to == SIGNED,
                            arena_printf(r->arena, "%s%s", saturates ? "_sat" : "",
                                         rounding ? rounding_suffix(r, *rounding) : ""));
}

/* Between numbers and pointers of one size. */
LLVMValueRef build_reinterpreted(struct reader *r, LLVMValueRef value, LLVMTypeRef type)
{
    bool to_pointer = type_is(type, LLVMPointerTypeKind);

    if (LLVMTypeOf(value) == type)
        return value;
    if (is_pointer(value) && to_pointer)
        return LLVMBuildAddrSpaceCast(r->builder, value, type, "");
    require(r,
            (is_pointer(value) || kind_of(LLVMTypeOf(value)) & NUMBERS) &&
                (to_pointer || kind_of(type) & NUMBERS),
            "only numbers and pointers can be cast");
    require(r, type_bits(r->ctx, LLVMTypeOf(value)) == type_bits(r->ctx, type), "the types differ in size");
    if (is_pointer(value))
        value = LLVMBuildPtrToInt(r->builder, value, r->ctx->i64, "");
    value = LLVMBuildBitCast(r->builder, value, to_pointer ? r->ctx->i64 : type, "");
    return to_pointer ? LLVMBuildIntToPtr(r->builder, value, type, "") : value;
}

READER(read_cast)
{
    return build_reinterpreted(r, take_value(r), r->type->llvm);
}

READER(read_pointer_to_integer)
{
    require(r, r->type->op == SpvOpTypeInt, "the result must be an integer");
    return build_resize(r->ctx, build_reinterpreted(r, take_value(r), r->ctx->i64), r->type->llvm, false);
}

READER(read_integer_to_pointer)
{
    return build_reinterpreted(r, take_integer(r, r->ctx->i64), r->type->llvm);
}

static LLVMValueRef take_generic_pointer(struct reader *r)
{
    return take_value_of(r, LLVMPointerTypeInContext(r->ctx->llvm, SPACE_GENERIC));
}

READER(read_checked_cast)
{
    static const char *const names[] = {
        [SPACE_PRIVATE] = "__to_private", [SPACE_GLOBAL] = "__to_global", [SPACE_LOCAL] = "__to_local"};
    LLVMValueRef pointer = take_generic_pointer(r);
    unsigned space = address_space(r, take_word(r));

    require(r, space < ARRAY_SIZE(names) && names[space], "a generic pointer cannot point there");
    return build_call(r->ctx, names[space], LLVMPointerTypeInContext(r->ctx->llvm, space), &pointer, 1);
}

READER(read_pointer_semantics)
{
    struct pass_context *ctx = r->ctx;
    LLVMValueRef flags = build_builtin(
        ctx, "get_fence", ctx->i32,
        OPERANDS({.value = take_generic_pointer(r), .pointee = LLVMVoidTypeInContext(ctx->llvm)}));

    return build_op_const(ctx, LLVMMul, flags, SpvMemorySemanticsWorkgroupMemoryMask / FENCE_LOCAL);
}

LLVMValueRef build_from_int(struct reader *r, LLVMValueRef value)
{
    LLVMTypeRef type = result_type(r, BOOLS | INTEGERS);

    require(r, lane_count(type) == lane_count(LLVMTypeOf(value)), "the result differs in length");
    return kind_of(type) == BOOLS ? build_compare_const(r->ctx, LLVMIntNE, value, 0)
                                  : build_resize(r->ctx, value, type, false);
}

const struct rule conversion_rules[] = {
    RULE(ConvertFToU, PURE, read_numeric, FROM_TO(FLOAT, UNSIGNED)),
    RULE(ConvertFToS, PURE, read_numeric, FROM_TO(FLOAT, SIGNED)),
    RULE(ConvertSToF, PURE, read_numeric, FROM_TO(SIGNED, FLOAT)),
    RULE(ConvertUToF, PURE, read_numeric, FROM_TO(UNSIGNED, FLOAT)),
    RULE(UConvert, PURE, read_numeric, FROM_TO(UNSIGNED, UNSIGNED)),
    RULE(SConvert, PURE, read_numeric, FROM_TO(SIGNED, SIGNED)),
    RULE(FConvert, PURE, read_numeric, FROM_TO(FLOAT, FLOAT)),
    RULE(SatConvertSToU, VALUE, read_numeric, FROM_TO(SIGNED, UNSIGNED) | ALWAYS_SATURATES),
    RULE(SatConvertUToS, VALUE, read_numeric, FROM_TO(UNSIGNED, SIGNED) | ALWAYS_SATURATES),
    RULE(Bitcast, PURE, read_cast),
    RULE(PtrCastToGeneric, PURE, read_cast),
    RULE(GenericCastToPtr, PURE, read_cast),
    RULE(ConvertPtrToU, PURE, read_pointer_to_integer),
    RULE(ConvertUToPtr, PURE, read_integer_to_pointer),
    RULE(GenericCastToPtrExplicit, VALUE, read_checked_cast),
    RULE(GenericPtrMemSemantics, VALUE, read_pointer_semantics),
    {0},
};

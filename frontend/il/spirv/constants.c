/* Constants, and the values that build options give to specialisation constants. */
#include <errno.h>
#include <locale.h>
#include <stdlib.h>

#include "frontend/il/spirv/reader.h"

/* What follows "ID=" in the last option that has the result's id; NULL if there is none. */
static const char *specialisation(const struct reader *r)
{
    const uint32_t *id = r->result->decorations[SPEC_ID];
    const char *text = NULL;

    vec_foreach (constant, &r->ctx->options->spec_constants)
        if (id && constant->id == *id)
            text = constant->value;
    return text;
}

/* In the C locale, whichever the application has chosen. */
static LLVMValueRef parse_real(LLVMTypeRef type, const char *text)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end;
    double value =
        type_is(type, LLVMFloatTypeKind) ? strtof_l(text, &end, plain) : strtod_l(text, &end, plain);

    freelocale(plain);
    return end != text && !*end ? LLVMConstReal(type, value) : NULL;
}

static LLVMValueRef from_bits(const struct reader *r, LLVMTypeRef type, uint64_t bits)
{
    return LLVMConstBitCast(const_int(int_type(r->ctx, type_bits(r->ctx, type)), bits), type);
}

/* NULL unless the text is a value of the type. A hexadecimal integer gives the bits, even of a float. */
static LLVMValueRef parse_value(const struct reader *r, LLVMTypeRef type, const char *text)
{
    bool is_bits = strncmp(text, "0x", 2) == 0 && !strpbrk(text, ".pP");
    unsigned width = type_bits(r->ctx, type);
    char *end;

    if (is_float(type) && !is_bits)
        return parse_real(type, text);
    if (width == 1 && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0))
        return const_int(type, *text == 't');

    errno = 0;
    uint64_t value =
        *text == '-' ? (uint64_t)strtoll(text, &end, 10) : strtoull(text, &end, is_bits ? 16 : 10);
    if (errno || end == text || *end)
        return NULL;
    if (width == 1)
        return const_int(type, value != 0);
    return (*text == '-' ? sign_extend(value, width) == (int64_t)value : value <= low_mask(width))
               ? from_bits(r, type, value)
               : NULL;
}

static LLVMValueRef specialised(struct reader *r, LLVMValueRef default_value)
{
    const char *text = specialisation(r);
    LLVMValueRef value = text ? parse_value(r, r->type->llvm, text) : default_value;

    if (!value)
        fail(r, "'%s' is not a value that specialisation constant %u can have", text,
             *r->result->decorations[SPEC_ID]);
    return value;
}

READER(read_bool)
{
    require(r, r->type->op == SpvOpTypeBool, "the result must be a bool");
    return specialised(r, const_int(r->ctx->i1, rule->detail));
}

READER(read_number)
{
    require(r, r->type->op == SpvOpTypeInt || r->type->op == SpvOpTypeFloat, "the result must be a number");
    return specialised(r, from_bits(r, r->type->llvm, take_literal(r, r->type->llvm)));
}

READER(read_composite)
{
    const struct type *type = r->type;
    LLVMValueRef *items = arena_array(r->arena, LLVMValueRef, r->end - r->next);

    require(r, type->op == SpvOpTypeVector || type->op == SpvOpTypeArray || type->op == SpvOpTypeStruct,
            "the result must be a vector, an array or a struct");
    require(r, type->count == r->end - r->next, "the number of constituents is wrong");
    for (uint32_t i = 0; i < type->count; i++)
        items[i] = take_value_of(r, member_type(type->llvm, i));
    if (type->op == SpvOpTypeStruct)
        return LLVMConstNamedStruct(type->llvm, items, type->count);
    return type->op == SpvOpTypeVector ? LLVMConstVector(items, type->count)
                                       : LLVMConstArray2(type->element->llvm, items, type->count);
}

READER(read_null)
{
    require(r, r->type->scalars && r->type->op != SpvOpTypeImage && r->type->op != SpvOpTypeSampledImage,
            "the type has no null value");
    return LLVMConstNull(r->type->llvm);
}

READER(read_undefined)
{
    require(r, r->type->scalars, "the type has no values");
    return LLVMGetUndef(r->type->llvm);
}

/* It takes a call to make a sampler, so that is left to the functions that use it. */
READER(read_sampler)
{
    enum { NORMALIZED = 1, ADDRESS_SHIFT = 1, NEAREST = 0x10, LINEAR = 0x20 }; /* OpenCL C's CLK_* */
    uint32_t addressing = take_word(r), normalized = take_word(r), filter = take_word(r);

    require(r, r->type->op == SpvOpTypeSampler, "the result must be a sampler");
    require(r, addressing <= SpvSamplerAddressingModeRepeatMirrored && filter <= SpvSamplerFilterModeLinear,
            "OpenCL has no such sampler");
    r->result->sampler_bits =
        addressing << ADDRESS_SHIFT | (normalized ? NORMALIZED : 0) | (filter ? LINEAR : NEAREST);
    r->result->type = r->type;
    return NULL;
}

#define CONSTANT(name, ...) RULE(name, IN_MODULE | HAS_TYPE, __VA_ARGS__)

const struct rule constant_rules[] = {
    CONSTANT(ConstantTrue, read_bool, true),
    CONSTANT(ConstantFalse, read_bool, false),
    CONSTANT(Constant, read_number),
    CONSTANT(ConstantComposite, read_composite),
    CONSTANT(SpecConstantTrue, read_bool, true),
    CONSTANT(SpecConstantFalse, read_bool, false),
    CONSTANT(SpecConstant, read_number),
    CONSTANT(SpecConstantComposite, read_composite),
    CONSTANT(ConstantNull, read_null),
    CONSTANT(ConstantSampler, read_sampler),
    RULE(Undef, ANYWHERE | HAS_TYPE, read_undefined),
    {0},
};

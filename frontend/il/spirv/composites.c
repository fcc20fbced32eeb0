/* Putting vectors, arrays and structs together, and taking them apart. */
#include "frontend/il/spirv/reader.h"

/* LLVM spells out each member of a constant that it changes. */
enum { MAX_SCALARS = 1 << 16 };

static bool is_composite(LLVMTypeRef type)
{
    return is_vector(type) || (is_aggregate(type) && LLVMTypeIsSized(type));
}

static LLVMValueRef build_member(struct reader *r, LLVMValueRef composite, uint32_t index)
{
    LLVMTypeRef type = LLVMTypeOf(composite);

    require(r, is_composite(type) && index < member_count(type), "the composite has no such member");
    return is_vector(type) ? build_get_lane(r->ctx, composite, index)
                           : LLVMBuildExtractValue(r->builder, composite, index, "");
}

static LLVMValueRef build_with_member(struct reader *r, LLVMValueRef composite, uint32_t index,
                                      LLVMValueRef member)
{
    LLVMTypeRef type = LLVMTypeOf(composite);

    require(r, is_composite(type) && index < member_count(type), "the composite has no such member");
    require(r, member_type(type, index) == LLVMTypeOf(member), "a member has the wrong type");
    return is_vector(type) ? build_set_lane(r->ctx, composite, index, member)
                           : LLVMBuildInsertValue(r->builder, composite, member, index, "");
}

static LLVMTypeRef composite_result(struct reader *r)
{
    require(r, is_composite(r->type->llvm), "the result must be a vector, an array or a struct");
    require(r, r->type->scalars <= MAX_SCALARS, "a value of more than 65536 scalars is not supported");
    return r->type->llvm;
}

READER(read_extract)
{
    LLVMValueRef value = take_value(r);

    while (has_more(r))
        value = build_member(r, value, take_word(r));
    return value;
}

static LLVMValueRef build_inserted(struct reader *r, LLVMValueRef composite, LLVMValueRef object)
{
    uint32_t index = take_word(r);

    if (has_more(r))
        object = build_inserted(r, build_member(r, composite, index), object);
    return build_with_member(r, composite, index, object);
}

READER(read_insert)
{
    LLVMValueRef object = take_value(r);

    return build_inserted(r, take_value_of(r, composite_result(r)), object);
}

/* A vector may be made of shorter ones. */
READER(read_construct)
{
    LLVMTypeRef type = composite_result(r);
    LLVMValueRef result = LLVMGetPoison(type);
    uint32_t count = 0;

    /* On a constant, each step would copy all that came before. */
    if (member_count(type) > 16)
        result = LLVMBuildFreeze(r->builder, result, "");
    while (has_more(r)) {
        LLVMValueRef part = take_value(r);

        if (!is_vector(type))
            result = build_with_member(r, result, count++, part);
        for (unsigned lane = 0; is_vector(type) && lane < lane_count(LLVMTypeOf(part)); lane++)
            result = build_with_member(r, result, count++, build_get_lane(r->ctx, part, lane));
    }
    require(r, count == member_count(type), "the number of constituents is wrong");
    return result;
}

static const struct entry *take_vector(struct reader *r)
{
    const struct entry *vector = take_entry(r);

    require(r, vector->type->op == SpvOpTypeVector, "the operand must be a vector");
    return vector;
}

READER(read_shuffle)
{
    LLVMValueRef first = take_vector(r)->value, second = take_vector(r)->value,
                 result = LLVMGetUndef(composite_result(r));
    unsigned first_count = lane_count(LLVMTypeOf(first));

    for (unsigned lane = 0; lane < lane_count(r->type->llvm); lane++) {
        uint32_t index = take_word(r);

        if (index != UINT32_MAX)
            result = build_with_member(r, result, lane,
                                       index < first_count ? build_member(r, first, index)
                                                           : build_member(r, second, index - first_count));
    }
    return result;
}

READER(read_dynamic_extract)
{
    const struct entry *vector = take_vector(r);
    LLVMValueRef index = take_integer(r, r->ctx->i32);

    /* The translator makes this of get_global_size(n) and the like, which have values beyond the third axis.
     */
    if (vector->loaded_built_in && vector->type->count == 3)
        return build_built_in_axis(r, *vector->loaded_built_in, index, vector->type->element->llvm);
    return LLVMBuildExtractElement(r->builder, vector->value, index, "");
}

READER(read_dynamic_insert)
{
    LLVMValueRef vector = take_vector(r)->value, component = take_value_of(r, lane_type(LLVMTypeOf(vector)));

    return LLVMBuildInsertElement(r->builder, vector, component, take_integer(r, r->ctx->i32), "");
}

READER(read_copy)
{
    const struct entry *original = take_entry(r);

    r->result->is_packed = original->is_packed;
    if (r->op == SpvOpExpectKHR)
        take_value(r);
    return original->value;
}

static LLVMValueRef build_logical_copy(struct reader *r, LLVMValueRef value, LLVMTypeRef type)
{
    LLVMValueRef copy = LLVMGetPoison(type);

    if (LLVMTypeOf(value) == type)
        return value;
    require(r,
            is_aggregate(type) && is_aggregate(LLVMTypeOf(value)) &&
                member_count(type) == member_count(LLVMTypeOf(value)),
            "the types do not match logically");
    for (uint32_t i = 0; i < member_count(type); i++)
        copy = build_with_member(r, copy, i,
                                 build_logical_copy(r, build_member(r, value, i), member_type(type, i)));
    return copy;
}

READER(read_logical_copy)
{
    return build_logical_copy(r, take_value(r), composite_result(r));
}

const struct rule composite_rules[] = {
    RULE(CompositeExtract, PURE, read_extract),
    RULE(CompositeInsert, PURE, read_insert),
    RULE(CompositeConstruct, VALUE, read_construct),
    RULE(VectorShuffle, PURE, read_shuffle),
    RULE(VectorExtractDynamic, VALUE, read_dynamic_extract),
    RULE(VectorInsertDynamic, VALUE, read_dynamic_insert),
    RULE(CopyObject, VALUE, read_copy),
    RULE(ExpectKHR, VALUE, read_copy),
    RULE(CopyLogical, VALUE, read_logical_copy),
    {0},
};

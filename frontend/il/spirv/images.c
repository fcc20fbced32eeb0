#include "llvm/images.h"

#include <CL/cl.h>

#include "frontend/il/spirv/reader.h"

struct image {
    LLVMValueRef value;
    const struct image_shape *shape;
};

static struct image image_of(struct reader *r, LLVMValueRef value)
{
    const struct image_shape *shape = image_shape_of(r->ctx, LLVMTypeOf(value), &(enum image_access){0});

    require(r, shape, "the operand is not an image");
    return (struct image){value, shape};
}

READER(read_sampled_image)
{
    require(r, r->type->op == SpvOpTypeSampledImage, "the result must be a sampled image");

    LLVMValueRef pair = LLVMGetPoison(r->type->llvm);
    for (unsigned i = 0; i < 2; i++)
        pair = LLVMBuildInsertValue(r->builder, pair, take_value_of(r, member_type(r->type->llvm, i)), i, "");
    return pair;
}

static LLVMValueRef take_sampled_image(struct reader *r)
{
    const struct entry *entry = take_entry(r);

    require(r, entry->type->op == SpvOpTypeSampledImage, "the operand is not a sampled image");
    return entry->value;
}

READER(read_image_part)
{
    return LLVMBuildExtractValue(r->builder, take_sampled_image(r), 0, "");
}

/* OpenCL C has four coordinates where three are used. */
static struct operand take_coordinates(struct reader *r, const struct image_shape *shape)
{
    LLVMValueRef given = take_kind(r, NUMBERS);
    LLVMTypeRef lane = lane_type(LLVMTypeOf(given));
    unsigned count = shape->axes + shape->is_array;
    LLVMValueRef coordinates = LLVMConstNull(count == 1 ? lane : LLVMVectorType(lane, align_up(count, 2)));

    require(r, lane_count(LLVMTypeOf(given)) >= count, "there are too few coordinates");
    for (unsigned i = 0; i < count; i++)
        coordinates = build_set_lane(r->ctx, coordinates, i, build_get_lane(r->ctx, given, i));
    return (struct operand)SIGNED(coordinates);
}

/* Gives the suffix of the function for texels of this type. Without mipmaps every level is the first. */
static const char *take_image_operands(struct reader *r, LLVMTypeRef texel)
{
    uint32_t mask = has_more(r) ? take_word(r) : 0;

    require(r,
            !(mask &
              ~(SpvImageOperandsLodMask | SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask)),
            "an image operand is not supported");
    if (mask & SpvImageOperandsLodMask)
        take_kind(r, NUMBERS);
    if (kind_of(texel) == INTEGERS)
        return mask & SpvImageOperandsZeroExtendMask ? "ui" : "i";
    return type_is(lane_type(texel), LLVMHalfTypeKind) ? "h" : "f";
}

READER(read_texel)
{
    struct pass_context *ctx = r->ctx;
    LLVMValueRef pair = r->op == SpvOpImageRead ? NULL : take_sampled_image(r);
    struct image image = image_of(r, pair ? LLVMBuildExtractValue(r->builder, pair, 0, "") : take_value(r));
    struct operand operands[3] = {UNSIGNED(image.value)};
    unsigned count = 1;
    LLVMTypeRef type = result_type(r, NUMBERS);

    if (pair)
        operands[count++] = (struct operand)UNSIGNED(LLVMBuildExtractValue(r->builder, pair, 1, ""));
    operands[count++] = take_coordinates(r, image.shape);

    const char *name = arena_printf(r->arena, "read_image%s", take_image_operands(r, type));
    if (!image.shape->is_depth)
        return build_builtin(ctx, name, type, operands, count);
    return build_set_lane(ctx, LLVMConstNull(type), 0,
                          build_builtin(ctx, name, lane_type(type), operands, count));
}

READER(read_write)
{
    struct image image = image_of(r, take_value(r));
    struct operand coordinates = take_coordinates(r, image.shape);
    LLVMValueRef texel = take_kind(r, NUMBERS);
    const char *suffix = take_image_operands(r, LLVMTypeOf(texel));

    return build_builtin(
        r->ctx, arena_printf(r->arena, "write_image%s", suffix), LLVMVoidTypeInContext(r->ctx->llvm),
        OPERANDS(UNSIGNED(image.value), coordinates, {.value = texel, .is_signed = *suffix != 'u'}));
}

static LLVMValueRef build_query(struct reader *r, struct image image, const char *name, LLVMTypeRef type)
{
    LLVMValueRef value = build_pure_builtin(r->ctx, name, type, OPERANDS(UNSIGNED(image.value)));

    return build_resize(r->ctx, value, lane_type(result_type(r, INTEGERS)), false);
}

/* SPIR-V counts from 0 what OpenCL counts from the detail. */
READER(read_format)
{
    return build_op_const(r->ctx, LLVMSub,
                          build_query(r, image_of(r, take_value(r)), rule->name, r->ctx->i32), rule->detail);
}

READER(read_size)
{
    static const char *const extents[] = {"get_image_width", "get_image_height", "get_image_depth"};
    struct image image = image_of(r, take_value(r));
    LLVMValueRef size = LLVMConstNull(result_type(r, INTEGERS));
    unsigned axes = image.shape->axes;

    require(r, lane_count(r->type->llvm) >= axes + image.shape->is_array, "the result is too short");
    if (r->op == SpvOpImageQuerySizeLod)
        take_value(r);
    for (unsigned i = 0; i < axes; i++)
        size = build_set_lane(r->ctx, size, i, build_query(r, image, extents[i], r->ctx->i32));
    if (image.shape->is_array)
        size = build_set_lane(r->ctx, size, axes, build_query(r, image, "get_image_array_size", r->ctx->i64));
    return size;
}

const struct rule image_rules[] = {
    RULE(SampledImage, VALUE, read_sampled_image),
    RULE(Image, VALUE, read_image_part),
    RULE(ImageSampleExplicitLod, VALUE, read_texel),
    RULE(ImageRead, VALUE, read_texel),
    RULE(ImageWrite, ACTION, read_write),
    RULE(ImageQueryFormat, VALUE, read_format, CL_SNORM_INT8, "get_image_channel_data_type"),
    RULE(ImageQueryOrder, VALUE, read_format, CL_R, "get_image_channel_order"),
    RULE(ImageQuerySize, VALUE, read_size),
    RULE(ImageQuerySizeLod, VALUE, read_size),
    {0},
};

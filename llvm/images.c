#include "llvm/images.h"

#include <spirv/unified1/spirv.h>

#include "llvm/build.h"

const struct image_shape image_shapes[] = {
    {"image1d", SpvDim1D, false, false, 1},
    {"image1d_array", SpvDim1D, false, true, 1},
    {"image1d_buffer", SpvDimBuffer, false, false, 1},
    {"image2d", SpvDim2D, false, false, 2},
    {"image2d_array", SpvDim2D, false, true, 2},
    {"image2d_depth", SpvDim2D, true, false, 2},
    {"image2d_array_depth", SpvDim2D, true, true, 2},
    {"image3d", SpvDim3D, false, false, 3},
    {0},
};

const char *const image_access_names[] = {"read_only", "write_only", "read_write"};

LLVMTypeRef image_type(const struct pass_context *ctx, const struct image_shape *shape,
                       enum image_access access)
{
    LLVMTypeRef texel = LLVMVoidTypeInContext(ctx->llvm);
    unsigned operands[] = {shape->dim, shape->is_depth, shape->is_array, 0, 0,
                           0,          access}; /* OpTypeImage's. */

    return LLVMTargetExtTypeInContext(ctx->llvm, "spirv.Image", &texel, 1, operands, ARRAY_SIZE(operands));
}

const struct image_shape *image_shape_of(const struct pass_context *ctx, LLVMTypeRef type,
                                         enum image_access *access)
{
    if (!is_opaque_type(type, "spirv.Image"))
        return NULL;
    for (const struct image_shape *shape = image_shapes; shape->name; shape++)
        for (*access = 0; *access < IMAGE_ACCESS_COUNT; ++*access)
            if (image_type(ctx, shape, *access) == type)
                return shape;
    return NULL;
}

const char *mangled_image(struct pass_context *ctx, LLVMTypeRef type)
{
    static const char *const suffixes[] = {"ro", "wo", "rw"};
    enum image_access access;
    const struct image_shape *shape = image_shape_of(ctx, type, &access);

    if (!shape)
        return NULL;

    const char *name = arena_printf(&ctx->scratch, "ocl_%s_%s", shape->name, suffixes[access]);
    return arena_printf(&ctx->scratch, "%zu%s", strlen(name), name);
}

LLVMTypeRef opaque_type(const struct pass_context *ctx, const char *name)
{
    return LLVMTargetExtTypeInContext(ctx->llvm, name, NULL, 0, NULL, 0);
}

bool is_opaque_type(LLVMTypeRef type, const char *name)
{
    return type_is(type, LLVMTargetExtTypeKind) && strcmp(LLVMGetTargetExtTypeName(type), name) == 0;
}

LLVMValueRef build_sampler(struct pass_context *ctx, LLVMValueRef bits)
{
    return build_call(ctx, "__translate_sampler_initializer", opaque_type(ctx, "spirv.Sampler"), &bits, 1);
}

LLVMValueRef build_sampler_bits(struct pass_context *ctx, LLVMValueRef sampler)
{
    return build_pure_call(ctx, "_Z18__gen_sampler_bits11ocl_sampler", ctx->i32, &sampler, 1);
}

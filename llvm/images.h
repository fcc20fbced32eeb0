/* The types that Clang gives images and samplers, for code that does not come from Clang. */
#pragma once

#include "llvm/query.h"

enum image_access { IMAGE_READ_ONLY, IMAGE_WRITE_ONLY, IMAGE_READ_WRITE, IMAGE_ACCESS_COUNT };

struct image_shape {
    const char *name; /* As in OpenCL C, without "_t". */
    unsigned dim;     /* SPIR-V's Dim. */
    bool is_depth, is_array;
    unsigned axes; /* Without that of the layers. */
};

extern const struct image_shape image_shapes[]; /* Ends with a NULL name. */
extern const char *const image_access_names[IMAGE_ACCESS_COUNT];

LLVMTypeRef image_type(const struct pass_context *ctx, const struct image_shape *shape,
                       enum image_access access);

/* NULL if `type` is not an image that the device has. */
const struct image_shape *image_shape_of(const struct pass_context *ctx, LLVMTypeRef type,
                                         enum image_access *access);

/* What stands for an image's type in a mangled name, in the scratch arena. */
const char *mangled_image(struct pass_context *ctx, LLVMTypeRef type);

/* `name` is "spirv.Sampler", "spirv.Event" or the like. */
LLVMTypeRef opaque_type(const struct pass_context *ctx, const char *name);
bool is_opaque_type(LLVMTypeRef type, const char *name);

LLVMValueRef build_sampler(struct pass_context *ctx, LLVMValueRef bits);
LLVMValueRef build_sampler_bits(struct pass_context *ctx, LLVMValueRef sampler);

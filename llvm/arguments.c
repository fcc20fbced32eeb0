#include "llvm/arguments.h"

#include "llvm/images.h"

const char *opencl_type_name(struct pass_context *ctx, LLVMTypeRef type)
{
    static const char *const integers[] = {"char", "short", "int", "long"};
    static const char *const floats[] = {"", "half", "float", "double"};
    const struct image_shape *shape = image_shape_of(ctx, type, &(enum image_access){0});
    LLVMTypeRef lane = lane_type(type);

    if (shape)
        return arena_printf(&ctx->scratch, "%s_t", shape->name);
    if (is_opaque_type(type, "spirv.Sampler"))
        return "sampler_t";
    if (is_opaque_type(type, "spirv.Queue"))
        return "queue_t";
    if (!is_float(lane) && !is_machine_width(int_width(lane)))
        return "void";
    return arena_printf(&ctx->scratch, "%s%.0u",
                        (is_float(lane) ? floats : integers)[log2_floor(type_bits(ctx, lane) / 8)],
                        is_vector(type) ? lane_count(type) : 0);
}

static const char *argument_name(struct pass_context *ctx, LLVMValueRef kernel, unsigned index)
{
    const char *name = name_of(LLVMGetParam(kernel, index));

    return *name ? name : arena_printf(&ctx->scratch, "arg%u", index);
}

static const char *argument_type(struct pass_context *ctx, LLVMValueRef kernel, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(kernel, index);

    if (get_attribute(kernel, index + 1, "byval"))
        return "struct";
    return is_pointer(parameter) ? "void*" : opencl_type_name(ctx, LLVMTypeOf(parameter));
}

static const char *argument_access(struct pass_context *ctx, LLVMValueRef kernel, unsigned index)
{
    enum image_access access;

    return image_shape_of(ctx, LLVMTypeOf(LLVMGetParam(kernel, index)), &access) ? image_access_names[access]
                                                                                 : "none";
}

static const char *argument_qualifiers(struct pass_context *ctx, LLVMValueRef kernel, unsigned index)
{
    (void)ctx;
    if (is_opaque_type(LLVMTypeOf(LLVMGetParam(kernel, index)), "spirv.Pipe"))
        return "pipe";
    return get_attribute(kernel, index + 1, "noalias") ? "restrict" : "";
}

static const struct list {
    const char *name;
    const char *(*describe)(struct pass_context *ctx, LLVMValueRef kernel, unsigned index);
} lists[] = {
    {"kernel_arg_name", argument_name},
    {"kernel_arg_type", argument_type},
    {"kernel_arg_base_type", argument_type},
    {"kernel_arg_access_qual", argument_access},
    {"kernel_arg_type_qual", argument_qualifiers},
};

static void complete_list(struct pass_context *ctx, LLVMValueRef kernel, const struct list *list)
{
    LLVMValueRef given = function_metadata(ctx, kernel, list->name);
    unsigned count = LLVMCountParams(kernel);
    LLVMValueRef *items = arena_array(&ctx->scratch, LLVMValueRef, count);

    for (unsigned i = 0; i < count; i++) {
        const char *text = string_in(ctx, given, i);

        items[i] = metadata_text(ctx, *text ? text : list->describe(ctx, kernel, i));
    }
    set_function_metadata(ctx, kernel, list->name, items, count);
}

void describe_arguments(struct pass_context *ctx, LLVMValueRef kernel)
{
    for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
        complete_list(ctx, kernel, &lists[i]);
}

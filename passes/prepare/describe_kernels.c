/* Lists the kernels in the program's description, with what Clang's metadata says of them. */
#include <CL/cl.h>

#include "passes/common/pipeline.h"
#include "llvm/edit.h"

/* NULL when the kernel has no such metadata. */
static LLVMValueRef metadata_operand(struct pass_context *ctx, const char *name, unsigned index)
{
    LLVMValueRef node = function_metadata(ctx, ctx->function, name);

    return node && index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index) : NULL;
}

static const char *metadata_string(struct pass_context *ctx, const char *name, unsigned index)
{
    return arena_strdup(ctx->arena, string_in(ctx, function_metadata(ctx, ctx->function, name), index));
}

static uint32_t metadata_number(struct pass_context *ctx, const char *name, unsigned index)
{
    LLVMValueRef operand = metadata_operand(ctx, name, index);

    return operand ? LLVMConstIntGetZExtValue(operand) : 0;
}

struct keyword {
    const char *word;
    uint32_t value;
};

static const struct keyword image_types[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D},
    {0},
};

static const struct keyword accesses[] = {
    {"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
    {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
    {0},
};

static const struct keyword qualifiers[] = {
    {"const", CL_KERNEL_ARG_TYPE_CONST},
    {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
    {"pipe", CL_KERNEL_ARG_TYPE_PIPE},
    {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
    {0},
};

/* The values of the keywords in `text`, or-ed together. */
static uint32_t find_keywords(const struct keyword *keywords, const char *text)
{
    uint32_t found = 0;

    for (; keywords->word; keywords++)
        if (strstr(text, keywords->word))
            found |= keywords->value;
    return found;
}

static void describe_opaque(struct pass_context *ctx, struct cruller_arg *arg, unsigned index)
{
    const char *type = metadata_string(ctx, "kernel_arg_base_type", index);

    arg->image_type = find_keywords(image_types, type);
    arg->kind = arg->image_type ? CRULLER_ARG_IMAGE : CRULLER_ARG_SAMPLER;
    if (!arg->image_type && strcmp(type, "sampler_t") != 0)
        pass_error(ctx, "argument '%s' is an object that a kernel cannot take", arg->name);
}

static void describe_pointer(struct pass_context *ctx, struct cruller_arg *arg, unsigned index)
{
    enum { LEAST_ALIGNMENT = 16 }; /* Programs cast local pointers to those of wider types. */
    unsigned space = space_of(LLVMGetParam(ctx->function, index));
    LLVMAttributeRef alignment = get_attribute(ctx->function, index + 1, "align");

    if (space == SPACE_LOCAL) {
        arg->kind = CRULLER_ARG_LOCAL;
        arg->alignment = MAX(alignment ? LLVMGetEnumAttributeValue(alignment) : 1, LEAST_ALIGNMENT);
    } else if (arg->qualifiers & CL_KERNEL_ARG_TYPE_PIPE) {
        arg->kind = CRULLER_ARG_PIPE;
    } else if (strcmp(metadata_string(ctx, "kernel_arg_base_type", index), "queue_t") == 0) {
        arg->kind = CRULLER_ARG_QUEUE;
    } else {
        arg->kind = space == SPACE_CONSTANT ? CRULLER_ARG_CONSTANT : CRULLER_ARG_GLOBAL;
    }
}

static void describe_arg(struct pass_context *ctx, struct cruller_arg *arg, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(ctx->function, index));
    LLVMAttributeRef by_value = get_attribute(ctx->function, index + 1, "byval");
    uint32_t access = find_keywords(accesses, metadata_string(ctx, "kernel_arg_access_qual", index));

    *arg = (struct cruller_arg){
        .name = metadata_string(ctx, "kernel_arg_name", index),
        .type_name = metadata_string(ctx, "kernel_arg_type", index),
        .kind = CRULLER_ARG_VALUE,
        .access = access ? access : CL_KERNEL_ARG_ACCESS_NONE,
        .qualifiers = find_keywords(qualifiers, metadata_string(ctx, "kernel_arg_type_qual", index)),
    };
    if (by_value)
        arg->size = LLVMABISizeOfType(ctx->layout, LLVMGetTypeAttributeValue(by_value));
    else if (type_is(type, LLVMPointerTypeKind))
        describe_pointer(ctx, arg, index);
    else if (type_is(type, LLVMTargetExtTypeKind))
        describe_opaque(ctx, arg, index);
    else
        arg->size = LLVMABISizeOfType(ctx->layout, type);
}

static void add_attribute_text(struct pass_context *ctx, const char *name, const char *arguments)
{
    const char *before = ctx->kernel->attributes;

    ctx->kernel->attributes =
        arena_printf(ctx->arena, "%s%s%s(%s)", before, *before ? " " : "", name, arguments);
}

static void describe_numbers(struct pass_context *ctx, const char *name, uint32_t *numbers, unsigned count)
{
    const char *text = "";

    if (!metadata_operand(ctx, name, 0))
        return;
    for (unsigned i = 0; i < count; i++) {
        numbers[i] = metadata_number(ctx, name, i);
        text = arena_printf(&ctx->scratch, "%s%s%u", text, i ? "," : "", numbers[i]);
    }
    add_attribute_text(ctx, name, text);
}

static void describe_type_hint(struct pass_context *ctx)
{
    static const char *const integers[] = {"char", "short", "int", "long"};
    static const char *const floats[] = {"", "half", "float", "double"};
    LLVMValueRef sample = metadata_operand(ctx, "vec_type_hint", 0);

    if (!sample)
        return;

    LLVMTypeRef type = LLVMTypeOf(sample), lane = lane_type(type);
    unsigned size_class = MIN(log2_floor(LLVMStoreSizeOfType(ctx->layout, lane)), 3);
    bool is_unsigned = !is_float(lane) && !metadata_number(ctx, "vec_type_hint", 1);
    add_attribute_text(ctx, "vec_type_hint",
                       arena_printf(&ctx->scratch, "%s%s%.0u", is_unsigned ? "u" : "",
                                    (is_float(lane) ? floats : integers)[size_class],
                                    is_vector(type) ? lane_count(type) : 0));
}

static bool allows_uneven_groups(LLVMValueRef kernel)
{
    static const char key[] = "uniform-work-group-size";
    LLVMAttributeRef uniform =
        LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, key, strlen(key));
    unsigned length;

    return uniform && strcmp(LLVMGetStringAttributeValue(uniform, &length), "false") == 0;
}

static void describe_kernel(struct pass_context *ctx, void *data __attribute__((unused)))
{
    struct cruller_kernel *kernel = ctx->kernel;

    kernel->allows_uneven_groups = allows_uneven_groups(ctx->function);
    kernel->attributes = "";
    kernel->arg_count = LLVMCountParams(ctx->function);
    kernel->args = arena_array(ctx->arena, struct cruller_arg, kernel->arg_count);
    for (unsigned i = 0; i < kernel->arg_count; i++)
        describe_arg(ctx, &kernel->args[i], i);

    describe_type_hint(ctx);
    describe_numbers(ctx, "work_group_size_hint", (uint32_t[3]){0}, 3);
    describe_numbers(ctx, "reqd_work_group_size", kernel->required_group_size, 3);
    describe_numbers(ctx, "intel_reqd_sub_group_size", &kernel->required_simd_width, 1);

    uint32_t width = kernel->required_simd_width;
    bool has_simd32 = ctx->options->device->has_simd32;
    if (width && width != 8 && width != 16 && !(width == 32 && has_simd32))
        pass_error(ctx, "intel_reqd_sub_group_size is %u; it must be %s", width,
                   has_simd32 ? "8, 16 or 32" : "8 or 16 on this device");
}

void describe_kernels(struct pass_context *ctx)
{
    VEC(struct cruller_kernel) kernels = {0};

    foreach_function (function, ctx->module)
        if (is_kernel(function))
            vec_push(ctx->arena, &kernels, {.name = arena_strdup(ctx->arena, name_of(function))});
    ctx->program->kernels = kernels.items;
    ctx->program->kernel_count = kernels.count;
    for_each_function(ctx, false, describe_kernel, NULL);
}

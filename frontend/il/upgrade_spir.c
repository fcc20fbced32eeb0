/* SPIR 1.2 and 2.0 describe kernels in one list, and mangle qualifiers in another order. Their images are
 * left to passes/handles/upgrade_images.c, since that needs the linked program. */
#include "frontend/il/steps.h"

static value_list operands_of(struct pass_context *ctx, LLVMValueRef node)
{
    value_list operands = {0};

    if (node && LLVMIsAMDNode(node)) {
        operands.count = operands.capacity = LLVMGetMDNodeNumOperands(node);
        operands.items = arena_array(&ctx->scratch, LLVMValueRef, operands.count);
        LLVMGetMDNodeOperands(node, operands.items);
    }
    return operands;
}

/* A kernel's entry is the function, and then lists that each start with their name. */
static void attach_description(struct pass_context *ctx, LLVMValueRef entry)
{
    static const char *const prefixes[] = {"kernel_arg_", "reqd_", "intel_reqd_", "work_group_", "vec_type_"};
    value_list parts = operands_of(ctx, entry);

    if (!parts.count || !parts.items[0] || !LLVMIsAFunction(parts.items[0]))
        return;
    LLVMSetFunctionCallConv(parts.items[0], LLVMSPIRKERNELCallConv);
    for (uint32_t i = 1; i < parts.count; i++) {
        value_list list = operands_of(ctx, parts.items[i]);
        const char *name = list.count ? string_in(ctx, parts.items[i], 0) : "";

        for (size_t j = 0; j < ARRAY_SIZE(prefixes); j++)
            if (strncmp(name, prefixes[j], strlen(prefixes[j])) == 0)
                set_function_metadata(ctx, parts.items[0], name, list.items + 1, list.count - 1);
    }
}

static void attach_descriptions(struct pass_context *ctx)
{
    static const char list[] = "opencl.kernels";
    unsigned count = LLVMGetNamedMetadataNumOperands(ctx->module, list);
    LLVMValueRef *entries = arena_array(&ctx->scratch, LLVMValueRef, count);

    LLVMGetNamedMetadataOperands(ctx->module, list, entries);
    for (unsigned i = 0; i < count; i++)
        attach_description(ctx, entries[i]);
}

/* PKU3AS1f is now PU3AS1Kf. */
static void reorder_qualifiers(struct pass_context *ctx, LLVMValueRef function)
{
    enum { SPACE_LENGTH = sizeof("U3AS1") - 1 };
    char *name = arena_strdup(&ctx->scratch, name_of(function));
    struct base_name base = demangle_base_name(name);

    for (char *at = name + (base.text - name) + base.length; (at = strchr(at, 'P')); at++) {
        size_t count = strspn(at + 1, "rVK");
        char space[SPACE_LENGTH];

        if (!count || strncmp(at + 1 + count, "U3AS", SPACE_LENGTH - 1) != 0 || !at[count + SPACE_LENGTH])
            continue;
        memcpy(space, at + 1 + count, SPACE_LENGTH);
        memmove(at + 1 + SPACE_LENGTH, at + 1, count);
        memcpy(at + 1, space, SPACE_LENGTH);
    }

    LLVMValueRef namesake = LLVMGetNamedFunction(ctx->module, name);
    if (!namesake)
        LLVMSetValueName2(function, name, strlen(name));
    else if (namesake != function)
        LLVMReplaceAllUsesWith(function, namesake);
}

void upgrade_spir(struct pass_context *ctx)
{
    attach_descriptions(ctx);
    foreach_function (function, ctx->module)
        if (!is_kernel(function) && strstr(name_of(function), "U3AS"))
            reorder_qualifiers(ctx, function);
}

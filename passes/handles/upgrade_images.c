/* Before Clang 17, images, samplers and events were pointers; in SPIR 1.2 a sampler was an int, and the names
 * of built-ins did not tell an image's access. This gives such code today's types. It inlines everything
 * first, after which an image can only be a kernel's own parameter. */
#include <ctype.h>
#include <stdlib.h>

#include "passes/common/pipeline.h"
#include "passes/handles/handles.h"
#include "llvm/edit.h"
#include "llvm/images.h"

#define SAMPLER_INITIALIZER "__translate_sampler_initializer"

static LLVMTypeRef stated_type(struct pass_context *ctx, LLVMValueRef kernel, unsigned index)
{
    const char *name = string_in(ctx, function_metadata(ctx, kernel, "kernel_arg_base_type"), index);
    const char *access_name = string_in(ctx, function_metadata(ctx, kernel, "kernel_arg_access_qual"), index);
    enum image_access access = IMAGE_READ_WRITE;

    while (access != IMAGE_READ_ONLY && strcmp(access_name, image_access_names[access]) != 0)
        access--;
    for (const struct image_shape *shape = image_shapes; shape->name; shape++)
        if (strcmp(name, arena_printf(&ctx->scratch, "%s_t", shape->name)) == 0)
            return image_type(ctx, shape, access);
    return strcmp(name, "sampler_t") == 0 ? opaque_type(ctx, "spirv.Sampler") : NULL;
}

/* NULL if they are up to date. */
static LLVMTypeRef *new_parameters(struct pass_context *ctx, LLVMValueRef kernel)
{
    LLVMTypeRef *types = parameter_types(ctx, kernel);
    bool changes = false;

    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMTypeRef stated = type_is(types[i], LLVMTargetExtTypeKind) ? NULL : stated_type(ctx, kernel, i);

        types[i] = stated ? stated : types[i];
        changes |= stated != NULL;
    }
    return changes ? types : NULL;
}

static bool is_old_builtin(LLVMValueRef function, const char *mangled_type)
{
    if (!LLVMIsDeclaration(function) || !strstr(name_of(function), mangled_type))
        return false;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (type_is(LLVMTypeOf(LLVMGetParam(function, i)), LLVMTargetExtTypeKind))
            return false;
    return true;
}

/* The old declaration makes way, since the new one may have its name. Returns the name. */
static const char *retire(struct pass_context *ctx, LLVMValueRef function)
{
    const char *name = arena_strdup(&ctx->scratch, name_of(function));

    LLVMSetValueName2(function, "", 0);
    return name;
}

/* Our copies are done at once, so their events mean nothing. */
static void upgrade_copies(struct pass_context *ctx, LLVMValueRef function)
{
    value_list calls = calls_of(ctx, function);
    const char *name = retire(ctx, function);
    LLVMTypeRef event = opaque_type(ctx, "spirv.Event");

    vec_foreach (call, &calls) {
        value_list arguments = arguments_of(ctx, *call);

        if (!arguments.count || arguments.count > MAX_CALL_ARGUMENTS || !is_pointer(*call))
            continue;
        vec_last(&arguments) = LLVMConstNull(event);
        build_before(ctx, *call);
        build_call(ctx, name, event, arguments.items, arguments.count);
        replace_inst(*call, LLVMConstNull(LLVMTypeOf(*call)));
    }
}

/* `name` with its image spelt as `type` is. NULL if it has none. */
static const char *with_image(struct pass_context *ctx, const char *name, LLVMTypeRef type)
{
    const char *start = strstr(name, "ocl_image"), *image = mangled_image(ctx, type);
    char *rest;

    while (start > name && isdigit((unsigned char)start[-1]))
        start--;

    size_t length = strtoul(start, &rest, 10);
    if (!image || strnlen(rest, length) < length)
        return NULL;
    rest += length;

    /* An image counts among the types that a later one may repeat. In SPIR 1.2 it did not. */
    const char *repeat = strstr(rest, "Dv4_iS_");
    if (repeat)
        rest = arena_printf(&ctx->scratch, "%.*sDv4_iS0_", (int)(repeat - rest), rest);
    return arena_printf(&ctx->scratch, "%.*s%s%s", (int)(start - name), name, image, rest);
}

/* NULL unless it is known which it is. */
static LLVMValueRef build_new_sampler(struct pass_context *ctx, LLVMValueRef old)
{
    if (type_is(LLVMTypeOf(old), LLVMTargetExtTypeKind))
        return old;
    if (callee_of(old) && LLVMGetNumArgOperands(old) == 1 &&
        strcmp(name_of(callee_of(old)), "old" SAMPLER_INITIALIZER) == 0)
        old = LLVMGetOperand(old, 0);
    return LLVMIsAConstantInt(old) && LLVMTypeOf(old) == ctx->i32 ? build_sampler(ctx, old) : NULL;
}

static void upgrade_image_call(struct pass_context *ctx, LLVMValueRef call, const char *old_name)
{
    value_list arguments = arguments_of(ctx, call);
    bool is_plausible = arguments.count && arguments.count <= MAX_CALL_ARGUMENTS;
    const char *name = is_plausible ? with_image(ctx, old_name, LLVMTypeOf(arguments.items[0])) : NULL;

    build_before(ctx, call);
    if (name && arguments.count > 1 && strstr(name, "ocl_sampler"))
        name = (arguments.items[1] = build_new_sampler(ctx, arguments.items[1])) ? name : NULL;
    if (name)
        replace_inst(call, build_call(ctx, name, LLVMTypeOf(call), arguments.items, arguments.count));
    else
        pass_error_at(ctx, call,
                      "the image or sampler of a call of '%s' is not one of the kernel's arguments",
                      demangle(&ctx->scratch, old_name));
}

static void drop_old_samplers(struct pass_context *ctx)
{
    value_list calls = calls_of(ctx, LLVMGetNamedFunction(ctx->module, "old" SAMPLER_INITIALIZER));

    vec_foreach (call, &calls)
        replace_inst(*call, LLVMGetPoison(LLVMTypeOf(*call)));
}

/* Only the image functions are going to take the new type. SPIR 1.2 could also use a sampler as an int. */
static void mend_other_uses(struct pass_context *ctx, LLVMValueRef parameter, LLVMTypeRef old_type)
{
    bool was_int = old_type == ctx->i32 && is_opaque_type(LLVMTypeOf(parameter), "spirv.Sampler");
    value_list users = {0};

    foreach_use (use, parameter)
        if (!callee_of(LLVMGetUser(use)) || !is_old_builtin(callee_of(LLVMGetUser(use)), "ocl_image"))
            vec_push(&ctx->scratch, &users, LLVMGetUser(use));
    if (users.count && !was_int)
        refuse(ctx, users.items[0], "this use of an image or sampler");
    if (!users.count || !was_int)
        return;

    build_at_entry(ctx);

    LLVMValueRef bits = build_sampler_bits(ctx, parameter);
    vec_foreach (user, &users)
        replace_operand(*user, parameter, bits);
}

static void retype_kernels(struct pass_context *ctx)
{
    value_list functions = all_functions(ctx);

    vec_foreach (function, &functions) {
        LLVMTypeRef *types = is_kernel(*function) ? new_parameters(ctx, *function) : NULL;

        if (!types)
            continue;

        LLVMTypeRef *old_types = parameter_types(ctx, *function);
        ctx->function = retype_function(ctx, *function, LLVMVoidTypeInContext(ctx->llvm), types);
        for (unsigned i = 0; i < LLVMCountParams(ctx->function); i++)
            if (types[i] != old_types[i])
                mend_other_uses(ctx, LLVMGetParam(ctx->function, i), old_types[i]);
    }
    ctx->function = NULL;
}

static void upgrade_image_calls(struct pass_context *ctx)
{
    LLVMValueRef initializer = LLVMGetNamedFunction(ctx->module, SAMPLER_INITIALIZER);
    value_list functions = all_functions(ctx);

    if (initializer && type_is(LLVMGetReturnType(LLVMGlobalGetValueType(initializer)), LLVMPointerTypeKind))
        LLVMSetValueName2(initializer, "old" SAMPLER_INITIALIZER, strlen("old" SAMPLER_INITIALIZER));
    vec_foreach (function, &functions) {
        if (!is_old_builtin(*function, "ocl_image"))
            continue;

        value_list calls = calls_of(ctx, *function);
        const char *name = retire(ctx, *function);
        vec_foreach (call, &calls)
            if (!ctx->failed)
                upgrade_image_call(ctx, *call, name);
    }
    drop_old_samplers(ctx);
}

void upgrade_images(struct pass_context *ctx)
{
    if (!LLVMGetNamedMetadataNumOperands(ctx->module, FOREIGN_MARK))
        return;

    value_list functions = all_functions(ctx);
    bool has_old_images = false;
    vec_foreach (function, &functions) {
        if (is_old_builtin(*function, "async_work_group_"))
            upgrade_copies(ctx, *function);
        has_old_images |= is_kernel(*function) && new_parameters(ctx, *function);
    }
    if (!has_old_images)
        return;

    strip_attributes(ctx);
    inline_calls(ctx);
    TRANSFORM_MODULE(ctx, SROA, EARLY_CSE, INST_SIMPLIFY, DEAD_CODE);
    retype_kernels(ctx);
    if (!ctx->failed)
        upgrade_image_calls(ctx);
}

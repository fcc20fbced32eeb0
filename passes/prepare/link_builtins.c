/* Links libocl in two steps, and names the functions that neither it nor the program defines. */
#include "libocl/link.h"
#include "passes/common/pipeline.h"
#include "llvm/query.h"

/* An attribute of a declaration, which remembers through inlining who called it. */
static const char caller_key[] = "cruller-caller";

static void link_library(struct pass_context *ctx, unsigned flags)
{
    if (ctx->options->math & MATH_RELAXED)
        flags |= LIBOCL_RELAXED_MATH;
    if (ctx->options->math & MATH_ROUNDED_DIVIDE_SQRT)
        flags |= LIBOCL_ROUNDED_SQRT;
    if (!ctx->options->device->has_float_denormals)
        flags |= LIBOCL_NO_DENORMALS;

    struct text culprit = {0};
    if (libocl_link(ctx->module, flags, &culprit))
        return;

    const char *symbol = arena_strdup(&ctx->scratch, text_string(&culprit));
    text_free(&culprit);
    if (*symbol)
        pass_error_at(ctx, LLVMGetNamedFunction(ctx->module, symbol),
                      "the built-in function '%s' is declared with the wrong type",
                      demangle(&ctx->scratch, symbol));
    else
        pass_error(ctx, "the program clashes with the built-in library");
}

static bool needs_definition(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && !LLVMGetIntrinsicID(function) &&
           !is_gen_intrinsic(function, "") && !is_space_conversion(function);
}

static void note_caller(struct pass_context *ctx, LLVMValueRef function)
{
    LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(function));

    if (!LLVMIsAInstruction(user))
        return;

    const char *caller = name_of(function_of(user));
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(ctx->llvm, caller_key, strlen(caller_key), caller, strlen(caller)));
}

static void report_undefined(struct pass_context *ctx, LLVMValueRef function)
{
    LLVMAttributeRef note =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, caller_key, strlen(caller_key));
    unsigned length;
    const char *caller = note ? LLVMGetStringAttributeValue(note, &length) : "the built-in library";

    pass_error_at(ctx, function, "undefined function '%s', called from '%s'",
                  demangle(&ctx->scratch, name_of(function)), demangle(&ctx->scratch, caller));
}

void link_light_builtins(struct pass_context *ctx)
{
    link_library(ctx, LIBOCL_DEFER_HEAVY);
    foreach_function (function, ctx->module)
        if (needs_definition(function))
            note_caller(ctx, function);
}

void link_heavy_builtins(struct pass_context *ctx)
{
    link_library(ctx, 0);
    if (ctx->failed)
        return;
    foreach_function (function, ctx->module)
        if (needs_definition(function))
            report_undefined(ctx, function);
}

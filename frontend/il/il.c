#include "frontend/il/il.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>

#include "frontend/il/steps.h"
#include "program/il.h"
#include "llvm/arguments.h"

/* That of Clang's spir64. */
#define DATA_LAYOUT "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

enum { MAX_INPUT_MIB = 256, MAX_COMPLAINT_BYTES = 2000 };

bool il_is_source(const struct cruller_request *request, const struct build_options *options)
{
    const char *extension = request->file_name ? strrchr(request->file_name, '.') : NULL;

    return options->is_spir || (extension && strcmp(extension, ".ll") == 0) ||
           is_llvm_bitcode(request->source, request->source_size) ||
           is_spirv(request->source, request->source_size);
}

static void set_target(struct pass_context *ctx)
{
    const char *triple = LLVMGetTarget(ctx->module);
    size_t length = strcspn(triple, "-");

    if (length && strncmp(triple, "spir64", strlen("spir64")) != 0 &&
        strncmp(triple, "spirv64", strlen("spirv64")) != 0)
        pass_error(ctx, "the module is for the target '%s', and the device needs spir64", triple);
    else if (LLVMPointerSize(ctx->layout) != 8 || LLVMByteOrder(ctx->layout) != LLVMLittleEndian)
        pass_error(ctx, "the data layout '%s' is not that of spir64", LLVMGetDataLayoutStr(ctx->module));
    LLVMSetTarget(ctx->module, "spir64");
    LLVMSetDataLayout(ctx->module, DATA_LAYOUT);
}

static void verify(struct pass_context *ctx)
{
    char *complaint;

    if (LLVMVerifyModule(ctx->module, LLVMReturnStatusAction, &complaint))
        pass_error(ctx, "the module is invalid: %.*s", (int)strnlen(complaint, MAX_COMPLAINT_BYTES) - 1,
                   complaint);
    LLVMDisposeMessage(complaint);
}

/* Generators leave both out. LLVM would take a call in the wrong convention for unreachable code, and would
 * feel free to copy a barrier into branches. */
static void mark_calls(struct pass_context *ctx)
{
    foreach_function (function, ctx->module) {
        if (LLVMGetIntrinsicID(function))
            continue;
        if (LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv)
            LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
        add_attribute(function, LLVMAttributeFunctionIndex, "convergent");
        add_attribute(function, LLVMAttributeFunctionIndex, "nounwind");

        value_list calls = calls_of(ctx, function);
        vec_foreach (call, &calls)
            LLVMSetInstructionCallConv(*call, LLVMGetFunctionCallConv(function));
    }
}

static void name_arguments(struct pass_context *ctx)
{
    foreach_function (function, ctx->module)
        if (is_kernel(function))
            describe_arguments(ctx, function);
}

static void adopt(struct pass_context *ctx)
{
    static void (*const steps[])(struct pass_context *ctx) = {
        verify, upgrade_spir, check_constructs, call_builtins, name_arguments, mark_calls,
    };

    for (size_t i = 0; i < ARRAY_SIZE(steps) && !ctx->failed; i++)
        steps[i](ctx);
    if (!ctx->failed && !ctx->options->locates_errors)
        LLVMStripModuleDebugInfo(ctx->module);
    mark_module(ctx, FOREIGN_MARK);
}

LLVMModuleRef il_read(LLVMContextRef context, const struct cruller_request *request,
                      const struct build_options *options, struct arena *arena, struct text *log)
{
    bool from_spirv = is_spirv(request->source, request->source_size);
    struct pass_context ctx;

    if (request->source_size > (size_t)MAX_INPUT_MIB << 20) {
        log_error(log, "the module is larger than %d MiB", MAX_INPUT_MIB);
        return NULL;
    }

    LLVMModuleRef module =
        from_spirv ? LLVMModuleCreateWithNameInContext("", context) : parse_llvm(context, request, log);
    if (!module)
        return NULL;
    pass_context_init(&ctx, module, options, arena, NULL, log);
    set_target(&ctx);
    if (from_spirv)
        read_spirv(&ctx, request->source, request->source_size);
    adopt(&ctx);
    pass_context_free(&ctx);
    return ctx.failed ? NULL : module;
}

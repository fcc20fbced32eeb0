#include "compiler/input.h"

#include "frontend/il/il.h"
#include "frontend/il/steps.h"
#include "passes/enqueue/enqueue.h"
#include "passes/handles/handles.h"

LLVMModuleRef read_input(LLVMContextRef context, const struct cruller_request *request,
                         const struct build_options *options, struct cruller_result *result,
                         struct arena *arena, struct text *log)
{
    if (il_is_source(request, options))
        return il_read(context, request, options, arena, log);
    return frontend_compile(context, request, options, result, arena, log);
}

bool complete_input(LLVMModuleRef module, const struct cruller_request *request,
                    const struct build_options *options, struct arena *arena, struct text *log)
{
    bool is_il = il_is_source(request, options);
    struct pass_context ctx;

    pass_context_init(&ctx, module, options, arena, NULL, log);
    if (!is_il)
        call_builtins(&ctx);
    foreach_function (function, module)
        if (options->allows_uneven_groups && is_kernel(function))
            allow_uneven_groups(&ctx, function);
    if (!ctx.failed && (is_il || options->c_version >= 200)) {
        lower_handles(&ctx);
        lower_launches(&ctx);
    }
    pass_context_free(&ctx);
    return !ctx.failed;
}

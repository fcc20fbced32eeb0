#include "backend/input.h"

#include <stdlib.h>

#include "frontend/il/il.h"
#include "passes/enqueue/enqueue.h"
#include "passes/handles/handles.h"

/* `module` may be NULL. */
static LLVMModuleRef lower_enqueue(LLVMModuleRef module, const struct build_options *options,
                                   struct arena *arena, struct text *log)
{
    struct pass_context ctx;

    if (!module)
        return NULL;
    pass_context_init(&ctx, module, options, arena, NULL, log);
    lower_handles(&ctx);
    lower_launches(&ctx);
    pass_context_free(&ctx);
    return ctx.failed ? NULL : module;
}

LLVMModuleRef read_input(LLVMContextRef context, const struct cruller_request *request,
                         const struct build_options *options, struct cruller_result *result,
                         struct arena *arena, struct text *log)
{
    if (il_is_source(request, options))
        return lower_enqueue(il_read(context, request, options, arena, log), options, arena, log);

    size_t log_start = log->length;
    LLVMModuleRef module = frontend_compile(context, request, options, result, arena, log);
    if (!module || options->c_version < 200 || lower_enqueue(module, options, arena, log))
        return module;
    if (options->keeps_lines || log->truncated)
        return NULL;

    /* Only a wrong launch pays for the lines that its message needs. */
    struct build_options with_lines = *options;
    with_lines.keeps_lines = true;
    log->data[log->length = log_start] = 0;
    free(result->inputs);
    lower_enqueue(frontend_compile(context, request, &with_lines, result, arena, log), &with_lines, arena,
                  log);
    return NULL;
}

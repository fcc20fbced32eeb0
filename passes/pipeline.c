#include "passes/common/pipeline.h"
#include "passes/passes.h"
#include "support/debug_words.h"
#include "support/trace.h"
#include "llvm/describe.h"

enum scope { OF_MODULE, OF_KERNEL, OF_FUNCTION };

enum necessity { REQUIRED, OPTIONAL };

#define ROW(pass, scope, necessity) {pass, "llvm." #pass, OF_##scope, necessity},

static const struct step {
    void (*pass)(struct pass_context *ctx);
    const char *name;
    enum scope scope;
    enum necessity necessity;
} pipeline[] = {LLVM_PASSES(ROW, ROW)};

struct steps {
    const struct step *first, *end;
    const struct kernel_consumer *consumer;
};

static void run_here(struct pass_context *ctx, void *data)
{
    const struct steps *steps = data;

    for (const struct step *step = steps->first; step < steps->end && !ctx->failed; step++) {
        bool is_skipped = step->necessity == OPTIONAL && debug_skips(ctx->options->debug_words, step->name);

        if (!is_skipped && (step->scope != OF_KERNEL || ctx->kernel))
            step->pass(ctx);
        arena_clear(&ctx->scratch);
        if (trace_step(ctx->options->trace, step->name))
            print_llvm(ctx->module, ctx->function, &ctx->options->trace->listing);
    }
    if (steps->consumer && steps->end == pipeline + ARRAY_SIZE(pipeline) && ctx->kernel && !ctx->failed)
        ctx->failed =
            !steps->consumer->take(steps->consumer->data, ctx->function, ctx->kernel, ctx->constant_bytes);
}

static bool run_steps(struct pass_context *ctx, struct steps steps)
{
    if (steps.first->scope == OF_MODULE)
        run_here(ctx, &steps);
    else
        for_each_function(ctx, true, run_here, &steps);
    return !ctx->failed;
}

bool run_pass(struct pass_context *ctx, void (*pass)(struct pass_context *ctx))
{
    const struct step *step = pipeline;

    while (step->pass != pass)
        step++;
    return run_steps(ctx, (struct steps){step, step + 1, NULL});
}

/* A function goes through all the steps that it can at once, while it is in the processor's cache. */
static void run_pipeline(struct pass_context *ctx, const struct kernel_consumer *consumer)
{
    const struct step *end = pipeline + ARRAY_SIZE(pipeline);

    for (struct steps steps = {pipeline, pipeline, consumer}; steps.first < end && !ctx->failed;
         steps.first = steps.end) {
        while (steps.end < end && (steps.end->scope == OF_MODULE) == (steps.first->scope == OF_MODULE))
            steps.end++;
        run_steps(ctx, steps);
    }
}

static bool check_skipped(const char *words, struct text *log)
{
    for (struct debug_word name; debug_next_word(&words, "skip=llvm.", &name);) {
        const struct step *step = pipeline, *end = pipeline + ARRAY_SIZE(pipeline);

        while (step < end && !debug_word_is(name, step->name + strlen("llvm.")))
            step++;
        if (step == end)
            return log_error(log, "CRULLER_DEBUG: there is no pass 'llvm.%.*s'", name.length, name.text);
        if (step->necessity == REQUIRED)
            return log_error(log, "CRULLER_DEBUG: the pass '%s' is required, and cannot be skipped",
                             step->name);
    }
    return true;
}

bool passes_run(LLVMModuleRef module, const struct build_options *options, struct arena *arena,
                struct cruller_program *program, const struct kernel_consumer *consumer, struct text *log)
{
    struct pass_context ctx;

    if (!check_skipped(options->debug_words, log))
        return false;
    pass_context_init(&ctx, module, options, arena, program, log);
    run_pipeline(&ctx, consumer);
    pass_context_free(&ctx);
    return !ctx.failed;
}

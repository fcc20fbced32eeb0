#include "passes/common/pipeline.h"
#include "passes/enqueue/enqueue.h"
#include "passes/handles/handles.h"
#include "passes/passes.h"
#include "passes/prepare/clean_up.h"
#include "support/trace.h"
#include "llvm/describe.h"

enum scope { OF_MODULE, OF_KERNELS, OF_FUNCTIONS };

#define MODULE(pass) {pass, "llvm." #pass, OF_MODULE}
#define KERNEL(pass) {pass, "llvm." #pass, OF_KERNELS}
#define FUNCTION(pass) {pass, "llvm." #pass, OF_FUNCTIONS}

static const struct step {
    void (*pass)(struct pass_context *ctx);
    const char *name;
    enum scope scope;
} pipeline[] = {
    MODULE(upgrade_images),
    MODULE(number_blocks),
    MODULE(describe_kernels),
    MODULE(describe_sources),
    MODULE(strip_attributes),
    MODULE(narrow_lane_stores),
    MODULE(prepare_checks),
    MODULE(promote_variables),
    MODULE(tidy_functions),
    MODULE(link_light_builtins),
    MODULE(remove_recursion),
    MODULE(zero_global_offsets),
    MODULE(choose_subroutines),
    MODULE(inline_calls),
    MODULE(mark_builtins),
    MODULE(fix_samplers),
    MODULE(insert_checks),
    KERNEL(provide_local_memory),
    KERNEL(protect_barriers),
    KERNEL(unpack_arguments),
    FUNCTION(fold_array_offsets),
    FUNCTION(keep_tangled_copies),
    MODULE(simplify),
    MODULE(hoist_from_loops),
    FUNCTION(mark_loops_to_unroll),
    MODULE(unroll_loops),
    FUNCTION(select_array_elements),
    FUNCTION(keep_tangled_copies),
    MODULE(simplify_again),
    MODULE(number_images),
    MODULE(time_regions),

    /* The long built-ins come last: they are optimised already, and LLVM would be slow to find that out. */
    MODULE(lower_printf),
    FUNCTION(narrow_operators),
    FUNCTION(lower_operators),
    MODULE(link_heavy_builtins),
    MODULE(choose_subroutines),
    MODULE(inline_calls),
    MODULE(lower_control_flow),

    MODULE(flatten_calls),
    FUNCTION(expand_constants),
    MODULE(lay_out_variables),
    MODULE(lay_out_data),
    FUNCTION(lower_memory_intrinsics),
    FUNCTION(lower_intrinsics),
    FUNCTION(lower_generic),
    FUNCTION(split_accesses),
    FUNCTION(scalarize),
    FUNCTION(promote_odd_integers),
    FUNCTION(expand_large_integers),
    FUNCTION(remove_geps),
    FUNCTION(remove_dead_code), /* So that no load is widened for a lane that nothing reads. */
    KERNEL(mark_restrict),
    FUNCTION(merge_accesses),
    FUNCTION(mark_finite),
    FUNCTION(complete_positions),
    FUNCTION(check_legal),
};

struct steps {
    const struct step *first, *end;
    const struct kernel_consumer *consumer;
};

static void run_here(struct pass_context *ctx, void *data)
{
    const struct steps *steps = data;

    for (const struct step *step = steps->first; step < steps->end && !ctx->failed; step++) {
        if (step->scope != OF_KERNELS || ctx->kernel)
            step->pass(ctx);
        arena_clear(&ctx->scratch);
        if (trace_step(ctx->options->trace, step->name))
            print_llvm(ctx->module, ctx->function, &ctx->options->trace->listing);
    }
    if (steps->consumer && steps->end == pipeline + ARRAY_SIZE(pipeline) && ctx->kernel && !ctx->failed)
        ctx->failed = !steps->consumer->take(steps->consumer->data, ctx->function, ctx->kernel);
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

bool passes_run(LLVMModuleRef module, const struct build_options *options, struct arena *arena,
                struct cruller_program *program, const struct kernel_consumer *consumer, struct text *log)
{
    struct pass_context ctx;

    pass_context_init(&ctx, module, options, arena, program, log);
    run_pipeline(&ctx, consumer);
    pass_context_free(&ctx);
    return !ctx.failed;
}

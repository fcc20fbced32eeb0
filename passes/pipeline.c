#include "passes/pipeline.h"

#define INSTCOMBINE "instcombine<no-verify-fixpoint>"

/* Each function is tidied once, before inlining makes copies of it. */
static void tidy_functions(struct pass_context *ctx)
{
    run_llvm_passes(ctx, "globaldce,function(sroa,early-cse,simplifycfg)");
}

static void inline_calls(struct pass_context *ctx)
{
    run_llvm_passes(ctx, "always-inline,globaldce");
}

static void simplify(struct pass_context *ctx)
{
    run_llvm_passes(ctx, "function(sroa,early-cse," INSTCOMBINE ",simplifycfg,loop-mssa(loop-rotate,licm))");
}

static void unroll_loops(struct pass_context *ctx)
{
    run_llvm_passes(ctx, "function(loop(loop-deletion,loop-unroll-full),instsimplify,sroa)");
}

static void simplify_again(struct pass_context *ctx)
{
    run_llvm_passes(ctx, "function(sroa,early-cse<memssa>," INSTCOMBINE ",adce)");
}

#define MODULE(function) {function, false}
#define KERNEL(function) {function, true}

static const struct step {
    void (*pass)(struct pass_context *ctx);
    bool per_kernel;
} pipeline[] = {
    MODULE(describe_kernels),
    MODULE(strip_attributes),
    MODULE(narrow_lane_stores),
    MODULE(tidy_functions),
    MODULE(check_call_graph),
    MODULE(link_light_builtins),
    MODULE(inline_calls),
    MODULE(mark_builtins),
    MODULE(fix_samplers),
    KERNEL(provide_local_lock),
    KERNEL(protect_barriers),
    KERNEL(unpack_arguments),
    MODULE(simplify),
    KERNEL(mark_loops_to_unroll),
    MODULE(unroll_loops),
    KERNEL(select_array_elements),
    MODULE(simplify_again),

    /* The long built-ins come last: they are optimised already, and LLVM would be slow to find that out. */
    KERNEL(lower_printf),
    KERNEL(lower_operators),
    MODULE(link_heavy_builtins),
    MODULE(inline_calls),
    MODULE(lower_control_flow),

    KERNEL(expand_constants),
    KERNEL(lay_out_variables),
    MODULE(lay_out_data),
    KERNEL(lower_memory_intrinsics),
    KERNEL(lower_intrinsics),
    KERNEL(lower_generic),
    KERNEL(split_accesses),
    KERNEL(scalarize),
    KERNEL(promote_odd_integers),
    KERNEL(expand_large_integers),
    KERNEL(remove_geps),
    KERNEL(remove_dead_code), /* So that no load is widened for a lane that nothing reads. */
    KERNEL(mark_restrict),
    KERNEL(merge_accesses),
    KERNEL(check_legal),
};

bool run_pass(struct pass_context *ctx, void (*pass)(struct pass_context *ctx))
{
    const struct step *step = pipeline;

    while (step->pass != pass)
        step++;

    uint32_t runs = step->per_kernel ? ctx->program->kernel_count : 1;
    for (uint32_t i = 0; i < runs && !ctx->failed; i++) {
        if (step->per_kernel)
            select_kernel(ctx, i);
        pass(ctx);
        arena_free(&ctx->scratch);
    }
    ctx->kernel = NULL;
    return !ctx->failed;
}

bool passes_run(LLVMModuleRef module, const struct build_options *options, struct arena *arena,
                struct cruller_program *program, struct text *log)
{
    struct pass_context ctx;

    pass_context_init(&ctx, module, options, arena, program, log);
    for (size_t i = 0; i < ARRAY_SIZE(pipeline) && run_pass(&ctx, pipeline[i].pass);)
        i++;
    pass_context_free(&ctx);
    return !ctx.failed;
}

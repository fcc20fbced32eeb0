#include "passes/prepare/clean_up.h"

#define INSTCOMBINE "instcombine<no-verify-fixpoint>"

/* Each function is tidied once, before inlining makes copies of it. */
void tidy_functions(struct pass_context *ctx)
{
    /* simplifycfg would run loads that the source does not, and the checks would see them. */
    run_llvm_passes(ctx, ctx->options->has_checks ? "globaldce,function(sroa<preserve-cfg>)"
                                                  : "globaldce,function(sroa,early-cse,simplifycfg)");
}

void inline_calls(struct pass_context *ctx)
{
    run_llvm_passes(ctx, "always-inline,globaldce");
}

void simplify(struct pass_context *ctx)
{
    run_llvm_passes(ctx, "function(sroa,early-cse," INSTCOMBINE ",simplifycfg)");
}

void simplify_again(struct pass_context *ctx)
{
    run_llvm_passes(ctx, "function(sroa,early-cse<memssa>," INSTCOMBINE ",adce)");
}

/* Folds the branches that constants decide, so that what cannot run is neither copied nor refused. It runs on
 * each function before inlining makes copies of it, and on the result. */
#include "passes/common/pipeline.h"

/* For each edge to a block, simplifycfg visits the others. Gen IR does without it. */
enum { MAX_PREDECESSORS = 500 };

static bool has_crowded_block(LLVMValueRef function)
{
    foreach_block (block, function) {
        unsigned predecessors = 0;

        foreach_use (use, LLVMBasicBlockAsValue(block))
            if (++predecessors > MAX_PREDECESSORS)
                return true;
    }
    return false;
}

void fold_branches(struct pass_context *ctx)
{
    if (LLVMCountBasicBlocks(ctx->function) > 1 && !has_crowded_block(ctx->function))
        TRANSFORM(ctx, SIMPLIFY_CFG);
}

/* simplifycfg runs loads that the source does not, so it waits until the checks are in. */
void fold_branches_early(struct pass_context *ctx)
{
    if (!ctx->options->has_checks)
        fold_branches(ctx);
}

/* Inlining has made constants of arguments. */
void fold_constants(struct pass_context *ctx)
{
    TRANSFORM(ctx, INST_SIMPLIFY);
}

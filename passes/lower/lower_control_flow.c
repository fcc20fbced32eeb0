/* Leaves only branches, and no block that cannot be reached. */
#include "passes/common/pipeline.h"
#include "passes/prepare/clean_up.h"
#include "llvm/query.h"

static bool has_unreachable_blocks(struct pass_context *ctx)
{
    foreach_function (function, ctx->module)
        if (!LLVMIsDeclaration(function) &&
            blocks_in_order(ctx, function).count < LLVMCountBasicBlocks(function))
            return true;
    return false;
}

void lower_control_flow(struct pass_context *ctx)
{
    RUN_CLEAN_UPS(ctx, SIMPLIFY_CFG, LOWER_SWITCH);

    /* lower-switch may strand what followed a default that it has ruled out. simplifycfg would remove that,
     * but also make the switch again. */
    if (has_unreachable_blocks(ctx))
        run_llvm_passes(ctx, "function(sccp)");
}

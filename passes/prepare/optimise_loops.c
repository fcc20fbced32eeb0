/* Runs LLVM's loop passes. For each loop they may walk the whole function, LICM several times over, so they
 * skip the functions that have too many. Gen IR hoists what touches no memory in any case. */
#include "passes/common/query.h"
#include "passes/pipeline.h"

/* In loops times blocks. */
enum { MAX_WORK_TO_HOIST = 30000, MAX_WORK_TO_RESHAPE = 2000000 };

static uint64_t work_for(struct pass_context *ctx, LLVMValueRef function)
{
    block_list blocks = blocks_in_order(ctx, function);
    struct map passed = {0};
    uint64_t loops = 0;

    vec_foreach (block, &blocks) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(*block);

        map_set(&ctx->scratch, &passed, *block, *block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            loops += map_get(&passed, LLVMGetSuccessor(branch, i)) != NULL;
    }
    return loops * blocks.count;
}

static void run_within(struct pass_context *ctx, uint64_t max_work, const char *passes)
{
    bool has_work = false;

    foreach_function (function, ctx->module) {
        uint64_t work = LLVMIsDeclaration(function) ? 0 : work_for(ctx, function);

        if (work && work <= max_work)
            has_work = true;
        else
            add_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    }
    if (has_work)
        run_llvm_passes(ctx, passes);
    foreach_function (function, ctx->module)
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
}

void hoist_from_loops(struct pass_context *ctx)
{
    run_within(ctx, MAX_WORK_TO_RESHAPE, "function(loop(loop-rotate))");
    run_within(ctx, MAX_WORK_TO_HOIST, "function(loop-mssa(licm))");
}

/* SROA sees through no arithmetic, so the constant indices must be folded for it. */
void unroll_loops(struct pass_context *ctx)
{
    run_within(ctx, MAX_WORK_TO_RESHAPE, "function(loop(loop-deletion,loop-unroll-full),instsimplify,sroa)");
}

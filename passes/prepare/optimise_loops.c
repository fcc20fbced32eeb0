/* Runs LLVM's loop passes. For each loop they may walk the whole function, LICM several times over, so they
 * skip the functions that have too many. Gen IR hoists what touches no memory in any case. */
#include "frontend/shim.h"
#include "passes/common/loops.h"
#include "passes/pipeline.h"
#include "passes/prepare/loop_chains.h"

/* In loops times blocks. */
enum { MAX_WORK_TO_HOIST = 30000, MAX_WORK_TO_RESHAPE = 2000000 };

/* In instructions: what `#pragma unroll N` may make of one loop, and add to one function. */
enum { MAX_UNROLLED_SIZE = 16384, MAX_GROWTH = 4 * MAX_UNROLLED_SIZE };

typedef bool loop_filter(struct pass_context *ctx, const loop_list *loops);

/* Runs `passes` on the functions that `prepare` accepts. */
static void run_within(struct pass_context *ctx, uint64_t max_work, loop_filter *prepare, const char *passes)
{
    bool has_work = false;

    foreach_function (function, ctx->module) {
        if (LLVMIsDeclaration(function))
            continue;

        loop_list loops = find_loops(ctx, function);
        if (loops.count && (uint64_t)loops.count * LLVMCountBasicBlocks(function) <= max_work &&
            (!prepare || prepare(ctx, &loops)))
            has_work = true;
        else
            add_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    }
    if (has_work)
        run_llvm_passes(ctx, passes);
    foreach_function (function, ctx->module) {
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        if (has_work && prepare)
            mend_loop_chains(ctx, function);
    }
}

void hoist_from_loops(struct pass_context *ctx)
{
    run_within(ctx, MAX_WORK_TO_RESHAPE, NULL, "function(loop(loop-rotate))");
    run_within(ctx, MAX_WORK_TO_HOIST, NULL, "function(loop-mssa(licm))");
}

/* LLVM obeys a count, or a demand for all, whatever size comes of it. Counts wait until sizes are known. */
static bool tame_hints(struct pass_context *ctx, const loop_list *loops)
{
    vec_foreach (loop, loops) {
        uint32_t count = loop_hint(ctx, loop->back_branch, HINT_COUNT);

        if (count)
            set_loop_hints(ctx, loop->back_branch, HINT_NO_UNROLL, count);
        else if (loop_hint(ctx, loop->back_branch, HINT_UNROLL_FULL))
            set_loop_hints(ctx, loop->back_branch, HINT_UNROLL, 0);
    }
    cut_loop_chains(ctx, loops);
    return true;
}

/* `copies` has, for each block, how many the inner loops will make of it. Returns the count that is left. */
static uint32_t limit_count(struct pass_context *ctx, const struct loop *loop, uint32_t count,
                            struct map *copies, uint64_t *growth)
{
    block_list blocks = blocks_of_loop(ctx, loop);
    uint64_t size = 1;

    vec_foreach (block, &blocks)
        foreach_inst (inst, *block)
            size += MAX(map_get_number(copies, *block), 1);
    count = MIN(count, 1 + MIN(MAX_UNROLLED_SIZE, MAX_GROWTH - *growth) / size);
    *growth += size * (count - 1);
    vec_foreach (block, &blocks)
        map_set_number(ctx, copies, *block, MAX(map_get_number(copies, *block), 1) * count);
    return count;
}

static bool leave_only_counts(struct pass_context *ctx, const loop_list *loops)
{
    struct map copies = {0};
    uint64_t growth = 0;

    vec_foreach (loop, loops) {
        uint32_t count = loop_hint(ctx, loop->back_branch, HINT_COUNT);

        count = count > 1 ? limit_count(ctx, loop, count, &copies, &growth) : 0;
        if (count > 1)
            set_loop_hints(ctx, loop->back_branch, NULL, count);
        else
            set_loop_hints(ctx, loop->back_branch, HINT_NO_UNROLL, 0);
    }
    if (growth)
        cut_loop_chains(ctx, loops);
    return growth;
}

/* SROA sees through no arithmetic, so the constant indices must be folded for it. */
void unroll_loops(struct pass_context *ctx)
{
    run_within(ctx, MAX_WORK_TO_RESHAPE, tame_hints,
               "function(loop(loop-deletion,loop-unroll-full),instsimplify,sroa)");
    run_within(ctx, MAX_WORK_TO_RESHAPE, leave_only_counts, "function(loop-unroll,instsimplify,sroa)");

    /* Else instcombine would sink instructions down the chain of copies, one block at a time. */
    foreach_function (function, ctx->module)
        if (!LLVMIsDeclaration(function))
            shim_merge_blocks(function);
}

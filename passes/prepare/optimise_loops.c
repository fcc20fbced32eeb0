/* Runs LLVM's loop passes. For each loop they may walk the whole function, LICM several times over, and they
 * walk a loop for each of its variables and exits. So they skip the functions where that comes to too much.
 * Gen IR hoists what touches no memory in any case. */
#include "passes/common/loops.h"
#include "passes/common/pipeline.h"
#include "passes/prepare/loop_chains.h"
#include "llvm/shim.h"

/* In visits to blocks: of the whole function, once for each loop; and of the loops' own blocks. */
struct work {
    uint64_t in_function, in_loops;
};

static const struct work to_rotate = {2000000, 300000}, to_hoist = {30000, 300000},
                         to_unroll = {2000000, 3000000};

/* In instructions: what `#pragma unroll N` may make of one loop, and add to one function. */
enum { MAX_UNROLLED_SIZE = 16384, MAX_GROWTH = 4 * MAX_UNROLLED_SIZE };

typedef bool loop_filter(struct pass_context *ctx, const loop_list *loops);

/* The blocks and phis of a loop are walked for each variable, each exit, each inner loop, and each edge to
 * its busiest block. */
static uint64_t work_in_loop(struct pass_context *ctx, const struct loop *loop, const struct map *headers)
{
    block_list blocks = blocks_of_loop(ctx, loop);
    uint64_t variables = count_phis(loop->header), walks = variables;
    int64_t exits = count_predecessors(loop->header);
    unsigned busiest = 0;

    vec_foreach (block, &blocks) {
        unsigned edges_in = count_predecessors(*block);

        exits += (int64_t)LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(*block)) - edges_in;
        busiest = MAX(busiest, edges_in);
        walks += !!map_get(headers, *block);
    }
    return (walks + MAX(exits, 0) + busiest) * (blocks.count + variables);
}

static bool is_within(struct pass_context *ctx, LLVMValueRef function, const loop_list *loops,
                      struct work most)
{
    uint64_t block_count = LLVMCountBasicBlocks(function), work = 0;
    struct map headers = {0};

    if (loops->count * block_count > most.in_function)
        return false;
    vec_foreach (loop, loops) {
        map_set(&ctx->scratch, &headers, loop->header, loop->header);
        work += work_in_loop(ctx, loop, &headers);
        if (work > most.in_loops)
            return false;
    }
    return true;
}

/* Runs `passes` on the functions that `prepare` accepts. */
static void run_within(struct pass_context *ctx, struct work most, loop_filter *prepare, const char *passes)
{
    bool has_work = false;

    foreach_function (function, ctx->module) {
        if (LLVMIsDeclaration(function))
            continue;

        loop_list loops = find_loops(ctx, function);
        if (loops.count && is_within(ctx, function, &loops, most) && (!prepare || prepare(ctx, &loops)))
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
    run_within(ctx, to_rotate, NULL, "function(loop(loop-rotate))");
    run_within(ctx, to_hoist, NULL, "function(loop-mssa(licm))");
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
    run_within(ctx, to_unroll, tame_hints,
               "function(loop(loop-deletion,loop-unroll-full),instsimplify,sroa)");
    run_within(ctx, to_unroll, leave_only_counts, "function(loop-unroll,instsimplify,sroa)");

    /* Else instcombine would sink instructions down the chain of copies, one block at a time. */
    foreach_function (function, ctx->module)
        if (!LLVMIsDeclaration(function))
            shim_merge_blocks(function);
}

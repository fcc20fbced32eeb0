/* OpenCL C forbids recursion, but other compilers let it pass where their optimiser removes it. So does this:
 *
 * 1. One function of each cycle is its head. The others are inlined, so that the head calls itself.
 * 2. LLVM makes loops of its tail calls, also of those whose results are summed or multiplied.
 * 3. Each call with a constant argument that is left in a kernel is inlined and the kernel simplified, again
 *    and again, in the hope that the constants end the recursion. Past a budget it is refused. */
#include "passes/common/call_graph.h"
#include "passes/common/pipeline.h"
#include "llvm/shim.h"

enum {
    BUDGET = 100000, /* Instructions that are copied or simplified, beyond the free rounds. */
    FREE_ROUNDS = 16,
    MAX_PENDING_CALLS = 256, /* In one kernel. simplifycfg takes quadratic time over more. */
};

#define SIMPLIFY SROA, EARLY_CSE, INST_SIMPLIFY, SIMPLIFY_CFG

struct removal {
    struct pass_context *ctx;
    struct call_order order;
    struct map heads;
    int64_t budget;

    LLVMValueRef reported_head;
    const char *cycle, *position;
};

static int64_t size_of(LLVMValueRef function)
{
    int64_t size = 0;

    foreach_block (block, function)
        foreach_inst (inst, block)
            size++;
    return size;
}

static int64_t total_size(value_list functions)
{
    int64_t size = 0;

    vec_foreach (function, &functions)
        size += size_of(*function);
    return size;
}

static value_list calls_in(struct removal *removal, LLVMValueRef function, bool of_heads)
{
    value_list calls = {0};

    foreach_block (block, function)
        foreach_inst (inst, block)
            if (calls_body(inst) && (map_get(&removal->heads, callee_of(inst)) != NULL) == of_heads)
                vec_push(&removal->ctx->scratch, &calls, inst);
    return calls;
}

/* False if nothing was inlined. */
static bool inline_all(struct removal *removal, value_list calls)
{
    bool progress = false;

    for (uint32_t i = 0; i < calls.count && removal->budget > 0; i++) {
        removal->budget -= size_of(callee_of(calls.items[i]));
        progress |= shim_inline(calls.items[i]);
    }
    return progress;
}

/* Afterwards the heads call only heads, and only heads and kernels call them. */
static void isolate_heads(struct removal *removal)
{
    removal->heads = (struct map){0};
    vec_foreach (head, &removal->order.heads)
        map_set(&removal->ctx->scratch, &removal->heads, *head, *head);

    vec_foreach (head, &removal->order.heads)
        while (inline_all(removal, calls_in(removal, *head, false)))
            continue;
    vec_foreach (function, &removal->order.functions)
        if (!map_get(&removal->heads, *function) && calls_in(removal, *function, true).count)
            inline_all(removal, calls_of(removal->ctx, *function));
}

static bool has_constant_argument(LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (LLVMIsConstant(LLVMGetOperand(call, i)))
            return true;
    return false;
}

/* False if there is nothing to unfold, or too much. */
static bool unfold_in_kernels(struct removal *removal)
{
    bool progress = false;

    vec_foreach (function, &removal->order.functions) {
        if (!is_kernel(*function))
            continue;

        value_list calls = calls_in(removal, *function, true), promising = {0};
        vec_foreach (call, &calls)
            if (has_constant_argument(*call))
                vec_push(&removal->ctx->scratch, &promising, *call);
        if (promising.count > MAX_PENDING_CALLS)
            return false;
        progress |= inline_all(removal, promising);
    }
    return progress;
}

/* The cycle as the source has it, before inlining shortens it. */
static void remember_cycle(struct removal *removal)
{
    struct pass_context *ctx = removal->ctx;
    LLVMValueRef head = removal->order.heads.items[0];

    if (head == removal->reported_head)
        return;
    removal->reported_head = head;
    removal->cycle = removal->order.first_cycle;
    removal->position = position_of(&ctx->scratch, removal->order.first_back_call);
}

static bool remove_cycles(struct removal *removal)
{
    for (uint32_t heads_before = UINT32_MAX; removal->order.heads.count;) {
        remember_cycle(removal);
        isolate_heads(removal);
        if (removal->order.heads.count >= heads_before && !unfold_in_kernels(removal))
            return false;
        heads_before = removal->order.heads.count;

        removal->budget -= total_size(removal->order.functions);
        if (removal->budget <= 0)
            return false;
        TRANSFORM_MODULE(removal->ctx, SIMPLIFY, ELIMINATE_TAIL_CALLS, UNROLL_WHOLLY, SIMPLIFY);
        llvm_remove_unused_globals(removal->ctx->module);
        removal->order = order_calls(removal->ctx);
    }
    return true;
}

void remove_recursion(struct pass_context *ctx)
{
    struct removal removal = {.ctx = ctx, .order = order_calls(ctx)};

    if (!removal.order.heads.count)
        return;
    removal.budget = BUDGET + FREE_ROUNDS * total_size(removal.order.functions);
    ctx->failed = !remove_cycles(&removal);
    if (ctx->failed || !ctx->options->is_quiet)
        text_printf(ctx->log, "%s%s: OpenCL C does not allow recursion: %s%s\n", removal.position,
                    ctx->failed ? "error" : "warning", removal.cycle,
                    ctx->failed ? "" : "; it was optimised away");
}

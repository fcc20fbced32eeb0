#include "passes/common/lifetimes.h"

#include "support/bitset.h"

enum { MAX_VARIABLES = 1024 }; /* The work grows with its square. */

struct analysis {
    struct pass_context *ctx;
    uint32_t count;
    struct map numbers; /* Of the variables, plus 1. */
    struct map live_in; /* A bitset for each block that has been reached. */
    uint64_t *live, **conflicts;
    bool changed, is_confused;
};

static bool add_all(const struct analysis *analysis, uint64_t *set, const uint64_t *more)
{
    bool grew = false;

    for (size_t i = 0; i < BITSET_WORDS(analysis->count); i++) {
        grew |= (more[i] & ~set[i]) != 0;
        set[i] |= more[i];
    }
    return grew;
}

static uint64_t *live_in(struct analysis *analysis, LLVMBasicBlockRef block)
{
    struct arena *scratch = &analysis->ctx->scratch;

    if (!map_get(&analysis->live_in, block))
        map_set(scratch, &analysis->live_in, block, bitset_new(scratch, analysis->count));
    return map_get(&analysis->live_in, block);
}

static bool starts_lifetime(LLVMValueRef inst)
{
    return is_llvm_intrinsic(callee_of(inst), "lifetime.start");
}

static void follow_mark(struct analysis *analysis, LLVMValueRef mark)
{
    uintptr_t number =
        map_get_number(&analysis->numbers, LLVMGetOperand(mark, LLVMGetNumArgOperands(mark) - 1));

    if (!number) {
        analysis->is_confused = true;
    } else if (starts_lifetime(mark)) {
        add_all(analysis, analysis->conflicts[number - 1], analysis->live);
        bitset_add(analysis->live, number - 1);
    } else {
        bitset_remove(analysis->live, number - 1);
    }
}

static void follow_block(struct analysis *analysis, LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);

    memcpy(analysis->live, live_in(analysis, block), BITSET_WORDS(analysis->count) * sizeof(uint64_t));
    foreach_inst (inst, block)
        if (is_llvm_intrinsic(callee_of(inst), "lifetime"))
            follow_mark(analysis, inst);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        analysis->changed |=
            add_all(analysis, live_in(analysis, LLVMGetSuccessor(branch, i)), analysis->live);
}

static bool is_marked(LLVMValueRef variable)
{
    foreach_use (use, variable)
        if (starts_lifetime(LLVMGetUser(use)))
            return true;
    return false;
}

uint64_t **find_conflicts(struct pass_context *ctx, const value_list *variables)
{
    struct analysis analysis = {.ctx = ctx, .count = variables->count, .changed = true};

    if (variables->count < 2 || variables->count > MAX_VARIABLES)
        return NULL;

    block_list blocks = blocks_in_order(ctx, ctx->function);
    analysis.live = bitset_new(&ctx->scratch, analysis.count);
    analysis.conflicts = arena_array(&ctx->scratch, uint64_t *, analysis.count);
    for (uint32_t i = 0; i < analysis.count; i++) {
        map_set_number(ctx, &analysis.numbers, variables->items[i], i + 1);
        analysis.conflicts[i] = bitset_new(&ctx->scratch, analysis.count);
        if (!is_marked(variables->items[i]))
            memset(analysis.conflicts[i], 0xff, BITSET_WORDS(analysis.count) * sizeof(uint64_t));
    }
    while (analysis.changed) {
        analysis.changed = false;
        vec_foreach (block, &blocks)
            follow_block(&analysis, *block);
    }
    for (uint32_t i = 0; i < analysis.count; i++)
        bitset_foreach (other, analysis.conflicts[i], analysis.count)
            bitset_add(analysis.conflicts[other], i);
    return analysis.is_confused ? NULL : analysis.conflicts;
}

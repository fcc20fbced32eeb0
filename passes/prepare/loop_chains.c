#include "passes/prepare/loop_chains.h"

#include "llvm/build.h"

#define CUT "cruller.cut"

enum { LONGEST_CHAIN = 4, MAX_VISITS = 256 };

struct nest {
    struct pass_context *ctx;
    const loop_list *loops;
    struct map numbers; /* Of each header's loop, from 1. */
    struct map *blocks; /* For each loop, once it has been asked for. */
};

static bool contains(struct nest *nest, uintptr_t number, LLVMBasicBlockRef block)
{
    const struct loop *loop = &nest->loops->items[number - 1];
    struct map *members = &nest->blocks[number - 1];

    if (!map_get(members, loop->header)) {
        block_list blocks = blocks_of_loop(nest->ctx, loop);

        vec_foreach (member, &blocks)
            map_set(&nest->ctx->scratch, members, *member, *member);
    }
    return map_get(members, block);
}

static bool is_followed_by_evolution(LLVMValueRef value)
{
    return (LLVMIsAPHINode(value) || LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
            LLVMIsAGetElementPtrInst(value)) &&
           (int_width(LLVMTypeOf(value)) || is_pointer(value));
}

/* Whether `start` comes from the end of `counter`'s own loop, or through many others. */
static bool continues_chain(struct nest *nest, LLVMValueRef counter, LLVMValueRef start)
{
    value_list values = {0};
    struct map seen = {0};
    unsigned links = 0;

    vec_push(&nest->ctx->scratch, &values, start);
    for (uint32_t i = 0; i < MIN(values.count, MAX_VISITS); i++) {
        LLVMValueRef value = values.items[i];

        if (!is_followed_by_evolution(value) || map_get(&seen, value))
            continue;
        map_set(&nest->ctx->scratch, &seen, value, value);

        uintptr_t number = map_get_number(&nest->numbers, LLVMGetInstructionParent(value));
        links +=
            number && LLVMIsAPHINode(value) && !contains(nest, number, LLVMGetInstructionParent(counter));
        if (value == counter || links == LONGEST_CHAIN)
            return true;
        for (int operand = 0; operand < LLVMGetNumOperands(value); operand++)
            vec_push(&nest->ctx->scratch, &values, LLVMGetOperand(value, operand));
    }
    return false;
}

static bool is_compared(LLVMValueRef value, unsigned steps)
{
    foreach_use (use, value) {
        LLVMValueRef user = LLVMGetUser(use);

        if (LLVMIsAICmpInst(user) || (steps && !LLVMIsAPHINode(user) && is_followed_by_evolution(user) &&
                                      is_compared(user, steps - 1)))
            return true;
    }
    return false;
}

static void cut_counter(struct nest *nest, uintptr_t number, LLVMValueRef counter)
{
    struct pass_context *ctx = nest->ctx;

    for (unsigned i = 0; i < LLVMCountIncoming(counter); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(counter, i);

        if (contains(nest, number, from) || !continues_chain(nest, counter, LLVMGetIncomingValue(counter, i)))
            continue;
        build_before(ctx, LLVMGetBasicBlockTerminator(from));

        LLVMValueRef cut = LLVMBuildFreeze(ctx->builder, LLVMGetIncomingValue(counter, i), "");
        LLVMSetMetadata(cut, metadata_kind(ctx, CUT), LLVMMDNodeInContext(ctx->llvm, NULL, 0));
        for (unsigned same = i; same < LLVMCountIncoming(counter); same++)
            if (LLVMGetIncomingBlock(counter, same) == from)
                LLVMSetOperand(counter, same, cut);
    }
}

void cut_loop_chains(struct pass_context *ctx, const loop_list *loops)
{
    struct nest nest = {ctx, loops, {0}, arena_array(&ctx->scratch, struct map, loops->count)};

    for (uint32_t i = 0; i < loops->count; i++)
        map_set_number(ctx, &nest.numbers, loops->items[i].header, i + 1);
    for (uint32_t i = 0; i < loops->count && loops->count > 1; i++) {
        for (LLVMValueRef phi = LLVMGetFirstInstruction(loops->items[i].header); LLVMIsAPHINode(phi);
             phi = LLVMGetNextInstruction(phi))
            if (is_followed_by_evolution(phi) && is_compared(phi, 2))
                cut_counter(&nest, i + 1, phi);
    }
}

void mend_loop_chains(struct pass_context *ctx, LLVMValueRef function)
{
    unsigned kind = metadata_kind(ctx, CUT);
    value_list cuts = {0};

    foreach_block (block, function)
        foreach_inst (inst, block)
            if (LLVMIsAFreezeInst(inst) && LLVMGetMetadata(inst, kind))
                vec_push(&ctx->scratch, &cuts, inst);
    vec_foreach (cut, &cuts) {
        LLVMReplaceAllUsesWith(*cut, LLVMGetOperand(*cut, 0));
        LLVMInstructionEraseFromParent(*cut);
    }
}

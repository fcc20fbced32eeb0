#include "passes/common/loops.h"

loop_list find_loops(struct pass_context *ctx, LLVMValueRef function)
{
    block_list blocks = blocks_in_order(ctx, function);
    struct map later = {0};
    loop_list loops = {0};

    while (blocks.count) {
        LLVMBasicBlockRef block = vec_pop(&blocks);

        map_set(&ctx->scratch, &later, block, block);
        foreach_use (use, LLVMBasicBlockAsValue(block))
            if (LLVMIsAInstruction(LLVMGetUser(use)) &&
                map_get(&later, LLVMGetInstructionParent(LLVMGetUser(use))))
                vec_push(&ctx->scratch, &loops, {block, LLVMGetUser(use)});
    }
    return loops;
}

static void add_once(struct pass_context *ctx, block_list *blocks, struct map *seen, LLVMBasicBlockRef block)
{
    if (map_get(seen, block))
        return;
    map_set(&ctx->scratch, seen, block, block);
    vec_push(&ctx->scratch, blocks, block);
}

block_list blocks_of_loop(struct pass_context *ctx, const struct loop *loop)
{
    block_list blocks = {0};
    struct map seen = {0};

    add_once(ctx, &blocks, &seen, loop->header);
    add_once(ctx, &blocks, &seen, LLVMGetInstructionParent(loop->back_branch));
    for (uint32_t i = 1; i < blocks.count; i++)
        foreach_use (use, LLVMBasicBlockAsValue(blocks.items[i]))
            if (LLVMIsAInstruction(LLVMGetUser(use)))
                add_once(ctx, &blocks, &seen, LLVMGetInstructionParent(LLVMGetUser(use)));
    return blocks;
}

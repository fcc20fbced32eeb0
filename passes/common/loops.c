#include "passes/common/loops.h"

#include <llvm-c/DebugInfo.h>

#include "llvm/build.h"

unsigned count_predecessors(LLVMBasicBlockRef block)
{
    unsigned count = 0;

    foreach_use (use, LLVMBasicBlockAsValue(block))
        count++;
    return count;
}

unsigned count_phis(LLVMBasicBlockRef block)
{
    unsigned count = 0;

    for (LLVMValueRef inst = LLVMGetFirstInstruction(block); LLVMIsAPHINode(inst);
         inst = LLVMGetNextInstruction(inst))
        count++;
    return count;
}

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

uint32_t loop_hint(const struct pass_context *ctx, LLVMValueRef back_branch, const char *name)
{
    LLVMValueRef hints = LLVMGetMetadata(back_branch, metadata_kind(ctx, "llvm.loop"));

    for (int i = 1; hints && i < LLVMGetNumOperands(hints); i++) {
        LLVMValueRef hint = LLVMGetOperand(hints, i);
        int operand_count = LLVMIsAMDNode(hint) ? LLVMGetNumOperands(hint) : 0;
        unsigned length = 0;
        const char *text = operand_count ? LLVMGetMDString(LLVMGetOperand(hint, 0), &length) : NULL;

        if (text && length == strlen(name) && memcmp(text, name, length) == 0) {
            LLVMValueRef number = operand_count > 1 ? LLVMIsAConstantInt(LLVMGetOperand(hint, 1)) : NULL;

            return number ? LLVMConstIntGetZExtValue(number) : 1;
        }
    }
    return 0;
}

static LLVMMetadataRef make_hint(struct pass_context *ctx, const char *name, uint32_t number)
{
    LLVMMetadataRef operands[] = {LLVMMDStringInContext2(ctx->llvm, name, strlen(name)),
                                  LLVMValueAsMetadata(const_int(ctx->i32, number))};

    return LLVMMDNodeInContext2(ctx->llvm, operands, number ? 2 : 1);
}

void set_loop_hints(struct pass_context *ctx, LLVMValueRef back_branch, const char *name, uint32_t count)
{
    LLVMMetadataRef operands[3] = {LLVMTemporaryMDNode(ctx->llvm, NULL, 0)};
    unsigned operand_count = 1;

    if (name)
        operands[operand_count++] = make_hint(ctx, name, 0);
    if (count)
        operands[operand_count++] = make_hint(ctx, HINT_COUNT, count);

    LLVMMetadataRef hints = LLVMMDNodeInContext2(ctx->llvm, operands, operand_count);
    LLVMMetadataReplaceAllUsesWith(operands[0], hints); /* A loop's metadata starts with itself. */
    LLVMSetMetadata(back_branch, metadata_kind(ctx, "llvm.loop"), LLVMMetadataAsValue(ctx->llvm, hints));
}

/* Asks LLVM to unroll fully the loops whose counters index small private arrays. With constant indices the
 * arrays become registers, which is worth far more code than LLVM's usual limit allows. */
#include "passes/common/loops.h"
#include "passes/common/pipeline.h"

/* A work-item has 512 bytes of registers at the narrowest SIMD width; not all of an array is live at once. */
enum { MAX_ARRAY_BYTES = 1024 };

struct search {
    struct pass_context *ctx;
    struct map seen;
    value_list pending;
};

static void visit(struct search *search, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || map_get(&search->seen, value))
        return;
    map_set(&search->ctx->scratch, &search->seen, value, value);
    vec_push(&search->ctx->scratch, &search->pending, value);
}

/* Leaves all pointers into `array` pending. */
static void find_pointers(struct search *search, LLVMValueRef array)
{
    uint32_t next = search->pending.count;

    visit(search, array);
    for (; next < search->pending.count; next++)
        foreach_use (use, search->pending.items[next])
            if (is_pointer(LLVMGetUser(use)) && opcode_of(LLVMGetUser(use)) != LLVMLoad)
                visit(search, LLVMGetUser(use));
}

static void request_unrolling(struct pass_context *ctx, LLVMBasicBlockRef latch)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch);

    if (!loop_hint(ctx, branch, HINT_COUNT) && !loop_hint(ctx, branch, HINT_NO_UNROLL))
        set_loop_hints(ctx, branch, HINT_UNROLL, 0);
}

static void mark_loop_of(struct pass_context *ctx, const struct map *positions, LLVMValueRef phi)
{
    uintptr_t header = map_get_number(positions, LLVMGetInstructionParent(phi));

    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (map_get_number(positions, LLVMGetIncomingBlock(phi, i)) >= header)
            request_unrolling(ctx, LLVMGetIncomingBlock(phi, i));
}

/* Whether unrolling can make a constant of `inst`, once its operands are constant. */
static bool can_fold(LLVMValueRef inst)
{
    if (opcode_of(inst) == LLVMLoad)
        return space_of(LLVMGetOperand(inst, 0)) == SPACE_CONSTANT;
    return opcode_of(inst) != LLVMCall || LLVMIsAIntrinsicInst(inst);
}

void mark_loops_to_unroll(struct pass_context *ctx)
{
    struct search search = {.ctx = ctx};
    struct map positions = {0};

    foreach_inst (inst, LLVMGetEntryBasicBlock(ctx->function))
        if (LLVMIsAAllocaInst(inst) &&
            LLVMABISizeOfType(ctx->layout, LLVMGetAllocatedType(inst)) <= MAX_ARRAY_BYTES)
            find_pointers(&search, inst);
    if (!search.pending.count)
        return;

    block_list blocks = blocks_in_order(ctx, ctx->function);
    for (uint32_t i = 0; i < blocks.count; i++)
        map_set_number(ctx, &positions, blocks.items[i], i + 1);

    while (search.pending.count) {
        LLVMValueRef inst = vec_pop(&search.pending);

        if (opcode_of(inst) == LLVMPHI)
            mark_loop_of(ctx, &positions, inst);
        for (int i = 0; can_fold(inst) && i < LLVMGetNumOperands(inst); i++)
            visit(&search, LLVMGetOperand(inst, i));
    }
}

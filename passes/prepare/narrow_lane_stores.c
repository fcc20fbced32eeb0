/* Clang assigns to `p->x` or `p->xy` by reading the whole vector and writing it back. That costs a read, and
 * undoes what other work-items write to the other lanes meanwhile. This stores the assigned lanes alone. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

/* The load of what `store` writes back; NULL if it is not such an assignment. */
static LLVMValueRef find_read(LLVMValueRef store)
{
    LLVMValueRef merged = LLVMGetOperand(store, 0), pointer = LLVMGetOperand(store, 1);

    if (space_of(pointer) == SPACE_PRIVATE || LLVMGetPreviousInstruction(store) != merged ||
        (opcode_of(merged) != LLVMInsertElement && opcode_of(merged) != LLVMShuffleVector))
        return NULL;

    LLVMValueRef load = LLVMGetOperand(merged, 0), before = LLVMGetPreviousInstruction(merged);
    if (before && opcode_of(before) == LLVMShuffleVector)
        before = LLVMGetPreviousInstruction(before); /* It widens the new lanes. */
    if (before != load || opcode_of(load) != LLVMLoad || LLVMGetOperand(load, 0) != pointer ||
        LLVMTypeOf(load) != LLVMTypeOf(merged) || LLVMGetNextUse(LLVMGetFirstUse(load)))
        return NULL;
    return load;
}

static void store_lane(struct pass_context *ctx, struct access vector, LLVMValueRef index, LLVMValueRef value)
{
    uint64_t size = LLVMABISizeOfType(ctx->layout, LLVMTypeOf(value));

    vector.pointer = build_gep(ctx, LLVMTypeOf(value), vector.pointer, &index, 1);
    vector.alignment = alignment_at(
        vector.alignment, LLVMIsAConstantInt(index) ? LLVMConstIntGetZExtValue(index) * size : size);
    build_store(ctx, value, vector);
}

static void narrow(struct pass_context *ctx, LLVMValueRef store, LLVMValueRef load)
{
    LLVMValueRef merged = LLVMGetOperand(store, 0);

    build_before(ctx, store);
    if (opcode_of(merged) == LLVMInsertElement) {
        LLVMValueRef index = build_resize(ctx, LLVMGetOperand(merged, 2), ctx->i64, false);

        store_lane(ctx, access_of(store), index, LLVMGetOperand(merged, 1));
    } else {
        for (unsigned lane = 0; lane < lane_count(LLVMTypeOf(merged)); lane++)
            if (LLVMGetMaskValue(merged, lane) != (int)lane)
                store_lane(ctx, access_of(store), const_int(ctx->i64, lane),
                           build_get_lane(ctx, merged, lane));
    }
    LLVMSetVolatile(load, false);
    LLVMInstructionEraseFromParent(store);
}

void narrow_lane_stores(struct pass_context *ctx)
{
    value_list stores = {0};

    foreach_function (function, ctx->module)
        foreach_block (block, function)
            foreach_inst (inst, block)
                if (opcode_of(inst) == LLVMStore && find_read(inst))
                    vec_push(&ctx->scratch, &stores, inst);
    vec_foreach (store, &stores)
        narrow(ctx, *store, find_read(*store));
}

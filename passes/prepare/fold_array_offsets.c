/* instcombine turns each constant index into a byte offset, and after each walks all uses of the array. For
 * an array with many uses, this does the first without the second. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

enum { MIN_USES = 200 };

static void fold_offsets(struct pass_context *ctx, LLVMValueRef array)
{
    value_list addresses = {0};

    foreach_use (use, array)
        if (opcode_of(LLVMGetUser(use)) == LLVMGetElementPtr)
            vec_push(&ctx->scratch, &addresses, LLVMGetUser(use));
    if (addresses.count < MIN_USES)
        return;

    /* The list grows, by the addresses of members and of inner elements. */
    for (uint32_t i = 0; i < addresses.count; i++) {
        LLVMValueRef address = addresses.items[i], base = LLVMGetOperand(address, 0);
        struct gep_offset offset = {0};

        if (base != array)
            add_gep_offset(ctx, &offset, base);
        add_gep_offset(ctx, &offset, address);
        if (offset.terms.count)
            continue;
        foreach_use (use, address)
            if (opcode_of(LLVMGetUser(use)) == LLVMGetElementPtr)
                vec_push(&ctx->scratch, &addresses, LLVMGetUser(use));
        build_before(ctx, address);

        LLVMValueRef folded = build_byte_offset(ctx, array, offset.constant);
        if (folded != array)
            LLVMSetIsInBounds(folded, LLVMIsInBounds(address) && (base == array || LLVMIsInBounds(base)));
        replace_inst(address, folded);
    }
}

void fold_array_offsets(struct pass_context *ctx)
{
    foreach_inst (inst, LLVMGetEntryBasicBlock(ctx->function))
        if (LLVMIsAAllocaInst(inst))
            fold_offsets(ctx, inst);
}

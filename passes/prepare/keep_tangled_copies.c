/* instcombine reads a constant in place of a private copy that is never changed. Over pointers into the copy
 * that meet in phis and selects, it takes exponential time. It leaves a volatile copy alone. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

enum { MAX_MEETINGS = 12, VOLATILE_OPERAND = 3 };

static bool is_tangled(struct pass_context *ctx, LLVMValueRef array)
{
    value_list pointers = {0};
    struct map seen = {0};
    unsigned meetings = 0;

    vec_push(&ctx->scratch, &pointers, array);
    for (uint32_t i = 0; i < pointers.count && meetings <= MAX_MEETINGS; i++) {
        foreach_use (use, pointers.items[i]) {
            LLVMValueRef user = LLVMGetUser(use);

            if (!is_pointer(user) || LLVMIsALoadInst(user) || map_get(&seen, user))
                continue;
            map_set(&ctx->scratch, &seen, user, user);
            vec_push(&ctx->scratch, &pointers, user);
            meetings += LLVMIsAPHINode(user) || LLVMIsASelectInst(user);
        }
    }
    return meetings > MAX_MEETINGS;
}

/* NULL unless there is just one. */
static LLVMValueRef only_copy_into(LLVMValueRef array)
{
    LLVMValueRef copy = NULL;

    foreach_use (use, array) {
        LLVMValueRef user = LLVMGetUser(use);

        if (LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) == array) {
            if (copy)
                return NULL;
            copy = user;
        }
    }
    return copy;
}

void keep_tangled_copies(struct pass_context *ctx)
{
    foreach_inst (inst, LLVMGetEntryBasicBlock(ctx->function)) {
        LLVMValueRef copy = LLVMIsAAllocaInst(inst) ? only_copy_into(inst) : NULL;

        if (copy && is_tangled(ctx, inst))
            LLVMSetOperand(copy, VOLATILE_OPERAND, const_int(ctx->i1, true));
    }
}

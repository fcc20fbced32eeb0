/* For each variable that is assigned in several blocks, SROA walks all blocks that those dominate: with a
 * counter for each of thousands of loops, that is quadratic. This looks only where the variable is live. */
#include "frontend/shim.h"
#include "passes/common/query.h"
#include "passes/pipeline.h"

/* Few variables can have more uses, and for those SROA is the quicker. */
enum { MIN_BLOCKS = 500, MAX_USES = 256 };

static bool is_worth_promoting(LLVMValueRef variable)
{
    LLVMBasicBlockRef first = NULL;
    bool several = false;
    unsigned uses = 0;

    foreach_use (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        bool stores = opcode_of(user) == LLVMStore && LLVMGetOperand(user, 0) != variable;

        if ((!stores && opcode_of(user) != LLVMLoad) || LLVMGetVolatile(user) ||
            accessed_type(user) != LLVMGetAllocatedType(variable) || ++uses > MAX_USES)
            return false;
        if (stores) {
            several |= first && first != LLVMGetInstructionParent(user);
            first = LLVMGetInstructionParent(user);
        }
    }
    return several;
}

void promote_variables(struct pass_context *ctx)
{
    foreach_function (function, ctx->module)
        if (LLVMCountBasicBlocks(function) >= MIN_BLOCKS)
            foreach_inst (inst, LLVMGetEntryBasicBlock(function))
                if (LLVMIsAAllocaInst(inst) && is_worth_promoting(inst))
                    shim_promote(inst);
}

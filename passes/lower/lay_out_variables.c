/* Gives each private and local variable of a kernel an offset, and makes its address from that. */
#include "passes/common/layout.h"
#include "passes/pipeline.h"

static void place_private(struct pass_context *ctx, LLVMValueRef variable)
{
    LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(variable, 0));

    if (!count) {
        refuse(ctx, variable, "private memory whose size is not a constant");
        return;
    }
    uint32_t offset = reserve_memory(ctx, &ctx->kernel->private_bytes, variable,
                                     LLVMGetAllocatedType(variable), LLVMConstIntGetZExtValue(count));
    build_before(ctx, variable);
    replace_inst(variable, build_pointer(ctx, const_int(ctx->i32, offset), SPACE_PRIVATE));
}

static LLVMValueRef place_local(struct pass_context *ctx, LLVMValueRef variable, void *used)
{
    if (space_of(variable) != SPACE_LOCAL)
        return NULL;

    uint32_t offset = reserve_memory(ctx, used, variable, LLVMGlobalGetValueType(variable), 1);
    return build_pointer(ctx, const_int(ctx->i32, offset), SPACE_LOCAL);
}

void lay_out_variables(struct pass_context *ctx)
{
    value_list instructions = instructions_in_order(ctx);

    vec_foreach (inst, &instructions)
        if (opcode_of(*inst) == LLVMAlloca)
            place_private(ctx, *inst);
    replace_variables(ctx, place_local, &ctx->kernel->local_bytes);
}

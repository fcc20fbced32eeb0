/* Removes the instructions on which no effect of the kernel depends, cycles of phis included. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

void remove_dead_code(struct pass_context *ctx)
{
    value_list instructions = instructions_in_order(ctx), pending = {0};
    struct map live = {0};

    vec_foreach (inst, &instructions) {
        if (has_effect(*inst)) {
            map_set(&ctx->scratch, &live, *inst, *inst);
            vec_push(&ctx->scratch, &pending, *inst);
        }
    }
    while (pending.count) {
        LLVMValueRef inst = vec_pop(&pending);

        for (int i = 0, count = LLVMGetNumOperands(inst); i < count; i++) {
            LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(inst, i));

            if (operand && !map_get(&live, operand)) {
                map_set(&ctx->scratch, &live, operand, operand);
                vec_push(&ctx->scratch, &pending, operand);
            }
        }
    }
    while (instructions.count) {
        LLVMValueRef inst = vec_pop(&instructions);

        if (!map_get(&live, inst))
            replace_inst(inst, LLVMGetPoison(LLVMTypeOf(inst)));
    }
}

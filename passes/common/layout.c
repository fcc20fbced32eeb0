#include "passes/common/layout.h"

enum { MAX_BYTES = 1 << 30 };

uint32_t reserve_memory(struct pass_context *ctx, uint32_t *used, LLVMValueRef variable, LLVMTypeRef type,
                        uint64_t count)
{
    uint64_t size = LLVMABISizeOfType(ctx->layout, type);

    /* Programs read arrays of bytes as dwords, whatever alignment they have declared. */
    uint64_t start = align_up(*used, MAX(LLVMGetAlignment(variable), size < 4 ? 1 : 4));
    uint64_t end = start + MIN(size, MAX_BYTES + 1) * MIN(count, MAX_BYTES + 1);

    if (end > MAX_BYTES) {
        pass_error_at(ctx, variable, "variables take more than %d bytes", MAX_BYTES);
        return 0;
    }
    *used = end;
    return start;
}

void replace_variables(struct pass_context *ctx,
                       LLVMValueRef (*place)(struct pass_context *ctx, LLVMValueRef variable, void *data),
                       void *data)
{
    struct map places = {0};

    if (!LLVMGetFirstGlobal(ctx->module))
        return;
    build_at_entry(ctx);
    foreach_block (block, ctx->function) {
        foreach_inst (inst, block) {
            for (int i = 0, count = LLVMGetNumOperands(inst); i < count; i++) {
                LLVMValueRef variable = LLVMIsAGlobalVariable(LLVMGetOperand(inst, i));
                LLVMValueRef pointer = variable ? map_get(&places, variable) : NULL;

                if (variable && !pointer) {
                    pointer = place(ctx, variable, data);
                    if (pointer)
                        map_set(&ctx->scratch, &places, variable, pointer);
                }
                if (pointer)
                    LLVMSetOperand(inst, i, pointer);
            }
        }
    }
}

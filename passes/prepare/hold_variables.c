/* With -cruller-check, keeps for insert_checks what LLVM would otherwise settle in silence: variables that
 * may be indexed out of bounds or read before they are written. It also marks the source's own volatile
 * accesses. */
#include "hw/checks.h"
#include "passes/common/build.h"
#include "passes/pipeline.h"

enum first_access { UNTOUCHED, STORED, LOADED };

static bool is_store_to(LLVMValueRef inst, LLVMValueRef variable)
{
    return opcode_of(inst) == LLVMStore && LLVMGetOperand(inst, 1) == variable;
}

static enum first_access first_access(LLVMBasicBlockRef block, LLVMValueRef variable)
{
    foreach_inst (inst, block) {
        if (is_store_to(inst, variable))
            return STORED;
        if (opcode_of(inst) == LLVMLoad && LLVMGetOperand(inst, 0) == variable)
            return LOADED;
    }
    return UNTOUCHED;
}

/* Whether a path from the entry reaches a load before any store. */
static bool may_be_read_early(struct pass_context *ctx, LLVMValueRef variable, const struct map *using_blocks)
{
    struct map seen = {0};
    block_list pending = {0};

    vec_push(&ctx->scratch, &pending, LLVMGetInstructionParent(variable));
    while (pending.count) {
        LLVMBasicBlockRef block = pending.items[--pending.count];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        enum first_access first = map_get(using_blocks, block) ? first_access(block, variable) : UNTOUCHED;

        if (first == LOADED)
            return true;
        for (unsigned i = 0; first == UNTOUCHED && i < LLVMGetNumSuccessors(terminator); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);

            if (!map_get(&seen, next))
                vec_push(&ctx->scratch, &pending, next);
            map_set_number(ctx, &seen, next, 1);
        }
    }
    return false;
}

static bool is_worth_holding(struct pass_context *ctx, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    struct map using_blocks = {0};

    if (type_is(type, LLVMArrayTypeKind) || type_is(type, LLVMStructTypeKind))
        return true;
    if (!int_width(lane_type(type)) && !is_float(lane_type(type)))
        return false;
    foreach_use (use, variable)
        map_set_number(ctx, &using_blocks, LLVMGetInstructionParent(LLVMGetUser(use)), 1);
    return may_be_read_early(ctx, variable, &using_blocks);
}

void hold_variables(struct pass_context *ctx)
{
    if (!ctx->options->has_checks)
        return;

    unsigned mark = metadata_kind(ctx, CHECK_OPTION + 1);
    foreach_function (function, ctx->module) {
        foreach_block (block, function) {
            foreach_inst (inst, block) {
                if ((opcode_of(inst) == LLVMLoad || opcode_of(inst) == LLVMStore) && LLVMGetVolatile(inst)) {
                    LLVMSetMetadata(inst, mark,
                                    LLVMMetadataAsValue(ctx->llvm, LLVMMDNodeInContext2(ctx->llvm, NULL, 0)));
                } else if (LLVMIsAAllocaInst(inst) && is_worth_holding(ctx, inst)) {
                    build_before(ctx, LLVMGetNextInstruction(inst));
                    build_call(ctx, HOLD_VARIABLE, LLVMVoidTypeInContext(ctx->llvm), &inst, 1);
                }
            }
        }
    }
}

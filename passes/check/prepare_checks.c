/* With -cruller-check, keeps for insert_checks what LLVM and libocl would otherwise hide: variables that may
 * be indexed out of bounds or read before they are written, which accesses are the source's own volatile
 * ones, and which fences are sub-group barriers. */
#include "passes/check/checks.h"
#include "passes/common/pipeline.h"

enum first_access { UNTOUCHED, STORED, MAYBE_LOADED };

static enum first_access first_access(LLVMBasicBlockRef block, LLVMValueRef variable)
{
    foreach_inst (inst, block)
        for (int i = 0; i < LLVMGetNumOperands(inst); i++)
            if (LLVMGetOperand(inst, i) == variable)
                return opcode_of(inst) == LLVMStore && i == address_operand(inst) ? STORED : MAYBE_LOADED;
    return UNTOUCHED;
}

/* Whether a path from the entry reaches any other use before a store. */
static bool may_be_read_early(struct pass_context *ctx, LLVMValueRef variable)
{
    struct map seen = {0}, using_blocks = {0};
    block_list pending = {0};

    foreach_use (use, variable)
        map_set_number(ctx, &using_blocks, LLVMGetInstructionParent(LLVMGetUser(use)), 1);
    vec_push(&ctx->scratch, &pending, LLVMGetInstructionParent(variable));
    while (pending.count) {
        LLVMBasicBlockRef block = vec_pop(&pending);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        enum first_access first = map_get(&using_blocks, block) ? first_access(block, variable) : UNTOUCHED;

        if (first == MAYBE_LOADED)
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

/* Images, samplers and the like have to become values. */
static bool is_data(LLVMTypeRef type)
{
    if (!is_aggregate(type))
        return !type_is(type, LLVMTargetExtTypeKind);
    for (uint64_t i = 0; i < (type_is(type, LLVMArrayTypeKind) ? 1 : member_count(type)); i++)
        if (!is_data(member_type(type, i)))
            return false;
    return true;
}

static bool is_worth_holding(struct pass_context *ctx, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);

    return is_data(type) && (is_aggregate(type) || may_be_read_early(ctx, variable));
}

static bool is_sub_group_barrier(LLVMValueRef callee)
{
    return callee && base_name_is(demangle_base_name(name_of(callee)), "sub_group_barrier");
}

static void prepare(struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMTypeRef nothing = LLVMVoidTypeInContext(ctx->llvm);

    if ((opcode_of(inst) == LLVMLoad || opcode_of(inst) == LLVMStore) && LLVMGetVolatile(inst)) {
        LLVMSetMetadata(inst, metadata_kind(ctx, SOURCE_MARK),
                        LLVMMetadataAsValue(ctx->llvm, LLVMMDNodeInContext2(ctx->llvm, NULL, 0)));
    } else if (LLVMIsAAllocaInst(inst) && is_worth_holding(ctx, inst)) {
        build_before(ctx, LLVMGetNextInstruction(inst));
        build_call(ctx, HOLD_MARK, nothing, &inst, 1);
    } else if (is_sub_group_barrier(callee_of(inst))) {
        build_before(ctx, inst);
        build_call(ctx, SUB_GROUP_BARRIER_MARK, nothing, (LLVMValueRef[]){LLVMGetOperand(inst, 0)}, 1);
    }
}

void prepare_checks(struct pass_context *ctx)
{
    if (!ctx->options->has_checks)
        return;
    foreach_function (function, ctx->module)
        foreach_block (block, function)
            foreach_inst (inst, block)
                prepare(ctx, inst);
}

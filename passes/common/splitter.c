#include "passes/common/splitter.h"

unsigned count_parts(const struct splitter *splitter, LLVMTypeRef type)
{
    return splitter->rules->must_split(type) ? splitter->rules->part_count(type) : 1;
}

LLVMValueRef part_of(struct splitter *splitter, LLVMValueRef value, unsigned index)
{
    const struct split_rules *rules = splitter->rules;

    if (!rules->must_split(LLVMTypeOf(value)))
        return value;
    if (LLVMIsConstant(value))
        return rules->constant_part(splitter->ctx, value, index);

    LLVMValueRef *parts = map_get(&splitter->parts, value);
    if (parts)
        return parts[index];
    refuse(splitter->ctx, value, "a value of this type");
    return LLVMGetPoison(rules->part_type(splitter->ctx, LLVMTypeOf(value), index));
}

static bool needs_rewriting(const struct split_rules *rules, LLVMValueRef inst)
{
    if (rules->must_split(LLVMTypeOf(inst)))
        return true;
    for (int i = 0, count = LLVMGetNumOperands(inst); i < count; i++)
        if (rules->must_split(LLVMTypeOf(LLVMGetOperand(inst, i))))
            return true;
    return rules->is_illegal && rules->is_illegal(inst);
}

/* For the instructions that only pass a value on. */
static LLVMValueRef build_forwarded_part(struct splitter *splitter, LLVMValueRef inst, unsigned index)
{
    struct pass_context *ctx = splitter->ctx;

    if (opcode_of(inst) == LLVMPHI)
        return LLVMBuildPhi(ctx->builder, splitter->rules->part_type(ctx, LLVMTypeOf(inst), index), "");

    LLVMValueRef first = operand_part(splitter, inst, 0, index);
    if (opcode_of(inst) == LLVMFreeze)
        return LLVMBuildFreeze(ctx->builder, first, "");

    LLVMValueRef if_true = operand_part(splitter, inst, 1, index);
    LLVMValueRef if_false = operand_part(splitter, inst, 2, index);
    if (if_true == if_false)
        return if_true;
    return with_flags_of(inst, LLVMBuildSelect(ctx->builder, first, if_true, if_false, ""));
}

static void rewrite(struct splitter *splitter, LLVMValueRef inst)
{
    struct pass_context *ctx = splitter->ctx;
    LLVMOpcode opcode = opcode_of(inst);
    unsigned count = count_parts(splitter, LLVMTypeOf(inst));
    LLVMValueRef *parts = arena_array(&ctx->scratch, LLVMValueRef, count + 1);

    build_before(ctx, inst);
    if (opcode == LLVMPHI || opcode == LLVMSelect || opcode == LLVMFreeze) {
        for (unsigned i = 0; i < count; i++)
            parts[i] = build_forwarded_part(splitter, inst, i);
    } else if (!splitter->rules->rewrite(splitter, inst, parts)) {
        refuse(ctx, inst, "this operation on this type");
        return;
    }
    if (splitter->rules->must_split(LLVMTypeOf(inst)))
        map_set(&ctx->scratch, &splitter->parts, inst, parts);
    else
        LLVMReplaceAllUsesWith(inst, parts[0]);
}

/* Also cuts the cycles among the old values. */
static void fill_phis(struct splitter *splitter, LLVMValueRef phi)
{
    unsigned count = count_parts(splitter, LLVMTypeOf(phi));

    for (unsigned edge = 0; edge < LLVMCountIncoming(phi); edge++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, edge);

        for (unsigned i = 0; i < count; i++)
            LLVMAddIncoming(part_of(splitter, phi, i), &(LLVMValueRef){operand_part(splitter, phi, edge, i)},
                            &from, 1);
        LLVMSetOperand(phi, edge, LLVMGetPoison(LLVMTypeOf(phi)));
    }
}

void split_values(struct pass_context *ctx, const struct split_rules *rules)
{
    struct splitter splitter = {ctx, rules, {0}};
    value_list instructions = instructions_in_order(ctx), old = {0};

    vec_foreach (inst, &instructions) {
        if (!needs_rewriting(rules, *inst))
            continue;
        rewrite(&splitter, *inst);
        if (ctx->failed)
            return;
        vec_push(&ctx->scratch, &old, *inst);
    }
    vec_foreach (inst, &old)
        if (opcode_of(*inst) == LLVMPHI)
            fill_phis(&splitter, *inst);

    /* What is still used is the result of a call, which stays whole. */
    while (old.count) {
        LLVMValueRef inst = vec_pop(&old);

        if (!LLVMGetFirstUse(inst))
            LLVMInstructionEraseFromParent(inst);
    }
}

/* A private array with an initialiser starts as a copy of a constant. If nothing else writes it, the code can
 * read the constant instead, and no work-item makes the copy. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

enum { DESTINATION, SOURCE, LENGTH, IS_VOLATILE }; /* The operands of memcpy. */

struct redirection {
    LLVMValueRef old, pointer;
};

struct uses {
    LLVMValueRef copy;
    value_list lifetime_marks;
};

static bool copies_whole_constant(const struct pass_context *ctx, LLVMValueRef call, LLVMValueRef variable)
{
    LLVMValueRef source = LLVMIsAGlobalVariable(LLVMGetOperand(call, SOURCE));
    uint64_t size = LLVMABISizeOfType(ctx->layout, LLVMGetAllocatedType(variable));

    return LLVMGetOperand(call, DESTINATION) == variable && source && LLVMIsGlobalConstant(source) &&
           LLVMGetOperand(call, LENGTH) == const_int(ctx->i64, size) &&
           LLVMIsNull(LLVMGetOperand(call, IS_VOLATILE));
}

static bool only_reads(LLVMValueRef user, LLVMValueRef pointer)
{
    if (opcode_of(user) == LLVMLoad)
        return !LLVMGetVolatile(user);
    return LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, DESTINATION) != pointer;
}

/* False if the variable is written otherwise, or if its address goes where the space could matter. */
static bool find_uses(struct pass_context *ctx, LLVMValueRef variable, struct uses *uses)
{
    value_list pointers = {0};

    vec_push(&ctx->scratch, &pointers, variable);
    while (pointers.count) {
        LLVMValueRef pointer = vec_pop(&pointers);

        foreach_use (use, pointer) {
            LLVMValueRef user = LLVMGetUser(use);

            if (opcode_of(user) == LLVMGetElementPtr || opcode_of(user) == LLVMAddrSpaceCast)
                vec_push(&ctx->scratch, &pointers, user);
            else if (is_llvm_intrinsic(callee_of(user), "lifetime"))
                vec_push(&ctx->scratch, &uses->lifetime_marks, user);
            else if (!uses->copy && LLVMIsAMemCpyInst(user) && copies_whole_constant(ctx, user, variable))
                uses->copy = user;
            else if (!only_reads(user, pointer))
                return false;
        }
    }
    return uses->copy;
}

/* What the cast or the GEP `model` would make of `pointer`. */
static LLVMValueRef derive_like(struct pass_context *ctx, LLVMValueRef model, LLVMValueRef pointer)
{
    if (opcode_of(model) == LLVMAddrSpaceCast)
        return pointer;

    unsigned count = LLVMGetNumIndices(model);
    LLVMValueRef *indices = arena_array(&ctx->scratch, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = LLVMGetOperand(model, 1 + i);
    return build_gep(ctx, LLVMGetGEPSourceElementType(model), pointer, indices, count);
}

/* Makes the users of `old` go through `pointer`, which is in another address space. */
static void redirect(struct pass_context *ctx, LLVMValueRef old, LLVMValueRef pointer)
{
    VEC(struct redirection) pending = {0};
    value_list unused = {0};

    vec_push(&ctx->scratch, &pending, {old, pointer});
    while (pending.count) {
        struct redirection next = vec_pop(&pending);

        for (LLVMUseRef use; (use = LLVMGetFirstUse(next.old));) {
            LLVMValueRef user = LLVMGetUser(use);

            build_before(ctx, user);
            if (opcode_of(user) == LLVMLoad) {
                LLVMSetOperand(user, 0, next.pointer);
            } else if (opcode_of(user) == LLVMCall) {
                LLVMBuildMemCpy(ctx->builder, LLVMGetOperand(user, DESTINATION),
                                argument_alignment(user, DESTINATION), next.pointer,
                                argument_alignment(user, SOURCE), LLVMGetOperand(user, LENGTH));
                LLVMInstructionEraseFromParent(user);
            } else {
                vec_push(&ctx->scratch, &pending, {user, derive_like(ctx, user, next.pointer)});
                LLVMSetOperand(user, 0, LLVMGetPoison(LLVMTypeOf(next.old)));
            }
        }
        vec_push(&ctx->scratch, &unused, next.old);
    }
    vec_foreach (inst, &unused)
        LLVMInstructionEraseFromParent(*inst);
}

void read_constants_in_place(struct pass_context *ctx)
{
    value_list variables = {0};

    foreach_inst (inst, LLVMGetEntryBasicBlock(ctx->function))
        if (opcode_of(inst) == LLVMAlloca && LLVMGetOperand(inst, 0) == const_int(ctx->i32, 1))
            vec_push(&ctx->scratch, &variables, inst);

    vec_foreach (variable, &variables) {
        struct uses uses = {0};

        if (!find_uses(ctx, *variable, &uses))
            continue;

        LLVMValueRef constant = LLVMGetOperand(uses.copy, SOURCE);
        LLVMSetAlignment(constant, MAX(LLVMGetAlignment(constant), LLVMGetAlignment(*variable)));
        LLVMInstructionEraseFromParent(uses.copy);
        vec_foreach (mark, &uses.lifetime_marks)
            LLVMInstructionEraseFromParent(*mark);
        redirect(ctx, *variable, constant);
    }
}

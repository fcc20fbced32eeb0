/* Deals with the generic pointers whose memory is not known until run time: each access through one branches
 * on its tag. Also lowers to_global, to_local and to_private, and atomics on private memory. */
#include "hw/pointer_tags.h"
#include "passes/common/pipeline.h"
#include "passes/common/provenance.h"
#include "llvm/build.h"

enum { TAG_SHIFT = __builtin_ctzll(LOCAL_POINTER_TAG | PRIVATE_POINTER_TAG) };

static LLVMValueRef build_is_in(struct pass_context *ctx, LLVMValueRef pointer, unsigned space)
{
    if (space == SPACE_GLOBAL) {
        LLVMValueRef is_local = build_is_in(ctx, pointer, SPACE_LOCAL);

        return LLVMBuildNot(ctx->builder,
                            build_op(ctx, LLVMOr, is_local, build_is_in(ctx, pointer, SPACE_PRIVATE)), "");
    }
    LLVMValueRef tag = build_op_const(ctx, LLVMLShr, build_as_int(ctx, pointer), TAG_SHIFT);
    return build_compare_const(ctx, LLVMIntEQ, build_resize(ctx, tag, ctx->i32, false),
                               (space == SPACE_LOCAL ? LOCAL_POINTER_TAG : PRIVATE_POINTER_TAG) >> TAG_SHIFT);
}

static void lower_conversion(struct pass_context *ctx, LLVMValueRef call, unsigned known)
{
    LLVMValueRef pointer = LLVMGetOperand(call, 0);
    unsigned space = space_of(call);

    build_before(ctx, call);

    LLVMValueRef cast = build_cast(ctx, LLVMAddrSpaceCast, pointer, LLVMTypeOf(call));
    LLVMValueRef null = LLVMConstNull(LLVMTypeOf(call));
    if (known == PROVENANCE_ANY)
        replace_inst(call, build_select(ctx, build_is_in(ctx, pointer, space), cast, null));
    else
        replace_inst(call, space == (is_global_space(known) ? SPACE_GLOBAL : known) ? cast : null);
}

/* What the atomic intrinsic `call` stores when it finds `old`. */
static LLVMValueRef build_updated(struct pass_context *ctx, LLVMValueRef call, LLVMValueRef old)
{
    static const struct {
        const char *name;
        LLVMOpcode opcode;
        LLVMIntPredicate keeps_old;
    } updates[] = {
        {"atomic_add", LLVMAdd, 0},     {"atomic_sub", LLVMSub, 0},     {"atomic_and", LLVMAnd, 0},
        {"atomic_or", LLVMOr, 0},       {"atomic_xor", LLVMXor, 0},     {"atomic_smin", 0, LLVMIntSLT},
        {"atomic_smax", 0, LLVMIntSGT}, {"atomic_umin", 0, LLVMIntULT}, {"atomic_umax", 0, LLVMIntUGT},
    };
    LLVMValueRef value = LLVMGetOperand(call, 1);

    for (size_t i = 0; i < ARRAY_SIZE(updates); i++) {
        if (!is_gen_intrinsic(callee_of(call), updates[i].name))
            continue;
        if (updates[i].opcode)
            return build_op(ctx, updates[i].opcode, old, value);
        return build_select(ctx, build_compare(ctx, updates[i].keeps_old, old, value), old, value);
    }
    if (is_gen_intrinsic(callee_of(call), "atomic_exchange"))
        return value;
    return build_select(ctx, build_compare(ctx, LLVMIntEQ, old, value), LLVMGetOperand(call, 2), old);
}

/* No other work-item can reach private memory, so a load and a store will do. */
static LLVMValueRef replace_private_atomic(struct pass_context *ctx, LLVMValueRef call, LLVMValueRef pointer)
{
    struct access access = {pointer, type_bits(ctx, LLVMTypeOf(call)) / 8, false};

    build_before(ctx, call);

    LLVMValueRef old = build_load(ctx, LLVMTypeOf(call), access);
    build_store(ctx, build_updated(ctx, call, old), access);
    replace_inst(call, old);
    return old;
}

static bool may_be_in(const struct pass_context *ctx, unsigned space)
{
    if (space == SPACE_PRIVATE)
        return !ctx->kernel || ctx->kernel->private_bytes;
    if (!ctx->kernel)
        return true;
    for (unsigned i = 0; i < ctx->kernel->arg_count; i++)
        if (ctx->kernel->args[i].kind == CRULLER_ARG_LOCAL)
            return true;
    return ctx->kernel->local_bytes;
}

/* Ends `block` with a copy of `access` for `space`, whose result goes to `phi` if there is one. */
static void build_case(struct pass_context *ctx, LLVMBasicBlockRef block, LLVMValueRef access, unsigned space,
                       LLVMValueRef phi)
{
    LLVMPositionBuilderAtEnd(ctx->builder, block);

    LLVMValueRef pointer = build_cast(ctx, LLVMAddrSpaceCast, LLVMGetOperand(access, address_operand(access)),
                                      LLVMPointerTypeInContext(ctx->llvm, space));
    LLVMValueRef copy = LLVMInstructionClone(access);
    LLVMInsertIntoBuilder(ctx->builder, copy);
    LLVMBuildBr(ctx->builder, LLVMGetInstructionParent(access));
    if (space == SPACE_PRIVATE && opcode_of(copy) == LLVMCall)
        copy = replace_private_atomic(ctx, copy, pointer);
    else
        copy = set_address(ctx, copy, pointer);
    if (phi)
        LLVMAddIncoming(phi, &copy, &block, 1);
}

static void lower_access(struct pass_context *ctx, LLVMValueRef access)
{
    static const unsigned tagged_spaces[] = {SPACE_LOCAL, SPACE_PRIVATE};
    LLVMBasicBlockRef join = LLVMGetInstructionParent(access), rest = split_block_before(ctx, access);
    LLVMValueRef pointer = LLVMGetOperand(access, address_operand(access));

    build_before(ctx, access);

    LLVMValueRef phi = LLVMGetFirstUse(access) ? LLVMBuildPhi(ctx->builder, LLVMTypeOf(access), "") : NULL;
    for (size_t i = 0; i < ARRAY_SIZE(tagged_spaces); i++) {
        if (!may_be_in(ctx, tagged_spaces[i]))
            continue;

        LLVMBasicBlockRef match = LLVMInsertBasicBlockInContext(ctx->llvm, join, "");
        LLVMPositionBuilderAtEnd(ctx->builder, rest);
        rest = LLVMInsertBasicBlockInContext(ctx->llvm, join, "");
        LLVMBuildCondBr(ctx->builder, build_is_in(ctx, pointer, tagged_spaces[i]), match, rest);
        build_case(ctx, match, access, tagged_spaces[i], phi);
    }
    build_case(ctx, rest, access, SPACE_GLOBAL, phi);
    if (phi)
        LLVMReplaceAllUsesWith(access, phi);
    LLVMInstructionEraseFromParent(access);
}

/* The generic pointer that `inst` has to resolve, or NULL. */
static LLVMValueRef generic_operand(LLVMValueRef inst)
{
    int index = is_space_conversion(callee_of(inst)) ? 0 : address_operand(inst);

    return index >= 0 && space_of(LLVMGetOperand(inst, index)) == SPACE_GENERIC ? LLVMGetOperand(inst, index)
                                                                                : NULL;
}

void lower_generic(struct pass_context *ctx)
{
    value_list instructions = instructions_in_order(ctx), users = {0};

    vec_foreach (inst, &instructions)
        if (generic_operand(*inst))
            vec_push(&ctx->scratch, &users, *inst);
    if (!users.count)
        return;

    /* All is looked up first, since the rewriting replaces pointers. */
    struct map provenance = find_provenance(ctx, &instructions);
    unsigned *spaces = arena_array(&ctx->scratch, unsigned, users.count);
    for (uint32_t i = 0; i < users.count; i++)
        spaces[i] = provenance_of(&provenance, generic_operand(users.items[i])).space;

    for (uint32_t i = 0; i < users.count; i++) {
        if (address_operand(users.items[i]) < 0)
            lower_conversion(ctx, users.items[i], spaces[i]);
        else if (spaces[i] == PROVENANCE_ANY)
            lower_access(ctx, users.items[i]);
        else if (spaces[i] == LEGAL_PRIVATE && opcode_of(users.items[i]) == LLVMCall)
            replace_private_atomic(ctx, users.items[i], generic_operand(users.items[i]));
    }
}

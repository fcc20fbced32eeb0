/* Makes SSA values of private variables. Those that are only loaded and stored whole are done here, in time
 * that is linear. LLVM's SROA takes apart the structs and arrays whose indices are constant. Arrays that only
 * unrolling can free are left to Gen IR. */
#include "passes/common/pipeline.h"
#include "support/ssa.h"
#include "llvm/build.h"
#include "llvm/shim.h"

/* For each member that is assigned in several blocks, SROA walks all blocks that those dominate. In a
 * function with this many, it only takes the variables apart. */
enum { MANY_BLOCKS = 500 };

/* A function with fewer fits in the cache as it is. */
enum { MIN_ACCESSES_TO_PACK = 30000 };

/* Fewer are not worth running SROA twice. */
enum { MIN_MEMBER_LOADS = 300 };

/* The reachable blocks, in preorder of the dominator tree. */
struct flow {
    LLVMBasicBlockRef *blocks;
    struct map numbers; /* Plus one. */
    struct dominator_tree tree;
};

struct promoter {
    struct pass_context *ctx;
    const struct flow *flow;
    LLVMTypeRef type;
    struct ssa_variable variable; /* Its assignments are the stores. */
    value_list empty_phis;
};

static uint32_t number_of(const struct flow *flow, LLVMBasicBlockRef block)
{
    return map_get_number(&flow->numbers, block) - 1;
}

/* In reverse postorder a block comes after its dominator. Returns where the subtree of each ends. */
static uint32_t *number_in_preorder(struct pass_context *ctx, struct flow *flow, const block_list *blocks)
{
    LLVMBasicBlockRef *dominators = arena_array(&ctx->scratch, LLVMBasicBlockRef, blocks->count);
    uint32_t *descendants = arena_array(&ctx->scratch, uint32_t, blocks->count);
    uint32_t *ends = arena_array(&ctx->scratch, uint32_t, blocks->count);

    if (blocks->count > 1)
        shim_find_dominators(blocks->items, blocks->count, dominators);
    for (uint32_t i = 0; i < blocks->count; i++)
        map_set_number(ctx, &flow->numbers, blocks->items[i], i + 1);
    for (uint32_t i = blocks->count - 1; i > 0; i--)
        descendants[number_of(flow, dominators[i])] += descendants[i] + 1;

    /* Until all of its children are placed, a block's end is the next free number. */
    flow->blocks = arena_array(&ctx->scratch, LLVMBasicBlockRef, blocks->count);
    flow->blocks[0] = blocks->items[0];
    ends[0] = 1;
    for (uint32_t i = 1; i < blocks->count; i++) {
        uint32_t parent = number_of(flow, dominators[i]), number = ends[parent];

        ends[parent] += descendants[i] + 1;
        ends[number] = number + 1;
        flow->blocks[number] = blocks->items[i];
        map_set_number(ctx, &flow->numbers, blocks->items[i], number + 1);
    }
    return ends;
}

static struct flow find_flow(struct pass_context *ctx)
{
    block_list blocks = blocks_in_order(ctx, ctx->function);
    struct flow flow = {0};
    const uint32_t *ends = number_in_preorder(ctx, &flow, &blocks);
    edge_list edges = {0};

    for (uint32_t source = 0; source < blocks.count; source++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(flow.blocks[source]);

        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            vec_push(&ctx->scratch, &edges, {source, number_of(&flow, LLVMGetSuccessor(branch, i))});
    }
    flow.tree = dominator_tree_new(&ctx->scratch, ends, blocks.count, &edges);
    return flow;
}

static bool is_only_loaded_and_stored(LLVMValueRef variable)
{
    foreach_use (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        bool stores = opcode_of(user) == LLVMStore && LLVMGetOperand(user, 0) != variable;

        if ((!stores && opcode_of(user) != LLVMLoad) || LLVMGetVolatile(user) ||
            accessed_type(user) != LLVMGetAllocatedType(variable))
            return false;
    }
    return true;
}

static uint32_t block_of(const struct promoter *p, LLVMValueRef inst)
{
    return number_of(p->flow, LLVMGetInstructionParent(inst));
}

/* A phi is made only when something reads it. */
static LLVMValueRef value_of(struct promoter *p, struct ssa_definition *definition)
{
    if (!definition)
        return LLVMGetUndef(p->type);
    if (!definition->is_phi)
        return LLVMGetOperand(definition->value, 0);
    if (!definition->value) {
        build_before(p->ctx, LLVMGetFirstInstruction(p->flow->blocks[definition->block]));
        LLVMSetCurrentDebugLocation2(p->ctx->builder, NULL);
        definition->value = LLVMBuildPhi(p->ctx->builder, p->type, "");
        vec_push(&p->ctx->scratch, &p->empty_phis, definition->value);
    }
    return definition->value;
}

static void fill_phi(struct promoter *p, LLVMValueRef phi)
{
    foreach_use (use, LLVMBasicBlockAsValue(LLVMGetInstructionParent(phi))) {
        if (!LLVMIsAInstruction(LLVMGetUser(use)))
            continue;

        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
        uintptr_t number = map_get_number(&p->flow->numbers, from);
        LLVMValueRef value = value_of(p, number ? ssa_at_end(&p->variable, number - 1) : NULL);
        LLVMAddIncoming(phi, &value, &from, 1);
    }
}

/* A value may be a load that is yet to be replaced, so the accesses stay for now. */
static void promote(struct promoter *p, const value_list *accesses)
{
    LLVMValueRef store = NULL;

    vec_foreach (access, accesses)
        if (opcode_of(*access) == LLVMStore)
            ssa_assign(&p->variable, block_of(p, *access), *access);
    ssa_place_phis(&p->variable);
    vec_foreach (access, accesses) {
        if (opcode_of(*access) == LLVMStore)
            store = *access;
        else if (store && block_of(p, store) == block_of(p, *access))
            LLVMReplaceAllUsesWith(*access, LLVMGetOperand(store, 0));
        else
            LLVMReplaceAllUsesWith(*access, value_of(p, ssa_at_start(&p->variable, block_of(p, *access))));
    }
    while (p->empty_phis.count)
        fill_phi(p, vec_pop(&p->empty_phis));
}

/* Takes it out of the code, but keeps its memory taken. */
static void retire(struct pass_context *ctx, value_list *retired, LLVMValueRef inst)
{
    LLVMInstructionRemoveFromParent(inst);
    vec_push(&ctx->scratch, retired, inst);
}

/* Most of Clang's instructions were the accesses. Each later pass would miss the cache at each of the rest,
 * and at each new one that fills a gap. Copies that are made before anything is freed lie side by side. */
static void pack_instructions(struct pass_context *ctx, LLVMValueRef function, value_list *retired)
{
    foreach_block (block, function) {
        foreach_inst (inst, block) {
            LLVMValueRef copy = LLVMInstructionClone(inst);

            build_before(ctx, inst);
            LLVMSetCurrentDebugLocation2(ctx->builder, NULL); /* Or it would replace the copy's. */
            LLVMInsertIntoBuilder(ctx->builder, copy);
            LLVMReplaceAllUsesWith(inst, copy);
            retire(ctx, retired, inst);
            inst = copy;
        }
    }
}

/* What cannot be reached keeps its accesses, and so the variable. */
static void promote_whole_variables(struct pass_context *ctx)
{
    struct map accesses = {0}; /* By variable, in preorder. */
    value_list variables = {0}, retired = {0};

    foreach_inst (inst, LLVMGetEntryBasicBlock(ctx->function)) {
        if (opcode_of(inst) == LLVMAlloca && is_only_loaded_and_stored(inst)) {
            vec_push(&ctx->scratch, &variables, inst);
            map_set(&ctx->scratch, &accesses, inst, arena_new(&ctx->scratch, value_list));
        }
    }
    if (!variables.count)
        return;

    struct flow flow = find_flow(ctx);
    for (uint32_t i = 0; i < flow.tree.count; i++) {
        foreach_inst (inst, flow.blocks[i]) {
            int address = address_operand(inst);
            value_list *list = address >= 0 ? map_get(&accesses, LLVMGetOperand(inst, address)) : NULL;

            if (list)
                vec_push(&ctx->scratch, list, inst);
        }
    }
    vec_foreach (variable, &variables) {
        struct promoter p = {ctx, &flow, LLVMGetAllocatedType(*variable), .variable.tree = &flow.tree};
        const value_list *list = map_get(&accesses, *variable);

        promote(&p, list);
        vec_foreach (access, list)
            retire(ctx, &retired, *access);
    }
    if (retired.count >= MIN_ACCESSES_TO_PACK)
        pack_instructions(ctx, ctx->function, &retired);
    vec_foreach (inst, &retired)
        LLVMDeleteInstruction(*inst);
}

static value_list private_loads(struct pass_context *ctx, LLVMValueRef function)
{
    value_list loads = {0};

    foreach_block (block, function)
        foreach_inst (inst, block)
            if (LLVMIsALoadInst(inst) && space_of(LLVMGetOperand(inst, 0)) == SPACE_PRIVATE)
                vec_push(&ctx->scratch, &loads, inst);
    return loads;
}

static void set_volatile(const value_list *loads, bool is_volatile)
{
    vec_foreach (load, loads)
        LLVMSetVolatile(*load, is_volatile);
}

/* SROA takes apart a struct or an array whose loads are volatile, but leaves its members in memory. Returns
 * whether the loads were worth making so. */
static bool pin_members(struct pass_context *ctx, LLVMValueRef function)
{
    value_list loads = private_loads(ctx, function);

    vec_foreach (load, &loads)
        if (LLVMGetVolatile(*load))
            return false;
    if (loads.count < MIN_MEMBER_LOADS)
        return false;
    set_volatile(&loads, true);
    return true;
}

static bool zeroes_scalar(const struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMValueRef variable = is_llvm_intrinsic(callee_of(inst), "memset") ? LLVMGetOperand(inst, 0) : NULL;

    if (!LLVMIsAAllocaInst(variable) || is_aggregate(LLVMGetAllocatedType(variable)))
        return false;

    LLVMValueRef size = const_int(ctx->i64, LLVMABISizeOfType(ctx->layout, LLVMGetAllocatedType(variable)));
    bool is_volatile = !LLVMIsNull(LLVMGetOperand(inst, 3));
    return LLVMIsNull(LLVMGetOperand(inst, 1)) && LLVMGetOperand(inst, 2) == size && !is_volatile;
}

/* SROA has left each member its share of an initialiser of zeros, as a memset. */
static void unpin_members(struct pass_context *ctx, LLVMValueRef function)
{
    value_list loads = private_loads(ctx, function), memsets = {0};

    set_volatile(&loads, false);
    foreach_block (block, function)
        foreach_inst (inst, block)
            if (zeroes_scalar(ctx, inst))
                vec_push(&ctx->scratch, &memsets, inst);
    vec_foreach (call, &memsets) {
        LLVMValueRef variable = LLVMGetOperand(*call, 0);

        build_before(ctx, *call);
        build_store(ctx, LLVMConstNull(LLVMGetAllocatedType(variable)),
                    (struct access){variable, LLVMGetAlignment(variable), false});
        LLVMInstructionEraseFromParent(*call);
    }
}

/* Returns whether any is left. */
static bool remove_unused_variables(LLVMValueRef function)
{
    LLVMValueRef next = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    bool has_variables = false;

    for (LLVMValueRef inst = next; inst; inst = next) {
        next = LLVMGetNextInstruction(inst);
        if (opcode_of(inst) != LLVMAlloca)
            continue;
        if (LLVMGetFirstUse(inst))
            has_variables = true;
        else
            LLVMInstructionEraseFromParent(inst);
    }
    return has_variables;
}

void promote_variables(struct pass_context *ctx)
{
    promote_whole_variables(ctx);
    if (!remove_unused_variables(ctx->function))
        return;
    if (LLVMCountBasicBlocks(ctx->function) >= MANY_BLOCKS && pin_members(ctx, ctx->function)) {
        TRANSFORM(ctx, SROA_WITHOUT_BRANCHES);
        unpin_members(ctx, ctx->function);
        promote_whole_variables(ctx);
    }
    /* The checks would see the loads that SROA otherwise moves into branches. */
    TRANSFORM(ctx, ctx->options->has_checks ? SROA_WITHOUT_BRANCHES : SROA);
}

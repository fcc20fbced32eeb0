/* SSA construction for large functions. For each variable that is assigned in several blocks, SROA walks all
 * blocks that those dominate, which is quadratic.
 *
 * A variable's definitions are the blocks that assign it and their iterated frontier (Cytron et al., 1991).
 * Sorted in preorder of the dominator tree, they cut the blocks into runs that one definition reaches, so a
 * load finds its value by bisection. A phi is made only when something reads it. */
#include <stdlib.h>

#include "passes/common/pipeline.h"
#include "passes/prepare/clean_up.h"
#include "passes/prepare/frontiers.h"
#include "llvm/build.h"

/* Below both, SROA is the quicker. It sorts the accesses of a variable, and numbers the instructions of its
 * blocks. */
enum { MIN_BLOCKS = 500, MIN_ACCESSES = 2000 };

/* A function with fewer fits in the cache as it is. */
enum { MIN_ACCESSES_TO_PACK = 30000 };

/* Fewer are not worth running SROA twice. */
enum { MIN_MEMBER_LOADS = 300 };

struct definition {
    uint32_t block;
    LLVMValueRef store; /* The last in its block; NULL for a phi, which comes first. */
    LLVMValueRef phi;
};

/* From block `first` on, up to the next run, the variable leaves each block with this definition. */
struct run {
    uint32_t first;
    struct definition *definition; /* NULL if it is unset. */
};

struct promoter {
    struct pass_context *ctx;
    struct dominator_tree *tree;
    LLVMTypeRef type;
    VEC(struct definition) definitions;
    VEC(struct run) runs;
    value_list empty_phis;
};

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
    return map_get_number(&p->tree->numbers, LLVMGetInstructionParent(inst)) - 1;
}

static int in_preorder(const void *left, const void *right)
{
    const struct definition *a = left, *b = right;

    return a->block != b->block ? (int)(a->block - b->block) : !!a->store - !!b->store;
}

static void find_definitions(struct promoter *p, const value_list *accesses)
{
    struct arena *scratch = &p->ctx->scratch;
    number_list blocks = {0};

    vec_foreach (access, accesses) {
        if (opcode_of(*access) != LLVMStore)
            continue;
        if (!blocks.count || vec_last(&blocks) != block_of(p, *access)) {
            vec_push(scratch, &blocks, block_of(p, *access));
            vec_push(scratch, &p->definitions, {.block = vec_last(&blocks)});
        }
        vec_last(&p->definitions).store = *access;
    }

    number_list frontier = iterated_frontier(p->tree, &blocks);
    vec_foreach (block, &frontier)
        vec_push(scratch, &p->definitions, {.block = *block});
    if (p->definitions.count)
        qsort(p->definitions.items, p->definitions.count, sizeof(*p->definitions.items), in_preorder);
}

static void find_runs(struct promoter *p)
{
    struct arena *scratch = &p->ctx->scratch;
    VEC(struct definition *) open = {0};

    vec_push(scratch, &p->runs, {0, NULL});
    for (uint32_t i = 0; i <= p->definitions.count; i++) {
        uint32_t block = i < p->definitions.count ? p->definitions.items[i].block : p->tree->count;

        while (open.count && p->tree->nodes[vec_last(&open)->block].end <= block) {
            uint32_t end = p->tree->nodes[vec_pop(&open)->block].end;

            vec_push(scratch, &p->runs, {end, open.count ? vec_last(&open) : NULL});
        }
        if (i < p->definitions.count) {
            vec_push(scratch, &open, &p->definitions.items[i]);
            vec_push(scratch, &p->runs, {block, vec_last(&open)});
        }
    }
}

/* The last run that starts at `block` or before. */
static const struct run *run_of(const struct promoter *p, uint32_t block)
{
    uint32_t low = 0, high = p->runs.count;

    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;

        if (p->runs.items[middle].first <= block)
            low = middle;
        else
            high = middle;
    }
    return &p->runs.items[low];
}

static LLVMValueRef value_of(struct promoter *p, struct definition *definition)
{
    if (!definition)
        return LLVMGetUndef(p->type);
    if (definition->store)
        return LLVMGetOperand(definition->store, 0);
    if (!definition->phi) {
        build_before(p->ctx, LLVMGetFirstInstruction(p->tree->nodes[definition->block].block));
        definition->phi = LLVMBuildPhi(p->ctx->builder, p->type, "");
        vec_push(&p->ctx->scratch, &p->empty_phis, definition->phi);
    }
    return definition->phi;
}

/* The run before that of a store has what the store replaces. */
static LLVMValueRef value_at_start(struct promoter *p, uint32_t block)
{
    const struct run *run = run_of(p, block);
    bool is_assigned_here = run->definition && run->definition->store && run->definition->block == block;

    return value_of(p, run[-is_assigned_here].definition);
}

static void fill_phi(struct promoter *p, LLVMValueRef phi)
{
    foreach_use (use, LLVMBasicBlockAsValue(LLVMGetInstructionParent(phi))) {
        if (!LLVMIsAInstruction(LLVMGetUser(use)))
            continue;

        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
        uintptr_t number = map_get_number(&p->tree->numbers, from);
        LLVMValueRef value = value_of(p, number ? run_of(p, number - 1)->definition : NULL);
        LLVMAddIncoming(phi, &value, &from, 1);
    }
}

/* A value may be a load that is yet to be replaced, so the accesses stay for now. */
static void promote(struct promoter *p, const value_list *accesses)
{
    LLVMValueRef store = NULL;

    find_definitions(p, accesses);
    find_runs(p);
    vec_foreach (access, accesses) {
        if (opcode_of(*access) == LLVMStore)
            store = *access;
        else if (store && block_of(p, store) == block_of(p, *access))
            LLVMReplaceAllUsesWith(*access, LLVMGetOperand(store, 0));
        else
            LLVMReplaceAllUsesWith(*access, value_at_start(p, block_of(p, *access)));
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

/* What cannot be reached keeps its accesses, and SROA removes those with the variable. */
static void promote_in_function(struct pass_context *ctx, LLVMValueRef function)
{
    struct dominator_tree tree = find_dominator_tree(ctx, function);
    struct map accesses = {0}; /* By variable, in preorder. */
    value_list variables = {0}, retired = {0};

    foreach_inst (inst, LLVMGetEntryBasicBlock(function)) {
        if (LLVMIsAAllocaInst(inst) && is_only_loaded_and_stored(inst)) {
            vec_push(&ctx->scratch, &variables, inst);
            map_set(&ctx->scratch, &accesses, inst, arena_new(&ctx->scratch, value_list));
        }
    }
    for (uint32_t i = 0; i < tree.count; i++) {
        foreach_inst (inst, tree.nodes[i].block) {
            int address = address_operand(inst);
            value_list *list = address >= 0 ? map_get(&accesses, LLVMGetOperand(inst, address)) : NULL;

            if (list)
                vec_push(&ctx->scratch, list, inst);
        }
    }
    vec_foreach (variable, &variables) {
        struct promoter p = {ctx, &tree, .type = LLVMGetAllocatedType(*variable)};
        const value_list *list = map_get(&accesses, *variable);

        promote(&p, list);
        vec_foreach (access, list)
            retire(ctx, &retired, *access);
    }
    if (retired.count >= MIN_ACCESSES_TO_PACK)
        pack_instructions(ctx, function, &retired);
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

/* Clang puts a function's variables first. */
static bool has_many_accesses(LLVMValueRef function)
{
    LLVMValueRef variable = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    unsigned accesses = 0;

    for (; LLVMIsAAllocaInst(variable); variable = LLVMGetNextInstruction(variable))
        foreach_use (use, variable)
            if (++accesses == MIN_ACCESSES)
                return true;
    return false;
}

static bool has_variables(LLVMValueRef function)
{
    foreach_inst (inst, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(inst))
            return true;
    return false;
}

void promote_variables(struct pass_context *ctx)
{
    value_list pinned = {0};

    foreach_function (function, ctx->module) {
        bool has_many_blocks = LLVMCountBasicBlocks(function) >= MIN_BLOCKS;

        if (LLVMIsDeclaration(function) ||
            !(has_many_blocks ? has_variables(function) : has_many_accesses(function)))
            continue;
        promote_in_function(ctx, function);
        if (has_many_blocks && pin_members(ctx, function))
            vec_push(&ctx->scratch, &pinned, function);
    }
    if (pinned.count)
        RUN_CLEAN_UPS(ctx, SROA_WITHOUT_BRANCHES);
    vec_foreach (function, &pinned) {
        unpin_members(ctx, *function);
        promote_in_function(ctx, *function);
    }
}

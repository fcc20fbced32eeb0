/* Blocks, branches and phis. */
#include "ir/llvm/translate.h"

#include "ir/llvm/translator.h"
#include "llvm/query.h"

struct visit {
    LLVMBasicBlockRef block;
    unsigned successors_left;
};

static struct visit start_visit(struct translator *t, LLVMBasicBlockRef block, struct ir_block *translated)
{
    map_set(t->b.function->arena, &t->blocks, block, translated);
    return (struct visit){block, LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block))};
}

/* Makes a block for each one that is reachable, and lists those in postorder. */
static block_list make_blocks(struct translator *t, LLVMValueRef source)
{
    struct ir_function *function = t->b.function;
    VEC(struct visit) stack = {0};
    block_list postorder = {0};

    vec_push(function->arena, &stack,
             start_visit(t, LLVMGetEntryBasicBlock(source), function->blocks.items[0]));
    while (stack.count) {
        struct visit *top = &vec_last(&stack);

        if (!top->successors_left) {
            vec_push(function->arena, &postorder, vec_pop(&stack).block);
            continue;
        }

        LLVMBasicBlockRef next =
            LLVMGetSuccessor(LLVMGetBasicBlockTerminator(top->block), --top->successors_left);
        if (!map_get(&t->blocks, next))
            vec_push(function->arena, &stack, start_visit(t, next, ir_add_block(function)));
    }
    return postorder;
}

static uint32_t unroll_hint_in(LLVMValueRef hint)
{
    static const char prefix[] = "llvm.loop.unroll.";
    int operand_count = LLVMIsAMDNode(hint) ? LLVMGetNumOperands(hint) : 0;
    unsigned length = 0;
    const char *text = operand_count ? LLVMGetMDString(LLVMGetOperand(hint, 0), &length) : NULL;

    if (!text || length <= strlen(prefix) || memcmp(text, prefix, strlen(prefix)) != 0)
        return 0;

    struct base_name name = {text + strlen(prefix), length - strlen(prefix)};
    LLVMValueRef count = operand_count > 1 ? LLVMIsAConstantInt(LLVMGetOperand(hint, 1)) : NULL;
    if (base_name_is(name, "count") && count)
        return LLVMConstIntGetZExtValue(count);
    if (base_name_is(name, "enable") || base_name_is(name, "full"))
        return IR_UNROLL_WHOLLY;
    return base_name_is(name, "disable") ? 1 : 0;
}

/* LLVM has them on the branch that goes back. */
static void translate_loop_hints(const struct translator *t, LLVMValueRef branch,
                                 const struct ir_block *block)
{
    LLVMValueRef hints = LLVMGetMetadata(branch, t->loop_kind);

    for (unsigned edge = 0; hints && edge < ir_succ_count(block); edge++) {
        struct ir_block *header = block->succ[edge];

        for (int i = 1; header->index <= block->index && i < LLVMGetNumOperands(hints); i++)
            header->unroll_hint = unroll_hint_in(LLVMGetOperand(hints, i)) ?: header->unroll_hint;
    }
}

static void find_successors(struct translator *t, LLVMBasicBlockRef source)
{
    struct ir_block *block = map_get(&t->blocks, source);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(source);

    block->succ[0] = t->exit;
    for (unsigned i = 0; i < MIN(LLVMGetNumSuccessors(end), 2); i++)
        block->succ[i] = map_get(&t->blocks, LLVMGetSuccessor(end, i));
    if (block->succ[0] == block->succ[1])
        block->succ[1] = NULL;
    for (unsigned i = 0; i < ir_succ_count(block); i++)
        vec_push(t->b.function->arena, &block->succ[i]->preds, block);
}

static uint8_t translate_flags(LLVMValueRef inst)
{
    const unsigned relaxed = LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal;
    const unsigned finite = LLVMFastMathNoNaNs | LLVMFastMathNoInfs | LLVMFastMathNoSignedZeros;
    unsigned flags = LLVMCanValueUseFastMathFlags(inst) ? LLVMGetFastMathFlags(inst) : 0;

    return (flags & (LLVMFastMathAllowContract | LLVMFastMathAllowReassoc) ? IR_CONTRACT : 0) |
           ((flags & relaxed) == relaxed ? IR_RELAXED : 0) | ((flags & finite) == finite ? IR_FINITE : 0);
}

static struct ir_inst *translate_extract(struct translator *t, LLVMValueRef inst)
{
    struct ir_inst *tuple = translate_operand(t, inst, 0);
    unsigned index = translate_literal(t, inst, 1);

    if (tuple->type != IR_TUPLE || index >= IR_MAX_TUPLE)
        return translate_refuse(t, "an element of a vector that was not loaded", IR_B32);

    return ir_extract(t->b.function, tuple, index);
}

static struct ir_inst *translate_inst(struct translator *t, LLVMValueRef inst)
{
    struct ir_block *block = t->b.block;

    t->b.flags = translate_flags(inst);
    t->b.no_wrap = false;
    t->b.function->position = LLVMGetDebugLocLine(inst);
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMPHI:
        return ir_add_phi(t->b.function, block, translate_type(LLVMTypeOf(inst)));
    case LLVMBr:
    case LLVMRet:
    case LLVMUnreachable:
        translate_loop_hints(t, inst, block);
        ir_end_block(t->b.function, block, block->succ[1] ? translate_value(t, LLVMGetCondition(inst)) : NULL,
                     block->succ[0], block->succ[1]);
        return NULL;
    case LLVMIntToPtr:
    case LLVMInsertElement:
    case LLVMInsertValue:
        return NULL; /* Their users look through them. */
    case LLVMExtractElement:
        return translate_extract(t, inst);
    case LLVMExtractValue:
        return translate_call_result(t, inst);
    case LLVMLoad:
        return translate_load(t, inst);
    case LLVMStore:
        return translate_store(t, inst);
    case LLVMCall:
        return translate_call(t, inst);
    default:
        return translate_arithmetic(t, inst);
    }
}

static void translate_block(struct translator *t, LLVMBasicBlockRef source)
{
    t->b.block = map_get(&t->blocks, source);
    for (LLVMValueRef inst = LLVMGetFirstInstruction(source); inst && !t->problem;
         inst = LLVMGetNextInstruction(inst)) {
        struct ir_inst *value = translate_inst(t, inst);

        if (value && value->type != IR_VOID)
            map_set(t->b.function->arena, &t->values, inst, value);
    }
}

static void fill_phis(struct translator *t, LLVMBasicBlockRef source, uint32_t *pred_numbers)
{
    const struct ir_block *block = map_get(&t->blocks, source);

    for (uint32_t i = 0; i < block->preds.count; i++)
        pred_numbers[block->preds.items[i]->index] = i;
    for (LLVMValueRef inst = LLVMGetFirstInstruction(source); LLVMIsAPHINode(inst);
         inst = LLVMGetNextInstruction(inst)) {
        struct ir_inst *phi = map_get(&t->values, inst);

        for (unsigned i = 0; i < LLVMCountIncoming(inst); i++) {
            const struct ir_block *pred = map_get(&t->blocks, LLVMGetIncomingBlock(inst, i));

            if (pred)
                phi->src[pred_numbers[pred->index]] = translate_value(t, LLVMGetIncomingValue(inst, i));
        }
    }
}

static void translate_body(struct translator *t, LLVMValueRef source)
{
    struct ir_function *function = t->b.function;
    block_list postorder = make_blocks(t, source);

    t->exit = ir_add_block(function);
    ir_end_block(function, t->exit, NULL, NULL, NULL);
    for (uint32_t i = 0; i < postorder.count; i++) {
        LLVMBasicBlockRef block = postorder.items[postorder.count - 1 - i];

        function->blocks.items[i] = map_get(&t->blocks, block);
        function->blocks.items[i]->index = i;
        find_successors(t, block);
    }
    for (uint32_t i = postorder.count; i-- > 0;)
        translate_block(t, postorder.items[i]);

    uint32_t *pred_numbers = arena_array(function->arena, uint32_t, function->blocks.count);
    for (uint32_t i = 0; i < postorder.count && !t->problem; i++)
        fill_phis(t, postorder.items[i], pred_numbers);
}

/* Adds `source` to the unit, after what it calls. Returns the problem, if there is one. */
static const char *translate_function(struct ir_unit *unit, struct map *subroutines, LLVMValueRef source,
                                      bool is_kernel)
{
    static const char invariant[] = "invariant.load", loop[] = "llvm.loop";
    LLVMContextRef llvm = LLVMGetTypeContext(LLVMTypeOf(source));
    struct translator t = {.unit = unit, .subroutines = subroutines};

    foreach_block (block, source) {
        foreach_inst (inst, block) {
            LLVMValueRef callee = LLVMIsACallInst(inst) ? LLVMIsAFunction(LLVMGetCalledValue(inst)) : NULL;

            if (callee && !LLVMIsDeclaration(callee) && !map_get(subroutines, callee) && !t.problem)
                t.problem = translate_function(unit, subroutines, callee, false);
        }
    }

    t.b.function = ir_new_function(unit->arena, arena_strdup(unit->arena, name_of(source)));
    t.b.block = t.b.function->blocks.items[0];
    t.b.function->keeps_provenance = !LLVMGetStringAttributeAtIndex(
        source, LLVMAttributeFunctionIndex, LEGAL_CASTS_POINTERS, strlen(LEGAL_CASTS_POINTERS));
    t.invariant_kind = LLVMGetMDKindIDInContext(llvm, invariant, strlen(invariant));
    t.loop_kind = LLVMGetMDKindIDInContext(llvm, loop, strlen(loop));
    for (uintptr_t i = 0; is_kernel && i < LLVMCountParams(source); i++)
        map_set(unit->arena, &t.parameters, LLVMGetParam(source, i), (void *)(i + 1));
    if (!is_kernel)
        translate_subroutine_parameters(&t, source);
    translate_body(&t, source);
    if (!is_kernel && !t.problem)
        translate_returns(&t, source);

    t.b.function->position = 0;
    vec_push(unit->arena, &unit->functions, t.b.function);
    map_set(unit->arena, subroutines, source, (void *)(uintptr_t)unit->functions.count);
    return t.problem;
}

struct ir_unit *ir_translate(LLVMValueRef source, struct cruller_kernel *kernel, struct arena *arena,
                             struct text *log)
{
    struct ir_unit *unit = arena_new(arena, struct ir_unit);
    struct map subroutines = {0};

    *unit = (struct ir_unit){.arena = arena, .kernel = kernel, .width = kernel->required_simd_width};

    kernel->private_bytes = 0; /* Cleaning lays out the variables that stay in memory. */

    const char *problem = translate_function(unit, &subroutines, source, true);
    if (problem)
        log_error(log, "kernel '%s' cannot be compiled: it has %s", kernel->name, problem);
    return problem ? NULL : unit;
}

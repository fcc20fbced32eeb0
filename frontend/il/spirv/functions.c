/* Functions, blocks and branches. Each block of SPIR-V is one of LLVM, after a prologue for the variables. */
#include "frontend/il/spirv/reader.h"

static void declare(struct reader *r)
{
    const struct type *result = take_type(r);
    struct entry *entry = r->result = take_id(r);
    LLVMLinkage linkage;

    take_word(r);
    require(r, entry->op == SpvOpNop && !entry->value, "the id is defined twice");
    entry->type = take_type(r);
    require(r, entry->type->op == SpvOpTypeFunction && entry->type->element->llvm == result->llvm,
            "the function's type does not suit its result type");

    const char *name = symbol_name(r, entry, &linkage);
    entry->value = LLVMAddFunction(r->ctx->module, name, entry->type->llvm);
    LLVMSetFunctionCallConv(entry->value, LLVMSPIRFUNCCallConv);
    LLVMSetLinkage(entry->value, linkage);
}

/* A call may come before its function. */
static void declare_all(struct reader *r)
{
    const uint32_t *first = r->start;
    struct entry *current = r->result;

    for (const uint32_t *at = first; at < r->module_end; at = r->end) {
        seek(r, at);
        if (r->op == SpvOpFunction)
            declare(r);
    }
    seek(r, first);
    r->result = current;
    r->has_declared_functions = true;
}

READER(read_function)
{
    if (!r->has_declared_functions)
        declare_all(r);
    r->function = r->result;
    r->function->parameters = arena_array(r->arena, struct entry *, r->function->type->count);
    r->parameter_count = r->phis.count = r->labels.count = 0;
    return ignore(r, rule);
}

READER(read_parameter)
{
    unsigned index = r->parameter_count++;

    require(r, index < r->function->type->count, "the function's type has fewer parameters");
    r->function->parameters[index] = r->result;
    if (r->result->decorations[BY_VALUE])
        pass_by_value(r->function->value, index, pointee_of(r, r->type)->llvm);
    return LLVMGetParam(r->function->value, index);
}

static LLVMBasicBlockRef block_of(struct reader *r, struct entry *label)
{
    LLVMValueRef function = r->function->value;

    if (label->op == SpvOpNop && !label->value) {
        label->value = LLVMBasicBlockAsValue(LLVMAppendBasicBlockInContext(r->ctx->llvm, function, ""));
        label->owner = function;
        vec_push(r->arena, &r->labels, label);
    }
    if (!label->value || !LLVMValueIsBasicBlock(label->value) || label->owner != function)
        fail(r, "%%%u is not a block of this function", label->id);
    return LLVMValueAsBasicBlock(label->value);
}

static LLVMBasicBlockRef take_block(struct reader *r)
{
    return block_of(r, take_id(r));
}

static void check_parameter_count(struct reader *r)
{
    require(r, r->parameter_count == r->function->type->count, "the function's type has more parameters");
}

READER(read_label)
{
    if (!r->labels.count) {
        check_parameter_count(r);
        LLVMPositionBuilderAtEnd(r->builder,
                                 LLVMAppendBasicBlockInContext(r->ctx->llvm, r->function->value, ""));
        LLVMBuildBr(r->builder, block_of(r, r->result));
    }
    LLVMPositionBuilderAtEnd(r->builder, block_of(r, r->result));
    r->is_in_block = true;
    return NULL;
}

/* Its operands may not be defined yet. */
READER(read_phi)
{
    require(r, r->type->scalars, "the type has no values");
    vec_push(r->arena, &r->phis, r->start);
    ignore(r, rule);
    return LLVMBuildPhi(r->builder, r->type->llvm, "");
}

/* SPIR-V has a value for each block that leads here, and LLVM one for each edge. */
static void complete_phi(struct reader *r, const uint32_t *instruction)
{
    struct map values = {0};

    seek(r, instruction);
    take_word(r);
    r->result = take_id(r);

    LLVMValueRef phi = r->result->value;
    while (has_more(r)) {
        LLVMValueRef value = take_value_of(r, LLVMTypeOf(phi));

        map_set(r->arena, &values, take_block(r), value);
    }
    foreach_use (use, LLVMBasicBlockAsValue(LLVMGetInstructionParent(phi))) {
        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
        LLVMValueRef value = map_get(&values, from);

        require(r, value, "a block that leads here has no value");
        LLVMAddIncoming(phi, &value, &from, 1);
    }
}

READER(read_function_end)
{
    const uint32_t *end = r->start;

    check_parameter_count(r);
    vec_foreach (label, &r->labels)
        if ((*label)->op != SpvOpLabel)
            fail(r, "the block %%%u is missing", (*label)->id);
    require(r, r->labels.count || has_linkage(r->function, SpvLinkageTypeImport),
            "the function has no body, and is not imported");
    vec_foreach (phi, &r->phis)
        complete_phi(r, *phi);
    seek(r, end);
    LLVMClearInsertionPosition(r->builder);
    r->function = NULL;
    return NULL;
}

struct entry *take_function(struct reader *r)
{
    struct entry *entry = take_id(r);

    if (!entry->type || entry->type->op != SpvOpTypeFunction)
        fail(r, "%%%u is not a function", entry->id);
    return entry;
}

READER(read_call)
{
    const struct entry *callee = take_function(r);
    const struct type *type = callee->type;

    require(r, type->count == r->end - r->next, "the number of arguments is wrong");

    LLVMValueRef *arguments = arena_array(r->arena, LLVMValueRef, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        arguments[i] = take_value_of(r, type->members[i]->llvm);
    return build_call_of(r->ctx, callee->value, arguments);
}

static void build_switch(struct reader *r)
{
    const struct entry *selector = take_entry(r);
    LLVMTypeRef type = selector->type->llvm;

    require(r, selector->type->op == SpvOpTypeInt, "the selector must be an integer");

    LLVMValueRef branch = LLVMBuildSwitch(r->builder, selector->value, take_block(r), 0);
    while (has_more(r)) {
        LLVMValueRef value = const_int(type, take_literal(r, type));

        LLVMAddCase(branch, value, take_block(r));
    }
}

static void build_conditional_branch(struct reader *r)
{
    LLVMValueRef condition = take_value_of(r, r->ctx->i1);
    LLVMBasicBlockRef taken = take_block(r);

    LLVMBuildCondBr(r->builder, condition, taken, take_block(r));
    r->next = r->end; /* Weights. */
}

READER(read_terminator)
{
    if (r->op == SpvOpBranch)
        LLVMBuildBr(r->builder, take_block(r));
    else if (r->op == SpvOpBranchConditional)
        build_conditional_branch(r);
    else if (r->op == SpvOpSwitch)
        build_switch(r);
    else if (r->op == SpvOpReturn)
        LLVMBuildRetVoid(r->builder);
    else if (r->op == SpvOpReturnValue)
        LLVMBuildRet(r->builder, take_value_of(r, r->function->type->element->llvm));
    else
        LLVMBuildUnreachable(r->builder);
    r->is_in_block = false;
    return NULL;
}

const struct rule function_rules[] = {
    RULE(Function, IN_MODULE | HAS_TYPE, read_function),
    RULE(FunctionParameter, IN_FUNCTION | HAS_TYPE, read_parameter),
    RULE(FunctionEnd, IN_FUNCTION, read_function_end),
    RULE(FunctionCall, VALUE, read_call),
    RULE(Label, IN_FUNCTION | HAS_ID, read_label),
    RULE(Phi, VALUE, read_phi),
    RULE(Branch, ACTION, read_terminator),
    RULE(BranchConditional, ACTION, read_terminator),
    RULE(Switch, ACTION, read_terminator),
    RULE(Return, ACTION, read_terminator),
    RULE(ReturnValue, ACTION, read_terminator),
    RULE(Unreachable, ACTION, read_terminator),
    RULE(LoopMerge, ACTION, ignore),
    RULE(SelectionMerge, ACTION, ignore),
    RULE(AssumeTrueKHR, ACTION, ignore),
    {0},
};

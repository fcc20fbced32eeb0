/* Calls. Whatever its type, a parameter or a result travels as one or two dwords. */
#include "ir/llvm/translator.h"
#include "llvm/query.h"

struct dwords {
    struct ir_inst *items[IR_MAX_CALL_DWORDS];
    uint32_t count;
};

static unsigned dword_count(LLVMTypeRef type)
{
    return translate_type(type) == IR_B64 ? 2 : 1;
}

static void add_dwords(struct translator *t, struct dwords *dwords, struct ir_inst *value)
{
    if (value->type == IR_BOOL || dwords->count + (value->type == IR_B64) >= IR_MAX_CALL_DWORDS) {
        translate_refuse(t, "a call with values that do not fit its registers", IR_B32);
        return;
    }
    dwords->items[dwords->count++] =
        value->type == IR_B16 ? ir_extend(&t->b, false, 16, IR_B32, value) : ir_low(&t->b, value);
    if (value->type == IR_B64)
        dwords->items[dwords->count++] = ir_unary(&t->b, IR_HIGH, value);
}

/* A dword of the call's results, or without a call, of the parameters. */
static struct ir_inst *dword_of(struct translator *t, struct ir_inst *call, unsigned index)
{
    if (index >= IR_MAX_CALL_DWORDS)
        return translate_refuse(t, "a call with values that do not fit its registers", IR_B32);
    return call ? ir_extract(t->b.function, call, index)
                : ir_leaf(t->b.function,
                          &(struct ir_inst){.op = IR_PARAMETER, .type = IR_B32, .index = index});
}

static struct ir_inst *from_dwords(struct translator *t, struct ir_inst *call, unsigned first,
                                   LLVMTypeRef type)
{
    struct ir_inst *low = dword_of(t, call, first);

    if (dword_count(type) == 2)
        return ir_binary(&t->b, IR_PACK, low, dword_of(t, call, first + 1));
    return translate_type(type) == IR_B16 ? ir_convert(&t->b, IR_LOW, IR_B16, low) : low;
}

void translate_subroutine_parameters(struct translator *t, LLVMValueRef source)
{
    for (unsigned i = 0, first = 0; i < LLVMCountParams(source); i++) {
        LLVMValueRef parameter = LLVMGetParam(source, i);

        map_set(t->unit->arena, &t->values, parameter, from_dwords(t, NULL, first, LLVMTypeOf(parameter)));
        first += dword_count(LLVMTypeOf(parameter));
    }
}

struct ir_inst *translate_subroutine_call(struct translator *t, LLVMValueRef call)
{
    struct dwords dwords = {0};
    struct ir_inst model = {.op = IR_CALL, .type = IR_TUPLE, .src = dwords.items};

    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        add_dwords(t, &dwords, translate_operand(t, call, i));
    model.src_count = dwords.count;
    model.subroutine = (uintptr_t)map_get(t->subroutines, LLVMGetCalledValue(call)) - 1;

    struct ir_inst *results = ir_build(&t->b, &model);
    return translate_type(LLVMTypeOf(call)) == IR_VOID ? results
                                                       : from_dwords(t, results, 0, LLVMTypeOf(call));
}

struct ir_inst *translate_call_result(struct translator *t, LLVMValueRef extract)
{
    struct ir_inst *call = translate_operand(t, extract, 0);
    unsigned first = 0;

    if (call->op != IR_CALL)
        return translate_refuse(t, "a structure that is not the result of a call", IR_B32);
    for (unsigned i = 0; i < LLVMGetIndices(extract)[0]; i++)
        first += dword_count(LLVMStructGetTypeAtIndex(LLVMTypeOf(LLVMGetOperand(extract, 0)), i));
    return from_dwords(t, call, first, LLVMTypeOf(extract));
}

/* A block that is never left returns anything. */
static LLVMValueRef returned_member(LLVMValueRef end, LLVMTypeRef type, unsigned index)
{
    LLVMValueRef value = LLVMIsAReturnInst(end) ? LLVMGetOperand(end, 0) : LLVMGetUndef(type);

    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return value;
    for (; LLVMIsAInsertValueInst(value); value = LLVMGetOperand(value, 0))
        if (LLVMGetIndices(value)[0] == index)
            return LLVMGetOperand(value, 1);
    return LLVMIsAConstant(value) ? LLVMGetAggregateElement(value, index) : value;
}

void translate_returns(struct translator *t, LLVMValueRef source)
{
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(source));
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    unsigned count =
        is_struct ? LLVMCountStructElementTypes(type) : LLVMGetTypeKind(type) != LLVMVoidTypeKind;
    struct dwords dwords = {0};

    t->b = ir_builder_before(t->b.function, t->exit->last);
    for (unsigned i = 0; i < count; i++) {
        struct ir_inst *phi = ir_add_phi(
            t->b.function, t->exit, translate_type(is_struct ? LLVMStructGetTypeAtIndex(type, i) : type));

        foreach_block (block, source) {
            const struct ir_block *pred = map_get(&t->blocks, block);

            if (pred && pred->succ[0] == t->exit)
                phi->src[ir_pred_index(t->exit, pred)] =
                    translate_value(t, returned_member(LLVMGetBasicBlockTerminator(block), type, i));
        }
        add_dwords(t, &dwords, phi);
    }
    t->exit->last->src = arena_copy(t->unit->arena, dwords.items, sizeof(dwords.items));
    t->exit->last->src_count = dwords.count;
}

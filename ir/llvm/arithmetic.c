/* Operators, compares and casts. */
#include "ir/build/rewrite.h"
#include "ir/llvm/translator.h"
#include "llvm/query.h"

static struct ir_inst *plain_binary(struct translator *t, LLVMValueRef inst, enum ir_op op)
{
    struct ir_inst *x = translate_operand(t, inst, 0);

    t->b.no_wrap = (op == IR_ADD || op == IR_SUB) && integer_bits(inst) == 32 && opcode_of(inst) != LLVMOr &&
                   LLVMGetNSW(inst);
    return ir_binary(&t->b, op, x, translate_operand(t, inst, 1));
}

static struct ir_inst *division(struct translator *t, LLVMValueRef inst, enum ir_op op)
{
    bool is_signed = op == IR_SDIV || op == IR_SREM;
    struct ir_inst *x = translate_extended(t, inst, 0, is_signed),
                   *y = translate_extended(t, inst, 1, is_signed);

    if (y->type == IR_B64 && y->op != IR_CONST)
        return translate_refuse(t, "a 64-bit division", IR_B64);
    return ir_binary(&t->b, op, x, y);
}

static struct ir_inst *shift(struct translator *t, LLVMValueRef inst, enum ir_op op)
{
    struct ir_inst *x =
        op == IR_SHL ? translate_operand(t, inst, 0) : translate_extended(t, inst, 0, op == IR_SAR);

    return ir_binary(&t->b, op, x, ir_low(&t->b, translate_operand(t, inst, 1)));
}

/* Halves divide with correct rounding, for which a product with the inverse needs one Newton step. The
 * inverse of a half lies two ulps of a float or more from any tie, so the math unit's own is near enough. */
static struct ir_inst *refined_quotient(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    struct ir_inst *inverse = ir_unary(b, IR_RCP, y);

    if (x->op == IR_CONST && ir_real_value(x) == 1)
        return inverse;

    struct ir_inst *rough = ir_binary(b, IR_FMUL, x, inverse);
    struct ir_inst *rest = ir_fma(b, ir_unary(b, IR_FNEG, rough), y, x);
    struct ir_inst *better = ir_fma(b, rest, inverse, rough);

    return ir_select(b, ir_binary(b, IR_FLT, ir_dword(b, 0), ir_unary(b, IR_FABS, rest)), better, rough);
}

static struct ir_inst *real_division(struct translator *t, LLVMValueRef inst)
{
    struct ir_inst *x = translate_operand(t, inst, 0),
                   *y = translate_widened(t, translate_operand(t, inst, 1));

    if (x->type == IR_B64)
        return translate_refuse(t, "a division of doubles", IR_B64);
    if (x->type == IR_B16 && !(t->b.flags & IR_RELAXED))
        return translate_narrowed(t, refined_quotient(&t->b, translate_widened(t, x), y), IR_B16);
    return translate_narrowed(t, ir_binary(&t->b, IR_FDIV, translate_widened(t, x), y), x->type);
}

static struct ir_inst *integer_compare(struct translator *t, LLVMValueRef inst)
{
    static const struct {
        uint8_t op, first; /* Which operand goes first. */
        bool inverted;
    } forms[] = {
        [LLVMIntEQ] = {IR_EQ, 0, false},   [LLVMIntNE] = {IR_EQ, 0, true},
        [LLVMIntULT] = {IR_ULT, 0, false}, [LLVMIntUGE] = {IR_ULT, 0, true},
        [LLVMIntUGT] = {IR_ULT, 1, false}, [LLVMIntULE] = {IR_ULT, 1, true},
        [LLVMIntSLT] = {IR_SLT, 0, false}, [LLVMIntSGE] = {IR_SLT, 0, true},
        [LLVMIntSGT] = {IR_SLT, 1, false}, [LLVMIntSLE] = {IR_SLT, 1, true},
    };
    __auto_type form = forms[LLVMGetICmpPredicate(inst)];
    struct ir_inst *x = translate_extended(t, inst, form.first, form.op == IR_SLT);
    struct ir_inst *result =
        ir_binary(&t->b, form.op, x, translate_extended(t, inst, 1 - form.first, form.op == IR_SLT));

    return form.inverted ? ir_unary(&t->b, IR_NOT, result) : result;
}

/* A choice between the two sides of a narrow compare takes them as it has extended them, and so can be a
 * minimum. */
static struct ir_inst *as_compared(struct translator *t, LLVMValueRef select, unsigned index)
{
    LLVMValueRef test = LLVMGetOperand(select, 0), value = LLVMGetOperand(select, index);

    if (!LLVMIsAICmpInst(test) || translate_type(LLVMTypeOf(value)) != IR_B32 ||
        LLVMGetICmpPredicate(test) <= LLVMIntNE)
        return translate_operand(t, select, index);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef side = LLVMGetOperand(test, i);
        bool is_promoted = opcode_of(side) == LLVMZExt || opcode_of(side) == LLVMSExt;

        if (side == value)
            return translate_extended(t, select, index, LLVMGetICmpPredicate(test) >= LLVMIntSGT);
        if (is_promoted && LLVMGetOperand(side, 0) == value)
            return translate_extended(t, select, index, opcode_of(side) == LLVMSExt);
    }
    return translate_operand(t, select, index);
}

/* The test of order whose outcome `mask` has in each bit, or the opposite; otherwise NULL. */
static LLVMValueRef order_of_mask(LLVMValueRef mask)
{
    if (opcode_of(mask) == LLVMXor)
        mask = LLVMGetOperand(mask, 0);

    LLVMValueRef test = opcode_of(mask) == LLVMSExt ? LLVMIsAICmpInst(LLVMGetOperand(mask, 0)) : NULL;
    return test && LLVMGetICmpPredicate(test) > LLVMIntNE ? test : NULL;
}

static struct ir_inst *ordered_compare(struct ir_builder *b, LLVMRealPredicate predicate, struct ir_inst *x,
                                       struct ir_inst *y)
{
    struct ir_inst *first;

    switch (predicate) {
    case LLVMRealOEQ:
        return ir_binary(b, IR_FEQ, x, y);
    case LLVMRealOLT:
        return ir_binary(b, IR_FLT, x, y);
    case LLVMRealOLE:
        return ir_binary(b, IR_FLE, x, y);
    case LLVMRealOGT:
        return ir_binary(b, IR_FLT, y, x);
    case LLVMRealOGE:
        return ir_binary(b, IR_FLE, y, x);
    case LLVMRealONE:
        first = ir_binary(b, IR_FLT, x, y);
        return ir_binary(b, IR_OR, first, ir_binary(b, IR_FLT, y, x));
    case LLVMRealORD:
        first = ir_binary(b, IR_FEQ, x, x);
        return ir_binary(b, IR_AND, first, ir_binary(b, IR_FEQ, y, y));
    default:
        return ir_const(b->function, IR_BOOL, false);
    }
}

/* A predicate is a set of outcomes, one bit each, so one that allows NaNs is the opposite of the rest. */
static struct ir_inst *real_compare(struct translator *t, LLVMValueRef inst)
{
    LLVMRealPredicate predicate = LLVMGetFCmpPredicate(inst);
    struct ir_inst *x = translate_operand(t, inst, 0), *y = translate_operand(t, inst, 1);

    if (t->b.flags & IR_FINITE && (predicate == LLVMRealONE || predicate == LLVMRealUEQ))
        predicate ^= LLVMRealUNO;
    if (predicate & LLVMRealUNO)
        return ir_unary(&t->b, IR_NOT, ordered_compare(&t->b, predicate ^ LLVMRealPredicateTrue, x, y));
    return ordered_compare(&t->b, predicate, x, y);
}

static struct ir_inst *truncation(struct translator *t, struct ir_inst *x, enum ir_type type)
{
    struct ir_inst *dword = ir_low(&t->b, x);

    if (type != IR_BOOL)
        return dword;
    return ir_unary(&t->b, IR_NOT, ir_binary_imm(&t->b, IR_EQ, ir_binary_imm(&t->b, IR_AND, dword, 1), 0));
}

static struct ir_inst *extension(struct translator *t, LLVMValueRef inst, bool is_signed, enum ir_type type)
{
    return ir_extend(&t->b, is_signed, 32, type, translate_extended(t, inst, 0, is_signed));
}

/* Rounds to the neighbour with an odd last bit when inexact, so that a second rounding is still right. */
static struct ir_inst *to_float_rounding_odd(struct ir_builder *b, struct ir_inst *x)
{
    struct ir_inst *nearest = ir_convert(b, IR_F2F, IR_B32, x);
    struct ir_inst *wanted = ir_unary(b, IR_FABS, x);
    struct ir_inst *got = ir_unary(b, IR_FABS, ir_convert(b, IR_F2F, IR_B64, nearest));
    struct ir_inst *lower = ir_binary_imm(b, IR_ADD, nearest, UINT32_MAX);
    struct ir_inst *toward_zero = ir_select(b, ir_binary(b, IR_FLT, wanted, got), lower, nearest);
    struct ir_inst *odd = ir_binary_imm(b, IR_OR, toward_zero, 1);

    return ir_select(b, ir_binary(b, IR_FEQ, wanted, got), nearest, odd);
}

static struct ir_inst *real_conversion(struct translator *t, struct ir_inst *x, enum ir_type type)
{
    if (x->type == IR_B64 && type == IR_B16)
        x = to_float_rounding_odd(&t->b, x);
    return translate_narrowed(t, translate_widened(t, x), type);
}

/* Every integer that a half can reach is exact as a float. */
static struct ir_inst *from_integer(struct translator *t, LLVMValueRef inst, enum ir_op op, enum ir_type type)
{
    struct ir_inst *x = translate_extended(t, inst, 0, op == IR_S2F);

    return translate_narrowed(t, ir_convert(&t->b, op, MAX(type, IR_B32), x), type);
}

static struct ir_inst *to_integer(struct translator *t, struct ir_inst *x, enum ir_op op, enum ir_type type)
{
    struct ir_inst *result = ir_convert(&t->b, op, MAX(type, IR_B32), translate_widened(t, x));

    return type == IR_BOOL ? truncation(t, result, type) : result;
}

static struct ir_inst *pointer_value(struct translator *t, LLVMValueRef pointer, enum ir_type type)
{
    unsigned arg = translate_parameter(t, pointer);

    if (t->problem)
        return ir_const(t->b.function, type, 0);
    if (t->unit->kernel->args[arg].kind == CRULLER_ARG_LOCAL)
        return ir_extend(&t->b, false, 32, type,
                         ir_payload(&t->b, IR_B32, CRULLER_FIELD_LOCAL_OFFSET, arg, 0));
    return ir_convert(&t->b, IR_LOW, type, ir_payload(&t->b, IR_B64, CRULLER_FIELD_BUFFER_ADDRESS, arg, 0));
}

static struct ir_inst *cast(struct translator *t, LLVMValueRef inst, LLVMOpcode opcode, enum ir_type type)
{
    if (opcode == LLVMPtrToInt)
        return pointer_value(t, LLVMGetOperand(inst, 0), type);

    struct ir_inst *x = translate_operand(t, inst, 0);
    switch (opcode) {
    case LLVMTrunc:
        return truncation(t, x, type);
    case LLVMZExt:
    case LLVMSExt:
        return extension(t, inst, opcode == LLVMSExt, type);
    case LLVMFPToUI:
    case LLVMFPToSI:
        return to_integer(t, x, opcode == LLVMFPToUI ? IR_F2U : IR_F2S, type);
    case LLVMUIToFP:
    case LLVMSIToFP:
        return from_integer(t, inst, opcode == LLVMUIToFP ? IR_U2F : IR_S2F, type);
    case LLVMFPTrunc:
    case LLVMFPExt:
        return real_conversion(t, x, type);
    case LLVMBitCast:
        return x->type < type ? ir_extend(&t->b, false, 16, type, x) : ir_convert(&t->b, IR_LOW, type, x);
    case LLVMFreeze:
        return x->op == IR_UNDEF ? ir_const(t->b.function, type, 0) : x;
    case LLVMFNeg:
        return ir_unary(&t->b, IR_FNEG, x);
    default:
        return translate_refuse(t, "an instruction of an unknown kind", type);
    }
}

/* IR_OP_COUNT if no one operation stands for it. */
static enum ir_op binary_op(LLVMOpcode opcode)
{
    static const struct {
        uint8_t op;
        bool exists;
    } ops[] = {
        [LLVMAdd] = {IR_ADD, true},   [LLVMSub] = {IR_SUB, true},   [LLVMMul] = {IR_MUL, true},
        [LLVMAnd] = {IR_AND, true},   [LLVMOr] = {IR_OR, true},     [LLVMXor] = {IR_XOR, true},
        [LLVMFAdd] = {IR_FADD, true}, [LLVMFMul] = {IR_FMUL, true}, [LLVMUDiv] = {IR_UDIV, true},
        [LLVMSDiv] = {IR_SDIV, true}, [LLVMURem] = {IR_UREM, true}, [LLVMSRem] = {IR_SREM, true},
        [LLVMShl] = {IR_SHL, true},   [LLVMLShr] = {IR_SHR, true},  [LLVMAShr] = {IR_SAR, true},
    };

    return opcode < ARRAY_SIZE(ops) && ops[opcode].exists ? ops[opcode].op : IR_OP_COUNT;
}

static struct ir_inst *binary(struct translator *t, LLVMValueRef inst, enum ir_op op)
{
    if (ir_ops[op].classes & IR_DIVISION)
        return division(t, inst, op);
    if (ir_ops[op].classes & IR_SHIFT)
        return shift(t, inst, op);

    LLVMValueRef test = op == IR_AND ? order_of_mask(LLVMGetOperand(inst, 1)) : NULL;
    if (!test)
        return plain_binary(t, inst, op);

    /* Clang chooses between vectors by masks. Extended as the test has them, narrow lanes can be a minimum.
     */
    struct ir_inst *chosen = translate_extended(t, inst, 0, LLVMGetICmpPredicate(test) >= LLVMIntSGT);
    return ir_binary(&t->b, IR_AND, chosen, translate_operand(t, inst, 1));
}

struct ir_inst *translate_arithmetic(struct translator *t, LLVMValueRef inst)
{

    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    enum ir_op op = binary_op(opcode);
    enum ir_type type = translate_type(LLVMTypeOf(inst));
    struct ir_inst *x, *y;

    if (type == IR_VOID || type == IR_TUPLE)
        return translate_refuse(t, "an instruction that is not scalar", type);
    /* Addresses can share the rest of a sum. */
    if (op == IR_OR && type != IR_BOOL && LLVMGetIsDisjoint(inst) &&
        LLVMIsAConstantInt(LLVMGetOperand(inst, 1)))
        op = IR_ADD;
    if (op != IR_OP_COUNT)
        return binary(t, inst, op);

    switch (opcode) {
    case LLVMFSub:
        y = ir_unary(&t->b, IR_FNEG, translate_operand(t, inst, 1));
        return ir_binary(&t->b, IR_FADD, translate_operand(t, inst, 0), y);
    case LLVMFDiv:
        return real_division(t, inst);
    case LLVMICmp:
        return integer_compare(t, inst);
    case LLVMFCmp:
        return real_compare(t, inst);
    case LLVMSelect:
        x = as_compared(t, inst, 1);
        y = as_compared(t, inst, 2);
        return ir_select(&t->b, translate_operand(t, inst, 0), x, y);
    default:
        return cast(t, inst, opcode, type);
    }
}

/* Types, constants and parameters. */
#include "ir/build/rewrite.h"
#include "ir/llvm/translator.h"

struct ir_inst *translate_refuse(struct translator *t, const char *problem, enum ir_type type)
{
    if (!t->problem)
        t->problem = problem;
    return ir_const(t->b.function, type == IR_VOID || type == IR_TUPLE ? IR_B32 : type, 0);
}

enum ir_type translate_type(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type) == 1 ? IR_BOOL : LLVMGetIntTypeWidth(type) <= 32 ? IR_B32 : IR_B64;
    case LLVMHalfTypeKind:
        return IR_B16;
    case LLVMFloatTypeKind:
        return IR_B32;
    case LLVMDoubleTypeKind:
        return IR_B64;
    case LLVMVectorTypeKind:
        return IR_TUPLE;
    default:
        return IR_VOID;
    }
}

/* A NaN's bits are cut from the double by hand, since converting would make a signalling one quiet. */
static struct ir_inst *real_constant(struct translator *t, LLVMValueRef value, enum ir_type type)
{
    LLVMBool loses_info;
    union {
        double real;
        uint64_t bits;
    } wide = {LLVMConstRealGetDouble(value, &loses_info)};

    if (type == IR_B64 || !__builtin_isnan(wide.real))
        return ir_real_const(t->b.function, type, wide.real);

    unsigned bits = ir_bits(type), fraction = type == IR_B32 ? 23 : 10;
    uint64_t sign = wide.bits >> 63 << (bits - 1);
    return ir_const(t->b.function, type, sign | (wide.bits >> (52 - fraction) & low_mask(bits - 1)));
}

struct ir_inst *translate_value(struct translator *t, LLVMValueRef value)
{
    struct ir_inst *known = map_get(&t->values, value);

    if (known)
        return known;

    enum ir_type type = translate_type(LLVMTypeOf(value));
    if (type == IR_VOID || type == IR_TUPLE)
        return translate_refuse(t, "an operand that is not a scalar", type);

    switch (LLVMGetValueKind(value)) {
    case LLVMConstantIntValueKind:
        return ir_const(t->b.function, type, LLVMConstIntGetSExtValue(value));
    case LLVMConstantFPValueKind:
        return real_constant(t, value, type);
    case LLVMUndefValueValueKind:
    case LLVMPoisonValueValueKind:
        return type == IR_BOOL ? ir_const(t->b.function, type, 0)
                               : ir_leaf(t->b.function, &(struct ir_inst){.op = IR_UNDEF, .type = type});
    case LLVMArgumentValueKind:
        return ir_payload(&t->b, type, CRULLER_FIELD_VALUE, translate_parameter(t, value), 0);
    default:
        return translate_refuse(t, "an operand of an unknown kind", type);
    }
}

struct ir_inst *translate_operand(struct translator *t, LLVMValueRef inst, unsigned index)
{
    return translate_value(t, LLVMGetOperand(inst, index));
}

struct ir_inst *translate_extended(struct translator *t, LLVMValueRef inst, unsigned index, bool is_signed)
{
    struct ir_inst *x = translate_operand(t, inst, index);
    unsigned bits = integer_bits(LLVMGetOperand(inst, index));

    if (bits == 1)
        return ir_select(&t->b, x, ir_dword(&t->b, is_signed ? UINT32_MAX : 1), ir_dword(&t->b, 0));
    return bits < 32 ? ir_extend(&t->b, is_signed, bits, IR_B32, x) : x;
}

unsigned translate_literal(struct translator *t, LLVMValueRef inst, unsigned index)
{
    struct ir_inst *x = translate_operand(t, inst, index);

    if (x->op != IR_CONST)
        x = translate_refuse(t, "a variable where a literal is needed", IR_B32);
    return x->value;
}

unsigned translate_parameter(struct translator *t, LLVMValueRef value)
{
    uintptr_t position = (uintptr_t)map_get(&t->parameters, value);

    if (!position)
        translate_refuse(t, "a pointer, image or sampler that is not one of the kernel's arguments", IR_B32);
    return position ? position - 1 : 0;
}

struct ir_inst *translate_widened(struct translator *t, struct ir_inst *x)
{
    return x->type == IR_B16 ? ir_convert(&t->b, IR_F2F, IR_B32, x) : x;
}

struct ir_inst *translate_narrowed(struct translator *t, struct ir_inst *x, enum ir_type type)
{
    return x->type == type ? x : ir_convert(&t->b, IR_F2F, type, x);
}

/* Identities of floating-point arithmetic. All are exact, unless the instruction's flags allow more. */
#include <math.h>

#include "ir/analysis/range.h"
#include "ir/build/rewrite.h"

static bool is_real(const struct ir_inst *x, double value)
{
    return x->op == IR_CONST && ir_real_value(x) == value;
}

static bool adds_nothing(const struct ir_builder *b, const struct ir_inst *x)
{
    return is_real(x, 0) && (x->value || b->flags & IR_FINITE);
}

static struct ir_inst *rewrite_add(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (adds_nothing(b, y))
        return x;
    if (y->op == IR_CONST && ir_is_with_const(x, IR_FADD) && b->flags & x->flags & IR_RELAXED)
        return ir_binary(b, IR_FADD, x->src[0], ir_binary(b, IR_FADD, x->src[1], y));
    return NULL;
}

static struct ir_inst *rewrite_mul(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (is_real(y, 1))
        return x;
    if (is_real(y, 0) && b->flags & IR_FINITE)
        return y;
    /* Signs come outermost, where they are mostly free, so that x and -x can share the rest. */
    if (x->op == IR_FNEG)
        return ir_unary(b, IR_FNEG, ir_binary(b, IR_FMUL, x->src[0], y));
    if (y->op == IR_FNEG || (y->op == IR_CONST && ir_real_value(y) < 0))
        return ir_unary(b, IR_FNEG, ir_binary(b, IR_FMUL, x, ir_unary(b, IR_FNEG, y)));
    if (y->op == IR_CONST && ir_is_with_const(x, IR_FMUL) && b->flags & x->flags & IR_RELAXED) {
        struct ir_inst *product = ir_binary(b, IR_FMUL, x->src[1], y);

        return isnormal(ir_real_value(product)) ? ir_binary(b, IR_FMUL, x->src[0], product) : NULL;
    }
    return NULL;
}

static struct ir_inst *rewrite_fma(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y,
                                   struct ir_inst *z)
{
    if (is_real(y, 1) || is_real(y, -1) || (is_real(y, 0) && b->flags & IR_FINITE))
        return ir_binary(b, IR_FADD, ir_binary(b, IR_FMUL, x, y), z);
    if (x->op == IR_CONST && y->op == IR_CONST && b->flags & IR_CONTRACT)
        return ir_binary(b, IR_FADD, ir_binary(b, IR_FMUL, x, y), z);
    return adds_nothing(b, z) ? ir_binary(b, IR_FMUL, x, y) : NULL;
}

static bool has_exact_reciprocal(const struct ir_inst *x)
{
    int exponent;

    return x->op == IR_CONST && fabs(frexp(ir_real_value(x), &exponent)) == 0.5 &&
           exponent * exponent < (x->type == IR_B16 ? 14 * 14 : 126 * 126);
}

/* With the reciprocal in two parts, an exact quotient stays exact. They have one sign, for infinities and
 * zeros. */
static struct ir_inst *divide_by_const(struct ir_builder *b, struct ir_inst *x, double divisor)
{
    double inverse = 1 / divisor;
    float high = (float)inverse;

    high = fabs((double)high) > fabs(inverse) ? nextafterf(high, 0) : high;
    b->flags = 0;

    struct ir_inst *small =
        ir_binary(b, IR_FMUL, x, ir_real_const(b->function, IR_B32, inverse - (double)high));
    return ir_fma(b, x, ir_real_const(b->function, IR_B32, high), small);
}

static struct ir_inst *rewrite_div(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (b->flags & IR_RELAXED || has_exact_reciprocal(y))
        return ir_binary(b, IR_FMUL, x, ir_unary(b, IR_RCP, y));
    if (y->op == IR_CONST && y->type == IR_B32 && fabs(ir_real_value(y)) > 0x1p-60 &&
        fabs(ir_real_value(y)) < 0x1p60)
        return divide_by_const(b, x, ir_real_value(y));
    return NULL;
}

static struct ir_inst *rewrite_relaxed_reciprocal(struct ir_builder *b, struct ir_inst *x)
{
    if (x->op == IR_RCP && x->flags & IR_RELAXED)
        return x->src[0];
    return x->op == IR_SQRT ? ir_unary(b, IR_RSQRT, x->src[0]) : NULL;
}

/* min(max(x, 0), 1) sends a NaN to 0, as saturation does; the other order sends it to 1. */
static struct ir_inst *rewrite_clamp(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                     struct ir_inst *y)
{
    if (x == y)
        return x;
    if (op == IR_FMIN && is_real(y, 1) && x->op == IR_FMAX && ir_is_const(x->src[1], 0))
        return ir_unary(b, IR_SATURATE, x->src[0]);
    if (op == IR_FMAX && ir_is_const(y, 0) && x->op == IR_FMIN && is_real(x->src[1], 1) &&
        b->flags & IR_FINITE)
        return ir_unary(b, IR_SATURATE, x->src[0]);
    return NULL;
}

struct ir_inst *ir_exactly_narrowed(struct ir_function *function, struct ir_inst *x, enum ir_type type)
{
    if (x->op == IR_F2F && x->src[0]->type == type)
        return x->src[0];
    if (x->op != IR_CONST)
        return NULL;

    /* The narrow type's denormals may be flushed. */
    struct ir_inst *narrow = ir_real_const(function, type, ir_real_value(x));
    double magnitude = fabs(ir_real_value(narrow));
    bool is_denormal = magnitude > 0 && magnitude < (type == IR_B16 ? 0x1p-14 : 0x1p-126);
    return ir_real_value(narrow) == ir_real_value(x) && !is_denormal ? narrow : NULL;
}

/* As in `x * 0.5`, where the constant makes doubles of floats. The wide type has over twice the precision, so
 * rounding twice gives what rounding once does. */
static struct ir_inst *compute_narrow(struct ir_builder *b, enum ir_type type, const struct ir_inst *wide)
{
    struct ir_inst *operands[2];

    if (wide->op != IR_FADD && wide->op != IR_FMUL && wide->op != IR_FMIN && wide->op != IR_FMAX)
        return NULL;
    for (unsigned i = 0; i < 2; i++) {
        bool is_negated = wide->src[i]->op == IR_FNEG;

        operands[i] =
            ir_exactly_narrowed(b->function, is_negated ? wide->src[i]->src[0] : wide->src[i], type);
        if (!operands[i])
            return NULL;
    }
    for (unsigned i = 0; i < 2; i++)
        if (wide->src[i]->op == IR_FNEG)
            operands[i] = ir_unary(b, IR_FNEG, operands[i]);
    b->flags = wide->flags;
    return ir_binary(b, wide->op, operands[0], operands[1]);
}

/* As in `x > 0 ? x : 0.0`. */
static struct ir_inst *select_narrow(struct ir_builder *b, enum ir_type type, const struct ir_inst *wide)
{
    struct ir_inst *when_true = ir_exactly_narrowed(b->function, wide->src[1], type);
    struct ir_inst *when_false = ir_exactly_narrowed(b->function, wide->src[2], type);

    return when_true && when_false ? ir_select(b, wide->src[0], when_true, when_false) : NULL;
}

static struct ir_inst *rewrite_conversion(struct ir_builder *b, enum ir_type type, struct ir_inst *x)
{
    if (x->type < type)
        return NULL;
    if (x->op == IR_SELECT)
        return select_narrow(b, type, x);
    /* A double holds any dword exactly. */
    if ((x->op == IR_S2F || x->op == IR_U2F) && x->type == IR_B64 && x->src[0]->type == IR_B32)
        return ir_convert(b, x->op, type, x->src[0]);
    if (x->op == IR_FNEG || x->op == IR_FABS) {
        struct ir_inst *magnitude = rewrite_conversion(b, type, x->src[0]);

        return magnitude ? ir_unary(b, x->op, magnitude) : NULL;
    }
    return x->op == IR_F2F && x->src[0]->type == type ? x->src[0] : compute_narrow(b, type, x);
}

static struct ir_inst *convert_from_dword(struct ir_builder *b, const struct ir_inst *inst, struct ir_inst *x)
{
    if (x->type != IR_B64)
        return NULL;
    if (x->op == IR_SEXT && inst->op == IR_S2F)
        return ir_convert(b, IR_S2F, inst->type, x->src[0]);
    return ir_fits(x, 32) ? ir_convert(b, IR_U2F, inst->type, ir_low(b, x)) : NULL;
}

struct ir_inst *ir_rewrite_float(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_inst *x = inst->src[0], *y = inst->src_count > 1 ? inst->src[1] : NULL;

    switch (inst->op) {
    case IR_FADD:
        return rewrite_add(b, x, y);
    case IR_FMUL:
        return rewrite_mul(b, x, y);
    case IR_FMA:
        return rewrite_fma(b, x, y, inst->src[2]);
    case IR_FDIV:
        return rewrite_div(b, x, y);
    case IR_FMIN:
    case IR_FMAX:
        return rewrite_clamp(b, inst->op, x, y);
    case IR_FNEG:
        return x->op == IR_FNEG ? x->src[0] : NULL;
    case IR_FABS:
        return x->op == IR_FNEG || x->op == IR_FABS ? ir_unary(b, IR_FABS, x->src[0]) : NULL;
    case IR_SATURATE:
        return x->op == IR_SATURATE ? x : NULL;
    case IR_RCP:
        return inst->flags & IR_RELAXED ? rewrite_relaxed_reciprocal(b, x) : NULL;
    case IR_F2F:
        return rewrite_conversion(b, inst->type, x);
    case IR_F2U:
    case IR_F2S:
        return x->op == IR_F2F && x->type == IR_B64 ? ir_convert(b, inst->op, inst->type, x->src[0]) : NULL;
    case IR_U2F:
    case IR_S2F:
        return convert_from_dword(b, inst, x);
    default:
        return NULL;
    }
}

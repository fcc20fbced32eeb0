/* Floating-point operations. A double has so many more bits than a float or a half that one operation in
 * double precision, rounded again, is still correctly rounded. */
#include <math.h>

#include "sim/eu/interpret.h"
#include "sim/eu/operands.h"

/* The widest of the operands' types, in which the operation is done. */
static enum gen_type execution_type(const struct gen_inst *inst)
{
    enum gen_type type = gen_types[inst->dst.type].is_float ? inst->dst.type : GEN_HF;

    for (unsigned i = 0; i < gen_source_count(inst); i++)
        if (gen_types[eu_element_type(&inst->src[i])].size > gen_types[type].size)
            type = eu_element_type(&inst->src[i]);
    return type;
}

static double rounded(enum gen_type type, double value)
{
    return real_from_bits(type, real_to_bits(type, value));
}

static double multiply_add(enum gen_type type, double a, double b, double addend)
{
    return type == GEN_F ? fmaf(a, b, addend) : fma(a, b, addend);
}

/* As a minimum or maximum compares: a NaN loses. */
static bool holds_despite_nan(enum gen_cond cond, double a, double b)
{
    return (isnan(b) && (cond == GEN_COND_LT || cond == GEN_COND_GE)) || EU_HOLDS(cond, a, b);
}

static bool passes_on_signalling_nans(const struct eu_thread *thread, const struct gen_inst *inst)
{
    return sim_options()->device->min_max_signals && !(thread->flushed_types >> inst->src[0].type & 1);
}

static double extreme(const struct eu_thread *thread, const struct gen_inst *inst, const double raw[2],
                      const double flushed[2])
{
    if ((issignaling(raw[0]) || issignaling(raw[1])) && passes_on_signalling_nans(thread, inst))
        return NAN;

    const double *choices = sim_options()->device->has_float_denormals ? raw : flushed; /* Gen7 flushes it. */
    return choices[!holds_despite_nan(inst->cond, flushed[0], flushed[1])];
}

static double compute(const struct eu_thread *thread, const struct gen_inst *inst, enum gen_type type,
                      const double src[3], double accumulator)
{
    double a = src[0], b = src[1], c = src[2];

    switch (inst->op) {
    case GEN_ADD:
        return a + b;
    case GEN_MUL:
        return a * b;
    case GEN_MAD:
        return multiply_add(type, b, c, a);
    case GEN_MAC:
        return multiply_add(type, a, b, accumulator);
    case GEN_LRP:
        return multiply_add(type, a, b, rounded(type, rounded(type, 1 - a) * c));
    case GEN_FRC:
        return a - floor(a);
    case GEN_RNDU:
        return ceil(a);
    case GEN_RNDD:
        return floor(a);
    case GEN_RNDE:
        return roundeven(a);
    case GEN_RNDZ:
        return trunc(a);
    case GEN_MATH:
        eu_suspend_rounding(thread);
        a = rounded(type, eu_math(inst->math, type, a, b));
        eu_resume_rounding(thread);
        return a;
    default:
        eu_stop(thread, "this instruction is not modelled");
    }
}

void eu_compute_real(struct eu_thread *thread, const struct gen_inst *inst, unsigned index,
                     struct eu_real_lane *lane)
{
    double src[3];

    for (unsigned i = 0; i < ARRAY_SIZE(src); i++)
        src[i] = eu_flushed(thread, eu_element_type(&inst->src[i]), lane->src[i]);

    /* Moves, conversions and selects pass denormals through. */
    if (inst->op == GEN_MOV || inst->op == GEN_SMOV) {
        lane->result = lane->src[0];
    } else if (inst->op == GEN_SEL) {
        lane->result = inst->cond ? extreme(thread, inst, lane->src, src) : lane->src[!lane->flag];
    } else if (inst->op == GEN_CSEL) {
        lane->result = lane->src[!EU_HOLDS(inst->cond, src[2], 0)];
    } else if (inst->op == GEN_CMP) {
        lane->flag = EU_HOLDS(inst->cond, src[0], src[1]);
    } else if (inst->op == GEN_CMPN) {
        lane->flag = holds_despite_nan(inst->cond, src[0], src[1]);
    } else if (is_macro(inst)) {
        eu_compute_macro(thread, inst, index, lane);
    } else {
        enum gen_type type = execution_type(inst);
        double result = compute(thread, inst, type, src, eu_flushed(thread, type, lane->accumulator));

        lane->result = eu_flushed(thread, type, rounded(type, result));
    }
}

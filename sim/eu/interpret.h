/* The meaning of every arithmetic instruction, a lane at a time. The vector steps are a faster way to the
 * same results for the common ones. */
#pragma once

#include <math.h>

#include "sim/eu/kernel.h"
#include "sim/eu/number.h"

eu_handler eu_interpret;

/* Stops the simulator if the address register puts the source's region where it may not lie. */
void eu_check_indirect_source(const struct eu_thread *thread, const struct gen_inst *inst,
                              const struct gen_operand *src);

/* A move within the general registers that changes no bit, as private arrays and shuffles use. */
bool eu_is_indirect_copy(const struct gen_inst *inst);
eu_handler eu_copy_indirect;

/* One lane of an instruction. The sources' modifiers have been applied. */
struct eu_integer_lane {
    wide src[3], accumulator; /* The accumulator is in and out. */
    wide result, remainder;
    bool flag;
};

struct eu_real_lane {
    double src[3], accumulator;
    double result;
    bool flag;
};

/* A select's `flag` comes in as its predicate. A comparison gives only `flag`. */
void eu_compute_integer(const struct eu_thread *thread, const struct gen_inst *inst,
                        struct eu_integer_lane *lane);
void eu_compute_real(struct eu_thread *thread, const struct gen_inst *inst, unsigned index,
                     struct eu_real_lane *lane);

/* The math unit's approximations, before rounding to `type`. */
double eu_math(enum gen_math function, enum gen_type type, double a, double b);

/* madm, invm and rsqrtm: the steps of correctly rounded division and square root. */
void eu_compute_macro(struct eu_thread *thread, const struct gen_inst *inst, unsigned index,
                      struct eu_real_lane *lane);

static inline double eu_flushed(const struct eu_thread *thread, enum gen_type type, double value)
{
    return thread->flushed_types >> type & 1 && fabs(value) < real_smallest_normal(type) ? copysign(0, value)
                                                                                         : value;
}

static inline bool eu_is_comparison(const struct gen_inst *inst)
{
    return inst->op == GEN_CMP || inst->op == GEN_CMPN;
}

/* It keeps every bit, even of a signalling NaN: on Gen11 Intel's compiler moves integers as floats. */
static inline bool eu_is_raw_move(const struct gen_inst *inst)
{
    const struct gen_operand *src = &inst->src[0];

    return inst->op == GEN_MOV && inst->dst.type == src->type && !src->negate && !src->abs &&
           !inst->saturate && !inst->cond && !inst->acc_write;
}

/* Whether a negated source has its bits inverted instead. */
static inline bool eu_inverts(const struct gen_inst *inst)
{
    return has_property(inst, GEN_OP_LOGIC) && sim_options()->device->has_logic_inversion;
}

/* Whether only the low word of the second factor counts. */
static inline bool eu_is_short_multiply(const struct gen_inst *inst)
{
    return is_dword_multiply(inst) && sim_options()->device->has_short_multiply;
}

/* Gen11's mach without an accumulator write, which later chips call macl. */
static inline bool eu_is_low_mach(const struct gen_inst *inst)
{
    return inst->op == GEN_MACH && !inst->acc_write && sim_options()->device->has_low_mach;
}

/* Whether `a COND b` holds, for numbers of any type. */
#define EU_HOLDS(cond, a, b)          \
    ((cond) == GEN_COND_EQ   ? a == b \
     : (cond) == GEN_COND_NE ? a != b \
     : (cond) == GEN_COND_GT ? a > b  \
     : (cond) == GEN_COND_GE ? a >= b \
     : (cond) == GEN_COND_LT ? a < b  \
     : (cond) == GEN_COND_LE ? a <= b \
                             : (cond) == GEN_COND_UNORDERED && isunordered((double)a, (double)b))

/* Reads an instruction's sources, converts its results, and writes them. */
#include "sim/eu/interpret.h"

#include <math.h>

#include "hw/isa/rules.h"
#include "sim/eu/operands.h"

/* Nothing is written until every lane has read its sources, even across two registers: the code of
 * Intel's compiler depends on it. */
struct results {
    uint64_t destination[EU_MAX_LANES], accumulator[EU_MAX_LANES], remainder[EU_MAX_LANES];
    uint32_t flags;
};

struct execution {
    struct eu_thread *thread;
    const struct gen_inst *inst;
    unsigned sources, properties;
    uint32_t predicate;
    struct gen_operand accumulator;
    uint64_t elements[3][EU_MAX_LANES], accumulator_elements[EU_MAX_LANES];
    struct results results;
};

static bool is_integer_accumulator(const struct gen_operand *operand)
{
    return is_arf(operand, GEN_ARF_ACC) && !gen_types[operand->type].is_float;
}

static wide read_integer(const struct execution *e, const struct gen_operand *operand, uint64_t bits)
{
    wide value = integer_from_bits(is_integer_accumulator(operand) ? GEN_Q : eu_element_type(operand), bits);

    if (operand->abs && value < 0)
        value = -value;
    if (!operand->negate)
        return value;
    return eu_inverts(e->inst) ? ~value : -value;
}

static double read_real(const struct gen_operand *operand, uint64_t bits)
{
    double value = real_from_bits(eu_element_type(operand), bits);

    if (operand->abs)
        value = fabs(value);
    return operand->negate ? -value : value;
}

static double saturate_real(double value)
{
    return value > 0 ? MIN(value, 1) : 0;
}

/* A condition looks at the value as it is stored. */
static bool test_result(const struct execution *e, uint64_t bits, bool has_overflowed)
{
    const struct gen_inst *inst = e->inst;

    if (inst->cond == GEN_COND_OVERFLOW)
        return has_overflowed;
    if (gen_types[inst->dst.type].is_float) {
        double value = eu_flushed(e->thread, inst->dst.type, real_from_bits(inst->dst.type, bits));
        return EU_HOLDS(inst->cond, value, 0);
    }

    wide value = integer_from_bits(inst->dst.type, bits);
    return EU_HOLDS(inst->cond, value, 0);
}

static void finish_lane(struct execution *e, unsigned index, uint64_t bits, bool flag, bool has_overflowed)
{
    if (eu_is_comparison(e->inst))
        bits = flag ? UINT64_MAX : 0;
    else if (e->inst->cond)
        flag = test_result(e, bits, has_overflowed);
    e->results.destination[index] = bits;
    e->results.flags |= (uint32_t)flag << index;
}

static void run_integer_lane(struct execution *e, unsigned index)
{
    const struct gen_inst *inst = e->inst;
    enum gen_type type = inst->dst.type;
    struct eu_integer_lane lane = {.flag = e->predicate >> index & 1};

    for (unsigned i = 0; i < e->sources; i++)
        lane.src[i] = read_integer(e, &inst->src[i], e->elements[i][index]);
    if (e->properties & GEN_OP_READS_ACC)
        lane.accumulator = read_integer(e, &e->accumulator, e->accumulator_elements[index]);
    eu_compute_integer(e->thread, inst, &lane);

    uint64_t bits = lane.result;
    bool fits = true;
    if (gen_types[type].is_float) {
        bits = real_from_integer(type, inst->saturate ? lane.result > 0 : lane.result);
        lane.accumulator = bits;
    } else if (inst->saturate || inst->cond == GEN_COND_OVERFLOW) {
        fits = integer_saturate(type, lane.result) == lane.result;
        bits = inst->saturate ? integer_saturate(type, lane.result) : lane.result;
    }
    e->results.accumulator[index] = lane.accumulator;
    e->results.remainder[index] = lane.remainder;
    finish_lane(e, index, bits, lane.flag, !fits);
}

static void run_real_lane(struct execution *e, unsigned index)
{
    const struct gen_inst *inst = e->inst;
    enum gen_type type = inst->dst.type;
    struct eu_real_lane lane = {.flag = e->predicate >> index & 1};

    for (unsigned i = 0; i < e->sources; i++)
        lane.src[i] = read_real(&inst->src[i], e->elements[i][index]);
    if (e->properties & GEN_OP_READS_ACC)
        lane.accumulator = read_real(&e->accumulator, e->accumulator_elements[index]);
    eu_compute_real(e->thread, inst, index, &lane);

    uint64_t bits = gen_types[type].is_float
                        ? real_to_bits(type, inst->saturate ? saturate_real(lane.result) : lane.result)
                        : (uint64_t)real_to_integer(type, lane.result);
    if (eu_is_raw_move(inst))
        bits = e->elements[0][index];
    e->results.accumulator[index] = bits;
    finish_lane(e, index, bits, lane.flag, isinf(lane.result));
}

static void write_results(struct execution *e, const struct eu_mask *mask, uint32_t enabled)
{
    const struct gen_inst *inst = e->inst;
    struct gen_operand destination = eu_as_source(&inst->dst);

    if (is_arf(&destination, GEN_ARF_CE) ||
        (is_arf(&destination, GEN_ARF_STATE) && !sets_local_offset(sim_options()->device, inst)))
        eu_stop(e->thread, "writing this architecture register is not modelled");
    if (!is_null(&destination))
        eu_write_elements(e->thread, &destination, enabled, e->results.destination);
    if (inst->op == GEN_MATH && inst->math == GEN_MATH_IDIV) {
        destination.nr++;
        eu_write_elements(e->thread, &destination, enabled, e->results.remainder);
    }
    if (inst->acc_write)
        eu_write_elements(e->thread, &e->accumulator, enabled, e->results.accumulator);
    if (writes_flag(inst))
        eu_write_flag(e->thread, eu_flag_of(inst), mask, enabled, e->results.flags);
    if (is_arf(&destination, GEN_ARF_CONTROL))
        eu_apply_control(e->thread);
}

static void read_clock(struct eu_thread *thread)
{
    uint64_t cycles = thread->accesses ? thread->issued_at
                                       : sim_nanoseconds() * sim_options()->device->max_clock_mhz / 1000;

    memcpy(thread->timestamp, &cycles, sizeof(cycles));
}

const struct eu_step *eu_interpret(struct eu_thread *thread, const struct eu_step *step)
{
    const struct gen_inst *inst = &step->inst->gen;
    uint32_t enabled =
        inst->op == GEN_SEL ? eu_channels(thread, &step->mask) : eu_enabled(thread, &step->mask);
    bool is_real = gen_types[inst->src[0].type].is_float;
    struct execution e;

    e.thread = thread;
    e.inst = inst;
    e.sources = gen_source_count(inst);
    e.properties = gen_opcodes[inst->op].properties;
    e.predicate = eu_predicate(thread, &step->mask);
    e.accumulator = eu_implicit_accumulator(inst);
    e.results.flags = 0;
    thread->inst = step->inst;

    /* The second source of a scattered move is a mask of lanes. */
    if (inst->op == GEN_SMOV && inst->src[1].file != GEN_IMM)
        eu_stop(thread, "a mask in a register is not modelled");
    if (inst->op == GEN_SMOV) {
        enabled &= inst->src[1].imm;
        e.sources = 1;
    }
    if (is_arf(&inst->src[0], GEN_ARF_TIMESTAMP))
        read_clock(thread);
    for (unsigned i = 0; i < e.sources; i++) {
        if (enabled)
            eu_check_indirect_source(thread, inst, &inst->src[i]);
        eu_read_elements(thread, &inst->src[i], enabled, e.elements[i]);
    }
    if (e.properties & GEN_OP_READS_ACC)
        eu_read_elements(thread, &e.accumulator, enabled, e.accumulator_elements);

    eu_foreach_lane (lane, enabled) {
        if (is_real)
            run_real_lane(&e, lane);
        else
            run_integer_lane(&e, lane);
    }
    write_results(&e, &step->mask, enabled);
    return step + 1;
}

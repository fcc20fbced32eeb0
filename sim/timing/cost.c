#include "sim/timing/cost.h"

#include "hw/messages.h"
#include "sim/eu/interpret.h"
#include "sim/eu/operands.h"

enum { FLAG_BYTES = 4 };

static void add_entries(struct entries *entries, unsigned first, unsigned count, unsigned limit)
{
    for (unsigned entry = first; entry < MIN(first + count, limit); entry++)
        if (!memchr(entries->items, entry, entries->count))
            entries->items[entries->count++] = entry;
}

static void pad_entries(struct entries *entries)
{
    for (; entries->count % ENTRY_GROUP; entries->count++)
        entries->items[entries->count] = entries->items[entries->count - 1];
}

static bool is_gathered(const struct gen_operand *source)
{
    return source->indirect && source->vstride == GEN_VXH;
}

/* From the first byte of a source to its last. */
static unsigned span_of(const struct gen_inst *inst, const struct gen_operand *source)
{
    unsigned width = MAX(source->width, 1), last = inst->exec_size - 1;
    unsigned rows = is_gathered(source) ? 0 : last / width * source->vstride;

    return (rows + last % width * source->hstride + 1) * element_size(source);
}

static void add_bytes(struct entries *entries, unsigned start, unsigned bytes, unsigned base, unsigned limit)
{
    unsigned first = start / GEN_GRF_BYTES;

    add_entries(entries, base + first, (start + bytes - 1) / GEN_GRF_BYTES - first + 1, limit);
}

/* `operand` has a source's region. */
static void add_operand(struct cost *cost, struct entries *entries, const struct gen_inst *inst,
                        const struct gen_operand *operand, const uint16_t *a0)
{
    unsigned bytes = span_of(inst, operand), number = operand->nr & 0xf;

    if (operand->indirect) {
        unsigned rows = is_gathered(operand) ? inst->exec_size / operand->width : 1;

        cost->is_dynamic = true;
        for (unsigned i = operand->address; i < MIN(operand->address + rows, ADDRESS_REGISTERS); i++)
            add_bytes(entries, (uint16_t)(a0[i] + operand->address_offset), bytes, 0, GEN_GRF_COUNT);
    } else if (operand->file == GEN_GRF) {
        add_bytes(entries, operand->nr * GEN_GRF_BYTES + operand->byte, bytes, 0, GEN_GRF_COUNT);
    } else if (is_arf(operand, GEN_ARF_ACC)) {
        add_bytes(entries, number * GEN_GRF_BYTES + operand->byte, bytes, ENTRY_ACCUMULATORS, ENTRY_ADDRESS);
    } else if (is_arf(operand, GEN_ARF_FLAG)) {
        add_entries(entries, ENTRY_FLAGS + number * FLAG_BYTES + operand->byte, bytes, ENTRY_ACCUMULATORS);
    } else if (is_arf(operand, GEN_ARF_ADDRESS)) {
        add_entries(entries, ENTRY_ADDRESS, 1, ENTRY_COUNT);
    }
}

static void add_flag(struct entries *entries, const struct gen_inst *inst)
{
    add_entries(entries, ENTRY_FLAGS + inst->flag * sizeof(uint16_t) + inst->first_channel / 8,
                div_round_up(inst->exec_size, 8), ENTRY_ACCUMULATORS);
}

static void add_operands(struct cost *cost, const struct gen_inst *inst, const uint16_t *a0)
{
    struct gen_operand destination = eu_as_source(&inst->dst), accumulator = eu_implicit_accumulator(inst);

    for (unsigned i = 0; i < gen_source_count(inst); i++)
        add_operand(cost, &cost->reads, inst, &inst->src[i], a0);
    if (has_property(inst, GEN_OP_READS_ACC))
        add_operand(cost, &cost->reads, inst, &accumulator, a0);

    add_operand(cost, &cost->writes, inst, &destination, a0);
    if (inst->acc_write)
        add_operand(cost, &cost->writes, inst, &accumulator, a0);
    if (writes_flag(inst))
        add_flag(&cost->writes, inst);
}

/* Words run at twice the rate of dwords only when packed. Two-source instructions lose that to a scalar. */
static unsigned lane_bytes(const struct gen_inst *inst)
{
    unsigned bytes = sizeof(uint16_t);

    for (unsigned i = 0; i < gen_source_count(inst); i++) {
        const struct gen_operand *source = &inst->src[i];
        unsigned size = gen_types[eu_element_type(source)].size;

        if (source->file != GEN_IMM && (span_of(inst, source) > inst->exec_size * sizeof(uint16_t) ||
                                        (is_scalar(source) && gen_source_count(inst) == 2)))
            size = MAX(size, sizeof(uint32_t));
        bytes = MAX(bytes, size);
    }
    return bytes;
}

static unsigned passes_of(const struct gen_inst *inst)
{
    unsigned written = is_null(&inst->dst) ? 0 : destination_stride(&inst->dst) * element_size(&inst->dst);
    unsigned passes = div_round_up(inst->exec_size * MAX(lane_bytes(inst), written), GEN_GRF_BYTES);

    return is_gathered(&inst->src[0]) ? MAX(passes, inst->exec_size / inst->src[0].width) : passes;
}

/* Even and odd registers are two banks. A register named twice, or a scalar, is read only once. That
 * doubles conflict only once is fitted to the row for double fma. */
static unsigned conflicts_of(const struct gen_inst *inst, unsigned passes)
{
    const struct gen_operand *src = inst->src;

    if (form_of(inst) != GEN_FORM_TERNARY || (src[1].nr ^ src[2].nr) & 1 || src[1].nr == src[2].nr ||
        src[0].nr == src[1].nr || src[0].nr == src[2].nr)
        return 0;
    return is_scalar(&src[1]) || is_scalar(&src[2]) || src[1].type == GEN_DF ? 1 : passes;
}

static bool has_type(const struct gen_inst *inst, enum gen_type type)
{
    for (unsigned i = 0; i < gen_source_count(inst); i++)
        if (inst->src[i].type == type)
            return true;
    return inst->dst.type == type;
}

static bool is_dword(const struct gen_operand *operand)
{
    return operand->type == GEN_D || operand->type == GEN_UD;
}

struct rate {
    enum unit unit;
    unsigned thread_clocks, unit_clocks, latency; /* The clocks are for each pass. */
};

static struct rate math_rate(const struct gen_eu_timing *eu, enum gen_math function)
{
    struct rate rate = {.unit = UNIT_FPU1,
                        .thread_clocks = eu->math_pass,
                        .unit_clocks = eu->math_pass,
                        .latency = eu->math_latency};

    if (gen_math_functions[function].is_integer) {
        rate.thread_clocks = eu->pass;
        rate.unit_clocks = eu->quotient_pass;
        rate.latency = eu->quotient_latency;
    } else if (gen_math_functions[function].sources == 2) {
        rate.unit_clocks = eu->power_pass;
        rate.latency = eu->power_latency;
    }
    return rate;
}

static bool is_slow(const struct gen_inst *inst)
{
    return has_type(inst, GEN_Q) || has_type(inst, GEN_UQ) || inst->op == GEN_LRP ||
           (inst->op == GEN_MUL && is_dword(&inst->src[0]) && is_dword(&inst->src[1]));
}

static struct rate rate_of(const struct gen_eu_timing *eu, const struct gen_inst *inst)
{
    struct rate rate = {
        .unit = UNIT_FPU0, .thread_clocks = eu->pass, .unit_clocks = eu->pass, .latency = eu->alu_latency};

    if (inst->op == GEN_MATH)
        return math_rate(eu, inst->math);
    if (is_arf(&inst->dst, GEN_ARF_CONTROL)) {
        rate.thread_clocks = eu->control;
    } else if (has_type(inst, GEN_DF)) {
        rate.unit = UNIT_FPU1;
        rate.thread_clocks = eu->slow_pass;
        rate.unit_clocks = eu->double_pass;
        rate.latency = eu->slow_latency;
    } else if (is_slow(inst)) {
        rate.thread_clocks = rate.unit_clocks = eu->slow_pass;
        rate.latency = eu->slow_latency;
    }
    return rate;
}

static void price_arithmetic(struct cost *cost, const struct gen_eu_timing *eu, const struct gen_inst *inst,
                             const uint16_t *a0)
{
    struct rate rate = rate_of(eu, inst);
    unsigned passes = passes_of(inst);

    cost->unit = rate.unit;
    cost->conflict_clocks = conflicts_of(inst, passes) * eu->conflict;
    cost->thread_clocks = passes * rate.thread_clocks + cost->conflict_clocks;
    cost->unit_clocks = passes * rate.unit_clocks + cost->conflict_clocks;
    cost->latency = rate.latency;
    cost->checks_writes = !inst->no_dd_check;
    add_operands(cost, inst, a0);
}

static void price_send(struct cost *cost, const struct gen_inst *inst, const uint16_t *a0)
{
    const uint32_t *dwords = (const uint32_t *)a0;
    uint32_t descriptor = inst->desc_in_a0 ? dwords[0] : inst->desc;
    uint32_t extended = inst->ex_desc_in_a0 ? dwords[inst->ex_desc_address] : inst->ex_desc;
    unsigned first = gen_unpack(GEN_DESC_MESSAGE_LENGTH, descriptor);
    unsigned second = form_of(inst) == GEN_FORM_SPLIT_SEND ? gen_unpack(GEN_EX_DESC_LENGTH, extended) : 0;

    cost->unit = UNIT_SEND;
    cost->unit_clocks = div_round_up(first + second, GEN_BUS_REGISTERS);
    cost->is_dynamic = inst->desc_in_a0 || inst->ex_desc_in_a0;
    cost->ends_thread = inst->ex_desc & GEN_EX_DESC_EOT;
    cost->checks_writes = true;
    cost->function = inst->ex_desc & GEN_EX_DESC_SFID;
    cost->descriptor = descriptor;
    cost->payload_registers = first + second;
    cost->response_registers = gen_unpack(GEN_DESC_RESPONSE_LENGTH, descriptor);

    add_entries(&cost->reads, inst->src[0].nr, first, GEN_GRF_COUNT);
    add_entries(&cost->reads, inst->src[1].nr, second, GEN_GRF_COUNT);
    if (inst->dst.file == GEN_GRF)
        add_entries(&cost->writes, inst->dst.nr, cost->response_registers, GEN_GRF_COUNT);
}

struct cost cost_of(const struct gen_eu_timing *eu, const struct gen_inst *inst,
                    const uint16_t a0[ADDRESS_REGISTERS])
{
    struct cost cost = {.is_wait = inst->op == GEN_WAIT};

    if (is_send(inst)) {
        cost.thread_clocks = eu->send;
        price_send(&cost, inst, a0);
    } else if (is_branch(inst) || cost.is_wait || inst->op == GEN_NOP) {
        cost.unit = UNIT_BRANCH;
        cost.thread_clocks = is_branch(inst) ? eu->branch : eu->pass;
        cost.unit_clocks = eu->pass;
    } else {
        price_arithmetic(&cost, eu, inst, a0);
    }
    if (inst->pred)
        add_flag(&cost.reads, inst);
    if (cost.is_dynamic)
        add_entries(&cost.reads, ENTRY_ADDRESS, 1, ENTRY_COUNT);
    pad_entries(&cost.reads);
    pad_entries(&cost.writes);
    return cost;
}

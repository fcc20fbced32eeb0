/* The commands that read and write the streamer's registers. */
#include <inttypes.h>

#include "sim/check/checker.h"
#include "sim/streamer/execution.h"
#include "sim/streamer/skipped.h"

static uint32_t *find_gen7_l3_register(struct streamer_state *state, uint32_t offset)
{
    switch (offset) {
    case GEN7_REG_L3_QUEUES:
        return &state->l3_queues;
    case GEN7_REG_L3_CONTROL:
        return &state->l3_control;
    case GEN7_REG_L3_READ_ONLY:
        return &state->l3_read_only;
    case GEN7_REG_L3_SCRATCH:
        return &state->l3_scratch;
    case GEN7_REG_ROW_CHICKEN:
        return &state->row_chicken;
    default:
        return NULL;
    }
}

static uint32_t *find_l3_register(struct streamer_state *state, uint32_t offset)
{
    if (sim_options()->device->has_gen7_layouts)
        return find_gen7_l3_register(state, offset);
    return offset == GEN_REG_L3_CONTROL ? &state->l3_control : NULL;
}

static uint32_t *find_register(const struct streamer *s, uint32_t offset)
{
    const struct gen_device *device = sim_options()->device;
    struct streamer_state *state = s->state;
    uint32_t *l3_register = find_l3_register(state, offset);

    if (offset - GEN_REG_GPR0 < sizeof(state->general_registers))
        return (uint32_t *)state->general_registers + (offset - GEN_REG_GPR0) / sizeof(uint32_t);
    if (l3_register) {
        command_require_idle(s, true);
        return l3_register;
    }
    if (offset == GEN_REG_L3_QUEUE && device->has_l3_queue)
        return &state->l3_queue;
    if (offset && offset == device->preemption.offset)
        return &state->preemption;
    if (offset && offset == device->arbitration.offset)
        return &state->arbitration;
    if (offset && offset == device->coherency.offset)
        return &state->coherency;
    if (offset && offset == device->barrier_mode.offset)
        return &state->barrier_mode;
    if (offset == GEN_REG_GT_MODE && driver_is(DRIVER_MESA))
        return &state->gt_mode;
    if (is_skipped_register(offset) || (offset == GEN7_REG_FIRST_INSTANCE && device->has_gen7_layouts))
        return &state->skipped_register;
    sim_stop("%s at %#" PRIx64 " names the unknown register %#x", s->name, s->address, offset);
}

static void write_register(const struct streamer *s, uint32_t offset, uint32_t value)
{
    *find_register(s, offset) = value;
    errata_check_register(&s->state->errata, offset, value);
}

static uint32_t read_register(const struct streamer *s)
{
    uint32_t offset = gen_get(s->command, GEN_MI_REGISTER);

    if (offset == GEN_REG_TIMESTAMP || offset == GEN_REG_CONTEXT_TIMESTAMP)
        return sim_timestamp();
    if (offset == GEN_REG_TIMESTAMP + sizeof(uint32_t))
        return sim_timestamp() >> 32;
    return *find_register(s, offset);
}

void registers_calculate(const struct streamer *s)
{
    uint64_t *general = s->state->general_registers, sources[2] = {0}, result = 0;

    for (const uint32_t *step = s->command + 1; step < s->command + s->dwords; step++) {
        unsigned operation = gen_get(step, GEN_ALU_OPERATION);
        unsigned target = gen_get(step, GEN_ALU_TARGET), source = gen_get(step, GEN_ALU_SOURCE);

        if (operation == GEN_ALU_LOAD && (target == GEN_ALU_A || target == GEN_ALU_B) &&
            source < GEN_GPR_COUNT)
            sources[target - GEN_ALU_A] = general[source];
        else if (operation == GEN_ALU_STORE && target < GEN_GPR_COUNT && source == GEN_ALU_RESULT)
            general[target] = result;
        else if (operation == GEN_ALU_ADD || operation == GEN_ALU_SUB)
            result = sources[0] + (operation == GEN_ALU_ADD ? sources[1] : -sources[1]);
        else if (operation == GEN_ALU_AND || operation == GEN_ALU_OR)
            result = operation == GEN_ALU_AND ? sources[0] & sources[1] : sources[0] | sources[1];
        else
            command_require(s, false, "has an operation that is not modelled");
    }
}

void registers_load(const struct streamer *s)
{
    uint64_t address = gen_get(s->command, GEN_MI_REGISTER_MEMORY);
    const uint32_t *value = memory_at(s->memory, address, sizeof(*value), "the source of a register");

    write_register(s, gen_get(s->command, GEN_MI_REGISTER), *value);
}

static void begin_checked_launch(const struct streamer *s)
{
    static const char what[] = "the description of a checked launch";
    uint64_t address =
        heap_address(&s->state->heaps[GEN_HEAP_DYNAMIC], gen_get(s->command, GEN_MI_REGISTER_VALUE),
                     sizeof(struct check_launch), what);
    const struct check_launch *launch = memory_at(s->memory, address, sizeof(*launch), what);

    memory_at(s->memory, address, check_launch_bytes(launch->argument_count), what);
    checker_free_launch(s->state->checked_launch);
    s->state->checked_launch = checker_new_launch(launch);
}

void registers_load_immediates(const struct streamer *s)
{
    if (sim_options()->check_path && gen_get(s->command, GEN_MI_REGISTER) == CHECK_LAUNCH_REGISTER)
        return begin_checked_launch(s);
    for (const uint32_t *pair = s->command; pair + 2 < s->command + s->dwords; pair += 2)
        write_register(s, gen_get(pair, GEN_MI_REGISTER), gen_get(pair, GEN_MI_REGISTER_VALUE));
}

void registers_store(const struct streamer *s)
{
    command_write_memory(s, GEN_MI_REGISTER_MEMORY, read_register(s), sizeof(uint32_t));
}

void registers_copy(const struct streamer *s)
{
    write_register(s, gen_get(s->command, GEN_MI_TARGET_REGISTER), read_register(s));
}

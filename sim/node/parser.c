/* i915's command parser, for the commands that are modelled. Source: Linux 6.1, i915_cmd_parser.c.
 *
 * It reads a batch up to its end, and refuses one that has none. If all is allowed, a copy runs with the
 * kernel's privileges. Otherwise, or if the batch has no length, the original runs without them, and the
 * hardware silently drops its accesses to registers. */
#include <errno.h>

#include "hw/gen7.h"
#include "sim/node/node.h"

enum { MASKED_BIT_SHIFT = 16, PIPE_MMIO_WRITE = 1 << 23, PIPE_STORE_INDEX = 1 << 21 };

static const struct allowed_register {
    uint32_t first, bytes;
    uint32_t writable; /* Unless zero, only immediates with just these bits. */
    bool needs_haswell;
} allowed_registers[] = {
    {GEN_REG_TIMESTAMP, sizeof(uint64_t), 0, false},
    {GEN7_REG_FIRST_INSTANCE, sizeof(uint32_t), 0, false},
    {GEN7_REG_L3_QUEUES, sizeof(uint32_t), 0, false},
    {GEN7_REG_L3_CONTROL, sizeof(uint32_t), 0, false},
    {GEN7_REG_L3_READ_ONLY, sizeof(uint32_t), 0, false},
    {GEN_REG_GPR0, GEN_GPR_COUNT * sizeof(uint64_t), 0, true},
    {GEN7_REG_L3_SCRATCH, sizeof(uint32_t), GEN7_L3_SCRATCH_NO_ATOMICS, true},
    {GEN7_REG_ROW_CHICKEN, sizeof(uint32_t),
     GEN7_ROW_CHICKEN_NO_ATOMICS | GEN7_ROW_CHICKEN_NO_ATOMICS << MASKED_BIT_SHIFT, true},
};

/* `value` is all ones unless it is an immediate. */
static bool allows_register(uint32_t offset, uint32_t value)
{
    for (size_t i = 0; i < ARRAY_SIZE(allowed_registers); i++) {
        const struct allowed_register *allowed = &allowed_registers[i];

        if (offset - allowed->first < allowed->bytes)
            return (!allowed->needs_haswell || sim_options()->device->has_command_alu) &&
                   (!allowed->writable || !(value & ~allowed->writable));
    }
    return offset == CHECK_LAUNCH_REGISTER && sim_options()->check_path;
}

static bool allows_immediates(const uint32_t *command, unsigned dwords)
{
    for (const uint32_t *pair = command; pair + 2 < command + dwords; pair += 2)
        if (!allows_register(gen_get(pair, GEN_MI_REGISTER), gen_get(pair, GEN_MI_REGISTER_VALUE)))
            return false;
    return true;
}

static bool allows_pipe_control(uint32_t flags)
{
    uint32_t refused = PIPE_MMIO_WRITE | GEN_PIPE_NOTIFY;

    if (flags & GEN_PIPE_WRITE_MASK)
        refused |= GEN_PIPE_GLOBAL_GTT | PIPE_STORE_INDEX;
    return !(flags & refused);
}

static bool allows_command(const uint32_t *command, unsigned dwords)
{
    uint32_t opcode = gen_command_opcode(*command);

    if (opcode == gen_command_opcode(GEN_MI_LOAD_REGISTER_IMM))
        return allows_immediates(command, dwords);
    if (opcode == gen_command_opcode(GEN_MI_LOAD_REGISTER_MEM) ||
        opcode == gen_command_opcode(GEN_MI_STORE_REGISTER_MEM))
        return allows_register(gen_get(command, GEN_MI_REGISTER), UINT32_MAX);
    if (opcode == gen_command_opcode(GEN_MI_LOAD_REGISTER_REG))
        return dwords == GEN_MI_LOAD_REGISTER_REG_DWORDS &&
               allows_register(gen_get(command, GEN_MI_REGISTER), UINT32_MAX) &&
               allows_register(gen_get(command, GEN_MI_TARGET_REGISTER), UINT32_MAX);
    if (opcode == gen_command_opcode(GEN_PIPE_CONTROL))
        return allows_pipe_control(gen_get(command, GEN_PIPE_FLAGS));
    return opcode != gen_command_opcode(GEN_MI_BATCH_BUFFER_START);
}

int parse_batch(struct batch *batch, const uint32_t *commands, uint32_t bytes)
{
    const uint32_t *end = commands + bytes / sizeof(*commands);

    if (!bytes) {
        batch->distrust = "has no length";
        return 0;
    }
    for (const uint32_t *command = commands; *command != GEN_MI_BATCH_BUFFER_END;) {
        unsigned dwords = gen_command_dwords(*command);

        if (dwords > end - command)
            return EINVAL;
        if (!allows_command(command, dwords)) {
            batch->distrust = "chains to another, or has a register or an option that is not allowed";
            return 0;
        }
        command += dwords;
        if (command == end)
            return EINVAL;
    }
    return 0;
}

#include "sim/streamer/errata.h"

#include "hw/gen7.h"
#include "hw/state.h"
#include "sim/drivers.h"
#include "sim/host.h"
#include "sim/state_log.h"

static bool has_all(uint32_t flags, uint32_t wanted)
{
    return (flags & wanted) == wanted;
}

static void check_stalls(const struct errata *errata, uint32_t flags)
{
    const struct gen_device *chip = sim_options()->device;
    const uint32_t partners = GEN_PIPE_FLUSH_ALL | GEN_PIPE_SCOREBOARD_STALL | GEN_PIPE_WRITE_MASK;
    bool stalls = flags & GEN_PIPE_CS_STALL;
    uint32_t previous = errata->last_opcode == GEN_PIPE_CONTROL ? errata->last_pipe_flags : 0;

    driver_require(stalls || !errata->is_gpgpu, DRIVER_SHIPPED,
                   "a PIPE_CONTROL on the GPGPU pipeline must stall");
    if (chip->needs_stall_partner && stalls)
        driver_require(flags & partners, DRIVER_SHIPPED,
                       "a PIPE_CONTROL that stalls must also flush, write or stall the scoreboard");
    if (chip->needs_scoreboard_stall && flags & GEN_PIPE_INVALIDATE_STATE)
        driver_require(has_all(previous, GEN_PIPE_CS_STALL | GEN_PIPE_SCOREBOARD_STALL), DRIVER_SHIPPED,
                       "a stall of the scoreboard must come before the state cache is invalidated");
    if (flags & GEN_PIPE_FLUSH_RENDER_TARGET)
        driver_require((flags & GEN_PIPE_WRITE_MASK) != GEN_PIPE_WRITE_TIMESTAMP, DRIVER_SHIPPED,
                       "a PIPE_CONTROL that writes a time stamp cannot flush the render target");
}

static void check_gen7_invalidation(const struct errata *errata, uint32_t flags)
{
    driver_require(!(flags & GEN_PIPE_INVALIDATE_STATE) || errata->flushed & GEN_PIPE_CS_STALL,
                   DRIVER_SHIPPED, "a stall must come before the state cache is invalidated");
    driver_require(!(flags & GEN_PIPE_INVALIDATE_ALL) || errata->flushed & GEN_PIPE_FLUSH_DATA,
                   DRIVER_SHIPPED,
                   "a stall that flushes the data cache must come before a read-only cache is invalidated");
}

static void note_caches(struct errata *errata, uint32_t flags)
{
    if (has_all(errata->flushed, GEN_PIPE_FLUSH_ALL))
        errata->invalidated |= flags;
    if (flags & GEN_PIPE_CS_STALL)
        errata->flushed |= flags;
    if (has_all(flags, GEN_PIPE_INVALIDATE_STATE | GEN_PIPE_INVALIDATE_TEXTURES))
        errata->has_stale_state_cache = false;
    errata->last_pipe_flags = flags;
}

static bool has_empty_caches(const struct errata *errata)
{
    return has_all(errata->invalidated, GEN_PIPE_INVALIDATE_ALL);
}

static void check_select(struct errata *errata, const uint32_t *command)
{
    errata->is_gpgpu = gen_get(command, GEN_SELECT_PIPELINE) == GEN_PIPELINE_GPGPU;
    errata->has_barrier_mode = false;
    if (errata->is_gpgpu && sim_options()->device->needs_null_colour_state)
        driver_require(errata->has_null_colour_state, DRIVER_INTEL | DRIVER_BEIGNET,
                       "a null 3DSTATE_CC_STATE_POINTERS must come before the GPGPU pipeline is selected");
    driver_require(has_empty_caches(errata), DRIVER_SHIPPED,
                   "PIPELINE_SELECT needs all caches flushed, and then invalidated");
}

/* i915's table of policies has only three entries on every chip. */
static bool is_defined_mocs(unsigned mocs)
{
    enum { LAST_ENTRY = 2 };

    return !sim_options()->device->has_mocs_table || (mocs % 2 == 0 && mocs / 2 <= LAST_ENTRY);
}

static void check_bases(struct errata *errata, const uint32_t *command)
{
    driver_require(errata->flushed & GEN_PIPE_FLUSH_RENDER_TARGET, DRIVER_SHIPPED,
                   "STATE_BASE_ADDRESS needs a flush of the render target");
    if (sim_options()->device->base_address_dwords > gen_field_dword(GEN_BASE_BINDLESS_MODIFY))
        driver_require(
            gen_get(command, GEN_BASE_BINDLESS_MODIFY), DRIVER_SHIPPED,
            "STATE_BASE_ADDRESS always changes the bindless size, so it must set the bindless base");
    if (gen_get(command, GEN_BASE_SIZE_MODIFY(GEN_HEAP_GENERAL)))
        errata->has_general_size =
            gen_get(command, GEN_BASE_SIZE(GEN_HEAP_GENERAL)) || sim_options()->device->has_gen7_layouts;
    driver_require(is_defined_mocs(gen_get(command, GEN_BASE_STATELESS_MOCS)), DRIVER_SHIPPED,
                   "STATE_BASE_ADDRESS names a caching policy that i915 does not define");
    errata->has_stale_state_cache = true;
}

static void check_front_end(struct errata *errata, const uint32_t *command)
{
    enum { MAX_URB_ENTRIES = 63 };

    driver_require(errata->flushed & GEN_PIPE_FLUSH_RENDER_TARGET, DRIVER_SHIPPED,
                   "MEDIA_VFE_STATE needs a stall that flushes the render target");
    driver_require(gen_get(command, GEN_VFE_URB_ENTRIES) <= MAX_URB_ENTRIES, DRIVER_BEIGNET,
                   "MEDIA_VFE_STATE cannot have more than 63 URB entries");
    errata->has_front_end_for_l3 = true;
}

static void check_descriptor_load(struct errata *errata)
{
    driver_require(!errata->media_flushes_owed, DRIVER_SHIPPED,
                   "two MEDIA_STATE_FLUSH commands must part a walker from the next interface descriptor");
    driver_require(!errata->has_unused_descriptor, DRIVER_SHIPPED,
                   "a walker must part two loads of interface descriptors");
    errata->has_unused_descriptor = true;
}

static void check_walker(struct errata *errata)
{
    const struct gen_device *chip = sim_options()->device;

    driver_require(errata->has_general_size, chip->has_gen7_layouts ? DRIVER_MESA : 0,
                   "a walker needs a general state heap of some size");
    driver_require(errata->has_front_end_for_l3, DRIVER_SHIPPED,
                   "MEDIA_VFE_STATE must follow a division of L3");
    driver_require(!errata->has_stale_state_cache, DRIVER_SHIPPED,
                   "the state and texture caches must be invalidated after STATE_BASE_ADDRESS");
    if (chip->barrier_mode.offset)
        driver_require(errata->has_barrier_mode, DRIVER_INTEL | DRIVER_BEIGNET,
                       "the barrier mode must be set after PIPELINE_SELECT");
    if (chip->command_preemption.offset && errata->has_l3_shortcut_off)
        driver_require(errata->preempts_commands_only, DRIVER_INTEL,
                       "a walker cannot be preemptible while L3's read-only shortcut is off");
    errata->flushed = 0;
    errata->invalidated = 0;
    errata->media_flushes_owed = 2;
    errata->has_unused_descriptor = false;
}

static void log_command(uint32_t opcode, const uint32_t *command)
{
    switch (opcode) {
#define X(name, opcode, dwords) \
    case GEN_##name:            \
        return state_log(#name, command, (dwords) == 1 ? 1 : gen_get(command, GEN_COMMAND_LENGTH) + 2);
        GEN_COMMANDS(X)
#undef X
    default:
        return;
    }
}

void errata_check_command(struct errata *errata, uint32_t opcode, const uint32_t *command)
{
    log_command(opcode, command);
    if (errata->last_opcode == GEN_GPGPU_WALKER)
        driver_require(opcode == GEN_MEDIA_STATE_FLUSH && !gen_get(command, GEN_MEDIA_FLUSH_OPTIONS), 0,
                       "a MEDIA_STATE_FLUSH without options must follow a walker");

    switch (opcode) {
    case GEN_PIPE_CONTROL:
        check_stalls(errata, gen_get(command, GEN_PIPE_FLAGS));
        if (sim_options()->device->has_gen7_layouts)
            check_gen7_invalidation(errata, gen_get(command, GEN_PIPE_FLAGS));
        note_caches(errata, gen_get(command, GEN_PIPE_FLAGS));
        break;
    case GEN_3DSTATE_CC_STATE_POINTERS:
        errata->has_null_colour_state = !gen_get(command, GEN_COLOUR_STATE_VALID);
        break;
    case GEN_PIPELINE_SELECT:
        check_select(errata, command);
        break;
    case GEN_STATE_BASE_ADDRESS:
        check_bases(errata, command);
        break;
    case GEN_MEDIA_VFE_STATE:
        check_front_end(errata, command);
        break;
    case GEN_MEDIA_STATE_FLUSH:
        if (errata->media_flushes_owed)
            errata->media_flushes_owed--;
        break;
    case GEN_MEDIA_INTERFACE_DESCRIPTOR_LOAD:
        check_descriptor_load(errata);
        break;
    case GEN_GPGPU_WALKER:
        check_walker(errata);
        break;
    case GEN_MI_BATCH_BUFFER_END:
        driver_require(!errata->has_l3_shortcut_off, 0, "a batch must turn L3's read-only shortcut on again");
        errata->has_unused_descriptor = false;
        break;
    default:
        break;
    }
    errata->last_opcode = opcode;
}

static void check_l3_division(struct errata *errata, uint32_t value)
{
    enum { LEAST_LOCAL_WAYS = 16 };
    unsigned ways = gen_unpack(GEN_L3_LOCAL_MEMORY, value) * LEAST_LOCAL_WAYS +
                    gen_unpack(GEN_L3_URB_WAYS, value) + gen_unpack(GEN_L3_READ_ONLY_WAYS, value) +
                    gen_unpack(GEN_L3_DATA_WAYS, value) + gen_unpack(GEN_L3_COMMON_WAYS, value);

    driver_require(ways <= sim_options()->device->l3_ways, DRIVER_SHIPPED,
                   "L3 is divided into more ways than the smallest chip of the family has");
    if (sim_options()->device->stops_on_l3_errors)
        driver_require(gen_unpack(GEN_L3_STOP_ON_ERROR, value), DRIVER_MESA | DRIVER_BEIGNET,
                       "L3 must be set to stop on an uncorrectable error");
    driver_require(has_empty_caches(errata), DRIVER_SHIPPED,
                   "a division of L3 needs all caches flushed, and then invalidated");
    if (sim_options()->device->needs_l3_flush && errata->has_divided_l3)
        driver_require(errata->flushed & GEN_PIPE_FLUSH_L3, DRIVER_MESA | DRIVER_BEIGNET,
                       "a new division of L3 needs a flush of L3 itself");
    errata->has_divided_l3 = true;
    errata->has_front_end_for_l3 = false;
}

static void check_gen7_l3_division(struct errata *errata, uint32_t value)
{
    driver_require(gen_unpack(GEN7_L3_DATA_WAYS, value) || gen_unpack(GEN7_L3_COMMON_WAYS, value),
                   DRIVER_SHIPPED, "L3 must have ways for data, or else atomics may hang");
    driver_require(has_empty_caches(errata), DRIVER_SHIPPED,
                   "a division of L3 needs all caches flushed, and then invalidated");
    errata->has_front_end_for_l3 = false;
}

void errata_check_register(struct errata *errata, uint32_t offset, uint32_t value)
{
    const struct gen_device *chip = sim_options()->device;

    state_log("register", (uint32_t[]){offset, value}, 2);
    if (offset == GEN_REG_L3_CONTROL)
        check_l3_division(errata, value);
    else if (offset == GEN7_REG_L3_CONTROL)
        check_gen7_l3_division(errata, value);
    else if (offset == GEN_REG_L3_QUEUE)
        errata->has_l3_shortcut_off = value & GEN_L3_QUEUE_NO_READ_ONLY_SHORTCUT;
    else if (offset == chip->command_preemption.offset)
        errata->preempts_commands_only = value == chip->command_preemption.value;
    else if (offset == chip->barrier_mode.offset)
        errata->has_barrier_mode = value == chip->barrier_mode.value;
}

uint64_t errata_written_value(uint64_t value)
{
    if (sim_options()->device->corrupts_upper_dwords && !driver_is(DRIVER_SHIPPED))
        return (uint64_t)SIM_POISON << 32 | (uint32_t)value;
    return value;
}

void errata_check_interface(const uint32_t *state)
{
    enum { MAX_THREAD_REGISTERS = 63, MAX_SAMPLER_PREFETCH = 4 };
    unsigned thread_registers = gen_get(state, GEN_INTERFACE_THREAD_REGISTERS);
    unsigned sampler_prefetch = gen_get(state, GEN_INTERFACE_SAMPLER_PREFETCH);

    state_log("interface", state, GEN_INTERFACE_DWORDS);
    driver_require(thread_registers <= MAX_THREAD_REGISTERS, 0,
                   "a thread cannot get more than 63 registers of its own");
    driver_require(thread_registers || !gen_get(state, GEN_INTERFACE_CROSS_THREAD_REGISTERS), DRIVER_MESA,
                   "indirect data with cross-thread registers needs one for each thread too");
    driver_require(sampler_prefetch <= MAX_SAMPLER_PREFETCH, DRIVER_INTEL,
                   "no more than 16 samplers can be prefetched");
    if (!sim_options()->device->may_prefetch_state)
        driver_require(!sampler_prefetch && !gen_get(state, GEN_INTERFACE_SURFACE_PREFETCH), DRIVER_SHIPPED,
                       "this chip cannot prefetch surface or sampler states");
}

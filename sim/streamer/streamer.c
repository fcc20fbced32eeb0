#include "sim/streamer/streamer.h"

#include <inttypes.h>

#include "hw/isa.h"
#include "hw/state.h"
#include "sim/check/checker.h"
#include "sim/forms.h"
#include "sim/node/faults.h"
#include "sim/streamer/dispatch.h"
#include "sim/streamer/limits.h"
#include "sim/streamer/skipped.h"
#include "sim/timing/timing.h"

struct streamer {
    enum batch_outcome outcome;
    struct streamer_state *state;
    const struct batch *batch;
    const struct memory *memory;
    struct hazards hazards;
    uint64_t threads;        /* That its walkers have asked for. */
    uint64_t address, next;  /* Of this command and of the one to follow. */
    uint64_t return_address; /* Zero outside a second-level batch. */
    const char *name;
    const uint32_t *command;
    unsigned dwords;
    bool has_ended;
};

static const struct command {
    const char *name;
    uint32_t opcode;
    unsigned dwords;
} commands[] = {
#define X(name, opcode, dwords) {#name, opcode, dwords},
    GEN_COMMANDS(X)
#undef X
};

uint64_t heap_address(const struct heap *heap, uint64_t offset, uint64_t size, const char *what)
{
    if (!heap->is_set)
        sim_stop("%s is in a heap that STATE_BASE_ADDRESS has not set", what);
    if (offset + size > heap->size)
        sim_stop("%s, at offset %#" PRIx64 ", is beyond the size of its heap", what, offset);
    return heap->base + offset;
}

static void require(const struct streamer *s, bool condition, const char *complaint)
{
    if (!condition)
        sim_stop("%s at %#" PRIx64 " %s", s->name, s->address, complaint);
}

static void require_idle(const struct streamer *s, bool needs_flush)
{
    require(s, !s->hazards.is_running, "needs a PIPE_CONTROL with a stall after the last walker");
    require(s, !needs_flush || !s->hazards.is_dirty, "needs a flush of the data cache after the last walker");
}

static void write_memory(const struct streamer *s, unsigned address_field, uint64_t value, unsigned size)
{
    uint64_t address = gen_get(s->command, address_field);
    void *target = memory_at(s->memory, address, size, "the target of a command");

    require(s, address % size == 0, "writes to a misaligned address");

    /* The host polls these words, and then reads what the kernels wrote. */
    if (size == sizeof(uint64_t))
        __atomic_store_n((uint64_t *)target, value, __ATOMIC_RELEASE);
    else
        __atomic_store_n((uint32_t *)target, value, __ATOMIC_RELEASE);
}

static uint32_t *find_register(const struct streamer *s, uint32_t offset)
{
    const struct gen_device *device = sim_options()->device;
    struct streamer_state *state = s->state;

    if (offset - GEN_REG_GPR0 < sizeof(state->general_registers))
        return (uint32_t *)state->general_registers + (offset - GEN_REG_GPR0) / sizeof(uint32_t);
    if (offset == GEN_REG_L3_CONTROL) {
        require_idle(s, true);
        return &state->l3_control;
    }
    if (offset == GEN_REG_L3_QUEUE && device->generation <= 9)
        return &state->l3_queue;
    if (offset == device->preemption.offset)
        return &state->preemption;
    if (offset && offset == device->arbitration.offset)
        return &state->arbitration;
    if (offset && offset == device->coherency.offset)
        return &state->coherency;
    if (offset && offset == device->barrier_mode.offset)
        return &state->barrier_mode;
    if (offset == GEN_REG_GT_MODE && driver_is(DRIVER_MESA))
        return &state->gt_mode;
    if (is_skipped_register(offset))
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

static void calculate(const struct streamer *s)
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
            require(s, false, "has an operation that is not modelled");
    }
}

static void load_register(const struct streamer *s)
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

    checker_begin_launch(s->state,
                         memory_at(s->memory, address, check_launch_bytes(launch->argument_count), what));
}

static void load_immediates(const struct streamer *s)
{
    if (sim_options()->check_path && gen_get(s->command, GEN_MI_REGISTER) == CHECK_LAUNCH_REGISTER)
        return begin_checked_launch(s);
    for (const uint32_t *pair = s->command; pair + 2 < s->command + s->dwords; pair += 2)
        write_register(s, gen_get(pair, GEN_MI_REGISTER), gen_get(pair, GEN_MI_REGISTER_VALUE));
}

static void store_immediate(const struct streamer *s)
{
    bool is_qword = gen_get(s->command, GEN_STORE_QWORD);

    write_memory(s, GEN_STORE_ADDRESS,
                 gen_get(s->command, is_qword ? GEN_STORE_QWORD_VALUE : GEN_STORE_VALUE),
                 sizeof(uint32_t) << is_qword);
}

static void start_batch(struct streamer *s)
{
    require(s, gen_get(s->command, GEN_BATCH_PPGTT), "leaves the context's address space");
    if (gen_get(s->command, GEN_BATCH_SECOND_LEVEL) && !s->return_address)
        s->return_address = s->next;
    s->next = gen_get(s->command, GEN_BATCH_ADDRESS);
}

static void end_batch(struct streamer *s)
{
    s->has_ended = !s->return_address;
    s->next = s->return_address;
    s->return_address = 0;
}

static void select_pipeline(const struct streamer *s)
{
    bool has_mask = gen_unpack(GEN_SELECT_MASK, sim_options()->device->select_gpgpu);

    require_idle(s, true);
    if (!has_mask || gen_unpack(GEN_SELECT_PIPELINE, gen_get(s->command, GEN_SELECT_MASK)))
        s->state->is_gpgpu = gen_get(s->command, GEN_SELECT_PIPELINE) == GEN_PIPELINE_GPGPU;
}

static void set_bases(const struct streamer *s)
{
    require_idle(s, true);
    for (enum gen_heap i = 0; i < GEN_HEAP_COUNT; i++) {
        struct heap *heap = &s->state->heaps[i];

        if (gen_get(s->command, GEN_BASE_MODIFY(i))) {
            heap->base = gen_get(s->command, GEN_BASE_ADDRESS(i));
            heap->is_set = true;
        }
        if (i == GEN_HEAP_SURFACE)
            heap->size = UINT64_C(1) << 32;
        else if (gen_get(s->command, GEN_BASE_SIZE_MODIFY(i)))
            heap->size = gen_get(s->command, GEN_BASE_SIZE(i));
    }
}

static void set_binding_table_pool(const struct streamer *s)
{
    require(s, driver_is(DRIVER_MESA), "is 3D state");
    require_idle(s, false);
    s->state->binding_table_pool = (struct heap){
        .base = gen_get(s->command, GEN_POOL_ADDRESS),
        .size = gen_get(s->command, GEN_POOL_SIZE),
        .is_set = gen_get(s->command, GEN_POOL_ENABLED),
    };
}

static void set_front_end(const struct streamer *s)
{
    const struct gen_device *device = sim_options()->device;
    struct streamer_state *state = s->state;

    require_idle(s, false);
    state->has_vfe = true;
    state->scratch_offset = gen_get(s->command, GEN_VFE_SCRATCH_POINTER);
    state->scratch_size_code = gen_get(s->command, GEN_VFE_SCRATCH_SIZE);
    state->curbe_room = gen_get(s->command, GEN_VFE_CURBE_SIZE) * GEN_GRF_BYTES;
    require(s, state->is_gpgpu, "comes before the GPGPU pipeline is selected");
    require(s, GEN_MIN_SCRATCH_BYTES << state->scratch_size_code <= GEN_MAX_SCRATCH_BYTES,
            "asks for too much scratch");
    require(s, gen_get(s->command, GEN_VFE_LAST_THREAD) < gen_device_eus(device) * device->thread_ids_per_eu,
            "asks for more threads than the chip has");
    require(s, gen_get(s->command, GEN_VFE_URB_ENTRIES), "allocates no URB entry");
}

static void load_descriptors(const struct streamer *s)
{
    struct streamer_state *state = s->state;
    uint32_t offset = gen_get(s->command, GEN_LOAD_OFFSET);

    require(s, state->has_vfe, "comes before MEDIA_VFE_STATE");
    require(s, offset % GEN_INTERFACE_ALIGNMENT == 0, "has a misaligned offset");
    state->descriptor_bytes = gen_get(s->command, GEN_LOAD_BYTES);
    state->descriptors = heap_address(&state->heaps[GEN_HEAP_DYNAMIC], offset, state->descriptor_bytes,
                                      "an interface descriptor");
}

static void load_curbe(const struct streamer *s)
{
    struct streamer_state *state = s->state;
    uint32_t offset = gen_get(s->command, GEN_LOAD_OFFSET);

    state->curbe_bytes = gen_get(s->command, GEN_LOAD_BYTES);
    require(s, state->has_vfe, "comes before MEDIA_VFE_STATE");
    require(s, offset % GEN_INTERFACE_ALIGNMENT == 0, "has a misaligned offset");
    require(s, state->curbe_bytes <= state->curbe_room, "loads more than MEDIA_VFE_STATE has allocated");
    state->curbe = heap_address(&state->heaps[GEN_HEAP_DYNAMIC], offset, state->curbe_bytes, "the CURBE");
}

static void pipe_control(struct streamer *s)
{
    uint32_t flags = gen_get(s->command, GEN_PIPE_FLAGS), write = flags & GEN_PIPE_WRITE_MASK;

    if (write && sim_options()->device->needs_early_stall)
        require_idle(s, false);
    hazards_pipe_control(&s->hazards, flags);
    if (!write)
        return;
    require(s, write == GEN_PIPE_WRITE_VALUE || write == GEN_PIPE_WRITE_TIMESTAMP, "writes a depth count");
    require(s, !(flags & GEN_PIPE_GLOBAL_GTT), "writes outside the context's address space");
    require(s, flags & GEN_PIPE_CS_STALL || driver_is(DRIVER_MESA), "writes without a stall");

    uint64_t value = write == GEN_PIPE_WRITE_VALUE ? gen_get(s->command, GEN_PIPE_VALUE) : sim_timestamp();
    write_memory(s, GEN_PIPE_ADDRESS, errata_written_value(value), sizeof(value));
}

static uint32_t opcode_of(uint32_t first_dword)
{
    return gen_unpack(gen_unpack(GEN_COMMAND_CLASS, first_dword) ? GEN_PIPELINE_OPCODE : GEN_MI_OPCODE,
                      first_dword);
}

static bool is_valid_length(const struct command *command, uint32_t first_dword, unsigned dwords)
{
    if (command->opcode == opcode_of(GEN_MI_LOAD_REGISTER_IMM))
        return dwords % 2 == 1;
    if (command->opcode == opcode_of(GEN_MI_STORE_DATA_IMM))
        return dwords == command->dwords + gen_unpack(GEN_STORE_QWORD, first_dword);
    if (command->opcode == opcode_of(GEN_STATE_BASE_ADDRESS))
        return dwords == sim_options()->device->base_address_dwords;
    return dwords == command->dwords || command->opcode == opcode_of(GEN_MI_MATH);
}

static uint32_t peek(const struct streamer *s)
{
    return *(const uint32_t *)memory_at(s->memory, s->next, sizeof(uint32_t), "a command");
}

/* Returns the command's first dword as GEN_COMMANDS names it. */
static uint32_t fetch(struct streamer *s)
{
    for (unsigned dwords; (dwords = skipped_command_dwords(peek(s)));)
        s->next += dwords * sizeof(uint32_t);

    uint32_t first = peek(s);
    const struct command *command = commands;

    while (command->opcode != opcode_of(first))
        if (++command == commands + ARRAY_SIZE(commands))
            sim_stop("unknown command %#010x at %#" PRIx64, first, s->next);

    s->address = s->next;
    s->name = command->name;
    s->dwords = command->dwords == 1 ? 1 : gen_unpack(GEN_COMMAND_LENGTH, first) + 2;
    require(s, is_valid_length(command, first, s->dwords), "has the wrong length");
    s->command = memory_at(s->memory, s->address, s->dwords * sizeof(first), "a command");
    s->next += s->dwords * sizeof(first);
    return GEN_FIRST_DWORD(command->opcode, command->dwords);
}

/* Looks ahead, on a copy of the streamer, for a walker that comes before any stall. */
static bool overlaps_next_walker(struct streamer ahead)
{
    while (!ahead.has_ended) {
        uint32_t command = fetch(&ahead);

        if (command == GEN_GPGPU_WALKER)
            return true;
        if (command == GEN_PIPE_CONTROL && gen_get(ahead.command, GEN_PIPE_FLAGS) & GEN_PIPE_CS_STALL)
            return false;
        if (command == GEN_MI_BATCH_BUFFER_START)
            start_batch(&ahead);
        if (command == GEN_MI_BATCH_BUFFER_END)
            end_batch(&ahead);
    }
    return false;
}

static void walk(struct streamer *s)
{
    struct dispatch dispatch = {.state = s->state, .memory = s->memory, .hazards = &s->hazards};

    require(s, s->state->is_gpgpu && s->state->has_vfe, "comes before the GPGPU pipeline is set up");
    walker_read(&dispatch, s->command);
    hazards_start_walker(&s->hazards, overlaps_next_walker(*s));
    s->threads += dispatch.groups * dispatch.threads;
    if (s->threads > s->batch->thread_limit)
        s->outcome = BATCH_HUNG;
    else if (s->batch->skips_walkers)
        return;
    else if (sim_options()->loop_ns)
        s->outcome = run_within_limits(&dispatch, s->batch);
    else if (sim_options()->is_timed)
        sim_spend_clocks(timing_run(&dispatch));
    else
        dispatch_run(&dispatch);
    if (fault_take_hang())
        s->outcome = BATCH_HUNG;
}

static void execute(struct streamer *s, uint32_t command)
{
    forms_note_command(s->name, command, s->command, s->dwords);
    if (command == GEN_MI_STORE_DATA_IMM || command == GEN_MI_STORE_REGISTER_MEM ||
        command == GEN_MI_LOAD_REGISTER_MEM)
        require(s, !gen_get(s->command, GEN_MI_GLOBAL_GTT), "reaches outside the context's address space");

    switch (command) {
    case GEN_MI_BATCH_BUFFER_START:
        return start_batch(s);
    case GEN_MI_BATCH_BUFFER_END:
        return end_batch(s);
    case GEN_MI_STORE_DATA_IMM:
        return store_immediate(s);
    case GEN_MI_LOAD_REGISTER_IMM:
        return load_immediates(s);
    case GEN_MI_LOAD_REGISTER_MEM:
        return load_register(s);
    case GEN_MI_STORE_REGISTER_MEM:
        return write_memory(s, GEN_MI_REGISTER_MEMORY, read_register(s), sizeof(uint32_t));
    case GEN_MI_LOAD_REGISTER_REG:
        return write_register(s, gen_get(s->command, GEN_MI_TARGET_REGISTER), read_register(s));
    case GEN_MI_MATH:
        return calculate(s);
    case GEN_PIPELINE_SELECT:
        return select_pipeline(s);
    case GEN_STATE_BASE_ADDRESS:
        return set_bases(s);
    case GEN_BINDING_TABLE_POOL_ALLOC:
        return set_binding_table_pool(s);
    case GEN_MEDIA_VFE_STATE:
        return set_front_end(s);
    case GEN_MEDIA_INTERFACE_DESCRIPTOR_LOAD:
        return load_descriptors(s);
    case GEN_MEDIA_CURBE_LOAD:
        return load_curbe(s);
    case GEN_GPGPU_WALKER:
        return walk(s);
    case GEN_PIPE_CONTROL:
        return pipe_control(s);
    case GEN_MI_NOOP:
    case GEN_MEDIA_STATE_FLUSH:
    case GEN_3DSTATE_CC_STATE_POINTERS:
    case GEN_MI_ARB_CHECK: /* This and the next two serve preemption, which never happens. */
    case GEN_STATE_SIP:
    case GEN_GPGPU_CSR_BASE_ADDRESS:
        return;
    default:
        require(s, false, "is not modelled");
    }
}

enum batch_outcome streamer_run(struct streamer_state *state, const struct batch *batch)
{
    struct streamer s = {.state = state, .batch = batch, .memory = &batch->memory, .next = batch->address};

    driver_begin_batch(batch->driver);
    hazards_begin(&s.hazards, s.memory);
    while (!s.has_ended && s.outcome == BATCH_DONE) {
        uint32_t command = fetch(&s);

        execute(&s, command);
        if (s.outcome == BATCH_DONE)
            errata_check_command(&state->errata, command, s.command);
    }
    hazards_end(&s.hazards);
    return s.outcome;
}

/* Fetches one command after another, checks it against the context's state and the errata, and carries it
 * out. Unless it is timed, a walker runs to its end before the next command, so overlap is not simulated but
 * checked: see hazards.h. */
#include "sim/streamer/streamer.h"

#include <inttypes.h>

#include "hw/isa.h"
#include "hw/state.h"
#include "sim/check/checker.h"
#include "sim/dispatcher/defects.h"
#include "sim/dispatcher/run.h"
#include "sim/forms.h"
#include "sim/streamer/execution.h"
#include "sim/streamer/limits.h"
#include "sim/streamer/skipped.h"
#include "sim/streamer/walker.h"
#include "sim/timing/timing.h"

static const struct command {
    const char *name;
    uint32_t opcode;
    unsigned dwords;
} commands[] = {
#define X(name, opcode, dwords) {#name, opcode, dwords},
    GEN_COMMANDS(X)
#undef X
};

void command_require(const struct streamer *s, bool condition, const char *complaint)
{
    if (!condition)
        sim_stop("%s at %#" PRIx64 " %s", s->name, s->address, complaint);
}

void command_require_idle(const struct streamer *s, bool needs_flush)
{
    const struct batch_progress *progress = &s->hazards.progress;

    command_require(s, progress->ended == progress->started,
                    "needs a PIPE_CONTROL with a stall after the last walker");
    command_require(s, !needs_flush || progress->flushed == progress->started,
                    "needs a flush of the data cache after the last walker");
}

void command_write_memory(const struct streamer *s, unsigned address_field, uint64_t value, unsigned size)
{
    uint64_t address = gen_get(s->command, address_field);
    void *target = memory_to_write(s->memory, address, size, "the target of a command");

    command_require(s, address % size == 0, "writes to a misaligned address");

    /* The host polls these dwords, and then reads what the kernels wrote. */
    if (size == sizeof(uint64_t))
        __atomic_store_n((uint64_t *)target, value, __ATOMIC_RELEASE);
    else
        __atomic_store_n((uint32_t *)target, value, __ATOMIC_RELEASE);
}

static void store_immediate(const struct streamer *s)
{
    if (gen_get(s->command, GEN_STORE_QWORD))
        command_write_memory(s, GEN_STORE_ADDRESS, gen_get(s->command, GEN_STORE_QWORD_VALUE),
                             sizeof(uint64_t));
    else
        command_write_memory(s, GEN_STORE_ADDRESS, gen_get(s->command, GEN_STORE_VALUE), sizeof(uint32_t));
}

static void start_batch(struct streamer *s)
{
    command_require(s, gen_get(s->command, GEN_BATCH_PPGTT), "leaves the context's address space");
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

    command_require_idle(s, true);
    if (!has_mask || gen_unpack(GEN_SELECT_PIPELINE, gen_get(s->command, GEN_SELECT_MASK)))
        s->state->is_gpgpu = gen_get(s->command, GEN_SELECT_PIPELINE) == GEN_PIPELINE_GPGPU;
}

static void set_bound(const struct streamer *s, enum gen_heap heap)
{
    uint32_t *bound = &s->state->heap_bounds[heap];

    if (gen_get(s->command, GEN_BASE_SIZE_MODIFY(heap)))
        *bound = gen_get(s->command, GEN7_BASE_BOUND(heap));

    uint64_t end = *bound || heap == GEN_HEAP_DYNAMIC ? *bound : UINT64_C(1) << 32;
    s->state->heaps[heap].size = end - MIN(s->state->heaps[heap].base, end);
}

static void set_bases(const struct streamer *s)
{
    command_require_idle(s, true);
    for (enum gen_heap i = 0; i < GEN_HEAP_COUNT; i++) {
        struct heap *heap = &s->state->heaps[i];

        if (gen_get(s->command, GEN_BASE_MODIFY(i))) {
            heap->base = gen_get(s->command, GEN_BASE_ADDRESS(i));
            heap->is_set = true;
        }
        if (i == GEN_HEAP_SURFACE)
            heap->size = UINT64_C(1) << 32;
        else if (sim_options()->device->has_gen7_layouts)
            set_bound(s, i);
        else if (gen_get(s->command, GEN_BASE_SIZE_MODIFY(i)))
            heap->size = gen_get(s->command, GEN_BASE_SIZE(i));
    }
}

static void set_binding_table_pool(const struct streamer *s)
{
    command_require(s, driver_is(DRIVER_MESA), "is 3D state");
    command_require_idle(s, false);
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

    command_require_idle(s, false);
    state->has_vfe = true;
    state->max_threads = gen_get(s->command, GEN_VFE_LAST_THREAD) + 1;
    state->scratch_offset = gen_get(s->command, GEN_VFE_SCRATCH_POINTER);
    state->scratch_size_code = gen_get(s->command, GEN_VFE_SCRATCH_SIZE);
    state->curbe_room = gen_get(s->command, GEN_VFE_CURBE_SIZE) * GEN_GRF_BYTES;
    command_require(s, state->is_gpgpu, "comes before the GPGPU pipeline is selected");
    command_require(s,
                    scratch_bytes_of(state) <=
                        (device->has_small_scratch ? GEN_SMALL_SCRATCH_BYTES : GEN_MAX_SCRATCH_BYTES),
                    "asks for too much scratch");
    command_require(s, state->max_threads <= gen_device_eus(device) * device->thread_ids_per_eu,
                    "asks for more threads than the chip has");
    if (device->has_gen7_layouts) {
        command_require(s, gen_get(s->command, GEN7_VFE_GPGPU_MODE), "is not in GPGPU mode");
        command_require(s, state->curbe_room <= device->curbe_registers * GEN_GRF_BYTES,
                        "allocates more of the CURBE than there is");
    } else {
        command_require(s, gen_get(s->command, GEN_VFE_URB_ENTRIES), "allocates no URB entry");
    }
}

static bool is_aligned_load(uint32_t offset)
{
    return offset % (sim_options()->device->has_gen7_layouts ? GEN_GRF_BYTES : GEN_INTERFACE_ALIGNMENT) == 0;
}

static void load_descriptors(const struct streamer *s)
{
    struct streamer_state *state = s->state;
    uint32_t offset = gen_get(s->command, GEN_LOAD_OFFSET);

    command_require(s, state->has_vfe, "comes before MEDIA_VFE_STATE");
    command_require(s, is_aligned_load(offset), "has a misaligned offset");
    state->descriptor_bytes = gen_get(s->command, GEN_LOAD_BYTES);
    state->descriptors = heap_address(&state->heaps[GEN_HEAP_DYNAMIC], offset, state->descriptor_bytes,
                                      "an interface descriptor");
}

static void load_curbe(const struct streamer *s)
{
    struct streamer_state *state = s->state;
    uint32_t offset = gen_get(s->command, GEN_LOAD_OFFSET);

    state->curbe_bytes = gen_get(s->command, GEN_LOAD_BYTES);
    command_require(s, state->has_vfe, "comes before MEDIA_VFE_STATE");
    command_require(s, is_aligned_load(offset), "has a misaligned offset");
    command_require(s, state->curbe_bytes <= state->curbe_room,
                    "loads more than MEDIA_VFE_STATE has allocated");
    state->curbe = heap_address(&state->heaps[GEN_HEAP_DYNAMIC], offset, state->curbe_bytes, "the CURBE");
}

static void pipe_control(struct streamer *s)
{
    uint32_t flags = gen_get(s->command, GEN_PIPE_FLAGS), write = flags & GEN_PIPE_WRITE_MASK;

    if (write && sim_options()->device->needs_early_stall)
        command_require_idle(s, false);
    hazards_pipe_control(&s->hazards, flags);
    if (!write)
        return;
    command_require(s, write == GEN_PIPE_WRITE_VALUE || write == GEN_PIPE_WRITE_TIMESTAMP,
                    "writes a depth count");
    command_require(s, !(flags & GEN_PIPE_GLOBAL_GTT), "writes outside the context's address space");
    command_require(s, flags & GEN_PIPE_CS_STALL || driver_is(DRIVER_MESA), "writes without a stall");

    uint64_t value = write == GEN_PIPE_WRITE_VALUE ? gen_get(s->command, GEN_PIPE_VALUE) : sim_timestamp();
    command_write_memory(s, GEN_PIPE_ADDRESS, errata_written_value(value), sizeof(value));
}

static bool is_valid_length(const struct command *command, uint32_t first_dword, unsigned dwords)
{
    if (command->opcode == gen_command_opcode(GEN_MI_LOAD_REGISTER_IMM))
        return dwords % 2 == 1;
    if (command->opcode == gen_command_opcode(GEN_MI_STORE_DATA_IMM))
        return dwords == command->dwords + gen_unpack(GEN_STORE_QWORD, first_dword);
    if (command->opcode == gen_command_opcode(GEN_STATE_BASE_ADDRESS))
        return dwords == sim_options()->device->base_address_dwords;
    return dwords == command->dwords || command->opcode == gen_command_opcode(GEN_MI_MATH);
}

static uint32_t peek(const struct streamer *s)
{
    return *(const uint32_t *)memory_at(s->memory, s->next, sizeof(uint32_t), "a command");
}

/* Beignet repeats a caching policy in reserved bits of STATE_BASE_ADDRESS. */
static void widen(struct streamer *s)
{
    command_require(s, gen7_widen_command(s->command, s->widened) || driver_is(DRIVER_BEIGNET),
                    "has reserved bits set");
    s->command = s->widened;
    s->dwords = gen_command_dwords(*s->widened);
}

/* Returns the command's first dword as GEN_COMMANDS names it. */
static uint32_t fetch(struct streamer *s)
{
    for (unsigned dwords; (dwords = skipped_command_dwords(peek(s)));)
        s->next += dwords * sizeof(uint32_t);

    uint32_t first = peek(s);
    const struct command *command = commands;

    while (command->opcode != gen_command_opcode(first))
        if (++command == commands + ARRAY_SIZE(commands))
            sim_stop("unknown command %#010x at %#" PRIx64, first, s->next);

    s->address = s->next;
    s->name = command->name;
    s->dwords = command->dwords == 1 ? 1 : gen_unpack(GEN_COMMAND_LENGTH, first) + 2;

    unsigned narrow_dwords = sim_options()->device->has_gen7_layouts ? gen7_command_dwords(first) : 0;
    command_require(s,
                    narrow_dwords ? s->dwords == narrow_dwords : is_valid_length(command, first, s->dwords),
                    "has the wrong length");
    s->command = memory_at(s->memory, s->address, s->dwords * sizeof(first), "a command");
    s->next += s->dwords * sizeof(first);
    if (narrow_dwords)
        widen(s);
    return GEN_FIRST_DWORD(command->opcode, command->dwords);
}

/* Looks ahead to the next walker, on a copy of the streamer. */
static void foresee(struct watch *watch, struct streamer ahead)
{
    while (!ahead.has_ended) {
        uint32_t command = fetch(&ahead);

        if (command == GEN_GPGPU_WALKER)
            return watch_foresee(watch, &ahead.hazards.progress);
        if (command == GEN_PIPE_CONTROL)
            progress_pipe_control(&ahead.hazards.progress, gen_get(ahead.command, GEN_PIPE_FLAGS));
        if (ahead.hazards.progress.visible >= watch->launch)
            return;
        if (command == GEN_MI_BATCH_BUFFER_START)
            start_batch(&ahead);
        if (command == GEN_MI_BATCH_BUFFER_END)
            end_batch(&ahead);
    }
}

/* Shipped drivers leave no notes. Their pieces of a launch have the same code, and share its private memory.
 */
static uint64_t identify_launch(const struct dispatch *dispatch)
{
    return driver_is(DRIVER_SHIPPED) ? dispatch->kernel_address : (uintptr_t)dispatch->note.launch;
}

static void walk(struct streamer *s)
{
    struct dispatch dispatch = {.memory = s->memory};

    command_require(s, s->state->is_gpgpu && s->state->has_vfe, "comes before the GPGPU pipeline is set up");
    walker_read(&dispatch, s->state, s->command);
    dispatch.follows_flush = s->hazards.progress.flushed == s->hazards.progress.started;
    dispatch.watch = hazards_start_walker(&s->hazards, identify_launch(&dispatch));
    dispatch.watch.statement = statement_find(
        &dispatch.note,
        sim_options()->device->walks_from_zero ? dispatch.noted_first_group : dispatch.first_group,
        dispatch.group_count);
    foresee(&dispatch.watch, *s);
    timing_report_code(&dispatch);
    s->threads += dispatch.groups * dispatch.threads;
    if (s->threads > s->batch->thread_limit)
        s->outcome = BATCH_HUNG;
    else if (s->batch->skips_walkers)
        return;
    else if (sim_options()->loop_ns)
        s->outcome = run_within_limits(&dispatch, s->state, s->batch);
    else if (sim_options()->is_timed)
        sim_spend_clocks(timing_run(&dispatch));
    else
        dispatch_run(&dispatch);
    if (defects_take_hang())
        s->outcome = BATCH_HUNG;
}

static void check_availability(const struct streamer *s, uint32_t command)
{
    bool calculates = command == GEN_MI_MATH || command == GEN_MI_LOAD_REGISTER_REG;
    bool uses_register = calculates || command == GEN_MI_LOAD_REGISTER_IMM ||
                         command == GEN_MI_LOAD_REGISTER_MEM || command == GEN_MI_STORE_REGISTER_MEM;

    command_require(s, !calculates || sim_options()->device->has_command_alu,
                    "is not a command of this chip");
    if (uses_register && s->batch->distrust)
        sim_stop("%s at %#" PRIx64 " would be dropped: i915's command parser does not pass a batch that %s",
                 s->name, s->address, s->batch->distrust);
}

static void execute(struct streamer *s, uint32_t command)
{
    forms_note_command(s->name, command, s->command, s->dwords);
    check_availability(s, command);
    if (command == GEN_MI_STORE_DATA_IMM || command == GEN_MI_STORE_REGISTER_MEM ||
        command == GEN_MI_LOAD_REGISTER_MEM)
        command_require(s, !gen_get(s->command, GEN_MI_GLOBAL_GTT),
                        "reaches outside the context's address space");

    switch (command) {
    case GEN_MI_BATCH_BUFFER_START:
        return start_batch(s);
    case GEN_MI_BATCH_BUFFER_END:
        return end_batch(s);
    case GEN_MI_STORE_DATA_IMM:
        return store_immediate(s);
    case GEN_MI_LOAD_REGISTER_IMM:
        return registers_load_immediates(s);
    case GEN_MI_LOAD_REGISTER_MEM:
        return registers_load(s);
    case GEN_MI_STORE_REGISTER_MEM:
        return registers_store(s);
    case GEN_MI_LOAD_REGISTER_REG:
        return registers_copy(s);
    case GEN_MI_MATH:
        return registers_calculate(s);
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
        command_require(s, false, "is not modelled");
    }
}

void streamer_reset(struct streamer_state *state)
{
    checker_free_launch(state->checked_launch);
    *state = (struct streamer_state){0};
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

    /* The context goes on, but the rest of this sequence of commands never comes. */
    if (s.outcome == BATCH_CANCELLED)
        state->errata = (struct errata){0};
    sim_spend_clocks(timing_drain()); /* A hang may have left walkers running. */
    hazards_end(&s.hazards);
    return s.outcome;
}

/* A batch is one buffer object: 64 KiB that serve as the surface, dynamic and indirect heaps, and then the
 * commands.
 *
 * Its first launch sets up the pipeline, and a later one may have to wait for those before it. The last
 * command writes the batch's serial number into the heap, since i915 also reports a batch as done when a
 * reset has cut it short. */
#include "runtime/batch/batch.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "hw/gen7.h"

enum {
    /* A binding table must lie within 64 KiB of the surface base. */
    STATE_BYTES = 64 << 10,
    BATCH_BYTES = 128 << 10,
    MAX_LAUNCH_COMMAND_BYTES = 2 << 10, /* With room to set up the pipeline, and to end the batch. */

    /* The start of the state: the border colour, then what the GPU writes, in cache lines of its own. */
    DONE_MARK = BATCH_BORDER_COLOUR + 2 * GEN_CACHE_LINE_BYTES,
    FLUSH_MARK = DONE_MARK + sizeof(uint64_t),
    STAMPS = FLUSH_MARK + sizeof(uint64_t),
    FIXED_STATE_END = STAMPS + BATCH_MAX_STAMPS * sizeof(uint64_t),

    /* Intel's driver keeps the scratch pointer from being zero, and gives the URB these sizes. */
    SCRATCH_OFFSET = GEN_PAGE_BYTES,
    URB_ENTRIES = 1,
    URB_ENTRY_REGISTERS = 0x782,

    UNUSED_URB_SIZE = 2, /* What Mesa gives it on Gen8, beside the CURBE. */
};

_Static_assert(GEN7_INTEGER_BORDER_DWORDS * sizeof(uint32_t) <= DONE_MARK, "the border stays zero");

bool stream_init(struct stream *stream, const struct i915_node *node)
{
    *stream = (struct stream){.node = node};
    return i915_context_create(node, &stream->context);
}

void stream_destroy(struct stream *stream)
{
    i915_context_destroy(stream->node, stream->context);
    bo_drop(stream->scratch);
    object_list_free(&stream->objects);
    free(stream->address_notes.items);
}

uint64_t host_time(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

uint32_t batch_add_state(struct batch *batch, size_t bytes)
{
    uint32_t offset = batch->state_end;

    batch->state_end += align_up(bytes, BATCH_STATE_ALIGNMENT);
    memset(batch->bo->map + offset, 0, batch->state_end - offset);
    return offset;
}

uint32_t *batch_add_command(struct batch *batch, uint32_t first_dword, unsigned dwords)
{
    uint32_t *command = memset(batch->bo->map + batch->commands_end, 0, dwords * sizeof(*command));

    command[0] = first_dword;
    batch->commands_end += dwords * sizeof(*command);
    return command;
}

void batch_use_set(struct batch *batch, struct bo_set *set)
{
    if (set->listed_in == batch->serial)
        return;
    set->listed_in = batch->serial;
    for (size_t i = 0; i < set->count; i++)
        batch_use(batch, set->items[i], ACCESS_WRITE);
}

/* On Gen7 it is zero, as with Mesa and Beignet. */
static struct location general_base(const struct stream *stream)
{
    if (stream->node->chip->needs_relocations)
        return (struct location){0};
    return (struct location){stream->scratch, stream->scratch ? -SCRATCH_OFFSET : 0};
}

static uint32_t *pipe_control(struct batch *batch, uint32_t flags)
{
    uint32_t *command = batch_emit(batch, PIPE_CONTROL);

    /* Intel's driver gives a stall this partner. */
    if (batch_chip(batch)->needs_stall_partner &&
        !(flags & (GEN_PIPE_WRITE_MASK | GEN_PIPE_SCOREBOARD_STALL | GEN_PIPE_FLUSH_RENDER_TARGET)))
        flags |= GEN_PIPE_FLUSH_DATA;
    gen_set(command, GEN_PIPE_FLAGS, flags);
    return command;
}

/* An invalidation acts at once, without waiting for the stall in its command: one must come before. */
static void invalidate_all_caches(struct batch *batch)
{
    uint32_t stall = GEN_PIPE_CS_STALL;

    if (batch_chip(batch)->needs_scoreboard_stall) {
        stall |= GEN_PIPE_SCOREBOARD_STALL;
        pipe_control(batch, stall);
    }
    pipe_control(batch, stall | GEN_PIPE_INVALIDATE_ALL);
}

/* The write is not declared, since i915 refuses a batch that says it writes its own object. */
static void stall_and_write(struct batch *batch, uint32_t flags, uint32_t offset)
{
    uint32_t *command = pipe_control(batch, GEN_PIPE_CS_STALL | flags);
    batch_set_address(batch, command, GEN_PIPE_ADDRESS, (struct location){batch->bo, offset});
    gen_set(command, GEN_PIPE_VALUE, batch->serial);
}

/* A write needs a stall of its own before it: Skylake workaround 0673. */
static void write_when_idle(struct batch *batch, uint32_t flags, uint32_t offset)
{
    pipe_control(batch, GEN_PIPE_CS_STALL);
    stall_and_write(batch, flags, offset);
}

/* Mesa's end-of-pipe synchronisation. It includes the render cache, through which Ivy Bridge writes images.
 */
static void flush_by_writing(struct batch *batch)
{
    stall_and_write(batch, GEN_PIPE_FLUSH_ALL | GEN_PIPE_WRITE_VALUE, FLUSH_MARK);
    if (batch_chip(batch)->needs_write_read_back) {
        uint32_t *load = batch_emit(batch, MI_LOAD_REGISTER_MEM);

        gen_set(load, GEN_MI_REGISTER, GEN7_REG_FIRST_INSTANCE);
        batch_set_address(batch, load, GEN_MI_REGISTER_MEMORY, (struct location){batch->bo, FLUSH_MARK});
    }
}

/* Stalls, and brings what the launches wrote to memory. `flags` are for the chips where they are enough. */
static void flush(struct batch *batch, uint32_t flags)
{
    if (batch_chip(batch)->flushes_by_writing)
        flush_by_writing(batch);
    else
        pipe_control(batch, GEN_PIPE_CS_STALL | flags);
}

/* After a flush. The further flags are those of Intel's driver, or else of Beignet on the chip. */
static void invalidate_textures(struct batch *batch)
{
    const struct gen_device *chip = batch_chip(batch);
    uint32_t flags = GEN_PIPE_CS_STALL | GEN_PIPE_INVALIDATE_TEXTURES;

    if (!chip->needs_write_read_back)
        flags |= GEN_PIPE_FLUSH_DATA;
    if (chip->flushes_by_writing)
        flags |= GEN_PIPE_FLUSH_RENDER_TARGET;
    pipe_control(batch, flags);
}

static void load_register(struct batch *batch, uint32_t name, uint32_t value)
{
    uint32_t *command = batch_emit(batch, MI_LOAD_REGISTER_IMM);

    gen_set(command, GEN_MI_REGISTER, name);
    gen_set(command, GEN_MI_REGISTER_VALUE, value);
}

static void copy_register(struct batch *batch, enum gen_register to, enum gen_register from)
{
    uint32_t *command = batch_emit(batch, MI_LOAD_REGISTER_REG);

    gen_set(command, GEN_MI_REGISTER, from);
    gen_set(command, GEN_MI_TARGET_REGISTER, to);
}

static uint32_t alu_step(enum gen_alu_operation operation, unsigned target, unsigned source)
{
    return gen_pack(GEN_ALU_OPERATION, operation) | gen_pack(GEN_ALU_TARGET, target) |
           gen_pack(GEN_ALU_SOURCE, source);
}

/* By way of the first two general registers. */
static void modify_register(struct batch *batch, enum gen_register name, enum gen_alu_operation operation,
                            uint32_t operand)
{
    const uint32_t steps[] = {
        alu_step(GEN_ALU_LOAD, GEN_ALU_A, 0),
        alu_step(GEN_ALU_LOAD, GEN_ALU_B, 1),
        alu_step(operation, 0, 0),
        alu_step(GEN_ALU_STORE, 0, GEN_ALU_RESULT),
    };

    copy_register(batch, GEN_REG_GPR0, name);
    load_register(batch, GEN_REG_GPR0 + sizeof(uint64_t), operand);

    uint32_t *math = batch_add_command(batch, GEN_MI_MATH, 1 + ARRAY_SIZE(steps));
    gen_set(math, GEN_COMMAND_LENGTH, ARRAY_SIZE(steps) - 1);
    memcpy(math + 1, steps, sizeof(steps));
    copy_register(batch, name, GEN_REG_GPR0);
}

static void apply_setting(struct batch *batch, struct gen_setting setting)
{
    if (setting.offset)
        load_register(batch, setting.offset, setting.value);
}

/* A chip with small scratch has the rest apart, after it, where kernels find their part by themselves. */
static uint32_t hardware_scratch_bytes(const struct gen_device *chip, uint32_t per_thread)
{
    return chip->has_small_scratch ? MIN(per_thread, GEN_SMALL_SCRATCH_BYTES) : per_thread;
}

static void set_scratch(struct batch *batch, uint32_t *command)
{
    const struct stream *stream = batch->stream;
    const struct gen_device *chip = batch_chip(batch);
    unsigned units = hardware_scratch_bytes(chip, stream->scratch_per_thread) / chip->least_scratch_bytes;
    unsigned size = chip->has_small_scratch ? units - 1 : log2_floor(units);

    gen_set(command, GEN_VFE_SCRATCH_SIZE, size);
    if (!chip->uses_curbe)
        gen_set(command, GEN_VFE_STACK_SIZE, size);
    if (chip->needs_relocations)
        batch_set_address(batch, command, GEN_VFE_SCRATCH_POINTER, (struct location){.bo = stream->scratch});
    else
        gen_set(command, GEN_VFE_SCRATCH_POINTER, SCRATCH_OFFSET);
    batch_use(batch, stream->scratch, ACCESS_WRITE);
}

/* As Mesa has it, but that the CURBE has room for any launch. */
static void set_up_curbe(const struct gen_device *chip, uint32_t *command)
{
    unsigned urb_size = chip->has_gen7_layouts ? 0 : UNUSED_URB_SIZE;

    gen_set(command, GEN_VFE_URB_ENTRIES, urb_size);
    gen_set(command, GEN_VFE_URB_ENTRY_SIZE, urb_size);
    gen_set(command, GEN_VFE_CURBE_SIZE, chip->curbe_registers);
    gen_set(command, GEN7_VFE_GPGPU_MODE, chip->has_gen7_layouts);
    gen_set(command, GEN7_VFE_BYPASS_GATEWAY, true);
    gen_set(command, GEN7_VFE_RESET_GATEWAY_TIMER, true);
}

static void set_front_end(struct batch *batch)
{
    const struct stream *stream = batch->stream;
    const struct gen_device *chip = batch_chip(batch);

    pipe_control(batch, GEN_PIPE_CS_STALL | GEN_PIPE_FLUSH_ALL);

    uint32_t *command = batch_emit(batch, MEDIA_VFE_STATE);
    gen_set(command, GEN_VFE_LAST_THREAD, stream->node->eu_count * chip->thread_ids_per_eu - 1);
    if (chip->uses_curbe) {
        set_up_curbe(chip, command);
    } else {
        gen_set(command, GEN_VFE_URB_ENTRIES, URB_ENTRIES);
        gen_set(command, GEN_VFE_URB_ENTRY_SIZE, URB_ENTRY_REGISTERS);
    }
    if (stream->scratch_per_thread)
        set_scratch(batch, command);
}

struct surface_state batch_scratch_surface(const struct batch *batch)
{
    const struct stream *stream = batch->stream;
    const struct gen_device *chip = batch_chip(batch);

    if (!stream->scratch)
        return buffer_surface(chip, (struct location){0}, 0);
    if (chip->has_small_scratch) {
        uint32_t start = hardware_scratch_bytes(chip, stream->scratch_per_thread) * chip->scratch_slots;

        return buffer_surface(chip, (struct location){stream->scratch, start}, stream->scratch->size - start);
    }
    if (chip->needs_relocations)
        return address_space_surface(chip);
    return buffer_surface(chip, general_base(stream), SCRATCH_OFFSET + stream->scratch->size);
}

/* Nothing uses them, but Intel's driver leaves none of them unset. */
static void set_bindless_heaps(struct batch *batch, uint32_t *command)
{
    const struct gen_device *chip = batch_chip(batch);

    if (chip->base_address_dwords > gen_field_dword(GEN_BASE_BINDLESS_MODIFY)) {
        gen_set(command, GEN_BASE_BINDLESS_MODIFY, true);
        batch_set_address(batch, command, GEN_BASE_BINDLESS_ADDRESS, (struct location){.bo = batch->bo});
        gen_set(command, GEN_BASE_BINDLESS_SIZE, STATE_BYTES / BATCH_SURFACE_BYTES - 1);
    }
    if (chip->has_bindless_samplers) {
        gen_set(command, GEN_BASE_BINDLESS_MOCS, chip->cached_mocs);
        gen_set(command, GEN_BASE_SAMPLERS_MODIFY, true);
        gen_set(command, GEN_BASE_SAMPLERS_MOCS, chip->cached_mocs);
    }
}

/* As with Intel's driver, the heaps that the host fills anew for each batch are not cached. The drivers that
 * use the CURBE cache all. Gen7 has bounds in place of sizes, and none is needed. */
static void set_heaps(struct batch *batch)
{
    const struct stream *stream = batch->stream;
    const struct gen_device *chip = batch_chip(batch);
    const struct {
        struct location base;
        uint64_t size;
    } heaps[GEN_HEAP_COUNT] = {
        [GEN_HEAP_GENERAL] = {general_base(stream), UINT32_MAX},
        [GEN_HEAP_SURFACE] = {{.bo = batch->bo}, 0},
        [GEN_HEAP_DYNAMIC] = {{.bo = batch->bo}, chip->has_gen7_layouts ? UINT32_MAX : STATE_BYTES},
        [GEN_HEAP_INDIRECT] = {{.bo = batch->bo}, UINT32_MAX},
        [GEN_HEAP_INSTRUCTION] = {{.offset = batch_instruction_base(batch)}, UINT32_MAX},
    };
    unsigned dwords = chip->has_gen7_layouts ? GEN_STATE_BASE_ADDRESS_DWORDS : chip->base_address_dwords;

    invalidate_textures(batch);

    uint32_t *command = batch_add_command(batch, GEN_STATE_BASE_ADDRESS, dwords);
    gen_set(command, GEN_COMMAND_LENGTH, dwords - 2);
    gen_set(command, GEN_BASE_STATELESS_MOCS, chip->cached_mocs);
    gen_set(command, GEN_BASE_MOCS(GEN_HEAP_INSTRUCTION), chip->cached_mocs);
    set_bindless_heaps(batch, command);
    for (unsigned heap = 0; heap < GEN_HEAP_COUNT; heap++) {
        gen_set(command, GEN_BASE_MODIFY(heap), true);
        if (chip->uses_curbe)
            gen_set(command, GEN_BASE_MOCS(heap), chip->cached_mocs);
        batch_set_address(batch, command, GEN_BASE_ADDRESS(heap), heaps[heap].base);
        if (heaps[heap].size) {
            gen_set(command, GEN_BASE_SIZE_MODIFY(heap), true);
            gen_set(command, GEN_BASE_SIZE(heap), heaps[heap].size);
        }
    }
}

/* Selecting a pipeline and dividing L3 both need an idle GPU with empty caches, as in Mesa. The rest is in
 * the order of Intel's driver. Preempting between work-groups needs no system routine. */
static void set_up_pipeline(struct batch *batch, uint32_t l3_control)
{
    const struct gen_device *chip = batch_chip(batch);

    if (chip->needs_null_colour_state)
        batch_emit(batch, 3DSTATE_CC_STATE_POINTERS);
    flush(batch, GEN_PIPE_FLUSH_ALL);
    invalidate_all_caches(batch);
    pipe_control(batch, GEN_PIPE_CS_STALL | (chip->needs_l3_flush ? GEN_PIPE_FLUSH_L3 : 0));

    apply_setting(batch, chip->arbitration);
    apply_setting(batch, chip->coherency);
    *batch_emit(batch, PIPELINE_SELECT) |= chip->select_gpgpu;
    apply_setting(batch, chip->barrier_mode);
    load_register(batch, chip->l3_register, l3_control);
    for (size_t i = 0; i < ARRAY_SIZE(chip->l3_settings); i++)
        apply_setting(batch, chip->l3_settings[i]);
    batch->l3_control = l3_control;
    set_front_end(batch);
    apply_setting(batch, chip->preemption);
    set_heaps(batch);
    invalidate_all_caches(batch);
}

static bool grow_scratch(struct batch *batch, uint32_t per_thread)
{
    struct stream *stream = batch->stream;
    const struct gen_device *chip = batch_chip(batch);
    size_t slots = gen_device_safe_scratch_slots(chip);

    per_thread = 1U << log2_ceil(MAX(per_thread, chip->least_scratch_bytes));

    size_t apart = chip->has_small_scratch ? per_thread : 0;
    struct bo *scratch =
        bo_create(stream->node, (hardware_scratch_bytes(chip, per_thread) + apart) * slots, BO_ZONE_PRIVATE);
    if (!scratch)
        return false;
    batch->outgrown_scratch = stream->scratch;
    stream->scratch = scratch;
    stream->scratch_per_thread = per_thread;
    return true;
}

struct batch *batch_new(struct stream *stream, uint32_t scratch_per_thread)
{
    struct batch *batch = calloc(1, sizeof(*batch));

    if (!batch)
        return NULL;
    batch->stream = stream;
    batch->serial = ++stream->last_serial;
    batch->commands_end = STATE_BYTES;
    batch->is_relocated = stream->node->chip->needs_relocations;
    object_list_clear(&stream->objects);
    stream->address_notes.count = 0;
    batch->bo = bo_create(stream->node, BATCH_BYTES, BO_ZONE_PRIVATE);

    bool has_scratch = scratch_per_thread <= stream->scratch_per_thread;
    if (batch->bo && !has_scratch)
        has_scratch = grow_scratch(batch, scratch_per_thread);
    if (!batch->bo || !has_scratch) {
        batch_free(batch);
        return NULL;
    }
    batch_add_state(batch, FIXED_STATE_END);
    return batch;
}

bool batch_has_room(const struct batch *batch, uint32_t state_bytes, uint32_t cost,
                    uint32_t scratch_per_thread)
{
    return batch->state_end + state_bytes <= STATE_BYTES &&
           batch->commands_end + MAX_LAUNCH_COMMAND_BYTES <= BATCH_BYTES &&
           batch->cost + cost <= BATCH_MAX_COST && batch->stamp_count + 2 <= BATCH_MAX_STAMPS &&
           scratch_per_thread <= batch->stream->scratch_per_thread;
}

void batch_prepare_launch(struct batch *batch, bool uses_local_memory, bool must_wait)
{
    const struct gen_device *chip = batch_chip(batch);
    uint32_t l3_control = uses_local_memory ? chip->l3_with_local_memory : chip->l3_without_local_memory;

    /* Dividing L3 anew empties it, so a batch keeps local memory once it has needed some. */
    if (batch->l3_control != l3_control && batch->l3_control != chip->l3_with_local_memory) {
        set_up_pipeline(batch, l3_control);
        return;
    }

    /* Beignet stalls after every walker on the chips that write images through the render cache. */
    if (!must_wait && chip->has_data_port_1)
        return;

    /* Only the texture cache can hold what the last launch wrote: our code has no use for the constant one.
     */
    flush(batch, GEN_PIPE_FLUSH_DATA);
    invalidate_textures(batch);
}

/* Intel's WaDisableLSQCROPERFforOCL, as its driver applies it. The register is not part of the context, so
 * the walker must not be interrupted. */
void batch_let_sampler_see_writes(struct batch *batch, bool sees)
{
    const struct gen_device *chip = batch_chip(batch);

    if (!chip->has_l3_queue)
        return;
    pipe_control(batch, GEN_PIPE_CS_STALL);
    if (sees) {
        apply_setting(batch, chip->command_preemption);
        modify_register(batch, GEN_REG_L3_QUEUE, GEN_ALU_OR, GEN_L3_QUEUE_NO_READ_ONLY_SHORTCUT);
    } else {
        modify_register(batch, GEN_REG_L3_QUEUE, GEN_ALU_AND, ~GEN_L3_QUEUE_NO_READ_ONLY_SHORTCUT);
        apply_setting(batch, chip->preemption);
    }
}

void batch_stamp(struct batch *batch, uint64_t *time, bool is_start)
{
    write_when_idle(batch, GEN_PIPE_WRITE_TIMESTAMP, STAMPS + batch->stamp_count * sizeof(uint64_t));
    batch->stamp_is_start[batch->stamp_count] = is_start;
    batch->stamp_targets[batch->stamp_count++] = time;
}

void batch_submit(struct batch *batch)
{
    const struct stream *stream = batch->stream;

    /* The flags with which Intel's driver ends a batch, or else Mesa's for a flush. */
    uint32_t flags =
        batch_chip(batch)->ends_with_interrupt ? GEN_PIPE_FLUSH_DATA | GEN_PIPE_NOTIFY : GEN_PIPE_FLUSH_ALL;
    write_when_idle(batch, flags | GEN_PIPE_WRITE_VALUE, DONE_MARK);
    batch_emit(batch, MI_BATCH_BUFFER_END);
    if (batch_chip(batch)->has_gen7_layouts)
        gen7_rewrite_batch(batch, STATE_BYTES);
    if (batch->commands_end % sizeof(uint64_t))
        batch_emit(batch, MI_NOOP);
    batch_use(batch, batch->bo, ACCESS_READ);

    if (batch->stamp_count) {
        batch->submit_time = host_time();
        batch->knows_submit_ticks = i915_read_timestamp(stream->node, &batch->submit_ticks);
    }
    if (!batch->error)
        batch->error = i915_execute(stream->node, stream->context, stream->objects.items,
                                    stream->objects.count, STATE_BYTES, batch->commands_end - STATE_BYTES);
}

/* Of the two dwords that a PIPE_CONTROL writes, Broadwell may corrupt the upper. */
static uint32_t written_dword(const struct batch *batch, uint32_t offset)
{
    return *(const uint32_t *)(batch->bo->map + offset);
}

int batch_wait(const struct batch *batch)
{
    const struct stream *stream = batch->stream;
    int error = batch->error ? batch->error : i915_wait(stream->node, batch->bo->handle);

    /* The wait also succeeds for a batch that a reset cut short. */
    if (!error && (written_dword(batch, DONE_MARK) != (uint32_t)batch->serial ||
                   i915_context_was_reset(stream->node, stream->context)))
        return EIO;
    return error;
}

/* A dword of ticks lasts for minutes. */
static uint64_t nanoseconds_between(const struct stream *stream, uint32_t earlier_ticks, uint32_t later_ticks)
{
    uint32_t ticks = later_ticks - earlier_ticks;

    return (uint64_t)ticks * NANOSECONDS_PER_SECOND / stream->node->chip->timestamp_hz;
}

void batch_deliver_stamps(const struct batch *batch)
{
    struct stream *stream = batch->stream;
    uint32_t submit_ticks = batch->knows_submit_ticks ? batch->submit_ticks : written_dword(batch, STAMPS);

    for (uint32_t i = 0; i < batch->stamp_count; i++) {
        uint32_t ticks = written_dword(batch, STAMPS + i * sizeof(uint64_t));
        uint64_t by_host = batch->submit_time + nanoseconds_between(stream, submit_ticks, ticks);

        /* The two clocks are not read at the same instant, which must not make launches seem to overlap. */
        if (batch->stamp_is_start[i])
            stream->last_time = MAX(stream->last_time, by_host);
        else
            stream->last_time += nanoseconds_between(stream, stream->last_ticks, ticks);
        stream->last_ticks = ticks;
        *batch->stamp_targets[i] = stream->last_time;
    }
}

void batch_free(struct batch *batch)
{
    bo_drop(batch->bo);
    bo_drop(batch->outgrown_scratch);
    free(batch);
}

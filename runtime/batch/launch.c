#include "runtime/batch/launch.h"

#include <string.h>

enum { REGISTER_BYTES = 32, MAX_PREFETCHED_SURFACES = 31, SAMPLERS_PER_PREFETCH = 4 };

struct piece {
    uint32_t first_group[3], end_group[3], local[3];
    uint32_t items_per_group, threads_per_group, waves;
};

/* A tiny last piece would not keep the GPU busy while the next batch is made. */
static uint32_t even_step(uint32_t groups, uint32_t room)
{
    return groups <= room ? groups : div_round_up(groups, div_round_up(groups, room));
}

/* The room in a batch changes as the launch is timed. A piece that goes on along x or y must still keep the
 * extent of the one before it on the later axes. */
static struct piece next_piece(const struct launch *launch)
{
    const struct ndrange *range = &launch->range;
    const uint32_t *next = launch->next_group;
    uint32_t room = MAX(BATCH_MAX_COST / launch->wave_cost, 1) * launch->groups_per_wave;
    unsigned free_axes = next[0] ? 1 : next[1] ? 2 : 3;
    struct piece piece = {.items_per_group = 1};
    uint32_t groups = 1;

    for (unsigned axis = free_axes; axis < 3; axis++)
        room = MAX(room / launch->steps[axis], 1);
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t groups_left = range->global[axis] / range->local[axis] - next[axis];
        uint32_t step = axis < free_axes ? MAX(even_step(groups_left, room), 1) : launch->steps[axis];

        room = step < groups_left ? 1 : MAX(room / step, 1);
        piece.first_group[axis] = next[axis];
        piece.end_group[axis] = next[axis] + step;
        piece.local[axis] = groups_left ? range->local[axis] : range->global[axis] % range->local[axis];
        piece.items_per_group *= piece.local[axis];
        groups *= step;
    }
    piece.threads_per_group = div_round_up(piece.items_per_group, launch->kernel->simd_width);
    piece.waves = div_round_up(groups, launch->groups_per_wave);
    return piece;
}

static uint32_t piece_cost(const struct launch *launch, const struct piece *piece)
{
    return MIN((uint64_t)piece->waves * launch->wave_cost, BATCH_MAX_COST);
}

/* Returns whether the piece was the last. */
static bool step_past(struct launch *launch, const struct piece *piece)
{
    for (unsigned axis = 0; axis < 3; axis++)
        launch->steps[axis] = piece->end_group[axis] - piece->first_group[axis];
    for (unsigned axis = 0; axis < 3; axis++) {
        if (piece->end_group[axis] < div_round_up(launch->range.global[axis], launch->range.local[axis])) {
            launch->next_group[axis] = piece->end_group[axis];
            return false;
        }
        launch->next_group[axis] = 0;
    }
    return true;
}

static uint32_t local_id_bytes_per_axis(const struct cruller_kernel *kernel)
{
    return align_up(kernel->simd_width * sizeof(uint16_t), REGISTER_BYTES);
}

static uint32_t thread_bytes(const struct cruller_kernel *kernel)
{
    return kernel->local_id_axes * local_id_bytes_per_axis(kernel);
}

static uint32_t indirect_bytes(const struct cruller_kernel *kernel, const struct piece *piece)
{
    return align_up(kernel->payload_bytes + piece->threads_per_group * thread_bytes(kernel),
                    BATCH_STATE_ALIGNMENT);
}

bool launch_fits(const struct launch *launch, const struct batch *batch)
{
    const struct cruller_kernel *kernel = launch->kernel;
    struct piece piece = next_piece(launch);
    uint32_t table_bytes = kernel->surface_count * (sizeof(struct surface_state) + sizeof(uint32_t)) +
                           kernel->sampler_count * GEN_SAMPLER_DWORDS * sizeof(uint32_t);
    uint32_t descriptor_and_padding = 3 * BATCH_STATE_ALIGNMENT;

    if (launch->checks)
        table_bytes += align_up(check_launch_bytes(launch->checks->argument_count), BATCH_STATE_ALIGNMENT);

    /* The batch keeps room for the stamps of profiling, but not for those of a sample. */
    return batch->stamp_count + 4 <= BATCH_MAX_STAMPS &&
           batch_has_room(batch, indirect_bytes(kernel, &piece) + table_bytes + descriptor_and_padding,
                          piece_cost(launch, &piece), kernel->scratch_bytes);
}

static void *state_at(const struct batch *batch, uint32_t offset)
{
    return batch->bo.map + offset;
}

static bool wraps(uint32_t *counter, uint32_t step, uint32_t end)
{
    *counter = *counter + step < end ? *counter + step : 0;
    return !*counter;
}

/* Without tiles, the whole plane of a group is one. */
static void write_local_ids(const struct cruller_kernel *kernel, const struct piece *piece, uint16_t *ids)
{
    const uint32_t *local = piece->local;
    bool is_tiled = wants_tiles(kernel) && local[0] % LANE_TILE_SIDE == 0 && local[1] % LANE_TILE_SIDE == 0;
    uint32_t width = is_tiled ? LANE_TILE_SIDE : local[0], height = is_tiled ? LANE_TILE_SIDE : local[1];
    uint32_t axis_stride = local_id_bytes_per_axis(kernel) / sizeof(*ids);
    uint32_t left = 0, top = 0, x = 0, y = 0, z = 0;

    for (uint32_t item = 0, lane = 0; item < piece->items_per_group; item++) {
        ids[lane] = left + x;
        if (kernel->local_id_axes > 1)
            ids[axis_stride + lane] = top + y;
        if (kernel->local_id_axes > 2)
            ids[2 * axis_stride + lane] = z;
        if (wraps(&lane, 1, kernel->simd_width))
            ids += kernel->local_id_axes * axis_stride;
        z += wraps(&x, 1, width) && wraps(&y, 1, height) && wraps(&left, width, local[0]) &&
             wraps(&top, height, local[1]);
    }
}

static uint32_t add_indirect_data(const struct launch *launch, const struct piece *piece, struct batch *batch)
{
    const struct cruller_kernel *kernel = launch->kernel;
    uint32_t offset = batch_add_state(batch, indirect_bytes(kernel, piece));
    uint8_t *payload = memcpy(state_at(batch, offset), launch->payload, kernel->payload_bytes);

    for (uint32_t i = 0; i < kernel->field_count; i++) {
        const struct cruller_field *field = &kernel->fields[i];

        if (field->kind == CRULLER_FIELD_LOCAL_SIZE)
            memcpy(payload + field->offset, &piece->local[field->index], field->size);
    }
    write_local_ids(kernel, piece, state_at(batch, offset + kernel->payload_bytes));
    return offset;
}

static uint32_t add_binding_table(const struct launch *launch, struct batch *batch)
{
    uint32_t count = launch->kernel->surface_count;
    uint32_t surfaces = batch_add_state(batch, count * sizeof(struct surface_state));
    uint32_t table = batch_add_state(batch, count * sizeof(uint32_t));
    struct surface_state *states = state_at(batch, surfaces);
    uint32_t *entries = state_at(batch, table);

    for (uint32_t i = 0; i < count; i++) {
        bool is_scratch = launch->kernel->surfaces[i].kind == CRULLER_SURFACE_SCRATCH;

        states[i] = is_scratch ? batch_scratch_surface(batch) : launch->surfaces[i];
        entries[i] = surfaces + i * sizeof(struct surface_state);
    }
    return table;
}

static uint32_t add_samplers(const struct launch *launch, struct batch *batch)
{
    uint32_t count = launch->kernel->sampler_count;
    uint32_t offset = batch_add_state(batch, count * GEN_SAMPLER_DWORDS * sizeof(uint32_t));
    uint32_t *states = state_at(batch, offset);

    for (uint32_t i = 0; i < count; i++)
        write_sampler_state(states + i * GEN_SAMPLER_DWORDS, launch->sampler_bits[i], BATCH_BORDER_COLOUR);
    return offset;
}

static void load_interface(const struct launch *launch, const struct piece *piece, struct batch *batch)
{
    const struct cruller_kernel *kernel = launch->kernel;
    const struct gen_device *chip = batch_chip(batch);
    uint32_t offset = batch_add_state(batch, GEN_INTERFACE_DWORDS * sizeof(uint32_t));
    uint32_t *interface = state_at(batch, offset);

    gen_set(interface, GEN_INTERFACE_KERNEL, launch->code_address - BO_CODE_BASE);
    gen_set(interface, GEN_INTERFACE_KERNEL_SETS_DENORMALS, true);
    gen_set(interface, GEN_INTERFACE_THREADS, piece->threads_per_group);
    gen_set(interface, GEN_INTERFACE_THREAD_REGISTERS, thread_bytes(kernel) / REGISTER_BYTES);
    gen_set(interface, GEN_INTERFACE_CROSS_THREAD_REGISTERS, kernel->payload_bytes / REGISTER_BYTES);
    gen_set(interface, GEN_INTERFACE_LOCAL_MEMORY, gen_local_size_code(chip, launch->local_bytes));
    gen_set(interface, GEN_INTERFACE_BARRIER, kernel->uses_barrier);
    if (kernel->surface_count)
        gen_set(interface, GEN_INTERFACE_BINDING_TABLE, add_binding_table(launch, batch));
    if (kernel->sampler_count)
        gen_set(interface, GEN_INTERFACE_SAMPLERS, add_samplers(launch, batch));
    if (chip->may_prefetch_state) {
        gen_set(interface, GEN_INTERFACE_SURFACE_PREFETCH,
                MIN(kernel->surface_count, MAX_PREFETCHED_SURFACES));
        gen_set(interface, GEN_INTERFACE_SAMPLER_PREFETCH,
                div_round_up(kernel->sampler_count, SAMPLERS_PER_PREFETCH));
    }

    batch_emit(batch, MEDIA_STATE_FLUSH);
    uint32_t *load = batch_emit(batch, MEDIA_INTERFACE_DESCRIPTOR_LOAD);
    gen_set(load, GEN_LOAD_BYTES, GEN_INTERFACE_DWORDS * sizeof(uint32_t));
    gen_set(load, GEN_LOAD_OFFSET, offset);
}

static void walk(const struct launch *launch, const struct piece *piece, struct batch *batch)
{
    uint32_t width = launch->kernel->simd_width;
    uint32_t *walker = batch_emit(batch, GPGPU_WALKER);

    gen_set(walker, GEN_WALKER_DATA_BYTES, indirect_bytes(launch->kernel, piece));
    gen_set(walker, GEN_WALKER_DATA_OFFSET, add_indirect_data(launch, piece, batch));
    gen_set(walker, GEN_WALKER_SIMD, log2_floor(width / 8));
    gen_set(walker, GEN_WALKER_LAST_THREAD_X, piece->threads_per_group - 1);
    gen_set(walker, GEN_WALKER_RIGHT_MASK, low_mask((piece->items_per_group - 1) % width + 1));
    gen_set(walker, GEN_WALKER_BOTTOM_MASK, UINT32_MAX);
    for (unsigned axis = 0; axis < 3; axis++) {
        gen_set(walker, GEN_WALKER_FIRST_GROUP(axis), piece->first_group[axis]);
        gen_set(walker, GEN_WALKER_END_GROUP(axis), piece->end_group[axis]);
    }

    /* Skylake workaround 0243. */
    batch_emit(batch, MEDIA_STATE_FLUSH);
}

static void announce_checks(const struct check_launch *checks, struct batch *batch)
{
    size_t size = check_launch_bytes(checks->argument_count);
    uint32_t offset = batch_add_state(batch, size), *command = batch_emit(batch, MI_LOAD_REGISTER_IMM);

    memcpy(state_at(batch, offset), checks, size);
    gen_set(command, GEN_MI_REGISTER, CHECK_LAUNCH_REGISTER);
    gen_set(command, GEN_MI_REGISTER_VALUE, offset);
}

bool launch_encode_piece(struct launch *launch, struct batch *batch, struct cost_sample *sample)
{
    struct piece piece = next_piece(launch);
    bool is_first = !(piece.first_group[0] | piece.first_group[1] | piece.first_group[2]);
    bool is_last = step_past(launch, &piece);

    for (uint32_t i = 0; i < launch->bo_count; i++)
        batch_use(batch, launch->bos[i]);
    batch->cost += piece_cost(launch, &piece);

    batch_prepare_launch(batch, launch->local_bytes);
    if (is_first && launch->checks)
        announce_checks(launch->checks, batch);
    if (is_first && launch->start_time)
        batch_stamp(batch, launch->start_time);
    if (sample) {
        sample->waves = piece.waves;
        batch_stamp(batch, &sample->start_time);
    }
    if (launch->has_read_write_images)
        batch_let_sampler_see_writes(batch, true);
    load_interface(launch, &piece, batch);
    walk(launch, &piece, batch);
    if (launch->has_read_write_images)
        batch_let_sampler_see_writes(batch, false);
    if (sample)
        batch_stamp(batch, &sample->end_time);
    if (is_last && launch->end_time)
        batch_stamp(batch, launch->end_time);
    return is_last;
}

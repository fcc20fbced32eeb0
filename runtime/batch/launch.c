/* A box of a launch's groups, often all of them, becomes one walker for each of its pieces.
 *
 * The groups of a walker all have one size, so the smaller groups at the edge of an uneven range make pieces
 * of their own. A piece is also cut to the waves that fit a batch (see cost.c): it takes whole rows of groups
 * if it can, then whole planes. Over wide images, its rows are only as long as a strip. Pieces follow each
 * other along x, then y, then z. Those of one size share a payload, local ids, binding table and samplers in
 * a batch's heaps. */
#include "runtime/batch/launch.h"

#include <string.h>

#include "hw/isa.h"
#include "hw/messages.h"
#include "program/guards.h"

enum { MAX_PREFETCHED_SURFACES = 31, SAMPLERS_PER_PREFETCH = 4 };

/* A strip takes a third of the TLB. Each costs a stall, so it must last some waves: many, if the groups are
 * tall enough to bear their page misses, and only lines are at stake. */
enum { TLB_SHARE_OF_STRIP = 3, TALL_GROUP_ROWS = 8, FLAT_STRIP_WAVES = 16, TALL_STRIP_WAVES = 256 };

/* A tiny last piece would not keep the GPU busy while the next batch is made. */
static uint32_t even_step(uint32_t groups, uint32_t room)
{
    return groups <= room ? groups : div_round_up(groups, div_round_up(groups, room));
}

struct group_box launch_groups(const struct launch *launch)
{
    struct group_box box = {0};

    for (unsigned axis = 0; axis < 3; axis++)
        box.end[axis] = div_round_up(launch->range.global[axis], launch->range.local[axis]);
    return box;
}

void launch_set_box(struct launch *launch, const struct group_box *box)
{
    launch->box = *box;
    memcpy(launch->next_group, box->first, sizeof(box->first));
}

bool launch_is_at_start_of_box(const struct launch *launch)
{
    return memcmp(launch->next_group, launch->box.first, sizeof(launch->next_group)) == 0;
}

/* Those up to the first that an earlier piece has begun. */
static unsigned count_free_axes(const struct launch *launch)
{
    if (launch->next_group[0] != launch->box.first[0])
        return 1;
    return launch->next_group[1] != launch->box.first[1] ? 2 : 3;
}

/* The most groups that a piece may have along x. A row of groups across wide tiled images touches more pages
 * than the TLB has, and the next row needs the same again; in a strip they stay there, and so do lines in L3.
 * Groups that wait in a loop may count on the usual order. */
static uint32_t strip_width(const struct launch *launch, const struct gen_device *chip)
{
    const struct ndrange *range = &launch->range;
    const struct gen_cache_shape *tlb = &chip->timing->caches.tlb;
    uint32_t pages = tlb->sets * tlb->ways;

    if (launch->tiles_in_row <= pages || launch->loops_depend_on_data || range->global[1] <= range->local[1])
        return UINT32_MAX;

    uint64_t columns = range->global[0] / range->local[0], rows = range->global[1] / range->local[1];
    uint64_t fitting = columns * (pages / TLB_SHARE_OF_STRIP) / launch->tiles_in_row;
    uint64_t waves = range->local[1] < TALL_GROUP_ROWS ? FLAT_STRIP_WAVES : TALL_STRIP_WAVES;
    return MAX(fitting, div_round_up(waves * launch->groups_per_wave, rows));
}

/* The room in a batch changes as the launch is timed. A piece that goes on along x or y must still keep the
 * extent of the one before it on the later axes. */
static void choose_groups(struct launch *launch, uint32_t room, uint32_t strip)
{
    const struct ndrange *range = &launch->range;
    const uint32_t *next = launch->next_group;
    struct piece *piece = &launch->piece;
    unsigned free_axes = count_free_axes(launch);

    for (unsigned axis = free_axes; axis < 3; axis++)
        room = MAX(room / piece->groups[axis], 1);
    piece->is_last = true;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t end = launch->box.end[axis];
        uint32_t groups_left = MIN(range->global[axis] / range->local[axis], end) - next[axis];
        uint32_t remainder = range->global[axis] % range->local[axis];

        if (axis < free_axes)
            piece->groups[axis] = MAX(even_step(groups_left, axis ? room : MIN(room, strip)), 1);
        room = MAX(room / piece->groups[axis], 1);
        piece->first_group[axis] = next[axis];
        piece->local[axis] = groups_left ? range->local[axis] : remainder;
        piece->is_last &= next[axis] + piece->groups[axis] == end;
    }
}

/* Most launches are one piece. False if this one is not. */
static bool choose_all_groups(struct launch *launch, uint32_t room)
{
    const struct ndrange *range = &launch->range;
    struct piece whole = {.is_last = true};
    uint64_t groups = 1;

    for (unsigned axis = 0; axis < 3; axis++) {
        whole.local[axis] = range->local[axis];
        whole.first_group[axis] = launch->box.first[axis];
        whole.groups[axis] = launch->box.end[axis] - whole.first_group[axis];
        groups *= whole.groups[axis];
        if (launch->next_group[axis] != whole.first_group[axis] || range->global[axis] % range->local[axis] ||
            groups > room)
            return false;
    }
    launch->piece = whole;
    return true;
}

void launch_plan_piece(struct launch *launch, const struct gen_device *chip)
{
    struct piece *piece = &launch->piece;
    uint32_t room = MAX(BATCH_MAX_COST / launch->wave_cost, 1) * launch->groups_per_wave;
    uint32_t strip = strip_width(launch, chip);

    if (strip < UINT32_MAX || !choose_all_groups(launch, room))
        choose_groups(launch, room, strip);
    piece->items_per_group = piece->local[0] * piece->local[1] * piece->local[2];
    piece->threads_per_group = div_round_up(piece->items_per_group, launch->kernel->simd_width);
    piece->waves = div_round_up((uint64_t)piece->groups[0] * piece->groups[1] * piece->groups[2],
                                launch->groups_per_wave);
    piece->cost = MIN((uint64_t)piece->waves * launch->wave_cost, BATCH_MAX_COST);
}

static void step_past_piece(struct launch *launch)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->next_group[axis] += launch->piece.groups[axis];
        if (launch->next_group[axis] < launch->box.end[axis])
            return;
        launch->next_group[axis] = launch->box.first[axis];
    }
}

static uint32_t local_id_bytes_per_axis(const struct cruller_kernel *kernel)
{
    return align_up(kernel->simd_width * sizeof(uint16_t), GEN_GRF_BYTES);
}

/* Ivy Bridge has no cross-thread data, so each thread gets a copy of the payload before its ids. */
static uint32_t repeated_bytes(const struct gen_device *chip, const struct cruller_kernel *kernel)
{
    return chip->has_cross_thread_data ? 0 : kernel->payload_bytes;
}

static uint32_t cross_thread_bytes(const struct gen_device *chip, const struct cruller_kernel *kernel)
{
    return kernel->payload_bytes - repeated_bytes(chip, kernel);
}

static uint32_t thread_bytes(const struct gen_device *chip, const struct cruller_kernel *kernel)
{
    return repeated_bytes(chip, kernel) + kernel->local_id_axes * local_id_bytes_per_axis(kernel);
}

static uint32_t thread_data_bytes(const struct gen_device *chip, const struct launch *launch)
{
    return align_up(cross_thread_bytes(chip, launch->kernel) +
                        launch->piece.threads_per_group * thread_bytes(chip, launch->kernel),
                    BATCH_STATE_ALIGNMENT);
}

/* i915 must find room for all objects of a batch at once. Only a launch that is alone may ask for most of it.
 */
static bool objects_fit(const struct launch *launch, const struct stream *stream)
{
    uint64_t added = 0;

    for (uint32_t i = 0; i < launch->object_count; i++)
        if (!object_list_has(&stream->objects, launch->objects[i].bo))
            added += launch->objects[i].bo->size;
    return !added || !stream->objects.count ||
           stream->objects.bytes + added <= stream->node->address_space_bytes / 2;
}

bool launch_fits(const struct launch *launch, const struct batch *batch)
{
    const struct cruller_kernel *kernel = launch->kernel;
    const struct piece *piece = &launch->piece;
    uint32_t table_bytes = kernel->surface_count * (BATCH_SURFACE_BYTES + sizeof(uint32_t)) +
                           kernel->sampler_count * GEN_SAMPLER_DWORDS * sizeof(uint32_t);
    uint32_t descriptor_and_padding = 4 * BATCH_STATE_ALIGNMENT;

    if (launch->checks)
        table_bytes += align_up(check_launch_bytes(launch->checks->argument_count), BATCH_STATE_ALIGNMENT);
    if (batch->is_relocated && !objects_fit(launch, batch->stream))
        return false;

    /* The batch keeps room for the stamps of profiling, but not for those of a sample. */
    return batch->stamp_count + 4 <= BATCH_MAX_STAMPS &&
           batch_has_room(batch,
                          thread_data_bytes(batch_chip(batch), launch) + table_bytes + descriptor_and_padding,
                          piece->cost, kernel->scratch_bytes);
}

static void *state_at(const struct batch *batch, uint32_t offset)
{
    return batch->bo->map + offset;
}

/* Where the ids of the next work-item go. */
struct id_cursor {
    uint16_t *thread;
    uint32_t lane;
    uint32_t thread_stride; /* In ids. */
};

/* Eight at a time: for a large group, its ids are most of the cost of a launch. */
static inline void write_sequence(uint16_t *ids, uint16_t first, uint16_t step, uint32_t count)
{
    enum { BLOCK = 8 };
    typedef uint16_t id_block __attribute__((vector_size(BLOCK * sizeof(uint16_t))));
    id_block block = (id_block){0, 1, 2, 3, 4, 5, 6, 7} * step + first;
    uint32_t done = 0;

    for (; done + BLOCK <= count; done += BLOCK) {
        memcpy(ids + done, &block, sizeof(block));
        block += (uint16_t)(BLOCK * step);
    }
    for (; done < count; done++)
        ids[done] = first + done * step;
}

/* Of `count` work-items along x. */
static void write_row_of_ids(const struct cruller_kernel *kernel, struct id_cursor *cursor, uint32_t x,
                             uint32_t y, uint32_t z, uint32_t step, uint32_t count)
{
    uint32_t axes = kernel->local_id_axes, axis_stride = local_id_bytes_per_axis(kernel) / sizeof(uint16_t);

    for (uint32_t done = 0, run; done < count; done += run) {
        uint16_t *ids = cursor->thread + cursor->lane;

        run = MIN(count - done, kernel->simd_width - cursor->lane);
        write_sequence(ids, x + done * step, step, run);
        if (axes > 1)
            write_sequence(ids + axis_stride, y, 0, run);
        if (axes > 2)
            write_sequence(ids + 2 * axis_stride, z, 0, run);
        cursor->lane += run;
        if (cursor->lane == kernel->simd_width)
            *cursor = (struct id_cursor){cursor->thread + cursor->thread_stride, 0, cursor->thread_stride};
    }
}

/* The work-items of a plane whose ids go up by `step` from `x` and `y`. */
struct lattice {
    uint32_t x, y, z, step;
    uint32_t columns, rows;
};

/* Without tiles, the whole lattice is one. */
static void write_lattice(const struct cruller_kernel *kernel, struct id_cursor *cursor,
                          struct lattice lattice)
{
    bool is_tiled = kernel->lanes_in_tiles && lattice.columns % PROGRAM_TILE_SIDE == 0 &&
                    lattice.rows % PROGRAM_TILE_SIDE == 0;
    uint32_t width = is_tiled ? PROGRAM_TILE_SIDE : lattice.columns,
             height = is_tiled ? PROGRAM_TILE_SIDE : lattice.rows;

    for (uint32_t top = 0; top < lattice.rows; top += height) {
        for (uint32_t left = 0; left < lattice.columns; left += width) {
            for (uint32_t row = top; row < top + height; row++) {
                uint32_t x = lattice.x + left * lattice.step, y = lattice.y + row * lattice.step;

                write_row_of_ids(kernel, cursor, x, y, lattice.z, lattice.step, width);
            }
        }
    }
}

static void write_local_ids(const struct cruller_kernel *kernel, const struct piece *piece,
                            struct id_cursor cursor)
{
    const uint32_t *local = piece->local;
    uint32_t step = kernel->lanes_by_parity && local[0] % 2 == 0 && local[1] % 2 == 0 ? 2 : 1;

    for (uint32_t z = 0; z < local[2]; z++)
        for (uint32_t y = 0; y < step; y++)
            for (uint32_t x = 0; x < step; x++)
                write_lattice(kernel, &cursor,
                              (struct lattice){x, y, z, step, local[0] / step, local[1] / step});
}

static void write_payload(const struct launch *launch, struct batch *batch, uint32_t offset)
{
    const struct cruller_kernel *kernel = launch->kernel;
    const struct piece *piece = &launch->piece;
    uint8_t *payload = memcpy(state_at(batch, offset), launch->payload, kernel->payload_bytes);

    for (uint32_t i = 0; i < kernel->field_count; i++) {
        const struct cruller_field *field = &kernel->fields[i];

        if (field->kind == CRULLER_FIELD_LOCAL_SIZE)
            memcpy(payload + field->offset, &piece->local[field->index], field->size);
        else if (field->kind == CRULLER_FIELD_FIRST_GROUP)
            memcpy(payload + field->offset, &piece->first_group[field->index], field->size);
    }
    for (uint32_t i = 0; i < launch->pointer_count; i++) {
        const struct launch_pointer *pointer = &launch->pointers[i];

        batch_set_address(batch, state_at(batch, offset + pointer->offset), BATCH_POINTER, pointer->target);
    }
}

/* The indirect data, or the CURBE. */
static uint32_t add_thread_data(const struct launch *launch, struct batch *batch)
{
    const struct cruller_kernel *kernel = launch->kernel;
    const struct gen_device *chip = batch_chip(batch);
    uint32_t offset = batch_add_state(batch, thread_data_bytes(chip, launch));
    uint32_t stride = thread_bytes(chip, kernel);
    uint32_t copies = chip->has_cross_thread_data ? 1 : launch->piece.threads_per_group;

    for (uint32_t i = 0; i < copies; i++)
        write_payload(launch, batch, offset + i * stride);
    write_local_ids(
        kernel, &launch->piece,
        (struct id_cursor){state_at(batch, offset + kernel->payload_bytes), 0, stride / sizeof(uint16_t)});
    return offset;
}

static void load_curbe(const struct launch *launch, struct batch *batch)
{
    uint32_t *load = batch_emit(batch, MEDIA_CURBE_LOAD);

    gen_set(load, GEN_LOAD_BYTES, thread_data_bytes(batch_chip(batch), launch));
    gen_set(load, GEN_LOAD_OFFSET, launch->states.thread_data);
}

static uint32_t add_binding_table(const struct launch *launch, struct batch *batch)
{
    uint32_t count = launch->kernel->surface_count;
    uint32_t surfaces = batch_add_state(batch, count * BATCH_SURFACE_BYTES);
    uint32_t table = batch_add_state(batch, count * sizeof(uint32_t));
    uint32_t *entries = state_at(batch, table);

    for (uint32_t i = 0; i < count; i++) {
        const struct surface_state *surface = &launch->surfaces[i];
        struct surface_state scratch;

        if (launch->kernel->surfaces[i].kind == CRULLER_SURFACE_SCRATCH) {
            scratch = batch_scratch_surface(batch);
            surface = &scratch;
        }
        entries[i] = surfaces + i * BATCH_SURFACE_BYTES;

        uint32_t *state = memcpy(state_at(batch, entries[i]), surface->dwords, BATCH_SURFACE_BYTES);
        batch_set_address(batch, state, GEN_SURFACE_ADDRESS, surface->start);
        if (launch->kernel->surfaces[i].is_written && surface->start.bo &&
            surface->start.bo->kind == BO_IMPORTED)
            write_through_to_other_devices(batch_chip(batch), state);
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

struct noted_interface {
    uint32_t dwords[GEN_INTERFACE_DWORDS];
    struct walker_note note;
    uint32_t first_group[3]; /* Only where the walker starts from zero. */
};

_Static_assert(offsetof(struct noted_interface, first_group) <= BATCH_STATE_ALIGNMENT,
               "the note takes only padding");

static uint32_t add_interface(const struct launch *launch, const struct piece *piece, struct batch *batch)
{
    const struct cruller_kernel *kernel = launch->kernel;
    const struct gen_device *chip = batch_chip(batch);
    uint32_t offset =
        batch_add_state(batch, chip->walks_from_zero ? sizeof(struct noted_interface)
                                                     : offsetof(struct noted_interface, first_group));
    struct noted_interface *noted = state_at(batch, offset);
    uint32_t *interface = noted->dwords;

    noted->note = (struct walker_note){WALKER_NOTE_MARK, .kernel = kernel->name, .launch = launch,
                                       .statements = &launch->statements};
    if (chip->walks_from_zero)
        memcpy(noted->first_group, piece->first_group, sizeof(noted->first_group));
    batch_set_code_address(batch, interface, GEN_INTERFACE_KERNEL, launch->code);
    gen_set(interface, GEN_INTERFACE_KERNEL_SETS_DENORMALS, true);
    gen_set(interface, GEN_INTERFACE_NO_THREAD_PREEMPTION, chip->has_thread_preemption_bit);
    gen_set(interface, GEN_INTERFACE_THREADS, piece->threads_per_group);
    gen_set(interface, GEN_INTERFACE_THREAD_REGISTERS, thread_bytes(chip, kernel) / GEN_GRF_BYTES);
    gen_set(interface, GEN_INTERFACE_CROSS_THREAD_REGISTERS,
            cross_thread_bytes(chip, kernel) / GEN_GRF_BYTES);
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
                div_round_up(MIN(kernel->sampler_count, GEN_SAMPLERS_PER_TABLE), SAMPLERS_PER_PREFETCH));
    }
    return offset;
}

static void provide_states(struct launch *launch, struct batch *batch)
{
    const struct piece *piece = &launch->piece;
    struct launch_states *states = &launch->states;

    /* Where the walker starts from zero, the payload says where the piece does. */
    if (states->batch_serial == batch->serial && !batch_chip(batch)->walks_from_zero &&
        memcmp(states->local, piece->local, sizeof(piece->local)) == 0)
        return;
    states->batch_serial = batch->serial;
    memcpy(states->local, piece->local, sizeof(piece->local));
    states->interface = add_interface(launch, piece, batch);
    states->thread_data = add_thread_data(launch, batch);
}

static void load_interface(const struct launch *launch, struct batch *batch)
{
    batch_emit(batch, MEDIA_STATE_FLUSH);
    if (batch_chip(batch)->uses_curbe)
        load_curbe(launch, batch);

    uint32_t *load = batch_emit(batch, MEDIA_INTERFACE_DESCRIPTOR_LOAD);
    gen_set(load, GEN_LOAD_BYTES, GEN_INTERFACE_DWORDS * sizeof(uint32_t));
    gen_set(load, GEN_LOAD_OFFSET, launch->states.interface);
}

static void walk(const struct launch *launch, const struct piece *piece, struct batch *batch)
{
    const struct gen_device *chip = batch_chip(batch);
    uint32_t width = launch->kernel->simd_width;
    uint32_t *walker = batch_emit(batch, GPGPU_WALKER);

    if (!chip->uses_curbe) {
        gen_set(walker, GEN_WALKER_DATA_BYTES, thread_data_bytes(chip, launch));
        gen_set(walker, GEN_WALKER_DATA_OFFSET, launch->states.thread_data);
    }
    gen_set(walker, GEN_WALKER_SIMD, log2_floor(width / GEN_NARROWEST_SIMD));
    gen_set(walker, GEN_WALKER_LAST_THREAD_X, piece->threads_per_group - 1);
    gen_set(walker, GEN_WALKER_RIGHT_MASK, low_mask((piece->items_per_group - 1) % width + 1));
    gen_set(walker, GEN_WALKER_BOTTOM_MASK, UINT32_MAX);
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t first = chip->walks_from_zero ? 0 : piece->first_group[axis];

        gen_set(walker, GEN_WALKER_FIRST_GROUP(axis), first);
        gen_set(walker, GEN_WALKER_END_GROUP(axis), first + piece->groups[axis]);
    }

    /* Skylake workaround 0243. */
    batch_emit(batch, MEDIA_STATE_FLUSH);
}

/* The description has the address that only tells its object from others. */
static void relocate_checked_argument(const struct launch *launch, struct batch *batch, uint64_t *address)
{
    for (uint32_t i = 0; i < launch->object_count; i++) {
        struct bo *bo = launch->objects[i].bo;
        uint64_t offset = *address - bo->address;

        if (offset < bo->size) {
            batch_set_address(batch, (uint32_t *)address, BATCH_POINTER,
                              (struct location){bo, (int64_t)offset});
            return;
        }
    }
}

static void announce_checks(const struct launch *launch, struct batch *batch)
{
    const struct check_launch *checks = launch->checks;
    size_t size = check_launch_bytes(checks->argument_count);
    uint32_t offset = batch_add_state(batch, size), *command = batch_emit(batch, MI_LOAD_REGISTER_IMM);
    struct check_launch *copy = memcpy(state_at(batch, offset), checks, size);

    for (uint32_t i = 0; batch->is_relocated && i < checks->argument_count; i++)
        relocate_checked_argument(launch, batch, &copy->arguments[i].address);
    gen_set(command, GEN_MI_REGISTER, batch->stream->node->check_register);
    gen_set(command, GEN_MI_REGISTER_VALUE, offset);
}

bool launch_encode_piece(struct launch *launch, struct batch *batch, bool must_wait,
                         struct cost_sample *sample)
{
    const struct piece *piece = &launch->piece;
    bool is_first = !launch->has_begun;

    launch->has_begun = true;
    for (uint32_t i = 0; i < launch->object_count; i++)
        batch_use(batch, launch->objects[i].bo, launch->objects[i].access);
    if (launch->indirect_objects)
        batch_use_set(batch, launch->indirect_objects);
    batch->cost += piece->cost;

    batch_prepare_launch(batch, launch->local_bytes, must_wait);
    if (is_first && launch->checks && batch->stream->node->check_register)
        announce_checks(launch, batch);
    if (is_first && launch->start_time)
        batch_stamp(batch, launch->start_time, true);
    if (sample) {
        sample->waves = piece->waves;
        batch_stamp(batch, &sample->start_time, !launch->start_time);
    }
    if (launch->has_read_write_images)
        batch_let_sampler_see_writes(batch, true);
    provide_states(launch, batch);
    load_interface(launch, batch);
    walk(launch, piece, batch);
    if (launch->has_read_write_images)
        batch_let_sampler_see_writes(batch, false);
    if (sample)
        batch_stamp(batch, &sample->end_time, false);
    if (piece->is_last && launch->end_time)
        batch_stamp(batch, launch->end_time, false);
    if (!piece->is_last)
        step_past_piece(launch);
    return piece->is_last;
}

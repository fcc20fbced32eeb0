#include "sim/streamer/walker.h"

#include "hw/gen7.h"
#include "hw/messages.h"
#include "hw/state.h"
#include "sim/dispatcher/translate.h"
#include "sim/drivers.h"
#include "sim/forms.h"

static void require(bool condition, const char *complaint)
{
    if (!condition)
        sim_stop("GPGPU_WALKER: %s", complaint);
}

static const uint32_t *find_descriptor(const struct dispatch *d, const struct streamer_state *state,
                                       const uint32_t *walker, uint32_t widened[GEN_INTERFACE_DWORDS])
{
    unsigned size = GEN_INTERFACE_DWORDS * sizeof(uint32_t);
    unsigned offset = gen_get(walker, GEN_WALKER_DESCRIPTOR) * size;

    require(offset + size <= state->descriptor_bytes, "its interface descriptor is not loaded");

    const uint32_t *descriptor =
        memory_at(d->memory, state->descriptors + offset, size, "an interface descriptor");
    if (!sim_options()->device->has_gen7_layouts)
        return descriptor;
    require(gen7_widen_state(GEN7_INTERFACE, descriptor, widened),
            "its interface descriptor has reserved bits set");
    return widened;
}

static void read_note(struct dispatch *d, const struct streamer_state *state)
{
    uint64_t address = state->descriptors + state->descriptor_bytes;
    const struct mapping *mapping = memory_find(d->memory, address);

    if (driver_is(DRIVER_SHIPPED) || !mapping ||
        !mapping_holds(mapping, address, sizeof(d->note) + sizeof(d->noted_first_group)))
        return;

    const struct walker_note *note = (const void *)(mapping->data + (address - mapping->address));
    if (note->mark != WALKER_NOTE_MARK)
        return;
    d->note = *note;
    if (sim_options()->device->walks_from_zero)
        memcpy(d->noted_first_group, note + 1, sizeof(d->noted_first_group));
}

static void read_groups(struct dispatch *d, const uint32_t *walker)
{
    require(!gen_get(walker, GEN_WALKER_PREDICATED) && !gen_get(walker, GEN_WALKER_SIZES_IN_REGISTERS),
            "predication and indirect parameters are not modelled");

    bool starts_late = false;
    d->groups = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t first = gen_get(walker, GEN_WALKER_FIRST_GROUP(axis));
        uint32_t end = gen_get(walker, GEN_WALKER_END_GROUP(axis));

        require(first < end, "it has no groups");
        require(!starts_late || end - first == 1 || !sim_options()->device->walks_from_zero,
                "on this chip only its first row of groups would start at the given id");
        starts_late |= first;
        d->first_group[axis] = first;
        d->group_count[axis] = end - first;
        d->groups *= end - first;
    }
}

static void read_threads(struct dispatch *d, const uint32_t *walker, const uint32_t *descriptor)
{
    const struct gen_device *device = sim_options()->device;
    unsigned width = GEN_NARROWEST_SIMD << gen_get(walker, GEN_WALKER_SIMD);

    require(width <= EU_MAX_LANES, "its SIMD size is reserved");
    require(!gen_get(walker, GEN_WALKER_LAST_THREAD_Z), "threads along z are not modelled");
    d->threads_per_row = gen_get(walker, GEN_WALKER_LAST_THREAD_X) + 1;
    d->threads = d->threads_per_row * (gen_get(walker, GEN_WALKER_LAST_THREAD_Y) + 1);
    /* Beignet leaves the count out where there is no barrier to need it. */
    bool may_differ =
        device->has_gen7_layouts && driver_is(DRIVER_BEIGNET) && !gen_get(descriptor, GEN_INTERFACE_BARRIER);
    require(d->threads == gen_get(descriptor, GEN_INTERFACE_THREADS) || may_differ,
            "it and its interface descriptor differ on the threads in a group");
    require(d->threads <= (unsigned)device->eus_per_subslice * device->threads_per_eu,
            "a group has more threads than a subslice");

    d->lanes = low_mask(width);
    d->right_lanes = gen_get(walker, GEN_WALKER_RIGHT_MASK);
    d->bottom_lanes = gen_get(walker, GEN_WALKER_BOTTOM_MASK);
    require(d->lanes & d->right_lanes & d->bottom_lanes, "its masks leave a thread with no lanes");
}

static void read_payload(struct dispatch *d, const struct streamer_state *state, const uint32_t *walker,
                         const uint32_t *descriptor)
{
    static const char what[] = "a walker's indirect data";

    d->cross_thread_bytes = gen_get(descriptor, GEN_INTERFACE_CROSS_THREAD_REGISTERS) * GEN_GRF_BYTES;
    d->thread_bytes = gen_get(descriptor, GEN_INTERFACE_THREAD_REGISTERS) * GEN_GRF_BYTES;
    require(!d->cross_thread_bytes || sim_options()->device->has_cross_thread_data,
            "this chip has no cross-thread data");
    require(!gen_get(descriptor, GEN_INTERFACE_THREAD_REGISTERS_OFFSET), "a payload offset is not modelled");
    require(d->cross_thread_bytes + d->thread_bytes < GEN_GRF_COUNT * GEN_GRF_BYTES,
            "the payload does not fit the registers");

    unsigned size = d->cross_thread_bytes + d->threads * d->thread_bytes;
    unsigned indirect_bytes = gen_get(walker, GEN_WALKER_DATA_BYTES);

    if (!size)
        return;
    d->is_from_curbe = !indirect_bytes && state->curbe_bytes;
    if (d->is_from_curbe) {
        require(size <= state->curbe_bytes, "the CURBE is shorter than the payload");
        d->payload = memory_at(d->memory, state->curbe, size, "the CURBE");
    } else {
        require(size <= indirect_bytes, "its indirect data is shorter than the payload");

        uint64_t offset = gen_get(walker, GEN_WALKER_DATA_OFFSET);
        uint64_t address = heap_address(&d->heaps[GEN_HEAP_INDIRECT], offset, size, what);
        d->payload = memory_at(d->memory, address, size, what);
    }
}

/* Its offset from the surface state base. */
static uint32_t find_binding_table(const struct streamer_state *state, const uint32_t *descriptor)
{
    enum { WIDE_POINTER_SHIFT = 3 };
    uint32_t pointer = gen_get(descriptor, GEN_INTERFACE_BINDING_TABLE);

    if (sim_options()->device->has_wide_binding_tables &&
        gen_unpack(GEN_GT_WIDE_BINDING_TABLES, state->gt_mode))
        pointer <<= WIDE_POINTER_SHIFT;
    if (!state->binding_table_pool.is_set)
        return pointer;

    uint64_t address = heap_address(&state->binding_table_pool, pointer, sizeof(uint32_t), "a binding table");
    uint64_t offset = address - state->heaps[GEN_HEAP_SURFACE].base;
    require(offset <= UINT32_MAX, "a pool of binding tables outside the surface heap is not modelled");
    return offset;
}

uint32_t scratch_bytes_of(const struct streamer_state *state)
{
    const struct gen_device *device = sim_options()->device;

    if (device->has_small_scratch)
        return device->least_scratch_bytes * (state->scratch_size_code + 1);
    return device->least_scratch_bytes << state->scratch_size_code;
}

static void read_resources(struct dispatch *d, const struct streamer_state *state, const uint32_t *descriptor)
{
    const struct gen_device *device = sim_options()->device;
    uint32_t local_bytes = gen_local_size(device, gen_get(descriptor, GEN_INTERFACE_LOCAL_MEMORY));

    d->l3_has_local_memory = gen_unpack(GEN_L3_LOCAL_MEMORY, state->l3_control);
    if (device->has_gen7_layouts && !d->l3_has_local_memory && driver_is(DRIVER_BEIGNET))
        local_bytes = 0; /* It always asks for some. */
    require(local_bytes <= device->local_memory_bytes,
            "it asks for too much local memory, or a reserved size");
    require(!local_bytes || device->has_local_fence || d->l3_has_local_memory,
            "it uses local memory, but the L3 configuration has none");
    require(!gen_get(descriptor, GEN_INTERFACE_ALTERNATE_FLOAT) &&
                !gen_get(descriptor, GEN_INTERFACE_SINGLE_FLOW),
            "the alternate float mode and single program flow are not modelled");

    d->local_memory_bytes = local_bytes;
    d->scratch_offset = state->scratch_offset;
    d->scratch_size_code = state->scratch_size_code;
    d->scratch_bytes = scratch_bytes_of(state);
    d->max_threads = device->has_gen7_layouts ? state->max_threads : gen_device_threads(device);
    require(d->threads <= d->max_threads, "a group has more threads than MEDIA_VFE_STATE allows");
    d->binding_table = find_binding_table(state, descriptor);
    d->samplers = gen_get(descriptor, GEN_INTERFACE_SAMPLERS);
    d->has_barrier = gen_get(descriptor, GEN_INTERFACE_BARRIER);
    d->may_keep_denormals = gen_get(descriptor, GEN_INTERFACE_KERNEL_SETS_DENORMALS);
    d->initial_control = gen_pack(GEN_CR0_ROUNDING, gen_get(descriptor, GEN_INTERFACE_ROUNDING));
}

static void read_kernel(struct dispatch *d, const uint32_t *descriptor)
{
    static const char what[] = "a kernel";
    const struct heap *heap = &d->heaps[GEN_HEAP_INSTRUCTION];
    uint64_t address = heap_address(heap, gen_get(descriptor, GEN_INTERFACE_KERNEL), GEN_INST_BYTES, what);
    const uint8_t *code = memory_at(d->memory, address, GEN_INST_BYTES, what);
    const struct mapping *mapping = memory_find(d->memory, address);
    uint64_t end = MIN(mapping->address + mapping->size, heap->base + heap->size);

    d->kernel_address = address;
    d->kernel = translate_cached(code, end - address);
}

void walker_read(struct dispatch *d, const struct streamer_state *state, const uint32_t *walker)
{
    uint32_t widened[GEN_INTERFACE_DWORDS];
    const uint32_t *descriptor = find_descriptor(d, state, walker, widened);

    d->heaps = state->heaps;
    d->checked_launch = state->checked_launch;
    forms_note_interface(descriptor);
    errata_check_interface(descriptor);
    read_note(d, state);
    read_groups(d, walker);
    read_threads(d, walker, descriptor);
    read_payload(d, state, walker, descriptor);
    read_resources(d, state, descriptor);
    read_kernel(d, descriptor);
}

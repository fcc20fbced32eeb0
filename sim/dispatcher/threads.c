#include "sim/dispatcher/threads.h"

#include <string.h>

#include "sim/drivers.h"

/* Slots are taken from the top, so that too small an allocation shows. Beignet leaves no room for parts that
 * are fused off, nor does Mesa on Gen7 for those that the chip never had. */
static unsigned scratch_slot_of(unsigned slot)
{
    const struct gen_device *device = sim_options()->device;
    unsigned sparing_drivers = device->has_gen7_layouts ? DRIVER_SHIPPED : DRIVER_BEIGNET;

    return driver_is(sparing_drivers) ? slot : device->scratch_slots - 1 - slot;
}

struct eu_thread *threads_new(const struct dispatch *d, unsigned slot)
{
    struct eu_thread *thread = eu_new_thread(d->kernel, slot);
    unsigned scratch_slot = scratch_slot_of(slot);

    thread->id = sim_options()->device->has_gen7_layouts ? scratch_slot : slot;
    thread->scratch_offset = d->scratch_offset + (uint64_t)scratch_slot * d->scratch_bytes;
    thread->may_keep_denormals = d->may_keep_denormals;
    return thread;
}

void threads_start_group(struct group *group, uint64_t number)
{
    const struct dispatch *d = group->dispatch;

    for (unsigned axis = 0; axis < 3; axis++) {
        group->id[axis] = d->first_group[axis] + number % d->group_count[axis];
        number /= d->group_count[axis];
    }
    sim_poison(group->local_memory, d->local_memory_bytes);
    group->barrier_arrivals = 0;
}

static void write_r0(struct eu_thread *thread)
{
    const struct group *group = thread->group;
    const struct dispatch *d = group->dispatch;
    uint32_t *r0 = memset(thread->general, 0, GEN_GRF_BYTES);

    r0[GEN_R0_GROUP_X] = group->id[0];
    r0[GEN_R0_GROUP_Y] = group->id[1];
    r0[GEN_R0_GROUP_Z] = group->id[2];
    r0[GEN_R0_BARRIER] = group_barrier(group);
    gen_set(r0, GEN_R0_SAMPLER_POINTER, d->samplers);
    gen_set(r0, GEN_R0_SCRATCH_SIZE, d->scratch_size_code);
    gen_set(r0, GEN_R0_BINDING_TABLE_POINTER, d->binding_table);
    gen_set(r0, GEN_R0_SCRATCH_POINTER, thread->scratch_offset);
    gen_set(r0, GEN_R0_THREAD_SLOT, thread->id);
    if (sim_options()->device->has_gen7_layouts) {
        gen_set(r0, GEN_R0_LOCAL_OFFSET, group_local_offset(group));
        gen_set(r0, GEN_R0_HAS_LOCAL_MEMORY, d->local_memory_bytes != 0);
        gen_set(r0, GEN_R0_HAS_BARRIER, d->has_barrier);
    }
}

static void write_payload(struct eu_thread *thread, const struct dispatch *d, unsigned index)
{
    uint8_t *r1 = thread->general + GEN_GRF_BYTES;
    uint8_t *shared = d->is_from_curbe ? r1 : r1 + d->thread_bytes;
    uint8_t *own = d->is_from_curbe ? r1 + d->cross_thread_bytes : r1;

    memcpy(shared, d->payload, d->cross_thread_bytes);
    memcpy(own, d->payload + d->cross_thread_bytes + index * d->thread_bytes, d->thread_bytes);
}

void threads_start(struct eu_thread *thread, struct group *group, unsigned index)
{
    const struct dispatch *d = group->dispatch;
    uint32_t lanes = d->lanes;

    if ((index + 1) % d->threads_per_row == 0)
        lanes &= d->right_lanes;
    if (index + d->threads_per_row >= d->threads)
        lanes &= d->bottom_lanes;

    thread->group = group;
    thread->index = index;
    eu_start_thread(thread, lanes, d->initial_control);
    write_r0(thread);
    memcpy(thread->first_r0, thread->general, sizeof(thread->first_r0));
    if (d->payload)
        write_payload(thread, d, index);
}

void threads_check_progress(struct group *group)
{
    for (unsigned i = 0; i < group->thread_count; i++)
        if (group->threads[i]->status != EU_WAITING || group->threads[i]->notifications)
            return;

    /* The checker has its own report, with a line. */
    if (group->checks)
        return group_open_barrier(group);
    eu_stop(group->threads[0], "waits for ever: %u of the group's %u threads have reached the barrier",
            group->barrier_arrivals, group->dispatch->threads);
}

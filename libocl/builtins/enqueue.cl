/* Device-side enqueue. A kernel only writes records and counts references: the driver does the rest, at times
 * when no such kernel runs. Clang's calls come here by way of passes/enqueue/ and passes/handles/. */
#include "libocl/prelude.h"
#include "program/queue_format.h"

HELPER global struct launch_state *state(void)
{
    return (global struct launch_state *)upsample(__gen_launch_dword(LAUNCH_STATE_HIGH),
                                                  __gen_launch_dword(LAUNCH_STATE_LOW));
}

HELPER bool is_event(ulong event)
{
    return (uint)event - 1 < MAX_DEVICE_EVENTS;
}

HELPER volatile global struct device_event *event_at(ulong event)
{
    return &state()->events[(uint)event - 1];
}

/* Zero if all are in use. */
HELPER uint new_event(uint references, int status)
{
    uint event;

    if (atomic_inc(&state()->event_count) >= MAX_DEVICE_EVENTS) {
        atomic_dec(&state()->event_count);
        return 0;
    }
    do
        event = atomic_inc(&state()->event_cursor) % MAX_DEVICE_EVENTS + 1;
    while (atomic_cmpxchg(&event_at(event)->references, 0, references));
    atomic_xchg(&event_at(event)->status, status);
    event_at(event)->destination = 0;
    return event;
}

HELPER void release(ulong event, uint references)
{
    if (is_event(event) && atomic_sub(&event_at(event)->references, references) == references)
        atomic_dec(&state()->event_count);
}

OPERATOR ulong __libocl_create_user_event(void)
{
    uint event = new_event(1, CL_SUBMITTED);

    return event ? event : ULONG_MAX;
}

OPERATOR bool __libocl_is_valid_event(ulong event)
{
    return is_event(event) && atomic_or(&event_at(event)->references, 0);
}

OPERATOR void __libocl_retain_event(ulong event)
{
    if (is_event(event))
        atomic_inc(&event_at(event)->references);
}

OPERATOR void __libocl_release_event(ulong event)
{
    release(event, 1);
}

OPERATOR void __libocl_set_user_event_status(ulong event, int status)
{
    if (is_event(event))
        atomic_xchg(&event_at(event)->status, status);
}

OPERATOR void __libocl_capture_event_profiling_info(ulong event, int name, global ulong *durations)
{
    if (!is_event(event) || name != CLK_PROFILING_COMMAND_EXEC_TIME)
        return;
    if (event_at(event)->status > CL_COMPLETE) {
        event_at(event)->destination = (ulong)durations;
    } else {
        durations[0] = event_at(event)->durations[0];
        durations[1] = event_at(event)->durations[1];
    }
}

OPERATOR ulong __libocl_get_default_queue(void)
{
    return state()->default_queue;
}

/* NULL if the queue is full. After the first failure all fail, until the driver has emptied it. */
HELPER global struct queue_record *claim(ulong queue, uint bytes)
{
    global struct queue_header *header = (global struct queue_header *)queue;
    uint capacity = header->capacity, start = atomic_add(&header->used, bytes);

    if (start <= capacity && bytes <= capacity - start)
        return (global struct queue_record *)((global char *)(header + 1) + start);
    atomic_min(&header->end, start);
    atomic_min(&header->used, capacity); /* So that it never wraps around. */
    return NULL;
}

HELPER bool is_wait_list(uint count, const generic ulong *events)
{
    bool is_valid = !count == !events && count <= MAX_DEVICE_EVENTS;

    for (uint i = 0; is_valid && i < count; i++)
        is_valid = __libocl_is_valid_event(events[i]);
    return is_valid;
}

/* `record` has all but the parent and the event. */
HELPER int submit(ulong queue, struct queue_record record, const private uint *frame,
                  const private ulong *arguments, const generic ulong *waits, generic ulong *event)
{
    if (!queue)
        return CLK_INVALID_QUEUE;
    if (!is_wait_list(record.wait_count, waits))
        return CLK_INVALID_EVENT_WAIT_LIST;

    /* One reference is the caller's, and one the command's. */
    record.parent = __gen_launch_dword(LAUNCH_NUMBER);
    record.event = event ? new_event(2, CL_QUEUED) : 0;
    if (event && !record.event)
        return CLK_EVENT_ALLOCATION_FAILURE;

    uint dword_count = record.frame_dwords + record.argument_count + record.wait_count;
    global struct queue_record *place = claim(queue, sizeof(record) + dword_count * sizeof(uint));
    if (!place) {
        release(record.event, 2);
        return CLK_DEVICE_QUEUE_FULL;
    }

    global uint *dwords = (global uint *)(place + 1);
    *place = record;
    __builtin_memcpy(dwords, frame, record.frame_dwords * sizeof(uint));
    dwords += record.frame_dwords;
    for (uint i = 0; i < record.argument_count; i++)
        *dwords++ = arguments[i];
    for (uint i = 0; i < record.wait_count; i++) {
        *dwords++ = waits[i];
        __libocl_retain_event(waits[i]);
    }
    if (event)
        *event = record.event;
    return CLK_SUCCESS;
}

HELPER int outcome(int status, uint options)
{
    return status == CLK_SUCCESS || options & LAUNCH_TELLS_ERRORS ? status : CLK_ENQUEUE_FAILURE;
}

OPERATOR int __libocl_enqueue_marker(ulong queue, uint wait_count, const generic ulong *waits,
                                     generic ulong *event, uint options)
{
    struct queue_record record = {.slot = MARKER_SLOT, .wait_count = wait_count};

    return outcome(queue && !wait_count ? CLK_INVALID_EVENT_WAIT_LIST
                                        : submit(queue, record, NULL, NULL, waits, event),
                   options);
}

/* Ids have 32 bits. Either every axis has a local size, or none has. */
HELPER bool copy_range(private struct queue_record *record, const private ndrange_t *range, uint options)
{
    bool is_valid = range->workDimension - 1 < 3, has_groups = range->localWorkSize[0];
    uint limit = state()->max_group_size, items = 1;

    record->dimensions = range->workDimension;
    for (uint axis = 0; axis < 3; axis++) {
        bool is_used = axis < range->workDimension;
        ulong offset = is_used ? range->globalWorkOffset[axis] : 0,
              size = is_used ? range->globalWorkSize[axis] : 1;
        ulong group = is_used ? range->localWorkSize[axis] : has_groups;

        is_valid &= (offset | size | offset + size) <= UINT_MAX && group <= limit && !group == !has_groups;
        if (options & LAUNCH_IS_UNIFORM && (uint)group)
            is_valid &= (uint)size % (uint)group == 0;
        record->offset[axis] = offset;
        record->global_size[axis] = size;
        record->local_size[axis] = group;
        items *= (uint)group;
    }
    return is_valid && items <= limit;
}

HELPER int check_local_memory(uint slot, uint count, const private ulong *sizes)
{
    uint limit = state()->max_local_bytes, total = state()->blocks[slot].local_bytes;
    int status = CLK_SUCCESS;

    for (uint i = 0; i < count; i++) {
        total = (total + BLOCK_LOCAL_ALIGNMENT - 1 & -BLOCK_LOCAL_ALIGNMENT) + min(sizes[i], limit + 1ul);
        status = sizes[i] ? status : CLK_INVALID_ARG_SIZE;
    }
    return status == CLK_SUCCESS && total > limit ? CLK_OUT_OF_RESOURCES : status;
}

/* The first `local_count` of the arguments are sizes. */
OPERATOR int __libocl_enqueue_kernel(ulong queue, const private ndrange_t *range, uint wait_count,
                                     const generic ulong *waits, generic ulong *event, uint slot,
                                     const private uint *frame, uint frame_dwords,
                                     const private ulong *arguments, uint argument_count, uint local_count,
                                     uint options)
{
    struct queue_record record = {.slot = slot,
                                  .frame_dwords = frame_dwords,
                                  .argument_count = argument_count,
                                  .wait_count = wait_count};
    int status = copy_range(&record, range, options) ? check_local_memory(slot, local_count, arguments)
                                                     : CLK_INVALID_NDRANGE;

    return outcome(status ? status : submit(queue, record, frame, arguments, waits, event), options);
}

OPERATOR uint __libocl_get_kernel_work_group_size_impl(uint slot)
{
    return state()->max_group_size;
}

OPERATOR uint __libocl_get_kernel_preferred_work_group_size_multiple_impl(uint slot)
{
    return state()->blocks[slot].simd_width;
}

OPERATOR uint __libocl_get_kernel_max_sub_group_size_for_ndrange_impl(const private ndrange_t *range,
                                                                      uint slot)
{
    return state()->blocks[slot].simd_width;
}

/* Without a local size, that of the largest group that the driver might choose. */
OPERATOR uint __libocl_get_kernel_sub_group_count_for_ndrange_impl(const private ndrange_t *range, uint slot)
{
    uint width = state()->blocks[slot].simd_width, limit = state()->max_group_size, items = 1;

    for (uint axis = 0; axis < 3; axis++)
        if (axis < range->workDimension)
            items *= min(range->localWorkSize[0] ? range->localWorkSize[axis] : range->globalWorkSize[axis],
                         (ulong)limit);
    return (min(items, limit) + width - 1) / width;
}

HELPER ndrange_t make_range(uint dimensions, const private size_t *offset, const private size_t *size,
                            const private size_t *group)
{
    ndrange_t range = {dimensions};

    for (uint axis = 0; axis < dimensions; axis++) {
        range.globalWorkOffset[axis] = offset ? offset[axis] : 0;
        range.globalWorkSize[axis] = size[axis];
        range.localWorkSize[axis] = group ? group[axis] : 0;
    }
    return range;
}

#define RANGES(count, SIZES, at)                                                                  \
    FUNCTION(ndrange_t, ndrange_##count##D, (SIZES size), make_range(count, NULL, at size, NULL)) \
    FUNCTION(ndrange_t, ndrange_##count##D, (SIZES size, SIZES group),                            \
             make_range(count, NULL, at size, at group))                                          \
    FUNCTION(ndrange_t, ndrange_##count##D, (SIZES offset, SIZES size, SIZES group),              \
             make_range(count, at offset, at size, at group))
RANGES(1, size_t, &)
RANGES(2, const private size_t *, )
RANGES(3, const private size_t *, )

/* Work-item queries, barriers and fences. Arithmetic is in 32 bits, so the optimiser knows that ids are
 * small. */
#include "libocl/prelude.h"

#define GLOBAL_ID(axis)                                                              \
    (__gen_group_id(axis) * __gen_enqueued_local_size(axis) + __gen_local_id(axis) + \
     __gen_global_offset(axis))

#define QUERY(name, value, beyond)                                     \
    BUILTIN size_t name(uint axis)                                     \
    {                                                                  \
        uint x = value(0), y = value(1), z = value(2);                 \
                                                                       \
        return axis == 0 ? x : axis == 1 ? y : axis == 2 ? z : beyond; \
    }
QUERY(get_global_id, GLOBAL_ID, 0)
QUERY(get_local_id, __gen_local_id, 0)
QUERY(get_group_id, __gen_group_id, 0)
QUERY(get_global_offset, __gen_global_offset, 0)
QUERY(get_global_size, __gen_global_size, 1)
QUERY(get_local_size, __gen_local_size, 1)
QUERY(get_enqueued_local_size, __gen_enqueued_local_size, 1)
QUERY(get_num_groups, __gen_group_count, 1)

BUILTIN uint get_work_dim(void)
{
    return __gen_work_dim();
}

BUILTIN size_t get_local_linear_id(void)
{
    return (__gen_local_id(2) * __gen_local_size(1) + __gen_local_id(1)) * __gen_local_size(0) +
           __gen_local_id(0);
}

HELPER size_t global_index(uint axis)
{
    return (uint)get_global_id(axis) - (uint)get_global_offset(axis);
}

BUILTIN size_t get_global_linear_id(void)
{
    return (global_index(2) * get_global_size(1) + global_index(1)) * get_global_size(0) + global_index(0);
}

#define FENCE(name)                             \
    BUILTIN void name(cl_mem_fence_flags flags) \
    {                                           \
        __gen_fence(flags);                     \
    }
FENCE(mem_fence)
FENCE(read_mem_fence)
FENCE(write_mem_fence)

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    if (order != memory_order_relaxed)
        __gen_fence(flags);
}

#define GET_FENCE(qualifier)                                                   \
    FUNCTION(cl_mem_fence_flags, get_fence, (qualifier generic void *address), \
             to_local(address) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE)
GET_FENCE()
GET_FENCE(const)

BUILTIN void barrier(cl_mem_fence_flags flags)
{
    __gen_fence(flags);
    __gen_barrier();
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags)
{
    barrier(flags);
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    barrier(flags);
}

/* Each work-item has done its share of a copy by the time that it waits. */
#define WAIT(space)                                                  \
    BUILTIN void wait_group_events(int count, space event_t *events) \
    {                                                                \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);         \
    }
WAIT(private)
WAIT(generic)

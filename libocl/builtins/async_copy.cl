/* Copies between global and local memory, shared out among the work-items and done at once. */
#include "libocl/type.h"
#include "sub_group.h"

/* One side is local memory, so the count fits in 32 bits. */
#define COPY(V, UNIT, TO, FROM, to_index, from_index)                                                        \
    BUILTIN event_t async_work_group_strided_copy(TO V *to, const FROM V *from, size_t count, size_t stride, \
                                                  event_t event)                                             \
    {                                                                                                        \
        for (uint i = get_local_linear_id(); i < (uint)count; i += work_group_items())                       \
            ((TO UNIT *)to)[to_index] = ((const FROM UNIT *)from)[from_index];                               \
        return event;                                                                                        \
    }                                                                                                        \
    BUILTIN event_t async_work_group_copy(TO V *to, const FROM V *from, size_t count, event_t event)         \
    {                                                                                                        \
        return async_work_group_strided_copy(to, from, count, 1, event);                                     \
    }

#define COPIES(width, unit_width)                                                \
    COPY(VECTOR(T, width), VECTOR(T, unit_width), local, global, i, i *stride)   \
    COPY(VECTOR(T, width), VECTOR(T, unit_width), global, local, i *stride, i)   \
    BUILTIN void prefetch(const global VECTOR(T, width) * address, size_t count) \
    {                                                                            \
    }
COPIES(, )
COPIES(2, 2)
COPIES(3, 4)
COPIES(4, 4)
COPIES(8, 8)
COPIES(16, 16)

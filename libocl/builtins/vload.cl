/* Vector loads and stores, as scalar accesses: a later pass merges what the alignment allows. */
#include "libocl/type.h"

#define VLOAD(space, width)                                                      \
    BUILTIN VECTOR(T, width) vload##width(size_t offset, const space T *address) \
    {                                                                            \
        VECTOR(T, width) data = 0;                                               \
                                                                                 \
        address += offset * width;                                               \
        for (int i = 0; i < width; i++)                                          \
            data[i] = address[i];                                                \
        return data;                                                             \
    }

#define VSTORE(space, width)                                                           \
    BUILTIN void vstore##width(VECTOR(T, width) data, size_t offset, space T *address) \
    {                                                                                  \
        address += offset * width;                                                     \
        for (int i = 0; i < width; i++)                                                \
            address[i] = data[i];                                                      \
    }

#define ACCESSES(width, ...) EACH_SPACE(VLOAD, width) EACH_WRITABLE_SPACE(VSTORE, width)
EACH_WIDTH(ACCESSES)

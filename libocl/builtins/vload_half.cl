/* Loads and stores of floats that are kept as halves. */
#include "libocl/prelude.h"

#define LOAD_SCALAR(space, ...)                                        \
    BUILTIN float vload_half(size_t offset, const space half *address) \
    {                                                                  \
        return address[offset];                                        \
    }

#define STORE_SCALAR(space, rounding, F)                                           \
    BUILTIN void vstore_half##rounding(F data, size_t offset, space half *address) \
    {                                                                              \
        address[offset] = convert_half##rounding(data);                            \
    }

#define LOAD(space, width)                                                            \
    BUILTIN float##width vload_half##width(size_t offset, const space half *address)  \
    {                                                                                 \
        return convert_float##width(vload##width(offset, address));                   \
    }                                                                                 \
    BUILTIN float##width vloada_half##width(size_t offset, const space half *address) \
    {                                                                                 \
        return convert_float##width(((const space half##width *)address)[offset]);    \
    }

/* The aligned store of a 3-vector must leave the fourth element alone. */
#define STORE(space, width, rounding, F)                                                          \
    BUILTIN void vstore_half##width##rounding(F##width data, size_t offset, space half *address)  \
    {                                                                                             \
        vstore##width(convert_half##width##rounding(data), offset, address);                      \
    }                                                                                             \
    BUILTIN void vstorea_half##width##rounding(F##width data, size_t offset, space half *address) \
    {                                                                                             \
        if (width == 3)                                                                           \
            vstore_half##width##rounding(data, 0, address + offset * 4);                          \
        else                                                                                      \
            ((space half##width *)address)[offset] = convert_half##width##rounding(data);         \
    }

#define LOADS(width, ...) EACH_SPACE(LOAD, width)
EACH_SPACE(LOAD_SCALAR)
EACH_WIDTH(LOADS)

#define STORES(width, rounding, F) EACH_WRITABLE_SPACE(STORE, width, rounding, F)
#define ROUNDED_STORES(rounding, F) \
    EACH_WRITABLE_SPACE(STORE_SCALAR, rounding, F) EACH_WIDTH(STORES, rounding, F)
EACH_ROUNDING(ROUNDED_STORES, float)
EACH_ROUNDING(ROUNDED_STORES, double)

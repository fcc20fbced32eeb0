#include "sim/launch/heap.h"

#include <inttypes.h>

#include "sim/host.h"

uint64_t heap_address(const struct heap *heap, uint64_t offset, uint64_t size, const char *what)
{
    if (!heap->is_set)
        sim_stop("%s is in a heap that STATE_BASE_ADDRESS has not set", what);
    if (offset + size > heap->size)
        sim_stop("%s, at offset %#" PRIx64 ", is beyond the size of its heap", what, offset);
    return heap->base + offset;
}

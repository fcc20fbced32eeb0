/* The memory that messages reach. */
#pragma once

#include "hw/formats.h"
#include "hw/state.h"
#include "sim/launch/group.h"

static inline enum access data_access(bool is_write)
{
    return is_write ? ACCESS_WRITE : ACCESS_READ;
}

/* Memory that a message can address: a surface state, local memory, or stateless memory. */
struct surface {
    uint64_t address, size;
    struct mapping window; /* The part last found in memory; its address is an offset in the surface. */
    const struct mapping *object; /* The one last found, or NULL. */

    enum access access; /* Of the current message. */
    unsigned uses;      /* A bit for each kind of access so far. */

    enum gen_surface_type type;
    const struct gen_format *format; /* NULL if raw. */
    enum gen_tiling tiling;
    bool is_array, is_one_row, is_swizzled, has_integer_border;
    bool is_general_heap; /* Stateless memory, or a buffer that starts where it does: scratch lies there. */
    uint32_t extent[3];   /* The third counts the layers of any array. */
    uint32_t pitch, layer_pitch, first_layer;
    uint32_t chroma_row; /* Of a planar format. */
    uint8_t swizzle[GEN_SWIZZLED_CHANNELS];
};

static inline unsigned a64_index(const struct eu_inst *send)
{
    return FIRST_A64_INDEX + send->offset % A64_WINDOWS;
}

static inline bool is_stateless(unsigned index)
{
    return index == GEN_SURFACE_STATELESS || index == GEN_SURFACE_STATELESS_INCOHERENT;
}

void group_close_surfaces(struct group *group); /* Once the whole dispatch has ended. */

struct surface *surface_find(struct eu_thread *thread, unsigned index, enum access access);

/* State in a heap. Stops the simulator, naming `what`, if it is not there. */
const uint32_t *find_state(const struct eu_thread *thread, enum gen_heap heap, uint64_t offset,
                           unsigned dwords, const char *what);

uint8_t *surface_locate(const struct eu_thread *thread, struct surface *surface, uint64_t offset,
                        unsigned size);

/* What a message has touched, for the timing model. The largest is a media block, a byte at a time. */
enum { MAX_ACCESSES = 1024 };
struct accesses {
    const struct surface *surface;
    uint32_t lanes;      /* Those that were enabled. */
    unsigned lane_bytes; /* If each lane has more than a dword, at an offset of its own. Otherwise zero. */
    uint64_t lane_offsets[EU_VECTOR_LANES];
    unsigned count, bytes;
    struct byte_range {
        uint64_t offset, size;
    } ranges[MAX_ACCESSES];
};

static inline void record_access(struct accesses *accesses, const struct surface *surface, uint64_t offset,
                                 unsigned size)
{
    struct byte_range *next = &accesses->ranges[accesses->count];

    accesses->surface = surface;
    accesses->bytes += size;
    if (accesses->count && next[-1].offset + next[-1].size == offset) {
        next[-1].size += size;
    } else {
        *next = (struct byte_range){offset, size};
        accesses->count++;
    }
}

/* NULL out of the surface's bounds, where the hardware reads zeros and drops writes. Stops the simulator if
 * the bytes are within bounds but not mapped. */
static inline uint8_t *surface_at(const struct eu_thread *thread, struct surface *surface, uint64_t offset,
                                  unsigned size)
{
    uint8_t *memory = mapping_holds(&surface->window, offset, size)
                          ? surface->window.data + (offset - surface->window.address)
                          : surface_locate(thread, surface, offset, size);

    if (__builtin_expect(thread->accesses != NULL, false) && memory)
        record_access(thread->accesses, surface, offset, size);
    return memory;
}

/* Untyped and scattered messages, straight from the registers. Anything unusual takes the long way. */
#include "sim/eu/vector_lanes.h"
#include "sim/units/transfer.h"

#define INLINE static inline __attribute__((always_inline))

/* Gives each lane's offset in the window, zero for a disabled one. Returns false if any falls outside. */
#define FIND_OFFSETS(Address)                                                               \
    const Address *addresses = AT(Address, direct->addresses);                              \
    Address start = window->address, last = MIN(window->size - direct->span, INT32_MAX);    \
    Address misalignment = direct->transfer.alignment - 1, faults = 0;                      \
    FOREACH_LANE (width, reduction(| : faults)) {                                           \
        Address mask = LANE_MASK(Address, enabled), offset = (addresses[i] - start) & mask; \
        faults |= (offset > last) | (addresses[i] & misalignment & mask);                   \
        offsets[i] = offset;                                                                \
    }                                                                                       \
    return !faults

INLINE bool find_offsets(struct eu_thread *thread, const struct direct_transfer *direct,
                         const struct mapping *window, u32 enabled, unsigned width, s32 *offsets)
{
    if (direct->transfer.is_a64) {
        FIND_OFFSETS(u64);
    }
    FIND_OFFSETS(u32);
}

#define MOVE_PLANES(Element, Slot)                                                 \
    do {                                                                           \
        typedef Element __attribute__((aligned(1))) Unaligned;                     \
        Slot *plane = AT(Slot, direct->data), values[EU_VECTOR_LANES];             \
        eu_foreach_lane (element, direct->transfer.elements) {                     \
            u8 *base = memory + element * sizeof(Element);                         \
            if (direct->transfer.is_write) {                                       \
                eu_foreach_lane (lane, enabled)                                    \
                    *(Unaligned *)(base + offsets[lane]) = plane[lane];            \
            } else {                                                               \
                FOREACH_LANE (width)                                               \
                    values[i] = *(Unaligned *)(base + offsets[i]);                 \
                FOREACH_LANE (width)                                               \
                    plane[i] ^= (plane[i] ^ values[i]) & LANE_MASK(Slot, enabled); \
            }                                                                      \
            plane += direct->transfer.width;                                       \
        }                                                                          \
    } while (0)

INLINE bool move(struct eu_thread *thread, const struct direct_transfer *direct, const struct mapping *window,
                 u32 enabled, unsigned width)
{
    s32 offsets[EU_VECTOR_LANES];
    u8 *memory = window->data;

    if (!find_offsets(thread, direct, window, enabled, width, offsets))
        return false;
    if (direct->transfer.size == sizeof(u32))
        MOVE_PLANES(u32, u32);
    else if (direct->transfer.size == sizeof(u8))
        MOVE_PLANES(u8, u32);
    else if (direct->transfer.size == sizeof(u16))
        MOVE_PLANES(u16, u32);
    else
        MOVE_PLANES(u64, u64);
    return true;
}

/* The long way makes the checks, and takes the notes, that a first use of the surface needs. */
static bool is_open(const struct eu_thread *thread, const struct direct_transfer *direct,
                    const struct surface *surface)
{
    return surface && surface->uses >> data_access(direct->transfer.is_write) & 1 && !surface->format &&
           surface->window.size >= direct->span && !thread->accesses &&
           (!direct->may_be_scratch || thread->has_used_scratch);
}

const struct eu_step *AT_THIS_LEVEL(eu_transfer)(struct eu_thread *thread, const struct eu_step *step)
{
    const struct direct_transfer *direct = step->transfer;
    const struct surface *surface = thread->group->surfaces[direct->surface];
    u32 enabled = eu_enabled(thread, &step->mask);

    if (!is_open(thread, direct, surface))
        return message_send(thread, step);

    bool is_done = step->mask.lanes == 1   ? move(thread, direct, &surface->window, enabled, 1)
                   : step->mask.lanes >> 8 ? move(thread, direct, &surface->window, enabled, 16)
                                           : move(thread, direct, &surface->window, enabled, 8);
    return is_done ? step + 1 : message_send(thread, step);
}

/* Untyped and scattered messages, straight from the registers. Anything unusual takes the long way. */
#include "sim/eu/vector_lanes.h"
#include "sim/units/transfer.h"

#define INLINE static inline __attribute__((always_inline))

/* Gives each lane's offset in the window, zero for a disabled one. Returns false if any falls outside. */
#define FIND_OFFSETS(Address)                                                            \
    const Address *addresses = AT(Address, direct->addresses);                           \
    Address start = window->address, last = MIN(window->size - direct->span, INT32_MAX); \
    Address misalignment = direct->transfer.alignment - 1;                               \
    u32 faults[EU_VECTOR_LANES];                                                         \
    FOREACH_LANE (width) {                                                               \
        Address offset = addresses[i] - start;                                           \
        faults[i] = -(u32)((offset > last) | ((addresses[i] & misalignment) != 0));      \
        offsets[i] = offset & LANE_MASK(u32, enabled);                                   \
    }                                                                                    \
    return !(true_lanes(faults, width) & enabled)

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

/* The commonest case of all: one dword for every lane, each after the last. */
INLINE bool is_one_block(const struct transfer *transfer, const s32 *offsets, u32 enabled, unsigned width)
{
    u32 gaps[EU_VECTOR_LANES];

    if (transfer->size != sizeof(u32) || transfer->elements != 1 || enabled != (1u << width) - 1)
        return false;
    FOREACH_LANE (width)
        gaps[i] = -(u32)((u32)offsets[i] != offsets[0] + i * (u32)sizeof(u32));
    return !true_lanes(gaps, width);
}

INLINE bool move(struct eu_thread *thread, const struct direct_transfer *direct, const struct mapping *window,
                 u32 enabled, unsigned width)
{
    s32 offsets[EU_VECTOR_LANES];
    u8 *memory = window->data;

    if (!find_offsets(thread, direct, window, enabled, width, offsets))
        return false;
    if (is_one_block(&direct->transfer, offsets, enabled, width))
        memcpy(direct->transfer.is_write ? memory + offsets[0] : AT(u8, direct->data),
               direct->transfer.is_write ? AT(u8, direct->data) : memory + offsets[0], width * sizeof(u32));
    else if (direct->transfer.size == sizeof(u32))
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
           (!surface->is_general_heap || thread->has_used_scratch);
}

const struct eu_step *AT_THIS_LEVEL(transfer_step)(struct eu_thread *thread, const struct eu_step *step)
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

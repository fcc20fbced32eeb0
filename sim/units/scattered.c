/* Reads and writes with an address for each lane. */
#include "sim/units/lanes.h"

/* What each lane moves: elements that follow one another in memory, and are planes in the registers. */
struct run {
    unsigned elements; /* A bit for each that takes part. */
    unsigned size;     /* Of an element in memory. In the registers it takes at least a dword. */
    unsigned alignment;
};

/* Inlined for each size, so that the copies are single moves. */
static inline __attribute__((always_inline)) void move_plane(const struct message *m,
                                                             const struct lanes *lanes, unsigned offset,
                                                             unsigned size, unsigned alignment,
                                                             uint8_t *plane, bool is_write)
{
    unsigned slot = MAX(size, sizeof(uint32_t));

    eu_foreach_lane (lane, lanes->enabled) {
        uint8_t *memory =
            surface_at(m->thread, lanes->surface, lane_address(m, lanes, lane, alignment) + offset, size);

        if (is_write) {
            if (memory)
                memcpy(memory, plane + lane * slot, size);
        } else {
            uint64_t value = 0;

            if (memory)
                memcpy(&value, memory, size);
            memcpy(plane + lane * slot, &value, slot);
        }
    }
}

static void move(const struct message *m, const struct lanes *lanes, struct run run, bool is_write)
{
    unsigned plane_bytes = lanes->width * MAX(run.size, sizeof(uint32_t));
    unsigned data_registers = __builtin_popcount(run.elements) * plane_bytes / GEN_GRF_BYTES;
    uint8_t *plane = is_write ? (uint8_t *)lanes->data : (uint8_t *)m->response;

    message_expect(m, lanes->address_registers + (is_write ? data_registers : 0),
                   is_write ? 0 : data_registers);
    eu_foreach_lane (element, run.elements) {
        unsigned offset = element * run.size;

        if (run.size == 4)
            move_plane(m, lanes, offset, 4, run.alignment, plane, is_write);
        else if (run.size == 1)
            move_plane(m, lanes, offset, 1, run.alignment, plane, is_write);
        else if (run.size == 2)
            move_plane(m, lanes, offset, 2, run.alignment, plane, is_write);
        else
            move_plane(m, lanes, offset, 8, run.alignment, plane, is_write);
        plane += plane_bytes;
    }
}

void data_untyped(struct message *m, bool is_a64, bool is_write)
{
    unsigned simd = message_field(m, GEN_UNTYPED_SIMD);
    unsigned channels = ~message_field(m, GEN_CHANNELS_OFF) & low_mask(COLOUR_CHANNELS);

    message_require(m, simd == GEN_UNTYPED_SIMD8 || simd == GEN_UNTYPED_SIMD16,
                    "is neither SIMD8 nor SIMD16");
    message_require(m, channels, "has no channel");
    message_require(m, !is_write || is_pow2(channels + 1),
                    "writes channels that do not follow on from the first");

    struct lanes lanes = lanes_of(m, simd == GEN_UNTYPED_SIMD8 ? 8 : 16, is_a64, is_write);
    lanes.enabled &= header_lanes(m);
    move(m, &lanes, (struct run){channels, sizeof(uint32_t), sizeof(uint32_t)}, is_write);
}

void data_scattered(struct message *m, bool is_dwords, bool is_write)
{
    struct lanes lanes = lanes_of(m, 8 << message_field(m, GEN_SCATTERED_SIMD16), false, is_write);
    unsigned count = 1 << message_field(m, GEN_SCATTERED_LOG2_COUNT);

    message_require(m, count <= (is_dwords ? 1 : sizeof(uint32_t)), "has a reserved size");
    lanes.scale = is_dwords ? sizeof(uint32_t) : 1;
    if (m->header)
        lanes.base += lanes.scale * gen_get(m->header, GEN_HEADER_OFFSET);
    move(m, &lanes, (struct run){1, count * lanes.scale, 1}, is_write);
}

void data_a64_scattered(struct message *m, bool is_write)
{
    struct lanes lanes = lanes_of(m, 8 << message_field(m, GEN_A64_SCATTERED_SIMD16), true, is_write);
    enum gen_a64_element element = message_field(m, GEN_A64_SCATTERED_ELEMENT);
    unsigned count = 1 << message_field(m, GEN_SCATTERED_LOG2_COUNT);
    unsigned size = element == GEN_A64_QWORDS ? sizeof(uint64_t) : sizeof(uint32_t);

    message_require(m, element <= GEN_A64_QWORDS, "has a reserved kind of element");
    move(m, &lanes,
         element == GEN_A64_BYTES ? (struct run){1, count, 1} : (struct run){low_mask(count), size, size},
         is_write);
}

/* The addresses of a message that has one for each lane. */
#pragma once

#include "sim/units/message.h"

struct lanes {
    struct surface *surface;
    unsigned width;
    uint32_t enabled;
    bool is_a64;
    uint32_t base, scale; /* A 32-bit address is base + scale * the payload's. */
    const uint32_t *addresses, *data;
    unsigned address_registers;
};

static inline struct lanes lanes_of(const struct message *m, unsigned width, bool is_a64, bool is_write)
{
    unsigned address_dwords = is_a64 ? 2 * width : width;

    if (m->header)
        message_check_lane_header(m, is_a64);
    return (struct lanes){
        .surface = message_buffer(m, is_a64, is_write),
        .width = width,
        .enabled = m->lanes & low_mask(width),
        .is_a64 = is_a64,
        .base = message_base(m),
        .scale = 1,
        .addresses = m->payload,
        .data = m->payload + address_dwords,
        .address_registers = address_dwords / GEN_GRF_DWORDS,
    };
}

static inline uint64_t lane_address(const struct message *m, const struct lanes *lanes, unsigned lane,
                                    unsigned alignment)
{
    uint64_t address = lanes->is_a64 ? ((const uint64_t *)lanes->addresses)[lane]
                                     : lanes->base + lanes->scale * lanes->addresses[lane];

    if (address & (alignment - 1))
        eu_stop(m->thread, "lane %u's address, %#llx, is not a multiple of %u", lane,
                (unsigned long long)address, alignment);
    return address;
}

static inline uint32_t header_lanes(const struct message *m)
{
    if (!m->header)
        return UINT32_MAX;
    message_require(m, !gen_get(m->header, GEN_HEADER_ABOVE_LANE_MASK) || driver_is(DRIVER_SHIPPED),
                    "has a header with bits set above its mask of lanes");
    return gen_get(m->header, GEN_HEADER_LANE_MASK);
}

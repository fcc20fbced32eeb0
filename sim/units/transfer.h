/* Reads and writes with an address for each lane: the untyped and scattered messages. */
#pragma once

#include "sim/eu/vectors.h"
#include "sim/units/message.h"

/* A lane's elements follow one another in memory. In the registers each is a plane of all the lanes. */
struct transfer {
    const char *complaint; /* NULL for a legal descriptor. */
    uint8_t width;
    bool is_write, is_a64;
    bool is_untyped;  /* A header then masks the lanes; otherwise it adds to the addresses. */
    uint8_t elements; /* A bit for each that takes part. */
    uint8_t size;     /* Of an element in memory. In the registers it takes at least a dword. */
    uint8_t alignment;
    uint8_t scale; /* The bytes that one unit of an address stands for. */
};

/* Returns false for any other message. */
bool transfer_decode(enum gen_sfid function, uint32_t descriptor, struct transfer *transfer);
void transfer_run(const struct message *m, const struct transfer *transfer);

static inline unsigned transfer_address_registers(const struct transfer *transfer)
{
    unsigned dwords = transfer->is_a64 ? 2 * transfer->width : transfer->width;

    return dwords / GEN_GRF_DWORDS;
}

static inline unsigned transfer_plane_bytes(const struct transfer *transfer)
{
    return transfer->width * MAX(transfer->size, sizeof(uint32_t));
}

static inline unsigned transfer_data_registers(const struct transfer *transfer)
{
    return __builtin_popcount(transfer->elements) * transfer_plane_bytes(transfer) / GEN_GRF_BYTES;
}

/* A transfer that is known from the instruction alone, which a vector step can do straight from the
 * registers as long as every lane falls within the surface's window. */
struct direct_transfer {
    struct transfer transfer;
    uint16_t addresses, data; /* Offsets in the thread. */
    uint16_t surface;         /* In the group's table. */
    uint8_t span;             /* From a lane's address to the end of its last element. */
    eu_handler *vector_step;
};

/* That step, as compiled for each level of x86-64. */
eu_handler transfer_step_v1, transfer_step_v3, transfer_step_v4;

/* Adds such a step, or returns false. */
bool transfer_vectorize(struct eu_kernel *kernel, const struct eu_inst *inst,
                        const struct eu_vectors *vectors);

/* Where the elements of an operand are. */
#pragma once

#include "sim/eu/kernel.h"

/* A register file or an architecture register, as offsets in the thread. */
struct eu_place {
    unsigned start, end; /* Of the first element, and of what it may reach. */
    unsigned pitch;      /* The bytes that an element takes up; more than its size in the accumulator. */
};

/* For a direct operand. The place is empty if the register is not modelled. */
struct eu_place eu_place_of(const struct gen_operand *operand);

/* The accumulator as an instruction uses it without naming it: lined up with the destination. */
struct gen_operand eu_implicit_accumulator(const struct gen_inst *inst);

/* A destination's stride as a source's region. */
struct gen_operand eu_as_source(const struct gen_operand *destination);

/* A packed integer immediate has a nibble for each word of the destination, not for each lane. */
static inline unsigned eu_nibbles_per_lane(const struct gen_inst *inst)
{
    return destination_stride(&inst->dst) * element_size(&inst->dst) / sizeof(uint16_t);
}

/* The type of the elements, which for a packed immediate is not the operand's. */
enum gen_type eu_element_type(const struct gen_operand *operand);

/* These take a source's region. The integer accumulator gives and takes all 64 bits. */
void eu_read_elements(struct eu_thread *thread, const struct gen_operand *operand, uint32_t lanes,
                      uint64_t values[EU_MAX_LANES]);
void eu_write_elements(struct eu_thread *thread, const struct gen_operand *operand, uint32_t lanes,
                       const uint64_t values[EU_MAX_LANES]);

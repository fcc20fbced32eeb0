/* The mixes of integer types with which shipped drivers use each two-source instruction. The manuals allow
 * more. */
#pragma once

#include "hw/device.h"
#include "hw/isa.h"

struct gen_type_mix {
    uint8_t dst, src[2]; /* enum gen_type */
    uint8_t chips;
};

/* A list that ends with a mix for no chip. NULL for an instruction whose types do not vary. */
const struct gen_type_mix *gen_type_mixes(enum gen_opcode op);

bool gen_has_type_mix(const struct gen_device *device, const struct gen_type_mix *mix);

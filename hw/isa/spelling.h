/* Gen7 has other ways to say some of what struct gen_inst says. The encoder, the decoder and the printer
 * translate, so that the compiler, the validator and the simulator know only one.
 *
 *     In struct gen_inst                     On Gen7
 *     mov between a float and a half         f32to16 or f16to32, with words
 *     mov of an immediate double             dim
 *     scratch message of 4 registers         its size less one, not its logarithm
 *
 *                                            On Ivy Bridge and Bay Trail
 *     channels and regions of doubles        those of twice as many floats
 *     message to data port 1                 to port 0, the render cache or the sampler's cache
 *     jmpi beyond 256 KiB                    add to ip */
#pragma once

#include "hw/isa/tables.h"

/* The instruction must be valid. */
struct gen_inst gen7_spell(const struct gen_device *device, const struct gen_inst *inst);

/* The reverse. False if struct gen_inst cannot describe the instruction. */
bool gen7_unspell(const struct gen_device *device, struct gen_inst *inst);

/* The same for a message alone. Either is false if there is no such message. A descriptor in a0 is not
 * translated with its instruction, and so must be as the chip has it. */
bool gen7_spell_message(const struct gen_device *device, uint32_t *ex_desc, uint32_t *desc);
bool gen7_unspell_message(const struct gen_device *device, uint32_t *ex_desc, uint32_t *desc);

/* Whether JIP and UIP can hold the distance, in bytes. */
static inline bool gen7_is_near(int64_t distance)
{
    return distance / GEN_COMPACT_BYTES == (int16_t)(distance / GEN_COMPACT_BYTES);
}

static inline bool has_double_operand(const struct gen_inst *inst)
{
    bool computes = form_of(inst) == GEN_FORM_BASIC || form_of(inst) == GEN_FORM_TERNARY;

    return computes && (inst->dst.type == GEN_DF || inst->src[0].type == GEN_DF);
}

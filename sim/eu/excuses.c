#include "sim/eu/excuses.h"

#include <string.h>

#include "hw/isa/tables.h"
#include "sim/drivers.h"

/* Beside another source only the upper dword of the field is the immediate's. */
static void narrow_immediate(struct gen_inst *inst)
{
    inst->src[1].imm >>= 32;
}

static const struct excuse {
    unsigned drivers;
    const char *rule;
    void (*amend)(struct gen_inst *inst);
} excuses[] = {
    /* It packs bytes at odd offsets, as in `mov r32.1<4>:ub r16:hf`. */
    {DRIVER_INTEL, "a conversion between integer and half writes one element to each dword", NULL},
    /* These two on a single channel. */
    {DRIVER_INTEL, "a destination narrower than the operation must be aligned to the operation's type", NULL},
    {DRIVER_INTEL, "mixed precision takes no indirect source", NULL},
    {DRIVER_INTEL, "mac multiplies no dwords", NULL}, /* A dword by a word, on Gen11. */
    {DRIVER_MESA, "the second source of mul and mach takes no modifier when they work as a pair", NULL},
    {DRIVER_MESA, "on this chip a response cannot overlap its payload", NULL},
    {DRIVER_MESA, "this opcode does not take this combination of types", NULL}, /* fbh to a signed dword. */
    {DRIVER_BEIGNET, "a 64-bit immediate must be the only source", narrow_immediate},
    {DRIVER_BEIGNET, "the register does not exist", NULL}, /* A null register with a number. */
    {DRIVER_BEIGNET, "the width cannot exceed the execution size", NULL},
    {DRIVER_BEIGNET, "a single row needs a vertical stride of its width times its horizontal stride", NULL},
    {DRIVER_BEIGNET, "on this chip the results must be split evenly between two registers", NULL},
    {DRIVER_BEIGNET, "this chip cannot multiply two dwords",
     NULL}, /* It knows that the second fits a word. */
    {DRIVER_BEIGNET, "on this chip a word cannot go to the upper half of its channel", NULL}, /* Of a flag. */
    {DRIVER_BEIGNET,
     "on this chip the mask and the flags need eight results in each register, or four from doubles",
     NULL}, /* Bytes of one vector, on Gen7. */
    /* These two on Ivy Bridge, where it leaves out what Mesa does for them. */
    {DRIVER_BEIGNET, "on this chip a comparison of 16 dwords has a null destination of type d", NULL},
    {DRIVER_BEIGNET, "on this chip only the first eight channels have an implied accumulator of integers",
     NULL},
    /* It multiplies packed dwords on the Atoms. */
    {DRIVER_BEIGNET, "on this chip each channel of a 64-bit operation keeps to one qword of the register",
     NULL},
};

bool excuse_instruction(struct gen_inst *inst, const char *rule)
{
    for (const struct excuse *excuse = excuses; excuse < excuses + ARRAY_SIZE(excuses); excuse++) {
        if (!driver_is(excuse->drivers) || strcmp(excuse->rule, rule) != 0)
            continue;
        if (excuse->amend)
            excuse->amend(inst);
        return true;
    }
    return false;
}

/* Beignet takes the low dwords of Gen7's products out of the accumulator as floats, which are kept apart
 * here. */
void reinterpret_instruction(struct gen_inst *inst)
{
    if (inst->op == GEN_MOV && is_arf(&inst->src[0], GEN_ARF_ACC) && inst->src[0].type == GEN_F &&
        inst->dst.type == GEN_F && driver_is(DRIVER_BEIGNET))
        inst->dst.type = inst->src[0].type = GEN_UD;
}

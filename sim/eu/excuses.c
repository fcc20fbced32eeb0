#include "sim/eu/excuses.h"

#include <string.h>

#include "sim/drivers.h"

/* Beside another source only the upper dword of the field is the immediate's. */
static bool narrow_immediate(struct gen_inst *inst)
{
    inst->src[1].imm >>= 32;
    return true;
}

static bool is_float_or_double(const struct gen_operand *operand)
{
    return operand->type == GEN_F || operand->type == GEN_DF;
}

/* No manual says what this does. It is taken to add as doubles. */
static bool adds_float_and_double(struct gen_inst *inst)
{
    return inst->op == GEN_ADD && is_float_or_double(&inst->dst) && is_float_or_double(&inst->src[0]) &&
           is_float_or_double(&inst->src[1]);
}

static const struct excuse {
    unsigned drivers;
    const char *rule;
    bool (*accept)(struct gen_inst *inst); /* May refuse or amend it. NULL takes any. */
} excuses[] = {
    /* It packs bytes at odd offsets, as in `mov r32.1<4>:ub r16:hf`. */
    {DRIVER_INTEL, "a conversion between integer and half writes one element to each dword", NULL},
    /* These two on a single channel. */
    {DRIVER_INTEL, "a destination narrower than the operation must be aligned to the operation's type", NULL},
    {DRIVER_INTEL, "mixed precision takes no indirect source", NULL},
    {DRIVER_INTEL, "mac multiplies no dwords", NULL}, /* A dword by a word, on Gen11. */
    {DRIVER_INTEL, "this opcode does not take this combination of types", adds_float_and_double},
    {DRIVER_MESA, "the second source of mul and mach takes no modifier when they work as a pair", NULL},
    {DRIVER_MESA, "on this chip a response cannot overlap its payload", NULL},
    {DRIVER_BEIGNET, "a 64-bit immediate must be the only source", narrow_immediate},
    {DRIVER_BEIGNET, "the register does not exist", NULL}, /* A null register with a number. */
    {DRIVER_BEIGNET, "the width cannot exceed the execution size", NULL},
    {DRIVER_BEIGNET, "a single row needs a vertical stride of its width times its horizontal stride", NULL},
    {DRIVER_BEIGNET, "on this chip the results must be split evenly between two registers", NULL},
    /* It multiplies packed dwords on the Atoms. */
    {DRIVER_BEIGNET, "on this chip each channel of a 64-bit operation keeps to one qword of the register",
     NULL},
};

bool excuse_instruction(struct gen_inst *inst, const char *rule)
{
    for (const struct excuse *excuse = excuses; excuse < excuses + ARRAY_SIZE(excuses); excuse++) {
        if (!driver_is(excuse->drivers) || strcmp(excuse->rule, rule) != 0)
            continue;
        return !excuse->accept || excuse->accept(inst);
    }
    return false;
}

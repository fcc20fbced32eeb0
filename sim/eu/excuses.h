/* The validator's rules that shipped drivers break, in code that has run on real chips. */
#pragma once

#include "hw/isa.h"

/* Whether the running batch's driver may break the rule, as gen_validate words it. If so, the instruction
 * becomes what the hardware makes of it. */
bool excuse_instruction(struct gen_inst *inst, const char *rule);

/* For a valid instruction of a shipped driver that counts on more than the manuals promise. */
void reinterpret_instruction(struct gen_inst *inst);

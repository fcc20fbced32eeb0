/* Records what a run uses of the hardware: each form once, as a line of the file that the options name.
 * Without such a file these do nothing. */
#pragma once

#include "support/text.h"

/* Takes the text over. Only to be called if there is a file. */
void forms_note_lines(struct text *lines);

/* `opcode` is the first dword as GEN_COMMANDS has it. */
void forms_note_command(const char *name, uint32_t opcode, const uint32_t *command, unsigned dwords);

void forms_note_interface(const uint32_t *state);
void forms_note_surface(const uint32_t *state);
void forms_note_sampler(const uint32_t *state);

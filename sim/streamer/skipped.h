/* The commands and registers with which Mesa prepares a context for drawing, even if it only computes.
 * Nothing that is modelled depends on them, so they are skipped: in Mesa's batches, and in no others. */
#pragma once

#include "support/util.h"

/* The length of the command if it is to be skipped, and otherwise zero. */
unsigned skipped_command_dwords(uint32_t first_dword);

bool is_skipped_register(uint32_t offset);

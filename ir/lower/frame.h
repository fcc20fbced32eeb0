/* The frame: the private variables that stay in memory. */
#pragma once

#include "ir/ir.h"

/* Replaces each IR_VARIABLE by its offset, and sets the kernel's private_bytes. Needs no dead code. */
void ir_lay_out_frame(struct ir_unit *unit);

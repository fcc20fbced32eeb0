/* Gen IR as a binary keeps it: a unit after ir_clean, in a few bytes for each instruction. */
#pragma once

#include "ir/ir.h"

/* Appends it to `out`. A unit past the limits of the format gets no bytes. */
void ir_store(const struct ir_unit *unit, struct text *out);

/* Fills in a unit that has its arena, kernel and device. The bytes may be anything: it says in `log` why it
 * refuses them. What it accepts is fit for ir_clean. */
bool ir_load(struct ir_unit *unit, const uint8_t *bytes, size_t size, struct text *log);

/* The description of a program, without its code and data, as tagged entries. */
#pragma once

#include "program/binary.h"

void description_write(const struct cruller_program *program, struct text *out);
bool description_read(const uint8_t *bytes, size_t size, struct arena *arena, struct cruller_program *program,
                      struct text *log);

/* Whether a driver can follow the description without checks of its own. */
bool description_check(const struct cruller_program *program, struct text *log);

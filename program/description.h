/* The description of a program, without its code and data, as tagged entries. */
#pragma once

#include "program/binary.h"

/* The tags that the migration of older binaries needs too. */
enum { TAG_KERNEL = 3, TAG_VARIANT = 31, TAG_GUARD = 1, TAG_VARIANT_CODE = 2, TAG_GUARD_KIND = 1 };

void description_write(const struct cruller_program *program, struct text *out);
bool description_read(const uint8_t *bytes, size_t size, struct arena *arena, struct cruller_program *program,
                      struct text *log);

/* Whether a driver can follow the description without checks of its own. */
bool description_check(const struct cruller_program *program, struct text *log);

/* Whether it has the right size, and its index names an axis or an argument of the right kind. */
bool field_suits_kernel(const struct cruller_kernel *kernel, const struct cruller_field *field);

/* The parts of the encoding that differ between generations. */
#pragma once

#include "hw/isa/layout.h"

enum { TYPE_CODES = 16 };

/* The types in the order of their codes. */
struct type_codes {
    uint8_t count;
    uint8_t types[TYPE_CODES];
};

/* A compacted instruction holds, in place of a group of fields, an index into a table of their common values.
 */
struct compact_index {
    struct field index;
    struct scattered_field fields;
    const uint64_t *values;
};

struct compact_copy {
    struct field compact, full;
};

/* Unused entries are zero. */
struct compact_format {
    struct compact_index indices[5];
    struct compact_copy copies[12];
    struct scattered_field immediate; /* Takes the place of the fields of src1; sign-extended. */
    const struct layout *layout;
};

extern const struct compact_format compact_gen7_basic, compact_gen8_basic, compact_gen11_basic,
    compact_gen8_ternary;

struct encoding {
    struct type_codes register_types, immediate_types, ternary_types;
    struct type_codes ternary_integer_types;                      /* Align1 has these apart. */
    const struct compact_format *compact_basic, *compact_ternary; /* The second may be NULL. */
};

const struct encoding *gen_encoding_of(const struct gen_device *device);

/* False when the instruction has no compacted form. */
bool gen_compact(const struct compact_format *format, const struct raw_inst *full, struct raw_inst *compact);
struct raw_inst gen_uncompact(const struct compact_format *format, const struct raw_inst *compact);

static inline const struct compact_format *compact_format_of(const struct encoding *encoding,
                                                             enum gen_form form)
{
    return form == GEN_FORM_TERNARY ? encoding->compact_ternary : encoding->compact_basic;
}

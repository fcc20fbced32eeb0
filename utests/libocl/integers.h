/* The eight integer types, on the host. */
#pragma once

#include "support/util.h"
#include "utests/libocl/evaluate.h"

typedef __int128 wide_int;

static const struct integer_type {
    const char *name;
    int bits;
    bool is_signed;
} integer_types[] = {
    {"char", 8, true}, {"uchar", 8, false}, {"short", 16, true}, {"ushort", 16, false},
    {"int", 32, true}, {"uint", 32, false}, {"long", 64, true},  {"ulong", 64, false},
};

static inline wide_int integer_from_bits(const struct integer_type *type, uint64_t bits)
{
    return type->is_signed ? (wide_int)sign_extend(bits, type->bits)
                           : (wide_int)(bits & low_mask(type->bits));
}

static inline wide_int saturate(const struct integer_type *type, wide_int value)
{
    wide_int highest = low_mask(type->bits - type->is_signed);

    return MIN(MAX(value, type->is_signed ? -highest - 1 : 0), highest);
}

/* Of any size and either sign, and often next to the limit of a type or to a tie in rounding. */
static inline uint64_t random_integer(void)
{
    uint64_t value = random_bits() >> random_bits() % 64;

    if (random_bits() & 1)
        value = (value << random_bits() % 64) + random_bits() % 3 - 1;
    if (random_bits() % 4 == 0)
        value = low_mask((8 << random_bits() % 4) - random_bits() % 2) + random_bits() % 2;
    return random_bits() & 1 ? -value : value;
}

/* Elements of every type, as wide integers and doubles. Rounding is in the host's current mode. */
#pragma once

#include "hw/isa/tables.h"

typedef __int128 wide;

wide integer_from_bits(enum gen_type type, uint64_t bits);
wide integer_saturate(enum gen_type type, wide value);

/* A NaN keeps its bits through these two, since code moves integers about under float types. */
double real_from_bits(enum gen_type type, uint64_t bits);
uint64_t real_to_bits(enum gen_type type, double value);

uint64_t real_from_integer(enum gen_type type, wide value); /* Gives bits. */
wide real_to_integer(enum gen_type type, double value);     /* Truncates and saturates. */
double real_smallest_normal(enum gen_type type);

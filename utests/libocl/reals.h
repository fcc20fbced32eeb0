/* The three real types, on the host. Every value of each is a double. */
#pragma once

#include <mpfr.h>
#include <stdint.h>

struct real_type {
    const char *name;
    int bits, digits;
};

enum { HALF, FLOAT, DOUBLE, REAL_TYPE_COUNT };
extern const struct real_type real_types[REAL_TYPE_COUNT];

int real_max_exponent(const struct real_type *type);
double real_from_bits(const struct real_type *type, uint64_t bits);
uint64_t real_to_bits(const struct real_type *type, double value); /* Rounds to nearest. */
double real_round(const struct real_type *type, mpfr_srcptr value, mpfr_rnd_t mode);

/* As the OpenCL specification measures it. Infinite if just one of them is a NaN. */
double real_ulp_error(const struct real_type *type, double value, mpfr_srcptr exact);

/* Zeros, infinities, a NaN, the ends of the range, and small numbers where functions have exact values. */
#define SPECIAL_REAL_COUNT 32
double special_real(const struct real_type *type, unsigned index);

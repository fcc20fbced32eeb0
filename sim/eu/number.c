#include "sim/eu/number.h"

#include <float.h>
#include <math.h>

enum {
    HALF_FRACTION_BITS = 10,
    FLOAT_FRACTION_BITS = FLT_MANT_DIG - 1,
    DOUBLE_FRACTION_BITS = DBL_MANT_DIG - 1
};

union real {
    uint64_t bits;
    _Float16 as_half;
    float as_float;
    double as_double;
};

static unsigned bits_of(enum gen_type type)
{
    return 8 * gen_types[type].size;
}

static unsigned fraction_bits(enum gen_type type)
{
    return type == GEN_HF ? HALF_FRACTION_BITS : type == GEN_F ? FLOAT_FRACTION_BITS : DOUBLE_FRACTION_BITS;
}

static uint64_t infinity_bits(enum gen_type type)
{
    return low_mask(bits_of(type) - 1) & ~low_mask(fraction_bits(type));
}

wide integer_from_bits(enum gen_type type, uint64_t bits)
{
    return gen_types[type].is_signed ? (wide)sign_extend(bits, bits_of(type))
                                     : bits & low_mask(bits_of(type));
}

wide integer_saturate(enum gen_type type, wide value)
{
    wide highest = low_mask(bits_of(type) - gen_types[type].is_signed);
    wide lowest = gen_types[type].is_signed ? -highest - 1 : 0;

    return MAX(lowest, MIN(value, highest));
}

static uint64_t convert_nan(enum gen_type from, enum gen_type to, uint64_t bits)
{
    uint64_t sign = bits >> (bits_of(from) - 1) & 1;
    uint64_t fraction = bits << (64 - fraction_bits(from)) >> (64 - fraction_bits(to));

    return sign << (bits_of(to) - 1) | infinity_bits(to) |
           (fraction ? fraction : low_mask(fraction_bits(to)));
}

double real_from_bits(enum gen_type type, uint64_t bits)
{
    union real real = {bits};
    double value = type == GEN_F ? real.as_float : type == GEN_HF ? (float)real.as_half : real.as_double;

    return isnan(value) ? (union real){convert_nan(type, GEN_DF, bits)}.as_double : value;
}

uint64_t real_to_bits(enum gen_type type, double value)
{
    union real real = {.as_double = value};

    if (isnan(value))
        return convert_nan(GEN_DF, type, real.bits);
    if (type == GEN_F)
        real.as_float = value;
    else if (type == GEN_HF)
        real.as_half = value;
    return real.bits & low_mask(bits_of(type));
}

uint64_t real_from_integer(enum gen_type type, wide value)
{
    /* Rounding to a double first would round twice. An integer too long for a double overflows a half. */
    return real_to_bits(type, type == GEN_F ? (float)value : (double)value);
}

wide real_to_integer(enum gen_type type, double value)
{
    return isnan(value) ? 0 : integer_saturate(type, (wide)fmax(-0x1p64, fmin(value, 0x1p64)));
}

double real_smallest_normal(enum gen_type type)
{
    return type == GEN_HF ? 0x1p-14 : type == GEN_F ? FLT_MIN : DBL_MIN;
}

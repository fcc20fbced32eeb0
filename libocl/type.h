/* The scalar type T that a template is being compiled for, and its relatives. */
#pragma once

#include "libocl/prelude.h"

#define KIND_SIGNED 1
#define KIND_UNSIGNED 2
#define KIND_REAL 3

/* clang-format off */
/*                  kind           bits  digits  signed  twice as wide */
#define TYPE_char   KIND_SIGNED,   8,    7,      char,   short
#define TYPE_uchar  KIND_UNSIGNED, 8,    8,      char,   ushort
#define TYPE_short  KIND_SIGNED,   16,   15,     short,  int
#define TYPE_ushort KIND_UNSIGNED, 16,   16,     short,  uint
#define TYPE_int    KIND_SIGNED,   32,   31,     int,    long
#define TYPE_uint   KIND_UNSIGNED, 32,   32,     int,    ulong
#define TYPE_long   KIND_SIGNED,   64,   63,     long,   void
#define TYPE_ulong  KIND_UNSIGNED, 64,   64,     long,   void
#define TYPE_half   KIND_REAL,     16,   11,     short,  float
#define TYPE_float  KIND_REAL,     32,   24,     int,    double
#define TYPE_double KIND_REAL,     64,   53,     long,   void
/* clang-format on */

#define PICK_KIND(kind, bits, digits, twin, wider) kind
#define PICK_BITS(kind, bits, digits, twin, wider) bits
#define PICK_DIGITS(kind, bits, digits, twin, wider) digits
#define PICK_SIGNED(kind, bits, digits, twin, wider) twin
#define PICK_WIDER(kind, bits, digits, twin, wider) wider
#define TRAIT(name, type) APPLY(PICK_##name, CAT(TYPE_, type))

#define KIND TRAIT(KIND, T)
#define BITS TRAIT(BITS, T)
#define DIGITS TRAIT(DIGITS, T) /* Of the magnitude or significand, in binary. */
#define WIDER TRAIT(WIDER, T)
#define S TRAIT(SIGNED, T) /* The integers of T's size. */
#define U CAT(u, S)
#define CONVERT(suffix) CAT(CAT(convert_, T), suffix)
#define VECTOR(type, width) CAT(type, width)

#define HIGHEST(integer) (ULONG_MAX >> (64 - TRAIT(DIGITS, integer)))
#define LOWEST(integer) (TRAIT(KIND, integer) == KIND_SIGNED ? (long)~HIGHEST(integer) : 0)

#define SIGN_BIT ((U)1 << (BITS - 1))

#if KIND == KIND_SIGNED
#define BY_SIGN(name) s##name
#else
#define BY_SIGN(name) u##name
#endif

HELPER U bits_of(T x)
{
    return __builtin_astype(x, U);
}

HELPER T from_bits(U bits)
{
    return __builtin_astype(bits, T);
}

#include "generator/operations.h"

#include <math.h>

typedef __int128 wide;

const struct operation_info operations[] = {
#define X(name, ...) {#name, __VA_ARGS__},
    OPERATIONS(X)
#undef X
};

bool takes_type(enum operation operation, const struct type *type)
{
    unsigned domain = type->kind == REAL ? ON_REALS
                      : type->bits == 32 ? ON_INTEGERS | ON_DWORDS
                                         : ON_INTEGERS;

    return operations[operation].domain & domain;
}

static wide widen(const struct type *type, union lane x)
{
    return type->kind == SIGNED ? (wide)x.integer : (wide)x.bits;
}

static wide saturated(const struct type *type, wide x)
{
    wide most = low_mask(type->bits - (type->kind == SIGNED)), least = type->kind == SIGNED ? -most - 1 : 0;

    return MAX(least, MIN(x, most));
}

static wide product(wide x, wide y)
{
    return (wide)((unsigned __int128)x * y);
}

/* Short scalars are computed as ints. */
static wide check_overflow(const struct type *type, wide result, unsigned *remarks)
{
    const struct type *promoted = type->lanes == 1 && type->bits < 32 ? INT : type;

    if (promoted->kind == SIGNED && saturated(promoted, result) != result)
        *remarks |= NEEDS_GUARD;
    return result;
}

static wide divisor(const struct type *type, wide x, wide y, unsigned *remarks)
{
    if (y && saturated(type, x / y) == x / y)
        return y;
    *remarks |= NEEDS_GUARD;
    return 1;
}

static bool fits_24_bits(const struct type *type, wide x)
{
    return saturated(type, x * 256) == x * 256;
}

static wide operate_on_integers(enum operation operation, const struct type *type, wide x, wide y, wide z,
                                unsigned *remarks)
{
    unsigned shift = y & ((type->lanes == 1 ? MAX(type->bits, 32) : type->bits) - 1);
    unsigned turn = y & (type->bits - 1);
    uint64_t bits = x & low_mask(type->bits);

    switch (operation) {
    case OP_ADD:
        return check_overflow(type, x + y, remarks);
    case OP_SUB:
        return check_overflow(type, x - y, remarks);
    case OP_MUL24:
        *remarks |= fits_24_bits(type, x) && fits_24_bits(type, y) ? 0 : NEEDS_GUARD;
        return check_overflow(type, x * y, remarks);
    case OP_MUL:
        return check_overflow(type, product(x, y), remarks);
    case OP_NEGATE:
        return check_overflow(type, -x, remarks);
    case OP_DIV:
        return x / divisor(type, x, y, remarks);
    case OP_REM:
        return x % divisor(type, x, y, remarks);
    case OP_AND:
        return x & y;
    case OP_OR:
        return x | y;
    case OP_XOR:
        return x ^ y;
    case OP_NOT:
        return ~x;
    case OP_SHL:
        return bits << shift;
    case OP_SHR:
        return x >> shift;
    case OP_MIN:
        return MIN(x, y);
    case OP_MAX:
        return MAX(x, y);
    case OP_CLAMP:
        *remarks |= y > z ? NEEDS_GUARD : 0;
        return MIN(MAX(x, y), z);
    case OP_ABS:
        return MAX(x, -x);
    case OP_ABS_DIFF:
        return MAX(x - y, y - x);
    case OP_ADD_SAT:
        return saturated(type, x + y);
    case OP_SUB_SAT:
        return saturated(type, x - y);
    case OP_HADD:
        return (x + y) >> 1;
    case OP_RHADD:
        return (x + y + 1) >> 1;
    case OP_MUL_HI:
        return product(x, y) >> type->bits;
    case OP_ROTATE:
        return bits << turn | (wide)bits >> (type->bits - turn);
    case OP_CLZ:
        return bits ? type->bits - 1 - log2_floor(bits) : type->bits;
    case OP_POPCOUNT:
        return __builtin_popcountll(bits);
    case OP_BITSELECT:
        return (x & ~z) | (y & z);
    case OP_COMPARE_EXCHANGE:
        return x == y ? z : x;
    default:
        return y;
    }
}

static bool is_exact_product(const struct type *type, double x, double y)
{
    double rounded = round_real(type, x * y).real;

    return !isfinite(x) || !isfinite(y) || x == 0 || y == 0 ||
           (fabs(rounded) > 0x1p-900 && fma(x, y, -rounded) == 0);
}

/* A double has over twice the bits of a float, so rounding to it first does no harm, except in an fma. */
static long double operate_on_reals(enum operation operation, const struct type *type, double x, double y,
                                    double z, unsigned *remarks)
{
    switch (operation) {
    case OP_ADD:
        return x + y;
    case OP_SUB:
        return x - y;
    case OP_MUL:
        *remarks |= is_exact_product(type, x, y) ? 0 : ROUNDS_PRODUCT | IS_DELICATE;
        return x * y;
    case OP_NEGATE:
        return -x;
    case OP_DIV:
    case OP_SQRT:
        *remarks |= IS_DELICATE | (type->bits == 32 ? ROUNDS_QUOTIENT : 0);
        return operation == OP_DIV ? x / y : sqrt(x);
    case OP_FMA:
        *remarks |= is_exact_product(type, x, y) ? 0 : IS_DELICATE;
        return type->bits == 16   ? (long double)x * y + z
               : type->bits == 32 ? fmaf((float)x, (float)y, (float)z)
                                  : fma(x, y, z);
    case OP_FABS:
        return fabs(x);
    case OP_FMIN:
    case OP_FMAX:
        *remarks |= x == y && !signbit(x) != !signbit(y) ? NEEDS_GUARD : 0;
        return x == y ? x : operation == OP_FMIN ? fmin(x, y) : fmax(x, y);
    case OP_FLOOR:
        return floor(x);
    case OP_CEIL:
        return ceil(x);
    case OP_TRUNC:
        return trunc(x);
    default:
        return rint(x);
    }
}

union lane operate(enum operation operation, const struct type *type, const union lane operands[3],
                   unsigned *remarks)
{
    union lane x = operands[0], y = operands[1], z = operands[2];

    if (type->kind == REAL)
        return round_real(type, operate_on_reals(operation, type, x.real, y.real, z.real, remarks));
    return wrap_integer(
        type, operate_on_integers(operation, type, widen(type, x), widen(type, y), widen(type, z), remarks));
}

bool compare(enum operation operation, const struct type *type, union lane x, union lane y)
{
    bool is_real = type->kind == REAL, equal = is_real ? x.real == y.real : x.bits == y.bits;

    if (operation == OP_EQUAL || operation == OP_UNEQUAL)
        return equal == (operation == OP_EQUAL);
    if (equal)
        return operation == OP_AT_MOST || operation == OP_AT_LEAST;
    if (operation == OP_GREATER || operation == OP_AT_LEAST)
        SWAP(x, y);
    return is_real ? x.real < y.real : widen(type, x) < widen(type, y);
}

union lane convert(const struct type *to, const struct type *from, union lane x, bool saturate,
                   enum rounding rounding, unsigned *remarks)
{
    static double (*const round_by[])(double) = {trunc, rint, ceil, floor};

    if (to->kind == REAL)
        return round_real(to, from->kind == REAL ? x.real : (long double)widen(from, x));
    if (from->kind != REAL)
        return wrap_integer(to, saturate ? saturated(to, widen(from, x)) : x.bits);

    wide whole = isnan(x.real) ? 0 : (wide)fmax(-0x1p65, fmin(round_by[rounding](x.real), 0x1p65));
    if (isnan(x.real) || saturated(to, whole) != whole)
        *remarks |= NEEDS_GUARD;
    return wrap_integer(to, saturated(to, whole));
}

bool is_robust(const struct type *type, double real)
{
    double steps = real * (type->bits == 16 ? 1 : 16);

    return steps == trunc(steps) && fabs(steps) < (type->bits == 16   ? 0x1p7
                                                   : type->bits == 32 ? 0x1p20
                                                                      : 0x1p40);
}

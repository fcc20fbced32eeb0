/* What is done lane by lane: its spelling in OpenCL C, and its meaning. */
#pragma once

#include "generator/types.h"

enum domain { ON_INTEGERS = 1, ON_REALS = 2, ON_NUMBERS = 3, ON_DWORDS = 4 };

/* In a spelling $0 to $2 are the operands, $T is their type, $U its unsigned counterpart and $M its least
 * value. The guarded spelling is defined for all operands, and equals the plain one wherever that is defined.
 * X(name, operands, domain, weight, plain, guarded) */
#define WRAPPING(sign) "as_$T(as_$U($0) " sign " as_$U($1))"
#define DIVIDING(sign) \
    "($0 " sign " (($T)((($1 == ($T)0) | (($0 == $M) & ($1 == ($T)-1) & ($M != ($T)0))) ? ($T)1 : $1)))"
#define OPERATIONS(X)                                                         \
    X(ADD, 2, ON_NUMBERS, 24, "($0 + $1)", WRAPPING("+"))                     \
    X(SUB, 2, ON_NUMBERS, 14, "($0 - $1)", WRAPPING("-"))                     \
    X(MUL, 2, ON_NUMBERS, 14, "($0 * $1)", WRAPPING("*"))                     \
    X(NEGATE, 1, ON_NUMBERS, 3, "(-$0)", "as_$T(-as_$U($0))")                 \
    X(DIV, 2, ON_NUMBERS, 4, "($0 / $1)", DIVIDING("/"))                      \
    X(REM, 2, ON_INTEGERS, 3, "($0 % $1)", DIVIDING("%"))                     \
    X(AND, 2, ON_INTEGERS, 10, "($0 & $1)", NULL)                             \
    X(OR, 2, ON_INTEGERS, 6, "($0 | $1)", NULL)                               \
    X(XOR, 2, ON_INTEGERS, 10, "($0 ^ $1)", NULL)                             \
    X(NOT, 1, ON_INTEGERS, 3, "(~$0)", NULL)                                  \
    X(SHL, 2, ON_INTEGERS, 8, "($0 << $1)", NULL)                             \
    X(SHR, 2, ON_INTEGERS, 10, "($0 >> $1)", NULL)                            \
    X(MIN, 2, ON_INTEGERS, 3, "min($0, $1)", NULL)                            \
    X(MAX, 2, ON_INTEGERS, 3, "max($0, $1)", NULL)                            \
    X(CLAMP, 3, ON_INTEGERS, 1, "clamp($0, $1, $2)", "min(max($0, $1), $2)")  \
    X(ABS, 1, ON_INTEGERS, 2, "as_$T(abs($0))", NULL)                         \
    X(ABS_DIFF, 2, ON_INTEGERS, 1, "as_$T(abs_diff($0, $1))", NULL)           \
    X(ADD_SAT, 2, ON_INTEGERS, 1, "add_sat($0, $1)", NULL)                    \
    X(SUB_SAT, 2, ON_INTEGERS, 1, "sub_sat($0, $1)", NULL)                    \
    X(HADD, 2, ON_INTEGERS, 1, "hadd($0, $1)", NULL)                          \
    X(RHADD, 2, ON_INTEGERS, 1, "rhadd($0, $1)", NULL)                        \
    X(MUL_HI, 2, ON_INTEGERS, 2, "mul_hi($0, $1)", NULL)                      \
    X(MUL24, 2, ON_DWORDS, 2, "mul24($0, $1)", WRAPPING("*"))                 \
    X(ROTATE, 2, ON_INTEGERS, 2, "rotate($0, $1)", NULL)                      \
    X(CLZ, 1, ON_INTEGERS, 1, "clz($0)", NULL)                                \
    X(POPCOUNT, 1, ON_INTEGERS, 1, "popcount($0)", NULL)                      \
    X(BITSELECT, 3, ON_INTEGERS, 1, "bitselect($0, $1, $2)", NULL)            \
    X(FMA, 3, ON_REALS, 6, "fma($0, $1, $2)", NULL)                           \
    X(FABS, 1, ON_REALS, 4, "fabs($0)", NULL)                                 \
    X(FMIN, 2, ON_REALS, 4, "fmin($0, $1)", "($0 == $1 ? $0 : fmin($0, $1))") \
    X(FMAX, 2, ON_REALS, 4, "fmax($0, $1)", "($0 == $1 ? $0 : fmax($0, $1))") \
    X(FLOOR, 1, ON_REALS, 2, "floor($0)", NULL)                               \
    X(CEIL, 1, ON_REALS, 1, "ceil($0)", NULL)                                 \
    X(TRUNC, 1, ON_REALS, 1, "trunc($0)", NULL)                               \
    X(RINT, 1, ON_REALS, 1, "rint($0)", NULL)                                 \
    X(SQRT, 1, ON_REALS, 1, "sqrt($0)", NULL)                                 \
    X(EQUAL, 2, 0, 0, "($0 == $1)", NULL)                                     \
    X(UNEQUAL, 2, 0, 0, "($0 != $1)", NULL)                                   \
    X(LESS, 2, 0, 0, "($0 < $1)", NULL)                                       \
    X(AT_MOST, 2, 0, 0, "($0 <= $1)", NULL)                                   \
    X(GREATER, 2, 0, 0, "($0 > $1)", NULL)                                    \
    X(AT_LEAST, 2, 0, 0, "($0 >= $1)", NULL)                                  \
    X(EXCHANGE, 2, 0, 0, NULL, NULL)                                          \
    X(COMPARE_EXCHANGE, 3, 0, 0, NULL, NULL)

enum operation {
#define X(name, ...) OP_##name,
    OPERATIONS(X)
#undef X
        OPERATION_COUNT
};

struct operation_info {
    const char *name;
    unsigned operands, domain, weight;
    const char *plain, *guarded;
};

extern const struct operation_info operations[OPERATION_COUNT];

/* What an operation found out about its operands. */
enum remark {
    NEEDS_GUARD = 1,
    ROUNDS_PRODUCT = 2,  /* A fused multiply-add would give another result. */
    ROUNDS_QUOTIENT = 4, /* Only -cl-fp32-correctly-rounded-divide-sqrt defines it. */
    IS_DELICATE = 8,     /* Relaxed math could give another result. */
    MEETS_DENORMAL = 16, /* Of floats, on a device that flushes them. */
};

/* In the order of the suffixes of convert_T. */
enum rounding { TO_ZERO, TO_EVEN, UPWARD, DOWNWARD, ROUNDING_COUNT };

bool takes_type(enum operation operation, const struct type *type); /* False for compares and exchanges. */

union lane operate(enum operation operation, const struct type *type, const union lane operands[3],
                   unsigned *remarks);
bool compare(enum operation operation, const struct type *type, union lane x, union lane y);

/* Reals saturate on their way to integers, and only they take a rounding. */
union lane convert(const struct type *to, const struct type *from, union lane x, bool saturate,
                   enum rounding rounding, unsigned *remarks);

/* Whether it has so few bits that sums and products of such values are exact in any order. */
bool is_robust(const struct type *type, double real);

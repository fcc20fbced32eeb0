/* Integer expressions of a work-item's ids and a kernel's arguments, which both the host and a kernel can
 * evaluate. */
#pragma once

#include "support/text.h"

/* A term, and how a kernel spells it. */
#define TERMS(X)                                 \
    X(COLUMN, "x")                               \
    X(ROW, "y")                                  \
    X(COUNTER, "i")                              \
    X(WIDTH, "w")                                \
    X(HEIGHT, "h")                               \
    X(PITCH, "p")                                \
    X(SMALL, "a") /* From 1 to 4. */             \
    X(WILD, "b")  /* Near the edge of a type. */ \
    X(GLOBAL_X, "(int)get_global_id(0)")         \
    X(GLOBAL_Y, "(int)get_global_id(1)")         \
    X(GLOBAL_Z, "(int)get_global_id(2)")         \
    X(GLOBAL_SIZE_X, "(int)get_global_size(0)")  \
    X(GLOBAL_SIZE_Y, "(int)get_global_size(1)")  \
    X(LOCAL_X, "(int)get_local_id(0)")           \
    X(LOCAL_Y, "(int)get_local_id(1)")           \
    X(GROUP_X, "(int)get_group_id(0)")           \
    X(GROUP_Y, "(int)get_group_id(1)")           \
    X(LOCAL_SIZE_X, "(int)get_local_size(0)")    \
    X(LOCAL_SIZE_Y, "(int)get_local_size(1)")    \
    X(GROUPS_X, "(int)get_num_groups(0)")

#define TERM_ENUMERATOR(name, text) TERM_##name,
enum term { TERMS(TERM_ENUMERATOR) TERM_COUNT, FIRST_TERM_OF_GROUPS = TERM_LOCAL_X };

/* An operator, how a kernel spells it, and its value for the 64-bit a, b and c. Any value that is no int
 * stands for undefined behaviour. */
#define OPERATORS(X)                                                                                  \
    X(ADD, "(# + #)", a + b)                                                                          \
    X(SUBTRACT, "(# - #)", a - b)                                                                     \
    X(MULTIPLY, "(# * #)", (a * b))                                                                   \
    X(DIVIDE, "(# / #)", b ? a / b : UNDEFINED)                                                       \
    X(REMAINDER, "(# % #)", b > 0 ? a % b : UNDEFINED)                                                \
    X(AND, "(# & #)", (a & b))                                                                        \
    X(OR, "(# | #)", a | b)                                                                           \
    X(XOR, "(# ^ #)", a ^ b)                                                                          \
    X(MIN, "min(#, #)", MIN(a, b))                                                                    \
    X(MAX, "max(#, #)", MAX(a, b))                                                                    \
    X(SHIFT_RIGHT, "(# >> #)", a >> (b & 31))                                                         \
    X(SHIFT_LEFT, "(int)((uint)# << #)", (int32_t)((uint32_t)a << (b & 31)))                          \
    X(UNSIGNED_SHIFT, "(int)((uint)# >> #)", (int32_t)((uint32_t)a >> (b & 31)))                      \
    X(UNSIGNED_ADD, "(int)((uint)# + #)", (int32_t)(a + b))                                           \
    X(UNSIGNED_MULTIPLY, "(int)((uint)# * #)", (int32_t)(a * b))                                      \
    X(UNSIGNED_DIVIDE, "(int)((uint)# / #)", b ? (int32_t)((uint32_t)a / (uint32_t)b) : UNDEFINED)    \
    X(UNSIGNED_REMAINDER, "(int)((uint)# % #)", b ? (int32_t)((uint32_t)a % (uint32_t)b) : UNDEFINED) \
    X(UNSIGNED_MIN, "(int)min((uint)#, (uint)#)", (uint32_t)a < (uint32_t)b ? a : b)                  \
    X(UNSIGNED_MAX, "(int)max((uint)#, (uint)#)", (uint32_t)a < (uint32_t)b ? b : a)                  \
    X(LONG_PRODUCT, "(int)((long)# * # >> 2)", (int32_t)(a * b >> 2))                                 \
    X(ABS, "(int)abs(#)", a < 0 ? -a : a)                                                             \
    X(AS_CHAR, "(int)(char)#", (int8_t)a)                                                             \
    X(AS_UCHAR, "(int)(uchar)#", (uint8_t)a)                                                          \
    X(AS_SHORT, "(int)(short)#", (int16_t)a)                                                          \
    X(AS_USHORT, "(int)(ushort)#", (uint16_t)a)                                                       \
    X(HALVE_AS_FLOAT, "(int)(0.5f * #)", (int64_t)(0.5F * (float)a))                                  \
    X(LESS, "(# < #)", a < b)                                                                         \
    X(AT_MOST, "(# <= #)", a <= b)                                                                    \
    X(UNSIGNED_LESS, "((uint)# < (uint)#)", (uint32_t)a < (uint32_t)b)                                \
    X(LONG_LESS, "((size_t)# < (size_t)#)", (uint64_t)a < (uint64_t)b)                                \
    X(EQUAL, "(# == #)", a == b)                                                                      \
    X(UNEQUAL, "(# != #)", a != b)                                                                    \
    X(BOTH, "(# && #)", (a && b))                                                                     \
    X(EITHER, "(# || #)", a || b)                                                                     \
    X(CLAMP, "clamp(#, #, #)", b <= c ? MIN(MAX(a, b), c) : UNDEFINED)                                \
    X(CHOOSE, "(# ? # : #)", a ? b : c)

#define OPERATOR_ENUMERATOR(name, text, value) FORMULA_##name,
enum formula_op { OPERATORS(OPERATOR_ENUMERATOR) FORMULA_TERM, FORMULA_NUMBER };

struct formula {
    enum formula_op op;
    int number; /* Or an enum term. */
    const struct formula *operands[3];
};

struct term_values {
    int of[TERM_COUNT];
    bool has_met_undefined;
};

int formula_value(const struct formula *formula, struct term_values *values);
void formula_print(const struct formula *formula, struct text *out);

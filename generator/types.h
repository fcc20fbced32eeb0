/* The types of generated programs, and their values in memory. */
#pragma once

#include "support/vec.h"

enum { MAX_LANES = 16 };

enum kind { SIGNED, UNSIGNED, REAL, POINTER, ARRAY, STRUCT, UNION };
enum space { PRIVATE, LOCAL, GLOBAL, CONSTANT, GENERIC };

struct member {
    const struct type *type;
    unsigned offset;
};

struct type {
    enum kind kind;
    const char *name; /* An array has none. */
    unsigned size, alignment;
    unsigned bits, lanes; /* Of a number or a pointer. */

    const struct type *element;
    unsigned length; /* Of an array; for a pointer, how many elements are sure to follow. */
    enum space space;
    bool is_const;

    VEC(struct member) members;
};

/* An integer is extended to 64 bits as its type says. */
union lane {
    uint64_t bits;
    int64_t integer;
    double real;
};

struct value {
    union lane lanes[MAX_LANES];
};

extern const char *const space_qualifiers[];

/* Equal numeric types are the same object. */
const struct type *number_type(enum kind kind, unsigned bits, unsigned lanes);
const struct type *array_type(struct arena *arena, const struct type *element, unsigned length);
const struct type *pointer_type(struct arena *arena, const struct type *element, unsigned length,
                                enum space space, bool is_const);
void add_member(struct arena *arena, struct type *record, const struct type *type);

#define INT number_type(SIGNED, 32, 1)
#define UINT number_type(UNSIGNED, 32, 1)
#define LONG number_type(SIGNED, 64, 1)
#define SIZE_T number_type(UNSIGNED, 64, 1)

static inline bool is_integer(const struct type *type)
{
    return type->kind <= UNSIGNED;
}

static inline bool is_number(const struct type *type)
{
    return type->kind <= REAL;
}

static inline bool is_aggregate(const struct type *type)
{
    return type->kind >= ARRAY;
}

static inline const struct type *with_lanes(const struct type *type, unsigned lanes)
{
    return number_type(type->kind, type->bits, lanes);
}

static inline const struct type *with_kind(const struct type *type, enum kind kind)
{
    return number_type(kind, type->bits, type->lanes);
}

static inline union lane wrap_integer(const struct type *type, uint64_t bits)
{
    return (union lane){type->kind == SIGNED ? (uint64_t)sign_extend(bits, type->bits)
                                             : bits & low_mask(type->bits)};
}

union lane round_real(const struct type *type, long double exact);
void load_value(const struct type *type, const uint8_t *bytes, struct value *value);
void store_value(const struct type *type, uint8_t *bytes, const struct value *value);

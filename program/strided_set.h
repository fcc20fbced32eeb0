/* Sets of integers that can describe a rectangle of a two-dimensional array: an interval, repeated at a
 * pitch. Each operation gives a set that holds at least all of the exact result. */
#pragma once

#include "support/util.h"

struct strided_set {
    int64_t low, high;      /* The first interval. The set is empty if `low` is the greater. */
    int64_t repeats, pitch; /* Both are zero, or the repeats leave gaps between them. */
};

/* Sums of such numbers cannot overflow. A set with greater ones stands for all integers. */
#define SET_LIMIT (INT64_C(1) << 48)
#define SET_OF_ALL ((struct strided_set){.low = -2 * SET_LIMIT, .high = 2 * SET_LIMIT})
#define SET_OF_NONE ((struct strided_set){.low = 1, .high = 0})

static inline bool set_is_empty(struct strided_set set)
{
    return set.low > set.high;
}

static inline bool set_is_all(struct strided_set set)
{
    return set.low < -SET_LIMIT;
}

static inline bool set_is_single(struct strided_set set)
{
    return set.low == set.high && !set.repeats;
}

static inline int64_t set_last(struct strided_set set)
{
    return set.high + set.repeats * set.pitch;
}

static inline uint64_t set_size(struct strided_set set)
{
    return set_is_empty(set) ? 0 : (set.high - set.low + 1) * (set.repeats + 1);
}

struct strided_set set_between(int64_t low, int64_t high);

/* Neither of their operands may be empty. */
struct strided_set set_sum(struct strided_set a, struct strided_set b);
struct strided_set set_product(struct strided_set a, struct strided_set b);

struct strided_set set_union(struct strided_set a, struct strided_set b);
struct strided_set set_cut(struct strided_set set, int64_t low,
                           int64_t high); /* It may stick out a little. */
bool sets_meet(struct strided_set a, struct strided_set b);
bool set_contains(struct strided_set set,
                  struct strided_set part); /* False may also mean that it is unsure. */

/* The numbers of so many bits that are congruent to its members. For 64 bits that may be SET_OF_ALL. */
struct strided_set set_wrap(struct strided_set set, unsigned bits, bool is_signed);

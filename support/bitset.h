/* Fixed-size sets of small integers, as arrays of qwords. */
#pragma once

#include "support/arena.h"

#define BITSET_WORDS(bits) (((size_t)(bits) + 63) / 64)

static inline uint64_t *bitset_new(struct arena *arena, size_t bits)
{
    return arena_array(arena, uint64_t, BITSET_WORDS(bits));
}

static inline bool bitset_has(const uint64_t *set, size_t bit)
{
    return set[bit / 64] >> (bit % 64) & 1;
}

static inline void bitset_add(uint64_t *set, size_t bit)
{
    set[bit / 64] |= UINT64_C(1) << (bit % 64);
}

static inline void bitset_remove(uint64_t *set, size_t bit)
{
    set[bit / 64] &= ~(UINT64_C(1) << (bit % 64));
}

/* The first member at or after `from`, or `bits`. */
static inline size_t bitset_next(const uint64_t *set, size_t from, size_t bits)
{
    while (from < bits) {
        uint64_t qword = set[from / 64] >> (from % 64);

        if (qword)
            return MIN(from + __builtin_ctzll(qword), bits);
        from = align_up(from + 1, 64);
    }
    return bits;
}

#define bitset_foreach(bit, set, bits) \
    for (size_t bit = bitset_next(set, 0, bits); bit < (bits); bit = bitset_next(set, bit + 1, bits))

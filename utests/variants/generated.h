/* What the tests that generate kernels share. */
#pragma once

#include <cruller/program.h>
#include <stdlib.h>

#include "support/map.h"

struct dice {
    uint64_t state;
};

static inline unsigned below(struct dice *dice, unsigned limit)
{
    dice->state = hash_mix(dice->state, 1);
    return (dice->state >> 33) % limit;
}

#define ONE_OF(dice, ...) \
    ((const char *const[]){__VA_ARGS__})[below(dice, ARRAY_SIZE(((const char *const[]){__VA_ARGS__})))]

enum { MAX_GUARDS = 32 };

struct guards {
    struct cruller_guard items[MAX_GUARDS];
    size_t count;
};

/* Most guards are there most of the time. */
static inline void offer(struct dice *dice, struct guards *guards, struct cruller_guard guard)
{
    if (below(dice, 8))
        guards->items[guards->count++] = guard;
}

static inline unsigned count_wanted(const char *variable, unsigned usual)
{
    const char *wanted = getenv(variable);

    return wanted ? strtoul(wanted, NULL, 10) : usual;
}

static inline size_t count_same_bytes(const void *a, const void *b, size_t size)
{
    size_t count = 0;

    while (count < size && ((const uint8_t *)a)[count] == ((const uint8_t *)b)[count])
        count++;
    return count;
}

/* What the launches of a kernel have had in common, as guards. Not thread-safe. */
#pragma once

#include "runtime/program/kernel.h"

enum { MAX_WATCHED_NUMBERS = 80, MAX_KNOWN_VALUES = 4, MAX_PROPERTIES = 4 };

/* A number that has had more values than are kept is one that keeps changing. */
struct watched_number {
    struct cruller_guard guard; /* Without a value. */
    uint64_t values[MAX_KNOWN_VALUES];
    uint32_t value_count;
    bool keeps_changing;
    uint64_t any_bits; /* Of all its values. */
};

struct watched_numbers {
    struct watched_number items[MAX_WATCHED_NUMBERS];
    uint32_t count;
};

struct launch_facts {
    struct cruller_guard guards[MAX_PROPERTIES + 3 * MAX_WATCHED_NUMBERS];
    uint32_t count;
    uint64_t hash;
};

/* The sizes of the launch, the numbers that the general code reads, and what says how images are read. */
void watch_numbers(const struct cruller_kernel *general, struct watched_numbers *numbers);

/* Notes the launch's numbers, and gives all that holds for it. Of a number that keeps changing, that is only
 * the alignment and the bound that all its values have had. */
void gather_facts(const struct _cl_kernel *kernel, const struct ndrange *range,
                  struct watched_numbers *numbers, struct launch_facts *facts);

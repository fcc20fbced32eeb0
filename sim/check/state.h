/* What the checker knows of a launch, and how it reports a fault. */
#pragma once

#include "sim/check/checker.h"
#include "sim/check/shadow.h"

/* A buffer, a local argument or a variable. */
struct region {
    uint64_t address, size;
    const struct check_argument *argument; /* Or NULL, for a variable. */
    const char *name;
    struct shadow shadow; /* Only of a buffer. */
};

struct checked_launch {
    struct check_launch *description;
    struct region *regions; /* One for each argument. */
    const uint8_t *table;   /* The program's notes. */
    uint64_t table_bytes;
    uint32_t (*group_ids)[3]; /* By number, less one. */
    uint32_t group_count;
    uint8_t *is_reported; /* A bit for each kind of fault, at each site. */
};

struct checked_item {
    union {
        struct check_event event;
        uint32_t words[sizeof(struct check_event) / sizeof(uint32_t)];
    };
    uint32_t group;    /* As in a toucher. The rest is of that group. */
    uint32_t barriers; /* How many it has passed. */
    uint32_t local_barriers, global_barriers, fences;
    uint8_t *is_written; /* For each byte of private memory. */
    uint32_t private_bytes;
};

struct checked_group {
    struct shadow local_memory;
    uint32_t number;                 /* As in a toucher. */
    uint32_t barriers, last_barrier; /* Of the work-item that is furthest on. */
    uint8_t leader;
    struct checked_item items[CHECK_MAX_ITEMS];
};

enum check_fault { FAULT_BOUNDS, FAULT_PERMISSION, FAULT_UNINITIALISED, FAULT_RACE, FAULT_DIVERGENCE };

struct finding {
    enum check_fault fault;
    const struct group *group;
    unsigned item;
    uint32_t site;
    const char *what;
    const struct check_event *access; /* Or NULL. */
    const struct region *region;      /* Or NULL. */
    const struct toucher *other;      /* Or NULL. */
    const char *others_deed;
};

const struct check_note *checker_note(const struct checked_launch *launch, uint32_t offset);
void checker_report(const struct finding *finding);

static inline struct checked_launch *checked_launch_of(const struct group *group)
{
    return group->dispatch->state->checked_launch;
}

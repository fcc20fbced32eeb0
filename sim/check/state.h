/* What the checker knows of a launch, and what its parts share. */
#pragma once

#include "sim/check/checker.h"
#include "sim/check/shadow.h"

#define TAG_MASK (~(LOCAL_POINTER_TAG - 1))

/* A buffer, a local argument or a variable. */
struct region {
    uint64_t address, size;
    const char *name;
    bool is_argument, is_read_only, is_write_only;
    struct region *next;
    struct region *whole; /* The largest argument that has all of this one's memory, or itself. */
    struct shadow shadow; /* Only of whole global ones. */
};

struct site_state {
    struct region *region; /* NULL if it varies, or has not been declared. */
    uint8_t reported;      /* A bit for each kind of fault. */
};

struct group_record {
    uint32_t id[3];
    uint32_t released; /* See races.c. */
};

struct checked_launch {
    struct check_launch *description;
    struct region *arguments, *regions; /* An array; and a list, which ends with those. */
    struct check_table *table;          /* NULL until the kernel starts. */
    struct site_state *sites;
    struct group_record *groups; /* By number, less one. */
    uint32_t group_count, epoch;
    bool is_announced;
};

/* Which bytes of some memory have a value. None beyond `size` has. */
struct set_bytes {
    uint8_t *is_set;
    uint32_t size, capacity;
};

struct place {
    uint64_t address;
    uint32_t size;
    struct region *region; /* Or NULL. */
};

struct unset_read {
    uint32_t site;
    struct place place;
};

struct checked_item {
    union {
        struct check_event event;
        uint32_t dwords[sizeof(struct check_event) / sizeof(uint32_t)];
    };
    uint32_t answer;
    struct progress {
        uint32_t group; /* As in a toucher. The rest is of that group. */
        uint32_t barriers, local_barriers, global_barriers, sub_group_barriers;
        uint32_t released, acquired;
        bool has_fenced;
    } progress;
    struct set_bytes private_memory, copied;
    struct unset_read *unset_reads; /* The last at each site. */
    uint32_t unset_read_count;
};

struct checked_group {
    struct shadow local_shadow;
    struct set_bytes local_memory;
    uint32_t number;                 /* As in a toucher. */
    uint32_t barriers, last_barrier; /* Of the work-item that is furthest on. */
    uint32_t acquired;
    uint8_t leader;
    struct checked_item items[CHECK_MAX_ITEMS];
};

/* One event of one work-item. */
struct visit {
    const struct dispatch *dispatch;
    struct checked_launch *launch;
    struct checked_group *group;
    struct checked_item *item;
    uint8_t item_index, thread_index;
    uint32_t site;
    enum check_kind kind;
    struct place place;
};

static inline bool kind_writes(enum check_kind kind)
{
    return kind != CHECK_READ && kind != CHECK_COPY_FROM;
}

static inline bool kind_is_atomic(enum check_kind kind)
{
    return kind == CHECK_EXCHANGE || kind == CHECK_UPDATE;
}

static inline const char *table_text(const struct check_table *table, uint32_t site)
{
    return (const char *)(table->sites + table->site_count) + table->sites[site].text;
}

/* accesses.c */
void check_declaration(struct visit *v, const struct check_site *site);
void check_access(struct visit *v, const struct check_site *site);
void check_use(struct visit *v);

/* races.c */
void check_sharing(const struct visit *v, struct shadow *shadow, uint64_t offset);
void note_atomic(const struct visit *v);

/* report.c. `second` is what the report says was also done, and by whom; it may be NULL. */
struct deed {
    const char *verb;
    uint32_t group, item, site;
};

void report_fault(const struct visit *v, enum check_fault fault, const char *what, const struct deed *second);
void report_launch(struct checked_launch *launch);

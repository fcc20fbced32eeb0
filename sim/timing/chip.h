/* The state of the chip from one stall to the next. All times are clocks from the start of the first launch.
 */
#pragma once

#include "sim/timing/cost.h"
#include "sim/timing/hierarchy.h"
#include "sim/units/surface.h"

/* Why a thread does not issue. */
#define STALL_CAUSES(X)          \
    X(DEPENDENCY, "dependency")  \
    X(FLAG, "flag")              \
    X(UNIT, "unit")              \
    X(CONFLICT, "bank_conflict") \
    X(BRANCH, "branch")          \
    X(FETCH, "fetch")            \
    X(MEMORY, "memory")          \
    X(LOCAL, "local_memory")     \
    X(SAMPLER, "sampler")        \
    X(QUEUE, "message_queue")    \
    X(BARRIER, "barrier")        \
    X(DISPATCH, "dispatch")

#define STALL_ENUMERATOR(id, name) STALL_##id,
enum stall { STALL_CAUSES(STALL_ENUMERATOR) STALL_COUNT };

/* A time with a small number below it, so that the earliest or the latest of several also tells which. */
typedef uint64_t tagged_time;
enum { TAG_BITS = 8 };
#define NEVER UINT64_MAX

static inline tagged_time tagged(uint64_t time, unsigned tag)
{
    return time << TAG_BITS | tag;
}

static inline uint64_t time_of(tagged_time time)
{
    return time >> TAG_BITS;
}

static inline unsigned tag_of(tagged_time time)
{
    return time & low_mask(TAG_BITS);
}

struct timed_inst {
    struct cost cost;
    uint32_t code_line;
    uint64_t executions, stalls[STALL_COUNT];
    uint64_t active_lanes, bytes, scratch_bytes;
};

struct timed_thread {
    struct eu_thread *state; /* Made when first needed, and anew for another walker. */
    struct timed_walker *walker;
    struct timed_eu *eu;
    unsigned place; /* In its EU. */
    bool is_resident, is_blocked;

    struct timed_inst *next;
    const struct cost *cost; /* That of `next`, or `dynamic_cost`. */
    uint32_t code_line;
    uint64_t free_at; /* When it has finished issuing the instruction before. */
    uint64_t notified_at, messages_accepted_at, writes_done_at;

    tagged_time readable[ENTRY_COUNT], writable[ENTRY_COUNT]; /* The tag is an enum stall. */
    struct cost dynamic_cost;
};

enum { MAX_EU_THREADS = 8 };

struct timed_eu {
    tagged_time ready[MAX_EU_THREADS]; /* When each thread's operands are. The tag is its place. */
    uint64_t unit_free_at[UNIT_COUNT];
    struct timed_thread *threads;
    struct subslice *subslice;
    unsigned index, resident_threads;
};

struct subslice {
    struct timed_eu *eus;
    unsigned free_threads, free_local_bytes;
    uint32_t free_barriers; /* A bit for each. */
    struct port dispatcher, data_port, local_port, sampler, responses;
    struct cache texels;
    struct cache_line *code; /* Directly mapped. */
};

struct traffic {
    uint64_t messages, bytes;
};

enum traffic_kind {
    TRAFFIC_READ,
    TRAFFIC_WRITE,
    TRAFFIC_ATOMIC,
    TRAFFIC_SCRATCH_READ,
    TRAFFIC_SCRATCH_WRITE,
    TRAFFIC_LOCAL,
    TRAFFIC_SAMPLER,
    TRAFFIC_OTHER,
    TRAFFIC_KINDS,
};

struct timed_walker {
    struct timed_walker *next; /* In the order of their commands. */
    struct dispatch dispatch;
    struct timed_inst *insts;
    uint32_t first_code_line;

    uint64_t ready_at; /* No thread starts sooner. */
    uint64_t next_group;
    unsigned next_thread, resident_threads;
    struct timed_group *groups, *idle_groups; /* The first are all that have been made. */

    struct traffic traffic[TRAFFIC_KINDS];
    struct passed passed;
    double share;                   /* Of the chip's time, so far. */
    uint64_t clocks, launch_clocks; /* At the end. The first includes the second, the cost of a stall. */
};

struct chip {
    struct arena arena;
    const struct gen_device *device;
    struct gen_timing timing;
    uint32_t code_lines;                    /* In each subslice's cache. */
    tagged_time result_delays[ENTRY_COUNT]; /* Beyond an instruction's latency. The tag is an enum stall. */

    unsigned subslice_count, eu_count;
    struct subslice *subslices;
    struct timed_eu *eus;
    tagged_time *eu_ready; /* The earliest of each EU's threads. The tag is its index. */
    struct hierarchy *hierarchy;

    struct timed_walker *first_walker, *last_walker; /* Only the last can have threads left to start. */
    uint32_t next_code_line;
    unsigned resident_threads;
    uint64_t dispatched_at; /* When the last thread to start had its payload. */
    uint64_t shared_until;  /* The walkers' shares hold the time up to here. */

    struct accesses accesses; /* Of the last message. */
    uint64_t launched_at, ended_at;
};

/* issue.c: runs the EU, which must be the earliest, as far as no other can affect it. */
void issue_run_eu(struct chip *chip, struct timed_eu *eu);

/* Finds when a thread can issue its next instruction. */
void issue_wake(struct chip *chip, struct timed_thread *thread);

/* spawner.c: starts as many threads as there is room for. */
void spawner_fill(struct chip *chip, uint64_t now);
void spawner_end_thread(struct chip *chip, struct timed_thread *thread, uint64_t now);
void spawner_close(struct chip *chip);

static inline bool walker_is_dispatched(const struct timed_walker *walker)
{
    return walker->next_group == walker->dispatch.groups;
}

static inline struct timed_thread *chip_thread(const struct chip *chip, unsigned slot)
{
    return &chip->eus[slot / chip->device->threads_per_eu].threads[slot % chip->device->threads_per_eu];
}

/* messages.c: times the message that the thread has just sent. */
struct reply {
    uint64_t accepted_at; /* When its payload may be overwritten. */
    tagged_time ready;
};

struct reply messages_time(struct chip *chip, struct timed_thread *thread, uint64_t now);

/* report.c */
void report_walker(const struct timed_walker *walker);

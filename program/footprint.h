/* A kernel's footprint: which part of each argument a box of its work-groups can read and write.
 *
 * It is a list of steps. Each computes a set of integers from earlier ones, or states an access at such a
 * set. The compiler writes it (ir/footprint), and the driver evaluates it for a launch. */
#pragma once

#include <cruller/program.h>

#include "program/strided_set.h"

/* Binaries store these numbers: add to the end only. */
enum footprint_op {
    FOOTPRINT_ANY,
    FOOTPRINT_CONSTANT, /* `number`, sign-extended. */
    FOOTPRINT_FIELD,    /* The sources hold its kind, index and offset. */
    FOOTPRINT_GROUP_ID, /* `number` is the axis, here and in the next. */
    FOOTPRINT_LOCAL_ID,
    FOOTPRINT_EXTEND, /* The low `number` bits of the source. */

    /* As in Gen IR. */
    FOOTPRINT_ADD,
    FOOTPRINT_SUBTRACT,
    FOOTPRINT_MULTIPLY,
    FOOTPRINT_SHIFT_LEFT,
    FOOTPRINT_SHIFT_RIGHT,
    FOOTPRINT_DIVIDE,
    FOOTPRINT_REMAINDER,
    FOOTPRINT_MINIMUM,
    FOOTPRINT_MAXIMUM,
    FOOTPRINT_AND,
    FOOTPRINT_OR,
    FOOTPRINT_XOR,

    FOOTPRINT_UNION,
    FOOTPRINT_INTERSECTION,
    FOOTPRINT_BELOW, /* The members of the first source that are not above all of the second. */
    FOOTPRINT_ABOVE,
    FOOTPRINT_COUNTER, /* Of a loop, from its start, its step and its bound. */

    /* Accesses of the argument `number`. */
    FOOTPRINT_BYTES,  /* At an offset; the second source is their number. */
    FOOTPRINT_TEXELS, /* At x and y; the third source is the bits of the sampler, or zero. */
    FOOTPRINT_OP_COUNT
};

enum footprint_flag {
    FOOTPRINT_SIGNED = 1 << 0,
    FOOTPRINT_WIDE = 1 << 1,   /* It has 64 bits, not 32. */
    FOOTPRINT_STRICT = 1 << 2, /* A bound is itself excluded. */
    FOOTPRINT_COUNTS_DOWN = 1 << 3,
    FOOTPRINT_TESTS_NEXT = 1 << 4, /* A loop compares the counter after its step. */
    FOOTPRINT_WRITES = 1 << 5,
    FOOTPRINT_CERTAIN = 1 << 6, /* Each work-item makes the access, if so many `conditions` hold. */
};

struct cruller_footprint_step {
    uint8_t op;    /* enum footprint_op */
    uint8_t flags; /* enum footprint_flag */
    uint16_t src[3];
    int32_t number;
    uint32_t conditions;
};

enum { FOOTPRINT_MAX_STEPS = 512 };

/* Work-groups, from `first` up to but not including `end`. */
struct group_box {
    uint32_t first[3], end[3];
};

static inline bool footprint_is_access(const struct cruller_footprint_step *step)
{
    return step->op == FOOTPRINT_BYTES || step->op == FOOTPRINT_TEXELS;
}

unsigned footprint_source_count(const struct cruller_footprint_step *step);
struct cruller_field footprint_field(const struct cruller_footprint_step *step);

/* False also for steps of a later Cruller. */
bool footprint_is_valid(const struct cruller_kernel *kernel);

/* Gives each step but the accesses its set in `sets`. `fields` has the values of the field steps, in their
 * order. */
void footprint_evaluate(const struct cruller_kernel *kernel, const uint64_t *fields,
                        const uint32_t local_size[3], const struct group_box *box, struct strided_set *sets);

/* Whether step number `index` is a write that happens at every member of its sources' sets. */
bool footprint_write_is_certain(const struct cruller_kernel *kernel, const struct strided_set *sets,
                                uint32_t index);

/* Control flow for the chips without goto: a plan of properly nested branches around the blocks. */
#pragma once

#include "backend/mir/mir.h"

/* The lanes that a step applies to. */
enum flow_lanes {
    FLOW_FIRST_EDGE, /* Those that leave the block by this edge, */
    FLOW_SECOND_EDGE,
    FLOW_ALL,
    FLOW_TESTED,     /* for which the last cmp held, */
    FLOW_NONE_TESTED /* or all, if it held for none. */
};

enum flow_action {
    FLOW_LABEL,
    FLOW_BODY,      /* The instructions of the block. */
    FLOW_MARK,      /* Notes that the lanes are bound for the block. */
    FLOW_TEST_DUE,  /* Finds the lanes that are not bound for a later one. */
    FLOW_TEST_LATE, /* Finds those that are. */
    FLOW_CLEAR_TEST,
    FLOW_BRANCH,
};

struct flow_step {
    uint8_t action; /* enum flow_action */
    uint8_t op;     /* enum gen_opcode, of a branch */
    uint8_t lanes;  /* enum flow_lanes */
    bool is_long;   /* A body that is out of the reach of the `if` just before it. */
    uint32_t block; /* Its index. */
    uint32_t jip,
        uip; /* Labels; `jip` is also the one that FLOW_LABEL places. Zero for the next instruction. */
};

struct flow_plan {
    VEC(struct flow_step) steps;
    uint32_t label_count;
    bool uses_marks;
};

/* The most code that is planned between a branch and its target. */
enum { FLOW_REACH = 192 << 10 };

/* `block_bytes` has the size of each block's code. It may be NULL if the whole function is within reach. */
struct flow_plan plan_flow(const struct mir_function *function, const uint32_t *block_bytes);

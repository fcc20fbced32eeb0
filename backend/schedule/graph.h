/* What must come before what in a block. A node is a bundle: the instructions made for one of Gen IR's. */
#pragma once

#include "backend/mir/mir.h"

struct dependency {
    uint32_t node;
    uint32_t latency;
};

/* A part of an array that the whole graph shares. */
struct vreg_slice {
    uint32_t *items;
    uint32_t count;
};

struct node {
    struct mir_inst *first, *last;
    struct vreg_slice reads, writes; /* Each once. What the bundle writes itself does not count as read. */
    VEC(struct dependency) needs;
    uint32_t user_count;
    uint32_t issue_clocks, port_clocks, latency;
};

struct graph {
    struct node *nodes;
    uint32_t count;
    struct mir_inst *end; /* The first instruction that is fixed at the end of the block. */
};

/* Kept from block to block, so that each costs only its own size. */
struct graph_builder {
    struct mir_function *function;
    struct vreg_state *vregs;
    uint32_t base; /* Nodes of earlier blocks. */
};

/* What a load takes beyond L3, behind a full queue. */
static inline uint32_t dram_wait(const struct gen_device *device)
{
    return 2 * device->timing->latency.dram;
}

struct graph_builder graph_builder_new(struct mir_function *function);
struct graph graph_build(struct graph_builder *builder, const struct mir_block *block);

/* Iterated dominance frontiers, at a cost that follows their size. */
#pragma once

#include "support/vec.h"

/* The reachable blocks are numbered in preorder of the dominator tree. */
struct tree_node {
    uint32_t end;        /* It dominates the numbers from its own up to this. */
    uint32_t level;      /* From 1. */
    uint32_t first_edge; /* Of those that leave it or a later block. */
    uint32_t last_query; /* That had it in its answer. */
};

struct flow_edge {
    uint32_t source, target;
};

typedef VEC(uint32_t) number_list;
typedef VEC(struct flow_edge) edge_list;

struct dominator_tree {
    struct arena *arena;
    struct tree_node *nodes; /* And one more for the end. */
    uint32_t count;

    number_list targets; /* Of the edges that do not leave the target's immediate dominator. */
    uint32_t *keys;      /* A segment tree of minima over those edges. */
    uint32_t queries;
};

/* `ends` has that field of each node, and `edges` are sorted by their sources. */
struct dominator_tree dominator_tree_new(struct arena *arena, const uint32_t *ends, uint32_t count,
                                         const edge_list *edges);

/* Where a variable that is assigned in `blocks` needs phis, if it is live there. */
number_list iterated_frontier(struct dominator_tree *tree, const number_list *blocks);

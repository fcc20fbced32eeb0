/* A function's dominator tree, and iterated dominance frontiers at a cost that follows their size. */
#pragma once

#include "llvm/context.h"

/* The reachable blocks are numbered in preorder of the tree. */
struct tree_node {
    LLVMBasicBlockRef block;
    uint32_t end;        /* It dominates the numbers from its own up to this. */
    uint32_t level;      /* From 1. */
    uint32_t first_edge; /* Of those that leave it or a later block. */
    uint32_t last_query; /* That had it in its answer. */
};

typedef VEC(uint32_t) number_list;

struct dominator_tree {
    struct pass_context *ctx;
    struct tree_node *nodes; /* And one more for the end. */
    uint32_t count;
    struct map numbers; /* Of blocks, plus one. */

    number_list targets; /* Of the edges that do not leave the target's immediate dominator. */
    uint32_t *keys;      /* A segment tree of minima over those edges. */
    uint32_t queries;
};

struct dominator_tree find_dominator_tree(struct pass_context *ctx, LLVMValueRef function);

/* Where a variable that is assigned in `blocks` needs phis, if it is live there. */
number_list iterated_frontier(struct dominator_tree *tree, const number_list *blocks);

/* A variable's definitions are the blocks that assign it and their iterated frontier (Cytron et al., 1991).
 * Sorted in preorder of the dominator tree, they cut the blocks into runs that one definition reaches, so a
 * use finds its value by bisection. Nothing walks the blocks once for each variable. */
#include "support/ssa.h"

#include <stdlib.h>

void ssa_assign(struct ssa_variable *variable, uint32_t block, void *value)
{
    if (!variable->definitions.count || vec_last(&variable->definitions).block != block)
        vec_push(variable->tree->arena, &variable->definitions, {.block = block});
    vec_last(&variable->definitions).value = value;
}

/* A block's phi comes before its assignment. */
static int in_preorder(const void *left, const void *right)
{
    const struct ssa_definition *a = left, *b = right;

    return a->block != b->block ? (int)(a->block - b->block) : b->is_phi - a->is_phi;
}

static void find_runs(struct ssa_variable *variable)
{
    const struct dominator_tree *tree = variable->tree;
    uint32_t count = variable->definitions.count;
    VEC(struct ssa_definition *) open = {0};

    vec_push(tree->arena, &variable->runs, {0, NULL});
    for (uint32_t i = 0; i <= count; i++) {
        uint32_t block = i < count ? variable->definitions.items[i].block : tree->count;

        while (open.count && tree->nodes[vec_last(&open)->block].end <= block) {
            uint32_t end = tree->nodes[vec_pop(&open)->block].end;

            vec_push(tree->arena, &variable->runs, {end, open.count ? vec_last(&open) : NULL});
        }
        if (i < count) {
            vec_push(tree->arena, &open, &variable->definitions.items[i]);
            vec_push(tree->arena, &variable->runs, {block, vec_last(&open)});
        }
    }
}

void ssa_place_phis(struct ssa_variable *variable)
{
    struct arena *arena = variable->tree->arena;
    number_list blocks = {0};

    vec_foreach (definition, &variable->definitions)
        vec_push(arena, &blocks, definition->block);

    number_list frontier = iterated_frontier(variable->tree, &blocks);
    vec_foreach (block, &frontier)
        vec_push(arena, &variable->definitions, {.block = *block, .is_phi = true});
    if (variable->definitions.count > 1)
        qsort(variable->definitions.items, variable->definitions.count, sizeof(struct ssa_definition),
              in_preorder);
    find_runs(variable);
}

/* The last run that starts at `block` or before. */
static const struct ssa_run *run_of(const struct ssa_variable *variable, uint32_t block)
{
    uint32_t low = 0, high = variable->runs.count;

    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;

        if (variable->runs.items[middle].first <= block)
            low = middle;
        else
            high = middle;
    }
    return &variable->runs.items[low];
}

struct ssa_definition *ssa_at_end(const struct ssa_variable *variable, uint32_t block)
{
    return run_of(variable, block)->definition;
}

/* The run before that of an assignment has what it replaces. */
struct ssa_definition *ssa_at_start(const struct ssa_variable *variable, uint32_t block)
{
    const struct ssa_run *run = run_of(variable, block);
    bool is_assigned_here = run->definition && !run->definition->is_phi && run->definition->block == block;

    return is_assigned_here ? run[-1].definition : run->definition;
}

/* The frontier of a block is the targets of the edges that leave its subtree for a level no deeper than its
 * own (Sreedhar and Gao, 1995). Walking the subtree for each variable is quadratic, and so is storing all
 * frontiers.
 *
 * Instead the edges are sorted by their sources, so that those of a subtree are a range. An edge's key is the
 * least level of a block that has its target in the frontier, and has no earlier edge to that target in its
 * subtree. A segment tree then lists the keys up to a level within a range, each target once. */
#include "support/frontiers.h"

enum { TAKEN = INT32_MAX };

struct taken_edge {
    uint32_t edge, key;
};

struct query {
    struct dominator_tree *tree;
    number_list frontier;
    VEC(struct taken_edge) taken;
};

static void add_nodes(struct dominator_tree *tree, const uint32_t *ends)
{
    number_list dominators = {0};

    tree->nodes = arena_array(tree->arena, struct tree_node, tree->count + 1);
    for (uint32_t block = 0; block < tree->count; block++) {
        while (dominators.count && ends[vec_last(&dominators)] <= block)
            dominators.count--;
        vec_push(tree->arena, &dominators, block);
        tree->nodes[block] = (struct tree_node){.end = ends[block], .level = dominators.count};
    }
}

/* `path` has a block's dominators by level. Returns the first level whose block comes after `earlier`. */
static uint32_t first_level_after(const uint32_t *path, uint32_t level, uint32_t earlier)
{
    uint32_t low = 1, high = level + 1;

    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (path[middle] > earlier)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static number_list list_edges(struct dominator_tree *tree, const edge_list *edges)
{
    struct arena *scratch = tree->arena;
    uint32_t *path = arena_array(scratch, uint32_t, tree->count + 1);
    uint32_t *last_source = arena_array(scratch, uint32_t, tree->count); /* The entry's edges never count. */
    number_list keys = {0};
    uint32_t edge = 0;

    for (uint32_t source = 0; source < tree->count; source++) {
        struct tree_node *node = &tree->nodes[source];

        path[node->level] = source;
        node->first_edge = keys.count;
        for (; edge < edges->count && edges->items[edge].source == source; edge++) {
            uint32_t target = edges->items[edge].target;
            uint32_t level = tree->nodes[target].level;

            if (level > node->level)
                continue;
            vec_push(scratch, &keys, MAX(level, first_level_after(path, node->level, last_source[target])));
            vec_push(scratch, &tree->targets, target);
            last_source[target] = source;
        }
    }
    tree->nodes[tree->count].first_edge = keys.count;
    return keys;
}

static void set_key(struct dominator_tree *tree, uint32_t edge, uint32_t key)
{
    size_t place = tree->targets.count + edge;

    tree->keys[place] = key;
    while (place /= 2)
        tree->keys[place] = MIN(tree->keys[2 * place], tree->keys[2 * place + 1]);
}

struct dominator_tree dominator_tree_new(struct arena *arena, const uint32_t *ends, uint32_t count,
                                         const edge_list *edges)
{
    struct dominator_tree tree = {.arena = arena, .count = count};

    add_nodes(&tree, ends);

    number_list keys = list_edges(&tree, edges);
    tree.keys = arena_array(arena, uint32_t, 2 * (size_t)keys.count);
    for (uint32_t edge = 0; edge < keys.count; edge++)
        set_key(&tree, edge, keys.items[edge]);
    return tree;
}

/* An edge is taken out until the query ends, so that the ranges of nested blocks do not find it again. */
static void take_edges_under(struct query *query, size_t place, uint32_t level)
{
    struct dominator_tree *tree = query->tree;

    if (tree->keys[place] > level)
        return;
    if (place < tree->targets.count) {
        take_edges_under(query, 2 * place, level);
        take_edges_under(query, 2 * place + 1, level);
        return;
    }

    uint32_t edge = place - tree->targets.count, target = tree->targets.items[edge];
    vec_push(tree->arena, &query->taken, {edge, tree->keys[place]});
    set_key(tree, edge, TAKEN);
    if (tree->nodes[target].last_query != tree->queries) {
        tree->nodes[target].last_query = tree->queries;
        vec_push(tree->arena, &query->frontier, target);
    }
}

static void add_frontier(struct query *query, uint32_t block)
{
    const struct dominator_tree *tree = query->tree;
    const struct tree_node *node = &tree->nodes[block];
    size_t low = tree->targets.count + node->first_edge;
    size_t end = tree->targets.count + tree->nodes[node->end].first_edge;

    for (; low < end; low = (low + 1) / 2, end /= 2) {
        if (low % 2)
            take_edges_under(query, low, node->level);
        if (end % 2)
            take_edges_under(query, end - 1, node->level);
    }
}

number_list iterated_frontier(struct dominator_tree *tree, const number_list *blocks)
{
    struct query query = {.tree = tree};

    tree->queries++;
    vec_foreach (block, blocks)
        add_frontier(&query, *block);
    for (uint32_t i = 0; i < query.frontier.count; i++)
        add_frontier(&query, query.frontier.items[i]);
    vec_foreach (taken, &query.taken)
        set_key(tree, taken->edge, taken->key);
    return query.frontier;
}

/* The frontier of a block is the targets of the edges that leave its subtree for a level no deeper than its
 * own (Sreedhar and Gao, 1995). Walking the subtree for each variable is quadratic, and so is storing all
 * frontiers.
 *
 * Instead the edges are sorted by their sources, so that those of a subtree are a range. An edge's key is the
 * least level of a block that has its target in the frontier, and has no earlier edge to that target in its
 * subtree. A segment tree then lists the keys up to a level within a range, each target once. */
#include "passes/prepare/frontiers.h"

#include "llvm/shim.h"

enum { TAKEN = INT32_MAX };

struct taken_edge {
    uint32_t edge, key;
};

struct query {
    struct dominator_tree *tree;
    number_list frontier;
    VEC(struct taken_edge) taken;
};

static uint32_t number_of(const struct dominator_tree *tree, LLVMBasicBlockRef block)
{
    return map_get_number(&tree->numbers, block) - 1;
}

/* In reverse postorder a block comes after its dominator. */
static void number_blocks_in_preorder(struct dominator_tree *tree, const block_list *blocks)
{
    struct arena *scratch = &tree->ctx->scratch;
    LLVMBasicBlockRef *dominators = arena_array(scratch, LLVMBasicBlockRef, tree->count);
    uint32_t *descendants = arena_array(scratch, uint32_t, tree->count);

    shim_find_dominators(blocks->items, tree->count, dominators);
    for (uint32_t i = 0; i < tree->count; i++)
        map_set_number(tree->ctx, &tree->numbers, blocks->items[i], i + 1);
    for (uint32_t i = tree->count - 1; i > 0; i--)
        descendants[number_of(tree, dominators[i])] += descendants[i] + 1;

    /* Until all of its children are placed, a node's end is the next free number. */
    tree->nodes[0] = (struct tree_node){blocks->items[0], .end = 1, .level = 1};
    for (uint32_t i = 1; i < tree->count; i++) {
        struct tree_node *parent = &tree->nodes[number_of(tree, dominators[i])];
        uint32_t number = parent->end;

        parent->end += descendants[i] + 1;
        tree->nodes[number] =
            (struct tree_node){blocks->items[i], .end = number + 1, .level = parent->level + 1};
        map_set_number(tree->ctx, &tree->numbers, blocks->items[i], number + 1);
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

static number_list list_edges(struct dominator_tree *tree)
{
    struct arena *scratch = &tree->ctx->scratch;
    uint32_t *path = arena_array(scratch, uint32_t, tree->count + 1);
    uint32_t *last_source = arena_array(scratch, uint32_t, tree->count); /* The entry's edges never count. */
    number_list keys = {0};

    for (uint32_t source = 0; source < tree->count; source++) {
        struct tree_node *node = &tree->nodes[source];
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);

        path[node->level] = source;
        node->first_edge = keys.count;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            uint32_t target = number_of(tree, LLVMGetSuccessor(branch, i));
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

struct dominator_tree find_dominator_tree(struct pass_context *ctx, LLVMValueRef function)
{
    block_list blocks = blocks_in_order(ctx, function);
    struct dominator_tree tree = {ctx, arena_array(&ctx->scratch, struct tree_node, blocks.count + 1),
                                  .count = blocks.count};

    number_blocks_in_preorder(&tree, &blocks);

    number_list keys = list_edges(&tree);
    tree.keys = arena_array(&ctx->scratch, uint32_t, 2 * (size_t)keys.count);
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
    vec_push(&tree->ctx->scratch, &query->taken, {edge, tree->keys[place]});
    set_key(tree, edge, TAKEN);
    if (tree->nodes[target].last_query != tree->queries) {
        tree->nodes[target].last_query = tree->queries;
        vec_push(&tree->ctx->scratch, &query->frontier, target);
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

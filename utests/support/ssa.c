/* SSA construction and frontiers, against their definitions, on arbitrary graphs. Sets of blocks are masks.
 */
#include "support/ssa.h"

#include "support/map.h"
#include "utests/test.h"

enum { MAX_BLOCKS = 24, GRAPHS = 2000, VARIABLES = 4 };

struct graph {
    unsigned count;
    uint32_t successors[MAX_BLOCKS];
    uint32_t dominated[MAX_BLOCKS]; /* Each block dominates itself. */
};

#define foreach_block(block, graph) for (unsigned block = 0; block < (graph)->count; block++)

static bool has(uint32_t set, unsigned block)
{
    return set >> block & 1;
}

static uint32_t next_random(uint64_t *state)
{
    *state = hash_mix(*state, 1);
    return *state;
}

static uint32_t successors_of(const struct graph *graph, uint32_t blocks)
{
    uint32_t all = 0;

    foreach_block (block, graph)
        all |= has(blocks, block) ? graph->successors[block] : 0;
    return all;
}

/* A block dominates those that cannot be reached without it. */
static void find_dominance(struct graph *graph)
{
    foreach_block (block, graph) {
        uint32_t reached = block ? 1 : 0;

        foreach_block (round, graph)
            reached |= successors_of(graph, reached) & ~(1U << block);
        graph->dominated[block] = low_mask(graph->count) & ~reached;
    }
}

/* Each block has an edge from an earlier one. Further edges make loops, also with several entries. */
static struct graph random_graph(uint64_t *state)
{
    struct graph graph = {.count = 2 + next_random(state) % (MAX_BLOCKS - 1)};

    for (unsigned block = 1; block < graph.count; block++)
        graph.successors[block - 1 - next_random(state) % MIN(block, 3)] |= 1U << block;
    for (unsigned edges = next_random(state) % graph.count; edges > 0; edges--) {
        unsigned source = next_random(state) % graph.count;

        graph.successors[source] |= 2U << next_random(state) % (graph.count - 1);
    }
    find_dominance(&graph);
    return graph;
}

/* A dominator has a lower number than what it dominates, so the lowest block that is left is a child. */
static unsigned number_subtree(const struct graph *graph, unsigned root, unsigned *numbers, unsigned next)
{
    uint32_t left = graph->dominated[root] & ~(1U << root);

    numbers[root] = next++;
    while (left) {
        unsigned child = __builtin_ctz(left);

        next = number_subtree(graph, child, numbers, next);
        left &= ~graph->dominated[child];
    }
    return next;
}

static struct graph in_preorder(struct graph graph)
{
    struct graph ordered = {.count = graph.count};
    unsigned numbers[MAX_BLOCKS];

    number_subtree(&graph, 0, numbers, 0);
    foreach_block (source, &graph)
        foreach_block (target, &graph)
            ordered.successors[numbers[source]] |= (uint32_t)has(graph.successors[source], target)
                                                   << numbers[target];
    find_dominance(&ordered);
    return ordered;
}

static struct dominator_tree tree_of(struct arena *arena, const struct graph *graph)
{
    uint32_t ends[MAX_BLOCKS];
    edge_list edges = {0};

    foreach_block (source, graph) {
        ends[source] = source + __builtin_popcount(graph->dominated[source]);
        foreach_block (target, graph)
            if (has(graph->successors[source], target))
                vec_push(arena, &edges, {source, target});
    }
    return dominator_tree_new(arena, ends, graph->count, &edges);
}

/* A frontier has the successors of what a block dominates, but for those that it strictly dominates. */
static uint32_t frontier_by_definition(const struct graph *graph, uint32_t blocks)
{
    uint32_t frontier = 0;

    foreach_block (round, graph)
        foreach_block (block, graph)
            if (has(blocks | frontier, block))
                frontier |= successors_of(graph, graph->dominated[block]) &
                            ~(graph->dominated[block] & ~(1U << block));
    return frontier;
}

static bool has_right_frontier(const struct graph *graph, struct dominator_tree *tree, uint32_t assigned)
{
    number_list blocks = {0};
    uint32_t found = 0;

    foreach_block (block, graph)
        if (has(assigned, block))
            vec_push(tree->arena, &blocks, block);

    number_list frontier = iterated_frontier(tree, &blocks);
    vec_foreach (block, &frontier)
        found |= 1U << *block;
    return found == frontier_by_definition(graph, assigned) &&
           frontier.count == (unsigned)__builtin_popcount(found);
}

/* Along each edge the definition stays the same, or meets a phi. So each path brings the right one. */
static bool has_right_definitions(const struct graph *graph, struct dominator_tree *tree, uint32_t assigned)
{
    struct ssa_variable variable = {.tree = tree};
    char values[MAX_BLOCKS], overwritten;
    uint32_t phis = frontier_by_definition(graph, assigned);

    for (unsigned block = graph->count; block-- > 0;) {
        if (has(assigned, block)) {
            ssa_assign(&variable, block, &overwritten);
            ssa_assign(&variable, block, &values[block]);
        }
    }
    ssa_place_phis(&variable);

    bool is_right = !ssa_at_start(&variable, 0);
    foreach_block (block, graph) {
        const struct ssa_definition *start = ssa_at_start(&variable, block),
                                    *end = ssa_at_end(&variable, block);

        is_right &= has(phis, block) == (start && start->is_phi && start->block == block);
        is_right &= has(assigned, block) ? end && end->value == &values[block] : end == start;
        foreach_block (next, graph)
            if (has(graph->successors[block] & ~phis, next))
                is_right &= ssa_at_start(&variable, next) == end;
    }
    return is_right;
}

static void check_graphs(bool (*is_right)(const struct graph *, struct dominator_tree *, uint32_t assigned))
{
    for (unsigned seed = 0; seed < GRAPHS; seed++) {
        struct arena arena = {0};
        uint64_t state = seed + 2;
        struct graph graph = in_preorder(random_graph(&state));
        struct dominator_tree tree = tree_of(&arena, &graph);
        uint32_t assigned = low_mask(graph.count);

        /* Ever fewer blocks, on one tree. */
        for (unsigned i = 0; i < VARIABLES; i++) {
            assigned &= next_random(&state);
            if (!is_right(&graph, &tree, assigned))
                ck_abort_msg("graph %u, assigned in %#x", seed, assigned);
        }
        arena_free(&arena);
    }
}

TEST(iterated_frontiers_meet_their_definition)
{
    check_graphs(has_right_frontier);
}

TEST(each_path_brings_the_definition_that_is_found)
{
    check_graphs(has_right_definitions);
}

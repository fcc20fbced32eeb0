/* Gives each cycle one way in. A strongly connected set of blocks with several entries gets a hub: all edges
 * to the entries go there instead, and it branches on a number that each edge brings. Without its entries the
 * set may still have cycles, and those are treated alike (Steensgaard, 1993). Inner loops thus stay loops,
 * and their lanes meet again after them.
 *
 * Each edge moves at most once. Only one entry runs after the hub, so the entries share its phis, and the
 * function grows by no more than its edges times the phis of one block. */

#include "ir/build/builder.h"
#include "ir/passes.h"

typedef VEC(struct ir_block *) block_list;

enum { SETTLED = UINT32_MAX };

struct finder {
    struct ir_function *function;
    uint32_t old_count; /* Of blocks. The new ones are in no set. */
    uint32_t *set_of;   /* By block. A search moves the blocks that it has seen to a new set. */
    uint32_t set_count;
    block_list work; /* The sets that are left to search, each one's blocks side by side. */
    block_list stack, postorder, entries;
};

struct hub {
    struct ir_function *function;
    struct ir_block *block;
    struct ir_inst *choice;
    VEC(struct ir_inst *) phis[IR_TUPLE]; /* By type. */
};

static struct ir_block *add_pred_block(struct ir_function *function, struct ir_block *block)
{
    struct ir_block *pred = ir_add_block(function);

    vec_push(function->arena, &block->preds, pred);
    return pred;
}

/* Each edge gets a block, since a branch may have both of its edges moved. */
static void move_edges(struct hub *hub, struct ir_block *entry)
{
    vec_foreach (pred, &entry->preds) {
        struct ir_block *edge = add_pred_block(hub->function, hub->block);

        vec_push(hub->function->arena, &edge->preds, *pred);
        ir_retarget(*pred, entry, edge);
        ir_end_block(hub->function, edge, NULL, hub->block, NULL);
    }
}

static struct ir_inst *shared_phi(struct hub *hub, enum ir_type type, uint32_t number)
{
    if (number == hub->phis[type].count) {
        struct ir_inst *phi = ir_add_phi(hub->function, hub->block, type);
        struct ir_inst *undefined = ir_leaf(hub->function, &(struct ir_inst){.op = IR_UNDEF, .type = type});

        ir_foreach_src (source, phi)
            *source = undefined;
        vec_push(hub->function->arena, &hub->phis[type], phi);
    }
    return hub->phis[type].items[number];
}

/* The entry's edges are those of the hub from `first_edge` on. */
static void move_phis(struct hub *hub, struct ir_block *entry, uint32_t number, uint32_t first_edge)
{
    uint32_t taken[IR_TUPLE] = {0};

    for (uint32_t i = 0; i < entry->preds.count; i++)
        hub->choice->src[first_edge + i] = ir_const(hub->function, IR_B32, number);
    ir_foreach_phi (phi, entry) {
        struct ir_inst *shared = shared_phi(hub, phi->type, taken[phi->type]++);

        memcpy(&shared->src[first_edge], phi->src, phi->src_count * sizeof(*phi->src));
        ir_replace(phi, shared);
    }
}

/* Ends `block` with a bisection among the entries from `first` up to `end`. */
static void dispatch(struct hub *hub, struct ir_block *block, struct ir_block **entries, uint32_t first,
                     uint32_t end)
{
    uint32_t bounds[] = {first, (first + end) / 2, end};
    struct ir_block *sides[2];

    for (unsigned i = 0; i < 2; i++) {
        bool is_entry = bounds[i + 1] - bounds[i] == 1;

        sides[i] = is_entry ? entries[bounds[i]] : ir_add_block(hub->function);
        sides[i]->preds.count = 0;
        vec_push(hub->function->arena, &sides[i]->preds, block);
        if (!is_entry)
            dispatch(hub, sides[i], entries, bounds[i], bounds[i + 1]);
    }

    struct ir_builder b = {.function = hub->function, .block = block};
    struct ir_inst *is_low = ir_binary(&b, IR_ULT, hub->choice, ir_const(hub->function, IR_B32, bounds[1]));
    ir_end_block(hub->function, block, is_low, sides[0], sides[1]);
}

static void add_hub(struct ir_function *function, const block_list *entries)
{
    struct hub hub = {.function = function, .block = ir_add_block(function)};
    uint32_t first_edge = 0;

    vec_foreach (entry, entries)
        move_edges(&hub, *entry);
    hub.choice = ir_add_phi(function, hub.block, IR_B32);
    for (uint32_t i = 0; i < entries->count; i++) {
        move_phis(&hub, entries->items[i], i, first_edge);
        first_edge += entries->items[i]->preds.count;
    }
    dispatch(&hub, hub.block, entries->items, 0, entries->count);
}

static bool is_in(const struct finder *f, const struct ir_block *block, uint32_t set)
{
    return block && block->index < f->old_count && f->set_of[block->index] == set;
}

static void move_to(struct finder *f, block_list *list, struct ir_block *block, uint32_t set)
{
    f->set_of[block->index] = set;
    vec_push(f->function->scratch, list, block);
}

static void add_in_postorder(struct finder *f, struct ir_block *root, uint32_t set, uint32_t seen)
{
    if (is_in(f, root, set))
        move_to(f, &f->stack, root, seen);
    while (f->stack.count) {
        struct ir_block *block = vec_last(&f->stack);

        if (is_in(f, block->succ[0], set))
            move_to(f, &f->stack, block->succ[0], seen);
        else if (is_in(f, block->succ[1], set))
            move_to(f, &f->stack, block->succ[1], seen);
        else
            vec_push(f->function->scratch, &f->postorder, vec_pop(&f->stack));
    }
}

static bool is_entry(const struct finder *f, const struct ir_block *block, uint32_t set)
{
    vec_foreach (pred, &block->preds)
        if (!is_in(f, *pred, set))
            return true;
    return false;
}

/* The component is all that reaches `root`, of the blocks that no earlier one has taken (Kosaraju). */
static void treat_component(struct finder *f, struct ir_block *root, uint32_t seen)
{
    uint32_t set = ++f->set_count, first = f->work.count;

    move_to(f, &f->work, root, set);
    for (uint32_t i = first; i < f->work.count; i++)
        vec_foreach (pred, &f->work.items[i]->preds)
            if (is_in(f, *pred, seen))
                move_to(f, &f->work, *pred, set);

    f->entries.count = 0;
    for (uint32_t i = first; i < f->work.count; i++)
        if (f->work.count - first == 1 || is_entry(f, f->work.items[i], set))
            vec_push(f->function->scratch, &f->entries, f->work.items[i]);
    vec_foreach (entry, &f->entries)
        f->set_of[(*entry)->index] = SETTLED;
    if (f->entries.count > 1)
        add_hub(f->function, &f->entries);
}

static void search_last_set(struct finder *f)
{
    uint32_t set = f->set_of[vec_last(&f->work)->index], seen = ++f->set_count;
    uint32_t first = f->work.count;

    while (first && (is_in(f, f->work.items[first - 1], set) || is_in(f, f->work.items[first - 1], SETTLED)))
        first--;
    for (uint32_t i = first; i < f->work.count; i++)
        add_in_postorder(f, f->work.items[i], set, seen);
    f->work.count = first;
    while (f->postorder.count) {
        struct ir_block *root = vec_pop(&f->postorder);

        if (is_in(f, root, seen))
            treat_component(f, root, seen);
    }
}

/* All blocks but the last, which returns, must be reachable. */
bool ir_make_reducible(struct ir_function *function)
{
    struct finder f = {.function = function,
                       .old_count = function->blocks.count,
                       .set_of = arena_array(function->scratch, uint32_t, function->blocks.count)};

    ir_foreach_block (block, function)
        vec_push(function->scratch, &f.work, block);
    while (f.work.count) {
        if (is_in(&f, vec_last(&f.work), SETTLED))
            f.work.count--;
        else
            search_last_set(&f);
    }
    return function->blocks.count > f.old_count;
}

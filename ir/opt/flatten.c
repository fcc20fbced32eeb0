/* A branch costs a few instructions, and lanes that disagree run both sides anyway. So short sides run
 * unconditionally, with their accesses guarded, and selects pick the results. The loads of neighbouring sides
 * can then be under way at once. */
#include "ir/opt/flatten.h"

#include "ir/build/builder.h"

/* A branch can skip its side altogether, so only a very short one goes, unless that frees a slow
 * load that some lanes will most likely make. */
enum {
    MAX_COST = 6,
    UNIFORM_PENALTY = 2,
    SLOW_COST = 4,
    ACCESS_COST = 3,
    CREDIT_FOR_LOADS = 8,
    TOO_MUCH = 100
};

/* Not reads of images: the sampler takes no guard, so it would work for every lane. */
static bool is_access(const struct ir_inst *inst)
{
    return inst->op == IR_LOAD || inst->op == IR_STORE;
}

static unsigned cost_of(const struct ir_inst *inst)
{
    if (inst->op == IR_FNEG || inst->op == IR_FABS || inst->op == IR_NOT || inst->op == IR_EXTRACT)
        return 0;
    if (is_access(inst))
        return inst->space == IR_SPACE_PRIVATE ? TOO_MUCH : ACCESS_COST;
    if (!ir_has(inst, IR_PURE))
        return TOO_MUCH;
    return ir_has(inst, IR_SLOW) ? SLOW_COST : 1;
}

/* The cost of running `side` for all lanes; too much if it does not belong to `block` alone. */
static unsigned side_cost(const struct ir_block *block, const struct ir_block *side)
{
    unsigned cost = block->last->divergent ? 0 : UNIFORM_PENALTY, credit = 0;

    if (side->preds.count != 1 || side == block)
        return TOO_MUCH;
    for (const struct ir_inst *inst = side->first; inst != side->last && cost <= MAX_COST + CREDIT_FOR_LOADS;
         inst = inst->next) {
        cost += cost_of(inst);
        if (inst->type == IR_TUPLE && block->last->divergent &&
            (inst->op != IR_LOAD || inst->space != IR_SPACE_LOCAL))
            credit = CREDIT_FOR_LOADS;
    }
    return cost - MIN(cost, credit);
}

static unsigned select_count(const struct ir_block *join, const struct ir_block *a, const struct ir_block *b)
{
    unsigned first = ir_pred_index(join, a), second = ir_pred_index(join, b), count = 0;

    ir_foreach_phi (phi, join)
        count += ir_resolve(phi->src[first]) != ir_resolve(phi->src[second]);
    return count;
}

static void guard(struct ir_builder *b, struct ir_inst *access, struct ir_inst *condition)
{
    uint32_t count = ir_operand_count(access);
    struct ir_inst **sources = arena_array(b->function->arena, struct ir_inst *, count + 1);

    memcpy(sources, access->src, count * sizeof(*sources));
    sources[count] =
        count < access->src_count ? ir_binary(b, IR_AND, condition, access->src[count]) : condition;
    access->src = sources;
    access->src_count = count + 1;
    access->flags |= IR_GUARDED;
}

static void hoist_side(struct ir_builder *b, struct ir_block *side, bool when)
{
    struct ir_inst *test = b->before->src[0];

    if (side == b->block)
        return;
    ir_remove(side->last);
    ir_foreach_inst (inst, side) {
        if (is_access(inst))
            guard(b, inst, when ? test : ir_unary(b, IR_NOT, test));
        ir_move(b->block, b->before, inst);
    }
    side->succ[0] = side->succ[1] = NULL;
    side->preds.count = 0;
}

/* The edges into `join` from `sides`, for the condition true and false, become one edge from `block`. */
static void merge_sides(struct ir_function *function, struct ir_block *block, struct ir_block *const sides[2],
                        struct ir_block *join)
{
    struct ir_builder b = ir_builder_before(function, block->last);
    unsigned first = ir_pred_index(join, sides[0]), second = ir_pred_index(join, sides[1]);

    hoist_side(&b, sides[0], true);
    hoist_side(&b, sides[1], false);
    ir_foreach_phi (phi, join)
        phi->src[first] = ir_select(&b, block->last->src[0], phi->src[first], phi->src[second]);
    ir_set_pred(join, first, block);
    ir_remove_pred(join, second);
}

static bool flatten_diamond(struct ir_function *function, struct ir_block *block)
{
    struct ir_block *taken = block->succ[0], *other = block->succ[1];
    struct ir_block *join = taken->succ[0];

    if (taken->succ[1] || other->succ[1] || !join || other->succ[0] != join ||
        side_cost(block, taken) + side_cost(block, other) + select_count(join, taken, other) / 2 > MAX_COST)
        return false;
    merge_sides(function, block, (struct ir_block *[]){taken, other}, join);
    ir_end_block(function, block, NULL, join, NULL);
    return true;
}

/* One successor is a side that goes on to the other, at once or after a second test, as in `a && b`. */
static bool flatten_triangle(struct ir_function *function, struct ir_block *block, unsigned edge)
{
    struct ir_block *side = block->succ[edge], *join = ir_other_succ(block, side);
    unsigned side_edge = ir_edge_to(side, join);
    struct ir_block *beyond = ir_other_succ(side, join);

    if (side->succ[side_edge] != join || join->latch || (beyond && beyond->latch) ||
        side_cost(block, side) + select_count(join, block, side) / 2 > MAX_COST)
        return false;

    struct ir_inst *first_test = block->last->src[0], *second_test = beyond ? side->last->src[0] : NULL;
    merge_sides(function, block, (struct ir_block *[]){edge ? block : side, edge ? side : block}, join);
    if (!beyond) {
        ir_end_block(function, block, NULL, join, NULL);
        return true;
    }

    struct ir_builder b = ir_builder_before(function, block->last);
    struct ir_inst *enters = edge ? ir_unary(&b, IR_NOT, first_test) : first_test;
    struct ir_inst *goes_on = side_edge ? second_test : ir_unary(&b, IR_NOT, second_test);
    ir_set_pred(beyond, ir_pred_index(beyond, side), block);
    ir_end_block(function, block, ir_binary(&b, IR_AND, enters, goes_on), beyond, join);
    block->last->divergent = block->last->src[0]->divergent;
    return true;
}

bool ir_flatten_branch(struct ir_function *function, struct ir_block *block)
{
    return block->last->op == IR_BRANCH &&
           (flatten_diamond(function, block) || flatten_triangle(function, block, 0) ||
            flatten_triangle(function, block, 1));
}

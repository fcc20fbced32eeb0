/* Gen's messages take no displacement, so each access needs an address of its own, and work on all lanes
 * costs several times what scalar work does. An address is therefore taken apart into terms and summed again:
 * what a loop does not change first, then what neighbouring accesses share, and last what is uniform or
 * constant. */

#include "ir/analysis/order.h"
#include "ir/build/rewrite.h"
#include "ir/passes.h"
#include "support/map.h"

enum { DEPTH = 8 };

/* Steady terms are those that the access's loop does not change. */
enum term { STEADY_LANES, CHANGING_LANES, STEADY_UNIFORM, CHANGING_UNIFORM, CONSTANT, TERM_COUNT };

struct sum {
    struct ir_inst *terms[TERM_COUNT]; /* NULL for zero. */
    /* There is a constant, or a uniform term that changes or has counted, somewhere inside. */
    bool is_worth_it;
};

struct address {
    struct ir_inst *access, *base, *rest, *constant;
    struct ir_inst *if_alone; /* For when no other access has this base; NULL keeps what there is. */
};

typedef VEC(struct address) address_list;

static enum term term_of(const struct ir_builder *b, const struct ir_inst *value)
{
    bool changes = b->block->loop && ir_loop_contains(b->block->loop, value->block);

    if (value->op == IR_CONST)
        return CONSTANT;
    if (value->divergent)
        return changes ? CHANGING_LANES : STEADY_LANES;
    return changes ? CHANGING_UNIFORM : STEADY_UNIFORM;
}

static struct ir_inst *plus(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (x && y)
        return ir_binary(b, IR_ADD, x, y);
    return x ? x : y;
}

static struct sum whole(const struct ir_builder *b, struct ir_inst *value)
{
    enum term term = term_of(b, value);
    struct sum sum = {.is_worth_it = term == CONSTANT || term == CHANGING_UNIFORM ||
                                     (term == STEADY_UNIFORM && value->op == IR_PHI)};

    sum.terms[term] = value;
    return sum;
}

static struct sum take_apart(struct ir_builder *b, struct ir_inst *value, unsigned depth);

static struct sum take_apart_sum(struct ir_builder *b, const struct ir_inst *value, unsigned depth)
{
    struct sum x = take_apart(b, value->src[0], depth), y = take_apart(b, value->src[1], depth);

    x.is_worth_it |= y.is_worth_it;
    for (int i = 0; i < TERM_COUNT && x.is_worth_it; i++) {
        if (value->op == IR_ADD || !y.terms[i])
            x.terms[i] = plus(b, x.terms[i], y.terms[i]);
        else
            x.terms[i] = ir_binary(b, IR_SUB, x.terms[i] ? x.terms[i] : ir_dword(b, 0), y.terms[i]);
    }
    return x;
}

static struct sum take_apart_product(struct ir_builder *b, const struct ir_inst *value, unsigned factor,
                                     unsigned depth)
{
    struct sum sum = take_apart(b, ir_other_source(value, factor), depth);

    if (value->src[factor]->op != IR_CONST) {
        sum.terms[STEADY_UNIFORM] = plus(b, sum.terms[STEADY_UNIFORM], sum.terms[CONSTANT]);
        sum.terms[CONSTANT] = NULL;
    }
    for (int i = 0; i < TERM_COUNT && sum.is_worth_it; i++)
        if (sum.terms[i])
            sum.terms[i] = ir_binary(b, value->op, sum.terms[i], value->src[factor]);
    return sum;
}

static bool is_steady_factor(const struct ir_builder *b, const struct ir_inst *value)
{
    return term_of(b, value) == CONSTANT || term_of(b, value) == STEADY_UNIFORM;
}

static struct sum take_apart(struct ir_builder *b, struct ir_inst *value, unsigned depth)
{
    struct sum sum = {0};

    if (depth && (value->op == IR_ADD || value->op == IR_SUB))
        sum = take_apart_sum(b, value, depth - 1);
    else if (depth && (value->op == IR_MUL || value->op == IR_SHL) && is_steady_factor(b, value->src[1]))
        sum = take_apart_product(b, value, 1, depth - 1);
    else if (depth && value->op == IR_MUL && is_steady_factor(b, value->src[0]))
        sum = take_apart_product(b, value, 0, depth - 1);

    bool has_lanes = sum.terms[STEADY_LANES] || sum.terms[CHANGING_LANES];
    return sum.is_worth_it && (has_lanes || sum.terms[CONSTANT] ||
                               (sum.terms[STEADY_UNIFORM] && sum.terms[CHANGING_UNIFORM]))
               ? sum
               : whole(b, value);
}

static struct address analyse_address(struct ir_builder *b, struct ir_inst *access)
{
    struct sum sum = take_apart(b, access->src[0], DEPTH);
    struct ir_inst *lanes = plus(b, sum.terms[STEADY_LANES], sum.terms[CHANGING_LANES]);
    struct ir_inst *steady = sum.terms[STEADY_UNIFORM], *changing = sum.terms[CHANGING_UNIFORM];
    struct address address = {
        .access = access, .base = plus(b, lanes, changing), .rest = steady, .constant = sum.terms[CONSTANT]};

    if (!address.base)
        SWAP(address.base, address.rest);
    if (changing && sum.terms[STEADY_LANES] && !sum.terms[CHANGING_LANES])
        address.if_alone = plus(b, plus(b, plus(b, lanes, steady), sum.terms[CONSTANT]), changing);
    return address;
}

static void analyse_block(struct ir_builder *b, struct map *first_address, struct map *shared,
                          address_list *addresses)
{
    struct arena *arena = b->function->arena;

    ir_foreach_inst (inst, b->block) {
        b->before = inst;
        ir_resolve_sources(inst);
        ir_share(b, inst);
        if ((inst->op != IR_LOAD && inst->op != IR_STORE) || inst->src[0]->type != IR_B32)
            continue;

        struct address address = analyse_address(b, inst);
        if (!address.base)
            continue;
        vec_push(arena, addresses, address);

        const struct ir_inst *first = map_get(first_address, address.base);
        if (first != inst->src[0])
            map_set(arena, first ? shared : first_address, address.base, inst->src[0]);
    }
}

bool ir_share_addresses(struct ir_function *function)
{
    struct ir_table known = ir_table_for(function);
    struct ir_builder b = {.function = function, .known = &known};
    struct map first_address = {0}, shared = {0};
    address_list addresses = {0};

    uint32_t id_count = function->id_count;
    bool progress = false;

    ir_foreach_block (block, function) {
        b.block = block;
        analyse_block(&b, &first_address, &shared, &addresses);
    }
    vec_foreach (address, &addresses) {
        const struct ir_inst *old = address->access->src[0];

        if (address->if_alone)
            address->access->src[0] = address->if_alone;
        if (map_get(&shared, address->base)) {
            b = ir_builder_before(function, address->access);
            address->access->src[0] = plus(&b, plus(&b, address->base, address->rest), address->constant);
        }
        progress |= address->access->src[0] != old;
    }
    return progress || function->id_count > id_count;
}

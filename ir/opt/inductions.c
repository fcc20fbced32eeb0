/* Strength reduction. A scalar instruction takes an FPU as long as one on eight lanes, and the part of an
 * address that follows a loop's counter takes several: a product, a shift, some sums. It becomes a phi of its
 * own, to which each iteration adds one step. */
#include "ir/analysis/alias.h"
#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { MAX_CHAIN = 8, MAX_INDUCTIONS = 8, MAX_SUM_DEPTH = 2 };

/* Operations that each take the next one's result and something invariant. The last takes the counter. */
struct chain {
    struct ir_inst *links[MAX_CHAIN], *counter, *step;
    unsigned length;
};

struct induction {
    struct ir_inst *start, *step, *phi;
};

struct reducer {
    struct ir_builder before_loop;
    struct ir_block *header;
    struct induction inductions[MAX_INDUCTIONS];
    unsigned count;
};

static bool is_invariant(const struct reducer *r, struct ir_inst *value)
{
    return !ir_loop_contains(r->header, ir_resolve(value)->block);
}

/* Of a link: which source varies. */
static unsigned varying_source(const struct reducer *r, const struct ir_inst *link)
{
    return is_invariant(r, link->src[0]) ? 1 : 0;
}

static bool is_link(const struct reducer *r, const struct ir_inst *value)
{
    if (value->op == IR_SHL)
        return is_invariant(r, value->src[1]);
    return (value->op == IR_ADD || value->op == IR_MUL) &&
           is_invariant(r, value->src[0]) != is_invariant(r, value->src[1]);
}

static bool find_chain(const struct reducer *r, struct ir_inst *value, struct chain *chain)
{
    for (chain->length = 0; chain->length < MAX_CHAIN && is_link(r, value); chain->length++) {
        chain->links[chain->length] = value;
        value = value->src[varying_source(r, value)];
    }
    if (value->op != IR_PHI || value->block != r->header || chain->length < 2)
        return false;

    const struct ir_inst *next = value->src[ir_pred_index(r->header, r->header->latch)];
    if (next->op != IR_ADD || !is_link(r, next) || next->src[varying_source(r, next)] != value)
        return false;
    chain->counter = value;
    chain->step = ir_other_source(next, varying_source(r, next));
    return true;
}

static struct induction follow_chain(struct reducer *r, const struct chain *chain)
{
    unsigned back = ir_pred_index(r->header, r->header->latch);
    struct induction induction = {.start = ir_other_source(chain->counter, back), .step = chain->step};

    for (unsigned i = chain->length; i-- > 0;) {
        const struct ir_inst *link = chain->links[i];
        struct ir_inst *invariant = ir_other_source(link, varying_source(r, link));

        induction.start = ir_binary(&r->before_loop, link->op, induction.start, invariant);
        if (link->op != IR_ADD)
            induction.step = ir_binary(&r->before_loop, link->op, induction.step, invariant);
    }
    return induction;
}

static struct ir_inst *phi_for(struct reducer *r, struct induction induction)
{
    for (const struct induction *made = r->inductions; made < r->inductions + r->count; made++)
        if (made->start == induction.start && made->step == induction.step)
            return made->phi;

    struct ir_builder at_end = ir_builder_before(r->before_loop.function, r->header->latch->last);
    unsigned back = ir_pred_index(r->header, r->header->latch);
    induction.phi = ir_add_phi(at_end.function, r->header, IR_B32);
    induction.phi->src[1 - back] = induction.start;

    struct ir_inst *sources[] = {induction.phi, induction.step};
    struct ir_inst *next = ir_copy_inst(
        at_end.function, &(struct ir_inst){.op = IR_ADD, .type = IR_B32, .src = sources, .src_count = 2});
    ir_insert(at_end.block, at_end.before, next);
    induction.phi->src[back] = next;
    r->inductions[r->count++] = induction;
    return induction.phi;
}

/* `term` is a source of an instruction in the loop. */
static void visit_term(struct reducer *r, struct ir_inst **term, unsigned depth)
{
    struct ir_inst *value = *term;
    struct chain chain;

    if (value->block->loop != r->header || value->type != IR_B32 || r->count == MAX_INDUCTIONS)
        return;
    /* Neighbours share what lies under their constants. */
    if (ir_is_with_const(value, IR_ADD)) {
        visit_term(r, &value->src[0], depth);
    } else if (!value->divergent && find_chain(r, value, &chain)) {
        *term = phi_for(r, follow_chain(r, &chain));
    } else if (value->op == IR_ADD && depth < MAX_SUM_DEPTH) {
        ir_foreach_src (source, value)
            visit_term(r, source, depth + 1);
    }
}

static bool reduce_in_loop(struct ir_function *function, struct ir_block *header, struct ir_table *known)
{
    struct reducer r = {.before_loop = ir_builder_before(function, header->dominator->last),
                        .header = header};

    r.before_loop.known = known;
    for (uint32_t i = header->index; i <= header->latch->index; i++) {
        struct ir_block *block = function->blocks.items[i];

        if (block->loop != header) {
            i = block->latch->index;
            continue;
        }
        ir_foreach_inst (inst, block)
            if (inst->op == IR_LOAD || inst->op == IR_STORE || inst->op == IR_LOAD_ROWS)
                visit_term(&r, &inst->src[0], 0);
    }
    return r.count;
}

bool ir_step_addresses(struct ir_function *function)
{
    struct ir_table known = {0};
    bool progress = false;

    ir_foreach_block (block, function)
        if (block->latch)
            progress |= reduce_in_loop(function, block, &known);
    return progress;
}

/* A 64-bit instruction on all lanes costs as much as four on dwords, and moves between the two forms are dear
 * too. So union-find joins the operations that feed one another into webs. A web adds up what splitting would
 * save, weighed by how often each block runs, less the moves at its edges; and is split as a whole if that is
 * positive. */
#include "ir/lower/wide_choice.h"

#include "ir/analysis/order.h"
#include "support/bitset.h"

/* In instructions on dwords. */
enum { WHOLE_COST = 4, PACKING_COST = 4, DWORD_MOVE_COST = 2, CANNOT_SPLIT = -1 };

struct web {
    struct web *parent;
    float saving;
};

static struct web *root_of(struct web *web)
{
    while (web->parent) {
        web->parent = web->parent->parent ?: web->parent;
        web = web->parent;
    }
    return web;
}

static int whole_cost(const struct ir_inst *inst)
{
    if (inst->op == IR_PHI)
        return 0;
    return inst->op == IR_LOW || inst->op == IR_HIGH ? DWORD_MOVE_COST : WHOLE_COST;
}

static int split_cost(const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_PHI:
    case IR_PACK:
    case IR_ZEXT:
    case IR_LOW:
    case IR_HIGH:
        return 0;
    case IR_SEXT:
        return 1;
    case IR_SELECT:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_NOT:
    case IR_EQ:
        return 2;
    case IR_ULT:
    case IR_SLT:
        return 3;
    case IR_UMUL_WIDE:
    case IR_SMUL_WIDE:
        return 4;
    case IR_SHL:
    case IR_SHR:
    case IR_SAR:
        return inst->src[1]->op == IR_CONST ? 4 : 9;
    case IR_ADD:
    case IR_SUB:
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX:
        return 5;
    default:
        return CANNOT_SPLIT;
    }
}

static bool is_wide(const struct ir_inst *value)
{
    return value->type == IR_B64 && value->divergent;
}

static bool could_split(const struct ir_inst *inst)
{
    return split_cost(inst) != CANNOT_SPLIT && inst->divergent &&
           (inst->type == IR_B64 || inst->src[0]->type == IR_B64);
}

static void visit(struct web *webs, const struct ir_inst *inst)
{
    struct web *own = &webs[inst->id];

    if (could_split(inst)) {

        root_of(own)->saving += ir_frequency(inst->block) * (float)(whole_cost(inst) - split_cost(inst));
    }
    ir_foreach_src (source, inst) {
        struct web *web = root_of(&webs[(*source)->id]);

        if (!is_wide(*source) || (!could_split(inst) && !could_split(*source)) || web == root_of(own))
            continue;
        if (could_split(inst) && could_split(*source)) {
            root_of(own)->saving += web->saving;
            web->parent = root_of(own);
        } else {
            struct web *payer = could_split(inst) ? root_of(own) : web;

            payer->saving -= ir_frequency(inst->block) * PACKING_COST;
        }
    }
}

static bool has_wide_values(const struct ir_function *function)
{
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (inst->type == IR_B64 && inst->src_count)
                return true;
    }
    return false;
}

const uint64_t *ir_choose_splits(struct ir_function *function)
{
    if (!has_wide_values(function))
        return NULL;

    struct web *webs = arena_array(function->scratch, struct web, function->id_count);
    uint64_t *chosen = bitset_new(function->scratch, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            visit(webs, inst);
    }
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (could_split(inst) && root_of(&webs[inst->id])->saving > 0)
                bitset_add(chosen, inst->id);
    }
    return chosen;
}

static bool carries_double(const struct ir_inst *inst, const uint64_t *chosen)
{
    if (inst->type != IR_B64 || (inst->op != IR_PHI && inst->op != IR_SELECT))
        return false;
    ir_foreach_src (source, inst) {
        const struct ir_inst *value = *source;
        bool is_computed = ir_is(value, IR_FLOAT) && value->op != IR_F2U && value->op != IR_F2S;

        if (value->type == IR_B64 && (is_computed || !bitset_has(chosen, value->id)))
            return true;
    }
    return false;
}

/* The second sweep sees what comes round a loop. Either choice is right, so more would only be faster code.
 */
const uint64_t *ir_choose_all_but_doubles(struct ir_function *function)
{
    uint64_t *chosen = bitset_new(function->scratch, function->id_count);

    memset(chosen, 0xff, BITSET_WORDS(function->id_count) * sizeof(*chosen));
    for (unsigned sweep = 0; sweep < 2; sweep++) {
        ir_foreach_block (block, function) {
            ir_foreach_inst (inst, block)
                if (carries_double(inst, chosen))
                    bitset_remove(chosen, inst->id);
        }
    }
    return chosen;
}

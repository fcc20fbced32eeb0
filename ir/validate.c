/* Checks the shape of a function, its types, and that definitions dominate their uses. It relies on no
 * analysis. */
#include "ir/ir.h"
#include "support/bitset.h"

static bool type_fits(char letter, enum ir_type type, const struct ir_inst *inst)
{
    static const char letters[] = "-b?wqu";

    switch (letter) {
    case 'a':
        return type != IR_VOID && type != IR_TUPLE;
    case 't':
        return type == inst->type;
    case 's':
        return type == inst->src[0]->type;
    default:
        return letters[type] == letter;
    }
}

const char *ir_check_types(const struct ir_inst *inst)
{
    const char *signature = ir_ops[inst->op].signature, *letter = signature + 2;
    char repeated = 'w';

    if (!type_fits(signature[0], inst->type, inst))
        return "wrong type of result";
    if (inst->flags & IR_GUARDED &&
        (!inst->src_count || ir_resolve(inst->src[inst->src_count - 1])->type != IR_BOOL))
        return "a guard is a bool";
    for (struct ir_inst **source = inst->src; source < inst->src + ir_operand_count(inst); source++) {
        if (!*letter)
            return "too many sources";
        if (*letter != '*')
            repeated = *letter++;
        if (!type_fits(repeated, ir_resolve(*source)->type, inst))
            return "wrong type of source";
    }
    return *letter && *letter != '*' ? "too few sources" : NULL;
}

static const char *check_place(const struct ir_inst *inst)
{
    const struct ir_block *block = inst->block;

    if (ir_has(inst, IR_ENDS_BLOCK) != (inst == block->last))
        return "a block ends with its one jump, branch or return";
    if (inst == block->last &&
        ir_succ_count(block) != (unsigned)(inst->op != IR_RETURN) + (inst->op == IR_BRANCH))
        return "wrong number of successors";
    if (inst->op == IR_PHI && inst->prev && inst->prev->op != IR_PHI)
        return "phis come first";
    if (inst->op == IR_PHI && inst->src_count != block->preds.count)
        return "a phi has a source for each predecessor";
    if (inst->op == IR_EXTRACT &&
        (inst->index >= IR_MAX_CALL_DWORDS || ir_resolve(inst->src[0])->block != block))
        return "an extract takes a dword of a tuple in its own block";
    return NULL;
}

static bool check_edges(const struct ir_block *block)
{
    for (unsigned i = 0; i < ir_succ_count(block); i++)
        if (ir_pred_index(block->succ[i], block) == block->succ[i]->preds.count)
            return false;
    for (unsigned i = 0; i < block->preds.count; i++) {
        const struct ir_block *pred = block->preds.items[i];

        if ((pred->succ[0] == block) == (pred->succ[1] == block) || ir_pred_index(block, pred) != i)
            return false;
    }
    return block->last && (block->index || !block->preds.count);
}

/* For each block, the blocks that do not dominate it. */
static uint64_t **find_non_dominators(const struct ir_function *function, struct arena *arena)
{
    uint32_t count = function->blocks.count;
    uint64_t **sets = arena_array(arena, uint64_t *, count);

    for (uint32_t i = 0; i < count; i++)
        sets[i] = bitset_new(arena, count);
    memset(sets[0], 0xff, BITSET_WORDS(count) * sizeof(uint64_t));
    bitset_remove(sets[0], 0);

    for (bool changed = true; changed;) {
        changed = false;
        ir_foreach_block (block, function) {
            for (size_t word = 0; word < BITSET_WORDS(count); word++) {
                uint64_t bits = sets[block->index][word];

                vec_foreach (pred, &block->preds)
                    bits |= sets[(*pred)->index][word];
                if (word == block->index / 64)
                    bits &= ~(UINT64_C(1) << block->index % 64);
                changed |= bits != sets[block->index][word];
                sets[block->index][word] = bits;
            }
        }
    }
    return sets;
}

static const char *check_sources(const struct ir_inst *inst, uint64_t *const *non_dominators,
                                 const uint64_t *seen)
{
    for (uint32_t i = 0; i < inst->src_count; i++) {
        const struct ir_inst *source = ir_resolve(inst->src[i]);
        const struct ir_block *where = inst->op == IR_PHI ? inst->block->preds.items[i] : inst->block;

        if (!source->block)
            return "a source was removed";
        if (bitset_has(non_dominators[where->index], source->block->index) ||
            (inst->op != IR_PHI && source->block == where && !bitset_has(seen, source->id)))
            return "a source does not dominate its use";
    }
    return NULL;
}

bool ir_validate(const struct ir_function *function, struct text *log)
{
    uint64_t *seen = bitset_new(function->arena, function->id_count);
    unsigned returns = 0;

    ir_foreach_block (block, function) {
        if (!check_edges(block))
            return log_error(log, "%s: the edges of b%u are wrong", function->name, block->index);
        returns += block->last->op == IR_RETURN;
    }
    if (returns > 1)
        return log_error(log, "%s: more than one block returns", function->name);

    uint64_t **non_dominators = find_non_dominators(function, function->arena);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            const char *problem = ir_check_types(inst) ?: check_place(inst) ?: check_sources(inst, non_dominators, seen);

            if (problem) {
                log_error(log, "%s: in b%u: %s:", function->name, block->index, problem);
                ir_print_inst(inst, log);
                text_printf(log, "\n");
                return false;
            }
            bitset_add(seen, inst->id);
        }
    }
    return true;
}

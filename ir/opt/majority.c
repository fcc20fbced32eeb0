/* The majority of three bits, however it is written, is b ^ ((a ^ b) & (b ^ c)). That is four instructions,
 * as few as any form has. But with the operands in the order of their age, a chain of majorities over a
 * sliding window, as in SHA-2, shares one `xor` from each to the next.
 *
 * A tree of logic is recognised by its truth table: each of three leaves stands for a column of eight bits.
 */
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { LEAVES = 3, MAJORITY = 0xe8, MAX_DEPTH = 3 };

struct tree {
    struct ir_inst *leaves[LEAVES];
    unsigned count;
};

static bool is_logic(const struct ir_inst *inst)
{
    return inst->type != IR_BOOL && (ir_is(inst, IR_LOGIC) || inst->op == IR_NOT);
}

/* False if it has too many leaves. Logic that others use is one. */
static bool evaluate(struct tree *tree, struct ir_inst *inst, unsigned depth, uint8_t *table)
{
    static const uint8_t columns[LEAVES] = {0xaa, 0xcc, 0xf0};
    uint8_t sources[2] = {0};

    if (!is_logic(inst) || depth > MAX_DEPTH || (depth && inst->uses > 1)) {
        unsigned leaf = 0;

        while (leaf < tree->count && tree->leaves[leaf] != inst)
            leaf++;
        if (leaf == LEAVES)
            return false;
        tree->leaves[leaf] = inst;
        tree->count = MAX(tree->count, leaf + 1);
        *table = columns[leaf];
        return true;
    }
    for (uint32_t i = 0; i < inst->src_count; i++)
        if (!evaluate(tree, ir_resolve(inst->src[i]), depth + 1, &sources[i]))
            return false;
    if (inst->op == IR_NOT)
        *table = ~sources[0];
    else if (inst->op == IR_AND)
        *table = sources[0] & sources[1];
    else
        *table = inst->op == IR_OR ? sources[0] | sources[1] : sources[0] ^ sources[1];
    return true;
}

static void sort_by_age(const uint32_t *ages, struct ir_inst **leaves)
{
    static const uint8_t pairs[][2] = {{0, 1}, {1, 2}, {0, 1}};

    for (size_t i = 0; i < ARRAY_SIZE(pairs); i++)
        if (ages[leaves[pairs[i][0]]->id] > ages[leaves[pairs[i][1]]->id])
            SWAP(leaves[pairs[i][0]], leaves[pairs[i][1]]);
}

static bool are_old_and_divergent(const struct tree *tree, uint32_t id_count)
{
    for (unsigned leaf = 0; leaf < LEAVES; leaf++)
        if (tree->leaves[leaf]->id >= id_count || !tree->leaves[leaf]->divergent)
            return false;
    return true;
}

bool ir_chain_majorities(struct ir_function *function)
{
    uint32_t id_count = function->id_count, age = 0;
    uint32_t *ages = arena_array(function->scratch, uint32_t, id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            struct tree tree = {0};
            uint8_t table;

            ages[inst->id] = age++;
            if ((inst->op != IR_OR && inst->op != IR_XOR) || !is_logic(inst) ||
                !evaluate(&tree, inst, 0, &table) || table != MAJORITY ||
                !are_old_and_divergent(&tree, id_count))
                continue;
            sort_by_age(ages, tree.leaves);

            struct ir_builder b = ir_builder_before(function, inst);
            struct ir_inst *middle = tree.leaves[1];
            struct ir_inst *older = ir_binary(&b, IR_XOR, tree.leaves[0], middle);
            struct ir_inst *newer = ir_binary(&b, IR_XOR, middle, tree.leaves[2]);
            ir_replace(inst, ir_binary(&b, IR_XOR, middle, ir_binary(&b, IR_AND, older, newer)));
        }
    }
    return function->id_count > id_count;
}

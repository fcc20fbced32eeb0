#include "ir/pipeline/claims.h"

#include "support/map.h"

static uint64_t add_inst(uint64_t hash, const struct ir_inst *inst)
{
    uint64_t sources = 0;

    ir_foreach_src (source, inst)
        sources += hash_mix(1, ir_resolve(*source)->id);
    hash = hash_mix(hash, inst->id);
    hash = hash_mix(hash, inst->op << 8 | inst->type);
    return hash_mix(hash_mix(hash, inst->value), sources);
}

uint64_t ir_fingerprint(const struct ir_function *function)
{
    uint64_t hash = 0;

    ir_foreach_block (block, function) {
        for (unsigned edge = 0; edge < ir_succ_count(block); edge++)
            hash = hash_mix(hash, block->succ[edge]->index);
        ir_foreach_inst (inst, block)
            if (!ir_has(inst, IR_LEAF))
                hash = add_inst(hash, inst);
    }
    return hash;
}

bool ir_uses_are_counted(const struct ir_function *function)
{
    uint32_t *uses = arena_array(function->scratch, uint32_t, function->id_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            ir_foreach_src (source, inst) {
                if ((*source)->replacement)
                    return false;
                uses[(*source)->id]++;
            }
        }
    }
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (inst->uses != uses[inst->id])
                return false;
    }
    return true;
}

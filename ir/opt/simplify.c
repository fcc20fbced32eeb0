/* One sweep in dominance order: rewrite each instruction, or else share it with an equal one. */
#include "ir/analysis/range.h"
#include "ir/build/rewrite.h"
#include "ir/passes.h"

/* The one value that a phi merges, if there is only one. */
static struct ir_inst *only_source(const struct ir_inst *phi)
{
    struct ir_inst *only = NULL;

    ir_foreach_src (source, phi) {
        if (*source == phi || *source == only)
            continue;
        if (only)
            return NULL;
        only = *source;
    }
    return only;
}

static struct ir_inst *simplified(struct ir_builder *b, struct ir_inst *inst)
{
    ir_resolve_sources(inst);
    if (inst->op == IR_PHI)
        return only_source(inst) ?: inst;
    /* Packed structures promise no alignment, but their addresses often have it. Surfaces start at a dword.
     */
    if (inst->flags & IR_UNALIGNED && inst->bytes == 4 && inst->space != IR_SPACE_GLOBAL &&
        ir_low_zeros(inst->src[0]) >= 2)
        inst->flags &= ~IR_UNALIGNED;
    /* Its load may have given way to an equal one in an earlier block. */
    if (inst->op == IR_EXTRACT && inst->block != inst->src[0]->block)
        ir_move(inst->src[0]->block, inst->src[0]->next, inst);
    return ir_rewrite(b, inst) ?: ir_share(b, inst);
}

bool ir_simplify(struct ir_function *function)
{
    struct ir_table known = {0};
    struct ir_builder b = {.function = function, .known = &known};
    uint32_t id_count = function->id_count;
    bool progress = false;

    ir_foreach_block (block, function) {
        b.block = block;
        ir_foreach_inst (inst, block) {
            b.before = inst;

            struct ir_inst *simpler = simplified(&b, inst);
            if (simpler != inst)
                ir_replace(inst, simpler);
            progress |= inst->block != block;
        }
    }
    return progress || function->id_count > id_count;
}

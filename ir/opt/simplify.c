/* One sweep in dominance order: rewrite each instruction, or else share it with an equal one. */
#include "ir/opt/rewrite.h"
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
    return ir_rewrite(b, inst) ?: ir_share(b, inst);
}

void ir_simplify(struct ir_function *function)
{
    struct ir_table known = {0};
    struct ir_builder b = {.function = function, .known = &known};

    ir_foreach_block (block, function) {
        b.block = block;
        ir_foreach_inst (inst, block) {
            b.before = inst;

            struct ir_inst *simpler = simplified(&b, inst);
            if (simpler != inst)
                ir_replace(inst, simpler);
        }
    }
}

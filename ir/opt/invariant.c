/* Loads of memory that nothing in the kernel writes can be shared, moved, and sent to the sampler. */
#include "ir/analysis/alias.h"
#include "ir/passes.h"

/* One access for each space that is written. */
typedef VEC(const struct ir_inst *) writer_list;

static void note_writer(struct arena *arena, writer_list *writers, const struct ir_inst *inst)
{
    vec_foreach (writer, writers)
        if ((*writer)->space == inst->space)
            return;
    vec_push(arena, writers, inst);
}

static bool is_written(const writer_list *writers, const struct ir_inst *load)
{
    vec_foreach (writer, writers)
        if (ir_spaces_overlap((*writer)->space, load->space, ((*writer)->flags | load->flags) & IR_RESTRICT))
            return true;
    return false;
}

void ir_mark_invariant_loads(struct ir_unit *unit)
{
    VEC(struct ir_inst *) loads = {0};
    writer_list writers = {0};

    vec_foreach (function, &unit->functions) {
        ir_foreach_block (block, *function) {
            ir_foreach_inst (inst, block) {
                if (!ir_is_access(inst) || (inst->space < IR_SPACE_DATA && inst->space != IR_SPACE_GLOBAL))
                    continue;
                if (inst->space >= IR_SPACE_ARG && unit->has_distinct_buffers)
                    inst->flags |= IR_RESTRICT;
                if (inst->op != IR_LOAD)
                    note_writer(unit->arena, &writers, inst);
                else if (!(inst->flags & (IR_VOLATILE | IR_INVARIANT)))
                    vec_push(unit->arena, &loads, inst);
            }
        }
    }
    vec_foreach (load, &loads)
        if (!is_written(&writers, *load))
            (*load)->flags |= IR_INVARIANT;
}

/* Mark and sweep: keeps what an effect depends on, so that a loop's unused values go too. Counts the uses of
 * what is left, and resolves its sources. */
#include "ir/passes.h"

static bool is_root(const struct ir_inst *inst)
{
    return ir_has(inst, IR_EFFECT) || inst->flags & IR_VOLATILE;
}

bool ir_remove_dead_code(struct ir_function *function)
{
    struct ir_inst **work = arena_array(function->scratch, struct ir_inst *, function->id_count);
    size_t count = 0;
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            inst->uses = 0;
            if (is_root(inst))
                work[count++] = inst;
        }
    }
    while (count) {
        struct ir_inst *inst = work[--count];

        ir_resolve_sources(inst);
        ir_foreach_src (source, inst) {
            if (!(*source)->uses && !is_root(*source))
                work[count++] = *source;
            (*source)->uses++;
        }
    }
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (!inst->uses && !is_root(inst)) {
                ir_remove(inst);
                progress = true;
            }
        }
    }
    return progress;
}

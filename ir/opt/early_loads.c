/* A few loads of constant places go to the start of the kernel, where they merge and their wait is hidden.
 * They cannot fault, since a surface answers with zeros beyond its end. */
#include "ir/builder.h"
#include "ir/passes.h"

enum { MAX_EARLY_LOADS = 12 };

void ir_load_early(struct ir_function *function)
{
    struct ir_block *entry = function->blocks.items[0];
    struct ir_inst *loads[MAX_EARLY_LOADS];
    unsigned count = 0;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (inst->op != IR_LOAD || !(inst->flags & IR_INVARIANT) || inst->space < IR_SPACE_DATA ||
                inst->src[0]->op != IR_CONST)
                continue;
            if (count == MAX_EARLY_LOADS)
                return;
            loads[count++] = inst;
        }
    }

    for (unsigned i = 0; i < count; i++) {
        if (loads[i]->block != entry) {
            loads[i]->src_count = 1;
            loads[i]->flags &= ~IR_GUARDED;
            ir_move(entry, entry->last, loads[i]);
        }
    }
    if (count)
        ir_simplify(function); /* Which brings their extracts along. */
}

/* A few loads of constant places go to the start of the kernel, where their wait is hidden. They cannot
 * fault, since a surface answers with zeros beyond its end. */
#include "hw/messages.h"
#include "ir/analysis/alias.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { MAX_EARLY_LOADS = 12 };

/* A surface's bounds do not hold for the bytes before a pointer, nor for Broadwell's block reads. */
static bool is_safe_early(const struct ir_inst *load)
{
    struct ir_place place = ir_place_of(load);

    return load->flags & IR_INVARIANT && load->space >= IR_SPACE_DATA && load->bytes < GEN_OWORD_BYTES &&
           (!place.base || ir_is_bias(place.base)) && place.offset >= 0;
}

static void move_to_entry(struct ir_function *function, struct ir_inst *load)
{
    struct ir_block *entry = function->blocks.items[0], *home = load->block;
    struct ir_builder b = ir_builder_before(function, entry->last);
    struct ir_place place = ir_place_of(load);

    if (place.base)
        load->src[0] = ir_binary_imm(&b, IR_ADD, place.base, place.offset);
    load->src_count = 1;
    load->flags &= ~IR_GUARDED;
    ir_move(entry, entry->last, load);
    ir_foreach_inst (inst, home)
        if (inst->op == IR_EXTRACT && inst->src[0] == load)
            ir_move(entry, entry->last, inst);
}

bool ir_load_early(struct ir_function *function)
{
    struct ir_inst *loads[MAX_EARLY_LOADS];
    unsigned count = 0;
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (inst->op != IR_LOAD || !is_safe_early(inst))
                continue;
            if (count == MAX_EARLY_LOADS)
                return false;
            loads[count++] = inst;
        }
    }

    for (unsigned i = 0; i < count; i++) {
        if (loads[i]->block != function->blocks.items[0]) {
            move_to_entry(function, loads[i]);
            progress = true;
        }
    }
    return progress;
}

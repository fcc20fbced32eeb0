/* A bool is a mask with a bit for each lane, which is written whole. So it cannot be where lanes that come at
 * different times leave their own part: in a phi, or after a loop. There it travels as a dword. */
#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

static struct ir_inst *to_dword(struct ir_builder *b, struct ir_inst *condition)
{
    if (condition->op == IR_UNDEF)
        return ir_dword(b, 0);
    return ir_select(b, condition, ir_dword(b, UINT32_MAX), ir_dword(b, 0));
}

/* Made by hand, since the builder would see through the select. */
static struct ir_inst *from_dword(struct ir_function *function, struct ir_inst *before, struct ir_inst *dword)
{
    struct ir_inst *sources[] = {dword, ir_const(function, IR_B32, 0)};
    struct ir_inst *test = ir_copy_inst(
        function, &(struct ir_inst){.op = IR_SLT, .type = IR_BOOL, .src = sources, .src_count = 2});

    ir_insert(before->block, before, test);
    return test;
}

static void widen_phi(struct ir_function *function, struct ir_inst *phi)
{
    struct ir_block *block = phi->block;
    struct ir_inst *wide = ir_add_phi(function, block, IR_B32);

    for (uint32_t i = 0; i < phi->src_count; i++) {
        struct ir_builder b = ir_builder_before(function, block->preds.items[i]->last);

        wide->src[i] = to_dword(&b, ir_resolve(phi->src[i]));
    }
    ir_replace(phi, from_dword(function, ir_first_after_phis(block), wide));
}

bool ir_lower_bools(struct ir_function *function)
{
    uint32_t id_count = function->id_count;

    ir_foreach_block (block, function) {
        ir_foreach_phi (phi, block)
            if (phi->type == IR_BOOL)
                widen_phi(function, phi);
    }

    struct ir_inst **dwords = arena_array(function->scratch, struct ir_inst *, function->id_count);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            ir_resolve_sources(inst);
            ir_foreach_src (source, inst) {
                if ((*source)->type != IR_BOOL || ir_loop_contains((*source)->block->loop, block))
                    continue;

                struct ir_inst **dword = &dwords[(*source)->id];
                if (!*dword) {
                    struct ir_builder b = ir_builder_after(function, *source);

                    *dword = to_dword(&b, *source);
                }
                *source = from_dword(function, inst, *dword);
            }
        }
    }
    return function->id_count > id_count;
}

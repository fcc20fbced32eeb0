/* A value that comes from unchanging memory is cheaper to read again than to spill: each block that uses it
 * gets a load of its own. */
#include "ir/build/builder.h"
#include "ir/passes.h"

static bool can_repeat(const struct ir_inst *value, const struct ir_block *user)
{
    const struct ir_inst *load = value->op == IR_EXTRACT ? value->src[0] : NULL;

    return load && load->block != user && load->block->loop == user->loop && load->divergent &&
           (load->flags & (IR_INVARIANT | IR_GUARDED)) == IR_INVARIANT;
}

static struct ir_inst *copy_before(struct ir_function *function, struct ir_inst *user,
                                   const struct ir_inst *inst)
{
    struct ir_inst *copy = ir_copy_inst(function, inst);

    copy->divergent = true;
    ir_insert(user->block, user, copy);
    return copy;
}

bool ir_repeat_loads(struct ir_function *function)
{
    uint32_t id_count = function->id_count;
    struct ir_inst **copies = arena_array(function->arena, struct ir_inst *, id_count);

    ir_foreach_block (block, function) {
        for (struct ir_inst *inst = ir_first_after_phis(block); inst; inst = inst->next) {
            ir_foreach_src (source, inst) {
                if (!can_repeat(*source, block))
                    continue;

                struct ir_inst **dword = &copies[(*source)->id], **load = &copies[(*source)->src[0]->id];
                if (!*load || (*load)->block != block)
                    *load = copy_before(function, inst, (*source)->src[0]);
                if (!*dword || (*dword)->block != block) {
                    *dword = copy_before(function, inst, *source);
                    (*dword)->src[0] = *load;
                }
                *source = *dword;
            }
        }
    }

    return function->id_count > id_count;
}

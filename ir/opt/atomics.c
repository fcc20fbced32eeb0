/* Atomics on one address take turns. So lanes that agree on the address combine their operands, and the
 * thread makes one atomic for all. */
#include "ir/build/builder.h"
#include "ir/passes.h"

static const uint8_t combiners[] = {
    [IR_ATOMIC_ADD] = IR_ADD,   [IR_ATOMIC_SUB] = IR_ADD,   [IR_ATOMIC_AND] = IR_AND,
    [IR_ATOMIC_OR] = IR_OR,     [IR_ATOMIC_XOR] = IR_XOR,   [IR_ATOMIC_SMIN] = IR_SMIN,
    [IR_ATOMIC_SMAX] = IR_SMAX, [IR_ATOMIC_UMIN] = IR_UMIN, [IR_ATOMIC_UMAX] = IR_UMAX,
};

/* Each lane's old value follows from the thread's only where the operation can be undone. */
static bool can_combine(const struct ir_inst *inst)
{
    return inst->op == IR_ATOMIC && inst->type == IR_B32 && !inst->src[0]->divergent &&
           inst->operation < (inst->uses ? IR_ATOMIC_AND : ARRAY_SIZE(combiners));
}

static struct ir_inst *across_lanes(struct ir_builder *b, enum ir_op op, const struct ir_inst *atomic)
{
    struct ir_inst model = {.op = op,
                            .type = IR_B32,
                            .combiner = combiners[atomic->operation],
                            .src = &atomic->src[1],
                            .src_count = 1};
    struct ir_inst *result = ir_build(b, &model);

    result->divergent = op == IR_SCAN;
    return result;
}

static void combine(struct ir_function *function, struct ir_inst *atomic)
{
    struct ir_builder b = ir_builder_before(function, atomic);
    struct ir_inst *total = across_lanes(&b, IR_REDUCE, atomic), *once = ir_copy_inst(function, atomic);

    once->src[1] = total;
    once->divergent = false;
    ir_insert(atomic->block, atomic, once);
    if (!atomic->uses) {
        ir_remove(atomic);
        return;
    }

    struct ir_inst *earlier = ir_binary(&b, IR_SUB, across_lanes(&b, IR_SCAN, atomic), atomic->src[1]);
    ir_replace(atomic, ir_binary(&b, atomic->operation == IR_ATOMIC_ADD ? IR_ADD : IR_SUB, once, earlier));
}

bool ir_combine_atomics(struct ir_function *function)
{
    uint32_t id_count = function->id_count;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (can_combine(inst))
                combine(function, inst);
    }
    return function->id_count > id_count;
}

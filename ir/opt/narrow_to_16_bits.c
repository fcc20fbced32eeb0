/* Networks of minima and maxima on bytes and shorts, as in median filters, run on 16 bits: at twice the rate,
 * in half the registers. */
#include "ir/build/builder.h"
#include "ir/build/rewrite.h"
#include "ir/passes.h"

enum { MIN_NETWORK = 8 };

static bool is_extreme(const struct ir_inst *inst)
{
    return inst->op == IR_UMIN || inst->op == IR_UMAX;
}

/* How many bits each value is known to have, if at most 16; or else zero. */
static unsigned bits_of(const uint8_t *bits, const struct ir_inst *inst)
{
    if (inst->type != IR_B32)
        return 0;
    if (inst->op == IR_ZEXT)
        return inst->bits;
    if (ir_is_with_const(inst, IR_SHR)) {
        unsigned whole = bits[inst->src[0]->id] ?: 32, left = whole - MIN(inst->src[1]->value, whole);

        return left <= 16 ? left : 0;
    }
    return is_extreme(inst) && bits[inst->src[0]->id] && bits[inst->src[1]->id]
               ? MAX(bits[inst->src[0]->id], bits[inst->src[1]->id])
               : 0;
}

bool ir_narrow_to_16_bits(struct ir_function *function)
{
    uint8_t *bits = arena_array(function->scratch, uint8_t, function->id_count);
    VEC(struct ir_inst *) network = {0};
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            ir_resolve_sources(inst);
            bits[inst->id] = bits_of(bits, inst);
            if (inst->op == IR_ZEXT && bits[inst->id] && bits[inst->src[0]->id] &&
                bits[inst->src[0]->id] <= inst->bits) {
                ir_replace(inst, inst->src[0]);
                progress = true;
            } else if (is_extreme(inst) && bits[inst->id]) {
                vec_push(function->scratch, &network, inst);
            }
        }
    }
    if (network.count < MIN_NETWORK)
        return progress;
    for (uint32_t i = 0; i < network.count; i++) {
        struct ir_inst *inst = network.items[i];
        struct ir_builder b = ir_builder_before(function, inst);
        struct ir_inst *x = ir_convert(&b, IR_LOW, IR_B16, inst->src[0]);
        struct ir_inst *shorter = ir_binary(&b, inst->op, x, ir_convert(&b, IR_LOW, IR_B16, inst->src[1]));

        ir_replace(inst, ir_extend(&b, false, 16, IR_B32, shorter));
    }
    return true;
}

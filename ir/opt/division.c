/* The math unit takes 26 clocks to divide eight lanes, and only one of an EU's two FPUs has it. When all
 * lanes have the same divisor, it divides once, and the lanes multiply. */

#include "ir/build/builder.h"
#include "ir/passes.h"

/* With the inverse rounded down, the first quotient is at most one too small. */
static struct ir_inst *divide_unsigned(struct ir_builder *b, bool wants_quotient, struct ir_inst *x,
                                       struct ir_inst *y)
{
    struct ir_inst *inverse = ir_binary(b, IR_UDIV, ir_dword(b, UINT32_MAX), y);
    struct ir_inst *quotient = ir_binary(b, IR_UMUL_HIGH, x, inverse);
    struct ir_inst *rest = ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, quotient, y));

    if (wants_quotient)
        return ir_select(b, ir_binary(b, IR_ULT, rest, y), quotient, ir_binary_imm(b, IR_ADD, quotient, 1));
    return ir_binary(b, IR_UMIN, rest, ir_binary(b, IR_SUB, rest, y));
}

static struct ir_inst *divide(struct ir_builder *b, enum ir_op op, struct ir_inst *x, struct ir_inst *y)
{
    bool wants_quotient = op == IR_UDIV || op == IR_SDIV;

    if (op == IR_UDIV || op == IR_UREM)
        return divide_unsigned(b, wants_quotient, x, y);

    struct ir_inst *size = divide_unsigned(b, wants_quotient, ir_unary(b, IR_ABS, x), ir_unary(b, IR_ABS, y));
    struct ir_inst *is_negative =
        ir_binary_imm(b, IR_SLT, wants_quotient ? ir_binary(b, IR_XOR, x, y) : x, 0);
    return ir_select(b, is_negative, ir_negate(b, size), size);
}

bool ir_share_divisors(struct ir_function *function)
{
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            struct ir_builder b = ir_builder_before(function, inst);

            ir_resolve_sources(inst);
            if (ir_is(inst, IR_DIVISION) && inst->type == IR_B32 && inst->src[0]->divergent &&
                !inst->src[1]->divergent) {
                ir_replace(inst, divide(&b, inst->op, inst->src[0], inst->src[1]));
                progress = true;
            }
        }
    }
    return progress;
}

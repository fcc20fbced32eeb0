/* A dword whose high bits are one value shifted left, and whose low bits are another: rotations, funnel
 * shifts and packed fields. Gen11 rotates in one instruction. Otherwise bfi2 does the shift and the `or` at
 * once, since it moves its second source up to the lowest bit of its mask. */
#include "backend/select/selector.h"
#include "ir/analysis/range.h"

static bool is_rotation(const struct ir_inst *high, const struct ir_inst *low)
{
    return ir_is_with_const(low, IR_SHR) && high->src[0] == low->src[0] &&
           high->src[1]->value + low->src[1]->value == 32;
}

static void rotate(struct selector *s, const struct ir_inst *inst, const struct ir_inst *high)
{
    /* No driver was seen to give the count of a dword as an immediate. */
    struct mir_operand count = select_value(s, high->src[1], UNSIGNED);

    emit(s, GEN_ROL, select_result(s, inst, UNSIGNED), select_value(s, high->src[0], UNSIGNED), count);
}

/* Three-source instructions cannot read the bytes and words that others get as regions. */
static bool needs_whole_register(const struct ir_inst *value)
{
    bool is_top_part =
        value->op == IR_SHR && (ir_is_const(value->src[1], 16) || ir_is_const(value->src[1], 24));

    return value->divergent && value->op != IR_ZEXT && value->op != IR_SEXT && !is_top_part;
}

static bool gains_from_insertion(const struct selector *s, const struct ir_inst *high,
                                 const struct ir_inst *low)
{
    return s->function->device->has_wide_ternary && high->uses == 1 && high->block == s->block->ir &&
           needs_whole_register(high->src[0]) && needs_whole_register(low) &&
           ir_fits(low, high->src[1]->value);
}

static void insert(struct selector *s, const struct ir_inst *inst, const struct ir_inst *high,
                   const struct ir_inst *low)
{
    struct mir_operand mask = select_literal(s, UINT32_MAX << high->src[1]->value, GEN_D);

    emit(s, GEN_BFI2, select_result(s, inst, SIGNED), mask, select_value(s, high->src[0], SIGNED),
         select_value(s, low, SIGNED));
}

bool select_joined_fields(struct selector *s, const struct ir_inst *inst)
{
    for (unsigned i = 0; i < 2 && inst->type == IR_B32; i++) {
        const struct ir_inst *high = inst->src[i], *low = ir_other_source(inst, i);

        if (!ir_is_with_const(high, IR_SHL) || high->src[1]->value >= 32)
            continue;
        if (s->function->device->has_rotate && is_rotation(high, low)) {
            rotate(s, inst, high);
            return true;
        }
        if (gains_from_insertion(s, high, low)) {
            insert(s, inst, high, low);
            return true;
        }
    }
    return false;
}

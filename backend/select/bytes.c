/* Dwords that are put together from bytes, each of which is one move; and bytes that are made by saturation.
 */
#include "backend/select/selector.h"
#include "ir/analysis/range.h"
#include "ir/build/rewrite.h"

enum { DWORD_BYTES = 4 };

static bool is_limit(const struct ir_inst *value, enum ir_op op, uint32_t limit)
{
    return value->op == op && value->uses == 1 && ir_is_const(value->src[1], limit);
}

/* The signed number or float of which `value` is the saturation, or NULL. */
static const struct ir_inst *before_saturation(const struct ir_inst *value, enum kind *kind)
{
    bool is_top = is_limit(value, IR_UMIN, UINT8_MAX) || is_limit(value, IR_SMIN, UINT8_MAX);
    const struct ir_inst *inner = value->src_count ? value->src[0] : NULL;

    *kind = SIGNED;
    if ((is_top && is_limit(inner, IR_SMAX, 0)) ||
        (is_limit(value, IR_SMAX, 0) && is_limit(inner, IR_SMIN, UINT8_MAX)))
        return inner->src[0];
    *kind = REAL;
    return is_limit(value, IR_UMIN, UINT8_MAX) && inner->op == IR_F2U && inner->src[0]->type == IR_B32
               ? inner->src[0]
               : NULL;
}

bool select_saturated_byte(struct selector *s, const struct ir_inst *value, struct mir_operand *dword)
{
    enum kind kind;
    const struct ir_inst *source =
        value->divergent && value->block == s->block->ir ? before_saturation(value, &kind) : NULL;

    if (!source)
        return false;

    struct mir_operand from = kind == REAL ? select_source(s, source, kind) : select_value(s, source, kind);
    *dword = select_temp(s, GEN_UD, true);
    emit(s, GEN_MOV, retype(*dword, GEN_UB), from)->saturate = true;
    return true;
}

/* Finds the value in whose lowest byte each byte of `value` is. False if it is not made so. */
static bool find_bytes(const struct ir_inst *value, bool is_root, const struct ir_inst *bytes[DWORD_BYTES])
{
    if (value->op == IR_OR && (is_root || value->uses == 1))
        return find_bytes(value->src[0], false, bytes) && find_bytes(value->src[1], false, bytes);

    bool is_shifted = ir_is_with_const(value, IR_SHL) && value->uses == 1 && value->src[1]->value % 8 == 0;
    unsigned place = is_shifted ? value->src[1]->value / 8 % DWORD_BYTES : 0;
    const struct ir_inst *byte = is_shifted ? value->src[0] : value;

    if (bytes[place] || (place < DWORD_BYTES - 1 && !ir_fits(byte, 8)))
        return false;
    bytes[place] = byte->op == IR_ZEXT && byte->src[0]->type == IR_B32 ? byte->src[0] : byte;
    return true;
}

bool select_dword_of_bytes(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    const struct ir_inst *bytes[DWORD_BYTES] = {0};

    if (s->function->device->has_few_known_forms)
        return false;
    if (inst->type != IR_B32 || !inst->divergent || !find_bytes(inst, true, bytes) || !bytes[0] ||
        !bytes[1] || !bytes[2] || !bytes[3])
        return false;
    for (unsigned place = 0; place < DWORD_BYTES; place++) {
        struct mir_operand byte = retype(dst, GEN_UB), source;

        if (select_saturated_byte(s, bytes[place], &source))
            source = retype(source, GEN_UB);
        else
            source = select_low_part(s, bytes[place], GEN_UB);
        byte.byte = place;
        emit(s, GEN_MOV, byte, source)->merges = place > 0;
    }
    return true;
}

/* Values as operands: registers, immediates, and the extensions and signs that an operand can apply itself.
 */
#include "backend/select/selector.h"
#include "ir/analysis/alias.h"

enum gen_type select_type(enum ir_type type, enum kind kind)
{
    static const uint8_t types[][3] = {
        [IR_B16] = {[SIGNED] = GEN_W, [UNSIGNED] = GEN_UW, [REAL] = GEN_HF},
        [IR_B32] = {[SIGNED] = GEN_D, [UNSIGNED] = GEN_UD, [REAL] = GEN_F},
        [IR_B64] = {[SIGNED] = GEN_Q, [UNSIGNED] = GEN_UQ, [REAL] = GEN_DF},
    };

    return types[type][kind];
}

enum gen_type integer_type(unsigned bytes, bool is_signed)
{
    static const uint8_t signed_types[] = {[1] = GEN_B, [2] = GEN_W, [4] = GEN_D, [8] = GEN_Q};
    static const uint8_t unsigned_types[] = {[1] = GEN_UB, [2] = GEN_UW, [4] = GEN_UD, [8] = GEN_UQ};

    return is_signed ? signed_types[bytes] : unsigned_types[bytes];
}

struct mir_operand retype(struct mir_operand operand, enum gen_type type)
{
    operand.stride = operand.stride * gen_type_size(operand.type) / gen_type_size(type);
    operand.type = type;
    return operand;
}

struct mir_operand high_dword(struct mir_operand operand)
{
    operand.byte += 4;
    return retype(operand, GEN_UD);
}

struct mir_operand from_lane(struct mir_operand operand, unsigned lane)
{
    if (operand.stride && !operand.repeats)
        operand.byte += lane / MIR_MAX_LANES * MIR_HALF_DISTANCE * GEN_GRF_BYTES +
                        lane % MIR_MAX_LANES * operand.stride * gen_type_size(operand.type);
    return operand;
}

static bool are_pair_in_block(const struct ir_inst *low, const struct ir_inst *high)
{
    return low->op == IR_EXTRACT && high->op == IR_EXTRACT && low->src[0] == high->src[0] &&
           low->index % 2 == 0 && high->index == low->index + 1 && ir_is_block_load(low->src[0]);
}

/* Whether it needs no instruction: it is there from the start, or is a part of a scalar. */
bool select_is_view(const struct ir_inst *value)
{
    if (value->op == IR_LOW || value->op == IR_HIGH)
        return !value->divergent;
    if (value->op == IR_PACK)
        return are_pair_in_block(value->src[0], value->src[1]);
    if (value->op == IR_EXTRACT)
        return ir_is_block_load(value->src[0]);
    return ir_has(value, IR_LEAF) && (!value->divergent || value->op == IR_LOCAL_ID);
}

struct mir_operand select_value(struct selector *s, const struct ir_inst *value, enum kind kind)
{
    struct selected *selected = &s->values[value->id];
    enum gen_type type = select_type(value->type, kind);

    if (value->op == IR_CONST || value->op == IR_UNDEF)
        return select_literal(s, value->value, type);
    if (select_is_view(value) && value->op == IR_EXTRACT) {
        struct mir_operand *block = &s->values[value->src[0]->id].place;

        if (!block->file)
            *block = select_registers(s, value->src[0]->bytes);
        return (struct mir_operand){
            .file = MIR_VREG, .type = type, .byte = 4 * value->index, .vreg = block->vreg};
    }
    if (select_is_view(value) && value->src_count) {
        struct mir_operand whole = select_value(s, value->src[0], UNSIGNED);

        return retype(value->op == IR_HIGH ? high_dword(whole) : whole, type);
    }
    if (!selected->place.file)
        selected->place =
            select_is_view(value) ? select_leaf(s, value) : select_temp(s, type, value->divergent);
    selected->is_used_elsewhere |= value->block != s->block->ir;
    return retype(selected->place, type);
}

struct mir_operand select_result(const struct selector *s, const struct ir_inst *inst, enum kind kind)
{
    return retype(s->values[inst->id].place, select_type(inst->type, kind));
}

struct mir_operand select_value_or_imm(struct selector *s, const struct ir_inst *value, enum kind kind)
{
    bool fits = value->type != IR_B64 || s->function->device->has_qword_immediates;

    if ((value->op == IR_CONST || value->op == IR_UNDEF) && fits)
        return mir_imm(select_type(value->type, kind), value->value);
    return select_value(s, value, kind);
}

/* A shift by whole parts only picks another part. */
struct mir_operand select_low_part(struct selector *s, const struct ir_inst *value, enum gen_type type)
{
    bool is_shifted = value->type == IR_B32 && (value->op == IR_SHR || value->op == IR_SAR) &&
                      value->src[1]->op == IR_CONST && value->src[1]->value % (8 * gen_type_size(type)) == 0;
    struct mir_operand part = select_value(s, is_shifted ? value->src[0] : value, UNSIGNED);

    part.byte += is_shifted ? value->src[1]->value / 8 : 0;
    return retype(part, type);
}

struct mir_operand select_extension(struct selector *s, const struct ir_inst *extension)
{
    return select_low_part(s, extension->src[0], integer_type(extension->bits / 8, extension->op == IR_SEXT));
}

const struct ir_inst *select_strip_signs(const struct ir_inst *value, struct mir_operand *operand)
{
    for (; value->op == IR_FNEG || value->op == IR_FABS; value = value->src[0]) {
        operand->negate ^= !operand->abs && value->op == IR_FNEG;
        operand->abs |= value->op == IR_FABS;
    }
    return value;
}

/* In another block, the register of a lane that waits may hold something else by now. */
static bool is_one_lane(const struct selector *s, const struct ir_inst *value)
{
    return ir_is_with_const(value, IR_SHUFFLE) && value->block == s->block->ir &&
           s->function->width <= MIR_MAX_LANES;
}

static struct mir_operand value_or_lane(struct selector *s, const struct ir_inst *value, enum kind kind)
{
    if (!is_one_lane(s, value))
        return select_value(s, value, kind);

    struct mir_operand lane = from_lane(select_value(s, value->src[0], kind), value->src[1]->value);
    lane.stride = 0;
    return lane;
}

static struct mir_operand real_source(struct selector *s, const struct ir_inst *value)
{
    struct mir_operand signs = {0}, operand = value_or_lane(s, select_strip_signs(value, &signs), REAL);

    operand.negate = signs.negate;
    operand.abs = signs.abs;
    return operand;
}

struct mir_operand select_low_word(struct selector *s, const struct ir_inst *low, enum kind kind)
{
    struct mir_operand part = select_source(s, low->src[0], kind);

    return gen_type_size(part.type) == 1 ? part : retype(part, select_type(IR_B16, kind));
}

struct mir_operand select_source(struct selector *s, const struct ir_inst *value, enum kind kind)
{
    if (kind == REAL)
        return real_source(s, value);
    if (value->type == IR_B32 && (value->op == IR_ZEXT || (value->op == IR_SEXT && kind == SIGNED)))
        return select_extension(s, value);
    if (value->type == IR_B32 && value->op == IR_SHR &&
        (ir_is_const(value->src[1], 16) || ir_is_const(value->src[1], 24)))
        return select_low_part(s, value, value->src[1]->value == 16 ? GEN_UW : GEN_UB);
    if (value->type == IR_B32 && value->op == IR_SHR && ir_is_const(value->src[1], 8) &&
        value->src[0]->op == IR_ZEXT && value->src[0]->bits == 16) {
        struct mir_operand byte = select_low_part(s, value->src[0]->src[0], GEN_UW);

        byte.byte++;
        return retype(byte, GEN_UB);
    }
    /* A byte would be widened again for each user. */
    if (value->op == IR_LOW && value->type == IR_B16 && value->src[0]->type == IR_B32) {
        struct mir_operand part = select_low_word(s, value, kind);

        if (gen_type_size(part.type) == 2 || value->uses == 1)
            return part;
    }
    return value_or_lane(s, value, kind);
}

/* Only a move has room for a 64-bit immediate. */
struct mir_operand select_source_or_imm(struct selector *s, const struct ir_inst *value, enum kind kind)
{
    if (value->op == IR_CONST && value->type != IR_B64)
        return select_value_or_imm(s, value, kind);
    if (value->op == IR_CONST && kind != REAL && value->value <= INT32_MAX)
        return mir_imm(select_type(IR_B32, kind), value->value);
    return select_source(s, value, kind);
}

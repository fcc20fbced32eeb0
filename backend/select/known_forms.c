/* On Gen7 only Beignet and Mesa show what works, and they use fewer forms than the manual allows. This
 * rewrites an instruction of another form into ones that they use, mostly by a move before or after it.
 * On Cherryview the same holds for 64-bit operands. hw/evidence.tsv has the forms. */
#include "backend/select/known_forms.h"

#include "backend/mir/qwords.h"

static unsigned size_of(const struct mir_operand *operand)
{
    return gen_type_size(operand->type);
}

static struct mir_inst *new_move(struct selector *s, const struct mir_inst *neighbour, struct mir_operand dst,
                                 struct mir_operand source)
{
    struct mir_inst *move = mir_new_inst(s->function, GEN_MOV, 1, 1);

    *move->dst = dst;
    *move->src = source;
    move->position = neighbour->position;
    move->is_fixed = neighbour->is_fixed;
    return move;
}

static void insert_before(struct selector *s, struct mir_inst *user, struct mir_inst *inst)
{
    inst->continues = user->continues;
    user->continues = true;
    mir_insert(s->block, user, inst);
}

/* With an element every `pitch` bytes, for the lanes of `inst`. */
static struct mir_operand place_for(struct selector *s, const struct mir_inst *inst, enum gen_type type,
                                    unsigned pitch)
{
    struct mir_vreg shape = {.bytes = align_up(inst->lanes * pitch, GEN_GRF_BYTES),
                             .lane_bytes = inst->no_mask ? 0 : pitch,
                             .is_part = inst->lanes != select_lanes(s)};
    struct mir_operand place = mir_reg(s->function, mir_add_vreg(s->function, shape), type);

    place.stride = pitch / gen_type_size(type);
    return place;
}

static void copy_for_each_lane(struct selector *s, struct mir_inst *user, struct mir_operand *source,
                               unsigned pitch)
{
    struct mir_inst *move = new_move(s, user, place_for(s, user, source->type, pitch), *source);

    move->lanes = user->lanes;
    move->first_lane = user->first_lane;
    move->no_mask = user->no_mask;
    insert_before(s, user, move);
    *source = *move->dst;
}

static void copy_scalar(struct selector *s, struct mir_inst *user, struct mir_operand *source,
                        enum gen_type type)
{
    struct mir_inst *move = new_move(s, user, select_temp(s, type, false), *source);

    insert_before(s, user, move);
    *source = *move->dst;
}

static bool has_known_modifiers(const struct mir_inst *inst, const struct mir_operand *source)
{
    if (inst->op == GEN_MOV || inst->op == GEN_ADD || !source->negate)
        return true;
    if (inst->op == GEN_SEL && source->type != GEN_F && source->type != GEN_DF)
        return false;
    return !source->abs && inst->op != GEN_RNDU;
}

static void apply_modifiers(struct selector *s, struct mir_inst *inst, struct mir_operand *source)
{
    if (source->stride)
        copy_for_each_lane(s, inst, source, size_of(source));
    else
        copy_scalar(s, inst, source, source->type);
}

static bool has_narrow_result(const struct mir_inst *inst)
{
    if (inst->op == GEN_CMP)
        return size_of(&inst->src[0]) < 4 && size_of(&inst->src[1]) < 4;
    return size_of(inst->dst) < 4;
}

/* Bytes are packed only sixteen at a time. A media block has no use for the upper eight. */
static void pack_sixteen_bytes(struct selector *s, struct mir_inst *inst)
{
    struct mir_operand dwords = retype(*inst->src, GEN_UD);

    inst->no_mask = true;
    inst->lanes = MIR_MAX_LANES;
    copy_for_each_lane(s, inst, &dwords, sizeof(uint32_t));
    inst->prev->lanes = 8;
    *inst->src = retype(dwords, inst->src->type);
}

/* Beignet keeps each byte in a word. */
static void respace_bytes(struct selector *s, struct mir_inst *inst, struct mir_operand *source)
{
    bool is_close = size_of(inst->dst) == 1 && inst->dst->stride <= 2;
    bool is_signed = source->type == GEN_B;

    if (source->stride == 4 && is_close && inst->dst->stride == 1 && inst->lanes == 8) {
        pack_sixteen_bytes(s, inst);
    } else if (source->stride == 4 && has_narrow_result(inst) && !is_close) {
        copy_for_each_lane(s, inst, source, sizeof(uint16_t));
    } else if (!source->stride && has_narrow_result(inst) && size_of(inst->dst) > 1) {
        copy_scalar(s, inst, source, integer_type(sizeof(uint32_t), is_signed));
        source->type = integer_type(sizeof(uint16_t), is_signed);
    }
}

static void respell_types(struct mir_inst *inst)
{
    if (inst->op != GEN_BFI2 && inst->op != GEN_BFREV)
        return;
    for (struct mir_operand *operand = inst->dst; operand < inst->src + inst->src_count; operand++)
        operand->type = GEN_UD;
}

static bool has_doubles(const struct mir_inst *inst)
{
    return inst->dst->type == GEN_DF || inst->src->type == GEN_DF;
}

/* The lanes on which an instruction for one must run. */
static unsigned least_lanes(const struct gen_device *device, const struct mir_inst *inst)
{
    if (!has_doubles(inst))
        return inst->src_count == 3 || inst->op == GEN_MOVI ? 8 : 1;
    return device->counts_double_halves || size_of(inst->src) < size_of(inst->dst) ? 4 : 8;
}

/* All of them compute the same, and the first one's result is kept. */
static void run_on_more_lanes(struct selector *s, struct mir_inst *inst, unsigned lanes)
{
    struct mir_operand result = *inst->dst;

    inst->lanes = lanes;
    if (size_of(inst->dst) < size_of(inst->src))
        copy_for_each_lane(s, inst, inst->src, size_of(inst->src));
    if (result.file != MIR_VREG)
        return;
    *inst->dst = place_for(s, inst, result.type, MAX(size_of(&result), size_of(inst->src)));

    struct mir_inst *move = new_move(s, inst, result, *inst->dst);
    move->src->stride = 0;
    move->src->type = move->dst->type = integer_type(size_of(&result), false);
    move->continues = true;
    if (inst->predicate && inst->op != GEN_SEL) {
        move->predicate = inst->predicate;
        move->inverse = inst->inverse;
    }
    SWAP(move->merges, inst->merges);
    mir_insert(s->block, inst->next, move);
}

static void rewrite(struct selector *s, struct mir_inst *inst)
{
    if (inst->op == GEN_SEND || !inst->dst_count || !inst->src_count)
        return;
    respell_types(inst);
    mir_foreach_use (source, inst) {
        if (!has_known_modifiers(inst, source)) {
            apply_modifiers(s, inst, source);
            rewrite(s, inst->prev);
        }
        if (size_of(source) == 1 && inst->op != GEN_MOVI)
            respace_bytes(s, inst, source);
    }
    if (inst->op == GEN_CMP && size_of(&inst->src[0]) == 2 && size_of(&inst->src[1]) == 1) {
        SWAP(inst->src[0], inst->src[1]);
        inst->cond = select_reversed(inst->cond);
    }
    if (inst->lanes == 1 && least_lanes(s->function->device, inst) > 1)
        run_on_more_lanes(s, inst, least_lanes(s->function->device, inst));
}

static void rewrite_single_qwords(struct selector *s, struct mir_inst *inst)
{
    bool is_message_or_jump = inst->op == GEN_SEND || inst->op == GEN_CALL || inst->op == GEN_RET;

    if (is_message_or_jump || inst->lanes > 1 || !inst->dst_count || !inst->src_count)
        return;
    if (MAX(size_of(inst->dst), size_of(inst->src)) == sizeof(uint64_t) && !copies_qword(inst))
        run_on_more_lanes(s, inst, 8);
}

void select_known_forms(struct selector *s)
{
    const struct gen_device *device = s->function->device;

    if (!device->has_few_known_forms && !has_few_qword_forms(device))
        return;
    mir_foreach_block (block, s->function) {
        s->block = block;
        mir_foreach_inst (inst, block) {
            if (device->has_few_known_forms)
                rewrite(s, inst);
            else
                rewrite_single_qwords(s, inst);
        }
    }
}

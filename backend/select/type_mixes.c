/* Selection folds extensions into operands freely. This gives each integer instruction a mix of types that a
 * shipped driver uses: the one of hw/isa/type_mixes.c that it reaches most cheaply. To swap its sources, to
 * respell a constant, or to change a sign that does not matter costs nothing; to widen a source costs a move.
 */
#include "hw/isa/type_mixes.h"
#include "backend/select/known_forms.h"

enum cost { FREE, RESPELLED = 1, MOVED = 8, IMPOSSIBLE = 64 };

enum { MAX_SHARING_DISTANCE = 12 };

struct choice {
    const struct gen_type_mix *mix;
    bool swaps;
    unsigned cost;
};

static bool is_signed(enum gen_type type)
{
    return type == GEN_B || type == GEN_W || type == GEN_D || type == GEN_Q;
}

static bool is_shift(const struct mir_inst *inst)
{
    return inst->op == GEN_SHL || inst->op == GEN_SHR || inst->op == GEN_ASR;
}

static bool holds_all_of(enum gen_type wide, enum gen_type narrow)
{
    return gen_type_size(wide) > gen_type_size(narrow) && (is_signed(wide) || !is_signed(narrow));
}

static bool holds_value(enum gen_type type, int64_t value)
{
    unsigned bits = 8 * gen_type_size(type);

    return is_signed(type) ? sign_extend(value, bits) == value
                           : value >= 0 && (uint64_t)value <= low_mask(bits);
}

static int64_t value_of(const struct mir_operand *constant)
{
    return is_signed(constant->type) ? sign_extend(constant->imm, 8 * gen_type_size(constant->type))
                                     : (int64_t)constant->imm;
}

/* Whether the result depends only on the bits of a source. */
static bool ignores_sign(const struct mir_inst *inst, unsigned index)
{
    const struct mir_operand *source = &inst->src[index];

    if (is_shift(inst) && index == 1)
        return true;
    if (source->abs || inst->saturate || gen_type_size(source->type) != gen_type_size(inst->dst->type))
        return false;
    return inst->op != GEN_CMP && inst->op != GEN_SHR && inst->op != GEN_ASR &&
           !(inst->op == GEN_SEL && inst->cond);
}

static enum cost cost_of_source(const struct mir_inst *inst, unsigned index, enum gen_type type)
{
    const struct mir_operand *source = &inst->src[index];
    unsigned size = gen_type_size(type);

    if (source->type == type)
        return FREE;
    if (size == gen_type_size(source->type) && ignores_sign(inst, index))
        return RESPELLED;
    if (source->file != MIR_IMM)
        return holds_all_of(type, source->type) ? MOVED : IMPOSSIBLE;
    if (size == 1 || !holds_value(type, value_of(source)))
        return IMPOSSIBLE;
    return size == 8 ? MOVED : RESPELLED;
}

static enum cost cost_of_destination(const struct mir_inst *inst, enum gen_type type)
{
    if (inst->dst->type == type)
        return FREE;
    if (inst->op == GEN_CMP)
        return RESPELLED;
    return gen_type_size(type) == gen_type_size(inst->dst->type) && !inst->saturate ? RESPELLED : IMPOSSIBLE;
}

static struct choice choose_mix(const struct gen_device *device, const struct mir_inst *inst)
{
    bool may_swap = !is_shift(inst) && inst->src[1].file != MIR_IMM;
    struct choice best = {.cost = IMPOSSIBLE};

    for (const struct gen_type_mix *mix = gen_type_mixes(inst->op); mix->chips && best.cost; mix++) {
        for (unsigned swaps = 0; swaps < (may_swap ? 2 : 1) && gen_has_type_mix(device, mix); swaps++) {
            unsigned cost = swaps + cost_of_destination(inst, mix->dst) +
                            cost_of_source(inst, swaps, mix->src[0]) +
                            cost_of_source(inst, 1 - swaps, mix->src[1]);

            if (cost < best.cost)
                best = (struct choice){mix, swaps, cost};
        }
    }
    return best;
}

static void swap_sources(struct mir_inst *inst)
{
    SWAP(inst->src[0], inst->src[1]);
    if (inst->op == GEN_CMP)
        inst->cond = select_reversed(inst->cond);
    if (inst->op == GEN_SEL && !inst->cond)
        inst->inverse = !inst->inverse;
}

/* For the lanes that `user` has, which may be half of the thread's, or the elements of one of its registers.
 */
static struct mir_operand place_for(struct selector *s, const struct mir_inst *user, enum gen_type type)
{
    struct mir_vreg shape = {.bytes = align_up(user->lanes * gen_type_size(type), GEN_GRF_BYTES),
                             .lane_bytes = user->no_mask && !user->both_halves ? 0 : gen_type_size(type),
                             .is_part = user->lanes != select_lanes(s)};
    struct mir_operand place = mir_reg(s->function, mir_add_vreg(s->function, shape), type);

    place.stride = 1;
    return place;
}

static bool is_same_operand(const struct mir_operand *a, const struct mir_operand *b)
{
    return a->file == b->file && a->type == b->type && a->stride == b->stride && a->byte == b->byte &&
           a->vreg == b->vreg && a->imm == b->imm;
}

/* A minimum and a maximum of the same bytes often come together. */
static const struct mir_inst *same_move_before(const struct mir_inst *user, const struct mir_inst *move)
{
    const struct mir_inst *inst = user->prev;

    for (unsigned i = 0; inst && i < MAX_SHARING_DISTANCE; i++, inst = inst->prev) {
        if (inst->widens && is_same_operand(inst->src, move->src) && inst->dst->type == move->dst->type &&
            inst->lanes == move->lanes && inst->first_lane == move->first_lane &&
            inst->no_mask == move->no_mask)
            return inst;
        mir_foreach_def (def, inst)
            if (def->vreg == move->src->vreg)
                return NULL;
    }
    return NULL;
}

static struct mir_operand widen(struct selector *s, struct mir_inst *user, struct mir_operand source,
                                enum gen_type type)
{
    struct mir_inst *move = mir_new_inst(s->function, GEN_MOV, 1, 1);

    move->widens = true;
    /* Not every driver changes the sign as well. */
    move->dst->type = integer_type(gen_type_size(type), is_signed(source.type));
    *move->src = source;
    move->src->negate = move->src->abs = false;
    if (source.stride) {
        move->lanes = user->lanes;
        move->first_lane = user->first_lane;
        move->no_mask = user->no_mask;
        move->both_halves = user->both_halves;
    }

    const struct mir_inst *earlier = same_move_before(user, move);
    if (earlier)
        return *earlier->dst;
    *move->dst = source.stride ? place_for(s, user, move->dst->type) : select_temp(s, move->dst->type, false);
    move->position = user->position;
    move->is_fixed = user->is_fixed;
    move->continues = user->continues;
    user->continues = true;
    mir_insert(s->block, user, move);
    return *move->dst;
}

static void take_mix(struct selector *s, struct mir_inst *inst, struct choice choice)
{
    bool moves[2];

    for (unsigned i = 0; i < 2; i++)
        moves[i] = cost_of_source(inst, i ^ choice.swaps, choice.mix->src[i]) == MOVED;
    if (choice.swaps)
        swap_sources(inst);
    for (unsigned i = 0; i < 2; i++) {
        struct mir_operand *source = &inst->src[i];

        if (moves[i]) {
            struct mir_operand widened = widen(s, inst, *source, choice.mix->src[i]);

            widened.negate = source->negate;
            widened.abs = source->abs;
            *source = widened;
        } else if (source->file == MIR_IMM) {
            *source = mir_imm(choice.mix->src[i], value_of(source));
        }
        source->type = choice.mix->src[i];
    }

    /* Emission narrows the absent destination of a compare, and gives it its spacing. */
    if (gen_type_size(choice.mix->dst) >= gen_type_size(inst->dst->type))
        inst->dst->type = choice.mix->dst;
}

static bool may_need_another_mix(const struct mir_inst *inst)
{
    if (!gen_type_mixes(inst->op) || inst->src_count != 2)
        return false;

    enum gen_type type = inst->dst->type;
    bool is_all_alike = inst->src[0].type == type && inst->src[1].type == type;
    return type != GEN_HF && type != GEN_F && type != GEN_DF && !(is_all_alike && gen_type_size(type) == 4);
}

void select_type_mixes(struct selector *s)
{
    mir_foreach_block (block, s->function) {
        s->block = block;
        mir_foreach_inst (inst, block) {
            if (!may_need_another_mix(inst))
                continue;

            struct choice choice = choose_mix(s->function->device, inst);
            if (choice.mix)
                take_mix(s, inst, choice);
        }
    }
    select_known_forms(s);
}

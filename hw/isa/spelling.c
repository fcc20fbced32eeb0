/* Sources: the Ivy Bridge manual, volume 4 part 3, and Mesa's brw_fs_generator.cpp and brw_eu.h. */
#include "hw/isa/spelling.h"

#include "hw/isa/rules.h"
#include "hw/messages.h"

enum { FOUR_REGISTERS_LOG2 = 2, FOUR_REGISTERS_CODE = 3 };

static const struct moved_message {
    uint8_t port_1_type; /* enum gen_data1_type */
    uint8_t function, type;
} moved_messages[] = {
    {GEN_DATA1_UNTYPED_READ, GEN_SFID_DATA0, 5},
    {GEN_DATA1_ATOMIC, GEN_SFID_DATA0, 6},
    {GEN_DATA1_UNTYPED_WRITE, GEN_SFID_DATA0, 13},
    {GEN_DATA1_TYPED_READ, GEN_SFID_RENDER, 5},
    {GEN_DATA1_TYPED_WRITE, GEN_SFID_RENDER, 13},
    {GEN_DATA1_MEDIA_BLOCK_READ, GEN_SFID_SAMPLER_CACHE, 4},
    {GEN_DATA1_MEDIA_BLOCK_WRITE, GEN_SFID_RENDER, 10},
};

static bool is_scratch(uint32_t ex_desc, uint32_t desc)
{
    return (ex_desc & GEN_EX_DESC_SFID) == GEN_SFID_DATA0 && gen_unpack(GEN_SCRATCH_MESSAGE, desc);
}

static bool is_typed(const struct moved_message *moved)
{
    return moved->port_1_type == GEN_DATA1_TYPED_READ || moved->port_1_type == GEN_DATA1_TYPED_WRITE;
}

static void redirect(uint32_t *ex_desc, uint32_t *desc, unsigned function, unsigned type)
{
    *ex_desc = (*ex_desc & ~GEN_EX_DESC_SFID) | function;
    gen_set(desc, GEN_DATA_TYPE, type);
}

/* False if the size is `to`, which has no counterpart. */
static bool resize_scratch(uint32_t *desc, unsigned from, unsigned to)
{
    unsigned size = gen_get(desc, GEN_SCRATCH_LOG2_REGISTERS);

    if (size == from)
        gen_set(desc, GEN_SCRATCH_LOG2_REGISTERS, to);
    return size != to;
}

bool gen7_spell_message(const struct gen_device *device, uint32_t *ex_desc, uint32_t *desc)
{
    if (is_scratch(*ex_desc, *desc))
        return resize_scratch(desc, FOUR_REGISTERS_LOG2, FOUR_REGISTERS_CODE);
    if (device->has_data_port_1 || (*ex_desc & GEN_EX_DESC_SFID) != GEN_SFID_DATA1)
        return true;
    for (size_t i = 0; i < ARRAY_SIZE(moved_messages); i++) {
        const struct moved_message *moved = &moved_messages[i];

        if (moved->port_1_type != gen_get(desc, GEN_DATA_TYPE))
            continue;
        redirect(ex_desc, desc, moved->function, moved->type);
        if (is_typed(moved) && gen_get(desc, GEN_TYPED_SLOTS) == GEN_TYPED_LOW_SLOTS)
            gen_set(desc, GEN_TYPED_SLOTS, 0);
        return true;
    }
    return false;
}

bool gen7_unspell_message(const struct gen_device *device, uint32_t *ex_desc, uint32_t *desc)
{
    unsigned function = *ex_desc & GEN_EX_DESC_SFID;

    if (is_scratch(*ex_desc, *desc))
        return resize_scratch(desc, FOUR_REGISTERS_CODE, FOUR_REGISTERS_LOG2);
    if (device->has_data_port_1)
        return true;
    for (size_t i = 0; i < ARRAY_SIZE(moved_messages); i++) {
        const struct moved_message *moved = &moved_messages[i];

        if (moved->function != function || moved->type != gen_get(desc, GEN_DATA_TYPE))
            continue;
        redirect(ex_desc, desc, GEN_SFID_DATA1, moved->port_1_type);
        if (is_typed(moved) && !gen_get(desc, GEN_TYPED_SLOTS))
            gen_set(desc, GEN_TYPED_SLOTS, GEN_TYPED_LOW_SLOTS);
        return true;
    }
    return function != GEN_SFID_DATA1;
}

static void set_region(struct gen_operand *src, unsigned vstride, unsigned width, unsigned hstride)
{
    src->vstride = vstride;
    src->width = width;
    src->hstride = hstride;
}

/* A double is a row of two floats. A narrower source is read twice, and the odd channels are ignored. */
static void pair_source(struct gen_operand *src)
{
    unsigned stride = src->width == 1 ? src->vstride : src->hstride;

    if (src->type != GEN_DF) {
        if (stride)
            set_region(src, stride, 2, 0);
    } else if (src->width > 1 && src->hstride == 1) {
        set_region(src, 2 * src->vstride, 2 * src->width, 1);
    } else {
        set_region(src, 2 * stride, 2, 1);
    }
}

static bool unpair_source(struct gen_operand *src)
{
    struct gen_operand paired = *src;

    if (src->type != GEN_DF) {
        set_region(src, src->vstride, 1, 0);
        return is_scalar(&paired) || (paired.width == 2 && !paired.hstride);
    }
    set_region(src, paired.vstride / 2, MAX(paired.width / 2, 1), paired.width > 2);
    return paired.hstride == 1 && paired.width > 1 && paired.vstride % 2 == 0;
}

/* A narrower result fills both floats of its pair. Three-source instructions have no regions to change. */
static void pair_doubles(struct gen_inst *inst)
{
    inst->exec_size *= 2;
    if (form_of(inst) == GEN_FORM_TERNARY)
        return;
    inst->dst.hstride = 1;
    for (unsigned i = 0; i < gen_source_count(inst); i++)
        if (inst->src[i].file != GEN_IMM)
            pair_source(&inst->src[i]);
}

static bool unpair_doubles(struct gen_inst *inst)
{
    bool is_paired = inst->exec_size > 1 && inst->dst.hstride == 1;

    inst->exec_size /= 2;
    if (form_of(inst) == GEN_FORM_TERNARY)
        return is_paired;
    if (inst->dst.type != GEN_DF)
        inst->dst.hstride = 2;
    for (unsigned i = 0; i < gen_source_count(inst); i++)
        if (inst->src[i].file != GEN_IMM)
            is_paired &= unpair_source(&inst->src[i]);
    return is_paired;
}

static void spell_move(struct gen_inst *inst)
{
    struct gen_operand *dst = &inst->dst, *src = &inst->src[0];

    if (dst->type == GEN_HF) {
        inst->op = GEN_F32TO16;
        dst->type = GEN_W;
    } else if (src->type == GEN_HF) {
        inst->op = GEN_F16TO32;
        src->type = GEN_W;
    } else if (src->file == GEN_IMM && src->type == GEN_DF) {
        inst->op = GEN_DIM;
    }
}

static bool unspell_move(struct gen_inst *inst)
{
    struct gen_operand *half = inst->op == GEN_F32TO16 ? &inst->dst : &inst->src[0];
    bool converts = inst->op != GEN_DIM;
    bool fits = converts ? half->type == GEN_W || half->type == GEN_UW : half->file == GEN_IMM;

    inst->op = GEN_MOV;
    if (converts)
        half->type = GEN_HF;
    return fits;
}

static void spell_far_jump(struct gen_inst *inst)
{
    inst->op = GEN_ADD;
    inst->dst = (struct gen_operand){.nr = GEN_ARF_IP, .hstride = 1};
    inst->src[0] = (struct gen_operand){.nr = GEN_ARF_IP, .width = 1};
    inst->src[1] = (struct gen_operand){.file = GEN_IMM, .type = GEN_D, .imm = (uint32_t)inst->jip};
    inst->jip = 0;
}

static bool is_far_jump(const struct gen_inst *inst)
{
    return inst->op == GEN_ADD && is_arf(&inst->dst, GEN_ARF_IP) && is_arf(&inst->src[0], GEN_ARF_IP) &&
           inst->src[1].file == GEN_IMM && inst->src[1].type == GEN_D && inst->exec_size == 1 &&
           inst->no_mask && !uses_flag(inst);
}

struct gen_inst gen7_spell(const struct gen_device *device, const struct gen_inst *inst)
{
    struct gen_inst spelled = *inst;

    if (device->counts_double_halves && has_double_operand(inst))
        pair_doubles(&spelled);
    else if (inst->op == GEN_MOV)
        spell_move(&spelled);
    else if (is_send(inst) && !inst->desc_in_a0)
        gen7_spell_message(device, &spelled.ex_desc, &spelled.desc);
    else if (inst->op == GEN_JMPI && device->has_short_jmpi &&
             !gen7_is_near((int64_t)inst->jip - GEN_INST_BYTES))
        spell_far_jump(&spelled);
    return spelled;
}

bool gen7_unspell(const struct gen_device *device, struct gen_inst *inst)
{
    if (has_property(inst, GEN_OP_SPELLING))
        return unspell_move(inst);
    if (device->counts_double_halves && has_double_operand(inst))
        return unpair_doubles(inst);
    if (is_send(inst) && !inst->desc_in_a0)
        return gen7_unspell_message(device, &inst->ex_desc, &inst->desc);
    if (device->has_short_jmpi && is_far_jump(inst))
        *inst = (struct gen_inst){.op = GEN_JMPI, .exec_size = 1, .no_mask = true, .jip = inst->src[1].imm};
    return true;
}

/* Instruction to bytes. Fields that the hardware ignores get the values that Intel's assembler gives them. */
#include <string.h>

#include "hw/isa/encoding.h"
#include "hw/isa/spelling.h"
#include "hw/messages.h"

struct encoder {
    const struct gen_device *device;
    const struct encoding *encoding;
    const struct layout *layout;
    const struct gen_inst *inst;
    struct raw_inst raw;
};

static const struct gen_operand null_operand;
static const struct gen_operand ip_operand = {.nr = GEN_ARF_IP, .hstride = 1};
static const struct gen_operand ip_source = {.nr = GEN_ARF_IP, .width = 1};

static unsigned type_code(const struct type_codes *codes, enum gen_type type)
{
    unsigned code = 0;

    while (code < codes->count && codes->types[code] != type)
        code++;
    return code;
}

static unsigned count_code(unsigned count)
{
    return log2_floor(count | 1);
}

static unsigned stride_code(unsigned stride)
{
    return stride == GEN_VXH ? VSTRIDE_CODE_VXH : count_code(2 * stride);
}

static unsigned mme_code(const struct gen_operand *operand)
{
    return operand->mme == GEN_NO_MME ? MME_CODE_NONE : operand->mme - GEN_MME0;
}

static inline void put_register(struct encoder *e, const struct operand_fields *fields,
                                const struct gen_operand *operand)
{
    put(&e->raw, fields->file, operand->file);
    put(&e->raw, fields->type, type_code(&e->encoding->register_types, operand->type));
    if (operand->indirect) {
        put(&e->raw, fields->indirect, true);
        put(&e->raw, fields->address, operand->address);
        scatter(&e->raw, &fields->address_offset, operand->address_offset);
    } else {
        put(&e->raw, fields->nr, operand->nr);
        put(&e->raw, fields->byte, operand->byte);
    }
    put(&e->raw, fields->abs, operand->abs);
    put(&e->raw, fields->negate, operand->negate);
}

static void put_destination(struct encoder *e, const struct gen_operand *dst)
{
    put_register(e, &e->layout->dst, dst);
    put(&e->raw, e->layout->dst.hstride, stride_code(MAX(dst->hstride, 1)));
}

static void put_immediate_type(struct encoder *e, unsigned index, enum gen_type type)
{
    put(&e->raw, e->layout->src[index].file, FILE_CODE_IMM);
    put(&e->raw, e->layout->src[index].type, type_code(&e->encoding->immediate_types, type));
}

static void put_immediate(struct encoder *e, unsigned index, const struct gen_operand *src)
{
    unsigned bits = immediate_bits(src->type);

    put_immediate_type(e, index, e->inst->op == GEN_DIM ? GEN_F : src->type);
    if (bits == 64)
        put(&e->raw, common_fields.imm64, src->imm);
    else /* A word fills both halves of the field. */
        put(&e->raw, common_fields.imm32, bits == 16 ? (src->imm & UINT16_MAX) * 0x10001 : src->imm);
}

static void put_region(struct encoder *e, unsigned index, unsigned vstride, unsigned width, unsigned hstride)
{
    put(&e->raw, e->layout->src[index].vstride, stride_code(vstride));
    put(&e->raw, e->layout->src[index].width, count_code(width));
    put(&e->raw, e->layout->src[index].hstride, stride_code(hstride));
}

static void put_source(struct encoder *e, unsigned index, const struct gen_operand *src)
{
    if (src->file == GEN_IMM) {
        put_immediate(e, index, src);
        return;
    }
    put_register(e, &e->layout->src[index], src);
    put_region(e, index, src->vstride, src->width, src->hstride);
}

static void put_math_macro(struct encoder *e)
{
    const struct gen_inst *inst = e->inst;

    put(&e->raw, common_fields.align16, true);
    put_register(e, &e->layout->dst, &inst->dst);
    put(&e->raw, e->layout->dst.mme, mme_code(&inst->dst));
    for (unsigned i = 0; i < MIN(gen_source_count(inst), ARRAY_SIZE(e->layout->src)); i++) {
        put_register(e, &e->layout->src[i], &inst->src[i]);
        put(&e->raw, e->layout->src[i].mme, mme_code(&inst->src[i]));
        put(&e->raw, e->layout->src[i].vstride, stride_code(16 / element_size(&inst->src[i])));
    }
}

static void put_basic(struct encoder *e)
{
    const struct gen_inst *inst = e->inst;

    put_destination(e, inst->op == GEN_WAIT ? &inst->src[0] : &inst->dst);
    put_source(e, 0, &inst->src[0]);
    if (gen_source_count(inst) == 2)
        put_source(e, 1, &inst->src[1]);
}

static void put_ternary_source(struct encoder *e, unsigned index)
{
    const struct ternary_source_fields *fields = &e->layout->ternary.src[index];
    const struct gen_operand *src = &e->inst->src[index];
    unsigned byte = src->byte, swizzle = SWIZZLE_XYZW;

    if (is_macro(e->inst)) {
        swizzle = mme_code(src);
    } else if (is_scalar(src) && src->type == GEN_DF) { /* Doubles cannot be replicated. */
        swizzle = byte % 16 ? SWIZZLE_ZWZW : SWIZZLE_XYXY;
        byte -= byte % 16;
    } else {
        put(&e->raw, fields->replicate, is_scalar(src));
    }
    put(&e->raw, fields->swizzle, swizzle);
    scatter(&e->raw, &fields->word_offset, byte / 2);
    put(&e->raw, fields->nr, src->nr);
    put(&e->raw, fields->abs, src->abs);
    put(&e->raw, fields->negate, src->negate);
    put(&e->raw, fields->is_half, src->type == GEN_HF && e->device->has_mixed_float);
}

/* Align16 has no single channel: a scalar instruction runs on one row and writes one element of it. */
static bool is_scalar_ternary(const struct encoder *e)
{
    return is_align16(e->device, e->inst) && e->inst->exec_size == 1;
}

static void put_align16_ternary(struct encoder *e)
{
    const struct gen_inst *inst = e->inst;
    const struct gen_operand *dst = &inst->dst;
    unsigned byte = dst->byte, write_mask = is_macro(inst) ? mme_code(dst) : WRITE_XYZW;

    if (is_scalar_ternary(e)) {
        unsigned element = byte / element_size(dst) % row_elements(dst->type);

        write_mask = scalar_write_mask(dst->type, element);
        byte -= element * element_size(dst);
    }
    put(&e->raw, common_fields.align16, true);
    put(&e->raw, e->layout->ternary.dst_type, type_code(&e->encoding->ternary_types, dst->type));
    put(&e->raw, e->layout->ternary.src_type, type_code(&e->encoding->ternary_types, inst->src[0].type));
    put(&e->raw, e->layout->ternary.write_mask, write_mask);
    put(&e->raw, e->layout->ternary.dst_dword, byte / 4);
    put(&e->raw, e->layout->ternary.dst_nr, dst->nr);
    UNROLLED
    for (unsigned i = 0; i < ARRAY_SIZE(inst->src); i++)
        put_ternary_source(e, i);
}

static void put_align1_source(struct encoder *e, unsigned index, const struct type_codes *types)
{
    const struct align1_source_fields *fields = &align1_fields.src[index];
    const struct ternary_source_fields *shared = &e->layout->ternary.src[index];
    struct gen_operand src = gen_ternary_source(e->inst, index);

    put(&e->raw, fields->type, type_code(types, src.type));
    put(&e->raw, fields->other_file, src.file != GEN_GRF);
    if (src.file == GEN_IMM) {
        put(&e->raw, fields->immediate, src.imm);
        return;
    }
    put(&e->raw, fields->vstride, count_code(src.vstride));
    put(&e->raw, fields->hstride, stride_code(src.hstride));
    put(&e->raw, fields->byte, src.byte);
    put(&e->raw, shared->nr, src.nr);
    put(&e->raw, shared->abs, src.abs);
    put(&e->raw, shared->negate, src.negate);
}

static void put_align1_ternary(struct encoder *e)
{
    const struct gen_operand *dst = &e->inst->dst;
    bool is_float = gen_types[dst->type].is_float;
    const struct type_codes *types =
        is_float ? &e->encoding->ternary_types : &e->encoding->ternary_integer_types;

    put(&e->raw, align1_fields.is_float, is_float);
    put(&e->raw, align1_fields.dst_is_accumulator, dst->file == GEN_ARF);
    put(&e->raw, align1_fields.dst_has_stride, dst->hstride == 2);
    put(&e->raw, align1_fields.dst_qword, dst->byte / TERNARY_DST_ALIGNMENT);
    put(&e->raw, e->layout->ternary.dst_type, type_code(types, dst->type));
    put(&e->raw, e->layout->ternary.dst_nr, dst->nr);
    for (unsigned i = 0; i < ARRAY_SIZE(e->inst->src); i++)
        put_align1_source(e, i, types);
}

/* The operands are those of Mesa and Beignet. Intel's assembler has the immediate's type in the first source.
 */
static void put_gen7_branch(struct encoder *e)
{
    static const struct gen_operand null_dword = {.type = GEN_D, .width = 1};

    put_destination(e, &null_dword);
    put_source(e, 0, &null_dword);
    put_immediate_type(e, 1, GEN_W);
}

static void put_gen8_branch(struct encoder *e)
{
    const struct gen_inst *inst = e->inst;
    bool writes_ip = inst->op == GEN_BRC || inst->op == GEN_BRD;

    put_destination(e, writes_ip ? &(struct gen_operand){.nr = GEN_ARF_IP, .type = GEN_D} : &null_operand);
    put_immediate_type(e, has_property(inst, GEN_OP_UIP) || writes_ip ? 0 : 1, GEN_D);
}

static void put_branch(struct encoder *e)
{
    if (e->layout == &gen7_layout)
        put_gen7_branch(e);
    else
        put_gen8_branch(e);
    put(&e->raw, e->layout->jip, e->inst->jip / e->layout->jump_bytes);
    if (has_uip(e->device, e->inst))
        put(&e->raw, e->layout->uip, e->inst->uip / e->layout->jump_bytes);
}

static void put_jump_distance(struct encoder *e)
{
    int64_t distance = (int64_t)e->inst->jip - (e->inst->op == GEN_JMPI ? GEN_INST_BYTES : 0);

    put_immediate_type(e, 1, GEN_D);
    if (e->device->has_short_jmpi)
        put(&e->raw, e->layout->jip, distance / e->layout->jump_bytes);
    else
        put(&e->raw, common_fields.imm32, distance);
}

static void put_jump(struct encoder *e)
{
    const struct gen_inst *inst = e->inst;

    if (inst->op == GEN_JMPI) {
        put_destination(e, &ip_operand);
        put_source(e, 0, &ip_source);
    } else { /* The return address and the channel mask are a pair of dwords. */
        put_destination(e, is_call(inst) ? &inst->dst : &null_operand);

        unsigned width = is_call(inst) ? e->device->call_source_width : 2;
        if (width)
            put_region(e, 0, 2, width, 1);
    }

    if (inst->op == GEN_RET)
        put_register(e, &e->layout->src[0], &inst->src[0]);
    else if (gen_source_count(inst))
        put_source(e, 1, &inst->src[0]);
    else
        put_jump_distance(e);
}

static void put_send(struct encoder *e)
{
    const struct gen_inst *inst = e->inst;

    put_register(e, &e->layout->dst, &inst->dst);
    put(&e->raw, e->layout->dst.hstride, stride_code(1));
    put_register(e, &e->layout->src[0], &inst->src[0]);
    scatter(&e->raw, &send_fields.ex_desc_high, inst->ex_desc >> EX_DESC_HIGH_SHIFT);
    if (inst->desc_in_a0)
        put(&e->raw, e->layout->src[1].nr, GEN_ARF_ADDRESS);
    else
        put(&e->raw, e->layout->src[1].file, FILE_CODE_IMM);
}

static void put_split_send(struct encoder *e)
{
    const struct gen_inst *inst = e->inst;

    put_register(e, &e->layout->dst, &inst->dst);
    put(&e->raw, e->layout->src[0].nr, inst->src[0].nr);
    put(&e->raw, split_send_fields.src1_file, inst->src[1].file);
    put(&e->raw, split_send_fields.src1_nr, inst->src[1].nr);
    put(&e->raw, split_send_fields.desc_in_a0, inst->desc_in_a0);
    put(&e->raw, split_send_fields.ex_desc_in_a0, inst->ex_desc_in_a0);
    if (inst->ex_desc_in_a0) {
        put(&e->raw, split_send_fields.ex_desc_address, inst->ex_desc_address);
    } else {
        put(&e->raw, split_send_fields.src1_length, gen_unpack(GEN_EX_DESC_LENGTH, inst->ex_desc));
        put(&e->raw, split_send_fields.ex_desc_high, inst->ex_desc >> EX_DESC_HIGH_SHIFT);
    }
}

static void put_controls(struct encoder *e)
{
    const struct gen_inst *inst = e->inst;
    struct raw_inst *raw = &e->raw;

    put(raw, e->layout->no_dd_clear, inst->no_dd_clear);
    put(raw, e->layout->no_dd_check, inst->no_dd_check);
    scatter(raw, &e->layout->channel_group, inst->first_channel / CHANNEL_GROUP_SIZE);
    put(raw, common_fields.thread_control, inst->thread_control);
    put(raw, common_fields.pred, inst->pred);
    put(raw, common_fields.pred_inverse, inst->pred_inverse);
    put(raw, common_fields.exec_size,
        count_code(is_scalar_ternary(e) ? row_elements(inst->dst.type) : inst->exec_size));
    put(raw, common_fields.acc_write, inst->acc_write || inst->branch_control);
    put(raw, common_fields.saturate, inst->saturate);
    put(raw, flag_field(e->layout, inst), uses_flag(inst) ? inst->flag : 0);
    put(raw, e->layout->no_mask, inst->no_mask);
    if (is_send(inst)) {
        put(raw, common_fields.function, inst->ex_desc & GEN_EX_DESC_SFID);
        put(raw, send_fields.eot, !!(inst->ex_desc & GEN_EX_DESC_EOT));
        put(raw, send_fields.desc, inst->desc);
    } else {
        put(raw, common_fields.function, inst->op == GEN_MATH ? inst->math : inst->cond);
    }
}

static void put_operands(struct encoder *e, enum gen_form form)
{
    if (has_early_out(e->inst))
        put_math_macro(e);
    else if (form == GEN_FORM_BASIC)
        put_basic(e);
    else if (form == GEN_FORM_TERNARY && e->device->has_align16)
        put_align16_ternary(e);
    else if (form == GEN_FORM_TERNARY)
        put_align1_ternary(e);
    else if (form == GEN_FORM_BRANCH)
        put_branch(e);
    else if (form == GEN_FORM_JUMP)
        put_jump(e);
    else if (form == GEN_FORM_SEND)
        put_send(e);
    else
        put_split_send(e);
}

static size_t encode_as(const struct layout *layout, const struct gen_device *device,
                        const struct gen_inst *inst, bool compact, uint8_t code[GEN_INST_BYTES])
{
    struct encoder e = {
        .device = device, .encoding = gen_encoding_of(device), .layout = layout, .inst = inst};
    enum gen_form form = form_of(inst);
    struct raw_inst compacted;

    put(&e.raw, common_fields.opcode, gen_opcodes[inst->op].code);
    put(&e.raw, common_fields.breakpoint, inst->breakpoint);
    if (form != GEN_FORM_BARE) {
        put_controls(&e);
        put_operands(&e, form);
    }

    struct raw_inst full = e.raw; /* So that `e` can stay in registers. */
    const struct compact_format *format = compact_format_of(e.encoding, form);
    if (compact && format && (form == GEN_FORM_BASIC || form == GEN_FORM_TERNARY) &&
        gen_compact(format, &full, &compacted)) {
        memcpy(code, &compacted, GEN_COMPACT_BYTES);
        return GEN_COMPACT_BYTES;
    }
    memcpy(code, &full, GEN_INST_BYTES);
    return GEN_INST_BYTES;
}

static FLATTENED __attribute__((noinline)) size_t encode_gen7(const struct gen_device *device,
                                                              const struct gen_inst *inst, bool compact,
                                                              uint8_t code[GEN_INST_BYTES])
{
    struct gen_inst spelled = gen7_spell(device, inst);

    return encode_as(&gen7_layout, device, &spelled, compact, code);
}

/* Each layout gets its own copy of the code, in which the positions are constants. */
FLATTENED size_t gen_encode(const struct gen_device *device, const struct gen_inst *inst, bool compact,
                            uint8_t code[GEN_INST_BYTES])
{
    if (has_gen7_encoding(device))
        return encode_gen7(device, inst, compact, code);
    return encode_as(&gen8_layout, device, inst, compact, code);
}

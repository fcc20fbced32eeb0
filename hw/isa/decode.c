/* Bytes to instruction. */
#include <string.h>

#include "hw/isa/encoding.h"
#include "hw/isa/spelling.h"
#include "hw/messages.h"

struct decoder {
    const struct gen_device *device;
    const struct encoding *encoding;
    const struct layout *layout;
    struct gen_inst *inst;
    struct raw_inst raw;
    size_t size;
    bool failed; /* A reserved value, or a form that struct gen_inst cannot describe. */
};

#define OPCODE_BY_CODE(id, name, code, ...) [code] = GEN_##id,
static const uint8_t opcode_by_code[2 * GEN_REUSED_CODE] = {GEN_OPCODES(OPCODE_BY_CODE)};

static void expect(struct decoder *d, bool condition)
{
    d->failed |= !condition;
}

static enum gen_type get_type(struct decoder *d, struct field field, const struct type_codes *codes)
{
    unsigned code = get(&d->raw, field);

    expect(d, code < codes->count);
    return codes->types[code];
}

static unsigned get_count(struct decoder *d, struct field field, unsigned max)
{
    unsigned count = 1u << get(&d->raw, field);

    expect(d, count <= max);
    return count;
}

static unsigned get_stride(struct decoder *d, struct field field)
{
    return get_count(d, field, 2 * MAX_EXEC_SIZE) / 2;
}

static enum gen_mme mme_of(struct decoder *d, unsigned code)
{
    expect(d, code <= MME_CODE_NONE);
    return code == MME_CODE_NONE ? GEN_NO_MME : GEN_MME0 + code;
}

static void set_packed(const struct decoder *d, struct gen_operand *src)
{
    bool single = d->inst->exec_size == 1;

    src->width = MIN(d->inst->exec_size, row_elements(src->type));
    src->vstride = single ? 0 : src->width;
    src->hstride = !single;
}

static struct gen_operand get_register(struct decoder *d, const struct operand_fields *fields)
{
    struct gen_operand operand = {
        .file = get(&d->raw, fields->file),
        .type = get_type(d, fields->type, &d->encoding->register_types),
        .indirect = get(&d->raw, fields->indirect),
        .abs = get(&d->raw, fields->abs),
        .negate = get(&d->raw, fields->negate),
    };

    if (operand.indirect) {
        operand.address = get(&d->raw, fields->address);
        operand.address_offset = sign_extend(gather(&d->raw, &fields->address_offset), ADDRESS_OFFSET_BITS);
    } else {
        operand.nr = get(&d->raw, fields->nr);
        operand.byte = get(&d->raw, fields->byte);
    }
    expect(d, operand.file == GEN_GRF || (operand.file == GEN_ARF && gen_arfs[operand.nr >> 4].name));
    return operand;
}

static struct gen_operand get_destination(struct decoder *d)
{
    struct gen_operand dst = get_register(d, &d->layout->dst);

    dst.hstride = get_stride(d, d->layout->dst.hstride);
    return dst;
}

static bool is_immediate(const struct decoder *d, unsigned index)
{
    return get(&d->raw, d->layout->src[index].file) == FILE_CODE_IMM;
}

static struct gen_operand get_source(struct decoder *d, unsigned index)
{
    const struct operand_fields *fields = &d->layout->src[index];

    if (is_immediate(d, index)) {
        enum gen_type type = get_type(d, fields->type, &d->encoding->immediate_types);

        if (d->inst->op == GEN_DIM)
            type = GEN_DF;

        unsigned bits = immediate_bits(type);
        uint64_t value = get(&d->raw, bits == 64 ? common_fields.imm64 : common_fields.imm32);

        return (struct gen_operand){.file = GEN_IMM, .type = type, .imm = value & low_mask(bits)};
    }

    struct gen_operand src = get_register(d, fields);
    src.vstride =
        get(&d->raw, fields->vstride) == VSTRIDE_CODE_VXH ? GEN_VXH : get_stride(d, fields->vstride);
    src.width = get_count(d, fields->width, MAX_WIDTH);
    src.hstride = get_stride(d, fields->hstride);
    return src;
}

static struct gen_operand get_macro_operand(struct decoder *d, const struct operand_fields *fields)
{
    struct gen_operand operand = get_register(d, fields);

    operand.byte &= ~low_mask(fields->mme.bits);
    operand.mme = mme_of(d, get(&d->raw, fields->mme));
    return operand;
}

static void get_math_macro(struct decoder *d)
{
    struct gen_inst *inst = d->inst;

    inst->dst = get_macro_operand(d, &d->layout->dst);
    inst->dst.hstride = 1;
    for (unsigned i = 0; i < MIN(gen_source_count(inst), ARRAY_SIZE(d->layout->src)); i++) {
        inst->src[i] = get_macro_operand(d, &d->layout->src[i]);
        set_packed(d, &inst->src[i]);
    }
}

static void get_basic(struct decoder *d)
{
    struct gen_inst *inst = d->inst;

    if (inst->op != GEN_WAIT)
        inst->dst = get_destination(d);
    inst->src[0] = get_source(d, 0);
    if (gen_source_count(inst) == 2)
        inst->src[1] = get_source(d, 1);
}

/* Returns the element of the row that a scalar instruction computes, and otherwise 0. */
static unsigned get_ternary_destination(struct decoder *d)
{
    struct gen_inst *inst = d->inst;
    struct gen_operand *dst = &inst->dst;
    unsigned write_mask = get(&d->raw, d->layout->ternary.write_mask);

    *dst = (struct gen_operand){
        .file = GEN_GRF,
        .type = get_type(d, d->layout->ternary.dst_type, &d->encoding->ternary_types),
        .nr = get(&d->raw, d->layout->ternary.dst_nr),
        .byte = get(&d->raw, d->layout->ternary.dst_dword) * 4,
        .hstride = 1,
    };
    if (is_macro(inst)) {
        dst->mme = mme_of(d, write_mask);
        return 0;
    }
    for (unsigned element = 0; element < row_elements(dst->type); element++) {
        if (inst->exec_size == row_elements(dst->type) &&
            write_mask == scalar_write_mask(dst->type, element)) {
            inst->exec_size = 1;
            dst->byte += element * element_size(dst);
            return element;
        }
    }
    expect(d, write_mask == WRITE_XYZW && inst->exec_size > 1);
    return 0;
}

static void get_ternary_source(struct decoder *d, unsigned index, unsigned element)
{
    const struct ternary_source_fields *fields = &d->layout->ternary.src[index];
    struct gen_operand *src = &d->inst->src[index];
    enum gen_type type = get_type(d, d->layout->ternary.src_type, &d->encoding->ternary_types);
    unsigned swizzle = get(&d->raw, fields->swizzle);

    if (index > 0 && d->device->has_mixed_float && (type == GEN_F || type == GEN_HF))
        type = get(&d->raw, fields->is_half) ? GEN_HF : GEN_F;
    *src = (struct gen_operand){
        .file = GEN_GRF,
        .type = type,
        .nr = get(&d->raw, fields->nr),
        .byte = gather(&d->raw, &fields->word_offset) * 2,
        .width = 1,
        .abs = get(&d->raw, fields->abs),
        .negate = get(&d->raw, fields->negate),
    };

    if (is_macro(d->inst)) {
        src->mme = mme_of(d, swizzle & 0xf);
        set_packed(d, src);
    } else if (get(&d->raw, fields->replicate)) {
        expect(d, type != GEN_DF);
    } else if (type == GEN_DF && (swizzle == SWIZZLE_XYXY || swizzle == SWIZZLE_ZWZW)) {
        src->byte += swizzle == SWIZZLE_ZWZW ? element_size(src) : 0;
    } else {
        expect(d, swizzle == SWIZZLE_XYZW);
        src->byte += element * element_size(src);
        set_packed(d, src);
    }
}

static void get_align16_ternary(struct decoder *d)
{
    unsigned element = get_ternary_destination(d);

    for (unsigned i = 0; i < ARRAY_SIZE(d->inst->src); i++)
        get_ternary_source(d, i, element);
}

/* The width is implied: as many elements as the two strides leave room for. */
static struct gen_operand get_align1_source(struct decoder *d, unsigned index, const struct type_codes *types)
{
    const struct align1_source_fields *fields = &align1_fields.src[index];
    const struct ternary_source_fields *shared = &d->layout->ternary.src[index];
    bool is_other = get(&d->raw, fields->other_file);
    struct gen_operand src = {.file = GEN_IMM, .type = get_type(d, fields->type, types)};

    if (is_other && fields->immediate.bits) {
        src.imm = get(&d->raw, fields->immediate);
        return src;
    }
    src.file = is_other ? GEN_ARF : GEN_GRF;
    src.nr = get(&d->raw, shared->nr);
    src.byte = get(&d->raw, fields->byte);
    src.abs = get(&d->raw, shared->abs);
    src.negate = get(&d->raw, shared->negate);
    src.hstride = get_stride(d, fields->hstride);
    src.vstride =
        fields->vstride.bits ? get_count(d, fields->vstride, MAX_TERNARY_VSTRIDE) & ~1u : src.hstride;
    src.width = MAX(src.vstride / MAX(src.hstride, 1), 1);
    expect(d, src.vstride >= src.hstride && (!is_other || is_arf(&src, GEN_ARF_ACC)));
    return src;
}

static void get_align1_ternary(struct decoder *d)
{
    const struct type_codes *types = get(&d->raw, align1_fields.is_float)
                                         ? &d->encoding->ternary_types
                                         : &d->encoding->ternary_integer_types;
    struct gen_inst *inst = d->inst;

    inst->dst = (struct gen_operand){
        .file = get(&d->raw, align1_fields.dst_is_accumulator) ? GEN_ARF : GEN_GRF,
        .type = get_type(d, d->layout->ternary.dst_type, types),
        .nr = get(&d->raw, d->layout->ternary.dst_nr),
        .byte = get(&d->raw, align1_fields.dst_qword) * TERNARY_DST_ALIGNMENT,
        .hstride = 1 + get(&d->raw, align1_fields.dst_has_stride),
    };
    expect(d, inst->dst.file == GEN_GRF || is_arf(&inst->dst, GEN_ARF_ACC) || is_null(&inst->dst));
    for (unsigned i = 0; i < ARRAY_SIZE(inst->src); i++)
        inst->src[i] = get_align1_source(d, i, types);
}

static void get_ternary(struct decoder *d)
{
    if (d->device->has_align16)
        get_align16_ternary(d);
    else
        get_align1_ternary(d);
}

static int32_t get_distance(const struct decoder *d, struct field field)
{
    return sign_extend(get(&d->raw, field), field.bits) * d->layout->jump_bytes;
}

static void get_branch(struct decoder *d)
{
    struct gen_inst *inst = d->inst;

    expect(d, is_immediate(d, 0) || is_immediate(d, 1));
    inst->jip = get_distance(d, d->layout->jip);
    if (has_property(inst, GEN_OP_UIP))
        inst->uip = has_uip(d->device, inst) ? get_distance(d, d->layout->uip) : inst->jip;
}

static void get_jump(struct decoder *d)
{
    struct gen_inst *inst = d->inst;

    if (is_call(inst))
        inst->dst = get_destination(d);
    if (inst->op != GEN_RET && is_immediate(d, 1)) {
        uint32_t distance = d->device->has_short_jmpi ? (uint32_t)get_distance(d, d->layout->jip)
                                                      : get(&d->raw, common_fields.imm32);

        inst->jip = distance + (inst->op == GEN_JMPI ? d->size : 0);
    } else {
        inst->src[0] = get_source(d, inst->op != GEN_RET);
        expect(d, inst->src[0].file == GEN_GRF);
    }
}

/* A payload or a response: whole registers, with no region. */
static struct gen_operand get_block(struct decoder *d, enum gen_file file, struct field nr)
{
    struct gen_operand block = {.file = file, .nr = get(&d->raw, nr)};

    expect(d, file == GEN_GRF || is_null(&block));
    return block;
}

static void get_send_common(struct decoder *d, struct field dst_file)
{
    struct gen_inst *inst = d->inst;

    expect(d, !get(&d->raw, d->layout->dst.indirect) && !get(&d->raw, d->layout->src[0].indirect));
    inst->dst = get_block(d, get(&d->raw, dst_file), d->layout->dst.nr);
    inst->dst.type = get_type(d, d->layout->dst.type, &d->encoding->register_types);
    inst->dst.hstride = 1;
    inst->desc = inst->desc_in_a0 ? 0 : get(&d->raw, send_fields.desc);
    inst->ex_desc = get(&d->raw, common_fields.function) | get(&d->raw, send_fields.eot) * GEN_EX_DESC_EOT;
}

static void get_send(struct decoder *d)
{
    struct gen_inst *inst = d->inst;

    inst->desc_in_a0 = !is_immediate(d, 1);
    get_send_common(d, d->layout->dst.file);
    inst->src[0] = get_block(d, get(&d->raw, d->layout->src[0].file), d->layout->src[0].nr);
    inst->src[0].type = get_type(d, d->layout->src[0].type, &d->encoding->register_types);
    if (d->device->has_split_send)
        inst->ex_desc |= gather(&d->raw, &send_fields.ex_desc_high) << EX_DESC_HIGH_SHIFT;
}

static void get_split_send(struct decoder *d)
{
    struct gen_inst *inst = d->inst;

    inst->desc_in_a0 = get(&d->raw, split_send_fields.desc_in_a0);
    inst->ex_desc_in_a0 = get(&d->raw, split_send_fields.ex_desc_in_a0);
    get_send_common(d, split_send_fields.dst_file);
    inst->src[0] = get_block(d, GEN_GRF, d->layout->src[0].nr);
    inst->src[1] = get_block(d, get(&d->raw, split_send_fields.src1_file), split_send_fields.src1_nr);
    if (inst->ex_desc_in_a0) {
        inst->ex_desc_address = get(&d->raw, split_send_fields.ex_desc_address);
    } else {
        inst->ex_desc |= gen_pack(GEN_EX_DESC_LENGTH, get(&d->raw, split_send_fields.src1_length));
        inst->ex_desc |= get(&d->raw, split_send_fields.ex_desc_high) << EX_DESC_HIGH_SHIFT;
    }
}

static void get_controls(struct decoder *d)
{
    struct gen_inst *inst = d->inst;
    const struct raw_inst *raw = &d->raw;
    enum gen_form form = form_of(inst);

    inst->no_dd_clear = get(raw, d->layout->no_dd_clear);
    inst->no_dd_check = get(raw, d->layout->no_dd_check);
    inst->first_channel = gather(raw, &d->layout->channel_group) * CHANNEL_GROUP_SIZE;
    inst->thread_control = get(raw, common_fields.thread_control);
    inst->pred = get(raw, common_fields.pred);
    inst->pred_inverse = get(raw, common_fields.pred_inverse);
    inst->exec_size = get_count(d, common_fields.exec_size, MAX_EXEC_SIZE);
    inst->saturate = get(raw, common_fields.saturate);
    inst->no_mask = get(raw, d->layout->no_mask);
    if (form == GEN_FORM_BASIC || form == GEN_FORM_TERNARY) {
        inst->acc_write = get(raw, common_fields.acc_write);
        if (inst->op == GEN_MATH)
            inst->math = get(raw, common_fields.function);
        else
            inst->cond = get(raw, common_fields.function);
    }
    inst->branch_control = has_property(inst, GEN_OP_BRANCH_CTRL) && get(raw, common_fields.acc_write);
    inst->flag = uses_flag(inst) ? get(raw, flag_field(d->layout, inst)) : 0;

    expect(d, has_known_controls(inst));
    expect(d, get(raw, common_fields.align16) == is_align16(d->device, inst));
    expect(d, d->device->has_math_macros || !is_macro(inst));
}

static bool read_raw(struct decoder *d, const uint8_t *code, size_t size)
{
    memcpy(&d->raw, code, MIN(size, sizeof(d->raw)));
    d->size = get(&d->raw, common_fields.compacted) ? GEN_COMPACT_BYTES : GEN_INST_BYTES;

    unsigned opcode = get(&d->raw, common_fields.opcode);
    if (has_gen7_encoding(d->device) && opcode_by_code[opcode + GEN_REUSED_CODE])
        opcode += GEN_REUSED_CODE;
    d->inst->op = opcode_by_code[opcode];
    if (size < d->size || gen_opcodes[d->inst->op].code != opcode)
        return false;
    if (d->size == GEN_INST_BYTES)
        return true;

    const struct compact_format *format = compact_format_of(d->encoding, form_of(d->inst));
    if (format)
        d->raw = gen_uncompact(format, &d->raw);
    return format;
}

size_t gen_decode(const struct gen_device *device, const uint8_t *code, size_t size, struct gen_inst *inst)
{
    static void (*const get_operands[])(struct decoder *) = {
        [GEN_FORM_BASIC] = get_basic,   [GEN_FORM_TERNARY] = get_ternary,
        [GEN_FORM_BRANCH] = get_branch, [GEN_FORM_JUMP] = get_jump,
        [GEN_FORM_SEND] = get_send,     [GEN_FORM_SPLIT_SEND] = get_split_send,
    };
    struct decoder d = {
        .device = device,
        .encoding = gen_encoding_of(device),
        .layout = has_gen7_encoding(device) ? &gen7_layout : &gen8_layout,
        .inst = inst,
    };

    *inst = (struct gen_inst){.exec_size = 1};
    if (!read_raw(&d, code, size))
        return 0;

    enum gen_form form = form_of(inst);
    inst->breakpoint = get(&d.raw, common_fields.breakpoint);
    if (form != GEN_FORM_BARE) {
        get_controls(&d);
        (has_early_out(inst) ? get_math_macro : get_operands[form])(&d);
    }
    if (has_gen7_encoding(device) && !d.failed)
        expect(&d, gen7_unspell(device, inst));
    expect(&d, !has_property(inst, GEN_OP_SPELLING));
    return d.failed ? 0 : d.size;
}

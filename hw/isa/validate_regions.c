/* The rules about which bytes of the register file an operand may cover. */
#include "hw/isa/rules.h"

enum { MAX_HSTRIDE = 4, MAX_VSTRIDE = 32, ROW_BYTES = 16 };

static bool is_stride(unsigned stride, unsigned max)
{
    return !(stride & (stride - 1)) && stride <= max;
}

static const char *extent_rules(const struct gen_operand *operand, unsigned last_byte)
{
    REQUIRE(last_byte < GEN_MAX_OPERAND_BYTES, "an operand cannot span more than two registers");
    REQUIRE(operand->nr + last_byte / GEN_GRF_BYTES < GEN_GRF_COUNT,
            "an operand runs past the last register");
    return NULL;
}

static bool row_crosses_register(const struct gen_operand *src, unsigned exec_size)
{
    unsigned length = (src->width - 1) * src->hstride * element_size(src);

    for (unsigned channel = 0; length && channel < exec_size; channel += src->width)
        if (source_byte(src, channel) % GEN_GRF_BYTES + length >= GEN_GRF_BYTES)
            return true;
    return false;
}

static const char *source_rules(const struct gen_inst *inst, const struct gen_operand *src)
{
    REQUIRE(is_pow2(src->width) && src->width <= MAX_WIDTH && is_stride(src->hstride, MAX_HSTRIDE) &&
                (is_stride(src->vstride, MAX_VSTRIDE) || src->vstride == GEN_VXH),
            "a stride or width has no encoding");
    REQUIRE(src->width <= inst->exec_size, "the width cannot exceed the execution size");
    REQUIRE(src->width > 1 || src->hstride == 0, "a width of 1 needs a horizontal stride of 0");
    if (src->vstride == GEN_VXH) {
        REQUIRE(src->indirect && src == &inst->src[0],
                "only an indirect first source can have an address per row");
        REQUIRE(inst->exec_size < MAX_EXEC_SIZE &&
                    src->address + inst->exec_size / src->width <= ADDRESS_REGISTERS,
                "the rows need more address registers than there are");
        return NULL;
    }
    REQUIRE(src->width < inst->exec_size || !src->hstride || src->vstride == src->width * src->hstride,
            "a single row needs a vertical stride of its width times its horizontal stride");
    REQUIRE(inst->exec_size > 1 || src->vstride == 0, "a single channel needs the region <0;1,0>");
    REQUIRE(!is_scalar(src) || src->width == 1, "a scalar needs a width of 1");
    if (src->indirect || src->file != GEN_GRF)
        return NULL;
    REQUIRE_RULES(extent_rules(src, source_byte(src, inst->exec_size - 1)));
    /* Align16 has rows of its own. */
    REQUIRE(form_of(inst) == GEN_FORM_TERNARY || is_macro(inst) ||
                !row_crosses_register(src, inst->exec_size),
            "a row cannot cross a register boundary");
    return NULL;
}

static const char *destination_rules(const struct gen_inst *inst)
{
    const struct gen_operand *dst = &inst->dst;
    unsigned stride = destination_stride(dst);

    REQUIRE(stride && is_stride(stride, MAX_HSTRIDE), "the destination stride must be 1, 2 or 4");
    if (dst->indirect || dst->file != GEN_GRF)
        return NULL;

    REQUIRE_RULES(extent_rules(dst, destination_byte(dst, inst->exec_size - 1)));
    REQUIRE(inst->op != GEN_MATH || divides_evenly(inst, GEN_GRF_BYTES),
            "math must split its results evenly between two registers");
    return NULL;
}

/* Rows are whole 16-byte blocks, and a register's worth of channels comes from a single register. */
static bool is_row_aligned(const struct gen_inst *inst, const struct gen_operand *operand)
{
    unsigned bytes = inst->exec_size * element_size(operand);

    return operand->byte % (bytes > ROW_BYTES || is_macro(inst) ? GEN_GRF_BYTES : ROW_BYTES) == 0;
}

static const char *align16_source_rules(const struct alu_inst *alu, const struct gen_operand *src)
{
    const struct gen_inst *inst = alu->inst;

    /* Mesa finds that Broadwell misreads packed halves in the upper oword. It has no bit for an odd word. */
    REQUIRE(alu->device->has_mixed_float || src->type != GEN_HF ||
                (is_scalar(src) ? src->byte % 4 : src->byte) == 0,
            "on this chip a three-source instruction reads halves from the start of a register, or one from "
            "a dword");
    REQUIRE(src->file == GEN_GRF && !src->indirect, "Align16 sources are direct general registers");
    if (is_scalar(src) && !is_macro(inst)) {
        REQUIRE(src->type != GEN_DF || inst->exec_size == 1, "Align16 cannot replicate a double");
        return NULL;
    }
    REQUIRE(has_stride(src, inst->exec_size, 1),
            "an Align16 source must be packed, or scalar outside a macro");
    REQUIRE(is_row_aligned(inst, src),
            "a packed Align16 operand must be aligned to its size, from 16 to 32 bytes");
    return NULL;
}

static const char *align16_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    const struct gen_operand *dst = &inst->dst;

    REQUIRE(dst->file == GEN_GRF && !dst->indirect && dst->hstride == 1,
            "an Align16 destination is a packed, direct general register");
    REQUIRE(inst->pred <= GEN_PRED_NORMAL || inst->pred == GEN_PRED_ANY4H || inst->pred == GEN_PRED_ALL4H,
            "Align16 has no such predicate");
    REQUIRE(inst->exec_size != 2 && inst->exec_size < MAX_EXEC_SIZE,
            "Align16 runs on 1, 4, 8 or 16 channels");
    REQUIRE(inst->exec_size > 1 || !is_macro(inst), "a macro cannot run on a single channel");
    REQUIRE(gen_types[dst->type].is_float || is_pow2(alu->source_types),
            "integer Align16 sources share one type");
    if (inst->exec_size > 1)
        REQUIRE(is_row_aligned(inst, dst),
                "a packed Align16 operand must be aligned to its size, from 16 to 32 bytes");
    else /* It runs on the channel that its element has in the row, with that channel's mask and flag bits. */
        REQUIRE(
            dst->byte / element_size(dst) % row_elements(dst->type) == 0 ||
                (inst->no_mask && !uses_flag(inst)),
            "a scalar three-source instruction that uses the mask or a flag must write the start of a row");
    for (unsigned i = 0; i < alu->sources; i++)
        REQUIRE_RULES(align16_source_rules(alu, &inst->src[i]));
    return NULL;
}

static const char *align1_source_rules(const struct gen_inst *inst, unsigned index)
{
    const struct gen_operand *dst = &inst->dst, src = gen_ternary_source(inst, index);

    if (src.file == GEN_IMM) {
        REQUIRE(immediate_bits(src.type) == 16, "the immediate of a three-source instruction has 16 bits");
        return NULL;
    }
    REQUIRE(!src.indirect, "a three-source instruction has no indirect operand");
    REQUIRE(is_pow2(src.width) && is_stride(src.hstride, MAX_HSTRIDE) &&
                is_stride(src.vstride, MAX_TERNARY_VSTRIDE) &&
                (is_scalar(&src) ? src.width == 1 : src.vstride == src.width * MAX(src.hstride, 1)) &&
                (index == 2 ? src.width == 1 : src.vstride != 1),
            "a three-source instruction has no such region");
    REQUIRE(index < 2 || is_scalar(&src) ||
                (src.byte == dst->byte &&
                 src.hstride * element_size(&src) == destination_stride(dst) * element_size(dst)),
            "the third source must be scalar, or have the stride and offset of the destination");
    if (src.file != GEN_GRF)
        return NULL;
    REQUIRE_RULES(extent_rules(&src, source_byte(&src, inst->exec_size - 1)));
    REQUIRE(src.width > inst->exec_size || !row_crosses_register(&src, inst->exec_size),
            "a row cannot cross a register boundary");
    return NULL;
}

static const char *align1_ternary_rules(const struct gen_inst *inst)
{
    const struct gen_operand *dst = &inst->dst;

    REQUIRE(
        (dst->file == GEN_GRF || is_arf(dst, GEN_ARF_ACC) || is_null(dst)) && !dst->indirect &&
            dst->hstride <= 2 && dst->byte % TERNARY_DST_ALIGNMENT == 0,
        "a three-source destination is direct, starts at a multiple of 8 bytes, and has a stride of 1 or 2");
    REQUIRE(inst->src[0].file != GEN_IMM || inst->src[2].file != GEN_IMM,
            "only one source can be an immediate");
    REQUIRE_RULES(destination_rules(inst));
    for (unsigned i = 0; i < ARRAY_SIZE(inst->src); i++)
        REQUIRE_RULES(align1_source_rules(inst, i));
    return NULL;
}

const char *gen_region_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;

    if (is_align1_ternary(alu->device, inst))
        return align1_ternary_rules(inst);
    if (is_align16(alu->device, inst))
        REQUIRE_RULES(align16_rules(alu));
    REQUIRE_RULES(destination_rules(inst));
    for (unsigned i = 0; i < alu->sources; i++)
        if (inst->src[i].file != GEN_IMM)
            REQUIRE_RULES(source_rules(inst, &inst->src[i]));
    return NULL;
}

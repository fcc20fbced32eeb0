/* The rules that only Gen7 has. Sources: the Ivy Bridge manual, volume 4 part 3, and Mesa's brw_eu_validate.c
 * and get_fpu_lowered_simd_width.
 *
 * An instruction whose destination spans two registers runs as two. The second adds one to each register's
 * number, and eight to its channels, or four for doubles. Most of the rules for regions follow from that. */
#include "hw/isa/rules.h"
#include "hw/isa/spelling.h"

enum { HALF_CHANNELS = 8, HALF_DOUBLE_CHANNELS = 4, MASK_CHANNELS = 16 };

static unsigned destination_bytes(const struct gen_inst *inst)
{
    return inst->exec_size * destination_stride(&inst->dst) * element_size(&inst->dst);
}

static bool uses_channel_bits(const struct gen_inst *inst)
{
    return !inst->no_mask || inst->pred || writes_flag(inst);
}

static const char *register_rules(const struct gen_device *device, const struct gen_operand *operand,
                                  unsigned last_byte)
{
    REQUIRE(!operand->indirect || operand->address < device->address_registers,
            "this chip has only a0.0 to a0.7");
    if (operand->file != GEN_ARF)
        return NULL;
    REQUIRE(!is_arf(operand, GEN_ARF_ADDRESS) || last_byte < device->address_registers * sizeof(uint16_t),
            "this chip has only a0.0 to a0.7");
    REQUIRE(!is_arf(operand, GEN_ARF_MESSAGE) && !is_arf(operand, GEN_ARF_STACK) &&
                !is_arf(operand, GEN_ARF_FLOW) && !is_arf(operand, GEN_ARF_DEBUG) &&
                operand->nr != GEN_ARF_STATE + 1,
            "this chip does not have this register");
    return NULL;
}

static const char *half_rules(const struct gen_inst *inst)
{
    const struct gen_operand *dst = &inst->dst, *src = &inst->src[0];

    REQUIRE(inst->op == GEN_MOV && (dst->type == GEN_F || src->type == GEN_F) && src->file == GEN_GRF &&
                dst->file == GEN_GRF && !inst->acc_write,
            "this chip only converts halves, from and to floats in general registers");
    REQUIRE(dst->type == GEN_F || dst->hstride == 2, "this chip writes halves with a stride of 2");
    return NULL;
}

static const char *paired_source_rules(const struct gen_inst *inst, const struct gen_operand *src)
{
    unsigned stride = src->width == 1 ? src->vstride : src->hstride;
    bool has_packed_rows = src->type == GEN_DF && src->hstride == 1;

    REQUIRE(src->file == GEN_GRF && !src->indirect && element_size(src) >= sizeof(float),
            "on this chip an operation on doubles reads dwords or doubles of direct general registers");
    REQUIRE((has_packed_rows || has_stride(src, inst->exec_size, stride)) && src->vstride <= MAX_WIDTH,
            "on this chip an operation on doubles has no such region");
    REQUIRE(src->type != GEN_DF || !is_scalar(src) || destination_bytes(inst) <= GEN_GRF_BYTES,
            "on this chip a scalar double cannot go to two registers");
    return NULL;
}

static const char *paired_double_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    const struct gen_operand *dst = &inst->dst;
    bool is_ternary = form_of(inst) == GEN_FORM_TERNARY;

    REQUIRE(inst->exec_size <= HALF_DOUBLE_CHANNELS || !uses_channel_bits(inst),
            "on this chip only four doubles at a time obey the mask and the flags");
    REQUIRE(!is_ternary || inst->exec_size == HALF_DOUBLE_CHANNELS,
            "on this chip a three-source instruction takes just four doubles");
    REQUIRE(!dst->indirect && element_size(dst) >= sizeof(float) &&
                destination_stride(dst) * element_size(dst) == sizeof(double),
            "on this chip an operation on doubles writes one direct double or dword to each qword");
    for (unsigned i = 0; i < alu->sources; i++)
        if (inst->src[i].file != GEN_IMM)
            REQUIRE_RULES(paired_source_rules(inst, &inst->src[i]));
    return NULL;
}

static const char *halved_source_rules(const struct gen_inst *inst, const struct gen_operand *src)
{
    const struct gen_operand *dst = &inst->dst;

    if (src->file != GEN_GRF || is_scalar(src))
        return NULL;
    REQUIRE(!src->indirect, "on this chip an indirect source goes to one register");
    if (spans_two_registers(src, inst->exec_size)) {
        REQUIRE(is_read_evenly(inst, src) &&
                    source_byte(src, inst->exec_size / 2) == (unsigned)src->byte + GEN_GRF_BYTES,
                "on this chip the halves of a source lie alike in two registers");
        return NULL;
    }

    bool widens_words = element_size(src) == sizeof(uint16_t) && has_stride(src, inst->exec_size, 1) &&
                        element_size(dst) == sizeof(uint32_t) && dst->hstride == 1;
    REQUIRE(
        widens_words,
        "on this chip results in two registers come from two, from a scalar, or as dwords from packed words");
    return NULL;
}

static const char *halved_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    unsigned half = alu->type_size == sizeof(double) ? HALF_DOUBLE_CHANNELS : HALF_CHANNELS;

    REQUIRE(inst->exec_size == 2 * half || !uses_channel_bits(inst),
            "on this chip the mask and the flags need eight results in each register, or four from doubles");
    for (unsigned i = 0; i < alu->sources; i++)
        REQUIRE_RULES(halved_source_rules(inst, &inst->src[i]));
    return NULL;
}

static const char *region_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    const struct gen_operand *dst = &inst->dst, *first = &inst->src[0];
    unsigned last = inst->exec_size - 1;

    REQUIRE(inst->exec_size <= MASK_CHANNELS || (!uses_channel_bits(inst) && inst->op != GEN_SEL),
            "on this chip 32 channels use neither the mask nor a flag");
    REQUIRE(element_size(dst) != sizeof(uint16_t) || dst->byte % alu->type_size == 0,
            "on this chip a word cannot go to the upper half of its channel");
    REQUIRE(!dst->indirect || destination_bytes(inst) <= GEN_GRF_BYTES,
            "on this chip an indirect destination is one register");
    REQUIRE(first->file == GEN_IMM || first->vstride != GEN_VXH ||
                first->address + inst->exec_size / first->width <= alu->device->address_registers,
            "the rows need more address registers than there are");
    REQUIRE_RULES(register_rules(alu->device, dst, destination_byte(dst, last)));
    for (const struct gen_operand *src = inst->src; src < inst->src + alu->sources; src++)
        if (src->file != GEN_IMM)
            REQUIRE_RULES(register_rules(alu->device, src, source_byte(src, last)));
    if (dst->file == GEN_GRF && !dst->indirect && destination_byte(dst, last) >= GEN_GRF_BYTES)
        return halved_rules(alu);
    return NULL;
}

static const char *accumulator_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    bool is_named = is_arf(&inst->dst, GEN_ARF_ACC) || is_arf(&inst->src[0], GEN_ARF_ACC);
    bool is_implied = inst->acc_write || has_property(inst, GEN_OP_READS_ACC);

    REQUIRE(inst->acc_write || (inst->op != GEN_MACH && inst->op != GEN_ADDC && inst->op != GEN_SUBB),
            "on this chip mach, addc and subb must write the accumulator");
    REQUIRE(!is_arf(&inst->src[0], GEN_ARF_ACC) ||
                (inst->op != GEN_MUL && !has_property(inst, GEN_OP_READS_ACC)),
            "on this chip a factor cannot be the accumulator");
    if (!alu->device->needs_first_accumulator)
        return NULL;
    REQUIRE(!is_implied || gen_types[inst->dst.type].is_float || inst->first_channel < HALF_CHANNELS,
            "on this chip only the first eight channels have an implied accumulator of integers");
    REQUIRE(!is_named || inst->exec_size * alu->type_size <= GEN_GRF_BYTES,
            "on this chip a named accumulator is one register");
    return NULL;
}

static const char *comparison_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;

    REQUIRE(!is_null(&inst->dst) || inst->thread_control == GEN_THREAD_SWITCH ||
                !alu->device->needs_compare_switch,
            "on this chip a comparison without a destination needs a thread switch");
    if (alu->device->needs_narrow_compares && inst->exec_size > HALF_CHANNELS &&
        alu->type_size == sizeof(uint32_t))
        REQUIRE(is_null(&inst->dst) && inst->dst.type == GEN_D,
                "on this chip a comparison of 16 dwords has a null destination of type d");
    return NULL;
}

static const char *opcode_rules(const struct alu_inst *alu)
{
    const struct gen_device *device = alu->device;
    const struct gen_inst *inst = alu->inst;

    REQUIRE(inst->op != GEN_CSEL && inst->op != GEN_SMOV, "this chip does not have this operation");
    REQUIRE(form_of(inst) != GEN_FORM_TERNARY || inst->exec_size <= HALF_CHANNELS || device->has_wide_ternary,
            "on this chip a three-source instruction has at most 8 channels");
    REQUIRE((inst->op != GEN_BFI1 && inst->op != GEN_BFI2) || inst->exec_size <= HALF_CHANNELS ||
                !device->needs_narrow_insertion,
            "on this chip bfi1 and bfi2 have at most 8 channels");
    for (const struct gen_operand *src = inst->src; src < inst->src + alu->sources; src++) {
        if (src->file == GEN_IMM) {
            REQUIRE(inst->op != GEN_MATH || device->has_math_immediates,
                    "on this chip math takes no immediate");
            REQUIRE(src->type != GEN_DF || (device->has_dim && inst->op == GEN_MOV &&
                                            inst->dst.type == GEN_DF && !uses_flag(inst)),
                    "on this chip an immediate double is at most moved, without a flag");
        }
        REQUIRE(!src->negate || !has_property(inst, GEN_OP_LOGIC) || device->has_logic_inversion,
                "on this chip a logic instruction cannot invert a source");
    }
    return inst->op == GEN_CMP || inst->op == GEN_CMPN ? comparison_rules(alu) : NULL;
}

const char *gen7_alu_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;

    if (inst->dst.type == GEN_HF || alu->source_types & TYPE_BIT(GEN_HF))
        REQUIRE_RULES(half_rules(inst));
    if (alu->device->counts_double_halves && has_double_operand(inst))
        REQUIRE_RULES(paired_double_rules(alu));
    REQUIRE_RULES(opcode_rules(alu));
    REQUIRE_RULES(accumulator_rules(alu));
    return region_rules(alu);
}

const char *gen7_branch_rules(const struct gen_device *device, const struct gen_inst *inst)
{
    REQUIRE(inst->op != GEN_GOTO && inst->op != GEN_JOIN && !inst->branch_control,
            "this chip has no goto, join or branch control");
    if (inst->op == GEN_JMPI) {
        REQUIRE(!device->has_short_jmpi || !inst->pred || gen7_is_near((int64_t)inst->jip - GEN_INST_BYTES),
                "on this chip a jmpi with a predicate reaches at most 256 KiB");
        return NULL;
    }
    REQUIRE(form_of(inst) == GEN_FORM_BRANCH && inst->op != GEN_BRC && inst->op != GEN_BRD,
            "no driver shows how calls, brc and brd work on this chip");
    REQUIRE(gen7_is_near(inst->jip) && gen7_is_near(inst->uip),
            "on this chip a branch reaches at most 256 KiB");
    return NULL;
}

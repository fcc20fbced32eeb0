/* The rules that only some chips have. Sources: IGC's HWConformity.cpp, and Mesa's brw_eu_validate.c. */
#include "hw/isa/rules.h"

enum { OWORD_BYTES = 16, QWORD_BYTES = 8 };

static const char *feature_rules(const struct alu_inst *alu)
{
    const struct gen_device *device = alu->device;
    const struct gen_inst *inst = alu->inst;
    unsigned types = alu->source_types | TYPE_BIT(inst->dst.type);

    REQUIRE(device->has_int64 || !(types & (TYPE_BIT(GEN_Q) | TYPE_BIT(GEN_UQ))),
            "this chip has no 64-bit integers");
    REQUIRE(device->has_doubles || !(types & TYPE_BIT(GEN_DF)), "this chip has no doubles");
    REQUIRE(device->has_mixed_float || !alu->mixed_float || inst->op == GEN_MOV,
            "this chip mixes floats and halves only in a mov");
    REQUIRE(device->has_half_math || inst->op != GEN_MATH || !(types & TYPE_BIT(GEN_HF)),
            "this chip has no half-precision math");
    REQUIRE((device->has_math_macros || !is_macro(inst)) &&
                (device->has_align16 || (inst->op != GEN_LRP && inst->op != GEN_MOVI)) &&
                (device->has_rotate || (inst->op != GEN_ROL && inst->op != GEN_ROR)),
            "this chip does not have this operation");
    for (unsigned i = 1; i < alu->sources; i++)
        REQUIRE(device->has_byte_src1 || element_size(&inst->src[i]) > 1,
                "on this chip only the first source can be a byte");
    return NULL;
}

static bool is_plain_register(const struct gen_operand *operand)
{
    return !operand->indirect && (operand->file != GEN_ARF || is_null(operand));
}

/* The Atom's 64-bit unit also does its dword products. It has no crossbar between channels. */
static const char *strict_qword_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    const struct gen_operand *dst = &inst->dst;
    unsigned step = destination_stride(dst) * element_size(dst);

    REQUIRE(is_plain_register(dst) && !inst->acc_write && !has_property(inst, GEN_OP_READS_ACC) &&
                !inst->no_dd_check && !inst->no_dd_clear,
            "on this chip a 64-bit operation writes a direct general register, without dependency control");
    for (const struct gen_operand *src = inst->src; src < inst->src + alu->sources; src++) {
        if (src->file == GEN_IMM)
            continue;
        REQUIRE(is_plain_register(src), "on this chip a 64-bit operation reads direct general registers");
        if (is_scalar(src) || is_align16(alu->device, inst))
            continue;
        REQUIRE(step % QWORD_BYTES == 0 && has_stride(src, inst->exec_size, step / element_size(src)) &&
                    (is_null(dst) || src->byte / QWORD_BYTES == dst->byte / QWORD_BYTES),
                "on this chip each channel of a 64-bit operation keeps to one qword of the register");
    }
    return NULL;
}

static const char *even_write_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    const struct gen_operand *dst = &inst->dst;

    if (dst->file != GEN_GRF || dst->indirect)
        return NULL;
    REQUIRE(divides_evenly(inst, GEN_GRF_BYTES),
            "on this chip the results must be split evenly between two registers");
    if (destination_byte(dst, inst->exec_size - 1) >= GEN_GRF_BYTES)
        return NULL;
    for (unsigned i = 0; i < alu->sources; i++)
        REQUIRE(!spans_two_registers(&inst->src[i], inst->exec_size) || divides_evenly(inst, OWORD_BYTES),
                "on this chip the results from two registers go to one oword, or evenly to two");
    return NULL;
}

const char *gen_chip_rules(const struct alu_inst *alu)
{
    const struct gen_device *device = alu->device;
    const struct gen_inst *inst = alu->inst;

    REQUIRE_RULES(feature_rules(alu));
    if (has_gen7_encoding(device))
        REQUIRE_RULES(gen7_alu_rules(alu));
    if (device->has_strict_qwords) {
        if (alu->type_size == QWORD_BYTES || element_size(&inst->dst) == QWORD_BYTES ||
            is_dword_multiply(inst))
            return strict_qword_rules(alu);
    } else {
        REQUIRE(device->has_dword_multiply || !is_dword_multiply(inst) ||
                    (device->has_short_multiply && is_arf(&inst->dst, GEN_ARF_ACC)),
                "this chip cannot multiply two dwords");
    }
    return device->needs_even_writes ? even_write_rules(alu) : NULL;
}

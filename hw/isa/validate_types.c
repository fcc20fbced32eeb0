/* The rules about operand types, and about where a conversion puts its result. */
#include "hw/isa/rules.h"

enum {
    BYTES = TYPE_BIT(GEN_UB) | TYPE_BIT(GEN_B),
    WORDS = TYPE_BIT(GEN_UW) | TYPE_BIT(GEN_W) | TYPE_BIT(GEN_UV) | TYPE_BIT(GEN_V),
    DWORDS = TYPE_BIT(GEN_UD) | TYPE_BIT(GEN_D),
    QWORDS = TYPE_BIT(GEN_UQ) | TYPE_BIT(GEN_Q),
    HALF = TYPE_BIT(GEN_HF),
    FLOAT = TYPE_BIT(GEN_F) | TYPE_BIT(GEN_VF),
    DOUBLE = TYPE_BIT(GEN_DF),
    UD = TYPE_BIT(GEN_UD),
    D = TYPE_BIT(GEN_D),

    NARROW = BYTES | WORDS | DWORDS,
    WIDE = WORDS | DWORDS | QWORDS,
    SHORT_REAL = HALF | FLOAT,
};

/* The destination is one of `dst`, and every source one of `src`. */
struct signature {
    uint16_t dst, src;
};

#define SAME(types) {types, types}
#define WIDE_INTEGERS {WIDE, WIDE | BYTES}
#define REALS SAME(SHORT_REAL), SAME(DOUBLE)

/* A move cannot convert between a 64-bit type and a byte or a half, and only a move converts from a float.
 * Each list ends with zeros. */
static const struct signature types_NONE[1];
static const struct signature types_MOVE[] = {SAME(NARROW | SHORT_REAL), SAME(WIDE | FLOAT | DOUBLE), {0}};
static const struct signature types_SCATTER[] = {SAME(NARROW | SHORT_REAL | QWORDS | DOUBLE), {0}};
static const struct signature types_SELECT[] = {SAME(NARROW), WIDE_INTEGERS, REALS, {0}};
static const struct signature types_SUM[] = {{NARROW | SHORT_REAL, NARROW}, WIDE_INTEGERS, REALS, {0}};
static const struct signature types_PRODUCT[] = {SAME(NARROW), {QWORDS, NARROW}, REALS, {0}};
static const struct signature types_MAC[] = {SAME(NARROW), REALS, {0}};
static const struct signature types_INTEGER[] = {SAME(NARROW), WIDE_INTEGERS, {0}};
static const struct signature types_NARROW[] = {SAME(NARROW), {0}};
static const struct signature types_DWORD[] = {SAME(DWORDS), {0}};
static const struct signature types_UNSIGNED[] = {SAME(UD), {0}};
static const struct signature types_CARRY[] = {{UD, NARROW}, {0}};
static const struct signature types_SCAN[] = {{UD, DWORDS}, {0}};
static const struct signature types_COUNT[] = {{UD, UD | TYPE_BIT(GEN_UW) | TYPE_BIT(GEN_UB)}, {0}};
static const struct signature types_FLOAT[] = {SAME(FLOAT), {0}};
static const struct signature types_REAL[] = {REALS, {0}};
static const struct signature types_MAD[] = {REALS, {WORDS | DWORDS, NARROW}, {0}};
static const struct signature types_ROTATE[] = {SAME(WORDS | DWORDS), {0}};
static const struct signature types_MATH[] = {REALS, SAME(D), {DWORDS, UD}, {0}};

#define OPCODE_SIGNATURES(id, name, code, form, sources, types, properties) [GEN_##id] = types_##types,
static const struct signature *const signatures[GEN_OPCODE_COUNT] = {GEN_OPCODES(OPCODE_SIGNATURES)};

static bool has_signature(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;

    /* As the rules for Ivy Bridge's comparisons ask. */
    if (alu->device->needs_narrow_compares && (inst->op == GEN_CMP || inst->op == GEN_CMPN) &&
        is_null(&inst->dst) && inst->dst.type == GEN_D && !(alu->source_types & ~FLOAT))
        return true;
    for (const struct signature *signature = signatures[alu->inst->op]; signature->dst; signature++)
        if (signature->dst & TYPE_BIT(alu->inst->dst.type) && !(alu->source_types & ~signature->src))
            return true;
    return false;
}

static bool is_raw_byte_move(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;

    return inst->op == GEN_MOV && alu->source_types & BYTES && !inst->saturate &&
           !has_modifier(&inst->src[0]);
}

static const char *mixed_float_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    const struct gen_operand *dst = &inst->dst;
    unsigned stride = destination_stride(dst);

    REQUIRE(!inst->src[0].indirect && !(alu->sources > 1 && inst->src[1].indirect),
            "mixed precision takes no indirect source");
    REQUIRE(inst->exec_size <= 8 || (dst->type == GEN_HF && stride > 1),
            "mixed precision is limited to 8 channels, unless it writes strided halves");
    if (dst->type != GEN_HF || inst->exec_size == 1)
        return NULL;
    REQUIRE(stride > 1 || dst->byte % 16 == 0,
            "mixed precision writes halves with a stride, or packed from a multiple of 16 bytes");
    REQUIRE(stride == 2 || !(is_arf(&inst->src[0], GEN_ARF_ACC) || has_property(inst, GEN_OP_READS_ACC)),
            "mixed precision from the accumulator writes halves with a stride of 2");
    return NULL;
}

/* Each result leaves the ALU in its own channel, which is as wide as the widest source. */
static const char *destination_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    const struct gen_operand *dst = &inst->dst;
    unsigned size = element_size(dst), step = size * destination_stride(dst);
    bool single = inst->exec_size == 1;

    if (inst->op != GEN_SMOV &&
        (dst->type == GEN_HF ? alu->source_types & NARROW
                             : alu->source_types & HALF && TYPE_BIT(dst->type) & NARROW)) {
        REQUIRE((single || step == 4) && dst->byte % 4 == 0,
                "a conversion between integer and half writes one element to each dword");
        return NULL;
    }
    if (size >= alu->type_size || (size == 1 && is_raw_byte_move(alu)))
        return NULL;
    REQUIRE(single || step >= alu->type_size,
            "a destination narrower than the operation needs a stride of at least the ratio of their sizes");
    /* A byte or a word may also go to the second lowest position. */
    REQUIRE(dst->byte % alu->type_size <= (size < 4 ? size : 0),
            "a destination narrower than the operation must be aligned to the operation's type");
    return NULL;
}

static const char *packed_immediate_rules(const struct gen_inst *inst, const struct gen_operand *immediate)
{
    unsigned step = element_size(&inst->dst) * destination_stride(&inst->dst);

    REQUIRE(inst->dst.byte % 16 == 0, "a packed immediate needs a destination at a multiple of 16 bytes");
    REQUIRE(immediate->type != GEN_VF || step == 4,
            "a packed float immediate writes one element to each dword");
    /* Each nibble belongs to a word of the destination, so with a stride of a dword every other one is
     * skipped. */
    REQUIRE(immediate->type == GEN_VF || step == 2 || (step == 4 && inst->exec_size <= 4),
            "a packed integer immediate fills words, or at most four dwords");
    return NULL;
}

const char *gen_type_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    const struct gen_operand *last = &inst->src[alu->sources - 1];

    REQUIRE(has_signature(alu), "this opcode does not take this combination of types");
    /* IGC scatters one qword with 16 channels. */
    REQUIRE(inst->exec_size * MAX(element_size(&inst->dst), alu->type_size) <= GEN_MAX_OPERAND_BYTES ||
                (inst->op == GEN_SMOV && is_scalar(inst->src)),
            "the execution size times the widest type cannot exceed two registers");
    REQUIRE(inst->op != GEN_MAC || !(alu->source_types & DWORDS), "mac multiplies no dwords");
    if (inst->op == GEN_MAD && !gen_types[inst->dst.type].is_float)
        REQUIRE(!alu->device->has_align16 && element_size(last) == 2,
                "an integer mad needs Align1, and a word as its last factor");
    if (inst->op == GEN_ROL || inst->op == GEN_ROR)
        REQUIRE(element_size(&inst->dst) == element_size(&inst->src[0]), "a rotation keeps its size");
    if (is_packed_immediate(last->type))
        REQUIRE_RULES(packed_immediate_rules(inst, last));

    /* Before there was half-precision math, a conversion was like any other. */
    return alu->mixed_float && alu->device->has_half_math ? mixed_float_rules(alu) : destination_rules(alu);
}

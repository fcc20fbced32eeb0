/* The rules about controls, operand kinds and single opcodes. */
#include "hw/isa/rules.h"

enum { FLAG_SUBREGISTERS = 4, FLAG_SUBREGISTER_BITS = 16, DWORD_ACCUMULATOR_CHANNELS = 8 };

static bool is_first_channel(const struct gen_inst *inst)
{
    return inst->exec_size == 1 && inst->first_channel == 0;
}

static const char *control_rules(const struct gen_inst *inst)
{
    unsigned end_channel = inst->first_channel + inst->exec_size;

    REQUIRE(has_known_controls(inst), "a predicate, condition or function is not defined");
    REQUIRE(is_pow2(inst->exec_size) && inst->exec_size <= MAX_EXEC_SIZE,
            "the execution size must be a power of two up to 32");
    REQUIRE(inst->first_channel % MAX(inst->exec_size, CHANNEL_GROUP_SIZE) == 0 &&
                end_channel <= MAX_EXEC_SIZE,
            "the first channel must be a multiple of 4 and of the execution size, below 32");
    REQUIRE(!inst->pred || !has_property(inst, GEN_OP_NO_PRED), "this opcode cannot be predicated");
    REQUIRE(inst->pred || !inst->pred_inverse, "only a predicate can be inverted");
    REQUIRE(!inst->cond || has_property(inst, GEN_OP_COND), "this opcode takes no conditional modifier");
    REQUIRE(!inst->saturate || has_property(inst, GEN_OP_SAT), "this opcode cannot saturate");
    REQUIRE(!inst->branch_control || has_property(inst, GEN_OP_BRANCH_CTRL),
            "this opcode has no branch control");
    REQUIRE(!(inst->acc_write || inst->no_dd_check || inst->no_dd_clear) ||
                !(is_send(inst) || is_branch(inst)),
            "only arithmetic has accumulator and dependency control");
    if (uses_flag(inst)) {
        REQUIRE(inst->flag < FLAG_SUBREGISTERS, "the flag register does not exist");
        REQUIRE(inst->flag % 2 == 0 || (end_channel <= FLAG_SUBREGISTER_BITS && inst->pred < GEN_PRED_ANY32H),
                "the upper half of a flag register has only 16 channels");
    }
    return NULL;
}

static const char *register_rules(const struct gen_device *device, const struct gen_inst *inst,
                                  const struct gen_operand *operand)
{
    const struct arf_info *arf = &gen_arfs[operand->nr >> 4];

    REQUIRE(!is_packed_immediate(operand->type), "only an immediate can have a packed vector type");
    REQUIRE(operand->mme <= (is_macro(inst) ? GEN_MME7 : GEN_NO_MME),
            "only madm, invm and rsqtm name a macro accumulator, from mme0 to mme7");
    if (operand->indirect) {
        REQUIRE(operand->file == GEN_GRF, "only general registers can be addressed indirectly");
        REQUIRE(operand->address < ADDRESS_REGISTERS &&
                    operand->address_offset == sign_extend(operand->address_offset, ADDRESS_OFFSET_BITS),
                "an indirect operand is a0.0 to a0.15 plus -512 to 511");
        return NULL;
    }
    REQUIRE(operand->byte < GEN_GRF_BYTES && !(operand->byte & (element_size(operand) - 1)),
            "an operand must start within its register, aligned to its type");
    if (operand->file == GEN_GRF) {
        REQUIRE(operand->nr < GEN_GRF_COUNT, "the register does not exist");
        return NULL;
    }
    REQUIRE(operand->file == GEN_ARF && arf->name && (operand->nr & 0xf) < MAX(arf->count, 1) &&
                (is_null(operand) || operand->byte < MAX(arf->bytes, 1)),
            "the register does not exist");
    REQUIRE(element_size(operand) >= arf->granule, "the register cannot be accessed in so small a type");

    bool writes_state = is_arf(operand, GEN_ARF_STATE) && operand == &inst->dst;
    if (is_arf(operand, GEN_ARF_CONTROL) || (writes_state && !sets_local_offset(device, inst)))
        REQUIRE(inst->thread_control == GEN_THREAD_SWITCH, "using cr0 or writing sr0 needs a thread switch");
    return NULL;
}

static const char *source_rules(const struct alu_inst *alu, unsigned index)
{
    const struct gen_inst *inst = alu->inst;
    const struct gen_operand *src = &inst->src[index];
    bool is_ternary = is_align1_ternary(alu->device, inst);

    if (src->file == GEN_IMM) {
        REQUIRE(index == alu->sources - 1 || (is_ternary && index == 0),
                "only the last source can be an immediate");
        REQUIRE(element_size(src) > 1, "there are no byte immediates");
        REQUIRE(element_size(src) < 8 || alu->sources == 1, "a 64-bit immediate must be the only source");
        REQUIRE(!has_modifier(src), "an immediate takes no modifier");
        return NULL;
    }
    REQUIRE(!is_null(src), "a source cannot be the null register");
    if (is_ternary)
        REQUIRE(src->file != GEN_ARF || (index == 1 && is_arf(src, GEN_ARF_ACC)),
                "only the second of three sources can be the accumulator");
    else
        REQUIRE(src->file != GEN_ARF || index == 0, "only the first source can be an architecture register");
    REQUIRE(!has_modifier(src) || has_property(inst, GEN_OP_MODS), "this opcode takes no source modifier");
    REQUIRE(!src->abs || !has_property(inst, GEN_OP_LOGIC), "a logic instruction takes no absolute value");
    return register_rules(alu->device, inst, src);
}

static const char *accumulator_operand_rules(const struct gen_inst *inst, const struct gen_operand *acc)
{
    const struct type_info *type = &gen_types[acc->type];

    REQUIRE(type->is_float || type->size == 2 || type->size == 4,
            "the accumulator holds no bytes and no 64-bit integers");
    REQUIRE(acc->type == GEN_F || acc->type == GEN_DF ||
                (acc->nr == GEN_ARF_ACC && inst->exec_size * type->size <= GEN_GRF_BYTES),
            "integers and halves fit only in acc0");
    return NULL;
}

static const char *accumulator_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    const struct gen_operand *dst = &inst->dst, *src = &inst->src[is_align1_ternary(alu->device, inst)];
    bool dwords = alu->source_types & (TYPE_BIT(GEN_D) | TYPE_BIT(GEN_UD));

    if (is_arf(src, GEN_ARF_ACC))
        REQUIRE_RULES(accumulator_operand_rules(inst, src));
    if (is_arf(dst, GEN_ARF_ACC)) {
        REQUIRE_RULES(accumulator_operand_rules(inst, dst));
        REQUIRE(!is_arf(src, GEN_ARF_ACC) || src->nr == dst->nr,
                "an instruction can name only one accumulator");
        /* Workaround 0719. */
        REQUIRE(element_size(dst) != 2 || dst->hstride != 2 || dst->byte % 4 == 0,
                "the odd words of the accumulator cannot be written alone");
    }
    if (dwords && (inst->acc_write || has_property(inst, GEN_OP_READS_ACC)))
        REQUIRE(inst->exec_size <= DWORD_ACCUMULATOR_CHANNELS, "the accumulator has only 8 dword channels");
    return NULL;
}

static const char *multiply_rules(const struct gen_device *device, const struct gen_inst *inst)
{
    const struct gen_operand *src = inst->src;
    bool to_accumulator = is_arf(&inst->dst, GEN_ARF_ACC);

    if (gen_types[src[0].type].is_float || (element_size(&src[0]) < 4 && element_size(&src[1]) < 4))
        return NULL;
    REQUIRE(element_size(&src[0]) == 4, "the dword factor must be the first source");
    /* Workaround 0236. */
    REQUIRE(!has_modifier(&src[1]) || !(inst->op == GEN_MACH || to_accumulator),
            "the second source of mul and mach takes no modifier when they work as a pair");
    if (inst->op == GEN_MUL) {
        REQUIRE(element_size(&inst->dst) == 8 || !(inst->saturate || inst->cond),
                "a truncated dword product cannot saturate or set a flag");
        REQUIRE(!to_accumulator || element_size(&src[1]) < 4 || device->has_short_multiply,
                "the accumulator takes only a dword times a word");
    }
    return NULL;
}

static const char *math_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;
    const struct gen_operand *dst = &inst->dst;
    bool integer = gen_math_functions[inst->math].is_integer;

    REQUIRE(dst->file == GEN_GRF && !dst->indirect && !inst->acc_write,
            "math writes a direct general register");
    REQUIRE(integer != gen_types[dst->type].is_float, "the math function does not take this type");
    REQUIRE(is_macro(inst) ? !(alu->source_types & TYPE_BIT(GEN_HF)) : dst->type != GEN_DF,
            "the math function does not take this precision");
    REQUIRE(inst->exec_size <= 8 || !(integer || alu->source_types & TYPE_BIT(GEN_HF)),
            "integer division and half-precision math are limited to 8 channels");
    for (const struct gen_operand *src = inst->src; src < inst->src + alu->sources; src++) {
        REQUIRE(src->file != GEN_ARF && !src->indirect, "math reads direct general registers and immediates");
        /* Workaround 0270. */
        REQUIRE(!integer || !has_modifier(src), "integer division takes no source modifier");
        if (src->file == GEN_IMM || is_scalar(src))
            continue;
        if (alu->mixed_float)
            REQUIRE(src->type != GEN_HF || has_stride(src, inst->exec_size, 2),
                    "mixed-precision math reads its halves with a stride of 2");
        else
            REQUIRE(has_stride(src, inst->exec_size, dst->hstride) && src->byte == dst->byte,
                    "a math source must be scalar, or have the stride and offset of the destination");
    }
    return NULL;
}

static const char *opcode_rules(const struct alu_inst *alu)
{
    const struct gen_inst *inst = alu->inst;

    switch (inst->op) {
    case GEN_CMP:
    case GEN_CMPN:
    case GEN_CSEL:
        REQUIRE(inst->cond, "a comparison needs a conditional modifier");
        return NULL;
    case GEN_SEL:
        REQUIRE(!inst->cond != !inst->pred, "sel needs either a predicate or a conditional modifier");
        return NULL;
    case GEN_MUL:
    case GEN_MACH:
        return multiply_rules(alu->device, inst);
    case GEN_MATH:
        return math_rules(alu);
    case GEN_MOVI:
        REQUIRE(inst->src[0].indirect, "movi needs an indirect source");
        return NULL;
    case GEN_WAIT:
        REQUIRE(is_arf(&inst->src[0], GEN_ARF_NOTIFY) && is_first_channel(inst),
                "wait reads one notification register");
        return NULL;
    default:
        return NULL;
    }
}

static const char *alu_rules(const struct gen_device *device, const struct gen_inst *inst)
{
    /* Bytes are computed as words. */
    struct alu_inst alu = {.device = device, .inst = inst, .sources = gen_source_count(inst), .type_size = 2};
    const unsigned mixed = TYPE_BIT(GEN_F) | TYPE_BIT(GEN_HF);

    REQUIRE(inst->dst.file != GEN_IMM && !has_modifier(&inst->dst),
            "the destination must be a plain register");
    REQUIRE_RULES(register_rules(device, inst, &inst->dst));
    for (unsigned i = 0; i < alu.sources; i++) {
        REQUIRE_RULES(source_rules(&alu, i));
        alu.source_types |= TYPE_BIT(inst->src[i].type);
        alu.type_size = MAX(alu.type_size, element_size(&inst->src[i]));
    }
    alu.mixed_float = ((alu.source_types | TYPE_BIT(inst->dst.type)) & mixed) == mixed;

    REQUIRE_RULES(gen_type_rules(&alu));
    REQUIRE_RULES(gen_region_rules(&alu));
    REQUIRE_RULES(gen_chip_rules(&alu));
    REQUIRE_RULES(accumulator_rules(&alu));
    return opcode_rules(&alu);
}

static bool is_address_register(const struct gen_device *device, const struct gen_inst *inst,
                                const struct gen_operand *operand)
{
    return operand->file == GEN_GRF && (operand->type == GEN_D || operand->type == GEN_UD) &&
           !register_rules(device, inst, operand);
}

static const char *branch_rules(const struct gen_device *device, const struct gen_inst *inst)
{
    REQUIRE(inst->jip % GEN_COMPACT_BYTES == 0 && inst->uip % GEN_COMPACT_BYTES == 0,
            "a branch distance must be a multiple of 8 bytes");
    REQUIRE(inst->op != GEN_JMPI || (is_first_channel(inst) && inst->no_mask),
            "jmpi runs on the first channel, regardless of the mask");
    REQUIRE(!is_call(inst) || is_address_register(device, inst, &inst->dst),
            "a call keeps its return address in dwords of a general register");
    REQUIRE(!(inst->op == GEN_RET || gen_source_count(inst)) ||
                is_address_register(device, inst, &inst->src[0]),
            "a computed target is a dword of a general register");
    return has_gen7_encoding(device) ? gen7_branch_rules(device, inst) : NULL;
}

const char *gen_validate(const struct gen_device *device, const struct gen_inst *inst)
{
    REQUIRE(inst->op != GEN_ILLEGAL && inst->op < GEN_OPCODE_COUNT, "the opcode is illegal");
    if (form_of(inst) == GEN_FORM_BARE) {
        REQUIRE(!uses_flag(inst), "nop cannot use a flag");
        return NULL;
    }
    REQUIRE_RULES(control_rules(inst));
    REQUIRE(inst->thread_control != GEN_THREAD_NO_PREEMPT || device->has_no_preempt,
            "this chip cannot hold off preemption");
    if (is_send(inst))
        return gen_send_rules(device, inst);
    return is_branch(inst) ? branch_rules(device, inst) : alu_rules(device, inst);
}

static bool writes_two_registers(const struct gen_inst *inst)
{
    const struct gen_operand *dst = &inst->dst;

    return !is_send(inst) && !is_branch(inst) && !is_null(dst) &&
           dst->byte + (inst->exec_size - 1) * dst->hstride * element_size(dst) >= GEN_GRF_BYTES;
}

/* A rule of Gen8 and Gen9, for which IGC and Mesa both insert a nop. */
const char *gen_validate_pair(const struct gen_device *device, const struct gen_inst *previous,
                              const struct gen_inst *next)
{
    if (device->needs_nop_after_pow && previous->op == GEN_MATH &&
        (previous->math == GEN_MATH_POW || previous->math == GEN_MATH_FDIV))
        REQUIRE(!writes_two_registers(next), "the instruction after pow or fdiv cannot write two registers");
    return NULL;
}

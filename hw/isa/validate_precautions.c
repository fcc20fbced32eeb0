/* The rules that the compiler is held to, and the simulator is not: each is written in a manual, or followed
 * by Intel's compiler or Mesa, but some code that runs on real chips breaks it. hw/errata.tsv has the
 * sources. */
#include "hw/isa/rules.h"
#include "hw/messages.h"

enum { UNPREEMPTED_REGISTER = 2, OWORD_BYTES = 16 };

static unsigned register_at(const struct gen_operand *operand, unsigned byte)
{
    return operand->nr + byte / GEN_GRF_BYTES;
}

static bool is_direct(const struct gen_operand *operand)
{
    return operand->file == GEN_GRF && !operand->indirect;
}

/* An instruction that spans two registers runs as two halves, one after the other. */
static bool destroys_own_source(const struct gen_inst *inst, const struct gen_operand *src)
{
    const struct gen_operand *dst = &inst->dst;
    unsigned half = inst->exec_size / 2, last = inst->exec_size - 1;
    bool is_halved = destination_byte(dst, last) >= GEN_GRF_BYTES || source_byte(src, last) >= GEN_GRF_BYTES;

    return is_halved && register_at(src, source_byte(src, half)) <= dst->nr &&
           dst->nr <= register_at(src, source_byte(src, last));
}

static bool writes_both_owords_of_one_register(const struct gen_inst *inst)
{
    unsigned last_byte = destination_byte(&inst->dst, inst->exec_size - 1);

    return inst->dst.byte < OWORD_BYTES && last_byte >= OWORD_BYTES && last_byte < GEN_GRF_BYTES;
}

/* An integer is negated at its own width, which shows only in bits of the result above that. */
static bool shows_wrapped_negation(const struct gen_inst *inst, const struct gen_operand *src)
{
    if (!src->negate || gen_types[src->type].is_float || has_property(inst, GEN_OP_LOGIC))
        return false;
    return inst->saturate || inst->cond || gen_types[inst->dst.type].is_float ||
           element_size(&inst->dst) > element_size(src) ||
           (inst->op != GEN_MOV && inst->op != GEN_ADD && inst->op != GEN_SEL);
}

static const char *source_precautions(const struct gen_device *device, const struct gen_inst *inst,
                                      const struct gen_operand *src)
{
    REQUIRE(src->vstride != GEN_VXH || !inst->cond || device->has_vxh_conditions,
            "on this chip a source with an address for each row allows no conditional modifier");
    REQUIRE(device->has_mixed_float || form_of(inst) != GEN_FORM_TERNARY || src->type != GEN_HF ||
                !is_scalar(src) || !device->has_align16,
            "on this chip a three-source instruction cannot replicate a half");
    REQUIRE(!shows_wrapped_negation(inst, src),
            "a negated integer is only moved, chosen or added, at its own width");
    if (!is_direct(src) || !is_direct(&inst->dst) || inst->exec_size == 1)
        return NULL;
    REQUIRE(!device->has_rigid_regions || src != &inst->src[1] || inst->no_mask || is_scalar(src) ||
                spans_two_registers(src, inst->exec_size) ||
                destination_byte(&inst->dst, inst->exec_size - 1) < GEN_GRF_BYTES,
            "on this chip only the first source can be words in one register, for dwords in two");
    REQUIRE(!destroys_own_source(inst, src),
            "the first half of an instruction cannot write a register that the second half reads");
    REQUIRE(!device->needs_even_writes || !writes_both_owords_of_one_register(inst) ||
                is_read_evenly(inst, src),
            "on this chip the results in two owords come evenly from two registers");
    return NULL;
}

static const char *type_precautions(const struct gen_inst *inst, unsigned sources)
{
    const struct gen_operand *dst = &inst->dst;
    unsigned type_size = 0, types = TYPE_BIT(dst->type);

    for (unsigned i = 0; i < sources; i++) {
        type_size = MAX(type_size, element_size(&inst->src[i]));
        types |= TYPE_BIT(inst->src[i].type);
    }
    REQUIRE(inst->op != GEN_SEL || dst->type != GEN_HF || !(types & TYPE_BIT(GEN_F)),
            "sel cannot make halves from floats");

    REQUIRE(!dst->indirect || element_size(dst) >= type_size,
            "an indirect destination may be misaligned, and so cannot be narrower than the operation");

    bool may_fill_dwords = types & TYPE_BIT(GEN_HF);
    if (inst->exec_size > 1 && element_size(dst) < type_size && !may_fill_dwords)
        REQUIRE(destination_stride(dst) * element_size(dst) == type_size,
                "a destination narrower than the operation needs a stride of just the ratio of their sizes");
    return NULL;
}

static const char *alu_precautions(const struct gen_device *device, const struct gen_inst *inst)
{
    unsigned sources = gen_source_count(inst);

    REQUIRE(inst->op != GEN_CSEL || device->has_csel, "this chip has no csel");
    REQUIRE(inst->op != GEN_SMOV && inst->op != GEN_MOVI, "smov and movi have errata");
    REQUIRE(inst->op != GEN_MATH || inst->math != GEN_MATH_IDIV,
            "a quotient and a remainder need an instruction each");
    REQUIRE(!inst->acc_write || element_size(&inst->dst) > 2,
            "16-bit results cannot go to the accumulator implicitly");
    REQUIRE(!inst->no_dd_check && !inst->no_dd_clear, "dependency control hangs if no channel runs");
    REQUIRE(!is_arf(&inst->dst, GEN_ARF_NOTIFY) || device->needs_barrier_reset,
            "on this chip the notification registers are not written");
    REQUIRE(!is_arf(&inst->src[0], GEN_ARF_CE), "the channel enables cannot be read reliably");
    REQUIRE_RULES(type_precautions(inst, sources));
    for (unsigned i = 0; i < sources; i++)
        REQUIRE_RULES(source_precautions(device, inst, &inst->src[i]));
    return NULL;
}

static const char *sampler_precautions(const struct gen_device *device, const struct gen_inst *inst)
{
    bool is_flush = gen_unpack(GEN_SAMPLER_TYPE, inst->desc) == GEN_SAMPLE_CACHE_FLUSH;

    REQUIRE(!inst->pred, "no driver predicates a message to the sampler");
    REQUIRE(gen_unpack(GEN_DESC_HEADER, inst->desc) || !device->needs_sampler_header,
            "on this chip a message to the sampler needs a header");
    REQUIRE(gen_unpack(GEN_DESC_RESPONSE_LENGTH, inst->desc) > 1 || is_flush || !device->needs_long_samples,
            "on this chip the sampler must answer with more than one register");
    return NULL;
}

enum gen_thread_control gen_send_thread_control(const struct gen_device *device, const struct gen_inst *send)
{
    return device->needs_r2_unpreempted && send->src[0].nr == UNPREEMPTED_REGISTER ? GEN_THREAD_NO_PREEMPT
                                                                                   : GEN_THREAD_NORMAL;
}

static const char *send_precautions(const struct gen_device *device, const struct gen_inst *inst)
{
    REQUIRE(is_null(&inst->dst) == !gen_unpack(GEN_DESC_RESPONSE_LENGTH, inst->desc),
            "a send has a destination just if it has a response");
    /* The type goes into the mask of channels that is sent, even that of the null register. */
    REQUIRE(inst->exec_size < 16 || element_size(&inst->dst) == 2,
            "a send on 16 channels has a destination of words");
    REQUIRE(inst->thread_control == gen_send_thread_control(device, inst),
            "a send has no thread control, but on Gen11 one from r2 must hold off preemption");
    REQUIRE((inst->ex_desc & GEN_EX_DESC_SFID) != GEN_SFID_CONSTANT || device->has_data_port_1 ||
                gen_unpack(GEN_DATA_TYPE, inst->desc) != GEN_DATA0_DWORD_READ,
            "on Bay Trail the constant cache hangs at scattered reads");
    return (inst->ex_desc & GEN_EX_DESC_SFID) == GEN_SFID_SAMPLER ? sampler_precautions(device, inst) : NULL;
}

const char *gen_validate_precautions(const struct gen_device *device, const struct gen_inst *inst)
{
    if (is_send(inst))
        return send_precautions(device, inst);
    REQUIRE(!is_call(inst) || !inst->dst.byte, "a call keeps its return address at the start of a register");
    return is_branch(inst) || form_of(inst) == GEN_FORM_BARE ? NULL : alu_precautions(device, inst);
}

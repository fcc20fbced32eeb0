/* Takes an instruction apart into the things that hardware might get wrong separately, each as a line of
 * text. */
#include "hw/isa/rules.h"
#include "hw/messages.h"

static void name_operation(const struct gen_inst *inst, struct text *out)
{
    text_printf(out, "%s", gen_opcodes[inst->op].name);
    if (inst->op == GEN_MATH)
        text_printf(out, ".%s", gen_math_functions[inst->math].name);
}

#define FORM(...)                      \
    do {                               \
        text_printf(out, "control ");  \
        name_operation(inst, out);     \
        text_printf(out, __VA_ARGS__); \
        text_printf(out, "\n");        \
    } while (0)

static void list_controls(const struct gen_inst *inst, struct text *out)
{
    if (inst->pred > GEN_PRED_NORMAL)
        FORM(" predicate %s", gen_predicate_suffixes[inst->pred] + 1);
    else if (inst->pred)
        FORM(" predicate");
    if (inst->cond)
        FORM(" condition %s%s", gen_condition_names[inst->cond],
             gen_types[inst->src[0].type].is_float ? " float" : "");
    if (inst->saturate)
        FORM(" saturate %s", gen_types[inst->dst.type].name);
    if (inst->acc_write)
        FORM(" AccWrEn");
    if (inst->no_dd_check || inst->no_dd_clear)
        FORM(" NoDD");
    if (inst->thread_control)
        FORM(" thread control %u", inst->thread_control);
    if (is_branch(inst))
        FORM(" %u channels%s%s", inst->exec_size, inst->no_mask ? " NoMask" : "",
             inst->jip <= 0 || inst->uip < 0 ? " backward" : "");
}

static void list_types(const struct gen_inst *inst, struct text *out)
{
    text_printf(out, "types ");
    name_operation(inst, out);
    text_printf(out, " %s <-", gen_types[inst->dst.type].name);
    for (unsigned i = 0; i < gen_source_count(inst); i++)
        text_printf(out, " %s", gen_types[inst->src[i].type].name);
    text_printf(out, "\n");
}

static void list_operand(const struct gen_inst *inst, const struct gen_operand *operand, const char *role,
                         struct text *out)
{
    const char *kind = gen_types[operand->type].is_float ? "float" : "integer";

    if (operand->file == GEN_IMM)
        FORM(" %s immediate of %u bits", role, immediate_bits(operand->type));
    else if (operand->file == GEN_ARF)
        FORM(" %s %s, %u-byte %s", role, gen_arfs[operand->nr >> 4].name, element_size(operand), kind);
    if (operand->indirect)
        FORM(" %s indirect%s, %u-byte", role, operand->vstride == GEN_VXH ? " by row" : "",
             element_size(operand));
    if (has_modifier(operand))
        FORM(" %s%s%s %s", role, operand->negate ? " negate" : "", operand->abs ? " abs" : "", kind);
}

static const char *unit_of(const struct gen_inst *inst)
{
    return form_of(inst) == GEN_FORM_TERNARY ? "ternary" : inst->op == GEN_MATH ? "math" : "basic";
}

/* Regions that read the same elements count as one. */
static void list_region(const struct gen_inst *inst, const struct gen_operand *src, struct text *out)
{
    const struct gen_operand *dst = &inst->dst;
    unsigned stride = src->width == 1 ? src->vstride : src->hstride;

    if (src->file != GEN_GRF || src->indirect)
        return;
    text_printf(out, "region %s %u-byte", unit_of(inst), element_size(dst));
    if (inst->exec_size == 1)
        text_printf(out, " single");
    else
        text_printf(out, " <%u>%s", destination_stride(dst),
                    destination_byte(dst, inst->exec_size - 1) >= GEN_GRF_BYTES ? " in two registers" : "");
    text_printf(out, " <- %u-byte", element_size(src));
    if (inst->exec_size == 1 || is_scalar(src))
        text_printf(out, " scalar");
    else if (has_stride(src, inst->exec_size, stride))
        text_printf(out, " <%u>", stride);
    else
        text_printf(out, " <%u;%u,%u>", src->vstride, src->width, src->hstride);
    text_printf(out, "%s\n",
                source_byte(src, inst->exec_size - 1) >= GEN_GRF_BYTES ? " in two registers" : "");
}

static void list_message(const struct gen_inst *inst, uint32_t descriptor, struct text *out)
{
    enum gen_sfid function = inst->ex_desc & GEN_EX_DESC_SFID;
    unsigned surface = gen_unpack(GEN_DESC_SURFACE, descriptor);
    uint32_t amounts = gen_field_mask(GEN_DESC_MESSAGE_LENGTH) | gen_field_mask(GEN_DESC_RESPONSE_LENGTH);

    if (function == GEN_SFID_SAMPLER)
        amounts |= gen_field_mask(GEN_SAMPLER_INDEX);
    if (function == GEN_SFID_DATA0 && gen_unpack(GEN_SCRATCH_MESSAGE, descriptor))
        amounts |= gen_field_mask(GEN_SCRATCH_OFFSET);
    else if (function != GEN_SFID_GATEWAY && function != GEN_SFID_SPAWNER &&
             surface < GEN_BINDING_TABLE_ENTRIES)
        amounts |= gen_field_mask(GEN_DESC_SURFACE);
    text_printf(out, "message %#x %#07x", function, descriptor & ~amounts);
    if (function == GEN_SFID_SAMPLER)
        text_printf(out, " payload %u",
                    (unsigned)(gen_unpack(GEN_DESC_MESSAGE_LENGTH, descriptor) +
                               gen_unpack(GEN_EX_DESC_LENGTH, inst->ex_desc)));
    text_printf(out, "\n");
    FORM(" to %#x, %u channels%s", function, inst->exec_size, inst->desc_in_a0 ? ", descriptor in a0" : "");
    if (inst->pred)
        FORM(" to %#x, predicated", function);
    if (inst->exec_size > 8 && inst->dst.file == GEN_GRF)
        FORM(" of %u channels, %u-byte destination", inst->exec_size, element_size(&inst->dst));
}

void gen_list_forms(const struct gen_inst *inst, uint32_t descriptor, struct text *out)
{
    static const char *const roles[] = {"src0", "src1", "src2"};

    list_controls(inst, out);
    if (is_send(inst))
        list_message(inst, descriptor, out);
    if (form_of(inst) != GEN_FORM_BASIC && form_of(inst) != GEN_FORM_TERNARY)
        return;
    list_types(inst, out);
    list_operand(inst, &inst->dst, "dst", out);
    for (unsigned i = 0; i < MIN(gen_source_count(inst), ARRAY_SIZE(roles)); i++) {
        list_operand(inst, &inst->src[i], roles[i], out);
        list_region(inst, &inst->src[i], out);
    }
}

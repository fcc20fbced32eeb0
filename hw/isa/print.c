/* Instruction to text, in the syntax of iga64. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hw/isa/spelling.h"
#include "support/bitset.h"

enum { OPCODE_COLUMN = 8, CONDITION_COLUMN = 22, OPERAND_COLUMN = 33, OPERAND_WIDTH = 18 };

struct printer {
    const struct gen_device *device;
    const struct gen_inst *inst;
    struct text *out;
    size_t line_start;
    unsigned operands; /* Printed so far. */
};

static void tab_to(struct printer *p, size_t column)
{
    size_t used = p->out->length - p->line_start;

    text_printf(p->out, "%*s", used < column ? (int)(column - used) : 1, "");
}

static void next_operand(struct printer *p)
{
    tab_to(p, OPERAND_COLUMN + OPERAND_WIDTH * p->operands++);
}

/* The shortest of two decimal forms that reads back exactly, if either does. */
static bool print_decimal(struct text *out, double value, bool is_double)
{
    char digits[32];

    for (int scientific = 0; scientific < 2; scientific++) {
        snprintf(digits, sizeof(digits), scientific ? "%e" : "%g", value);
        double parsed = strtod(digits, NULL);
        if ((is_double ? parsed : (float)parsed) == value) {
            text_printf(out, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
            return true;
        }
    }
    return false;
}

static void print_float(struct text *out, uint64_t bits, unsigned width)
{
    unsigned fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
    unsigned max_exponent = low_mask(width - 1 - fraction_bits),
             exponent = bits >> fraction_bits & max_exponent;
    uint64_t fraction = bits & low_mask(fraction_bits);
    bool negative = bits >> (width - 1);

    if (exponent == max_exponent && fraction) {
        text_printf(out, "%s%cnan(0x%" PRIX64 ")", negative ? "-" : "",
                    fraction >> (fraction_bits - 1) ? 'q' : 's', fraction & low_mask(fraction_bits - 1));
    } else if (exponent == max_exponent) {
        text_printf(out, "%sinf", negative ? "-" : "");
    } else {
        double magnitude = ldexp(fraction | (uint64_t)(exponent != 0) << fraction_bits,
                                 (int)(MAX(exponent, 1) - max_exponent / 2 - fraction_bits));

        if (!print_decimal(out, negative ? -magnitude : magnitude, width == 64))
            text_printf(out, "0x%" PRIX64, bits);
    }
}

static void print_immediate(struct text *out, const struct gen_operand *src)
{
    unsigned width = immediate_bits(src->type);
    uint64_t bits = src->imm & low_mask(width);

    if (gen_types[src->type].is_float && !is_packed_immediate(src->type))
        print_float(out, bits, width);
    else if (gen_types[src->type].is_signed && !is_packed_immediate(src->type))
        text_printf(out, "%" PRId64, sign_extend(bits, width));
    else
        text_printf(out, "0x%" PRIX64, bits);
}

static void print_register_name(struct text *out, const struct gen_operand *operand)
{
    const struct arf_info *arf = &gen_arfs[operand->nr >> 4];

    if (operand->file == GEN_GRF)
        text_printf(out, "r%u", operand->nr);
    else if (arf->count)
        text_printf(out, "%s%u", arf->name, operand->nr & 0xf);
    else
        text_printf(out, "%s", arf->name ? arf->name : "?");
}

static void print_register(struct text *out, const struct gen_operand *operand)
{
    if (operand->indirect) {
        text_printf(out, operand->address_offset ? "r[a0.%u,%d]" : "r[a0.%u]", operand->address,
                    operand->address_offset);
        return;
    }
    print_register_name(out, operand);
    if (operand->file == GEN_GRF || gen_arfs[operand->nr >> 4].bytes || operand->byte)
        text_printf(out, ".%u", operand->byte / element_size(operand));
}

static void print_type(struct text *out, const struct gen_operand *operand)
{
    text_printf(out, ":%s", gen_types[operand->type].name);
}

static void print_macro_register(struct text *out, const struct gen_operand *operand)
{
    print_register_name(out, operand);
    if (operand->mme == GEN_NO_MME)
        text_printf(out, ".nomme");
    else
        text_printf(out, ".mme%u", operand->mme - GEN_MME0);
}

static void print_destination(struct printer *p)
{
    const struct gen_operand *dst = &p->inst->dst;

    next_operand(p);
    if (p->inst->saturate)
        text_printf(p->out, "(sat)");
    if (is_macro(p->inst)) {
        print_macro_register(p->out, dst);
    } else {
        print_register(p->out, dst);
        text_printf(p->out, "<%u>", destination_stride(dst));
    }
    print_type(p->out, dst);
}

static void print_region(struct printer *p, unsigned index)
{
    const struct gen_operand *src = &p->inst->src[index];

    if (is_align1_ternary(p->device, p->inst)) {
        struct gen_operand encoded = gen_ternary_source(p->inst, index);

        if (index == 2)
            text_printf(p->out, "<%u>", encoded.hstride);
        else
            text_printf(p->out, "<%u;%u>", encoded.vstride, encoded.hstride);
        return;
    }
    if (form_of(p->inst) == GEN_FORM_TERNARY && index == 2)
        text_printf(p->out, "<%u>", !is_scalar(src));
    else if (form_of(p->inst) == GEN_FORM_TERNARY)
        text_printf(p->out, is_scalar(src) ? "<0;0>" : "<2;1>");
    else if (src->vstride == GEN_VXH)
        text_printf(p->out, "<%u,%u>", src->width, src->hstride);
    else
        text_printf(p->out, "<%u;%u,%u>", src->vstride, src->width, src->hstride);
}

static void print_source(struct printer *p, unsigned index)
{
    const struct gen_operand *src = &p->inst->src[index];

    next_operand(p);
    if (src->negate)
        text_printf(p->out,
                    has_property(p->inst, GEN_OP_LOGIC) && p->device->has_logic_inversion ? "~" : "-");
    if (src->abs)
        text_printf(p->out, "(abs)");
    if (src->file == GEN_IMM) {
        print_immediate(p->out, src);
    } else if (is_macro(p->inst)) {
        print_macro_register(p->out, src);
    } else {
        print_register(p->out, src);
        print_region(p, index);
    }
    print_type(p->out, src);
}

static void print_block(struct printer *p, const struct gen_operand *block, bool typed)
{
    next_operand(p);
    print_register_name(p->out, block);
    if (typed)
        print_type(p->out, block);
}

static void print_send_operands(struct printer *p)
{
    const struct gen_inst *inst = p->inst;
    bool split = form_of(inst) == GEN_FORM_SPLIT_SEND;

    print_block(p, &inst->dst, split || inst->dst.type != GEN_UD || has_gen7_encoding(p->device));
    print_block(p, &inst->src[0], !split && inst->src[0].type != GEN_UD);
    if (split)
        print_block(p, &inst->src[1], false);
    next_operand(p);
    if (inst->ex_desc_in_a0)
        text_printf(p->out, "a0.%u", inst->ex_desc_address);
    else
        text_printf(p->out, "0x%" PRIX32, inst->ex_desc);
    if (inst->desc_in_a0)
        text_printf(p->out, "  a0.0");
    else
        text_printf(p->out, "  0x%08" PRIX32, inst->desc);
}

/* Returns how many of the two there are. */
static unsigned branch_targets(const struct gen_device *device, const struct gen_inst *inst, uint32_t offset,
                               uint32_t targets[2])
{
    targets[0] = (inst->op == GEN_CALLA ? 0 : offset) + inst->jip;
    targets[1] = offset + inst->uip;
    if (form_of(inst) == GEN_FORM_BRANCH)
        return has_uip(device, inst) ? 2 : 1;
    return form_of(inst) == GEN_FORM_JUMP && !gen_source_count(inst);
}

static void print_address_register(struct printer *p, const struct gen_operand *operand)
{
    next_operand(p);
    print_register(p->out, operand);
    if (operand->type != GEN_D)
        print_type(p->out, operand);
}

static void print_branch_operands(struct printer *p, uint32_t offset)
{
    uint32_t targets[2];
    unsigned count = branch_targets(p->device, p->inst, offset, targets);

    if (is_call(p->inst))
        print_address_register(p, &p->inst->dst);
    if (gen_source_count(p->inst))
        print_address_register(p, &p->inst->src[0]);
    for (unsigned i = 0; i < count; i++) {
        next_operand(p);
        text_printf(p->out, "L%" PRIu32, targets[i]);
    }
}

static void print_flag(struct printer *p)
{
    text_printf(p->out, "f%u.%u", p->inst->flag / 2, p->inst->flag % 2);
}

static void print_predicate(struct printer *p)
{
    const struct gen_inst *inst = p->inst;

    if (inst->pred) {
        text_printf(p->out, "(%s%s", inst->no_mask ? "W&" : "", inst->pred_inverse ? "~" : "");
        print_flag(p);
        text_printf(p->out, "%s)", gen_predicate_suffixes[inst->pred]);
    } else if (inst->no_mask) {
        text_printf(p->out, "(W)");
    }
}

static void print_operation(struct printer *p)
{
    const struct gen_inst *inst = p->inst;

    tab_to(p, OPCODE_COLUMN);
    text_printf(p->out, "%s%s", gen_opcodes[inst->op].name, inst->branch_control ? ".b" : "");
    if (inst->op == GEN_MATH)
        text_printf(p->out, ".%s", gen_math_functions[inst->math].name);
    if (form_of(inst) != GEN_FORM_BARE && inst->op != GEN_JMPI && inst->op != GEN_WAIT)
        text_printf(p->out, " (%u|M%u)", inst->exec_size, inst->first_channel);
    if (inst->cond || has_early_out(inst)) {
        tab_to(p, CONDITION_COLUMN);
        text_printf(p->out, "(%s)", inst->cond ? gen_condition_names[inst->cond] : "eo");
        print_flag(p);
    }
}

static void print_options(struct printer *p, bool compacted)
{
    const struct gen_inst *inst = p->inst;
    const struct {
        bool present;
        const char *name;
    } options[] = {
        {inst->acc_write, "AccWrEn"},
        {inst->thread_control == GEN_THREAD_ATOMIC, "Atomic"},
        {inst->breakpoint, "Breakpoint"},
        {compacted, "Compacted"},
        {ends_thread(inst), "EOT"},
        {inst->no_dd_check, "NoDDChk"},
        {inst->no_dd_clear, "NoDDClr"},
        {inst->thread_control == GEN_THREAD_NO_PREEMPT, "NoPreempt"},
        {inst->thread_control == GEN_THREAD_SWITCH, "Switch"},
    };
    bool any = false;

    for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
        if (options[i].present) {
            text_printf(p->out, "%s%s", any ? "," : "  {", options[i].name);
            any = true;
        }
    }
    if (any)
        text_printf(p->out, "}");
}

static void print_inst(const struct gen_device *device, const struct gen_inst *plain, uint32_t offset,
                       bool compacted, struct text *out)
{
    struct gen_inst spelled = has_gen7_encoding(device) ? gen7_spell(device, plain) : *plain;
    const struct gen_inst *inst = &spelled;
    struct printer p = {.device = device, .inst = inst, .out = out, .line_start = out->length};

    print_predicate(&p);
    print_operation(&p);
    if (is_send(inst)) {
        print_send_operands(&p);
    } else if (is_branch(inst)) {
        print_branch_operands(&p, offset);
    } else if (form_of(inst) != GEN_FORM_BARE) {
        if (inst->op != GEN_WAIT)
            print_destination(&p);
        for (unsigned i = 0; i < gen_source_count(inst); i++)
            print_source(&p, i);
    }
    print_options(&p, compacted);
}

void gen_print(const struct gen_device *device, const struct gen_inst *inst, uint32_t offset,
               struct text *out)
{
    print_inst(device, inst, offset, false, out);
}

/* A block starts at each branch target, and after each instruction that may not fall through. */
static void find_labels(const struct gen_device *device, const uint8_t *code, size_t size, uint64_t *labels)
{
    struct gen_inst inst;
    size_t length;

    bitset_add(labels, 0);
    for (size_t at = 0; at < size && (length = gen_decode(device, code + at, size - at, &inst));
         at += length) {
        uint32_t targets[2];
        unsigned count = branch_targets(device, &inst, at, targets);

        for (unsigned i = 0; i < count; i++)
            if (targets[i] <= size)
                bitset_add(labels, targets[i]);
        if (is_branch(&inst) || inst.ex_desc & GEN_EX_DESC_EOT)
            bitset_add(labels, at + length);
    }
}

static bool print_listing(const struct gen_device *device, const uint8_t *code, size_t size,
                          const uint64_t *labels, struct text *out)
{
    for (size_t at = 0;;) {
        struct gen_inst inst;

        if (bitset_has(labels, at))
            text_printf(out, "L%zu:\n", at);
        if (at == size)
            return true;

        size_t length = gen_decode(device, code + at, size - at, &inst);
        if (!length)
            return log_error(out, "the bytes at offset %zu are not an instruction", at);
        print_inst(device, &inst, at, length == GEN_COMPACT_BYTES, out);
        text_printf(out, "\n");
        at += length;
    }
}

bool gen_disassemble(const struct gen_device *device, const uint8_t *code, size_t size, struct text *out)
{
    uint64_t *labels = calloc(BITSET_WORDS(size + 1), sizeof(*labels));

    if (!labels)
        return log_error(out, "out of memory");
    find_labels(device, code, size, labels);

    bool complete = print_listing(device, code, size, labels, out);
    free(labels);
    return complete && !out->truncated;
}

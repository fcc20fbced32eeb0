#include "utests/backend/expect.h"

#include "hw/isa/tables.h"
#include "ir/analysis/divergence.h"

static const char *finished(struct text *text)
{
    const char *copy = arena_strdup(test_arena(), text_string(text));

    text_free(text);
    return copy;
}

struct code code_of(const char *chip, const char *debug_words, const char *source)
{
    struct ir_unit *unit = parse_unit(source);
    struct code code = {.device = gen_device_by_name(chip), .kernel = unit->kernel};
    struct debug_options debug = debug_options_parse(debug_words);
    struct text log = {0};
    float clocks;

    debug.validate = true;
    unit->device = code.device;
    ir_analyse_divergence(unit->functions.items[0]);
    unit->functions.items[0]->valid = IR_FINAL;
    ck_assert_msg(compile_code(unit, &debug, true, &clocks, &log) == KERNEL_DONE, "%s", text_string(&log));
    text_free(&log);
    for (size_t offset = 0; offset < code.kernel->code_size;) {
        struct gen_inst inst;
        size_t size =
            gen_decode(code.device, code.kernel->code + offset, code.kernel->code_size - offset, &inst);

        ck_assert_uint_gt(size, 0);
        vec_push(test_arena(), &code.insts, inst);
        offset += size;
    }
    return code;
}

static void outline_source(const struct gen_operand *source, struct text *out)
{
    bool is_immediate = source->file == GEN_IMM;

    text_printf(out, " %s%s%s", source->negate ? "-" : "", source->abs ? "|" : "", is_immediate ? "#" : "");
    if (is_arf(source, GEN_ARF_FLAG))
        text_printf(out, "flag");
    else
        text_printf(out, "%s%s", gen_types[source->type].name, !is_immediate && is_scalar(source) ? "0" : "");
}

static void outline_inst(const struct gen_inst *inst, struct text *out)
{
    if (inst->no_mask)
        text_printf(out, " W");
    if (inst->pred)
        text_printf(out, " (%sf%u.%u)", inst->pred_inverse ? "~" : "", inst->flag / 2, inst->flag % 2);
    text_printf(out, " %s", gen_opcodes[inst->op].name);
    if (inst->cond)
        text_printf(out, ".%s", gen_condition_names[inst->cond]);
    text_printf(out, "%s(%u", inst->saturate ? ".sat" : "", inst->exec_size);
    if (inst->first_channel)
        text_printf(out, "@%u", inst->first_channel);
    text_printf(out, ")");
    if (is_send(inst) || is_branch(inst) || inst->op == GEN_NOP)
        return;
    text_printf(out, " %s", is_arf(&inst->dst, GEN_ARF_FLAG) ? "flag" : gen_types[inst->dst.type].name);
    for (unsigned i = 0; i < gen_source_count(inst); i++)
        outline_source(&inst->src[i], out);
}

const char *outline(struct code code)
{
    struct text out = {0};

    text_printf(&out, ";");
    vec_foreach (inst, &code.insts) {
        outline_inst(inst, &out);
        text_printf(&out, ";");
    }
    return finished(&out);
}

unsigned count_insts(struct code code, enum gen_opcode op)
{
    unsigned count = 0;

    vec_foreach (inst, &code.insts)
        count += inst->op == op;
    return count;
}

const struct gen_inst *nth_inst(struct code code, enum gen_opcode op, unsigned number)
{
    unsigned seen = 0;

    vec_foreach (inst, &code.insts) {
        if (inst->op == op && seen == number)
            return inst;
        seen += inst->op == op;
    }
    ck_abort_msg("too few of %s in %s", gen_opcodes[op].name, outline(code));
    return NULL;
}

const char *repeated(unsigned count, const char *text)
{
    struct text out = {0};

    for (unsigned number = 0; number < count; number++) {
        for (const char *c = text; *c; c++) {
            if (*c == '@')
                text_printf(&out, "%u", number);
            else
                text_append(&out, c, 1);
        }
    }
    return finished(&out);
}

const char *joined(const char *first, const char *second, const char *third)
{
    return arena_printf(test_arena(), "%s%s%s", first, second, third);
}

void expect_outline(const struct outline_case *test)
{
    const char *got = outline(code_of(test->chip, test->debug_words, test->source));

    ck_assert_msg(strstr(got, joined("; ", test->expected, ";")), "no '%s' in '%s'", test->expected, got);
}

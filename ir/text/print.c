/* Gen IR as text. docs/internals/gen-ir.md has the grammar. */
#include <inttypes.h>

#include "ir/text/names.h"

const char *const ir_type_names[IR_TUPLE + 1] = {"", "bool", "16", "32", "64", "tuple"};
const char *const ir_flag_names[IR_FLAG_COUNT] = {"contract",  "relaxed",   "finite",   "volatile",
                                                  "invariant", "unaligned", "restrict", "guarded"};

static void print_value(const struct ir_inst *value, struct text *out)
{
    if (value->op != IR_CONST)
        text_printf(out, "%%%u", value->id);
    else if (value->value < 0x10000)
        text_printf(out, "%" PRIu64 ":%s", value->value, ir_type_names[value->type]);
    else
        text_printf(out, "%#" PRIx64 ":%s", value->value, ir_type_names[value->type]);
}

static void print_attributes(const struct ir_inst *inst, struct text *out)
{
    const char *names = ir_ops[inst->op].attributes;

    for (unsigned i = 0; *names; i++) {
        int length = (int)strcspn(names, " ");

        text_printf(out, " %.*s=%u", length, names, inst->attributes[i]);
        names += length + (names[length] == ' ');
    }
    for (unsigned i = 0; i < IR_FLAG_COUNT; i++)
        if (inst->flags & 1 << i)
            text_printf(out, " %s", ir_flag_names[i]);
}

void ir_print_inst(const struct ir_inst *inst, struct text *out)
{
    const char *separator = " ";

    if (inst->type == IR_VOID)
        text_printf(out, "%s", ir_ops[inst->op].name);
    else
        text_printf(out, "%%%u = %s.%s", inst->id, ir_ops[inst->op].name, ir_type_names[inst->type]);

    for (uint32_t i = 0; i < inst->src_count; i++, separator = ", ") {
        text_printf(out, "%s", separator);
        print_value(inst->src[i], out);
    }
    if (ir_has(inst, IR_ENDS_BLOCK))
        for (unsigned i = 0; i < ir_succ_count(inst->block); i++, separator = ", ")
            text_printf(out, "%sb%u", separator, inst->block->succ[i]->index);
    print_attributes(inst, out);
    if (inst->divergent)
        text_printf(out, " divergent");
}

void ir_print(const struct ir_function *function, struct text *out)
{
    text_printf(out, "function %s\n", function->name);
    ir_foreach_block (block, function) {
        text_printf(out, "b%u:", block->index);
        for (uint32_t i = 0; i < block->preds.count; i++)
            text_printf(out, "%sb%u", i ? ", " : " from ", block->preds.items[i]->index);
        text_printf(out, "\n");

        ir_foreach_inst (inst, block) {
            if (inst->op == IR_CONST)
                continue;
            text_printf(out, "    ");
            ir_print_inst(inst, out);
            text_printf(out, "\n");
        }
    }
}

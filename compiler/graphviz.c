#include "compiler/graphviz.h"

static void append_quoted(struct text *out, const char *text)
{
    text_printf(out, "\"");
    for (; *text; text++)
        text_printf(out, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
    text_printf(out, "\"");
}

/* An instruction's text has nothing that dot would need escaped. */
static void draw_block(const struct ir_block *block, struct text *out)
{
    bool diverges = false;

    text_printf(out, "    b%u [label=\"b%u:\\l", block->index, block->index);
    ir_foreach_inst (inst, block) {
        if (inst->op == IR_CONST)
            continue;
        ir_print_inst(inst, out);
        text_printf(out, "\\l");
        diverges = inst->divergent && ir_succ_count(block) > 1;
    }
    text_printf(out, "\"]\n");
    for (unsigned i = 0; i < ir_succ_count(block); i++)
        text_printf(out, "    b%u -> b%u%s\n", block->index, block->succ[i]->index,
                    diverges ? " [color=red]" : "");
}

void draw_function(const struct ir_function *function, struct text *out)
{
    text_printf(out, "digraph {\n    label=");
    append_quoted(out, function->name);
    text_printf(out, "\n    labelloc=top\n    node [shape=box, fontname=monospace]\n");
    ir_foreach_block (block, function)
        draw_block(block, out);
    text_printf(out, "}\n");
}

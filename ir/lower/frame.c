/* Gives the private variables that are left in memory their final offsets. Each keeps its place among the
 * others, since some share memory; only the gaps that the promoted ones have left are closed. */
#include "ir/lower/frame.h"

#include <stdlib.h>

#include "ir/analysis/private_variables.h"
#include "ir/passes.h"

struct placed {
    struct ir_function *function;
    struct ir_inst *variable;
    uint32_t start, end;
};

static int by_start(const void *left, const void *right)
{
    const struct placed *a = left, *b = right;

    return (a->start > b->start) - (a->start < b->start);
}

/* Moves down those that overlap the first, or each other, all by one distance. Returns the next. */
static struct placed *move_cluster(struct placed *first, const struct placed *last, uint32_t *frame_end)
{
    struct placed *next = first;
    uint32_t end = first->end, alignment = 1;

    for (; next <= last && (next == first || next->start < end); next++) {
        end = MAX(end, next->end);
        alignment = MAX(alignment, next->variable->src[IR_VARIABLE_ALIGNMENT]->value);
    }

    uint32_t distance = (first->start - *frame_end) / alignment * alignment;
    for (struct placed *each = first; each < next; each++) {
        ir_replace(each->variable, ir_const(each->function, IR_B32, each->start - distance));
        each->function->valid &= IR_ORDER;
    }
    *frame_end = end - distance;
    return next;
}

void ir_lay_out_frame(struct ir_unit *unit)
{
    VEC(struct placed) variables = {0};
    uint32_t frame_end = 0, classes = 0;

    vec_foreach (function, &unit->functions)
        classes |= (*function)->classes;
    if (!(classes & IR_PRIVATE))
        return;
    vec_foreach (function, &unit->functions) {
        ir_foreach_block (block, *function) {
            ir_foreach_inst (inst, block) {
                if (inst->op != IR_VARIABLE)
                    continue;

                uint32_t start = inst->src[IR_VARIABLE_OFFSET]->value;
                vec_push(unit->arena, &variables,
                         {*function, inst, start, start + inst->src[IR_VARIABLE_SIZE]->value});
            }
        }
    }
    if (variables.count)
        qsort(variables.items, variables.count, sizeof(struct placed), by_start);
    for (struct placed *next = variables.items; next && next <= &vec_last(&variables);)
        next = move_cluster(next, &vec_last(&variables), &frame_end);
    unit->kernel->private_bytes = frame_end;
    vec_foreach (function, &unit->functions)
        (*function)->classes &= ~IR_PRIVATE;
}

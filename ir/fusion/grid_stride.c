/* In `for (i = get_global_id(0); i < n; i += get_global_size(0))`, iteration k of the work-item with index v
 * does what the first iteration would do at the index v + k * size. So the loop can run once, over a longer
 * range.
 *
 * That needs a loop with all the writes, which only its latch leaves, and whose phis are linear in the index
 * and advance by one global size. The latch must go round exactly while the index is below some end.
 * Iterations then lose their order, so ir_find_twins proves that none reaches what another writes. */
#include "ir/analysis/order.h"
#include "ir/fusion/fusion.h"

/* The outermost loop around all writes, or NULL. */
static struct ir_block *find_loop_of_writes(const struct ir_function *function)
{
    struct ir_block *header = NULL;

    ir_foreach_block (block, function) {
        struct ir_block *outermost = ir_outermost_loop_without(block->loop, function->blocks.items[0]);

        ir_foreach_inst (inst, block) {
            if (!ir_writes_object(inst))
                continue;
            if (!outermost || (header && header != outermost))
                return NULL;
            header = outermost;
        }
    }
    return header;
}

static bool leaves_only_by_latch(const struct ir_function *function, const struct ir_block *header)
{
    for (uint32_t i = header->index; i < header->latch->index; i++) {
        const struct ir_block *block = function->blocks.items[i];

        for (unsigned edge = 0; edge < ir_succ_count(block); edge++)
            if (!ir_loop_contains(header, block->succ[edge]))
                return false;
    }
    return header->latch->last->op == IR_BRANCH;
}

/* Gives the number of indices along x from which the loop goes round. */
static bool count_repeating(const struct ir_linear_values *values, int64_t *count)
{
    const struct ir_block *header = values->grid.loop, *latch = header->latch;
    unsigned axis;

    return ir_is_threshold(values, latch->last->src[0], latch->succ[0] == header, &axis, count) && axis == 0;
}

static bool phis_advance_by_range(const struct ir_linear_values *values)
{
    const struct ir_block *header = values->grid.loop;

    ir_foreach_phi (phi, header) {
        struct ir_linear now, next;

        if (!ir_is_linear(values, phi, &now) ||
            !ir_is_linear(values, phi->src[ir_pred_index(header, header->latch)], &next))
            return false;
        now.offset += now.stride[0] * values->grid.end[0];
        if (memcmp(&now, &next, sizeof(now)) != 0)
            return false;
    }
    return true;
}

/* Whatever else reads the group id goes on getting that of the launch. */
static void wrap_group_id(struct ir_function *function, uint32_t group_count)
{
    struct ir_builder b = ir_builder_after(function, function->blocks.items[0]->first);
    uint32_t old_count = function->id_count;
    struct ir_inst *wrapped = ir_binary_imm(&b, IR_UREM, ir_build_id(&b, IR_GROUP_ID, 0), group_count);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            ir_foreach_src (source, inst)
                if ((*source)->op == IR_GROUP_ID && (*source)->axis == 0 && inst->id < old_count)
                    *source = wrapped;
        }
    }
}

static void run_once(struct ir_function *function, const struct ir_linear_values *values,
                     struct ir_block *header)
{
    struct ir_builder b = ir_builder_before(function, header->dominator->last);
    struct ir_block *latch = header->latch;

    ir_foreach_phi (phi, header) {
        struct ir_linear linear;

        ir_is_linear(values, phi, &linear);

        struct ir_inst *value = ir_build_linear(&b, &values->grid, &linear);
        ir_replace(phi, phi->type == IR_B64 ? ir_extend(&b, true, 32, IR_B64, value) : value);
    }
    latch->last->src[0] = ir_const(function, IR_BOOL, latch->succ[0] != header);
}

/* A first look finds the end. A second, over all iterations, makes sure that nothing wraps before it. */
static bool find_end(const struct ir_function *function, struct ir_grid grid, struct ir_linear_values *values,
                     uint32_t *end)
{
    int64_t repeating;

    grid.iterations = 1;
    *values = ir_find_linear_values(function, &grid);
    if (!count_repeating(values, &repeating) || repeating + grid.end[0] > INT32_MAX)
        return false;

    *end = repeating + grid.end[0];
    grid.iterations = div_round_up(*end, grid.end[0]);
    *values = ir_find_linear_values(function, &grid);
    return count_repeating(values, &repeating) && repeating + grid.end[0] == *end &&
           phis_advance_by_range(values);
}

bool ir_flatten_grid_stride(struct ir_stage *stage)
{
    struct ir_function *function = vec_last(&stage->unit->functions);
    struct ir_block *header = find_loop_of_writes(function);
    struct ir_grid range = stage->domain;
    struct ir_linear_values values;
    uint32_t end;

    range.loop = header;
    if (!header || !leaves_only_by_latch(function, header) || !find_end(function, range, &values, &end))
        return false;

    /* A later iteration runs only if the first did. */
    if (end > range.end[0] && !ir_dominates(header, vec_last(&function->blocks)))
        return false;
    wrap_group_id(function, range.end[0] / range.local[0]);
    run_once(function, &values, header);
    stage->domain.end[0] = end;
    stage->was_loop = true;
    return true;
}

/* The coarsened kernel:
 *
 *     find the first work-item of the lane's cell
 *     if the cell is whole, and in the interior:
 *         its work-items, interleaved, without their edge tests
 *     else for each of its work-items that exists:
 *         the kernel as it was
 *
 * Where cells hold whole groups, both tests go by the group's id alone, so that barriers may follow them.
 */
#include "ir/variants/cells.h"

#include "ir/analysis/order.h"
#include "program/guards.h"

enum { AXES = 3 };

struct coarsener {
    struct ir_builder b;
    const struct ir_function *from;
    struct ir_cell cell;
    struct ir_inst *first[AXES]; /* The global index of the cell. */
};

/* Atomics and volatile accesses may be a way to wait for another work-item. Output keeps its order. */
bool ir_may_join_cell(const struct ir_inst *inst)
{
    if (ir_is(inst, IR_ACCESS) && inst->space == IR_SPACE_PRINTF)
        return false;
    if (inst->op == IR_FETCH)
        return inst->flags & IR_INVARIANT;
    return inst->op != IR_ATOMIC && !(inst->flags & IR_VOLATILE);
}

static unsigned count_items(struct ir_cell cell)
{
    return cell.items[0] * cell.items[1];
}

static struct ir_inst *first_index(struct coarsener *c, unsigned axis)
{
    struct ir_builder *b = &c->b;
    struct ir_inst *group =
        ir_leaf(b->function, &(struct ir_inst){.op = IR_GROUP_ID, .type = IR_B32, .axis = axis});

    if (axis == IR_CELL_AXES)
        return group;

    /* The minimum only tells the bound that the guard promises. */
    uint32_t items = c->cell.items[axis], span = items * c->cell.lanes_per_group[axis];
    struct ir_inst *start =
        ir_binary_imm(b, IR_MUL, ir_binary_imm(b, IR_UMIN, group, PROGRAM_MAX_COARSENED_SIZE / span), span);
    if (c->cell.lanes_per_group[axis] == 1)
        return start;

    struct ir_inst *lane =
        ir_leaf(b->function, &(struct ir_inst){.op = IR_LOCAL_ID,
                                               .type = IR_B16,
                                               .attributes = {axis, c->cell.lanes_per_group[axis]}});
    return ir_binary(b, IR_ADD, start,
                     ir_binary_imm(b, IR_MUL, ir_extend(b, false, 16, IR_B32, lane), items));
}

/* Of the cell's item of that number. They are numbered row by row. */
static struct ir_inst *index_of(struct coarsener *c, struct ir_inst *item, unsigned axis)
{
    if (axis == IR_ITEM_NUMBER)
        return item;
    if (axis == IR_CELL_AXES)
        return c->first[axis];
    return ir_binary(&c->b, IR_ADD, c->first[axis],
                     ir_binary_imm(&c->b, axis ? IR_UDIV : IR_UREM, item, c->cell.items[0]));
}

static struct ir_inst *exists(struct coarsener *c, struct ir_inst *item)
{
    struct ir_inst *all = ir_const(c->b.function, IR_BOOL, true);

    for (unsigned axis = 0; axis < (c->cell.has_whole_groups ? 1 : IR_CELL_AXES); axis++) {
        struct ir_inst *size = ir_payload(&c->b, IR_B32, CRULLER_FIELD_GLOBAL_SIZE, axis, 0);

        if (c->cell.items[axis] * c->cell.lanes_per_group[axis] > 1)
            all = ir_binary(&c->b, IR_AND, all, ir_binary(&c->b, IR_ULT, index_of(c, item, axis), size));
    }
    return all;
}

static void give_indices(struct coarsener *c, const struct ir_interleaver *items, unsigned place,
                         struct ir_inst *item)
{
    ir_foreach_inst (inst, c->from->blocks.items[0])
        if (inst->op == IR_PARAMETER)
            *ir_item_value(items, inst, place) = index_of(c, item, inst->index);
}

static void end_block(struct ir_function *function, struct ir_block *block, struct ir_inst *condition,
                      struct ir_block *taken, struct ir_block *other)
{
    ir_end_block(function, block, condition, taken, other);
    for (unsigned i = 0; i < ir_succ_count(block); i++)
        vec_push(function->arena, &block->succ[i]->preds, block);
}

static void add_edge_loop(struct coarsener *c, struct ir_block *start, struct ir_block *exit)
{
    struct ir_builder *b = &c->b;
    struct ir_function *to = b->function;
    struct ir_block *header = ir_add_block(to), *body = ir_add_block(to), *latch = ir_add_block(to);
    struct ir_interleaver one = ir_interleaver_new(c->from, to, 1);

    b->block = start;
    end_block(to, start, exists(c, ir_dword(b, 0)), header, exit);

    struct ir_inst *item = ir_copy_inst(to, &(struct ir_inst){.op = IR_PHI, .type = IR_B32, .src_count = 2});
    ir_insert(header, NULL, item);
    item->src_count = 0; /* So that the builder knows nothing of it yet. */
    b->block = header;
    give_indices(c, &one, 0, item);
    end_block(to, header, exists(c, item), body, latch);
    end_block(to, ir_interleave(&one, body), NULL, latch, NULL);

    b->block = latch;
    struct ir_inst *next = ir_binary_imm(b, IR_ADD, item, 1);
    end_block(to, latch, ir_binary_imm(b, IR_ULT, next, count_items(c->cell)), header, exit);
    item->src[item->src_count++] = ir_dword(b, 0);
    item->src[item->src_count++] = next;
    header->unroll_hint = 1;
}

static void describe(struct cruller_kernel *code, struct ir_cell cell)
{
    for (unsigned axis = 0; axis < AXES; axis++) {
        code->items_per_lane[axis] = axis < IR_CELL_AXES ? cell.items[axis] : 1;
        code->lanes_per_group[axis] = axis < IR_CELL_AXES ? cell.lanes_per_group[axis] : 1;
    }
    if (cell.has_whole_groups)
        code->least_local_bytes = code->local_bytes *= count_items(cell);
}

bool ir_coarsen(struct ir_unit *unit, struct ir_cell cell, const struct ir_facts *launch, enum ir_edges edges,
                unsigned *clamped_axes)
{
    const struct ir_function *from = vec_last(&unit->functions);
    struct ir_function *to = ir_new_function(from->arena, from->name);
    struct ir_block *entry = to->blocks.items[0];
    struct ir_table known = {0};
    struct coarsener c = {.b = {.function = to, .block = entry, .known = &known}, .from = from, .cell = cell};
    struct ir_interleaver items = ir_interleaver_new(from, to, count_items(cell));

    to->floats_are_settled = from->floats_are_settled;
    to->device = from->device;
    entry->tree_end = 1; /* It dominates itself, which is all that sharing values asks. */
    for (unsigned axis = 0; axis < AXES; axis++)
        c.first[axis] = first_index(&c, axis);
    for (unsigned item = 0; item < items.count; item++)
        give_indices(&c, &items, item, ir_dword(&c.b, item));

    struct ir_inst *is_whole = exists(&c, ir_dword(&c.b, items.count - 1));
    struct ir_interior assumed = ir_assume_interior(&c.b, &items, launch);
    struct ir_inst *is_plain = ir_binary(&c.b, IR_AND, is_whole, assumed.holds);
    struct ir_block *interior = ir_add_block(to), *interior_end = ir_interleave(&items, interior);
    if (!interior_end)
        return false;

    struct ir_block *edge = ir_add_block(to), *exit = ir_add_block(to);
    c.b.known = NULL; /* Dominators are not known. */
    end_block(to, entry, is_plain, interior, edge);
    end_block(to, interior_end, NULL, exit, NULL);
    if (edges == IR_WITH_EDGES)
        add_edge_loop(&c, edge, exit);
    else
        end_block(to, edge, NULL, exit, NULL);
    end_block(to, exit, NULL, NULL, NULL);
    ir_order_blocks(to);
    vec_last(&unit->functions) = to;
    describe(unit->kernel, cell);
    *clamped_axes = assumed.clamped_axes;
    return true;
}

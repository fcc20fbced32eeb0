/* A sub-group's block read reaches Gen IR as one load for each row: from the first lane's pointer, plus the
 * lane's number times the size of an element, plus a constant. The first lane's pointer marks it, and the
 * extension promises that this is a multiple of four. Rows that follow each other, in memory and in the code,
 * become one load_rows, which is an oword block message. That reads the elements of all lanes, running or
 * not, so it needs a surface whose bounds the chip checks. */
#include "hw/messages.h"
#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { MAX_DEPTH = 6 };

/* start + per_lane * lane + offset */
struct row_address {
    struct ir_inst *start;
    uint32_t per_lane, offset;
};

struct run {
    struct ir_inst *loads[IR_MAX_TUPLE];
    unsigned count;
    struct row_address address; /* Of the first. */
};

struct merger {
    struct ir_function *function;
    struct run run;
    struct ir_inst **row_of; /* By load: the value that takes the place of its dword. */
    bool progress;
};

static bool add_term(struct row_address *address, struct ir_inst *term, uint32_t factor, unsigned depth)
{
    if (term->op == IR_CONST) {
        address->offset += factor * term->value;
        return true;
    }
    if (term->op == IR_ZEXT && term->src[0]->op == IR_LANE) {
        address->per_lane += factor;
        return true;
    }
    if (term->op == IR_FIRST_LANE && factor == 1 && !address->start) {
        address->start = term;
        return true;
    }
    if (depth == MAX_DEPTH)
        return false;
    if (ir_is_with_const(term, IR_SHL))
        return add_term(address, term->src[0], factor << term->src[1]->value % 32, depth + 1);
    return term->op == IR_ADD && add_term(address, term->src[0], factor, depth + 1) &&
           add_term(address, term->src[1], factor, depth + 1);
}

static bool loads_row(const struct ir_inst *inst, struct row_address *address)
{
    if (inst->op != IR_LOAD || inst->space < IR_SPACE_ARG || inst->bytes > sizeof(uint32_t) ||
        inst->flags & (IR_VOLATILE | IR_GUARDED))
        return false;
    *address = (struct row_address){0};
    if (!add_term(address, inst->src[0], 1, 0) || !address->start)
        return false;
    /* LLVM may have moved the load out of a loop, which lanes leave with different pointers. */
    if (!ir_loop_contains(address->start->block->loop, inst->block))
        return false;
    return address->per_lane == inst->bytes && address->offset % sizeof(uint32_t) == 0;
}

static unsigned row_bytes(const struct merger *m, const struct ir_inst *load)
{
    return load->bytes * m->function->unit->width;
}

static struct ir_inst *build_row(struct ir_builder *b, struct ir_inst *rows, unsigned index)
{
    struct ir_inst model = {.op = IR_EXTRACT, .type = IR_B32, .index = index, .src = &rows, .src_count = 1};

    if (rows->bytes != sizeof(uint16_t))
        return ir_build(b, &model);
    model.type = IR_B16;
    return ir_extend(b, false, 16, IR_B32, ir_build(b, &model));
}

static void merge_rows(struct merger *m, unsigned first, unsigned count)
{
    struct ir_inst *load = m->run.loads[first];
    struct ir_builder b = ir_builder_before(m->function, load);
    uint32_t offset = m->run.address.offset + first * row_bytes(m, load);
    struct ir_inst *address = ir_binary_imm(&b, IR_ADD, m->run.address.start, offset);
    struct ir_inst model = {
        .op = IR_LOAD_ROWS, .type = IR_TUPLE, .flags = load->flags, .src = &address, .src_count = 1};

    model.space = load->space;
    model.bytes = load->bytes;
    model.height = count;

    struct ir_inst *rows = ir_build(&b, &model);
    for (unsigned i = 0; i < count; i++)
        m->row_of[m->run.loads[first + i]->id] = build_row(&b, rows, i);
    m->progress = true;
}

/* A message has a power of two of owords. */
static void close_run(struct merger *m)
{
    for (unsigned first = 0, count; first < m->run.count; first += count) {
        count = 1U << log2_floor(m->run.count - first);
        if (count * row_bytes(m, m->run.loads[first]) >= GEN_OWORD_BYTES)
            merge_rows(m, first, count);
    }
    m->run.count = 0;
}

static bool continues_run(const struct merger *m, const struct ir_inst *load, struct row_address address)
{
    const struct run *run = &m->run;
    unsigned bytes = run->count * row_bytes(m, load);

    return run->count && run->count < IR_MAX_TUPLE && bytes < GEN_MAX_BLOCK_BYTES &&
           load->space == run->loads[0]->space && load->bytes == run->loads[0]->bytes &&
           address.start == run->address.start && address.offset == run->address.offset + bytes;
}

static void merge_in_block(struct merger *m, struct ir_block *block)
{
    ir_foreach_inst (inst, block) {
        struct row_address address;

        if (loads_row(inst, &address)) {
            if (!continues_run(m, inst, address)) {
                close_run(m);
                m->run.address = address;
            }
            m->run.loads[m->run.count++] = inst;
        } else if (ir_has(inst, IR_EFFECT)) {
            close_run(m);
        }
    }
}

bool ir_merge_row_loads(struct ir_function *function)
{
    uint32_t old_ids = function->id_count;
    struct merger m = {function, .row_of = arena_array(function->scratch, struct ir_inst *, old_ids)};

    if (!function->device->has_block_bounds)
        return false;
    ir_foreach_block (block, function) {
        merge_in_block(&m, block);
        ir_foreach_inst (inst, block) {
            if (inst->op == IR_EXTRACT && inst->id < old_ids && m.row_of[inst->src[0]->id])
                ir_replace(inst, m.row_of[inst->src[0]->id]);
        }
    }
    return m.progress;
}

/* In a group of one thread, a row that the lanes store in local memory is still in their registers. So a load
 * of one place in it, by all lanes, is a shuffle, which costs nothing. Half of the loads of a small product
 * of matrices are such, once its rows are stacked. A store whose bytes no load can reach then goes.
 *
 * The store and the load must lie in one block, during which no lane waits. */
#include "ir/analysis/alias.h"
#include "ir/analysis/divergence.h"
#include "ir/analysis/range.h"
#include "ir/build/sums.h"
#include "ir/passes.h"

enum { MAX_ROWS = 32, MAX_LOADS = 256 };

/* The bytes that an access may reach. */
struct reach {
    uint64_t start, end;
    bool is_row; /* Each lane has the dword after its predecessor's. */
};

struct row {
    struct reach reach;
    struct ir_inst *value;
};

struct rows {
    struct row items[MAX_ROWS];
    unsigned count;
};

static bool is_plain(const struct ir_inst *access)
{
    return !(access->flags & (IR_VOLATILE | IR_GUARDED));
}

static bool is_lane(const struct ir_inst *value)
{
    return value->op == IR_ZEXT && value->bits == 16 && value->src[0]->op == IR_LOCAL_ID &&
           !value->src[0]->axis;
}

static struct reach reach_of(const struct ir_inst *access)
{
    const struct reach anywhere = {.end = UINT64_MAX};
    struct ir_sum sum = ir_sum_of(access->src[0]);
    uint64_t last = (uint32_t)sum.constant;

    for (unsigned i = 0; i < sum.count && last <= UINT32_MAX; i++)
        last += sum.terms[i].factor * ir_upper_bound(sum.terms[i].value);
    if (last > UINT32_MAX || access->op == IR_ATOMIC)
        return anywhere;
    return (struct reach){(uint32_t)sum.constant, last + access->bytes,
                          .is_row = access->bytes == sizeof(uint32_t) && sum.count == 1 &&
                                    sum.terms[0].factor == access->bytes && is_lane(sum.terms[0].value)};
}

static bool overlap(struct reach a, struct reach b)
{
    return a.start < b.end && b.start < a.end;
}

static void note_write(struct rows *rows, struct ir_inst *write, uint32_t lanes)
{
    struct reach reach = reach_of(write);
    unsigned kept = 0;

    for (unsigned i = 0; i < rows->count; i++)
        if (!overlap(rows->items[i].reach, reach))
            rows->items[kept++] = rows->items[i];
    rows->count = kept;
    if (reach.is_row && is_plain(write) && rows->count < MAX_ROWS) {
        reach.end = reach.start + lanes * sizeof(uint32_t);
        rows->items[rows->count++] = (struct row){reach, write->src[1]};
    }
}

/* NULL if no row has that dword. */
static const struct row *find_row(const struct rows *rows, uint64_t address)
{
    for (const struct row *row = rows->items; row < rows->items + rows->count; row++)
        if (row->reach.start <= address && address < row->reach.end &&
            (address - row->reach.start) % sizeof(uint32_t) == 0)
            return row;
    return NULL;
}

/* The dwords of a load as shuffles; NULL unless the rows have them all. */
static struct ir_inst **shuffles_for(struct ir_function *function, const struct rows *rows,
                                     struct ir_inst *load)
{
    struct ir_builder b = ir_builder_before(function, load);
    struct ir_inst **dwords = arena_array(function->scratch, struct ir_inst *, IR_MAX_TUPLE);
    uint64_t start = load->src[0]->value, end = start + load->bytes;

    for (uint64_t address = start; address < end; address += sizeof(uint32_t))
        if (!find_row(rows, address))
            return NULL;
    for (uint64_t address = start; address < end; address += sizeof(uint32_t)) {
        const struct row *row = find_row(rows, address);

        dwords[(address - start) / sizeof(uint32_t)] = ir_binary(
            &b, IR_SHUFFLE, row->value, ir_dword(&b, (address - row->reach.start) / sizeof(uint32_t)));
    }
    return dwords;
}

/* `dwords_of` is by load. */
static bool shuffle_in_block(struct ir_function *function, struct ir_block *block,
                             struct ir_inst ***dwords_of)
{
    struct rows rows = {0};
    bool progress = false;

    ir_foreach_inst (inst, block) {
        if (!ir_is_local_access(inst))
            continue;
        if (inst->op != IR_LOAD) {
            note_write(&rows, inst, function->unit->kernel->required_group_size[0]);
        } else if (is_plain(inst) && inst->src[0]->op == IR_CONST) {
            dwords_of[inst->id] = shuffles_for(function, &rows, inst);
            progress |= dwords_of[inst->id] != NULL;
        }
    }
    return progress;
}

static void remove_unread_stores(struct ir_function *function, struct ir_inst **const *dwords_of)
{
    VEC(struct reach) reads = {0};
    VEC(struct ir_inst *) stores = {0};

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (ir_is_local_access(inst) && inst->op == IR_STORE)
                vec_push(function->scratch, &stores, inst);
            else if (ir_is_local_access(inst) && !dwords_of[inst->id])
                vec_push(function->scratch, &reads, reach_of(inst));
        }
    }
    if (reads.count > MAX_LOADS)
        return;
    vec_foreach (store, &stores) {
        struct reach reach = reach_of(*store);
        bool is_needed = (*store)->flags & IR_VOLATILE;

        vec_foreach (read, &reads)
            is_needed |= overlap(reach, *read);
        if (!is_needed)
            ir_remove(*store);
    }
}

static bool is_one_row_of_lanes(const struct ir_unit *unit)
{
    const uint32_t *size = unit->kernel->required_group_size;

    return unit->knows_launch && unit->functions.count == 1 &&
           size[0] <= (unit->width ?: GEN_NARROWEST_SIMD) && size[1] == 1 && size[2] == 1;
}

bool ir_shuffle_local_rows(struct ir_function *function)
{
    uint32_t id_count = function->id_count;
    bool progress = false;

    if (!is_one_row_of_lanes(function->unit))
        return false;

    struct ir_inst ***dwords_of = arena_array(function->scratch, struct ir_inst **, id_count);
    ir_estimate_divergence(function); /* Not in the table, where every build would pay for it. */
    for (uint32_t i = function->blocks.count, waiting_from = UINT32_MAX; i-- > 0;) {
        struct ir_block *block = function->blocks.items[i];

        progress |= i < waiting_from && shuffle_in_block(function, block, dwords_of);
        if (ir_is_join(block))
            waiting_from = MIN(waiting_from, block->waiting_from);
    }
    if (progress) {
        remove_unread_stores(function, dwords_of);
        ir_replace_extracts(function, dwords_of, id_count);
    }
    return progress;
}

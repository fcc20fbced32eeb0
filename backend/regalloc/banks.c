/* A mad is slower when its two factors are both in even registers, or both in odd ones. In a product of
 * matrices each factor meets a whole message's worth of others, of both parities, so half of the mads
 * conflict wherever it lies. A copy in the other bank then serves those.
 *
 * 1. A sweep over a block lists the mads that conflict, and adds up the clocks that each factor is involved
 *    in. A factor is a register, from one write to the next.
 * 2. Each conflict is charged to the one of its factors whose copy would save more for its cost.
 * 3. A factor that is charged enough is copied before the first mad that reads it, if a register of the other
 *    bank is free until the last. */
#include "backend/regalloc/banks.h"

enum {
    MAX_FACTOR_REGISTERS = GEN_MAX_OPERAND_BYTES / GEN_GRF_BYTES,
    /* Positions. A register that a message has just sent cannot be written until that has left. */
    REST = 64,
    MANY_CLOCKS = 8,
};

struct factor {
    struct mir_operand first_read;
    struct mir_inst *first_mad;
    unsigned column, registers;
    bool two_halves;
    struct segment life;        /* From its first mad to the last that is charged to it. */
    uint32_t involved, charged; /* Clocks of conflicts. */
    uint32_t copy;              /* The register, or zero. */
    struct factor *next;        /* Another part of the same value. */
};

struct conflict {
    struct mir_inst *mad;
    struct factor *factors[2];
    uint32_t position, clocks;
    unsigned payer; /* Which factor it is charged to. */
};

struct copier {
    struct mir_function *function;
    struct grid *grid;
    struct mir_block *block;
    uint32_t block_start;
    struct factor **factors_of; /* By register. Those of earlier blocks no longer count. */
    VEC(struct factor *) factors;
    VEC(struct conflict) conflicts;
};

static unsigned column_of(const struct copier *c, const struct mir_operand *operand)
{
    return (mir_vreg(c->function, operand->vreg)->location + operand->byte) / GEN_GRF_BYTES;
}

static unsigned registers_of(const struct mir_inst *mad, const struct mir_operand *operand)
{
    unsigned bytes = mad->lanes * operand->stride * gen_type_size(operand->type);

    return MAX(div_round_up(operand->byte % GEN_GRF_BYTES + bytes, GEN_GRF_BYTES), 1);
}

static bool has_movable_factors(const struct mir_inst *inst)
{
    return inst->op == GEN_MAD && inst->lanes > 1 &&
           MAX(registers_of(inst, &inst->src[1]), registers_of(inst, &inst->src[2])) <= MAX_FACTOR_REGISTERS;
}

static struct factor *factor_of(struct copier *c, struct mir_inst *mad, const struct mir_operand *operand,
                                uint32_t position)
{
    struct factor *factor = c->factors_of[operand->vreg];
    unsigned column = column_of(c, operand), registers = registers_of(mad, operand);
    bool two_halves = operand->stride && !operand->repeats && mad->both_halves;

    for (; factor && factor->life.start > c->block_start; factor = factor->next)
        if (factor->column == column && factor->registers == registers && factor->two_halves == two_halves)
            return factor;

    factor = arena_new(c->function->scratch, struct factor);
    *factor = (struct factor){.first_read = *operand,
                              .first_mad = mad,
                              .column = column,
                              .registers = registers,
                              .two_halves = two_halves,
                              .life.start = position,
                              .next = c->factors_of[operand->vreg]};
    c->factors_of[operand->vreg] = factor;
    vec_push(c->function->scratch, &c->factors, factor);
    return factor;
}

/* A register that is named twice is read once, and so is a scalar. */
static uint32_t conflict_clocks(const struct copier *c, const struct mir_inst *mad)
{
    unsigned addend = column_of(c, &mad->src[0]), x = column_of(c, &mad->src[1]),
             y = column_of(c, &mad->src[2]);

    if (x % 2 != y % 2 || x == y || addend == x || addend == y)
        return 0;
    return MIN(registers_of(mad, &mad->src[1]), registers_of(mad, &mad->src[2])) * mir_halves_of(mad) *
           c->function->device->timing->eu.conflict;
}

static void visit_mad(struct copier *c, struct mir_inst *mad, uint32_t position)
{
    struct conflict conflict = {.mad = mad, .position = position, .clocks = conflict_clocks(c, mad)};

    for (unsigned i = 0; i < 2; i++) {
        conflict.factors[i] = factor_of(c, mad, &mad->src[1 + i], position);
        conflict.factors[i]->involved += conflict.clocks;
    }
    if (conflict.clocks)
        vec_push(c->function->scratch, &c->conflicts, conflict);
}

/* Most blocks have too few for any copy to pay. */
static bool has_many_conflicts(const struct copier *c)
{
    uint32_t clocks = 0;

    for (const struct mir_inst *inst = c->block->first; inst && clocks < MANY_CLOCKS; inst = inst->next)
        clocks += has_movable_factors(inst) ? conflict_clocks(c, inst) : 0;
    return clocks >= MANY_CLOCKS;
}

static void find_conflicts(struct copier *c)
{
    uint32_t position = c->block_start;

    c->factors.count = c->conflicts.count = 0;
    mir_foreach_inst (inst, c->block) {
        position += 2;
        if (has_movable_factors(inst))
            visit_mad(c, inst, position);
        mir_foreach_def (def, inst)
            c->factors_of[def->vreg] = NULL;
    }
}

static uint32_t copy_clocks(const struct copier *c, const struct factor *factor)
{
    return factor->registers * (factor->two_halves ? 2 : 1) * c->function->device->timing->eu.pass;
}

static void charge(const struct copier *c, struct conflict *conflict)
{
    const struct factor *x = conflict->factors[0], *y = conflict->factors[1];

    conflict->payer = y->involved * copy_clocks(c, x) > x->involved * copy_clocks(c, y);

    struct factor *payer = conflict->factors[conflict->payer];
    payer->charged += conflict->clocks;
    payer->life.end = conflict->position + 2;
}

/* The columns of the other bank at which the factor would fit, from position `start` on. */
static row free_columns(const struct copier *c, const struct factor *factor, uint32_t start)
{
    row free = ~taken_during(c->grid, &(struct segment){.start = start, .end = factor->life.end});

    if (factor->two_halves)
        free &= free >> MIR_HALF_DISTANCE;
    if (factor->registers > 1)
        free &= free >> 1;
    return free & (factor->column % 2 ? EVEN_COLUMNS : ~EVEN_COLUMNS);
}

/* Whatever the mask, since a mad may read the element of a lane that does not run. */
static void insert_copy(struct copier *c, struct factor *factor, unsigned column)
{
    struct mir_vreg shape = *mir_vreg(c->function, factor->first_read.vreg);
    struct mir_inst *copy = mir_new_inst(c->function, GEN_MOV, 1, 1);

    shape = (struct mir_vreg){.bytes = MIN(shape.bytes, factor->registers * GEN_GRF_BYTES),
                              .lane_bytes = factor->two_halves ? shape.lane_bytes : 0,
                              .location = column * GEN_GRF_BYTES};
    factor->copy = mir_add_vreg(c->function, shape);
    *copy->dst = (struct mir_operand){.file = MIR_VREG, .type = GEN_UD, .stride = 1, .vreg = factor->copy};
    *copy->src = *copy->dst;
    copy->src->vreg = factor->first_read.vreg;
    copy->src->byte = factor->first_read.byte / GEN_GRF_BYTES * GEN_GRF_BYTES;
    copy->lanes = shape.bytes / sizeof(uint32_t);
    copy->both_halves = factor->two_halves;
    copy->position = factor->first_mad->position;
    mir_insert(c->block, factor->first_mad, copy);
}

static void copy_if_it_pays(struct copier *c, struct factor *factor)
{
    if (factor->charged <= copy_clocks(c, factor))
        return;

    uint32_t start = factor->life.start;
    row free = free_columns(c, factor, start - MIN(start, REST)) ?: free_columns(c, factor, start);
    if (!free)
        return;

    row taken = columns(lowest(free), factor->registers);
    take_during(c->grid, &factor->life, factor->two_halves ? taken | taken << MIR_HALF_DISTANCE : taken);
    insert_copy(c, factor, lowest(free));
}

static void read_copy(const struct conflict *conflict)
{
    for (unsigned i = 0; i < 2; i++) {
        unsigned side = conflict->payer ^ i;
        const struct factor *factor = conflict->factors[side];
        struct mir_operand *operand = &conflict->mad->src[1 + side];

        if (factor->copy && conflict->position < factor->life.end) {
            operand->vreg = factor->copy;
            operand->byte %= GEN_GRF_BYTES;
            return;
        }
    }
}

void copy_across_banks(struct mir_function *function, struct grid *grid, const uint32_t *block_start)
{
    struct copier c = {.function = function,
                       .grid = grid,
                       .factors_of = arena_array(function->scratch, struct factor *, function->vregs.count)};

    mir_foreach_block (block, function) {
        c.block = block;
        if (!has_many_conflicts(&c))
            continue;
        c.block_start = block_start[block->ir->index];
        find_conflicts(&c);
        vec_foreach (conflict, &c.conflicts)
            charge(&c, conflict);
        vec_foreach (factor, &c.factors)
            copy_if_it_pays(&c, *factor);
        vec_foreach (conflict, &c.conflicts)
            read_copy(conflict);
    }
}

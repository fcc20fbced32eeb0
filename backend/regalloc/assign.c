/* Assignment is packing in two dimensions. A grid has a row for each position in the code and a column for
 * each register, and each row is a set of bits. A unit is what must be placed as one: a class of coalesced
 * registers, or the group that a message needs side by side. It covers some columns during its live segments.
 *
 * 1. Scalars are packed first, on grids whose columns are dwords. Each register that they fill becomes a
 * unit.
 * 2. Pinned units take their places.
 * 3. The others are sorted, and each takes a column that is free in all of its rows. The union of those rows
 * gives all such columns at once.
 * 4. What is still free serves to remove bank conflicts: see banks.c.
 *
 * Nothing is undone or split. If a unit finds no place, steps 2 and 3 start again with the next strategy: the
 * first aims at speed, and the later ones pack ever more tightly. */
#include "backend/regalloc/assign.h"

#include <stdlib.h>

#include "backend/regalloc/banks.h"

enum {
    DWORDS = GEN_GRF_BYTES / 4,
    SHORT_LIFE = 96,
    MAX_ROTATING_REGISTERS = 6,
    MIN_MADS_FOR_COPIES = 16,
    NOWHERE = -1
};

/* A mad takes half as long again when its two factors are both in even registers, or both in odd ones. */
struct partner {
    const struct unit *unit;
    bool offsets_differ; /* By an odd number of registers, within their units. */
    uint32_t weight;
};

/* A class, a group of them, or a register of scalars. */
struct unit {

    uint32_t leader;
    uint32_t count;                    /* Of its members. */
    uint8_t starts[MIR_MAX_PARTS + 1]; /* The column of each within the unit, and then its width. */
    bool per_lane, two_halves;
    uint32_t start, area;
    bool is_short;
    VEC(struct partner) partners;
    const struct unit *addend; /* Of the mad that makes it. */
    uint8_t addend_start;      /* The column of that within its unit. */
    int column;
    struct segment *ranges[]; /* By member. */
};

typedef VEC(struct unit *) unit_list;

struct assignment {
    struct mir_function *function;
    const struct groups *groups;
    struct unit **unit_of; /* By leader. */
    uint16_t *offset;      /* In bytes within the unit. */
    unit_list pinned, registers, scalars;
    uint32_t mad_count;
};

static struct unit *new_unit(const struct assignment *a, uint32_t count)
{
    struct unit *unit = arena_alloc(a->function->scratch, sizeof(*unit) + count * sizeof(*unit->ranges));

    unit->count = count;
    return unit;
}

static unsigned width_of(const struct unit *unit)
{
    return unit->starts[unit->count];
}

static unsigned member_width(const struct unit *unit, uint32_t member)
{
    return unit->starts[member + 1] - unit->starts[member];
}

/* A result may take the very place of a source that ends there, but must not start inside it. */
static row blocked_for_member(const struct grid *grid, const struct unit *unit, uint32_t member)
{
    row taken = 0, ending = 0, starting = 0, blocked = 0;

    for (const struct segment *segment = unit->ranges[member]; segment; segment = segment->next) {
        taken |= taken_during(grid, segment);
        if (unit->per_lane) {
            ending |= segment->start % 2 ? grid->ends[segment->start / 2] : 0;
            starting |= segment->end % 2 ? grid->starts[segment->end / 2] : 0;
        }
    }
    if (unit->two_halves)
        taken |= taken >> MIR_HALF_DISTANCE;
    for (unsigned i = 0; i < member_width(unit, member); i++)
        blocked |= taken >> i | (i ? ending << i | starting >> i : 0);
    return blocked;
}

static row free_columns(const struct grid *grid, const struct unit *unit)
{
    unsigned limit = unit->two_halves ? MIR_HALF_DISTANCE : COLUMNS;
    row free = ~(row)0 >> (COLUMNS - (limit - width_of(unit) + 1));

    for (uint32_t i = 0; i < unit->count; i++)
        free &= ~(blocked_for_member(grid, unit, i) >> unit->starts[i]);
    return free;
}

static void occupy(struct grid *grid, struct unit *unit, unsigned column)
{
    unit->column = (int)column;
    for (uint32_t i = 0; i < unit->count; column += member_width(unit, i), i++) {
        row taken = columns(column, member_width(unit, i));

        if (unit->two_halves)
            taken |= taken << MIR_HALF_DISTANCE;
        for (const struct segment *segment = unit->ranges[i]; segment; segment = segment->next) {
            take_during(grid, segment, taken);
            if (unit->per_lane && segment->start % 2)
                grid->starts[segment->start / 2] |= columns(column, 1);
            if (unit->per_lane && segment->end % 2)
                grid->ends[segment->end / 2] |= columns(column, 1);
        }
    }
}

static void measure(struct unit *unit)
{
    uint32_t end = 0;

    unit->start = UINT32_MAX;
    for (uint32_t i = 0; i < unit->count; i++) {
        for (const struct segment *segment = unit->ranges[i]; segment; segment = segment->next) {
            unit->start = MIN(unit->start, segment->start);
            end = MAX(end, segment->end);
            unit->area += (segment->end - segment->start) * member_width(unit, i);
        }
    }
    unit->is_short = end - unit->start <= SHORT_LIFE;
}

static int by_start(const void *left, const void *right)
{
    const struct unit *a = *(struct unit *const *)left, *b = *(struct unit *const *)right;

    return a->start != b->start ? (int)(a->start - b->start) : (int)(b->area - a->area);
}

static int by_area(const void *left, const void *right)
{
    const struct unit *a = *(struct unit *const *)left, *b = *(struct unit *const *)right;

    return a->area != b->area ? (int)(b->area - a->area) : by_start(left, right);
}

static int long_ones_first(const void *left, const void *right)
{
    const struct unit *a = *(struct unit *const *)left, *b = *(struct unit *const *)right;

    if (a->is_short != b->is_short)
        return a->is_short - b->is_short;
    return a->is_short ? by_start(left, right) : by_area(left, right);
}

static int by_size(const void *left, const void *right)
{
    const struct unit *a = *(struct unit *const *)left, *b = *(struct unit *const *)right;

    return (int)(width_of(b) - width_of(a)) ?: by_start(left, right);
}

/* Rotating through the file keeps an instruction from waiting on an unrelated one; packing fits more. */
static const struct strategy {
    int (*order)(const void *, const void *);
    bool rotates, avoids_bank_conflicts;
} strategies[] = {
    {long_ones_first, .rotates = true, .avoids_bank_conflicts = true},
    {by_area, .avoids_bank_conflicts = true},
    {by_size, .avoids_bank_conflicts = true},
    {by_area, .avoids_bank_conflicts = false},
    {by_size, .avoids_bank_conflicts = false},
};

static void sort_units(unit_list *units, int (*order)(const void *, const void *))
{
    if (units->count)
        qsort(units->items, units->count, sizeof(*units->items), order);
}

/* What belongs to the whole thread keeps out of the way: at the top, or in SIMD32 opposite the payload.
 * A subroutine keeps all close together, since its callers lose what it touches. */
static unsigned choose_column(const struct assignment *a, struct grid *grid, const struct unit *unit,
                              row free, bool rotate)
{
    if (!unit->per_lane && a->function->width > MIR_MAX_LANES && free >> MIR_HALF_DISTANCE)
        return MIR_HALF_DISTANCE + lowest(free >> MIR_HALF_DISTANCE);
    if (a->function->is_subroutine)
        return lowest(free);
    if (!unit->per_lane && !(rotate && unit->is_short))
        return highest(free);
    if (!rotate || !unit->is_short)
        return lowest(free);

    unsigned column = free >> grid->next ? grid->next + lowest(free >> grid->next) : lowest(free);
    grid->next = (column + width_of(unit)) % COLUMNS;
    return column;
}

static row without_bank_conflicts(const struct unit *unit, row free)
{
    int64_t for_even = 0;

    vec_foreach (partner, &unit->partners) {
        if (partner->unit->column == NOWHERE)
            continue;

        bool wants_even = partner->unit->column % 2 != partner->offsets_differ;
        for_even += wants_even ? partner->weight : -(int64_t)partner->weight;
    }

    row better = free & (for_even > 0 ? EVEN_COLUMNS : ~EVEN_COLUMNS);
    return for_even && better ? better : free;
}

/* A sum waits for its addend anyway. In that one's place, it leaves the other registers free for long. */
static row in_place_of_addend(const struct unit *unit, row free)
{
    if (!unit->addend || unit->addend->column == NOWHERE)
        return 0;
    return free & columns(unit->addend->column + unit->addend_start, 1);
}

static bool place_registers(struct assignment *a, struct grid *grid, const struct strategy *strategy)
{
    clear_grid(grid);
    vec_foreach (unit, &a->pinned)
        occupy(grid, *unit, (*unit)->column);
    vec_foreach (unit, &a->registers)
        (*unit)->column = NOWHERE;

    sort_units(&a->registers, strategy->order);
    vec_foreach (unit, &a->registers) {
        row free = free_columns(grid, *unit);

        if (!free)
            return false;
        if (strategy->avoids_bank_conflicts)
            free = without_bank_conflicts(*unit, free);

        row in_place = strategy->avoids_bank_conflicts ? in_place_of_addend(*unit, free) : 0;
        occupy(grid, *unit,
               in_place ? lowest(in_place) : choose_column(a, grid, *unit, free, strategy->rotates));
    }
    return true;
}

/* A register of scalars lives while any of them does. */
static struct unit *add_scalar_register(struct assignment *a, const struct grid *grid, unsigned first_column)
{
    struct unit *holder = new_unit(a, 1);

    row own_columns = columns(first_column, DWORDS);

    holder->starts[1] = 1;
    for (uint32_t position = a->groups->classes.ranges.length; position-- > 0;) {
        struct segment *later = holder->ranges[0];

        if (!(taken_at(grid, position) & own_columns))
            continue;
        if (!later || later->start != position + 1) {
            holder->ranges[0] = arena_new(a->function->scratch, struct segment);
            *holder->ranges[0] = (struct segment){.end = position + 1, .next = later};
        }
        holder->ranges[0]->start = position;
    }
    measure(holder);
    vec_push(a->function->scratch, &a->registers, holder);
    return holder;
}

/* Packs as many as one grid holds, and leaves the others on the list. The hardware makes an instruction wait
 * for any write to the same register, so short-lived scalars take turns in `rotating` more of them. */
static void pack_scalars(struct assignment *a, struct grid *grid, unsigned rotating)
{
    struct unit *holders[COLUMNS / DWORDS] = {0};
    uint32_t left = 0, turn = 0;

    clear_grid(grid);
    vec_foreach (unit, &a->scalars) {
        row free = free_columns(grid, *unit) & (width_of(*unit) == 2 ? EVEN_COLUMNS : ~(row)0);

        unsigned first = 0;

        if ((*unit)->is_short && rotating) {
            first = (1 + turn % rotating) * DWORDS;
            turn++;
        }

        (*unit)->column = NOWHERE;
        if (free)
            occupy(grid, *unit, free >> first ? first + lowest(free >> first) : lowest(free));
    }
    vec_foreach (item, &a->scalars) {
        struct unit *unit = *item;

        if (unit->column == NOWHERE) {
            a->scalars.items[left++] = unit;
            continue;
        }

        struct unit **holder = &holders[unit->column / DWORDS];
        if (!*holder)
            *holder = add_scalar_register(a, grid, unit->column / DWORDS * DWORDS);
        a->unit_of[unit->leader] = *holder;
        a->offset[unit->leader] = unit->column % DWORDS * 4;
    }
    a->scalars.count = left;
}

static void add_unit(struct assignment *a, uint32_t leader)
{
    const struct mir_vreg *vreg = mir_vreg(a->function, leader);
    const struct group alone = {1, {leader}}, *group = a->groups->of[leader] ? a->groups->of[leader] : &alone;
    bool is_scalar = vreg->bytes < GEN_GRF_BYTES;
    struct unit *unit = new_unit(a, group->count);

    unit->leader = leader;
    unit->two_halves = mir_has_two_halves(a->function, vreg);
    unit->column = vreg->location / GEN_GRF_BYTES;
    for (uint32_t i = 0; i < group->count; i++) {
        const struct mir_vreg *member = mir_vreg(a->function, group->members[i]);

        unit->starts[i + 1] = unit->starts[i] + member->bytes / (is_scalar ? 4 : GEN_GRF_BYTES);
        unit->per_lane |= member->lane_bytes != 0;
        unit->ranges[i] = a->groups->classes.ranges.of[group->members[i]];
        a->unit_of[group->members[i]] = unit;
        a->offset[group->members[i]] = unit->starts[i] * GEN_GRF_BYTES;
    }
    measure(unit);
    if (vreg->pinned)
        vec_push(a->function->scratch, &a->pinned, unit);
    else if (is_scalar)
        vec_push(a->function->scratch, &a->scalars, unit);
    else
        vec_push(a->function->scratch, &a->registers, unit);
}

static void add_partners(struct assignment *a, const struct mir_inst *mad, uint32_t weight)
{
    uint32_t first = class_leader(&a->groups->classes, mad->src[1].vreg),
             second = class_leader(&a->groups->classes, mad->src[2].vreg);
    unsigned first_byte = a->offset[first] + mad->src[1].byte,
             second_byte = a->offset[second] + mad->src[2].byte;
    bool offsets_differ = (first_byte ^ second_byte) / GEN_GRF_BYTES % 2;

    if (a->unit_of[first] == a->unit_of[second])
        return;
    if (mad->src[1].stride && mad->src[2].stride)
        weight *= 2;
    vec_push(a->function->scratch, &a->unit_of[first]->partners,
             (struct partner){a->unit_of[second], offsets_differ, weight});
    vec_push(a->function->scratch, &a->unit_of[second]->partners,
             (struct partner){a->unit_of[first], offsets_differ, weight});
}

static void note_addend(struct assignment *a, const struct mir_inst *mad)
{
    uint32_t addend = class_leader(&a->groups->classes, mad->src[0].vreg);
    struct unit *sum = a->unit_of[class_leader(&a->groups->classes, mad->dst->vreg)];

    if (mad->src[0].stride && sum->count == 1 && sum != a->unit_of[addend]) {
        sum->addend = a->unit_of[addend];
        sum->addend_start = a->offset[addend] / GEN_GRF_BYTES;
    }
}

static void survey_mads(struct assignment *a)
{
    mir_foreach_block (block, a->function) {
        mir_foreach_inst (inst, block) {
            if (inst->op == GEN_MAD || inst->op == GEN_BFI2)
                add_partners(a, inst, (uint32_t)ir_frequency(block->ir));
            if (inst->op == GEN_MAD) {
                note_addend(a, inst);
                a->mad_count++;
            }
        }
    }
}

bool assign_locations(struct mir_function *function, const struct groups *groups, unsigned spare_registers)
{
    struct assignment a = {
        .function = function,
        .groups = groups,
        .unit_of = arena_array(function->scratch, struct unit *, function->vregs.count),
        .offset = arena_array(function->scratch, uint16_t, function->vregs.count),
    };
    struct grid grid = new_grid(function->scratch, groups->classes.ranges.length);

    for (uint32_t vreg = 1; vreg < function->vregs.count; vreg++)
        if (groups->classes.ranges.of[vreg] && !a.unit_of[vreg])
            add_unit(&a, vreg);
    sort_units(&a.scalars, long_ones_first);
    while (a.scalars.count)
        pack_scalars(&a, &grid, MIN(spare_registers / 2, MAX_ROTATING_REGISTERS));

    survey_mads(&a);

    size_t tried = 0;
    while (!place_registers(&a, &grid, &strategies[tried]))
        if (++tried == ARRAY_SIZE(strategies))
            return false;

    for (uint32_t vreg = 1; vreg < function->vregs.count; vreg++) {
        uint32_t leader = class_leader(&groups->classes, vreg);

        if (a.unit_of[leader])
            mir_vreg(function, vreg)->location = a.unit_of[leader]->column * GEN_GRF_BYTES + a.offset[leader];
    }
    if (a.mad_count >= MIN_MADS_FOR_COPIES && !function->is_subroutine)
        copy_across_banks(function, &grid, groups->classes.ranges.block_start);
    return true;
}

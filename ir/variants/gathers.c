/* The sampler takes as long to read one narrow texel as to gather one channel of a square of four. It treats
 * the edges alike, and converts alike, so any square will do.
 *
 * A family is the reads of one image and sampler, in one loop, whose coordinates differ by constants. A grid
 * of squares is laid over it, in whichever of four places needs the fewest messages. The reads in a square
 * become one gather, at the last place that comes before them all: a read that was not asked for is harmless.
 * Reads of one texel likewise become one, whatever the format. */
#include <math.h>

#include "ir/analysis/order.h"
#include "ir/build/rewrite.h"
#include "ir/build/sums.h"
#include "ir/variants/images.h"
#include "ir/variants/intervals.h"
#include "program/sampler_bits.h"

enum { AXES = 2, SIDE = 2, MAX_GATHERED_BYTES = 4, MAX_READS = 1024, MAX_REAL_OFFSET = 1 << 12 };

struct read {
    struct ir_inst *inst;
    struct ir_sum at[AXES];
    bool is_far_from_wrapping[AXES];
    unsigned channels; /* A mask of those that are used. */
    bool is_done;
};

typedef VEC(struct read *) read_list;

struct gatherer {
    const struct ir_facts *facts;
    struct ir_function *function;
    const struct ir_interval *intervals;
    struct ir_inst ***dwords_of;
    bool progress;
};

/* Where squares start, modulo their side. With sides of 1 they are single texels. */
struct grid {
    unsigned side, origin[AXES];
};

/* Takes off constants whose sums with a texel's number are exact, as in x + 0.5f. */
static struct ir_inst *without_real_offset(struct ir_inst *coordinate, double *offset)
{
    for (*offset = 0; ir_is_with_const(coordinate, IR_FADD); coordinate = coordinate->src[0]) {
        double term = ir_real_value(coordinate->src[1]);

        if (2 * term != floor(2 * term) || fabs(*offset + term) > MAX_REAL_OFFSET)
            break;
        *offset += term;
    }
    return coordinate;
}

static bool find_texel(const struct gatherer *g, struct read *read, unsigned axis)
{
    struct ir_inst *number = read->inst->src[axis];
    double offset = 0;

    if (read->inst->op == IR_SAMPLE) {
        const struct ir_inst *real = without_real_offset(number, &offset);

        if ((real->op != IR_S2F && real->op != IR_U2F) || real->src[0]->type != IR_B32)
            return false;
        number = real->src[0];
        if (real->op == IR_U2F && g->intervals[number->id].low < 0)
            return false;
    }
    read->at[axis] = ir_sum_of(number);
    read->at[axis].constant = (int32_t)((uint32_t)read->at[axis].constant + (int32_t)floor(offset));
    read->is_far_from_wrapping[axis] = ir_is_far_from_wrapping(g->intervals[number->id]);
    return read->is_far_from_wrapping[axis] || floor(offset) == 0;
}

static bool reads_one_texel(const struct gatherer *g, const struct ir_inst *inst)
{
    if ((inst->op != IR_SAMPLE && inst->op != IR_FETCH) || !(inst->flags & IR_INVARIANT) ||
        inst->src_count != AXES || !ir_is_2d_image(g->facts, inst->image))
        return false;
    if (inst->op == IR_FETCH)
        return true;

    struct cruller_field field = {CRULLER_FIELD_SAMPLER_BITS, inst->sampler, .size = sizeof(uint32_t)};
    struct ir_knowledge sampler = {.known = UINT32_MAX, .bits = inst->sampler};
    if (!inst->sampler_is_literal)
        sampler = ir_knowledge_of(g->facts, &field);
    return sampler.known == UINT32_MAX && !(sampler.bits & (SAMPLER_NORMALIZED | SAMPLER_FILTER_LINEAR));
}

/* In running order. */
static read_list list_reads(const struct gatherer *g)
{
    struct arena *arena = g->function->arena;
    struct read **read_of = arena_array(arena, struct read *, g->function->id_count);
    read_list reads = {0};

    ir_foreach_block (block, g->function) {
        ir_foreach_inst (inst, block) {
            struct read read = {.inst = inst};

            if (inst->op == IR_EXTRACT && read_of[inst->src[0]->id])
                read_of[inst->src[0]->id]->channels |= 1U << inst->index;
            if (reads.count < MAX_READS && reads_one_texel(g, inst) && find_texel(g, &read, 0) &&
                find_texel(g, &read, 1)) {
                read_of[inst->id] = arena_copy(arena, &read, sizeof(read));
                vec_push(arena, &reads, read_of[inst->id]);
            }
        }
    }
    return reads;
}

static bool are_kin(const struct read *a, const struct read *b)
{
    return a->inst->op == b->inst->op && a->inst->value == b->inst->value &&
           a->inst->block->loop == b->inst->block->loop && ir_have_same_terms(&a->at[0], &b->at[0]) &&
           ir_have_same_terms(&a->at[1], &b->at[1]);
}

/* A fetch keeps the bits of a NaN, which a gather need not, and has a border for integers too. */
static bool may_gather(const struct gatherer *g, const read_list *family)
{
    const struct ir_inst *first = family->items[0]->inst;
    struct ir_narrow_format format = ir_narrow_format_of(g->facts, first->image);

    vec_foreach (read, family)
        if ((*read)->channels >> format.channels)
            return false;
    return format.channels && format.texel_bytes <= MAX_GATHERED_BYTES &&
           (first->op == IR_SAMPLE || format.is_unorm);
}

static unsigned place_in_square(const struct read *read, struct grid grid, unsigned axis)
{
    return ((uint32_t)read->at[axis].constant - grid.origin[axis]) % grid.side;
}

static uint32_t start_of_square(const struct read *read, struct grid grid, unsigned axis)
{
    return read->at[axis].constant - place_in_square(read, grid, axis);
}

static bool share_square(const struct read *a, const struct read *b, struct grid grid)
{
    return start_of_square(a, grid, 0) == start_of_square(b, grid, 0) &&
           start_of_square(a, grid, 1) == start_of_square(b, grid, 1);
}

/* The greatest and the least coordinate follow each other, but are no neighbours. */
static bool no_square_wraps(const read_list *family, struct grid grid)
{
    vec_foreach (read, family) {
        for (unsigned axis = 0; axis < AXES; axis++) {
            bool starts_even = !grid.origin[axis] && ir_low_zeros_of_terms(&(*read)->at[axis]);

            if (!starts_even && !(*read)->is_far_from_wrapping[axis])
                return false;
        }
    }
    return true;
}

struct square {
    const struct read *first;
    struct ir_block *dominator;
    unsigned read_count, texels, channels; /* The last two are masks. */
};

/* The square of the family's read of that number; with no reads if an earlier one has it. */
static struct square square_from(const read_list *family, uint32_t number, struct grid grid)
{
    struct square square = {.first = family->items[number], .dominator = family->items[number]->inst->block};

    for (uint32_t i = 0; i < family->count; i++) {
        const struct read *read = family->items[i];

        if (!share_square(read, square.first, grid))
            continue;
        if (i < number)
            break;
        square.dominator = ir_common_dominator(square.dominator, read->inst->block);
        square.read_count++;
        square.texels |= 1U << (SIDE * place_in_square(read, grid, 1) + place_in_square(read, grid, 0));
        square.channels |= read->channels;
    }
    return square;
}

static bool gather_pays(const struct square *square)
{
    return __builtin_popcount(square->channels) < __builtin_popcount(square->texels);
}

static unsigned count_messages(const read_list *family, struct grid grid)
{
    unsigned count = 0;

    for (uint32_t i = 0; i < family->count; i++) {
        struct square square = square_from(family, i, grid);

        count += __builtin_popcount(gather_pays(&square) ? square.channels : square.texels);
    }
    return count;
}

/* Its side is 1 if none is safe. */
static struct grid choose_grid(const read_list *family)
{
    struct grid best = {.side = 1};
    unsigned fewest = UINT32_MAX;

    for (unsigned place = 0; place < SIDE * SIDE; place++) {
        struct grid grid = {SIDE, {place % SIDE, place / SIDE}};
        unsigned count = no_square_wraps(family, grid) ? count_messages(family, grid) : UINT32_MAX;

        if (count < fewest) {
            best = grid;
            fewest = count;
        }
    }
    return best;
}

/* A gather takes the point where its four texels meet. */
static struct ir_inst *build_read(struct gatherer *g, const struct square *square, struct grid grid,
                                  unsigned channel)
{
    struct ir_inst *first = square->first->inst, *coordinates[AXES], model = *first;
    struct ir_builder b =
        ir_builder_before(g->function, square->dominator == first->block ? first : square->dominator->last);

    if (grid.side == SIDE) {
        model.op = IR_GATHER;
        model.sampler =
            first->op == IR_FETCH ? SAMPLER_ADDRESS_CLAMP | SAMPLER_FILTER_NEAREST : first->sampler;
        model.sampler_is_literal = first->op == IR_FETCH || first->sampler_is_literal;
        model.channel = channel;
    }
    for (unsigned axis = 0; axis < AXES; axis++) {
        uint32_t offset = start_of_square(square->first, grid, axis) + grid.side / 2;

        coordinates[axis] = ir_binary_imm(&b, IR_ADD, ir_build_terms(&b, &square->first->at[axis]), offset);
        if (model.op != IR_FETCH)
            coordinates[axis] = ir_convert(&b, IR_S2F, IR_B32, coordinates[axis]);
    }
    model.src = coordinates;
    return ir_build(&b, &model);
}

static void serve_square(struct gatherer *g, const read_list *family, const struct square *square,
                         struct grid grid)
{
    static const unsigned dword_of_texel[SIDE][SIDE] = {{3, 2}, {0, 1}}; /* By row and column. */
    struct ir_inst *tuples[IR_MAX_TUPLE] = {0};

    for (unsigned channel = 0; channel < IR_MAX_TUPLE; channel++)
        if (grid.side == SIDE ? square->channels >> channel & 1 : !channel)
            tuples[channel] = build_read(g, square, grid, channel);
    vec_foreach (each, family) {
        struct read *read = *each;

        if (!share_square(read, square->first, grid))
            continue;

        struct ir_inst **dwords = arena_array(g->function->arena, struct ir_inst *, IR_MAX_TUPLE);
        unsigned dword = dword_of_texel[place_in_square(read, grid, 1)][place_in_square(read, grid, 0)];
        for (unsigned channel = 0; channel < IR_MAX_TUPLE; channel++)
            if (read->channels >> channel & 1)
                dwords[channel] = grid.side == SIDE ? ir_extract(g->function, tuples[channel], dword)
                                                    : ir_extract(g->function, tuples[0], channel);
        g->dwords_of[read->inst->id] = dwords;
    }
    g->progress = true;
}

static void serve_family(struct gatherer *g, const read_list *family, struct grid grid)
{
    for (uint32_t i = 0; i < family->count; i++) {
        struct square square = square_from(family, i, grid);
        const struct ir_inst *first = square.first->inst;
        bool pays = grid.side == SIDE ? gather_pays(&square) : square.read_count > 1;

        if (pays && !g->dwords_of[first->id] && square.dominator->loop == first->block->loop)
            serve_square(g, family, &square, grid);
    }
}

static read_list take_family(struct arena *arena, const read_list *reads, uint32_t first)
{
    read_list family = {0};

    for (uint32_t i = first; i < reads->count; i++) {
        if (are_kin(reads->items[first], reads->items[i])) {
            reads->items[i]->is_done = true;
            vec_push(arena, &family, reads->items[i]);
        }
    }
    return family;
}

bool ir_gather_texels(const struct ir_facts *facts, struct ir_function *function)
{
    uint32_t id_count = function->id_count;
    struct gatherer g = {facts, function, ir_find_intervals(function),
                         .dwords_of = arena_array(function->arena, struct ir_inst **, id_count)};
    read_list reads = list_reads(&g);

    for (uint32_t i = 0; i < reads.count; i++) {
        if (reads.items[i]->is_done)
            continue;

        read_list family = take_family(function->arena, &reads, i);
        if (may_gather(&g, &family))
            serve_family(&g, &family, choose_grid(&family));
        serve_family(&g, &family, (struct grid){.side = 1});
    }
    if (g.progress)
        ir_replace_extracts(function, g.dwords_of, id_count);
    return g.progress;
}

/* List scheduling from the end of the block up. Going that way, a load waits until enough stands between it
 * and its first use, and what a choice does to register pressure is known exactly.
 *
 * A node is ready once all of its users are placed. Each step takes the ready node that least exceeds a limit
 * on pressure, then the number of flags, and then stalls least; among equals, the latest, which keeps the
 * order of Gen IR. A clock counts upwards from the end, and a node stalls if its result would come too late
 * for a user.
 *
 * A run with a lower limit follows while the peak is over the budget. The order of Gen IR is the one to beat.
 */
#include "backend/schedule/schedule.h"

#include "backend/schedule/graph.h"

/* How many ready nodes are compared, which keeps the time linear. */
enum { WINDOW = 48 };

/* A guess at how many more iterations the slowest lane needs when there are twice as many lanes. */
#define DRIFT_PER_DOUBLING 0.12F

struct pressure {
    int bytes, flags;
};

struct value {
    uint32_t live_in_run; /* It is live when this is the number of the current run. */
    struct pressure size;
};

struct scheduler {
    struct mir_function *function;
    const struct mir_block *block;
    struct graph graph;

    struct value *values; /* By register. */
    uint32_t run;
    struct pressure pressure;
    int peak, least_peak;

    uint32_t *users_left, *earliest;
    uint32_t *ready; /* Ascending. */
    uint32_t ready_count, clock;
};

static void add(struct pressure *pressure, struct pressure size, int sign)
{
    pressure->bytes += sign * size.bytes;
    pressure->flags += sign * size.flags;
}

static inline void set_live(struct scheduler *s, uint32_t vreg, bool live)
{
    struct value *value = &s->values[vreg];

    if ((value->live_in_run == s->run) != live) {
        value->live_in_run = live ? s->run : 0;
        add(&s->pressure, value->size, live ? 1 : -1);
    }
}

static void start_run(struct scheduler *s)
{
    s->run++;
    s->pressure = (struct pressure){.bytes = (int)s->block->span_bytes};
    vec_foreach (vreg, &s->block->live_out)
        set_live(s, *vreg, true);
    /* A mask for a later block waits in its own register. */
    s->pressure.flags = 0;
    for (struct mir_inst *inst = s->block->last; s->graph.end && inst != s->graph.end->prev;
         inst = inst->prev) {
        mir_foreach_def (def, inst)
            set_live(s, def->vreg, false);
        mir_foreach_use (use, inst)
            set_live(s, use->vreg, true);
        set_live(s, inst->predicate, true);
    }
    s->peak = s->pressure.bytes;
}

static struct pressure pressure_above(const struct scheduler *s, const struct node *node)
{
    struct pressure pressure = s->pressure;

    vec_foreach (vreg, &node->writes)
        if (s->values[*vreg].live_in_run == s->run)
            add(&pressure, s->values[*vreg].size, -1);
    vec_foreach (vreg, &node->reads)
        if (s->values[*vreg].live_in_run != s->run)
            add(&pressure, s->values[*vreg].size, 1);
    return pressure;
}

static void pass_over(struct scheduler *s, const struct node *node)
{
    vec_foreach (vreg, &node->writes)
        set_live(s, *vreg, false);
    vec_foreach (vreg, &node->reads)
        set_live(s, *vreg, true);
    s->peak = MAX(s->peak, s->pressure.bytes);
}

static uint32_t stall_of(const struct scheduler *s, uint32_t index, int limit)
{
    return s->earliest[index] > s->clock && limit ? s->earliest[index] - s->clock : 0;
}

/* Lower is better: first too many registers, then too many flags, then a stall. */
static uint64_t cost_of(const struct scheduler *s, uint32_t index, int limit)
{
    struct pressure above = pressure_above(s, &s->graph.nodes[index]);
    uint64_t extra_registers = div_round_up(MAX(above.bytes - limit, 0), 4);
    uint64_t extra_flags = MAX(above.flags - (int)mir_flag_count(s->function), 0);

    return extra_registers << 32 | extra_flags << 16 | stall_of(s, index, limit);
}

static void make_ready(struct scheduler *s, uint32_t index)
{
    uint32_t place = s->ready_count++;

    for (; place && s->ready[place - 1] > index; place--)
        s->ready[place] = s->ready[place - 1];
    s->ready[place] = index;
}

/* Among equals, the one that came last. */
static uint32_t take_best(struct scheduler *s, int limit)
{
    uint32_t best = 0, window_start = s->ready_count > WINDOW ? s->ready_count - WINDOW : 0;
    uint64_t best_cost = UINT64_MAX;

    for (uint32_t place = s->ready_count; place-- > window_start && best_cost;) {
        /* The stall is a lower bound, and cheaper to find. */
        if (stall_of(s, s->ready[place], limit) >= best_cost)
            continue;

        uint64_t cost = cost_of(s, s->ready[place], limit);

        if (cost < best_cost) {
            best_cost = cost;
            best = place;
        }
    }

    uint32_t index = s->ready[best];
    s->ready_count--;
    memmove(&s->ready[best], &s->ready[best + 1], (s->ready_count - best) * sizeof(*s->ready));
    return index;
}

static bool decides_branch(const struct scheduler *s, const struct node *node)
{
    return s->graph.end && node->last->condition && node->last->condition == s->block->last->predicate;
}

/* A load of local memory for a later block has been raised so that its wait is covered here. */
static bool is_needed_at_end(const struct scheduler *s, const struct node *node)
{
    bool is_local_load =
        node->first->message.access == MIR_READS && node->first->message.space == IR_SPACE_LOCAL;

    return is_local_load || decides_branch(s, node);
}

static void start_clock(struct scheduler *s)
{
    s->clock = 0;
    for (uint32_t i = 0; i < s->graph.count; i++)
        s->earliest[i] = is_needed_at_end(s, &s->graph.nodes[i]) ? s->graph.nodes[i].latency : 0;
}

static void advance_clock(struct scheduler *s, uint32_t index)
{
    const struct node *node = &s->graph.nodes[index];

    s->clock = MAX(s->clock, s->earliest[index]) + node->issue_clocks;
    vec_foreach (need, &node->needs)
        s->earliest[need->node] = MAX(s->earliest[need->node], s->clock + need->latency);
}

/* Fills `order`. With a limit of zero, only pressure counts. */
static void run_list(struct scheduler *s, int limit, uint32_t *order)
{
    start_run(s);
    start_clock(s);
    for (uint32_t i = 0; i < s->graph.count; i++) {
        s->users_left[i] = s->graph.nodes[i].user_count;
        if (!s->users_left[i])
            make_ready(s, i);
    }
    for (uint32_t place = s->graph.count; place-- > 0;) {
        order[place] = take_best(s, limit);
        pass_over(s, &s->graph.nodes[order[place]]);
        advance_clock(s, order[place]);
        vec_foreach (need, &s->graph.nodes[order[place]].needs)
            if (!--s->users_left[need->node])
                make_ready(s, need->node);
    }
}

static int peak_as_it_is(struct scheduler *s)
{
    start_run(s);
    for (uint32_t i = s->graph.count; i-- > 0;)
        pass_over(s, &s->graph.nodes[i]);
    return s->peak;
}

static uint32_t clocks_as_it_is(struct scheduler *s)
{
    start_clock(s);
    for (uint32_t i = s->graph.count; i-- > 0;)
        advance_clock(s, i);
    return s->clock;
}

static void reorder(const struct graph *graph, struct mir_block *block, const uint32_t *order)
{
    struct mir_inst *previous = graph->nodes[0].first->prev;

    for (uint32_t i = 0; i < graph->count; i++) {
        const struct node *node = &graph->nodes[order[i]];

        mir_link(block, previous, node->first);
        previous = node->last;
    }
    mir_link(block, previous, graph->end);
}

/* The choices are greedy and overshoot their limit, so the limit is lowered until the result fits. Leaves the
 * peak and the clock of the order that it took. */
static void schedule_block(struct scheduler *s, struct mir_block *block, int budget)
{
    struct arena *arena = s->function->scratch;
    const int limits[] = {budget * 15 / 16, budget * 13 / 16, budget / 2, 0};
    uint32_t count = s->graph.count, *order = arena_array(arena, uint32_t, count), *best = NULL;

    s->users_left = arena_array(arena, uint32_t, count);
    s->earliest = arena_array(arena, uint32_t, count);
    s->ready = arena_array(arena, uint32_t, count);
    int best_peak = s->least_peak = peak_as_it_is(s);
    uint32_t best_clock = 0;
    for (size_t i = 0; i < ARRAY_SIZE(limits) && count > 1 && (!best || best_peak > budget); i++) {
        /* So far above the budget, only the run that ignores latency is worth its time. */
        if (limits[i] && i && best_peak > budget * 3 / 2)
            continue;
        run_list(s, limits[i], order);
        if (s->peak <= budget || s->peak < best_peak) {
            best_peak = s->peak;
            best_clock = s->clock;
            best = arena_copy(arena, order, count * sizeof(*order));
        }
    }
    if (best)
        reorder(&s->graph, block, best);
    s->peak = best_peak;
    s->clock = best ? best_clock : clocks_as_it_is(s);
}

static void add_to_estimate(const struct scheduler *s, struct estimate *estimate)
{
    const float thread_runs = s->block->ir->runs ?: ir_frequency(s->block->ir);
    float runs = thread_runs;
    uint32_t busy = 0, port = 0;

    if (s->block->ir->loop && s->block->ir->loop->lanes_leave_early) {
        runs *= 1 + DRIFT_PER_DOUBLING * (float)log2_floor(s->function->width / 8);
        estimate->lanes_drift = true;
    }
    for (uint32_t i = 0; i < s->graph.count; i++) {
        busy += s->graph.nodes[i].issue_clocks;
        port += s->graph.nodes[i].port_clocks;
    }
    estimate->peak = MAX(estimate->peak, (unsigned)s->peak);
    estimate->need = MAX(estimate->need, (unsigned)MIN(s->peak, s->least_peak));
    estimate->busy += runs * (float)busy;
    estimate->port += thread_runs * (float)port;
    estimate->elapsed += runs * (float)(s->clock + s->function->device->timing->eu.branch);
}

void schedule(struct mir_function *function, unsigned budget, struct estimate *estimate)
{
    struct graph_builder builder = graph_builder_new(function);
    struct scheduler s = {.function = function,
                          .values = arena_array(function->arena, struct value, function->vregs.count)};

    for (uint32_t vreg = 1; vreg < function->vregs.count; vreg++) {
        s.values[vreg].size.bytes = (int)mir_footprint(function, vreg);
        s.values[vreg].size.flags = mir_vreg(function, vreg)->is_mask ? 1 : 0;
    }

    mir_foreach_block (block, function) {
        mir_clear_scratch(function);
        s.block = block;
        s.graph = graph_build(&builder, block);
        schedule_block(&s, block, (int)budget);
        add_to_estimate(&s, estimate);
    }
}

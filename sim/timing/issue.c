/* An EU. Its threads issue in order, and take its units in the order in which they become ready. */
#include <limits.h>

#include "sim/timing/chip.h"

static struct cache_line *request_code(const struct chip *chip, struct subslice *subslice, uint32_t number,
                                       uint64_t now)
{
    struct cache_line *line = &subslice->code[number % chip->code_lines];

    if (line->number != number)
        *line = (struct cache_line){.number = number, .ready_at = now + chip->timing.latency.l3};
    return line;
}

static uint64_t fetch(const struct chip *chip, struct timed_thread *thread, uint32_t number)
{
    struct subslice *subslice = thread->eu->subslice;
    unsigned depth = chip->timing.caches.code_prefetch_lines;
    unsigned requested = number == thread->code_line + 1 ? depth : 1;

    for (unsigned ahead = requested; ahead <= depth; ahead++)
        request_code(chip, subslice, number + ahead, thread->free_at);
    thread->code_line = number;
    return request_code(chip, subslice, number, thread->free_at)->ready_at;
}

static inline tagged_time latest(tagged_time time, const tagged_time *board, const struct entries *entries)
{
    for (const uint8_t *entry = entries->items; entry < entries->items + entries->count; entry += ENTRY_GROUP)
        time = MAX(time, MAX(MAX(board[entry[0]], board[entry[1]]), MAX(board[entry[2]], board[entry[3]])));
    return time;
}

static inline void prepare(const struct chip *chip, struct timed_thread *thread)
{
    struct eu_thread *state = thread->state;
    const struct eu_inst *inst = state->resume->inst;
    struct timed_inst *next = thread->next = &thread->walker->insts[inst - state->kernel->insts.items];
    const struct cost *cost = &next->cost;
    tagged_time ready = tagged(thread->free_at, STALL_DEPENDENCY);

    if (cost->is_dynamic) {
        thread->dynamic_cost = cost_of(&chip->timing.eu, &inst->gen, state->address);
        cost = &thread->dynamic_cost;
    }
    thread->cost = cost;
    thread->is_blocked = cost->is_wait && !state->notifications;
    if (thread->is_blocked) {
        state->status = EU_WAITING;
        state->inst = inst;
        thread->eu->ready[thread->place] = NEVER;
        return;
    }

    if (next->code_line != thread->code_line) {
        tagged_time fetched = tagged(fetch(chip, thread, next->code_line), STALL_FETCH);
        ready = MAX(ready, fetched);
    }
    if (cost->is_wait)
        ready = MAX(ready, tagged(thread->notified_at, STALL_BARRIER));
    if (cost->ends_thread)
        ready = MAX(ready, tagged(thread->messages_accepted_at, STALL_QUEUE));
    ready = latest(ready, thread->readable, &cost->reads);
    if (cost->checks_writes)
        ready = latest(ready, thread->writable, &cost->writes);

    next->stalls[tag_of(ready)] += time_of(ready) - thread->free_at;
    thread->eu->ready[thread->place] = tagged(time_of(ready), thread->place);
}

void issue_wake(struct chip *chip, struct timed_thread *thread)
{
    const struct timed_eu *eu = thread->eu;

    prepare(chip, thread);
    if (!thread->is_blocked)
        chip->eu_ready[eu->index] =
            MIN(chip->eu_ready[eu->index], tagged(time_of(eu->ready[thread->place]), eu->index));
}

/* Does the steps of one instruction. Returns false if it ends the thread. */
static inline bool execute(struct eu_thread *state)
{
    const struct eu_step *step = state->resume, *done;

    state->loops_left = UINT_MAX;
    if (state->rounding != GEN_ROUND_EVEN)
        eu_resume_rounding(state);
    do {
        done = step;
        step = step->run(state, step);
    } while (step == done + 1 && step->inst == done->inst);
    if (state->rounding != GEN_ROUND_EVEN)
        eu_suspend_rounding(state);
    state->resume = step;
    return step;
}

/* Returns when the instruction starts. */
static inline uint64_t take_unit(struct timed_eu *eu, const struct cost *cost, uint64_t now)
{
    uint64_t *free_at = eu->unit_free_at;
    bool is_second_sooner = free_at[UNIT_FPU0] > MAX(now, free_at[UNIT_FPU1]);
    bool takes_second = (cost->unit == UNIT_FPU0) & is_second_sooner; /* A branch would be unpredictable. */
    unsigned unit = cost->unit + takes_second;
    uint64_t start = MAX(now, free_at[unit]);

    free_at[unit] = start + cost->unit_clocks;
    return start;
}

static inline void post_results(const struct chip *chip, struct timed_thread *thread, const struct cost *cost)
{
    tagged_time time = tagged(thread->free_at + cost->latency, 0);

    for (unsigned i = 0, count = cost->writes.count; i < count; i++) {
        unsigned entry = cost->writes.items[i];

        thread->readable[entry] = thread->writable[entry] = time + chip->result_delays[entry];
    }
}

static void post_message(struct chip *chip, struct timed_thread *thread, uint64_t now, uint64_t start)
{
    const struct cost *cost = thread->cost;
    struct reply reply = messages_time(chip, thread, now);
    uint64_t accepted_at = MAX(reply.accepted_at, start + cost->unit_clocks);

    thread->messages_accepted_at = MAX(thread->messages_accepted_at, accepted_at);
    for (unsigned i = 0; i < cost->reads.count; i++) {
        unsigned entry = cost->reads.items[i];

        if (entry < GEN_GRF_COUNT)
            thread->writable[entry] = MAX(thread->writable[entry], tagged(accepted_at, STALL_QUEUE));
    }
    for (unsigned i = 0; i < cost->writes.count; i++)
        thread->readable[cost->writes.items[i]] = thread->writable[cost->writes.items[i]] = reply.ready;
}

static inline void issue(struct chip *chip, struct timed_thread *thread, uint64_t now)
{
    const struct cost *cost = thread->cost;
    uint64_t start = take_unit(thread->eu, cost, now);

    thread->next->executions++;
    thread->next->active_lanes += __builtin_popcount(thread->state->active);
    thread->next->stalls[STALL_UNIT] += start - now;
    thread->free_at = start + cost->thread_clocks;
    thread->state->issued_at = start;
    if (!execute(thread->state)) {
        thread->eu->ready[thread->place] = NEVER;
        spawner_end_thread(chip, thread, now);
        return;
    }
    if (cost->unit == UNIT_SEND)
        post_message(chip, thread, now, start);
    else
        post_results(chip, thread, cost);
    prepare(chip, thread);
}

static inline tagged_time earliest_thread(const struct timed_eu *eu)
{
    const tagged_time *r = eu->ready;
    tagged_time low = MIN(MIN(r[0], r[1]), MIN(r[2], r[3])), high = MIN(MIN(r[4], r[5]), MIN(r[6], r[7]));

    return MIN(low, high);
}

void issue_run_eu(struct chip *chip, struct timed_eu *eu)
{
    tagged_time ready = earliest_thread(eu);
    uint64_t present = time_of(ready);

    /* One EU affects another only through a barrier or a new thread, and neither acts sooner than this. */
    uint64_t horizon = present + MIN(chip->timing.latency.barrier, chip->timing.latency.dispatch);

    /* Messages leave only at the present, so that the shared functions see them in order of time. */
    for (; time_of(ready) < horizon; ready = earliest_thread(eu)) {
        struct timed_thread *thread = &eu->threads[tag_of(ready)];

        if (thread->cost->unit == UNIT_SEND && time_of(ready) > present)
            break;
        issue(chip, thread, time_of(ready));
    }
    chip->eu_ready[eu->index] = ready == NEVER ? NEVER : tagged(time_of(ready), eu->index);
}

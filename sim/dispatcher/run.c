/* Each host thread is a worker that takes one work-group after another, and runs its threads in turn: each
 * until it ends, waits at a barrier, or has used its time slice.
 *
 * The first worker recruits one for each core once the walker has run long enough, and a further one whenever
 * its group seems to wait for a group that has not started. With a seed, one host thread instead fills the
 * chip with groups and interleaves their threads at random. */
#include "sim/dispatcher/run.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "sim/check/checker.h"
#include "sim/dispatcher/threads.h"
#include "sim/units/surface.h"

enum {
    WORTH_SHARING_NS = 200000, /* A shorter dispatch would end before other cores joined it. */
    STUCK_NS = 100000000,      /* A group this slow may be waiting for one that has not started. */
    LOG2_LONGEST_TURN = 10,
};

struct crew {
    const struct dispatch *dispatch;
    uint64_t start_ns;
    unsigned size, limit; /* The limit is the number of groups that the chip holds at once. */
    bool uses_all_cores;
    struct worker *last_worker;
    _Alignas(64) atomic_uint_fast64_t next_group;
};

struct worker {
    struct crew *crew;
    unsigned index; /* The first worker is the command streamer's thread, and starts the others. */
    struct worker *previous;
    pthread_t host_thread;
    uint64_t stuck_since_ns;
    struct group group;
    struct eu_thread *threads[]; /* Made when first needed. Those in the group come first. */
};

static void *work(void *argument);

static struct worker *new_worker(struct crew *crew)
{
    const struct dispatch *d = crew->dispatch;
    struct worker *worker = sim_alloc(sizeof(*worker) + d->threads * sizeof(*worker->threads));

    worker->crew = crew;
    worker->previous = crew->last_worker;
    crew->last_worker = worker;
    worker->index = crew->size++;
    worker->group.dispatch = d;
    worker->group.threads = worker->threads;
    worker->group.barrier_id = worker->index % GEN_BARRIERS_PER_SUBSLICE;
    worker->group.local_memory = sim_alloc(d->local_memory_bytes);
    return worker;
}

static void free_worker(struct worker *worker)
{
    for (unsigned i = 0; i < worker->crew->dispatch->threads; i++)
        free(worker->threads[i]);
    checker_free_group(&worker->group);
    group_close_surfaces(&worker->group);
    free(worker->group.local_memory);
    free(worker);
}

static void recruit(struct crew *crew, unsigned wanted)
{
    while (crew->size < MIN(wanted, crew->limit) && crew->next_group < crew->dispatch->groups) {
        struct worker *worker = new_worker(crew);

        worker->host_thread = sim_start_thread(work, worker);
    }
}

static void share_if_long(const struct worker *worker)
{
    struct crew *crew = worker->crew;
    cpu_set_t cores;

    if (worker->index || crew->uses_all_cores || sim_nanoseconds() - crew->start_ns < WORTH_SHARING_NS)
        return;
    crew->uses_all_cores = true;
    if (sched_getaffinity(0, sizeof(cores), &cores) == 0)
        recruit(crew, CPU_COUNT(&cores));
}

static void share_if_stuck(struct worker *worker)
{
    if (worker->index)
        return;

    uint64_t now = sim_nanoseconds();
    if (!worker->stuck_since_ns) {
        worker->stuck_since_ns = now;
    } else if (now - worker->stuck_since_ns > STUCK_NS) {
        worker->stuck_since_ns = now;
        recruit(worker->crew, worker->crew->size + 1);
    }
}

static void start_thread(struct worker *worker, unsigned index)
{
    const struct dispatch *d = worker->crew->dispatch;
    unsigned place = worker->group.thread_count++;

    if (!worker->threads[place])
        worker->threads[place] = threads_new(d, worker->index * d->threads + place);
    threads_start(worker->threads[place], &worker->group, index);
}

/* Returns whether the thread is still in the group. The next to start reuses one that has ended. */
static bool keep_unless_ended(struct worker *worker, unsigned place)
{
    struct eu_thread **threads = worker->threads;

    if (threads[place]->status != EU_ENDED)
        return true;

    unsigned last = --worker->group.thread_count;
    SWAP(threads[place], threads[last]);
    return false;
}

static bool run_thread(struct worker *worker, unsigned place)
{
    eu_run(worker->threads[place]);
    if (worker->threads[place]->status == EU_PREEMPTED) {
        share_if_long(worker);
        share_if_stuck(worker);
    }
    return keep_unless_ended(worker, place);
}

static void run_group(struct worker *worker, uint64_t number)
{
    struct group *group = &worker->group;

    threads_start_group(group, number);
    worker->stuck_since_ns = 0;
    for (unsigned i = 0; i < group->dispatch->threads; i++) {
        start_thread(worker, i);
        run_thread(worker, group->thread_count - 1);
    }
    while (group->thread_count) {
        threads_check_progress(group);
        for (unsigned place = 0; place < group->thread_count;)
            if (run_thread(worker, place))
                place++;
    }
    checker_end_group(group);
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct crew *crew = worker->crew;

    for (uint64_t number; (number = crew->next_group++) < crew->dispatch->groups;) {
        run_group(worker, number);
        share_if_long(worker);
    }
    return NULL;
}

static void start_whole_group(struct worker *worker, uint64_t number)
{
    threads_start_group(&worker->group, number);
    for (unsigned i = 0; i < worker->group.dispatch->threads; i++) {
        start_thread(worker, i);
        worker->threads[i]->status = EU_PREEMPTED;
    }
}

/* Fills the chip with groups, and runs one thread after another for a few steps, all as the seed chooses. */
static void interleave(struct crew *crew, uint64_t seed)
{
    uint64_t groups = crew->dispatch->groups;
    unsigned busy = MIN(crew->limit, groups);
    struct worker **workers = sim_alloc(busy * sizeof(struct worker *));
    unsigned short random[3] = {seed, seed >> 16, seed >> 32};

    for (unsigned i = 0; i < busy; i++) {
        workers[i] = new_worker(crew);
        start_whole_group(workers[i], crew->next_group++);
    }
    while (busy) {
        unsigned choice = nrand48(random) % busy;
        struct worker *worker = workers[choice];
        unsigned place = nrand48(random) % worker->group.thread_count;

        threads_check_progress(&worker->group);
        eu_run_steps(worker->threads[place], 1u << nrand48(random) % LOG2_LONGEST_TURN);
        if (keep_unless_ended(worker, place) || worker->group.thread_count)
            continue;
        checker_end_group(&worker->group);
        if (crew->next_group < groups)
            start_whole_group(worker, crew->next_group++);
        else
            workers[choice] = workers[--busy];
    }
    free(workers);
}

/* False if the thread ends or has to wait first. */
static bool run_to_next_iteration(struct eu_thread *thread)
{
    const struct eu_step *last;

    do {
        last = thread->resume;
        eu_run_steps(thread, 1);
    } while (thread->status == EU_PREEMPTED && thread->resume > last);
    return thread->status == EU_PREEMPTED;
}

uint64_t dispatch_count_iterations(const struct dispatch *dispatch, uint64_t group, uint64_t limit)
{
    struct crew crew = {.dispatch = dispatch};
    struct worker *worker = new_worker(&crew);
    uint64_t iterations = 0;

    start_whole_group(worker, group);
    while (worker->group.thread_count && iterations <= limit) {
        bool has_looped = false;

        threads_check_progress(&worker->group);
        for (unsigned place = 0; place < worker->group.thread_count;) {
            has_looped |= run_to_next_iteration(worker->threads[place]);
            if (keep_unless_ended(worker, place))
                place++;
        }
        if (has_looped)
            iterations++;
    }
    checker_end_group(&worker->group);
    free_worker(worker);
    return iterations;
}

static void work_together(struct crew *crew)
{
    struct worker *first = new_worker(crew);

    work(first);
    for (struct worker *worker = crew->last_worker; worker != first; worker = worker->previous)
        pthread_join(worker->host_thread, NULL);
}

void dispatch_run(const struct dispatch *dispatch)
{
    struct crew crew = {
        .dispatch = dispatch,
        .start_ns = sim_nanoseconds(),
        .uses_all_cores = sim_options()->check_path, /* It keeps to one, so that reports repeat. */
        .limit = dispatch->max_threads / dispatch->threads,
    };
    uint64_t seed = sim_interleaving_seed();

    if (seed)
        interleave(&crew, seed);
    else
        work_together(&crew);
    for (struct worker *worker; (worker = crew.last_worker);) {
        crew.last_worker = worker->previous;
        free_worker(worker);
    }
}

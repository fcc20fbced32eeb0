/* Each host thread takes one work-group after another, and runs its threads in turn. */
#include "sim/streamer/dispatch.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "sim/eu/kernel.h"
#include "sim/units/group.h"

enum {
    WORTH_SHARING_NS = 200000, /* A shorter dispatch would end before other cores joined it. */
    STUCK_NS = 100000000,      /* A group this slow may be waiting for one that has not started. */
    BARRIER_IDS = 16,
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
    uint32_t group_id[3];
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
    worker->group.barrier_id = worker->index % BARRIER_IDS;
    worker->group.local_memory = sim_alloc(d->local_memory_bytes);
    return worker;
}

static void free_worker(struct worker *worker)
{
    for (unsigned i = 0; i < worker->crew->dispatch->threads; i++)
        free(worker->threads[i]);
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

static void write_r0(const struct worker *worker, struct eu_thread *thread)
{
    const struct dispatch *d = worker->crew->dispatch;
    uint32_t *r0 = memset(thread->general, 0, GEN_GRF_BYTES);

    r0[GEN_R0_GROUP_X] = worker->group_id[0];
    r0[GEN_R0_GROUP_Y] = worker->group_id[1];
    r0[GEN_R0_GROUP_Z] = worker->group_id[2];
    gen_set(r0, GEN_R0_BARRIER_ID, worker->group.barrier_id);
    gen_set(r0, GEN_R0_SAMPLER_POINTER, d->samplers);
    gen_set(r0, GEN_R0_SCRATCH_SIZE, d->state->scratch_size_code);
    gen_set(r0, GEN_R0_BINDING_TABLE_POINTER, d->binding_table);
    gen_set(r0, GEN_R0_SCRATCH_POINTER, thread->scratch_offset);
    gen_set(r0, GEN_R0_THREAD_SLOT, thread->slot);
}

static struct eu_thread *new_thread(struct worker *worker, unsigned place)
{
    const struct dispatch *d = worker->crew->dispatch;
    struct eu_thread *thread = eu_new_thread(d->kernel, worker->index * d->threads + place);

    /* Slots are taken from the top, so that too small an allocation shows. */
    unsigned scratch_slot = sim_options()->device->scratch_slots - 1 - thread->slot;
    thread->scratch_offset = d->state->scratch_offset + (uint64_t)scratch_slot * d->scratch_bytes;
    thread->group = &worker->group;
    thread->may_keep_denormals = d->may_keep_denormals;
    return thread;
}

static void start_thread(struct worker *worker, unsigned index)
{
    const struct dispatch *d = worker->crew->dispatch;
    unsigned place = worker->group.thread_count++;
    uint32_t lanes = d->lanes;

    if ((index + 1) % d->threads_per_row == 0)
        lanes &= d->right_lanes;
    if (index + d->threads_per_row >= d->threads)
        lanes &= d->bottom_lanes;
    if (!worker->threads[place])
        worker->threads[place] = new_thread(worker, place);

    struct eu_thread *thread = worker->threads[place];
    eu_start_thread(thread, lanes, d->initial_control);
    write_r0(worker, thread);
    if (d->payload) {
        uint8_t *r1 = thread->general + GEN_GRF_BYTES;
        memcpy(r1, d->payload + d->cross_thread_bytes + index * d->thread_bytes, d->thread_bytes);
        memcpy(r1 + d->thread_bytes, d->payload, d->cross_thread_bytes);
    }
}

/* Returns whether the thread is still in the group. The next to start reuses one that has ended. */
static bool run_thread(struct worker *worker, unsigned place)
{
    struct eu_thread **threads = worker->threads;

    eu_run(threads[place]);
    if (threads[place]->status == EU_PREEMPTED) {
        share_if_long(worker);
        share_if_stuck(worker);
    }
    if (threads[place]->status != EU_ENDED)
        return true;

    unsigned last = --worker->group.thread_count;
    SWAP(threads[place], threads[last]);
    return false;
}

static void check_progress(const struct group *group)
{
    for (unsigned i = 0; i < group->thread_count; i++)
        if (group->threads[i]->status != EU_WAITING || group->threads[i]->notifications)
            return;
    eu_stop(group->threads[0], "waits for ever: %u of the group's %u threads have reached the barrier",
            group->barrier_arrivals, group->dispatch->threads);
}

static void run_group(struct worker *worker)
{
    struct group *group = &worker->group;

    sim_poison(group->local_memory, group->dispatch->local_memory_bytes);
    group->barrier_arrivals = 0;
    worker->stuck_since_ns = 0;
    for (unsigned i = 0; i < group->dispatch->threads; i++) {
        start_thread(worker, i);
        run_thread(worker, group->thread_count - 1);
    }
    while (group->thread_count) {
        check_progress(group);
        for (unsigned place = 0; place < group->thread_count;)
            place += run_thread(worker, place);
    }
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct crew *crew = worker->crew;

    for (uint64_t number; (number = crew->next_group++) < crew->dispatch->groups;) {
        for (unsigned axis = 0; axis < 3; axis++) {
            uint32_t count = crew->dispatch->group_count[axis];

            worker->group_id[axis] = crew->dispatch->first_group[axis] + number % count;
            number /= count;
        }
        run_group(worker);
        share_if_long(worker);
    }
    return NULL;
}

void dispatch_run(const struct dispatch *dispatch)
{
    struct crew crew = {
        .dispatch = dispatch,
        .start_ns = sim_nanoseconds(),
        .limit = gen_device_threads(sim_options()->device) / dispatch->threads,
    };
    struct worker *first = new_worker(&crew);

    work(first);
    for (struct worker *worker = crew.last_worker; worker != first; worker = worker->previous)
        pthread_join(worker->host_thread, NULL);
    for (struct worker *worker; (worker = crew.last_worker);) {
        crew.last_worker = worker->previous;
        free_worker(worker);
    }
}

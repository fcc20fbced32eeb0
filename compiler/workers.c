#include "compiler/workers.h"

#include <sched.h>

#include "support/thread.h"

static void run_job(const struct workers *workers, struct kernel_job *job)
{
    jmp_buf out_of_memory;

    trace_lap(job->trace);
    kernel_job_catch(job, &out_of_memory);
    if (setjmp(out_of_memory))
        job->status = CRULLER_OUT_OF_MEMORY;
    else
        job->status = compile_translated_kernel(job, &workers->target) ? CRULLER_OK : CRULLER_BAD_PROGRAM;
}

static struct kernel_job *take_job(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    while (workers->taken == workers->submitted && !workers->closed)
        pthread_cond_wait(&workers->changed, &workers->lock);

    struct kernel_job *job = workers->taken < workers->submitted ? &workers->jobs[workers->taken++] : NULL;
    pthread_mutex_unlock(&workers->lock);
    return job;
}

static void *work(void *workers)
{
    for (struct kernel_job *job; (job = take_job(workers));)
        run_job(workers, job);
    return NULL;
}

/* The caller will take a job too, so one kernel needs no thread. */
void workers_start(struct workers *workers, struct arena *arena, uint32_t job_count)
{
    cpu_set_t cpus;
    unsigned spare_cpus = sched_getaffinity(0, sizeof(cpus), &cpus) == 0 ? CPU_COUNT(&cpus) - 1 : 0;
    unsigned wanted = MIN(MIN(spare_cpus, job_count - 1), MAX_WORKERS);

    workers->jobs = arena_array(arena, struct kernel_job, job_count);
    workers->count = job_count;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->changed, NULL);
    while (workers->thread_count < wanted &&
           start_thread(&workers->threads[workers->thread_count], WORKER_STACK_BYTES, work, workers))
        workers->thread_count++;
}

void workers_submit(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    workers->submitted++;
    pthread_cond_signal(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
}

static void close_queue(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    workers->closed = true;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
}

void workers_help(struct workers *workers)
{
    if (!workers->jobs)
        return;
    close_queue(workers);
    work(workers);
}

void workers_finish(struct workers *workers)
{
    if (!workers->jobs)
        return;
    close_queue(workers);
    for (unsigned i = 0; i < workers->thread_count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->changed);
    pthread_mutex_destroy(&workers->lock);
}

void workers_free(struct workers *workers)
{
    for (uint32_t i = 0; i < workers->count; i++)
        kernel_job_free(&workers->jobs[i]);
}

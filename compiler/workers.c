#include "compiler/workers.h"

#include <sched.h>

#include "ir/passes.h"
#include "support/thread.h"
#include "llvm/position.h"

#define KEEP(pointer, count) pointer = arena_copy(results, pointer, (count) * sizeof(*(pointer)))

static void keep_results(struct cruller_kernel *kernel, struct arena *results)
{
    KEEP(kernel->code, kernel->code_size);
    KEEP(kernel->fields, kernel->field_count);
    KEEP(kernel->far_fields, kernel->far_field_count);
    KEEP(kernel->surfaces, kernel->surface_count);
    KEEP(kernel->samplers, kernel->sampler_count);
    KEEP(kernel->lines, kernel->line_count);
    for (uint32_t i = 0; i < kernel->line_count; i++)
        kernel->lines[i] = unpack_position(kernel->lines[i].line, kernel->lines[i].offset);
    if (kernel->faster) {
        KEEP(kernel->faster, 1);
        keep_results(kernel->faster, results);
    }
}

static bool compile_job(const struct workers *workers, struct kernel_job *job)
{
    if (!ir_optimise(job->unit, workers->debug.validate, &job->log))
        return false;
    if (workers->stop_at_ir)
        return true;
    if (!compile_kernel(job->unit, workers->device, &workers->debug, &job->log))
        return false;
    keep_results(job->unit->kernel, &job->results);
    job->peak_position = job->unit->peak_position;
    arena_free(&job->arena);
    arena_free(&job->scratch);
    trace_step(job->trace, "backend.free");
    return true;
}

static void run_job(const struct workers *workers, struct kernel_job *job)
{
    jmp_buf out_of_memory;

    trace_lap(job->trace);
    job->unit->scratch = &job->scratch;
    job->arena.out_of_memory = job->scratch.out_of_memory = job->results.out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory))
        job->status = CRULLER_OUT_OF_MEMORY;
    else
        job->status = compile_job(workers, job) ? CRULLER_OK : CRULLER_BAD_PROGRAM;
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
    for (uint32_t i = 0; i < workers->count; i++) {
        arena_free(&workers->jobs[i].arena);
        arena_free(&workers->jobs[i].scratch);
        arena_free(&workers->jobs[i].results);
        text_free(&workers->jobs[i].log);
        if (workers->jobs[i].trace)
            text_free(&workers->jobs[i].trace->listing);
    }
}

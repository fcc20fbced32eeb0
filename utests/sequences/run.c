/* Makes a sequence's calls. Its results go into the transcript, to be compared with those of another run.
 * What OpenCL promises of events is checked here. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "utests/sequences/calls.h"

enum { POLL_MICROSECONDS = 50, MAX_OUTPUT_BYTES = 4096 };

static struct calls calls;
static atomic_uint callbacks_due;

static const struct step *step_at(unsigned index)
{
    return &calls.sequence->steps.items[index];
}

static cl_int status_of(unsigned step)
{
    cl_int status;

    CALL(clGetEventInfo, calls.events[step], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
         NULL);
    return status;
}

static void require_ended(step_set steps, unsigned later)
{
    foreach_step (step, steps)
        if (calls.events[step] && status_of(step) > CL_COMPLETE)
            fail(WRONG_RESULT, "step %u has ended before step %u", later, step);
}

static void CL_CALLBACK note_end(cl_event event, cl_int status, void *data)
{
    unsigned step = (uintptr_t)data;

    if (event != calls.events[step] || status != status_of(step) || status > CL_COMPLETE)
        fail(WRONG_RESULT, "the callback of step %u has the status %d", step, status);
    if (status == CL_COMPLETE)
        require_ended(step_at(step)->ancestors, step);
    if (!callbacks_due--)
        fail(WRONG_RESULT, "the callback of step %u is one too many", step);
}

static void set_status(unsigned user_event, cl_int status, unsigned now)
{
    for (unsigned step = 0; step < now; step++)
        if (calls.events[step] && step_at(step)->ancestors >> user_event & 1 && status_of(step) <= CL_RUNNING)
            fail(WRONG_RESULT, "step %u has not waited for the user event of step %u", step, user_event);
    CALL(clSetUserEventStatus, calls.events[user_event], status);
}

static void flush_queues(void)
{
    for (unsigned i = 0; i < calls.sequence->queue_count; i++)
        CALL(clFlush, calls.queues[i]);
}

static void await(unsigned step, bool polls)
{
    if (!polls)
        CALL(clWaitForEvents, 1, &calls.events[step]);
    else
        flush_queues();
    while (polls && status_of(step) > CL_COMPLETE)
        usleep(POLL_MICROSECONDS);
    require_ended(step_at(step)->ancestors | step_bit(step), step);
}

static void run_command(unsigned index)
{
    const struct step *step = step_at(index);

    enqueue_command(&calls, index);
    if (step->is_blocking)
        require_ended(step->ancestors, index);
    if (step->has_callback) {
        callbacks_due++;
        CALL(clSetEventCallback, calls.events[index], CL_COMPLETE, note_end, (void *)(uintptr_t)index);
    }
}

static void run_step(unsigned index)
{
    const struct step *step = step_at(index);

    if (is_command(step)) {
        run_command(index);
    } else if (step->kind == STEP_CREATE) {
        create_object(&calls, index);
    } else if (step->kind == STEP_RELEASE) {
        CALL(clReleaseMemObject, calls.objects[step->to.object]);
        calls.objects[step->to.object] = NULL;
    } else if (step->kind == STEP_USER_EVENT) {
        calls.events[index] = CREATE(clCreateUserEvent, pool_context());
    } else if (step->kind == STEP_FLUSH) {
        CALL(clFlush, calls.queues[step->queue]);
    } else if (step->kind == STEP_FINISH) {
        CALL(clFinish, calls.queues[step->queue]);
    } else {
        foreach_step (event, step->waits) {
            if (step->kind == STEP_SET_STATUS)
                set_status(event, step->status, index);
            else
                await(event, step->kind == STEP_POLL);
        }
    }
}

static cl_ulong host_time(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

static bool has_times(unsigned index)
{
    const struct step *step = step_at(index);

    return is_command(step) && calls.events[index] &&
           calls.sequence->queues[step->queue] & CL_QUEUE_PROFILING_ENABLE && status_of(index) == CL_COMPLETE;
}

static cl_ulong time_of(unsigned step, cl_profiling_info which)
{
    cl_ulong time;

    CALL(clGetEventProfilingInfo, calls.events[step], which, sizeof(time), &time, NULL);
    return time;
}

/* Cruller's times are on the host's clock, so they lie within the sequence's. */
static void check_times(unsigned step, cl_ulong earliest, cl_ulong latest)
{
    cl_ulong started = time_of(step, CL_PROFILING_COMMAND_START), time = earliest;

    for (cl_profiling_info which = CL_PROFILING_COMMAND_QUEUED; which <= CL_PROFILING_COMMAND_END; which++) {
        if (time_of(step, which) < time || time_of(step, which) > latest)
            fail(WRONG_RESULT, "the profiling time %#x of step %u is too %s", which, step,
                 time_of(step, which) < time ? "early" : "late");
        time = time_of(step, which);
    }
    foreach_step (ancestor, step_at(step)->ancestors)
        if (has_times(ancestor) && time_of(ancestor, CL_PROFILING_COMMAND_END) > started)
            fail(WRONG_RESULT, "by their times, step %u starts before step %u ends", step, ancestor);
}

/* Standard output is a file of the trial's own. */
static uint64_t take_output(void)
{
    char text[MAX_OUTPUT_BYTES];
    ssize_t size = pread(STDOUT_FILENO, text, sizeof(text), 0);

    if (size < 0 || (size && (ftruncate(STDOUT_FILENO, 0) || lseek(STDOUT_FILENO, 0, SEEK_SET))))
        fail(CALL_FAILED, "cannot read what the kernels have printed");
    return XXH3_64bits(text, size);
}

static uint64_t digest_of(unsigned step)
{
    const struct host_memory *memory = &calls.memory[step];
    cl_int status = calls.events[step] ? status_of(step) : CL_COMPLETE;
    bool has_read = step_at(step)->kind == STEP_READ || step_at(step)->kind == STEP_MAP;

    if (status > CL_COMPLETE)
        fail(WRONG_RESULT, "step %u has not ended with its queue", step);
    return XXH3_64bits_withSeed(memory->bytes, has_read ? memory->size : 0, status);
}

static void release_all(void)
{
    for (unsigned i = 0; i < MAX_STEPS; i++)
        if (calls.events[i])
            CALL(clReleaseEvent, calls.events[i]);
    for (unsigned i = 0; i < MAX_OBJECTS; i++)
        if (calls.objects[i])
            CALL(clReleaseMemObject, calls.objects[i]);
    for (unsigned i = 0; i < calls.sequence->queue_count; i++)
        CALL(clReleaseCommandQueue, calls.queues[i]);
    for (const struct host_memory *memory = calls.memory; memory < calls.memory + MAX_STEPS; memory++) {
        if (memory->is_shared)
            clSVMFree(pool_context(), memory->bytes);
        else
            free(memory->bytes);
    }
}

void run_sequence(const struct sequence *sequence, struct transcript *transcript)
{
    unsigned count = sequence->steps.count;
    cl_ulong started = host_time();

    calls = (struct calls){sequence};
    for (unsigned i = 0; i < sequence->queue_count; i++)
        calls.queues[i] = new_queue(sequence->queues[i]);
    for (unsigned step = 0; step < count; step++)
        run_step(step);
    while (callbacks_due)
        usleep(POLL_MICROSECONDS);

    cl_ulong ended = host_time();
    for (unsigned step = 0; step < count; step++) {
        transcript->digests[step] = digest_of(step);
        if (has_times(step))
            check_times(step, started, ended);
    }
    transcript->digests[count - 1] = take_output();
    release_all();
}

/* Launches and events. `size` is the number of commands, or of lines. */
#include "bench/times/host/host.h"

enum { ITEMS = 64 };

static cl_kernel kernel;
static cl_mem buffers[2];
static cl_command_queue other_queue;

static void make_saxpy(void)
{
    static float zeros[ITEMS];

    open_queue();
    other_queue = created(clCreateCommandQueue(context, device, 0, NULL));
    kernel = created(clCreateKernel(build_source(SAXPY_SOURCE), "saxpy", NULL));
    for (size_t i = 0; i < ARRAY_SIZE(buffers); i++)
        buffers[i] = created(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(zeros), zeros, NULL));
}

static void launch(cl_command_queue on, cl_event after, cl_event *event)
{
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[0]));
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1]));
    check(clSetKernelArg(kernel, 2, sizeof(float), &(float){2}));
    check(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &(size_t){ITEMS}, NULL, after != NULL,
                                 after ? &after : NULL, event));
}

static void launch_and_flush(void)
{
    launch(queue, NULL, NULL);
    check(clFlush(queue));
}

static void launch_and_finish(void)
{
    for (size_t i = 0; i < size; i++)
        launch(queue, NULL, NULL);
    check(clFinish(queue));
}

static void make_profiled_saxpy(void)
{
    make_saxpy();
    queue = created(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL));
}

static void launch_and_profile(void)
{
    cl_event event;

    launch(queue, NULL, &event);
    check(clWaitForEvents(1, &event));
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), &(cl_ulong){0}, NULL));
    check(clReleaseEvent(event));
}

static void launch_on_new_queue(void)
{
    cl_command_queue own = created(clCreateCommandQueue(context, device, 0, NULL));

    launch(own, NULL, NULL);
    check(clFinish(own));
    check(clReleaseCommandQueue(own));
}

static void run_chain(cl_event gate)
{
    cl_event last = gate;

    if (gate)
        check(clRetainEvent(gate));
    for (size_t i = 0; i < size; i++) {
        cl_event before = last;

        launch(i % 2 ? other_queue : queue, before, &last);
        if (before)
            check(clReleaseEvent(before));
    }
    if (gate)
        check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clFlush(queue));
    check(clWaitForEvents(1, &last));
    check(clReleaseEvent(last));
}

static void run_free_chain(void)
{
    run_chain(NULL);
}

static void run_gated_chain(void)
{
    cl_event gate = created(clCreateUserEvent(context, NULL));

    run_chain(gate);
    check(clReleaseEvent(gate));
}

static void make_printer(void)
{
    const char *source =
        "kernel void say(float x) { int i = get_global_id(0); printf(\"%d: %f\\n\", i, i * x); }";

    open_queue();
    kernel = created(clCreateKernel(build_source(source), "say", NULL));
    check(clSetKernelArg(kernel, 0, sizeof(float), &(float){0.3F}));
}

static void print(void)
{
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, NO_EVENTS));
    check(clFinish(queue));
}

const struct operation command_operations[] = {
    {"launch-flush", "Set 3 arguments, enqueue and flush", REPEATED, make_saxpy, launch_and_flush, 1},
    {"launch-finish", "Set 3 arguments, enqueue and finish", REPEATED, make_saxpy, launch_and_finish, 1},
    {"launch-profiled", "Launch, wait and read the profile", REPEATED, make_profiled_saxpy,
     launch_and_profile, 1},
    {"launch-queue", "Create a queue, launch on it and release it", REPEATED, make_saxpy, launch_on_new_queue,
     1},
    {"launch-many", "1,000 small launches, then finish", REPEATED, make_saxpy, launch_and_finish, 1000},
    {"chain-small", "A chain of 10 launches on two queues", REPEATED, make_saxpy, run_free_chain, 10},
    {"chain-large", "A chain of 1,000 launches on two queues", REPEATED, make_saxpy, run_free_chain, 1000},
    {"chain-gated", "A chain of 1,000 launches behind a user event", REPEATED, make_saxpy, run_gated_chain,
     1000},
    {"printf-small", "printf, 1 line", REPEATED, make_printer, print, 1},
    {"printf-large", "printf, 10,000 lines", REPEATED, make_printer, print, 10000},
    {0},
};

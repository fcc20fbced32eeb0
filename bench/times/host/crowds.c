/* Many objects of one kind alive at once, and then ended, oldest first. `size` is how many. */
#include <stdlib.h>

#include "bench/times/host/host.h"

enum { CROWD = 10000, PART_BYTES = 128 };

static cl_mem buffer;
static void **items;

static void make_room(void)
{
    open_queue();
    buffer = created(clCreateBuffer(context, 0, size * PART_BYTES, NULL, NULL));
    items = created(calloc(size, sizeof(*items)));
}

static void map_parts(void)
{
    for (size_t i = 0; i < size; i++)
        items[i] = created(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, i * PART_BYTES,
                                              PART_BYTES, NO_EVENTS, NULL));
    for (size_t i = 0; i < size; i++)
        check(clEnqueueUnmapMemObject(queue, buffer, items[i], NO_EVENTS));
    check(clFinish(queue));
}

static void release_buffers(void)
{
    for (size_t i = 0; i < size; i++)
        check(clReleaseMemObject(items[i]));
}

static void create_sub_buffers(void)
{
    for (size_t i = 0; i < size; i++)
        items[i] = created(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                             &(cl_buffer_region){i * PART_BYTES, PART_BYTES}, NULL));
    release_buffers();
}

/* This empties the driver's store of released memory, which would serve all of the smaller crowd. */
static void end_a_context(void)
{
    check(clReleaseContext(created(clCreateContext(NULL, 1, &device, NULL, NULL, NULL))));
}

static void create_buffers(void)
{
    for (size_t i = 0; i < size; i++)
        items[i] = created(clCreateBuffer(context, 0, PART_BYTES, NULL, NULL));
    release_buffers();
    end_a_context();
}

static void allocate_shared(void)
{
    for (size_t i = 0; i < size; i++)
        items[i] = created(clSVMAlloc(context, CL_MEM_READ_WRITE, PART_BYTES, 0));
    for (size_t i = 0; i < size; i++)
        clSVMFree(context, items[i]);
    end_a_context();
}

static void CL_CALLBACK ignore_end(cl_mem mem, void *user_data)
{
    (void)mem, (void)user_data;
}

static void add_destructors(void)
{
    cl_mem mem = created(clCreateBuffer(context, 0, PART_BYTES, NULL, NULL));

    for (size_t i = 0; i < size; i++)
        check(clSetMemObjectDestructorCallback(mem, ignore_end, NULL));
    check(clReleaseMemObject(mem));
}

static void end_user_event(cl_event event)
{
    check(clSetUserEventStatus(event, CL_COMPLETE));
    check(clReleaseEvent(event));
}

static void wait_for_all(void)
{
    for (size_t i = 0; i < size; i++)
        items[i] = created(clCreateUserEvent(context, NULL));
    check(clEnqueueMarkerWithWaitList(queue, size, (cl_event *)items, NULL));
    for (size_t i = 0; i < size; i++)
        end_user_event(items[i]);
    check(clFinish(queue));
}

static void CL_CALLBACK ignore_event(cl_event event, cl_int status, void *user_data)
{
    (void)event, (void)status, (void)user_data;
}

static void add_event_callbacks(void)
{
    cl_event event = created(clCreateUserEvent(context, NULL));

    for (size_t i = 0; i < size; i++)
        check(clSetEventCallback(event, CL_COMPLETE, ignore_event, NULL));
    end_user_event(event);
}

static void hold_back_commands(void)
{
    cl_command_queue unordered =
        created(clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL));
    cl_event gate = created(clCreateUserEvent(context, NULL));

    for (size_t i = 0; i < size; i++) {
        check(clEnqueueFillBuffer(unordered, buffer, "", 1, i, 1, 1, &gate, NULL));
        check(clEnqueueMarkerWithWaitList(unordered, NO_EVENTS));
    }
    end_user_event(gate);
    check(clFinish(unordered));
    check(clReleaseCommandQueue(unordered));
}

#define CROWDS(name, description, run)                                             \
    {"crowd-" name, description, GROWING, make_room, run, CROWD},                  \
    {                                                                              \
        "crowd-" name "-tenfold", description, GROWING, make_room, run, 10 * CROWD \
    }

const struct operation crowd_operations[] = {
    CROWDS("maps", "Maps of one buffer", map_parts),
    CROWDS("sub-buffers", "Sub-buffers", create_sub_buffers),
    CROWDS("buffers", "Buffers", create_buffers),
    CROWDS("svm", "Allocations of shared virtual memory", allocate_shared),
    CROWDS("destructors", "Destructor callbacks of one buffer", add_destructors),
    CROWDS("wait-list", "User events in one wait list", wait_for_all),
    CROWDS("callbacks", "Callbacks of one event", add_event_callbacks),
    CROWDS("markers", "Fills that wait for one event, each with a marker, out of order", hold_back_commands),
    {0},
};

/* Where and when the application's code runs. A deadlock shows as a timeout. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

#include "utests/runtime/helpers.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sem_t called;
static atomic_uint calls;

__attribute__((constructor)) static void set_up_semaphore(void)
{
    sem_init(&called, 0, 0);
}

static cl_event launch_after(cl_command_queue queue, cl_mem dword, cl_event gate)
{
    cl_event event;

    ck_assert_cl(clEnqueueTask(queue, step_kernel(dword, 1), gate ? 1 : 0, gate ? &gate : NULL, &event));
    return event;
}

/* What every callback of `arrangements` does. */
static void (*action)(void);

static void CL_CALLBACK on_event(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
    action();
}

static void CL_CALLBACK on_destruction(cl_mem mem, void *data)
{
    (void)mem, (void)data;
    action();
}

static void CL_CALLBACK on_context_destruction(cl_context context, void *data)
{
    (void)context, (void)data;
    action();
}

static void CL_CALLBACK on_svm_free(cl_command_queue queue, cl_uint count, void *pointers[], void *data)
{
    (void)queue, (void)count;
    clSVMFree(data, pointers[0]);
    action();
}

static void CL_CALLBACK on_error(const char *message, const void *details, size_t size, void *data)
{
    (void)message, (void)details, (void)size, (void)data;
    action();
}

static void CL_CALLBACK on_build(cl_program program, void *data)
{
    (void)program, (void)data;
    action();
}

static void wait_for_event(void)
{
    cl_event gate = gpu_user_event(), event = launch_after(gpu()->queue, gpu_buffer(NULL, 4), gate);

    ck_assert_cl(clSetEventCallback(event, CL_COMPLETE, on_event, NULL));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(1, &event) | clReleaseEvent(event));
}

static void finish_queue(void)
{
    cl_event gate = gpu_user_event(), event = launch_after(gpu()->queue, gpu_buffer(NULL, 4), gate);

    ck_assert_cl(clSetEventCallback(event, CL_COMPLETE, on_event, NULL) | clReleaseEvent(event));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clFinish(gpu()->queue));
}

static void add_to_ended_event(void)
{
    cl_event event = gpu_user_event();

    ck_assert_cl(clSetUserEventStatus(event, CL_COMPLETE));
    ck_assert_cl(clSetEventCallback(event, CL_COMPLETE, on_event, NULL));
}

static void set_user_event(void)
{
    cl_event event = gpu_user_event();

    ck_assert_cl(clSetEventCallback(event, CL_COMPLETE, on_event, NULL));
    ck_assert_cl(clSetUserEventStatus(event, CL_COMPLETE));
}

static void release_buffer_in_use(void)
{
    cl_mem dword = clCreateBuffer(gpu()->context, 0, 4, NULL, NULL);
    cl_event gate = gpu_user_event();

    ck_assert_cl(clSetMemObjectDestructorCallback(dword, on_destruction, NULL));
    ck_assert_cl(clReleaseEvent(launch_after(gpu()->queue, dword, gate)) | clReleaseMemObject(dword));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clFinish(gpu()->queue));
}

static void release_last_buffer_of_context(void)
{
    cl_context context = clCreateContext(NULL, 1, &gpu()->device, NULL, NULL, NULL);
    cl_mem dword = clCreateBuffer(context, 0, 4, NULL, NULL);

    ck_assert_cl(clSetContextDestructorCallback(context, on_context_destruction, NULL));
    ck_assert_cl(clReleaseContext(context));
    ck_assert_cl(clReleaseMemObject(dword));
}

static void free_shared_memory(void)
{
    void *pointer = clSVMAlloc(gpu()->context, 0, 64, 0);

    ck_assert_cl(clEnqueueSVMFree(gpu()->queue, 1, &pointer, on_svm_free, gpu()->context, NO_EVENTS));
    ck_assert_cl(clFinish(gpu()->queue));
}

static void make_error(void)
{
    cl_context context = clCreateContext(NULL, 1, &gpu()->device, on_error, NULL, NULL);

    assert_not_created(clCreateProgramWithIL(context, "no IL at all", 12, &status), CL_INVALID_VALUE);
    ck_assert_cl(clReleaseContext(context));
}

static void build_program(void)
{
    const char *source = "kernel void f(void) {}";
    cl_program program = clCreateProgramWithSource(gpu()->context, 1, &source, NULL, NULL);

    ck_assert_cl(clBuildProgram(program, 0, NULL, NULL, on_build, NULL));
    ck_assert_cl(clReleaseProgram(program));
}

/* Each causes one callback. */
static void (*const arrangements[])(void) = {
    wait_for_event,        finish_queue,
    add_to_ended_event,    set_user_event,
    release_buffer_in_use, release_last_buffer_of_context,
    free_shared_memory,    make_error,
    build_program,
};

static void take_mutex(void)
{
    pthread_mutex_lock(&mutex);
    calls++;
    pthread_mutex_unlock(&mutex);
    sem_post(&called);
}

/* All in one process, since only the first few cost any time. */
TEST(a_caller_may_hold_a_mutex_that_its_callback_takes)
{
    action = take_mutex;
    for (unsigned i = 0; i < ARRAY_SIZE(arrangements); i++) {
        pthread_mutex_lock(&mutex);
        arrangements[i]();
        ck_assert_uint_eq(calls, i);
        pthread_mutex_unlock(&mutex);
        sem_wait(&called);
    }
}

static void dawdle(void)
{
    usleep(5000);
    calls++;
}

LOOP_TEST(a_callback_has_run_when_its_call_returns, ARRAY_SIZE(arrangements))
{
    action = dawdle;
    arrangements[_i]();
    ck_assert_uint_eq(calls, 1);
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    clSetUserEventStatus(gate, status);
}

/* The read depends on a callback that is queued behind those that wait for the reader's mutex. */
TEST(a_blocked_callback_holds_up_neither_waiters_nor_other_callbacks)
{
    enum { BLOCKED = 3 };
    cl_command_queue other = gpu_queue(0);
    cl_mem dword = gpu_buffer(&(cl_uint){1}, 4);
    cl_event start = gpu_user_event(), gate = gpu_user_event();
    cl_uint result = 0;

    action = take_mutex;
    for (int i = 0; i <= BLOCKED; i++) {
        cl_event event = launch_after(other, dword, start);

        ck_assert_cl(clSetEventCallback(event, CL_COMPLETE, i < BLOCKED ? on_event : open_gate, gate));
        ck_assert_cl(clReleaseEvent(event));
    }
    pthread_mutex_lock(&mutex);
    ck_assert_cl(clSetUserEventStatus(start, CL_COMPLETE));
    ck_assert_cl(clEnqueueReadBuffer(gpu()->queue, dword, CL_TRUE, 0, 4, &result, 1, &gate, NULL));
    pthread_mutex_unlock(&mutex);
    ck_assert_uint_eq(result, 121);
    for (int i = 0; i < BLOCKED; i++)
        sem_wait(&called);
}

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { CHAIN_LENGTH = 10000 };
#else
enum { CHAIN_LENGTH = 1000000 };
#endif

static cl_mem chain_word;
static void (*add_link)(void);

static void continue_chain(void)
{
    static _Thread_local bool is_inside;

    if (is_inside)
        ck_abort_msg("a callback runs inside another");
    is_inside = true;
    if (++calls < CHAIN_LENGTH)
        add_link();
    else
        sem_post(&called);
    is_inside = false;
}

static void link_by_write(void)
{
    static const cl_uint value = 7;
    cl_event event;

    clEnqueueWriteBuffer(gpu()->queue, chain_word, CL_FALSE, 0, 4, &value, 0, NULL, &event);
    clSetEventCallback(event, CL_COMPLETE, on_event, NULL);
    clReleaseEvent(event);
}

static void link_by_user_event(void)
{
    cl_event event = clCreateUserEvent(gpu()->context, NULL);

    clSetEventCallback(event, CL_COMPLETE, on_event, NULL);
    clSetUserEventStatus(event, CL_COMPLETE);
    clReleaseEvent(event);
}

static void link_by_destructor(void)
{
    cl_mem part =
        clCreateSubBuffer(chain_word, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4}, NULL);

    clSetMemObjectDestructorCallback(part, on_destruction, NULL);
    clReleaseMemObject(part);
}

static void (*const links[])(void) = {link_by_write, link_by_user_event, link_by_destructor};

LOOP_TEST(a_long_chain_of_callbacks_does_not_nest, ARRAY_SIZE(links))
{
    chain_word = gpu_buffer(NULL, 4);
    action = continue_chain;
    add_link = links[_i];
    add_link();
    sem_wait(&called);
    ck_assert_uint_eq(calls, CHAIN_LENGTH);
}

static void CL_CALLBACK count_status(cl_event event, cl_int status, void *flag)
{
    (void)event;
    if (status > CL_COMPLETE)
        ++*(atomic_uint *)flag;
}

/* The kernel ends only once both callbacks have come. */
TEST(submitted_and_running_callbacks_come_before_the_end)
{
    cl_kernel kernel =
        gpu_kernel("kernel void f(global uint *flag) { while (atomic_or(flag, 0) < 2); }", NULL);
    atomic_uint *flag = clSVMAlloc(gpu()->context, 0, sizeof(*flag), 0);
    cl_event gate = gpu_user_event(), event;

    ck_assert_cl(clSetKernelArgSVMPointer(kernel, 0, flag));
    ck_assert_cl(clEnqueueTask(gpu()->queue, kernel, 1, &gate, &event));
    ck_assert_cl(clSetEventCallback(event, CL_SUBMITTED, count_status, flag));
    ck_assert_cl(clSetEventCallback(event, CL_RUNNING, count_status, flag));
    ck_assert_uint_eq(*flag, 0);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(1, &event) | clReleaseEvent(event));
    ck_assert_uint_eq(*flag, 2);
    clSVMFree(gpu()->context, flag);
}

static void CL_CALLBACK add_status(cl_event event, cl_int status, void *sum)
{
    (void)event;
    *(atomic_int *)sum += status;
}

TEST(callbacks_for_states_that_were_never_reached_get_the_error)
{
    cl_event event = gpu_user_event();
    atomic_int sum = 0;

    for (cl_int status = CL_COMPLETE; status <= CL_RUNNING; status++)
        ck_assert_cl(clSetEventCallback(event, status, add_status, &sum));
    ck_assert_cl(clSetUserEventStatus(event, -7));
    ck_assert_int_eq(sum, -14);
}

static void block_for_good(void)
{
    sem_post(&called);
    pause();
}

TEST(the_process_ends_while_a_callback_blocks)
{
    cl_event gate = gpu_user_event(), marker;

    action = block_for_good;
    ck_assert_cl(clEnqueueMarkerWithWaitList(gpu_queue(0), 1, &gate, &marker));
    ck_assert_cl(clSetEventCallback(marker, CL_COMPLETE, on_event, NULL));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    sem_wait(&called);
    ck_assert_int_eq(status_of(marker), CL_COMPLETE);
    ck_assert_cl(clReleaseEvent(marker));
}

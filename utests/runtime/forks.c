/* Children assert nothing, and answer with their exit status. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "utests/runtime/helpers.h"

struct job {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
};

static void CL_CALLBACK count_call(cl_event event, cl_int status, void *calls)
{
    (void)event, (void)status;
    ++*(atomic_uint *)calls;
}

/* The number is part of the source, so that a new one reaches the compiler. */
static struct job start_job(unsigned number)
{
    struct job job = {.context = clCreateContext(NULL, 1, &gpu()->device, NULL, NULL, NULL)};
    char source[100];

    snprintf(source, sizeof(source), "kernel void f(global uint *dword) { *dword += 2; } // %u", number);
    job.queue = clCreateCommandQueue(job.context, gpu()->device, 0, NULL);
    job.program = clCreateProgramWithSource(job.context, 1, (const char *[]){source}, NULL, NULL);
    clBuildProgram(job.program, 0, NULL, NULL, NULL, NULL);
    job.kernel = clCreateKernel(job.program, "f", NULL);
    return job;
}

static void end_job(const struct job *job)
{
    clReleaseKernel(job->kernel);
    clReleaseProgram(job->program);
    clReleaseCommandQueue(job->queue);
    clReleaseContext(job->context);
}

/* It leaves a batch and a buffer among the driver's spare objects. */
static bool works(const struct job *job)
{
    cl_mem dword = clCreateBuffer(job->context, CL_MEM_COPY_HOST_PTR, 4, &(cl_uint){40}, NULL);
    cl_event event = NULL;
    cl_uint result = 0;
    atomic_uint calls = 0;

    clSetKernelArg(job->kernel, 0, sizeof(dword), &dword);
    clEnqueueTask(job->queue, job->kernel, 0, NULL, &event);
    clSetEventCallback(event, CL_COMPLETE, count_call, &calls);
    clEnqueueReadBuffer(job->queue, dword, CL_TRUE, 0, 4, &result, NO_EVENTS);
    while (result && !calls)
        usleep(100);
    clReleaseEvent(event);
    clReleaseMemObject(dword);
    return result == 42;
}

static bool new_job_works(unsigned number)
{
    struct job job = start_job(number);
    bool is_right = works(&job);

    end_job(&job);
    return is_right;
}

#define TRUE_IN_CHILD(expression)     \
    ({                                \
        int status_ = -1;             \
        pid_t child_ = fork();        \
        if (!child_)                  \
            _exit(!(expression));     \
        waitpid(child_, &status_, 0); \
        status_ == 0;                 \
    })

static bool works_around_a_fork(void)
{
    return new_job_works(0) && TRUE_IN_CHILD(new_job_works(0)) && new_job_works(0);
}

TEST(a_child_and_a_grandchild_run_kernels_in_contexts_of_their_own)
{
    struct job job = start_job(0);

    ck_assert(works(&job));
    ck_assert(TRUE_IN_CHILD(works_around_a_fork()));
    ck_assert(works(&job));
    end_job(&job);
}

/* As the destructors of a C++ program do when the child exits. */
TEST(a_child_that_releases_its_parents_objects_leaves_them_to_the_parent)
{
    struct job job = start_job(0);

    ck_assert(works(&job));
    ck_assert(TRUE_IN_CHILD((end_job(&job), true)));
    ck_assert(works(&job));
    ck_assert(TRUE_IN_CHILD((end_job(&job), new_job_works(0))));
    ck_assert(works(&job));
    end_job(&job);
}

TEST(a_child_is_refused_its_parents_queue_but_can_read_its_shared_memory)
{
    cl_kernel kernel = step_kernel(gpu_buffer(NULL, 4), 1);
    cl_uint *shared = clSVMAlloc(gpu()->context, 0, 4, 0);

    *shared = 5;
    ck_assert(TRUE_IN_CHILD(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS) == CL_OUT_OF_RESOURCES &&
                            clFinish(gpu()->queue) == CL_OUT_OF_RESOURCES && *shared == 5));
    clSVMFree(gpu()->context, shared);
}

/* AddressSanitizer's allocator does not lock itself across a fork. */
#ifndef __SANITIZE_ADDRESS__
static atomic_bool is_done, has_failed;

static void *keep_launching(void *job)
{
    while (!is_done)
        if (!works(job))
            has_failed = true;
    return NULL;
}

static void *keep_building(void *unused)
{
    for (unsigned number = 0; !is_done; number++)
        if (!new_job_works(number))
            has_failed = true;
    return unused;
}

TEST(a_fork_may_come_while_other_threads_are_in_the_driver)
{
    pthread_t launcher, builder;

    setenv("CRULLER_CACHE_MIB", "0", true);

    struct job job = start_job(0);
    ck_assert_int_eq(pthread_create(&launcher, NULL, keep_launching, &job), 0);
    ck_assert_int_eq(pthread_create(&builder, NULL, keep_building, NULL), 0);
    for (unsigned i = 0; i < 20; i++)
        ck_assert(TRUE_IN_CHILD((end_job(&job), new_job_works(i))));
    is_done = true;
    pthread_join(launcher, NULL);
    pthread_join(builder, NULL);
    ck_assert(!has_failed);
    end_job(&job);
}
#endif

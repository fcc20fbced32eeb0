#include <dirent.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

#include "utests/runtime/helpers.h"

static const char source[] = "kernel void f(global uint *out, uint k) { out[get_global_id(0)] += k; }";

static sem_t destroyed;
static char destructions[4];

static void CL_CALLBACK note_destruction(void *object, void *letter)
{
    (void)object;
    *strchr(destructions, '\0') = *(char *)letter;
    sem_post(&destroyed);
}

/* The last of them goes when the read ends, on whichever thread that is. */
TEST(objects_released_in_use_live_until_their_commands_end)
{
    cl_context context = clCreateContext(NULL, 1, &gpu()->device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, gpu()->device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, &(cl_uint){40}, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_uint result = 0;

    sem_init(&destroyed, 0, 0);
    ck_assert_cl(
        clSetMemObjectDestructorCallback(buffer, (void (*)(cl_mem, void *))note_destruction, (void *)"b"));
    ck_assert_cl(
        clSetMemObjectDestructorCallback(buffer, (void (*)(cl_mem, void *))note_destruction, (void *)"a"));
    ck_assert_cl(
        clSetContextDestructorCallback(context, (void (*)(cl_context, void *))note_destruction, (void *)"c"));
    ck_assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));

    cl_kernel kernel = clCreateKernel(program, "f", NULL);
    GPU_SET_ARGS(kernel, GPU_MEM(buffer), GPU_VALUE(cl_uint, 2));
    ck_assert_cl(clEnqueueTask(queue, kernel, 1, &gate, NULL));
    ck_assert_cl(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, &result, NO_EVENTS));
    ck_assert_cl(clReleaseProgram(program) | clReleaseKernel(kernel) | clReleaseMemObject(buffer) |
                 clReleaseCommandQueue(queue) | clReleaseContext(context));
    ck_assert_str_eq(destructions, "");

    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clReleaseEvent(gate));
    for (int i = 0; i < 3; i++)
        sem_wait(&destroyed);
    ck_assert_str_eq(destructions, "abc");
    ck_assert_uint_eq(result, 42);
}

/* Creates, runs and releases. Returns whether all was right; it asserts nothing, to stay fast. */
static bool run_round(cl_command_queue queue, cl_program program, cl_uint k)
{
    cl_mem buffer = clCreateBuffer(gpu()->context, CL_MEM_COPY_HOST_PTR, 4, &(cl_uint){1}, NULL);
    cl_kernel kernel = clCreateKernel(program, "f", NULL);
    cl_event event = NULL;
    cl_uint result = 0;
    cl_int status =
        clSetKernelArg(kernel, 0, sizeof(buffer), &buffer) | clSetKernelArg(kernel, 1, sizeof(k), &k);

    status |= clEnqueueTask(queue, kernel, 0, NULL, &event);
    status |= clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &result, 1, &event, NULL);
    status |= clReleaseEvent(event) | clReleaseKernel(kernel) | clReleaseMemObject(buffer);
    return status == CL_SUCCESS && result == k + 1;
}

/* Every other round is on a queue that all of the threads share. */
static void *run_rounds(void *shared_program)
{
    cl_command_queue queue = clCreateCommandQueue(gpu()->context, gpu()->device, 0, NULL);
    cl_program own_program =
        clCreateProgramWithSource(gpu()->context, 1, (const char *[]){source}, NULL, NULL);
    bool is_right = clBuildProgram(own_program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS;

    for (cl_uint k = 0; k < 200; k++)
        is_right &= k % 2 ? run_round(queue, own_program, k) : run_round(gpu()->queue, shared_program, k);
    clReleaseProgram(own_program);
    clReleaseCommandQueue(queue);
    return is_right ? shared_program : NULL;
}

TEST(eight_threads_share_a_context)
{
    cl_program program = gpu_build(source, NULL);
    pthread_t threads[8];

    for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_rounds, program), 0);
    for (size_t i = 0; i < ARRAY_SIZE(threads); i++) {
        void *result;

        pthread_join(threads[i], &result);
        ck_assert_ptr_nonnull(result);
    }
}

static size_t count_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    size_t count = 0;

    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static size_t resident_kib(void)
{
    FILE *file = fopen("/proc/self/statm", "r");
    size_t pages = 0;

    ck_assert_int_eq(fscanf(file, "%*s %zu", &pages), 1);
    fclose(file);
    return pages * 4;
}

/* The sanitizers hold freed memory back, and AddressSanitizer looks for leaks itself. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { ROUNDS = 2000, ALLOWED_GROWTH_KIB = 1 << 20 };
#else
enum { ROUNDS = 100000, ALLOWED_GROWTH_KIB = 1 << 10 };
#endif

TEST(memory_and_descriptors_stay_flat)
{
    cl_program program = gpu_build(source, NULL);
    size_t descriptors = 0, memory = 0;

    for (cl_uint k = 0; k < ROUNDS; k++) {
        if (!run_round(gpu()->queue, program, k))
            ck_abort_msg("round %u", k);
        if (k == 500) {
            descriptors = count_descriptors();
            memory = resident_kib();
        }
    }
    ck_assert_uint_eq(count_descriptors(), descriptors);
    ck_assert_uint_lt(resident_kib(), memory + ALLOWED_GROWTH_KIB);
}

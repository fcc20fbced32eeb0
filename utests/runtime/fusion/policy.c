/* When chains are fused, and what their events say. */
#include <unistd.h>

#include "utests/runtime/fusion/trial.h"
#include "utests/scratch.h"

enum { COUNT = 1 << 19, STEPS = 3 };

static const char source[] =
    "kernel void f(global uint *dwords, uint n, uint k) {"
    "    if (get_global_id(0) < n) dwords[get_global_id(0)] = dwords[get_global_id(0)] * 3 + k; }";

struct chain {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffer;
    cl_event events[STEPS];
};

static struct chain new_chain(const char *planning)
{
    setenv("CRULLER_PLANNING", planning, true);
    gpu_new_context(NULL);
    return (struct chain){.queue = gpu_queue(CL_QUEUE_PROFILING_ENABLE),
                          .kernel = gpu_kernel(source, NULL),
                          .buffer = gpu_buffer(NULL, COUNT * sizeof(cl_uint))};
}

static cl_uint dword_at(const struct chain *chain, size_t index)
{
    cl_uint dword;

    ck_assert_cl(clEnqueueReadBuffer(chain->queue, chain->buffer, CL_TRUE, index * sizeof(dword),
                                     sizeof(dword), &dword, NO_EVENTS));
    return dword;
}

static void run_chain(struct chain *chain, cl_uint n, cl_uint k)
{
    cl_uint last = dword_at(chain, n - 1), beyond = dword_at(chain, n);

    GPU_SET_ARGS(chain->kernel, GPU_MEM(chain->buffer), GPU_VALUE(cl_uint, n), GPU_VALUE(cl_uint, k));
    for (unsigned i = 0; i < STEPS; i++) {
        if (chain->events[i])
            ck_assert_cl(clReleaseEvent(chain->events[i]));
        ck_assert_cl(clEnqueueNDRangeKernel(chain->queue, chain->kernel, 1, NULL, AT(4096), NULL, 0, NULL,
                                            &chain->events[i]));
        last = last * 3 + k;
    }
    ck_assert_uint_eq(dword_at(chain, n - 1), last);
    ck_assert_uint_eq(dword_at(chain, n), beyond);
}

static void end_chain(const struct chain *chain)
{
    for (unsigned i = 0; i < STEPS; i++)
        ck_assert_cl(clReleaseEvent(chain->events[i]));
}

static int count_compiles(void)
{
    return atoi(shell("grep -c 'launches are fused: f+f+f' log").out);
}

TEST(only_the_values_that_steer_need_code_of_their_own)
{
    start_recording();

    struct chain chain = new_chain("always");
    run_chain(&chain, 1000, 1);
    run_chain(&chain, 1000, 2);
    ck_assert_int_eq(count_compiles(), 1);
    run_chain(&chain, 1001, 2);
    run_chain(&chain, 1000, 3);
    ck_assert_int_eq(count_compiles(), 2);
    for (cl_uint n = 1; n < 10; n++)
        run_chain(&chain, n, 4);
    ck_assert_int_eq(count_compiles(), 4);
    end_chain(&chain);
}

TEST(the_commands_of_a_fused_launch_share_its_time_in_order)
{
    start_recording();

    struct chain chain = new_chain("always");
    cl_ulong previous = 0;
    run_chain(&chain, 1000, 1);
    ck_assert_str_eq(find_fused_launch().name, "f+f+f");
    for (unsigned i = 0; i < STEPS; i++) {
        cl_ulong start = INFO(cl_ulong, clGetEventProfilingInfo, chain.events[i], CL_PROFILING_COMMAND_START);

        ck_assert_uint_ge(
            start, INFO(cl_ulong, clGetEventProfilingInfo, chain.events[i], CL_PROFILING_COMMAND_SUBMIT));
        ck_assert(!i || start == previous);
        previous = INFO(cl_ulong, clGetEventProfilingInfo, chain.events[i], CL_PROFILING_COMMAND_END);
        ck_assert_uint_gt(previous, start);
    }
    end_chain(&chain);
}

/* A new program knows only what is on the disk, as in another process. */
TEST(a_chain_compiles_in_the_background_and_later_programs_find_it)
{
    enum { POLL_MICROSECONDS = 10000 };

    start_recording();
    unsetenv("CRULLER_DEBUG");
    setenv("CRULLER_CACHE_DIR", "cache", true);

    struct chain first = new_chain("on");
    run_chain(&first, 1000, 1);
    ck_assert_ptr_null(find_fused_launch().name);
    while (shell("grep -rqa f+f+f cache").status)
        usleep(POLL_MICROSECONDS);
    end_chain(&first);

    struct chain second = new_chain("always");
    run_chain(&second, 1000, 2);
    ck_assert_str_eq(find_fused_launch().name, "f+f+f");
    ck_assert_int_eq(count_compiles(), 1);
    end_chain(&second);
}

/* Its fused launch would be refused, and the program told of an error that it did not make. */
TEST(a_chain_must_fit_the_address_space)
{
    enum { BUFFERS = 5, BYTES = 480 << 20 };
    const cl_mem_flags any_size = 1 << 23;
    cl_mem buffers[BUFFERS];

    setenv("CRULLER_SIM_DEVICE", "hsw", true);
    setenv("CRULLER_PLANNING", "always", true);
    start_recording();

    cl_kernel kernel = gpu_kernel("kernel void f(global int *in, global int *out) { *out = *in + 1; }", NULL);
    for (unsigned i = 0; i < BUFFERS; i++)
        buffers[i] = clCreateBuffer(gpu()->context, any_size, BYTES, NULL, NULL);
    for (unsigned i = 1; i < BUFFERS; i++) {
        GPU_SET_ARGS(kernel, GPU_MEM(buffers[i - 1]), GPU_MEM(buffers[i]));
        gpu_launch(kernel, GPU_RANGE(1));
    }
    ck_assert_uint_eq(first_dword(buffers[BUFFERS - 1]), BUFFERS - 1);
    ck_assert_int_eq(count_compiles(), 0);
    for (unsigned i = 0; i < BUFFERS; i++)
        ck_assert_cl(clReleaseMemObject(buffers[i]));
}

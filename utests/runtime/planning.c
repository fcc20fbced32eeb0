/* Which plans the driver makes, as its log tells. utests/sequences checks many more for their results. */
#include <semaphore.h>
#include <stdio.h>

#include "utests/runtime/helpers.h"
#include "utests/scratch.h"

enum { SIDE = 1024, ITEMS = SIDE * SIDE, SMALL = 100 };

/* Commands behind this event gather, however slowly they are enqueued. */
static cl_event start(const char *setting)
{
    enter_scratch_folder();
    setenv("CRULLER_LOG", "log", true);
    setenv("CRULLER_PLANNING", setting, true);
    return gpu_user_event();
}

static void wait_at(cl_command_queue queue, cl_event gate)
{
    ck_assert_cl(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
}

static bool log_has(const char *text)
{
    return strstr(shell("cat log").out, text);
}

static cl_kernel kernel_with(const char *name, const char *statement)
{
    char source[512];

    snprintf(source, sizeof(source),
             "kernel void %s(global uint *out, global uint *in, int n)"
             "{ int x = get_global_id(0), y = get_global_id(1); %s }",
             name, statement);
    return gpu_kernel(source, NULL);
}

static cl_event launch(cl_command_queue queue, cl_kernel kernel, cl_mem out, cl_mem in)
{
    cl_event event;

    GPU_SET_ARGS(kernel, GPU_MEM(out), GPU_MEM(in), GPU_VALUE(cl_int, SIDE));
    ck_assert_cl(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, AT(SIDE, SIDE), AT(32, 8), 0, NULL, &event));
    return event;
}

static cl_uint above_and_below(size_t x, size_t y)
{
    return (y ? y - 1 : 0) * SIDE + x + MIN(y + 1, SIDE - 1) * SIDE + x;
}

static cl_uint transposed(size_t x, size_t y)
{
    return x * SIDE + y;
}

#define STENCIL "out[y * n + x] = in[max(y - 1, 0) * n + x] + in[min(y + 1, n - 1) * n + x];"

static const struct chain {
    const char *setting, *consumer;
    cl_uint (*expected)(size_t x, size_t y);
    bool is_tiled;
} chains[] = {
    {"", STENCIL, above_and_below, true},
    {"off", STENCIL, above_and_below, false},
    {"", "out[y * n + x] = in[x * n + y];", transposed, false},
    {"", "atomic_xchg(&out[x * n + y], in[y * n + x]);", transposed, false},
};

static cl_ulong time_of(cl_event event, cl_profiling_info name)
{
    return INFO(cl_ulong, clGetEventProfilingInfo, event, name);
}

LOOP_TEST(a_consumer_runs_in_tiles_if_it_needs_only_what_is_near, ARRAY_SIZE(chains))
{
    static cl_uint values[ITEMS];
    const struct chain *chain = &chains[_i];
    cl_event gate = start(chain->setting);
    cl_command_queue queue = gpu_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_kernel producer = kernel_with("producer", "out[y * n + x] = in[y * n + x] + y * n + x;");
    cl_kernel consumer = kernel_with("consumer", chain->consumer);
    cl_mem zeros = gpu_buffer(values, sizeof(values)), middle = gpu_buffer(NULL, sizeof(values));
    cl_mem out = gpu_buffer(NULL, sizeof(values));

    wait_at(queue, gate);

    cl_event first = launch(queue, producer, middle, zeros), second = launch(queue, consumer, out, middle);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clFinish(queue));
    ck_assert_int_eq(log_has(" tiles: producer consumer"), chain->is_tiled);

    gpu_read(out, values, sizeof(values));
    for (size_t i = 0; i < ITEMS; i++)
        if (values[i] != chain->expected(i % SIDE, i / SIDE))
            ck_abort_msg("element %zu is %u", i, values[i]);

    const cl_ulong times[] = {
        time_of(first, CL_PROFILING_COMMAND_START), time_of(first, CL_PROFILING_COMMAND_END),
        time_of(second, CL_PROFILING_COMMAND_START), time_of(second, CL_PROFILING_COMMAND_END)};
    ck_assert(times[0] < times[1] && times[1] <= times[2] && times[2] < times[3]);
    ck_assert_cl(clReleaseEvent(first));
    ck_assert_cl(clReleaseEvent(second));
}

static void CL_CALLBACK post(cl_event event __attribute__((unused)), cl_int status __attribute__((unused)),
                             void *semaphore)
{
    sem_post(semaphore);
}

TEST(a_held_launch_runs_without_a_flush)
{
    static sem_t ended;
    cl_mem buffer = gpu_buffer(NULL, ITEMS * sizeof(cl_uint));
    cl_event event = launch(gpu()->queue, kernel_with("f", "out[y * n + x] = 7;"), buffer, NULL);

    sem_init(&ended, false, 0);
    ck_assert_cl(clSetEventCallback(event, CL_COMPLETE, post, &ended));
    ck_assert_int_eq(sem_wait(&ended), 0);
    ck_assert_uint_eq(first_dword(buffer), 7);
    ck_assert_cl(clReleaseEvent(event));
}

/* Each runs on 112x112 work-items, after a fill of 100x100 ones. Whatever it writes is 2. */
static const struct overwriter {
    const char *statement;
    bool kills_fill;
    unsigned ones_left;
} overwriters[] = {
    {"if (x < n && y < n) out[y * n + x] = 2;", true, 0},
    {"if (x >= n || y >= n) return; uint v = 0; while (v < in[0]) v++; out[y * n + x] = v;", true, 0},
    {"size_t i = get_global_id(1) * 112 + get_global_id(0); if (i < n * n) out[i] = 2;", true, 0},
    {"if (x < n && y < n) out[y * n + x] += 1;", false, 0},
    {"if (x < n - 1 && y < n) out[y * n + x] = 2;", false, SMALL},
    {"if (x < n && y < n && in[0] < 2) out[y * n + x] = 2;", false, SMALL *SMALL},
    {"if (x < n && y < n && x != 5) out[y * n + x] = 2;", false, SMALL},
    {"if (x < n && y < x) out[y * n + x] = 2;", false, SMALL *(SMALL + 1) / 2},
    {"if (x < n) out[x * n + x] = 2;", false, SMALL *SMALL - SMALL},
    {"if (x < n && y < n) out[y * n + (x & ~1) + (x == n - 1)] = 2;", false, SMALL *(SMALL / 2 - 1)},
    {"size_t i = get_global_id(1) * 112 + get_global_id(0); if (i >= (size_t)-n) out[i] = 2;", false,
     SMALL *SMALL},
    {"uint i = y * 112 + x, k = 2 * n * n, v = 0; do v = v * v + in[0]; while (++k < i);"
     "if (v < 2) out[i] = 2;",
     false, SMALL *SMALL},
};

LOOP_TEST(a_fill_is_left_out_only_if_all_of_it_is_surely_overwritten, ARRAY_SIZE(overwriters))
{
    const struct overwriter *overwriter = &overwriters[_i];
    cl_uint values[SMALL * SMALL], counts[3] = {0};
    cl_event gate = start("always");
    cl_mem out = gpu_buffer(NULL, sizeof(values)), two = gpu_buffer(&(cl_uint){2}, sizeof(cl_uint));
    cl_kernel kernel = kernel_with("f", overwriter->statement);

    /* A small fill is a launch only if it follows one. */
    wait_at(gpu()->queue, gate);
    gpu_launch(step_kernel(gpu_buffer(NULL, sizeof(cl_uint)), 1), GPU_RANGE(1));
    ck_assert_cl(
        clEnqueueFillBuffer(gpu()->queue, out, &(cl_uint){1}, sizeof(cl_uint), 0, sizeof(values), NO_EVENTS));
    GPU_SET_ARGS(kernel, GPU_MEM(out), GPU_MEM(two), GPU_VALUE(cl_int, SMALL));
    gpu_launch(kernel, (struct gpu_range){.global = {112, 112}, .local = {16, 8}});
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    gpu_read(out, values, sizeof(values));

    for (size_t i = 0; i < ARRAY_SIZE(values); i++)
        counts[values[i] < ARRAY_SIZE(counts) ? values[i] : 0]++;
    ck_assert_uint_eq(counts[0], 0);
    ck_assert_uint_eq(counts[1], overwriter->ones_left);
    ck_assert_int_eq(log_has("a fill is left out"), overwriter->kills_fill);
}

/* Each writes x + 1 to element x of a row, by a way that could mislead the analysis. */
static const char *const detours[] = {
    "ulong v = (ulong)x * (n - 98) << 31; if ((uint)v < n) out[(v >> 20) / (n + 3996)] = x + 1;",
    "for (uint k = x - 2 * n; k > n; k += 2 * n) out[k + 2 * n] = x + 1;",
    "for (int k = x + n; k >= 0; k -= n) if (k < n) out[k] = x + 1;",
    "out[(uchar)(x + n + 156)] = x + 1;",
    "out[n - 1 + (x - n + 1) % n] = x + 1;",
    "int k = 0; while (in[0] && k < x) k++; out[k] = x + 1;",
};

/* The simulator stops at an access outside the footprint. */
LOOP_TEST(a_launch_stays_within_its_footprint, ARRAY_SIZE(detours))
{
    cl_uint values[SMALL];

    start("always");

    cl_mem out = gpu_buffer(NULL, sizeof(values)), two = gpu_buffer(&(cl_uint){2}, sizeof(cl_uint));
    cl_kernel kernel = kernel_with("f", detours[_i]);
    GPU_SET_ARGS(kernel, GPU_MEM(out), GPU_MEM(two), GPU_VALUE(cl_int, SMALL));
    gpu_launch(kernel, (struct gpu_range){.global = {SMALL}, .local = {SMALL / 5}});
    gpu_read(out, values, sizeof(values));
    for (cl_uint x = 0; x < SMALL; x++)
        ck_assert_uint_eq(values[x], x + 1);
}

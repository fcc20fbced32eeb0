#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>

#include "utests/gpu.h"
#include "utests/scratch.h"

enum { DWORDS = 1 << 18, ITEMS = 4096, GROUP = 64 };

static cl_mem dwords;
static cJSON *counts; /* Of the last launch. */

static void forget_counts(void)
{
    cJSON_Delete(counts);
}

static void start_in_sequence(void)
{
    static const cl_uint zeros[DWORDS];

    enter_scratch_folder();
    setenv("CRULLER_SIM_COUNTS", "counts", true);
    setenv("CRULLER_SIM_PROFILE", "profile", true);
    dwords = gpu_buffer(zeros, sizeof(zeros));
    atexit(forget_counts);
}

static void start(void)
{
    setenv("CRULLER_SIM_ISOLATE", "1", true);
    start_in_sequence();
}

/* Returns the nanoseconds of the event. */
static double launch(cl_kernel kernel, size_t items)
{
    size_t group = GROUP;
    cl_ulong started, ended;
    cl_event event;

    ck_assert_cl(clEnqueueNDRangeKernel(gpu_queue(CL_QUEUE_PROFILING_ENABLE), kernel, 1, NULL, &items, &group,
                                        0, NULL, &event));
    ck_assert_cl(clWaitForEvents(1, &event));
    ck_assert_cl(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(started), &started, NULL));
    ck_assert_cl(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(ended), &ended, NULL));
    ck_assert_cl(clReleaseEvent(event));

    forget_counts();
    counts = cJSON_Parse(shell("tail -n 1 counts").out);
    ck_assert_ptr_nonnull(counts);
    return (double)(ended - started);
}

static cl_kernel kernel_with(const char *body)
{
    char source[1024];

    snprintf(source, sizeof(source),
             "kernel void f(global uint *p, uint k, local uint *s)"
             "{ uint i = get_global_id(0), l = get_local_id(0); %s }",
             body);
    return gpu_kernel(source, NULL);
}

static double run(cl_kernel kernel, cl_uint k, size_t local_bytes)
{
    GPU_SET_ARGS(kernel, GPU_MEM(dwords), GPU_VALUE(cl_uint, k), GPU_LOCAL(local_bytes));
    return launch(kernel, ITEMS);
}

/* `table` is NULL for a count at the top level. */
static double count(const char *table, const char *name)
{
    const cJSON *item = cJSON_GetObjectItem(table ? cJSON_GetObjectItem(counts, table) : counts, name);

    ck_assert_msg(cJSON_IsNumber(item), "no count '%s'", name);
    return item->valuedouble;
}

TEST(the_event_and_the_counts_tell_of_the_same_launch)
{
    enum { TICK = 84 };

    start();
    double nanoseconds = run(kernel_with("p[i] += k;"), 1, 4);
    ck_assert_double_eq_tol(nanoseconds, count(NULL, "nanoseconds"), TICK + 2);
    ck_assert_double_eq(count(NULL, "threads") * count(NULL, "simd"), ITEMS);
    ck_assert_double_eq(count("bytes_by_kind", "read"), ITEMS * sizeof(cl_uint));
    ck_assert_double_eq(count("bytes_by_kind", "write"), ITEMS * sizeof(cl_uint));
    ck_assert_double_eq(count(NULL, "dram_bytes"), 2 * ITEMS * sizeof(cl_uint));
    ck_assert_double_eq(count(NULL, "spill_bytes"), 0);

    const char *executions = shell("awk '$1 ~ /^[0-9]+$/ { sum += $2 } END { print sum }' profile").out;
    ck_assert_double_eq(strtod(executions, NULL), count(NULL, "instructions"));
}

TEST(a_launch_takes_as_long_again_and_on_another_buffer)
{
    start();
    cl_kernel kernel = kernel_with("p[i] = p[4096 + i * k % 200000];");
    run(kernel, 1031, 4);
    dwords = gpu_buffer(NULL, DWORDS * sizeof(cl_uint));
    run(kernel, 1031, 4);
    ck_assert_str_eq(shell("uniq -c counts | awk '{ print $1 }'").out, "2\n");
}

TEST(groups_that_run_side_by_side_get_the_right_answers)
{
    static cl_uint results[ITEMS + 1];

    start();
    run(kernel_with("s[l] = i; barrier(CLK_LOCAL_MEM_FENCE); p[i] = s[63 - l]; atomic_inc(p + 4096);"), 0,
        256);
    gpu_read(dwords, results, sizeof(results));
    for (unsigned i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(results[i], i ^ (GROUP - 1));
    ck_assert_uint_eq(results[ITEMS], ITEMS);
    ck_assert_double_gt(count("stalls", "barrier"), 0);
}

TEST(each_thread_keeps_its_own_rounding)
{
    static cl_float results[ITEMS];

    start();
    run(kernel_with(
            "uint n = k + i / 64 * 4; p[i] = as_uint(i & 64 ? convert_float_rtp(n) : convert_float(n));"),
        (1 << 25) + 1, 4);
    gpu_read(dwords, results, sizeof(results));
    for (unsigned i = 0; i < ITEMS; i++)
        ck_assert_uint_eq((unsigned)results[i], (1 << 25) + i / 64 * 4 + (i & 64 ? 4 : 0));
}

TEST(a_message_costs_by_its_lines)
{
    start();
    cl_kernel kernel = kernel_with("p[i] = p[4096 + i * k];");
    double packed = run(kernel, 1, 4), scattered = run(kernel, 16, 4);

    ck_assert_double_gt(scattered, 3 * packed);
    ck_assert_double_eq(count(NULL, "dram_bytes"), ITEMS * (64 + sizeof(cl_uint)));
}

TEST(lines_that_are_read_again_come_from_l3)
{
    start();
    cl_kernel kernel =
        kernel_with("uint sum = 0; for (uint j = 0; j < 32; j++) sum += p[4096 + i + j * k]; p[i] = sum;");
    double distinct = run(kernel, ITEMS, 4);

    ck_assert_double_eq(count(NULL, "dram_bytes"), count(NULL, "l3_bytes"));
    ck_assert_double_lt(run(kernel, 16, 4), distinct);
    ck_assert_double_lt(count(NULL, "dram_bytes"), count(NULL, "l3_bytes") / 10);
}

TEST(local_banks_conflict_unless_the_address_is_the_same)
{
    start();
    cl_kernel kernel =
        kernel_with("uint sum = 0; for (uint j = 0; j < 32; j++) sum += s[l * k + j]; p[i] = sum;");
    double consecutive = run(kernel, 1, 8192);

    ck_assert_double_gt(run(kernel, 16, 8192), 2 * consecutive);
    ck_assert_double_eq(run(kernel, 17, 8192), consecutive);
    ck_assert_double_eq(run(kernel, 0, 8192), consecutive);
}

TEST(local_memory_limits_the_groups_on_a_subslice)
{
    start();
    cl_kernel kernel = kernel_with("s[l] = p[i]; barrier(CLK_LOCAL_MEM_FENCE); p[i] = s[l ^ k];");

    ck_assert_double_gt(run(kernel, 1, 64 << 10), 3 * run(kernel, 1, 1 << 10));
}

TEST(atomics_on_one_address_take_turns)
{
    start();
    cl_kernel kernel = kernel_with("for (uint j = 0; j < 16; j++) atomic_xchg(p + l * k, j);");

    ck_assert_double_gt(run(kernel, 0, 4), 3 * run(kernel, 1, 4));
}

TEST(a_private_array_counts_as_spill_traffic)
{
    start();
    run(kernel_with("uint a[2048]; a[l * k] = i; p[i] = a[l + k];"), 1, 4);
    ck_assert_double_eq(count(NULL, "spill_bytes"), 2 * ITEMS * sizeof(cl_uint));
}

TEST(the_sampler_keeps_texels_that_it_has_read)
{
    start();
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 64, .image_height = 64};
    cl_mem image = gpu_image(CL_MEM_READ_ONLY, (cl_image_format){CL_RGBA, CL_FLOAT}, shape, NULL);
    cl_kernel kernel = gpu_kernel(
        "kernel void f(global float *p, uint k, read_only image2d_t image) { int i = get_global_id(0);"
        "p[i] = read_imagef(image, (int2)(i % 64, i / 64 * k)).x; }",
        NULL);
    double times[2];

    for (cl_uint k = 0; k < 2; k++) {
        GPU_SET_ARGS(kernel, GPU_MEM(dwords), GPU_VALUE(cl_uint, k), GPU_MEM(image));
        times[k] = launch(kernel, ITEMS);
        ck_assert_double_eq(count("bytes_by_kind", "sampler"), ITEMS * sizeof(cl_float4));
        ck_assert_double_lt(count(NULL, "l3_bytes"), ITEMS * sizeof(cl_float4) * (k ? 4 : 1));
    }
    ck_assert_double_gt(times[1], times[0]);
}

TEST(a_launch_finds_what_the_last_left_in_the_last_level_cache)
{
    start_in_sequence();
    cl_kernel kernel = kernel_with("p[i] += k;");
    double cold = run(kernel, 1, 4), warm = run(kernel, 1, 4);

    ck_assert_double_lt(warm, cold);
    ck_assert_double_eq(count(NULL, "dram_bytes"), 0);
    ck_assert_double_gt(count(NULL, "launch_cycles"), 0);
    ck_assert_double_eq_tol(warm, count(NULL, "nanoseconds"), 86);
    dwords = gpu_buffer(NULL, DWORDS * sizeof(cl_uint));
    run(kernel, 1, 4);
    ck_assert_double_eq(count(NULL, "dram_bytes"), 2 * ITEMS * sizeof(cl_uint));
}

TEST(gemini_lake_has_no_last_level_cache_and_no_calibration)
{
    setenv("CRULLER_SIM_DEVICE", "glk", true);
    start_in_sequence();
    cl_kernel kernel = kernel_with("p[i] += k;");

    run(kernel, 1, 4);
    run(kernel, 1, 4);
    ck_assert_double_eq(count(NULL, "dram_bytes"), 2 * ITEMS * sizeof(cl_uint));
    ck_assert(cJSON_IsFalse(cJSON_GetObjectItem(counts, "calibrated")));
}

TEST(lines_on_more_pages_than_the_tlb_holds_take_longer)
{
    enum { PAGE_DWORDS = 1024, PAGES = 2048 };

    start();
    dwords = gpu_buffer(NULL, (size_t)PAGES * PAGE_DWORDS * sizeof(cl_uint));
    cl_kernel kernel = kernel_with("p[i] = p[i % 2048 * k + i / 2048 * 16 * 2049];");
    double in_few_pages = run(kernel, 16, 4);

    ck_assert_double_lt(count(NULL, "page_misses"), 100);
    ck_assert_double_gt(run(kernel, PAGE_DWORDS - 16, 4), 3 * in_few_pages);
    ck_assert_double_gt(count(NULL, "page_misses"), PAGES);
}

TEST(the_event_of_a_launch_in_many_batches_has_only_modelled_time)
{
    start_in_sequence();
    cl_kernel kernel = kernel_with("for (uint j = 0; j < k; j++) p[i % 4096] += j;");
    GPU_SET_ARGS(kernel, GPU_MEM(dwords), GPU_VALUE(cl_uint, 1), GPU_LOCAL(4));

    double nanoseconds = launch(kernel, 1 << 20);
    double pieces = strtod(shell("wc -l < counts").out, NULL);
    double sum = strtod(shell("awk -F 'nanoseconds\":' '{ sum += $2 } END { print sum }' counts").out, NULL);

    ck_assert_double_gt(pieces, 1);
    ck_assert_double_eq_tol(nanoseconds, sum, pieces * 86);
}

/* Two such images have 1,000 tiles in a row. */
enum { WIDE = 4000, TALL = 64 };

static cl_mem wide_image(void *texels)
{
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, WIDE, .image_height = TALL};

    return gpu_image(0, (cl_image_format){CL_RGBA, CL_UNSIGNED_INT32}, shape, texels);
}

static void expect_few_page_misses(cl_mem result, const void *expected)
{
    enum { PAGES = 2 * WIDE * TALL * sizeof(cl_uint4) / 4096 };
    static cl_uint texels[4 * WIDE * TALL];

    ck_assert_cl(clEnqueueReadImage(gpu()->queue, result, CL_TRUE, (size_t[3]){0}, (size_t[]){WIDE, TALL, 1},
                                    0, 0, texels, 0, NULL, NULL));
    ck_assert(memcmp(texels, expected, sizeof(texels)) == 0);

    int misses = atoi(shell("grep -o 'page_misses[^,]*' counts | awk -F: '{ n += $2 } END { print n }'").out);
    ck_assert_int_ge(misses, PAGES);
    ck_assert_int_lt(misses, 3 * PAGES);
}

/* By rows, each page would miss eight times. The second range has smaller groups at its edges. */
LOOP_TEST(wide_images_are_walked_so_that_their_pages_stay_in_the_tlb, 3)
{
    static cl_uint4 texels[WIDE * TALL];

    start();
    for (cl_uint i = 0; i < WIDE * TALL; i++)
        texels[i] = (cl_uint4){{i, ~i, 3 * i, 7}};

    cl_mem from = wide_image(texels), to = wide_image(NULL);
    cl_kernel kernel = gpu_kernel("kernel void f(read_only image2d_t from, write_only image2d_t to) {"
                                  "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
                                  "    write_imageui(to, at, read_imageui(from, at)); }",
                                  "-cl-std=CL3.0");
    if (_i < 2)
        GPU_RUN(kernel, ((struct gpu_range){.global = {WIDE, TALL}, .local = {_i ? 64 : 160, _i ? 3 : 1}}),
                GPU_MEM(from), GPU_MEM(to));
    else
        ck_assert_cl(clEnqueueCopyImage(gpu()->queue, from, to, (size_t[3]){0}, (size_t[3]){0},
                                        (size_t[]){WIDE, TALL, 1}, 0, NULL, NULL));
    expect_few_page_misses(to, texels);
}

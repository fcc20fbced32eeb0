/* When the driver makes variants of its own accord. Its log tells what it did. */
#include <dlfcn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "program/compiler_library.h"
#include "program/record_format.h"
#include "utests/runtime/helpers.h"
#include "utests/scratch.h"

enum { ITEMS = 64, ENOUGH_LAUNCHES = 8 };

static const char source[] = "kernel void f(global uint *out, uint d, int n, float scale) {"
                             "    uint s = get_global_id(0) * 1000;"
                             "    for (int k = 0; k < n; k++) s += s / d;"
                             "    out[get_global_id(0)] = s + (uint)(scale * 0); }";

static void set_up(const char *setting)
{
    enter_scratch_folder();
    setenv("CRULLER_VARIANTS", setting, true);
    setenv("CRULLER_CACHE_DIR", "cache", true);
    setenv("CRULLER_LOG", "events", true);
    setenv("CRULLER_SELFTEST", "off", true);
    setenv(RECORD_VARIABLE, ".", true);
    unsetenv("CRULLER_DEBUG");
}

static void run(cl_kernel kernel, cl_uint divisor, float scale)
{
    cl_uint out[ITEMS];

    GPU_RUN(kernel, GPU_GROUPS(ITEMS, 32), GPU_OUT(out), GPU_VALUE(cl_uint, divisor), GPU_VALUE(int, 3),
            GPU_VALUE(float, scale));
    for (cl_uint i = 0; i < ITEMS; i++) {
        cl_uint s = i * 1000;

        for (int k = 0; k < 3; k++)
            s += s / divisor;
        ck_assert_uint_eq(out[i], s);
    }
}

static int count_events(const char *text)
{
    return atoi(shell("cat events | grep -c '%s'", text).out);
}

/* A letter for each launch so far: v for a variant, and g for the general code. */
static const char *launches(void)
{
    return shell("awk '$1 == \"code\" { kind[$2, $3] = $6 ? \"v\" : \"g\" } $1 == \"launch\" { printf "
                 "kind[$2, $3] }' " RECORD_LOG_NAME)
        .out;
}

static void in_new_process(void (*work)(void))
{
    pid_t child = fork();
    int status;

    if (child == 0) {
        work();
        _exit(EXIT_SUCCESS);
    }
    ck_assert(waitpid(child, &status, 0) == child && WIFEXITED(status) && !WEXITSTATUS(status));
}

TEST(only_the_numbers_that_pay_become_guards)
{
    set_up("wait");

    cl_kernel kernel = gpu_kernel(source, NULL);
    run(kernel, 7, 1);
    run(kernel, 7, 2);
    ck_assert_str_eq(launches(), "vv");
    ck_assert_int_eq(count_events("gets a variant: .*d = 7.*expected to be"), 1);
    ck_assert_int_eq(count_events("scale"), 0);
}

TEST(a_number_that_keeps_changing_keeps_only_its_alignment_and_bound)
{
    set_up("wait");

    cl_kernel kernel = gpu_kernel(source, NULL);
    for (cl_uint divisor = 8; divisor < 200; divisor += 8)
        run(kernel, divisor, 1);
    ck_assert_int_eq(count_events("gets a variant: .*d = "), 4);
    ck_assert_int_eq(count_events("gets a variant: .*d multiple of 8, d <= 65535"), 1);
    ck_assert_int_eq(count_events("gets"), 5);
    run(kernel, 3, 1);
    run(kernel, 0x80000000, 1);
}

static void copy_twice(void)
{
    cl_kernel kernel =
        gpu_kernel("__attribute__((intel_reqd_sub_group_size(16))) kernel void f(global int *p) {"
                   "    p[get_local_id(0)] = as_int(native_sin(native_sin(as_float(p[get_local_id(0)])))); }",
                   NULL);
    int numbers[ITEMS] = {0};

    for (int i = 0; i < 2; i++)
        GPU_RUN(kernel, GPU_GROUPS(ITEMS, ITEMS), GPU_IN_OUT(numbers));
}

TEST(a_variant_that_would_be_no_faster_is_tried_once_in_all)
{
    set_up("wait");
    in_new_process(copy_twice);
    in_new_process(copy_twice);
    ck_assert_str_eq(launches(), "gggg");
    ck_assert_int_eq(count_events("no faster"), 1);
}

static void run_once(void)
{
    run(gpu_kernel(source, NULL), 7, 1);
}

static void run_from_the_cache(void)
{
    run_once();
    ck_assert_ptr_null(dlopen(BINARY_DIR "/lib/" VARIANT_LIBRARY_NAME, RTLD_LAZY | RTLD_NOLOAD));
}

static void run_another_program(void)
{
    run(gpu_kernel(source, "-DOTHER"), 7, 1);
}

TEST(a_later_process_starts_with_the_variants_of_its_own_program)
{
    set_up("wait");
    in_new_process(run_once);
    setenv("CRULLER_VARIANTS", "on", true);
    in_new_process(run_from_the_cache);
    in_new_process(run_another_program);
    setenv("CRULLER_VARIANTS", "off", true);
    in_new_process(run_once);
    ck_assert_str_eq(launches(), "vvgg");
}

TEST(a_damaged_entry_is_a_miss)
{
    set_up("wait");
    in_new_process(run_once);
    shell("for f in cache/cruller-entry-*; do truncate -s -1 $f; done");
    setenv("CRULLER_VARIANTS", "on", true);
    in_new_process(run_once);
    ck_assert_str_eq(launches(), "vg");
}

TEST(repeated_launches_get_a_variant_in_the_background_from_a_binary_too)
{
    set_up("on");

    cl_program built = gpu_build(source, NULL);
    size_t size = INFO(size_t, clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES);
    void *binary = malloc(size);
    ck_assert_cl(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));

    cl_kernel kernel = gpu_kernel_of_binary(binary, size, "f");
    while (!strchr(launches(), 'v'))
        run(kernel, 7, 1);
    ck_assert_contains(launches(), "gggg");
    ck_assert_int_eq(count_events("gets a variant"), 1);
    free(binary);
}

TEST(short_launches_without_loops_are_left_alone)
{
    set_up("on");

    cl_kernel kernel =
        gpu_kernel("kernel void f(global uint *p, uint d) { p[get_global_id(0)] /= d; }", NULL);
    cl_uint numbers[ITEMS] = {0};
    for (int i = 0; i < 100; i++)
        GPU_RUN(kernel, GPU_RANGE(ITEMS), GPU_IN_OUT(numbers), GPU_VALUE(int, 7));
    ck_assert_ptr_null(strchr(launches(), 'v'));
    ck_assert_int_eq(count_events("gets"), 0);
}

/* Each value is launched often enough to start a compile, which the next fork or the end then meets. */
TEST(a_process_may_fork_and_end_while_variants_compile)
{
    set_up("on");

    cl_kernel kernel = gpu_kernel(source, NULL);
    for (cl_uint divisor = 3; divisor < 7; divisor++) {
        for (int i = 0; i < ENOUGH_LAUNCHES; i++)
            run(kernel, divisor, 1);

        pid_t child = fork();
        int status;
        if (child == 0)
            execl("/bin/true", "true", NULL);
        ck_assert(waitpid(child, &status, 0) == child && !status);
    }
    for (int i = 0; i < ENOUGH_LAUNCHES; i++)
        run(kernel, 100, 1);
}

#define LONG_LOOP(qualifier)                                                                               \
    "kernel void f(global float *p, int n, uint d) { local " qualifier " float t[32];"                     \
    "    float x = p[get_global_id(0)];"                                                                   \
    "    for (uint k = 0; k < n; k++) x = native_sin(x) + native_exp2(x) + (k + (uint)x) / (d == 7 ? 4 : " \
    "(uint)x);"                                                                                            \
    "    t[get_local_id(0)] = x; p[get_global_id(0)] = t[get_local_id(0) ^ 1]; }"

/* The width of the variant that a small launch gets. */
static int width_in_small_launch(const char *kernel_source, size_t *reported)
{
    set_up("wait");

    cl_kernel kernel = gpu_kernel(kernel_source, NULL);
    float numbers[ITEMS] = {0};
    *reported =
        INFO(size_t, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    GPU_RUN(kernel, GPU_GROUPS(ITEMS, 32), GPU_IN_OUT(numbers), GPU_VALUE(int, 1000), GPU_VALUE(int, 7));
    ck_assert_str_eq(launches(), "v");
    return atoi(shell("'" BINARY_DIR "/bin/cruller' disasm --stats *.bin | awk 'NR == 2 { print $4 }'").out);
}

TEST(a_small_launch_of_a_long_loop_gets_narrow_threads)
{
    size_t reported;
    int width = width_in_small_launch(LONG_LOOP(""), &reported);

    ck_assert(width >= 8 && (size_t)width < reported);
    ck_assert_int_eq(count_events("group count x = 2"), 1);
}

TEST(unless_it_may_count_on_lanes_in_lockstep)
{
    size_t reported;
    int width = width_in_small_launch(LONG_LOOP("volatile"), &reported);

    ck_assert_uint_eq(width, reported);
}

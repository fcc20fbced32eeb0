/* What builds and kernels leave in CRULLER_DUMP_DIR and CRULLER_LOG, and when they are checked. */
#include "hw/checks.h"
#include "utests/runtime/helpers.h"
#include "utests/scratch.h"

static const char warned[] = "#warning careful\nkernel void f(global int *out, int n) { *out = N; }";

static char *log_of_build(const char *source, const char *options, cl_int expected)
{
    cl_program program = clCreateProgramWithSource(gpu()->context, 1, &source, NULL, NULL);

    ck_assert_int_eq(clBuildProgram(program, 0, NULL, options, NULL, NULL), expected);

    char *log = gpu_build_log(program);
    ck_assert_cl(clReleaseProgram(program));
    return log;
}

TEST(a_report_names_the_saved_source_whatever_the_cache_holds)
{
    enter_scratch_folder();
    setenv("CRULLER_CACHE_DIR", "cache", true);

    char *plain = log_of_build(warned, "-DN=1", CL_SUCCESS);
    ck_assert_contains(plain, "<source>:1:");

    setenv("CRULLER_DUMP_DIR", "the dump", true);
    char *named = log_of_build(warned, "-DN=1", CL_SUCCESS);
    int stem = (int)strcspn(named, ".");
    ck_assert_contains(named, ".cl:1:");
    ck_assert_str_eq(shell("cat 'the dump/%.*s.cl'", stem, named).out, warned);
    ck_assert_str_eq(shell("cat 'the dump/%.*s.options'", stem, named).out, "-DN=1");

    free(log_of_build(warned, "-DN=+", CL_BUILD_PROGRAM_FAILURE));
    ck_assert_str_eq(shell("ls 'the dump' | wc -l").out, "4\n");
    free(plain);
    free(named);
}

TEST(the_log_has_build_logs_even_from_the_cache)
{
    enter_scratch_folder();
    setenv("CRULLER_CACHE_DIR", "cache", true);
    setenv("CRULLER_LOG", "log", true);
    for (int i = 0; i < 2; i++)
        free(log_of_build(warned, "-DN=1", CL_SUCCESS));
    free(log_of_build(warned, "-DN=+", CL_BUILD_PROGRAM_FAILURE));
    free(log_of_build("kernel void f(void) {}", NULL, CL_SUCCESS));
    ck_assert_str_eq(shell("grep -c \"build log of program-.*cl, options '-DN=1'\" log").out, "2\n");
    ck_assert_str_eq(shell("grep -c 'build log' log").out, "3\n");
    ck_assert_contains(shell("cat log").out, "error: expected expression");
}

TEST(the_log_names_the_kernel_and_the_argument_of_a_failed_call)
{
    enter_scratch_folder();
    setenv("CRULLER_LOG", "log", true);

    cl_program program = gpu_build(warned, "-DN=1");
    cl_kernel kernel = gpu_kernel_of(program, "f");
    assert_not_created(clCreateKernel(program, "g", &status), CL_INVALID_KERNEL_NAME);
    ck_assert_int_eq(clSetKernelArg(kernel, 2, 4, &(int){0}), CL_INVALID_ARG_INDEX);
    ck_assert_int_eq(clSetKernelArg(kernel, 0, 4, &(int){0}), CL_INVALID_ARG_SIZE);

    const char *log = shell("cat log").out;
    ck_assert_contains(log, "no kernel 'g'");
    ck_assert_contains(log, "kernel 'f' has 2 arguments, and so no argument 2");
    ck_assert_contains(log, "argument 0 (int* out) of kernel 'f' was given 4 bytes");
}

/* A checked kernel would write to mailboxes that no GPU has, and the simulator would stop. */
TEST(the_checkers_variable_does_nothing_on_a_node_that_does_not_check)
{
    int out;

    setenv(CHECK_VARIABLE, "/dev/null", true);
    setenv("CRULLER_SIM_FAULT", "no-checker", true);
    GPU_RUN(gpu_kernel("kernel void f(global int *out) { *out = 7; }", NULL), GPU_RANGE(1), GPU_OUT(out));
    ck_assert_int_eq(out, 7);

    char version[64];
    ck_assert_cl(clGetDeviceInfo(gpu()->device, CL_DRIVER_VERSION, sizeof(version), version, NULL));
    ck_assert_ptr_null(strstr(version, "check"));
}

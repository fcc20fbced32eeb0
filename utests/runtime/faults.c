/* What the driver does when the GPU or i915 fails. The simulator reads its fault at the first OpenCL call. */
#include <stdio.h>
#include <unistd.h>

#include "utests/runtime/helpers.h"
#include "utests/scratch.h"

static void inject(const char *fault)
{
    setenv("CRULLER_SIM_FAULT", fault, true);
}

static void assert_works(void)
{
    cl_mem dword = gpu_buffer(&(cl_uint){1}, 4);

    gpu_launch(step_kernel(dword, 1), GPU_RANGE(1));
    ck_assert_uint_eq(first_dword(dword), 4);
}

LOOP_TEST(the_driver_gets_past_interruptions_and_other_gpus, 2)
{
    inject(_i ? "other-vendor" : "eintr");
    assert_works();
}

TEST(no_memory_for_a_buffer_is_an_error_code)
{
    inject("nomem-userptr:1");
    assert_not_created(clCreateBuffer(gpu()->context, 0, 4, NULL, &status), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    assert_works();
}

LOOP_TEST(lost_work_fails_its_context_and_no_other, 2)
{
    inject(_i ? "nomem-execbuf:1" : "hang:1");

    cl_mem dword = gpu_buffer(NULL, 4);
    cl_kernel kernel = step_kernel(dword, 1);
    cl_event gate = gpu_user_event(), events[2];
    cl_uint result = 0;

    ck_assert_cl(clEnqueueTask(gpu()->queue, kernel, 1, &gate, &events[0]));
    ck_assert_cl(clEnqueueReadBuffer(gpu()->queue, dword, CL_FALSE, 0, 4, &result, 0, NULL, &events[1]));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_int_eq(clFinish(gpu()->queue), CL_OUT_OF_RESOURCES);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(status_of(events[i]), CL_OUT_OF_RESOURCES);
        ck_assert_cl(clReleaseEvent(events[i]));
    }
    ck_assert_int_eq(clEnqueueReadBuffer(gpu()->queue, dword, CL_TRUE, 0, 4, &result, NO_EVENTS),
                     CL_OUT_OF_RESOURCES);
    ck_assert_uint_eq(result, 0);

    cl_context context = clCreateContext(NULL, 1, &gpu()->device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, gpu()->device, 0, NULL);
    cl_mem large = clCreateBuffer(context, 0, 1 << 20, NULL, NULL);
    ck_assert_cl(clEnqueueFillBuffer(queue, large, &(cl_uint){7}, 4, 0, 1 << 20, NO_EVENTS));
    ck_assert_cl(clEnqueueReadBuffer(queue, large, CL_TRUE, 4096, 4, &result, NO_EVENTS));
    ck_assert_uint_eq(result, 7);
    ck_assert_cl(clReleaseMemObject(large) | clReleaseCommandQueue(queue) | clReleaseContext(context));
}

TEST(a_long_launch_is_not_taken_for_a_hang)
{
    inject("hang-check:300000");

    cl_mem dword = gpu_buffer(NULL, 4);
    cl_kernel kernel =
        gpu_kernel("kernel void f(global uint *last) { if (get_group_id(0) == 399999) *last = 1; }", NULL);
    GPU_RUN(kernel, GPU_GROUPS(400000, 1), GPU_MEM(dword));
    ck_assert_uint_eq(first_dword(dword), 1);
}

/* Groups have one thread each. The simulator's default chip and Broadwell hold this many at once. */
enum { WAVE = 168 };

/* An iteration takes 100 ms, so that 100 waves of five are valid but outlast every limit on a batch. */
static void count_time_on(const char *chip)
{
    setenv("CRULLER_SIM_DEVICE", chip, true);
    setenv("CRULLER_SIM_LOOP_NS", "100000000", true);
}

/* Each launch adds 1 to the second dword for each of its work-items. The squares prevent unrolling. */
static const char spinning_source[] = "kernel void spin(global uint *dwords, uint n) {"
                                      "    uint x = get_global_id(0), trips = TRIPS;"
                                      "    for (uint i = 0; i * i < trips * trips; i++) x = x * x + 1;"
                                      "    dwords[2] = x;"
                                      "    atomic_inc(dwords + 1);"
                                      "}";

/* The trip count is passed both as an argument and in memory. */
static void assert_spins(cl_kernel kernel, cl_uint trips, unsigned launches, struct gpu_range range)
{
    cl_uint dwords[3] = {trips};
    cl_mem buffer = gpu_buffer(dwords, sizeof(dwords));

    GPU_SET_ARGS(kernel, GPU_MEM(buffer), GPU_VALUE(cl_uint, trips));
    for (unsigned i = 0; i < launches; i++)
        gpu_launch(kernel, range);
    gpu_read(buffer, dwords, sizeof(dwords));
    ck_assert_uint_eq(dwords[1], launches * range.global[0]);
}

static const char *const timed_chips[] = {"skl", "bdw", "byt"};
static const char *const trip_counts[] = {"-DTRIPS=n", "-DTRIPS=dwords[0]"};

LOOP_TEST(a_long_launch_stays_within_the_time_limits, ARRAY_SIZE(timed_chips))
{
    count_time_on(timed_chips[_i]);
    assert_spins(gpu_kernel(spinning_source, trip_counts[0]), 5, 1, GPU_GROUPS(100 * WAVE, 1));
}

LOOP_TEST(a_launch_may_be_far_heavier_than_the_ones_before, 4)
{
    count_time_on(timed_chips[_i % 2]);

    cl_kernel kernel = gpu_kernel(spinning_source, trip_counts[_i / 2]);
    assert_spins(kernel, 0, 2, GPU_GROUPS(100 * WAVE, 1));
    assert_spins(kernel, 5, 1, GPU_GROUPS(100 * WAVE, 1));
}

LOOP_TEST(many_slow_launches_do_not_pile_up_even_after_fast_ones, 4)
{
    count_time_on(timed_chips[_i % 2]);

    cl_kernel kernel = gpu_kernel(spinning_source, trip_counts[_i / 2]);
    assert_spins(kernel, 0, 300, GPU_GROUPS(1, 1));
    assert_spins(kernel, 5, 300, GPU_GROUPS(1, 1));
}

/* On Gen9 such a walker cannot be preempted, so all of its waves together must end within 640 ms. */
TEST(a_slow_launch_with_a_read_write_image_stays_within_the_preemption_timeout)
{
    const char *source = "kernel void f(read_write image1d_t image, global uint *count, uint n) {"
                         "    uint4 x = get_global_id(0);"
                         "    for (uint i = 0; i * i < n * n; i++) x = x * x;"
                         "    write_imageui(image, 1, x);"
                         "    atomic_inc(count);"
                         "}";
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 2};
    cl_uint count = 0;

    count_time_on("skl");

    cl_mem image = gpu_image(0, (cl_image_format){CL_R, CL_UNSIGNED_INT32}, shape, NULL);
    GPU_RUN(gpu_kernel(source, "-cl-std=CL3.0"), GPU_GROUPS(20 * WAVE, 1), GPU_MEM(image), GPU_IN_OUT(count),
            GPU_VALUE(cl_uint, 5));
    ck_assert_uint_eq(count, 20 * WAVE);
}

TEST(a_new_program_does_not_inherit_the_time_of_one_at_its_address)
{
    const char *source = spinning_source;

    count_time_on("skl");
    for (int i = 0; i < 2; i++) {
        cl_program program = clCreateProgramWithSource(gpu()->context, 1, &source, NULL, NULL);

        ck_assert_cl(clBuildProgram(program, 0, NULL, i ? "-DTRIPS=n-4" : "-DTRIPS=n-9", NULL, NULL));

        cl_kernel kernel = clCreateKernel(program, "spin", NULL);
        assert_spins(kernel, 9, 1, GPU_GROUPS(100 * WAVE, 1));
        ck_assert_cl(clReleaseKernel(kernel) | clReleaseProgram(program));
    }
}

/* The fault counts batches. At the first size these launches would need over 80. */
TEST(batches_of_a_fast_kernel_grow)
{
    count_time_on("skl");
    inject("hang:20");

    cl_kernel kernel = gpu_kernel(spinning_source, trip_counts[0]);
    for (int i = 0; i < 10; i++)
        assert_spins(kernel, 0, 1, GPU_GROUPS(100 * WAVE, 1));
}

/* Some stretches of groups are slow, so the size of the pieces changes in mid-row, and the last are uneven.
 */
LOOP_TEST(pieces_of_changing_size_cover_a_launch_once, 3)
{
    static const size_t sizes[][3] = {{9001, 7, 3}, {301, 201, 3}, {21, 21, 401}};
    const char *source =
        "kernel void f(global uchar *visits, uint n) {"
        "    uint place = get_global_linear_id(), x = place;"
        "    for (uint i = 0; i * i < (place / 20000 % 3 == 1 ? n * n : 0); i++) x = x * x + 1;"
        "    visits[place] += 1 + (x == 0xabcdef01);"
        "}";
    const size_t *size = sizes[_i], count = size[0] * size[1] * size[2];
    uint8_t *visits = calloc(count, 1);

    count_time_on("skl");
    GPU_RUN(gpu_kernel(source, "-cl-std=CL3.0"),
            ((struct gpu_range){.global = {size[0], size[1], size[2]}, .local = {2, 2, 2}}),
            GPU_IN_OUT_BYTES(visits, count), GPU_VALUE(cl_uint, 3));
    for (size_t i = 0; i < count; i++)
        if (visits[i] != 1)
            ck_abort_msg("work-item %zu ran %u times", i, visits[i]);
    free(visits);
}

enum { TRANSFER_BYTES = 4096, IMAGE_SIDE = 40 };

/* Of each alignment, and with patterns both shorter and longer than that. */
static void enqueue_small_transfers(cl_mem buffer, cl_mem image)
{
    cl_command_queue queue = gpu()->queue;
    uint8_t pattern[128];

    fill_with_noise(pattern, sizeof(pattern));
    for (size_t size = 1; size <= sizeof(pattern); size *= 2) {
        ck_assert_cl(clEnqueueFillBuffer(queue, buffer, pattern, size, 7 * size, 5 * size, NO_EVENTS));
        ck_assert_cl(
            clEnqueueCopyBuffer(queue, buffer, buffer, 3 * size, 2048 + 7 * size, 5 * size, NO_EVENTS));
    }
    ck_assert_cl(clEnqueueFillBuffer(queue, buffer, "x", 1, 1600, 48, NO_EVENTS));
    ck_assert_cl(
        clEnqueueCopyBufferToImage(queue, buffer, image, 1, AT(0), AT(IMAGE_SIDE, IMAGE_SIDE, 1), NO_EVENTS));
    ck_assert_cl(clEnqueueFillImage(queue, image, (cl_uint[4]){99}, AT(13, 30), AT(9, 5, 1), NO_EVENTS));
    ck_assert_cl(clEnqueueCopyImageToBuffer(queue, image, buffer, AT(11, 28), AT(21, 9, 1), 3701, NO_EVENTS));
}

/* The host does the first round, as nothing is ahead of it. A second batch would hang. */
TEST(small_copies_and_fills_join_the_batch_of_the_launches_around_them)
{
    uint8_t start[TRANSFER_BYTES], results[2][TRANSFER_BYTES];

    inject("hang:2");
    fill_with_noise(start, sizeof(start));

    cl_kernel kernel = step_kernel(gpu_buffer(NULL, 4), 1);
    cl_event gate = gpu_user_event();
    for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
        cl_mem buffer = gpu_buffer(start, sizeof(start));
        cl_image_desc shape = {
            .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = IMAGE_SIDE, .image_height = IMAGE_SIDE};
        cl_mem image = gpu_image(0, (cl_image_format){CL_R, CL_UNSIGNED_INT8}, shape, NULL);

        if (on_gpu)
            ck_assert_cl(clEnqueueTask(gpu()->queue, kernel, 1, &gate, NULL));
        enqueue_small_transfers(buffer, image);
        if (on_gpu)
            ck_assert_cl(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS) |
                         clSetUserEventStatus(gate, CL_COMPLETE));
        gpu_read(buffer, results[on_gpu], TRANSFER_BYTES);
    }
    ck_assert_mem_eq(results[0], results[1], TRANSFER_BYTES);
}

static void CL_CALLBACK keep_message(const char *message, const void *details, size_t size, void *kept)
{
    (void)details, (void)size;
    *(char **)kept = strdup(message);
}

/* In the last, the groups get 200,000 times slower in mid-launch. */
static const struct {
    const char *chip, *fault, *options;
    size_t groups;
    const char *explanation;
} losses[] = {
    {"skl", "", "-DTRIPS=10*n", 1, "kernel 'spin'"},
    {"icl", "", "-DTRIPS=10*n", 1, "preempt_timeout_ms"},
    {"bdw", "", "-DTRIPS=100*n", 1, "heartbeat_interval_ms"},
    {"skl", "nomem-execbuf", "-DTRIPS=n", 1, "refused a batch"},
    {"skl", "innocent-reset", "-DTRIPS=n", 1, "another context"},
    {"skl", "", "-DTRIPS=(x>50000?5*n:0)", 100000, "request_timeout_ms"},
};

LOOP_TEST(a_lost_context_says_why, ARRAY_SIZE(losses))
{
    const char *source = spinning_source;
    char *message = NULL;

    count_time_on(losses[_i].chip);
    inject(losses[_i].fault);

    cl_context context = clCreateContext(NULL, 1, &gpu()->device, keep_message, &message, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, gpu()->device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, 0, 3 * sizeof(cl_uint), NULL, NULL);
    ck_assert_cl(clBuildProgram(program, 0, NULL, losses[_i].options, NULL, NULL));

    cl_kernel kernel = clCreateKernel(program, "spin", NULL);
    GPU_SET_ARGS(kernel, GPU_MEM(buffer), GPU_VALUE(cl_uint, 1));
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &losses[_i].groups, AT(1), NO_EVENTS);
    ck_assert_int_eq(clFinish(queue), CL_OUT_OF_RESOURCES);
    ck_assert_ptr_nonnull(message);
    ck_assert_contains(message, losses[_i].explanation);
    free(message);
    ck_assert_cl(clReleaseKernel(kernel) | clReleaseProgram(program) | clReleaseMemObject(buffer) |
                 clReleaseCommandQueue(queue) | clReleaseContext(context));
}

#define CRULLER "'" BINARY_DIR "/bin/cruller'"
#define SAXPY CRULLER " run '" SOURCE_DIR "/kernels/saxpy.cl' 1,print 2 3"

static struct outcome with_fault(const char *fault, const char *command)
{
    return shell("CRULLER_CACHE_DIR=cache CRULLER_SELFTEST=once CRULLER_SIM_FAULT=%s %s", fault, command);
}

/* Returns what the driver wrote to standard error while it found no device. */
static const char *explanation_for_no_device(void)
{
    cl_platform_id platform;
    cl_uint count = 1;

    enter_scratch_folder();
    ck_assert_ptr_nonnull(freopen("messages", "w", stderr));
    ck_assert_cl(clGetPlatformIDs(1, &platform, NULL));
    ck_assert_int_eq(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count), CL_DEVICE_NOT_FOUND);
    fflush(stderr);
    return shell("cat messages").out;
}

TEST(a_forbidden_node_gets_advice)
{
    inject("denied");

    const char *message = explanation_for_no_device();
    ck_assert_contains(message, "join the group");
}

TEST(an_unknown_chip_is_passed_over_quietly_but_listed)
{
    inject("unknown-chip");
    ck_assert_str_eq(explanation_for_no_device(), "");

    struct outcome listing = shell(CRULLER " devices");
    ck_assert_int_eq(listing.status, 1);
    ck_assert_contains(listing.out, "does not support");
}

LOOP_TEST(a_gpu_that_fails_its_first_use_is_withheld_until_it_passes, 2)
{
    const char *fault = _i ? "hang" : "wrong-result";
    struct outcome outcome = with_fault(fault, SAXPY);

    ck_assert_int_eq(outcome.status, 1);
    ck_assert_contains(outcome.err, "failed its self-test");
    ck_assert_int_eq(with_fault("eintr", SAXPY).status, 1);

    outcome = with_fault(fault, CRULLER " selftest");
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_contains(outcome.out, _i ? "FAILED: the GPU hung" : "word 1 is 0x1, not 0x2");
    outcome = with_fault("eintr", CRULLER " selftest");
    ck_assert_msg(outcome.status == 0, "%s", outcome.out);
    ck_assert_str_eq(with_fault("eintr", SAXPY).out, "y: 7\n");
}

TEST(a_passed_self_test_is_not_repeated)
{
    ck_assert_str_eq(with_fault("eintr", SAXPY).out, "y: 7\n");
    ck_assert_str_eq(with_fault("hang:2", SAXPY).out, "y: 7\n");
}

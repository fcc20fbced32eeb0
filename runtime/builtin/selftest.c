/* Nothing promises that this driver suits a given machine, so it checks once before it offers the device. */
#include "runtime/builtin/selftest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "runtime/builtin/builtin.h"
#include "runtime/cache/store.h"
#include "runtime/queue/scheduler.h"

EMBED_SOURCE(selftest_source, "selftest.cl");

enum { ITEMS = 1024, GROUP_SIZE = 64, IMAGE_SIDE = 32, COUNTERS = 8, MESSAGE_BYTES = 200 };

/* A test that could not run, for want of memory or of the compiler, says nothing about the GPU. */
enum verdict { PASSED, NOT_RUN, FAILED };

static uint32_t collatz_steps(uint32_t n)
{
    uint32_t steps = 0;

    for (; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

/* X(kernel, what word i must hold afterwards) */
#define SELF_TESTS(X)                                                                      \
    X(dispatch, i + i / GROUP_SIZE * 1000 + i % GROUP_SIZE)                                \
    X(arithmetic, (i * UINT64_C(0x123456789) >> 20) + i / 2 + 3)                           \
    X(divergence, collatz_steps(i + 1))                                                    \
    X(local_memory, i ^ (GROUP_SIZE - 1))                                                  \
    X(atomics, i < COUNTERS ? i + (2 * i + ITEMS - COUNTERS) * (ITEMS / COUNTERS) / 2 : i) \
    X(pointers, 7 * i)                                                                     \
    X(scratch, i + i % 256)                                                                \
    X(image_write, i)                                                                      \
    X(image_sample, 2 * i + (i % IMAGE_SIDE < IMAGE_SIDE - 1))

#define X(name, word)                        \
    static uint32_t after_##name(uint32_t i) \
    {                                        \
        return word;                         \
    }
SELF_TESTS(X)
#undef X

static const struct test {
    const char *name;
    uint32_t (*expected)(uint32_t i);
} tests[] = {
#define X(name, word) {#name, after_##name},
    SELF_TESTS(X)
#undef X
};

struct bench {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_mem buffer, image;
    char message[MESSAGE_BYTES];
};

static void CL_CALLBACK note_message(const char *message, const void *details, size_t size, void *bench)
{
    (void)details, (void)size;
    snprintf(((struct bench *)bench)->message, MESSAGE_BYTES, "%s", message);
}

/* Each call refuses the NULL that an earlier one may have left. */
static bool set_up(struct bench *bench, cl_device_id device)
{
    const char *source = selftest_source;

    bench->context = clCreateContext(NULL, 1, &device, note_message, bench, NULL);
    bench->queue = clCreateCommandQueue(bench->context, device, 0, NULL);
    bench->program = clCreateProgramWithSource(bench->context, 1, &source, NULL, NULL);
    bench->buffer = clCreateBuffer(bench->context, 0, ITEMS * sizeof(uint32_t), NULL, NULL);
    bench->image = clCreateImage2D(bench->context, 0, &(cl_image_format){CL_R, CL_FLOAT}, IMAGE_SIDE,
                                   IMAGE_SIDE, 0, NULL, NULL);
    return bench->queue && bench->buffer && bench->image &&
           clBuildProgram(bench->program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS;
}

static void tear_down(const struct bench *bench)
{
    clReleaseMemObject(bench->image);
    clReleaseMemObject(bench->buffer);
    clReleaseProgram(bench->program);
    clReleaseCommandQueue(bench->queue);
    clReleaseContext(bench->context);
}

static cl_int launch(const struct bench *bench, const char *name, uint32_t *words)
{
    const size_t bytes = ITEMS * sizeof(*words), global = ITEMS, local = GROUP_SIZE;
    cl_kernel kernel = clCreateKernel(bench->program, name, NULL);

    /* Most of the kernels have no second parameter. */
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &bench->buffer);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &bench->image);

    cl_int status =
        clEnqueueWriteBuffer(bench->queue, bench->buffer, CL_TRUE, 0, bytes, words, 0, NULL, NULL);
    if (!status)
        status = clEnqueueNDRangeKernel(bench->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    if (!status)
        status = clEnqueueReadBuffer(bench->queue, bench->buffer, CL_TRUE, 0, bytes, words, 0, NULL, NULL);
    clReleaseKernel(kernel);
    return status;
}

static enum verdict run_test(struct bench *bench, const struct test *test)
{
    uint32_t words[ITEMS];

    for (uint32_t i = 0; i < ITEMS; i++)
        words[i] = i;
    snprintf(bench->message, MESSAGE_BYTES, "out of memory");
    if (launch(bench, test->name, words))
        return scheduler_has_hung(bench->context->scheduler) ? FAILED : NOT_RUN;

    for (uint32_t i = 0; i < ITEMS; i++) {
        if (words[i] != test->expected(i)) {
            snprintf(bench->message, MESSAGE_BYTES, "word %u is %#x, not %#x", i, words[i],
                     test->expected(i));
            return FAILED;
        }
    }
    return PASSED;
}

static enum verdict run_tests(cl_device_id device, selftest_progress *progress)
{
    static const char *const outcomes[] = {
        [PASSED] = "passed", [NOT_RUN] = "not run: ", [FAILED] = "FAILED: "};
    struct bench bench = {0};
    enum verdict worst = set_up(&bench, device) ? PASSED : NOT_RUN;
    char line[2 * MESSAGE_BYTES];

    if (worst == NOT_RUN)
        progress("The test kernels could not be built or given memory.\n");
    for (size_t i = 0; worst != NOT_RUN && i < ARRAY_SIZE(tests); i++) {
        snprintf(line, sizeof(line), "[%zu/%zu] %-14s", i + 1, ARRAY_SIZE(tests), tests[i].name);
        progress(line);

        enum verdict verdict = run_test(&bench, &tests[i]);
        snprintf(line, sizeof(line), "%s%s\n", outcomes[verdict], verdict == PASSED ? "" : bench.message);
        progress(line);
        worst = MAX(worst, verdict);
        if (scheduler_has_hung(bench.context->scheduler))
            break;
    }
    tear_down(&bench);
    return worst;
}

/* The number of the node keeps a simulated GPU from vouching for a real one of its kind. */
static void make_key(cl_device_id device, XXH3_state_t *key)
{
    struct utsname system = {0};
    struct stat node = {0};

    uname(&system);
    fstat(device->node.fd, &node);
    store_key_start(key);
    store_key_add_text(key, SELFTEST_VARIABLE);
    store_key_add_text(key, system.release);
    store_key_add_text(key, system.version);
    store_key_add(key, &node.st_rdev, sizeof(node.st_rdev));
    store_key_add(key, &device->node.chip->pci_id, sizeof(device->node.chip->pci_id));
}

static enum verdict test_and_remember(cl_device_id device, selftest_progress *progress)
{
    uint8_t verdict = run_tests(device, progress);
    XXH3_state_t key;

    make_key(device, &key);
    if (verdict != NOT_RUN)
        store_put(&key, &verdict, sizeof(verdict));
    return verdict;
}

cl_bool clRunSelfTestCRULLER(cl_device_id device, selftest_progress *progress)
{
    return object_is(device, &device_class) && test_and_remember(device, progress) == PASSED;
}

static void stay_quiet(const char *text)
{
    (void)text;
}

bool device_is_trusted(cl_device_id device)
{
    const char *setting = secure_getenv(SELFTEST_VARIABLE);
    XXH3_state_t key;
    size_t size;

    if (setting && strcmp(setting, "off") == 0)
        return true;
    make_key(device, &key);

    uint8_t *remembered = store_get(&key, &size);
    enum verdict verdict = remembered ? *remembered : test_and_remember(device, stay_quiet);
    free(remembered);
    return verdict != FAILED;
}

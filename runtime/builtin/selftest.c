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

enum { ITEMS = 1024, GROUP_SIZE = 64, IMAGE_SIDE = 64, COUNTERS = 8, MESSAGE_BYTES = 400 };

/* A test that could not run, for want of memory or because its context was lost, says nothing about the GPU.
 */
enum verdict { PASSED, NOT_RUN, FAILED };

/* A kernel's second argument. */
enum extra { NOTHING, SQUARES, IMAGE_TO_READ, IMAGE_TO_WRITE };

static uint32_t collatz_steps(uint32_t n)
{
    uint32_t steps = 0;

    for (; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

static uint32_t place_of(uint32_t i)
{
    return i % GROUP_SIZE * (ITEMS / GROUP_SIZE) + i / GROUP_SIZE;
}

/* The index of the texel that a work-item uses. */
static uint32_t texel_of(uint32_t i)
{
    return i / 32 * 2 * IMAGE_SIDE + i % 32 * 2;
}

/* X(name, kernel, second argument, what dword i must hold afterwards) */
#define SELF_TESTS(X)                                                                                        \
    X(dispatch, dispatch, NOTHING, i + i / GROUP_SIZE * 1000 + i % GROUP_SIZE)                               \
    X(arithmetic, arithmetic, NOTHING, (i * UINT64_C(0x123456789) >> 20) + i / 2 + 3)                        \
    X(divergence, divergence, NOTHING, collatz_steps(i + 1))                                                 \
    X(local_memory, local_memory, NOTHING, i ^ (GROUP_SIZE - 1))                                             \
    X(atomics, atomics, NOTHING, i < COUNTERS ? i + (2 * i + ITEMS - COUNTERS) * (ITEMS / COUNTERS) / 2 : i) \
    X(pointers, pointers, NOTHING, 7 * i)                                                                    \
    X(lookup, lookup, SQUARES, place_of(i) * place_of(i))                                                    \
    X(image_read, image_read, IMAGE_TO_READ, texel_of(i) + 1)                                                \
    X(private_bytes, private_bytes, NOTHING, 3 * i % 256)                                                    \
    X(image_sample, image_sample, IMAGE_TO_READ, 2 * texel_of(i) + 1)                                        \
    X(scratch, scratch, NOTHING, i + i % 256)                                                                \
    X(sampler_header, image_sample, IMAGE_TO_READ, 2 * texel_of(i) + 1)                                      \
    X(image_write, image_write, IMAGE_TO_WRITE, 0x40000000 + 3 * i)

#define X(name, kernel, extra, dword)        \
    static uint32_t after_##name(uint32_t i) \
    {                                        \
        return dword;                        \
    }
SELF_TESTS(X)
#undef X

static const struct test {
    const char *name, *kernel;
    enum extra extra;
    uint32_t (*expected)(uint32_t i);
} tests[] = {
#define X(name, kernel, extra, dword) {#name, #kernel, extra, after_##name},
    SELF_TESTS(X)
#undef X
};

struct bench {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_mem buffer, squares, image;
    float texels[IMAGE_SIDE * IMAGE_SIDE];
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
    uint32_t squares[ITEMS];

    for (uint32_t i = 0; i < ITEMS; i++)
        squares[i] = i * i;
    for (size_t i = 0; i < ARRAY_SIZE(bench->texels); i++)
        bench->texels[i] = (float)i;
    bench->context = clCreateContext(NULL, 1, &device, note_message, bench, NULL);
    bench->queue = clCreateCommandQueue(bench->context, device, 0, NULL);
    bench->program = clCreateProgramWithSource(bench->context, 1, &source, NULL, NULL);
    bench->buffer = clCreateBuffer(bench->context, 0, ITEMS * sizeof(uint32_t), NULL, NULL);
    bench->squares = clCreateBuffer(bench->context, CL_MEM_COPY_HOST_PTR, sizeof(squares), squares, NULL);
    bench->image = clCreateImage2D(bench->context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_FLOAT},
                                   IMAGE_SIDE, IMAGE_SIDE, 0, bench->texels, NULL);
    return bench->queue && bench->buffer && bench->squares && bench->image &&
           clBuildProgram(bench->program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS;
}

static void tear_down(const struct bench *bench)
{
    clReleaseMemObject(bench->image);
    clReleaseMemObject(bench->squares);
    clReleaseMemObject(bench->buffer);
    clReleaseProgram(bench->program);
    clReleaseCommandQueue(bench->queue);
    clReleaseContext(bench->context);
}

static cl_int read_texels(struct bench *bench, uint32_t *dwords)
{
    const size_t origin[3] = {0}, region[3] = {IMAGE_SIDE, IMAGE_SIDE, 1};
    cl_int status = clEnqueueReadImage(bench->queue, bench->image, CL_TRUE, origin, region, 0, 0,
                                       bench->texels, 0, NULL, NULL);

    for (uint32_t i = 0; i < ITEMS; i++)
        memcpy(&dwords[i], &bench->texels[texel_of(i)], sizeof(*dwords));
    return status;
}

static cl_int launch(struct bench *bench, const struct test *test, uint32_t *dwords)
{
    const size_t bytes = ITEMS * sizeof(*dwords), global = ITEMS, local = GROUP_SIZE;
    cl_kernel kernel = clCreateKernel(bench->program, test->kernel, NULL);

    clSetKernelArg(kernel, 0, sizeof(cl_mem), &bench->buffer);
    if (test->extra != NOTHING)
        clSetKernelArg(kernel, 1, sizeof(cl_mem), test->extra == SQUARES ? &bench->squares : &bench->image);

    cl_int status =
        clEnqueueWriteBuffer(bench->queue, bench->buffer, CL_TRUE, 0, bytes, dwords, 0, NULL, NULL);
    if (!status)
        status = clEnqueueNDRangeKernel(bench->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    if (!status && test->extra == IMAGE_TO_WRITE)
        status = read_texels(bench, dwords);
    else if (!status)
        status = clEnqueueReadBuffer(bench->queue, bench->buffer, CL_TRUE, 0, bytes, dwords, 0, NULL, NULL);
    clReleaseKernel(kernel);
    return status;
}

static enum verdict run_test(struct bench *bench, const struct test *test)
{
    uint32_t dwords[ITEMS];

    for (uint32_t i = 0; i < ITEMS; i++)
        dwords[i] = i;
    snprintf(bench->message, MESSAGE_BYTES, "out of memory");
    if (launch(bench, test, dwords))
        return scheduler_loss(bench->context->scheduler) == LOSS_GUILTY ? FAILED : NOT_RUN;

    for (uint32_t i = 0; i < ITEMS; i++) {
        if (dwords[i] != test->expected(i)) {
            snprintf(bench->message, MESSAGE_BYTES, "dword %u is %#x, not %#x", i, dwords[i],
                     test->expected(i));
            return FAILED;
        }
    }
    return PASSED;
}

static enum verdict run_tests(cl_device_id device, text_receiver *progress, bool *was_lost)
{
    static const char *const outcomes[] = {
        [PASSED] = "passed", [NOT_RUN] = "not run: ", [FAILED] = "FAILED: "};
    struct bench bench = {0};
    bool is_ready = set_up(&bench, device);
    enum verdict worst = is_ready ? PASSED : NOT_RUN;
    char line[2 * MESSAGE_BYTES];

    *was_lost = false;
    if (!is_ready)
        progress("The test kernels could not be built or given memory.\n");
    for (size_t i = 0; is_ready && !*was_lost && i < ARRAY_SIZE(tests); i++) {
        snprintf(line, sizeof(line), "[%2zu/%zu] %-16s", i + 1, ARRAY_SIZE(tests), tests[i].name);
        progress(line);

        enum verdict verdict = run_test(&bench, &tests[i]);
        snprintf(line, sizeof(line), "%s%s\n", outcomes[verdict], verdict == PASSED ? "" : bench.message);
        progress(line);
        worst = MAX(worst, verdict);
        *was_lost = scheduler_loss(bench.context->scheduler) != LOSS_NONE;
    }
    tear_down(&bench);
    return worst;
}

/* When the whole GPU is reset, i915 blames whatever ran, so one hang proves nothing. A failure counts only if
 * both attempts find one. */
static enum verdict run_tests_surely(cl_device_id device, text_receiver *progress)
{
    bool was_lost;
    enum verdict first = run_tests(device, progress, &was_lost);

    if (!was_lost)
        return first;
    progress("The context was lost, perhaps through another program. Once more:\n");

    enum verdict second = run_tests(device, progress, &was_lost);
    return was_lost ? MIN(first, second) : second;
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

static enum verdict test_and_remember(cl_device_id device, text_receiver *progress)
{
    uint8_t verdict = run_tests_surely(device, progress);
    XXH3_state_t key;

    make_key(device, &key);
    if (verdict != NOT_RUN)
        store_put(&key, &verdict, sizeof(verdict));
    return verdict;
}

cl_bool clRunSelfTestCRULLER(cl_device_id device, text_receiver *progress)
{
    return object_is(device, &device_class) && test_and_remember(device, progress) == PASSED;
}

static void stay_quiet(const char *text)
{
    (void)text;
}

const char *selftest_objection(cl_device_id device)
{
    static const char *const objections[] = {
        [NOT_RUN] = "the GPU's self-test could not run, so the GPU is withheld this time; 'cruller selftest' "
                    "says why\n",
        [FAILED] = "the GPU failed its self-test and is withheld; 'cruller selftest' tests it again\n"};
    const char *setting = secure_getenv(SELFTEST_VARIABLE);
    XXH3_state_t key;
    size_t size;

    if (setting && strcmp(setting, "off") == 0)
        return NULL;
    make_key(device, &key);

    uint8_t *remembered = store_get(&key, &size);
    enum verdict verdict = remembered ? *remembered : test_and_remember(device, stay_quiet);
    free(remembered);
    return objections[MIN(verdict, FAILED)];
}

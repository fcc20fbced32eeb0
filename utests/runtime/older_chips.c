/* What the driver does only on Cherryview and Gen7. The simulator reads its chip at the first OpenCL call,
 * and on Gen7 it moves every idle object before each batch. */
#include <sys/mman.h>

#include "utests/runtime/helpers.h"

static const char *const gen7_chips[] = {"hsw", "ivb", "byt"};

static void become(const char *chip)
{
    setenv("CRULLER_SIM_DEVICE", chip, true);
}

#define GEN7_TEST(name)                     \
    static void name##_on_chip(void);       \
    LOOP_TEST(name, ARRAY_SIZE(gen7_chips)) \
    {                                       \
        become(gen7_chips[_i]);             \
        name##_on_chip();                   \
    }                                       \
    static void name##_on_chip(void)

GEN7_TEST(what_needs_lasting_addresses_is_refused)
{
    const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                             CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_kernel kernel = step_kernel(gpu_buffer(NULL, 4), 1);

    ck_assert(!gpu_has(GPU_SVM) && !gpu_has("cl_intel_unified_shared_memory"));
    ck_assert(!gpu_has("__opencl_c_pipes") && !gpu_has("__opencl_c_device_enqueue"));
    ck_assert_ptr_null(clSVMAlloc(gpu()->context, 0, 4, 0));
    ck_assert_int_eq(clSetKernelArgSVMPointer(kernel, 0, NULL), CL_INVALID_OPERATION);
    assert_not_created(clCreatePipe(gpu()->context, 0, 4, 4, NULL, &status), CL_INVALID_OPERATION);
    assert_not_created(clCreateCommandQueueWithProperties(gpu()->context, gpu()->device, on_device, &status),
                       CL_INVALID_QUEUE_PROPERTIES);
}

/* The second launch finds everything at another address. */
GEN7_TEST(pointers_follow_their_objects_from_batch_to_batch)
{
    cl_kernel kernel = gpu_kernel("constant int numbers[] = {10, 20, 30};"
                                  "constant int *constant order[] = {numbers + 2, numbers, numbers + 1};"
                                  "kernel void f(global int *out, global int *none) {"
                                  "    global int *volatile hidden = out;"
                                  "    hidden[get_global_id(0)] = *order[get_global_id(0)] + !none + !hidden;"
                                  "}",
                                  NULL);

    for (unsigned launch = 0; launch < 2; launch++) {
        int out[3];

        GPU_RUN(kernel, GPU_RANGE(3), GPU_OUT(out), GPU_MEM(NULL));
        ck_assert_mem_eq(out, ((int[]){31, 11, 21}), sizeof(out));
    }
}

/* The planner cuts both launches, and their pieces take turns in one batch. */
GEN7_TEST(each_piece_of_a_launch_knows_its_first_group)
{
    enum { ITEMS = 1 << 14 };
    static cl_uint dwords[ITEMS];

    setenv("CRULLER_PLANNING", "always", true);

    cl_mem buffer = gpu_buffer(dwords, sizeof(dwords));
    cl_kernel kernels[] = {step_kernel(buffer, 1), step_kernel(buffer, 2)};
    for (size_t i = 0; i < ARRAY_SIZE(kernels); i++)
        gpu_launch(kernels[i], GPU_GROUPS(ITEMS, 64));
    gpu_read(buffer, dwords, sizeof(dwords));
    for (unsigned i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(dwords[i], 5);
}

enum { LARGE_COUNT = 5, LARGE_BYTES = 480 << 20 };

static void make_large_buffers(cl_mem buffers[LARGE_COUNT])
{
    const cl_mem_flags any_size = 1 << 23;

    for (unsigned i = 0; i < LARGE_COUNT; i++)
        buffers[i] = clCreateBuffer(gpu()->context, any_size, LARGE_BYTES, NULL, NULL);
}

static void release_large_buffers(cl_mem buffers[LARGE_COUNT])
{
    for (unsigned i = 0; i < LARGE_COUNT; i++)
        ck_assert_cl(clReleaseMemObject(buffers[i]));
}

TEST(launches_may_together_use_more_than_the_address_space)
{
    cl_mem buffers[LARGE_COUNT];

    become("hsw");
    make_large_buffers(buffers);

    cl_event gate = gpu_user_event();
    for (unsigned i = 0; i < LARGE_COUNT; i++)
        ck_assert_cl(clEnqueueTask(gpu()->queue, step_kernel(buffers[i], i + 1), 1, &gate, NULL));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    for (unsigned i = 0; i < LARGE_COUNT; i++)
        ck_assert_uint_eq(first_dword(buffers[i]), i + 1);
    release_large_buffers(buffers);
}

TEST(a_launch_beyond_the_address_space_is_refused_and_its_context_lives)
{
    cl_mem buffers[LARGE_COUNT];

    become("hsw");
    make_large_buffers(buffers);

    cl_kernel kernel = gpu_kernel("kernel void f(global int *a, global int *b, global int *c, global int *d)"
                                  "{ *a = *b + *c + *d + 7; }",
                                  NULL);
    GPU_SET_ARGS(kernel, GPU_MEM(buffers[0]), GPU_MEM(buffers[1]), GPU_MEM(buffers[2]), GPU_MEM(buffers[3]));
    ck_assert_int_eq(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS), CL_MEM_OBJECT_ALLOCATION_FAILURE);

    GPU_SET_ARGS(kernel, GPU_MEM(buffers[0]), GPU_MEM(buffers[1]), GPU_MEM(buffers[2]), GPU_MEM(buffers[2]));
    ck_assert_cl(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS));
    ck_assert_uint_eq(first_dword(buffers[0]), 7);
    release_large_buffers(buffers);
}

/* The host fills the tiles, the driver's kernel copies them, and the sampler reads the copy. */
LOOP_TEST(the_host_and_the_gpu_agree_on_tiles_with_and_without_swizzling, 2)
{
    enum { SIDE = 515 };
    static cl_uint texels[SIDE * SIDE], out[SIDE * SIDE];
    const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};

    become("hsw");
    if (_i)
        setenv("CRULLER_SIM_ONE_CHANNEL", "1", true);
    fill_with_noise(texels, sizeof(texels));

    cl_mem image = gpu_image(0, format, shape, texels), copy = gpu_image(0, format, shape, NULL);
    cl_mem rows = gpu_buffer(NULL, sizeof(texels));
    cl_kernel kernel = gpu_kernel("kernel void f(global uint *out, read_only image2d_t image) {"
                                  "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
                                  "    out[at.y * get_global_size(0) + at.x] = read_imageui(image, at).x;"
                                  "}",
                                  NULL);
    ck_assert_cl(
        clEnqueueCopyImageToBuffer(gpu()->queue, image, rows, AT(0), AT(SIDE, SIDE, 1), 0, NO_EVENTS));
    gpu_read(rows, out, sizeof(out));
    ck_assert(memcmp(out, texels, sizeof(out)) == 0);

    ck_assert_cl(
        clEnqueueCopyBufferToImage(gpu()->queue, rows, copy, 0, AT(0), AT(SIDE, SIDE, 1), NO_EVENTS));
    GPU_RUN(kernel, GPU_RANGE(SIDE, SIDE), GPU_OUT(out), GPU_MEM(copy));
    ck_assert(memcmp(out, texels, sizeof(out)) == 0);
}

/* As the heap of a program that is not position-independent may. */
TEST(shared_memory_gets_past_what_the_process_has_in_a_small_address_space)
{
    enum { FREE_BYTES = 1 << 30 };
    const size_t taken_bytes = (UINT64_C(1) << 32) - FREE_BYTES;

    if (mmap((void *)FREE_BYTES, taken_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
             -1, 0) == MAP_FAILED)
        skip_test("the low addresses of the process are in use");
    become("chv");

    cl_kernel kernel = gpu_kernel("kernel void f(global ulong *p) { *p = (ulong)p; }", NULL);
    cl_ulong *shared[2];
    for (size_t i = 0; i < ARRAY_SIZE(shared); i++) {
        shared[i] = clSVMAlloc(gpu()->context, 0, sizeof(cl_ulong), 0);
        ck_assert_ptr_nonnull(shared[i]);
        ck_assert_cl(clSetKernelArgSVMPointer(kernel, 0, shared[i]));
        gpu_launch(kernel, GPU_RANGE(1));
    }
    ck_assert_cl(clFinish(gpu()->queue));
    for (size_t i = 0; i < ARRAY_SIZE(shared); i++) {
        ck_assert_uint_eq(*shared[i], (uintptr_t)shared[i]);
        clSVMFree(gpu()->context, shared[i]);
    }
}

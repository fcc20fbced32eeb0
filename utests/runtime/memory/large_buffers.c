/* The far end of the largest buffer, and its middle, where an offset turns negative if it is taken for
 * signed. The simulator pins nothing, so only the pages that are touched take memory. */
#include <CL/cl_ext.h>
#include <stdio.h>

#include "hw/device.h"
#include "utests/runtime/helpers.h"

/* It lifts the limit that a small machine sets. */
#define ANY_SIZE (1 << 23)

enum { WINDOW = 1024 };

static size_t largest(void)
{
    const struct gen_device *chip = gen_device_by_pci_id(gpu_pci_id());

    if (chip->address_bits <= 32)
        return chip->generation == 7 ? 512 << 20 : 1 << 30;
    return chip->generation == 8 ? (size_t)2 << 30 : ((size_t)4 << 30) - 8192;
}

static cl_mem large_buffer(void)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(gpu()->context, ANY_SIZE, largest(), NULL, &status);

    ck_assert_cl(status);
    return buffer;
}

/* The last bytes, or those around the middle of 4 GiB. */
static size_t window_start(bool is_last)
{
    return MIN(is_last ? SIZE_MAX : ((size_t)2 << 30) - WINDOW / 2, largest() - WINDOW);
}

static void write_at(cl_mem buffer, size_t offset, const void *bytes, size_t size)
{
    ck_assert_cl(clEnqueueWriteBuffer(gpu()->queue, buffer, CL_TRUE, offset, size, bytes, NO_EVENTS));
}

static void assert_holds(cl_mem buffer, size_t offset, const void *expected, size_t size)
{
    void *got = malloc(size);

    ck_assert_cl(clEnqueueReadBuffer(gpu()->queue, buffer, CL_TRUE, offset, size, got, NO_EVENTS));
    ck_assert_int_eq(memcmp(got, expected, size), 0);
    free(got);
}

TEST(no_buffer_is_larger)
{
    cl_ulong limit = INFO(cl_ulong, clGetDeviceInfo, gpu()->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);

    ck_assert_uint_le(limit, largest());
    assert_not_created(clCreateBuffer(gpu()->context, ANY_SIZE, largest() + 1, NULL, &status),
                       CL_INVALID_BUFFER_SIZE);
}

/* Each sets every byte of the window in `to` to the complement of that in `from`. `at` is its first element.
 */
static const struct {
    const char *type;
    size_t element, items;
    const char *body;
} kernels[] = {
    {"uchar", 1, WINDOW, "to[at + g] = ~from[at + g];"},
    {"uchar", 1, WINDOW, "uint i = at + g; to[i] = ~from[i];"},
    {"uchar", 1, WINDOW / 4, "for (int k = 0; k < 4; k++) to[at + 4 * g + k] = ~from[at + 4 * g + k];"},
    {"uchar", 1, WINDOW / 16, "vstore16(~vload16(g, from + at), g, to + at);"},
    {"ushort", 2, WINDOW / 2, "int i = at + g; to[i] = ~from[i];"},
    {"uint", 4, WINDOW / 4, "int i = at + g; to[i] = ~from[i];"},
    {"uint", 4, WINDOW / 4, "int i = at + g * 37 % 256; to[i] = ~from[i];"},
    {"uint", 4, WINDOW / 4, "atomic_xchg(&to[at + g], ~from[at + g]);"},
    {"uint", 4, 1, "for (global uint *p = to + at, *end = p + 256; p < end; p++) *p = ~from[p - to];"},
    {"uint", 4, 16, "for (size_t i = at + g; i < at + 256; i += 16) to[i] = ~from[i];"},
    {"uint", 4, 16,
     "uint row[16]; for (int i = 0; i < 256; i++) if (i % 16 == g) row[i / 16] = from[at + i];"
     "for (int i = 0; i < 16; i++) to[at + 16 * i + g] = ~row[i];"},
    {"uint", 4, WINDOW / 4, "global uint *volatile hidden = to; hidden[at + g] = ~from[at + g];"},
    {"uint", 4, WINDOW / 4,
     "local uint copy[256]; event_t e = async_work_group_copy(copy, from + at, 256, 0);"
     "wait_group_events(1, &e); to[at + g] = ~copy[g];"},
    {"uint", 4, WINDOW / 4,
     "size_t i = at + g - get_sub_group_local_id();"
     "intel_sub_group_block_write(to + i, ~intel_sub_group_block_read(from + i));"},
    {"ulong", 8, WINDOW / 8, "to[at + g] = ~from[at + g];"},
    {"uint16", 64, WINDOW / 64, "to[at + g] = ~from[at + g];"},
};

LOOP_TEST(kernels_reach_the_middle_and_the_end, ARRAY_SIZE(kernels))
{
    cl_mem to = large_buffer(), from = large_buffer();
    uint8_t bytes[WINDOW];
    char source[512];

    snprintf(
        source, sizeof(source),
        "kernel void f(global %s *to, global const %s *from, ulong at) { size_t g = get_global_id(0); %s }",
        kernels[_i].type, kernels[_i].type, kernels[_i].body);

    cl_kernel kernel = gpu_kernel(source, NULL);
    for (int is_last = 0; is_last < 2; is_last++) {
        size_t start = window_start(is_last);

        fill_with_noise(bytes, WINDOW);
        write_at(from, start, bytes, WINDOW);
        GPU_RUN(kernel, GPU_GROUPS(kernels[_i].items, MIN(kernels[_i].items, 256)), GPU_MEM(to),
                GPU_MEM(from), GPU_VALUE(cl_ulong, start / kernels[_i].element));
        for (size_t i = 0; i < WINDOW; i++)
            bytes[i] = ~bytes[i];
        assert_holds(to, start, bytes, WINDOW);
    }
    ck_assert_cl(clReleaseMemObject(to));
    ck_assert_cl(clReleaseMemObject(from));
}

LOOP_TEST(a_global_id_indexes_any_byte, 2)
{
    cl_mem buffer = large_buffer();
    cl_kernel kernel = gpu_kernel("kernel void f(global uchar *bytes)"
                                  "{ size_t g = get_global_id(0); bytes[g] = g / 3 + (g >> 31); }",
                                  NULL);
    size_t start = window_start(_i);
    uint8_t expected[WINDOW];

    GPU_RUN(kernel, ((struct gpu_range){.global = {WINDOW}, .offset = {start}}), GPU_MEM(buffer));
    for (size_t g = start; g < start + WINDOW; g++)
        expected[g - start] = g / 3 + (g >> 31);
    assert_holds(buffer, start, expected, WINDOW);
    ck_assert_cl(clReleaseMemObject(buffer));
}

/* The host moves the small ones, and the GPU the large. */
LOOP_TEST(copies_and_fills_reach_the_end, 2)
{
    size_t size = _i ? 1 << 20 : WINDOW, last = largest() - size, middle = largest() / 2 - WINDOW;
    cl_mem buffer = large_buffer();
    uint8_t *expected = malloc(size);
    cl_command_queue queue = gpu()->queue;

    for (size_t i = 0; i < size; i++)
        expected[i] = "abcd"[i % 4];
    ck_assert_cl(clEnqueueFillBuffer(queue, buffer, "abcd", 4, last, size, NO_EVENTS));
    assert_holds(buffer, last, expected, size);

    fill_with_noise(expected, size);
    write_at(buffer, middle, expected, size);
    ck_assert_cl(clEnqueueCopyBuffer(queue, buffer, buffer, middle, last, size, NO_EVENTS));
    assert_holds(buffer, last, expected, size);

    /* The two rows of the target are the first and the last of the buffer. */
    size_t row = size / 2, pitch = largest() - row;
    ck_assert_cl(clEnqueueCopyBufferRect(queue, buffer, buffer, AT(middle + 16), AT(0), AT(row, 2, 1), row, 0,
                                         pitch, 0, NO_EVENTS));
    assert_holds(buffer, 0, expected + 16, row);
    assert_holds(buffer, pitch, expected + 16 + row, row - 16);
    ck_assert_cl(clReleaseMemObject(buffer));
    free(expected);
}

TEST(a_sub_buffer_and_a_map_can_lie_at_the_end)
{
    size_t start = window_start(true);
    cl_mem buffer = large_buffer();
    cl_mem part =
        clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){start, WINDOW}, NULL);
    cl_uint *last =
        clEnqueueMapBuffer(gpu()->queue, buffer, CL_TRUE, CL_MAP_WRITE, largest() - 4, 4, NO_EVENTS, NULL);

    *last = 5;
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, buffer, last, NO_EVENTS));
    gpu_launch(step_kernel(part, 1), GPU_RANGE(WINDOW / 4));
    assert_holds(buffer, largest() - 8, (cl_uint[]){1, 16}, 8);
    ck_assert_cl(clReleaseMemObject(part));
    ck_assert_cl(clReleaseMemObject(buffer));
}

TEST(an_image_can_span_the_largest_buffer)
{
    enum { SIDE = 16384, PITCH = SIDE * sizeof(cl_uint4) };
    cl_mem buffer = large_buffer();
    cl_int rows = largest() / PITCH;
    cl_mem image =
        clCreateImage(gpu()->context, 0, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT32},
                      &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, SIDE, rows, .buffer = buffer}, NULL, NULL);
    cl_kernel writer = gpu_kernel(
        "kernel void f(write_only image2d_t image, int2 at) { write_imageui(image, at, 9); }", NULL);
    cl_kernel reader = gpu_kernel("kernel void f(global uint *out, read_only image2d_t image, int2 at) { "
                                  "*out = read_imageui(image, at).w; }",
                                  NULL);
    cl_uint out;

    GPU_RUN(writer, GPU_RANGE(1), GPU_MEM(image), GPU_VALUE(cl_int2, {{SIDE - 1, rows - 1}}));
    GPU_RUN(reader, GPU_RANGE(1), GPU_OUT(out), GPU_MEM(image), GPU_VALUE(cl_int2, {{SIDE - 1, rows - 1}}));
    ck_assert_uint_eq(out, 9);
    assert_holds(buffer, (size_t)rows * PITCH - 4, &out, 4);
    ck_assert_cl(clReleaseMemObject(image));
    ck_assert_cl(clReleaseMemObject(buffer));
}

/* Each pointer reaches the other end of the allocation, so no one bias could serve both. */
LOOP_TEST(inner_pointers_reach_all_of_the_largest_allocation, 2)
{
    gpu_require(GPU_SVM);

    size_t count = largest() / sizeof(cl_uint);
    cl_uint *memory = clSVMAlloc(gpu()->context, ANY_SIZE, largest(), 0);
    cl_kernel kernel = gpu_kernel("kernel void f(global uint *low, SPACE uint *high, long distance) {"
                                  "    int g = get_global_id(0);"
                                  "    low[distance + g] = high[g - distance] + high[-1 - g * g % 7];"
                                  "}",
                                  _i ? "-DSPACE=constant" : "-DSPACE=global");
    enum { ITEMS = 16 };
    cl_uint *high = memory + count - ITEMS;

    for (int i = 0; i < ITEMS; i++) {
        memory[i] = i;
        high[-1 - i] = 100 * i;
    }
    ck_assert_cl(clSetKernelArgSVMPointer(kernel, 0, memory));
    ck_assert_cl(clSetKernelArgSVMPointer(kernel, 1, high));
    ck_assert_cl(clSetKernelArg(kernel, 2, sizeof(cl_long), &(cl_long){high - memory}));
    gpu_launch(kernel, GPU_RANGE(ITEMS));
    ck_assert_cl(clFinish(gpu()->queue));
    for (int i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(high[i], i + 100 * (i * i % 7));
    clSVMFree(gpu()->context, memory);
}

/* The same kernel runs with near pointers before and after. */
TEST(an_inner_pointer_and_the_largest_buffer_go_together)
{
    gpu_require(GPU_SVM);

    enum { INNER = 1 << 14 };
    cl_int last = (cl_int)(largest() / sizeof(cl_uint) - 1);
    cl_mem large = large_buffer(), small = gpu_buffer(NULL, sizeof(cl_uint));
    cl_uint *memory = clSVMAlloc(gpu()->context, 0, 2 * INNER * sizeof(*memory), 0);
    cl_kernel kernel = gpu_kernel("kernel void f(global uint *to, int at, global uint *inner)"
                                  "{ to[at] = atomic_inc(inner - 16384) + inner[1]; }",
                                  NULL);

    memory[0] = 0;
    memory[INNER + 1] = 100;
    ck_assert_cl(clSetKernelArgSVMPointer(kernel, 2, memory + INNER));
    for (cl_uint i = 0; i < 4; i++) {
        cl_mem buffer = i % 2 ? large : small;
        cl_int at = i % 2 ? last : 0;

        GPU_RUN(kernel, GPU_RANGE(1), GPU_MEM(buffer), GPU_VALUE(cl_int, at));
        assert_holds(buffer, at * sizeof(cl_uint), &(cl_uint){100 + i}, sizeof(cl_uint));
    }
    clSVMFree(gpu()->context, memory);
    ck_assert_cl(clReleaseMemObject(large));
}

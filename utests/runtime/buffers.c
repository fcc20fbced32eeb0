#include <sys/mman.h>

#include "utests/runtime/helpers.h"

static cl_mem sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size, cl_int *status)
{
    return clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, size},
                             status);
}

static void *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size)
{
    cl_int status;
    void *pointer =
        clEnqueueMapBuffer(gpu()->queue, buffer, CL_TRUE, flags, offset, size, NO_EVENTS, &status);

    ck_assert_cl(status);
    return pointer;
}

TEST(writes_copies_and_fills_touch_only_their_range)
{
    uint8_t source[40000], expected[sizeof(source)], result[sizeof(source)];

    fill_with_noise(source, sizeof(source));
    cl_mem from = gpu_buffer(source, sizeof(source)), to = gpu_buffer(NULL, sizeof(source));
    memset(expected, GPU_POISON, sizeof(expected));

    ck_assert_cl(clEnqueueWriteBuffer(gpu()->queue, to, CL_FALSE, 3, 10, source, NO_EVENTS));
    memcpy(expected + 3, source, 10);
    ck_assert_cl(clEnqueueCopyBuffer(gpu()->queue, from, to, 7, 101, 333, NO_EVENTS));
    memcpy(expected + 101, source + 7, 333);
    ck_assert_cl(clEnqueueFillBuffer(gpu()->queue, to, source, 32, 1024, 32 * 1001, NO_EVENTS));
    for (size_t i = 0; i < 32 * 1001; i++)
        expected[1024 + i] = source[i % 32];

    gpu_read(to, result, sizeof(result));
    ck_assert_int_eq(memcmp(result, expected, sizeof(result)), 0);
}

TEST(a_rect_copy_follows_its_pitches_and_returns_an_event)
{
    uint8_t source[4][5][16], result[3][4][8], expected[3][4][8];
    cl_event event;

    fill_with_noise(source, sizeof(source));
    cl_mem from = gpu_buffer(source, sizeof(source)), to = gpu_buffer(NULL, sizeof(result));
    ck_assert_cl(clEnqueueCopyBufferRect(gpu()->queue, from, to, AT(5, 2, 1), AT(1, 1, 0), AT(6, 3, 2), 16,
                                         80, 8, 32, 0, NULL, &event));
    ck_assert_cl(clWaitForEvents(1, &event));
    ck_assert_uint_eq(INFO(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
                      CL_COMMAND_COPY_BUFFER_RECT);
    ck_assert_cl(clReleaseEvent(event));

    memset(expected, GPU_POISON, sizeof(expected));
    for (int z = 0; z < 2; z++)
        for (int y = 0; y < 3; y++)
            memcpy(&expected[z][y + 1][1], &source[z + 1][y + 2][5], 6);
    gpu_read(to, result, sizeof(result));
    ck_assert_mem_eq(result, expected, sizeof(result));
}

TEST(rect_reads_and_writes_use_the_host_origin)
{
    char result[] = "........";
    cl_mem buffer = gpu_buffer("abcdefghijkl", 12);

    ck_assert_cl(clEnqueueWriteBufferRect(gpu()->queue, buffer, CL_TRUE, AT(1, 1), AT(1), AT(1, 2, 1), 4, 0,
                                          2, 0, "xAyB", NO_EVENTS));
    ck_assert_cl(clEnqueueReadBufferRect(gpu()->queue, buffer, CL_TRUE, AT(0, 1), AT(2), AT(2, 2, 1), 4, 0, 3,
                                         0, result, NO_EVENTS));
    ck_assert_str_eq(result, "..eA.iB.");
}

TEST(overlap_is_judged_row_by_row_and_across_sub_buffers)
{
    cl_mem buffer = gpu_buffer(NULL, 1024), part = sub_buffer(buffer, 0, 512, 512, NULL);
    cl_command_queue queue = gpu()->queue;

    ck_assert_cl(
        clEnqueueCopyBufferRect(queue, buffer, buffer, AT(0), AT(8), AT(8, 4, 1), 16, 0, 16, 0, NO_EVENTS));
    ck_assert_int_eq(
        clEnqueueCopyBufferRect(queue, buffer, buffer, AT(0), AT(9), AT(8, 4, 1), 16, 0, 16, 0, NO_EVENTS),
        CL_MEM_COPY_OVERLAP);
    ck_assert_cl(clEnqueueCopyBuffer(queue, buffer, part, 500, 0, 12, NO_EVENTS));
    ck_assert_int_eq(clEnqueueCopyBuffer(queue, buffer, part, 500, 0, 13, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    ck_assert_cl(clFinish(queue));
    ck_assert_cl(clReleaseMemObject(part));
}

TEST(ranges_past_the_end_are_refused_even_when_they_wrap)
{
    cl_mem buffer = gpu_buffer(NULL, 64);
    cl_command_queue queue = gpu()->queue;
    char bytes[64];

    ck_assert_int_eq(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 1, 64, bytes, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_int_eq(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, bytes, NO_EVENTS),
                     CL_INVALID_VALUE);
    ck_assert_int_eq(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, AT(0, SIZE_MAX / 4 + 1), AT(0),
                                             AT(4, 1, 1), 4, 0, 0, 0, bytes, NO_EVENTS),
                     CL_INVALID_VALUE);
    ck_assert_int_eq(clEnqueueFillBuffer(queue, buffer, bytes, 3, 0, 63, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_cl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 64, 0, bytes, NO_EVENTS));
    ck_assert_cl(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 0, 0, NO_EVENTS));
    assert_not_created(clCreateBuffer(gpu()->context, 0, SIZE_MAX, NULL, &status), CL_INVALID_BUFFER_SIZE);
}

TEST(host_access_flags_are_enforced_and_inherited)
{
    cl_mem buffer =
        clCreateBuffer(gpu()->context, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, 256, NULL, NULL);
    cl_mem part = sub_buffer(buffer, 0, 128, 4, NULL);
    int dword = 0;

    ck_assert_cl(clEnqueueWriteBuffer(gpu()->queue, part, CL_TRUE, 0, 4, &dword, NO_EVENTS));
    ck_assert_int_eq(clEnqueueReadBuffer(gpu()->queue, part, CL_TRUE, 0, 4, &dword, NO_EVENTS),
                     CL_INVALID_OPERATION);
    assert_not_created(sub_buffer(buffer, CL_MEM_READ_WRITE, 0, 4, &status), CL_INVALID_VALUE);
    assert_not_created(sub_buffer(buffer, 0, 4, 4, &status), CL_MISALIGNED_SUB_BUFFER_OFFSET);
    assert_not_created(sub_buffer(part, 0, 0, 4, &status), CL_INVALID_MEM_OBJECT);
    ck_assert_cl(clReleaseMemObject(buffer));
    ck_assert_cl(clReleaseMemObject(part));
}

TEST(a_kernel_sees_a_sub_buffer_of_an_alloc_host_ptr_buffer)
{
    cl_mem whole = clCreateBuffer(gpu()->context, CL_MEM_ALLOC_HOST_PTR, 1024, NULL, NULL);
    cl_mem part = sub_buffer(whole, 0, 256, 64, NULL);
    cl_uint *dwords = map(whole, CL_MAP_WRITE_INVALIDATE_REGION, 0, 1024);

    for (cl_uint i = 0; i < 256; i++)
        dwords[i] = i;
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, whole, dwords, NO_EVENTS));
    gpu_launch(step_kernel(part, 1), GPU_RANGE(16));

    dwords = map(whole, CL_MAP_READ, 0, 1024);
    for (cl_uint i = 0; i < 256; i++)
        ck_assert_uint_eq(dwords[i], i >= 64 && i < 80 ? i * 3 + 1 : i);
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, whole, dwords, NO_EVENTS));
    ck_assert_cl(clReleaseMemObject(whole));
    ck_assert_cl(clReleaseMemObject(part));
}

/* Memory on whole cache lines is used in place, and any other through a copy. */
LOOP_TEST(a_host_pointer_is_what_maps_give, 3)
{
    static _Alignas(4096) cl_uint memory[4096];
    const size_t starts[] = {0, 16, 3}, counts[] = {1024, 2000, 101};
    cl_uint *host = memory + starts[_i];
    size_t count = counts[_i], bytes = count * sizeof(*host);

    for (cl_uint i = 0; i < ARRAY_SIZE(memory); i++)
        memory[i] = 7;

    cl_mem buffer = clCreateBuffer(gpu()->context, CL_MEM_USE_HOST_PTR, bytes, host, NULL);
    ck_assert_ptr_eq(map(buffer, CL_MAP_WRITE, 4, 4), host + 1);
    host[1] = 10;
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, buffer, host + 1, NO_EVENTS));
    gpu_launch(step_kernel(buffer, 1), GPU_RANGE(count));

    ck_assert_ptr_eq(map(buffer, CL_MAP_READ, 0, bytes), host);
    ck_assert(host[0] == 22 && host[1] == 31 && host[count - 1] == 22 && host[count] == 7);
    ck_assert_uint_eq(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
    ck_assert_int_eq(clEnqueueUnmapMemObject(gpu()->queue, buffer, host + 1, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, buffer, host, NO_EVENTS));
    ck_assert_cl(clReleaseMemObject(buffer));
}

TEST(a_host_pointer_may_be_read_only_memory)
{
    cl_uint *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), result;

    page[1000] = 42;
    ck_assert_int_eq(mprotect(page, 4096, PROT_READ), 0);

    cl_mem buffer = clCreateBuffer(gpu()->context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, 4096, page, NULL);
    cl_kernel kernel =
        gpu_kernel("kernel void f(global uint *out, constant uint *in) { *out = in[1000]; }", NULL);
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(result), GPU_MEM(buffer));
    ck_assert_uint_eq(result, 42);
    ck_assert_cl(clReleaseMemObject(buffer));
}

TEST(an_unmap_obeys_its_wait_list)
{
    cl_uint host[3] = {1, 1, 1};
    cl_mem buffer = clCreateBuffer(gpu()->context, CL_MEM_USE_HOST_PTR, sizeof(host), host, NULL);
    cl_event gate = gpu_user_event(), unmapped;
    cl_uint *dwords = map(buffer, CL_MAP_WRITE, 0, sizeof(host));

    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, buffer, dwords, 1, &gate, &unmapped));
    ck_assert_int_gt(status_of(unmapped), CL_RUNNING);
    dwords[0] = 5;
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_uint_eq(first_dword(buffer), 5);
    ck_assert_int_eq(status_of(unmapped), CL_COMPLETE);
    ck_assert_cl(clReleaseEvent(unmapped));
    ck_assert_cl(clReleaseMemObject(buffer));
}

/* These are large enough for the GPU, which moves 16 bytes or 4 at a time, but leaves odd ones to the host.
 */
/* The host's address decides the direction in which it copies each page. */
LOOP_TEST(large_reads_and_writes_are_exact_at_any_address, 4)
{
    enum { BYTES = (4 << 20) + 1001 };
    static _Alignas(4096) uint8_t data[BYTES + 4096], back[BYTES + 4096];
    const size_t lead = (size_t[]){0, 16, 2049, 4080}[_i];
    cl_mem buffer = gpu_buffer(NULL, BYTES);

    fill_with_noise(data + lead, BYTES);
    ck_assert_cl(clEnqueueWriteBuffer(gpu()->queue, buffer, CL_TRUE, 0, BYTES, data + lead, NO_EVENTS));
    gpu_read(buffer, back + lead, BYTES);
    ck_assert(memcmp(back, data, sizeof(data)) == 0);
}

TEST(a_large_rectangle_is_read_without_its_margins)
{
    enum { PITCH = 5000, WIDTH = 4321, HEIGHT = 1000, LEFT = 7 };
    static uint8_t data[HEIGHT][PITCH], back[HEIGHT][WIDTH + 1];

    fill_with_noise(data, sizeof(data));
    ck_assert_cl(clEnqueueReadBufferRect(gpu()->queue, gpu_buffer(data, sizeof(data)), CL_TRUE,
                                         (size_t[3]){LEFT}, (size_t[3]){0}, (size_t[]){WIDTH, HEIGHT, 1},
                                         PITCH, 0, WIDTH + 1, 0, back, NO_EVENTS));
    for (size_t y = 0; y < HEIGHT; y++)
        ck_assert(memcmp(back[y], &data[y][LEFT], WIDTH) == 0 && !back[y][WIDTH]);
}

LOOP_TEST(large_copies_and_fills_are_exact, 3)
{
    enum { ROWS = 1030, PITCH = 2048, BYTES = ROWS * PITCH };
    static uint8_t source[BYTES], expected[BYTES], result[BYTES];
    size_t unit = (size_t[]){16, 4, 1}[_i], width = 1024 + unit, length = (1 << 20) + unit;

    fill_with_noise(source, BYTES);
    cl_mem from = gpu_buffer(source, BYTES), to = gpu_buffer(NULL, BYTES);
    memset(expected, GPU_POISON, BYTES);

    ck_assert_cl(clEnqueueFillBuffer(gpu()->queue, to, source + 9, unit, 3 * unit, length, NO_EVENTS));
    for (size_t i = 0; i < length; i++)
        expected[3 * unit + i] = source[9 + i % unit];
    ck_assert_cl(clEnqueueCopyBufferRect(gpu()->queue, from, to, AT(unit, 1), AT(5 * unit, 2),
                                         AT(width, ROWS - 2, 1), 1600, 0, PITCH, 0, NO_EVENTS));
    for (size_t y = 0; y < ROWS - 2; y++)
        memcpy(expected + (y + 2) * PITCH + 5 * unit, source + (y + 1) * 1600 + unit, width);

    gpu_read(to, result, BYTES);
    ck_assert_int_eq(memcmp(result, expected, BYTES), 0);
}

enum first_use { READ, PART_WRITTEN, PART_FILLED, COPIED, MAPPED, DIVIDED, LAUNCHED, FIRST_USE_COUNT };

/* Returns the last dword of the buffer, as that use finds or leaves it. */
static cl_uint last_dword_after(enum first_use use, cl_mem buffer, size_t size)
{
    cl_command_queue queue = gpu()->queue;
    cl_uint dword = 1;

    if (use == PART_WRITTEN) {
        ck_assert_cl(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, &dword, NO_EVENTS));
    } else if (use == PART_FILLED) {
        ck_assert_cl(clEnqueueFillBuffer(queue, buffer, &dword, 4, 0, size - 4, NO_EVENTS));
    } else if (use == COPIED) {
        cl_mem copy = gpu_buffer(NULL, 4);

        ck_assert_cl(clEnqueueCopyBuffer(queue, buffer, copy, size - 4, 0, 4, NO_EVENTS));
        return first_dword(copy);
    } else if (use == MAPPED) {
        cl_uint *dwords = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, size, NO_EVENTS, NULL);

        dword = dwords[size / 4 - 1];
        ck_assert_cl(clEnqueueUnmapMemObject(queue, buffer, dwords, NO_EVENTS));
        return dword;
    } else if (use == DIVIDED) {
        cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                        &(cl_buffer_region){size - 128, 128}, NULL);

        dword = first_dword(part);
        ck_assert_cl(clReleaseMemObject(part));
        return dword;
    } else if (use == LAUNCHED) {
        gpu_launch(step_kernel(buffer, 0), (struct gpu_range){.global = {1}, .offset = {size / 4 - 1}});
    }
    ck_assert_cl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, size - 4, 4, &dword, NO_EVENTS));
    return dword;
}

LOOP_TEST(a_new_buffer_holds_zeros_even_in_recycled_memory, 2 * FIRST_USE_COUNT)
{
    size_t size = _i % 2 ? 3 << 20 : 256;
    void *old = memset(malloc(size), GPU_POISON, size);

    ck_assert_cl(clReleaseMemObject(clCreateBuffer(gpu()->context, CL_MEM_COPY_HOST_PTR, size, old, NULL)));
    free(old);

    cl_mem buffer = clCreateBuffer(gpu()->context, 0, size, NULL, NULL);
    ck_assert_uint_eq(last_dword_after(_i / 2, buffer, size), 0);
    ck_assert_cl(clReleaseMemObject(buffer));
}

/* Memory objects over dma-bufs. The other user is the simulator's partner, whose work stays pending until
 * something waits for it. The simulator stops at an access that is not ordered with that work. */
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include "runtime/memory/import.h"
#include "sim/node/partner.h"
#include "utests/runtime/helpers.h"

enum { BYTES = 64 << 10, COUNT = BYTES / sizeof(cl_uint) };

static const struct i915_node *node(void)
{
    return &gpu()->context->device->node;
}

static int export_new_object(size_t size, int flags)
{
    struct drm_i915_gem_create create = {.size = size};
    int exporter = open(node()->path, O_RDWR | O_CLOEXEC), dma_buf = -1;

    ck_assert_int_eq(drmIoctl(exporter, DRM_IOCTL_I915_GEM_CREATE, &create), 0);
    ck_assert_int_eq(drmPrimeHandleToFD(exporter, create.handle, DRM_CLOEXEC | flags, &dma_buf), 0);
    close(exporter);
    return dma_buf;
}

/* Like Intel's media driver, this exports it for reading only. */
static int new_dma_buf(size_t size)
{
    return export_new_object(size, 0);
}

static void start_partner(int dma_buf, void *bytes, size_t size, uint32_t flags)
{
    struct partner_job job = {.bytes = bytes, .size = size, .flags = flags};

    ck_assert_int_eq(ioctl(dma_buf, PARTNER_SUBMIT, &job), 0);
}

static void await_partner(int dma_buf)
{
    ck_assert_int_eq(poll(&(struct pollfd){.fd = dma_buf, .events = POLLOUT}, 1, -1), 1);
}

static void read_as_partner(int dma_buf, void *bytes, size_t size)
{
    start_partner(dma_buf, bytes, size, 0);
    await_partner(dma_buf);
}

static uint32_t handle_count(int dma_buf)
{
    uint32_t count;

    ck_assert_int_eq(ioctl(dma_buf, PARTNER_COUNT_HANDLES, &count), 0);
    return count;
}

static cl_mem buffer_in(cl_context context, int dma_buf, cl_mem_flags flags, size_t offset, size_t size)
{
    struct import import = {.bo = bo_import(node(), dma_buf), .offset = offset};
    cl_int status;

    ck_assert_ptr_nonnull(import.bo);

    cl_mem buffer = buffer_import(context, NULL, flags, size, &import, &status);
    ck_assert_cl(status);
    bo_drop(import.bo);
    return buffer;
}

static cl_mem whole_buffer(int dma_buf)
{
    return buffer_in(gpu()->context, dma_buf, 0, 0, BYTES);
}

static void finish_and_release(cl_mem mem, int dma_buf)
{
    ck_assert_cl(clFinish(gpu()->queue));
    ck_assert_cl(clReleaseMemObject(mem));
    ck_assert_uint_eq(handle_count(dma_buf), 0);
    close(dma_buf);
}

TEST(one_dma_buf_is_one_object_until_its_last_holder_goes)
{
    int dma_buf = new_dma_buf(BYTES), other = new_dma_buf(2 * BYTES), copy = dup(dma_buf);
    struct bo *first = bo_import(node(), dma_buf), *different = bo_import(node(), other);

    ck_assert_ptr_eq(bo_import(node(), copy), first);
    ck_assert_ptr_ne(different, first);
    ck_assert_uint_eq(first->size, BYTES);
    ck_assert_uint_eq(different->size, 2 * BYTES);
    ck_assert_ptr_null(first->map);
    bo_drop(different);
    bo_drop(first);
    ck_assert_uint_eq(handle_count(dma_buf), 1);
    bo_drop(first);
    ck_assert_uint_eq(handle_count(dma_buf), 0);
    ck_assert_ptr_null(bo_import(node(), STDERR_FILENO));
    ck_assert_ptr_null(bo_import(node(), -1));
}

/* Returns NULL unless a handle was closed while it was held. */
static void *import_often(void *dma_buf)
{
    for (int i = 0; i < 2000; i++) {
        struct bo *bo = bo_import(node(), *(int *)dma_buf);
        struct drm_i915_gem_busy busy = {.handle = bo->handle};

        if (drmIoctl(node()->fd, DRM_IOCTL_I915_GEM_BUSY, &busy))
            return dma_buf;
        bo_drop(bo);
    }
    return NULL;
}

TEST(threads_import_and_drop_one_dma_buf_at_once)
{
    int dma_buf = new_dma_buf(BYTES);
    pthread_t other;
    void *failure;

    pthread_create(&other, NULL, import_often, &dma_buf);
    ck_assert_ptr_null(import_often(&dma_buf));
    pthread_join(other, &failure);
    ck_assert_ptr_null(failure);
    ck_assert_uint_eq(handle_count(dma_buf), 0);
}

/* No call of the host orders the three. */
TEST(a_launch_follows_a_writer_and_a_reader_and_is_followed_by_a_reader)
{
    static cl_uint written[COUNT], before[COUNT], after[COUNT];
    int dma_buf = new_dma_buf(BYTES);
    cl_mem buffer = whole_buffer(dma_buf);

    fill_with_noise(written, BYTES);
    start_partner(dma_buf, written, BYTES, PARTNER_WRITES);
    start_partner(dma_buf, before, BYTES, 0);
    gpu_launch(step_kernel(buffer, 1), GPU_RANGE(COUNT));
    ck_assert_cl(clFlush(gpu()->queue));
    read_as_partner(dma_buf, after, BYTES);

    ck_assert_int_eq(memcmp(before, written, BYTES), 0);
    for (size_t i = 0; i < COUNT; i++)
        written[i] = written[i] * 3 + 1;
    ck_assert_int_eq(memcmp(after, written, BYTES), 0);
    ck_assert_ptr_null(buffer->storage.bo->map);
    finish_and_release(buffer, dma_buf);
}

/* A batch that declared a write would wait for the reader for ever. */
LOOP_TEST(a_launch_that_only_reads_does_not_wait_for_another_reader, 2)
{
    static cl_uint written[COUNT] = {7}, unused[COUNT];
    int dma_buf = new_dma_buf(BYTES);
    cl_mem buffer = buffer_in(gpu()->context, dma_buf, _i ? CL_MEM_READ_ONLY : 0, 0, BYTES);
    cl_kernel kernel = gpu_kernel("kernel void f(global uint *out, SPACE uint *in) { *out = *in; }",
                                  _i ? "-DSPACE=global" : "-DSPACE=constant");
    cl_uint out;

    start_partner(dma_buf, written, BYTES, PARTNER_WRITES);
    start_partner(dma_buf, unused, BYTES, PARTNER_HELD);
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out), GPU_MEM(buffer));
    ck_assert_uint_eq(out, 7);
    ck_assert_int_eq(ioctl(dma_buf, PARTNER_RELEASE), 0);
    await_partner(dma_buf);
    finish_and_release(buffer, dma_buf);
}

/* A kernel's promise not to write a buffer does not bind a command. */
TEST(a_copy_on_the_gpu_declares_a_write_of_its_target_only)
{
    enum { LARGE = 1 << 20 };
    static uint8_t written[LARGE], unused[LARGE], before[LARGE], after[LARGE];
    int from = new_dma_buf(LARGE), to = new_dma_buf(LARGE);
    cl_mem source = buffer_in(gpu()->context, from, 0, 0, LARGE);
    cl_mem target = buffer_in(gpu()->context, to, CL_MEM_READ_ONLY, 0, LARGE);

    fill_with_noise(written, LARGE);
    start_partner(from, written, LARGE, PARTNER_WRITES);
    start_partner(from, unused, LARGE, PARTNER_HELD);
    start_partner(to, before, LARGE, 0);
    ck_assert_cl(clEnqueueCopyBuffer(gpu()->queue, source, target, 0, 0, LARGE, NO_EVENTS));
    ck_assert_cl(clFlush(gpu()->queue));
    read_as_partner(to, after, LARGE);
    ck_assert_int_eq(memcmp(after, written, LARGE), 0);
    ck_assert_uint_eq(before[1], 0);
    ck_assert_ptr_null(target->storage.bo->map);
    ck_assert_int_eq(ioctl(from, PARTNER_RELEASE), 0);
    finish_and_release(source, from);
    finish_and_release(target, to);
}

TEST(the_host_reads_after_a_writer_and_writes_after_a_reader)
{
    enum { OFFSET = 132, SIZE = 1000, PART = 128 };
    static uint8_t expected[BYTES], before[BYTES], after[BYTES];
    int dma_buf = new_dma_buf(BYTES);
    cl_mem buffer = buffer_in(gpu()->context, dma_buf, 0, OFFSET, SIZE);
    cl_mem part =
        clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){PART, 16}, NULL);
    cl_command_queue queue = gpu()->queue;

    fill_with_noise(expected, BYTES);
    start_partner(dma_buf, expected, BYTES, PARTNER_WRITES);
    gpu_read(buffer, after, SIZE);
    ck_assert_mem_eq(after, expected + OFFSET, SIZE);

    start_partner(dma_buf, before, BYTES, 0);
    ck_assert_cl(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 1, 3, (uint8_t[]){1, 2, 3}, NO_EVENTS));
    ck_assert_int_eq(memcmp(before, expected, BYTES), 0);
    memcpy(expected + OFFSET + 1, (uint8_t[]){1, 2, 3}, 3);

    start_partner(dma_buf, before, BYTES, 0);
    ck_assert_cl(clEnqueueFillBuffer(queue, buffer, (uint8_t[]){8, 9}, 2, SIZE - 4, 4, NO_EVENTS));
    memcpy(expected + OFFSET + SIZE - 4, (uint8_t[]){8, 9, 8, 9}, 4);

    uint8_t *map =
        clEnqueueMapBuffer(queue, part, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 4, 8, NO_EVENTS, NULL);
    ck_assert_mem_eq(map, expected + OFFSET + PART + 4, 8);
    map[7] = expected[OFFSET + PART + 11] = 99;
    start_partner(dma_buf, before, BYTES, 0);
    ck_assert_cl(clEnqueueUnmapMemObject(queue, part, map, NO_EVENTS));
    ck_assert_cl(clFinish(queue));

    read_as_partner(dma_buf, after, BYTES);
    ck_assert_int_eq(memcmp(after, expected, BYTES), 0);
    ck_assert_cl(clReleaseMemObject(part));
    finish_and_release(buffer, dma_buf);
}

/* Such as a camera's, which i915 does not map. */
LOOP_TEST(the_host_uses_a_foreign_dma_buf_as_far_as_its_exporter_allows, 2)
{
    static cl_uint written[COUNT] = {7};
    int dma_buf = export_new_object(BYTES, _i ? DRM_RDWR : 0);

    ck_assert_int_eq(ioctl(dma_buf, PARTNER_DISOWN), 0);

    cl_mem buffer = whole_buffer(dma_buf);
    start_partner(dma_buf, written, BYTES, PARTNER_WRITES);
    ck_assert_uint_eq(first_dword(buffer), 7);
    ck_assert_int_eq(
        clEnqueueWriteBuffer(gpu()->queue, buffer, CL_TRUE, 0, sizeof(cl_uint), &(cl_uint){1}, NO_EVENTS),
        _i ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    gpu_launch(step_kernel(buffer, 1), GPU_RANGE(1));
    ck_assert_uint_eq(first_dword(buffer), _i ? 4 : 22);
    finish_and_release(buffer, dma_buf);
}

TEST(a_read_that_waits_for_a_writer_holds_up_neither_its_caller_nor_another_queue)
{
    static cl_uint written[COUNT] = {7};
    int dma_buf = new_dma_buf(BYTES);
    cl_mem buffer = whole_buffer(dma_buf), own = gpu_buffer(&(cl_uint){1}, sizeof(cl_uint));
    cl_uint got = 0;
    cl_event read;

    start_partner(dma_buf, written, BYTES, PARTNER_WRITES | PARTNER_HELD);
    ck_assert_cl(clEnqueueReadBuffer(gpu_queue(0), buffer, CL_FALSE, 0, sizeof(got), &got, 0, NULL, &read));
    gpu_launch(step_kernel(own, 1), GPU_RANGE(1));
    ck_assert_uint_eq(first_dword(own), 4);
    ck_assert_int_gt(status_of(read), CL_COMPLETE);

    ck_assert_int_eq(ioctl(dma_buf, PARTNER_RELEASE), 0);
    ck_assert_cl(clWaitForEvents(1, &read));
    ck_assert_uint_eq(got, 7);
    ck_assert_cl(clReleaseEvent(read));
    finish_and_release(buffer, dma_buf);
}

/* For distinct buffers, the load leaves the loop. */
TEST(two_imports_of_one_dma_buf_are_not_taken_for_distinct)
{
    int dma_buf = new_dma_buf(BYTES);
    cl_mem all = whole_buffer(dma_buf), again = whole_buffer(dma_buf);
    cl_mem low = buffer_in(gpu()->context, dma_buf, 0, 0, 64),
           high = buffer_in(gpu()->context, dma_buf, 0, 64, 64);
    cl_kernel kernel =
        gpu_kernel("kernel void f(global uint *out, global const uint *in, int n)"
                   "{ for (int i = 0; i < n; i++) out[get_global_id(0)] = in[get_global_id(0)] + 1; }",
                   NULL);

    GPU_RUN(kernel, GPU_RANGE(64), GPU_MEM(all), GPU_MEM(again), GPU_VALUE(int, 50));
    ck_assert_uint_eq(first_dword(low), 50);
    ck_assert(mems_overlap(all, high));
    ck_assert(!mems_overlap(low, high));
    ck_assert_int_eq(clEnqueueCopyBuffer(gpu()->queue, all, high, 60, 0, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    ck_assert_cl(clEnqueueCopyBuffer(gpu()->queue, all, high, 56, 0, 8, NO_EVENTS));
    ck_assert_cl(clReleaseMemObject(low));
    ck_assert_cl(clReleaseMemObject(high));
    ck_assert_cl(clReleaseMemObject(again));
    finish_and_release(all, dma_buf);
}

TEST(two_wrappings_of_the_same_pages_overlap)
{
    uint8_t *pages = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cl_mem parts[3];

    for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
        parts[i] = clCreateBuffer(gpu()->context, CL_MEM_USE_HOST_PTR, 8192, pages + 4096 * i + 64, NULL);
    ck_assert(mems_overlap(parts[0], parts[1]));
    ck_assert(!mems_overlap(parts[0], parts[2]));
    for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
        ck_assert_cl(clReleaseMemObject(parts[i]));
}

/* Their batches have the same serial numbers. */
TEST(two_contexts_use_one_object_in_turn)
{
    const char *source = "kernel void f(global uint *dword) { *dword += 10; }";
    int dma_buf = new_dma_buf(BYTES);
    cl_mem kept = whole_buffer(dma_buf);

    for (int i = 0; i < 2; i++) {
        cl_context context = clCreateContext(NULL, 1, &gpu()->device, NULL, NULL, NULL);
        cl_command_queue queue = clCreateCommandQueue(context, gpu()->device, 0, NULL);
        cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        cl_mem buffer = buffer_in(context, dma_buf, 0, 0, BYTES);

        ck_assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));

        cl_kernel kernel = clCreateKernel(program, "f", NULL);
        GPU_SET_ARGS(kernel, GPU_MEM(buffer));
        ck_assert_cl(clEnqueueTask(queue, kernel, NO_EVENTS));
        ck_assert_cl(clFinish(queue));
        clReleaseKernel(kernel);
        clReleaseMemObject(buffer);
        clReleaseProgram(program);
        clReleaseCommandQueue(queue);
        clReleaseContext(context);
    }
    ck_assert_uint_eq(first_dword(kept), 20);
    finish_and_release(kept, dma_buf);
}

enum {
    WIDTH = 150,
    HEIGHT = 39,
    LAYERS = 2,
    PITCH = 1024,
    LAYER_ROWS = 40,
    IMAGE_OFFSET = 8192,
    IMAGE_BYTES = 128 << 10
};

static const enum gen_tiling tilings[] = {GEN_LINEAR, GEN_TILED_X, GEN_TILED_Y};

static cl_mem try_image(int dma_buf, cl_image_desc desc, struct import import, cl_int *status)
{
    import.bo = bo_import(node(), dma_buf);

    cl_mem image = image_import(gpu()->context, NULL, 0, &(cl_image_format){CL_R, CL_UNSIGNED_INT32}, &desc,
                                &import, status);
    bo_drop(import.bo);
    return image;
}

static cl_uint *texel_in(uint8_t *memory, enum gen_tiling tiling, unsigned x, unsigned y, unsigned layer)
{
    size_t offset = gen_tiled_offset(tiling, PITCH, x * sizeof(cl_uint), layer * LAYER_ROWS + y);

    return (cl_uint *)(memory + IMAGE_OFFSET +
                       (node()->swizzles_tiles ? gen_swizzled_offset(tiling, offset) : offset));
}

/* Then each command and a kernel change a part. The bytes between and around the rows must stay. */
LOOP_TEST(an_image_lies_at_the_given_offset_pitch_and_tiling, ARRAY_SIZE(tilings))
{
    static uint8_t expected[IMAGE_BYTES], got[IMAGE_BYTES];
    static cl_uint texels[LAYERS][HEIGHT][WIDTH];
    enum gen_tiling tiling = tilings[_i];
    int dma_buf = new_dma_buf(IMAGE_BYTES);
    cl_command_queue queue = gpu()->queue;
    unsigned layers = tiling == GEN_TILED_X ? 1 : LAYERS, last = layers - 1;
    cl_image_desc desc = {last ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT,
                          .image_array_size = layers};
    cl_mem image = try_image(
        dma_buf, desc,
        (struct import){
            .offset = IMAGE_OFFSET, .tiling = tiling, .row_pitch = PITCH, .rows_per_layer = LAYER_ROWS},
        NULL);
    cl_kernel kernel =
        gpu_kernel("kernel void f(write_only TYPE image)"
                   "{ int x = get_global_id(0); write_imageui(image, (int4)(x, 20, 1, 0).AXES, x); }",
                   last ? "-DTYPE=image2d_array_t -DAXES=xyzw" : "-DTYPE=image2d_t -DAXES=xy");
    size_t pitch;

    fill_with_noise(expected, IMAGE_BYTES);
    start_partner(dma_buf, expected, IMAGE_BYTES, PARTNER_WRITES);
    ck_assert_cl(
        clEnqueueReadImage(queue, image, CL_TRUE, AT(0), AT(WIDTH, HEIGHT, layers), 0, 0, texels, NO_EVENTS));
    for (unsigned layer = 0; layer < layers; layer++)
        for (unsigned y = 0; y < HEIGHT; y++)
            for (unsigned x = 0; x < WIDTH; x++)
                if (texels[layer][y][x] != *texel_in(expected, tiling, x, y, layer))
                    ck_abort_msg("texel %u,%u,%u is wrong", x, y, layer);

    GPU_SET_ARGS(kernel, GPU_MEM(image));
    gpu_launch(kernel, GPU_RANGE(WIDTH));
    ck_assert_cl(clEnqueueFillImage(queue, image, (cl_uint[4]){5}, AT(0, 33, 0), AT(WIDTH, 1, 1), NO_EVENTS));
    ck_assert_cl(
        clEnqueueCopyImage(queue, image, image, AT(0, 20, last), AT(0, 9, 0), AT(WIDTH, 1, 1), NO_EVENTS));
    ck_assert_cl(clEnqueueWriteImage(queue, image, CL_TRUE, AT(0, 36, last), AT(WIDTH, 1, 1), 0, 0, texels,
                                     NO_EVENTS));
    for (unsigned x = 0; x < WIDTH; x++) {
        *texel_in(expected, tiling, x, 20, last) = *texel_in(expected, tiling, x, 9, 0) = x;
        *texel_in(expected, tiling, x, 33, 0) = 5;
        *texel_in(expected, tiling, x, 36, last) = texels[0][0][x];
    }

    cl_uint *map = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_WRITE, AT(130, 19, last), AT(4, 2, 1),
                                     &pitch, NULL, NO_EVENTS, NULL);
    ck_assert_uint_eq(map[pitch / sizeof(*map) + 1], 131);
    map[3] = *texel_in(expected, tiling, 133, 19, last) = 77;
    ck_assert_cl(clEnqueueUnmapMemObject(queue, image, map, NO_EVENTS));
    ck_assert_cl(clFinish(queue));

    read_as_partner(dma_buf, got, IMAGE_BYTES);
    ck_assert_int_eq(memcmp(got, expected, IMAGE_BYTES), 0);
    finish_and_release(image, dma_buf);
}

static const struct {
    struct import import;
    cl_int status;
} layouts[] = {
    {{.offset = BYTES - (HEIGHT - 1) * PITCH - 600, .row_pitch = PITCH}, CL_SUCCESS},
    {{.offset = BYTES - (HEIGHT - 1) * PITCH - 596, .row_pitch = PITCH}, CL_INVALID_IMAGE_SIZE},
    {{.offset = SIZE_MAX - 3, .row_pitch = PITCH}, CL_INVALID_IMAGE_SIZE},
    {{.offset = 2, .row_pitch = PITCH}, CL_INVALID_IMAGE_DESCRIPTOR},
    {{.row_pitch = 596}, CL_INVALID_IMAGE_DESCRIPTOR},
    {{.row_pitch = 602}, CL_INVALID_IMAGE_DESCRIPTOR},
    {{.row_pitch = PITCH + (UINT64_C(1) << 32)}, CL_INVALID_IMAGE_DESCRIPTOR},
    {{.tiling = GEN_TILED_Y, .row_pitch = PITCH}, CL_SUCCESS},
    {{.tiling = GEN_TILED_Y, .row_pitch = PITCH, .offset = 4096}, CL_INVALID_IMAGE_SIZE},
    {{.tiling = GEN_TILED_Y, .row_pitch = 640, .offset = 2048}, CL_INVALID_IMAGE_DESCRIPTOR},
    {{.tiling = GEN_TILED_X, .row_pitch = 640}, CL_INVALID_IMAGE_DESCRIPTOR},
};

LOOP_TEST(an_image_must_fit_and_be_aligned, ARRAY_SIZE(layouts))
{
    int dma_buf = new_dma_buf(BYTES);
    cl_int status;
    cl_mem image = try_image(dma_buf, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, WIDTH, .image_height = HEIGHT},
                             layouts[_i].import, &status);

    ck_assert_int_eq(status, layouts[_i].status);
    if (image)
        ck_assert_cl(clReleaseMemObject(image));
    ck_assert_uint_eq(handle_count(dma_buf), 0);
}

TEST(an_array_cannot_be_x_tiled)
{
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D_ARRAY, WIDTH, HEIGHT, .image_array_size = 1};

    assert_not_created(try_image(new_dma_buf(BYTES), desc,
                                 (struct import){.tiling = GEN_TILED_X, .row_pitch = PITCH}, &status),
                       CL_INVALID_IMAGE_DESCRIPTOR);
}

static int destroyed_count;

static void count_destruction(struct sharing *sharing)
{
    (void)sharing;
    destroyed_count++;
}

TEST(a_shared_object_and_its_parts_are_usable_only_while_acquired)
{
    enum { NOT_ACQUIRED = -1234 };
    static const struct sharing_class class = {
        .name = "a test", .not_acquired = NOT_ACQUIRED, .destroy = count_destruction};
    struct sharing sharing = {.class = &class};
    struct import import = {.bo = bo_import(node(), new_dma_buf(BYTES)), .sharing = &sharing};

    destroyed_count = 0;
    assert_not_created(buffer_import(gpu()->context, NULL, 0, BYTES + 1, &import, &status),
                       CL_INVALID_BUFFER_SIZE);
    ck_assert_int_eq(destroyed_count, 1);

    cl_mem buffer = buffer_import(gpu()->context, NULL, 0, BYTES, &import, NULL);
    cl_mem part =
        clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 16}, NULL);
    cl_kernel kernel = step_kernel(part, 1);
    ck_assert_ptr_eq(mem_sharing(part, &class), &sharing);
    ck_assert_int_eq(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS), NOT_ACQUIRED);
    ck_assert_int_eq(clEnqueueFillBuffer(gpu()->queue, part, "", 1, 0, 1, NO_EVENTS), NOT_ACQUIRED);
    sharing.is_acquired = true;
    ck_assert_cl(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS));
    ck_assert_uint_eq(first_dword(buffer), 1);

    ck_assert_cl(clFinish(gpu()->queue));
    ck_assert_cl(clReleaseMemObject(buffer));
    ck_assert_int_eq(destroyed_count, 1);
    ck_assert_cl(clReleaseMemObject(part));
    ck_assert_int_eq(destroyed_count, 2);
    bo_drop(import.bo);
}

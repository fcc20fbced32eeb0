/* Many maps at once, and maps of host memory that is read-only. */
#include <sys/mman.h>

#include "utests/runtime/helpers.h"

enum { PAGE_BYTES = 4096, PAGES = 3, SIDE = 48, BYTES = SIDE * SIDE * 4 };

static cl_uint map_count(cl_mem mem)
{
    return INFO(cl_uint, clGetMemObjectInfo, mem, CL_MEM_MAP_COUNT);
}

static cl_int unmap(cl_mem mem, void *pointer)
{
    return clEnqueueUnmapMemObject(gpu()->queue, mem, pointer, NO_EVENTS);
}

TEST(maps_end_in_any_order_and_may_share_a_pointer)
{
    enum { PLACES = 101, MAPS = 3 * PLACES };
    static uint8_t host[PLACES], result[PLACES];
    cl_mem buffer = clCreateBuffer(gpu()->context, CL_MEM_USE_HOST_PTR, sizeof(host), host, NULL);

    for (size_t i = 0; i < MAPS; i++) {
        cl_map_flags flags = i / PLACES == 1 ? CL_MAP_WRITE : CL_MAP_READ;

        ck_assert_ptr_eq(
            clEnqueueMapBuffer(gpu()->queue, buffer, CL_TRUE, flags, i % PLACES, 1, NO_EVENTS, NULL),
            &host[i % PLACES]);
    }
    ck_assert_uint_eq(map_count(buffer), MAPS);
    fill_with_noise(host, sizeof(host));
    for (size_t i = 0; i < MAPS; i++)
        ck_assert_cl(unmap(buffer, &host[i * 37 % PLACES]));
    ck_assert_int_eq(unmap(buffer, host), CL_INVALID_VALUE);
    ck_assert_uint_eq(map_count(buffer), 0);
    gpu_read(buffer, result, sizeof(result));
    ck_assert_mem_eq(result, host, sizeof(host));

    /* These are left open. */
    for (size_t i = 0; i < 4; i++)
        clEnqueueMapBuffer(gpu()->queue, buffer, CL_TRUE, CL_MAP_READ, i % 2, 1, NO_EVENTS, NULL);
    ck_assert_cl(clReleaseMemObject(buffer));
}

enum kind { BUFFER, ODD_BUFFER, PARTLY_WRITABLE_BUFFER, SUB_BUFFER, IMAGE, IMAGE_OF_BUFFER, KIND_COUNT };

struct object {
    cl_mem mem, parent;
    bool is_image;
    uint8_t *host;
};

static struct object read_only_object(enum kind kind)
{
    uint8_t *pages =
        mmap(NULL, PAGES * PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    size_t offset = kind == SUB_BUFFER ? 128 : kind == BUFFER ? 0 : 4;
    struct object object = {.is_image = kind >= IMAGE, .host = pages + offset};
    cl_context context = gpu()->context;

    fill_with_noise(pages, PAGES * PAGE_BYTES);
    if (kind == PARTLY_WRITABLE_BUFFER)
        mprotect(pages + PAGE_BYTES, PAGE_BYTES, PROT_READ);
    else
        mprotect(pages, PAGES * PAGE_BYTES, PROT_READ);

    if (kind == SUB_BUFFER) {
        object.parent = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, offset + BYTES, pages, NULL);
        object.mem = clCreateSubBuffer(object.parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                       &(cl_buffer_region){offset, BYTES}, NULL);
    } else if (object.is_image) {
        if (kind == IMAGE_OF_BUFFER)
            object.parent = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, object.host, NULL);
        object.mem = clCreateImage(
            context, object.parent ? 0 : CL_MEM_USE_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
            &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, SIDE, SIDE, .buffer = object.parent},
            object.parent ? NULL : object.host, NULL);
    } else {
        object.mem = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, object.host, NULL);
    }
    ck_assert_ptr_nonnull(object.mem);
    return object;
}

static void release(struct object object)
{
    ck_assert_cl(clFinish(gpu()->queue));
    clReleaseMemObject(object.mem);
    if (object.parent)
        clReleaseMemObject(object.parent);
}

static uint8_t *map_whole(struct object object, cl_map_flags flags)
{
    if (object.is_image)
        return clEnqueueMapImage(gpu()->queue, object.mem, CL_TRUE, flags, AT(0), AT(SIDE, SIDE, 1),
                                 &(size_t){0}, NULL, NO_EVENTS, NULL);
    return clEnqueueMapBuffer(gpu()->queue, object.mem, CL_TRUE, flags, 0, BYTES, NO_EVENTS, NULL);
}

static cl_int read_whole(struct object object, void *to)
{
    if (object.is_image)
        return clEnqueueReadImage(gpu()->queue, object.mem, CL_TRUE, AT(0), AT(SIDE, SIDE, 1), 0, 0, to,
                                  NO_EVENTS);
    return clEnqueueReadBuffer(gpu()->queue, object.mem, CL_TRUE, 0, BYTES, to, NO_EVENTS);
}

LOOP_TEST(read_only_memory_maps_to_itself, KIND_COUNT)
{
    struct object object = read_only_object(_i);

    ck_assert_ptr_eq(map_whole(object, CL_MAP_READ), object.host);
    ck_assert_cl(unmap(object.mem, object.host));
    ck_assert_cl(read_whole(object, object.host));
    release(object);
}

LOOP_TEST(an_object_on_read_only_memory_keeps_what_is_written, KIND_COUNT)
{
    static uint8_t expected[BYTES];
    struct object object = read_only_object(_i);
    uint8_t *mapped = map_whole(object, CL_MAP_READ | CL_MAP_WRITE);

    memcpy(expected, object.host, BYTES);
    expected[PAGE_BYTES + 9]++;
    mapped[PAGE_BYTES + 9]++;
    ck_assert_cl(unmap(object.mem, mapped));

    mapped = map_whole(object, CL_MAP_READ);
    ck_assert_int_eq(memcmp(mapped, expected, BYTES), 0);
    ck_assert_cl(unmap(object.mem, mapped));
    ck_assert_int_eq(read_whole(object, object.host), CL_INVALID_VALUE);
    release(object);
}

TEST(a_fill_of_the_parent_shows_in_a_part_on_read_only_memory)
{
    struct object object = read_only_object(SUB_BUFFER);

    ck_assert_cl(clEnqueueFillBuffer(gpu()->queue, object.parent, "abcd", 4, 128, 4, NO_EVENTS));
    ck_assert_mem_eq(map_whole(object, CL_MAP_READ), "abcd", 4);
    release(object);
}

TEST(a_kernel_writes_a_buffer_on_read_only_memory)
{
    struct object object = read_only_object(BUFFER);
    cl_uint dword = first_dword(object.mem);

    gpu_launch(step_kernel(object.mem, 5), GPU_RANGE(1));
    ck_assert_uint_eq(*(cl_uint *)map_whole(object, CL_MAP_READ), dword * 3 + 5);
    release(object);
}

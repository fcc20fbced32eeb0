/* Buffers, and square images of RGBA bytes. `size` is in bytes. */
#include <stdlib.h>
#include <string.h>

#include "bench/times/host/host.h"

enum { PAGE_BYTES = 4096, SMALL = 4 << 10, LARGE = 16 << 20, TEXEL_BYTES = 4, MANY = 1000 };
enum { MALLOC_HEADER_BYTES = 16 }; /* A large block starts so far into a page. */

static const size_t origin[3];
static size_t region[3];
static void *data;
static cl_mem first, second;

static cl_mem new_buffer(cl_mem_flags flags)
{
    return created(clCreateBuffer(context, flags, size, flags ? data : NULL, NULL));
}

static cl_mem new_image(cl_mem_flags flags)
{
    return created(clCreateImage2D(context, flags, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, region[0],
                                   region[1], 0, flags ? data : NULL, NULL));
}

static void make_data(void)
{
    open_queue();
    data = memset(created(aligned_alloc(PAGE_BYTES, size + PAGE_BYTES)), 1, size + PAGE_BYTES);
    region[0] = region[1] = (size_t)1 << log2_floor(size / TEXEL_BYTES) / 2;
    region[2] = 1;
}

static void make_buffers(void)
{
    make_data();
    first = new_buffer(CL_MEM_COPY_HOST_PTR);
    second = new_buffer(CL_MEM_COPY_HOST_PTR);
}

static void make_images(void)
{
    make_data();
    first = new_image(CL_MEM_COPY_HOST_PTR);
    second = new_image(CL_MEM_COPY_HOST_PTR);
}

static void make_buffers_and_shift_data(void)
{
    make_buffers();
    data = (char *)data + MALLOC_HEADER_BYTES;
}

static void make_images_and_shift_data(void)
{
    make_images();
    data = (char *)data + MALLOC_HEADER_BYTES;
}

static void create_buffer(void)
{
    check(clReleaseMemObject(new_buffer(0)));
}

static void create_full_buffer(void)
{
    check(clReleaseMemObject(new_buffer(CL_MEM_COPY_HOST_PTR)));
}

static void wrap_buffer(void)
{
    check(clReleaseMemObject(new_buffer(CL_MEM_USE_HOST_PTR)));
}

static void create_many_buffers(void)
{
    cl_mem buffers[MANY];

    for (size_t i = 0; i < MANY; i++)
        buffers[i] = new_buffer(CL_MEM_COPY_HOST_PTR);
    for (size_t i = 0; i < MANY; i++)
        check(clReleaseMemObject(buffers[i]));
}

static void create_image(void)
{
    check(clReleaseMemObject(new_image(0)));
}

static void create_full_image(void)
{
    check(clReleaseMemObject(new_image(CL_MEM_COPY_HOST_PTR)));
}

static void read_buffer(void)
{
    check(clEnqueueReadBuffer(queue, first, CL_TRUE, 0, size, data, NO_EVENTS));
}

static void write_buffer(void)
{
    check(clEnqueueWriteBuffer(queue, first, CL_TRUE, 0, size, data, NO_EVENTS));
}

static void read_rectangle(void)
{
    size_t pitch = region[0] * TEXEL_BYTES;

    check(clEnqueueReadBufferRect(queue, first, CL_TRUE, origin, origin, (size_t[]){pitch / 2, region[1], 1},
                                  pitch, 0, 0, 0, data, NO_EVENTS));
}

static void allocate_shared(void)
{
    clSVMFree(context, created(clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0)));
}

static void read_image(void)
{
    check(clEnqueueReadImage(queue, first, CL_TRUE, origin, region, 0, 0, data, NO_EVENTS));
}

static void write_image(void)
{
    check(clEnqueueWriteImage(queue, first, CL_TRUE, origin, region, 0, 0, data, NO_EVENTS));
}

static void unmap(void *pointer)
{
    check(clEnqueueUnmapMemObject(queue, first, created(pointer), NO_EVENTS));
    check(clFinish(queue));
}

static void map_buffer(void)
{
    unmap(clEnqueueMapBuffer(queue, first, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, NO_EVENTS, NULL));
}

static void map_image(void)
{
    unmap(clEnqueueMapImage(queue, first, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, origin, region, &(size_t){0},
                            NULL, NO_EVENTS, NULL));
}

static void copy_buffer(void)
{
    check(clEnqueueCopyBuffer(queue, first, second, 0, 0, size, NO_EVENTS));
    check(clFinish(queue));
}

static void copy_image(void)
{
    check(clEnqueueCopyImage(queue, first, second, origin, origin, region, NO_EVENTS));
    check(clFinish(queue));
}

static void fill_buffer(void)
{
    check(clEnqueueFillBuffer(queue, first, &(cl_uint){0x01020304}, sizeof(cl_uint), 0, size, NO_EVENTS));
    check(clFinish(queue));
}

static void fill_image(void)
{
    check(clEnqueueFillImage(queue, first, &(cl_float4){{1, 0.5F, 0, 1}}, origin, region, NO_EVENTS));
    check(clFinish(queue));
}

#define BOTH_SIZES(name, description, set_up, run)                          \
    {name "-small", description ", 4 KiB", WITH_GPU, set_up, run, SMALL},   \
    {                                                                       \
        name "-large", description ", 16 MiB", WITH_GPU, set_up, run, LARGE \
    }

const struct operation memory_operations[] = {
    BOTH_SIZES("buffer-create", "Create and release a buffer", make_data, create_buffer),
    BOTH_SIZES("buffer-create-full", "Create a buffer with data", make_data, create_full_buffer),
    BOTH_SIZES("buffer-wrap", "Create a buffer on a host pointer", make_data, wrap_buffer),
    {"buffer-many", "Create 1,000 buffers with 4 KiB of data, then release them", WITH_GPU, make_data,
     create_many_buffers, SMALL},
    BOTH_SIZES("buffer-read", "Read a buffer", make_buffers, read_buffer),
    {"buffer-read-malloc", "Read a buffer into memory from malloc, 16 MiB", WITH_GPU,
     make_buffers_and_shift_data, read_buffer, LARGE},
    BOTH_SIZES("buffer-rectangle", "Read the left half of a buffer", make_buffers, read_rectangle),
    BOTH_SIZES("buffer-write", "Write a buffer", make_buffers, write_buffer),
    BOTH_SIZES("buffer-map", "Map and unmap a buffer", make_buffers, map_buffer),
    BOTH_SIZES("buffer-copy", "Copy a buffer", make_buffers, copy_buffer),
    BOTH_SIZES("buffer-fill", "Fill a buffer", make_buffers, fill_buffer),
    BOTH_SIZES("svm-allocate", "Allocate and free shared virtual memory", make_data, allocate_shared),
    BOTH_SIZES("image-create", "Create and release an image", make_data, create_image),
    BOTH_SIZES("image-create-full", "Create an image with data", make_data, create_full_image),
    BOTH_SIZES("image-read", "Read an image", make_images, read_image),
    {"image-read-malloc", "Read an image into memory from malloc, 16 MiB", WITH_GPU,
     make_images_and_shift_data, read_image, LARGE},
    BOTH_SIZES("image-write", "Write an image", make_images, write_image),
    BOTH_SIZES("image-map", "Map and unmap an image", make_images, map_image),
    BOTH_SIZES("image-copy", "Copy an image", make_images, copy_image),
    BOTH_SIZES("image-fill", "Fill an image", make_images, fill_image),
    {0},
};

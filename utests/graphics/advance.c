#include "utests/graphics/advance.h"

#include <dirent.h>

void advance_on_host(cl_uint *dwords, size_t count, size_t width, cl_uint k)
{
    for (size_t i = 0; i < count; i++)
        dwords[i] = advanced(dwords[i], i % width, k);
}

static const char source[] =
    "#define X (int)get_global_id(0)\n"
    "#define XY (int2)(X, get_global_id(1))\n"
    "#define XYZ (int4)(XY, get_global_id(2), 0)\n"
    "#define ADVANCE(type, at) kernel void on_##type(write_only type##_t to, uint k, read_only type##_t from)"
    "                          { write_imageui(to, at, read_imageui(from, at) * 3 + X + k); }\n"
    "ADVANCE(image1d, X) ADVANCE(image1d_buffer, X) ADVANCE(image1d_array, XY)\n"
    "ADVANCE(image2d, XY) ADVANCE(image2d_array, XYZ) ADVANCE(image3d, XYZ)\n"
    "kernel void on_buffer(global uint *dwords, uint k) { dwords[X] = dwords[X] * 3 + X + k; }\n";

static const char *kernel_name(cl_mem_object_type type)
{
    static const struct {
        cl_mem_object_type type;
        const char *name;
    } kernels[] = {
        {CL_MEM_OBJECT_IMAGE1D, "on_image1d"},
        {CL_MEM_OBJECT_IMAGE1D_BUFFER, "on_image1d_buffer"},
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, "on_image1d_array"},
        {CL_MEM_OBJECT_IMAGE2D, "on_image2d"},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, "on_image2d_array"},
        {CL_MEM_OBJECT_IMAGE3D, "on_image3d"},
    };

    for (size_t i = 0; i < ARRAY_SIZE(kernels); i++)
        if (kernels[i].type == type)
            return kernels[i].name;
    return "on_buffer";
}

static cl_mem_object_type type_of(cl_mem mem)
{
    return INFO(cl_mem_object_type, clGetMemObjectInfo, mem, CL_MEM_TYPE);
}

static size_t side_of(cl_mem image, cl_image_info name)
{
    return INFO(size_t, clGetImageInfo, image, name);
}

void image_region(cl_mem image, size_t region[3])
{
    size_t height = side_of(image, CL_IMAGE_HEIGHT);
    size_t layers = side_of(image, CL_IMAGE_DEPTH) + side_of(image, CL_IMAGE_ARRAY_SIZE);

    region[0] = side_of(image, CL_IMAGE_WIDTH);
    region[1] = MAX(height ? height : layers, 1);
    region[2] = height ? MAX(layers, 1) : 1;
}

static size_t packed_size(cl_mem mem)
{
    size_t region[3];

    if (type_of(mem) == CL_MEM_OBJECT_BUFFER)
        return INFO(size_t, clGetMemObjectInfo, mem, CL_MEM_SIZE);
    image_region(mem, region);
    return region[0] * region[1] * region[2] * side_of(mem, CL_IMAGE_ELEMENT_SIZE);
}

void advance_in_opencl(cl_mem mem, cl_uint k)
{
    static cl_program program;
    struct gpu_range range = GPU_RANGE(packed_size(mem) / sizeof(cl_uint));

    if (!program)
        program = gpu_build(source, "-cl-std=CL3.0");
    if (type_of(mem) != CL_MEM_OBJECT_BUFFER)
        image_region(mem, range.global);

    cl_kernel kernel = gpu_kernel_of(program, kernel_name(type_of(mem)));
    GPU_SET_ARGS(kernel, GPU_MEM(mem), GPU_VALUE(cl_uint, k));
    if (type_of(mem) != CL_MEM_OBJECT_BUFFER)
        ck_assert_cl(clSetKernelArg(kernel, 2, sizeof(cl_mem), &mem));
    gpu_launch(kernel, range);
}

void *new_noise(size_t size, unsigned seed)
{
    uint8_t *bytes = malloc(size);

    for (size_t i = 0; i < size; i++)
        bytes[i] = noise(i + seed);
    return bytes;
}

void expect_contents(cl_mem mem, const void *bytes)
{
    size_t size = packed_size(mem), region[3];
    void *found = malloc(size);

    if (type_of(mem) == CL_MEM_OBJECT_BUFFER) {
        gpu_read(mem, found, size);
    } else {
        image_region(mem, region);
        ck_assert_cl(clEnqueueReadImage(gpu()->queue, mem, CL_TRUE, AT(0), region, 0, 0, found, NO_EVENTS));
    }
    ck_assert_mem_eq(found, bytes, size);
    free(found);
}

void write_contents(cl_mem mem, const void *bytes)
{
    size_t region[3];

    if (type_of(mem) == CL_MEM_OBJECT_BUFFER) {
        ck_assert_cl(
            clEnqueueWriteBuffer(gpu()->queue, mem, CL_FALSE, 0, packed_size(mem), bytes, NO_EVENTS));
    } else {
        image_region(mem, region);
        ck_assert_cl(clEnqueueWriteImage(gpu()->queue, mem, CL_FALSE, AT(0), region, 0, 0, bytes, NO_EVENTS));
    }
}

unsigned count_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    unsigned count = 0;

    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

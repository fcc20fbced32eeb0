/* cl_khr_external_memory, with Mesa's Vulkan driver as the exporter. This program does not link GL. */
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "advance_1d.h"
#include "advance_1d_array.h"
#include "advance_2d.h"
#include "advance_2d_array.h"
#include "advance_3d.h"
#include "advance_buffer.h"
#include "sim/node/partner.h"
#include "utests/graphics/advance.h"
#include "utests/vulkan.h"

#define DMA_BUF CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR
#define PROPERTIES(...) ((const cl_mem_properties[]){__VA_ARGS__, 0})
#define SHADER(name) name, sizeof(name)

enum { ASSUME_LINEAR_HANDLE_TYPES = 0x2052, COUNT = 1024, SIZE = COUNT * sizeof(cl_uint) };

static const cl_image_format dword_format = {CL_R, CL_UNSIGNED_INT32};

static cl_int hand_over(const char *function, cl_uint count, const cl_mem *objects, cl_event *event)
{
    clEnqueueAcquireExternalMemObjectsKHR_fn call =
        clGetExtensionFunctionAddressForPlatform(gpu()->platform, function);

    return call(gpu()->queue, count, objects, 0, NULL, event);
}

#define ACQUIRE "clEnqueueAcquireExternalMemObjectsKHR"
#define RELEASE "clEnqueueReleaseExternalMemObjectsKHR"

static void acquire(cl_mem mem)
{
    ck_assert_cl(hand_over(ACQUIRE, 1, &mem, NULL));
}

static void release(cl_mem mem)
{
    ck_assert_cl(hand_over(RELEASE, 1, &mem, NULL));
    ck_assert_cl(clFinish(gpu()->queue));
}

static cl_mem import_buffer(int fd, size_t size)
{
    cl_int status;
    cl_mem buffer =
        clCreateBufferWithProperties(gpu()->context, PROPERTIES(DMA_BUF, fd), 0, size, NULL, &status);

    ck_assert_cl(status);
    return buffer;
}

static int new_dma_buf(void)
{
    struct vulkan_object object = vulkan_buffer(SIZE);

    return vulkan_export(&object);
}

TEST(the_platform_and_the_device_import_dma_bufs)
{
    typedef cl_external_memory_handle_type_khr type;

    ck_assert_uint_eq(
        INFO(type, clGetPlatformInfo, gpu()->platform, CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR),
        DMA_BUF);
    ck_assert_uint_eq(
        INFO(type, clGetDeviceInfo, gpu()->device, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR),
        DMA_BUF);
    ck_assert_uint_eq(INFO(type, clGetDeviceInfo, gpu()->device, ASSUME_LINEAR_HANDLE_TYPES), DMA_BUF);
}

TEST(gl_is_offered_but_not_loaded)
{
    char extensions[8192];

    ck_assert_cl(clGetDeviceInfo(gpu()->device, CL_DEVICE_EXTENSIONS, sizeof(extensions), extensions, NULL));
    ck_assert_ptr_nonnull(strstr(extensions, "cl_khr_gl_sharing"));
    ck_assert_ptr_null(dlopen("libEGL.so.1", RTLD_LAZY | RTLD_NOLOAD));
    ck_assert_ptr_null(dlopen("libGL.so.1", RTLD_LAZY | RTLD_NOLOAD));
}

TEST(vulkan_and_opencl_take_turns_on_a_buffer)
{
    struct vulkan_object object = vulkan_buffer(SIZE);
    struct vulkan_dispatch dispatch = {SHADER(advance_buffer), &object, .groups = {COUNT, 1, 1}};
    cl_uint *expected = new_noise(SIZE, 0);
    cl_mem buffer = import_buffer(vulkan_export(&object), SIZE);

    memcpy(object.map, expected, SIZE);
    for (cl_uint k = 0; k < 6; k += 2) {
        dispatch.push_constant = k;
        vulkan_run(&dispatch);
        advance_on_host(expected, COUNT, COUNT, k);
        acquire(buffer);
        expect_contents(buffer, expected);
        advance_in_opencl(buffer, k + 1);
        advance_on_host(expected, COUNT, COUNT, k + 1);
        release(buffer);
    }
    ck_assert_mem_eq(object.map, expected, SIZE);
}

static const struct shape {
    VkImageViewType view_type;
    cl_mem_object_type type;
    VkExtent3D size;
    const uint32_t *shader;
    size_t shader_size;
} shapes[] = {
    {VK_IMAGE_VIEW_TYPE_1D, CL_MEM_OBJECT_IMAGE1D, {75, 1, 1}, SHADER(advance_1d)},
    {VK_IMAGE_VIEW_TYPE_1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY, {75, 1, 3}, SHADER(advance_1d_array)},
    {VK_IMAGE_VIEW_TYPE_2D, CL_MEM_OBJECT_IMAGE2D, {37, 21, 1}, SHADER(advance_2d)},
    {VK_IMAGE_VIEW_TYPE_2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY, {19, 10, 3}, SHADER(advance_2d_array)},
    {VK_IMAGE_VIEW_TYPE_3D, CL_MEM_OBJECT_IMAGE3D, {19, 10, 3}, SHADER(advance_3d)},
};

static void *row_of(const struct vulkan_object *object, const cl_image_desc *desc, size_t row)
{
    return (char *)object->map + row / desc->image_height * desc->image_slice_pitch +
           row % desc->image_height * desc->image_row_pitch;
}

LOOP_TEST(vulkan_and_opencl_take_turns_on_an_image, ARRAY_SIZE(shapes))
{
    const struct shape *shape = &shapes[_i];
    const VkExtent3D size = shape->size;
    size_t rows = size.height * size.depth, count = rows * size.width,
           row_bytes = size.width * sizeof(cl_uint);
    struct vulkan_object object = vulkan_image(shape->view_type, VK_FORMAT_R32_UINT, size);
    struct vulkan_dispatch dispatch = {shape->shader, shape->shader_size, &object, .groups = size};
    const cl_image_desc desc = {
        .image_type = shape->type,
        .image_width = size.width,
        .image_height = size.height,
        .image_depth = size.depth,
        .image_array_size = size.depth,
        .image_row_pitch = object.layout.rowPitch,
        .image_slice_pitch =
            shape->type == CL_MEM_OBJECT_IMAGE3D ? object.layout.depthPitch : object.layout.arrayPitch,
    };
    cl_uint *expected = new_noise(count * sizeof(cl_uint), 0);
    cl_int status;
    cl_mem image = clCreateImageWithProperties(gpu()->context, PROPERTIES(DMA_BUF, vulkan_export(&object)), 0,
                                               &dword_format, &desc, NULL, &status);

    ck_assert_cl(status);
    for (size_t row = 0; row < rows; row++)
        memcpy(row_of(&object, &desc, row), expected + row * size.width, row_bytes);
    vulkan_run(&dispatch);
    advance_on_host(expected, count, size.width, 0);

    acquire(image);
    expect_contents(image, expected);
    advance_in_opencl(image, 1);
    advance_on_host(expected, count, size.width, 1);
    release(image);

    vulkan_run(&dispatch);
    advance_on_host(expected, count, size.width, 0);
    for (size_t row = 0; row < rows; row++)
        ck_assert_mem_eq(row_of(&object, &desc, row), expected + row * size.width, row_bytes);
}

TEST(an_image_without_a_pitch_has_tight_rows)
{
    const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, .image_width = 25, .image_height = 40};
    struct vulkan_object object = vulkan_buffer(SIZE);
    cl_mem image = clCreateImageWithProperties(gpu()->context, PROPERTIES(DMA_BUF, vulkan_export(&object)), 0,
                                               &dword_format, &desc, NULL, NULL);

    fill_with_noise(object.map, SIZE);
    acquire(image);
    ck_assert_uint_eq(INFO(size_t, clGetImageInfo, image, CL_IMAGE_ROW_PITCH), 100);
    expect_contents(image, object.map);
}

TEST(maps_and_sub_buffers_reach_the_exporter)
{
    const cl_buffer_region half = {SIZE / 2, SIZE / 2};
    struct vulkan_object object = vulkan_buffer(SIZE);
    cl_mem buffer = import_buffer(vulkan_export(&object), SIZE);
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, NULL);
    cl_uint *expected = new_noise(SIZE, 0);

    acquire(buffer);

    void *map = clEnqueueMapBuffer(gpu()->queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, SIZE, NO_EVENTS, NULL);
    memcpy(map, expected, SIZE);
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, buffer, map, NO_EVENTS));
    advance_in_opencl(part, 5);
    advance_on_host(expected + COUNT / 2, COUNT / 2, COUNT, 5);
    release(buffer);
    ck_assert_mem_eq(object.map, expected, SIZE);
}

TEST(a_launch_waits_for_a_writer_with_an_implicit_fence)
{
    cl_uint *frame = new_noise(SIZE, 0), *expected = new_noise(SIZE, 0);
    int fd = new_dma_buf();
    cl_mem buffer = import_buffer(dup(fd), SIZE);

    ck_assert_int_eq(ioctl(fd, PARTNER_SUBMIT,
                           &(struct partner_job){.bytes = frame, .size = SIZE, .flags = PARTNER_WRITES}),
                     0);
    acquire(buffer);
    advance_in_opencl(buffer, 1);
    advance_on_host(expected, COUNT, COUNT, 1);
    expect_contents(buffer, expected);
}

TEST(a_dma_buf_of_another_device_is_imported)
{
    struct vulkan_object object = vulkan_buffer(SIZE);
    cl_uint *expected = new_noise(SIZE, 0);
    int fd = vulkan_export(&object);

    ck_assert_int_eq(ioctl(fd, PARTNER_DISOWN), 0);

    cl_mem buffer = import_buffer(fd, SIZE);
    acquire(buffer);
    write_contents(buffer, expected);
    advance_in_opencl(buffer, 1);
    release(buffer);
    advance_on_host(expected, COUNT, COUNT, 1);
    ck_assert_mem_eq(object.map, expected, SIZE);
}

TEST(the_properties_and_the_commands_are_reported)
{
    const cl_mem_properties list[] = {CL_DEVICE_HANDLE_LIST_KHR,
                                      (cl_mem_properties)gpu()->device,
                                      CL_DEVICE_HANDLE_LIST_END_KHR,
                                      DMA_BUF,
                                      new_dma_buf(),
                                      0};
    cl_mem buffer = clCreateBufferWithProperties(gpu()->context, list, 0, SIZE, NULL, NULL);
    cl_mem_properties found[ARRAY_SIZE(list) + 1];
    cl_event acquired, released;
    size_t size;

    ck_assert_cl(clGetMemObjectInfo(buffer, CL_MEM_PROPERTIES, sizeof(found), found, &size));
    ck_assert_uint_eq(size, sizeof(list));
    ck_assert_mem_eq(found, list, size);
    ck_assert_cl(hand_over(ACQUIRE, 1, &buffer, &acquired));
    ck_assert_cl(hand_over(RELEASE, 0, NULL, &released));
    ck_assert_cl(clWaitForEvents(1, &released));
    ck_assert_uint_eq(INFO(cl_command_type, clGetEventInfo, acquired, CL_EVENT_COMMAND_TYPE),
                      CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR);
    ck_assert_uint_eq(INFO(cl_command_type, clGetEventInfo, released, CL_EVENT_COMMAND_TYPE),
                      CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR);
}

static bool is_open(int fd)
{
    return fcntl(fd, F_GETFD) >= 0;
}

TEST(the_descriptor_is_closed_with_its_object)
{
    int fd = new_dma_buf();
    cl_mem first = import_buffer(fd, SIZE), second = import_buffer(fd, SIZE / 2);

    ck_assert_ptr_ne(first, second);
    ck_assert_cl(clReleaseMemObject(first));
    ck_assert(!is_open(fd));

    /* The number goes to another file, which is not the driver's to close. */
    ck_assert_int_eq(dup2(STDERR_FILENO, fd), fd);
    ck_assert_cl(clReleaseMemObject(second));
    ck_assert(is_open(fd));
}

#define assert_buffer_refused(properties, flags, size, host, error)                                          \
    assert_not_created(clCreateBufferWithProperties(gpu()->context, properties, flags, size, host, &status), \
                       error)

TEST(a_wrong_descriptor_is_refused_and_left_open)
{
    int plain_file = memfd_create("plain", 0);

    ck_assert_int_eq(ftruncate(plain_file, SIZE), 0);
    assert_buffer_refused(PROPERTIES(DMA_BUF, plain_file), 0, SIZE, NULL, CL_INVALID_PROPERTY);
    ck_assert(is_open(plain_file));
    assert_buffer_refused(PROPERTIES(DMA_BUF, 900), 0, SIZE, NULL, CL_INVALID_PROPERTY);
    assert_buffer_refused(PROPERTIES(DMA_BUF, -1), 0, SIZE, NULL, CL_INVALID_PROPERTY);
    assert_buffer_refused(PROPERTIES(DMA_BUF, new_dma_buf() + (UINT64_C(1) << 32)), 0, SIZE, NULL,
                          CL_INVALID_PROPERTY);
}

TEST(wrong_requests_for_a_buffer_are_refused)
{
    const cl_mem_properties device = (cl_mem_properties)gpu()->device, list = CL_DEVICE_HANDLE_LIST_KHR;
    int fd = new_dma_buf();
    char host[SIZE];

    assert_buffer_refused(PROPERTIES(DMA_BUF, fd), 0, 0, NULL, CL_INVALID_BUFFER_SIZE);
    assert_buffer_refused(PROPERTIES(DMA_BUF, fd), 0, lseek(fd, 0, SEEK_END) + 1, NULL,
                          CL_INVALID_BUFFER_SIZE);
    assert_buffer_refused(PROPERTIES(DMA_BUF, fd), CL_MEM_COPY_HOST_PTR, SIZE, host, CL_INVALID_VALUE);
    assert_buffer_refused(PROPERTIES(DMA_BUF, fd), CL_MEM_ALLOC_HOST_PTR, SIZE, NULL, CL_INVALID_VALUE);
    assert_buffer_refused(PROPERTIES(DMA_BUF, fd), 0, SIZE, host, CL_INVALID_HOST_PTR);
    assert_buffer_refused(PROPERTIES(DMA_BUF, fd, DMA_BUF, fd), 0, SIZE, NULL, CL_INVALID_PROPERTY);
    assert_buffer_refused(PROPERTIES(DMA_BUF, fd, 0x1234, 1), 0, SIZE, NULL, CL_INVALID_PROPERTY);
    assert_buffer_refused(PROPERTIES(CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, fd), 0, SIZE, NULL,
                          CL_INVALID_PROPERTY);
    assert_buffer_refused(PROPERTIES(list, device, 0), 0, SIZE, NULL, CL_INVALID_PROPERTY);
    assert_buffer_refused(PROPERTIES(DMA_BUF, fd, list, device, (cl_mem_properties)host, 0), 0, SIZE, NULL,
                          CL_INVALID_DEVICE);
    ck_assert(is_open(fd));
}

TEST(wrong_layouts_of_an_image_are_refused)
{
    static const struct {
        cl_image_desc desc;
        cl_int error;
    } cases[] = {
        {{CL_MEM_OBJECT_IMAGE2D, .image_width = 64, .image_height = 1000}, CL_INVALID_IMAGE_SIZE},
        {{CL_MEM_OBJECT_IMAGE2D, .image_width = 0, .image_height = 4}, CL_INVALID_IMAGE_SIZE},
        {{CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 4, .image_row_pitch = 28},
         CL_INVALID_IMAGE_DESCRIPTOR},
        {{CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 4, .image_row_pitch = 34},
         CL_INVALID_IMAGE_DESCRIPTOR},
        {{CL_MEM_OBJECT_IMAGE3D, .image_width = 8, .image_height = 4, .image_depth = 2,
          .image_slice_pitch = 140},
         CL_INVALID_IMAGE_DESCRIPTOR},
        {{CL_MEM_OBJECT_IMAGE3D, .image_width = 8, .image_height = 8, .image_depth = 2,
          .image_slice_pitch = 128},
         CL_INVALID_IMAGE_DESCRIPTOR},
        {{CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 8}, CL_INVALID_IMAGE_DESCRIPTOR},
    };
    const cl_mem_properties *properties = PROPERTIES(DMA_BUF, new_dma_buf());
    cl_context context = gpu()->context;

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
        assert_not_created(
            clCreateImageWithProperties(context, properties, 0, &dword_format, &cases[i].desc, NULL, &status),
            cases[i].error);
    assert_not_created(
        clCreateImageWithProperties(context, properties, 0, NULL, &cases[0].desc, NULL, &status),
        CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    assert_not_created(
        clCreateImageWithProperties(context, properties, 0, &dword_format, NULL, NULL, &status),
        CL_INVALID_IMAGE_DESCRIPTOR);
}

TEST(a_released_object_must_be_acquired_again)
{
    cl_mem buffer = import_buffer(new_dma_buf(), SIZE), plain = gpu_buffer(NULL, SIZE);
    cl_kernel kernel = gpu_kernel("kernel void clear(global uint *dwords) { *dwords = 0; }", NULL);
    cl_uint dword;

    GPU_SET_ARGS(kernel, GPU_MEM(buffer));
    ck_assert_cl(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS));
    release(buffer);
    ck_assert_int_eq(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS), CL_INVALID_OPERATION);
    ck_assert_int_eq(clEnqueueReadBuffer(gpu()->queue, buffer, CL_TRUE, 0, sizeof(dword), &dword, NO_EVENTS),
                     CL_INVALID_OPERATION);
    ck_assert_int_eq(hand_over(RELEASE, 1, &buffer, NULL), CL_INVALID_OPERATION);
    acquire(buffer);
    ck_assert_cl(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS));

    ck_assert_int_eq(hand_over(ACQUIRE, 1, &plain, NULL), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(hand_over(ACQUIRE, 1, NULL, NULL), CL_INVALID_VALUE);
    ck_assert_int_eq(hand_over(RELEASE, 0, &buffer, NULL), CL_INVALID_VALUE);
}

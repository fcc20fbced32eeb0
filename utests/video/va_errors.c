/* The errors of cl_intel_va_api_media_sharing, and its queries. */
#include <drm_fourcc.h>
#include <fcntl.h>
#include <unistd.h>
#include <va/va_drm.h>
#include <va/va_drmcommon.h>

#include "utests/video/va.h"

enum { SIDE = 64 };

static VASurfaceID surface;

static cl_mem open_luma(void)
{
    va_open();
    surface = va_new_surface(VA_FOURCC_NV12, SIDE, SIDE);
    return va_plane_image(surface, 0, CL_MEM_READ_WRITE);
}

static cl_int count_devices(VADisplay display, cl_uint *count)
{
    return va.get_devices(gpu()->platform, CL_VA_API_DISPLAY_INTEL, display, CL_ALL_DEVICES_FOR_VA_API_INTEL,
                          0, NULL, count);
}

TEST(the_display_leads_to_the_device)
{
    cl_platform_id platform = gpu()->platform;
    cl_uint source = CL_VA_API_DISPLAY_INTEL, set = CL_ALL_DEVICES_FOR_VA_API_INTEL, count;
    cl_device_id device;

    va_open();
    ck_assert_cl(va.get_devices(platform, source, va.display, set, 1, &device, &count));
    ck_assert_ptr_eq(device, gpu()->device);
    ck_assert_uint_eq(count, 1);
    ck_assert_int_eq(va.get_devices(NULL, source, va.display, set, 1, &device, NULL), CL_INVALID_PLATFORM);
    ck_assert_int_eq(va.get_devices(platform, set, va.display, set, 1, &device, NULL), CL_INVALID_VALUE);
    ck_assert_int_eq(va.get_devices(platform, source, va.display, source, 1, &device, NULL),
                     CL_INVALID_VALUE);
    ck_assert_int_eq(va.get_devices(platform, source, va.display, set, 0, &device, NULL), CL_INVALID_VALUE);
    ck_assert_int_eq(va.get_devices(platform, source, va.display, set, 0, NULL, NULL), CL_INVALID_VALUE);
    ck_assert_int_eq(count_devices(NULL, &count), CL_DEVICE_NOT_FOUND);
    ck_assert_uint_eq(count, 0);
}

static void assert_display_is_refused(VADisplay display)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)gpu()->platform,
                                                CL_CONTEXT_VA_API_DISPLAY_INTEL, (intptr_t)display, 0};
    cl_uint count;

    ck_assert_int_eq(count_devices(display, &count), CL_DEVICE_NOT_FOUND);
    assert_not_created(clCreateContext(properties, 1, &gpu()->device, NULL, NULL, &status),
                       CL_INVALID_VA_API_MEDIA_ADAPTER_INTEL);
    assert_not_created(clCreateContextFromType(properties, CL_DEVICE_TYPE_GPU, NULL, NULL, &status),
                       CL_INVALID_VA_API_MEDIA_ADAPTER_INTEL);
}

TEST(what_is_no_display_is_refused)
{
    va_open();
    assert_display_is_refused(&(struct VADisplayContext){0});
}

TEST(the_display_of_another_gpu_is_refused)
{
    setenv("CRULLER_SIM_FAULT", "other-vendor", true);
    va_open_node("/dev/dri/renderD129");

    VADisplay other = vaGetDisplayDRM(open("/dev/dri/renderD128", O_RDWR | O_CLOEXEC));
    ck_assert(vaDisplayIsValid(other));
    assert_display_is_refused(other);
}

TEST(the_queries_tell_the_origin)
{
    open_luma();

    cl_mem chroma = va.create_image(va.context, CL_MEM_READ_ONLY, &surface, 1, NULL);
    cl_mem plain = gpu_image(0, (cl_image_format){CL_R, CL_UNORM_INT8},
                             (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, SIDE, .image_height = SIDE}, NULL);
    cl_context_properties properties[5];
    cl_event acquired, released;

    ck_assert_ptr_eq(INFO(VASurfaceID *, clGetMemObjectInfo, chroma, CL_MEM_VA_API_MEDIA_SURFACE_INTEL),
                     &surface);
    ck_assert_uint_eq(INFO(cl_uint, clGetImageInfo, chroma, CL_IMAGE_VA_API_PLANE_INTEL), 1);
    ck_assert_uint_eq(INFO(cl_mem_flags, clGetMemObjectInfo, chroma, CL_MEM_FLAGS), CL_MEM_READ_ONLY);
    ck_assert_int_eq(clGetMemObjectInfo(plain, CL_MEM_VA_API_MEDIA_SURFACE_INTEL, 0, NULL, NULL),
                     CL_INVALID_VA_API_MEDIA_SURFACE_INTEL);
    ck_assert_int_eq(clGetImageInfo(plain, CL_IMAGE_VA_API_PLANE_INTEL, 0, NULL, NULL),
                     CL_INVALID_VA_API_MEDIA_SURFACE_INTEL);
    ck_assert_cl(clGetContextInfo(va.context, CL_CONTEXT_PROPERTIES, sizeof(properties), properties, NULL));
    ck_assert_ptr_eq((VADisplay)properties[1], va.display);

    ck_assert_cl(va.acquire(va.queue, 1, &chroma, 0, NULL, &acquired));
    ck_assert_cl(va.release(va.queue, 1, &chroma, 1, &acquired, &released));
    ck_assert_uint_eq(INFO(cl_command_type, clGetEventInfo, acquired, CL_EVENT_COMMAND_TYPE),
                      CL_COMMAND_ACQUIRE_VA_API_MEDIA_SURFACES_INTEL);
    ck_assert_uint_eq(INFO(cl_command_type, clGetEventInfo, released, CL_EVENT_COMMAND_TYPE),
                      CL_COMMAND_RELEASE_VA_API_MEDIA_SURFACES_INTEL);
    ck_assert_int_eq(status_of(released), CL_COMPLETE);
}

TEST(wrong_surfaces_are_refused)
{
    const cl_mem_flags access = CL_MEM_READ_ONLY;
    const cl_int wrong = CL_INVALID_VA_API_MEDIA_SURFACE_INTEL;

    open_luma();

    VASurfaceID unknown = 12345, planar = va_new_surface(VA_FOURCC_I420, SIDE, SIDE);
    VASurfaceID destroyed = va_new_surface(VA_FOURCC_NV12, SIDE, SIDE);

    clReleaseMemObject(va_plane_image(destroyed, 0, access));
    ck_assert_va(vaDestroySurfaces(va.display, &destroyed, 1));
    assert_not_created(va.create_image(NULL, access, &surface, 0, &status), CL_INVALID_CONTEXT);
    assert_not_created(va.create_image(va.context, 0, &surface, 0, &status), CL_INVALID_VALUE);
    assert_not_created(va.create_image(va.context, access | CL_MEM_WRITE_ONLY, &surface, 0, &status),
                       CL_INVALID_VALUE);
    assert_not_created(va.create_image(va.context, access | CL_MEM_ALLOC_HOST_PTR, &surface, 0, &status),
                       CL_INVALID_VALUE);
    assert_not_created(va.create_image(va.context, access, &surface, 2, &status), CL_INVALID_VALUE);
    assert_not_created(va.create_image(va.context, access, &surface, -1, &status), CL_INVALID_VALUE);
    assert_not_created(va.create_image(gpu()->context, access, &surface, 0, &status), wrong);
    assert_not_created(va.create_image(va.context, access, NULL, 0, &status), wrong);
    assert_not_created(va.create_image(va.context, access, &unknown, 0, &status), wrong);
    assert_not_created(va.create_image(va.context, access, &destroyed, 0, &status), wrong);
    assert_not_created(va.create_image(va.context, access, &planar, 0, &status),
                       CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    ck_assert_ptr_nonnull(strstr(va_last_report(), "I420"));
}

enum damage {
    COMPRESSED,
    YF_TILED,
    NO_MODIFIER,
    PAST_THE_END,
    SHORT_PITCH,
    INSIDE_A_TILE,
    NO_LAYER,
    NO_DMA_BUF
};

static const char *const reports[] = {
    [COMPRESSED] = "Y_TILED_CCS", [YF_TILED] = "Yf_TILED",
    [NO_MODIFIER] = "INVALID",    [PAST_THE_END] = "",
    [SHORT_PITCH] = "",           [INSIDE_A_TILE] = "",
    [NO_LAYER] = "where plane 1", [NO_DMA_BUF] = "as a dma-buf",
};

static enum damage damage;
static VAStatus (*real_export)(VADriverContextP, VASurfaceID, uint32_t, uint32_t, void *);

static VAStatus export_damaged(VADriverContextP driver, VASurfaceID id, uint32_t type, uint32_t flags,
                               void *result)
{
    VADRMPRIMESurfaceDescriptor *exported = result;

    ck_assert_va(real_export(driver, id, type, flags, result));
    switch (damage) {
    case COMPRESSED:
        exported->objects[0].drm_format_modifier = I915_FORMAT_MOD_Y_TILED_CCS;
        break;
    case YF_TILED:
        exported->objects[0].drm_format_modifier = I915_FORMAT_MOD_Yf_TILED;
        break;
    case NO_MODIFIER:
        exported->objects[0].drm_format_modifier = DRM_FORMAT_MOD_INVALID;
        break;
    case PAST_THE_END:
        exported->layers[1].offset[0] = 1 << 30;
        break;
    case SHORT_PITCH:
        exported->layers[1].pitch[0] = SIDE / 2;
        break;
    case INSIDE_A_TILE:
        exported->layers[1].offset[0] -= 64;
        break;
    case NO_LAYER:
        exported->num_layers = 1;
        break;
    case NO_DMA_BUF:
        dup2(STDERR_FILENO, exported->objects[0].fd);
        break;
    }
    return VA_STATUS_SUCCESS;
}

LOOP_TEST(a_layout_that_cannot_be_read_is_refused_by_name, ARRAY_SIZE(reports))
{
    open_luma();
    damage = _i;
    real_export = va.driver->vaExportSurfaceHandle;
    va.driver->vaExportSurfaceHandle = export_damaged;

    int free_descriptor = dup(STDERR_FILENO);
    close(free_descriptor);
    assert_not_created(va.create_image(va.context, CL_MEM_READ_ONLY, &surface, 1, &status),
                       CL_INVALID_VA_API_MEDIA_SURFACE_INTEL);
    ck_assert_msg(*va_last_report() && strstr(va_last_report(), reports[damage]), "%s", va_last_report());
    ck_assert_int_eq(dup(STDERR_FILENO), free_descriptor);
}

static void assert_every_use_gets(cl_mem image, cl_int expected)
{
    const size_t *origin = AT(0), *region = AT(4, 4, 1);
    cl_mem buffer = clCreateBuffer(va.context, 0, 16, NULL, NULL);
    cl_kernel kernel = build_kernel(va.queue, "kernel void look(global float *out, read_only image2d_t image)"
                                              "{ *out = read_imagef(image, (int2)0).x; }");
    uint8_t bytes[16] = {0};
    cl_int status;
    size_t pitch;

    GPU_SET_ARGS(kernel, GPU_MEM(buffer), GPU_MEM(image));
    ck_assert_int_eq(clEnqueueNDRangeKernel(va.queue, kernel, 1, NULL, AT(1), NULL, NO_EVENTS), expected);
    ck_assert_int_eq(clEnqueueReadImage(va.queue, image, CL_TRUE, origin, region, 0, 0, bytes, NO_EVENTS),
                     expected);
    ck_assert_int_eq(clEnqueueWriteImage(va.queue, image, CL_TRUE, origin, region, 0, 0, bytes, NO_EVENTS),
                     expected);
    ck_assert_int_eq(clEnqueueFillImage(va.queue, image, bytes, origin, region, NO_EVENTS), expected);
    ck_assert_int_eq(clEnqueueCopyImage(va.queue, image, image, origin, AT(8, 8), region, NO_EVENTS),
                     expected);
    ck_assert_int_eq(clEnqueueCopyImageToBuffer(va.queue, image, buffer, origin, region, 0, NO_EVENTS),
                     expected);
    ck_assert_int_eq(clEnqueueCopyBufferToImage(va.queue, buffer, image, 0, origin, region, NO_EVENTS),
                     expected);

    void *mapped = clEnqueueMapImage(va.queue, image, CL_TRUE, CL_MAP_READ, origin, region, &pitch, NULL,
                                     NO_EVENTS, &status);
    ck_assert_int_eq(status, expected);
    if (mapped)
        ck_assert_cl(clEnqueueUnmapMemObject(va.queue, image, mapped, NO_EVENTS));
}

TEST(commands_need_an_acquired_surface)
{
    cl_mem image = open_luma();

    assert_every_use_gets(image, CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL);
    va_acquire(image);
    assert_every_use_gets(image, CL_SUCCESS);
    va_release(image);
    assert_every_use_gets(image, CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL);
}

/* As OpenVINO 2024 needs. */
TEST(a_platform_that_is_called_intels_needs_no_acquire)
{
    setenv("CRULLER_PLATFORM_VENDOR", "Intel(R) Corporation", true);

    cl_mem image = open_luma();
    assert_every_use_gets(image, CL_SUCCESS);
    va_acquire(image);
    va_release(image);
    assert_every_use_gets(image, CL_SUCCESS);
}

LOOP_TEST(acquires_and_releases_check_their_lists, 2)
{
    cl_mem image = open_luma(), plain = clCreateBuffer(va.context, 0, 16, NULL, NULL), none = NULL;
    clEnqueueAcquireVA_APIMediaSurfacesINTEL_fn call = _i ? va.release : va.acquire;

    ck_assert_cl(call(va.queue, 0, NULL, NO_EVENTS));
    ck_assert_int_eq(call(NULL, 1, &image, NO_EVENTS), CL_INVALID_COMMAND_QUEUE);
    ck_assert_int_eq(call(gpu()->queue, 1, &image, NO_EVENTS), CL_INVALID_CONTEXT);
    ck_assert_int_eq(call(va.queue, 0, &image, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_int_eq(call(va.queue, 1, NULL, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_int_eq(call(va.queue, 1, &none, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(call(va.queue, 1, &plain, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(call(va.queue, 1, &image, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
}

TEST(a_refused_list_changes_nothing)
{
    cl_mem luma = open_luma(), both[] = {va_plane_image(surface, 1, CL_MEM_READ_ONLY), luma};

    va_acquire(luma);
    ck_assert_int_eq(va.acquire(va.queue, 2, both, NO_EVENTS),
                     CL_VA_API_MEDIA_SURFACE_ALREADY_ACQUIRED_INTEL);
    ck_assert_int_eq(va.release(va.queue, 2, both, NO_EVENTS), CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL);
    va_release(luma);
    ck_assert_int_eq(va.release(va.queue, 1, &luma, NO_EVENTS), CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL);
}

/* As OpenVINO's streams do. */
TEST(two_queues_may_hold_a_surface_at_once)
{
    cl_mem image = open_luma();
    cl_command_queue other = clCreateCommandQueue(va.context, gpu()->device, 0, NULL);

    ck_assert_cl(va.acquire(other, 1, &image, NO_EVENTS));
    va_acquire(image);
    ck_assert_cl(va.release(other, 1, &image, NO_EVENTS));
    assert_every_use_gets(image, CL_SUCCESS);
    va_release(image);
    assert_every_use_gets(image, CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL);
}

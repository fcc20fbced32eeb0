#include "utests/video/va.h"

#include <fcntl.h>
#include <stdio.h>
#include <va/va_drm.h>
#include <va/va_drmcommon.h>

struct va va;
static char last_report[512];

static void *find_function(const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(gpu()->platform, name);

    ck_assert_msg(function, "there is no %s", name);
    return function;
}

/* i965 calls this even if it is NULL. */
static void ignore_message(void *user_data, const char *message)
{
    (void)user_data;
    (void)message;
}

void va_open(void)
{
    va_open_node("/dev/dri/renderD128");
}

void va_open_node(const char *path)
{
    int major, minor;

    va.display = vaGetDisplayDRM(open(path, O_RDWR | O_CLOEXEC));
    ck_assert_ptr_nonnull(va.display);
    vaSetInfoCallback(va.display, ignore_message, NULL);
    ck_assert_va(vaInitialize(va.display, &major, &minor));
    va.driver = ((VADisplayContextP)va.display)->pDriverContext->vtable;
    va.get_devices = find_function("clGetDeviceIDsFromVA_APIMediaAdapterINTEL");
    va.create_image = find_function("clCreateFromVA_APIMediaSurfaceINTEL");
    va.acquire = find_function("clEnqueueAcquireVA_APIMediaSurfacesINTEL");
    va.release = find_function("clEnqueueReleaseVA_APIMediaSurfacesINTEL");
    va_new_context(CL_FALSE, 0);
}

static void note_report(const char *message, const void *details, size_t size, void *user_data)
{
    (void)details;
    (void)size;
    (void)user_data;
    snprintf(last_report, sizeof(last_report), "%s", message);
}

const char *va_last_report(void)
{
    return last_report;
}

/* Like OpenCV, it names no platform. */
void va_new_context(cl_bool user_sync, cl_command_queue_properties queue_properties)
{
    const cl_context_properties properties[] = {CL_CONTEXT_VA_API_DISPLAY_INTEL, (intptr_t)va.display,
                                                CL_CONTEXT_INTEROP_USER_SYNC, user_sync, 0};
    cl_device_id device;
    cl_int status;

    va_close_context();
    ck_assert_cl(va.get_devices(gpu()->platform, CL_VA_API_DISPLAY_INTEL, va.display,
                                CL_PREFERRED_DEVICES_FOR_VA_API_INTEL, 1, &device, NULL));
    va.context = clCreateContext(properties, 1, &device, note_report, NULL, &status);
    ck_assert_cl(status);
    va.queue = clCreateCommandQueue(va.context, device, queue_properties, &status);
    ck_assert_cl(status);
}

void va_close_context(void)
{
    if (!va.context)
        return;
    ck_assert_cl(clFinish(va.queue));
    clReleaseCommandQueue(va.queue);
    clReleaseContext(va.context);
    va.context = NULL;
}

static unsigned render_target_format(uint32_t fourcc)
{
    switch (fourcc) {
    case VA_FOURCC_NV12:
    case VA_FOURCC_I420:
        return VA_RT_FORMAT_YUV420;
    case VA_FOURCC_P010:
        return VA_RT_FORMAT_YUV420_10;
    case VA_FOURCC_P012:
    case VA_FOURCC_P016:
        return VA_RT_FORMAT_YUV420_12;
    case VA_FOURCC_YUY2:
    case VA_FOURCC_UYVY:
        return VA_RT_FORMAT_YUV422;
    case VA_FOURCC_Y210:
        return VA_RT_FORMAT_YUV422_10;
    case VA_FOURCC_Y216:
        return VA_RT_FORMAT_YUV422_12;
    case VA_FOURCC_AYUV:
        return VA_RT_FORMAT_YUV444;
    case VA_FOURCC_RGBP:
    case VA_FOURCC_BGRP:
        return VA_RT_FORMAT_RGBP;
    default:
        return VA_RT_FORMAT_RGB32;
    }
}

VASurfaceID va_new_surface(uint32_t fourcc, unsigned width, unsigned height)
{
    VASurfaceAttrib format = {VASurfaceAttribPixelFormat, VA_SURFACE_ATTRIB_SETTABLE,
                              .value = {VAGenericValueTypeInteger, .value.i = fourcc}};
    VASurfaceID surface;
    VAStatus status =
        vaCreateSurfaces(va.display, render_target_format(fourcc), width, height, &surface, 1, &format, 1);

    if (status && strstr(vaQueryVendorString(va.display), "i965"))
        skip_test("the i965 driver has no %.4s surfaces", (const char *)&fourcc);
    ck_assert_va(status);
    return surface;
}

int va_export(VASurfaceID surface)
{
    VADRMPRIMESurfaceDescriptor exported;

    ck_assert_va(vaExportSurfaceHandle(va.display, surface, VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2,
                                       VA_EXPORT_SURFACE_READ_WRITE | VA_EXPORT_SURFACE_SEPARATE_LAYERS,
                                       &exported));
    return exported.objects[0].fd;
}

/* Like OpenVINO, it passes the address of a temporary. */
cl_mem va_plane_image(VASurfaceID surface, cl_uint plane, cl_mem_flags flags)
{
    cl_int status;
    cl_mem image = va.create_image(va.context, flags, &surface, plane, &status);

    if (status)
        ck_abort_msg("error %d: %s", status, last_report);
    *(volatile VASurfaceID *)&surface = VA_INVALID_SURFACE;
    return image;
}

void va_acquire(cl_mem image)
{
    ck_assert_cl(va.acquire(va.queue, 1, &image, NO_EVENTS));
}

void va_release(cl_mem image)
{
    ck_assert_cl(va.release(va.queue, 1, &image, NO_EVENTS));
}

static uint8_t *map_plane(VASurfaceID surface, unsigned plane, VAImage *image)
{
    void *mapped;

    ck_assert_va(vaDeriveImage(va.display, surface, image));
    ck_assert_va(vaMapBuffer(va.display, image->buf, &mapped));
    return (uint8_t *)mapped + image->offsets[plane];
}

static void unmap(const VAImage *image)
{
    ck_assert_va(vaUnmapBuffer(va.display, image->buf));
    ck_assert_va(vaDestroyImage(va.display, image->image_id));
}

void va_write_plane(VASurfaceID surface, unsigned plane, const void *rows, size_t row_bytes, size_t row_count)
{
    VAImage image;
    uint8_t *mapped = map_plane(surface, plane, &image);

    for (size_t y = 0; y < row_count; y++)
        memcpy(mapped + y * image.pitches[plane], (const uint8_t *)rows + y * row_bytes, row_bytes);
    unmap(&image);
}

void va_read_plane(VASurfaceID surface, unsigned plane, void *rows, size_t row_bytes, size_t row_count)
{
    VAImage image;
    const uint8_t *mapped = map_plane(surface, plane, &image);

    for (size_t y = 0; y < row_count; y++)
        memcpy((uint8_t *)rows + y * row_bytes, mapped + y * image.pitches[plane], row_bytes);
    unmap(&image);
}

/* A frame of video, shared with VA-API in the way of ffmpeg. */
#include <CL/cl_va_api_media_sharing_intel.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <va/va_drm.h>

#include "bench/times/host/host.h"

enum { POOL_SURFACES = 8, PLANES = 2, WIDTH = 3840, HEIGHT = 2160 };

/* Linking libva would add to the start of every other operation. */
#define LIBVA(name) ((__typeof__(name) *)created(dlsym(created(dlopen("libva-drm.so.2", RTLD_NOW)), #name)))
#define EXTENSION(platform, name) \
    ((name##_fn)created(clGetExtensionFunctionAddressForPlatform(platform, #name)))

static clCreateFromVA_APIMediaSurfaceINTEL_fn create_image;
static clEnqueueAcquireVA_APIMediaSurfacesINTEL_fn acquire;
static clEnqueueReleaseVA_APIMediaSurfacesINTEL_fn release;
static VASurfaceID decoded[POOL_SURFACES], filtered[POOL_SURFACES];
static cl_kernel kernel;

static VADisplay open_display(void)
{
    setenv("LIBVA_MESSAGING_LEVEL", "1", true); /* Errors only: the figures go to standard error. */

    VADisplay display = created(LIBVA(vaGetDisplayDRM)(open("/dev/dri/renderD128", O_RDWR | O_CLOEXEC)));
    int major, minor;

    check(LIBVA(vaInitialize)(display, &major, &minor));
    check(LIBVA(vaCreateSurfaces)(display, VA_RT_FORMAT_YUV420_10, WIDTH, HEIGHT, decoded, POOL_SURFACES,
                                  NULL, 0));
    check(LIBVA(vaCreateSurfaces)(display, VA_RT_FORMAT_YUV420, WIDTH, HEIGHT, filtered, POOL_SURFACES, NULL,
                                  0));
    return display;
}

static void set_up(void)
{
    const cl_context_properties properties[] = {CL_CONTEXT_VA_API_DISPLAY_INTEL, (intptr_t)open_display(), 0};
    cl_platform_id platform;

    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    context = created(clCreateContext(properties, 1, &device, NULL, NULL, NULL));
    queue = created(clCreateCommandQueue(context, device, 0, NULL));
    create_image = EXTENSION(platform, clCreateFromVA_APIMediaSurfaceINTEL);
    acquire = EXTENSION(platform, clEnqueueAcquireVA_APIMediaSurfacesINTEL);
    release = EXTENSION(platform, clEnqueueReleaseVA_APIMediaSurfacesINTEL);
    kernel = created(clCreateKernel(
        build_source(
            "kernel void copy(read_only image2d_t y, read_only image2d_t uv, write_only image2d_t to_y,"
            "                 write_only image2d_t to_uv) {"
            "    write_imagef(to_y, (int2)0, read_imagef(y, (int2)0));"
            "    write_imagef(to_uv, (int2)0, read_imagef(uv, (int2)0));"
            "}"),
        "copy", NULL));
}

static void wait_for(cl_event event)
{
    check(clWaitForEvents(1, &event));
    check(clReleaseEvent(event));
}

static void map_surface(VASurfaceID surface, cl_mem_flags flags, cl_mem planes[PLANES])
{
    cl_event event;

    for (cl_uint plane = 0; plane < PLANES; plane++)
        planes[plane] = created(create_image(context, flags, &surface, plane, NULL));
    check(acquire(queue, PLANES, planes, 0, NULL, &event));
    wait_for(event);
}

static void unmap_surface(cl_mem planes[PLANES])
{
    cl_event event;

    check(release(queue, PLANES, planes, 0, NULL, &event));
    wait_for(event);
    for (cl_uint plane = 0; plane < PLANES; plane++)
        check(clReleaseMemObject(planes[plane]));
}

static void filter_frame(void)
{
    static unsigned frame;
    cl_mem images[2 * PLANES];

    map_surface(decoded[frame % POOL_SURFACES], CL_MEM_READ_ONLY, images);
    map_surface(filtered[frame % POOL_SURFACES], CL_MEM_WRITE_ONLY, images + PLANES);
    for (cl_uint i = 0; i < ARRAY_SIZE(images); i++)
        check(clSetKernelArg(kernel, i, sizeof(cl_mem), &images[i]));
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, NO_EVENTS));
    check(clFinish(queue));
    unmap_surface(images);
    unmap_surface(images + PLANES);
    frame++;
}

const struct operation video_operations[] = {
    {"video-frame", "A 4K frame between two VA-API surfaces: import, acquire, launch, release", REPEATED,
     set_up, .run = filter_frame},
    {0},
};

/* A VA-API display on the GPU, with the driver that LIBVA_DRIVER_NAME chooses, and a context that shares its
 * surfaces. Any error fails the test. */
#pragma once

#include <CL/cl_ext.h>
#include <CL/cl_va_api_media_sharing_intel.h>
#include <va/va_backend.h>

#include "utests/video/texels.h"

#define ck_assert_va(call) ck_assert_int_eq(call, VA_STATUS_SUCCESS)

struct va {
    VADisplay display;
    struct VADriverVTable *driver; /* A test may put its own functions here. */
    cl_context context;
    cl_command_queue queue;

    clGetDeviceIDsFromVA_APIMediaAdapterINTEL_fn get_devices;
    clCreateFromVA_APIMediaSurfaceINTEL_fn create_image;
    clEnqueueAcquireVA_APIMediaSurfacesINTEL_fn acquire;
    clEnqueueReleaseVA_APIMediaSurfacesINTEL_fn release;
};

extern struct va va;

/* Each fills in `va`. */
void va_open(void);
void va_open_node(const char *path);

void va_new_context(cl_bool user_sync, cl_command_queue_properties queue_properties);
void va_close_context(void);

/* The last message that the context has reported. */
const char *va_last_report(void);

VASurfaceID va_new_surface(uint32_t fourcc, unsigned width, unsigned height);
int va_export(VASurfaceID surface); /* Its dma-buf. */
cl_mem va_plane_image(VASurfaceID surface, cl_uint plane, cl_mem_flags flags);
void va_acquire(cl_mem image);
void va_release(cl_mem image);

/* Copy a plane through the VA-API driver's own mapping. The host's rows have no gaps. */
void va_write_plane(VASurfaceID surface, unsigned plane, const void *rows, size_t row_bytes,
                    size_t row_count);
void va_read_plane(VASurfaceID surface, unsigned plane, void *rows, size_t row_bytes, size_t row_count);

/* What sharing with VA-API, GL and dma-buf has in common: objects over another API's memory, which commands
 * may use only between an acquire and a release. */
#pragma once

#include "runtime/memory/import.h"

/* The other API, and the errors that its extension specifies. */
struct sharing_api {
    struct sharing_class class;
    cl_int foreign_object;   /* An object of an acquire or a release does not come from this API. */
    cl_int already_acquired; /* CL_SUCCESS if a second acquire is harmless. */
    cl_int not_a_dma_buf;
    cl_int unreadable_modifier;

    /* Makes the API's earlier work on the objects end before OpenCL's starts. It runs on the application's
     * thread, after the checks. May be NULL. */
    cl_int (*synchronise)(cl_context context, cl_uint count, const cl_mem *objects);
};

/* What a shared object knows of its origin. Each API's own structure starts with this, zeroed but for
 * `sharing.class`, which points into its struct sharing_api. */
struct origin {
    struct sharing sharing;
    unsigned acquisitions;
    const void *last_acquirer; /* A queue; not held. */
    bool is_always_usable;     /* Commands need no acquire. `sharing.is_acquired` then starts true. */
};

static inline const struct sharing_api *api_of(const struct origin *origin)
{
    return (const struct sharing_api *)origin->sharing.class;
}

/* Where an object lies in a dma-buf. The descriptor stays the caller's. */
struct dma_buf_place {
    int fd;
    uint64_t offset;
    uint64_t modifier;                /* DRM's. It and the rest are only of an image. */
    size_t row_pitch, rows_per_layer; /* The latter for arrays and 3D images. */
};

/* What the application asks of a new object. */
struct shared_request {
    cl_context context;
    cl_mem_flags flags;
    const cl_mem_properties *properties; /* May be NULL. */
    struct origin *origin;               /* Taken over, also on failure. NULL when memory ran out. */
    struct dma_buf_place place;
};

/* The new object is not acquired. */
cl_mem shared_buffer_new(const struct shared_request *request, size_t size, cl_int *errcode_ret);
cl_mem shared_image_new(const struct shared_request *request, const cl_image_format *format,
                        const cl_image_desc *desc, cl_int *errcode_ret);

/* The caller has run enqueue_check and tested the context. A blocking release also waits for all earlier
 * commands of the queue, so that the other API may use the objects at once. */
cl_int enqueue_acquire(const struct enqueue *request, const struct sharing_api *api, cl_uint count,
                       const cl_mem *objects);
cl_int enqueue_release(const struct enqueue *request, const struct sharing_api *api, cl_uint count,
                       const cl_mem *objects);

/* False if the context has CL_CONTEXT_INTEROP_USER_SYNC. */
bool sharing_synchronises(cl_context context);

/* Whether the descriptor is of a DRM node of the device's GPU. */
bool sharing_is_same_gpu(cl_device_id device, int drm_fd);

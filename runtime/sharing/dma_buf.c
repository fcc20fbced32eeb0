/* Memory objects over a dma-buf. */
#include <drm_fourcc.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "runtime/sharing/sharing.h"

/* The others are compressed, or have tiles that only some of the chips know. */
static const struct {
    uint64_t modifier;
    enum gen_tiling tiling;
} tilings[] = {
    {DRM_FORMAT_MOD_LINEAR, GEN_LINEAR},
    {I915_FORMAT_MOD_X_TILED, GEN_TILED_X},
    {I915_FORMAT_MOD_Y_TILED, GEN_TILED_Y},
};

static cl_int find_tiling(const struct shared_request *request, enum gen_tiling *tiling)
{
    uint64_t modifier = request->place.modifier;

    for (size_t i = 0; i < ARRAY_SIZE(tilings); i++) {
        if (tilings[i].modifier == modifier) {
            *tiling = tilings[i].tiling;
            return CL_SUCCESS;
        }
    }

    char *vendor = drmGetFormatModifierVendor(modifier), *name = drmGetFormatModifierName(modifier);
    cl_int status = context_report(request->context, api_of(request->origin)->unreadable_modifier,
                                   "cannot read an image with the modifier %s %s (%#" PRIx64
                                   "): it must be linear, X-tiled or Y-tiled, without compression",
                                   vendor ? vendor : "unknown", name ? name : "unknown", modifier);
    free(vendor);
    free(name);
    return status;
}

/* On success the caller drops `import->bo`. On failure the origin is destroyed. */
static cl_int open_import(const struct shared_request *request, bool is_image, struct import *import)
{
    const struct dma_buf_place *place = &request->place;

    if (!request->origin)
        return CL_OUT_OF_HOST_MEMORY;
    *import = (struct import){.offset = place->offset,
                              .row_pitch = place->row_pitch,
                              .rows_per_layer = place->rows_per_layer,
                              .sharing = &request->origin->sharing};

    cl_int status = is_image ? find_tiling(request, &import->tiling) : CL_SUCCESS;
    if (!status)
        import->bo = bo_import(&request->context->device->node, place->fd);
    if (!status && !import->bo) {
        int error = errno;

        status = error == ENOMEM ? CL_OUT_OF_RESOURCES : api_of(request->origin)->not_a_dma_buf;
        context_report(request->context, status, "cannot import descriptor %d as a dma-buf: %s", place->fd,
                       strerror(error));
    }
    if (status)
        import->sharing->class->destroy(import->sharing);
    return status;
}

cl_mem shared_buffer_new(const struct shared_request *request, size_t size, cl_int *errcode_ret)
{
    struct import import;
    cl_int status = open_import(request, false, &import);

    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_mem buffer =
        buffer_import(request->context, request->properties, request->flags, size, &import, errcode_ret);
    bo_drop(import.bo);
    return buffer;
}

cl_mem shared_image_new(const struct shared_request *request, const cl_image_format *format,
                        const cl_image_desc *desc, cl_int *errcode_ret)
{
    struct import import;
    cl_int status = open_import(request, true, &import);

    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_mem image = image_import(request->context, request->properties, request->flags, format, desc, &import,
                                errcode_ret);
    bo_drop(import.bo);
    return image;
}

bool sharing_is_same_gpu(cl_device_id device, int drm_fd)
{
    drmDevicePtr ours = NULL, theirs = NULL;
    bool is_same = i915_claim(&device->node) && drmGetDevice2(device->node.fd, 0, &ours) == 0 &&
                   drmGetDevice2(drm_fd, 0, &theirs) == 0 && drmDevicesEqual(ours, theirs);

    drmFreeDevice(&ours);
    drmFreeDevice(&theirs);
    return is_same;
}

#include "runtime/i915/tiling.h"

#include <xf86drm.h>

enum gen_tiling bo_tiling(const struct bo *bo)
{
    struct drm_i915_gem_get_tiling query = {.handle = bo->handle};

    if (drmIoctl(bo->node->fd, DRM_IOCTL_I915_GEM_GET_TILING, &query) ||
        query.tiling_mode == I915_TILING_NONE)
        return GEN_LINEAR;
    return query.tiling_mode == I915_TILING_X ? GEN_TILED_X : GEN_TILED_Y;
}

#include "sim/units/errata.h"

#include "hw/formats.h"
#include "hw/state.h"
#include "sim/drivers.h"
#include "sim/host.h"
#include "sim/state_log.h"

static void check_layers(const uint32_t *state)
{
    unsigned type = gen_get(state, GEN_SURFACE_TYPE);
    unsigned tiling = gen_get(state, GEN_SURFACE_TILING);
    unsigned layer_rows = gen_get(state, GEN_SURFACE_LAYER_PITCH) * GEN_LAYER_PITCH_UNIT;

    if (type != GEN_SURFACE_3D) {
        driver_require(gen_get(state, GEN_SURFACE_IS_ARRAY) || !gen_get(state, GEN_SURFACE_LAST_Z),
                       DRIVER_BEIGNET, "a 1D or 2D surface with layers must be an array");
        return;
    }
    driver_require(!gen_get(state, GEN_SURFACE_IS_ARRAY), DRIVER_SHIPPED, "a 3D surface cannot be an array");
    if (tiling != GEN_LINEAR && !sim_options()->device->has_row_layouts)
        driver_require(layer_rows % gen_tile_height(tiling) == 0, DRIVER_BEIGNET,
                       "the slices of a tiled 3D surface must start on a tile");
}

static void check_gen7_yuv(const uint32_t *state, const struct gen_format *format)
{
    bool is_whole_fours = (gen_get(state, GEN_SURFACE_LAST_X) + 1) % 4 == 0 &&
                          (gen_get(state, GEN_SURFACE_LAST_Y) + 1) % 4 == 0;

    if (format->yuv_layout == GEN_YUV_PACKED)
        driver_require(gen_get(state, GEN_SURFACE_VERTICAL_ALIGNMENT) != GEN_SURFACE_ALIGN_4, 0,
                       "on this chip packed YUV cannot be aligned to 4 rows");
    if (format->yuv_layout == GEN_YUV_PLANAR)
        driver_require(is_whole_fours, DRIVER_SHIPPED,
                       "on this chip the sides of a planar surface are multiples of 4");
}

void errata_check_surface(const uint32_t *state)
{
    unsigned type = gen_get(state, GEN_SURFACE_TYPE);
    unsigned format = gen_get(state, GEN_SURFACE_FORMAT);
    bool may_blend_alpha =
        format == GEN_FORMAT_R32_FLOAT || format == GEN_FORMAT_RG32_FLOAT || format == GEN_FORMAT_RG8_UNORM;

    state_log("surface", state, GEN_SURFACE_DWORDS);
    if (type == GEN_SURFACE_BUFFER && format != GEN_FORMAT_RAW)
        driver_require(gen_buffer_elements(state) <= GEN_MAX_TYPED_ELEMENTS, DRIVER_SHIPPED,
                       "a buffer with a format cannot have more than 2^27 elements");
    if (type > GEN_SURFACE_3D)
        return;
    check_layers(state);
    if (sim_options()->device->has_gen7_layouts && gen_format_by_id(format))
        check_gen7_yuv(state, gen_format_by_id(format));
    if (may_blend_alpha && sim_options()->device->blends_missing_alpha)
        driver_require(gen_get(state, GEN_SURFACE_SWIZZLE(3)) == GEN_SWIZZLE_ONE, DRIVER_SHIPPED,
                       "this format's alpha is wrong at the border, unless the swizzle makes it one");
}

void errata_check_sampler(const uint32_t *state, const void *border)
{
    state_log("sampler", state, GEN_SAMPLER_DWORDS);
    state_log("border", border, GEN_BORDER_DWORDS);
    if (gen_get(state, GEN_SAMPLER_UNNORMALIZED))
        driver_require(!gen_get(state, GEN_SAMPLER_MIP_FILTER) && !gen_get(state, GEN_SAMPLER_LOD_RANGE),
                       DRIVER_SHIPPED, "a sampler for unnormalized coordinates cannot have mipmaps");
}

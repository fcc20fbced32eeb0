/* Surface formats, and how tiling lays a surface out in memory. */
#pragma once

#include "support/util.h"

enum gen_numeric { GEN_UNORM, GEN_SNORM, GEN_UINT, GEN_SINT, GEN_FLOAT, GEN_SRGB };

/* `channels` are in the order of memory. L is luminance, I is intensity. */
/* clang-format off */
/*    channels  bits  numeric  id */
#define GEN_FORMATS(X)           \
    X(RGBA,     32,   FLOAT,   0)   \
    X(RGBA,     32,   SINT,    1)   \
    X(RGBA,     32,   UINT,    2)   \
    X(RGBA,     16,   UNORM,   128) \
    X(RGBA,     16,   SNORM,   129) \
    X(RGBA,     16,   SINT,    130) \
    X(RGBA,     16,   UINT,    131) \
    X(RGBA,     16,   FLOAT,   132) \
    X(RG,       32,   FLOAT,   133) \
    X(RG,       32,   SINT,    134) \
    X(RG,       32,   UINT,    135) \
    X(BGRA,     8,    UNORM,   192) \
    X(BGRA,     8,    SRGB,    193) \
    X(RGBA,     8,    UNORM,   199) \
    X(RGBA,     8,    SRGB,    200) \
    X(RGBA,     8,    SNORM,   201) \
    X(RGBA,     8,    SINT,    202) \
    X(RGBA,     8,    UINT,    203) \
    X(RG,       16,   UNORM,   204) \
    X(RG,       16,   SNORM,   205) \
    X(RG,       16,   SINT,    206) \
    X(RG,       16,   UINT,    207) \
    X(RG,       16,   FLOAT,   208) \
    X(R,        32,   SINT,    214) \
    X(R,        32,   UINT,    215) \
    X(R,        32,   FLOAT,   216) \
    X(I,        32,   FLOAT,   227) \
    X(L,        32,   FLOAT,   228) \
    X(A,        32,   FLOAT,   229) \
    X(RG,       8,    UNORM,   262) \
    X(RG,       8,    SNORM,   263) \
    X(RG,       8,    SINT,    264) \
    X(RG,       8,    UINT,    265) \
    X(R,        16,   UNORM,   266) \
    X(R,        16,   SNORM,   267) \
    X(R,        16,   SINT,    268) \
    X(R,        16,   UINT,    269) \
    X(R,        16,   FLOAT,   270) \
    X(I,        16,   UNORM,   273) \
    X(L,        16,   UNORM,   274) \
    X(A,        16,   UNORM,   275) \
    X(I,        16,   FLOAT,   277) \
    X(L,        16,   FLOAT,   278) \
    X(A,        16,   FLOAT,   279) \
    X(R,        8,    UNORM,   320) \
    X(R,        8,    SNORM,   321) \
    X(R,        8,    SINT,    322) \
    X(R,        8,    UINT,    323) \
    X(A,        8,    UNORM,   324) \
    X(I,        8,    UNORM,   325) \
    X(L,        8,    UNORM,   326)

/* Only the sampler reads these, and it converts nothing: Y is green, U is blue and V is red. A packed format
 * has four bytes, in the order of its name, for two texels side by side. NV12 has a plane of Y, and below it a
 * plane with one U and V for each square of four texels. */
/*    name  layout  id */
#define GEN_YUV_FORMATS(X) \
    X(YUYV, PACKED, 386)   \
    X(VYUY, PACKED, 387)   \
    X(YVYU, PACKED, 399)   \
    X(UYVY, PACKED, 400)   \
    X(NV12, PLANAR, 421)

/* Such as GEN_FORMAT_RGBA8_UNORM. */
enum gen_format_id {
#define X(channels, bits, numeric, id) GEN_FORMAT_##channels##bits##_##numeric = (id),
    GEN_FORMATS(X)
#undef X
#define X(name, layout, id) GEN_FORMAT_##name = (id),
    GEN_YUV_FORMATS(X)
#undef X
    GEN_FORMAT_RAW = 511, /* A buffer for untyped, scattered and block messages. */
};
/* clang-format on */

enum gen_yuv_layout { GEN_NOT_YUV, GEN_YUV_PACKED, GEN_YUV_PLANAR };

struct gen_format {
    char channels[5];
    char yuv_name[5];
    uint8_t yuv_layout; /* enum gen_yuv_layout */
    uint8_t channel_count, channel_bytes, texel_bytes;
    uint8_t numeric; /* enum gen_numeric */
    uint16_t id;
};

const struct gen_format *gen_format_by_id(unsigned id); /* NULL for one that is not in the table. */

enum gen_tiling { GEN_LINEAR, GEN_TILED_X = 2, GEN_TILED_Y };

/* A tiled surface starts on a tile, its pitch is whole tiles, and its memory is whole rows of tiles. */
enum { GEN_TILE_BYTES = 4096 };

static inline unsigned gen_tile_width(enum gen_tiling tiling)
{
    return tiling == GEN_TILED_X ? 512 : 128;
}

static inline unsigned gen_tile_height(enum gen_tiling tiling)
{
    return GEN_TILE_BYTES / gen_tile_width(tiling);
}

/* A tile is columns of this many bytes, one after another. */
static inline unsigned gen_tile_column_width(enum gen_tiling tiling)
{
    return tiling == GEN_TILED_X ? gen_tile_width(tiling) : 16;
}

/* Where byte `x` of row `y` is. */
static inline uint64_t gen_tiled_offset(enum gen_tiling tiling, uint32_t pitch, uint32_t x, uint32_t y)
{
    if (tiling == GEN_LINEAR)
        return (uint64_t)y * pitch + x;

    uint32_t in_column = gen_tile_column_width(tiling) - 1, in_tile = gen_tile_height(tiling) - 1;
    return (uint64_t)(y & ~in_tile) * pitch + (x & ~in_column) * (in_tile + 1) +
           (y & in_tile) * (in_column + 1) + (x & in_column);
}

/* Where memory is swizzled, bit 6 of an address in a tile is flipped by bit 9, and in an X tile by bit 10
 * too. */
static inline uint64_t gen_swizzled_offset(enum gen_tiling tiling, uint64_t offset)
{
    uint64_t flips = offset >> 3 ^ (tiling == GEN_TILED_X ? offset >> 4 : 0);

    return tiling == GEN_LINEAR ? offset : offset ^ (flips & 1 << 6);
}

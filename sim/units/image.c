#include "sim/units/image.h"

#include <math.h>

#include "sim/eu/half.h"

enum { RED, GREEN, BLUE, ALPHA };

struct surface *message_image(const struct message *m, enum access access)
{
    struct surface *image = surface_find(m->thread, message_field(m, GEN_DESC_SURFACE), access);

    message_require(m, image->format, "needs a surface with a format");
    return image;
}

void image_arrange(const struct surface *image, position_planes coordinates)
{
    unsigned dimensions = image_dimensions(image);

    if (dimensions == 1) {
        memcpy(coordinates[2], coordinates[1], sizeof(*coordinates));
        memset(coordinates[1], 0, sizeof(*coordinates));
    }
    if (dimensions < IMAGE_AXES && !image->is_array)
        memset(coordinates[2], 0, sizeof(*coordinates));
}

static bool is_inside(const struct surface *image, uint32_t x, uint32_t y, uint32_t z)
{
    return x < image->extent[0] && y < image->extent[1] && z < image->extent[2];
}

/* From Gen9 the layers of a 1D array lie side by side, and those of the other types below one another. */
static inline uint64_t texel_offset(const struct surface *image, uint32_t x, uint32_t y, uint32_t z)
{
    uint32_t layer = (z + image->first_layer) * image->layer_pitch, size = image->format->texel_bytes;

    if (image->type == GEN_SURFACE_BUFFER)
        return (uint64_t)x * image->pitch;
    if (__builtin_expect(image->is_swizzled, false))
        return gen_swizzled_offset(image->tiling,
                                   gen_tiled_offset(image->tiling, image->pitch, x * size, layer + y));
    if (image->tiling == GEN_TILED_Y)
        return gen_tiled_offset(GEN_TILED_Y, image->pitch, x * size, layer + y);
    return image->is_one_row ? ((uint64_t)layer + x) * size
                             : gen_tiled_offset(image->tiling, image->pitch, x * size, layer + y);
}

uint8_t *image_texel_anywhere(const struct eu_thread *thread, struct surface *image, uint32_t x, uint32_t y,
                              uint32_t z)
{
    return surface_at(thread, image, texel_offset(image, x, y, z), image->format->texel_bytes);
}

uint8_t *image_texel(const struct eu_thread *thread, struct surface *image, uint32_t x, uint32_t y,
                     uint32_t z)
{
    return is_inside(image, x, y, z) ? image_texel_anywhere(thread, image, x, y, z) : NULL;
}

/* Neighbours share their U and V. How the sampler filters those is not written down: here each texel has a
 * copy of its own. */
static void gather_yuv(const struct eu_thread *thread, struct surface *image, uint32_t x, uint32_t y,
                       uint8_t yuv[3])
{
    const char *order = image->format->yuv_name;
    uint32_t left = x & ~1U;

    if (image->format->yuv_layout == GEN_YUV_PLANAR) {
        uint32_t row = image->chroma_row + y / 2;

        yuv[0] = *image_texel_anywhere(thread, image, x, y, 0);
        yuv[1] = *image_texel_anywhere(thread, image, left, row, 0);
        yuv[2] = *image_texel_anywhere(thread, image, left + 1, row, 0);
        return;
    }

    const uint8_t *pair = image_texel_anywhere(thread, image, left, y, 0);
    const char *luma = x == left ? strchr(order, 'Y') : strrchr(order, 'Y');
    yuv[0] = pair[luma - order];
    yuv[1] = pair[strchr(order, 'U') - order];
    yuv[2] = pair[strchr(order, 'V') - order];
}

__attribute__((flatten)) void texels_find(struct texels *texels, const struct eu_thread *thread,
                                          struct surface *image, uint32_t lanes, position_planes positions)
{
    uint32_t inside = 0;

    eu_foreach_lane (lane, lanes) {
        uint8_t *bytes =
            image_texel(thread, image, positions[0][lane], positions[1][lane], positions[2][lane]);

        texels->bytes[lane] = bytes;
        inside |= (uint32_t)(bytes != NULL) << lane;
    }
    if (image->format->yuv_layout) {
        eu_foreach_lane (lane, inside) {
            gather_yuv(thread, image, positions[0][lane], positions[1][lane], texels->gathered[lane]);
            texels->bytes[lane] = texels->gathered[lane];
        }
    }
    texels->format = image->format;
    texels->lanes = lanes;
    texels->inside = inside;
}

/* Luminance and intensity are kept as red. */
static unsigned colour_channel(char name)
{
    return name == 'G' ? GREEN : name == 'B' ? BLUE : name == 'A' ? ALPHA : RED;
}

static void fill(union channel plane[MESSAGE_LANES], uint32_t bits)
{
    for (unsigned lane = 0; lane < MESSAGE_LANES; lane++)
        plane[lane].bits = bits;
}

static uint32_t one(const struct gen_format *format)
{
    return is_integer_format(format) ? 1 : (union channel){.real = 1}.bits;
}

static int32_t largest_code(const struct gen_format *format)
{
    return low_mask(8 * format->channel_bytes -
                    (format->numeric == GEN_SINT || format->numeric == GEN_SNORM));
}

static double srgb_to_linear(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

/* For channels narrower than a dword. */
static void decode(const struct gen_format *format, unsigned channel, union channel plane[MESSAGE_LANES])
{
    int32_t sign = format->numeric == GEN_SINT || format->numeric == GEN_SNORM ? largest_code(format) + 1 : 0;
    float largest = largest_code(format);

    for (unsigned lane = 0; lane < MESSAGE_LANES; lane++)
        plane[lane].bits = (plane[lane].bits ^ sign) - sign;
    if (format->numeric == GEN_FLOAT) {
        for (unsigned lane = 0; lane < MESSAGE_LANES; lane++)
            plane[lane].real = half_to_float(plane[lane].bits);
    } else if (format->numeric == GEN_SRGB && channel != ALPHA) {
        for (unsigned lane = 0; lane < MESSAGE_LANES; lane++)
            plane[lane].real = srgb_to_linear(plane[lane].bits / (double)largest);
    } else if (!is_integer_format(format)) {
        for (unsigned lane = 0; lane < MESSAGE_LANES; lane++)
            plane[lane].real = MAX(-1, (int32_t)plane[lane].bits / largest);
    }
}

#define READ_CODES(type)                   \
    eu_foreach_lane (lane, texels->inside) \
    plane[lane].bits = ((const type *)texels->bytes[lane])[i]

void texels_read(const struct texels *texels, const union channel border[COLOUR_CHANNELS],
                 colour_planes colours)
{
    const struct gen_format *format = texels->format;
    char first = format->channels[0];

    for (unsigned channel = 0; channel < COLOUR_CHANNELS; channel++)
        fill(colours[channel], channel == ALPHA ? one(format) : 0);
    for (unsigned i = 0; i < format->channel_count; i++) {
        unsigned channel = colour_channel(format->channels[i]);
        union channel *plane = colours[channel];

        if (format->channel_bytes == sizeof(uint32_t))
            READ_CODES(uint32_t);
        else if (format->channel_bytes == sizeof(uint16_t))
            READ_CODES(uint16_t);
        else
            READ_CODES(uint8_t);
        if (format->channel_bytes < sizeof(uint32_t))
            decode(format, channel, plane);
        eu_foreach_lane (lane, texels->lanes & ~texels->inside)
            plane[lane] = border[channel];
    }
    if (first != 'I' && first != 'L')
        return;

    /* Luminance fills the colours, and intensity the alpha too. */
    unsigned last = first == 'I' ? ALPHA : BLUE;
    for (unsigned channel = GREEN; channel <= last; channel++)
        memcpy(colours[channel], colours[RED], sizeof(*colours));
}

/* For channels narrower than a dword. */
static uint32_t encode(const struct gen_format *format, union channel value)
{
    int32_t largest = largest_code(format);
    float lowest = format->numeric == GEN_SNORM ? -1 : 0;

    switch (format->numeric) {
    case GEN_UINT:
        return MIN(value.bits, (uint32_t)largest);
    case GEN_SINT:
        return MAX(-largest - 1, MIN((int32_t)value.bits, largest));
    case GEN_FLOAT:
        return half_from_float(value.real);
    default:
        return isnan(value.real) ? 0 : lrint((double)MAX(lowest, MIN(value.real, 1)) * largest);
    }
}

void texels_write(const struct texels *texels, colour_planes colours)
{
    const struct gen_format *format = texels->format;

    for (unsigned i = 0; i < format->channel_count; i++) {
        const union channel *plane = colours[colour_channel(format->channels[i])];

        eu_foreach_lane (lane, texels->inside) {
            if (format->channel_bytes == sizeof(uint32_t))
                ((uint32_t *)texels->bytes[lane])[i] = plane[lane].bits;
            else if (format->channel_bytes == sizeof(uint16_t))
                ((uint16_t *)texels->bytes[lane])[i] = encode(format, plane[lane]);
            else
                texels->bytes[lane][i] = encode(format, plane[lane]);
        }
    }
}

void image_respond(const struct message *m, const struct surface *image, colour_planes colours,
                   unsigned channels, uint32_t lanes, unsigned width)
{
    uint32_t *response = m->response;

    eu_foreach_lane (channel, channels) {
        unsigned source = image ? image->swizzle[channel] : GEN_SWIZZLE_RED + channel;
        union channel constant[MESSAGE_LANES];
        const union channel *plane = source >= GEN_SWIZZLE_RED ? colours[source - GEN_SWIZZLE_RED] : constant;

        if (plane == constant)
            fill(constant, source == GEN_SWIZZLE_ONE ? one(image->format) : 0);
        if (lanes == low_mask(MESSAGE_LANES))
            memcpy(response, plane, sizeof(constant));
        else
            eu_foreach_lane (lane, lanes)
                response[lane] = plane[lane].bits;
        response += width;
    }
}

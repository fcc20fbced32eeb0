#include "sim/units/image.h"

#include <math.h>

#include "sim/eu/number.h"

enum { RED, GREEN, BLUE, ALPHA };

struct surface *message_image(const struct message *m, enum access access)
{
    struct surface *image = surface_find(m->thread, message_field(m, GEN_DESC_SURFACE), access);

    message_require(m, image->format, "needs a surface with a format");
    return image;
}

void image_position(const struct surface *image, const uint32_t coordinates[3], int32_t position[3])
{
    unsigned dimensions = image_dimensions(image);

    position[0] = coordinates[0];
    position[1] = dimensions > 1 ? coordinates[1] : 0;
    position[2] = dimensions > 2 ? coordinates[2] : image->is_array ? coordinates[dimensions] : 0;
}

uint8_t *image_texel(const struct eu_thread *thread, struct surface *image, const int32_t position[3])
{
    uint32_t x = position[0], y = position[1], z = position[2], size = image->format->texel_bytes;

    if (x >= image->extent[0] || y >= image->extent[1] || z >= image->extent[2])
        return NULL;

    /* The layers of a 1D array lie side by side, and those of the other types below one another. */
    uint32_t layer = (z + image->first_layer) * image->layer_pitch;
    uint64_t offset = image_dimensions(image) == 1
                          ? ((uint64_t)layer + x) * size
                          : gen_tiled_offset(image->tiling, image->pitch, x * size, layer + y);
    return surface_at(thread, image, offset, size);
}

/* Luminance and intensity are kept as red. */
static unsigned colour_channel(char name)
{
    return name == 'G' ? GREEN : name == 'B' ? BLUE : name == 'A' ? ALPHA : RED;
}

static uint32_t float_bits(float value)
{
    return (union colour){.real = {value}}.bits[0];
}

static uint32_t one(const struct gen_format *format)
{
    return is_integer_format(format) ? 1 : float_bits(1);
}

static double srgb_to_linear(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static uint32_t decode(const struct gen_format *format, unsigned channel, uint32_t code)
{
    unsigned bits = 8 * format->channel_bytes;

    switch (format->numeric) {
    case GEN_UINT:
        return code;
    case GEN_SINT:
        return sign_extend(code, bits);
    case GEN_FLOAT:
        return bits == 32 ? code : float_bits(real_from_bits(GEN_HF, code));
    case GEN_SNORM:
        return float_bits(MAX(-1, (float)sign_extend(code, bits) / (int32_t)low_mask(bits - 1)));
    default:
        if (format->numeric == GEN_SRGB && channel != ALPHA)
            return float_bits(srgb_to_linear((double)code / low_mask(bits)));
        return float_bits((float)code / (int32_t)low_mask(bits));
    }
}

static uint32_t read_code(const uint8_t *bytes, unsigned size)
{
    return size == 4 ? *(const uint32_t *)bytes : size == 2 ? *(const uint16_t *)bytes : *bytes;
}

union colour texel_read(const struct gen_format *format, const uint8_t *texel, const union colour *border)
{
    union colour colour = {.bits[ALPHA] = one(format)};
    char first = format->channels[0];

    for (unsigned i = 0; i < format->channel_count; i++) {
        unsigned channel = colour_channel(format->channels[i]), size = format->channel_bytes;

        colour.bits[channel] =
            texel ? decode(format, channel, read_code(texel + i * size, size)) : border->bits[channel];
    }
    if (first == 'L' || first == 'I')
        colour.bits[GREEN] = colour.bits[BLUE] = colour.bits[RED];
    if (first == 'I')
        colour.bits[ALPHA] = colour.bits[RED];
    return colour;
}

static int32_t normalize(float value, float lowest, uint32_t largest_code)
{
    return isnan(value) ? 0 : lrint((double)MAX(lowest, MIN(value, 1)) * largest_code);
}

static uint32_t encode(const struct gen_format *format, const union colour *colour, unsigned channel)
{
    unsigned bits = 8 * format->channel_bytes;
    int64_t largest = low_mask(bits - (format->numeric == GEN_SINT || format->numeric == GEN_SNORM));

    switch (format->numeric) {
    case GEN_UINT:
        return MIN(colour->bits[channel], largest);
    case GEN_SINT:
        return MAX(-largest - 1, MIN((int32_t)colour->bits[channel], largest));
    case GEN_FLOAT:
        return bits == 32 ? colour->bits[channel] : real_to_bits(GEN_HF, colour->real[channel]);
    default:
        return normalize(colour->real[channel], format->numeric == GEN_SNORM ? -1 : 0, largest);
    }
}

void texel_write(const struct gen_format *format, uint8_t *texel, const union colour *colour)
{
    for (unsigned i = 0; i < format->channel_count; i++) {
        uint32_t code = encode(format, colour, colour_channel(format->channels[i]));

        memcpy(texel + i * format->channel_bytes, &code, format->channel_bytes);
    }
}

uint32_t image_swizzle(const struct surface *image, const union colour *colour, unsigned channel)
{
    unsigned source = image->swizzle[channel];

    return source >= GEN_SWIZZLE_RED ? colour->bits[source - GEN_SWIZZLE_RED]
           : source                  ? one(image->format)
                                     : 0;
}

/* Texels: where they are, and what their bytes mean. */
#pragma once

#include "sim/units/message.h"

/* Red, green, blue and alpha: integers for an integer format, floats for any other. */
union colour {
    uint32_t bits[COLOUR_CHANNELS];
    float real[COLOUR_CHANNELS];
};

/* The surface of a sampler, typed or media message. */
struct surface *message_image(const struct message *m, enum access access);

/* How many coordinates an image has, its array index aside. */
static inline unsigned image_dimensions(const struct surface *image)
{
    return image->type == GEN_SURFACE_BUFFER ? 1 : image->type - GEN_SURFACE_1D + 1;
}

static inline bool is_integer_format(const struct gen_format *format)
{
    return format->numeric == GEN_UINT || format->numeric == GEN_SINT;
}

/* A position is x, y and the slice or layer. This makes one of a message's u, v and r. */
void image_position(const struct surface *image, const uint32_t coordinates[3], int32_t position[3]);

uint8_t *image_texel(const struct eu_thread *thread, struct surface *image,
                     const int32_t position[3]); /* Or NULL. */

/* Without a texel the format's channels come from `border`. */
union colour texel_read(const struct gen_format *format, const uint8_t *texel, const union colour *border);
void texel_write(const struct gen_format *format, uint8_t *texel, const union colour *colour);

uint32_t image_swizzle(const struct surface *image, const union colour *colour, unsigned channel);

/* Texels: where they are, and what their bytes mean. Each function takes all the lanes of a message. */
#pragma once

#include "sim/units/message.h"

enum { IMAGE_AXES = 3 };

/* A channel of a colour: an integer for an integer format, a float for any other. */
union channel {
    uint32_t bits;
    float real;
};

/* Red, green, blue and alpha. */
typedef union channel colour_planes[COLOUR_CHANNELS][MESSAGE_LANES];

/* x, y, and the slice or layer. */
typedef uint32_t position_planes[IMAGE_AXES][MESSAGE_LANES];

struct texels {
    const struct gen_format *format;
    uint32_t lanes, inside; /* Those that take part, and those of them that are within the image. */
    uint8_t *bytes[MESSAGE_LANES];
    uint8_t gathered[MESSAGE_LANES][3]; /* Y, U and V, which lie apart in memory. */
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

/* Turns a message's integer u, v and r into a position, in place. */
void image_arrange(const struct surface *image, position_planes coordinates);

uint8_t *image_texel(const struct eu_thread *thread, struct surface *image, uint32_t x, uint32_t y,
                     uint32_t z); /* The same without the bounds. */
uint8_t *image_texel_anywhere(const struct eu_thread *thread, struct surface *image, uint32_t x, uint32_t y,
                              uint32_t z);
/* Or NULL. */
void texels_find(struct texels *texels, const struct eu_thread *thread, struct surface *image, uint32_t lanes,
                 position_planes positions);

/* Outside the image, the channels that the format has come from `border`. */
void texels_read(const struct texels *texels, const union channel border[COLOUR_CHANNELS],
                 colour_planes colours);
void texels_write(const struct texels *texels, colour_planes colours);

/* Answers with the chosen channels, each a plane of `width` lanes. NULL for `image` leaves out its swizzle.
 */
void image_respond(const struct message *m, const struct surface *image, colour_planes colours,
                   unsigned channels, uint32_t lanes, unsigned width);

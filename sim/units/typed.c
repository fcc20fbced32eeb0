/* The data port's messages for images. */
#include "sim/units/image.h"
#include "sim/units/lanes.h"

enum { TYPED_LANES = 8, COORDINATES = 3 };

static void move_texel(const struct message *m, struct surface *image, unsigned channels, unsigned addresses,
                       unsigned lane, bool is_write)
{
    uint32_t coordinates[COORDINATES + 1] = {0};
    int32_t position[COORDINATES];
    union colour colour = {0};

    for (unsigned i = 0; i < addresses; i++)
        coordinates[i] = m->payload[i * TYPED_LANES + lane];
    image_position(image, coordinates, position);

    uint8_t *texel = coordinates[COORDINATES] ? NULL : image_texel(m->thread, image, position);
    unsigned index = (is_write ? addresses * TYPED_LANES : 0) + lane;
    if (!is_write)
        colour = texel_read(image->format, texel, &colour);
    eu_foreach_lane (channel, channels) {
        if (is_write)
            colour.bits[channel] = m->payload[index];
        else
            m->response[index] = image_swizzle(image, &colour, channel);
        index += TYPED_LANES;
    }
    if (is_write && texel)
        texel_write(image->format, texel, &colour);
}

void data_typed(struct message *m, bool is_write)
{
    struct surface *image = message_image(m, data_access(is_write));
    unsigned slots = message_field(m, GEN_TYPED_SLOTS);
    unsigned channels = ~message_field(m, GEN_CHANNELS_OFF) & low_mask(COLOUR_CHANNELS);
    unsigned data_registers = __builtin_popcount(channels);
    unsigned addresses = m->payload_registers - (is_write ? data_registers : 0);
    uint32_t lanes = m->lanes & header_lanes(m) >> (slots == GEN_TYPED_HIGH_SLOTS ? TYPED_LANES : 0);

    message_require(m, slots == GEN_TYPED_LOW_SLOTS || slots == GEN_TYPED_HIGH_SLOTS, "is not SIMD8");
    message_require(m, addresses >= 1 && addresses <= COORDINATES + 1, "needs from one to four coordinates");
    message_require(m, image->format->numeric != GEN_SRGB, "cannot use an sRGB format");
    message_require(m, !is_write || data_registers >= image->format->channel_count, "writes part of a texel");
    message_expect(m, m->payload_registers, is_write ? 0 : data_registers);

    eu_suspend_rounding(m->thread);
    eu_foreach_lane (lane, lanes & low_mask(TYPED_LANES))
        move_texel(m, image, channels, addresses, lane, is_write);
    eu_resume_rounding(m->thread);
}

/* A read outside the image repeats its edge; a write there is dropped. */
static uint8_t *media_byte(const struct message *m, struct surface *image, int64_t x, int64_t y,
                           bool is_write)
{
    int64_t size = image->format->texel_bytes, within = x & (size - 1);
    int32_t position[COORDINATES] = {(x - within) / size, y, 0};

    for (unsigned axis = 0; axis < 2 && !is_write; axis++)
        position[axis] = MAX(0, MIN(position[axis], (int32_t)image->extent[axis] - 1));

    uint8_t *texel = image_texel(m->thread, image, position);
    return texel ? texel + within : NULL;
}

void data_media_block(struct message *m, bool is_write)
{
    struct surface *image = message_image(m, data_access(is_write));

    message_require(m, m->header, "needs a header");
    message_require(m, image->type == GEN_SURFACE_2D, "needs a 2D surface");

    int32_t left = gen_get(m->header, GEN_MEDIA_X), top = gen_get(m->header, GEN_MEDIA_Y);
    unsigned width = gen_get(m->header, GEN_MEDIA_LAST_COLUMN) + 1,
             height = gen_get(m->header, GEN_MEDIA_LAST_ROW) + 1;
    unsigned pitch = MAX(sizeof(uint32_t), 1u << log2_ceil(width));
    unsigned registers = is_write ? m->payload_registers : m->response_registers;
    uint8_t *data = is_write ? (uint8_t *)m->payload : (uint8_t *)m->response;

    message_require(m, pitch * height <= registers * GEN_GRF_BYTES, "has a block larger than its registers");
    message_require(m, !is_write || (left | width) % sizeof(uint32_t) == 0, "writes part of a dword");
    for (unsigned y = 0; y < height; y++) {
        for (unsigned x = 0; x < width; x++) {
            uint8_t *memory = media_byte(m, image, (int64_t)left + x, (int64_t)top + y, is_write);

            if (!is_write)
                data[y * pitch + x] = *memory;
            else if (memory)
                *memory = data[y * pitch + x];
        }
    }
}

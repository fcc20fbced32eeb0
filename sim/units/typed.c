/* The data port's messages for images. */
#include "sim/units/image.h"
#include "sim/units/lanes.h"

enum { TYPED_LANES = 8, MAX_COORDINATES = IMAGE_AXES + 1 };

/* The last coordinate is the level, of which there is only the first. */
static void find_texels(struct texels *texels, const struct message *m, struct surface *image,
                        unsigned coordinates, uint32_t lanes)
{
    position_planes positions = {0};

    for (unsigned axis = 0; axis < MIN(coordinates, IMAGE_AXES); axis++)
        memcpy(positions[axis], m->payload + axis * TYPED_LANES, GEN_GRF_BYTES);
    image_arrange(image, positions);
    for (unsigned lane = 0; lane < TYPED_LANES && coordinates == MAX_COORDINATES; lane++)
        if (m->payload[IMAGE_AXES * TYPED_LANES + lane])
            positions[0][lane] = UINT32_MAX;
    texels_find(texels, m->thread, image, lanes, positions);
}

static void write_texels(const struct texels *texels, const uint32_t *data, unsigned channels)
{
    colour_planes colours = {0};

    eu_foreach_lane (channel, channels) {
        memcpy(colours[channel], data, GEN_GRF_BYTES);
        data += TYPED_LANES;
    }
    texels_write(texels, colours);
}

static void read_texels(const struct texels *texels, const struct message *m, const struct surface *image,
                        unsigned channels)
{
    static const union channel zeros[COLOUR_CHANNELS];
    colour_planes colours;

    texels_read(texels, zeros, colours);
    image_respond(m, image, colours, channels, texels->lanes, TYPED_LANES);
}

void data_typed(struct message *m, bool is_write)
{
    struct surface *image = message_image(m, data_access(is_write));
    unsigned slots = message_field(m, GEN_TYPED_SLOTS);
    unsigned channels = ~message_field(m, GEN_CHANNELS_OFF) & low_mask(COLOUR_CHANNELS);
    unsigned data_registers = __builtin_popcount(channels);
    unsigned addresses = m->payload_registers - (is_write ? data_registers : 0);
    uint32_t lanes = m->lanes & header_lanes(m) >> (slots == GEN_TYPED_HIGH_SLOTS ? TYPED_LANES : 0);

    message_require(m, m->header || !sim_options()->device->needs_data_headers,
                    "needs a header on this chip");
    message_require(m, slots == GEN_TYPED_LOW_SLOTS || slots == GEN_TYPED_HIGH_SLOTS, "is not SIMD8");
    message_require(m, addresses >= 1 && addresses <= MAX_COORDINATES, "needs from one to four coordinates");
    message_require(m, image->format->numeric != GEN_SRGB, "cannot use an sRGB format");
    message_require(m, !image->format->yuv_layout, "cannot use a YUV format");
    message_require(m,
                    is_write || sim_options()->device->has_typed_reads || driver_is(DRIVER_MESA) ||
                        (image->format->channel_count == 1 && image->format->texel_bytes == sizeof(uint32_t)),
                    "reads a format that this chip can only write");
    message_require(m, !is_write || data_registers >= image->format->channel_count, "writes part of a texel");
    message_expect(m, m->payload_registers, is_write ? 0 : data_registers);

    struct texels texels;
    find_texels(&texels, m, image, addresses, lanes & low_mask(TYPED_LANES));
    eu_suspend_rounding(m->thread);
    if (is_write)
        write_texels(&texels, m->payload + addresses * TYPED_LANES, channels);
    else
        read_texels(&texels, m, image, channels);
    eu_resume_rounding(m->thread);
}

/* A read outside the image repeats its edge; a write there is dropped. */
static uint8_t *media_byte(const struct message *m, struct surface *image, int64_t x, int64_t y,
                           bool is_write)
{
    int64_t size = image->format->texel_bytes, within = x & (size - 1);
    int64_t column = (x - within) / size, rows = image->extent[1];

    /* To these messages the width of a surface counts dwords: Broxton's manual, volume 2c,
     * RENDER_SURFACE_STATE. */
    int64_t columns = div_round_up(image->extent[0] * sizeof(uint32_t), size);
    int64_t nearest_column = MAX(0, MIN(column, columns - 1)), nearest_row = MAX(0, MIN(y, rows - 1));
    if (is_write && (nearest_column != column || nearest_row != y))
        return NULL;
    return image_texel_anywhere(m->thread, image, nearest_column, nearest_row, 0) + within;
}

void data_media_block(struct message *m, bool is_write)
{
    struct surface *image = message_image(m, data_access(is_write));

    message_require(m, m->header, "needs a header");
    message_require(m, image->type == GEN_SURFACE_2D, "needs a 2D surface");

    uint32_t size_bits = gen_field_mask(GEN_MEDIA_LAST_COLUMN) | gen_field_mask(GEN_MEDIA_LAST_ROW);
    message_require(m, !(m->header[gen_field_dword(GEN_MEDIA_LAST_ROW)] & ~size_bits),
                    "has a header with a mask, a pitch or an offset, which are not modelled");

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

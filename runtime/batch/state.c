#include "runtime/batch/state.h"

#include <string.h>

#include "hw/gen7.h"

static struct surface_state new_surface(const struct gen_device *chip, enum gen_surface_type type,
                                        unsigned format, struct location start)
{
    struct surface_state surface = {.start = start};

    gen_set(surface.dwords, GEN_SURFACE_TYPE, type);
    gen_set(surface.dwords, GEN_SURFACE_FORMAT, format);
    gen_set(surface.dwords, GEN_SURFACE_MOCS, chip->cached_mocs);
    gen_set(surface.dwords, GEN_SURFACE_HORIZONTAL_ALIGNMENT, GEN_SURFACE_ALIGN_4);
    gen_set(surface.dwords, GEN_SURFACE_VERTICAL_ALIGNMENT, GEN_SURFACE_ALIGN_4);
    return surface;
}

/* Gen7's manual wants it tiled. The format is then Mesa's. */
static struct surface_state null_surface(const struct gen_device *chip, unsigned format)
{
    struct surface_state surface = new_surface(chip, GEN_SURFACE_NULL, format, (struct location){0});

    if (chip->has_gen7_layouts) {
        gen_set(surface.dwords, GEN_SURFACE_FORMAT, GEN_FORMAT_R32_UINT);
        gen_set(surface.dwords, GEN_SURFACE_TILING, GEN_TILED_Y);
    }
    return surface;
}

struct surface_state buffer_surface(const struct gen_device *chip, struct location start, uint64_t size)
{
    if (!size)
        return null_surface(chip, GEN_FORMAT_RAW);

    /* The hardware checks bounds by the dword. */
    struct surface_state surface = new_surface(chip, GEN_SURFACE_BUFFER, GEN_FORMAT_RAW, start);
    gen_set_buffer_elements(surface.dwords, align_up(size, sizeof(uint32_t)));
    return surface;
}

struct surface_state address_space_surface(const struct gen_device *chip)
{
    return buffer_surface(chip, (struct location){0}, UINT64_C(1) << chip->address_bits);
}

struct surface_state dwords_surface(const struct gen_device *chip, struct location start, uint64_t size)
{
    struct image_layout layout = {GEN_SURFACE_BUFFER, .format = gen_format_by_id(GEN_FORMAT_R32_UINT),
                                  .size = {div_round_up(size, sizeof(uint32_t))}};

    return size ? image_surface(chip, start, &layout) : null_surface(chip, GEN_FORMAT_R32_UINT);
}

/* The manual leaves a colour that the format lacks undefined. These are the choices of Intel's driver. */
static enum gen_swizzle colour_swizzle(const struct gen_format *format, unsigned colour)
{
    if (strchr(format->channels, "RGB"[colour]) || strchr(format->channels, 'I'))
        return GEN_SWIZZLE_RED + colour;
    return strchr(format->channels, 'L') ? GEN_SWIZZLE_RED : GEN_SWIZZLE_ZERO;
}

static void set_channels(const struct gen_device *chip, uint32_t *surface, const struct gen_format *format)
{
    enum { ALPHA = 3 };
    bool has_alpha = strpbrk(format->channels, "AI");
    bool needs_one = format->yuv_layout == GEN_YUV_PLANAR || (!has_alpha && chip->blends_missing_alpha);

    if (!chip->has_channel_selects)
        return;

    /* On Gen7 a colour that the format lacks is zero, and Beignet selects each as itself. */
    for (unsigned colour = 0; colour < ALPHA; colour++)
        gen_set(surface, GEN_SURFACE_SWIZZLE(colour),
                chip->has_gen7_layouts ? GEN_SWIZZLE_RED + colour : colour_swizzle(format, colour));
    gen_set(surface, GEN_SURFACE_SWIZZLE(ALPHA), needs_one ? GEN_SWIZZLE_ONE : GEN_SWIZZLE_ALPHA);
    gen_set(surface, GEN_SURFACE_KEEP_ALL_TAPS, has_alpha && chip->discards_taps);
}

/* In rows; but in texels for a 1D array that lies in one row. */
static uint32_t layer_pitch(const struct gen_device *chip, const struct image_layout *layout)
{
    if (layout->size[2] == 1 || (layout->type == GEN_SURFACE_3D && chip->has_row_layouts))
        return 0;
    if (layout->type == GEN_SURFACE_1D && !chip->has_row_layouts)
        return layout->row_pitch / layout->format->texel_bytes;
    return layout->rows_per_layer;
}

static void lay_out_as_beignet(uint32_t *surface, const struct image_layout *layout)
{
    enum { ALIGN_2 = 0, RENDER_CACHE_READS = GEN_BIT(0, 8) };

    gen_set(surface, GEN_SURFACE_VERTICAL_ALIGNMENT, ALIGN_2);
    gen_set(surface, RENDER_CACHE_READS, true);
    gen_set(surface, GEN7_SURFACE_PACKED_LAYERS, layout->is_array);
}

struct surface_state image_surface(const struct gen_device *chip, struct location start,
                                   const struct image_layout *layout)
{
    struct surface_state surface = new_surface(chip, layout->type, layout->format->id, start);
    uint32_t *dwords = surface.dwords;

    set_channels(chip, dwords, layout->format);
    if (layout->type == GEN_SURFACE_BUFFER) {
        gen_set_buffer_elements(dwords, layout->size[0]);
        gen_set(dwords, GEN_SURFACE_LAST_PITCH_BYTE, layout->format->texel_bytes - 1);
        return surface;
    }

    gen_set(dwords, GEN_SURFACE_TILING, layout->tiling);
    gen_set(dwords, GEN_SURFACE_IS_ARRAY, layout->is_array);
    gen_set(dwords, GEN_SURFACE_LAST_X, layout->size[0] - 1);
    gen_set(dwords, GEN_SURFACE_LAST_Y, layout->size[1] - 1);
    gen_set(dwords, GEN_SURFACE_LAST_Z, layout->size[2] - 1);
    gen_set(dwords, GEN_SURFACE_LAST_WRITABLE_Z, layout->size[2] - 1);
    gen_set(dwords, GEN_SURFACE_LAST_PITCH_BYTE, layout->row_pitch - 1);
    gen_set(dwords, GEN_SURFACE_LAYER_PITCH, layer_pitch(chip, layout) / GEN_LAYER_PITCH_UNIT);
    if (chip->has_gen7_layouts)
        lay_out_as_beignet(dwords, layout);
    if (layout->format->yuv_layout == GEN_YUV_PLANAR)
        gen_set(dwords, GEN_SURFACE_CHROMA_ROW, layout->chroma_row);
    return surface;
}

/* Media block messages take the width of a surface for a number of dwords, and know no wider texels. */
struct surface_state blocks_surface(const struct gen_device *chip, struct location start,
                                    const struct image_layout *layout)
{
    struct image_layout in_dwords = *layout;
    uint64_t dwords = div_round_up((uint64_t)layout->size[0] * layout->format->texel_bytes, sizeof(uint32_t));

    in_dwords.size[0] = MIN(dwords, gen_field_mask(GEN_SURFACE_LAST_X) + 1);
    if (layout->format->texel_bytes > sizeof(uint32_t))
        in_dwords.format = gen_format_by_id(GEN_FORMAT_R32_UINT);
    if (layout->format->yuv_layout == GEN_YUV_PLANAR) /* They reach only its luma. */
        in_dwords.format = gen_format_by_id(GEN_FORMAT_R8_UNORM);
    return image_surface(chip, start, &in_dwords);
}

/* Taps matter only to the sampler, and no shipped driver keeps them under this policy. */
void write_through_to_other_devices(const struct gen_device *chip, uint32_t *surface)
{
    gen_set(surface, GEN_SURFACE_MOCS, chip->shared_mocs);
    gen_set(surface, GEN_SURFACE_KEEP_ALL_TAPS, false);
}

static enum gen_wrap wrap_mode(uint32_t bits)
{
    /* OpenCL leaves repeating undefined for unnormalised coordinates, and the hardware forbids it. */
    bool may_repeat = bits & SAMPLER_NORMALIZED;

    switch (bits & SAMPLER_ADDRESS_MASK) {
    case SAMPLER_ADDRESS_CLAMP:
        return GEN_WRAP_BORDER;
    case SAMPLER_ADDRESS_REPEAT:
        return may_repeat ? GEN_WRAP_REPEAT : GEN_WRAP_CLAMP;
    case SAMPLER_ADDRESS_MIRRORED_REPEAT:
        return may_repeat ? GEN_WRAP_MIRROR : GEN_WRAP_CLAMP;
    default: /* Also without addressing: ffmpeg reads past the edge, and counts on what Intel's compiler does.
              */
        return GEN_WRAP_CLAMP;
    }
}

void write_sampler_state(uint32_t *state, uint32_t bits, uint32_t border_colour_offset)
{
    bool is_linear = bits & SAMPLER_FILTER_LINEAR;

    gen_set(state, GEN_SAMPLER_MIN_FILTER, is_linear ? GEN_FILTER_LINEAR : GEN_FILTER_NEAREST);
    gen_set(state, GEN_SAMPLER_MAG_FILTER, is_linear ? GEN_FILTER_LINEAR : GEN_FILTER_NEAREST);
    gen_set(state, GEN_SAMPLER_ROUND_ADDRESSES, is_linear ? UINT32_MAX : 0);
    gen_set(state, GEN_SAMPLER_LOD_PRECLAMP, GEN_PRECLAMP_OPENGL);
    gen_set(state, GEN_SAMPLER_BORDER, border_colour_offset);
    gen_set(state, GEN_SAMPLER_UNNORMALIZED, !(bits & SAMPLER_NORMALIZED));
    for (unsigned axis = 0; axis < 3; axis++)
        gen_set(state, GEN_SAMPLER_WRAP(axis), wrap_mode(bits));
}

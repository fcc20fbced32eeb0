/* PNG files, as `cruller run` reads and writes them. */
#include <png.h>
#include <stdio.h>

#include "utests/cli/cruller.h"

/* Large enough for all seven passes of interlacing. */
enum { SIDE = 9, PIXELS = SIDE * SIDE };

enum extra { PLAIN, GAMMA, SRGB, TRANSPARENCY };

static const struct kind {
    int colour_type, bits;
    bool is_interlaced;
    enum extra extra;
} kinds[] = {
    {PNG_COLOR_TYPE_RGBA, 16, true, PLAIN}, {PNG_COLOR_TYPE_RGBA, 8, false, GAMMA},
    {PNG_COLOR_TYPE_RGB, 16, false, SRGB},  {PNG_COLOR_TYPE_RGB, 8, true, TRANSPARENCY},
    {PNG_COLOR_TYPE_GA, 16, false, GAMMA},  {PNG_COLOR_TYPE_GRAY, 16, true, TRANSPARENCY},
    {PNG_COLOR_TYPE_GRAY, 2, false, GAMMA}, {PNG_COLOR_TYPE_PALETTE, 4, true, TRANSPARENCY},
};

static unsigned sample_of(const struct kind *kind, unsigned pixel, unsigned channel)
{
    return (pixel * 7919 + channel * 20011) & low_mask(kind->bits);
}

static uint8_t palette_entry(unsigned index, unsigned channel)
{
    return index * 13 + channel * 20;
}

/* Without a palette, the colour of pixel 1 is the transparent one. */
static void add_chunks(png_structp png, png_infop info, const struct kind *kind)
{
    png_color palette[16];
    png_byte alphas[16];
    png_color_16 key = {0, sample_of(kind, 1, 0), sample_of(kind, 1, 1), sample_of(kind, 1, 2),
                        sample_of(kind, 1, 0)};

    for (unsigned i = 0; i < 16; i++) {
        palette[i] = (png_color){palette_entry(i, 0), palette_entry(i, 1), palette_entry(i, 2)};
        alphas[i] = palette_entry(i, 3);
    }
    if (kind->colour_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 16);
        png_set_tRNS(png, info, alphas, 16, NULL);
    } else if (kind->extra == TRANSPARENCY) {
        png_set_tRNS(png, info, NULL, 0, &key);
    } else if (kind->extra == GAMMA) {
        png_set_gAMA(png, info, 1.0);
    } else if (kind->extra == SRGB) {
        png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    }
}

static void write_input(const struct kind *kind)
{
    write_text_file("k.cl", "kernel void k(global uchar *v) {}\n");

    FILE *file = fopen("in.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_byte samples[SIDE][SIDE * 8];
    png_bytep rows[SIDE];

    png_init_io(png, file);
    png_set_IHDR(png, info, SIDE, SIDE, kind->bits, kind->colour_type, kind->is_interlaced, 0, 0);
    add_chunks(png, info, kind);

    unsigned channels = png_get_channels(png, info);
    for (unsigned y = 0; y < SIDE; y++) {
        rows[y] = samples[y];
        for (unsigned i = 0; i < SIDE * channels; i++) {
            unsigned sample = sample_of(kind, y * SIDE + i / channels, i % channels);

            if (kind->bits == 16)
                png_save_uint_16(&samples[y][2 * i], sample);
            else
                samples[y][i] = sample;
        }
    }
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

static unsigned expected_rgba16(const struct kind *kind, unsigned pixel, unsigned channel)
{
    bool has_colour = kind->colour_type & PNG_COLOR_MASK_COLOR;
    unsigned scale = UINT16_MAX / low_mask(kind->bits);

    if (kind->colour_type == PNG_COLOR_TYPE_PALETTE)
        return palette_entry(sample_of(kind, pixel, 0), channel) * 257;
    if (channel < 3)
        return sample_of(kind, pixel, has_colour ? channel : 0) * scale;
    if (kind->colour_type & PNG_COLOR_MASK_ALPHA)
        return sample_of(kind, pixel, has_colour ? 3 : 1) * scale;
    return kind->extra == TRANSPARENCY && pixel == 1 ? 0 : UINT16_MAX;
}

static void assert_holds(const char *path, const struct kind *kind)
{
    uint16_t found[PIXELS][4];

    SUCCEEDS(CRULLER_RUN "k.cl type:ushort4,in:%s,out:raw", path);

    FILE *file = fopen("raw", "rb");
    ck_assert_uint_eq(fread(found, sizeof(found), 1, file), 1);
    fclose(file);
    for (unsigned i = 0; i < PIXELS * 4; i++)
        ck_assert_uint_eq(found[i / 4][i % 4], expected_rgba16(kind, i / 4, i % 4));
}

LOOP_TEST(samples_are_read_as_they_are_stored, ARRAY_SIZE(kinds))
{
    write_input(&kinds[_i]);
    assert_holds("in.png", &kinds[_i]);
}

static const char *const roomy_types[] = {"ushort4", "uint4", "float4"};

LOOP_TEST(sixteen_bits_pass_through_an_element_with_room, ARRAY_SIZE(roomy_types))
{
    write_input(&kinds[0]);
    SUCCEEDS(CRULLER_RUN "k.cl type:%s,in:in.png,out:out.png", roomy_types[_i]);
    assert_holds("out.png", &kinds[0]);
}

TEST(wide_integers_are_written_as_deep_as_they_were_read)
{
    write_text_file("copy.cl", "kernel void copy(global uint4 *to, global uint4 *from)\n"
                               "{ int i = get_global_id(1) * 9 + get_global_id(0); to[i] = from[i]; }\n");
    for (const struct kind *kind = kinds; kind < kinds + 2; kind++) {
        write_input(kind);
        SUCCEEDS(CRULLER_RUN "copy.cl out:out.png in:in.png");
        assert_holds("out.png", kind);
    }
}

TEST(a_narrower_element_rounds_and_takes_the_luma)
{
    write_input(&kinds[0]);

    /* The first pixel is 0, 20011, 40022, 60033. */
    ck_assert_contains(SUCCEEDS(CRULLER_RUN "k.cl type:uchar3,in:in.png,print"), "v:\n0 78 156 ");
    ck_assert_contains(SUCCEEDS(CRULLER_RUN "k.cl type:ushort2,in:in.png,print"), "v:\n17201 60033 ");
}

TEST(a_damaged_picture_is_refused)
{
    write_input(&kinds[0]);
    assert_fails(1, "cannot read 'cut.png': the file ends too soon",
                 "head -c 100 in.png >cut.png && " CRULLER_RUN "k.cl in:cut.png");
    assert_fails(1, "Not a PNG file", "cp k.cl text.png && " CRULLER_RUN "k.cl in:text.png");
}

/* The sampler, and the data port's messages for images. */
#include <string.h>

#include "utests/sim/rig.h"

/* u is lane * step + start, and v is fixed. The four channels go to r10 to r13. */
#define SAMPLE(step, start, v)                            \
    "mov (8|M0) r20.0<1>:f r2.0<8;8,1>:d\n"               \
    "mul (8|M0) r20.0<1>:f r20.0<8;8,1>:f " #step ":f\n"  \
    "add (8|M0) r20.0<1>:f r20.0<8;8,1>:f " #start ":f\n" \
    "mov (8|M0) r21.0<1>:f " #v ":f\n"                    \
    "send (8|M0) r10 r20 0x2 0x04438001"

#define AT_ROW(y) "mov (8|M0) r20.0<1>:d r2.0<8;8,1>:d\nmov (8|M0) r21.0<1>:d " #y ":w\n"
#define LOAD(y) AT_ROW(y) "send (8|M0) r10 r20 0x2 0x0443A001"
#define TYPED_WRITE(y) AT_ROW(y) "sends (8|M0) null r20 r30 0x10C 0x04035001\n"

static const struct {
    const char *code;
    enum gen_filter filter;
    enum gen_wrap wrap;
    float reds[8];
} cases[] = {
    {SAMPLE(0.25, -0.4, 0.1), GEN_FILTER_NEAREST, GEN_WRAP_CLAMP, {0, 0, 0, 1, 2, 3, 3, 3}},
    {SAMPLE(0.25, -0.4, 0.1), GEN_FILTER_NEAREST, GEN_WRAP_BORDER, {9, 9, 0, 1, 2, 3, 9, 9}},
    {SAMPLE(0.25, -0.4, 0.6), GEN_FILTER_NEAREST, GEN_WRAP_REPEAT, {6, 7, 4, 5, 6, 7, 4, 5}},
    {SAMPLE(0.25, -0.4, 0.1), GEN_FILTER_NEAREST, GEN_WRAP_MIRROR, {1, 0, 0, 1, 2, 3, 3, 2}},
    {SAMPLE(0.125, 0.0, 0.5), GEN_FILTER_LINEAR, GEN_WRAP_CLAMP, {2, 2, 2.5, 3, 3.5, 4, 4.5, 5}},
    {SAMPLE(0.125, 0.0, 0.25), GEN_FILTER_LINEAR, GEN_WRAP_REPEAT, {1.5, 0, 0.5, 1, 1.5, 2, 2.5, 3}},
    {LOAD(1), GEN_FILTER_NEAREST, GEN_WRAP_BORDER, {4, 5, 6, 7, 0, 0, 0, 0}},
};

LOOP_TEST(filters_and_wraps, ARRAY_SIZE(cases))
{
    static const float texels[] = {0, 1, 2, 3, 4, 5, 6, 7}, border = 9;

    rig_open();
    rig_image(GEN_SURFACE_2D, GEN_FORMAT_R32_FLOAT, 4, 2, 16);
    memcpy(rig.memory->image, texels, sizeof(texels));
    memcpy(rig.memory->border, &border, sizeof(border));
    gen_set(rig.memory->sampler, GEN_SAMPLER_BORDER, RIG_OFFSET(border));
    gen_set(rig.memory->sampler, GEN_SAMPLER_MIN_FILTER, cases[_i].filter);
    gen_set(rig.memory->sampler, GEN_SAMPLER_MAG_FILTER, cases[_i].filter);
    for (unsigned axis = 0; axis < 3; axis++)
        gen_set(rig.memory->sampler, GEN_SAMPLER_WRAP(axis), cases[_i].wrap);
    rig_run((struct launch){cases[_i].code});

    const float *channels = (const float *)rig.memory->data;
    for (unsigned lane = 0; lane < 8; lane++) {
        ck_assert_float_eq(channels[lane], cases[_i].reds[lane]);
        ck_assert(channels[8 + lane] == 0 && channels[24 + lane] == 1);
    }
}

static const struct {
    enum gen_format_id format;
    uint32_t texel, read[4];
} formats[] = {
    {GEN_FORMAT_RGBA8_UNORM, 0x00ff0040, {0x3e808081, 0, 0x3f800000, 0}},
    {GEN_FORMAT_BGRA8_UNORM, 0x004000ff, {0x3e808081, 0, 0x3f800000, 0}},
    {GEN_FORMAT_RG16_SNORM, 0x80012000, {0x3e800100, 0xbf800000, 0, 0x3f800000}},
    {GEN_FORMAT_RG16_FLOAT, 0xc0003400, {0x3e800000, 0xc0000000, 0, 0x3f800000}},
    {GEN_FORMAT_RG16_SINT, 0x80007fff, {0x7fff, 0xffff8000, 0, 1}},
    {GEN_FORMAT_RGBA8_UINT, 0x00ffffff, {0xff, 0xff, 0xff, 0}},
    {GEN_FORMAT_L32_FLOAT, 0x3e800000, {0x3e800000, 0x3e800000, 0x3e800000, 0x3f800000}},
};

/* The colour is (0.25, -2, 7, 0), whose bits are far out of range as integers. */
LOOP_TEST(converts_texels_in_a_tiled_image, ARRAY_SIZE(formats))
{
    enum { PITCH = 256, ROW = 33, COLUMN_5_ROW_33 = 2 * GEN_TILE_BYTES + 512 + 16 + 4 };

    rig_open();
    gen_set(rig_image(GEN_SURFACE_2D, formats[_i].format, 7, ROW + 1, PITCH), GEN_SURFACE_TILING,
            GEN_TILED_Y);
    rig_run((struct launch){"mov (8|M0) r30.0<1>:f 0.25:f\nmov (8|M0) r31.0<1>:f -2.0:f\n"
                            "mov (8|M0) r32.0<1>:f 7.0:f\nmov (8|M0) r33.0<1>:f 0.0:f\n" TYPED_WRITE(
                                33) "send (8|M0) r10 r20 0xC 0x04415001"});

    const uint32_t *texels = (const uint32_t *)(rig.memory->image + COLUMN_5_ROW_33);
    ck_assert_uint_eq(texels[0], formats[_i].texel);
    ck_assert_uint_eq(texels[2], 0);
    for (unsigned channel = 0; channel < 4; channel++)
        EXPECT_DATA(8 * channel + 5, formats[_i].read[channel]);
}

TEST(layers_of_an_array_are_rounded_and_clamped)
{
    rig_open();

    uint32_t *surface = rig_image(GEN_SURFACE_1D, GEN_FORMAT_R8_UINT, 8, 1, 8);
    gen_set(surface, GEN_SURFACE_IS_ARRAY, true);
    gen_set(surface, GEN_SURFACE_LAST_Z, 2);
    gen_set(surface, GEN_SURFACE_LAYER_PITCH, 16 / 4);
    for (unsigned layer = 0; layer < 3; layer++)
        rig.memory->image[16 * layer] = 10 + layer;
    rig_run(
        (struct launch){"mov (8|M0) r20.0<1>:f 0.0:f\nmov (8|M0) r21.0<1>:f r2.0<8;8,1>:d\n"
                        "mul (8|M0) r21.0<1>:f r21.0<8;8,1>:f 0.5:f\nsend (8|M0) r10 r20 0x2 0x04438001"});
    EXPECT_DATA(0, 10, 10, 11, 12, 12, 12, 12, 12);
}

TEST(a_media_block_repeats_the_edge)
{
    rig_open();
    rig_image(GEN_SURFACE_2D, GEN_FORMAT_R8_UINT, 1, 2, 4); /* One dword wide. */
    memcpy(rig.memory->image, "\1\2\3\4\5\6\7\10", 8);
    rig_run((struct launch){
        "mov (1|M0) r20.0<1>:d -2:w\nmov (1|M0) r20.1<1>:d 1:w\nmov (1|M0) r20.2<1>:d 0x10007:d\n"
        "send (8|M0) r10 r20 0xC 0x02190001"});
    EXPECT_DATA(0, 0x06050505, 0x08080807, 0x06050505, 0x08080807, 0);
}

static void sample_after_write(uint32_t first_flags, uint32_t second_flags)
{
    struct launch launch = {LOAD(0) "\n" TYPED_WRITE(0), .keeps_data = true};

    rig_open();
    rig_image(GEN_SURFACE_2D, GEN_FORMAT_R8_UINT, 8, 1, 8);
    rig_walker(launch);
    rig_pipe_control(GEN_PIPE_CS_STALL | first_flags);
    rig_pipe_control(GEN_PIPE_CS_STALL | second_flags);
    rig_run(launch);
}

TEST(sampling_what_was_written_needs_a_flush_and_then_an_invalidation)
{
    EXPECT_STOP("written earlier in the batch", sample_after_write(GEN_PIPE_FLUSH_DATA, 0));
    EXPECT_STOP("written earlier in the batch", sample_after_write(0, GEN_PIPE_INVALIDATE_TEXTURES));
    sample_after_write(GEN_PIPE_FLUSH_DATA, GEN_PIPE_INVALIDATE_TEXTURES);
    ck_assert_uint_eq(rig.memory->image[0], UINT8_MAX);
}

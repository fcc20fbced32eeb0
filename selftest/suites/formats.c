/* Every format of texel, read and written in an image of several tiles; and rows read and written as blocks.
 */
#include "selftest/suites/texels.h"

enum { WIDTH = 136, HEIGHT = 36, TEXELS = WIDTH * HEIGHT, VISITS = 4 * ITEMS, STEP = 19 };

static const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, WIDTH, .image_height = HEIGHT};
static const size_t region[3] = {WIDTH, HEIGHT, 1};

static cl_kernel texel_kernel(const char *parameters, const char *statement)
{
    return build_kernel("kernel void test(%s, read_only image2d_t in)\n{\n"
                        "    int id = get_global_id(0);\n"
                        "    int2 at = (int2)(id * %d %% %d, id * %d / %d);\n"
                        "    %s;\n}\n",
                        parameters, STEP, WIDTH, STEP, WIDTH, statement);
}

static void test_read(const struct gen_format *format)
{
    struct array *texels = random_texels(format, TEXELS),
                 *out = random_array(colour_type(format), 4 * VISITS);
    cl_kernel kernel =
        texel_kernel(arena_printf(&case_arena, "global %s4 *out", out->type->name),
                     arena_printf(&case_arena, "out[id] = read_image%s(in, at)", colour_suffix(format)));
    union lane colour[4];

    set_arguments(kernel, HANDLES(buffer_of(out), image_of(texels, format, CL_MEM_READ_ONLY, shape)));
    launch(kernel, VISITS, ITEMS);
    for (int id = 0; id < VISITS; id++) {
        read_texel(format, texels, id * STEP, colour);
        for (int i = 0; i < 4; i++)
            set_element(out, 4 * id + i, colour[i]);
    }

    /* The specification allows 1.5 ulp, and for sRGB half a step before the curve, which is steeper than 2.
     */
    out->relative_error = 2 * 0x1p-23;
    out->absolute_error = format->numeric == GEN_SRGB ? 1.2 / 255 : 0;
    expect(out);
}

static void test_write(const struct gen_format *format)
{
    struct array *in = random_texels(format, TEXELS), *out = random_texels(format, TEXELS);
    cl_kernel kernel = texel_kernel(
        "write_only image2d_t out",
        arena_printf(&case_arena, "write_image%1$s(out, at, read_image%1$s(in, at))", colour_suffix(format)));

    set_arguments(kernel, HANDLES(image_of(out, format, CL_MEM_WRITE_ONLY, shape),
                                  image_of(in, format, CL_MEM_READ_ONLY, shape)));
    launch(kernel, VISITS, ITEMS);
    for (size_t id = 0; id < VISITS; id++)
        memcpy(out->bytes + id * STEP * format->texel_bytes, in->bytes + id * STEP * format->texel_bytes,
               format->texel_bytes);
    expect_image(out, region);
}

/* Each sub-group takes two rows, from a column of 4 bytes on. They go to a buffer and to a second image. */
static void test_rows(const struct gen_format *format, const char *suffix, unsigned width)
{
    struct array *in = random_texels(format, TEXELS), *out = random_texels(format, TEXELS);
    struct array *values = random_array(in->type, 2 * ITEMS);

    RUN(build_kernel(
            "__attribute__((intel_reqd_sub_group_size(%u)))\n"
            "kernel void test(global %s2 *values, write_only image2d_t out, read_only image2d_t in)\n{\n"
            "    int2 at = (int2)(4, 2 * get_sub_group_id());\n"
            "    %s2 rows = intel_sub_group_block_read%s2(in, at);\n"
            "    values[get_global_id(0)] = rows;\n"
            "    intel_sub_group_block_write%s2(out, at, rows);\n}\n",
            width, in->type->name, in->type->name, suffix, suffix),
        buffer_of(values), image_of(out, format, CL_MEM_WRITE_ONLY, shape),
        image_of(in, format, CL_MEM_READ_ONLY, shape));
    for (unsigned i = 0; i < values->count; i++) {
        unsigned id = i / 2, index = (id / width * 2 + i % 2) * WIDTH + 4 / format->texel_bytes + id % width;

        set_element(values, i, element(in, index));
        set_element(out, index, element(in, index));
    }
    expect(values);
    expect_image(out, region);
}

static void walk(void)
{
#define X(channels, bits, numeric, id) {#channels #bits "_" #numeric, id},
    static const struct {
        const char *name;
        unsigned id;
    } formats[] = {GEN_FORMATS(X)},
#undef X
      rows[] = {{"_uc", GEN_FORMAT_R8_UINT}, {"_us", GEN_FORMAT_R16_UINT}, {"", GEN_FORMAT_R32_UINT}};

    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        const struct gen_format *format = gen_format_by_id(formats[i].id);
        bool is_writable = strchr(format->channels, 'R') && format->numeric != GEN_SRGB;

        if (begin_case(ANY_WIDTH, "%s/read", formats[i].name))
            test_read(format);
        if (is_writable && begin_case(ANY_WIDTH, "%s/write", formats[i].name))
            test_write(format);
    }
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        const struct gen_format *format = gen_format_by_id(rows[i].id);

        foreach_width (width)
            if (begin_case(ANY_WIDTH, "rows/%s/simd%u", channel_type(format)->name, width))
                test_rows(format, rows[i].name, width);
    }
}

const struct suite formats_suite = {"formats", .walk = walk};

#include "selftest/suites/texels.h"

#include <math.h>

const struct type *channel_type(const struct gen_format *format)
{
    bool is_signed = format->numeric == GEN_SNORM || format->numeric == GEN_SINT;

    return number_type(format->numeric == GEN_FLOAT ? REAL
                       : is_signed                  ? SIGNED
                                                    : UNSIGNED,
                       8 * format->channel_bytes, 1);
}

const struct type *colour_type(const struct gen_format *format)
{
    return format->numeric == GEN_SINT ? INT : format->numeric == GEN_UINT ? UINT : FLOAT;
}

const char *colour_suffix(const struct gen_format *format)
{
    return format->numeric == GEN_SINT ? "i" : format->numeric == GEN_UINT ? "ui" : "f";
}

struct array *random_texels(const struct gen_format *format, size_t count)
{
    struct array *texels = random_array(channel_type(format), count * format->channel_count);

    for (size_t i = 0; i < texels->count; i++) {
        if (format->numeric == GEN_FLOAT)
            set_real(texels, i, random_between(0.001, 1));
        else if (format->numeric == GEN_SNORM) /* Two numbers mean -1. */
            set_element(texels, i, (union lane){element(texels, i).bits | 1});
    }
    return texels;
}

static union lane read_channel(const struct gen_format *format, union lane stored, bool is_alpha)
{
    if (format->numeric == GEN_FLOAT || is_integer(colour_type(format)))
        return stored;

    double real =
        (double)stored.integer / (double)low_mask(8 * format->channel_bytes - (format->numeric == GEN_SNORM));
    if (format->numeric == GEN_SRGB && !is_alpha)
        real = real <= 0.04045 ? real / 12.92 : pow((real + 0.055) / 1.055, 2.4);
    return (union lane){.real = real};
}

void read_texel(const struct gen_format *format, const struct array *texels, int index, union lane colour[4])
{
    memset(colour, 0, 4 * sizeof(*colour));
    colour[3] = is_integer(colour_type(format)) ? (union lane){1} : (union lane){.real = 1};
    for (unsigned i = 0; i < format->channel_count; i++) {
        char name = format->channels[i];
        union lane value = {0};

        if (index >= 0)
            value = read_channel(format, element(texels, index * format->channel_count + i), name == 'A');
        for (unsigned k = 0; k < 4; k++)
            if (name == "RGBA"[k] || name == 'I' || (name == 'L' && k < 3))
                colour[k] = value;
    }
}

static cl_image_format opencl_format(const struct gen_format *format)
{
    static const struct {
        const char *channels;
        cl_channel_order plain, srgb;
    } orders[] = {{"RGBA", CL_RGBA, CL_sRGBA}, {"BGRA", CL_BGRA, CL_sBGRA}, {"RG", .plain = CL_RG},
                  {"R", .plain = CL_R},        {"A", .plain = CL_A},        {"I", .plain = CL_INTENSITY},
                  {"L", .plain = CL_LUMINANCE}};
    static const cl_channel_type types[][3] = {
        [GEN_UNORM] = {CL_UNORM_INT8, CL_UNORM_INT16},
        [GEN_SNORM] = {CL_SNORM_INT8, CL_SNORM_INT16},
        [GEN_UINT] = {CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32},
        [GEN_SINT] = {CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32},
        [GEN_FLOAT] = {0, CL_HALF_FLOAT, CL_FLOAT},
        [GEN_SRGB] = {CL_UNORM_INT8},
    };
    cl_image_format found = {0, types[format->numeric][log2_floor(format->channel_bytes)]};

    for (size_t i = 0; i < ARRAY_SIZE(orders); i++)
        if (strcmp(orders[i].channels, format->channels) == 0)
            found.image_channel_order = format->numeric == GEN_SRGB ? orders[i].srgb : orders[i].plain;
    return found;
}

cl_mem image_of(struct array *texels, const struct gen_format *format, cl_mem_flags flags,
                cl_image_desc shape)
{
    cl_image_format named = opencl_format(format);

    texels->buffer =
        keep_memory(CREATE(clCreateImage, gpu.context, shape.buffer ? flags : flags | CL_MEM_COPY_HOST_PTR,
                           &named, &shape, shape.buffer ? NULL : texels->bytes));
    return texels->buffer;
}

void expect_image(const struct array *texels, const size_t region[3])
{
    uint8_t *got = arena_alloc(&case_arena, texels->count * texels->type->size);

    CALL(clEnqueueReadImage, gpu.queue, texels->buffer, CL_TRUE, (size_t[3]){0}, region, 0, 0, got, 0, NULL,
         NULL);
    expect_bytes(texels, got);
}

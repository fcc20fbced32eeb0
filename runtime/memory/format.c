#include "runtime/memory/format.h"

#include <CL/cl_ext.h>
#include <math.h>
#include <string.h>

#include "runtime/memory/memory.h"

#define UNWRITTEN (CL_MEM_READ_ONLY | CL_MEM_NO_ACCESS_INTEL)

static const struct order {
    cl_channel_order name;
    const char *channels;
    bool is_writable, is_srgb;
} orders[] = {
    {CL_RGBA, "RGBA", .is_writable = true}, {CL_BGRA, "BGRA", .is_writable = true},
    {CL_R, "R", .is_writable = true},       {CL_RG, "RG", .is_writable = true},
    {CL_DEPTH, "R", .is_writable = true},   {CL_A, .channels = "A"},
    {CL_INTENSITY, .channels = "I"},        {CL_LUMINANCE, .channels = "L"},
    {CL_sRGBA, "RGBA", .is_srgb = true},    {CL_sBGRA, "BGRA", .is_srgb = true},
};

static const struct channel_type {
    cl_channel_type name;
    enum gen_numeric numeric;
    unsigned bytes;
} channel_types[] = {
    {CL_UNORM_INT8, GEN_UNORM, 1},    {CL_UNORM_INT16, GEN_UNORM, 2},  {CL_SNORM_INT8, GEN_SNORM, 1},
    {CL_SNORM_INT16, GEN_SNORM, 2},   {CL_SIGNED_INT8, GEN_SINT, 1},   {CL_SIGNED_INT16, GEN_SINT, 2},
    {CL_SIGNED_INT32, GEN_SINT, 4},   {CL_UNSIGNED_INT8, GEN_UINT, 1}, {CL_UNSIGNED_INT16, GEN_UINT, 2},
    {CL_UNSIGNED_INT32, GEN_UINT, 4}, {CL_HALF_FLOAT, GEN_FLOAT, 2},   {CL_FLOAT, GEN_FLOAT, 4},
};

/* Their type is CL_UNORM_INT8. */
static const struct {
    cl_channel_order order;
    enum gen_format_id id;
} yuv_formats[] = {
#define X(name, layout, id) {CL_##name##_INTEL, GEN_FORMAT_##name},
    GEN_YUV_FORMATS(X)
#undef X
};

const struct gen_format *format_yuv(const cl_image_format *format)
{
    for (size_t i = 0; platform_chip()->has_yuv_formats && i < ARRAY_SIZE(yuv_formats); i++)
        if (yuv_formats[i].order == format->image_channel_order &&
            format->image_channel_data_type == CL_UNORM_INT8)
            return gen_format_by_id(yuv_formats[i].id);
    return NULL;
}

static bool is_allowed(const struct order *order, const struct channel_type *type, cl_mem_flags flags,
                       cl_mem_object_type image_type)
{
    if (flags & CL_MEM_KERNEL_READ_AND_WRITE && !device_has("__opencl_c_read_write_images"))
        return false;
    if (order->name == CL_DEPTH)
        return device_has("cl_khr_depth_images") &&
               (type->name == CL_UNORM_INT16 || type->name == CL_FLOAT) &&
               (image_type == CL_MEM_OBJECT_IMAGE2D || image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY);

    /* The data port writes just one of the formats that have only alpha. */
    bool is_writable = order->is_writable || (order->name == CL_A && type->name == CL_UNORM_INT8);
    return (is_writable || flags & UNWRITTEN) && (!order->is_srgb || type->numeric == GEN_UNORM);
}

static const struct gen_format *surface_format(const struct order *order, const struct channel_type *type,
                                               cl_mem_flags flags, cl_mem_object_type image_type)
{
#define X(channels, bits, numeric, id) id,
    static const uint16_t ids[] = {GEN_FORMATS(X)};
#undef X

    if (!is_allowed(order, type, flags, image_type))
        return NULL;
    for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
        const struct gen_format *format = gen_format_by_id(ids[i]);

        if (format->numeric == (order->is_srgb ? GEN_SRGB : type->numeric) &&
            format->channel_bytes == type->bytes && strcmp(format->channels, order->channels) == 0)
            return format;
    }
    return NULL;
}

static bool is_defined_by_opencl(const cl_image_format *format)
{
    cl_channel_order order = format->image_channel_order;
    cl_channel_type type = format->image_channel_data_type;
    bool is_packed = type >= CL_UNORM_SHORT_565 && type <= CL_UNORM_INT_101010;

    return order >= CL_R && order <= CL_ABGR && type >= CL_SNORM_INT8 && type <= CL_UNORM_INT_101010_2 &&
           is_packed == (order == CL_RGB || order == CL_RGBx);
}

cl_int format_find(const cl_image_format *format, cl_mem_flags flags, cl_mem_object_type image_type,
                   const struct gen_format **found)
{
    *found = format && image_type == CL_MEM_OBJECT_IMAGE2D ? format_yuv(format) : NULL;
    if (*found)
        return CL_SUCCESS;
    if (!format || !is_defined_by_opencl(format))
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    for (size_t i = 0; i < ARRAY_SIZE(orders); i++)
        for (size_t j = 0; j < ARRAY_SIZE(channel_types); j++)
            if (orders[i].name == format->image_channel_order &&
                channel_types[j].name == format->image_channel_data_type)
                *found = surface_format(&orders[i], &channel_types[j], flags, image_type);
    return *found ? CL_SUCCESS : CL_IMAGE_FORMAT_NOT_SUPPORTED;
}

struct listing {
    cl_image_format *formats; /* May be NULL. */
    cl_uint capacity, count;
};

static void list(struct listing *listing, cl_channel_order order, cl_channel_type type)
{
    if (listing->formats && listing->count < listing->capacity)
        listing->formats[listing->count] = (cl_image_format){order, type};
    listing->count++;
}

static bool lists_yuv(const struct gen_format *format, cl_mem_flags flags, cl_mem_object_type image_type)
{
    if (!platform_chip()->has_yuv_formats || image_type != CL_MEM_OBJECT_IMAGE2D ||
        flags & CL_MEM_KERNEL_READ_AND_WRITE)
        return false;
    return flags & (format->yuv_layout == GEN_YUV_PLANAR ? UNWRITTEN : CL_MEM_READ_ONLY);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type image_type,
                                  cl_uint num_entries, cl_image_format *image_formats,
                                  cl_uint *num_image_formats)
{
    struct listing listing = {image_formats, .capacity = num_entries};

    if (!object_is(context, &context_class))
        return CL_INVALID_CONTEXT;
    if (image_type < CL_MEM_OBJECT_IMAGE2D || image_type > CL_MEM_OBJECT_IMAGE1D_BUFFER ||
        (image_formats && !num_entries))
        return failure(CL_INVALID_VALUE, "the image type is unknown, or the list has no room");

    for (size_t i = 0; i < ARRAY_SIZE(orders); i++)
        for (size_t j = 0; j < ARRAY_SIZE(channel_types); j++)
            if (surface_format(&orders[i], &channel_types[j], flags, image_type))
                list(&listing, orders[i].name, channel_types[j].name);
    for (size_t i = 0; i < ARRAY_SIZE(yuv_formats); i++)
        if (lists_yuv(gen_format_by_id(yuv_formats[i].id), flags, image_type))
            list(&listing, yuv_formats[i].order, CL_UNORM_INT8);
    if (num_image_formats)
        *num_image_formats = listing.count;
    return CL_SUCCESS;
}

union component {
    float real;
    int32_t integer;
    uint32_t bits;
};

static uint32_t half_bits(float value)
{
    return (union {
               _Float16 half;
               uint16_t bits;
           }){.half = (_Float16)value}
        .bits;
}

static int64_t normalise(float value, float lowest, int64_t scale)
{
    return isnan(value) ? 0 : lrintf(fminf(fmaxf(value, lowest), 1) * scale);
}

static float encode_srgb(float linear)
{
    return linear < 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

static uint32_t convert(const struct gen_format *format, char channel, union component value)
{
    int64_t largest = low_mask(8 * format->channel_bytes), largest_signed = largest / 2;

    switch (format->numeric) {
    case GEN_UNORM:
        return normalise(value.real, 0, largest);
    case GEN_SRGB:
        return normalise(channel == 'A' ? value.real : encode_srgb(value.real), 0, largest);
    case GEN_SNORM:
        return normalise(value.real, -1, largest_signed);
    case GEN_UINT:
        return MIN(value.bits, largest);
    case GEN_SINT:
        return MAX(MIN(value.integer, largest_signed), -largest_signed - 1);
    default:
        return format->channel_bytes == sizeof(float) ? value.bits : half_bits(value.real);
    }
}

/* Intensity and luminance come from red. The colour of a depth image is a single float. */
static unsigned component_of(char channel)
{
    switch (channel) {
    case 'G':
    case 'Y':
        return 1;
    case 'B':
    case 'U':
        return 2;
    case 'A':
        return 3;
    default:
        return 0;
    }
}

size_t format_pack(const struct gen_format *format, const void *colour, uint8_t pattern[MAX_TEXEL_BYTES])
{
    const char *channels = format->yuv_layout == GEN_YUV_PACKED ? format->yuv_name : format->channels;
    size_t size = 0;

    for (const char *channel = channels; *channel; channel++) {
        union component value;

        memcpy(&value, (const char *)colour + component_of(*channel) * sizeof(value), sizeof(value));

        uint32_t bits = convert(format, *channel, value);
        memcpy(pattern + size, &bits, format->channel_bytes);
        size += format->channel_bytes;
    }
    return size;
}

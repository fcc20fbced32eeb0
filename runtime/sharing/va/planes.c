#include "runtime/sharing/va/planes.h"

#include <CL/cl_ext.h>
#include <CL/cl_va_api_media_sharing_intel.h>

enum { MAX_PLANES = 3 };

struct plane_format {
    cl_channel_order order; /* Zero for a plane that is absent. */
    cl_channel_type type;
    uint8_t pixels_across, pixels_down; /* That a texel stands for. */
};

/* clang-format off */
#define WHOLE(order, bits) {order, CL_UNORM_INT##bits, 1, 1}
#define PAIRS(order, bits) {order, CL_UNORM_INT##bits, 2, 1}
#define SQUARES(order, bits) {order, CL_UNORM_INT##bits, 2, 2}

/* CL_RGBA gives the channels in the order of memory, whatever they mean, as under Intel's driver. */
static const struct surface_format {
    uint32_t fourcc;
    struct plane_format planes[MAX_PLANES];
} formats[] = {
    {VA_FOURCC_NV12, {WHOLE(CL_R, 8), SQUARES(CL_RG, 8)}},
    {VA_FOURCC_P010, {WHOLE(CL_R, 16), SQUARES(CL_RG, 16)}},
    {VA_FOURCC_P012, {WHOLE(CL_R, 16), SQUARES(CL_RG, 16)}},
    {VA_FOURCC_P016, {WHOLE(CL_R, 16), SQUARES(CL_RG, 16)}},
    {VA_FOURCC_YUY2, {WHOLE(CL_YUYV_INTEL, 8)}},
    {VA_FOURCC_UYVY, {WHOLE(CL_UYVY_INTEL, 8)}},
    {VA_FOURCC_Y210, {PAIRS(CL_RGBA, 16)}},
    {VA_FOURCC_Y216, {PAIRS(CL_RGBA, 16)}},
    {VA_FOURCC_AYUV, {WHOLE(CL_RGBA, 8)}},
    {VA_FOURCC_ARGB, {WHOLE(CL_RGBA, 8)}},
    {VA_FOURCC_XRGB, {WHOLE(CL_RGBA, 8)}},
    {VA_FOURCC_ABGR, {WHOLE(CL_RGBA, 8)}},
    {VA_FOURCC_XBGR, {WHOLE(CL_RGBA, 8)}},
    {VA_FOURCC_RGBA, {WHOLE(CL_RGBA, 8)}},
    {VA_FOURCC_RGBX, {WHOLE(CL_RGBA, 8)}},
    {VA_FOURCC_BGRA, {WHOLE(CL_RGBA, 8)}},
    {VA_FOURCC_BGRX, {WHOLE(CL_RGBA, 8)}},
    {VA_FOURCC_RGBP, {WHOLE(CL_R, 8), WHOLE(CL_R, 8), WHOLE(CL_R, 8)}},
    {VA_FOURCC_BGRP, {WHOLE(CL_R, 8), WHOLE(CL_R, 8), WHOLE(CL_R, 8)}},
};
/* clang-format on */

static const struct surface_format *find_format(uint32_t fourcc)
{
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
        if (formats[i].fourcc == fourcc)
            return &formats[i];
    return NULL;
}

cl_int plane_describe(cl_context context, const VADRMPRIMESurfaceDescriptor *surface, cl_uint index,
                      struct plane *plane)
{
    const struct surface_format *format = find_format(surface->fourcc);
    const char *name = (const char *)&surface->fourcc;

    if (!format)
        return context_report(context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                              "a surface of the format %.4s cannot be shared", name);
    if (index >= MAX_PLANES || !format->planes[index].order)
        return context_report(context, CL_INVALID_VALUE, "a surface of the format %.4s has no plane %u", name,
                              index);

    const struct plane_format *texels = &format->planes[index];
    unsigned object = surface->layers[index].object_index[0];
    if (index >= surface->num_layers || object >= surface->num_objects)
        return context_report(context, CL_INVALID_VA_API_MEDIA_SURFACE_INTEL,
                              "the VA-API driver does not say where plane %u of the surface is", index);

    /* iHD 23 leaves out the pitches of the later planes of RGB. */
    uint32_t pitch = surface->layers[index].pitch[0];
    if (!pitch)
        pitch = surface->layers[0].pitch[0];

    *plane = (struct plane){
        .format = {texels->order, texels->type},
        .desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                 .image_width = div_round_up(surface->width, texels->pixels_across),
                 .image_height = div_round_up(surface->height, texels->pixels_down)},
        .place = {.fd = surface->objects[object].fd,
                  .offset = surface->layers[index].offset[0],
                  .modifier = surface->objects[object].drm_format_modifier,
                  .row_pitch = pitch},
        .object = object,
    };
    return CL_SUCCESS;
}

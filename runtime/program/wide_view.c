/* Both linear and tiled memory are laid out by the byte, so the view needs only another format and width. */
#include "runtime/program/wide_view.h"

#include "runtime/memory/format.h"

bool find_wide_view(cl_mem image, struct image_layout *view)
{
    const cl_image_format wide = {CL_RGBA, image->format.image_channel_data_type};
    cl_channel_order order = image->format.image_channel_order;
    const struct gen_format *format;

    *view = image->layout;
    if (image->type != CL_MEM_OBJECT_IMAGE2D || (order != CL_R && order != CL_RG) ||
        format_find(&wide, CL_MEM_WRITE_ONLY, image->type, &format) != CL_SUCCESS)
        return false;

    uint32_t row_bytes = view->size[0] * view->format->texel_bytes;
    if ((row_bytes | view->row_pitch | mem_address(image)) % format->texel_bytes)
        return false;
    view->format = format;
    view->size[0] = row_bytes / format->texel_bytes;
    return true;
}

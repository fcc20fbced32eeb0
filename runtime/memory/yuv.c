#include "runtime/memory/yuv.h"

#include <CL/cl_ext.h>

#include "runtime/memory/format.h"
#include "runtime/platform/extension.h"

/* Chroma starts on a row of tiles, and so on a page even in linear memory, as Intel's driver has it. A
 * surface state cannot place it lower than this height allows. */
enum { CHROMA_ROW_ALIGNMENT = 32, MAX_PLANAR_HEIGHT = DEVICE_MAX_IMAGE_2D - CHROMA_ROW_ALIGNMENT };
enum { PLANAR_SIZE_ALIGNMENT = 4 };
enum { LUMA_PLANE, CHROMA_PLANE };

/* The arguments of the call. */
struct creation {
    cl_context context;
    const cl_mem_properties *properties;
    cl_mem_flags flags;
    cl_image_format format;
    cl_image_desc desc;
    uint8_t *host_ptr;
};

static bool is_yuv_image(cl_mem mem)
{
    return mem_is_image(mem) && mem->layout.format->yuv_layout;
}

bool yuv_is_involved(const cl_image_format *format, const cl_image_desc *desc)
{
    return format && desc && (format_yuv(format) || is_yuv_image(desc->mem_object));
}

static cl_mem new_image(const struct creation *asked, cl_int *status)
{
    return image_new(asked->context, asked->properties, asked->flags, &asked->format, &asked->desc,
                     asked->host_ptr, status);
}

static cl_mem refuse(const struct creation *asked, cl_int *status, cl_int error, const char *cause)
{
    *status = context_report(asked->context, error, "%s", cause);
    return NULL;
}

/* In memory it is an image of two channels. */
static cl_mem create_packed(const struct creation *asked, cl_int *status)
{
    if (!(asked->flags & CL_MEM_READ_ONLY))
        return refuse(asked, status, CL_INVALID_VALUE, "a packed YUV image needs CL_MEM_READ_ONLY");
    if (asked->desc.image_type != CL_MEM_OBJECT_IMAGE2D || asked->desc.image_width % 2 ||
        mem_is_image(asked->desc.mem_object))
        return refuse(asked, status, CL_INVALID_IMAGE_DESCRIPTOR,
                      "a packed YUV image must be 2D, of even width, and not over another image");

    cl_mem image =
        image_create(asked->context, asked->properties, asked->flags,
                     &(cl_image_format){CL_RG, CL_UNORM_INT8}, &asked->desc, asked->host_ptr, status);
    if (image) {
        image->format = asked->format;
        image->layout.format = format_yuv(&asked->format);
    }
    return image;
}

static size_t chroma_offset(cl_mem image)
{
    return (size_t)image->layout.chroma_row * image->layout.row_pitch;
}

/* In the application's memory chroma follows luma at once. */
static size_t host_chroma_offset(cl_mem image)
{
    return image->layout.size[1] * image->mirror.row_pitch;
}

static void copy_planes_from(cl_mem image, uint8_t *host_ptr)
{
    struct place to = {.view = image_view(image)}, from = {.view = image->mirror};
    struct extent size = whole_image(image);

    mem_prepare(image, SIZE_MAX);
    to.view.base = mem_host_pointer(image);
    from.view.base = host_ptr;
    copy_box(&to, &from, size);

    to.view.base += chroma_offset(image);
    from.view.base += host_chroma_offset(image);
    size.y /= 2;
    copy_box(&to, &from, size);
}

/* Like other images, it is linear where the chip snoops its pages. The sampler may fetch a line past the end.
 */
static cl_int allocate_planes(cl_mem image)
{
    struct image_layout *layout = &image->layout;
    size_t chroma_rows = align_up(layout->size[1] / 2, CHROMA_ROW_ALIGNMENT);

    layout->tiling = image->context->device->node.chip->has_llc ? GEN_TILED_Y : GEN_LINEAR;
    layout->row_pitch = align_up(layout->size[0], gen_tile_width(GEN_TILED_Y));
    layout->rows_per_layer = layout->chroma_row = align_up(layout->size[1], CHROMA_ROW_ALIGNMENT);
    image->size += image->size / 2;
    return mem_allocate(image,
                        chroma_offset(image) + chroma_rows * layout->row_pitch + DEVICE_CACHE_LINE_BYTES,
                        BO_ZONE_DATA);
}

static cl_mem create_planar(const struct creation *asked, cl_int *status)
{
    const cl_image_desc *desc = &asked->desc;

    if (!(asked->flags & CL_MEM_HOST_NO_ACCESS))
        return refuse(asked, status, CL_INVALID_VALUE, "an NV12 image needs CL_MEM_HOST_NO_ACCESS");
    if (desc->image_type != CL_MEM_OBJECT_IMAGE2D || desc->mem_object ||
        desc->image_width % PLANAR_SIZE_ALIGNMENT || desc->image_height % PLANAR_SIZE_ALIGNMENT)
        return refuse(asked, status, CL_INVALID_IMAGE_DESCRIPTOR,
                      "an NV12 image must be 2D, with memory of its own and sides that are multiples of 4");
    if (desc->image_height > MAX_PLANAR_HEIGHT)
        return refuse(asked, status, CL_INVALID_IMAGE_SIZE,
                      "the image is taller than CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL");

    cl_mem image = new_image(asked, status);
    if (image)
        *status = allocate_planes(image);
    if (!*status && asked->host_ptr)
        copy_planes_from(image, asked->host_ptr);
    if (!*status && asked->flags & CL_MEM_USE_HOST_PTR)
        image->mirror.base = image->host_ptr = asked->host_ptr;
    return image;
}

/* An image over a part of its parent's rows, with the parent's pitches. */
static cl_mem create_view(const struct creation *asked, size_t width, size_t height, cl_int *status)
{
    cl_mem parent = asked->desc.mem_object;
    struct creation view = *asked;

    view.desc = (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, width, height,
                                .image_row_pitch = parent->mirror.row_pitch, .mem_object = parent};

    cl_mem image = new_image(&view, status);
    if (image) {
        image->layout.tiling = parent->layout.tiling;
        image->layout.row_pitch = parent->layout.row_pitch;
        image->layout.rows_per_layer = height;
        *status = mem_share(image, parent, 0);
    }
    return image;
}

/* The depth is the number of the plane, and the size follows from that. */
static cl_mem create_plane(const struct creation *asked, cl_int *status)
{
    cl_mem parent = asked->desc.mem_object;
    cl_channel_type type = asked->format.image_channel_data_type;
    bool is_chroma = asked->desc.image_depth == CHROMA_PLANE;
    unsigned divisor = is_chroma ? 2 : 1;

    if (asked->desc.image_depth > CHROMA_PLANE)
        return refuse(asked, status, CL_INVALID_IMAGE_DESCRIPTOR, "an NV12 image has only planes 0 and 1");
    if (asked->format.image_channel_order != (is_chroma ? CL_RG : CL_R) ||
        (type != CL_UNORM_INT8 && type != CL_UNSIGNED_INT8))
        return refuse(asked, status, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                      "the planes of an NV12 image are CL_R and CL_RG, of CL_UNORM_INT8 or CL_UNSIGNED_INT8");

    cl_mem image =
        create_view(asked, parent->layout.size[0] / divisor, parent->layout.size[1] / divisor, status);
    if (*status)
        return image;
    if (!is_chroma) {
        image->storage.size = chroma_offset(parent);
        return image;
    }
    image->storage.offset += chroma_offset(parent);
    image->storage.size -= chroma_offset(parent);
    if (image->host_ptr)
        image->host_ptr = image->mirror.base += host_chroma_offset(parent);
    return image;
}

/* Each texel is a pair of the parent's. This is how a kernel writes a packed image. */
static cl_mem create_pairs(const struct creation *asked, cl_int *status)
{
    cl_mem parent = asked->desc.mem_object;

    if (asked->format.image_channel_order != CL_RGBA ||
        asked->format.image_channel_data_type != CL_UNORM_INT8)
        return refuse(asked, status, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                      "an image over a packed YUV image must be CL_RGBA, of CL_UNORM_INT8");
    if (asked->desc.image_width != parent->layout.size[0] / 2 ||
        asked->desc.image_height != parent->layout.size[1])
        return refuse(asked, status, CL_INVALID_IMAGE_DESCRIPTOR,
                      "an image over a packed YUV image must have its height, and half of its width");
    return create_view(asked, asked->desc.image_width, asked->desc.image_height, status);
}

static cl_mem create(const struct creation *asked, cl_int *status)
{
    const struct gen_format *format = format_yuv(&asked->format);
    cl_mem parent = asked->desc.mem_object;

    if (format)
        return format->yuv_layout == GEN_YUV_PLANAR ? create_planar(asked, status)
                                                    : create_packed(asked, status);
    if (asked->desc.image_type != CL_MEM_OBJECT_IMAGE2D || parent->context != asked->context)
        return refuse(asked, status, CL_INVALID_IMAGE_DESCRIPTOR,
                      "an image over a YUV image must be 2D, and in the same context");
    return parent->layout.format->yuv_layout == GEN_YUV_PLANAR ? create_plane(asked, status)
                                                               : create_pairs(asked, status);
}

cl_mem yuv_image_create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                        const cl_image_format *format, const cl_image_desc *desc, void *host_ptr,
                        cl_int *errcode_ret)
{
    cl_int status;
    cl_mem image = create(&(struct creation){context, properties, flags, *format, *desc, host_ptr}, &status);

    if (!status)
        image->surface = image_surface(context->device->node.chip, mem_location(image), &image->layout);
    return object_result(image, status, errcode_ret);
}

static cl_int get_device_info(void *device, cl_uint name, struct query query)
{
    (void)device;
    switch (name) {
    case CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL:
        return answer_as(query, size_t, DEVICE_MAX_IMAGE_2D);
    case CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL:
        return answer_as(query, size_t, MAX_PLANAR_HEIGHT);
    default:
        return CL_INVALID_VALUE;
    }
}

const struct extension cl_intel_planar_yuv_extension = {.hooks[SUBJECT_DEVICE].get_info = get_device_info};
const struct extension cl_intel_packed_yuv_extension = {0};

/* Reading, writing, copying and filling images. */
#include "runtime/memory/format.h"
#include "runtime/transfer/transfer.h"

enum direction { FROM_IMAGE, TO_IMAGE };

static cl_int enqueue_directed(const struct enqueue *request, struct copy from_image,
                               enum direction direction)
{
    if (direction == TO_IMAGE) {
        SWAP(from_image.to, from_image.from);
        SWAP(from_image.to_mem, from_image.from_mem);
    }
    return enqueue_copy(request, &from_image);
}

static cl_int copy_with_host(const struct enqueue *request, enum direction direction, cl_mem image,
                             const size_t *origin, const size_t *region, struct view host)
{
    struct copy copy = {.from_mem = image, .to.view = host};
    cl_int status = check_image_command(request, image, direction == TO_IMAGE ? CL_MAP_WRITE : CL_MAP_READ);

    if (status)
        return status;
    if (!host.base || !image_box(image, origin, region, &copy.from, &copy.size))
        return failure(CL_INVALID_VALUE, "the pointer is NULL, or the region is empty or leaves the image");

    /* A pitch that no step is taken by may be anything. */
    if (copy.size.z == 1)
        copy.to.view.slice_pitch = 0;
    if (copy.size.z == 1 && copy.size.y == 1)
        copy.to.view.row_pitch = 0;
    if (!image_host_pitches(image, copy.size, &copy.to.view))
        return failure(CL_INVALID_VALUE, "a pitch is too small for the region");
    return enqueue_directed(request, copy, direction);
}

static cl_int copy_with_buffer(const struct enqueue *request, enum direction direction, cl_mem image,
                               const size_t *origin, const size_t *region, cl_mem buffer, size_t offset)
{
    struct copy copy = {.to_mem = buffer, .from_mem = image, .to.origin.x = offset};
    cl_int status = check_image_command(request, image, 0);

    if (!status)
        status = image->parent == buffer ? CL_INVALID_MEM_OBJECT : check_buffer_command(request, buffer, 0);
    if (status)
        return status;

    if (!image_box(image, origin, region, &copy.from, &copy.size) ||
        !image_host_pitches(image, copy.size, &copy.to.view) ||
        !range_fits(offset, copy.to.view.slice_pitch * copy.size.z, buffer->size))
        return failure(CL_INVALID_VALUE, "the region is empty, or leaves the image or the buffer");
    return enqueue_directed(request, copy, direction);
}

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                          const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch,
                          void *ptr, EVENT_PARAMETERS)
{
    return copy_with_host(ENQUEUE(CL_COMMAND_READ_IMAGE, blocking_read), FROM_IMAGE, image, origin, region,
                          (struct view){ptr, row_pitch, slice_pitch, .tiling = GEN_LINEAR});
}

cl_int clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write,
                           const size_t *origin, const size_t *region, size_t input_row_pitch,
                           size_t input_slice_pitch, const void *ptr, EVENT_PARAMETERS)
{
    return copy_with_host(
        ENQUEUE(CL_COMMAND_WRITE_IMAGE, blocking_write), TO_IMAGE, image, origin, region,
        (struct view){(uint8_t *)ptr, input_row_pitch, input_slice_pitch, .tiling = GEN_LINEAR});
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_buffer,
                                  const size_t *src_origin, const size_t *region, size_t dst_offset,
                                  EVENT_PARAMETERS)
{
    return copy_with_buffer(ENQUEUE(CL_COMMAND_COPY_IMAGE_TO_BUFFER, false), FROM_IMAGE, src_image,
                            src_origin, region, dst_buffer, dst_offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_image,
                                  size_t src_offset, const size_t *dst_origin, const size_t *region,
                                  EVENT_PARAMETERS)
{
    return copy_with_buffer(ENQUEUE(CL_COMMAND_COPY_BUFFER_TO_IMAGE, false), TO_IMAGE, dst_image, dst_origin,
                            region, src_buffer, src_offset);
}

static bool overlaps_itself(const struct copy *copy)
{
    struct extent to = copy->to.origin, from = copy->from.origin;

    return copy->to_mem == copy->from_mem && ranges_meet(to.x, from.x, copy->size.x) &&
           ranges_meet(to.y, from.y, copy->size.y) && ranges_meet(to.z, from.z, copy->size.z);
}

/* The second coordinate may count the layers of a 1D array on one side, and rows on the other. */
static void lay_layers_out_as_rows(struct place *place)
{
    place->view.row_pitch = place->view.slice_pitch;
    SWAP(place->origin.y, place->origin.z);
}

cl_int clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_COPY_IMAGE, false);
    struct copy copy = {.to_mem = dst_image, .from_mem = src_image};
    cl_int status = check_image_command(request, src_image, 0);

    if (!status)
        status = check_image_command(request, dst_image, 0);
    if (status)
        return status;
    if (src_image->format.image_channel_order != dst_image->format.image_channel_order ||
        src_image->layout.format != dst_image->layout.format)
        return CL_IMAGE_FORMAT_MISMATCH;
    if (!image_box(src_image, src_origin, region, &copy.from, &copy.size) ||
        !image_box(dst_image, dst_origin, region, &copy.to, &copy.size))
        return failure(CL_INVALID_VALUE, "the region is empty, or leaves one of the images");

    if (src_image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        lay_layers_out_as_rows(&copy.from);
    if (dst_image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        lay_layers_out_as_rows(&copy.to);
    copy.size = (struct extent){copy.size.x, region[1], region[2]};
    return overlaps_itself(&copy) ? CL_MEM_COPY_OVERLAP : enqueue_copy(request, &copy);
}

cl_int clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color,
                          const size_t *origin, const size_t *region, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_FILL_IMAGE, false);
    cl_int status = check_image_command(request, image, 0);
    uint8_t pattern[MAX_TEXEL_BYTES];
    struct fill fill = {.mem = image};

    if (status)
        return status;
    if (!fill_color || !image_box(image, origin, region, &fill.to, &fill.size))
        return failure(CL_INVALID_VALUE, "there is no colour, or the region is empty or leaves the image");

    size_t pattern_size = format_pack(image->layout.format, fill_color, pattern);
    fill_set_pattern(&fill, pattern, pattern_size);
    return enqueue_fill(request, &fill);
}

/* Reading, writing, copying and filling buffers. A plain range is a box of one row. */
#include "runtime/transfer/transfer.h"

/* One side of a copy, as the API gives it. */
struct side {
    bool is_host;
    cl_mem buffer;
    const void *pointer;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

#define BUFFER_SIDE(buffer, ...) ((struct side){false, buffer, NULL, __VA_ARGS__})
#define HOST_SIDE(pointer, ...) ((struct side){true, NULL, pointer, __VA_ARGS__})
#define RANGE_AT(offset) (const size_t[]){offset, 0, 0}, 0, 0
#define RANGE_OF(size) ((const size_t[]){size, 1, 1})

/* The offset just past the box; SIZE_MAX if that is out of range. */
static size_t end_of_box(const struct place *place, struct extent size)
{
    unsigned __int128 x = (unsigned __int128)place->origin.x + size.x;
    unsigned __int128 y = ((unsigned __int128)place->origin.y + size.y - 1) * place->view.row_pitch;
    unsigned __int128 z = ((unsigned __int128)place->origin.z + size.z - 1) * place->view.slice_pitch;

    return MIN(x + MIN(y, SIZE_MAX) + MIN(z, SIZE_MAX), SIZE_MAX);
}

static bool resolve_side(const struct side *side, struct extent size, struct place *place)
{
    size_t row_pitch = side->row_pitch ? side->row_pitch : size.x;
    size_t tight_slice;

    if (!side->origin || row_pitch < size.x || __builtin_mul_overflow(row_pitch, size.y, &tight_slice))
        return false;

    size_t slice_pitch = side->slice_pitch ? side->slice_pitch : tight_slice;
    *place = (struct place){
        .view = {(uint8_t *)side->pointer, row_pitch, slice_pitch},
        .origin = {side->origin[0], side->origin[1], side->origin[2]},
    };
    return (side->buffer || side->pointer) && slice_pitch >= tight_slice &&
           end_of_box(place, size) <= (side->is_host ? SIZE_MAX - 1 : side->buffer->size);
}

/* Within the buffer object. Rows count on through the slices. */
static size_t row_start(cl_mem buffer, struct place box, struct extent size, size_t row)
{
    box.origin.y += row % size.y;
    box.origin.z += row / size.y;
    return buffer->storage.offset + place_offset(&box);
}

/* Walks the rows of both boxes in the order of their addresses. */
static bool boxes_overlap(const struct copy *copy)
{
    size_t row_count = copy->size.y * copy->size.z, to_row = 0, from_row = 0;

    while (to_row < row_count && from_row < row_count) {
        size_t to = row_start(copy->to_mem, copy->to, copy->size, to_row);
        size_t from = row_start(copy->from_mem, copy->from, copy->size, from_row);

        if (ranges_meet(to, from, copy->size.x))
            return true;
        if (to < from)
            to_row++;
        else
            from_row++;
    }
    return false;
}

/* Since OpenCL 2.1, only these must not be empty. */
static bool is_rect(cl_command_type type)
{
    return type == CL_COMMAND_READ_BUFFER_RECT || type == CL_COMMAND_WRITE_BUFFER_RECT ||
           type == CL_COMMAND_COPY_BUFFER_RECT;
}

static cl_int copy_sides(const struct enqueue *request, struct side to, struct side from,
                         const size_t *region)
{
    cl_int status = CL_SUCCESS;

    if (!from.is_host)
        status = check_buffer_command(request, from.buffer, to.is_host ? CL_MAP_READ : 0);
    if (!status && !to.is_host)
        status = check_buffer_command(request, to.buffer, from.is_host ? CL_MAP_WRITE : 0);
    if (status)
        return status;
    if (!region || (is_rect(request->type) && (!region[0] || !region[1] || !region[2])))
        return failure(CL_INVALID_VALUE, "the region is missing or empty");

    struct copy copy = {to.buffer, from.buffer, .size = {region[0], region[1], region[2]}};
    if (!resolve_side(&to, copy.size, &copy.to) || !resolve_side(&from, copy.size, &copy.from))
        return failure(
            CL_INVALID_VALUE,
            "a pointer is NULL, a pitch does not suit the region, or the region leaves its buffer");
    if (to.buffer && from.buffer && to.buffer->storage.bo == from.buffer->storage.bo && boxes_overlap(&copy))
        return CL_MEM_COPY_OVERLAP;
    return enqueue_copy(request, &copy);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, EVENT_PARAMETERS)
{
    return copy_sides(ENQUEUE(CL_COMMAND_READ_BUFFER, blocking_read), HOST_SIDE(ptr, RANGE_AT(0)),
                      BUFFER_SIDE(buffer, RANGE_AT(offset)), RANGE_OF(size));
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr, EVENT_PARAMETERS)
{
    return copy_sides(ENQUEUE(CL_COMMAND_WRITE_BUFFER, blocking_write), BUFFER_SIDE(buffer, RANGE_AT(offset)),
                      HOST_SIDE(ptr, RANGE_AT(0)), RANGE_OF(size));
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size, EVENT_PARAMETERS)
{
    return copy_sides(ENQUEUE(CL_COMMAND_COPY_BUFFER, false), BUFFER_SIDE(dst_buffer, RANGE_AT(dst_offset)),
                      BUFFER_SIDE(src_buffer, RANGE_AT(src_offset)), RANGE_OF(size));
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                               size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, EVENT_PARAMETERS)
{
    return copy_sides(ENQUEUE(CL_COMMAND_READ_BUFFER_RECT, blocking_read),
                      HOST_SIDE(ptr, host_origin, host_row_pitch, host_slice_pitch),
                      BUFFER_SIDE(buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch), region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                                const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void *ptr, EVENT_PARAMETERS)
{
    return copy_sides(ENQUEUE(CL_COMMAND_WRITE_BUFFER_RECT, blocking_write),
                      BUFFER_SIDE(buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch),
                      HOST_SIDE(ptr, host_origin, host_row_pitch, host_slice_pitch), region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                               size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                               size_t dst_slice_pitch, EVENT_PARAMETERS)
{
    return copy_sides(ENQUEUE(CL_COMMAND_COPY_BUFFER_RECT, false),
                      BUFFER_SIDE(dst_buffer, dst_origin, dst_row_pitch, dst_slice_pitch),
                      BUFFER_SIDE(src_buffer, src_origin, src_row_pitch, src_slice_pitch), region);
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_FILL_BUFFER, false);
    cl_int status = check_buffer_command(request, buffer, 0);

    if (status)
        return status;

    struct fill fill = {.mem = buffer, .to.origin.x = offset, .size = {size, 1, 1}};
    if (!range_fits(offset, size, buffer->size) || !fill_set_pattern(&fill, pattern, pattern_size))
        return failure(CL_INVALID_VALUE,
                       "%zu bytes at offset %zu leave the buffer, or do not suit a pattern of %zu", size,
                       offset, pattern_size);
    return enqueue_fill(request, &fill);
}

/* Creating images, and their geometry. Inside the driver the layers of an array are always along z. */
#include "runtime/memory/format.h"
#include "runtime/memory/memory.h"
#include "runtime/memory/yuv.h"
#include "runtime/platform/extension.h"

/* Block messages want linear rows to start on a cache line, and the sampler fetches one past the last. */
enum { LINEAR_ROW_ALIGNMENT = DEVICE_CACHE_LINE_BYTES, LINEAR_PADDING = DEVICE_CACHE_LINE_BYTES };

static const struct shape {
    cl_mem_object_type type;
    enum gen_surface_type surface;
    unsigned dimensions;
    bool is_array;
    size_t max_size;
} shapes[] = {
    {CL_MEM_OBJECT_IMAGE1D, GEN_SURFACE_1D, 1, false, DEVICE_MAX_IMAGE_2D},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, GEN_SURFACE_1D, 1, true, DEVICE_MAX_IMAGE_2D},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, GEN_SURFACE_BUFFER, 1, false, DEVICE_MAX_IMAGE_BUFFER},
    {CL_MEM_OBJECT_IMAGE2D, GEN_SURFACE_2D, 2, false, DEVICE_MAX_IMAGE_2D},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, GEN_SURFACE_2D, 2, true, DEVICE_MAX_IMAGE_2D},
    {CL_MEM_OBJECT_IMAGE3D, GEN_SURFACE_3D, 3, false, DEVICE_MAX_IMAGE_2D},
};

static const struct shape *shape_of(cl_mem_object_type type)
{
    for (size_t i = 0; i < ARRAY_SIZE(shapes); i++)
        if (shapes[i].type == type)
            return &shapes[i];
    return NULL;
}

bool image_has_slices(cl_mem image)
{
    return image->layout.is_array || image->type == CL_MEM_OBJECT_IMAGE3D;
}

struct view image_view(cl_mem image)
{
    const struct image_layout *layout = &image->layout;

    return (struct view){.row_pitch = layout->row_pitch,
                         .slice_pitch = (size_t)layout->row_pitch * layout->rows_per_layer,
                         .tiling = layout->tiling,
                         .is_swizzled =
                             layout->tiling != GEN_LINEAR && image->context->device->node.swizzles_tiles};
}

struct extent whole_image(cl_mem image)
{
    const struct image_layout *layout = &image->layout;

    return (struct extent){(size_t)layout->size[0] * layout->format->texel_bytes, layout->size[1],
                           layout->size[2]};
}

static struct extent extent_of(cl_mem image, const size_t *coordinates)
{
    struct extent extent = {coordinates[0], coordinates[1], coordinates[2]};

    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        SWAP(extent.y, extent.z);
    return extent;
}

bool image_box(cl_mem image, const size_t *origin, const size_t *region, struct place *place,
               struct extent *size)
{
    const struct image_layout *layout = &image->layout;

    if (!origin || !region)
        return false;
    *place = (struct place){image_view(image), extent_of(image, origin)};
    *size = extent_of(image, region);
    if (!size->x || !size->y || !size->z || !range_fits(place->origin.x, size->x, layout->size[0]) ||
        !range_fits(place->origin.y, size->y, layout->size[1]) ||
        !range_fits(place->origin.z, size->z, layout->size[2]) ||
        !yuv_allows_columns(layout->format, place->origin.x, size->x))
        return false;
    place->origin.x *= layout->format->texel_bytes;
    size->x *= layout->format->texel_bytes;
    return true;
}

bool image_host_pitches(cl_mem image, struct extent size, struct view *view)
{
    size_t tight_slice;

    if (!view->row_pitch)
        view->row_pitch = size.x;
    if (view->row_pitch < size.x || __builtin_mul_overflow(view->row_pitch, size.y, &tight_slice))
        return false;
    if (!view->slice_pitch || !image_has_slices(image))
        view->slice_pitch = tight_slice;
    return view->slice_pitch >= tight_slice;
}

static bool has_suitable_parent(const cl_image_desc *desc)
{
    if (desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return mem_is_buffer(desc->mem_object);
    return !desc->mem_object ||
           (desc->image_type == CL_MEM_OBJECT_IMAGE2D && object_is(desc->mem_object, &mem_class));
}

static size_t max_size_along(const struct gen_device *chip, const struct shape *shape, unsigned axis)
{
    if (axis == 2)
        return DEVICE_MAX_IMAGE_LAYERS;
    return shape->dimensions == 3 ? device_max_image_3d_side(chip) : shape->max_size;
}

static cl_int describe_size(const struct gen_device *chip, const cl_image_desc *desc,
                            struct image_layout *layout)
{
    const struct shape *shape = desc ? shape_of(desc->image_type) : NULL;

    /* One level and one sample are what a plain image has. */
    if (!shape || desc->num_mip_levels > 1 || desc->num_samples > 1)
        return failure(CL_INVALID_IMAGE_DESCRIPTOR,
                       "there is no known image type, or there are mip levels or samples");
    if (!has_suitable_parent(desc))
        return failure(CL_INVALID_IMAGE_DESCRIPTOR, "the memory object does not suit the image's type");

    const size_t sizes[] = {desc->image_width, desc->image_height, desc->image_depth};
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t size = axis < shape->dimensions ? sizes[axis] : 1;

        if (axis == 2 && shape->is_array)
            size = desc->image_array_size;
        if (!size || size > max_size_along(chip, shape, axis))
            return CL_INVALID_IMAGE_SIZE;
        layout->size[axis] = size;
    }
    layout->type = shape->surface;
    layout->is_array = shape->is_array;
    return CL_SUCCESS;
}

static cl_int describe_mirror(cl_mem image, const cl_image_desc *desc, const void *host_ptr)
{
    struct extent size = whole_image(image);
    struct view *mirror = &image->mirror;

    *mirror = (struct view){.row_pitch = desc->image_row_pitch,
                            .slice_pitch = host_ptr ? desc->image_slice_pitch : 0};
    if ((!host_ptr && !desc->buffer && mirror->row_pitch) || !image_host_pitches(image, size, mirror) ||
        mirror->row_pitch % image->layout.format->texel_bytes ||
        __builtin_mul_overflow(mirror->slice_pitch, size.z, &image->size))
        return failure(
            CL_INVALID_IMAGE_DESCRIPTOR,
            "the pitches %zu and %zu do not suit the image, or it has no memory for them to describe",
            desc->image_row_pitch, desc->image_slice_pitch);
    return !desc->mem_object && extent_bytes(size) > image->context->device->max_allocation_bytes
               ? CL_INVALID_IMAGE_SIZE
               : CL_SUCCESS;
}

/* Each of these returns the rows that the image takes. */
static size_t lay_out_1d(struct image_layout *layout, struct extent size, const struct gen_device *chip)
{
    layout->row_pitch = align_up(layout->size[0], LAYER_TEXEL_ALIGNMENT) * layout->format->texel_bytes;
    layout->rows_per_layer = chip->has_row_layouts ? layer_row_alignment(chip, false, GEN_LINEAR) : 1;
    return layout->rows_per_layer * size.z;
}

static size_t lay_out_linear(struct image_layout *layout, struct extent size, const struct gen_device *chip)
{
    layout->row_pitch = align_up(size.x, LINEAR_ROW_ALIGNMENT);
    layout->rows_per_layer = align_up(size.y, layer_row_alignment(chip, false, GEN_LINEAR));
    return layout->rows_per_layer * size.z;
}

static size_t lay_out_tiled(struct image_layout *layout, struct extent size, const struct gen_device *chip)
{
    unsigned tile_height = gen_tile_height(GEN_TILED_Y);

    layout->tiling = GEN_TILED_Y;
    layout->row_pitch = align_up(size.x, gen_tile_width(GEN_TILED_Y));
    layout->rows_per_layer =
        align_up(size.y, layer_row_alignment(chip, layout->type == GEN_SURFACE_3D, GEN_TILED_Y));
    return align_up(layout->rows_per_layer * size.z, tile_height);
}

/* Tiles keep neighbouring rows in one cache line, which is what the sampler's caches are built for. But a
 * chip without the shared cache snoops the process's pages, and its manual allows no tiles in those. */
static cl_int allocate_texels(cl_mem image)
{
    const struct gen_device *chip = image->context->device->node.chip;
    struct image_layout *layout = &image->layout;
    struct extent size = whole_image(image);
    size_t rows, padding = 0;

    if (layout->type == GEN_SURFACE_1D) {
        rows = lay_out_1d(layout, size, chip);
    } else if (chip->has_llc) {
        rows = lay_out_tiled(layout, size, chip);
    } else {
        rows = lay_out_linear(layout, size, chip);
        padding = LINEAR_PADDING;
    }
    return mem_allocate(image, rows * layout->row_pitch + padding, BO_ZONE_DATA);
}

/* The device asks for more, but Intel's driver takes rows that start on any texel and any dword. */
static cl_int lay_over_buffer(cl_mem image, cl_mem buffer)
{
    size_t alignment = MAX(image->layout.format->texel_bytes, sizeof(uint32_t));

    if (image->size > buffer->size)
        return failure(CL_INVALID_IMAGE_DESCRIPTOR, "the image needs %zu bytes, and its buffer has %zu",
                       image->size, buffer->size);
    if (mem_address(buffer) % alignment ||
        (image->type == CL_MEM_OBJECT_IMAGE2D &&
         (image->mirror.row_pitch % alignment || image->mirror.row_pitch > GEN_MAX_SURFACE_PITCH)))
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    image->layout.row_pitch = image->mirror.row_pitch;
    return mem_share(image, buffer, 0);
}

/* The same texels, with another order of channels. */
static cl_int lay_over_image(cl_mem image, cl_mem other)
{
    const struct gen_format *format = image->layout.format;

    if (other->type != image->type ||
        memcmp(other->layout.size, image->layout.size, sizeof(other->layout.size)) != 0)
        return failure(CL_INVALID_IMAGE_DESCRIPTOR, "the image under it has another type or size");
    if (other->format.image_channel_data_type != image->format.image_channel_data_type ||
        strcmp(other->layout.format->channels, format->channels) != 0)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    image->layout = other->layout;
    image->layout.format = format;
    image->size = other->size;
    image->mirror =
        (struct view){.row_pitch = other->mirror.row_pitch, .slice_pitch = other->mirror.slice_pitch};
    return mem_share(image, other, 0);
}

static cl_int give_storage(cl_mem image, cl_mem parent, void *host_ptr)
{
    if (parent && parent->context != image->context)
        return failure(CL_INVALID_IMAGE_DESCRIPTOR, "the object under it is of another context");
    if (parent)
        return mem_is_buffer(parent) ? lay_over_buffer(image, parent) : lay_over_image(image, parent);

    cl_int status = allocate_texels(image);
    if (status || !host_ptr)
        return status;

    struct place to = {.view = image_view(image)}, from = {.view = image->mirror};
    to.view.base = mem_host_pointer(image);
    from.view.base = host_ptr;
    mem_prepare(image, SIZE_MAX);
    copy_box(&to, &from, whole_image(image));
    if (image->flags & CL_MEM_USE_HOST_PTR) {
        image->mirror.base = image->host_ptr = host_ptr;
        return CL_SUCCESS;
    }
    return describe_mirror(image, &(cl_image_desc){0}, NULL);
}

static cl_mem_flags effective_flags(cl_mem_flags flags, const cl_image_desc *desc)
{
    return desc->mem_object && !(flags & MEM_KERNEL_ACCESS) ? desc->mem_object->flags : flags;
}

cl_mem image_new(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                 const cl_image_format *format, const cl_image_desc *desc, const void *host_ptr,
                 cl_int *errcode_ret)
{
    struct image_layout layout = {0};
    cl_int status = describe_size(context->device->node.chip, desc, &layout);

    if (!status)
        status = format_find(format, effective_flags(flags, desc), desc->image_type, &layout.format);
    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_mem image = mem_new(context, desc->image_type, flags, properties);
    if (!image)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    image->format = *format;
    image->layout = layout;
    return object_result(image, describe_mirror(image, desc, host_ptr), errcode_ret);
}

cl_mem image_create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                    const cl_image_format *format, const cl_image_desc *desc, void *host_ptr,
                    cl_int *errcode_ret)
{
    cl_int status = mem_check_creation(context, properties, flags, host_ptr);

    if (status)
        return object_result(NULL, status, errcode_ret);
    if (yuv_is_involved(format, desc))
        return yuv_image_create(context, properties, flags, format, desc, host_ptr, errcode_ret);

    cl_mem image = image_new(context, properties, flags, format, desc, host_ptr, &status);
    if (!status)
        status = give_storage(image, desc->buffer, host_ptr);
    if (!status)
        image->surface = image_surface(context->device->node.chip, mem_location(image), &image->layout);
    return object_result(image, status, errcode_ret);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    return image_create(context, NULL, flags, image_format, image_desc, host_ptr, errcode_ret);
}

/* The calls of OpenCL 1.1 have no descriptor to blame for a wrong pitch. */
static cl_mem create_old_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                               const cl_image_desc *desc, void *host_ptr, cl_int *errcode_ret)
{
    cl_mem image = clCreateImage(context, flags, format, desc, host_ptr, errcode_ret);

    if (errcode_ret && *errcode_ret == CL_INVALID_IMAGE_DESCRIPTOR)
        *errcode_ret = CL_INVALID_IMAGE_SIZE;
    return image;
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch, void *host_ptr,
                       cl_int *errcode_ret)
{
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, image_width, image_height,
                          .image_row_pitch = image_row_pitch};

    return create_old_image(context, flags, image_format, &desc, host_ptr, errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_depth, size_t image_row_pitch,
                       size_t image_slice_pitch, void *host_ptr, cl_int *errcode_ret)
{
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE3D,
                          image_width,
                          image_height,
                          image_depth,
                          .image_row_pitch = image_row_pitch,
                          .image_slice_pitch = image_slice_pitch};

    return create_old_image(context, flags, image_format, &desc, host_ptr, errcode_ret);
}

cl_int clGetImageInfo(cl_mem image, cl_image_info param_name, QUERY_PARAMETERS)
{
    if (!mem_is_image(image))
        return CL_INVALID_MEM_OBJECT;

    const struct image_layout *layout = &image->layout;
    unsigned dimensions = shape_of(image->type)->dimensions;
    switch (param_name) {
    case CL_IMAGE_FORMAT:
        return answer_as(QUERY, cl_image_format, image->format);
    case CL_IMAGE_ELEMENT_SIZE:
        return answer_as(QUERY, size_t, layout->format->texel_bytes);
    case CL_IMAGE_ROW_PITCH:
        return answer_as(QUERY, size_t, image->mirror.row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return answer_as(QUERY, size_t, image_has_slices(image) ? image->mirror.slice_pitch : 0);
    case CL_IMAGE_WIDTH:
        return answer_as(QUERY, size_t, layout->size[0]);
    case CL_IMAGE_HEIGHT:
        return answer_as(QUERY, size_t, dimensions > 1 ? layout->size[1] : 0);
    case CL_IMAGE_DEPTH:
        return answer_as(QUERY, size_t, dimensions > 2 ? layout->size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return answer_as(QUERY, size_t, layout->is_array ? layout->size[2] : 0);
    case CL_IMAGE_BUFFER:
        return answer_as(QUERY, cl_mem, mem_is_buffer(image->parent) ? image->parent : NULL);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
        return answer_as(QUERY, cl_uint, 0);
    default:
        return extensions_get_info(SUBJECT_IMAGE, image, param_name, QUERY);
    }
}

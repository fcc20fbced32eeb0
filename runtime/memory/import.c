#include "runtime/memory/import.h"

struct sharing *mem_sharing(cl_mem mem, const struct sharing_class *class)
{
    return object_is(mem, &mem_class) && mem->sharing && mem->sharing->class == class ? mem->sharing : NULL;
}

static cl_int check_flags(cl_mem_flags flags)
{
    return mem_flags_are_valid(flags) && !(flags & MEM_HOST_POINTER) ? CL_SUCCESS : CL_INVALID_VALUE;
}

static cl_int adopt(cl_mem mem, const struct import *import, size_t size, cl_int error)
{
    if (!range_fits(import->offset, size, import->bo->size))
        return context_report(mem->context, error,
                              "%zu bytes at offset %zu do not fit a dma-buf of %zu bytes", size,
                              import->offset, (size_t)import->bo->size);
    mem->storage = (struct storage){bo_hold(import->bo), import->offset, size};
    return CL_SUCCESS;
}

static cl_mem import_result(cl_mem mem, const struct import *import, cl_int status, cl_int *errcode_ret)
{
    if (!status)
        mem->sharing = import->sharing;
    else if (import->sharing)
        import->sharing->class->destroy(import->sharing);
    return object_result(mem, status, errcode_ret);
}

cl_mem buffer_import(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                     const struct import *import, cl_int *errcode_ret)
{
    cl_int status = check_flags(flags);

    /* The memory exists already. */
    if (!status)
        status = mem_check_size(context, MEM_ALLOW_UNRESTRICTED_SIZE, size);
    if (!status && import->offset % sizeof(uint32_t))
        status = context_report(context, CL_INVALID_VALUE, "a buffer cannot start at offset %zu of a dma-buf",
                                import->offset);
    if (status)
        return import_result(NULL, import, status, errcode_ret);

    cl_mem buffer = mem_new(context, CL_MEM_OBJECT_BUFFER, flags, properties);
    if (!buffer)
        return import_result(NULL, import, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    buffer->size = size;
    return import_result(buffer, import, adopt(buffer, import, size, CL_INVALID_BUFFER_SIZE), errcode_ret);
}

/* Whether a surface state can say where the layers are. */
static bool layers_are_reachable(const struct gen_device *chip, const struct image_layout *layout,
                                 size_t rows)
{
    if (layout->type == GEN_SURFACE_1D && !chip->has_row_layouts)
        return rows == 1 && layout->row_pitch / layout->format->texel_bytes % LAYER_TEXEL_ALIGNMENT == 0;

    size_t alignment = layer_row_alignment(chip, layout->type == GEN_SURFACE_3D, layout->tiling);
    if (chip->has_gen7_layouts || (layout->type == GEN_SURFACE_3D && chip->has_row_layouts))
        return rows == align_up(layout->size[1], alignment);
    return rows >= layout->size[1] && rows <= DEVICE_MAX_IMAGE_2D && rows % alignment == 0;
}

/* What keeps the hardware from reading the image; NULL if nothing does. */
static const char *layout_flaw(cl_mem image, const struct import *import)
{
    const struct image_layout *layout = &image->layout;
    size_t alignment = MAX(layout->format->texel_bytes, sizeof(uint32_t));
    bool is_tiled = import->tiling != GEN_LINEAR;

    if (is_tiled && layout->type != GEN_SURFACE_2D && layout->type != GEN_SURFACE_3D)
        return "an image of one dimension cannot be tiled";
    if (import->tiling == GEN_TILED_X && image_has_slices(image))
        return "an image with layers or slices cannot be X-tiled";
    if (import->offset % (is_tiled ? GEN_TILE_BYTES : alignment))
        return "its offset is not aligned";
    if (import->row_pitch % (is_tiled ? gen_tile_width(import->tiling) : alignment))
        return "its row pitch is not aligned";
    if (import->row_pitch < whole_image(image).x || import->row_pitch > GEN_MAX_SURFACE_PITCH)
        return "its row pitch is out of range";
    if (layout->size[2] > 1 &&
        !layers_are_reachable(image->context->device->node.chip, layout, import->rows_per_layer))
        return "its layers lie at a distance that the chip cannot use";
    return NULL;
}

static size_t storage_bytes(cl_mem image)
{
    const struct image_layout *layout = &image->layout;
    struct extent size = whole_image(image);
    size_t rows = (size.z - 1) * layout->rows_per_layer + size.y;

    if (layout->tiling == GEN_LINEAR)
        return (rows - 1) * layout->row_pitch + size.x;
    return align_up(rows, gen_tile_height(layout->tiling)) * layout->row_pitch;
}

static cl_int lay_over_import(cl_mem image, const struct import *import)
{
    struct image_layout *layout = &image->layout;

    layout->tiling = import->tiling;
    layout->row_pitch = import->row_pitch;
    layout->rows_per_layer = layout->size[2] > 1 ? import->rows_per_layer : layout->size[1];

    const char *flaw = layout_flaw(image, import);
    if (flaw)
        return context_report(image->context, CL_INVALID_IMAGE_DESCRIPTOR,
                              "cannot use the image at offset %zu of a dma-buf, with a row pitch of %zu: %s",
                              import->offset, import->row_pitch, flaw);

    /* Applications read the pitch back, to learn how the memory is laid out. */
    image->mirror.row_pitch = layout->row_pitch;
    image->mirror.slice_pitch = (size_t)layout->row_pitch * layout->size[1];
    image->size = image->mirror.slice_pitch * layout->size[2];
    return adopt(image, import, storage_bytes(image), CL_INVALID_IMAGE_SIZE);
}

cl_mem image_import(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                    const cl_image_format *format, const cl_image_desc *desc, const struct import *import,
                    cl_int *errcode_ret)
{
    cl_int status = check_flags(flags);

    if (!status && (!desc || desc->mem_object))
        status = CL_INVALID_IMAGE_DESCRIPTOR;
    if (status)
        return import_result(NULL, import, status, errcode_ret);

    cl_image_desc shape = *desc;
    shape.image_row_pitch = shape.image_slice_pitch = 0;

    cl_mem image = image_new(context, properties, flags, format, &shape, NULL, &status);
    if (!status)
        status = lay_over_import(image, import);
    if (!status)
        image->surface = image_surface(context->device->node.chip, mem_location(image), &image->layout);
    return import_result(image, import, status, errcode_ret);
}

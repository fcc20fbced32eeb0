/* cl_khr_external_memory and cl_khr_external_memory_dma_buf. */
#include <CL/cl_ext.h>
#include <drm_fourcc.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/i915/tiling.h"
#include "runtime/memory/format.h"
#include "runtime/sharing/sharing.h"

/* The headers of Debian 12 are older than this. */
#ifndef CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR
#define CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR 0x2052
#endif

struct external_origin {
    struct origin origin;
    int fd; /* Negative until the import has succeeded. */
    struct stat file;
};

/* An import takes over the descriptor. Programs written for Intel's driver import it again, or close it
 * themselves. So it is closed last, and only if its number has not gone to another file. */
static void destroy_origin(struct sharing *sharing)
{
    struct external_origin *origin = (struct external_origin *)sharing;
    struct stat file;

    if (fstat(origin->fd, &file) == 0 && file.st_dev == origin->file.st_dev &&
        file.st_ino == origin->file.st_ino)
        close(origin->fd);
    free(origin);
}

static const struct sharing_api external_api = {
    .class = {.name = "a dma-buf", .not_acquired = CL_INVALID_OPERATION, .destroy = destroy_origin},
    .foreign_object = CL_INVALID_MEM_OBJECT,
    .not_a_dma_buf = CL_INVALID_PROPERTY,
};

/* It starts as acquired, since the conformance test uses its buffer without asking. */
static struct origin *new_origin(void)
{
    struct external_origin *origin = malloc(sizeof(*origin));

    if (!origin)
        return NULL;
    *origin = (struct external_origin){
        .origin = {.sharing = {.class = &external_api.class, .is_acquired = true}, .acquisitions = 1},
        .fd = -1,
    };
    return &origin->origin;
}

static cl_mem take_descriptor(cl_mem mem, int fd)
{
    struct external_origin *origin = (struct external_origin *)mem_sharing(mem, &external_api.class);

    if (origin && fstat(fd, &origin->file) == 0)
        origin->fd = fd;
    return mem;
}

static cl_int check_property(cl_context context, const cl_mem_properties *property)
{
    switch (*property) {
    case CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR:
        if (property[1] > INT_MAX)
            return failure(CL_INVALID_PROPERTY, "%lld is not a descriptor", (long long)property[1]);
        return CL_SUCCESS;
    case CL_DEVICE_HANDLE_LIST_KHR:
        for (const cl_mem_properties *device = property + 1; *device != CL_DEVICE_HANDLE_LIST_END_KHR;
             device++)
            if ((cl_device_id)*device != context->device)
                return failure(CL_INVALID_DEVICE, "the list names a device that is not the context's");
        return CL_SUCCESS;
    default:
        if (!extensions_know_property(SUBJECT_MEM, *property))
            return failure(CL_INVALID_PROPERTY, "the property %#x is unknown", (unsigned)*property);
        return CL_SUCCESS;
    }
}

/* Fills in all but the origin and an image's layout. */
static cl_int begin_request(struct shared_request *request, const void *host_ptr)
{
    const cl_mem_properties *properties = request->properties;

    if (!object_is(request->context, &context_class))
        return CL_INVALID_CONTEXT;
    for (const cl_mem_properties *property = properties; *property; property = property_next(property)) {
        cl_int status = check_property(request->context, property);

        if (status)
            return status;
        if (property_is_repeated(properties, property))
            return failure(CL_INVALID_PROPERTY, "the property %#x is repeated", (unsigned)*property);
    }
    if (request->flags & MEM_HOST_POINTER)
        return failure(CL_INVALID_VALUE, "an imported object takes no flag about host memory");
    if (host_ptr)
        return failure(CL_INVALID_HOST_PTR, "an imported object takes no host pointer");
    request->place.fd = property_value(properties, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, -1);
    return CL_SUCCESS;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret)
{
    struct shared_request request = {.context = context, .flags = flags, .properties = properties};

    if (!property_find(properties, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR))
        return buffer_create(context, properties, flags, size, host_ptr, errcode_ret);

    cl_int status = begin_request(&request, host_ptr);
    if (status)
        return object_result(NULL, status, errcode_ret);
    request.origin = new_origin();
    return take_descriptor(shared_buffer_new(&request, size, errcode_ret), request.place.fd);
}

/* The call has no word for tiling, so an image is linear unless its exporter has told i915 otherwise. */
static enum gen_tiling tiling_of(cl_context context, int fd)
{
    struct bo *bo = bo_import(&context->device->node, fd);
    enum gen_tiling tiling = bo ? bo_tiling(bo) : GEN_LINEAR;

    bo_drop(bo);
    return tiling;
}

/* A pitch that is not given is the least that the hardware allows. */
static cl_int lay_out(struct shared_request *request, const cl_image_format *format,
                      const cl_image_desc *desc)
{
    static const uint64_t modifiers[] = {[GEN_LINEAR] = DRM_FORMAT_MOD_LINEAR,
                                         [GEN_TILED_X] = I915_FORMAT_MOD_X_TILED,
                                         [GEN_TILED_Y] = I915_FORMAT_MOD_Y_TILED};
    const struct gen_device *chip = request->context->device->node.chip;
    struct dma_buf_place *place = &request->place;
    const struct gen_format *texel;

    if (!desc || desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return failure(CL_INVALID_IMAGE_DESCRIPTOR, "the image has no descriptor, or needs a buffer");

    cl_int status = format_find(format, request->flags, desc->image_type, &texel);
    if (status)
        return status;

    enum gen_tiling tiling = tiling_of(request->context, place->fd);
    size_t row_alignment = tiling == GEN_LINEAR ? sizeof(uint32_t) : gen_tile_width(tiling);
    bool is_1d_array = desc->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    bool is_3d = desc->image_type == CL_MEM_OBJECT_IMAGE3D;
    place->modifier = modifiers[tiling];
    place->row_pitch = desc->image_row_pitch;
    if (!place->row_pitch)
        place->row_pitch = align_up(desc->image_width * texel->texel_bytes, row_alignment);
    if (is_1d_array && !chip->has_row_layouts) {
        place->row_pitch = MAX(place->row_pitch, desc->image_slice_pitch);
        place->rows_per_layer = 1;
    } else if (desc->image_slice_pitch && place->row_pitch) {
        place->rows_per_layer = desc->image_slice_pitch / place->row_pitch;
    } else {
        place->rows_per_layer =
            align_up(is_1d_array ? 1 : desc->image_height, layer_row_alignment(chip, is_3d, tiling));
    }

    bool has_layers = is_1d_array || desc->image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY || is_3d;
    if (has_layers && !desc->image_slice_pitch && chip->has_gen7_layouts)
        return failure(CL_INVALID_IMAGE_DESCRIPTOR,
                       "on this chip exporters differ in their slice pitch, so it must be given");
    if (has_layers && desc->image_slice_pitch &&
        desc->image_slice_pitch != place->rows_per_layer * place->row_pitch)
        return failure(CL_INVALID_IMAGE_DESCRIPTOR, "the slice pitch is not a whole number of rows");
    return CL_SUCCESS;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    struct shared_request request = {.context = context, .flags = flags, .properties = properties};

    if (!property_find(properties, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR))
        return image_create(context, properties, flags, image_format, image_desc, host_ptr, errcode_ret);

    cl_int status = begin_request(&request, host_ptr);
    if (!status)
        status = lay_out(&request, image_format, image_desc);
    if (status)
        return object_result(NULL, status, errcode_ret);
    request.origin = new_origin();
    return take_descriptor(shared_image_new(&request, image_format, image_desc, errcode_ret),
                           request.place.fd);
}

cl_int clEnqueueAcquireExternalMemObjectsKHR(cl_command_queue command_queue, cl_uint num_mem_objects,
                                             const cl_mem *mem_objects, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR, false);
    cl_int status = enqueue_check(request);

    return status ? status : enqueue_acquire(request, &external_api, num_mem_objects, mem_objects);
}

cl_int clEnqueueReleaseExternalMemObjectsKHR(cl_command_queue command_queue, cl_uint num_mem_objects,
                                             const cl_mem *mem_objects, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR, false);
    cl_int status = enqueue_check(request);

    return status ? status : enqueue_release(request, &external_api, num_mem_objects, mem_objects);
}

static cl_int answer_handle_types(struct query query)
{
    return answer_as(query, cl_external_memory_handle_type_khr, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR);
}

static cl_int get_platform_info(void *platform, cl_uint name, struct query query)
{
    (void)platform;
    return name == CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR ? answer_handle_types(query)
                                                                       : CL_INVALID_VALUE;
}

static cl_int get_device_info(void *device, cl_uint name, struct query query)
{
    bool is_ours = name == CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR ||
                   name == CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR;

    (void)device;
    return is_ours ? answer_handle_types(query) : CL_INVALID_VALUE;
}

#define FUNCTIONS(X) X(clEnqueueAcquireExternalMemObjectsKHR, 6) X(clEnqueueReleaseExternalMemObjectsKHR, 6)
DEFINE_ENTRY_POINTS(entry_points, FUNCTIONS);

const struct extension cl_khr_external_memory_extension = {
    .entry_points = entry_points,
    .hooks[SUBJECT_PLATFORM].get_info = get_platform_info,
    .hooks[SUBJECT_DEVICE].get_info = get_device_info,
};

const struct extension cl_khr_external_memory_dma_buf_extension = {0};

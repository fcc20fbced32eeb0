/* cl_intel_va_api_media_sharing. An image is a plane of the dma-buf that the VA-API driver exports.
 *
 * i915 orders the batches of both drivers on that memory, but a VA-API driver may hold work back, and the
 * program may map the surface. So unless the program synchronises by itself, an acquire waits for the surface
 * and a release for the queue. */
#include <CL/cl_va_api_media_sharing_intel.h>
#include <stdlib.h>
#include <unistd.h>
#include <va/va_backend.h>

#include "runtime/platform/extension.h"
#include "runtime/sharing/va/import_cache.h"
#include "runtime/sharing/va/libva.h"
#include "runtime/sharing/va/planes.h"

extern const struct extension cl_intel_va_api_media_sharing_extension;

#define WRONG_DISPLAY "the VA-API display is not valid, or is not on the GPU of %s"

struct va_context {
    VADisplay display; /* NULL in a context that shares nothing. */
    bool forgives_missing_acquires;
    struct import_cache cache;
};

struct va_origin {
    struct origin origin;
    VASurfaceID surface;
    VASurfaceID *surface_argument; /* Only to be handed back: OpenVINO's points to a temporary. */
    cl_uint plane;
};

static struct va_context *va_context_of(cl_context context)
{
    return context_extension_state(context, &cl_intel_va_api_media_sharing_extension);
}

/* libva has no call that gives the GPU of a display. Drivers find it in this way. */
static bool is_on_device(VADisplay display, cl_device_id device)
{
    if (!display || !libva() || !libva()->vaDisplayIsValid(display))
        return false;

    const struct drm_state *drm = ((VADisplayContextP)display)->pDriverContext->drm_state;
    return drm && sharing_is_same_gpu(device, drm->fd);
}

cl_int clGetDeviceIDsFromVA_APIMediaAdapterINTEL(cl_platform_id platform,
                                                 cl_va_api_device_source_intel media_adapter_type,
                                                 void *media_adapter,
                                                 cl_va_api_device_set_intel media_adapter_set,
                                                 cl_uint num_entries, cl_device_id *devices,
                                                 cl_uint *num_devices)
{
    if (platform != &the_platform)
        return CL_INVALID_PLATFORM;
    if (media_adapter_type != CL_VA_API_DISPLAY_INTEL ||
        (media_adapter_set != CL_PREFERRED_DEVICES_FOR_VA_API_INTEL &&
         media_adapter_set != CL_ALL_DEVICES_FOR_VA_API_INTEL) ||
        (devices && !num_entries) || (!devices && !num_devices))
        return CL_INVALID_VALUE;

    cl_device_id device;
    cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    if (!status && !is_on_device(media_adapter, device))
        status = failure(CL_DEVICE_NOT_FOUND, WRONG_DISPLAY, device->node.path);
    if (num_devices)
        *num_devices = status ? 0 : 1;
    if (devices && !status)
        *devices = device;
    return status;
}

/* Whether the user has given the platform the device's vendor, for a program that runs only on Intel's
 * driver. That lets a program use a surface without acquiring it, and OpenVINO 2024 does. */
static bool stands_in_for_intel(cl_device_id device)
{
    char ours[64], intels[sizeof(ours)];

    return clGetPlatformInfo(&the_platform, CL_PLATFORM_VENDOR, sizeof(ours), ours, NULL) == CL_SUCCESS &&
           clGetDeviceInfo(device, CL_DEVICE_VENDOR, sizeof(intels), intels, NULL) == CL_SUCCESS &&
           strcmp(ours, intels) == 0;
}

static cl_int set_up_context(void *object, const struct property_list *properties)
{
    cl_context context = object;
    VADisplay display = (VADisplay)property_value(properties->items, CL_CONTEXT_VA_API_DISPLAY_INTEL, 0);

    if (!display)
        return CL_SUCCESS;
    if (!is_on_device(display, context->device))
        return context_report(context, CL_INVALID_VA_API_MEDIA_ADAPTER_INTEL, WRONG_DISPLAY,
                              context->device->node.path);

    struct va_context *va = va_context_of(context);
    va->display = display;
    va->forgives_missing_acquires = stands_in_for_intel(context->device);
    import_cache_init(&va->cache, context->device->memory_bytes);
    return CL_SUCCESS;
}

static void tear_down_context(void *context)
{
    import_cache_clear(&va_context_of(context)->cache);
}

static void destroy_origin(struct sharing *origin)
{
    free(origin);
}

static cl_int wait_for_surfaces(cl_context context, cl_uint count, const cl_mem *objects);

static const struct sharing_api va_api = {
    .class = {.name = "VA-API",
              .not_acquired = CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL,
              .destroy = destroy_origin},
    .foreign_object = CL_INVALID_MEM_OBJECT,
    .already_acquired = CL_VA_API_MEDIA_SURFACE_ALREADY_ACQUIRED_INTEL,
    .not_a_dma_buf = CL_INVALID_VA_API_MEDIA_SURFACE_INTEL,
    .unreadable_modifier = CL_INVALID_VA_API_MEDIA_SURFACE_INTEL,
    .synchronise = wait_for_surfaces,
};

static const struct va_origin *origin_of(cl_mem mem)
{
    return (const struct va_origin *)mem_sharing(mem, &va_api.class);
}

static cl_int wait_for_surfaces(cl_context context, cl_uint count, const cl_mem *objects)
{
    if (!sharing_synchronises(context))
        return CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        VASurfaceID surface = origin_of(objects[i])->surface;

        if (i && surface == origin_of(objects[i - 1])->surface)
            continue;

        /* A damaged stream still gives a finished picture. */
        VAStatus status = libva()->vaSyncSurface(va_context_of(context)->display, surface);
        if (status != VA_STATUS_SUCCESS && status != VA_STATUS_ERROR_DECODING_ERROR)
            return context_report(context, CL_OUT_OF_RESOURCES, "cannot wait for surface %u: %s", surface,
                                  libva()->vaErrorStr(status));
    }
    return CL_SUCCESS;
}

static VAStatus export_layers(VADisplay display, VASurfaceID surface, uint32_t layering,
                              VADRMPRIMESurfaceDescriptor *exported)
{
    return libva()->vaExportSurfaceHandle(display, surface, VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2,
                                          VA_EXPORT_SURFACE_READ_WRITE | layering, exported);
}

static cl_int export_surface(cl_context context, cl_mem_flags flags, const VASurfaceID *surface,
                             VADRMPRIMESurfaceDescriptor *exported)
{
    if (!object_is(context, &context_class))
        return CL_INVALID_CONTEXT;
    if (!flags || flags & ~(MEM_KERNEL_ACCESS | CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL) ||
        !mem_flags_are_valid(flags))
        return CL_INVALID_VALUE;

    VADisplay display = va_context_of(context)->display;
    if (!display)
        return context_report(context, CL_INVALID_VA_API_MEDIA_SURFACE_INTEL,
                              "the context was created without a VA-API display");
    if (!surface)
        return CL_INVALID_VA_API_MEDIA_SURFACE_INTEL;

    /* i965 gives packed YUV only as a composed layer, which for a single plane is the same thing. */
    VAStatus status = export_layers(display, *surface, VA_EXPORT_SURFACE_SEPARATE_LAYERS, exported);
    if (status != VA_STATUS_SUCCESS)
        status = export_layers(display, *surface, VA_EXPORT_SURFACE_COMPOSED_LAYERS, exported);
    if (status != VA_STATUS_SUCCESS)
        return context_report(context, CL_INVALID_VA_API_MEDIA_SURFACE_INTEL, "cannot export surface %u: %s",
                              *surface, libva()->vaErrorStr(status));
    return CL_SUCCESS;
}

static struct origin *new_origin(cl_context context, VASurfaceID *surface, cl_uint plane)
{
    bool is_always_usable = va_context_of(context)->forgives_missing_acquires;
    struct va_origin *origin = malloc(sizeof(*origin));

    if (!origin)
        return NULL;
    *origin = (struct va_origin){
        .origin = {{&va_api.class, .is_acquired = is_always_usable}, .is_always_usable = is_always_usable},
        .surface = *surface,
        .surface_argument = surface,
        .plane = plane};
    return &origin->origin;
}

/* Intel's driver lets a plane have several images at once, although the extension does not. */
cl_mem clCreateFromVA_APIMediaSurfaceINTEL(cl_context context, cl_mem_flags flags, VASurfaceID *surface,
                                           cl_uint plane, cl_int *errcode_ret)
{
    VADRMPRIMESurfaceDescriptor exported = {0};
    struct plane description;
    cl_mem image = NULL;
    cl_int status = export_surface(context, flags, surface, &exported);

    if (status)
        return object_result(NULL, status, errcode_ret);
    status = plane_describe(context, &exported, plane, &description);
    if (!status) {
        struct shared_request request = {context, flags, .origin = new_origin(context, surface, plane),
                                         .place = description.place};

        image = shared_image_new(&request, &description.format, &description.desc, &status);
    }
    if (status == CL_INVALID_IMAGE_DESCRIPTOR || status == CL_INVALID_IMAGE_SIZE)
        status = CL_INVALID_VA_API_MEDIA_SURFACE_INTEL;
    if (image)
        import_cache_note_use(&va_context_of(context)->cache, *surface, description.object,
                              image->storage.bo);
    for (uint32_t i = 0; i < exported.num_objects; i++)
        close(exported.objects[i].fd);
    return object_result(image, status, errcode_ret);
}

static cl_int check_request(const struct enqueue *request)
{
    cl_int status = enqueue_check(request);

    if (!status && !va_context_of(request->queue->context)->display)
        return context_report(request->queue->context, CL_INVALID_CONTEXT,
                              "the context was created without a VA-API display");
    return status;
}

cl_int clEnqueueAcquireVA_APIMediaSurfacesINTEL(cl_command_queue command_queue, cl_uint num_objects,
                                                const cl_mem *mem_objects, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_ACQUIRE_VA_API_MEDIA_SURFACES_INTEL, false);
    cl_int status = check_request(request);

    return status ? status : enqueue_acquire(request, &va_api, num_objects, mem_objects);
}

cl_int clEnqueueReleaseVA_APIMediaSurfacesINTEL(cl_command_queue command_queue, cl_uint num_objects,
                                                const cl_mem *mem_objects, EVENT_PARAMETERS)
{
    struct enqueue request = *ENQUEUE(CL_COMMAND_RELEASE_VA_API_MEDIA_SURFACES_INTEL, false);
    cl_int status = check_request(&request);

    if (status)
        return status;
    request.blocking = sharing_synchronises(command_queue->context);
    return enqueue_release(&request, &va_api, num_objects, mem_objects);
}

static cl_int get_mem_info(void *mem, cl_uint name, struct query query)
{
    if (name != CL_MEM_VA_API_MEDIA_SURFACE_INTEL)
        return CL_INVALID_VALUE;
    if (!origin_of(mem))
        return CL_INVALID_VA_API_MEDIA_SURFACE_INTEL;
    return answer_as(query, VASurfaceID *, origin_of(mem)->surface_argument);
}

static cl_int get_image_info(void *image, cl_uint name, struct query query)
{
    if (name != CL_IMAGE_VA_API_PLANE_INTEL)
        return CL_INVALID_VALUE;
    if (!origin_of(image))
        return CL_INVALID_VA_API_MEDIA_SURFACE_INTEL;
    return answer_as(query, cl_uint, origin_of(image)->plane);
}

#define FUNCTIONS(X)                                \
    X(clGetDeviceIDsFromVA_APIMediaAdapterINTEL, 7) \
    X(clCreateFromVA_APIMediaSurfaceINTEL, 5)       \
    X(clEnqueueAcquireVA_APIMediaSurfacesINTEL, 6)  \
    X(clEnqueueReleaseVA_APIMediaSurfacesINTEL, 6)
DEFINE_ENTRY_POINTS(entry_points, FUNCTIONS);

const struct extension cl_intel_va_api_media_sharing_extension = {
    .entry_points = entry_points,
    .hooks = {[SUBJECT_CONTEXT] = {.properties = (const cl_properties[]){CL_CONTEXT_VA_API_DISPLAY_INTEL, 0},
                                   .set_up = set_up_context,
                                   .tear_down = tear_down_context},
              [SUBJECT_MEM].get_info = get_mem_info,
              [SUBJECT_IMAGE].get_info = get_image_info},
    .context_state_bytes = sizeof(struct va_context),
};

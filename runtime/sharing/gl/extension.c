/* cl_khr_gl_sharing: its contexts and its functions. */
#include <CL/cl_gl.h>

#include "runtime/sharing/gl/link.h"

extern const struct extension cl_khr_gl_sharing_extension;

struct gl_link *gl_link_of(cl_context context)
{
    return context_extension_state(context, &cl_khr_gl_sharing_extension);
}

cl_int gl_check_context(cl_context context)
{
    if (!object_is(context, &context_class))
        return CL_INVALID_CONTEXT;
    if (!device_has("cl_khr_gl_sharing") || !gl_link_of(context)->system)
        return failure(CL_INVALID_CONTEXT, "the context was not created from a GL context");
    return CL_SUCCESS;
}

static const cl_properties context_properties[] = {
    CL_GL_CONTEXT_KHR, CL_EGL_DISPLAY_KHR, CL_GLX_DISPLAY_KHR, CL_WGL_HDC_KHR, CL_CGL_SHAREGROUP_KHR, 0,
};

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info param_name,
                             QUERY_PARAMETERS)
{
    struct gl_link link = {0};
    cl_device_id device;

    if (clGetDeviceIDs(&the_platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL))
        return answer(QUERY, NULL, 0);
    if (context_check_properties(properties))
        return CL_INVALID_VALUE;
    if (param_name != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && param_name != CL_DEVICES_FOR_GL_CONTEXT_KHR)
        return unknown_query(param_name);

    cl_int status = gl_link_open(&link, device, properties);
    if (!status && !link.system)
        status = failure(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "the properties name no GL context");
    gl_link_close(&link);
    return status ? status : answer_as(QUERY, cl_device_id, device);
}

static cl_int set_up_context(void *object, const struct property_list *properties)
{
    cl_context context = object;

    if (!sharing_synchronises(context))
        return failure(CL_INVALID_PROPERTY, "CL_CONTEXT_INTEROP_USER_SYNC does not go with GL");
    return gl_link_open(gl_link_of(context), context->device, properties->items);
}

static void tear_down_context(void *object)
{
    gl_link_close(gl_link_of(object));
}

#define FUNCTIONS(X)                 \
    X(clCreateFromGLBuffer, 4)       \
    X(clCreateFromGLRenderbuffer, 4) \
    X(clCreateFromGLTexture, 6)      \
    X(clCreateFromGLTexture2D, 6)    \
    X(clCreateFromGLTexture3D, 6)    \
    X(clEnqueueAcquireGLObjects, 6)  \
    X(clEnqueueReleaseGLObjects, 6)  \
    X(clGetGLContextInfoKHR, 5)      \
    X(clGetGLObjectInfo, 3)          \
    X(clGetGLTextureInfo, 5)
DEFINE_ENTRY_POINTS(entry_points, FUNCTIONS);

const struct extension cl_khr_gl_sharing_extension = {
    .entry_points = entry_points,
    .hooks[SUBJECT_CONTEXT] = {.properties = context_properties,
                               .set_up = set_up_context,
                               .tear_down = tear_down_context},
    .context_state_bytes = sizeof(struct gl_link),
};

/* How the ICD loader and the application find the driver's entry points. */
#include "runtime/api/dispatch.h"

#include "program/driver_calls.h"
#include "runtime/api/extensions.h"

DRIVER_EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                            cl_uint *num_platforms)
{
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

/* NULL if no extension has it. As OpenCL allows, the device need not offer the extension. */
static void *find_extension_function(const char *name)
{
    for (size_t i = 0; i < extension_table_size; i++) {
        const struct extension *extension = extension_table[i].extension;
        const struct entry_point *entry = find_entry_point(extension->entry_points, name);

        if (entry)
            return entry_point_address(entry);
    }
    return NULL;
}

DRIVER_EXPORT void *clGetExtensionFunctionAddress(const char *func_name)
{
    /* These are for the loader and the `cruller` command, and have no wrappers. */
    static const struct entry_point of_no_extension[] = {
        {"clIcdGetPlatformIDsKHR", .function = clIcdGetPlatformIDsKHR},
        {"clGetPlatformInfo", .function = clGetPlatformInfo},
        {"clFindGpuCRULLER", .function = clFindGpuCRULLER},
        {"clRunSelfTestCRULLER", .function = clRunSelfTestCRULLER},
        {0},
    };

    if (!func_name)
        return NULL;

    const struct entry_point *entry = find_entry_point(of_no_extension, func_name);
    if (entry)
        return entry->function;

    void *function = find_extension_function(func_name);
    if (!function)
        log_printf("clGetExtensionFunctionAddress: NULL: no extension of Cruller's has %s", func_name);
    return function;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name)
{
    return platform == &the_platform ? clGetExtensionFunctionAddress(func_name) : NULL;
}

/* clang-format off */

/* X(name, number of parameters) */
#define CORE_FUNCTIONS(X) \
    X(clGetPlatformIDs, 3) X(clGetPlatformInfo, 5) X(clGetDeviceIDs, 5) X(clGetDeviceInfo, 5) \
    X(clCreateContext, 6) X(clCreateContextFromType, 5) X(clRetainContext, 1) X(clReleaseContext, 1) \
    X(clGetContextInfo, 5) X(clCreateCommandQueue, 4) X(clRetainCommandQueue, 1) \
    X(clReleaseCommandQueue, 1) X(clGetCommandQueueInfo, 5) X(clCreateBuffer, 5) X(clCreateImage2D, 8) \
    X(clCreateImage3D, 10) X(clRetainMemObject, 1) X(clReleaseMemObject, 1) \
    X(clGetSupportedImageFormats, 6) X(clGetMemObjectInfo, 5) X(clGetImageInfo, 5) X(clCreateSampler, 5) \
    X(clRetainSampler, 1) X(clReleaseSampler, 1) X(clGetSamplerInfo, 5) X(clCreateProgramWithSource, 5) \
    X(clCreateProgramWithBinary, 7) X(clRetainProgram, 1) X(clReleaseProgram, 1) X(clBuildProgram, 6) \
    X(clGetProgramInfo, 5) X(clGetProgramBuildInfo, 6) X(clCreateKernel, 3) X(clCreateKernelsInProgram, 4) \
    X(clRetainKernel, 1) X(clReleaseKernel, 1) X(clSetKernelArg, 4) X(clGetKernelInfo, 5) \
    X(clGetKernelWorkGroupInfo, 6) X(clWaitForEvents, 2) X(clGetEventInfo, 5) X(clRetainEvent, 1) \
    X(clReleaseEvent, 1) X(clGetEventProfilingInfo, 5) X(clFlush, 1) X(clFinish, 1) \
    X(clEnqueueReadBuffer, 9) X(clEnqueueWriteBuffer, 9) X(clEnqueueCopyBuffer, 9) \
    X(clEnqueueReadImage, 11) X(clEnqueueWriteImage, 11) X(clEnqueueCopyImage, 9) \
    X(clEnqueueCopyImageToBuffer, 9) X(clEnqueueCopyBufferToImage, 9) X(clEnqueueMapBuffer, 10) \
    X(clEnqueueMapImage, 12) X(clEnqueueUnmapMemObject, 6) X(clEnqueueNDRangeKernel, 9) X(clEnqueueTask, 5) \
    X(clEnqueueMarker, 2) X(clEnqueueWaitForEvents, 3) X(clEnqueueBarrier, 1) X(clSetEventCallback, 4) \
    X(clCreateSubBuffer, 5) X(clSetMemObjectDestructorCallback, 3) X(clCreateUserEvent, 2) \
    X(clSetUserEventStatus, 2) X(clEnqueueReadBufferRect, 14) X(clEnqueueWriteBufferRect, 14) \
    X(clEnqueueCopyBufferRect, 13) X(clRetainDevice, 1) X(clReleaseDevice, 1) X(clCreateImage, 6) \
    X(clUnloadPlatformCompiler, 1) X(clGetKernelArgInfo, 6) X(clEnqueueFillBuffer, 9) \
    X(clEnqueueFillImage, 8) X(clEnqueueMigrateMemObjects, 7) X(clEnqueueMarkerWithWaitList, 4) \
    X(clEnqueueBarrierWithWaitList, 4) X(clCreateCommandQueueWithProperties, 4) \
    X(clCreateSamplerWithProperties, 3) X(clCloneKernel, 2) X(clGetDeviceAndHostTimer, 3) \
    X(clGetHostTimer, 2) X(clCreateBufferWithProperties, 6) X(clCreateImageWithProperties, 7) \
    X(clSetContextDestructorCallback, 3) X(clCompileProgram, 9) X(clEnqueueSVMFree, 8) \
    X(clEnqueueSVMMemcpy, 8) X(clEnqueueSVMMemFill, 8) X(clEnqueueSVMMap, 8) X(clEnqueueSVMUnmap, 5) \
    X(clEnqueueSVMMigrateMem, 8) X(clSetKernelArgSVMPointer, 3) X(clSetKernelExecInfo, 4) \
    X(clGetKernelSubGroupInfo, 8) X(clLinkProgram, 9) X(clCreateProgramWithIL, 4) \
    X(clSetProgramSpecializationConstant, 4) X(clCreatePipe, 6) X(clGetPipeInfo, 5) \
    X(clSetDefaultDeviceCommandQueue, 3)

/* The other slots. The loader calls through them unchecked, so each refuses unless an extension fills it.
 * CALL(name), CREATION(name, number of parameters before errcode_ret) */
#define OPTIONAL_FUNCTIONS(CALL, CREATION) \
    CALL(clSetCommandQueueProperty) CALL(clEnqueueNativeKernel) CALL(clSetProgramReleaseCallback) \
    CALL(clCreateSubDevicesEXT) CALL(clRetainDeviceEXT) CALL(clReleaseDeviceEXT) CALL(clGetGLObjectInfo) \
    CALL(clGetGLTextureInfo) CALL(clEnqueueAcquireGLObjects) CALL(clEnqueueReleaseGLObjects) \
    CALL(clGetGLContextInfoKHR) CALL(clEnqueueAcquireEGLObjectsKHR) CALL(clEnqueueReleaseEGLObjectsKHR) \
    CALL(clGetDeviceIDsFromD3D10KHR) CALL(clEnqueueAcquireD3D10ObjectsKHR) \
    CALL(clEnqueueReleaseD3D10ObjectsKHR) CALL(clGetDeviceIDsFromD3D11KHR) \
    CALL(clEnqueueAcquireD3D11ObjectsKHR) CALL(clEnqueueReleaseD3D11ObjectsKHR) \
    CALL(clGetDeviceIDsFromDX9MediaAdapterKHR) CALL(clEnqueueAcquireDX9MediaSurfacesKHR) \
    CALL(clEnqueueReleaseDX9MediaSurfacesKHR) CREATION(clCreateFromGLBuffer, 3) \
    CREATION(clCreateFromGLRenderbuffer, 3) CREATION(clCreateFromGLTexture, 5) \
    CREATION(clCreateFromGLTexture2D, 5) CREATION(clCreateFromGLTexture3D, 5) \
    CREATION(clCreateEventFromGLsyncKHR, 2) CREATION(clCreateFromEGLImageKHR, 5) \
    CREATION(clCreateEventFromEGLSyncKHR, 3) CREATION(clCreateFromD3D10BufferKHR, 3) \
    CREATION(clCreateFromD3D10Texture2DKHR, 4) CREATION(clCreateFromD3D10Texture3DKHR, 4) \
    CREATION(clCreateFromD3D11BufferKHR, 3) CREATION(clCreateFromD3D11Texture2DKHR, 4) \
    CREATION(clCreateFromD3D11Texture3DKHR, 4) CREATION(clCreateFromDX9MediaSurfaceKHR, 5) \
    CALL(clGetKernelSubGroupInfoKHR)

/* Those of the core functions that a chip without shared virtual memory refuses. */
#define SVM_FUNCTIONS(CALL, CREATION) \
    CALL(clEnqueueSVMFree) CALL(clEnqueueSVMMemcpy) CALL(clEnqueueSVMMemFill) CALL(clEnqueueSVMMap) \
    CALL(clEnqueueSVMUnmap) CALL(clEnqueueSVMMigrateMem) CALL(clSetKernelArgSVMPointer) \
    CALL(clSetKernelExecInfo) CALL(clSetDefaultDeviceCommandQueue) CREATION(clCreatePipe, 5)

/* clang-format on */

CORE_FUNCTIONS(DEFINE_WRAPPER)
DEFINE_WRAPPER_WITH(clSVMAlloc, 4, RETURNS_POINTER)

static cl_int refuse(const char *function, cl_int status)
{
    log_failed_call(function, status, "the device lacks this feature");
    return status;
}

/* The calling convention lets these ignore their arguments. */
#define AS_IGNORED(number) __attribute__((unused)) AS_PARAMETER(number)

#define DEFINE_REFUSAL_WITH(name, status) \
    static cl_int refuse_##name(void)     \
    {                                     \
        return refuse(#name, status);     \
    }

#define DEFINE_CREATION_REFUSAL_WITH(name, count, status)                        \
    static void *refuse_##name(EACH_OF_##count(AS_IGNORED), cl_int *errcode_ret) \
    {                                                                            \
        return object_result(NULL, refuse(#name, status), errcode_ret);          \
    }

#define DEFINE_REFUSAL(name) DEFINE_REFUSAL_WITH(name, CL_INVALID_OPERATION)
#define DEFINE_CREATION_REFUSAL(name, count) DEFINE_CREATION_REFUSAL_WITH(name, count, CL_INVALID_OPERATION)

OPTIONAL_FUNCTIONS(DEFINE_REFUSAL, DEFINE_CREATION_REFUSAL)
SVM_FUNCTIONS(DEFINE_REFUSAL, DEFINE_CREATION_REFUSAL)
DEFINE_REFUSAL_WITH(clCreateSubDevices, CL_INVALID_VALUE)
DEFINE_CREATION_REFUSAL_WITH(clCreateProgramWithBuiltInKernels, 4, CL_INVALID_VALUE)

static void *from_extension_or(const char *name, void *refusal)
{
    void *function = find_extension_function(name);

    return function ? function : refusal;
}

#define FILL(name, ...) dispatch_table.name = name;
#define FILL_WITH_WRAPPER(name, ...) dispatch_table.name = (void *)logged_##name;
#define FILL_OPTIONAL(name, ...) dispatch_table.name = from_extension_or(#name, refuse_##name);
#define FILL_WITH_REFUSAL(name, ...) dispatch_table.name = (void *)refuse_##name;

void dispatch_refuse_svm(void)
{
    SVM_FUNCTIONS(FILL_WITH_REFUSAL, FILL_WITH_REFUSAL)
}

__attribute__((constructor)) static void fill_dispatch_table(void)
{
    CORE_FUNCTIONS(FILL)
    FILL(clSVMAlloc)

    /* These have no failure to log, or log it themselves. */
    FILL(clSVMFree)
    FILL(clUnloadCompiler)
    FILL(clGetExtensionFunctionAddress)
    FILL(clGetExtensionFunctionAddressForPlatform)

    OPTIONAL_FUNCTIONS(FILL_OPTIONAL, FILL_OPTIONAL)
    FILL_OPTIONAL(clCreateSubDevices)
    FILL_OPTIONAL(clCreateProgramWithBuiltInKernels)

    if (is_logging()) {
        CORE_FUNCTIONS(FILL_WITH_WRAPPER)
        FILL_WITH_WRAPPER(clSVMAlloc)
    }
}

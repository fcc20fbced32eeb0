/* How the ICD loader finds the driver's entry points. */
#include <string.h>

#include "runtime/builtin/selftest.h"
#include "runtime/platform/platform.h"

DRIVER_EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                            cl_uint *num_platforms)
{
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

DRIVER_EXPORT void *clGetExtensionFunctionAddress(const char *func_name)
{
    static const struct {
        const char *name;
        void *address;
    } functions[] = {
        {"clIcdGetPlatformIDsKHR", clIcdGetPlatformIDsKHR},
        {"clGetKernelSubGroupInfoKHR", clGetKernelSubGroupInfo},
        {"clCreateProgramWithILKHR", clCreateProgramWithIL},
        {"clRunSelfTestCRULLER", clRunSelfTestCRULLER},
    };

    for (size_t i = 0; func_name && i < ARRAY_SIZE(functions); i++)
        if (strcmp(functions[i].name, func_name) == 0)
            return functions[i].address;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name)
{
    return platform == &the_platform ? clGetExtensionFunctionAddress(func_name) : NULL;
}

/* The loader calls through every entry unchecked, so the optional features that the device lacks need
 * entries that refuse. The calling convention lets them ignore the arguments, and take each as a word. */
#define IGNORED(number) __attribute__((unused)) uintptr_t ignored##number
#define IGNORED_2 IGNORED(1), IGNORED(2)
#define IGNORED_3 IGNORED_2, IGNORED(3)
#define IGNORED_4 IGNORED_3, IGNORED(4)
#define IGNORED_5 IGNORED_4, IGNORED(5)

#define DEFINE_REFUSAL(name, status) \
    static cl_int name(void)         \
    {                                \
        return status;               \
    }

#define DEFINE_CREATION_REFUSAL(name, ignored, status)   \
    static void *name(ignored, cl_int *errcode_ret)      \
    {                                                    \
        return object_result(NULL, status, errcode_ret); \
    }

DEFINE_REFUSAL(refuse, CL_INVALID_OPERATION)
DEFINE_REFUSAL(refuse_partition, CL_INVALID_VALUE)
DEFINE_CREATION_REFUSAL(refuse_after_2, IGNORED_2, CL_INVALID_OPERATION)
DEFINE_CREATION_REFUSAL(refuse_after_3, IGNORED_3, CL_INVALID_OPERATION)
DEFINE_CREATION_REFUSAL(refuse_after_4, IGNORED_4, CL_INVALID_OPERATION)
DEFINE_CREATION_REFUSAL(refuse_after_5, IGNORED_5, CL_INVALID_OPERATION)
DEFINE_CREATION_REFUSAL(refuse_built_in_kernels, IGNORED_4, CL_INVALID_VALUE)

#define ENTRY(name) .name = name
#define INSTEAD(name, function) .name = (void *)function
#define REFUSED(name) INSTEAD(name, refuse)
#define NOT_CREATED(name, arguments_before_errcode) INSTEAD(name, refuse_after_##arguments_before_errcode)

/* clang-format off */
const cl_icd_dispatch dispatch_table = {
    ENTRY(clGetPlatformIDs), ENTRY(clGetPlatformInfo), ENTRY(clGetDeviceIDs), ENTRY(clGetDeviceInfo),
    ENTRY(clCreateContext), ENTRY(clCreateContextFromType), ENTRY(clRetainContext), ENTRY(clReleaseContext),
    ENTRY(clGetContextInfo), ENTRY(clCreateCommandQueue), ENTRY(clRetainCommandQueue),
    ENTRY(clReleaseCommandQueue), ENTRY(clGetCommandQueueInfo), ENTRY(clCreateBuffer), ENTRY(clCreateImage2D),
    ENTRY(clCreateImage3D), ENTRY(clRetainMemObject), ENTRY(clReleaseMemObject),
    ENTRY(clGetSupportedImageFormats), ENTRY(clGetMemObjectInfo), ENTRY(clGetImageInfo),
    ENTRY(clCreateSampler), ENTRY(clRetainSampler), ENTRY(clReleaseSampler), ENTRY(clGetSamplerInfo),
    ENTRY(clCreateProgramWithSource), ENTRY(clCreateProgramWithBinary), ENTRY(clRetainProgram),
    ENTRY(clReleaseProgram), ENTRY(clBuildProgram), ENTRY(clUnloadCompiler), ENTRY(clGetProgramInfo),
    ENTRY(clGetProgramBuildInfo), ENTRY(clCreateKernel), ENTRY(clCreateKernelsInProgram),
    ENTRY(clRetainKernel), ENTRY(clReleaseKernel), ENTRY(clSetKernelArg), ENTRY(clGetKernelInfo),
    ENTRY(clGetKernelWorkGroupInfo), ENTRY(clWaitForEvents), ENTRY(clGetEventInfo), ENTRY(clRetainEvent),
    ENTRY(clReleaseEvent), ENTRY(clGetEventProfilingInfo), ENTRY(clFlush), ENTRY(clFinish),
    ENTRY(clEnqueueReadBuffer), ENTRY(clEnqueueWriteBuffer), ENTRY(clEnqueueCopyBuffer),
    ENTRY(clEnqueueReadImage), ENTRY(clEnqueueWriteImage), ENTRY(clEnqueueCopyImage),
    ENTRY(clEnqueueCopyImageToBuffer), ENTRY(clEnqueueCopyBufferToImage), ENTRY(clEnqueueMapBuffer),
    ENTRY(clEnqueueMapImage), ENTRY(clEnqueueUnmapMemObject), ENTRY(clEnqueueNDRangeKernel),
    ENTRY(clEnqueueTask), ENTRY(clEnqueueMarker), ENTRY(clEnqueueWaitForEvents), ENTRY(clEnqueueBarrier),
    ENTRY(clSetEventCallback), ENTRY(clCreateSubBuffer), ENTRY(clSetMemObjectDestructorCallback),
    ENTRY(clCreateUserEvent), ENTRY(clSetUserEventStatus), ENTRY(clEnqueueReadBufferRect),
    ENTRY(clEnqueueWriteBufferRect), ENTRY(clEnqueueCopyBufferRect), ENTRY(clRetainDevice),
    ENTRY(clReleaseDevice), ENTRY(clCreateImage), ENTRY(clUnloadPlatformCompiler), ENTRY(clGetKernelArgInfo),
    ENTRY(clEnqueueFillBuffer), ENTRY(clEnqueueFillImage), ENTRY(clEnqueueMigrateMemObjects),
    ENTRY(clEnqueueMarkerWithWaitList), ENTRY(clEnqueueBarrierWithWaitList),
    ENTRY(clCreateCommandQueueWithProperties), ENTRY(clCreateSamplerWithProperties), ENTRY(clCloneKernel),
    ENTRY(clGetDeviceAndHostTimer), ENTRY(clGetHostTimer), ENTRY(clCreateBufferWithProperties),
    ENTRY(clCreateImageWithProperties), ENTRY(clSetContextDestructorCallback),
    ENTRY(clGetExtensionFunctionAddress), ENTRY(clGetExtensionFunctionAddressForPlatform), ENTRY(clSVMAlloc),
    ENTRY(clSVMFree), ENTRY(clCompileProgram), ENTRY(clEnqueueSVMFree), ENTRY(clEnqueueSVMMemcpy),
    ENTRY(clEnqueueSVMMemFill), ENTRY(clEnqueueSVMMap), ENTRY(clEnqueueSVMUnmap),
    ENTRY(clEnqueueSVMMigrateMem), ENTRY(clSetKernelArgSVMPointer), ENTRY(clSetKernelExecInfo),
    ENTRY(clGetKernelSubGroupInfo), ENTRY(clLinkProgram), ENTRY(clCreateProgramWithIL),
    ENTRY(clSetProgramSpecializationConstant), ENTRY(clCreatePipe), ENTRY(clGetPipeInfo),
    ENTRY(clSetDefaultDeviceCommandQueue),

    INSTEAD(clCreateSubDevices, refuse_partition),
    INSTEAD(clCreateProgramWithBuiltInKernels, refuse_built_in_kernels),
    INSTEAD(clGetKernelSubGroupInfoKHR, clGetKernelSubGroupInfo),

    REFUSED(clSetCommandQueueProperty), REFUSED(clEnqueueNativeKernel),
    REFUSED(clSetProgramReleaseCallback),
    REFUSED(clCreateSubDevicesEXT), REFUSED(clRetainDeviceEXT),
    REFUSED(clReleaseDeviceEXT), REFUSED(clGetGLObjectInfo), REFUSED(clGetGLTextureInfo),
    REFUSED(clEnqueueAcquireGLObjects), REFUSED(clEnqueueReleaseGLObjects), REFUSED(clGetGLContextInfoKHR),
    REFUSED(clEnqueueAcquireEGLObjectsKHR), REFUSED(clEnqueueReleaseEGLObjectsKHR),
    REFUSED(clGetDeviceIDsFromD3D10KHR), REFUSED(clEnqueueAcquireD3D10ObjectsKHR),
    REFUSED(clEnqueueReleaseD3D10ObjectsKHR), REFUSED(clGetDeviceIDsFromD3D11KHR),
    REFUSED(clEnqueueAcquireD3D11ObjectsKHR), REFUSED(clEnqueueReleaseD3D11ObjectsKHR),
    REFUSED(clGetDeviceIDsFromDX9MediaAdapterKHR), REFUSED(clEnqueueAcquireDX9MediaSurfacesKHR),
    REFUSED(clEnqueueReleaseDX9MediaSurfacesKHR),

    NOT_CREATED(clCreateFromGLBuffer, 3),
    NOT_CREATED(clCreateFromGLRenderbuffer, 3), NOT_CREATED(clCreateFromGLTexture, 5),
    NOT_CREATED(clCreateFromGLTexture2D, 5), NOT_CREATED(clCreateFromGLTexture3D, 5),
    NOT_CREATED(clCreateEventFromGLsyncKHR, 2), NOT_CREATED(clCreateFromEGLImageKHR, 5),
    NOT_CREATED(clCreateEventFromEGLSyncKHR, 3), NOT_CREATED(clCreateFromD3D10BufferKHR, 3),
    NOT_CREATED(clCreateFromD3D10Texture2DKHR, 4), NOT_CREATED(clCreateFromD3D10Texture3DKHR, 4),
    NOT_CREATED(clCreateFromD3D11BufferKHR, 3), NOT_CREATED(clCreateFromD3D11Texture2DKHR, 4),
    NOT_CREATED(clCreateFromD3D11Texture3DKHR, 4), NOT_CREATED(clCreateFromDX9MediaSurfaceKHR, 5),
};
/* clang-format on */

/* cl_intel_unified_shared_memory. The host and the GPU share one memory, so the three types of allocation are
 * all shared virtual memory, and nothing ever migrates. */
#include "runtime/base/log.h"
#include "runtime/memory/svm.h"
#include "runtime/platform/extension.h"
#include "runtime/transfer/transfer.h"

/* Intel's driver also takes these, which are in no public header. */
enum { MEM_FLAGS_INTEL = 0x10001, MEM_DEVICE_ID_INTEL = 0x4219, OLD_MEM_DEVICE_ID_INTEL = 0x10011 };

/* As with Intel's driver, a name may be repeated, and flags that mean nothing here are let through. */
static cl_int read_properties(const cl_mem_properties_intel *properties, struct svm_request *request)
{
    for (const cl_properties *pair = properties; pair && pair[0]; pair += 2) {
        switch (pair[0]) {
        case CL_MEM_ALLOC_FLAGS_INTEL:
            request->hints |= pair[1];
            break;
        case CL_MEM_FLAGS:
        case MEM_FLAGS_INTEL:
            request->flags |= pair[1] & MEM_INTEL_HINTS;
            break;
        case MEM_DEVICE_ID_INTEL:
        case OLD_MEM_DEVICE_ID_INTEL:
            if (!object_is((cl_device_id)pair[1], &device_class))
                return failure(CL_INVALID_PROPERTY, "the device among the properties is not valid");
            break;
        default:
            return failure(CL_INVALID_PROPERTY, "the property %#lx is not known", (unsigned long)pair[0]);
        }
    }
    return CL_SUCCESS;
}

static void *allocate(cl_context context, const cl_mem_properties_intel *properties,
                      struct svm_request request, cl_int *errcode_ret)
{
    bool needs_device = request.device || request.type == SVM_DEVICE;
    void *pointer = NULL;
    cl_int status;

    if (!object_is(context, &context_class))
        status = CL_INVALID_CONTEXT;
    else if (needs_device && !object_is(request.device, &device_class))
        status = CL_INVALID_DEVICE;
    else
        status = read_properties(properties, &request);
    if (!status)
        status = svm_allocate(context, &request, &pointer);
    if (errcode_ret)
        *errcode_ret = status;
    return pointer;
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties, size_t size,
                          cl_uint alignment, cl_int *errcode_ret)
{
    struct svm_request request = {.type = SVM_HOST, .size = size, .alignment = alignment};

    return allocate(context, properties, request, errcode_ret);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                            cl_int *errcode_ret)
{
    struct svm_request request = {.type = SVM_DEVICE, .size = size, .alignment = alignment, .device = device};

    return allocate(context, properties, request, errcode_ret);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                            cl_int *errcode_ret)
{
    struct svm_request request = {.type = SVM_SHARED, .size = size, .alignment = alignment, .device = device};

    return allocate(context, properties, request, errcode_ret);
}

static cl_int free_allocation(cl_context context, const void *pointer, bool waits)
{
    if (!object_is(context, &context_class))
        return CL_INVALID_CONTEXT;
    if (pointer && !svm_free(context, pointer, waits))
        return failure(CL_INVALID_VALUE, "no allocation of this context starts at %p", pointer);
    return CL_SUCCESS;
}

cl_int clMemFreeINTEL(cl_context context, void *ptr)
{
    return free_allocation(context, ptr, false);
}

cl_int clMemBlockingFreeINTEL(cl_context context, void *ptr)
{
    return free_allocation(context, ptr, true);
}

static cl_unified_shared_memory_type_intel type_name(enum svm_type type)
{
    switch (type) {
    case SVM_HOST:
        return CL_MEM_TYPE_HOST_INTEL;
    case SVM_DEVICE:
        return CL_MEM_TYPE_DEVICE_INTEL;
    case SVM_SHARED:
        return CL_MEM_TYPE_SHARED_INTEL;
    default:
        return CL_MEM_TYPE_UNKNOWN_INTEL;
    }
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void *ptr, cl_mem_info_intel param_name,
                              QUERY_PARAMETERS)
{
    if (!object_is(context, &context_class))
        return CL_INVALID_CONTEXT;

    cl_mem allocation = svm_hold(context, ptr);
    struct svm_request request = allocation ? *svm_request_of(allocation) : (struct svm_request){0};
    void *base = allocation ? mem_host_pointer(allocation) : NULL;

    object_drop(allocation);
    switch (param_name) {
    case CL_MEM_ALLOC_TYPE_INTEL:
        return answer_as(QUERY, cl_unified_shared_memory_type_intel, type_name(request.type));
    case CL_MEM_ALLOC_BASE_PTR_INTEL:
        return answer_as(QUERY, void *, base);
    case CL_MEM_ALLOC_SIZE_INTEL:
        return answer_as(QUERY, size_t, request.size);
    case CL_MEM_ALLOC_DEVICE_INTEL:
        return answer_as(QUERY, cl_device_id, request.device);
    case CL_MEM_ALLOC_FLAGS_INTEL:
        return answer_as(QUERY, cl_mem_alloc_flags_intel, request.hints);
    default:
        return unknown_query(param_name);
    }
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    return clSetKernelArgSVMPointer(kernel, arg_index, arg_value);
}

cl_int clEnqueueMemFillINTEL(cl_command_queue command_queue, void *dst_ptr, const void *pattern,
                             size_t pattern_size, size_t size, EVENT_PARAMETERS)
{
    return enqueue_pointer_fill(ENQUEUE(CL_COMMAND_MEMFILL_INTEL, false), dst_ptr, pattern, pattern_size,
                                size);
}

cl_int clEnqueueMemsetINTEL(cl_command_queue command_queue, void *dst_ptr, cl_int value, size_t size,
                            EVENT_PARAMETERS)
{
    cl_uchar byte = value;

    return enqueue_pointer_fill(ENQUEUE(CL_COMMAND_MEMFILL_INTEL, false), dst_ptr, &byte, sizeof(byte), size);
}

/* Intel's driver lets memory be copied onto itself. */
cl_int clEnqueueMemcpyINTEL(cl_command_queue command_queue, cl_bool blocking, void *dst_ptr,
                            const void *src_ptr, size_t size, EVENT_PARAMETERS)
{
    return enqueue_pointer_copy(ENQUEUE(CL_COMMAND_MEMCPY_INTEL, blocking), dst_ptr, src_ptr,
                                dst_ptr == src_ptr ? 0 : size);
}

/* Intel's driver examines neither the range nor the hint. */
static cl_int enqueue_hint(const struct enqueue *request, const void *pointer)
{
    cl_int status = enqueue_check(request);

    if (status)
        return status;
    return pointer ? enqueue_submit(request, NULL) : failure(CL_INVALID_VALUE, "the pointer is NULL");
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue command_queue, const void *ptr, size_t size,
                                cl_mem_migration_flags flags, EVENT_PARAMETERS)
{
    (void)size, (void)flags;
    return enqueue_hint(ENQUEUE(CL_COMMAND_MIGRATEMEM_INTEL, false), ptr);
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue command_queue, const void *ptr, size_t size,
                               cl_mem_advice_intel advice, EVENT_PARAMETERS)
{
    (void)size, (void)advice;
    return enqueue_hint(ENQUEUE(CL_COMMAND_MEMADVISE_INTEL, false), ptr);
}

/* The GPU's caches are flushed only between commands, so no access is concurrent. */
static cl_int get_device_info(void *device, cl_uint name, struct query query)
{
    (void)device;
    switch (name) {
    case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
        return answer_as(query, cl_device_unified_shared_memory_capabilities_intel,
                         CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                             CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL);
    case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
        return answer_as(query, cl_device_unified_shared_memory_capabilities_intel, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

#define FUNCTIONS(X)                    \
    X(clHostMemAllocINTEL, 5)           \
    X(clDeviceMemAllocINTEL, 6)         \
    X(clSharedMemAllocINTEL, 6)         \
    X(clMemFreeINTEL, 2)                \
    X(clMemBlockingFreeINTEL, 2)        \
    X(clGetMemAllocInfoINTEL, 6)        \
    X(clSetKernelArgMemPointerINTEL, 3) \
    X(clEnqueueMemFillINTEL, 8)         \
    X(clEnqueueMemsetINTEL, 7)          \
    X(clEnqueueMemcpyINTEL, 8)          \
    X(clEnqueueMigrateMemINTEL, 7)      \
    X(clEnqueueMemAdviseINTEL, 7)

DEFINE_ENTRY_POINTS(entry_points, FUNCTIONS);

const struct extension cl_intel_unified_shared_memory_extension = {
    .entry_points = entry_points,
    .hooks[SUBJECT_DEVICE].get_info = get_device_info,
};

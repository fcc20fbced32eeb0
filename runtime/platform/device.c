/* What the device tells about itself. */
#include "hw/features.h"
#include "program/binary.h"
#include "program/printf_format.h"
#include "runtime/api/query.h"
#include "runtime/batch/batch.h"
#include "runtime/platform/platform.h"

/* Those of the language, and those that concern only the driver. X(name, major, minor, patch) */
#define ALL_EXTENSIONS(X) GEN_EXTENSIONS(X) X(cl_khr_icd, 1, 0, 0)

#define EXTENSION_NAME(name, ...) " " #name
#define EXTENSION_VERSION(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},
#define FEATURE_VERSION(name) {DRIVER_OPENCL_NUMERIC_VERSION, #name},
#define LANGUAGE_VERSION(major, minor) {CL_MAKE_VERSION(major, minor, 0), "OpenCL C"},

static const char extension_names[] = ALL_EXTENSIONS(EXTENSION_NAME);
static const cl_name_version extensions[] = {ALL_EXTENSIONS(EXTENSION_VERSION)};
static const cl_name_version features[] = {GEN_C_FEATURES(FEATURE_VERSION)};
static const cl_name_version languages[] = {GEN_C_VERSIONS(LANGUAGE_VERSION)};

enum {
    INTEL_VENDOR_ID = 0x8086,
    L3_BYTES_PER_SLICE = 512 << 10, /* What is left for data beside local memory and the URB. */
    IEEE_FLOATS = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                  CL_FP_ROUND_TO_INF | CL_FP_FMA,
};

#define VALUE(name, type, value)                      \
    {                                                 \
        CL_DEVICE_##name, sizeof(type), &(const type) \
        {                                             \
            value                                     \
        }                                             \
    }
#define STRING(name, text) {CL_DEVICE_##name, sizeof(text), text}
#define LIST(name, array) {CL_DEVICE_##name, sizeof(array), array}
#define EMPTY_LIST(name) {CL_DEVICE_##name, 0, NULL}
#define VECTOR_WIDTH(type, width) \
    VALUE(PREFERRED_VECTOR_WIDTH_##type, cl_uint, width), VALUE(NATIVE_VECTOR_WIDTH_##type, cl_uint, width)

static const struct constant {
    cl_device_info name;
    size_t size;
    const void *value;
} constants[] = {
    VALUE(TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
    VALUE(PLATFORM, cl_platform_id, &the_platform),
    VALUE(VENDOR_ID, cl_uint, INTEL_VENDOR_ID),
    STRING(VENDOR, "Intel(R) Corporation"),
    STRING(PROFILE, "FULL_PROFILE"),
    STRING(VERSION, DRIVER_OPENCL_VERSION),
    VALUE(NUMERIC_VERSION, cl_version, DRIVER_OPENCL_NUMERIC_VERSION),
    {CL_DRIVER_VERSION, sizeof(CRULLER_VERSION), CRULLER_VERSION},
    STRING(LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"),
    VALUE(AVAILABLE, cl_bool, CL_TRUE),
    VALUE(REFERENCE_COUNT, cl_uint, 1),

    STRING(OPENCL_C_VERSION, "OpenCL C 1.2 "),
    LIST(OPENCL_C_ALL_VERSIONS, languages),
    LIST(OPENCL_C_FEATURES, features),
    {CL_DEVICE_EXTENSIONS, sizeof(extension_names) - 1, extension_names + 1},
    LIST(EXTENSIONS_WITH_VERSION, extensions),
    VALUE(COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    VALUE(LINKER_AVAILABLE, cl_bool, CL_FALSE),

    /* The compiler splits vectors into scalars, but merges the accesses of narrow ones into words. */
    VECTOR_WIDTH(CHAR, 4),
    VECTOR_WIDTH(SHORT, 2),
    VECTOR_WIDTH(INT, 1),
    VECTOR_WIDTH(LONG, 1),
    VECTOR_WIDTH(FLOAT, 1),
    VALUE(SINGLE_FP_CONFIG, cl_device_fp_config, IEEE_FLOATS),

    VALUE(ADDRESS_BITS, cl_uint, 64),
    VALUE(ENDIAN_LITTLE, cl_bool, CL_TRUE),
    VALUE(HOST_UNIFIED_MEMORY, cl_bool, CL_TRUE),
    VALUE(ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    VALUE(MEM_BASE_ADDR_ALIGN, cl_uint, DEVICE_BASE_ALIGNMENT * 8),
    VALUE(MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, DEVICE_BASE_ALIGNMENT),
    VALUE(GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
    VALUE(GLOBAL_MEM_CACHELINE_SIZE, cl_uint, DEVICE_CACHE_LINE_BYTES),
    VALUE(LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_LOCAL),
    VALUE(MAX_CONSTANT_ARGS, cl_uint, 64),
    VALUE(MAX_PARAMETER_SIZE, size_t, 1024),
    VALUE(PRINTF_BUFFER_SIZE, size_t, PRINTF_CAPACITY),
    VALUE(ATOMIC_MEMORY_CAPABILITIES, cl_device_atomic_capabilities,
          CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP),
    VALUE(ATOMIC_FENCE_CAPABILITIES, cl_device_atomic_capabilities,
          CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
              CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP),
    VALUE(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    VALUE(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    VALUE(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),

    VALUE(IMAGE_SUPPORT, cl_bool, CL_TRUE),
    VALUE(MAX_READ_IMAGE_ARGS, cl_uint, 128),
    VALUE(MAX_WRITE_IMAGE_ARGS, cl_uint, 64),
    VALUE(MAX_SAMPLERS, cl_uint, PROGRAM_MAX_SAMPLERS),
    VALUE(IMAGE2D_MAX_WIDTH, size_t, DEVICE_MAX_IMAGE_2D),
    VALUE(IMAGE2D_MAX_HEIGHT, size_t, DEVICE_MAX_IMAGE_2D),
    VALUE(IMAGE3D_MAX_WIDTH, size_t, DEVICE_MAX_IMAGE_3D),
    VALUE(IMAGE3D_MAX_HEIGHT, size_t, DEVICE_MAX_IMAGE_3D),
    VALUE(IMAGE3D_MAX_DEPTH, size_t, DEVICE_MAX_IMAGE_3D),
    VALUE(IMAGE_MAX_ARRAY_SIZE, size_t, DEVICE_MAX_IMAGE_LAYERS),
    VALUE(IMAGE_MAX_BUFFER_SIZE, size_t, DEVICE_MAX_IMAGE_BUFFER),

    VALUE(MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    VALUE(PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t, 32),
    VALUE(EXECUTION_CAPABILITIES, cl_device_exec_capabilities, CL_EXEC_KERNEL),
    VALUE(QUEUE_ON_HOST_PROPERTIES, cl_command_queue_properties, DEVICE_QUEUE_PROPERTIES),
    VALUE(PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),

    /* The optional features that the device lacks. */
    STRING(BUILT_IN_KERNELS, ""),
    EMPTY_LIST(BUILT_IN_KERNELS_WITH_VERSION),
    STRING(IL_VERSION, ""),
    EMPTY_LIST(ILS_WITH_VERSION),
    VALUE(PARENT_DEVICE, cl_device_id, NULL),
    VALUE(PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
    VALUE(PARTITION_PROPERTIES, cl_device_partition_property, 0),
    VALUE(PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, 0),
    VALUE(PARTITION_TYPE, cl_device_partition_property, 0),
    VALUE(SVM_CAPABILITIES, cl_device_svm_capabilities, 0),
    VALUE(MAX_READ_WRITE_IMAGE_ARGS, cl_uint, 0),
    VALUE(IMAGE_PITCH_ALIGNMENT, cl_uint, 0),
    VALUE(IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 0),
    VALUE(MAX_GLOBAL_VARIABLE_SIZE, size_t, 0),
    VALUE(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t, 0),
    VALUE(GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_FALSE),
    VALUE(NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_FALSE),
    VALUE(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_FALSE),
    VALUE(MAX_NUM_SUB_GROUPS, cl_uint, 0),
    VALUE(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_FALSE),
    VALUE(DEVICE_ENQUEUE_CAPABILITIES, cl_device_device_enqueue_capabilities, 0),
    VALUE(QUEUE_ON_DEVICE_PROPERTIES, cl_command_queue_properties, 0),
    VALUE(QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
    VALUE(QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
    VALUE(MAX_ON_DEVICE_QUEUES, cl_uint, 0),
    VALUE(MAX_ON_DEVICE_EVENTS, cl_uint, 0),
    VALUE(PIPE_SUPPORT, cl_bool, CL_FALSE),
    VALUE(MAX_PIPE_ARGS, cl_uint, 0),
    VALUE(PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
    VALUE(PIPE_MAX_PACKET_SIZE, cl_uint, 0),
};

static bool has_extension(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(extensions); i++)
        if (strcmp(extensions[i].name, name) == 0)
            return true;
    return false;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, QUERY_PARAMETERS)
{
    if (!object_is(device, &device_class))
        return CL_INVALID_DEVICE;

    const struct gen_device *chip = device->node.chip;
    switch (param_name) {
    case CL_DEVICE_NAME:
        return answer_string(QUERY, chip->marketing_name);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer_as(QUERY, cl_uint, device->node.eu_count);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return answer_as(QUERY, cl_uint, chip->max_clock_mhz);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
        return answer_as(QUERY, size_t, NANOSECONDS_PER_SECOND / device->node.timestamp_hz);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return answer_as(QUERY, size_t, chip->max_group_size);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer_as(QUERY, size_t, chip->max_group_size, chip->max_group_size, chip->max_group_size);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return answer_as(QUERY, cl_ulong, device->memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return answer_as(QUERY, cl_ulong, device->max_allocation_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return answer_as(QUERY, cl_ulong, chip->slices * L3_BYTES_PER_SLICE);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return answer_as(QUERY, cl_ulong, chip->local_memory_bytes);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
        return answer_as(QUERY, cl_uint, has_extension("cl_khr_fp16") ? 2 : 0);
    case CL_DEVICE_HALF_FP_CONFIG:
        return answer_as(QUERY, cl_device_fp_config, has_extension("cl_khr_fp16") ? IEEE_FLOATS : 0);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        return answer_as(QUERY, cl_uint, has_extension("cl_khr_fp64") ? 1 : 0);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return answer_as(QUERY, cl_device_fp_config, has_extension("cl_khr_fp64") ? IEEE_FLOATS : 0);
    default:
        for (size_t i = 0; i < ARRAY_SIZE(constants); i++)
            if (constants[i].name == param_name)
                return answer(QUERY, constants[i].value, constants[i].size);
        return CL_INVALID_VALUE;
    }
}

cl_int clRetainDevice(cl_device_id device)
{
    return object_is(device, &device_class) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device)
{
    return clRetainDevice(device);
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_timestamp)
{
    if (!object_is(device, &device_class))
        return CL_INVALID_DEVICE;
    if (!host_timestamp)
        return CL_INVALID_VALUE;
    *host_timestamp = host_time();
    return CL_SUCCESS;
}

/* Events report their times on the host's clock. */
cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_timestamp, cl_ulong *host_timestamp)
{
    cl_int status = clGetHostTimer(device, device_timestamp ? host_timestamp : NULL);

    if (status == CL_SUCCESS)
        *device_timestamp = *host_timestamp;
    return status;
}

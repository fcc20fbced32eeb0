/* What the device tells about itself. */
#include "hw/features.h"
#include "hw/messages.h"
#include "hw/timing.h"
#include "program/binary.h"
#include "program/printf_format.h"
#include "program/queue_format.h"
#include "runtime/api/extensions.h"
#include "runtime/base/threads.h"
#include "runtime/batch/batch.h"
#include "runtime/device_enqueue/device_queue.h"

#define FEATURE_VERSION(name) {DRIVER_OPENCL_NUMERIC_VERSION, #name},
#define IL_NAME(major, minor) " SPIR-V_" #major "." #minor
#define IL_VERSION(major, minor) {CL_MAKE_VERSION(major, minor, 0), "SPIR-V"},
#define LANGUAGE_VERSION(major, minor) {CL_MAKE_VERSION(major, minor, 0), "OpenCL C"},

static const cl_name_version features[] = {GEN_C_FEATURES(FEATURE_VERSION)};
static const char il_names[] = GEN_SPIRV_VERSIONS(IL_NAME);
static const cl_name_version ils[] = {GEN_SPIRV_VERSIONS(IL_VERSION)};
static const cl_name_version languages[] = {GEN_C_VERSIONS(LANGUAGE_VERSION)};

enum {
    IEEE_FLOATS = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                  CL_FP_ROUND_TO_INF | CL_FP_FMA,
};

#define ENQUEUE_FEATURE "__opencl_c_device_enqueue"

#define BYTES(query, bytes, data) {query, bytes, data, NULL}
#define WITH(feature, name, type, value) {CL_DEVICE_##name, sizeof(type), &(const type){value}, feature}
#define VALUE(name, type, value) {CL_DEVICE_##name, sizeof(type), &(const type){value}, NULL}
#define STRING(name, text) BYTES(CL_DEVICE_##name, sizeof(text), text)
#define LIST(name, array) BYTES(CL_DEVICE_##name, sizeof(array), array)
#define EMPTY_LIST(name) BYTES(CL_DEVICE_##name, 0, NULL)
#define VECTOR_WIDTH(feature, type, width)                        \
    WITH(feature, PREFERRED_VECTOR_WIDTH_##type, cl_uint, width), \
        WITH(feature, NATIVE_VECTOR_WIDTH_##type, cl_uint, width)

static const struct constant {
    cl_device_info name;
    size_t size;
    const void *value;
    const char *feature; /* Without it, the value is zero. */
} constants[] = {
    VALUE(TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
    VALUE(PLATFORM, cl_platform_id, &the_platform),
    VALUE(VENDOR_ID, cl_uint, GEN_VENDOR_ID),
    STRING(VENDOR, "Intel(R) Corporation"),
    STRING(PROFILE, "FULL_PROFILE"),
    STRING(VERSION, DRIVER_OPENCL_VERSION),
    VALUE(NUMERIC_VERSION, cl_version, DRIVER_OPENCL_NUMERIC_VERSION),
    STRING(LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"),
    VALUE(AVAILABLE, cl_bool, CL_TRUE),
    VALUE(REFERENCE_COUNT, cl_uint, 1),

    BYTES(CL_DEVICE_IL_VERSION, sizeof(il_names) - 1, il_names + 1),
    LIST(ILS_WITH_VERSION, ils),
    STRING(SPIR_VERSIONS, "1.2"),
    VALUE(COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    VALUE(LINKER_AVAILABLE, cl_bool, CL_TRUE),

    /* The compiler splits vectors into scalars, but merges the accesses of narrow ones into dwords. */
    VECTOR_WIDTH(NULL, CHAR, 4),
    VECTOR_WIDTH(NULL, SHORT, 2),
    VECTOR_WIDTH(NULL, INT, 1),
    VECTOR_WIDTH(NULL, LONG, 1),
    VECTOR_WIDTH(NULL, FLOAT, 1),

    VALUE(ADDRESS_BITS, cl_uint, 64),
    VALUE(ENDIAN_LITTLE, cl_bool, CL_TRUE),
    VALUE(HOST_UNIFIED_MEMORY, cl_bool, CL_TRUE),
    VALUE(ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    VALUE(MEM_BASE_ADDR_ALIGN, cl_uint, DEVICE_BASE_ALIGNMENT * 8),
    VALUE(MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, DEVICE_BASE_ALIGNMENT),
    VALUE(GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
    VALUE(GLOBAL_MEM_CACHELINE_SIZE, cl_uint, GEN_CACHE_LINE_BYTES),
    VALUE(LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_LOCAL),
    VALUE(MAX_CONSTANT_ARGS, cl_uint, 64),
    VALUE(MAX_PARAMETER_SIZE, size_t, 2048),
    VALUE(PRINTF_BUFFER_SIZE, size_t, PRINTF_CAPACITY),
    VALUE(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    VALUE(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    VALUE(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),

    VALUE(IMAGE_SUPPORT, cl_bool, CL_TRUE),
    VALUE(MAX_READ_IMAGE_ARGS, cl_uint, 128),
    VALUE(MAX_WRITE_IMAGE_ARGS, cl_uint, 64),
    VALUE(IMAGE_PITCH_ALIGNMENT, cl_uint, DEVICE_IMAGE_ALIGNMENT),
    VALUE(IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, DEVICE_IMAGE_ALIGNMENT),
    VALUE(MAX_SAMPLERS, cl_uint, GEN_SAMPLERS_PER_TABLE),
    VALUE(IMAGE2D_MAX_WIDTH, size_t, DEVICE_MAX_IMAGE_2D),
    VALUE(IMAGE2D_MAX_HEIGHT, size_t, DEVICE_MAX_IMAGE_2D),
    VALUE(IMAGE3D_MAX_DEPTH, size_t, DEVICE_MAX_IMAGE_LAYERS),
    VALUE(IMAGE_MAX_ARRAY_SIZE, size_t, DEVICE_MAX_IMAGE_LAYERS),
    VALUE(IMAGE_MAX_BUFFER_SIZE, size_t, DEVICE_MAX_IMAGE_BUFFER),

    VALUE(MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    VALUE(NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
    VALUE(EXECUTION_CAPABILITIES, cl_device_exec_capabilities, CL_EXEC_KERNEL),
    VALUE(QUEUE_ON_HOST_PROPERTIES, cl_command_queue_properties, DEVICE_QUEUE_PROPERTIES),
    VALUE(PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),

    WITH("cl_khr_fp16", HALF_FP_CONFIG, cl_device_fp_config, IEEE_FLOATS),
    VECTOR_WIDTH("cl_khr_fp16", HALF, 2),
    WITH("cl_khr_fp64", DOUBLE_FP_CONFIG, cl_device_fp_config, IEEE_FLOATS),
    VECTOR_WIDTH("cl_khr_fp64", DOUBLE, 1),
    WITH("__opencl_c_read_write_images", MAX_READ_WRITE_IMAGE_ARGS, cl_uint, 64),
    WITH("__opencl_c_program_scope_global_variables", MAX_GLOBAL_VARIABLE_SIZE, size_t,
         GEN_GLOBAL_VARIABLE_BYTES),
    WITH("__opencl_c_program_scope_global_variables", GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t,
         GEN_GLOBAL_VARIABLE_BYTES),
    WITH("__opencl_c_generic_address_space", GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_TRUE),
    WITH("__opencl_c_work_group_collective_functions", WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool,
         CL_TRUE),
    WITH("cl_khr_subgroups", SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_TRUE),

    WITH(ENQUEUE_FEATURE, DEVICE_ENQUEUE_CAPABILITIES, cl_device_device_enqueue_capabilities,
         CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT),
    WITH(ENQUEUE_FEATURE, QUEUE_ON_DEVICE_PROPERTIES, cl_command_queue_properties, DEVICE_QUEUE_PROPERTIES),
    WITH(ENQUEUE_FEATURE, QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, DEVICE_QUEUE_PREFERRED_BYTES),
    WITH(ENQUEUE_FEATURE, QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, DEVICE_QUEUE_MAX_BYTES),
    WITH(ENQUEUE_FEATURE, MAX_ON_DEVICE_QUEUES, cl_uint, MAX_DEVICE_QUEUES),
    WITH(ENQUEUE_FEATURE, MAX_ON_DEVICE_EVENTS, cl_uint, MAX_DEVICE_EVENTS),
    WITH("__opencl_c_pipes", PIPE_SUPPORT, cl_bool, CL_TRUE),
    WITH("__opencl_c_pipes", MAX_PIPE_ARGS, cl_uint, 16),
    WITH("__opencl_c_pipes", PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 16),
    WITH("__opencl_c_pipes", PIPE_MAX_PACKET_SIZE, cl_uint, MAX_PIPE_PACKET_BYTES),

    /* The optional features that the device lacks. */
    STRING(BUILT_IN_KERNELS, ""),
    EMPTY_LIST(BUILT_IN_KERNELS_WITH_VERSION),
    VALUE(PARENT_DEVICE, cl_device_id, NULL),
    VALUE(PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
    VALUE(PARTITION_PROPERTIES, cl_device_partition_property, 0),
    VALUE(PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, 0),
    VALUE(PARTITION_TYPE, cl_device_partition_property, 0),
};

static cl_int answer_features(struct query query)
{
    cl_name_version offered[ARRAY_SIZE(features)];
    size_t count = 0;

    for (size_t i = 0; i < ARRAY_SIZE(features); i++)
        if (device_has(features[i].name))
            offered[count++] = features[i];
    return answer(query, offered, count * sizeof(*offered));
}

/* None of its features is optional. */
static bool has_opencl_c_2(void)
{
    return platform_has_svm() && device_has("__opencl_c_read_write_images");
}

static cl_int answer_languages(struct query query)
{
    cl_name_version offered[ARRAY_SIZE(languages)];
    size_t count = 0;

    for (size_t i = 0; i < ARRAY_SIZE(languages); i++)
        if (CL_VERSION_MAJOR(languages[i].version) != 2 || has_opencl_c_2())
            offered[count++] = languages[i];
    return answer(query, offered, count * sizeof(*offered));
}

static cl_device_fp_config single_capabilities(const struct gen_device *chip)
{
    cl_device_fp_config config =
        IEEE_FLOATS | (GEN_SINGLE_ROUNDED_DIVIDE ? CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT : 0);

    return chip->has_float_denormals ? config : config & ~CL_FP_DENORM;
}

static size_t widest_simd(const struct gen_device *chip)
{
    return chip->has_simd32 ? GEN_WIDEST_SIMD : GEN_WIDEST_SIMD / 2;
}

static cl_int answer_sub_group_sizes(const struct gen_device *chip, struct query query)
{
    size_t sizes[GEN_WIDEST_SIMD / GEN_NARROWEST_SIMD], count = 0;

    for (size_t size = GEN_NARROWEST_SIMD; size <= widest_simd(chip); size *= 2)
        sizes[count++] = size;
    return answer(query, sizes, count * sizeof(*sizes));
}

static cl_device_atomic_capabilities atomic_capabilities(void)
{
    return CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
           (device_has("__opencl_c_atomic_order_acq_rel") ? CL_DEVICE_ATOMIC_ORDER_ACQ_REL : 0) |
           (device_has("__opencl_c_atomic_order_seq_cst") ? CL_DEVICE_ATOMIC_ORDER_SEQ_CST : 0) |
           (device_has("__opencl_c_atomic_scope_device") ? CL_DEVICE_ATOMIC_SCOPE_DEVICE : 0) |
           (device_has("__opencl_c_atomic_scope_all_devices") ? CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES : 0);
}

static cl_int answer_from_tables(cl_device_id device, cl_device_info name, struct query query)
{
    static const cl_ulong zero;

    for (const struct constant *constant = constants; constant < constants + ARRAY_SIZE(constants);
         constant++) {
        if (constant->name == name) {
            bool applies = !constant->feature || device_has(constant->feature);

            return answer(query, applies ? constant->value : &zero, constant->size);
        }
    }
    return extensions_get_info(SUBJECT_DEVICE, device, name, query);
}

/* What is left for data beside the URB. */
static cl_ulong l3_bytes(const struct gen_device *chip)
{
    const struct gen_cache_shape *of_slice = &chip->timing->caches.l3;

    return (cl_ulong)chip->slices * of_slice->sets * of_slice->ways * GEN_CACHE_LINE_BYTES;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, QUERY_PARAMETERS)
{
    if (!object_is(device, &device_class))
        return CL_INVALID_DEVICE;

    const struct gen_device *chip = device->node.chip;
    switch (param_name) {
    case CL_DRIVER_VERSION: /* Applications key their own caches of binaries on it. */
        return answer_string(QUERY, device->node.check_register ? CRULLER_VERSION "+check" : CRULLER_VERSION);
    case CL_DEVICE_NAME:
        return answer_string(QUERY, chip->marketing_name);
    case CL_DEVICE_EXTENSIONS:
        return answer_extension_names(device, QUERY);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return answer_extension_versions(device, QUERY);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return answer_features(QUERY);
    case CL_DEVICE_OPENCL_C_VERSION:
        return answer_string(QUERY, has_opencl_c_2() ? "OpenCL C 2.0 " : "OpenCL C 1.2 ");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return answer_languages(QUERY);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return answer_as(QUERY, cl_device_fp_config, single_capabilities(chip));
    case CL_DEVICE_SVM_CAPABILITIES:
        return answer_as(QUERY, cl_device_svm_capabilities,
                         platform_has_svm() ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : 0);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return answer_as(QUERY, size_t, widest_simd(chip));
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer_as(QUERY, cl_uint, device->node.eu_count);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return answer_as(QUERY, cl_uint, chip->max_clock_mhz);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
        return answer_as(QUERY, size_t, NANOSECONDS_PER_SECOND / chip->timestamp_hz);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return answer_as(QUERY, size_t, chip->max_group_size);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer_as(QUERY, size_t, chip->max_group_size, chip->max_group_size, chip->max_group_size);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
        return answer_as(QUERY, size_t, device_max_image_3d_side(chip));
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return answer_as(QUERY, cl_ulong, device->memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return answer_as(QUERY, cl_ulong, device->max_allocation_bytes);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return answer_as(QUERY, cl_ulong, MIN(device->max_allocation_bytes, PROGRAM_MAX_SAMPLED_BYTES));
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return answer_as(QUERY, cl_ulong, l3_bytes(chip));
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return answer_as(QUERY, cl_ulong, chip->local_memory_bytes);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
        return answer_as(QUERY, cl_device_atomic_capabilities, atomic_capabilities());
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
        return answer_as(QUERY, cl_device_atomic_capabilities,
                         atomic_capabilities() | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                             CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
        return answer_as(QUERY, cl_uint,
                         device_has("__opencl_c_subgroups") ? chip->max_group_size / GEN_NARROWEST_SIMD : 0);
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
        return answer_sub_group_sizes(chip, QUERY);
    default:
        return answer_from_tables(device, param_name, QUERY);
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
        return failure(CL_INVALID_VALUE, "there is no place for a time stamp");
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

/* What tells a program which GPU and which driver it has. */
#include <CL/cl_ext.h>

#include "utests/runtime/helpers.h"
#include "utests/scratch.h"

#define DEVICE_INFO(type, name) INFO(type, clGetDeviceInfo, gpu()->device, CL_DEVICE_##name)

/* As version 24.35 of Intel's driver describes them. */
static const struct chip {
    const char *pci_id;
    cl_uint ip_version, slices, subslices, eus, threads;
} chips[] = {
    {"0x1616", 0x02000000, 1, 3, 8, 7}, {"0x193b", 0x02400009, 3, 3, 8, 7},
    {"0x5912", 0x02404009, 1, 3, 8, 7}, {"0x3184", 0x02410000, 1, 3, 6, 6},
    {"0x8a52", 0x02c00000, 1, 8, 8, 7},
};

LOOP_TEST(a_chip_gives_its_attributes, ARRAY_SIZE(chips))
{
    const struct chip *chip = &chips[_i];

    setenv("CRULLER_SIM_DEVICE", chip->pci_id, true);
    ck_assert_uint_eq(DEVICE_INFO(cl_uint, ID_INTEL), strtoul(chip->pci_id, NULL, 0));
    ck_assert_uint_eq(DEVICE_INFO(cl_version, IP_VERSION_INTEL), chip->ip_version);
    ck_assert_uint_eq(DEVICE_INFO(cl_uint, NUM_SLICES_INTEL), chip->slices);
    ck_assert_uint_eq(DEVICE_INFO(cl_uint, NUM_SUB_SLICES_PER_SLICE_INTEL), chip->subslices);
    ck_assert_uint_eq(DEVICE_INFO(cl_uint, NUM_EUS_PER_SUB_SLICE_INTEL), chip->eus);
    ck_assert_uint_eq(DEVICE_INFO(cl_uint, NUM_THREADS_PER_EU_INTEL), chip->threads);
    ck_assert_uint_eq(DEVICE_INFO(cl_bitfield, FEATURE_CAPABILITIES_INTEL), 0);
}

TEST(the_gpu_is_at_its_place_on_the_bus)
{
    cl_device_pci_bus_info_khr place = DEVICE_INFO(cl_device_pci_bus_info_khr, PCI_BUS_INFO_KHR);

    ck_assert_mem_eq(&place, ((const cl_uint[]){0, 0, 2, 0}), sizeof(place));
}

struct uuid {
    cl_uchar bytes[CL_UUID_SIZE_KHR];
};

TEST(the_uuid_has_the_chip_its_revision_and_its_place)
{
    cl_uint id = DEVICE_INFO(cl_uint, ID_INTEL);
    const struct uuid expected = {{0x86, 0x80, id & 0xff, id >> 8, 6, 0, 0, 0, 0, 2}}, zeros = {0};
    struct uuid of_device = DEVICE_INFO(struct uuid, UUID_KHR);
    struct uuid of_driver = INFO(struct uuid, clGetDeviceInfo, gpu()->device, CL_DRIVER_UUID_KHR);

    ck_assert_mem_eq(&of_device, &expected, sizeof(expected));
    ck_assert_mem_ne(&of_driver, &zeros, sizeof(zeros));
    ck_assert(!DEVICE_INFO(cl_bool, LUID_VALID_KHR));
    ck_assert_int_eq(clGetDeviceInfo(gpu()->device, CL_DEVICE_UUID_KHR, 8, &of_device, NULL),
                     CL_INVALID_VALUE);
}

static const char *platform_string(cl_platform_info name)
{
    static char text[8192];

    ck_assert_cl(clGetPlatformInfo(gpu()->platform, name, sizeof(text), text, NULL));
    return text;
}

TEST(the_vendor_is_ours_unless_the_user_names_another)
{
    unsetenv("CRULLER_PLATFORM_VENDOR");
    ck_assert_str_eq(platform_string(CL_PLATFORM_VENDOR), "The Cruller project");
    setenv("CRULLER_PLATFORM_VENDOR", "Intel(R) Corporation", true);
    ck_assert_str_eq(platform_string(CL_PLATFORM_VENDOR), "Intel(R) Corporation");
    ck_assert_str_eq(platform_string(CL_PLATFORM_NAME), "Cruller");
}

TEST(the_platform_and_the_device_list_the_same_extensions_once)
{
    static cl_name_version listed[128];
    static char names[8192], joined[8192];
    size_t size;

    ck_assert_cl(clGetDeviceInfo(gpu()->device, CL_DEVICE_EXTENSIONS, sizeof(names), names, NULL));
    ck_assert_cl(
        clGetDeviceInfo(gpu()->device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof(listed), listed, &size));
    char *end = joined;
    for (size_t i = 0; i < size / sizeof(*listed); i++) {
        for (size_t earlier = 0; earlier < i; earlier++)
            ck_assert_str_ne(listed[earlier].name, listed[i].name);
        end = stpcpy(stpcpy(end, " "), listed[i].name);
    }
    ck_assert_str_eq(joined + 1, names);
    ck_assert_str_eq(platform_string(CL_PLATFORM_EXTENSIONS), names);
    ck_assert_contains(names, "cl_khr_icd");
    ck_assert_contains(names, "cl_khr_device_uuid");
    ck_assert_contains(names, "cl_khr_pci_bus_info");
    ck_assert_contains(names, "cl_intel_device_attribute_query");
}

TEST(a_queue_is_made_by_the_name_of_the_extension)
{
    const cl_queue_properties_khr properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    clCreateCommandQueueWithPropertiesKHR_fn create =
        clGetExtensionFunctionAddressForPlatform(gpu()->platform, "clCreateCommandQueueWithPropertiesKHR");

    ck_assert_contains(platform_string(CL_PLATFORM_EXTENSIONS), "cl_khr_create_command_queue");

    cl_command_queue queue = create(gpu()->context, gpu()->device, properties, NULL);
    ck_assert_uint_eq(INFO(cl_bitfield, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES),
                      CL_QUEUE_PROFILING_ENABLE);
    ck_assert_cl(clReleaseCommandQueue(queue));
    ck_assert_ptr_null(clGetExtensionFunctionAddressForPlatform(gpu()->platform, "clNoSuchFunctionKHR"));
}

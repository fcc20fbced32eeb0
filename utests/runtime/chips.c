/* How the driver differs between chips. The simulator reads its chip at the first OpenCL call. */
#include "utests/runtime/helpers.h"
#include "utests/scratch.h"

static void become(const char *chip)
{
    setenv("CRULLER_SIM_DEVICE", chip, true);
}

static const struct chip {
    const char *name;
    cl_uint units;
    size_t group_size;
    bool has_doubles;
} chips[] = {
    {"bdw", 24, 256, true},  {"kbl", 24, 256, true},    {"0x193b", 72, 256, true},
    {"glk", 18, 256, true},  {"icl", 64, 256, false},   {"0x4e51", 16, 128, false},
    {"bsw", 16, 256, true},  {"hsw", 20, 256, false},   {"0x0d22", 40, 256, false},
    {"ivb", 16, 256, false}, {"0x0152", 6, 256, false}, {"byt", 4, 256, false},
};

LOOP_TEST(a_chip_reports_its_size_and_its_features, ARRAY_SIZE(chips))
{
    const struct chip *chip = &chips[_i];
    char extensions[4096];
    cl_name_version features[64];
    size_t size;
    bool lists_doubles = false;

    become(chip->name);

    cl_device_id device = gpu()->device;
    ck_assert_uint_eq(INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS), chip->units);
    ck_assert_uint_eq(INFO(size_t, clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE), chip->group_size);

    ck_assert_cl(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof(extensions), extensions, NULL));
    ck_assert_cl(clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_FEATURES, sizeof(features), features, &size));
    for (size_t i = 0; i < size / sizeof(*features); i++)
        lists_doubles |= strcmp(features[i].name, "__opencl_c_fp64") == 0;
    ck_assert_int_eq(lists_doubles, chip->has_doubles);
    ck_assert_int_eq(strstr(extensions, "cl_khr_fp64") != NULL, chip->has_doubles);
    ck_assert_int_eq(INFO(cl_device_fp_config, clGetDeviceInfo, device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
                     chip->has_doubles);
    ck_assert_uint_eq(INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE),
                      chip->has_doubles);
}

LOOP_TEST(a_chip_passes_the_self_test, ARRAY_SIZE(chips))
{
    become(chips[_i].name);
    enter_scratch_folder();
    ck_assert_contains(shell("'" BINARY_DIR "/bin/cruller' selftest").out, "The GPU passed");
}

LOOP_TEST(a_chip_shares_addresses_with_the_host, ARRAY_SIZE(chips))
{
    become(chips[_i].name);
    gpu_require(GPU_SVM);

    cl_ulong *shared = clSVMAlloc(gpu()->context, 0, sizeof(*shared), 0);
    cl_kernel kernel = gpu_kernel("kernel void f(global ulong *p) { *p = (ulong)p; }", NULL);

#ifdef __SANITIZE_ADDRESS__
    /* The sanitizer keeps for itself all the addresses that the Gen11 Atoms reach. */
    if (!shared && chips[_i].group_size == 128)
        return;
#endif
    ck_assert_cl(clSetKernelArgSVMPointer(kernel, 0, shared));
    gpu_launch(kernel, GPU_RANGE(1));
    ck_assert_cl(clEnqueueSVMMap(gpu()->queue, CL_TRUE, CL_MAP_READ, shared, sizeof(*shared), NO_EVENTS));
    ck_assert_uint_eq(*shared, (uintptr_t)shared);
    clSVMFree(gpu()->context, shared);
}

/* Far-flung loads go to the sampler as dwords, but its cache cannot hold one address in two formats. */
TEST(a_kernel_reads_the_same_memory_as_a_buffer_and_as_an_image)
{
    enum { COUNT = 256, STEPS = 16 };
    static const char source[] =
        "kernel void f(global uint *out, global uint *next, image1d_buffer_t bytes) {"
        "    uint i = get_global_id(0);"
        "    for (uint step = out[i]; step; step--) i = next[i];"
        "    out[get_global_id(0)] = read_imageui(bytes, (int)i).x;"
        "}";
    cl_uint next[COUNT], out[COUNT];

    for (unsigned i = 0; i < COUNT; i++) {
        next[i] = (i + 1) % COUNT;
        out[i] = STEPS;
    }

    cl_mem memories[] = {gpu_buffer(out, sizeof(out)), gpu_buffer(next, sizeof(next)), NULL};
    cl_image_desc over_next = {CL_MEM_OBJECT_IMAGE1D_BUFFER, COUNT, .buffer = memories[1]};
    cl_kernel kernel = gpu_kernel(source, NULL);

    memories[2] = gpu_image(CL_MEM_READ_ONLY, (cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, over_next, NULL);
    for (unsigned i = 0; i < ARRAY_SIZE(memories); i++)
        ck_assert_cl(clSetKernelArg(kernel, i, sizeof(cl_mem), &memories[i]));
    gpu_launch(kernel, GPU_RANGE(COUNT));
    gpu_read(memories[0], out, sizeof(out));
    for (unsigned i = 0; i < COUNT; i++)
        ck_assert_uint_eq(out[i], (i + STEPS + 1) % COUNT);
}

#define CRULLER "'" BINARY_DIR "/bin/cruller'"

static const struct {
    const char *target, *chip;
    bool runs;
} pairs[] = {
    {"skl", "cfl", true},  {"0x1902", "0x193b", true}, {"skl", "glk", false}, {"skl", "bdw", false},
    {"skl", "icl", false}, {"glk", "kbl", true},       {"ehl", "icl", true},  {"icl", "ehl", false},
    {"bdw", "skl", false}, {"bdw", "chv", false},      {"chv", "bdw", false}, {"hsw", "ivb", false},
    {"ivb", "hsw", false}, {"ivb", "byt", true},
};

LOOP_TEST(a_binary_runs_only_on_a_chip_that_suits_it, ARRAY_SIZE(pairs))
{
    enter_scratch_folder();
    ck_assert_int_eq(
        shell(CRULLER " compile -d %s '" SOURCE_DIR "/kernels/saxpy.cl' -o k.bin", pairs[_i].target).status,
        0);

    struct outcome outcome = shell(CRULLER " sim -d %s -- " CRULLER " run k.bin 1,print 2 3", pairs[_i].chip);
    ck_assert_str_eq(outcome.out, pairs[_i].runs ? "y: 7\n" : "");
    if (!pairs[_i].runs)
        ck_assert_contains(outcome.err, "does not run on this one");
}

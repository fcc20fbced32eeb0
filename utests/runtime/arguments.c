/* Kernels with as many arguments as the device reports room for. */
#include "hw/device.h"
#include "support/text.h"
#include "utests/runtime/helpers.h"

enum { ITEMS = 32 };

static const char *const widths[] = {"", "__attribute__((intel_reqd_sub_group_size(8)))",
                                     "__attribute__((intel_reqd_sub_group_size(32)))"};

static size_t parameter_bytes(void)
{
    return INFO(size_t, clGetDeviceInfo, gpu()->device, CL_DEVICE_MAX_PARAMETER_SIZE);
}

/* Each work-item folds a term for each argument into its sum, some of them in a loop. In
 * `term`, `a` stands for the argument. */
static cl_kernel folding_kernel(const char *attribute, size_t count, const char *type, const char *term)
{
    struct text source = {0};

    if (strstr(attribute, "32"))
        gpu_require(GPU_SIMD32);
    if (strcmp(type, "half") == 0)
        gpu_require("cl_khr_fp16");
    text_printf(&source, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#define TERM(a) (uint)(%s)\n", term);
    text_printf(&source, "%s kernel void k(global uint *out", attribute);
    for (size_t i = 0; i < count; i++)
        text_printf(&source, ", %s a%zu", type, i);
    text_printf(&source, ") { uint g = get_global_id(0), s = g;");
    for (size_t i = 0; i < count; i++)
        text_printf(&source, "%s s = s * 3 + TERM(a%zu);", i % 50 ? "" : "for (uint i = 0; i < g % 3; i++)",
                    i);
    text_printf(&source, "out[g] = s; }");

    cl_kernel kernel = gpu_kernel(source.data, NULL);
    text_free(&source);
    return kernel;
}

static cl_uint value_of(size_t argument)
{
    return noise(argument) % 100;
}

static void run_and_check(cl_kernel kernel, size_t count)
{
    cl_uint out[ITEMS];

    GPU_RUN(kernel, GPU_RANGE(ITEMS), GPU_OUT(out));
    for (cl_uint item = 0; item < ITEMS; item++) {
        cl_uint sum = item;

        for (size_t i = 0; i < count; i++)
            for (cl_uint repeat = 0; repeat < (i % 50 ? 1 : item % 3); repeat++)
                sum = sum * 3 + value_of(i);
        ck_assert_uint_eq(out[item], sum);
    }
}

static const struct {
    const char *type, *term;
    size_t size;
} values[] = {{"uchar", "a", 1},
              {"half", "as_ushort(a + a) / 2", 2},
              {"int", "a", 4},
              {"ulong", "a + (a >> 32)", 8},
              {"uint4", "a.x + a.w", 16}};

LOOP_TEST(values_may_fill_the_parameter_size, ARRAY_SIZE(values) * ARRAY_SIZE(widths))
{
    size_t size = values[_i / ARRAY_SIZE(widths)].size, count = (parameter_bytes() - sizeof(cl_mem)) / size;
    cl_kernel kernel =
        folding_kernel(widths[_i % ARRAY_SIZE(widths)], count, values[_i / ARRAY_SIZE(widths)].type,
                       values[_i / ARRAY_SIZE(widths)].term);

    for (size_t i = 0; i < count; i++)
        ck_assert_cl(clSetKernelArg(kernel, 1 + i, size, (cl_uint[4]){value_of(i)}));
    run_and_check(kernel, count);
}

static const char *const pointers[][2] = {
    {"global uint *", "a[g % 2]"},
    {"global uchar *", "a ? a[g % 2 * 4] : 7"},
    {"constant uint *", "a[g * g * g % 2] + a[1] - a[0]"},
};

LOOP_TEST(buffers_may_fill_the_parameter_size, ARRAY_SIZE(pointers) * ARRAY_SIZE(widths))
{
    size_t count = parameter_bytes() / sizeof(cl_mem) - 1;
    const char *const *pointer = pointers[_i / ARRAY_SIZE(widths)];
    cl_kernel kernel = folding_kernel(widths[_i % ARRAY_SIZE(widths)], count, pointer[0], pointer[1]);

    for (size_t i = 0; i < count; i++) {
        cl_mem buffer = gpu_buffer((cl_uint[]){value_of(i), value_of(i)}, 2 * sizeof(cl_uint));

        ck_assert_cl(clSetKernelArg(kernel, 1 + i, sizeof(buffer), &buffer));
    }
    run_and_check(kernel, count);
}

TEST(a_struct_may_fill_the_parameter_size)
{
    cl_kernel kernel = gpu_kernel("struct s { uchar bytes[2040]; };"
                                  "kernel void k(global uchar *out, struct s s)"
                                  "{ out[get_global_id(0)] = s.bytes[get_global_id(0)]; }",
                                  NULL);
    uint8_t in[2040], out[sizeof(in)];

    fill_with_noise(in, sizeof(in));
    GPU_RUN(kernel, GPU_RANGE(sizeof(in)), GPU_OUT(out), {GPU_ARG_PLAIN, in, sizeof(in)});
    ck_assert_mem_eq(out, in, sizeof(in));
}

/* The samplers differ in their filters, so that each has a weight of its own in the sum. */
TEST(samplers_may_fill_the_parameter_size)
{
    const float texels[] = {0, 4};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 1};
    cl_mem image = gpu_image(CL_MEM_READ_ONLY, (cl_image_format){CL_R, CL_FLOAT}, shape, texels);
    const cl_sampler samplers[] = {gpu_sampler(false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST),
                                   gpu_sampler(false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR)};
    size_t count = parameter_bytes() / sizeof(cl_sampler) - 2;
    struct text source = {0};
    cl_uint sum, expected = 0;

    /* Ivy Bridge takes no more than it promises. */
    if (!gen_device_by_pci_id(gpu_pci_id())->has_sampler_pages)
        count = INFO(cl_uint, clGetDeviceInfo, gpu()->device, CL_DEVICE_MAX_SAMPLERS);
    text_printf(&source, "kernel void k(global uint *sum, read_only image2d_t image");
    for (size_t i = 0; i < count; i++)
        text_printf(&source, ", sampler_t s%zu", i);
    text_printf(&source, ") { uint s = 0;");
    for (size_t i = 0; i < count; i++)
        text_printf(&source, "s = s * 3 + (uint)read_imagef(image, s%zu, (float2)(0.75f, 0.5f)).x;", i);
    text_printf(&source, "*sum = s; }");

    cl_kernel kernel = gpu_kernel(source.data, NULL);
    for (size_t i = 0; i < count; i++) {
        ck_assert_cl(clSetKernelArg(kernel, 2 + i, sizeof(cl_sampler), &samplers[value_of(i) % 2]));
        expected = expected * 3 + value_of(i) % 2;
    }
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(sum), GPU_MEM(image));
    ck_assert_uint_eq(sum, expected);
    text_free(&source);
}

TEST(a_local_argument_that_is_never_used_takes_no_room)
{
    cl_kernel kernel =
        gpu_kernel("kernel void f(global int *out, local int *unused, local int *used) {"
                   "    used[get_local_id(0)] = 5; barrier(CLK_LOCAL_MEM_FENCE); *out = used[1]; }",
                   NULL);
    int out;

    GPU_RUN(kernel, GPU_GROUPS(2, 2), GPU_OUT(out), GPU_LOCAL(1 << 20), GPU_LOCAL(8));
    ck_assert_int_eq(out, 5);
    ck_assert_uint_eq(INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE),
                      (1 << 20) + 8);

    GPU_SET_ARGS(kernel, GPU_MEM(NULL), GPU_LOCAL(8), GPU_LOCAL(1 << 20));
    ck_assert_int_eq(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS), CL_OUT_OF_RESOURCES);
}

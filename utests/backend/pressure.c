/* Code motion must not make a kernel spill that would fit as it is written. */
#include <CL/cl_ext.h>

#include "support/text.h"
#include "utests/gpu.h"

enum { SIDE = 16, TERMS = 150 };

static cl_kernel without_spills(struct text *source)
{
    cl_kernel kernel = gpu_kernel(text_string(source), NULL);
    size_t spilled;

    ck_assert_cl(clGetKernelWorkGroupInfo(kernel, gpu()->device, CL_KERNEL_SPILL_MEM_SIZE_INTEL,
                                          sizeof(spilled), &spilled, NULL));
    ck_assert_uint_eq(spilled, 0);
    text_free(source);
    return kernel;
}

/* The sampler is not known, so each read is a branch. */
TEST(a_running_sum_stays_with_its_image_reads)
{
    static const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    uint32_t texels[SIDE][SIDE], out[SIDE];
    struct text source = {0};

    for (unsigned i = 0; i < SIDE * SIDE; i++)
        texels[i / SIDE][i % SIDE] = i * i;
    text_printf(&source, "kernel void k(global uint *out, read_only image2d_t in, sampler_t sampler) {"
                         "    int x = get_global_id(0); uint sum = 0;");
    for (unsigned i = 0; i < TERMS; i++)
        text_printf(&source, "sum += %u * read_imageui(in, sampler, (int2)(x + %u, %u)).x;", i + 3, i % 11,
                    i / 11);
    text_printf(&source, "out[x] = sum; }");

    cl_mem image = gpu_image(CL_MEM_READ_ONLY, (cl_image_format){CL_R, CL_UNSIGNED_INT32}, shape, texels);
    GPU_RUN(without_spills(&source), GPU_RANGE(SIDE), GPU_OUT(out), GPU_MEM(image),
            GPU_VALUE(cl_sampler, gpu_sampler(false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST)));
    for (unsigned x = 0; x < SIDE; x++) {
        uint32_t sum = 0;

        for (unsigned i = 0; i < TERMS; i++)
            sum += (i + 3) * texels[i / 11][MIN(x + i % 11, SIDE - 1)];
        ck_assert_uint_eq(out[x], sum);
    }
}

/* Each term has two users, and comes out of a loop. The results are needed only under a condition. */
TEST(two_sums_stay_with_the_loops_that_make_their_terms)
{
    uint32_t out[SIDE] = {0};
    struct text source = {0};

    text_printf(&source,
                "kernel void k(global uint *out) { uint x = get_global_id(0), sum = 0, most = 0, t;");
    for (unsigned i = 0; i < TERMS; i++)
        text_printf(&source,
                    "for (t = x + %u; t %% 5; t = t / 2); sum = sum * 3 + t; most = max(most, t ^ %u);", i,
                    i);
    text_printf(&source, "if (x) out[x] = sum + most; }");

    GPU_RUN(without_spills(&source), GPU_RANGE(SIDE), GPU_IN_OUT(out));
    for (unsigned x = 1; x < SIDE; x++) {
        uint32_t sum = 0, most = 0;

        for (unsigned i = 0; i < TERMS; i++) {
            uint32_t t = x + i;

            while (t % 5)
                t = t / 2;
            sum = sum * 3 + t;
            most = MAX(most, t ^ i);
        }
        ck_assert_uint_eq(out[x], sum + most);
    }
}

TEST(cheap_values_stay_in_a_loop_that_has_no_room_for_them)
{
    uint32_t out[SIDE];
    struct text source = {0};

    text_printf(&source, "kernel void k(global uint *out) { uint x = get_global_id(0), hash = 1;"
                         "    for (uint iteration = 0; iteration < x; iteration++) {");
    for (unsigned i = 0; i < TERMS; i++)
        text_printf(&source, "hash = hash * ((x ^ %u) + 77) + 1;", 1000 + i);
    text_printf(&source, "} out[x] = hash; }");

    GPU_RUN(without_spills(&source), GPU_RANGE(SIDE), GPU_OUT(out));
    for (unsigned x = 0; x < SIDE; x++) {
        uint32_t hash = 1;

        for (unsigned i = 0; i < x * TERMS; i++)
            hash = hash * ((x ^ (1000 + i % TERMS)) + 77) + 1;
        ck_assert_uint_eq(out[x], hash);
    }
}

TEST(a_loop_keeps_its_width_though_it_reads_many_cheap_scalars)
{
    struct text source = {0};
    size_t width;

    text_printf(&source, "kernel void k(global uint *out, uint u) { uint x = get_global_id(0), hash = 1;"
                         "    for (uint iteration = 0; iteration < u; iteration++) {");
    for (unsigned i = 0; i < 5 * TERMS; i++)
        text_printf(&source, "hash = hash * x + (u ^ %u);", 1000 + i);
    text_printf(&source, "} out[x] = hash; }");
    ck_assert_cl(clGetKernelWorkGroupInfo(without_spills(&source), gpu()->device,
                                          CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof(width), &width,
                                          NULL));
    ck_assert_uint_eq(width, 32);
}

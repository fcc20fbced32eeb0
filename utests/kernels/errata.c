/* What would go wrong on some chip, were its errata not heeded. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"
#include "utests/kernels/reference.h"

enum { ITEMS = 96, COUNT = 1000 };

static struct text contents_of(const char *name)
{
    char path[4096], chunk[4096];
    struct text contents = {0};

    snprintf(path, sizeof(path), "%s/utests/kernels/%s", SOURCE_DIR, name);

    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    for (size_t size; (size = fread(chunk, 1, sizeof(chunk), file));)
        text_append(&contents, chunk, size);
    fclose(file);
    return contents;
}

static bool suits_this_chip(const struct text *binary)
{
    const unsigned char *bytes = (const unsigned char *)binary->data;
    cl_program program =
        clCreateProgramWithBinary(gpu()->context, 1, &gpu()->device, &binary->length, &bytes, NULL, NULL);

    return program && clReleaseProgram(program) == CL_SUCCESS;
}

/* There is a binary for each generation. */
static cl_kernel stored_kernel(const char *name)
{
    static const char *const files[] = {"stored-bdw.bin", "stored-glk.bin", "stored-ehl.bin"};
    cl_kernel kernel = NULL;

    unsetenv("CRULLER_SIM_FORMS"); /* Its forms are those of an earlier compiler. */
    gpu_require(GPU_SIMD32);       /* That compiler knew no older chips. */
    for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
        struct text binary = contents_of(files[i]);

        if (suits_this_chip(&binary))
            kernel = gpu_kernel_of_binary(binary.data, binary.length, name);
        text_free(&binary);
    }
    ck_assert_ptr_nonnull(kernel);
    return kernel;
}

static cl_kernel errata_kernel(const char *name, bool is_stored)
{
    if (is_stored)
        return stored_kernel(name);

    struct text source = contents_of("errata.cl");
    cl_program program = gpu_build(text_string(&source), NULL);

    text_free(&source);
    return gpu_kernel_of(program, name);
}

LOOP_TEST(bytes_survive_in_scratch, 2)
{
    uint out[ITEMS];

    GPU_RUN(errata_kernel("private_bytes", _i), GPU_RANGE(ITEMS), GPU_OUT(out), GPU_VALUE(cl_int, COUNT));
    for (uint i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(out[i], (uchar)(i + 3 * (i * 7 % COUNT)));
}

LOOP_TEST(the_size_of_scratch_does_not_choose_the_sampler, 2)
{
    static const float texels[] = {10000, 20000, 30000, 40000};
    cl_kernel kernel = errata_kernel("sample_beside_scratch", _i);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 1};
    cl_mem image = gpu_image(CL_MEM_READ_ONLY, (cl_image_format){CL_R, CL_FLOAT}, shape, texels);
    cl_sampler sampler = gpu_sampler(false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
    uint out[ITEMS];

    GPU_RUN(kernel, GPU_RANGE(ITEMS), GPU_OUT(out), GPU_VALUE(cl_int, COUNT), GPU_MEM(image),
            GPU_VALUE(cl_sampler, sampler));
    for (uint i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(out[i], i + 3 * (i * 7 % COUNT) + (uint)texels[i % 4]);
}

LOOP_TEST(a_signalling_nan_loses_to_any_number, DEBUG_MODES)
{
    const uint in[] = {0x7f800001, 0x40000000, 0xff900000, 0x7fc00000,
                       0xc0400000, 0x7fa00000, 0x00000001, 0x7f800002};
    uint out[3][ARRAY_SIZE(in)];

    use_compiler_mode(_i);
    GPU_RUN(gpu_kernel("kernel void k(global float *out, global float *in) {"
                       "    uint i = get_global_id(0), n = get_global_size(0);"
                       "    out[i] = fmin(in[i], in[1]); out[n + i] = fmax(-in[i], -5.0f);"
                       "    out[2 * n + i] = fmax(in[0], in[i | 4] * 0.0f + 1); }",
                       NULL),
            GPU_RANGE(ARRAY_SIZE(in)), GPU_OUT(out), GPU_IN(in));

    const uint denormal = gpu_has(GPU_DENORMALS) ? in[6] : 0;
    const uint least[] = {in[1], in[1], in[1], in[1], in[4], in[1], denormal, in[1]};
    const uint greatest[] = {
        0xc0a00000, 0xc0000000, 0xc0a00000, 0xc0a00000, 0x40400000, 0xc0a00000, 0x80000000 | denormal,
        0xc0a00000};
    ck_assert_mem_eq(out[0], least, sizeof(least));
    ck_assert_mem_eq(out[1], greatest, sizeof(greatest));
    ck_assert_uint_eq(out[2][0], 0x3f800000);
}

LOOP_TEST(a_divisor_may_be_denormal, DEBUG_MODES)
{
    const float x[] = {0x1p-140f, -0x1p-20f, 1, 0, 6, FLT_MAX},
                y[] = {0x1p-141f, 0x1p-130f, -0x1p-149f, 0x1p-127f, 4, 2};
    float out[2][ARRAY_SIZE(x)];

    gpu_require(GPU_DENORMALS);
    use_compiler_mode(_i);
    GPU_RUN(gpu_kernel("kernel void k(global float *out, global float *x, global float *y) {"
                       "    uint i = get_global_id(0);"
                       "    out[i] = x[i] / y[i]; out[get_global_size(0) + i] = x[i] / y[1]; }",
                       NULL),
            GPU_RANGE(ARRAY_SIZE(x)), GPU_OUT(out), GPU_IN(x), GPU_IN(y));
    for (size_t i = 0; i < ARRAY_SIZE(x); i++)
        ck_assert_msg(out[0][i] == x[i] / y[i] && out[1][i] == x[i] / y[1],
                      "%a / %a gives %a, and by %a gives %a", x[i], y[i], out[0][i], y[1], out[1][i]);
}

TEST(a_generic_pointer_needs_no_private_variables)
{
    ulong dwords[ITEMS][2];

    for (uint i = 0; i < ITEMS; i++)
        dwords[i][0] = i * 0x0101010101;
    setenv("CRULLER_DEBUG", "validate,calls", 1);
    GPU_RUN(gpu_kernel("union U { ulong a; uchar b[8]; }; void f(union U *p) { p[1] = p[0]; }"
                       "kernel void k(global union U *g) { f(g + get_global_id(0) * 2); }",
                       "-cl-std=CL2.0"),
            GPU_RANGE(ITEMS), GPU_IN_OUT(dwords));
    for (uint i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(dwords[i][1], i * 0x0101010101);
}

TEST(an_image_fence_shows_what_was_written)
{
    gpu_require("__opencl_c_read_write_images");

    static const uint zeros[ITEMS];
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = ITEMS, .image_height = 1};
    cl_mem image = gpu_image(CL_MEM_READ_WRITE, (cl_image_format){CL_R, CL_UNSIGNED_INT32}, shape, zeros);
    uint out[ITEMS];

    GPU_RUN(
        gpu_kernel(
            "kernel void k(global uint *out, read_write image2d_t image) {"
            "    int2 at = (int2)(get_global_id(0), 0); write_imageui(image, at, 7 * at.x);"
            "    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);"
            "    out[at.x] = read_imageui(image, at).x; }",
            "-cl-std=CL2.0"),
        GPU_RANGE(ITEMS), GPU_OUT(out), GPU_MEM(image));
    for (uint i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(out[i], 7 * i);
}

LOOP_TEST(a_dword_goes_to_any_byte, DEBUG_MODES)
{
    uchar out[ITEMS][5];

    use_compiler_mode(_i);
    GPU_RUN(gpu_kernel("struct __attribute__((packed)) odd { uchar tag; uint dword; };"
                       "kernel void k(global struct odd *out) {"
                       "    out[get_global_id(0)].dword = get_global_id(0) * 0x01020304; }",
                       NULL),
            GPU_RANGE(ITEMS), GPU_OUT(out));
    for (uint i = 0; i < ITEMS; i++) {
        ck_assert_uint_eq(out[i][0], GPU_POISON);
        ck_assert_mem_eq(&out[i][1], &(uint){i * 0x01020304}, sizeof(uint));
    }
}

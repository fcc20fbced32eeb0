/* Which of a kernel's codes a launch gets, and how its lanes lie. The tests edit binaries, so that they do
 * not depend on when the compiler asks for what. */
#include "program/binary.h"
#include "utests/runtime/helpers.h"

enum { GENERAL = 1, FASTER = 2, MAX_ITEMS = 4096 };

static struct arena arena;

/* Each work-item stores its code, its lane and the local size. */
static struct cruller_program compile(int code)
{
    const char *source =
        "__attribute__((intel_reqd_sub_group_size(16)))"
        "kernel void f(global uchar4 *out, global int *in) {"
        "    out[get_global_linear_id()] = (uchar4)(CODE, get_sub_group_local_id(),"
        "                                           get_enqueued_local_size(0), get_enqueued_local_size(1));"
        "}";
    cl_program built =
        gpu_build(source, code == GENERAL ? "-cl-std=CL3.0 -DCODE=1" : "-cl-std=CL3.0 -DCODE=2");
    size_t size = INFO(size_t, clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES);
    void *binary = arena_alloc(&arena, size);
    struct cruller_program program;

    ck_assert_cl(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
    ck_assert(program_read(binary, size, &arena, &program, &(struct text){0}));
    program.kernels->faster = NULL;
    return program;
}

static cl_kernel load(const struct cruller_program *program)
{
    size_t size;
    unsigned char *binary = program_write(program, &size);
    cl_kernel kernel = gpu_kernel_of_binary(binary, size, "f");

    free(binary);
    return kernel;
}

static void read_as_words(struct cruller_kernel *code, uint32_t arg)
{
    struct cruller_surface *surfaces = arena_array(&arena, struct cruller_surface, code->surface_count + 1);

    for (uint32_t i = 0; i < code->surface_count; i++)
        surfaces[i] = code->surfaces[i];
    surfaces[code->surface_count++] = (struct cruller_surface){CRULLER_SURFACE_ARG_WORDS, .arg = arg};
    code->surfaces = surfaces;
}

static cl_uchar4 out[MAX_ITEMS];

static const struct {
    struct gpu_range range;
    bool is_even;
    int code, width;
} row_launches[] = {
    {{{64, 4}, .local = {32, 2}}, true, FASTER, 32},  {{{24, 4}, .local = {24, 1}}, true, FASTER, 24},
    {{{24, 4}, .local = {24, 2}}, true, GENERAL, 24}, {{{40, 4}, .local = {32, 2}}, false, GENERAL, 32},
    {{{48, 4}, .local = {32, 2}}, false, FASTER, 32}, {{.global = {272, 4}}, true, FASTER, 16},
    {{.global = {270, 4}}, true, FASTER, 135},        {{.global = {60, 4}}, true, FASTER, 60},
    {{.global = {20, 4}}, true, GENERAL, 20},
};

LOOP_TEST(a_code_that_needs_rows_gets_only_those, ARRAY_SIZE(row_launches))
{
    struct cruller_program program = compile(GENERAL);
    struct gpu_range range = row_launches[_i].range;

    program.kernels->allows_uneven_groups = !row_launches[_i].is_even;
    program.kernels->faster = compile(FASTER).kernels;
    program.kernels->faster->needs_rows = true;
    GPU_RUN(load(&program), range, GPU_OUT(out), GPU_MEM(NULL));
    for (size_t i = 0; i < range.global[0] * range.global[1]; i++)
        ck_assert(out[i].x == row_launches[_i].code && out[i].z == row_launches[_i].width);
}

static int code_with(cl_kernel kernel, cl_mem first, cl_mem second)
{
    GPU_RUN(kernel, GPU_RANGE(1), GPU_MEM(first), GPU_MEM(second));
    return first_word(first) & 0xff;
}

TEST(the_sampler_gets_no_buffer_that_is_too_large_or_also_written)
{
    struct cruller_program program = compile(GENERAL);
    cl_mem whole = gpu_buffer(NULL, 256);
    cl_mem huge = clCreateBuffer(gpu()->context, 0, PROGRAM_MAX_WORDS_BYTES + 4, NULL, NULL), halves[2];

    for (size_t i = 0; i < 2; i++)
        halves[i] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                      &(cl_buffer_region){128 * i, 128}, NULL);
    program.kernels->faster = compile(FASTER).kernels;
    program.kernels->faster->needs_distinct_buffers = true;
    program.kernels->faster->surfaces->is_written = true;
    read_as_words(program.kernels->faster, 1);

    cl_kernel kernel = load(&program);
    ck_assert_int_eq(code_with(kernel, halves[0], halves[1]), FASTER);
    ck_assert_int_eq(code_with(kernel, whole, halves[1]), GENERAL);
    ck_assert_int_eq(code_with(kernel, whole, NULL), FASTER);
    ck_assert_int_eq(code_with(kernel, whole, huge), GENERAL);

    read_as_words(program.kernels, 1);
    kernel = load(&program);
    GPU_SET_ARGS(kernel, GPU_MEM(whole), GPU_MEM(huge));
    ck_assert_int_eq(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS), CL_OUT_OF_RESOURCES);
    ck_assert_cl(clReleaseMemObject(huge) | clReleaseMemObject(halves[0]) | clReleaseMemObject(halves[1]));
}

TEST(lanes_cover_tiles_where_a_group_is_made_of_them)
{
    struct cruller_program program = compile(GENERAL);

    program.kernels->lanes_in_tiles = true;

    cl_kernel kernel = load(&program);
    GPU_RUN(kernel, GPU_RANGE(32, 32, 2), GPU_OUT(out), GPU_MEM(NULL));
    for (size_t i = 0; i < 2048; i++)
        ck_assert(out[i].y == i / 32 % 4 * 4 + i % 4 && out[i].z == 16 && out[i].w == 16);
    GPU_RUN(kernel, ((struct gpu_range){.global = {8, 6}, .local = {8, 6}}), GPU_OUT(out), GPU_MEM(NULL));
    for (size_t i = 0; i < 48; i++)
        ck_assert_uint_eq(out[i].y, i % 16);
}

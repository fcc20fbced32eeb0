/* Which of a kernel's variants a launch gets, and how its lanes lie. The tests edit binaries, so that they do
 * not depend on when the compiler asks for what. */
#include "program/binary.h"
#include "utests/runtime/helpers.h"

enum { GENERAL = 1, VARIANT = 2, OTHER_VARIANT = 3, MAX_VARIANTS = 2, MAX_ITEMS = 4096 };

static struct arena arena;

static struct cruller_program describe(const char *source, const char *options)
{
    cl_program built = gpu_build(source, options);
    size_t size = INFO(size_t, clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES);
    void *binary = arena_alloc(&arena, size);
    struct cruller_program program;

    ck_assert_cl(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
    ck_assert(program_read(binary, size, &arena, &program, &(struct text){0}));
    return program;
}

/* Each work-item stores its code, its lane and the local size. */
static struct cruller_program compile(int code)
{
    const char *source =
        "__attribute__((intel_reqd_sub_group_size(16)))"
        "kernel void f(global uchar4 *out, global int *in) {"
        "    out[get_global_linear_id()] = (uchar4)(CODE, get_sub_group_local_id(),"
        "                                           get_enqueued_local_size(0), get_enqueued_local_size(1));"
        "}";
    struct cruller_program program = describe(source, arena_printf(&arena, "-cl-std=CL3.0 -DCODE=%d", code));

    program.kernels->variant_count = 0;
    return program;
}

#define ADD_VARIANT(program, code, ...)                               \
    add_variant(program, code, (struct cruller_guard[]){__VA_ARGS__}, \
                ARRAY_SIZE(((struct cruller_guard[]){__VA_ARGS__})))

/* After those that it has. */
static struct cruller_kernel *add_variant(struct cruller_program *program, int code,
                                          struct cruller_guard *guards, uint32_t count)
{
    struct cruller_kernel *kernel = program->kernels;

    if (!kernel->variant_count)
        kernel->variants = arena_array(&arena, struct cruller_variant, MAX_VARIANTS);

    struct cruller_variant *variant = &kernel->variants[kernel->variant_count++];
    variant->guards = arena_copy(&arena, guards, count * sizeof(*guards));
    variant->guard_count = count;
    variant->code = *compile(code).kernels;
    return &variant->code;
}

static cl_kernel load(const struct cruller_program *program)
{
    size_t size;
    unsigned char *binary = program_write(program, &size);
    cl_kernel kernel = gpu_kernel_of_binary(binary, size, "f");

    free(binary);
    return kernel;
}

static void read_as_dwords(struct cruller_kernel *code, uint32_t arg)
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
    {{{64, 4}, .local = {32, 2}}, true, VARIANT, 32},  {{{24, 4}, .local = {24, 1}}, true, VARIANT, 24},
    {{{24, 4}, .local = {24, 2}}, true, GENERAL, 24},  {{{40, 4}, .local = {32, 2}}, false, GENERAL, 32},
    {{{48, 4}, .local = {32, 2}}, false, VARIANT, 32}, {{.global = {272, 4}}, true, VARIANT, 16},
    {{.global = {270, 4}}, true, VARIANT, 135},        {{.global = {60, 4}}, true, VARIANT, 60},
    {{.global = {20, 4}}, true, GENERAL, 20},
};

LOOP_TEST(a_variant_for_rows_gets_only_those, ARRAY_SIZE(row_launches))
{
    struct cruller_program program = compile(GENERAL);
    struct gpu_range range = row_launches[_i].range;

    program.kernels->allows_uneven_groups = !row_launches[_i].is_even;
    ADD_VARIANT(&program, VARIANT, {.kind = CRULLER_GUARD_ROWS});
    GPU_RUN(load(&program), range, GPU_OUT(out), GPU_MEM(NULL));
    for (size_t i = 0; i < range.global[0] * range.global[1]; i++)
        ck_assert(out[i].x == row_launches[_i].code && out[i].z == row_launches[_i].width);
}

static int code_with(cl_kernel kernel, cl_mem first, cl_mem second)
{
    GPU_RUN(kernel, GPU_RANGE(1), GPU_MEM(first), GPU_MEM(second));
    return first_dword(first) & 0xff;
}

TEST(the_sampler_gets_no_buffer_that_is_too_large_or_also_written)
{
    if (INFO(cl_ulong, clGetDeviceInfo, gpu()->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) <=
        PROGRAM_MAX_SAMPLED_BYTES)
        skip_test("no buffer is too large for the sampler");

    struct cruller_program program = compile(GENERAL);
    cl_mem whole = gpu_buffer(NULL, 256);
    cl_mem huge = clCreateBuffer(gpu()->context, 0, PROGRAM_MAX_SAMPLED_BYTES + 4, NULL, NULL), halves[2];

    for (size_t i = 0; i < 2; i++)
        halves[i] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                      &(cl_buffer_region){128 * i, 128}, NULL);

    struct cruller_kernel *code = ADD_VARIANT(&program, VARIANT, {.kind = CRULLER_GUARD_DISTINCT_BUFFERS},
                                              {.kind = CRULLER_GUARD_SAMPLER_REACH});
    read_as_dwords(code, 1);

    cl_kernel kernel = load(&program);
    ck_assert_int_eq(code_with(kernel, halves[0], halves[1]), VARIANT);
    ck_assert_int_eq(code_with(kernel, whole, halves[1]), GENERAL);
    ck_assert_int_eq(code_with(kernel, whole, NULL), VARIANT);
    ck_assert_int_eq(code_with(kernel, whole, huge), GENERAL);

    /* Without IR, no variant can be made that keeps the buffer from the sampler. */
    read_as_dwords(program.kernels, 1);
    program.kernels->ir_size = 0;
    kernel = load(&program);
    GPU_SET_ARGS(kernel, GPU_MEM(whole), GPU_MEM(huge));
    ck_assert_int_eq(clEnqueueTask(gpu()->queue, kernel, NO_EVENTS), CL_OUT_OF_RESOURCES);
    ck_assert_cl(clReleaseMemObject(huge) | clReleaseMemObject(halves[0]) | clReleaseMemObject(halves[1]));
}

TEST(a_pointer_into_an_allocation_is_an_inner_one_only_while_it_is_set)
{
    gpu_require(GPU_SVM);

    struct cruller_program program = compile(GENERAL);
    cl_mem result = gpu_buffer(NULL, 4);
    char *shared = clSVMAlloc(gpu()->context, CL_MEM_READ_WRITE, 64, 0);
    const int offsets[] = {0, 4, 0};

    ADD_VARIANT(&program, VARIANT, {.kind = CRULLER_GUARD_NO_INNER_POINTERS});

    cl_kernel kernel = load(&program);
    GPU_SET_ARGS(kernel, GPU_MEM(result));
    for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
        ck_assert_cl(clSetKernelArgSVMPointer(kernel, 1, shared + offsets[i]));
        gpu_launch(kernel, GPU_RANGE(1));
        ck_assert_int_eq(first_dword(result) & 0xff, offsets[i] ? GENERAL : VARIANT);
    }
    clSVMFree(gpu()->context, shared);
}

#define NUMBER(kind, relation, axis, number) {CRULLER_GUARD_##kind, CRULLER_##relation, axis, .value = number}

static const struct {
    struct cruller_guard guard;
    struct gpu_range holds, fails;
} range_guards[] = {
    {NUMBER(LOCAL_SIZE, EQUALS, 1, 2), {{8, 4}, .local = {8, 2}}, {{8, 4}, .local = {8, 4}}},
    {NUMBER(LOCAL_SIZE, EQUALS, 0, 8), {{16}, .local = {8}}, {{20}, .local = {8}}},
    {NUMBER(GLOBAL_SIZE, MULTIPLE_OF, 0, 16), {.global = {48}}, {.global = {40}}},
    {NUMBER(GLOBAL_SIZE, AT_MOST, 2, 3), {.global = {2, 2, 3}}, {.global = {2, 2, 4}}},
    {NUMBER(GLOBAL_OFFSET, EQUALS, 0, 0), {.global = {4}}, {{4}, .offset = {1}}},
    {NUMBER(GROUP_COUNT, EQUALS, 0, 3), {{20}, .local = {8}}, {{16}, .local = {8}}},
    {NUMBER(WORK_DIM, EQUALS, 0, 2), {.global = {4, 1}}, {.global = {4}}},
};

LOOP_TEST(a_number_of_the_range_selects_its_variant, ARRAY_SIZE(range_guards))
{
    struct cruller_program program = compile(GENERAL);

    ADD_VARIANT(&program, VARIANT, range_guards[_i].guard);

    cl_kernel kernel = load(&program);
    GPU_RUN(kernel, range_guards[_i].holds, GPU_OUT(out), GPU_MEM(NULL));
    ck_assert_int_eq(out[0].x, VARIANT);
    GPU_RUN(kernel, range_guards[_i].fails, GPU_OUT(out), GPU_MEM(NULL));
    ck_assert_int_eq(out[0].x, GENERAL);
}

TEST(the_first_variant_that_holds_is_taken_and_an_unknown_guard_never_holds)
{
    struct cruller_program program = compile(GENERAL);
    cl_mem result = gpu_buffer(NULL, 4);

    ADD_VARIANT(&program, VARIANT, NUMBER(ADDRESS, EQUALS, 1, 0));
    ADD_VARIANT(&program, OTHER_VARIANT, NUMBER(ADDRESS, MULTIPLE_OF, 1, 4));
    ck_assert_int_eq(code_with(load(&program), result, NULL), VARIANT);
    ck_assert_int_eq(code_with(load(&program), result, result), OTHER_VARIANT);

    program.kernels->variants[0].guards->kind = CRULLER_GUARD_KIND_COUNT;
    program.kernels->variants[1].guards->relation = CRULLER_RELATION_COUNT;
    ck_assert_int_eq(code_with(load(&program), result, NULL), GENERAL);
}

TEST(a_variant_for_a_number_does_not_change_the_local_size_that_is_chosen)
{
    struct cruller_program program = compile(GENERAL);

    GPU_RUN(load(&program), GPU_RANGE(60, 4), GPU_OUT(out), GPU_MEM(NULL));

    cl_uchar4 alone = out[0];
    ck_assert_int_gt(alone.w, 1);
    ADD_VARIANT(&program, VARIANT, {.kind = CRULLER_GUARD_ROWS}, NUMBER(ADDRESS, EQUALS, 1, 0));
    GPU_RUN(load(&program), GPU_RANGE(60, 4), GPU_OUT(out), GPU_MEM(NULL));
    ck_assert(out[0].z == alone.z && out[0].w == alone.w);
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

TEST(lanes_share_their_parities_where_the_sides_of_a_group_are_even)
{
    struct cruller_program program = compile(GENERAL);

    program.kernels->lanes_in_tiles = true;
    program.kernels->lanes_by_parity = true;

    cl_kernel kernel = load(&program);
    GPU_RUN(kernel, ((struct gpu_range){.global = {32, 16}, .local = {16, 8}}), GPU_OUT(out), GPU_MEM(NULL));
    for (size_t i = 0; i < 512; i++)
        ck_assert_uint_eq(out[i].y, i / 32 / 2 % 4 * 4 + i / 2 % 4);
    GPU_RUN(kernel, ((struct gpu_range){.global = {10, 6}, .local = {10, 6}}), GPU_OUT(out), GPU_MEM(NULL));
    for (size_t i = 0; i < 60; i++) {
        size_t x = i % 10, y = i / 10;

        ck_assert_uint_eq(out[i].y, ((y % 2 * 2 + x % 2) * 15 + y / 2 * 5 + x / 2) % 16);
    }
    GPU_RUN(kernel, ((struct gpu_range){.global = {8, 5}, .local = {8, 5}}), GPU_OUT(out), GPU_MEM(NULL));
    for (size_t i = 0; i < 40; i++)
        ck_assert_uint_eq(out[i].y, i % 16);
}

static const struct {
    const char *condition;
    bool is_by_parity;
} branches[] = {
    {"x & 1", true},
    {"(x + y) % 2", true},
    {"n >> ((y << 1 & 14) + (x & 1)) & 1", true},
    {"x < n", false},
    {"x & 32", false},
    {"n & 1", false},
    {"read_imageui(in, (int2)(x, y)).x & 1", false},
};

LOOP_TEST(a_kernel_that_branches_on_parity_asks_for_such_lanes, ARRAY_SIZE(branches))
{
    const char *source = "#define AT(dx, dy) read_imageui(in, (int2)(x + dx, y + dy))\n"
                         "kernel void f(read_only image2d_t in, write_only image2d_t out, int n) {"
                         "    int x = get_global_id(0), y = get_global_id(1);"
                         "    uint4 sum;"
                         "    if (CONDITION) sum = AT(1, 0) * AT(2, 0) + AT(3, 0) * AT(4, 0);"
                         "    else sum = AT(0, 1) * AT(0, 2) - AT(0, 3) * AT(0, 4);"
                         "    write_imageui(out, (int2)(x, y), sum); }";
    struct cruller_program program =
        describe(arena_printf(&arena, "#define CONDITION %s\n%s", branches[_i].condition, source), NULL);

    ck_assert_int_eq(program.kernels->lanes_by_parity, branches[_i].is_by_parity);
}

TEST(a_variant_alone_is_no_program)
{
    struct cruller_program program = compile(GENERAL);
    size_t size;

    ADD_VARIANT(&program, VARIANT, {.kind = CRULLER_GUARD_ROWS});
    program.kind = CRULLER_PROGRAM_VARIANT;
    program.kernels->code_size = 0;

    const unsigned char *binary = program_write(&program, &size);
    ck_assert(program_read(binary, size, &arena, &program, &(struct text){0}));
    assert_not_created(
        clCreateProgramWithBinary(gpu()->context, 1, &gpu()->device, &size, &binary, NULL, &status),
        CL_INVALID_BINARY);
    free((void *)binary);
}

#include "utests/enqueue/helpers.h"

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

TEST(the_recursive_example_sorts)
{
    int keys[1000], expected[ARRAY_SIZE(keys)];

    for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
        keys[i] = expected[i] = noise(i) * noise(i + 7) % 700;
    qsort(expected, ARRAY_SIZE(expected), sizeof(int), compare_ints);
    GPU_RUN(launching_kernel("#include \"" SOURCE_DIR "/kernels/quicksort.cl\"", CL2), GPU_RANGE(1),
            GPU_IN_OUT(keys), GPU_VALUE(int, ARRAY_SIZE(keys)));
    ck_assert_mem_eq(keys, expected, sizeof(keys));
}

TEST(a_block_gets_the_values_that_it_captured_at_the_launch)
{
    int out[3][4];
    cl_kernel kernel =
        launching_kernel(PRELUDE "struct mixed { char c; long l; int table[3]; global int *p; };"
                                 "kernel void f(global int *out) {"
                                 "  int id = get_global_id(0); short small = -id; int16 wide = id * 5;"
                                 "  struct mixed m = {id + 1, 1l << 40, {7, 8, 9}, out + id * 4};"
                                 "  LAUNCH(ONE, ^{ m.p[0] = m.c + (m.l >> 38); m.p[1] = m.table[id];"
                                 "                 m.p[2] = small; m.p[3] = wide.sf; });"
                                 "  m.c = small = 99; }",
                         "-cl-std=CL3.0");

    GPU_RUN(kernel, GPU_RANGE(3), GPU_OUT(out));
    for (int id = 0; id < 3; id++)
        assert_ints(out[id], id + 5, 7 + id, -id, id * 5);
}

TEST(a_block_has_its_own_range_and_local_memory)
{
    int out[2][6];
    cl_kernel kernel = launching_kernel(
        PRELUDE
        "kernel void f(global int *out) {"
        "  size_t offset[] = {10, 20}, size[] = {6, 2}, group[] = {4, 1};"
        "  LAUNCH(ndrange_2D(offset, size, group), ^(local void *a, local void *b) {"
        "    local int *xs = a, *ys = b; int id = get_local_id(0), other = get_local_size(0) - 1 - id;"
        "    xs[id] = get_global_id(0); ys[id] = get_global_id(1); barrier(CLK_LOCAL_MEM_FENCE);"
        "    out[get_global_linear_id()] = xs[other] * 100 + ys[other]; }, 16u, 16u); }",
        CL2);

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out));
    assert_ints(out[0], 1320, 1220, 1120, 1020, 1520, 1420);
    assert_ints(out[1], 1321, 1221, 1121, 1021, 1521, 1421);
}

TEST(nested_blocks_pass_on_what_they_captured)
{
    int out[3];
    cl_kernel kernel = launching_kernel(PRELUDE "kernel void f(global int *out, int k) {"
                                                "  LAUNCH(ONE, ^{ int twice = 2 * k; out[0] = k;"
                                                "    LAUNCH(ONE, ^{ out[1] = twice;"
                                                "      void (^last)(void) = ^{ out[2] += twice + k; };"
                                                "      out[2] = 0; last(); LAUNCH(ONE, last); }); }); }",
                                        CL2);

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out), GPU_VALUE(int, 7));
    assert_ints(out, 7, 14, 42);
}

TEST(images_and_samplers_reach_a_grandchild)
{
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, 2, .image_height = 1};
    int out[2];
    cl_kernel kernel =
        launching_kernel(PRELUDE "kernel void f(global int *out, image2d_t a, sampler_t s, image2d_t b) {"
                                 "  LAUNCH(ONE, ^{ out[0] = read_imagei(b, s, (int2)(5, 0)).x;"
                                 "    LAUNCH(ONE, ^{ out[1] = read_imagei(a, (int2)0).x; }); }); }",
                         CL2);

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out),
            GPU_MEM(gpu_image(CL_MEM_READ_ONLY, format, desc, (int[]){1, 2})),
            GPU_VALUE(cl_sampler, gpu_sampler(false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST)),
            GPU_MEM(gpu_image(CL_MEM_READ_ONLY, format, desc, (int[]){3, 4})));
    assert_ints(out, 4, 1);
}

TEST(a_queue_can_be_an_argument)
{
    int out[3];
    cl_kernel kernel = gpu_kernel("kernel void f(global int *out, queue_t q) {"
                                  "  out[0] = q != 0; out[1] = get_default_queue() == CLK_NULL_QUEUE;"
                                  "  enqueue_kernel(q, 0, ndrange_1D(1), ^{"
                                  "    enqueue_kernel(q, 0, ndrange_1D(1), ^{ out[2] = 5; }); }); }",
                                  CL2);

    ck_assert_int_eq(clSetKernelArg(kernel, 1, sizeof(cl_command_queue), &gpu()->queue),
                     CL_INVALID_DEVICE_QUEUE);
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out), GPU_VALUE(cl_command_queue, gpu_queue(ON_DEVICE)));
    assert_ints(out, 1, 1, 5);
}

TEST(the_queries_agree_with_the_launch)
{
    int out[6];
    cl_kernel kernel = launching_kernel(
        PRELUDE
        "kernel void f(global int *out) {"
        "  ndrange_t range = ndrange_1D(100, 100);"
        "  void (^block)(void) = ^{ out[0] = get_max_sub_group_size(); out[1] = get_num_sub_groups(); };"
        "  out[2] = get_kernel_max_sub_group_size_for_ndrange(range, block);"
        "  out[3] = get_kernel_sub_group_count_for_ndrange(range, block);"
        "  out[4] = get_kernel_preferred_work_group_size_multiple(block);"
        "  out[5] = get_kernel_work_group_size(block); LAUNCH(range, block); }",
        CL2);

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out));
    assert_ints(out + 2, out[0], out[1], out[0],
                INFO(size_t, clGetDeviceInfo, gpu()->device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
}

static cl_program object_of(const char *source)
{
    cl_program program = clCreateProgramWithSource(gpu()->context, 1, &source, NULL, NULL);

    ck_assert_cl(clCompileProgram(program, 0, NULL, CL2, 0, NULL, NULL, NULL, NULL));
    return program;
}

TEST(linked_objects_keep_their_blocks_apart_and_out_of_sight)
{
    cl_program objects[] = {
        object_of(PRELUDE "static void step(global int *p) { LAUNCH(ONE, ^{ *p = 1; }); }"
                          "void other(global int *p, clk_event_t e);"
                          "kernel void f(global int *out) { step(out); other(out + 1, CLK_NULL_EVENT); }"),
        object_of(PRELUDE "static void step(global int *p) { LAUNCH(ONE, ^{ *p = 2; }); }"
                          "void other(global int *p, clk_event_t e) { if (!is_valid_event(e)) step(p); }"),
    };
    cl_program program = clLinkProgram(gpu()->context, 0, NULL, NULL, 2, objects, NULL, NULL, NULL);
    char names[64];
    int out[2];

    ck_assert_cl(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof(names), names, NULL));
    ck_assert_str_eq(names, "f");
    ck_assert_uint_eq(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 1);
    gpu_queue(AS_DEFAULT);
    GPU_RUN(gpu_kernel_of(program, "f"), GPU_RANGE(1), GPU_OUT(out));
    assert_ints(out, 1, 2);
    clReleaseProgram(program);
    clReleaseProgram(objects[0]);
    clReleaseProgram(objects[1]);
}

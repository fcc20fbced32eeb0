#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "utests/runtime/helpers.h"

static const char place_source[] =
    "kernel void place(global uint *out) {\n"
    "    uint index = 0, wrong = 0;\n"
    "    for (int axis = 2; axis >= 0; axis--) {\n"
    "        size_t id = get_global_id(axis) - get_global_offset(axis);\n"
    "        index = index * get_global_size(axis) + id;\n"
    "        wrong |= id != get_group_id(axis) * get_local_size(axis) + get_local_id(axis);\n"
    "        wrong |= get_num_groups(axis) * get_local_size(axis) != get_global_size(axis);\n"
    "    }\n"
    "    atomic_add(&out[index], wrong ? 1000 : get_work_dim() + get_global_offset(0));\n"
    "}";

static const struct gpu_range ranges[] = {
    {.global = {1}},
    {.global = {997}},
    {.global = {1024}, .local = {256}, .offset = {5}},
    {.global = {34, 15}, .local = {17, 3}},
    {.global = {7, 11, 13}},
    {.global = {6, 10, 14}, .local = {3, 5, 7}, .offset = {1, 2, 3}},
    {.global = {2, 2, 256}, .local = {1, 1, 256}},
};

LOOP_TEST(every_work_item_runs_once, ARRAY_SIZE(ranges))
{
    const struct gpu_range *range = &ranges[_i];
    size_t count = range->global[0] * MAX(range->global[1], 1) * MAX(range->global[2], 1);
    cl_uint out[1100] = {0}, dimensions = 1 + !!range->global[1] + !!range->global[2];

    GPU_RUN(gpu_kernel(place_source, NULL), *range, GPU_IN_OUT(out));
    for (size_t i = 0; i < ARRAY_SIZE(out); i++)
        if (out[i] != (i < count ? dimensions + range->offset[0] : 0))
            ck_abort_msg("item %zu gave %u", i, out[i]);
}

/* Each has more threads than one batch takes, so it is cut along its last axis. */
LOOP_TEST(a_long_launch_goes_out_in_pieces, 2)
{
    const struct gpu_range long_ranges[] = {{{270000}, .local = {1}}, {{300, 30, 30}, .local = {1, 1, 1}}};
    static cl_uchar out[270000];
    cl_kernel kernel =
        gpu_kernel("kernel void f(global uchar *out)"
                   "{ out[(get_group_id(2) * 30 + get_group_id(1)) * 300 + get_group_id(0)]++; }",
                   NULL);

    GPU_RUN(kernel, long_ranges[_i], GPU_IN_OUT(out));
    ck_assert_uint_eq(out[0], 1);
    ck_assert_int_eq(memcmp(out, out + 1, sizeof(out) - 1), 0);
}

static cl_int try_range(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                        const size_t *local)
{
    return clEnqueueNDRangeKernel(gpu()->queue, kernel, dimensions, offset, global, local, NO_EVENTS);
}

TEST(wrong_ranges_are_refused)
{
    cl_mem dword = gpu_buffer(&(cl_uint){1}, 4);
    cl_kernel kernel = step_kernel(dword, 0);

    ck_assert_int_eq(try_range(kernel, 4, NULL, AT(1), NULL), CL_INVALID_WORK_DIMENSION);
    ck_assert_int_eq(try_range(kernel, 1, NULL, AT(10), AT(4)), CL_INVALID_WORK_GROUP_SIZE);
    ck_assert_int_eq(try_range(kernel, 2, NULL, AT(64, 64), AT(64, 64)), CL_INVALID_WORK_GROUP_SIZE);
    ck_assert_int_eq(try_range(kernel, 1, NULL, AT(4096), AT(4096)), CL_INVALID_WORK_ITEM_SIZE);
    ck_assert_int_eq(try_range(kernel, 1, NULL, AT((size_t)1 << 32), NULL), CL_INVALID_GLOBAL_WORK_SIZE);
    ck_assert_int_eq(try_range(kernel, 1, AT(UINT32_MAX), AT(2), NULL), CL_INVALID_GLOBAL_OFFSET);
    ck_assert_cl(try_range(kernel, 1, NULL, AT(0), NULL));
    ck_assert_uint_eq(first_dword(dword), 1);
}

TEST(a_required_group_size_is_used_and_enforced)
{
    cl_kernel kernel =
        gpu_kernel("kernel __attribute__((reqd_work_group_size(4, 2, 1))) void f(global uint *out)"
                   "{ *out = get_num_groups(0) * 10 + get_num_groups(1); }",
                   NULL);
    cl_mem out = gpu_buffer(NULL, 4);

    GPU_RUN(kernel, GPU_RANGE(8, 8), GPU_MEM(out));
    ck_assert_uint_eq(first_dword(out), 24);
    ck_assert_int_eq(try_range(kernel, 2, NULL, AT(8, 8), AT(2, 4)), CL_INVALID_WORK_GROUP_SIZE);
}

TEST(arguments_of_every_size_arrive)
{
    struct record {
        cl_char tag;
        cl_long number;
        cl_short parts[3];
    };
    cl_kernel kernel = gpu_kernel(
        "typedef struct { char tag; long number; short parts[3]; } record;"
        "kernel void f(global long *out, char a, short b, int3 c, record d, float e, global int *none)"
        "{ out[0] = a; out[1] = b; out[2] = c.z; out[3] = d.number; out[4] = d.parts[2]; out[5] = e; out[6] "
        "= !none; }",
        NULL);
    cl_long out[7];

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out), GPU_VALUE(cl_char, -1), GPU_VALUE(cl_short, -2),
            GPU_VALUE(cl_int3, {{1, 2, 3}}), GPU_VALUE(struct record, {9, INT64_MAX, {4, 5, 6}}),
            GPU_VALUE(float, 0x1p50F), GPU_MEM(NULL));
    ck_assert_mem_eq(out, ((cl_long[]){-1, -2, 3, INT64_MAX, 6, INT64_C(1) << 50, 1}), sizeof(out));
}

TEST(wrong_arguments_are_refused)
{
    cl_kernel kernel =
        gpu_kernel("kernel void f(global int *a, int b, local int *c, read_only image2d_t d) {}", NULL);
    cl_mem buffer = gpu_buffer(NULL, 4);

    ck_assert_int_eq(clSetKernelArg(kernel, 4, 4, "1234"), CL_INVALID_ARG_INDEX);
    ck_assert_int_eq(clSetKernelArg(kernel, 0, sizeof(cl_mem), &gpu()->queue), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(clSetKernelArg(kernel, 1, 2, "12"), CL_INVALID_ARG_SIZE);
    ck_assert_int_eq(clSetKernelArg(kernel, 2, 4, "1234"), CL_INVALID_ARG_VALUE);
    ck_assert_int_eq(clSetKernelArg(kernel, 3, sizeof(cl_mem), &buffer), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(try_range(kernel, 1, NULL, AT(1), NULL), CL_INVALID_KERNEL_ARGS);
}

TEST(local_arguments_are_aligned_and_apart)
{
    cl_kernel kernel =
        gpu_kernel("kernel void f(global int *out, local char *a, local long4 *b) {"
                   "    local short own[3]; int i = get_local_id(0);"
                   "    own[i] = i; a[i] = 10 * i; b[i] = 100 * i;"
                   "    barrier(CLK_LOCAL_MEM_FENCE);"
                   "    out[i] = own[2 - i] + a[2 - i] + b[2 - i].w + (size_t)b % sizeof(*b); }",
                   NULL);
    cl_mem out = gpu_buffer(NULL, 12);
    cl_ulong limit = INFO(cl_ulong, clGetDeviceInfo, gpu()->device, CL_DEVICE_LOCAL_MEM_SIZE);

    /* A launch without local memory comes first in the batch. */
    gpu_launch(step_kernel(out, 0), GPU_RANGE(1));
    GPU_RUN(kernel, GPU_GROUPS(3, 3), GPU_MEM(out), GPU_LOCAL(3), GPU_LOCAL(limit - 32));
    ck_assert_uint_eq(first_dword(out), 222);
    GPU_SET_ARGS(kernel, GPU_MEM(out), GPU_LOCAL(3), GPU_LOCAL(limit));
    ck_assert_int_eq(try_range(kernel, 1, NULL, AT(3), AT(3)), CL_OUT_OF_RESOURCES);
}

TEST(scratch_grows_while_launches_are_under_way)
{
    enum { ITEMS = 512 };
    const char *source = "kernel void f(global uint *sums) {"
                         "    uint id = get_global_id(0), own[N];"
                         "    for (uint i = 0; i < N; i++) own[(i + id) % N] = i;"
                         "    sums[id] += own[(id + N - 1) % N]; }";
    cl_kernel kernels[] = {gpu_kernel(source, "-DN=100"), gpu_kernel(source, "-DN=700"),
                           gpu_kernel(source, "-DN=200")};
    cl_uint sums[ITEMS] = {0};
    cl_mem buffer = gpu_buffer(sums, sizeof(sums));

    for (size_t i = 0; i < ARRAY_SIZE(kernels); i++) {
        GPU_SET_ARGS(kernels[i], GPU_MEM(buffer));
        gpu_launch(kernels[i], GPU_RANGE(ITEMS));
    }
    gpu_read(buffer, sums, sizeof(sums));
    for (size_t i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(sums[i], 99 + 699 + 199);
}

TEST(pointers_in_program_data_are_relocated)
{
    cl_kernel kernel =
        gpu_kernel("constant int a[] = {1, 2}, b[] = {30, 40};"
                   "constant int *constant table[] = {a, b + 1};"
                   "kernel void f(global int *out) { out[get_global_id(0)] = *table[get_global_id(0)]; }",
                   NULL);
    int out[2];

    GPU_RUN(kernel, GPU_RANGE(2), GPU_OUT(out));
    ck_assert(out[0] == 1 && out[1] == 40);
}

TEST(a_clone_has_its_own_arguments)
{
    cl_mem dword = gpu_buffer(&(cl_uint){0}, 4);
    cl_kernel kernel = step_kernel(dword, 1), clone = clCloneKernel(kernel, NULL);

    GPU_SET_ARGS(kernel, GPU_MEM(dword), GPU_VALUE(cl_uint, 2));
    gpu_launch(clone, GPU_RANGE(1));
    gpu_launch(kernel, GPU_RANGE(1));
    ck_assert_cl(clReleaseKernel(clone));
    ck_assert_uint_eq(first_dword(dword), 5);
}

TEST(printf_output_comes_in_the_order_of_the_launches)
{
    cl_kernel numbers = gpu_kernel("kernel void f(int n) { printf(\"%d,%.1v2f \", n, (float2)n); }", NULL);
    cl_kernel words = gpu_kernel("kernel void f(void) { printf(\"%s \", \"and\"); }", NULL);
    int captured = memfd_create("stdout", 0), original = dup(STDOUT_FILENO);
    char output[100] = "";

    fflush(stdout);
    dup2(captured, STDOUT_FILENO);
    for (int n = 1; n <= 2; n++) {
        GPU_SET_ARGS(numbers, GPU_VALUE(int, n));
        gpu_launch(numbers, GPU_RANGE(1));
        gpu_launch(words, GPU_RANGE(n));
    }
    ck_assert_cl(clFinish(gpu()->queue));
    dup2(original, STDOUT_FILENO);
    ck_assert_int_gt(pread(captured, output, sizeof(output) - 1, 0), 0);
    ck_assert_str_eq(output, "1,1.0,1.0 and 2,2.0,2.0 and and ");
}

TEST(groups_may_be_uneven_from_opencl_c_2_on)
{
    const char *source =
        "kernel void f(global uchar4 *out) {"
        "    out[(get_global_id(2) * 7 + get_global_id(1)) * 21 + get_global_id(0)] +="
        "        (uchar4)(get_local_size(0), get_local_size(1), get_local_size(2), get_num_groups(0)); }";
    cl_kernel strict = gpu_kernel(source, "-cl-std=CL3.0 -cl-uniform-work-group-size");
    cl_uchar4 out[2][7][21] = {0};

    GPU_RUN(gpu_kernel(source, "-cl-std=CL3.0"), ((struct gpu_range){{21, 7, 2}, .local = {8, 3, 4}}),
            GPU_IN_OUT(out));
    for (int i = 0; i < 2 * 7 * 21; i++) {
        int x = i % 21, y = i / 21 % 7;

        ck_assert_mem_eq(&out[i / 147][y][x], ((cl_uchar[]){x < 16 ? 8 : 5, y < 6 ? 3 : 1, 2, 3}), 4);
    }
    GPU_SET_ARGS(strict, GPU_MEM(NULL));
    ck_assert_int_eq(try_range(strict, 1, NULL, AT(21), AT(8)), CL_INVALID_WORK_GROUP_SIZE);
}

TEST(the_host_and_the_kernel_agree_on_sub_groups)
{
    cl_kernel kernel = gpu_kernel("kernel void f(global ulong *out)"
                                  "{ out[0] = get_max_sub_group_size(); out[1] = get_num_sub_groups(); }",
                                  "-cl-std=CL3.0");
    const size_t local[] = {10, 7};
    size_t out[2];

    GPU_RUN(kernel, ((struct gpu_range){{10, 7}, .local = {10, 7}}), GPU_OUT(out));
    ck_assert_uint_eq(INFO(size_t, clGetKernelSubGroupInfo, kernel, NULL,
                           CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof(local), local),
                      out[0]);
    ck_assert_uint_eq(INFO(size_t, clGetKernelSubGroupInfo, kernel, NULL,
                           CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof(local), local),
                      out[1]);
    ck_assert_uint_eq(INFO(size_t, clGetKernelSubGroupInfo, kernel, NULL,
                           CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof(size_t), AT(3)),
                      3 * out[0]);
}

/* Parts of the language that only the passes know about, run from source to result. */
#include "utests/gpu.h"

static void expect_dwords(const char *source, const char *options, const cl_int expected[4])
{
    cl_int out[4];

    GPU_RUN(gpu_kernel(source, options), GPU_GROUPS(4, 4), GPU_OUT(out));
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(out[i], expected[i]);
}

#define KERNEL "kernel void k(global int *out) { int id = get_global_id(0);"

TEST(a_generic_pointer_reaches_each_memory)
{
    expect_dwords(
        "global int in_data = 40;" KERNEL "local int in_local; int in_private = 30;"
        "    in_local = 20; out[id] = 10; barrier(CLK_LOCAL_MEM_FENCE);"
        "    int *choices[] = {out + id, &in_local, &in_private, &in_data}, *volatile p = choices[id];"
        "    *p += (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0);"
        "    out[id] = *p; }",
        "-cl-std=CL2.0", (cl_int[]){11, 22, 34, 41});
}

TEST(program_scope_variables_last_from_launch_to_launch)
{
    cl_kernel kernel =
        gpu_kernel("int counts[2] = {5, 7}; global int *global second = counts + 1;"
                   "kernel void k(global int *out) { static int calls; *out = ++*second * 10 + ++calls; }",
                   "-cl-std=CL3.0");
    cl_int out;

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out));
    ck_assert_int_eq(out, 81);
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out));
    ck_assert_int_eq(out, 92);
}

TEST(work_items_may_write_the_lanes_of_one_vector)
{
    expect_dwords(KERNEL "(*(global int4 *)out)[id] = id + 1; }", NULL, (cl_int[]){1, 2, 3, 4});
}

TEST(a_block_can_be_called)
{
    expect_dwords(KERNEL "int (^add)(int) = ^(int x) { return x + id; }; out[id] = add(add(1)); }",
                  "-cl-std=CL2.0", (cl_int[]){1, 3, 5, 7});
}

TEST(ninety_six_bits_make_a_vector_of_three)
{
    expect_dwords("typedef struct { int x, y, z; } triple;" KERNEL
                  "    union { triple t; int3 v; } u; u.t = (triple){id, 10, 200};"
                  "    int3 v = u.v * 2; out[id] = v.x + v.y + v.z; }",
                  NULL, (cl_int[]){420, 422, 424, 426});
}

TEST(long_copies_keep_their_tails)
{
    expect_dwords("typedef struct { uchar bytes[203]; } blob;" KERNEL "blob a[2] = {0};"
                  "    for (int i = id; i < 203; i++) a[id & 1].bytes[i] = i;"
                  "    a[~id & 1] = a[id & 1]; out[id] = a[0].bytes[202 - id] + a[1].bytes[id / 2]; }",
                  NULL, (cl_int[]){202, 201, 200, 199});
}

TEST(a_struct_aligned_to_64_bytes_passes_by_value)
{
    typedef struct {
        _Alignas(64) cl_char c;
        cl_int dwords[4];
    } wide;
    cl_kernel kernel =
        gpu_kernel("typedef struct __attribute__((aligned(64))) { char c; int dwords[4]; } wide;"
                   "kernel void k(global int *out, char before, wide w, int i) {"
                   "    *out = before + w.c + w.dwords[i] + (int)((size_t)&w % 64); }",
                   NULL);
    const wide value = {20, {0, 0, 300, 0}};
    cl_int out;

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out), GPU_VALUE(cl_char, 1), GPU_VALUE(wide, value),
            GPU_VALUE(cl_int, 2));
    ck_assert_int_eq(out, 321);
}

/* Sub-group and work-group functions. Each kernel compares a built-in with a plain loop over the inputs, in
 * work-groups whose last sub-group is partial. */
#include <stdio.h>

#include "support/text.h"
#include "utests/gpu.h"

enum { GROUP = 43, ITEMS = 2 * GROUP };

static const char preamble[] =
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#define VALUE(i) ((T)(in[i]))\n"
    "#define CHOSEN(i) (in[i] % 3 != 0)\n"
    "#define FOLD(start, step, from, to, when) ({ T s = start; for (uint i = from; i < (to); i++)\\\n"
    "    if (when) { T v = VALUE(i); s = step; } s; })\n"
    "#define SUM(from, to, when) FOLD(0, s + v, from, to, when)\n"
    "#define MOST(from, to, when) FOLD(0, max(s, v), from, to, when)\n"
    "#define AROUND(i) VALUE(first + (i) % WIDTH)\n"
    "#define IF_FULL(claim) (size < WIDTH || (claim))\n"
    "#define IF_CHOSEN(claim) (!CHOSEN(id) || (claim))\n"
    "__attribute__((intel_reqd_sub_group_size(WIDTH)))\n"
    "kernel void check(global int *holds, global const int *in)\n"
    "{\n"
    "    uint id = get_global_id(0), lane = get_local_id(0) % WIDTH, first = id - lane;\n"
    "    uint group = id - get_local_id(0), group_end = group + get_local_size(0);\n"
    "    uint end = min(first + WIDTH, group_end), size = end - first, cluster = id - lane % 4;\n"
    "    T x = VALUE(id);\n";

static const char *const claims[] = {
    "get_sub_group_size() == size && get_sub_group_local_id() == lane && get_max_sub_group_size() == WIDTH",
    "get_sub_group_id() == (id - group) / WIDTH && get_num_sub_groups() == (42 + WIDTH) / WIDTH",
    "sub_group_broadcast(x, 2) == VALUE(first + 2)",
    "sub_group_shuffle(x, size - 1 - lane) == VALUE(end - 1 - lane)",
    "sub_group_shuffle_up(x, 2) == VALUE(max(id, 2u) - 2) || lane < 2",
    "IF_FULL(intel_sub_group_shuffle_down(x, (T)(x + 1), 3) == AROUND(lane + 3) + (lane + 3) / WIDTH)",
    "IF_FULL(intel_sub_group_shuffle_up((T)(x + 1), x, 3) == AROUND(lane - 3) + (lane < 3))",
    "IF_FULL(sub_group_rotate(x, 3) == AROUND(lane + 3) & sub_group_rotate(x, -35) == AROUND(lane - 35))",
    "IF_FULL(sub_group_clustered_rotate(x, -5, 4) == VALUE(cluster + (lane - 5) % 4))",
    "sub_group_reduce_add(x) == SUM(first, end, true)",
    "sub_group_scan_inclusive_max(x) == MOST(first, id + 1, true)",
    "sub_group_scan_exclusive_add(x) == SUM(first, id, true)",
    "sub_group_any(lane == 1) & !sub_group_all(lane != 1) & sub_group_all(lane < size)",

    "IF_CHOSEN(sub_group_non_uniform_reduce_add(x) == SUM(first, end, CHOSEN(i)))",
    "IF_CHOSEN(sub_group_non_uniform_scan_exclusive_add(x) == SUM(first, id, CHOSEN(i)))",
    "IF_CHOSEN(sub_group_clustered_reduce_max(x, 4) == MOST(cluster, min(cluster + 4, end), CHOSEN(i)))",
    "IF_CHOSEN(sub_group_elect() == (SUM(first, id, CHOSEN(i)) == 0))",
    "sub_group_ballot_exclusive_scan(sub_group_ballot(CHOSEN(id))) == FOLD(0, s + 1, first, id, CHOSEN(i))",
    "sub_group_ballot_find_msb(sub_group_ballot(lane < 3)) == 2 && get_sub_group_gt_mask().x >> lane != 1",

    "work_group_reduce_add((WIDE)x) == SUM(group, group_end, true)",
    "work_group_scan_exclusive_add((WIDE)x) == SUM(group, id, true)",
    "work_group_scan_inclusive_max((WIDE)x) == MOST(group, id + 1, true)",
    "work_group_broadcast((WIDE)x, 37) == VALUE(group + 37)",
    "work_group_any(id - group == 40) & !work_group_all(id - group != 40)",
};

static const char *const variants[] = {
    "-DT=uchar -DWIDE=uint -DWIDTH=WIDEST", "-DT=half -DWIDE=half -DWIDTH=16",
    "-DT=short -DWIDE=int -DWIDTH=WIDEST",  "-DT=ushort -DWIDE=uint -DWIDTH=8",
    "-DT=int -DWIDE=int -DWIDTH=8",         "-DT=float -DWIDE=float -DWIDTH=WIDEST",
    "-DT=long -DWIDE=long -DWIDTH=16",      "-DT=double -DWIDE=double -DWIDTH=8",
};

LOOP_TEST(collectives_match_plain_loops, ARRAY_SIZE(variants))
{
    struct text source = {0};
    cl_int in[ITEMS + 32], holds[ARRAY_SIZE(claims)][ITEMS];
    char options[128];

    if (strstr(variants[_i], "half"))
        gpu_require("cl_khr_fp16");
    for (size_t i = 0; i < ARRAY_SIZE(in); i++)
        in[i] = i * i / 3 % 7;
    text_printf(&source, "%s", preamble);
    for (size_t i = 0; i < ARRAY_SIZE(claims); i++)
        text_printf(&source, "    holds[%zu + id] = %s;\n", i * ITEMS, claims[i]);
    text_printf(&source, "}\n");
    snprintf(options, sizeof(options), "-cl-std=CL3.0 -DWIDEST=%d %s", gpu_has(GPU_SIMD32) ? 32 : 16,
             variants[_i]);
    GPU_RUN(gpu_kernel(text_string(&source), options), GPU_GROUPS(ITEMS, GROUP), GPU_OUT(holds), GPU_IN(in));
    for (size_t i = 0; i < ARRAY_SIZE(claims) * ITEMS; i++) {
        if (holds[i / ITEMS][i % ITEMS] != 1)
            ck_abort_msg("with %s, false for item %zu: %s", variants[_i], i % ITEMS, claims[i / ITEMS]);
    }
    text_free(&source);
}

/* Two rows of an image go to a buffer by block reads, and back to another image by block writes. */
static const char block_source[] =
    "#define CAT(a, b, c) a##b##c\n"
    "#define NAME(a, b, c) CAT(a, b, c)\n"
    "#define READ NAME(intel_sub_group_block_read, SUFFIX, 2)\n"
    "#define WRITE NAME(intel_sub_group_block_write, SUFFIX, 2)\n"
    "__attribute__((intel_reqd_sub_group_size(8)))\n"
    "kernel void f(global T *rows, global T *firsts, read_only image2d_t from, write_only image2d_t to) {\n"
    "    WRITE(rows, READ(from, (int2)(4, 1)));\n"
    "    firsts[get_local_id(0)] = READ(from, (int2)(4, 1)).x;\n"
    "    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);\n"
    "    WRITE(to, (int2)(0, 0), READ(rows));\n"
    "}";

LOOP_TEST(blocks_have_an_element_for_each_lane, 4)
{
    static const char *const options[] = {"-DT=uchar -DSUFFIX=_uc", "-DT=ushort -DSUFFIX=_us",
                                          "-DT=uint -DSUFFIX=", "-DT=ulong -DSUFFIX=_ul"};
    enum { ROW_BYTES = 128, ROWS = 3 };
    size_t block_bytes = 8 << _i;
    cl_uchar pixels[ROWS][ROW_BYTES], written[ROWS][ROW_BYTES], rows[2 * 64], firsts[64];
    cl_image_format format = {CL_R, CL_UNSIGNED_INT8};
    cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = ROW_BYTES, .image_height = ROWS};

    for (size_t i = 0; i < sizeof(pixels); i++)
        pixels[i / ROW_BYTES][i % ROW_BYTES] = i % 251;

    cl_mem to = gpu_image(CL_MEM_WRITE_ONLY, format, desc, pixels);
    GPU_RUN(gpu_kernel(block_source, options[_i]), GPU_GROUPS(8, 8), GPU_OUT(rows), GPU_OUT(firsts),
            GPU_MEM(gpu_image(CL_MEM_READ_ONLY, format, desc, pixels)), GPU_MEM(to));
    ck_assert_cl(clEnqueueReadImage(gpu()->queue, to, CL_TRUE, (size_t[]){0, 0, 0},
                                    (size_t[]){ROW_BYTES, ROWS, 1}, 0, 0, written, 0, NULL, NULL));
    ck_assert_mem_eq(firsts, &pixels[1][4], block_bytes);
    for (int row = 0; row < 2; row++) {
        ck_assert_mem_eq(rows + row * block_bytes, &pixels[1 + row][4], block_bytes);
        ck_assert_mem_eq(written[row], &pixels[1 + row][4], block_bytes);
        ck_assert_uint_eq(written[row][block_bytes], pixels[row][block_bytes]);
    }
}

TEST(required_rows_of_eight_are_the_sub_groups)
{
    cl_uint firsts[32];

    GPU_RUN(gpu_kernel("__attribute__((reqd_work_group_size(8, 4, 1))) kernel void k(global uint *firsts) {"
                       "    uint i = get_local_id(1) * 8 + get_local_id(0); firsts[i] = "
                       "intel_sub_group_shuffle(i, 0); }",
                       NULL),
            ((struct gpu_range){{8, 4}, .local = {8, 4}}), GPU_OUT(firsts));
    for (cl_uint i = 0; i < ARRAY_SIZE(firsts); i++)
        ck_assert_uint_eq(firsts[i], i / 8 * 8);
}

static const struct {
    const char *body;
    int first_lane;
} uneven_pointers[] = {
    {"WRITE(out + lane * 3, READ(in + 2 * lane));", 0},
    {"WRITE(out, READ(lane % 2 ? out : in + lane));", 0},
    {"if (lane >= 3) WRITE(out + (lane - 3) * 5, READ(in + lane * lane - 9));", 3},
    {"int i = 0; while (in[i] != lane) i++; WRITE(out, READ(in + i));", 0},
};

LOOP_TEST(a_block_starts_at_the_pointer_of_the_first_lane, ARRAY_SIZE(uneven_pointers))
{
    enum { WIDTH = 16 };
    struct text source = {0};
    cl_uint in[4 * WIDTH], out[4 * WIDTH];

    text_printf(
        &source,
        "#define READ intel_sub_group_block_read2\n#define WRITE intel_sub_group_block_write2\n"
        "__attribute__((intel_reqd_sub_group_size(16))) kernel void f(global uint *out, global uint *in)"
        "{ uint lane = get_sub_group_local_id(); %s }",
        uneven_pointers[_i].body);
    for (size_t i = 0; i < ARRAY_SIZE(in); i++)
        in[i] = i;
    GPU_RUN(gpu_kernel(source.data, NULL), GPU_GROUPS(WIDTH, WIDTH), GPU_OUT(out), GPU_IN(in));
    for (int i = 0; i < 2 * WIDTH; i++)
        if (i % WIDTH >= uneven_pointers[_i].first_lane)
            ck_assert_int_eq(out[i], i);
    text_free(&source);
}

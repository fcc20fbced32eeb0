/* Which kernels get cells, gathers, wide writes and packed local memory, and which must not. */
#include "utests/variants/pair.h"

enum { WIDTH = 22, HEIGHT = 32, ITEMS = WIDTH * HEIGHT };

static uint32_t in[4 * ITEMS], expected[4 * ITEMS], got[4 * ITEMS];

#define KERNEL(parameters, body)                                             \
    "kernel void f(global uint *out, global const uint *in" parameters ") {" \
    "int x = get_global_id(0), y = get_global_id(1), i = y * get_global_size(0) + x;" body "}"

static const struct gpu_range small_groups = {.global = {WIDTH, HEIGHT}, .local = {2, 4}, .offset = {1, 2}};
static const struct gpu_range columns = {.global = {WIDTH, HEIGHT}, .local = {1, 16}};

static struct pair with_cell(const char *source)
{
    setenv("CRULLER_DEBUG", "validate,cell=4x2", true);
    return PAIR(source, NULL, PROPERTY(OWN_GROUPS));
}

TEST(work_items_of_a_cell_see_the_sizes_of_their_launch)
{
    struct pair pair =
        with_cell(KERNEL("", "out[1] = 5; out[i + 2] = get_local_size(0) + 8 * get_local_size(1) +"
                             "(get_num_groups(0) << 8) + (get_global_offset(1) << 16) + in[i];"));

    ck_assert_uint_eq(pair.variant_code.items_per_lane[0], 4);
    EXPECT_SAME(pair, small_groups);
}

static const char *const aware_of_groups[] = {
    KERNEL("", "out[i] = get_local_id(0);"),
    KERNEL("", "out[i] = get_group_id(1);"),
    KERNEL("", "out[i] = get_group_id(0) * get_local_size(1) + get_local_id(0);"),
    KERNEL("", "out[i] = get_group_id(0) * 2 + get_local_id(0);"),
    KERNEL("", "out[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); out[i] += in[i];"),
    KERNEL("", "atomic_inc(out + i);"),
    KERNEL("", "uint a[200]; for (int k = 0; k < 200; k++) a[k] = in[k]; a[in[i] % 200]++; out[i] = a[in[0] "
               "% 200];"),
};

LOOP_TEST(work_items_that_know_their_group_or_need_their_lane_keep_it, ARRAY_SIZE(aware_of_groups))
{
    ck_assert_uint_eq(with_cell(aware_of_groups[_i]).variant_code.items_per_lane[0], 0);
}

/* A loop with two ways in, a jump out of a nest, cases that fall through, and a loop without an exit. */
static const char *const awkward[] = {
    KERNEL("", "uint s = in[i]; int k = 0; if (s & 1) goto b;"
               "a: s = s * 3 + in[k]; b: s ^= in[i + k]; if (++k < (x & 7)) goto a; out[i] = s;"),
    KERNEL("", "uint s = in[i]; for (int a = 0; a < (in[0] & 3) + 2; a++) {"
               "for (int b = 0; b < (in[1] & 3) + 2; b++) { s += in[a * 8 + b]; if (s % 16 == 3) goto done; }"
               "s ^= a; } s++; done: out[i] = s;"),
    KERNEL("", "uint s = in[i]; switch (s & 7) { case 0: s += in[y]; case 1: s *= 5; break;"
               "case 6: for (int k = 0; k < (x & 3); k++) s += in[k]; default: s--; } out[i] = s;"),
    KERNEL("", "if (in[0] == 12345) for (;;) if (out[i] & 1) out[i] += in[i] / out[1]; out[i] = in[i];"),
};

LOOP_TEST(work_items_of_a_cell_may_each_go_their_own_way, ARRAY_SIZE(awkward))
{
    struct pair pair = with_cell(awkward[_i]);

    ck_assert_uint_eq(pair.variant_code.items_per_lane[0], 4);
    EXPECT_SAME(pair, GPU_RANGE(WIDTH, HEIGHT));
}

TEST(ids_may_wrap_as_signed_numbers_within_a_cell)
{
    const struct gpu_range range = {.global = {WIDTH, 2}, .offset = {INT32_MAX - 9}};
    const char *source =
        KERNEL("", "out[(uint)y * 22 + x - (uint)get_global_offset(0)] = (x < 17) + 2 * (get_global_id(0) < "
                   "0x80000002) +"
                   "clamp(x, -5, INT_MAX - 4) * 4u + min((uint)x, 0x80000005) * 64 + max(x, 0) * 1024u;");
    struct pair unknown = with_cell(source);
    struct pair known = PAIR(source, NULL, PROPERTY(OWN_GROUPS), NUMBER(GLOBAL_OFFSET, 0, range.offset[0]));

    EXPECT_SAME(unknown, range);
    EXPECT_SAME(known, range);
}

#define COLUMN_FILTER(last)                                                         \
    KERNEL(", int width, local uint *column",                                       \
           "int l = get_local_id(1); local uint first;"                             \
           "if (x < width) column[l + 1] = in[y * width + x];"                      \
           "if (l == 0) column[0] = first = get_group_id(0) * 7 + get_group_id(1);" \
           "barrier(CLK_LOCAL_MEM_FENCE); if (x >= width) return;"                  \
           "uint sum = column[l] * 3 + column[l + 1] + first; if (x + l < 9) sum++;" last)

static struct pair with_columns(const char *source)
{
    cl_kernel kernel = gpu_kernel(source, NULL);

    unsetenv("CRULLER_DEBUG");
    ck_assert_cl(clSetKernelArg(kernel, 3, 17 * 4, NULL));

    cl_ulong bytes = INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE);
    return PAIR(source, NULL, PROPERTY(OWN_GROUPS), NUMBER(LOCAL_SIZE, 0, 1), NUMBER(LOCAL_SIZE, 1, 16),
                NUMBER(LOCAL_SIZE, 2, 1), NUMBER(LOCAL_BYTES, 0, bytes));
}

TEST(groups_of_one_column_go_abreast_each_with_its_local_memory)
{
    struct pair pair = with_columns(COLUMN_FILTER("out[y * width + x] = sum;"));

    ck_assert_uint_eq(pair.variant_code.items_per_lane[0], 4);
    EXPECT_SAME(pair, columns, GPU_VALUE(int, WIDTH), GPU_LOCAL(17 * 4));
    EXPECT_SAME(pair, columns, GPU_VALUE(int, WIDTH - 5), GPU_LOCAL(17 * 4));
    ck_assert(!with_columns(COLUMN_FILTER("atomic_add(out, sum);")).variant_code.items_per_lane[0]);
    ck_assert(
        !with_columns(COLUMN_FILTER(
                          "for (uint k = 0; k < in[x] % 3; k++) barrier(CLK_LOCAL_MEM_FENCE); out[i] = sum;"))
             .variant_code.items_per_lane[0]);
}

#define RECORDS(result)                                                                      \
    KERNEL("", "local uint4 records[17]; int l = get_local_id(1);"                           \
               "records[l] = vload4(i, in); records[16] = 9; barrier(CLK_LOCAL_MEM_FENCE);"  \
               "uint4 sum = records[l + 1] * records[15 - l]; barrier(CLK_LOCAL_MEM_FENCE);" \
               "records[l] = sum; barrier(CLK_LOCAL_MEM_FENCE); sum += records[l + 1];"      \
               "out[i] = " result ";")

TEST(dwords_of_local_records_that_reach_no_result_are_left_out)
{
    struct pair one = PAIR(RECORDS("sum.z"), NULL, PROPERTY(NO_INNER_POINTERS));
    struct pair two = PAIR(RECORDS("sum.x + sum.w"), NULL, PROPERTY(NO_INNER_POINTERS));
    struct pair any = PAIR(RECORDS("((local uint *)records)[sum.x % 64]"), NULL, PROPERTY(NO_INNER_POINTERS));

    EXPECT_SAME(one, columns);
    EXPECT_SAME(two, columns);
    EXPECT_SAME(any, columns);
    ck_assert_uint_lt(one.variant_code.instruction_count, one.general_code.instruction_count);
}

#define SQUARE(sampler, x)                                                                        \
    "kernel void f(global float *out, read_only image2d_t in, uint u) {"                          \
    "const sampler_t s = " sampler "; int2 at = (int2)(" x ", get_local_id(1));"                  \
    "out[get_local_id(0)] = read_imagef(in, s, at).x + read_imagef(in, s, at + (int2)(1, 0)).x +" \
    "read_imagef(in, s, at + (int2)(0, 1)).x + read_imagef(in, s, at + 1).x; }"
#define NEAREST "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST"

static unsigned gathers_in(const char *source, cl_channel_order order, cl_channel_type type)
{
    struct pair pair =
        PAIR(source, NULL, NUMBER(IMAGE_CHANNEL_ORDER, 1, order), NUMBER(IMAGE_CHANNEL_TYPE, 1, type));

    return count_gathers(&pair.variant_code);
}

TEST(a_square_of_narrow_texels_is_gathered_unless_its_bits_could_change)
{
    ck_assert(gathers_in(SQUARE(NEAREST, "get_local_id(0)"), CL_R, CL_FLOAT));
    ck_assert(gathers_in(SQUARE(NEAREST, "2 * u"), CL_R, CL_UNORM_INT8));
    ck_assert(gathers_in(SQUARE("CLK_ADDRESS_CLAMP", "get_local_id(0)"), CL_RG, CL_UNORM_INT16));

    ck_assert(!gathers_in(SQUARE(NEAREST, "u"), CL_R, CL_UNORM_INT8)); /* It may wrap. */
    ck_assert(!gathers_in(SQUARE("CLK_ADDRESS_CLAMP", "get_local_id(0)"), CL_R, CL_FLOAT));
    ck_assert(!gathers_in(SQUARE("CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR", "get_local_id(0)"), CL_R,
                          CL_FLOAT));
    ck_assert(!gathers_in(SQUARE(NEAREST, "get_local_id(0)"), CL_RGBA, CL_FLOAT));
}

/* Texels of eight bytes need rows that start on eight. */
LOOP_TEST(an_image_over_a_buffer_has_a_wide_view_if_its_rows_are_aligned, 2)
{
    enum { COLUMNS = 8, ROWS = 2, MOST_PITCH = COLUMNS + 4 };
    size_t pitch = _i ? MOST_PITCH : COLUMNS + 2;
    uint16_t texels[ROWS * MOST_PITCH];
    cl_mem buffer = gpu_buffer(NULL, sizeof(texels));
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, COLUMNS, ROWS, .image_row_pitch = 2 * pitch,
                          .buffer = buffer};
    cl_mem image = gpu_image(CL_MEM_WRITE_ONLY, (cl_image_format){CL_R, CL_UNSIGNED_INT16}, desc, NULL);

    setenv("CRULLER_DEBUG", "cell=4x1", true);

    struct pair pair =
        PAIR("kernel void f(write_only image2d_t out) { int x = get_global_id(0);"
             "write_imageui(out, (int2)(x, get_global_id(1)), x); }",
             NULL, PROPERTY(OWN_GROUPS), NUMBER(GLOBAL_OFFSET, 0, 0), NUMBER(IMAGE_WIDTH, 0, COLUMNS),
             NUMBER(IMAGE_CHANNEL_ORDER, 0, CL_R), NUMBER(IMAGE_CHANNEL_TYPE, 0, CL_UNSIGNED_INT16));
    ck_assert(has_wide_view(&pair.variant_code));
    GPU_RUN(pair.variant, GPU_RANGE(COLUMNS + 4, ROWS), GPU_MEM(image));
    gpu_read(buffer, texels, sizeof(texels));
    for (size_t i = 0; i < ROWS * pitch; i++)
        ck_assert_uint_eq(texels[i], _i && i % pitch < COLUMNS ? i % pitch : GPU_POISON * 0x0101U);
}

#define PAIR_OF_TEXELS(x, between)                                                     \
    "kernel void f(write_only image2d_t out, write_only image2d_t other) {"            \
    "int2 at = (int2)(" x ", get_global_id(1)); write_imagef(out, at, 0.25f);" between \
    "write_imagef(out, at + (int2)(1, 0), 0.5f); }"

static bool is_widened(const char *source, unsigned width)
{
    struct pair pair = PAIR(source, NULL, NUMBER(IMAGE_CHANNEL_ORDER, 0, CL_RG),
                            NUMBER(IMAGE_CHANNEL_TYPE, 0, CL_UNORM_INT8), NUMBER(IMAGE_WIDTH, 0, width));

    return has_wide_view(&pair.variant_code);
}

TEST(only_whole_aligned_wide_texels_are_written_at_once)
{
    ck_assert(is_widened(PAIR_OF_TEXELS("2 * get_global_id(0)", ""), 6));
    ck_assert(!is_widened(PAIR_OF_TEXELS("2 * get_global_id(0)", ""), 7));
    ck_assert(!is_widened(PAIR_OF_TEXELS("2 * get_global_id(0) + 1", ""), 6));
    ck_assert(!is_widened(PAIR_OF_TEXELS("3 * get_global_id(0)", ""), 6));
    ck_assert(!is_widened(PAIR_OF_TEXELS("2 * get_global_id(0)", "write_imagef(other, at, 1);"), 6));
}

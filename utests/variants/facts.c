/* Each fact gives the same bits in less code. */
#include "utests/variants/pair.h"

enum { ITEMS = 256 };

static uint32_t in[4 * ITEMS], expected[ITEMS], got[ITEMS];

#define KERNEL(parameters, body)                                                                            \
    "kernel void f(global uint *out, global const uint *in" parameters ") { int i = get_global_id(0);" body \
    "}"

static void expect_shorter(const struct pair *pair)
{
    ck_assert_uint_lt(pair->variant_code.instruction_count, pair->general_code.instruction_count);
}

TEST(a_known_count_unrolls_its_loop_and_a_known_divisor_multiplies)
{
    struct pair pair = PAIR(
        KERNEL(", int n, uint d", "uint s = 0; for (int k = 0; k < n; k++) s += in[i + k]; out[i] = s / d;"),
        NULL, DWORD(2, EQUALS, 3), DWORD(3, EQUALS, 7));

    EXPECT_SAME(pair, GPU_RANGE(ITEMS), GPU_VALUE(int, 3), GPU_VALUE(int, 7));
    expect_shorter(&pair);
    ck_assert(!program_reads_field(&pair.variant_code, CRULLER_FIELD_VALUE, PROGRAM_ANY_INDEX));

    GPU_RUN(pair.variant, GPU_RANGE(ITEMS), GPU_OUT(got), GPU_IN(in), GPU_VALUE(int, 3), GPU_VALUE(int, 8));
    ck_assert_uint_eq(got[0], GPU_POISON * 0x01010101U);
}

TEST(values_of_every_size_are_known_in_whole_or_in_part)
{
    const char *source = "struct s { char c; short h; long l; };" KERNEL(
        ", char c, ushort h, long l, struct s s",
        "out[i] = in[i] / c + in[i] % h + (in[i] * l >> 35) + (s.h ? s.c : in[i] / s.c) * (s.l >> 30);");
    const struct {
        cl_char c;
        cl_short h;
        cl_long l;
    } s = {-3, 300, 0x123456789};
    struct pair pair = PAIR(source, NULL, {CRULLER_GUARD_VALUE, .index = 2, .size = 1, .value = 0xfb},
                            {CRULLER_GUARD_VALUE, .index = 3, .size = 2, .value = 1000},
                            {CRULLER_GUARD_VALUE, .index = 4, .offset = 4, .size = 4, .value = 9},
                            {CRULLER_GUARD_VALUE, .index = 5, .offset = 2, .size = 2, .value = 300},
                            {CRULLER_GUARD_VALUE, .index = 5, .offset = 8, .size = 8, .value = s.l});

    EXPECT_SAME(pair, GPU_RANGE(ITEMS), GPU_VALUE(cl_char, -5), GPU_VALUE(cl_ushort, 1000),
                GPU_VALUE(cl_long, 0x987654321), {GPU_ARG_PLAIN, &s, sizeof(s)});
    expect_shorter(&pair);
}

TEST(a_multiple_has_no_remainder_and_a_bound_decides_a_test)
{
    const char *source = KERNEL(", uint n", "out[i] = n % 4 ? in[i] / n : n > 1000 ? in[i] % n : in[i] + n;");
    struct pair multiple = PAIR(source, NULL, DWORD(2, MULTIPLE_OF, 8));
    struct pair both = PAIR(source, NULL, DWORD(2, MULTIPLE_OF, 8), DWORD(2, AT_MOST, 64));

    EXPECT_SAME(multiple, GPU_RANGE(ITEMS), GPU_VALUE(int, 1008));
    EXPECT_SAME(both, GPU_RANGE(ITEMS), GPU_VALUE(int, 64));
    expect_shorter(&multiple);
    ck_assert_uint_lt(both.variant_code.instruction_count, multiple.variant_code.instruction_count);
}

TEST(a_known_local_size_removes_its_arithmetic_and_narrows_the_threads)
{
    const char *source = KERNEL(
        "", "local uint t[64]; int l = get_local_id(0) + get_local_id(1) * get_local_size(0); t[l] = in[i];"
            "barrier(CLK_LOCAL_MEM_FENCE); out[i] = t[(l + 1) % get_local_size(0)] + i / get_local_size(2);");
    struct pair pair =
        PAIR(source, NULL, NUMBER(LOCAL_SIZE, 0, 8), NUMBER(LOCAL_SIZE, 1, 1), NUMBER(LOCAL_SIZE, 2, 1));

    EXPECT_SAME(pair, GPU_GROUPS(ITEMS, 8));
    expect_shorter(&pair);
    ck_assert(pair.variant_code.simd_width == 8 && pair.variant_code.local_id_axes == 1);
}

TEST(rows_share_what_depends_on_y)
{
    const char *source = "__attribute__((intel_reqd_sub_group_size(16)))" KERNEL(
        "",
        "int y = get_global_id(1); out[y * 32 + i] = i + mul_hi((ulong)in[y] << 20, 0x123456789abUL * y);");
    struct pair pair = PAIR(source, NULL, PROPERTY(ROWS));

    EXPECT_SAME(pair, ((struct gpu_range){{32, 8}, .local = {16, 4}}));
    ck_assert_uint_lt(pair.variant_code.register_count, pair.general_code.register_count);
}

TEST(distinct_buffers_are_read_once)
{
    struct pair pair = PAIR("__attribute__((intel_reqd_sub_group_size(16)))" KERNEL(
                                "", "out[i] = in[i] / 7; out[i] += in[i] / 7 * 3; out[i] ^= in[i] / 7;"),
                            NULL, PROPERTY(DISTINCT_BUFFERS));

    EXPECT_SAME(pair, GPU_RANGE(ITEMS));
    expect_shorter(&pair);
}

TEST(the_size_and_format_of_an_image_are_known)
{
    const char *source =
        KERNEL(", read_only image2d_t image",
               "out[i] = get_image_channel_order(image) == CLK_R ? in[i] % get_image_width(image)"
               " : read_imageui(image, (int2)(i, 0)).y;");
    cl_mem image =
        gpu_image(CL_MEM_READ_ONLY, (cl_image_format){CL_R, CL_UNSIGNED_INT32},
                  (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 2}, in);
    struct pair pair = PAIR(source, NULL, NUMBER(IMAGE_WIDTH, 2, 16), NUMBER(IMAGE_CHANNEL_ORDER, 2, CL_R));

    EXPECT_SAME(pair, GPU_RANGE(ITEMS), GPU_MEM(image));
    expect_shorter(&pair);
}

TEST(subroutines_private_arrays_data_and_lines_come_through)
{
    const char *source =
        "constant uint table[] = {3, 1, 4, 1, 5, 9, 2, 6};"
        "__attribute__((noinline)) uint g(uint x) { return table[x % 8] + x / get_global_size(0); }" KERNEL(
            ", int n", "uint a[300]; for (int k = 0; k < 300; k++) a[k] = k * i;"
                       "out[i] = g(a[in[i] % n]) + g(in[i]);");

    setenv("CRULLER_DEBUG", "validate,calls", true);

    struct pair pair = PAIR(source, "-g", DWORD(2, EQUALS, 300), NUMBER(GLOBAL_SIZE, 0, ITEMS));
    EXPECT_SAME(pair, GPU_RANGE(ITEMS), GPU_VALUE(int, 300));
    ck_assert(pair.variant_code.private_bytes == 1200 && pair.variant_code.line_count);
}

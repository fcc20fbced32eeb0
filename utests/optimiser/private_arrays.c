#include "utests/optimiser/optimised.h"

static bool is_in_memory(void)
{
    return occurrences(PRIVATE) > 0;
}

static void reverse_array(const char *options)
{
    optimise("kernel void k(global float *p, int n) { float a[N];\n"
             "    HINT for (int i = 0; i < N; i++) a[i] = p[i] * p[i + n] + n;\n"
             "    for (int i = 0; i < N; i++) p[i * n] = a[N - 1 - i] / a[i]; }",
             options);
}

TEST(loops_unroll_for_a_small_array_unless_forbidden)
{
    reverse_array("-DN=64 -DHINT=");
    ck_assert(!is_in_memory());
    reverse_array("-DN=1000 -DHINT=");
    ck_assert(is_in_memory());
    reverse_array("-DN=64 -DHINT=__attribute__((opencl_unroll_hint(1)))");
    ck_assert(is_in_memory());
}

TEST(nested_loops_and_moving_pointers_unroll)
{
    optimise("kernel void k(global float *p, int n) { float a[8][8], *next = a[0], sum = 0;"
             "    for (int i = 0; i < 64; i++) *next++ = p[i * n] / n;"
             "    for (int i = 0; i < 8; i++) for (int j = 0; j <= i; j++) sum += a[i][j] / a[j][i];"
             "    *p = sum; }",
             NULL);
    expect_count("phi", 0);
    ck_assert(!is_in_memory());
}

TEST(a_loop_stays_if_its_indices_would_still_vary)
{
    optimise("kernel void k(global float *p, int n) { float a[200];"
             "    for (int i = 0; i < 200; i++) a[(i + n) % 200] = p[i] / n; *p = a[n]; }",
             NULL);
    ck_assert_uint_lt(occurrences(PRIVATE), 20);
}

TEST(a_long_loop_over_a_small_array_stays)
{
    optimise("kernel void k(global float *p, int n) { float a[64] = {0};"
             "    for (int i = 0; i < 200000; i++) a[i & 63] /= p[i]; *p = a[n]; }",
             NULL);
    ck_assert_uint_le(occurrences("fdiv"), 8);
}

static void count_in_bins(const char *options)
{
    optimise("kernel void k(global float *p, global int *bin, int n) { Q float sum[N] = {0};"
             "    for (int i = 0; i < n; i++) sum[bin[i]] += p[i];"
             "    p[0] = sum[0]; p[1] = sum[N - 1]; }",
             options);
}

TEST(only_a_short_array_is_indexed_by_selects)
{
    count_in_bins("-DN=4 -DQ=");
    ck_assert(!is_in_memory());
    count_in_bins("-DN=30 -DQ=");
    ck_assert(is_in_memory());
    count_in_bins("-DN=4 -DQ=volatile");
    ck_assert(is_in_memory());
}

static void use_volatile(const char *options)
{
    optimise("kernel void k(global float *p, int n) { volatile DECLARATION; p[n] = v; p[2 * n + 1] = v; }",
             options);
}

TEST(a_volatile_index_is_a_value_but_a_volatile_float_or_counter_is_not)
{
    use_volatile("-DDECLARATION=\"int v = get_local_id(0) + n\"");
    ck_assert(!is_in_memory());
    use_volatile("-DDECLARATION=\"float v = p[0] * n\"");
    ck_assert(is_in_memory());
    use_volatile("-DDECLARATION=\"int v = n + 1; while (v < 9) v++\"");
    ck_assert(is_in_memory());
}

static void accumulate(const char *options)
{
    optimise("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
             "kernel void k(global T *p, int n) { T sum[3]; for (int j = 0; j < 3; j++) sum[j] = p[j];"
             "    do { for (int j = 0; j < 3; j++) sum[j] *= p[j + n]; barrier(0); } while (--n);"
             "    for (int j = 0; j < 3; j++) p[j] = sum[j]; }",
             options);
}

TEST(elements_keep_their_types_through_a_loop)
{
    accumulate("-DT=half4");
    expect_count("phi.16", 12);
    accumulate("-DT=double");
    expect_count("phi.64", 3);
}

TEST(an_insertion_sort_stays_in_registers)
{
    optimise("kernel void k(global float *p) { float w[9]; for (int i = 0; i < 9; i++) w[i] = p[i * 99];"
             "    for (int i = 1; i < 9; i++) { float v = w[i]; int j = i;"
             "        for (; j > 0 && w[j - 1] > v; j--) w[j] = w[j - 1];"
             "        w[j] = v; }"
             "    *p = w[4]; }",
             NULL);
    ck_assert(!is_in_memory());
}

static void read_table(const char *options)
{
    optimise("kernel void k(global int *p, int n) { int table[40] = {"
             "    7, 3, 63, 9, 11, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6,"
             "    7, 3, 63, 9, 11, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6}; USE; }",
             options);
}

TEST(a_table_that_is_never_written_is_read_in_place)
{
    read_table("-DUSE=*p=table[n]");
    ck_assert(!is_in_memory());
    read_table("-DUSE=table[p[1]]=0;*p=table[n]");
    ck_assert(is_in_memory());
}

TEST(constants_at_known_places_are_folded)
{
    optimise("constant short table[] = {7, -3, 63}; global int variable[] = {1, 2, 3};"
             "kernel void k(global int *p) { int sum = 0;"
             "    for (int i = 0; i < 3; i++) sum += table[i] * variable[2 * i % 3]; *p = sum; }",
             "-cl-std=CL3.0");
    expect_count("load.tuple", 1);
    expect_count("bytes=12", 1);
}

static void use_planes(const char *options)
{
    optimise("kernel void k(global int *a, global int *b, ulong n) { global int *planes[] = {a, SECOND};"
             "    for (int i = 0; i < 2; i++) planes[i][get_global_id(0)]++; }",
             options);
}

TEST(pointers_in_an_array_find_their_buffers_again)
{
    use_planes("-DSECOND=b+1");
    expect_count(UNKNOWN_BUFFER, 0);
}

TEST(but_not_where_an_integer_may_lead_to_another)
{
    use_planes("\"-DSECOND=(global int *)((ulong)b + n)\"");
    expect_count(UNKNOWN_BUFFER, 4);
}

TEST(a_pointer_that_runs_to_the_end_gives_a_count)
{
    optimise("kernel void k(global uint *p) { uint a[40], sum = 0;"
             "    for (uint *at = a; at < a + 40; at++) *at = p[sum++] / p[99];"
             "    for (uint *at = a + 39; at >= a; at--) sum = sum * sum + *at;"
             "    *p = sum; }",
             NULL);
    ck_assert(!is_in_memory());
}

TEST(an_array_that_is_never_read_goes)
{
    optimise("kernel void k(global int *p, int n) { int a[500]; for (int i = 0; i < n; i++) a[i] = p[i]; }",
             NULL);
    ck_assert(!is_in_memory());
}

/* A lane with several rows of its group gives the bits that the general code gives. */
#include <stdio.h>

#include "program/guards.h"
#include "utests/variants/pair.h"

enum { SIDE = 48, DEPTH = 32 };

static const char product[] =
    "kernel void f(global uint *c, global const uint *a, global const uint *b, int m, int n) {"
    "    local uint tile_a[16][X], tile_b[16][Y];"
    "    int x = get_local_id(0), y = get_local_id(1), flat = x + X * y;"
    "    int column = get_global_id(0), row = get_global_id(1);"
    "    uint sum = 0;"
    "    for (int start = 0; start < 32; start += 16) {"
    "        for (int i = flat; i < 16 * X; i += X * Y)"
    "            tile_a[i / X][i % X] = a[(start + i / X) * 48 + column - x + i % X];"
    "        for (int k = x; k < 16; k += X)"
    "            tile_b[k][y] = row < n ? b[(start + k) * 48 + row] : 0;"
    "        barrier(CLK_LOCAL_MEM_FENCE);"
    "        for (int k = 0; k < 16; k++)"
    "            sum += tile_a[k][x] * tile_b[k][y];"
    "        EXTRA;"
    "        barrier(CLK_LOCAL_MEM_FENCE);"
    "    }"
    "    if (column < m && row < n)"
    "        c[row * 48 + column] = sum + get_local_size(1) * get_group_id(1);"
    "}";

static const struct {
    unsigned x, y;
    const char *extra;
    unsigned rows;
} cases[] = {
    {8, 8, "0", 4},
    {16, 4, "0", 4},
    {8, 6, "0", 2},
    {8, 4, "0", 4},
    {8, 2,
     "if (x < 5) tile_a[1][x] = 7; barrier(CLK_LOCAL_MEM_FENCE); sum += tile_a[1][6 - y] + tile_a[2][y]", 2},
    {16, 16, "if (y & 1) for (int k = y; k < 3; k++) sum ^= tile_b[k][x % Y]", 4},

    /* Rows that cannot be paired, or that are narrower than a thread, and work-items that may wait. */
    {8, 3, "0", 1},
    {4, 8, "0", 1},
    {8, 8, "sum += *(volatile global uint *)a", 1},
};

LOOP_TEST(stacked_rows_give_the_same_product, ARRAY_SIZE(cases))
{
    static uint32_t a[DEPTH * SIDE], b[DEPTH * SIDE], expected[SIDE * SIDE], got[SIDE * SIDE];
    struct gpu_range range = {.global = {SIDE, SIDE}, .local = {cases[_i].x, cases[_i].y}};
    char options[128];

    snprintf(options, sizeof(options), "-DX=%u -DY=%u -DEXTRA=\"%s\"", cases[_i].x, cases[_i].y,
             cases[_i].extra);

    const struct cruller_guard guards[] = {PROPERTY(OWN_GROUPS), NUMBER(LOCAL_SIZE, 0, cases[_i].x),
                                           NUMBER(LOCAL_SIZE, 1, cases[_i].y), NUMBER(LOCAL_SIZE, 2, 1),
                                           PROPERTY(ROWS)};
    bool has_rows = cases[_i].x >= 8;
    struct pair pair = make_pair(gpu_build(product, options), guards, ARRAY_SIZE(guards) - !has_rows);
    ck_assert_uint_eq(program_items_per_lane(&pair.variant_code), cases[_i].rows);

    fill_with_noise(a, sizeof(a));
    for (size_t i = 0; i < ARRAY_SIZE(b); i++)
        b[i] = a[i] >> 7;
    GPU_RUN(pair.general, range, GPU_OUT(expected), GPU_IN(a), GPU_IN(b), GPU_VALUE(int, 45),
            GPU_VALUE(int, 43));
    GPU_RUN(pair.variant, range, GPU_OUT(got), GPU_IN(a), GPU_IN(b), GPU_VALUE(int, 45), GPU_VALUE(int, 43));
    ck_assert_uint_ne(expected[0], GPU_POISON * 0x01010101U);
    ck_assert_mem_eq(got, expected, sizeof(got));
}

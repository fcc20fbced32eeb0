#include "utests/kernels/reference.h"

enum { ITEMS = 96, GROUP = 48 };

LOOP_TEST(a_barrier_in_a_loop_orders_local_memory, DEBUG_MODES)
{
    int data[ITEMS];

    for (int i = 0; i < ITEMS; i++)
        data[i] = i * i - 50;
    use_compiler_mode(_i);
    GPU_RUN(gpu_kernel("kernel void k(global int *data, local int *sums) {"
                       "    uint i = get_local_id(0); sums[i] = data[get_global_id(0)];"
                       "    for (uint step = 1; step < get_local_size(0); step *= 2) {"
                       "        barrier(CLK_LOCAL_MEM_FENCE); int before = i >= step ? sums[i - step] : 0;"
                       "        barrier(CLK_LOCAL_MEM_FENCE); sums[i] += before; }"
                       "    data[get_global_id(0)] = sums[i]; }",
                       NULL),
            GPU_GROUPS(ITEMS, GROUP), GPU_IN_OUT(data), GPU_LOCAL(GROUP * sizeof(int)));

    for (int i = 0, sum = 0; i < ITEMS; i++) {
        sum = (i % GROUP ? sum : 0) + i * i - 50;
        ck_assert_int_eq(data[i], sum);
    }
}

LOOP_TEST(a_pointer_to_either_buffer_takes_a_full_address, DEBUG_MODES)
{
    uint even[2 * ITEMS] = {0}, odd[2 * ITEMS] = {0};

    use_compiler_mode(_i);
    GPU_RUN(gpu_kernel(
                "kernel void k(global uint *even, global uint *odd) {"
                "    uint i = get_global_id(0); global uint *volatile chosen = i & 1 ? odd : even;"
                "    global uint *p = chosen; p[i + 96] = i * 256; ((global uchar *)(p + 96 + i))[3] = 7;"
                "    p[i + 96] += atomic_add(p + 2 + i % 94, 0); atomic_add(p, i); atomic_max(p + 1, i); }",
                NULL),
            GPU_RANGE(ITEMS), GPU_IN_OUT(even), GPU_IN_OUT(odd));

    ck_assert_uint_eq(even[0], 47 * 48);
    ck_assert_uint_eq(odd[0], 48 * 48);
    ck_assert_uint_eq(odd[1], 95);
    for (uint i = 0; i < ITEMS; i++) {
        ck_assert_uint_eq((i & 1 ? odd : even)[ITEMS + i], i * 256 + (7 << 24));
        ck_assert_uint_eq((i & 1 ? even : odd)[ITEMS + i], 0);
    }
}

TEST(one_buffer_in_two_arguments_keeps_its_accesses_in_order)
{
    uint data[ITEMS] = {0};
    cl_mem buffer = gpu_buffer(data, sizeof(data));

    GPU_RUN(gpu_kernel("kernel void k(global uint *a, global uint *b) {"
                       "    uint i = get_global_id(0); a[i] = i; b[i] = b[i] * 3 + 1; a[i] += 5; }",
                       NULL),
            GPU_RANGE(ITEMS), GPU_MEM(buffer), GPU_MEM(buffer));
    gpu_read(buffer, data, sizeof(data));
    for (uint i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(data[i], i * 3 + 6);
}

/* Other drivers have let one product's hidden accumulator write land between the halves of another. */
LOOP_TEST(interleaved_high_products_keep_their_own_carries, DEBUG_MODES)
{
    ulong x[ITEMS], out[ITEMS];

    for (uint i = 0; i < ITEMS; i++)
        x[i] = 0x9e3779b97f4a7c15 * (i + 1);
    use_compiler_mode(_i);
    GPU_RUN(gpu_kernel(
                "kernel void k(global ulong *out, global ulong *x) {"
                "    uint i = get_global_id(0); ulong a = x[i], b = x[95 - i];"
                "    out[i] = mul_hi(a, b) + (a + b) * b + mul_hi((int)a, (int)b) + mul_hi((long)a, (long)b)"
                "           - mul_hi((uint)(a >> 32), (uint)b); }",
                NULL),
            GPU_RANGE(ITEMS), GPU_OUT(out), GPU_IN(x));

    for (uint i = 0; i < ITEMS; i++) {
        ulong a = x[i], b = x[ITEMS - 1 - i];

        ck_assert_uint_eq(
            out[i], (ulong)((unsigned __int128)a * b >> 64) + (a + b) * b + ((long)(int)a * (int)b >> 32) +
                        (ulong)((__int128)(long)a * (long)b >> 64) - ((a >> 32) * (uint)b >> 32));
    }
}

LOOP_TEST(atomics_on_one_address_give_each_work_item_its_own_range, DEBUG_MODES)
{
    uint cells[6] = {5, 0, UINT32_MAX, 0, 0, 100000}, owners[ITEMS * 3 + 5] = {0};
    uint sum = 0, bits = 0;

    use_compiler_mode(_i);
    GPU_RUN(gpu_kernel("kernel void k(global uint *cells, global uint *owners) {"
                       "    uint i = get_global_id(0), count = i % 3 + 1; if (i % 5 == 0) return;"
                       "    for (uint n = 0, first = atomic_add(cells, count); n < count; n++) "
                       "atomic_inc(owners + first + n);"
                       "    global uint *volatile anywhere = cells; atomic_sub(anywhere + 5, i);"
                       "    atomic_max((global int *)cells + 1, (int)i - 50); atomic_min(cells + 2, i);"
                       "    atomic_xor(cells + 3, i * i); atomic_inc(cells + 4); }",
                       NULL),
            GPU_GROUPS(ITEMS, GROUP), GPU_IN_OUT(cells), GPU_IN_OUT(owners));

    uint end = 5, count = 0;
    for (uint i = 0; i < ITEMS; i++) {
        if (i % 5) {
            end += i % 3 + 1;
            sum += i;
            bits ^= i * i;
            count++;
        }
    }
    ck_assert_mem_eq(cells, ((uint[]){end, 44, 1, bits, count, 100000 - sum}), sizeof(cells));
    for (uint i = 0; i < ARRAY_SIZE(owners); i++)
        ck_assert_uint_eq(owners[i], i >= 5 && i < end);
}

REFERENCE_TEST(
    each_lane_stores_to_its_own_place_in_a_private_array, ushort stack[40]; uint top = 0; ulong sum = 0;
    stack[top++] = (a & 7) + 1; while (top) {
        ushort node = stack[--top];

        sum = sum * 3 + node;
        if (node < 40 && b >> node & 1) {
            stack[top++] = 2 * node;
            stack[top++] = 2 * node + 1;
        }
    } return sum;)

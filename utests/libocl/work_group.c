/* The built-ins through which work-items cooperate: their ids, atomics and async copies. */
#include <stdio.h>

#include "utests/gpu.h"

enum { GROUP = 48, ITEMS = 2 * GROUP };

TEST(queries_take_any_axis)
{
    cl_ulong values[4][8];
    const cl_ulong expected[4][8] = {{13, 1, 1, 10, 4, 2, 2, 3},
                                     {25, 2, 1, 20, 6, 3, 2, 3},
                                     {34, 0, 4, 30, 5, 1, 5, 3},
                                     {0, 0, 0, 0, 1, 1, 1, 3}};
    cl_kernel kernel = gpu_kernel(
        "kernel void f(global ulong8 *out, uint axes) {\n"
        "    if (get_global_linear_id() == 4 * 6 * 5 - 1 && get_local_linear_id() == 5)\n"
        "        for (uint a = 0; a < axes; a++)\n"
        "            out[a] = (ulong8)(get_global_id(a), get_local_id(a), get_group_id(a), "
        "get_global_offset(a),\n"
        "                get_global_size(a), get_local_size(a), get_num_groups(a), get_work_dim());\n"
        "}",
        "-cl-std=CL3.0");

    GPU_RUN(kernel, ((struct gpu_range){{4, 6, 5}, {2, 3, 1}, {10, 20, 30}}), GPU_OUT(values),
            GPU_VALUE(cl_uint, 4));
    ck_assert_mem_eq(values, expected, sizeof(values));
}

/* One work-group works on `cells`. BIG makes 64-bit sums carry between their halves. */
static const char atomics_source[] =
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"
    "#define RELAXED memory_order_relaxed, memory_scope_work_group\n"
    "kernel void f(global long *out, global T *global_cells, local T *local_cells, long wide_big) {\n"
    "    volatile SPACE T *cells = CELLS;\n"
    "    volatile SPACE ATOMIC *objects = (volatile SPACE ATOMIC *)cells;\n"
    "    T id = get_local_id(0), big = wide_big, seen = 0;\n"
    "    if (id < 16) cells[id] = id == 6 ? -1 : 0;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
    "    atom_add(cells, big);\n"
    "    atom_sub(cells + 1, big);\n"
    "    atom_add(cells + 2, atom_inc(cells + 3));\n"
    "    atom_min(cells + 4, (id - 9) * big);\n"
    "    atom_max(cells + 5, (id - 9) * big);\n"
    "    atom_and(cells + 6, ~(id & 5));\n"
    "    atom_or(cells + 7, id);\n"
    "    atom_xor(cells + 8, id + 1);\n"
    "    atom_add(cells + 9, atom_cmpxchg(cells + 10, (T)0, big) == 0);\n"
    "    atom_add(cells + 11, atom_xchg(cells + 12, big));\n"
    "    atomic_fetch_add_explicit(objects + 13, big, memory_order_acq_rel, memory_scope_work_group);\n"
    "    if (!atomic_compare_exchange_strong_explicit(objects + 14, &seen, (T)7, memory_order_relaxed, "
    "RELAXED))\n"
    "        atom_add(cells + 15, seen);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
    "    if (id < 16) out[id] = atomic_load_explicit(objects + id, RELAXED);\n"
    "}";

LOOP_TEST(atomics_lose_no_update, 4)
{
    if (_i & 1)
        gpu_require("cl_khr_int64_extended_atomics");

    const char *type = _i & 1 ? "long" : "int", *space = _i & 2 ? "local" : "global";
    cl_long big = _i & 1 ? 0x1fffffff1 : 1001, cells[16], out[16];
    const cl_long expected[16] = {
        GROUP * big,
        -GROUP * big,
        GROUP * (GROUP - 1) / 2,
        GROUP,
        -9 * big,
        (GROUP - 10) * big,
        ~5,
        63,
        GROUP,
        1,
        big,
        (GROUP - 1) * big,
        big,
        GROUP * big,
        7,
        (GROUP - 1) * 7,
    };
    char options[128];

    snprintf(options, sizeof(options), "-cl-std=CL3.0 -DT=%s -DATOMIC=atomic_%s -DSPACE=%s -DCELLS=%s_cells",
             type, type, space, space);
    GPU_RUN(gpu_kernel(atomics_source, options), GPU_GROUPS(GROUP, GROUP), GPU_OUT(out), GPU_OUT(cells),
            GPU_LOCAL(sizeof(cells)), GPU_VALUE(cl_long, big));
    for (size_t i = 0; i < ARRAY_SIZE(out); i++)
        ck_assert_msg(out[i] == expected[i], "%s %s cell %zu is %ld, not %ld", space, type, i, out[i],
                      expected[i]);
}

/* There are more elements than work-items, and a 3-vector is copied with its padding. */
TEST(async_copies_gather_and_scatter)
{
    enum { COUNT = 70, STRIDE = 3 };
    cl_short4 in[2][COUNT][STRIDE], out[2][COUNT];
    cl_kernel kernel = gpu_kernel(
        "kernel void f(global short3 *out, global short3 *in, local short3 *tile, int count, int stride) {\n"
        "    size_t first = get_group_id(0) * count;\n"
        "    prefetch(in, count);\n"
        "    event_t event = async_work_group_strided_copy(tile, in + first * stride, count, stride, 0);\n"
        "    wait_group_events(1, &event);\n"
        "    event = async_work_group_copy(out + first, tile, count, 0);\n"
        "    wait_group_events(1, &event);\n"
        "}",
        NULL);

    for (size_t i = 0; i < sizeof(in) / sizeof(cl_short); i++)
        ((cl_short *)in)[i] = i;
    GPU_RUN(kernel, GPU_GROUPS(ITEMS, GROUP), GPU_OUT(out), GPU_IN(in), GPU_LOCAL(sizeof(out[0])),
            GPU_VALUE(cl_int, COUNT), GPU_VALUE(cl_int, STRIDE));
    for (int i = 0; i < 2 * COUNT; i++)
        ck_assert_mem_eq(&out[i / COUNT][i % COUNT], &in[i / COUNT][i % COUNT][0], sizeof(cl_short4));
}

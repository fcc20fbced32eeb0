/* What Intel's driver builds and the specification does not allow, with the values that the source means. */
#include <stdlib.h>

#include "utests/gpu.h"

#define KERNEL "kernel void k(global int *out, global int *in) { int id = get_global_id(0);"
#define BODY(text) KERNEL text "}"
#define RELAXED "-cl-fast-relaxed-math -Werror"

/* `in` holds 3, 4, 5, 6. */
static const struct program {
    const char *options, *source;
    cl_int expected[4];
    const char *warning; /* NULL for an empty log. */
} programs[] = {
    /* clang-format off */
    {"-DA='1 + 2' -DB='a' -DC='\\\\' -DD=' '", BODY("out[id] = (int4)(A, B, C, D)[id];"), {3, 97, 92, 32}, NULL},
    {"-cl-std=CL2.1 -Werror", BODY("out[id] = __OPENCL_C_VERSION__;"), {120, 120, 120, 120}, "-cl-std=CL2.1"},
    {"-std=CL2.0", BODY("out[id] = __OPENCL_C_VERSION__;"), {120, 120, 120, 120}, "-std=CL2.0"},
    {"-s " SOURCE_DIR "/utests/frontend/k.cl", "#include \"included.h\"\n" BODY("out[id] = __FILE__[0];"),
     {'/', '/', '/', '/'}, NULL},
    {"-cl-opt-disable", "#ifndef __OPTIMIZE__\n" BODY("out[id] = id;") "\n#endif", {0, 1, 2, 3}, NULL},
    {"-Werror", "#include <opencl-c.h>\n" BODY("out[id] = abs(-id);"), {0, 1, 2, 3}, NULL},

    {"", "twice(x) { return 2 * x; }" BODY("const n = in[id]; out[id] = twice(n);"), {6, 8, 10, 12},
     "type specifier missing"},
    {"-w -Werror", BODY("const n = in[id]; out[id] = n;"), {3, 4, 5, 6}, NULL},
    {"", BODY("ulong address = in + id; global int *p = address; out[id] = *p;"), {3, 4, 5, 6},
     "pointer to integer conversion"},
    {"-Werror", "int f(x) int x; { return x; }\n#if 0\n#elseif\n#endif\n" BODY("out[id] = f(id);"), {0, 1, 2, 3},
     "warning"},

    {"-Werror", "half square(half x) { return x * x; }\n" BODY("half h = in[id]; out[id] = square(h) + 0.5h;"),
     {9, 16, 25, 36}, "<source>:1:"},
    {"-w", BODY("((global half *)out)[2 * id] = 1; ((global half *)out)[2 * id + 1] = 0;"),
     {0x3c00, 0x3c00, 0x3c00, 0x3c00}, NULL},
    {"", BODY("half h = ctz(in[id]); out[id] = h + ctz((uchar2)0).y;"), {8, 10, 8, 9}, "'ctz' needs"},
    {"", "int ctz(int x) { return 7; }" BODY("half asm = ctz(id); out[id] = asm;"), {7, 7, 7, 7}, "'half' needs"},
    {"", BODY("out[id] = work_group_scan_inclusive_add(in[id]) + get_local_linear_id();"), {3, 8, 14, 21},
     "work_group_"},
    {"", BODY("out[id] = native_sqrt((half2)(id * id)).y + native_recip((half4)0.25f).x;"), {4, 5, 6, 7}, "native_"},
    {"", BODY("prefetch((global void *)in, 1); out[id] = vloada_half(2 * id, (global half *)in) * 0x1p24f;"),
     {3, 4, 5, 6}, "vloada_half"},
    {"", BODY("out[id] = sub_group_broadcast_first((int2)(id, in[id])).y;"), {3, 3, 3, 3}, "scalars"},
    {"", BODY("out[id] = CLK_NV12_INTEL;"), {0x410e, 0x410e, 0x410e, 0x410e}, "channel order"},
    {"", BODY("out[id] = ^(int x) { return x + 1; }(id);"), {1, 2, 3, 4}, "blocks"},
    {"-Werror", "#define NULL 0\n" BODY("out[id] = ((float2)(NULL)).x + sizeof(NULL);"), {4, 4, 4, 4}, NULL},
    {"-Werror", "__attribute__((pure)) void f(void) {}" BODY("float x = in[id]; out[id] = x != 0.1;"), {1, 1, 1, 1}, NULL},
    {"", "typedef struct { half h; } s; kernel void other(s by_value) {}" BODY("out[id] = 1;"), {1, 1, 1, 1}, "'half'"},
    {"-cl-std=CL2.0", BODY("local int copy[4]; event_t done = async_work_group_copy(copy, in, 4, NULL);"
              "wait_group_events(1, &done); out[id] = copy[id];"), {3, 4, 5, 6}, "NULL"},
    {"-cl-std=CL2.0", BODY("local atomic_float sum, most; atomic_init(&sum, 0); atomic_init(&most, 0);"
                           "barrier(CLK_LOCAL_MEM_FENCE); atomic_fetch_add(&sum, in[id] * 0.5f);"
                           "atomic_fetch_max(&most, (float)in[id]); barrier(CLK_LOCAL_MEM_FENCE);"
                           "out[id] = atomic_load(id & 1 ? &most : &sum);"), {9, 6, 9, 6}, "cl_ext_float_atomics"},
    {"-cl-std=CL2.0", BODY("out[id] = CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE >= 65536;"), {1, 1, 1, 1}, NULL},
    {"", "inline " BODY("out[id] = id;"), {0, 1, 2, 3}, NULL},
    {"", "int f(int x) { return x + 1; } int g(int) __attribute__((alias(\"f\")));" BODY("out[id] = g(id);"),
     {1, 2, 3, 4}, NULL},

    {"", BODY("out[id] = 1; asm volatile(\"\" ::: \"memory\"); out[id] += id;"), {1, 2, 3, 4}, "'asm'"},
    {"", BODY("int x = in[id], y = id, z; __asm__(\"// none\" : \"+r\"(x), \"+m\"(y), \"=r\"(z) : \"2\"(x * 100));"
              "out[id] = x + 10 * y + z;"), {303, 414, 525, 636}, NULL},
    {RELAXED, BODY("float big = 0x1p24f + 2 * in[0], small = id * 0.25f, sum = big + small;"
                   "__asm__(\"\" : \"+r\"(sum)); out[id] = (small - (sum - big)) * 4;"), {0, 1, 2, 3}, NULL},

    {"", BODY("out[id] = 1; __sync_fetch_and_or(out + id, 8); __sync_synchronize();"
              "__sync_val_compare_and_swap(out + id, 9 * (id & 1), 4);"), {9, 4, 9, 4}, NULL},
    {"", BODY("out[id] = __builtin_nearbyintf(in[id] * 0.5f) + __builtin_ldexpf(1, id);"), {3, 4, 6, 11}, NULL},
    {"-cl-std=CL2.0", BODY("int own[] = {1, 2, 3, 4}; local int shared[4]; shared[id] = 10;"
                           "int *p = id & 1 ? (int *)&own[id] : (int *)&shared[id];"
                           "out[id] = 100 * atomic_fetch_add((atomic_int *)p, 5); out[id] += *p;"),
     {1015, 207, 1015, 409}, NULL},
    {"-cl-std=CL2.0", BODY("long own[] = {1, 2, 3, 4}; local long shared[4]; shared[id] = 10;"
                           "long *p = id & 1 ? (long *)&own[id] : (long *)&shared[id];"
                           "atomic_fetch_min((atomic_long *)p, 3); out[id] = *p;"), {3, 2, 3, 3}, NULL},
    {"-cl-std=CL2.0", BODY("atomic_int own; int expected = 2; atomic_init(&own, id); atomic_fetch_max(&own, 1);"
                           "atomic_compare_exchange_strong(&own, &expected, 9); out[id] = atomic_exchange(&own, 0);"),
     {1, 1, 9, 3}, NULL},

    {"-Werror", "int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }" BODY("out[id] = gcd(in[id] * 6, 20);"),
     {2, 4, 10, 4}, "recursion: gcd -> gcd"},
    {"-w", "int f(int n) { return n ? n * f(n - 1) : 1; }" BODY("out[id] = f(in[id]);"), {6, 24, 120, 720}, NULL},
    {"", "int even(int); int odd(int n) { return n ? even(n - 1) : 0; } int even(int n) { return n ? odd(n - 1) : 1; }"
         BODY("out[id] = even(in[id]);"), {0, 1, 0, 1}, "even -> odd -> even"},
    {"", "int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } int after(int n) { return fib(n + 1); }"
         BODY("out[id] = after(11) + id;"), {144, 145, 146, 147}, "recursion"},
    {"", "int power(int x, int n) { if (min(n, 9) == 0) return 1; int root = power(x, n / 2);"
         "    return root * root * (n & 1 ? x : 1); }" BODY("out[id] = power(in[id], 5);"), {243, 1024, 3125, 7776},
     "recursion"},

    {RELAXED, BODY("float x = id ? in[id] : INFINITY; out[id] = (x == INFINITY) + 2 * (x < INFINITY) + 4 * isinf(x);"),
     {5, 2, 2, 2}, NULL},
    {RELAXED, BODY("float x = in[id] > 4 ? NAN : in[id]; out[id] = isnan(x) + 2 * (x != x);"), {0, 0, 3, 3}, NULL},
    {"-cl-finite-math-only", BODY("float x = as_float(0x7f7ffffc + in[id]); out[id] = __FINITE_MATH_ONLY__ + (x != x);"),
     {1, 1, 2, 2}, NULL},
    /* clang-format on */
};

static const cl_int in[] = {3, 4, 5, 6};

LOOP_TEST(it_builds_and_gives_the_values, ARRAY_SIZE(programs))
{
    const struct program *program = &programs[_i];
    cl_program built = gpu_build(program->source, program->options);
    char *log = gpu_build_log(built);
    cl_int out[4];

    ck_assert_msg(program->warning ? strstr(log, program->warning) != NULL : !*log, "the log is: %s", log);
    free(log);
    GPU_RUN(gpu_kernel_of(built, "k"), GPU_GROUPS(4, 4), GPU_OUT(out), GPU_IN(in));
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(out[i], program->expected[i]);
}

TEST(global_offsets_can_be_replaced_by_zero)
{
    cl_int out[4];

    GPU_RUN(
        gpu_kernel(BODY("out[id] = in[id] + get_global_offset(0);"), "-cl-replace-global-offsets-by-zero"),
        ((struct gpu_range){.global = {4}, .offset = {100}}), GPU_OUT(out), GPU_IN(in));
    ck_assert_mem_eq(out, in, sizeof(in));
}

TEST(version_2_1_allows_uneven_groups)
{
    cl_int out[4];

    GPU_RUN(gpu_kernel(BODY("out[id] = get_local_size(0);"), "-cl-std=CL2.1"), GPU_GROUPS(4, 3), GPU_OUT(out),
            GPU_IN(in));
    ck_assert_mem_eq(out, ((cl_int[]){3, 3, 3, 1}), sizeof(out));
}

/* The lanes of a thread run in step, so only the compiler could reorder these. */
TEST(empty_assembly_keeps_accesses_in_order)
{
    cl_int out[4];

    GPU_RUN(gpu_kernel("#define IN_ORDER __asm__ volatile(\"\" ::: \"memory\");\n"
                       "kernel void k(global int *restrict out) { int id = get_global_id(0);"
                       "    out[id] = 1; IN_ORDER out[id ^ 1] = id; IN_ORDER out[id] += 10; }",
                       NULL),
            GPU_GROUPS(4, 4), GPU_OUT(out));
    ck_assert_mem_eq(out, ((cl_int[]){11, 10, 13, 12}), sizeof(out));
}

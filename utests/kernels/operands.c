/* Every pairing of narrow and wide integer operands, which the back end reads in place, and every atomic
 * message. Under Intel's driver these also draw out the same forms: see docs/internals/forms.md. */
#include <stdio.h>

#include "support/map.h"
#include "utests/kernels/reference.h"
#include "utests/libocl/integers.h"

enum { ITEMS = 64, WIDTHS = 3, TYPES = 6 /* All but the longs. */ };

/* Each is an expression in C and OpenCL C. */
/* clang-format off */
#define EXPRESSIONS(X)                                                                      \
    X(x + y) X(x * y) X(x & y) X(x | y) X(x ^ y) X(x << (y & 31)) X(x >> (y & 31))          \
    X(x < y ? 3 : 50) X(x == y ? 3 : 50) X(x < y ? x : y) X(id % 3 ? x : y)                 \
    X(x + 300) X(x * -300) X(x & 0x12345) X(x | 0x12345) X(x ^ 0x12345) X(x << 3) X(x >> 3) \
    X(x < 100 ? 3 : 50) X(id % 3 ? x : 0x12345)
/* clang-format on */
#define PLUS_ONE(...) +1 /* NOLINT(bugprone-macro-parentheses) */
#define ON_GPU(expression) "{ R x = xs[i], y = ys[i]; out[i] = " #expression "; i += get_global_size(0); }"
#define ON_HOST(expression) (expression),

enum { EXPRESSION_COUNT = EXPRESSIONS(PLUS_ONE), VALUES = ITEMS * EXPRESSION_COUNT };

static uint element(const void *array, size_t index, const struct integer_type *type)
{
    uint64_t bits = 0;

    memcpy(&bits, (const char *)array + index * type->bits / 8, type->bits / 8);
    return integer_from_bits(type, bits);
}

static uint as_signed(size_t which, uint id, int x, int y)
{
    return (uint[]){EXPRESSIONS(ON_HOST)}[which];
}

static uint as_unsigned(size_t which, uint id, uint x, uint y)
{
    return (uint[]){EXPRESSIONS(ON_HOST)}[which];
}

LOOP_TEST(operands_of_any_two_types, 2 * TYPES * TYPES)
{
    const struct integer_type *first = &integer_types[_i / 2 % TYPES],
                              *second = &integer_types[_i / 2 / TYPES];
    bool is_signed = _i % 2;
    uint xs[VALUES], ys[VALUES], out[VALUES];
    char options[64];

    for (uint i = 0; i < VALUES; i++) {
        xs[i] = hash_mix(hash_mix(1, i), i);
        ys[i] = i % 4 ? (uint)hash_mix(xs[i], i) : xs[i];
    }
    snprintf(options, sizeof(options), "-DX=%s -DY=%s -DR=%s", first->name, second->name,
             is_signed ? "int" : "uint");
    GPU_RUN(gpu_kernel("kernel void k(global uint *out, global X *xs, global Y *ys) {"
                       "    uint id = get_global_id(0), i = id;" EXPRESSIONS(ON_GPU) "}",
                       options),
            GPU_RANGE(ITEMS), GPU_OUT(out), GPU_IN(xs), GPU_IN(ys));

    for (uint i = 0; i < VALUES; i++) {
        uint x = element(xs, i, first), y = element(ys, i, second);

        ck_assert_uint_eq(out[i], is_signed ? as_signed(i / ITEMS, i % ITEMS, (int)x, (int)y)
                                            : as_unsigned(i / ITEMS, i % ITEMS, x, y));
    }
}

/* What each leaves in a cell that held `old`. */
#define ATOMICS(X)                                                     \
    X(atomic_add(p, v), old + v)                                       \
    X(atomic_sub(p, v), old - v)                                       \
    X(atomic_xchg(p, v), v)                                            \
    X(atomic_inc(p), old + 1)                                          \
    X(atomic_dec(p), old - 1)                                          \
    X(atomic_cmpxchg(p, v & 3, v), old == (v & 3) ? v : old)           \
    X(atomic_and(p, v), (old & v))                                     \
    X(atomic_or(p, v), old | v)                                        \
    X(atomic_xor(p, v), old ^ v)                                       \
    X(atomic_min(p, v), MIN(old, v))                                   \
    X(atomic_max(p, v), MAX(old, v))                                   \
    X(atomic_min((SPACE int *)p, (int)v), (uint)MIN((int)old, (int)v)) \
    X(atomic_max((SPACE int *)p, (int)v), (uint)MAX((int)old, (int)v))
#define CALL(call, result) "{ ENTER; KEEP(" #call "); LEAVE; i += get_global_size(0); }"
#define RESULT(call, result) (result),

static const char atomics_source[] =
    "kernel void k(global uint *cells, global uint *olds, global uint *values, global uint *spare, int zero) "
    "{"
    "    local uint shared[64]; uint i = get_global_id(0);\n"
    "#define v values[i]\n"
    "#define ENTER SPACE uint *p = CELL; *p = cells[i]; barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)\n"
    "#define LEAVE barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); cells[i] = *p\n" ATOMICS(CALL) "}";

LOOP_TEST(atomics_in_each_space_with_and_without_a_result, 3 * 2 * WIDTHS)
{
    /* The last address may be in either of two buffers. */
    static const char *const spaces[] = {"-DSPACE=local -DCELL=shared+i%64", "-DSPACE=global -DCELL=spare+i",
                                         "-DSPACE=global -DCELL=(i*zero?olds:spare)+i"};
    enum { COUNT = (ATOMICS(PLUS_ONE))*ITEMS };
    bool returns = _i / WIDTHS % 2;
    uint before[COUNT], cells[COUNT], olds[COUNT], values[COUNT], spare[COUNT];
    char options[128];

    for (uint i = 0; i < COUNT; i++) {
        values[i] = hash_mix(hash_mix(1, i), i);
        cells[i] = before[i] = i % 2 ? (uint)hash_mix(values[i], i) : i / 2 % 4;
    }
    snprintf(options, sizeof(options), "%s -DKEEP=%s", spaces[_i / WIDTHS / 2],
             returns ? "olds[i]=" : "(void)");
    use_compiler_mode(_i % WIDTHS);
    GPU_RUN(gpu_kernel(atomics_source, options), GPU_GROUPS(ITEMS, ITEMS), GPU_IN_OUT(cells), GPU_OUT(olds),
            GPU_IN(values), GPU_OUT(spare), GPU_VALUE(cl_int, 0));

    for (uint i = 0; i < COUNT; i++) {
        uint old = before[i], v = values[i];
        const uint results[COUNT / ITEMS] = {ATOMICS(RESULT)};

        ck_assert_uint_eq(cells[i], results[i / ITEMS]);
        if (returns)
            ck_assert_uint_eq(olds[i], old);
    }
}

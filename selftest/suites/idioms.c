/* Short functions whose code depends on what surrounds an operation, and so is not in any table of operands.
 * Each is C for the host and OpenCL C at once. */
#include <sys/types.h>

#include "selftest/harness/arrays.h"

/* X(name, the body of a function of a and b) */
#define IDIOMS(X)                                                              \
    X(small_difference, return (a ^ b) == 5;)                                  \
    X(                                                                         \
        walk_over_bits, ulong sum = a + b; for (unsigned i = 0; i < 20; i++) { \
            if (a >> i & 1)                                                    \
                continue;                                                      \
            for (unsigned j = 0; j < (b & 7) && (a >> j & 3) != 3; j++)        \
                sum = sum * 3 + j + i;                                         \
            if (sum % 5 == 4)                                                  \
                break;                                                         \
        } return sum;)

#define X(name, ...)                    \
    static ulong name(ulong a, ulong b) \
    {                                   \
        __VA_ARGS__                     \
    }
IDIOMS(X)
#undef X

static const struct idiom {
    const char *name, *body;
    ulong (*reference)(ulong a, ulong b);
} idioms[] = {
#define X(name, ...) {#name, #__VA_ARGS__, name},
    IDIOMS(X)
#undef X
};

static void test_idiom(const struct idiom *idiom)
{
    struct array *in = random_array(SIZE_T, 2 * ITEMS), *out = random_array(SIZE_T, ITEMS);

    for (unsigned id = 0; id < ITEMS; id += 2)
        set_element(in, ITEMS + id, (union lane){element(in, id).bits ^ id % 3 * 5});
    RUN(build_kernel("ulong idiom(ulong a, ulong b)\n{\n    %s\n}\n"
                     "kernel void test(global ulong *out, global ulong *in)\n{\n"
                     "    uint id = get_global_id(0);\n"
                     "    out[id] = idiom(in[id], in[%d + id]);\n}\n",
                     idiom->body, ITEMS),
        buffer_of(out), buffer_of(in));
    for (unsigned id = 0; id < ITEMS; id++)
        set_element(out, id,
                    (union lane){idiom->reference(element(in, id).bits, element(in, ITEMS + id).bits)});
    expect(out);
}

static void walk(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(idioms); i++)
        foreach_width (width)
            if (begin_case(mode_of_width(width), "%s/simd%u", idioms[i].name, width))
                test_idiom(&idioms[i]);
}

const struct suite idioms_suite = {"idioms", .walk = walk};

/* A kernel, and a variant that the compiler makes from its binary. */
#pragma once

#include <cruller/compiler.h>

#include "program/binary.h"
#include "utests/runtime/helpers.h"

struct pair {
    cl_kernel general; /* Has no variant. */
    cl_kernel variant; /* Its general code does nothing, so results can only come from the variant. */
    struct cruller_kernel general_code, variant_code;
};

/* Of the program's kernel `f`. */
struct pair make_pair(cl_program program, const struct cruller_guard *guards, size_t guard_count);

unsigned count_gathers(const struct cruller_kernel *code);
bool has_wide_view(const struct cruller_kernel *code);

#define PAIR(source, options, ...)                                               \
    make_pair(gpu_build(source, options), (struct cruller_guard[]){__VA_ARGS__}, \
              ARRAY_SIZE(((struct cruller_guard[]){__VA_ARGS__})))

/* The kernel's first two arguments are an output and an input. The test has the arrays `in`, `expected` and
 * `got`. */
#define EXPECT_SAME(pair, range, ...)                                                 \
    do {                                                                              \
        fill_with_noise(in, sizeof(in));                                              \
        GPU_RUN((pair).general, range, GPU_OUT(expected), GPU_IN(in), ##__VA_ARGS__); \
        GPU_RUN((pair).variant, range, GPU_OUT(got), GPU_IN(in), ##__VA_ARGS__);      \
        ck_assert_uint_ne(expected[1], GPU_POISON * 0x01010101U);                     \
        ck_assert_mem_eq(got, expected, sizeof(got));                                 \
    } while (0)

#define PROPERTY(name) {.kind = CRULLER_GUARD_##name}
#define NUMBER(name, at, number) {CRULLER_GUARD_##name, .index = at, .value = number}
#define DWORD(arg, how, number) {CRULLER_GUARD_VALUE, CRULLER_##how, arg, .size = 4, .value = number}

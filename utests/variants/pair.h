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

#define PROPERTY(name) {.kind = CRULLER_GUARD_##name}
#define NUMBER(name, at, number) {CRULLER_GUARD_##name, .index = at, .value = number}
#define DWORD(arg, how, number) {CRULLER_GUARD_VALUE, CRULLER_##how, arg, .size = 4, .value = number}

/* What every file of the library starts from. */
#pragma once

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#include "libocl/gen.h"

#define HELPER static __attribute__((always_inline, unused))
#define OVERLOADED __attribute__((overloadable))
#define BUILTIN OVERLOADED __attribute__((always_inline))
#define OPERATOR __attribute__((always_inline)) /* Called by its plain name: see link.h. */

/* Keeps a branch, which the lanes of a thread skip together, from becoming a select. */
#define RARELY(condition) __builtin_expect(condition, false)

#define PASTE(a, b) a##b
#define CAT(a, b) PASTE(a, b)
#define APPLY(macro, ...) macro(__VA_ARGS__)

/* clang-format off */
#define EACH_WIDTH(X, ...) \
    X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(8, __VA_ARGS__) X(16, __VA_ARGS__)
#define EACH_WRITABLE_SPACE(X, ...) \
    X(private, __VA_ARGS__) X(global, __VA_ARGS__) X(local, __VA_ARGS__) X(generic, __VA_ARGS__)
#define EACH_SPACE(X, ...) EACH_WRITABLE_SPACE(X, __VA_ARGS__) X(constant, __VA_ARGS__)
#define EACH_ROUNDING(X, ...) \
    X(, __VA_ARGS__) X(_rte, __VA_ARGS__) X(_rtz, __VA_ARGS__) X(_rtp, __VA_ARGS__) X(_rtn, __VA_ARGS__)
#define EACH_INTEGER(X) X(char) X(uchar) X(short) X(ushort) X(int) X(uint) X(long) X(ulong)
#define EACH_REAL(X) X(half) X(float) X(double)
/* clang-format on */

/* A built-in that is one expression. */
#define FUNCTION(RESULT, name, parameters, value) \
    BUILTIN RESULT name parameters                \
    {                                             \
        return value;                             \
    }

/* Code that is both C and OpenCL C: the host's result is the reference for the GPU's. */
#pragma once

#include "utests/gpu.h"

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

enum { DEBUG_MODES = 7 };

/* The body makes a ulong from the ulongs `a` and `b`, which differ between work-items, and `u`, which does
 * not. It runs at each SIMD width, with all spilled, without scheduling, and without Gen IR's optional
 * passes. A chip without doubles must refuse a body that has them. */
#define REFERENCE_TEST(name, ...)                                                                          \
    static ulong name##_on_host(ulong a __attribute__((unused)), ulong b __attribute__((unused)),          \
                                ulong u __attribute__((unused))){__VA_ARGS__} LOOP_TEST(name, DEBUG_MODES) \
    {                                                                                                      \
        compare_with_reference(#__VA_ARGS__, name##_on_host, _i);                                          \
    }

void compare_with_reference(const char *body, ulong (*on_host)(ulong a, ulong b, ulong u), int mode);

/* For what is built next in this process. */
void use_compiler_mode(int mode);

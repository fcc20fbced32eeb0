/* Check tests that register themselves. Each source file is one test case, named after the file. */
#pragma once

#include <check.h>

void register_test(const char *file, const TTest *test, int count);

/* The body runs `count` times, with `_i` from 0. */
#define LOOP_TEST(name, count)                                              \
    static void name##_body(int _i);                                        \
    __attribute__((constructor)) static void name##_register(void)          \
    {                                                                       \
        static const TTest test = {#name, name##_body, __FILE__, __LINE__}; \
        register_test(__FILE__, &test, count);                              \
    }                                                                       \
    static void name##_body(int _i __attribute__((unused)))

#define TEST(name) LOOP_TEST(name, 1)

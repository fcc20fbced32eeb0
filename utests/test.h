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

/* Ends a test that cannot run here. Check lists it among the failures, but the program does not fail for it.
 */
#define SKIP_PREFIX "skipped: "
#define skip_test(...) ck_abort_msg(SKIP_PREFIX __VA_ARGS__)

#define TEST(name) LOOP_TEST(name, 1)

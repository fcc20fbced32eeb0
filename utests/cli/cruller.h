#pragma once

#include "utests/scratch.h"

#define CRULLER "'" BINARY_DIR "/bin/cruller'"
#define CRULLER_RUN "CRULLER_CACHE_MIB=0 " CRULLER " run "
#define KERNEL(name) "'" SOURCE_DIR "/kernels/" name ".cl'"

/* Gives what the command printed. */
#define SUCCEEDS(...)                                                                             \
    ({                                                                                            \
        struct outcome outcome_ = shell(__VA_ARGS__);                                             \
        ck_assert_msg(outcome_.status == 0, "status %d: %.2000s", outcome_.status, outcome_.err); \
        outcome_.out;                                                                             \
    })

#define assert_fails(expected_status, message, ...)         \
    do {                                                    \
        struct outcome outcome_ = shell(__VA_ARGS__);       \
        ck_assert_contains(outcome_.err, message);          \
        ck_assert_int_eq(outcome_.status, expected_status); \
    } while (0)

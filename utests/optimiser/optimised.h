/* What the whole optimiser makes of OpenCL C. The kernel tests and the generated programs check the results.
 */
#pragma once

#include <stdbool.h>

#include "utests/test.h"

/* Compiles to Gen IR, which the other functions then look at. `options` may be NULL. */
void optimise(const char *source, const char *options);

/* In the kernel's general variant. `text` is a part of the printed IR, such as "fdiv.32". */
unsigned occurrences(const char *text);
const char *optimised_text(void);

#define expect_count(text, count)                                                                 \
    ck_assert_msg(occurrences(text) == (count), "'%s' is there %u times, not %u:\n%.3000s", text, \
                  occurrences(text), count, optimised_text())

#define PRIVATE "space=2 "
#define UNKNOWN_BUFFER "space=0 "

#include "utests/optimiser/optimised.h"

#include <cruller/compiler.h>
#include <stdlib.h>
#include <string.h>

static struct cruller_result last;

__attribute__((destructor)) static void free_last(void)
{
    cruller_result_free(&last);
}

void optimise(const char *source, const char *options)
{
    struct cruller_request request = {
        .source = source, .source_size = strlen(source), .options = options, .emit = CRULLER_EMIT_IR};

    free_last();
    setenv("CRULLER_DEBUG", "validate", false);
    ck_assert_msg(cruller_compile(&request, &last) == CRULLER_OK, "%s", last.log);

    char *second = strstr(last.output, "\nfunction ");
    if (second)
        *second = 0;
}

const char *optimised_text(void)
{
    return last.output;
}

unsigned occurrences(const char *text)
{
    unsigned count = 0;

    for (const char *at = last.output; (at = strstr(at, text)); at++)
        count++;
    return count;
}

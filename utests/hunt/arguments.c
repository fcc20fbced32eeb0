#include "utests/hunt/arguments.h"

#include <ctype.h>
#include <err.h>
#include <stdlib.h>

chip_list parse_chips(const char *list, struct arena *arena)
{
    chip_list chips = {0};

    for (char *names = arena_strdup(arena, list); names;) {
        const char *name = strsep(&names, ",");

        vec_push(arena, &chips, gen_device_by_name(name));
        if (!vec_last(&chips))
            errx(EXIT_USAGE, "unknown chip '%s'", name);
    }
    return chips;
}

uint64_t parse_seed(const char *text)
{
    char *end;
    uint64_t number = strtoull(text, &end, 10);

    if (!isdigit((unsigned char)*text) || *end || number > INT64_MAX)
        errx(EXIT_USAGE, "'%s' is not a seed or a count", text);
    return number;
}

/* The names of functions as people know them. */
#pragma once

#include <stddef.h>

#include "support/arena.h"

struct base_name {
    const char *text; /* Points into the symbol, and is not terminated. */
    size_t length;
};

/* "sin" for "_Z3sinf". A symbol that is not mangled is its own base name. */
struct base_name demangle_base_name(const char *symbol);
bool base_name_is(struct base_name name, const char *text);

/* "sin(float)" for "_Z3sinf". */
const char *demangle(struct arena *arena, const char *symbol);

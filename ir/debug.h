/* The words of the environment variable CRULLER_DEBUG, which force the rare paths. */
#pragma once

#include "support/util.h"

struct debug_options {
    const char *words; /* All of them, for debug_skips. */
    bool validate;     /* Check Gen IR after each pass, and the register allocation. */
    bool no_schedule;  /* Keep the order of Gen IR. */
    bool spill;        /* Spill all that can be spilled. */
    bool keep_calls;   /* Inline only what must be. */
    unsigned width;    /* From simd8, simd16 or simd32. */
};

struct debug_options debug_options_parse(const char *words); /* Separated by commas; may be NULL. */

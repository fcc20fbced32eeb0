/* A suite is a function that goes through its cases, always in the same order, and asks of each whether to
 * run it now:
 *
 *     if (begin_case(mode, "add/%s", type->name))
 *         test_add(type);
 *
 * So one loop lists the cases in the parent, and runs a stretch of them in a child. A case that returns has
 * passed; one that fails ends the child. */
#pragma once

#include "selftest/harness/calls.h"
#include "selftest/harness/host.h"

struct suite {
    const char *name;
    void (*walk)(void);

    /* Describes a smaller program that fails as the case did. May be NULL. */
    void (*shrink)(const struct suite *suite, const char *name, const struct outcome *outcome,
                   struct text *out);
};

extern struct selftest_host host;

/* Lasts until the case ends. */
extern struct arena case_arena;

/* `mode` is for CRULLER_DEBUG. */
bool begin_case(const char *mode, const char *format, ...) PRINTF_LIKE(2);

#define ANY_WIDTH "validate"
#define foreach_width(width) for (unsigned width = 8; width <= (host.chip->has_simd32 ? 32 : 16); width *= 2)
const char *mode_of_width(unsigned width);

/* Keeps the text for the report, should the case fail. */
void note_source(const char *source);

/* In a child: opens the GPU if need be, and gives what follows a mode and a time limit. */
void prepare_trial(const char *mode);

typedef VEC(const char *) name_list;

/* Those whose names, as "suite/case", start with `prefix`. */
name_list list_cases(const struct suite *suite, const char *prefix);

struct stretch {
    struct outcome outcome;
    unsigned reached;   /* The case that failed, or else the end. */
    const char *source; /* Of the case that failed; may be empty. */
};

/* Runs the listed cases from `first` to before `end` in a child, until one fails. */
struct stretch run_cases(const struct suite *suite, const char *prefix, unsigned first, unsigned end);

/* Memory that the children share with the parent. */
void *allocate_shared(size_t size);

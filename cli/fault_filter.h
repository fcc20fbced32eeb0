/* Which of the checker's faults the user wants to hear of. */
#pragma once

#include "cli/cli.h"
#include "hw/checks.h"

struct fault {
    enum check_fault kind;
    const char *kernel, *place; /* The second is FILE:LINE. */
    const char *report;
};

struct suppression {
    unsigned kinds;             /* A bit for each. */
    const char *kernel, *place; /* Patterns. */
};

/* Zeros let all through. */
struct fault_filter {
    unsigned kinds;
    struct words kernels;
    VEC(struct suppression) suppressions;
};

extern const char *const fault_kind_names[FAULT_KIND_COUNT];

/* Each takes the argument of an option. */
void filter_add_kinds(struct fault_filter *filter, const char *list);
void filter_add_kernel(struct fault_filter *filter, char *pattern);
void filter_add_suppressions(struct fault_filter *filter, const char *path);

bool filter_takes_kernel(const struct fault_filter *filter, const char *kernel);
bool filter_takes_fault(const struct fault_filter *filter, const struct fault *fault);

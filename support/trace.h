/* What a compilation tells of its own steps, on request: their times, and the code after one of them. */
#pragma once

#include <cruller/compiler.h>
#include <string.h>
#include <time.h>

#include "support/text.h"

enum { TRACE_MAX_STEPS = 128 };

/* For one thread at a time. A NULL trace takes laps and steps, and ignores them. */
struct trace {
    const char *print_after; /* "stage.name", or NULL. */
    struct text listing;

    double lap_start;
    struct cruller_step steps[TRACE_MAX_STEPS];
    unsigned step_count;
};

/* The processor time that this thread has taken since the last call. */
static inline double trace_lap(struct trace *trace)
{
    if (!trace)
        return 0;

    double start = trace->lap_start;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    trace->lap_start = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
    return trace->lap_start - start;
}

static inline void trace_add(struct trace *trace, struct cruller_step step)
{
    for (unsigned i = 0; i < trace->step_count; i++) {
        if (strcmp(trace->steps[i].name, step.name) == 0) {
            trace->steps[i].seconds += step.seconds;
            return;
        }
    }
    if (trace->step_count < TRACE_MAX_STEPS)
        trace->steps[trace->step_count++] = step;
}

static inline void trace_join(struct trace *trace, const struct trace *other)
{
    for (unsigned i = 0; i < other->step_count; i++)
        trace_add(trace, other->steps[i]);
    text_append(&trace->listing, other->listing.data, other->listing.length);
}

/* Charges the time since the last step to `name`, a literal of the form "stage.name". Returns whether the
 * caller is to print the code to `listing` now. */
static inline bool trace_step(struct trace *trace, const char *name)
{
    if (!trace)
        return false;
    trace_add(trace, (struct cruller_step){name, trace_lap(trace)});
    return trace->print_after && strcmp(name, trace->print_after) == 0;
}

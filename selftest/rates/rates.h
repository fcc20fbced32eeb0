/* The microbenchmarks to which the timing model is fitted. They run on `gpu`. */
#pragma once

#include "selftest/harness/calls.h"

struct benchmark {
    const char *name, *unit;
    double lowest, highest; /* As measured on hardware, */
    double gigahertz;       /* at this clock. */
    const char *source;

    const char *kernel, *options;
    size_t items;
    int iterations, most_iterations;
    double work; /* Of one item in one iteration. With the unit "clocks", the steps in an iteration. */
};

extern const struct benchmark benchmarks[];
extern const unsigned benchmark_count;

struct measurement {
    double rate;       /* In the benchmark's unit, but a latency is in nanoseconds. */
    uint64_t checksum; /* Of the memory after the shortest run. */
};

bool is_latency(const struct benchmark *benchmark);

/* `is_noisy` is for hardware: it makes runs long enough for the clock to rise, and takes the best of several
 * unless they are longer still. */
struct measurement measure(const struct benchmark *benchmark, const char *more_options, bool is_noisy);

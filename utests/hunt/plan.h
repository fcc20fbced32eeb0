/* The chip and the mode of the compiler with which the hunt tries each seed. */
#pragma once

#include "generator/trial.h"
#include "utests/hunt/arguments.h"

#define OWN_PLATFORM "Cruller"

struct plan {
    const char *platform;
    const char *mode; /* For CRULLER_DEBUG; NULL takes turns. */
    chip_list chips;
    jmp_buf *out_of_memory;
};

/* The children keep it up to date. */
struct progress {
    uint64_t seed;
    unsigned counts[VERDICT_COUNT];
};

const struct gen_device *chip_of(const struct plan *plan, uint64_t seed);
const char *mode_of(const struct plan *plan, uint64_t seed);
struct program *program_of(const struct plan *plan, uint64_t seed, struct arena *arena);

/* Runs the seeds from `progress->seed` to before `end` that have its chip. Stops at the first that fails, and
 * leaves its seed in `progress`, which is in shared memory. */
struct outcome run_seeds(const struct plan *plan, struct progress *progress, uint64_t end);

/* Runs another program as that seed's would be run. */
struct outcome run_as_seed(const struct plan *plan, uint64_t seed, const struct program *program);

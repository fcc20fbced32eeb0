#include "utests/hunt/trial.h"

#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/map.h"

/* An endless loop uses the processor, and a deadlock does not. */
enum { CPU_SECONDS = 10, WALL_SECONDS = 1800, FIRST_STATUS = 100 };

const struct gen_device *chip_of(const struct plan *plan, uint64_t seed)
{
    return plan->chips.items[seed % plan->chips.count];
}

const char *mode_of(const struct plan *plan, uint64_t seed)
{
    static const char *const modes[] = {
        "validate",
        "validate",
        "validate",
        "validate,simd8",
        "validate,simd16",
        "validate,simd32",
        "validate,simd32,noschedule",
        "validate,simd8,spill",
        "validate,simd16,spill",
        "validate,noschedule,calls",
        "validate,simd16,calls",
        "validate,spill,calls",
    };

    return plan->mode ? plan->mode : modes[hash_mix(hash_mix(0, seed), 0) % ARRAY_SIZE(modes)];
}

struct program *program_of(const struct plan *plan, uint64_t seed, struct arena *arena)
{
    const struct gen_device *chip = chip_of(plan, seed);

    return generate_program(arena, seed,
                            HALVES | VERSION_2 | INNER_POINTERS | ROUNDED_QUOTIENTS |
                                (chip->has_doubles ? DOUBLES : 0) |
                                (chip->has_int64_atomics ? LONG_ATOMICS : 0));
}

/* Ends the process if the program fails. */
static enum verdict try_program(const struct plan *plan, uint64_t seed, const struct program *program)
{
    struct text report = {0};

    setenv("CRULLER_SIM_DEVICE", arena_printf(program->arena, "%#x", chip_of(plan, seed)->pci_id), true);
    setenv("CRULLER_SIM_INTERLEAVE", arena_printf(program->arena, "%" PRIu64, seed + 1), true);
    setenv("CRULLER_DEBUG", mode_of(plan, seed), true);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS}, NULL);
    alarm(WALL_SECONDS);

    enum verdict verdict = run_program(program, plan->platform, &report);
    if (verdict > SKIPPED) {
        fputs(text_string(&report), stderr);
        _exit(FIRST_STATUS + (int)verdict);
    }
    return verdict;
}

/* Returns true in the child, whose standard error becomes the report; in the parent, after the child's end.
 */
static bool in_child(struct outcome *outcome)
{
    int report = memfd_create("report", 0), status;

    fflush(stdout);
    pid_t child = report < 0 ? -1 : fork();
    if (child == 0)
        return dup2(report, STDERR_FILENO) >= 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 ||
        pread(report, outcome->report, sizeof(outcome->report) - 1, 0) < 0)
        err(EXIT_FAILURE, "cannot run a trial");
    close(report);

    if (WIFSIGNALED(status)) {
        outcome->verdict = WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM ? HUNG : CRASHED;
        if (!outcome->report[0])
            snprintf(outcome->report, sizeof(outcome->report), "%s", strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) > FIRST_STATUS && WEXITSTATUS(status) < FIRST_STATUS + VERDICT_COUNT) {
        outcome->verdict = WEXITSTATUS(status) - FIRST_STATUS;
    } else {
        outcome->verdict = status ? CRASHED : PASSED;
    }
    return false;
}

struct outcome run_seeds(const struct plan *plan, struct progress *progress, uint64_t end)
{
    struct outcome outcome = {0};

    if (!in_child(&outcome))
        return outcome;
    for (uint64_t seed = progress->seed; seed < end; seed += plan->chips.count) {
        struct arena arena = {.out_of_memory = plan->out_of_memory};

        progress->seed = seed;
        progress->counts[try_program(plan, seed, program_of(plan, seed, &arena))]++;
        arena_free(&arena);
    }
    exit(EXIT_SUCCESS);
}

struct outcome run_as_seed(const struct plan *plan, uint64_t seed, const struct program *program)
{
    struct outcome outcome = {0};

    if (!in_child(&outcome))
        return outcome;
    try_program(plan, seed, program);
    _exit(EXIT_SUCCESS);
}

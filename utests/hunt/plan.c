#include "utests/hunt/plan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

/* An endless loop uses the processor, and a deadlock does not. */
enum { CPU_SECONDS = 10, WALL_SECONDS = 1800 };

const struct gen_device *chip_of(const struct plan *plan, uint64_t seed)
{
    return plan->chips.items[seed % plan->chips.count];
}

const char *mode_of(const struct plan *plan, uint64_t seed)
{
    return plan->mode ? plan->mode : mode_of_seed(seed);
}

struct program *program_of(const struct plan *plan, uint64_t seed, struct arena *arena)
{
    return generate_program(arena, seed, features_of(chip_of(plan, seed)));
}

/* Two seeds in three get all the facts of their launch, and the third those that the compiler picks. */
static const char *variant_setting_of(uint64_t seed)
{
    return seed % 3 ? "always" : "wait";
}

/* Ends the process if the program fails. */
static enum verdict try_program(const struct plan *plan, uint64_t seed, const struct program *program)
{
    static struct device device;
    struct text report = {0};

    setenv("CRULLER_SIM_DEVICE", arena_printf(program->arena, "%#x", chip_of(plan, seed)->pci_id), true);
    setenv("CRULLER_SIM_INTERLEAVE", arena_printf(program->arena, "%" PRIu64, seed + 1), true);
    setenv("CRULLER_DEBUG", mode_of(plan, seed), true);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS}, NULL);
    alarm(WALL_SECONDS);

    if (!device.queue && !open_device(&device, plan->platform, &report))
        end_trial(CALL_FAILED, text_string(&report));

    bool has_variants = strcmp(plan->platform, OWN_PLATFORM) == 0;
    enum verdict verdict = has_variants
                               ? run_program_and_variant(&device, program, variant_setting_of(seed), &report)
                               : run_program(&device, program, &report);
    if (verdict > SKIPPED)
        end_trial(verdict, text_string(&report));
    return verdict;
}

struct outcome run_seeds(const struct plan *plan, struct progress *progress, uint64_t end)
{
    struct outcome outcome = {0};

    if (!start_trial(&outcome))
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

    if (!start_trial(&outcome))
        return outcome;
    try_program(plan, seed, program);
    _exit(EXIT_SUCCESS);
}

/* The rates of this GPU beside those of the timing model. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "selftest/harness/report.h"
#include "selftest/rates/rates.h"
#include "selftest/suites/suites.h"

/* Our compiler would join the steps of a chain that multiplies integers by one factor. */
#define SQUARES "-DFACTOR(usual)=x"

/* By benchmark. The children fill it in. */
static struct comparison {
    struct measurement measured, modelled;
} *comparisons;

void print_rate(const char *name)
{
    for (const struct benchmark *each = benchmarks; each < benchmarks + benchmark_count; each++) {
        if (strcmp(each->name, name) != 0)
            continue;
        open_gpu("Cruller");

        struct measurement measurement = measure(each, SQUARES, false);
        printf("%g %" PRIx64 "\n", measurement.rate, measurement.checksum);
        return;
    }
    host.fail_usage("there is no benchmark '%s'", name);
}

/* A process has one GPU, so the model is this command again, on the simulator. */
static struct measurement run_model(const struct benchmark *benchmark)
{
    struct outcome outcome = {0};
    struct measurement measurement;
    char *rest;

    if (start_trial(&outcome)) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        host.exec_model(benchmark->name);
    }
    if (outcome.verdict != PASSED)
        fail_case(CALL_FAILED, "the timing model did not run: %s", outcome.report);
    measurement.rate = strtod(outcome.report, &rest);
    measurement.checksum = strtoull(rest, NULL, 16);
    return measurement;
}

static void compare_with_model(const struct benchmark *benchmark, struct comparison *comparison)
{
    note_source(arena_printf(&case_arena, "/* options %s */\n%s", benchmark->options, benchmark->kernel));
    comparison->measured = measure(benchmark, SQUARES, !host.is_simulated);
    comparison->modelled = run_model(benchmark);

    /* Only the bits of the math unit's results may differ. */
    if (comparison->measured.checksum != comparison->modelled.checksum && !strstr(benchmark->options, "exp("))
        fail_case(WRONG_RESULT, "the results differ from the simulator's");
}

static bool has_types_of(const struct benchmark *benchmark)
{
    return (gen_device_offers(host.chip, "cl_khr_fp64") || !strstr(benchmark->options, "double")) &&
           (host.chip->has_halves || !strstr(benchmark->options, "half"));
}

static void walk(void)
{
    if (!comparisons)
        comparisons = allocate_shared(benchmark_count * sizeof(*comparisons));
    for (unsigned i = 0; i < benchmark_count; i++)
        if (has_types_of(&benchmarks[i]) && begin_case(ANY_WIDTH, "%s", benchmarks[i].name))
            compare_with_model(&benchmarks[i], &comparisons[i]);
}

const struct suite rates_suite = {"rates", .walk = walk};

void report_rates(void)
{
    const struct gen_device *model = gen_device_by_name(NULL);
    bool has_heading = false;

    for (unsigned i = 0; i < benchmark_count; i++) {
        double measured = comparisons[i].measured.rate, modelled = comparisons[i].modelled.rate;

        if (modelled == 0)
            continue;
        if (!has_heading)
            report("\nThe model is of Gen9 with %u EUs at %u MHz, whatever this GPU is.\n%-32s %-7s %9s %9s "
                   "%6s\n",
                   gen_device_eus(model), model->max_clock_mhz, "Benchmark", "Unit", "Measured", "Modelled",
                   "Ratio");
        has_heading = true;
        report("%-32s %-7s %9.1f %9.1f %6.2f\n", benchmarks[i].name,
               is_latency(&benchmarks[i]) ? "ns" : benchmarks[i].unit, measured, modelled,
               measured / modelled);
    }
}

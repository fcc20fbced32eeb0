/* Runs the microbenchmarks, and prints for each: name, unit, lowest and highest measurement, modelled figure,
 * source. */
#include <stdio.h>
#include <stdlib.h>

#include "selftest/rates/rates.h"

int main(void)
{
    double gigahertz = gen_device_by_name(NULL)->max_clock_mhz / 1000.0;

    open_gpu("");
    for (const struct benchmark *b = benchmarks; b < benchmarks + benchmark_count; b++) {
        double rate = measure(b, "", false).rate;

        printf("%s\t%s\t%g\t%g\t%g\t%s\n", b->name, b->unit, b->lowest, b->highest,
               is_latency(b) ? rate * gigahertz : rate / gigahertz * b->gigahertz, b->source);
    }
    return EXIT_SUCCESS;
}

/* The rows for register banks, which need chosen registers. Prints as micro.c does. */
#include <stdio.h>

#include "bench/calibration/bare.h"

enum { THREADS = 168, MADS = 8, REPEATS = 128, FLOPS_PER_MAD = 32, FIRST_SUM = 84 };

static const double gigahertz = 1.1;

static const struct row {
    const char *name;
    double measured;
    unsigned src1, src2;
    bool is_src2_scalar;
} rows[] = {
    {"mad, src1 and src2 in two banks", 409, 70, 73, false},
    {"mad, in one bank", 272, 70, 72, false},
    {"mad, in one register", 405, 70, 70, false},
    {"mad, scalar src2 in the other bank", 407, 70, 73, true},
    {"mad, scalar src2 in the same bank", 326, 70, 72, true},
};

int main(void)
{
    for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++) {
        struct gen_operand src2 = (row->is_src2_scalar ? bare_scalar : bare_vector)(row->src2, GEN_F);
        struct gen_inst body[MADS];

        for (unsigned i = 0, sum = FIRST_SUM; i < MADS; i++, sum += 2)
            body[i] = bare_mad(sum, bare_vector(sum, GEN_F), bare_vector(row->src1, GEN_F), src2);

        double flops = (double)THREADS * REPEATS * MADS * FLOPS_PER_MAD;
        printf("%s\tGFLOPS\t%g\t%g\t%g\tG9B 2\n", row->name, row->measured, row->measured,
               flops / (double)bare_clocks(body, MADS, REPEATS, THREADS) * gigahertz);
    }
    return 0;
}

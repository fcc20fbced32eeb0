/* The forms in which Clang leaves everyday expressions. */
#include "support/text.h"
#include "utests/optimiser/optimised.h"

static const struct {
    const char *statement, *text;
    unsigned count;
} cases[] = {
    {"f4[0] = f4[1] < f4[2] ? f4[3] : f4[4]", "select.32", 4},
    {"f4[0] = f4[1] < f4[2] ? f4[3] : f4[4]", "and.32", 0},
    {"*p = x * (x < y)", "mul.32", 0},
    {"*p = x >= 0 && x < 100", "lt.bool", 1},
    {"*p = x >= 0 && x < y", "lt.bool", 2},
    {"*p = x < 0 ? -x : x", "abs.32", 1},
    {"*p = x % 8 == 0", "sar.32", 0},
    {"*p = u / 3 * 3 + u % 3", "mul", 0},
    {"*p = u / (1u << x)", "udiv", 0},
    {"*p = (ulong)u / (uint)x", ".64", 0},
    {"*p = as_uchar4(as_uint((uchar4)(x, y, 1, 2)) + 0).y", "or.32", 0},
    {"*f = f[1] * 0.5", ".64", 0},
    {"*f = f[1] / 3.0", ".64", 0},
    {"*p = f[1] < 0.5", ".64", 0},
    {"*f = f[1] * 0.1", "fmul.64", 1}, /* No float equals that constant. */
    {"*f = f[1] > 0 ? f[1] : 0.0", ".64", 0},
    {"*f = fabs((double)f[1]); f[2] = (double)x", ".64", 0},
    {"global char2 *c = (global char2 *)p; c[0] = c[2] < c[4] ? c[2] : c[4]", "select", 0},
    {"if (x < y) { atomic_inc(p); if (x < y) atomic_dec(p); }", "branch", 1},
};

TEST(each_takes_no_more_than_it_needs)
{
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        struct text source = {0};

        text_printf(
            &source,
            "kernel void k(global int *p, global float *f, global float4 *f4, int x, int y, uint u) { %s; }",
            cases[i].statement);
        optimise(text_string(&source), NULL);
        text_free(&source);
        ck_assert_msg(occurrences(cases[i].text) == cases[i].count, "%s gives:\n%s", cases[i].statement,
                      optimised_text());
    }
}

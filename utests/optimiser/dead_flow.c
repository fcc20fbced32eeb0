#include "support/text.h"
#include "utests/optimiser/optimised.h"

static const struct {
    const char *statements;
    bool is_needed;
} cases[] = {
    {"for (int i = 0; i < n; i++) for (int j = 0; j < p[i]; j++) s += p[j];", false},
    {"while (s < n) { if (p[s] == 3) break; s += p[s + 1] / n; }", false},
    {"if (p[0]) { s = p[1] / n; if (s) { s = p[s] / n; if (s) s = p[s] / n; } }", false},
    {"f4[0] = pow(f4[1], 2.0f);", false},
    {"for (int i = 0; i < n; i++) s += p[i]; *p = s;", true},
    {"while (p[s]) s++; p[s] = 1;", true},
    {"while (p[s]) if (s++ == n) return; *p = 1;", true},
    {"while (p[s++]) barrier(CLK_GLOBAL_MEM_FENCE);", true},
    {"while (*(volatile global int *)p) continue;", true},
    {"if (n) for (;;) continue;", true},
};

TEST(branches_stay_only_where_an_effect_depends_on_them)
{
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        struct text source = {0};

        text_printf(&source,
                    "kernel void k(global int *p, global float4 *f4, int n) { int s = 0; %s p[9] = 2; }",
                    cases[i].statements);
        optimise(text_string(&source), NULL);
        text_free(&source);
        ck_assert_msg((occurrences("branch") > 0) == cases[i].is_needed, "%s gives:\n%s", cases[i].statements,
                      optimised_text());
    }
}

TEST(a_dead_loop_goes_from_a_live_one)
{
    optimise("kernel void k(global int *p, int n) { int s = 0;"
             "    do { for (int j = 0; j < p[n]; j++) s += p[j]; barrier(0); } while (--n); }",
             NULL);
    expect_count("branch", 1);
}

#include "utests/passes/harness.h"

#define CHOOSE(first, second, use)                                                                        \
    KERNEL "(" GLOBAL " %g, " GLOBAL " %h, " LOCAL " %l, i1 %c) {\n"                                      \
           "%x = addrspacecast " first " to " GENERIC "\n %y = addrspacecast " second " to " GENERIC "\n" \
           "%p = select i1 %c, " GENERIC " %x, " GENERIC " %y\n" use "\n ret void }"                      \
           "declare " LOCAL " @__to_local(" GENERIC ")\n declare i32 @__gen_atomic_add(" GENERIC ", i32)"
#define LEGALISE PASSES(lower_generic, remove_geps, remove_dead_code, check_legal)

TEST(a_known_space_needs_no_test)
{
    run_passes(LEGALISE, CHOOSE(GLOBAL " %g", GLOBAL " %h", "store i32 1, " GENERIC " %p"));
    expect_count("store i32 1, " GLOBAL, 1);
    expect_no_text("br ");
}

TEST(an_unknown_one_branches_to_the_spaces_that_the_kernel_has)
{
    run_passes(LEGALISE,
               CHOOSE(GLOBAL " %g", LOCAL " %l",
                      "%v = load i32, " GENERIC " %p\n call i32 @__gen_atomic_add(" GENERIC " %p, i32 %v)"));
    expect_count("load i32, " GLOBAL, 1);
    expect_count("load i32, " LOCAL, 1);
    expect_count("load ", 2);
    expect_count("@_Z16__gen_atomic_add.p", 2);
}

TEST(to_local_tests_the_tag_only_when_it_must)
{
#define CONVERT "%q = call " LOCAL " @__to_local(" GENERIC " %p)\n store i32 1, " LOCAL " %q"
    run_passes(PASSES(lower_generic), CHOOSE(GLOBAL " %g", GLOBAL " %h", CONVERT));
    expect_text("store i32 1, " LOCAL " null");
    run_passes(PASSES(lower_generic), CHOOSE(GLOBAL " %g", LOCAL " %l", CONVERT));
    expect_count("icmp", 1);
}

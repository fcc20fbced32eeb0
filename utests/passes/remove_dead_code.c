#include "utests/passes/harness.h"

TEST(dead_cycles_and_loads_go_but_effects_stay)
{
    run_passes(PASSES(remove_dead_code),
               "declare i32 @effect()\n" KERNEL "(ptr %p, i1 %c) { entry: br label %loop\n"
               "loop: %i = phi i32 [0, %entry], [%j, %loop]\n %j = add i32 %i, 1\n"
               "load i32, ptr %p\n load volatile i32, ptr %p\n call i32 @effect()\n"
               "br i1 %c, label %loop, label %end\n end: ret void }");
    expect_no_text("phi");
    expect_count("load", 1);
    expect_count("call ", 1);
}

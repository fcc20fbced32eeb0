#include "support/trace.h"

#include "utests/test.h"

TEST(steps_of_one_name_add_up_across_threads)
{
    struct trace first = {0}, second = {0};

    trace_add(&first, (struct cruller_step){"ir.fuse", 1});
    trace_add(&second, (struct cruller_step){"ir.narrow", 2});
    trace_add(&second, (struct cruller_step){"ir.fuse", 4});
    text_printf(&second.listing, "code");
    trace_join(&first, &second);

    ck_assert_uint_eq(first.step_count, 2);
    ck_assert_double_eq(first.steps[0].seconds, 5);
    ck_assert_str_eq(first.steps[1].name, "ir.narrow");
    ck_assert_str_eq(text_string(&first.listing), "code");
    text_free(&first.listing);
    text_free(&second.listing);
}

TEST(only_the_step_that_is_asked_for_prints)
{
    struct trace trace = {.print_after = "ir.unroll"};

    ck_assert(trace_step(&trace, "ir.unroll"));
    ck_assert(!trace_step(&trace, "ir.unroll_wholly"));
    ck_assert(!trace_step(NULL, "ir.unroll"));
}

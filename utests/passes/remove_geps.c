#include "utests/passes/harness.h"

#define LEGALISE PASSES(remove_geps, remove_dead_code, check_legal)
#define TWO_BUFFERS KERNEL "(" GLOBAL " %a, " GLOBAL " %b, i64 %i, i1 %c) { entry:\n"

TEST(a_known_buffer_gets_an_offset)
{
    run_passes(LEGALISE,
               TWO_BUFFERS "%p = getelementptr {i8, [5 x i32]}, " GLOBAL " %b, i64 %i, i32 1, i64 2\n"
                           "store i32 0, " GLOBAL " %p\n ret void }");
    expect_text("%0 = call spir_func i32 @__gen_bias(i32 1, i32 0)");
    expect_text("mul i32 %1, 24");
    expect_text("add i32 %0, %2");
    expect_text("add i32 %3, 12");
    expect_text("addrspace(257)");
    expect_no_text("ptrtoint");
}

TEST(a_loop_keeps_the_buffer_known)
{
    run_passes(LEGALISE,
               TWO_BUFFERS "br label %loop\n loop: %p = phi " GLOBAL " [%a, %entry], [%next, %loop]\n"
                           "store i32 0, " GLOBAL " %p\n %next = getelementptr i32, " GLOBAL " %p, i64 1\n"
                           "%done = icmp eq " GLOBAL
                           " %next, %a\n br i1 %done, label %end, label %loop\n end: ret void }");
    expect_count("phi i32", 1);
    expect_no_text("phi i64");
}

TEST(a_choice_of_buffers_gets_an_address)
{
    run_passes(LEGALISE, TWO_BUFFERS "%p = select i1 %c, " GLOBAL " %a, " GLOBAL " %b\n store i32 0, " GLOBAL
                                     " %p\n ret void }");
    expect_text("select i1 %c, i64");
    expect_text("store i32 0, " GLOBAL);
}

TEST(a_swap_in_a_loop_is_a_choice)
{
    run_passes(LEGALISE,
               TWO_BUFFERS "br label %loop\n loop: %p = phi " GLOBAL " [%a, %entry], [%q, %loop]\n"
                           "%q = phi " GLOBAL " [%b, %entry], [%p, %loop]\n store i32 0, " GLOBAL " %p\n"
                           "br i1 %c, label %end, label %loop\n end: ret void }");
    expect_count("phi i64", 2);
}

TEST(the_first_local_byte_is_not_null)
{
    run_passes(LEGALISE, "define spir_kernel i1 @k(" LOCAL " %l, i1 %c) {\n %p = select i1 %c, " LOCAL
                         " %l, " LOCAL " null\n"
                         "%same = icmp eq " LOCAL " %p, %l\n ret i1 %same }");
    expect_text("icmp eq i64");
    expect_text(", 2305843009213693952");
}

TEST(an_offset_from_null_is_an_address)
{
    run_passes(LEGALISE, TWO_BUFFERS "%n = getelementptr i8, " GLOBAL " null, i64 %i\n"
                                     "%p = select i1 %c, " GLOBAL " %a, " GLOBAL " %n\n store i32 0, " GLOBAL
                                     " %p\n ret void }");
    expect_text("store i32 0, " GLOBAL);
}

TEST(only_aligned_pointers_of_one_kind_share_a_bias)
{
    compile("kernel void k(global int *a, global float2 *b, global short *c, constant int *d)"
            "{ *a = b->x + *c + *d; }",
            "");
    expect_count("@__gen_bias(i32 0, i32 2)", 2);
    expect_text("@__gen_bias(i32 2, i32 0)");
    expect_text("@__gen_bias(i32 3, i32 2)");
}

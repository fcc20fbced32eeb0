#include "utests/passes/harness.h"

#define TABLE "@t = addrspace(2) constant [4 x i32] zeroinitializer\n"
#define SECOND "getelementptr (i32, " CONSTANT " @t, i64 1)"

TEST(nested_expressions_become_instructions)
{
    run_passes(PASSES(expand_constants),
               TABLE "define spir_kernel i64 @k() { ret i64 add (i64 ptrtoint (" CONSTANT " " SECOND
                     " to i64), i64 3) }");
    expect_text("%1 = getelementptr i32, " CONSTANT " @t, i64 1");
    expect_text("%3 = add i64 %2, 3");
}

TEST(the_operand_of_a_phi_is_built_once_in_its_block)
{
    run_passes(PASSES(expand_constants),
               TABLE KERNEL "(i1 %c) { entry: br i1 %c, label %next, label %next\n"
                            "next: phi " CONSTANT " [" SECOND ", %entry], [" SECOND ", %entry]\n ret void }");
    expect_count("getelementptr", 1);
}

TEST(a_plain_variable_stays)
{
    run_passes(PASSES(expand_constants), TABLE KERNEL "() { load i32, " CONSTANT " @t\n ret void }");
    expect_text("load i32, " CONSTANT " @t");
}

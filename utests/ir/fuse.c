#include "utests/ir/expect.h"

TEST(a_product_fuses_into_its_sum)
{
    expect_ir(ir_fuse, VALUES "%a = fmul.32 %x, %y contract; %r = fadd.32 %a, %i contract" KEEP_32,
              VALUES "%r = fma.32 %x, %y, %i" KEEP_32);
}

TEST(not_without_leave_nor_when_the_product_is_needed_anyway)
{
    expect_unchanged(ir_fuse, VALUES "%a = fmul.32 %x, %y; %r = fadd.32 %a, %i contract" KEEP_32);
    expect_unchanged(ir_fuse, VALUES "%a = fmul.32 %x, %y contract; %r = fadd.32 %a, %a contract" KEEP_32);
}

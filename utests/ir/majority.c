#include "utests/ir/expect.h"

#define THREE VALUES "%a = add.32 %i, %x; %b = add.32 %i, %y; %c = mul.32 %i, %y;"
#define CHAINED THREE "%f = xor.32 %a, %b; %g = xor.32 %b, %c; %h = and.32 %f, %g; %r = xor.32 %b, %h" KEEP_32

TEST(any_form_of_a_majority_pivots_on_its_middle_operand)
{
    expect_ir(ir_chain_majorities,
              THREE "%f = and.32 %c, %b; %g = xor.32 %c, %b; %h = and.32 %a, %g; %r = or.32 %f, %h" KEEP_32,
              CHAINED);
    expect_ir(ir_chain_majorities,
              THREE "%f = and.32 %a, %b; %g = and.32 %a, %c; %h = and.32 %b, %c; %k = xor.32 %f, %g;"
                    "%r = xor.32 %k, %h" KEEP_32,
              CHAINED);
}

TEST(other_logic_stays)
{
    expect_unchanged(ir_chain_majorities, THREE
                     "%f = and.32 %a, %b; %g = not.32 %a; %h = and.32 %g, %c; %r = or.32 %f, %h" KEEP_32);
}

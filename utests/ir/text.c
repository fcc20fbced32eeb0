#include "utests/ir/expect.h"

TEST(printed_text_reads_back_the_same)
{
    static const char text[] = "function sum\n"
                               "b0:\n"
                               "    %0 = payload.32 kind=0 index=1 offset=4\n"
                               "    jump b1\n"
                               "b1: from b0, b1\n"
                               "    %2 = phi.32 0:32, %5\n"
                               "    %3 = load.tuple %2 space=5 bytes=8 invariant\n"
                               "    %4 = extract.32 %3 index=1\n"
                               "    %5 = fadd.32 %4, 0x3f800000:32 contract finite\n"
                               "    %6 = flt.bool %5, %0\n"
                               "    branch %6, b1, b2\n"
                               "b2: from b1\n"
                               "    return\n";

    ck_assert_str_eq(print_ir(parse_ir(text)), text);
}

static const struct {
    const char *source, *message;
} wrong[] = {
    {"%a = frobnicate.32; return", "line 1: unknown operation 'frobnicate'"},
    {"%a = not.32 %b; return", "%b is not defined"},
    {"%a = undef.32; %a = undef.64; return", "line 2: second definition of '%a'"},
    {"%a = not.32 1:32 colour=3; return", "unexpected 'colour=3'"},
    {"%a = add.32 1:32, 1:64; return", "wrong type of source"},
    {"%a = add.32 1:32; return", "too few sources"},
    {"%a = not.32 1:32, 1:32; return", "too many sources"},
    {"%a = eq.32 1:32, 1:32; return", "wrong type of result"},
    {"%a = not.32 %b; %b = not.32 1:32; return", "does not dominate"},
    {"branch 1:bool, b1, b2; b1: from b0; %a = not.32 1:32; jump b2; b2: from b0, b1; %b = not.32 %a; return",
     "does not dominate"},
    {"jump b1; b1: from b0; %a = phi.32 1:32, 2:32; return", "a source for each predecessor"},
    {"jump b1; b1:; return", "the edges of b0 are wrong"},
    {"%a = not.32 1:32", "a block ends with"},
    {"jump b4000000000", "unexpected"},
};

LOOP_TEST(wrong_text_is_refused_with_its_cause, ARRAY_SIZE(wrong))
{
    struct text log = {0};

    ck_assert_ptr_null(try_to_parse_ir(wrong[_i].source, &log));
    ck_assert_msg(strstr(text_string(&log), wrong[_i].message), "%s", text_string(&log));
    text_free(&log);
}

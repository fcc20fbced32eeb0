#include "utests/ir/expect.h"

#define PUT(name, offset, space) \
    "%a" name " = add.32 %i, " offset ":32; store %a" name ", %x space=" space " bytes=4;"
#define GET(space) "%t = load.tuple %y space=" space " bytes=4; %r = extract.32 %t;"

static const struct {
    const char *source;
    unsigned stores;
} cases[] = {
    {VALUES PUT("u", "4", "5") PUT("v", "8", "5") "return", 1},
    {VALUES PUT("u", "4", "5") PUT("v", "12", "5") "return", 2},
    {VALUES PUT("u", "4", "5") "barrier;" PUT("v", "8", "5") "return", 2},
    {VALUES PUT("u", "4", "5") GET("1") PUT("v", "8", "5") "%z = not.32 %r"
                                                           "; store %y, %z space=1 bytes=4; return",
     2},
    {VALUES PUT("u", "4", "5") GET("5") PUT("v", "8", "5") "%z = not.32 %r"
                                                           "; store %y, %z space=1 bytes=4; return",
     3},
};

LOOP_TEST(neighbours_merge_unless_the_first_could_be_seen, ARRAY_SIZE(cases))
{
    ck_assert_uint_eq(count_ops(optimised_unit(cases[_i].source)->functions.items[0], IR_STORE, IR_VOID),
                      cases[_i].stores);
}

#include "utests/ir/expect.h"

#define STORE_AT(address) "store " address ", %x space=5 bytes=4;"

TEST(neighbours_share_their_base)
{
    expect_ir(ir_share_addresses,
              VALUES "%a = shl.32 %i, 2:32;" STORE_AT(
                  "%a") "%b = add.32 %i, 3:32; %c = shl.32 %b, 2:32;" STORE_AT("%c") "return",
              VALUES "%a = shl.32 %i, 2:32;" STORE_AT("%a") "%c = add.32 %a, 12:32;" STORE_AT("%c") "return");
}

TEST(a_lone_access_keeps_its_address)
{
    expect_unchanged(ir_share_addresses,
                     VALUES "%b = add.32 %i, 3:32; %c = shl.32 %b, 2:32;" STORE_AT("%c") "return");
}

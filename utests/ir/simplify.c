#include "utests/ir/expect.h"

#define DWORD(text) VALUES text KEEP_32
#define WIDE(text) VALUES text KEEP_64
#define BOOL(text) VALUES text KEEP_BOOL
#define STORES(value) VALUES "store 0:32, " value " space=1 bytes=4; return"

/* Without a second text, it must stay as it is. */
static const char *const cases[][2] = {
    {DWORD("%r = mul.32 %x, 8:32"), DWORD("%r = shl.32 %x, 3:32")},
    {DWORD("%r = mul.32 %x, 12:32")},
    {DWORD("%a = add.32 3:32, %x; %r = sub.32 %a, 1:32"), DWORD("%r = add.32 %x, 2:32")},
    {DWORD("%a = and.32 %y, 31:32; %r = shl.32 %x, %a"), DWORD("%r = shl.32 %x, %y")},
    {DWORD("%a = and.32 %y, 15:32; %r = shl.32 %x, %a")},
    {DWORD("%a = shr.32 %x, 24:32; %r = zext.32 %a bits=8"), DWORD("%r = shr.32 %x, 24:32")},
    {DWORD("%a = shr.32 %x, 24:32; %r = sext.32 %a bits=8")},
    {DWORD("%a = zext.32 %x bits=16; %b = shr.32 %x, 16:32; %c = shl.32 %b, 16:32; %r = or.32 %a, %c"),
     STORES("%x")},
    {DWORD("%a = zext.32 %x bits=16; %b = shr.32 %x, 8:32; %c = shl.32 %b, 16:32; %r = or.32 %a, %c")},
    {DWORD("%a = sext.64 %x bits=32; %r = low.32 %a"), STORES("%x")},
    {DWORD("%r = sdiv.32 0x80000000:32, 0xffffffff:32"), STORES("0x80000000:32")},
    {DWORD("%r = f2s.32 0x7fc00000:32"), STORES("0:32")},
    {DWORD("%r = f2u.32 0x5f800000:32"), STORES("0xffffffff:32")},
    {DWORD("%r = fma.32 0x3f800001:32, 0x3f800001:32, 0xbf800002:32"), STORES("0x28800000:32")},
    {DWORD("%r = fadd.32 %x, 0x80000000:32"), STORES("%x")},
    {DWORD("%r = fadd.32 %x, 0:32")},
    {DWORD("%r = fadd.32 %x, 0:32 finite"), STORES("%x")},
    {DWORD("%r = fdiv.32 %x, 0x40800000:32"), DWORD("%r = fmul.32 %x, 0x3e800000:32")},
    {DWORD("%r = fdiv.32 %x, 0x40400000:32"),
     DWORD("%a = fmul.32 %x, 0x32aaaaab:32; %r = fma.32 %x, 0x3eaaaaaa:32, %a")},
    {DWORD("%r = fdiv.32 %x, 0x7e400000:32")},
    {DWORD("%a = fneg.32 %x; %r = fmul.32 %a, 0xc0400000:32"), DWORD("%r = fmul.32 %x, 0x40400000:32")},
    {DWORD("%a = shr.32 %x, 5:32; %b = shl.32 %a, 5:32; %r = sub.32 %x, %b"), DWORD("%r = and.32 %x, 31:32")},
    {DWORD("%a = fmax.32 %x, 0:32; %r = fmin.32 %a, 0x3f800000:32"), DWORD("%r = saturate.32 %x")},
    {DWORD("%a = fmin.32 %x, 0x3f800000:32; %r = fmax.32 %a, 0:32")},
    {DWORD("%c = slt.bool %x, %y; %r = select.32 %c, %x, %y"), DWORD("%r = smin.32 %x, %y")},
    {DWORD("%c = flt.bool %x, %y; %r = select.32 %c, %x, %y")},
    {DWORD("%a = add.32 %x, %y; %b = add.32 %y, %x; %r = sub.32 %a, %b"), STORES("0:32")},
    {DWORD("%a = fmul.32 %x, %y contract; %b = fmul.32 %x, %y; %r = fadd.32 %a, %b"),
     DWORD("%a = fmul.32 %x, %y; %r = fadd.32 %a, %a")},
    {DWORD("%a = load.tuple %x space=5 bytes=4; %b = extract.32 %a; %c = load.tuple %x space=5 bytes=4;"
           "%d = extract.32 %c; %r = add.32 %b, %d")},
    {DWORD("%a = load.tuple %x space=5 bytes=4 invariant unaligned; %b = extract.32 %a;"
           "%c = load.tuple %x space=5 bytes=4 invariant; %d = extract.32 %c; %r = add.32 %b, %d"),
     DWORD("%a = load.tuple %x space=5 bytes=4 invariant unaligned; %b = extract.32 %a; %r = add.32 %b, %b")},
    {WIDE("%a = zext.64 %x bits=32; %b = zext.64 %y bits=32; %c = shl.64 %b, 32:32; %r = or.64 %c, %a"),
     VALUES "store %x, %y space=1 bytes=4; return"},
    {BOOL("%a = sext.64 %i bits=32; %r = slt.bool %a, 5:64"), BOOL("%r = ult.bool %i, 5:32")},
    {BOOL("%a = zext.64 %x bits=32; %b = sext.64 %y bits=32; %r = ult.bool %a, %b")},

    /* A flat index is taken apart again, unless its low part could carry. */
    {VALUES "%a = and.32 %i, 7:32; %b = shl.32 %x, 3:32; %c = add.32 %a, %b; %r = and.32 %c, 7:32" KEEP_32,
     VALUES "%r = and.32 %i, 7:32" KEEP_32},
    {VALUES "%a = and.32 %i, 7:32; %b = shl.32 %x, 4:32; %c = add.32 %a, %b; %r = shr.32 %c, 3:32" KEEP_32,
     VALUES "%b = shl.32 %x, 4:32; %r = shr.32 %b, 3:32" KEEP_32},
    {VALUES "%a = and.32 %i, 15:32; %b = shl.32 %x, 4:32; %c = add.32 %a, %b; %r = shr.32 %c, 3:32" KEEP_32},
};

LOOP_TEST(rewrites, ARRAY_SIZE(cases))
{
    expect_ir(ir_simplify, cases[_i][0], cases[_i][1] ? cases[_i][1] : cases[_i][0]);
}

TEST(a_value_from_the_other_side_of_a_branch_is_not_reused)
{
    expect_unchanged(ir_simplify,
                     VALUES "%c = eq.bool %x, 0:32; branch %c, b1, b2;"
                            "b1: from b0; %a = not.32 %y; store 4:32, %a space=1 bytes=4; jump b2;"
                            "b2: from b0, b1; %r = not.32 %y" KEEP_32);
}

TEST(an_extract_follows_a_shared_load)
{
#define LOAD "load.tuple %p space=0 bytes=8 invariant;"
#define KEEP_FIRST "%a = extract.32 %t; store %x, %a space=1 bytes=4; jump b1; b1: from b0"
    expect_ir(ir_simplify, VALUES "%t = " LOAD KEEP_FIRST "; %u = " LOAD "%r = extract.32 %u index=1" KEEP_32,
              VALUES "%t = " LOAD "%r = extract.32 %t index=1;" KEEP_FIRST KEEP_32);
}

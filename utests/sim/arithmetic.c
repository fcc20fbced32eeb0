/* What instructions compute. Each case leaves its results at the start of r10. */
#include <math.h>
#include <string.h>

#include "sim/host.h"
#include "utests/sim/rig.h"

#define SET(reg, value) "mov (1|M0) r" #reg "<1>:ud " #value ":ud\n"
#define SET_CONTROL(value) "(W) mov (1|M0) cr0.0<1>:ud " #value ":ud {Switch}\n"

/* clang-format off */
static const struct {
    const char *code;
    uint32_t results[8];
} cases[] = {
    /* Poison. */
    {"mov (1|M0) r10.0<1>:ud r50.3<0;1,0>:ud\n"
     "mov (1|M0) r10.1<1>:ud f1.0<0;1,0>:ud\n"
     "mov (1|M0) r10.2<1>:f acc0.2<0;1,0>:f", {SIM_POISON, SIM_POISON, SIM_POISON}},

    /* Regions, and packed immediates, whose nibbles go with the words of the destination. */
    {"mov (8|M0) r10.0<1>:d r2.1<4;2,0>:d", {1, 1, 5, 5, 9, 9, 13, 13}},
    {"mov (4|M0) r10.0<1>:w 0xf321:v\n"
     "mov (2|M0) r10.4<1>:ud 0x0705:uv", {0x20001, 0xffff0003, 0, 0, 5, 7}},
    {"mov (4|M0) r10.0<1>:f 0xb8403000:vf", {0, 0x3f800000, 0x40000000, 0xbfc00000}},
    {"mov (8|M0) a0.0<1>:uw 0x04c8:uv\n"
     "mov (4|M0) r10.0<1>:d r[a0.0,96]<1,0>:d", {10, 11, 9, 8}},

    /* Every source is read before either register is written. */
    {"mov (16|M0) r20.0<1>:d 5:w\n"
     "add (16|M0) r20.0<1>:d r20.0<0;1,0>:d r2.0<8;8,1>:d\n"
     "mov (2|M0) r10.0<1>:d r21.0<2;2,1>:d", {13, 14}},

    /* Integers are exact until they are stored. */
    {SET(20.0, 0x7fffffff)
     "add (1|M0) (sat)r10.0<1>:d r20.0<0;1,0>:d 1:w\n"
     "add (1|M0) r10.1<1>:d r20.0<0;1,0>:d 1:w\n"
     "mov (1|M0) (sat)r10.2<1>:ud -r20.0<0;1,0>:d\n"
     "mov (1|M0) (sat)r10.12<4>:ub r20.0<0;1,0>:d\n"
     "avg (1|M0) r10.4<1>:d r20.0<0;1,0>:d r20.0<0;1,0>:d\n"
     "mul (1|M0) r10.3<1>:q r20.0<0;1,0>:d -4:d",
     {0x7fffffff, 0x80000000, 0, 0xff, 0x7fffffff, 0, 4, 0xfffffffe}},
    {SET(20.0, 0x80000010)
     "shr (1|M0) r10.0<1>:d r20.0<0;1,0>:d 36:w\n"
     "asr (1|M0) r10.1<1>:d r20.0<0;1,0>:d 4:w\n"
     "shl (1|M0) r10.1<1>:uq r20.0<0;1,0>:ud 33:w\n"
     "fbh (1|M0) r10.4<1>:ud r20.0<0;1,0>:d\n"
     "fbl (1|M0) r10.5<1>:ud r20.0<0;1,0>:ud\n"
     "cbit (1|M0) r10.6<1>:ud r20.0<0;1,0>:ud\n"
     "bfrev (1|M0) r10.7<1>:ud r20.0<0;1,0>:ud", {0x08000001, 0xf8000001, 0, 0x20, 1, 4, 2, 0x08000001}},
    {SET(20.0, 4) SET(20.1, 8) SET(20.2, 0x12345a78)
     "bfe (1|M0) r10.0<1>:d r20.0<0;0>:d r20.1<0;0>:d r20.2<0>:d\n"
     "bfi1 (1|M0) r10.1<1>:ud r20.0<0;1,0>:ud r20.1<0;1,0>:ud\n"
     "bfi2 (1|M0) r10.4<1>:ud r10.1<0;0>:ud r20.0<0;0>:ud r20.2<0>:ud", {0xfffffffa, 0xf00, 0, 0, 0x12345478}},
    {SET(20.0, 0xfffffff9)
     "math.iqot (1|M0) r10.0<1>:d r20.0<0;1,0>:d r2.2<0;1,0>:d\n"
     "math.irem (1|M0) r10.1<1>:d r20.0<0;1,0>:d r2.2<0;1,0>:d\n"
     "math.iqot (1|M0) r10.2<1>:ud r20.0<0;1,0>:ud r2.0<0;1,0>:ud", {-3, -1, UINT32_MAX}},

    /* The accumulator: long products, carries and borrows. */
    {SET(20.0, 0xfffffffd) SET(20.1, 0x7fff1234)
     "mul (1|M0) acc0.0<1>:d r20.0<0;1,0>:d r20.2<0;1,0>:uw\n"
     "mach (1|M0) r10.0<1>:d r20.0<0;1,0>:d r20.1<0;1,0>:d {AccWrEn}\n"
     "mov (1|M0) r10.1<1>:d acc0.0<0;1,0>:d", {0xfffffffe, 0x8002c964}},
    {"addc (4|M0) r20.0<1>:ud r2.0<4;4,1>:ud 0xfffffffe:ud {AccWrEn}\n"
     "mov (4|M0) r10.0<1>:ud acc0.0<4;4,1>:ud\n"
     "subb (4|M0) r20.0<1>:ud r2.0<4;4,1>:ud 1:ud {AccWrEn}\n"
     "mov (4|M0) r10.4<1>:ud acc0.0<4;4,1>:ud", {0, 0, 1, 1, 1, 0, 0, 0}},

    /* Flags: only enabled channels, at the instruction's channel offset. */
    {"mov (1|M0) f0.0<1>:ud 0xffff0f00:ud\n"
     "(f0.0) cmp (8|M8) (gt)f0.0 null<1>:d r3.0<8;8,1>:d 9:w\n"
     "mov (1|M0) r10.0<1>:ud f0.0<0;1,0>:ud", {0xffff0c00}},
    {"mov (1|M0) f0.1<1>:uw 0x2f:uw\n"
     "(f0.1.any2h) or (8|M0) r10.0<1>:d r10.0<8;8,1>:d 1:w\n"
     "(f0.1.all4h) or (8|M0) r10.0<1>:d r10.0<8;8,1>:d 2:w\n"
     "(~f0.1.all8h) or (8|M0) r10.0<1>:d r10.0<8;8,1>:d 4:w", {7, 7, 7, 7, 5, 5, 4, 4}},
    {"add (8|M0) (eq)f1.0 r20.0<4>:ub r2.0<8;8,1>:d 253:w\n"
     "(f1.0) sel (8|M0) r10.0<1>:d r2.0<8;8,1>:d 0:w", {0, 0, 0, 3}},

    /* Floats: NaN, saturation and conversion. */
    {SET(20.0, 0x7fa00001) SET(20.1, 0xc0600000) SET(20.2, 0x7f800000)
     "sel (1|M0) (lt)f0.0 r10.0<1>:f r20.1<0;1,0>:f r20.0<0;1,0>:f\n"
     "mov (1|M0) r10.1<1>:f r20.0<0;1,0>:f\n"
     "mov (1|M0) (sat)r10.2<1>:f r20.0<0;1,0>:f\n"
     "mov (1|M0) r10.3<1>:d r20.1<0;1,0>:f\n"
     "mov (1|M0) r10.4<1>:ud r20.1<0;1,0>:f\n"
     "mov (1|M0) r10.5<1>:d r20.2<0;1,0>:f\n"
     "rnde (1|M0) r10.6<1>:f r20.1<0;1,0>:f\n"
     "cmp (1|M0) (ne)f0.0 r10.7<1>:f r20.0<0;1,0>:f r20.0<0;1,0>:f",
     {0xc0600000, 0x7fa00001, 0, -3, 0, INT32_MAX, 0xc0800000, UINT32_MAX}},
    {SET(20.0, 0x3f800001) SET(20.1, 0xbf800002)
     "mad (1|M0) r10.0<1>:f r20.1<0;0>:f r20.0<0;0>:f r20.0<0>:f", {0x28800000}},

    /* The modes of cr0. */
    {SET(20.0, 0x01000001) SET(20.1, 0x3f800001)
     SET_CONTROL(0x4d0) "mov (1|M0) r10.0<1>:f r20.0<0;1,0>:d\n"
                        "mov (1|M0) r10.2<2>:hf r20.1<0;1,0>:f\n"
     SET_CONTROL(0x4e0) "mov (1|M0) r10.2<1>:f -r20.0<0;1,0>:d\n"
     SET_CONTROL(0x4f0) "mov (1|M0) r10.3<1>:f -r20.0<0;1,0>:d", {0x4b800001, 0x3c01, 0xcb800001, 0xcb800000}},
    {SET(20.0, 3)
     "add (1|M0) r10.0<1>:f r20.0<0;1,0>:f r20.0<0;1,0>:f\n"
     SET_CONTROL(0x400) "add (1|M0) r10.1<1>:f r20.0<0;1,0>:f r20.0<0;1,0>:f\n"
                        "mov (1|M0) r10.2<1>:f r20.0<0;1,0>:f\n"
                        "add (1|M0) r10.6<1>:hf r20.0<0;1,0>:hf r20.0<0;1,0>:hf\n"
     SET_CONTROL(0x080) "add (1|M0) r10.8<1>:hf r20.0<0;1,0>:hf r20.0<0;1,0>:hf", {6, 0, 3, 6, 0}},
};
/* clang-format on */

LOOP_TEST(computes, ARRAY_SIZE(cases))
{
    rig_run((struct launch){cases[_i].code});
    expect_dwords(rig.memory->data, cases[_i].results, ARRAY_SIZE(cases[_i].results));
}

/* Newton's method, with a last step that corrects the rounding. */
static const char division[] = "(W) mov (8|M0) r9.0<1>:ud 0:uw\n"
                               "(W) send (16|M0) r20 r9 0xA 0x02280300\n"
                               "mov (4|M0) r22.0<1>:df 0.0:df\n"
                               "mov (4|M0) r23.0<1>:df 1.0:df\n"
                               "math.invm (4|M0) (eo)f0.0 r10.mme0:df r20.nomme:df r21.nomme:df\n"
                               "(~f0.0) if (4|M0) END END\n"
                               "madm (4|M0) r24.mme1:df r23.nomme:df -r21.nomme:df r10.mme0:df\n"
                               "madm (4|M0) r25.mme2:df r10.mme0:df r24.mme1:df r10.mme0:df\n"
                               "madm (4|M0) r28.mme5:df r10.mme0:df r24.mme1:df r25.mme2:df\n"
                               "madm (4|M0) r24.mme1:df r23.nomme:df -r21.nomme:df r25.mme2:df\n"
                               "madm (4|M0) r25.mme2:df r25.mme2:df r24.mme1:df r28.mme5:df\n"
                               "madm (4|M0) r26.mme3:df r22.nomme:df r20.nomme:df r25.mme2:df\n"
                               "madm (4|M0) r27.mme4:df r20.nomme:df -r21.nomme:df r26.mme3:df\n"
                               "madm (4|M0) r10.nomme:df r26.mme3:df r27.mme4:df r25.mme2:df\n"
                               "END:\nendif (4|M0) NEXT\n"
                               "NEXT:\n";

TEST(macros_divide_at_the_ends_of_the_range)
{
    static const double operands[2][4] = {{0x1p-989, 0x5p-1074, 1e-10, -2},
                                          {0x1.fffffffffffffp-756, 0x7p-1074, 1.7e308, 0}};

    rig_open();
    memcpy(rig.memory->data, operands, sizeof(operands));
    rig_run((struct launch){division});
    for (unsigned lane = 0; lane < 4; lane++)
        ck_assert(((double *)rig.memory->data)[lane] == operands[0][lane] / operands[1][lane]);
}

LOOP_TEST(math_is_exact_or_as_wrong_as_allowed, 2)
{
    setenv("CRULLER_SIM_MATH_ERROR", _i ? "1" : "0", true);
    rig_run((struct launch){"add (16|M0) r20.0<1>:d r2.0<8;8,1>:d -200:w\n"
                            "mov (16|M0) r20.0<1>:f r20.0<8;8,1>:d\n"
                            "math.exp (16|M0) r12.0<1>:f r20.0<8;8,1>:f\n"
                            "mov (16|M0) r20.0<1>:f r2.0<8;8,1>:d\n"
                            "mul (16|M0) r20.0<1>:f r20.0<8;8,1>:f 0.0625:f\n"
                            "math.exp (16|M0) r10.0<1>:f r20.0<8;8,1>:f"});

    const float *results = (const float *)rig.memory->data;
    for (unsigned lane = 1; lane < 16; lane++) {
        double ulps = fabs(results[lane] - exp2(lane / 16.0)) * 0x1p23;

        ck_assert(_i ? ulps >= 2 && ulps <= 3 : ulps <= 0.5);
        ck_assert(!signbit(results[16 + lane]));
    }
}

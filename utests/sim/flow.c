/* Control flow. Each case leaves a number for each of 16 channels in r10 and r11. */
#include "utests/sim/rig.h"

#define ADD(value) "add (16|M0) r10.0<1>:d r10.0<8;8,1>:d " #value ":w\n"
#define ADD_TO_ALL(value) "(W) " ADD(value)
#define IF_LANE(cond, value) "cmp (16|M0) (" #cond ")f0.0 null<1>:d r2.0<8;8,1>:d " #value ":w\n"
#define IF_BELOW_LANE "cmp (16|M0) (lt)f0.0 null<1>:d r10.0<8;8,1>:d r2.0<8;8,1>:d\n"
#define IF_ELSE                                 \
    "(f0.0) if (16|M0) OTHER END\n" ADD(1)      \
        ADD_TO_ALL(10) "else (16|M0) END END\n" \
                       "OTHER:\n" ADD(2) ADD_TO_ALL(20) "END:\nendif (16|M0) NEXT\nNEXT:"

/* clang-format off */
static const struct {
    const char *code;
    uint32_t lanes;
    uint32_t results[16];
} cases[] = {
    /* The dispatch mask, channel offsets and NoMask. */
    {ADD(1) ADD_TO_ALL(2) "add (4|M8) r10.0<1>:d r10.0<4;4,1>:d 4:w", 0x3ff,
     {7, 7, 3, 3, 3, 3, 3, 3, 3, 3, 2, 2, 2, 2, 2, 2}},

    /* A branch that no channel takes is jumped over, NoMask instructions and all. */
    {IF_LANE(lt, 2) IF_ELSE, 0xf, {31, 31, 32, 32, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30}},
    {IF_LANE(lt, 4) IF_ELSE, 0xf, {11, 11, 11, 11, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10}},
    {IF_LANE(lt, 0) IF_ELSE, 0xf, {22, 22, 22, 22, 20, 20, 20, 20, 20, 20, 20, 20, 20, 20, 20, 20}},

    /* Loops. */
    {"TOP:\n" ADD(2) IF_BELOW_LANE "(f0.0) while (16|M0) TOP\n" ADD(100), 0xff,
     {102, 102, 102, 104, 104, 106, 106, 108}},
    {"TOP:\n" IF_BELOW_LANE "(~f0.0) break (16|M0) END END\n" ADD(3) "END:\nwhile (16|M0) TOP\n" ADD(100), 0xff,
     {100, 103, 103, 103, 106, 106, 106, 109}},
    {"TOP:\n" ADD(1) IF_LANE(lt, 4) "(f0.0) cont (16|M0) END END\n" ADD(10)
     "END:\n(~f0.0.any16h) while (16|M0) TOP", 0xff, {1, 1, 1, 1, 11, 11, 11, 11}},
    {"TOP:\n" ADD(2) IF_BELOW_LANE "(f0.0) goto.b (16|M0) END TOP\nEND:\njoin (16|M0) END\n" ADD(100), 0xff,
     {102, 102, 102, 104, 104, 106, 106, 108}},

    /* A forward goto takes the false channels. Once none is left, the JIPs lead from join to join. */
    {IF_LANE(ge, 2) "(f0.0) goto (16|M0) FIRST SECOND\n" ADD(1)
     IF_LANE(ge, 4) "(f0.0) goto (16|M0) FIRST FIRST\n" ADD(10)
     "FIRST:\njoin (16|M0) SECOND\n" ADD(100) "SECOND:\njoin (16|M0) SECOND\n" ADD(1000), 0x3f,
     {1000, 1000, 1101, 1101, 1111, 1111}},
    {IF_LANE(lt, 0) "(f0.0) goto (16|M0) FIRST SECOND\n" ADD_TO_ALL(1)
     "FIRST:\njoin (16|M0) SECOND\n" ADD_TO_ALL(2) "SECOND:\njoin (16|M0) SECOND\n" ADD(4), 0x3, {4, 4}},

    /* jmpi follows the first channel's flag. */
    {IF_LANE(eq, 0) "(W&~f0.0) jmpi SKIP\n" ADD(1) "SKIP:\n(W&f0.0) jmpi END\n" ADD(2) "END:\n", 0x3, {1, 1}},

    /* A call by some channels, which return at different places. */
    {IF_LANE(gt, 0) "(f0.0) call (16|M0) r20.0 FUNCTION\n" ADD(100) "(W) jmpi END\n"
     "FUNCTION:\n" ADD(1) IF_LANE(eq, 1) "(f0.0) ret (16|M0) r20.0\n" ADD(10) "ret (16|M0) r20.0\nEND:", 0x7,
     {100, 101, 111}},
};
/* clang-format on */

LOOP_TEST(channels_follow_their_own_paths, ARRAY_SIZE(cases))
{
    rig_run((struct launch){cases[_i].code, .last_thread_lanes = cases[_i].lanes});
    expect_dwords(rig.memory->data, cases[_i].results, ARRAY_SIZE(cases[_i].results));
}

/* Thread 0 spins until the last thread has set a flag in memory. */
#define SPIN_UNTIL_LAST(index, last)                                     \
    "(W) mov (8|M0) r20.0<1>:ud 0:uw\n"                                  \
    "(W) cmp (1|M0) (eq)f0.0 null<1>:d " index "<0;1,0>:d " #last ":w\n" \
    "(W&f0.0) send (1|M0) null r20 0xC 0x02009500\n"                     \
    "SPIN:\n(W) send (1|M0) r21 r20 0xC 0x02106E00\n"                    \
    "(W) cmp (1|M0) (eq)f0.0 null<1>:d r21.0<0;1,0>:d 0:w\n"             \
    "(W&f0.0) jmpi SPIN"

TEST(a_spinning_thread_does_not_starve_its_group)
{
    rig_run((struct launch){SPIN_UNTIL_LAST("r1.0", 7), .threads = 8, .keeps_data = true});
    EXPECT_DATA(0, 1);
}

TEST(a_spinning_group_does_not_starve_one_that_fits_the_chip)
{
    rig_run((struct launch){SPIN_UNTIL_LAST("r0.1", 3), .groups = 4, .keeps_data = true});
    EXPECT_DATA(0, 1);
}

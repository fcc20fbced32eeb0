/* The data ports and the gateway. Before a case, each dword of the data holds 100 plus its index. */
#include "sim/host.h"
#include "utests/sim/rig.h"

#define OFFSETS(scale, start)                             \
    "mul (16|M0) r20.0<1>:d r2.0<8;8,1>:d " #scale ":w\n" \
    "add (16|M0) r20.0<1>:d r20.0<8;8,1>:d " #start ":d\n"
#define A64_ADDRESSES(scale) OFFSETS(scale, 0x100000) "mov (8|M0) r22.0<1>:uq r20.0<8;8,1>:ud\n"
#define HEADER(offset) \
    "(W) mov (8|M0) r20.0<1>:ud r0.0<8;8,1>:ud\n(W) mov (1|M0) r20.2<1>:ud " #offset ":uw\n"
#define TWICE(code) code "\n" code /* The first use of a surface takes another path than later ones. */

enum { BEYOND_RESULTS = RIG_RESULT_DWORDS };

/* clang-format off */
static const struct {
    const char *code;
    unsigned first; /* Where in the data to look. */
    uint32_t results[4];
} cases[] = {
    /* Untyped: channels are planes, and out of bounds there are zeros. */
    {OFFSETS(16, 0) TWICE("send (8|M0) r10 r20 0xC 0x02206500"), 6, {125, 129, 103, 107}},
    {OFFSETS(4, 4088) TWICE("send (16|M0) r10 r20 0xC 0x04205E00"), 0, {1122, 1123, 0, 0}},
    {OFFSETS(8, 128) TWICE("sends (8|M0) null r20 r2 0x8C 0x02026C00"), BEYOND_RESULTS, {0, 8, 1, 9}},
    {OFFSETS(4, 0) "mov (1|M0) f0.0<1>:uw 5:uw\n" TWICE("(f0.0) send (8|M0) r10 r20 0xC 0x02106E00"), 0, {100, 0, 102, 0}},

    /* Bytes and dwords. */
    {OFFSETS(3, 1) TWICE("send (8|M0) r10 r20 0xA 0x02110400"), 0, {0, 101, 102 << 8, 0}},
    {OFFSETS(5, 128) TWICE("sends (2|M0) null r20 r3 0x4A 0x02030000"), BEYOND_RESULTS, {8, 133 | 9 << 8, 134, 135}},
    {OFFSETS(2, 1) TWICE("send (8|M0) r10 r20 0xA 0x0210C200"), 0, {101, 103, 105, 107}},

    /* 64-bit addresses. */
    {A64_ADDRESSES(16) TWICE("send (8|M0) r10 r22 0xC 0x042402FF"), 0, {100, 101, 104, 105}},
    {A64_ADDRESSES(8) TWICE("send (8|M0) r10 r22 0xC 0x04246CFF"), 6, {112, 114, 101, 103}},
    {A64_ADDRESSES(0) "(W) send (8|M0) r10 r22 0xC 0x021D0AFF", 6, {106, 107, 0, 0}},

    /* Blocks: an aligned one counts owords and obeys the mask. */
    {HEADER(2) "(W) send (16|M0) r10 r20 0xA 0x02280300", 14, {122, 123, 0, 0}},
    {HEADER(12) "(W) send (8|M0) r10 r20 0xA 0x02184000", 2, {105, 106, 0, 0}},
    {HEADER(8) "(W) sends (2|M0) null r20 r3 0x4A 0x020A0200", BEYOND_RESULTS, {8, 9, 134, 135}},

    /* Atomics go lane by lane. */
    {OFFSETS(0, 128) "sends (8|M0) r10 r20 r3 0x4C 0x0210B700", 0, {132, 140, 149, 159}},
    {OFFSETS(0, 128) "add (8|M0) r22.0<1>:d r2.0<8;8,1>:d 131:w\n mov (8|M0) r23.0<1>:d r3.0<8;8,1>:d\n"
     "sends (8|M0) r10 r20 r22 0x8C 0x0210BE00", 0, {132, 132, 9, 9}},
    {A64_ADDRESSES(0) "send (8|M0) r10 r22 0xC 0x0424B6FF", 0, {100, 101, 99, 101}},

    /* Scratch and local memory start poisoned. Local offsets wrap at 64 KiB. */
    {"(W) sends (8|M0) null r0 r3 0x4A 0x020E0001\n(W) send (16|M0) r10 r0 0xA 0x022C1000", 6, {SIM_POISON, SIM_POISON, 8, 9}},
    {OFFSETS(8, 0x10000000) "sends (8|M0) null r20 r3 0x4C 0x02026EFE\n"
     OFFSETS(4, 0) "send (8|M0) r10 r20 0xC 0x02106EFE", 0, {8, SIM_POISON, 9, SIM_POISON}},
};
/* clang-format on */

LOOP_TEST(moves_data, ARRAY_SIZE(cases))
{
    rig_open();
    for (unsigned i = 0; i < RIG_DATA_DWORDS; i++)
        rig.memory->data[i] = 100 + i;
    rig_run((struct launch){cases[_i].code, .has_local_memory = true});
    expect_dwords(rig.memory->data + cases[_i].first, cases[_i].results, ARRAY_SIZE(cases[_i].results));
}

/* Each thread adds to a local counter, and after the barrier adds what it sees there to a global one. */
TEST(a_barrier_waits_for_every_thread_of_each_group)
{
    enum { THREADS = 5, GROUPS = 3000 };

    rig_run((struct launch){"(W) mov (8|M0) r20.0<1>:ud 0:uw\n"
                            "(W) send (1|M0) null r20 0xC 0x020095FE\n"
                            "(W) and (8|M0) r21.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud\n"
                            "(W) send (1|M0) null r21 0x3 0x02000004\n"
                            "(W) wait n0.0<0;1,0>:ud\n"
                            "(W) send (1|M0) r22 r20 0xC 0x02106EFE\n"
                            "(W) sends (1|M0) null r20 r22 0x4C 0x02009700",
                            THREADS, GROUPS, .has_local_memory = true, .keeps_data = true});
    EXPECT_DATA(0, (SIM_POISON + THREADS) * THREADS * GROUPS);
}

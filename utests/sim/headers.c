/* What a message's header may hold, and which addresses go with which message or region, on each chip. */
#include <string.h>

#include "utests/sim/rig.h"

#define ZEROS "(W) mov (16|M0) r20.0<1>:d 0:w\n(W) mov (16|M0) r22.0<1>:d 0:w\n"
#define COPY_R0 ZEROS "(W) mov (8|M0) r20.0<1>:d r0.0<8;8,1>:d\n"
#define SET(dword, value) "(W) mov (1|M0) r20." #dword "<1>:ud " #value ":ud\n"
#define SEND(function, descriptor) "send (8|M0) r10 r20 " #function " " #descriptor
#define SAMPLE SEND(0x2, 0x064B8001)
#define LOAD SEND(0x2, 0x064BA001)
#define BARRIER(extra)                                                                    \
    "(W) and (8|M0) r20.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud\n(W) or (1|M0) r20.2<1>:ud " \
    "r20.2<0;1,0>:ud " #extra ":ud\n(W) send (1|M0) null r20 0x3 0x02000004\n(W) wait n0.0<0;1,0>:ud"
#define GATHER_FROM(byte, lanes) \
    ZEROS "(W) mov (1|M0) a0.0<1>:uw " #byte ":uw\nmov (" #lanes "|M0) r10.0<1>:d r[a0.0]<1;1,0>:d"
#define ODD_DWORD_3 "(W) or (1|M0) r20.3<1>:ud r20.3<0;1,0>:ud 1:uw\n"

/* Without a complaint, a row is the near miss of the one before. */
static const struct {
    const char *chip, *complaint, *code;
} messages[] = {
    {"icl", "bindless samplers", COPY_R0 SET(2, 0) ODD_DWORD_3 SAMPLE},
    {"skl", NULL, COPY_R0 SET(2, 0) ODD_DWORD_3 SAMPLE},
    {"skl", "upper half of dword 2", COPY_R0 SET(2, 0x1000000) LOAD},
    {"skl", "every channel", COPY_R0 SET(2, 0xf000) LOAD},
    {"bdw", "scatters bytes", ZEROS SEND(0xA, 0x041900FF)},
    {"bdw", NULL, ZEROS SEND(0xA, 0x04190000)},
    {"skl", "multiple of 1024", ZEROS SET(5, 4) SEND(0xA, 0x041900FF)},
    {"skl", NULL, ZEROS SEND(0xA, 0x041900FF)},
    {"skl", "cannot have a header on this chip", ZEROS SEND(0xA, 0x041900FE)},
    {"bdw", NULL, ZEROS SEND(0xA, 0x041900FE)},
    {"bdw", "above its mask", ZEROS SET(7, 0x1ffff) SEND(0xC, 0x04186E00)},
    {"skl", "block of local memory", ZEROS SEND(0xA, 0x021802FE)},
    {"icl", NULL, ZEROS SEND(0xA, 0x021802FE)},
    {"skl", "constant cache", ZEROS SEND(0x9, 0x0210C2FE)},
    {"bdw", "beyond its surface", ZEROS SET(2, 0x100) "send (8|M0) null r20 0xA 0x040A0200"},
    {"skl", NULL, ZEROS SET(2, 0x100) "send (8|M0) null r20 0xA 0x040A0200"},
    {"skl", "scratch size", COPY_R0 ODD_DWORD_3 SEND(0xA, 0x021C0000)},
    {"skl", "none of its own", COPY_R0 SEND(0xA, 0x0219E0FE)},
    {"icl", NULL, COPY_R0 SEND(0xA, 0x0219E0FE)},
    {"skl", "invalidates a cache", COPY_R0 SEND(0xA, 0x0219E100)},
    {"icl", NULL, COPY_R0 SEND(0xA, 0x0219E100)},
    {"skl", "half in each of two", GATHER_FROM(644, 16)},
    {"skl", NULL, GATHER_FROM(644, 8)},
    {"bdw", "half in each of two", GATHER_FROM(644, 8)},
    {"bdw", NULL, GATHER_FROM(656, 8)},
    {"icl", "must commit", COPY_R0 "send (8|M0) null r20 0xA 0x0209C000"},
    {"skl", "beside its barrier", BARRIER(0x8000)},
    {"skl", NULL, BARRIER(0)},
    {"skl", "a mask, a pitch", ZEROS SET(2, 0x80000003) SEND(0xC, 0x02190001)},
    {"skl", NULL, ZEROS SET(2, 3) SEND(0xC, 0x02190001)},
    {"glk", "64-bit atomic", ZEROS "send (8|M0) null r20 0xC 0x040495FF"},
};

static void run_with_image(const char *chip, const char *code)
{
    setenv("CRULLER_SIM_DEVICE", chip, true);
    rig_open();
    rig_image(GEN_SURFACE_2D, GEN_FORMAT_R32_FLOAT, 4, 2, 16);
    rig_run((struct launch){code, .has_local_memory = true});
}

LOOP_TEST(a_wrong_header_or_address_model_stops, ARRAY_SIZE(messages))
{
    if (messages[_i].complaint) {
        EXPECT_STOP(messages[_i].complaint, run_with_image(messages[_i].chip, messages[_i].code));
    } else {
        run_with_image(messages[_i].chip, messages[_i].code);
        EXPECT_DATA(RIG_RESULT_DWORDS - 1, strstr(messages[_i].code, SAMPLE) ? 0x3f800000 : 0);
    }
}

TEST(broadwell_reads_beyond_a_surface_in_blocks)
{
    run_with_image("bdw", ZEROS SET(2, 0xff0) SEND(0xA, 0x02184200));
    EXPECT_DATA(3, 0, 0x7ffdbaad);
}

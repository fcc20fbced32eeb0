/* What differs from Skylake, and the ways of running that the environment chooses. */
#include <stdio.h>
#include <string.h>

#include "utests/sim/rig.h"

#define ZERO_ADDRESSES "mov (16|M0) r20.0<1>:d 0:w\n"

static void run_on(const char *chip, struct launch launch)
{
    setenv("CRULLER_SIM_DEVICE", chip, true);
    rig_run(launch);
}

#define PRODUCT                                                 \
    "add (8|M0) r20.0<1>:ud r2.0<8;8,1>:ud 0x10000:ud\n"        \
    "mul (8|M0) acc0.0<1>:ud r20.0<8;8,1>:ud r20.0<2;1,0>:uw\n" \
    "mach (8|M0) r10.0<1>:ud r20.0<8;8,1>:ud r20.0<8;8,1>:ud"
#define GOTO                                                                            \
    "cmp (16|M0) (lt)f0.0 null<1>:d r2.0<8;8,1>:d 2:w\n(f0.0) goto (16|M0) JOIN JOIN\n" \
    "mov (16|M0) r10.0<1>:d 1:w\nJOIN:\njoin (16|M0) NEXT\nNEXT:"

static const struct {
    const char *chip, *code;
    uint32_t results[4];
} cases[] = {
    {"skl", PRODUCT, {1, 1, 1, 1}},
    {"icl", PRODUCT " {AccWrEn}", {1, 1, 1, 1}},
    {"icl", PRODUCT, {0, 0x20001, 0x40004, 0x60009}},
    {"skl", GOTO, {1, 1, 0, 0}},
    {"icl", GOTO, {0, 0, 1, 1}},
    {"icl",
     "mov (4|M0) r20.0<1>:ud 0xfdfd:uw\nmov (4|M0) r10.0<2>:hf r20.0<2;1,0>:hf",
     {0xfdfd, 0xfdfd, 0xfdfd, 0xfdfd}},
    {"icl",
     "mov (4|M0) r20.0<1>:ud 0x7f800001:ud\nmov (4|M0) r10.0<1>:f r20.0<0;2,1>:f",
     {0x7f800001, 0x7f800001, 0x7f800001, 0x7f800001}},
    {"icl", "ror (8|M0) r10.0<1>:ud r2.0<8;8,1>:ud 1:uw", {0, 0x80000000, 1, 0x80000001}},
    {"icl", "mad (8|M0) r10.0<1>:d r2.0<8;1>:d r2.0<8;1>:d -3:w", {0, -2, -4, -6}},
};

LOOP_TEST(an_instruction_has_its_chips_meaning, ARRAY_SIZE(cases))
{
    run_on(cases[_i].chip, (struct launch){cases[_i].code});
    expect_dwords(rig.memory->data, cases[_i].results, ARRAY_SIZE(cases[_i].results));
}

static const struct {
    const char *chip, *message, *code;
} stops[] = {
    {"bdw", "only as SIMD8", "send (16|M0) r10 r20 0xC 0x082411FF"},
    {"bdw", "needs a header on this chip", ZERO_ADDRESSES "send (8|M0) r10 r20 0xC 0x02106EFF"},
    {"bdw", "float atomic", ZERO_ADDRESSES "send (8|M0) null r20 0xC 0x0406D100"},
    {"icl", "another group's barrier",
     "(W) and (8|M0) r21.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud\n(W) send (1|M0) null r21 0x3 0x02000004"},
};

LOOP_TEST(what_a_chip_lacks_stops_it, ARRAY_SIZE(stops))
{
    EXPECT_STOP(stops[_i].message,
                run_on(stops[_i].chip, (struct launch){stops[_i].code, .has_local_memory = true}));
}

/* Each thread takes a ticket from a counter behind the results, and so learns its place in the order. */
static uint64_t order_of_threads(const char *seed)
{
    enum { THREADS = 8, COUNTER = RIG_DATA_DWORDS - 1 };
    uint64_t order = 0;

    setenv("CRULLER_SIM_INTERLEAVE", seed, true);
    rig_open();
    rig_run(
        (struct launch){"mov (1|M0) r20.0<1>:d 4092:w\nsend (1|M0) r10 r20 0xC 0x0210B500\n"
                        "shl (1|M0) r20.0<1>:d r1.0<0;1,0>:d 2:w\nsends (1|M0) null r20 r10 0x4C 0x02026E00",
                        .threads = THREADS, .keeps_data = true});
    ck_assert_uint_eq(rig.memory->data[COUNTER], THREADS);
    for (size_t i = 0; i < THREADS; i++)
        order = order << 4 | rig.memory->data[i];
    return order;
}

TEST(a_seed_chooses_the_order_of_threads)
{
    uint64_t first = order_of_threads("1");

    ck_assert_uint_eq(order_of_threads("0"), 0x01234567);
    ck_assert_uint_ne(order_of_threads("2"), first);
    ck_assert_uint_eq(order_of_threads("1"), first);
}

TEST(forms_are_recorded_if_they_run)
{
    static char forms[1 << 16];
    FILE *file = tmpfile();

    snprintf(forms, sizeof(forms), "/dev/fd/%d", fileno(file));
    setenv("CRULLER_SIM_FORMS", forms, true);
    rig_run((struct launch){
        "fbl (8|M0) r10.0<1>:ud r2.0<8;8,1>:ud\n(W) jmpi END\ncbit (8|M0) r10.0<1>:ud r2.0<8;8,1>:ud\nEND:"});
    forms[fread(forms, 1, sizeof(forms) - 1, file)] = '\0';
    fclose(file);
    ck_assert(strstr(forms, "types fbl ud <- ud\n") && !strstr(forms, "cbit"));
    ck_assert(strstr(forms, "command GPGPU_WALKER") && strstr(forms, "state surface format 0x1ff\n"));
}

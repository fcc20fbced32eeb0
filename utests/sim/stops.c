/* Where the hardware would go on with garbage or hang, the simulator stops and says why. */
#include "utests/sim/rig.h"

#define ZERO_ADDRESSES "mov (16|M0) r20.0<1>:d 0:w\n"
#define BARRIER                                                 \
    "(W) and (8|M0) r21.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud\n" \
    "(W) send (1|M0) null r21 0x3 0x02000004\n(W) wait n0.0<0;1,0>:ud\n"

static const struct {
    const char *message;
    struct launch launch;
} kernels[] = {
    {"illegal instruction: a row cannot cross", {"mov (8|M0) r10.0<1>:d r2.4<8;8,1>:d"}},
    {"at kernel offset 0x40: ", {"illegal"}},
    {"send (8|M0)", {"send (8|M0) r10 r20 0xC 0x042401FF"}},
    {"4 bytes at address 0 are not mapped", {ZERO_ADDRESSES "send (8|M0) r10 r20 0xC 0x041401FF"}},
    {"lane 1's address, 0x1, is not a multiple of 4", {"send (8|M0) r10 r2 0xC 0x02106E00"}},
    {"but needs 1 and 1", {ZERO_ADDRESSES "send (8|M0) r10 r20 0xC 0x02206E00"}},
    {"unknown message", {"send (8|M0) null r2 0x6 0x02000000"}},
    {"needs a surface with a format", {ZERO_ADDRESSES "send (8|M0) r10 r20 0x2 0x0443A000"}},
    {"of which the group has none", {ZERO_ADDRESSES "send (8|M0) r10 r20 0xC 0x02106EFE"}},
    {"beyond the thread's scratch", {"(W) send (8|M0) r10 r0 0xA 0x021C0020"}},
    {"misaligned or beyond them", {"mov (1|M0) a0.0<1>:uw 4096:uw\nmov (1|M0) r10.0<1>:d r[a0.0]<0;1,0>:d"}},
    {"is not a copy of r0", {"(W) mov (8|M0) r127.0<1>:d -1:w"}},
    {"does not enable", {BARRIER}},
    {"1 of the group's 2 threads have reached the barrier",
     {"(W) cmp (1|M0) (eq)f0.0 null<1>:d r1.0<0;1,0>:d 0:w\n(W&f0.0) jmpi END\n" BARRIER "END:\n",
      .threads = 2, .has_local_memory = true}},
    {"the thread ends while channels 0xfff0 wait",
     {"cmp (16|M0) (lt)f0.0 null<1>:d r2.0<8;8,1>:d 4:w\n(f0.0) goto (16|M0) JOIN JOIN\n(W) jmpi END\n"
      "JOIN:\njoin (16|M0) JOIN\nEND:"}},
};

LOOP_TEST(a_wrong_kernel_stops, ARRAY_SIZE(kernels))
{
    EXPECT_STOP(kernels[_i].message, rig_run(kernels[_i].launch));
}

/* It reads the first dword of the data, and writes it back one greater. */
static const struct launch increment = {ZERO_ADDRESSES "send (1|M0) r22 r20 0xC 0x02106E00\n"
                                                       "add (1|M0) r22.0<1>:d r22.0<0;1,0>:d 1:w\n"
                                                       "sends (1|M0) null r20 r22 0x4C 0x02026E00",
                                        .keeps_data = true};

#define EXPECT_BATCH_STOP(text, ...) \
    EXPECT_STOP(text, rig_open(), rig_load(increment), __VA_ARGS__, rig_finish())

TEST(a_wrong_batch_stops)
{
    EXPECT_BATCH_STOP("unknown command 0x7b000005", rig_command(0x7b000005, 7));
    EXPECT_BATCH_STOP("has the wrong length", rig_command(GEN_PIPE_CONTROL - 1, 5));
    EXPECT_BATCH_STOP("unknown register 0x1234",
                      gen_set(rig_emit(MI_LOAD_REGISTER_IMM), GEN_MI_REGISTER, 0x1234));
    EXPECT_BATCH_STOP("is not mapped", rig_pipe_control(GEN_PIPE_CS_STALL | GEN_PIPE_WRITE_VALUE));
    EXPECT_BATCH_STOP("differ on the threads", rig_walker((struct launch){.threads = 2}));
    EXPECT_BATCH_STOP("unknown format 77", gen_set(rig.memory->surfaces[0], GEN_SURFACE_FORMAT, 77),
                      rig_walker(increment));
}

TEST(a_missing_stall_or_flush_stops)
{
    EXPECT_BATCH_STOP("no stall between the two", rig_walker(increment), rig_walker(increment));
    EXPECT_BATCH_STOP("with a stall after the last walker", rig_walker(increment), rig_emit(MEDIA_VFE_STATE));
    EXPECT_BATCH_STOP("with a stall after the last walker", rig_walker(increment),
                      rig_pipe_control(GEN_PIPE_CS_STALL | GEN_PIPE_WRITE_VALUE));
    EXPECT_BATCH_STOP("flush of the data cache", rig_walker(increment), rig_pipe_control(GEN_PIPE_CS_STALL),
                      rig_emit(STATE_BASE_ADDRESS));
}

TEST(dependent_walkers_need_only_a_stall)
{
    rig_open();
    rig_walker(increment);
    rig_pipe_control(GEN_PIPE_CS_STALL);
    rig_run(increment);
    EXPECT_DATA(0, 2);
}

TEST(walkers_may_overlap_on_different_bytes)
{
    struct launch launch = {"shl (1|M0) r20.0<1>:d r0.1<0;1,0>:d 2:w\nsend (1|M0) r22 r20 0xC 0x02106E00\n"
                            "sends (1|M0) null r20 r3 0x4C 0x02026E00",
                            .groups = 2, .keeps_data = true};

    rig_open();
    gen_set(rig_walker(launch), GEN_WALKER_FIRST_GROUP(0), 1);
    launch.groups = 1;
    rig_run(launch);
    EXPECT_DATA(0, 8, 8, 0);
}

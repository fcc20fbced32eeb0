/* Walkers that no stall parts: what the simulator allows them, and what the model makes of them. */
#include <stdio.h>

#include "hw/walker_note.h"
#include "sim/host.h"
#include "utests/scratch.h"
#include "utests/sim/rig.h"

enum action { READ, WRITE, SAMPLE, COMPUTE };

#define UNLESS(action, label) \
    "(W) cmp (1|M0) (ne)f0.0 null<1>:d r0.6<0;1,0>:d " #action ":w\n(W&f0.0) jmpi (1|M0) " label "\n"

/* A group's y is its action, and its x is the dword. The image is a row of the same dwords. */
/* clang-format off */
static const struct launch actor = {
    "shl (8|M0) r20.0<1>:d r0.1<0;1,0>:d 2:w\n"
    UNLESS(0, "WRITE") "send (1|M0) r22 r20 0xC 0x02106E00\n"
    "WRITE:\n" UNLESS(1, "SAMPLE") "sends (1|M0) null r20 r2 0x4C 0x02026E00\n"
    "SAMPLE:\n" UNLESS(2, "COMPUTE")
    "mov (8|M0) r20.0<1>:d r0.1<0;1,0>:d\nmov (8|M0) r21.0<1>:d 0:w\nsend (8|M0) r10 r20 0x2 0x0443A001\n"
    "COMPUTE:\n" UNLESS(3, "END") "mov (1|M0) r24.0<1>:d 1000:w\n"
    "LOOP:\nadd (1|M0) (nz)f0.0 r24.0<1>:d r24.0<0;1,0>:d -1:w\n(W&f0.0) jmpi (1|M0) LOOP\n"
    "END:",
    .keeps_data = true};
/* clang-format on */

static void start(bool is_timed)
{
    if (is_timed)
        setenv("CRULLER_SIM_TIMING", "1", true);
    rig_open();

    uint32_t *image = rig_image(GEN_SURFACE_2D, GEN_FORMAT_R32_UINT, 64, 1, 256);
    gen_set(image, GEN_SURFACE_ADDRESS, RIG_ADDRESS + RIG_OFFSET(data));
    rig_load(actor);
}

static void act(enum action action, unsigned first, unsigned count)
{
    uint32_t *walker = rig_walker(actor);

    gen_set(walker, GEN_WALKER_FIRST_GROUP(0), first);
    gen_set(walker, GEN_WALKER_END_GROUP(0), first + count);
    gen_set(walker, GEN_WALKER_FIRST_GROUP(1), action);
    gen_set(walker, GEN_WALKER_END_GROUP(1), action + 1);
}

static void stall(uint32_t flags)
{
    rig_pipe_control(GEN_PIPE_CS_STALL | flags);
}

static struct walker_note *leave_note(void)
{
    struct walker_note *note = (void *)(rig.memory->interface + GEN_INTERFACE_DWORDS);

    note->mark = WALKER_NOTE_MARK;
    return note;
}

#define EXPECT_WALKERS_STOP(text, ...) EXPECT_STOP(text, start(_i), __VA_ARGS__, rig_finish())

LOOP_TEST(each_kind_of_conflict_stops, 2)
{
    static const char text[] = "no stall between the two";

    EXPECT_WALKERS_STOP(text, act(WRITE, 0, 4), act(READ, 3, 4));
    EXPECT_WALKERS_STOP(text, act(WRITE, 0, 4), act(WRITE, 3, 4));
    EXPECT_WALKERS_STOP(text, act(WRITE, 0, 4), act(SAMPLE, 3, 4));
    EXPECT_WALKERS_STOP(text, act(READ, 0, 4), act(WRITE, 3, 4));
    EXPECT_WALKERS_STOP(text, act(SAMPLE, 0, 4), act(WRITE, 3, 4));
    EXPECT_WALKERS_STOP(text, act(READ, 0, 1), act(READ, 0, 1), act(COMPUTE, 0, 1), act(WRITE, 0, 1));
}

LOOP_TEST(walkers_may_share_reads_and_touch_neighbouring_bytes, 2)
{
    start(_i);
    rig.memory->data[4] = rig.memory->data[8] = 1;
    act(READ, 0, 4);
    act(SAMPLE, 0, 4);
    act(WRITE, 4, 4);
    act(WRITE, 8, 4);
    stall(0);
    act(WRITE, 0, 4);
    act(READ, 4, 8);
    rig_finish();
    EXPECT_DATA(4, 0, 0, 0, 0, 0);
}

LOOP_TEST(the_pieces_of_one_launch_need_no_order, 2)
{
    start(_i);
    leave_note()->launch = &actor;
    rig.memory->data[0] = 1;
    act(WRITE, 0, 1);
    act(WRITE, 0, 1);
    rig_finish();
    EXPECT_DATA(0, 0);
}

LOOP_TEST(only_the_bytes_that_were_written_are_stale_for_the_sampler, 2)
{
    static const char text[] = "written earlier in the batch";

    EXPECT_WALKERS_STOP(text, act(WRITE, 0, 4), stall(0), act(SAMPLE, 3, 4));
    EXPECT_WALKERS_STOP(text, act(WRITE, 0, 4), stall(0), act(READ, 0, 4), stall(GEN_PIPE_FLUSH_DATA),
                        act(SAMPLE, 3, 4));
    EXPECT_WALKERS_STOP(text, act(WRITE, 0, 4), stall(GEN_PIPE_FLUSH_DATA | GEN_PIPE_INVALIDATE_TEXTURES),
                        act(SAMPLE, 3, 4));

    start(_i);
    act(WRITE, 0, 4);
    stall(0);
    act(SAMPLE, 4, 4);
    stall(GEN_PIPE_FLUSH_DATA);
    stall(GEN_PIPE_INVALIDATE_TEXTURES);
    act(SAMPLE, 0, 4);
    rig_finish();
}

/* For all walkers: of the first 16 dwords they may read 0, 1, 4 and 5, and write 8. */
static void state_ranges(void)
{
    static statement_list list;
    static struct stated_argument argument;
    struct statement *statement = calloc(1, sizeof(*statement) + 2 * sizeof(*statement->ranges));
    int64_t start = (intptr_t)rig.memory->data;

    ck_assert_ptr_nonnull(statement);
    argument = (struct stated_argument){.start = start, .size = 64};
    *statement = (struct statement){
        .end_group = {64, COMPUTE, 1}, .argument_count = 1, .range_count = 2, .arguments = &argument};
    statement->ranges[0] = (struct stated_range){start, .size = 8, .repeats = 1, .pitch = 16};
    statement->ranges[1] = (struct stated_range){start + 32, .size = 4, .is_written = true};
    list = statement;
    leave_note()->statements = &list;
}

LOOP_TEST(a_write_outside_the_stated_ranges_stops, 2)
{
    static const char text[] = "outside the ranges";

    EXPECT_WALKERS_STOP(text, state_ranges(), act(READ, 0, 1), act(WRITE, 8, 2));
    setenv("CRULLER_SIM_RANGES", "1", true);
    EXPECT_WALKERS_STOP(text, state_ranges(), act(WRITE, 4, 1));
    EXPECT_WALKERS_STOP(text, state_ranges(), act(WRITE, 16, 1));

    start(_i);
    state_ranges();
    rig.memory->data[8] = 1;
    act(WRITE, 8, 1);
    rig_finish();
    EXPECT_DATA(8, 0);
}

LOOP_TEST(a_read_outside_the_stated_ranges_gives_poison, 7)
{
    static const struct launch copy_to_8 = {"shl (8|M0) r20.0<1>:d r0.1<0;1,0>:d 2:w\n"
                                            "send (1|M0) r22 r20 0xC 0x02106E00\n"
                                            "mov (8|M0) r21.0<1>:d 32:w\n"
                                            "sends (1|M0) null r21 r22 0x4C 0x02026E00",
                                            .keeps_data = true};
    static const uint32_t seen[] = {7, 7, SIM_POISON, SIM_POISON, 7, 7, SIM_POISON};

    setenv("CRULLER_SIM_RANGES", "1", true);
    start(false);
    rig_load(copy_to_8);
    state_ranges();
    rig.memory->data[_i] = 7;
    act(READ, _i, 1);
    rig_finish();
    EXPECT_DATA(8, seen[_i]);
}

static void start_counting(void)
{
    enter_scratch_folder();
    setenv("CRULLER_SIM_COUNTS", "counts", true);
    start(true);
}

/* Of the walkers from `first` to `last`, counted from 1. */
static double sum_of(const char *count, unsigned first, unsigned last)
{
    return strtod(shell("awk -F '\"%s\":' 'NR >= %u && NR <= %u { n += $2 } END { print n }' counts", count,
                        first, last)
                      .out,
                  NULL);
}

TEST(small_walkers_share_the_chip_and_their_times_add_up)
{
    start_counting();
    act(COMPUTE, 0, 1);
    stall(0);
    for (unsigned i = 0; i < 4; i++)
        act(COMPUTE, 0, 1);
    rig_finish();

    const struct gen_latencies *latency = &rig.device->timing->latency;
    double alone = sum_of("cycles", 1, 1);
    ck_assert_double_gt(alone, 4 * latency->launch);
    ck_assert_double_eq_tol(sum_of("cycles", 2, 5), alone + 3 * latency->next_walker, latency->next_walker);
    ck_assert_double_eq(sum_of("launch_cycles", 2, 5), latency->launch);
    for (unsigned line = 2; line <= 5; line++) {
        ck_assert_double_eq(sum_of("instructions", line, line), sum_of("instructions", 1, 1));
        ck_assert_double_gt(sum_of("cycles", line, line), alone / 8);
    }
}

/* A walker's last wave is half empty, and the next one's groups fill it. */
LOOP_TEST(the_next_walker_takes_the_room_that_the_last_leaves, 2)
{
    start_counting();

    unsigned subslices = rig.device->slices * rig.device->subslices_per_slice;
    unsigned wave = _i ? subslices * GEN_BARRIERS_PER_SUBSLICE : gen_device_threads(rig.device);
    gen_set(rig.memory->interface, GEN_INTERFACE_BARRIER, _i);
    act(COMPUTE, 0, 3 * wave);
    stall(0);
    act(COMPUTE, 0, wave + wave / 2);
    act(COMPUTE, 0, wave + wave / 2);
    rig_finish();

    double as_one = sum_of("cycles", 1, 1);
    ck_assert_double_eq_tol(sum_of("cycles", 2, 3), as_one, 0.03 * as_one);
}

/* Haswell and Ivy Bridge. Kernels are assembled for the first, and get no payload. */
#include <errno.h>

#include "hw/gen7.h"
#include "sim/host.h"
#include "utests/sim/rig.h"

#define COPY_LOCAL_OFFSET "(W) shr (1|M0) sr0.1<1>:ud r0.0<0;1,0>:ud 16:uw\n"
#define WRITE_AND_READ_LOCAL                                     \
    "mov (8|M0) r20.0<1>:ud 0:uw\nmov (8|M0) r21.0<1>:ud 7:uw\n" \
    "send (8|M0) null r20 0xC 0x04026EFE\nsend (8|M0) r10 r20 0xC 0x02106EFE"

static struct drm_i915_gem_relocation_entry relocations[GEN_HEAP_COUNT + RIG_SURFACES];
static struct drm_i915_gem_exec_object2 entry;
static struct drm_i915_gem_execbuffer2 submission;

static void open_chip(const char *chip)
{
    setenv("CRULLER_SIM_DEVICE", chip, true);
    rig_open();
}

static void relocate(const uint32_t *dword)
{
    relocations[entry.relocation_count++] = (struct drm_i915_gem_relocation_entry){
        .target_handle = rig.handle,
        .offset = (const uint8_t *)dword - (const uint8_t *)rig.memory,
        .delta = *dword - RIG_ADDRESS,
    };
}

static void narrow_state(enum gen7_state kind, uint32_t *state)
{
    uint32_t narrow[GEN_SURFACE_DWORDS];

    memcpy(state, narrow, gen7_narrow_state(kind, state, narrow) * sizeof(*state));
}

/* Rewrites the rig's batch and states for Gen7. The last relocations are those of the surfaces. */
static void prepare(void)
{
    uint32_t wide[ARRAY_SIZE(rig.memory->batch)], *narrow = rig.memory->batch;
    size_t count = rig.next - rig.memory->batch;

    entry = (struct drm_i915_gem_exec_object2){.handle = rig.handle, .relocs_ptr = (uintptr_t)relocations};
    memcpy(wide, rig.memory->batch, sizeof(wide));
    for (const uint32_t *command = wide; command < wide + count; command += gen_command_dwords(*command)) {
        unsigned dwords = gen7_narrow_command(command, narrow);

        for (enum gen_heap heap = 0; *command == GEN_STATE_BASE_ADDRESS && heap < GEN_HEAP_COUNT; heap++)
            relocate(narrow + gen_field_dword(gen7_command_field(*command, GEN_BASE_ADDRESS(heap))));
        narrow += dwords;
    }
    *narrow++ = GEN_MI_BATCH_BUFFER_END;
    *narrow = GEN_MI_NOOP;

    gen_set(rig.memory->interface, GEN_INTERFACE_THREAD_REGISTERS, 0);
    gen_set(rig.memory->interface, GEN_INTERFACE_CROSS_THREAD_REGISTERS, 0);
    narrow_state(GEN7_INTERFACE, rig.memory->interface);
    for (unsigned i = RIG_SURFACES; i-- > 0;) {
        narrow_state(GEN7_SURFACE, rig.memory->surfaces[i]);
        relocate(rig.memory->surfaces[i] +
                 gen_field_dword(gen7_state_field(GEN7_SURFACE, GEN_SURFACE_ADDRESS)));
    }
    submission = (struct drm_i915_gem_execbuffer2){
        .buffers_ptr = (uintptr_t)&entry,
        .buffer_count = 1,
        .batch_start_offset = RIG_OFFSET(batch),
        .batch_len = align_up(narrow - rig.memory->batch, 2) * sizeof(*narrow),
    };
}

static void submit(void)
{
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_EXECBUFFER2, &submission), 0);
    rig_wait();
}

static void load(const char *chip, struct launch launch)
{
    if (!rig.memory)
        open_chip(chip);
    rig_load(launch);
    rig_walker(launch);
    rig_emit(MEDIA_STATE_FLUSH);
    prepare();
}

static void run(const char *chip, const char *code)
{
    load(chip, (struct launch){code, .has_local_memory = true});
    submit();
}

TEST(an_idle_object_moves_at_each_submission)
{
    load("hsw", (struct launch){"mov (8|M0) r10.0<1>:ud 5:uw"});
    submit();

    uint64_t first = entry.offset;
    rig.memory->data[0] = 0;
    submit();
    ck_assert_uint_ne(entry.offset, first);
    ck_assert_uint_lt(entry.offset, UINT64_C(1) << 31);
    EXPECT_DATA(0, 5);
}

TEST(a_missing_relocation_shows)
{
    EXPECT_STOP("not mapped", load("hsw", (struct launch){""}); submit(); entry.relocation_count--; submit());
}

TEST(nothing_can_be_pinned_in_a_shared_space)
{
    load("ivb", (struct launch){""});
    entry.flags = EXEC_OBJECT_PINNED;
    entry.offset = RIG_ADDRESS;
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_EXECBUFFER2, &submission), ENOSPC);
}

TEST(the_parser_refuses_a_batch_without_an_end)
{
    load("hsw", (struct launch){""});
    submission.batch_len -= 2 * sizeof(uint64_t);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_EXECBUFFER2, &submission), EINVAL);
}

static void run_after_loading(const char *chip, uint32_t offset, uint32_t value)
{
    open_chip(chip);
    rig_load_register(offset, value);
    run(chip, "mov (8|M0) r10.0<1>:ud 5:uw");
}

TEST(a_batch_that_the_parser_does_not_pass_cannot_write_registers)
{
    EXPECT_STOP("has no length", load("hsw", (struct launch){""}); submission.batch_len = 0; submit());
    EXPECT_STOP("not allowed", run_after_loading("ivb", GEN_REG_GPR0, 0));
    EXPECT_STOP("not allowed", run_after_loading("hsw", GEN7_REG_L3_SCRATCH, 1));
    run_after_loading("hsw", GEN7_REG_L3_SCRATCH, GEN7_L3_SCRATCH_NO_ATOMICS);
    EXPECT_DATA(0, 5);
}

TEST(haswell_needs_its_local_offset)
{
    EXPECT_STOP("another group's local memory", run("hsw", WRITE_AND_READ_LOCAL));
    run("hsw", COPY_LOCAL_OFFSET WRITE_AND_READ_LOCAL);
    EXPECT_DATA(0, 7);
}

TEST(ivy_bridge_has_untyped_messages_on_port_0)
{
    EXPECT_STOP("do not decode", run("ivb", WRITE_AND_READ_LOCAL));
    run("ivb", "mov (8|M0) r20.0<1>:ud 0:uw\nmov (8|M0) r21.0<1>:ud 7:uw\n"
               "send (8|M0) null r20 0xA 0x04036EFE\nsend (8|M0) r10 r20 0xA 0x02116EFE");
    EXPECT_DATA(0, 7);
}

TEST(a_product_of_dwords_takes_the_low_word)
{
    run("hsw", "mov (8|M0) r20.0<1>:d -3:d\nmov (8|M0) r21.0<1>:d 0x18002:d\n"
               "mul (8|M0) acc0.0<1>:d r20.0<8;8,1>:d r21.0<8;8,1>:d\nmov (8|M0) r10.0<1>:d acc0.0<8;8,1>:d\n"
               "mach (8|M0) r11.0<1>:d r20.0<8;8,1>:d r21.0<8;8,1>:d {AccWrEn}\nmov (8|M0) r12.0<1>:d "
               "acc0.0<8;8,1>:d");
    EXPECT_DATA(0, -3 * 0x8002);
    EXPECT_DATA(8, -1);
    EXPECT_DATA(16, -3 * 0x18002);
}

TEST(halves_are_only_converted)
{
    run("hsw", "mov (8|M0) r20.0<1>:f 1.5:f\nf32to16 (8|M0) r10.0<2>:w r20.0<8;8,1>:f\n"
               "f16to32 (8|M0) r11.0<1>:f r10.0<16;8,2>:w");
    EXPECT_DATA(0, 0x3e00);
    EXPECT_DATA(8, 0x3fc00000);
}

TEST(ivy_bridge_counts_a_double_as_two_floats)
{
    run("ivb",
        "mov (8|M0) r20.0<1>:uw 0x76543210:v\nmov (8|M0) r21.0<1>:d r20.0<8;8,1>:uw\n"
        "mov (8|M0) r22.0<1>:df r21.0<1;2,0>:d\nadd (8|M0) r22.0<1>:df r22.0<4;4,1>:df r22.3<0;2,1>:df\n"
        "mov (8|M0) r10.0<1>:d r22.0<4;4,1>:df");
    EXPECT_DATA(0, 3, SIM_POISON, 4, SIM_POISON, 5, SIM_POISON, 6, SIM_POISON, 0);
}

TEST(a_maximum_flushes_a_denormal)
{
    run("hsw", "mov (8|M0) r20.0<1>:ud 1:uw\nsel (8|M0) (ge)f0.0 r10.0<1>:f r20.0<8;8,1>:f -1.0:f");
    EXPECT_DATA(0, 0);
}

TEST(an_indirect_address_cannot_carry_into_the_register_number)
{
    EXPECT_STOP("next register",
                run("hsw", "(W) mov (1|M0) a0.0<1>:uw 656:uw\nmov (1|M0) r10.0<1>:ud r[a0.0,16]<0;1,0>:ud"));
    run("hsw", "mov (8|M0) r21.0<1>:ud 9:uw\n(W) mov (1|M0) a0.0<1>:uw 648:uw\nmov (1|M0) r10.0<1>:ud "
               "r[a0.0,48]<0;1,0>:ud");
    EXPECT_DATA(0, 9);
}

TEST(there_are_no_64_bit_addresses)
{
    EXPECT_STOP("64-bit addresses", run("hsw", "send (8|M0) r10 r20 0xC 0x04146EFF"));
}

static const struct {
    const char *chip, *has_one_channel;
    unsigned place, mode;
} swizzles[] = {
    {"hsw", "0", 512 + 64, I915_BIT_6_SWIZZLE_9},
    {"hsw", "1", 512, I915_BIT_6_SWIZZLE_NONE},
    {"ivb", "0", 512 + 64, I915_BIT_6_SWIZZLE_9},
};

/* The texel is the first of a Y tile's second column. */
LOOP_TEST(tiles_are_swizzled_as_i915_tells, ARRAY_SIZE(swizzles))
{
    struct drm_i915_gem_create object = {.size = GEN_TILE_BYTES};

    setenv("CRULLER_SIM_ONE_CHANNEL", swizzles[_i].has_one_channel, true);
    open_chip(swizzles[_i].chip);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CREATE, &object), 0);

    struct drm_i915_gem_set_tiling tiling = {object.handle, I915_TILING_Y, .stride = 128};
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_SET_TILING, &tiling), 0);
    ck_assert_uint_eq(tiling.swizzle_mode, swizzles[_i].mode);

    uint32_t *surface = rig_image(GEN_SURFACE_2D, GEN_FORMAT_R8_UINT, 128, 32, 128);
    gen_set(surface, GEN_SURFACE_TILING, GEN_TILED_Y);
    for (unsigned channel = 0; !rig.device->has_channel_selects && channel < GEN_SWIZZLED_CHANNELS; channel++)
        gen_set(surface, GEN_SURFACE_SWIZZLE(channel), 0);
    rig.memory->image[swizzles[_i].place] = 42;
    run(swizzles[_i].chip, "mov (8|M0) r20.0<1>:ud 16:uw\nsend (8|M0) r10 r20 0x2 0x02427001");
    EXPECT_DATA(0, 42);
}

TEST(ivy_bridge_does_not_tell_its_size)
{
    int eus = 0;
    struct drm_i915_getparam parameter = {I915_PARAM_EU_TOTAL, &eus};

    open_chip("ivb");
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GETPARAM, &parameter), ENODEV);
}

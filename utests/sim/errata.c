/* Each rule of sim/streamer/errata.c stops a batch that breaks it. */
#include "utests/sim/rig.h"

static const struct launch nothing = {"", .keeps_data = true};

enum { FLUSH = GEN_PIPE_CS_STALL | GEN_PIPE_FLUSH_DATA };

static void open_on(const char *chip)
{
    setenv("CRULLER_SIM_DEVICE", chip, true);
    rig_open();
    rig_load(nothing);
}

#define EXPECT_BREACH(chip, text, ...) EXPECT_STOP(text, open_on(chip), __VA_ARGS__, rig_finish())

static void walk(void)
{
    rig_walker(nothing);
}

static void walk_and_flush(void)
{
    walk();
    rig_pipe_control(FLUSH);
}

static void select_gpgpu(void)
{
    *rig_emit(PIPELINE_SELECT) |= rig.device->select_gpgpu;
}

static uint32_t *set_bases(void)
{
    unsigned dwords = rig.device->base_address_dwords;
    uint32_t *command = rig_command(GEN_STATE_BASE_ADDRESS - GEN_STATE_BASE_ADDRESS_DWORDS + dwords, dwords);

    gen_set(command, GEN_BASE_BINDLESS_MODIFY, true);
    return command;
}

static void set_front_end(unsigned urb_entries)
{
    gen_set(rig_emit(MEDIA_VFE_STATE), GEN_VFE_URB_ENTRIES, urb_entries);
}

TEST(a_pipe_control_needs_its_stalls)
{
    EXPECT_BREACH("skl", "pipeline must stall", rig_pipe_control(GEN_PIPE_INVALIDATE_TEXTURES));
    EXPECT_BREACH("bdw", "must also flush", rig_pipe_control(GEN_PIPE_CS_STALL));
    EXPECT_BREACH("bdw", "stall of the scoreboard", rig_pipe_control(FLUSH | GEN_PIPE_INVALIDATE_STATE));
    EXPECT_BREACH("skl", "cannot flush the render target",
                  gen_set(rig_pipe_control(FLUSH | GEN_PIPE_FLUSH_ALL | GEN_PIPE_WRITE_TIMESTAMP),
                          GEN_PIPE_ADDRESS, RIG_ADDRESS));
}

TEST(selecting_the_pipeline_needs_a_clean_state)
{
    EXPECT_BREACH("skl", "null 3DSTATE_CC",
                  gen_set(rig_emit(3DSTATE_CC_STATE_POINTERS), GEN_COLOUR_STATE_VALID, 1), select_gpgpu());
    EXPECT_BREACH("icl", "PIPELINE_SELECT needs all caches", walk_and_flush(), select_gpgpu());
    EXPECT_BREACH("glk", "barrier mode", select_gpgpu(), walk());
}

TEST(base_addresses_need_flushes_and_sizes)
{
    EXPECT_BREACH("skl", "flush of the render target", walk_and_flush(), set_bases());
    EXPECT_BREACH("skl", "bindless base", gen_set(set_bases(), GEN_BASE_BINDLESS_MODIFY, false));
    EXPECT_BREACH("skl", "caching policy", gen_set(set_bases(), GEN_BASE_STATELESS_MOCS, 3 << 1));
    EXPECT_BREACH("skl", "after STATE_BASE_ADDRESS", set_bases(), walk());
    EXPECT_BREACH("skl", "general state heap",
                  gen_set(set_bases(), GEN_BASE_SIZE_MODIFY(GEN_HEAP_GENERAL), true), walk());
}

TEST(the_media_commands_keep_their_order)
{
    EXPECT_BREACH("skl", "flushes the render target", walk_and_flush(), set_front_end(1));
    EXPECT_BREACH("skl", "63 URB entries", set_front_end(64));
    EXPECT_BREACH("skl", "must follow a walker", walk(),
                  gen_set(rig.next - GEN_MEDIA_STATE_FLUSH_DWORDS, GEN_MEDIA_FLUSH_OPTIONS, 1));
    EXPECT_BREACH("skl", "two MEDIA_STATE_FLUSH", walk_and_flush(),
                  rig_emit(MEDIA_INTERFACE_DESCRIPTOR_LOAD));
    EXPECT_BREACH("kbl", "part two loads", rig_emit(MEDIA_INTERFACE_DESCRIPTOR_LOAD));
}

TEST(l3_is_divided_with_care)
{
    const uint32_t of_core_parts = gen_device_by_name("skl")->l3_without_local_memory;

    EXPECT_BREACH("0x5a85", "more ways", rig_load_register(GEN_REG_L3_CONTROL, of_core_parts));
    EXPECT_BREACH(
        "skl", "uncorrectable",
        rig_load_register(GEN_REG_L3_CONTROL, of_core_parts & ~gen_field_mask(GEN_L3_STOP_ON_ERROR)));
    EXPECT_BREACH("skl", "division of L3 needs", walk_and_flush(),
                  rig_load_register(GEN_REG_L3_CONTROL, of_core_parts));
    EXPECT_BREACH("bdw", "flush of L3 itself", rig_load_register(GEN_REG_L3_CONTROL, of_core_parts));
    EXPECT_BREACH("skl", "must follow a division", rig_load_register(GEN_REG_L3_CONTROL, of_core_parts),
                  walk());
}

TEST(no_other_context_meets_l3_without_its_shortcut)
{
    EXPECT_BREACH("skl", "cannot be preemptible",
                  rig_load_register(GEN_REG_L3_QUEUE, GEN_L3_QUEUE_NO_READ_ONLY_SHORTCUT), walk());
    EXPECT_BREACH("skl", "on again", rig_load_register(GEN_REG_L3_QUEUE, GEN_L3_QUEUE_NO_READ_ONLY_SHORTCUT));
}

#define EXPECT_BAD_INTERFACE(chip, text, field, value) \
    EXPECT_BREACH(chip, text, gen_set(rig.memory->interface, GEN_INTERFACE_##field, value), walk())

TEST(an_interface_descriptor_keeps_to_its_ranges)
{
    EXPECT_BAD_INTERFACE("skl", "63 registers", THREAD_REGISTERS, 64);
    EXPECT_BAD_INTERFACE("skl", "one for each thread", THREAD_REGISTERS, 0);
    EXPECT_BAD_INTERFACE("skl", "16 samplers", SAMPLER_PREFETCH, 5);
    EXPECT_BAD_INTERFACE("icl", "cannot prefetch", SURFACE_PREFETCH, 1);
}

static void access_image(const char *message)
{
    struct launch launch = {message, .keeps_data = true};

    rig_load(launch);
    rig_walker(launch);
}

#define EXPECT_BAD_SURFACE(chip, text, type, format, field, value)                                          \
    EXPECT_BREACH(                                                                                          \
        chip, text,                                                                                         \
        gen_set(rig_image(GEN_SURFACE_##type, GEN_FORMAT_##format, 4, 1, 128), GEN_SURFACE_##field, value), \
        access_image("send (8|M0) r10 r12 0xC 0x02106E01"))

TEST(a_surface_state_keeps_to_the_manual)
{
    EXPECT_BAD_SURFACE("skl", "2^27 elements", BUFFER, R8_UINT, LAST_Z, 64);
    EXPECT_BAD_SURFACE("skl", "must be an array", 2D, R8_UINT, LAST_Z, 1);
    EXPECT_BAD_SURFACE("skl", "cannot be an array", 3D, R8_UINT, IS_ARRAY, true);
    EXPECT_BAD_SURFACE("bdw", "wrong at the border", 2D, R32_FLOAT, IS_ARRAY, false);
    EXPECT_BREACH(
        "skl", "start on a tile",
        gen_set(rig_image(GEN_SURFACE_3D, GEN_FORMAT_R8_UINT, 4, 1, 128), GEN_SURFACE_TILING, GEN_TILED_Y),
        gen_set(rig.memory->surfaces[1], GEN_SURFACE_LAYER_PITCH, 1),
        access_image("send (8|M0) r10 r12 0xC 0x02106E01"));
}

TEST(a_sampler_for_unnormalized_coordinates_has_no_mipmaps)
{
    EXPECT_BREACH("icl", "cannot have mipmaps", rig_image(GEN_SURFACE_2D, GEN_FORMAT_R32_FLOAT, 4, 1, 16),
                  gen_set(rig.memory->sampler, GEN_SAMPLER_UNNORMALIZED, true),
                  gen_set(rig.memory->sampler, GEN_SAMPLER_WRAP(0), GEN_WRAP_CLAMP),
                  gen_set(rig.memory->sampler, GEN_SAMPLER_WRAP(1), GEN_WRAP_CLAMP),
                  gen_set(rig.memory->sampler, GEN_SAMPLER_MIP_FILTER, 1),
                  access_image("send (8|M0) r20 r12 0x2 0x04438001"));
}

TEST(broadwell_spoils_the_upper_dword_of_a_write)
{
    open_on("bdw");

    uint32_t *command = rig_pipe_control(GEN_PIPE_CS_STALL | GEN_PIPE_WRITE_VALUE);
    gen_set(command, GEN_PIPE_ADDRESS, RIG_ADDRESS);
    gen_set(command, GEN_PIPE_VALUE, 7);
    rig_finish();
    ck_assert_uint_eq(rig.memory->data[0], 7);
    ck_assert_uint_ne(rig.memory->data[1], 0);
}

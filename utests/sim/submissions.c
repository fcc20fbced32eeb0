/* What Mesa and Beignet ask of the render node, and Cruller does not. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "utests/sim/rig.h"

#define SYNC(name, type, ...) rig_ioctl(DRM_IOCTL_SYNCOBJ_##name, &(struct drm_syncobj_##type){__VA_ARGS__})

enum { MARK = 0x1234 };

static long read_attribute(const char *path)
{
    char text[16] = "";
    int descriptor = open(path, O_RDONLY);

    if (descriptor < 0)
        return -errno;
    ck_assert_int_gt(read(descriptor, text, sizeof(text) - 1), 0);
    close(descriptor);
    return strtol(text, NULL, 0);
}

TEST(the_node_is_a_device_of_the_system)
{
    struct stat by_path, by_descriptor;

    rig_open();
    ck_assert(stat("/dev/dri/renderD128", &by_path) == 0 && fstat(rig.node, &by_descriptor) == 0);
    ck_assert(S_ISCHR(by_path.st_mode) && S_ISCHR(by_descriptor.st_mode));
    ck_assert(by_path.st_rdev == makedev(226, 128) && by_descriptor.st_rdev == by_path.st_rdev);
    ck_assert_int_eq(access("/dev/dri/renderD128", R_OK | W_OK), 0);
    ck_assert(access("/dev/dri/card0", R_OK) == -1 && errno == ENOENT);
    ck_assert_int_eq(read_attribute("/sys/dev/char/226:128/device/vendor"), 0x8086);
    ck_assert_int_eq(read_attribute("/sys/dev/char/226:128/device/device"), rig.device->pci_id);
    ck_assert_int_eq(read_attribute("/sys/dev/char/226:129/device/vendor"), -ENOENT);
}

TEST(sysfs_leads_from_the_node_to_its_pci_device)
{
    char text[64] = "";
    FILE *vendor = fopen("/sys/class/drm/renderD128/device/vendor", "r");

    ck_assert(vendor && fgets(text, sizeof(text), vendor) && fclose(vendor) == 0);
    ck_assert_str_eq(text, "0x8086\n");
    ck_assert_int_eq(access("/sys/dev/char/226:128", F_OK), 0);
    ck_assert_int_gt(readlink("/sys/dev/char/226:128", text, sizeof(text) - 1), 0);
    ck_assert_str_eq(text, "../../devices/pci0000:00/0000:00:02.0/drm/renderD128");
    ck_assert_ptr_null(fopen("/sys/class/drm/renderD129/device/vendor", "r"));
}

TEST(each_node_has_its_own_vendor)
{
    setenv("CRULLER_SIM_FAULT", "other-vendor", true);
    ck_assert_int_eq(read_attribute("/sys/dev/char/226:128/device/vendor"), 0x1002);
    ck_assert_int_eq(read_attribute("/sys/dev/char/226:129/device/vendor"), 0x8086);
}

static uint32_t create_sync_object(uint32_t flags)
{
    struct drm_syncobj_create object = {.flags = flags};

    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_SYNCOBJ_CREATE, &object), 0);
    return object.handle;
}

static int wait_for(uint32_t handle, int64_t deadline, uint32_t flags)
{
    return SYNC(WAIT, wait, (uintptr_t)&handle, deadline, 1, flags);
}

/* Ends the rig's batch, which must be the last entry. */
static int submit(struct drm_i915_gem_exec_object2 *entries, unsigned count,
                  struct drm_i915_gem_execbuffer2 args)
{
    rig_emit(MI_BATCH_BUFFER_END);
    args.buffers_ptr = (uintptr_t)entries;
    args.buffer_count = count;
    args.batch_start_offset = RIG_OFFSET(batch);
    return rig_ioctl(DRM_IOCTL_I915_GEM_EXECBUFFER2, &args);
}

static int submit_with_fence(uint32_t handle, uint32_t flags)
{
    struct drm_i915_gem_exec_object2 entry = rig_entry();
    struct drm_i915_gem_exec_fence fence = {handle, flags};

    return submit(&entry, 1,
                  (struct drm_i915_gem_execbuffer2){.flags = I915_EXEC_FENCE_ARRAY,
                                                    .num_cliprects = 1,
                                                    .cliprects_ptr = (uintptr_t)&fence});
}

TEST(a_sync_object_is_signalled_when_its_batch_ends)
{
    rig_open();
    rig_spinning_walker();

    uint32_t handle = create_sync_object(0);
    ck_assert_int_eq(submit_with_fence(handle, I915_EXEC_FENCE_SIGNAL), 0);
    ck_assert_int_eq(wait_for(handle, 0, 0), ETIME);
    __atomic_store_n(rig.memory->data, 1, __ATOMIC_RELAXED);
    ck_assert_int_eq(wait_for(handle, INT64_MAX, 0), 0);
}

static void *signal_object(void *handle)
{
    ck_assert_int_eq(SYNC(SIGNAL, array, (uintptr_t)handle, 1), 0);
    return NULL;
}

TEST(a_sync_object_without_a_fence_is_awaited_only_on_request)
{
    pthread_t thread;

    rig_open();

    uint32_t handle = create_sync_object(DRM_SYNCOBJ_CREATE_SIGNALED);
    ck_assert_int_eq(wait_for(handle, 0, 0), 0);
    ck_assert_int_eq(SYNC(RESET, array, (uintptr_t)&handle, 1), 0);
    ck_assert_int_eq(wait_for(handle, INT64_MAX, 0), EINVAL);
    ck_assert_int_eq(submit_with_fence(handle, I915_EXEC_FENCE_WAIT), EINVAL);
    pthread_create(&thread, NULL, signal_object, &handle);
    ck_assert_int_eq(wait_for(handle, INT64_MAX, DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT), 0);
    pthread_join(thread, NULL);
    ck_assert_int_eq(SYNC(DESTROY, destroy, handle), 0);
    ck_assert_int_eq(wait_for(handle, 0, 0), ENOENT);
}

TEST(a_relocation_points_a_command_at_an_object)
{
    struct drm_i915_gem_create target = {.size = GEN_PAGE_BYTES};
    uint32_t found[2];

    rig_open();
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CREATE, &target), 0);

    uint32_t *command = rig_emit(MI_STORE_DATA_IMM);
    struct drm_i915_gem_relocation_entry relocation = {
        .target_handle = target.handle,
        .delta = sizeof(uint32_t),
        .write_domain = I915_GEM_DOMAIN_RENDER,
        .offset = (uint8_t *)(command + 1) - (uint8_t *)rig.memory,
    };
    struct drm_i915_gem_exec_object2 entries[] = {{target.handle, .alignment = RIG_ADDRESS}, rig_entry()};
    gen_set(command, GEN_STORE_VALUE, MARK);
    entries[1].relocation_count = 1;
    entries[1].relocs_ptr = (uintptr_t)&relocation;
    ck_assert_int_eq(submit(entries, 2, (struct drm_i915_gem_execbuffer2){0}), 0);

    /* The lowest aligned address is the rig's. */
    ck_assert_uint_eq(entries[0].offset, 2 * RIG_ADDRESS);
    ck_assert_uint_eq(relocation.presumed_offset, entries[0].offset);

    struct drm_i915_gem_pread read = {target.handle, .size = sizeof(found), .data_ptr = (uintptr_t)found};
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_PREAD, &read), 0);
    expect_dwords(found, (uint32_t[]){0, MARK}, 2);

    relocation.target_handle = 99;
    ck_assert_int_eq(submit(entries, 2, (struct drm_i915_gem_execbuffer2){0}), ENOENT);
}

TEST(the_aperture_shows_a_tiled_object_as_rows)
{
    enum { STRIDE = 256, X = 144, Y = 3 };
    struct drm_i915_gem_create object = {.size = 2 * GEN_TILE_BYTES};
    uint8_t found;

    rig_open();
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CREATE, &object), 0);

    struct drm_i915_gem_set_tiling tiling = {object.handle, I915_TILING_Y, STRIDE};
    struct drm_i915_gem_mmap_offset mapping = {object.handle, .flags = I915_MMAP_OFFSET_GTT};
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_SET_TILING, &tiling), 0);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_MMAP_OFFSET, &mapping), 0);

    /* The second tile, its second column of 32 rows of 16 bytes, and the row. */
    struct drm_i915_gem_pwrite byte = {object.handle, .offset = GEN_TILE_BYTES + 32 * 16 + Y * 16, .size = 1,
                                       .data_ptr = (uintptr_t)&found};
    uint8_t *rows = mmap(NULL, object.size, PROT_READ | PROT_WRITE, MAP_SHARED, rig.node, mapping.offset);
    rows[Y * STRIDE + X] = 7;
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_PREAD, &byte), 0);
    ck_assert_uint_eq(found, 7);

    struct drm_i915_gem_set_domain domain = {object.handle, I915_GEM_DOMAIN_GTT};
    found = 9;
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_PWRITE, &byte), 0);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_SET_DOMAIN, &domain), 0);
    ck_assert_uint_eq(rows[Y * STRIDE + X], 9);
}

TEST(a_map_of_engines_renumbers_them)
{
    I915_DEFINE_CONTEXT_PARAM_ENGINES(map, 2) = {
        .engines = {{I915_ENGINE_CLASS_VIDEO}, {I915_ENGINE_CLASS_RENDER}}};
    struct drm_i915_gem_context_param parameter = {
        .size = sizeof(map), .param = I915_CONTEXT_PARAM_ENGINES, .value = (uintptr_t)&map};

    rig_open();

    struct drm_i915_gem_exec_object2 entry = rig_entry();
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, &parameter), 0);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, &parameter), EINVAL);
    ck_assert_int_eq(submit(&entry, 1, (struct drm_i915_gem_execbuffer2){.flags = 2}), EINVAL);
    ck_assert_int_eq(submit(&entry, 1, (struct drm_i915_gem_execbuffer2){.flags = 1}), 0);
    rig_wait();
    EXPECT_STOP("a video engine", submit(&entry, 1, (struct drm_i915_gem_execbuffer2){.flags = 0}));
}

static void write_register(uint32_t offset)
{
    gen_set(rig_emit(MI_LOAD_REGISTER_IMM), GEN_MI_REGISTER, offset);
}

TEST(only_mesa_may_set_3d_state)
{
    enum { STATE_WM_CHROMAKEY = 0x784c0000, CACHE_MODE_1 = 0x7004 };

    EXPECT_STOP("unknown command 0x784c0000", rig_open(), rig_command(STATE_WM_CHROMAKEY, 2), rig_finish());
    EXPECT_STOP("unknown register 0x7004", rig_open(), write_register(CACHE_MODE_1), rig_finish());
    EXPECT_STOP("unknown register 0x7008", rig_open(), write_register(GEN_REG_GT_MODE), rig_finish());
}

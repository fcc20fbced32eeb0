/* The render node, through the C library's calls. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "utests/sim/rig.h"

#define I915(name, type, ...) rig_ioctl(DRM_IOCTL_I915_##name, &(struct drm_i915_##type){__VA_ARGS__})

enum { MARK = 0x1234 };

static int parameter(int name)
{
    int value = -1;

    ck_assert_int_eq(I915(GETPARAM, getparam, name, &value), 0);
    return value;
}

static uint32_t create_object(void)
{
    struct drm_i915_gem_create object = {.size = 1};

    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CREATE, &object), 0);
    ck_assert_uint_eq(object.size, GEN_PAGE_BYTES);
    return object.handle;
}

static void store_mark(uint64_t address)
{
    uint32_t *command = rig_emit(MI_STORE_DATA_IMM);

    gen_set(command, GEN_STORE_ADDRESS, address);
    gen_set(command, GEN_STORE_VALUE, MARK);
}

static void expect_driver(const char *wanted)
{
    char name[16] = "";

    ck_assert_int_eq(
        rig_ioctl(DRM_IOCTL_VERSION, &(struct drm_version){.name = name, .name_len = sizeof(name)}), 0);
    ck_assert_str_eq(name, wanted);
}

TEST(it_is_the_only_gpu)
{
    rig_open();
    rig.node = dup(rig.node);
    expect_driver("i915");
    ck_assert_int_eq(parameter(I915_PARAM_CHIPSET_ID), 0x1912);
    ck_assert_int_eq(parameter(I915_PARAM_EU_TOTAL), 24);
    ck_assert(open("/dev/dri/renderD129", O_RDWR) == -1 && errno == ENOENT);
    ck_assert(!opendir("/dev/dri/by-path") && errno == ENOENT);

    rig.node = open("/dev/null", O_RDWR);
    ck_assert_int_eq(I915(GETPARAM, getparam, I915_PARAM_CHIPSET_ID), ENOTTY);
}

TEST(wrong_settings_stop)
{
    EXPECT_STOP("unknown device, 'pentium'", setenv("CRULLER_SIM_DEVICE", "pentium", true), rig_open(),
                rig_finish());
    EXPECT_STOP("CRULLER_SIM_FAULT is 'hang:x'", setenv("CRULLER_SIM_FAULT", "hang:x", true), rig_open());
}

TEST(arguments_are_checked)
{
    void *read_only = mmap(NULL, GEN_PAGE_BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct drm_i915_gem_userptr object = {(uintptr_t)read_only, GEN_PAGE_BYTES};

    rig_open();
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_USERPTR, &object), 0);
    ck_assert_int_eq(I915(GEM_SET_DOMAIN, gem_set_domain, object.handle, I915_GEM_DOMAIN_CPU), EFAULT);
    ck_assert_int_eq(I915(GEM_USERPTR, gem_userptr, (uintptr_t)rig.memory + 64, GEN_PAGE_BYTES), EINVAL);
    ck_assert_int_eq(I915(GEM_CREATE, gem_create, .size = 0), EINVAL);
    ck_assert_int_eq(I915(GEM_WAIT, gem_wait, .bo_handle = 99), ENOENT);
    ck_assert_int_eq(I915(GEM_MMAP_OFFSET, gem_mmap_offset, rig.handle, .flags = I915_MMAP_OFFSET_WB),
                     ENODEV);
    ck_assert_int_eq(I915(GEM_SET_TILING, gem_set_tiling, create_object(), I915_TILING_Y, 100), EINVAL);
    ck_assert_int_eq(I915(GEM_CONTEXT_DESTROY, gem_context_destroy, .ctx_id = 0), ENOENT);
    ck_assert_int_eq(I915(REG_READ, reg_read, GEN_REG_L3_CONTROL), EINVAL);
}

static int submit_with(uint32_t handle, uint64_t offset, uint64_t flags)
{
    struct drm_i915_gem_exec_object2 entries[] = {
        {handle, .offset = offset, .flags = EXEC_OBJECT_PINNED | flags}, rig_entry()};

    return rig_submit_entries(entries, ARRAY_SIZE(entries), 0);
}

TEST(submissions_are_checked)
{
    const uint64_t high = UINT64_C(1) << 47, wide = EXEC_OBJECT_SUPPORTS_48B_ADDRESS;

    rig_open();

    uint32_t other = create_object();
    ck_assert_int_eq(submit_with(99, 0, 0), ENOENT);
    ck_assert_int_eq(submit_with(rig.handle, 0, 0), EINVAL);
    ck_assert_int_eq(submit_with(other, 64, 0), EINVAL);
    ck_assert_int_eq(submit_with(other, RIG_ADDRESS + GEN_PAGE_BYTES, 0), ENOSPC);
    ck_assert_int_eq(submit_with(other, high, wide), EINVAL);
    ck_assert_int_eq(submit_with(other, -high, 0), EINVAL);
    ck_assert_int_eq(submit_with(other, -high, wide), 0);
    rig_wait();
}

TEST(a_mapping_and_a_batch_keep_a_closed_object)
{
    rig_open();

    struct drm_i915_gem_mmap_offset mapping = {create_object(), .flags = I915_MMAP_OFFSET_WB};
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_MMAP_OFFSET, &mapping), 0);

    uint32_t *data = mmap(NULL, GEN_PAGE_BYTES, PROT_READ, MAP_SHARED, rig.node, mapping.offset);
    store_mark(GEN_PAGE_BYTES + 4);
    ck_assert_int_eq(submit_with(mapping.handle, GEN_PAGE_BYTES, 0), 0);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){mapping.handle}), 0);
    rig_wait();
    expect_dwords(data, (uint32_t[]){0, MARK}, 2);
}

static void name_register(uint32_t *command, unsigned index)
{
    gen_set(command, GEN_MI_REGISTER, GEN_REG_GPR0 + index * sizeof(uint64_t));
}

static uint32_t alu(enum gen_alu_operation operation, unsigned target, unsigned source)
{
    return gen_pack(GEN_ALU_OPERATION, operation) | gen_pack(GEN_ALU_TARGET, target) |
           gen_pack(GEN_ALU_SOURCE, source);
}

TEST(commands_calculate_with_registers)
{
    const uint32_t add[] = {alu(GEN_ALU_LOAD, GEN_ALU_A, 0), alu(GEN_ALU_LOAD, GEN_ALU_B, 1),
                            alu(GEN_ALU_ADD, 0, 0), alu(GEN_ALU_STORE, 2, GEN_ALU_RESULT)};

    rig_open();
    store_mark(RIG_ADDRESS);

    uint32_t *command = rig_emit(MI_LOAD_REGISTER_MEM);
    name_register(command, 0);
    gen_set(command, GEN_MI_REGISTER_MEMORY, RIG_ADDRESS);
    command = rig_emit(MI_LOAD_REGISTER_REG);
    name_register(command, 0);
    gen_set(command, GEN_MI_TARGET_REGISTER, GEN_REG_GPR0 + sizeof(uint64_t));
    memcpy(rig_command(GEN_MI_MATH + ARRAY_SIZE(add) - 1, 1 + ARRAY_SIZE(add)) + 1, add, sizeof(add));
    command = rig_emit(MI_STORE_REGISTER_MEM);
    name_register(command, 2);
    gen_set(command, GEN_MI_REGISTER_MEMORY, RIG_ADDRESS + sizeof(uint32_t));
    rig_finish();
    EXPECT_DATA(0, MARK, 2 * MARK);
}

TEST(a_batch_runs_beside_the_application)
{
    rig_open();
    rig_spinning_walker();
    ck_assert_int_eq(submit_with(create_object(), 0, 0), 0);
    ck_assert_int_eq(I915(GEM_WAIT, gem_wait, rig.handle, .timeout_ns = 1000), ETIME);
    __atomic_store_n(rig.memory->data, 1, __ATOMIC_RELAXED);
    rig_wait();
}

static void *submit_often(__attribute__((unused)) void *argument)
{
    for (unsigned i = 0; i < 50; i++) {
        ck_assert_int_eq(submit_with(create_object(), 0, 0), 0);
        rig_wait();
    }
    return NULL;
}

TEST(threads_and_a_forked_child_can_submit)
{
    pthread_t threads[4];
    int status;

    rig_open();
    store_mark(RIG_ADDRESS);
    for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
        pthread_create(&threads[i], NULL, submit_often, NULL);
    for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
        pthread_join(threads[i], NULL);
    if (!fork()) {
        rig_open();
        store_mark(RIG_ADDRESS);
        rig_finish();
        _exit(rig.memory->data[0] != MARK);
    }
    ck_assert(wait(&status) > 0 && status == 0);
}

TEST(a_forked_child_cannot_use_its_parents_memory_but_can_close_it)
{
    int status;

    rig_open();
    rig_finish();

    struct drm_i915_gem_exec_object2 entry = rig_entry();
    if (!fork()) {
        int error = rig_submit_entries(&entry, 1, 0);

        _exit(error != EFAULT ||
              rig_ioctl(DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){.handle = rig.handle}));
    }
    ck_assert(wait(&status) > 0 && status == 0);
    ck_assert_int_eq(rig_submit_entries(&entry, 1, 0), ENOENT);
}

TEST(a_file_with_three_banned_contexts_gets_no_more)
{
    struct drm_i915_gem_context_create context = {0};

    setenv("CRULLER_SIM_FAULT", "hang", true);
    rig_open();
    rig_load((struct launch){"", .groups = 1});
    rig_walker((struct launch){"", .groups = 1});
    for (int i = 0; i < 3; i++) {
        struct drm_i915_gem_exec_object2 entry = rig_entry();

        ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CONTEXT_CREATE, &context), 0);
        ck_assert_int_eq(I915(GEM_CONTEXT_SETPARAM, gem_context_param, context.ctx_id,
                              .param = I915_CONTEXT_PARAM_RECOVERABLE),
                         0);
        ck_assert_int_eq(rig_submit_entries(&entry, 1, context.ctx_id), 0);
        rig_wait();
    }
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CONTEXT_CREATE, &context), EIO);
}

TEST(a_hang_bans_a_context_that_cannot_recover)
{
    struct drm_i915_gem_context_create context = {0};
    struct launch launch = {"", .groups = 3};

    setenv("CRULLER_SIM_FAULT", "hang-check:2", true);
    rig_open();
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CONTEXT_CREATE, &context), 0);
    ck_assert_int_eq(I915(GEM_CONTEXT_SETPARAM, gem_context_param, context.ctx_id,
                          .param = I915_CONTEXT_PARAM_RECOVERABLE),
                     0);
    rig_load(launch);
    rig_walker(launch);
    store_mark(RIG_ADDRESS);

    struct drm_i915_gem_exec_object2 entry = rig_entry();
    struct drm_i915_reset_stats stats = {context.ctx_id};
    ck_assert_int_eq(rig_submit_entries(&entry, 1, context.ctx_id), 0);
    rig_wait();
    EXPECT_DATA(0, 0);
    ck_assert(rig_ioctl(DRM_IOCTL_I915_GET_RESET_STATS, &stats) == 0 && stats.batch_active == 1);
    ck_assert_int_eq(rig_submit_entries(&entry, 1, context.ctx_id), EIO);
    rig_finish();
}

TEST(an_innocent_context_is_not_banned)
{
    struct launch launch = {""};
    struct drm_i915_reset_stats stats = {0};

    setenv("CRULLER_SIM_FAULT", "innocent-reset:1", true);
    rig_open();
    ck_assert_int_eq(I915(GEM_CONTEXT_SETPARAM, gem_context_param, .param = I915_CONTEXT_PARAM_RECOVERABLE),
                     0);
    rig_load(launch);
    rig_walker(launch);
    store_mark(RIG_ADDRESS);
    rig_finish();
    EXPECT_DATA(0, 0);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GET_RESET_STATS, &stats), 0);
    ck_assert(stats.batch_active == 0 && stats.batch_pending == 1);
    rig_finish();
}

TEST(a_fault_strikes_on_the_chosen_occasion)
{
    setenv("CRULLER_SIM_FAULT", "nomem-execbuf:2", true);
    rig_open();
    rig_finish();
    ck_assert_int_eq(submit_with(create_object(), 0, 0), ENOMEM);
    rig_finish();
}

TEST(another_vendor_can_come_first)
{
    setenv("CRULLER_SIM_FAULT", "other-vendor", true);
    rig.node = open("/dev/dri/renderD128", O_RDWR);
    expect_driver("amdgpu");
    rig.node = open("/dev/dri/renderD129", O_RDWR);
    expect_driver("i915");
}

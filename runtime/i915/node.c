#include "runtime/i915/node.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xf86drm.h>

#include "hw/checks.h"
#include "hw/commands.h"
#include "hw/formats.h"
#include "runtime/i915/forks.h"

enum { DRM_MAJOR_NUMBER = 226, FIRST_RENDER_MINOR = 128, RENDER_MINORS = 64 };

static uint32_t get_parameter(int fd, int name, uint32_t fallback)
{
    int value = 0;

    if (drmIoctl(fd, DRM_IOCTL_I915_GETPARAM, &(drm_i915_getparam_t){name, &value}) || value <= 0)
        return fallback;
    return value;
}

static void explain_open_failure(const char *path, int cause, struct text *out)
{
    char buffer[4096];
    struct stat status;
    struct group entry, *group = NULL;

    text_printf(out, "%s: %s", path, strerror_r(cause, buffer, sizeof(buffer)));
    if (cause == EACCES) {
        if (stat(path, &status) == 0)
            getgrgid_r(status.st_gid, &entry, buffer, sizeof(buffer), &group);

        const char *name = group ? group->gr_name : "render";
        text_printf(out, "; join the group '%s' (sudo usermod -aG %s $USER), then log in again", name, name);
    }
    text_printf(out, "\n");
}

static bool is_i915(const struct i915_node *node, struct text *passed_over)
{
    drmVersionPtr version = drmGetVersion(node->fd);
    const char *name = version && version->name ? version->name : "unknown";
    bool matches = strcmp(name, "i915") == 0;

    if (!matches)
        text_printf(passed_over, "%s: its kernel driver is %s, not i915\n", node->path, name);
    drmFreeVersion(version);
    return matches;
}

static unsigned count_bits(const uint8_t *mask, unsigned bytes)
{
    unsigned count = 0;

    for (unsigned i = 0; i < bytes; i++)
        count += __builtin_popcount(mask[i]);
    return count;
}

/* Only the kernel knows which units were fused off. Without its answer, the chip's row stands. */
static void read_topology(struct i915_node *node)
{
    enum { MAX_MASK_BYTES = 1024 };
    union {
        struct drm_i915_query_topology_info info;
        uint8_t bytes[sizeof(struct drm_i915_query_topology_info) + MAX_MASK_BYTES];
    } answer = {0};
    struct drm_i915_query_item item = {DRM_I915_QUERY_TOPOLOGY_INFO, sizeof(answer), 0, (uintptr_t)&answer};
    struct drm_i915_query query = {.num_items = 1, .items_ptr = (uintptr_t)&item};
    const struct drm_i915_query_topology_info *info = &answer.info;
    struct gen_device *chip = &node->fitted;
    unsigned total = 0, fewest = UINT8_MAX, slices = chip->slices;
    unsigned slice_count = 0, most_subslices = 0, most_eus = 0;

    node->eu_count = gen_device_eus(chip);
    node->slice_count = chip->slices;
    node->most_subslices = chip->subslices_per_slice;
    node->most_eus = chip->eus_per_subslice;
    if (drmIoctl(node->fd, DRM_IOCTL_I915_QUERY, &query) || item.length <= 0)
        return;
    for (unsigned slice = 0; slice < info->max_slices; slice++) {
        unsigned subslice_count = 0;

        for (unsigned subslice = 0; subslice < info->max_subslices; subslice++) {
            const uint8_t *subslices = &info->data[info->subslice_offset + slice * info->subslice_stride];
            unsigned place = slice * info->max_subslices + subslice;
            unsigned eus =
                count_bits(&info->data[info->eu_offset + place * info->eu_stride], info->eu_stride);

            if (!eus || !(info->data[0] >> slice & 1) || !(*subslices >> subslice & 1))
                continue;
            total += eus;
            fewest = MIN(fewest, eus);
            slices = MAX(slices, slice + 1);
            most_eus = MAX(most_eus, eus);
            subslice_count++;
        }
        most_subslices = MAX(most_subslices, subslice_count);
        if (subslice_count)
            slice_count++;
    }
    if (!total)
        return;

    node->eu_count = total;
    node->slice_count = slice_count;
    node->most_subslices = most_subslices;
    node->most_eus = most_eus;

    /* A work-group runs on one subslice, and may be given any of them. */
    chip->max_group_size =
        MIN(chip->max_group_size, 1U << log2_floor(fewest * chip->threads_per_eu * GEN_NARROWEST_SIMD));
    chip->scratch_slots = chip->scratch_slots / chip->slices * slices;
}

/* It depends on the machine's memory modules. i915 tells only of an object that is tiled. */
static bool ask_about_swizzling(struct i915_node *node)
{
    struct drm_i915_gem_create create = {.size = GEN_TILE_BYTES};

    if (drmIoctl(node->fd, DRM_IOCTL_I915_GEM_CREATE, &create))
        return false;

    struct drm_i915_gem_set_tiling tiling = {
        .handle = create.handle, .tiling_mode = I915_TILING_Y, .stride = gen_tile_width(GEN_TILED_Y)};
    int error = drmIoctl(node->fd, DRM_IOCTL_I915_GEM_SET_TILING, &tiling);
    drmCloseBufferHandle(node->fd, create.handle);
    node->swizzles_tiles = tiling.swizzle_mode == I915_BIT_6_SWIZZLE_9;
    return !error && tiling.tiling_mode == I915_TILING_Y;
}

static bool identify(struct i915_node *node, struct text *passed_over)
{
    uint32_t pci_id = get_parameter(node->fd, I915_PARAM_CHIPSET_ID, 0);
    const struct gen_device *chip = gen_device_by_pci_id(pci_id);
    struct drm_i915_gem_context_param space = {.param = I915_CONTEXT_PARAM_GTT_SIZE};

    if (!chip) {
        text_printf(passed_over, "%s: Cruller does not support the Intel GPU %#06x\n", node->path, pci_id);
        return false;
    }
    if (!get_parameter(node->fd, I915_PARAM_HAS_EXEC_SOFTPIN, 0) ||
        drmIoctl(node->fd, DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM, &space)) {
        text_printf(passed_over, "%s: this Linux kernel cannot pin memory at fixed GPU addresses\n",
                    node->path);
        return false;
    }
    if (chip->may_swizzle_tiles && !ask_about_swizzling(node)) {
        text_printf(passed_over, "%s: i915 does not tell how the GPU swizzles its tiles\n", node->path);
        return false;
    }

    node->fitted = *chip;
    node->fitted.timestamp_hz =
        get_parameter(node->fd, I915_PARAM_CS_TIMESTAMP_FREQUENCY, chip->timestamp_hz);
    node->chip = &node->fitted;
    node->addresses = &node->own_addresses;
    node->address_space_bytes = space.value;
    address_space_init(node->addresses,
                       chip->needs_relocations ? UINT64_C(1) << GEN_ADDRESS_BITS : space.value);
    node->can_preempt = get_parameter(node->fd, I915_PARAM_HAS_SCHEDULER, 0) & I915_SCHEDULER_CAP_PREEMPTION;
    node->check_register =
        secure_getenv(CHECK_VARIABLE) ? get_parameter(node->fd, CHECK_REGISTER_PARAMETER, 0) : 0;
    read_topology(node);
    return true;
}

/* Opening another vendor's node would wake its GPU. Without sysfs, as in a chroot, nothing is ruled out. */
static bool may_be_intels(const struct i915_node *node, int minor, struct text *passed_over)
{
    char path[PATH_MAX], text[sizeof("0x8086")] = "";

    snprintf(path, sizeof(path), "/sys/dev/char/%d:%d/device/vendor", DRM_MAJOR_NUMBER, minor);

    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return true;

    bool is_intels = read(fd, text, sizeof(text) - 1) <= 0 || strtoul(text, NULL, 16) == GEN_VENDOR_ID;
    close(fd);
    if (!is_intels)
        text_printf(passed_over, "%s: its GPU is of the vendor %s, not Intel's\n", node->path, text);
    return is_intels;
}

bool i915_open(struct i915_node *node, struct text *passed_over)
{
    node->was_denied = false;
    node->generation = fork_generation;
    for (int minor = FIRST_RENDER_MINOR; minor < FIRST_RENDER_MINOR + RENDER_MINORS; minor++) {
        snprintf(node->path, sizeof(node->path), DRM_RENDER_DEV_NAME, DRM_DIR_NAME, minor);
        if (!may_be_intels(node, minor, passed_over))
            continue;
        node->fd = open(node->path, O_RDWR | O_CLOEXEC);
        if (node->fd < 0) {
            node->was_denied |= errno == EACCES;
            if (errno != ENOENT)
                explain_open_failure(node->path, errno, passed_over);
        } else if (is_i915(node, passed_over) && identify(node, passed_over)) {
            return true;
        } else {
            close(node->fd);
        }
    }
    return false;
}

void i915_close(struct i915_node *node)
{
    address_space_destroy(&node->own_addresses);
    close(node->fd);
}

static pthread_mutex_t claim_lock = PTHREAD_MUTEX_INITIALIZER;
static struct i915_node *claimed;

/* While a child held the file, the parent's batches and pinned pages would outlive the parent. */
static void close_in_child(void)
{
    claim_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (claimed) {
        close(claimed->fd);
        claimed->fd = -1;
    }
    claimed = NULL;
}

INNER_FORK_HANDLERS static void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, close_in_child);
}

bool i915_claim(struct i915_node *node)
{
    pthread_mutex_lock(&claim_lock);
    if (node->generation != fork_generation)
        node->fd = open(node->path, O_RDWR | O_CLOEXEC);

    bool is_open = node->fd >= 0;
    if (is_open) {
        node->generation = fork_generation;
        claimed = node;
    }
    pthread_mutex_unlock(&claim_lock);
    return is_open;
}

/* Older kernels lack these parameters, and the driver works without them. */
static void turn_off(const struct i915_node *node, uint32_t context, uint64_t parameter)
{
    drmIoctl(node->fd, DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM,
             &(struct drm_i915_gem_context_param){.ctx_id = context, .param = parameter});
}

bool i915_context_create(const struct i915_node *node, uint32_t *context)
{
    struct drm_i915_gem_context_create_ext create = {0};

    if (drmIoctl(node->fd, DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT, &create))
        return false;
    *context = create.ctx_id;

    /* Later batches must not run on what a hung one left, nor any batch outlive its process. */
    turn_off(node, *context, I915_CONTEXT_PARAM_RECOVERABLE);
    turn_off(node, *context, I915_CONTEXT_PARAM_PERSISTENCE);
    return true;
}

void i915_context_destroy(const struct i915_node *node, uint32_t context)
{
    drmIoctl(node->fd, DRM_IOCTL_I915_GEM_CONTEXT_DESTROY,
             &(struct drm_i915_gem_context_destroy){.ctx_id = context});
}

bool i915_context_set_priority(const struct i915_node *node, uint32_t context, int priority)
{
    struct drm_i915_gem_context_param setting = {
        .ctx_id = context, .param = I915_CONTEXT_PARAM_PRIORITY, .value = priority};

    return drmIoctl(node->fd, DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, &setting) == 0;
}

enum i915_reset i915_context_was_reset(const struct i915_node *node, uint32_t context)
{
    struct drm_i915_reset_stats stats = {.ctx_id = context};

    drmIoctl(node->fd, DRM_IOCTL_I915_GET_RESET_STATS, &stats);
    if (stats.batch_active)
        return I915_RESET_GUILTY;
    return stats.batch_pending ? I915_RESET_INNOCENT : I915_NO_RESET;
}

int i915_execute(const struct i915_node *node, uint32_t context, struct drm_i915_gem_exec_object2 *objects,
                 uint32_t object_count, uint32_t batch_offset, uint32_t batch_bytes)
{
    struct drm_i915_gem_execbuffer2 execute = {
        .buffers_ptr = (uintptr_t)objects,
        .buffer_count = object_count,
        .batch_start_offset = batch_offset,
        .batch_len = batch_bytes,
        .flags = I915_EXEC_RENDER | (node->chip->needs_relocations ? 0 : I915_EXEC_NO_RELOC),
    };

    i915_execbuffer2_set_context_id(execute, context);
    return drmIoctl(node->fd, DRM_IOCTL_I915_GEM_EXECBUFFER2, &execute) ? errno : 0;
}

int i915_wait(const struct i915_node *node, uint32_t handle)
{
    struct drm_i915_gem_wait wait = {.bo_handle = handle, .timeout_ns = -1};

    return drmIoctl(node->fd, DRM_IOCTL_I915_GEM_WAIT, &wait) ? errno : 0;
}

bool i915_read_timestamp(const struct i915_node *node, uint64_t *ticks)
{
    struct drm_i915_reg_read read = {.offset = GEN_REG_TIMESTAMP | I915_REG_READ_8B_WA};
    bool succeeded = drmIoctl(node->fd, DRM_IOCTL_I915_REG_READ, &read) == 0;

    *ticks = read.val;
    return succeeded;
}

/* Buffer objects. One that the kernel allocates is shared anonymous memory, which mremap can map again. */
#include <errno.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "hw/formats.h"
#include "sim/node/node.h"

enum { HANDLE_SHIFT = 32 }; /* An mmap offset is the handle, shifted. */

static uint32_t add_object(struct node_file *file, struct gem_object description)
{
    struct gem_object *object = sim_alloc(sizeof(*object));

    *object = description;
    object->references = 1;
    object->process = node_process();
    return handles_add(&file->objects, object);
}

void gem_object_release(void *item)
{
    struct gem_object *object = item;

    if (--object->references)
        return;
    if (!object->is_user_memory)
        munmap(object->data, object->size);
    if (object->untiled)
        munmap(object->untiled, object->size);
    free(object);
}

void *gem_allocate_pages(uint64_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    return pages == MAP_FAILED ? NULL : pages;
}

int gem_create(struct node_file *file, struct drm_i915_gem_create *args)
{
    uint64_t size = align_up(args->size, GEN_PAGE_BYTES);

    if (!size)
        return EINVAL;
    if (size / GEN_PAGE_BYTES > INT32_MAX)
        return E2BIG;

    void *data = gem_allocate_pages(size);
    if (!data)
        return ENOMEM;
    args->size = size;
    args->handle = add_object(file, (struct gem_object){.data = data, .size = size});
    return 0;
}

static bool is_mapped(void *data, uint64_t size)
{
    return msync(data, size, MS_ASYNC) == 0;
}

/* The futex call ORs zero into the word, atomically, and reports a fault instead of raising it. */
static bool is_writable(void *word)
{
    uint32_t no_waiters = 0;

    return syscall(SYS_futex, &no_waiters, FUTEX_WAKE_OP_PRIVATE, 0, NULL, word,
                   FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_LT, 0)) >= 0;
}

/* Only the ends are tried for writing, so that untouched pages stay unallocated. */
int gem_pin_pages(const struct gem_object *object)
{
    if (!object->is_user_memory)
        return 0;
    if (object->process != node_process())
        return EFAULT;
    return is_mapped(object->data, object->size) && is_writable(object->data) &&
                   is_writable(object->data + object->size - GEN_PAGE_BYTES)
               ? 0
               : EFAULT;
}

int gem_userptr(struct node_file *file, struct drm_i915_gem_userptr *args)
{
    uint32_t refused = I915_USERPTR_READ_ONLY | I915_USERPTR_UNSYNCHRONIZED;
    struct gem_object object = {
        .data = (void *)args->user_ptr, .size = args->user_size, .is_user_memory = true};

    if (args->flags & ~(refused | I915_USERPTR_PROBE))
        return EINVAL;
    if (object.size / GEN_PAGE_BYTES > INT32_MAX)
        return E2BIG;
    if (!object.size || (args->user_ptr | object.size) % GEN_PAGE_BYTES)
        return EINVAL;
    if (args->flags & refused)
        return ENODEV;
    if (args->flags & I915_USERPTR_PROBE && !is_mapped(object.data, object.size))
        return EFAULT;
    if (fault_strikes(FAULT_NO_MEMORY_FOR_OBJECT))
        return ENOMEM;
    args->handle = add_object(file, object);
    return 0;
}

int gem_close(struct node_file *file, struct drm_gem_close *args)
{
    struct gem_object *object = handles_remove(&file->objects, args->handle);

    if (!object)
        return EINVAL;
    gem_object_release(object);
    return 0;
}

static bool holds(const struct gem_object *object, uint64_t offset, uint64_t size)
{
    return mapping_holds(&(struct mapping){.size = object->size}, offset, size);
}

int gem_mmap(struct node_file *file, struct drm_i915_gem_mmap *args)
{
    const struct gem_object *object = handles_get(&file->objects, args->handle);

    if (args->flags & ~I915_MMAP_WC)
        return EINVAL;
    if (!object)
        return ENOENT;
    if (object->is_user_memory)
        return ENXIO;
    if (!holds(object, args->offset, args->size))
        return EINVAL;

    void *address = mremap(object->data + args->offset, 0, args->size, MREMAP_MAYMOVE);
    if (address == MAP_FAILED)
        return errno;
    args->addr_ptr = (uintptr_t)address;
    return 0;
}

int gem_mmap_offset(struct node_file *file, struct drm_i915_gem_mmap_offset *args)
{
    struct gem_object *object = handles_get(&file->objects, args->handle);

    if (args->extensions || args->flags > I915_MMAP_OFFSET_FIXED)
        return EINVAL;
    if (!object)
        return ENOENT;
    if (object->is_user_memory || args->flags == I915_MMAP_OFFSET_FIXED)
        return ENODEV;
    object->maps_aperture = args->flags == I915_MMAP_OFFSET_GTT;
    object->has_mmap_offset = true;
    args->offset = (uint64_t)args->handle << HANDLE_SHIFT;
    return 0;
}

int node_mmap(struct node_file *file, void **address, size_t size, int protection, int flags, off_t offset)
{
    struct gem_object *object = handles_get(&file->objects, offset >> HANDLE_SHIFT);

    if (!object || !object->has_mmap_offset || offset & low_mask(HANDLE_SHIFT) || !holds(object, 0, size) ||
        !(flags & MAP_SHARED))
        return EINVAL;

    uint8_t *pages = object->maps_aperture && object->tiling ? aperture_open(object) : object->data;
    if (!pages)
        return ENOMEM;
    *address = mremap(pages, 0, size, MREMAP_MAYMOVE | (flags & MAP_FIXED ? MREMAP_FIXED : 0), *address);
    return *address == MAP_FAILED || mprotect(*address, size, protection) ? errno : 0;
}

/* The GPU takes tiling from the surface state, so only the aperture heeds this. */
int gem_set_tiling(struct node_file *file, struct drm_i915_gem_set_tiling *args)
{
    struct gem_object *object = handles_get(&file->objects, args->handle);
    unsigned tile_width = gen_tile_width(args->tiling_mode == I915_TILING_X ? GEN_TILED_X : GEN_TILED_Y);

    if (!object)
        return ENOENT;
    if (object->is_user_memory)
        return ENXIO;
    if (args->tiling_mode == I915_TILING_NONE)
        args->stride = 0;
    else if (args->tiling_mode > I915_TILING_LAST || !args->stride || args->stride % tile_width)
        return EINVAL;
    aperture_close(object);
    object->tiling = args->tiling_mode;
    object->stride = args->stride;
    args->swizzle_mode = I915_BIT_6_SWIZZLE_NONE;
    return 0;
}

int gem_get_tiling(struct node_file *file, struct drm_i915_gem_get_tiling *args)
{
    const struct gem_object *object = handles_get(&file->objects, args->handle);

    if (!object)
        return ENOENT;
    args->tiling_mode = object->tiling;
    args->swizzle_mode = args->phys_swizzle_mode = I915_BIT_6_SWIZZLE_NONE;
    return 0;
}

int gem_set_domain(struct node_file *file, struct drm_i915_gem_set_domain *args)
{
    struct gem_object *object = handles_get(&file->objects, args->handle);

    if (args->read_domains & ~(I915_GEM_DOMAIN_CPU | I915_GEM_DOMAIN_GTT | I915_GEM_DOMAIN_WC) ||
        (args->write_domain && args->write_domain != args->read_domains))
        return EINVAL;
    if (!args->read_domains)
        return 0;
    if (!object)
        return ENOENT;

    int error = gem_pin_pages(object);
    if (error)
        return error;

    object->references++;
    queue_wait(object->last_request, -1);
    if (object->untiled && args->read_domains == I915_GEM_DOMAIN_GTT)
        aperture_open(object);
    else
        aperture_close(object);
    gem_object_release(object);
    return 0;
}

/* As i915 does, this waits for the GPU. The object may be closed meanwhile. */
static int copy_bytes(struct node_file *file, const struct drm_i915_gem_pwrite *args, bool is_write)
{
    struct gem_object *object = handles_get(&file->objects, args->handle);
    void *bytes = (void *)args->data_ptr;

    if (!args->size)
        return 0;
    if (!bytes)
        return EFAULT;
    if (!object)
        return ENOENT;
    if (!holds(object, args->offset, args->size) || object->is_user_memory)
        return EINVAL;

    object->references++;
    queue_wait(object->last_request, -1);
    aperture_close(object);
    if (is_write)
        memcpy(object->data + args->offset, bytes, args->size);
    else
        memcpy(bytes, object->data + args->offset, args->size);
    gem_object_release(object);
    return 0;
}

int gem_pread(struct node_file *file, struct drm_i915_gem_pread *args)
{
    return copy_bytes(file, (struct drm_i915_gem_pwrite *)args, false);
}

int gem_pwrite(struct node_file *file, struct drm_i915_gem_pwrite *args)
{
    return copy_bytes(file, args, true);
}

/* It flushes only what is being displayed. */
int gem_finish_writes(struct node_file *file, struct drm_i915_gem_sw_finish *args)
{
    return handles_get(&file->objects, args->handle) ? 0 : ENOENT;
}

/* Memory is never short, so nothing is purged. */
int gem_advise(struct node_file *file, struct drm_i915_gem_madvise *args)
{
    if (args->madv != I915_MADV_WILLNEED && args->madv != I915_MADV_DONTNEED)
        return EINVAL;
    if (!handles_get(&file->objects, args->handle))
        return ENOENT;
    args->retained = true;
    return 0;
}

/* All memory is coherent here. */
int gem_set_caching(struct node_file *file, struct drm_i915_gem_caching *args)
{
    const struct gem_object *object = handles_get(&file->objects, args->handle);

    if (args->caching > I915_CACHING_DISPLAY)
        return EINVAL;
    if (!object)
        return ENOENT;
    return object->is_user_memory && args->caching != I915_CACHING_CACHED ? ENXIO : 0;
}

int gem_wait(struct node_file *file, struct drm_i915_gem_wait *args)
{
    const struct gem_object *object = handles_get(&file->objects, args->bo_handle);
    uint64_t start = sim_nanoseconds();

    if (args->flags)
        return EINVAL;
    if (!object)
        return ENOENT;

    bool is_idle = queue_wait(object->last_request, args->timeout_ns);
    if (args->timeout_ns > 0)
        args->timeout_ns -= MIN((uint64_t)args->timeout_ns, sim_nanoseconds() - start);
    return is_idle ? 0 : ETIME;
}

int gem_busy(struct node_file *file, struct drm_i915_gem_busy *args)
{
    enum { READ_BY_RENDER_ENGINE = 0x10000 << I915_ENGINE_CLASS_RENDER };
    const struct gem_object *object = handles_get(&file->objects, args->handle);

    if (!object)
        return ENOENT;
    args->busy = queue_wait(object->last_request, 0) ? 0 : READ_BY_RENDER_ENGINE;
    return 0;
}

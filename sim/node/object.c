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

/* An mmap offset is the handle, and below it the type of the mapping. */
enum { HANDLE_SHIFT = 32, TYPE_SHIFT = 28 };

enum { MAX_FENCE_STRIDE = 256 << 10 };

uint32_t gem_add_handle(struct node_file *file, struct gem_object *object)
{
    object->handles++;
    return handles_add(&file->objects, gem_object_hold(object));
}

static uint32_t add_object(struct node_file *file, struct gem_object description)
{
    static uint32_t last_serial;
    struct gem_object *object = sim_alloc(sizeof(*object));
    bool is_cached = description.is_user_memory || sim_options()->device->has_llc;

    *object = description;
    object->serial = ++last_serial;
    object->creator = file->client.number;
    object->process = node_process();
    object->caching = is_cached ? I915_CACHING_CACHED : I915_CACHING_NONE;
    return gem_add_handle(file, object);
}

void gem_object_release(struct gem_object *object)
{
    if (--object->references)
        return;
    if (!object->is_user_memory)
        munmap(object->data, object->size);
    views_free(object);
    dma_buf_end_access(object);
    sharing_free(&object->sharing);
    fence_clear(&object->writers);
    fence_clear(&object->users);
    free(object);
}

void gem_handle_release(void *object)
{
    struct gem_object *released = object;

    released->handles--;
    gem_object_release(released);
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

/* The futex call ORs zero into the dword, atomically, and reports a fault instead of raising it. */
static bool is_writable(void *dword)
{
    uint32_t no_waiters = 0;

    return syscall(SYS_futex, &no_waiters, FUTEX_WAKE_OP_PRIVATE, 0, NULL, dword,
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
    gem_handle_release(object);
    return 0;
}

int gem_mmap(struct node_file *file, struct drm_i915_gem_mmap *args)
{
    struct gem_object *object = handles_get(&file->objects, args->handle);

    if (args->flags & ~I915_MMAP_WC)
        return EINVAL;
    if (!object)
        return ENOENT;
    if (object->is_user_memory || object->is_foreign)
        return ENXIO;
    if (!gem_object_holds(object, args->offset, args->size))
        return EINVAL;

    uint8_t *pages = args->flags & I915_MMAP_WC ? object->data : host_cache_open(object, file->client);
    if (!pages)
        return ENOMEM;

    void *address = mremap(pages + args->offset, 0, args->size, MREMAP_MAYMOVE);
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
    if (object->is_foreign && args->flags != I915_MMAP_OFFSET_GTT)
        return ENODEV;
    object->has_mmap_offset = true;
    args->offset = (uint64_t)args->handle << HANDLE_SHIFT | args->flags << TYPE_SHIFT;
    return 0;
}

int gem_map_pages(void *pages, struct map_request *request)
{
    int flags = MREMAP_MAYMOVE | (request->flags & MAP_FIXED ? MREMAP_FIXED : 0);

    request->address = mremap(pages, 0, request->size, flags, request->address);
    if (request->address == MAP_FAILED || mprotect(request->address, request->size, request->protection))
        return errno;
    return 0;
}

int node_mmap(struct node_file *file, struct map_request *request)
{
    struct gem_object *object = handles_get(&file->objects, request->offset >> HANDLE_SHIFT);

    if (!object || !object->has_mmap_offset || request->offset & low_mask(TYPE_SHIFT) ||
        !gem_object_holds(object, 0, request->size) || !(request->flags & MAP_SHARED))
        return EINVAL;
    aperture_merge(object);

    unsigned type = (uint32_t)request->offset >> TYPE_SHIFT;
    uint8_t *pages = object->data;
    if (type == I915_MMAP_OFFSET_GTT && object->tiling)
        pages = aperture_open(object);
    else if (type == I915_MMAP_OFFSET_WB)
        pages = host_cache_open(object, file->client);
    return pages ? gem_map_pages(pages, request) : ENOMEM;
}

static uint32_t swizzle_mode(const struct gem_object *object)
{
    if (!sim_options()->swizzles_tiles || gem_tiling(object) == GEN_LINEAR)
        return I915_BIT_6_SWIZZLE_NONE;
    return gem_tiling(object) == GEN_TILED_X ? I915_BIT_6_SWIZZLE_9_10 : I915_BIT_6_SWIZZLE_9;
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
    else if (args->tiling_mode > I915_TILING_LAST || !args->stride || args->stride % tile_width ||
             args->stride > MAX_FENCE_STRIDE)
        return EINVAL;
    aperture_merge(object);
    object->tiling = args->tiling_mode;
    object->stride = args->stride;
    aperture_merge(object);
    args->swizzle_mode = swizzle_mode(object);
    return 0;
}

int gem_get_tiling(struct node_file *file, struct drm_i915_gem_get_tiling *args)
{
    const struct gem_object *object = handles_get(&file->objects, args->handle);

    if (!object)
        return ENOENT;
    args->tiling_mode = object->tiling;
    args->swizzle_mode = args->phys_swizzle_mode = swizzle_mode(object);
    return 0;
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
    struct gem_object *object = handles_get(&file->objects, args->handle);

    if (args->caching > I915_CACHING_DISPLAY)
        return EINVAL;
    if (!object)
        return ENOENT;
    if (object->is_user_memory && args->caching != I915_CACHING_CACHED)
        return ENXIO;
    object->caching = args->caching == I915_CACHING_CACHED ? I915_CACHING_CACHED : I915_CACHING_NONE;
    return 0;
}

int gem_get_caching(struct node_file *file, struct drm_i915_gem_caching *args)
{
    const struct gem_object *object = handles_get(&file->objects, args->handle);

    if (!object)
        return ENOENT;
    args->caching = object->caching;
    return 0;
}

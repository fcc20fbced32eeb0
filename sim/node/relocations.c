/* Placing the objects that a driver has not pinned, and patching their addresses into the objects that refer
 * to them. An object stays where it last was if it can, and otherwise takes the lowest gap.
 *
 * Where all processes share one address space, i915 may evict an idle object at any time. So there every idle
 * object moves at each submission, to the next gap of a sweep through the space, and a missing relocation
 * shows. The timing model's caches go by addresses, so under it nothing moves. */
#include <errno.h>
#include <string.h>

#include "sim/node/node.h"

enum {
    LOWEST_ADDRESS = 256 << 10, /* i915 keeps a batch above this. */
    FIRST_SWEPT_ADDRESS = 3 << 29,
    GPU_DOMAINS = I915_GEM_DOMAIN_RENDER | I915_GEM_DOMAIN_SAMPLER | I915_GEM_DOMAIN_COMMAND |
                  I915_GEM_DOMAIN_INSTRUCTION | I915_GEM_DOMAIN_VERTEX,
};

struct submission {
    struct drm_i915_gem_exec_object2 *entries;
    struct listed_object *objects;
    struct mapping *mappings;
    uint32_t count;
    bool has_indices; /* Relocations name their targets by index, not by handle. */
};

static uint64_t canonical(uint64_t address)
{
    return sign_extend(address, GEN_ADDRESS_BITS);
}

static bool is_pinned(const struct submission *s, uint32_t index)
{
    return s->entries[index].flags & EXEC_OBJECT_PINNED;
}

/* An object with its place already, which this one would overlap at the address. */
static const struct mapping *find_obstacle(const struct submission *s, uint32_t index, uint64_t address)
{
    uint64_t end = address + s->mappings[index].size;

    for (uint32_t i = 0; i < s->count; i++) {
        const struct mapping *other = &s->mappings[i];

        if ((i < index || is_pinned(s, i)) && other->address < end && address < other->address + other->size)
            return other;
    }
    return NULL;
}

static uint64_t find_gap(const struct submission *s, uint32_t index, uint64_t from, uint64_t alignment)
{
    uint64_t address = align_up(from, alignment);

    for (const struct mapping *obstacle; (obstacle = find_obstacle(s, index, address));)
        address = align_up(obstacle->address + obstacle->size, alignment);
    return address;
}

static bool evicts_idle_objects(void)
{
    return sim_options()->device->needs_relocations && !sim_options()->is_timed;
}

static bool may_stay(const struct submission *s, uint32_t index, uint64_t alignment)
{
    const struct gem_object *object = s->objects[index].object;

    if (evicts_idle_objects() && fence_is_signalled(&object->users))
        return false;
    return object->address && object->address % alignment == 0 &&
           object->address + object->size <= address_limit(&s->entries[index]) &&
           !find_obstacle(s, index, object->address);
}

/* Without `sweeps` it takes the lowest gap. */
static bool place(const struct submission *s, uint32_t index, bool sweeps)
{
    static uint64_t sweep = FIRST_SWEPT_ADDRESS;
    uint64_t alignment = MAX(s->entries[index].alignment, GEN_PAGE_BYTES);
    uint64_t limit = address_limit(&s->entries[index]), size = s->mappings[index].size;
    uint64_t address = s->objects[index].object->address;

    if (!may_stay(s, index, alignment)) {
        address = sweeps ? find_gap(s, index, sweep, alignment) : limit;
        if (address + size > limit)
            address = find_gap(s, index, LOWEST_ADDRESS, alignment);
        sweep = address + size;
    }
    s->objects[index].object->address = s->mappings[index].address = address;
    return address + size <= limit;
}

static bool place_all(const struct submission *s, bool sweeps)
{
    for (uint32_t i = 0; i < s->count; i++)
        if (!is_pinned(s, i) && !place(s, i, sweeps))
            return false;
    return true;
}

/* If the gaps are too small, i915 evicts everything and tries again. */
static int place_objects(const struct submission *s)
{
    if (place_all(s, evicts_idle_objects()))
        return 0;
    for (uint32_t i = 0; i < s->count; i++)
        s->objects[i].object->address = 0;
    return place_all(s, false) ? 0 : ENOSPC;
}

static const struct mapping *find_target(const struct submission *s, uint32_t handle)
{
    if (s->has_indices)
        return handle < s->count ? &s->mappings[handle] : NULL;
    for (uint32_t i = 0; i < s->count; i++)
        if (s->entries[i].handle == handle)
            return &s->mappings[i];
    return NULL;
}

static int relocate(const struct submission *s, const struct gem_object *object,
                    struct drm_i915_gem_relocation_entry *relocation)
{
    const struct mapping *target = find_target(s, relocation->target_handle);
    uint32_t written = relocation->write_domain;

    if (!target)
        return ENOENT;
    if ((written && !is_pow2(written)) || (written | relocation->read_domains) & ~GPU_DOMAINS)
        return EINVAL;
    if (written)
        s->objects[target - s->mappings].is_written = true;
    if (relocation->presumed_offset == canonical(target->address))
        return 0;

    uint64_t value = canonical(target->address + (int32_t)relocation->delta);
    size_t size = sim_options()->device->has_gen7_layouts ? sizeof(uint32_t) : sizeof(uint64_t);
    if (relocation->offset > object->size - size || relocation->offset % sizeof(uint32_t))
        return EINVAL;
    queue_wait(&object->users, -1);
    memcpy(object->data + relocation->offset, &value, size);
    relocation->presumed_offset = canonical(target->address);
    return 0;
}

static int relocate_object(const struct submission *s, uint32_t index)
{
    const struct drm_i915_gem_exec_object2 *entry = &s->entries[index];
    struct drm_i915_gem_relocation_entry *relocations = (void *)entry->relocs_ptr;
    int error = entry->relocation_count && !relocations ? EFAULT : 0;

    for (uint32_t i = 0; !error && i < entry->relocation_count; i++)
        error = relocate(s, s->objects[index].object, &relocations[i]);
    return error;
}

int relocate_objects(struct request *request, const struct drm_i915_gem_execbuffer2 *args)
{
    const struct submission s = {
        .entries = (void *)args->buffers_ptr,
        .objects = request->objects,
        .mappings = request->batch.memory.mappings,
        .count = args->buffer_count,
        .has_indices = args->flags & I915_EXEC_HANDLE_LUT,
    };
    bool needs_relocation = !(args->flags & I915_EXEC_NO_RELOC);
    int error = place_objects(&s);

    for (uint32_t i = 0; !error && i < s.count; i++) {
        needs_relocation |= s.entries[i].offset != canonical(s.mappings[i].address);
        s.entries[i].offset = canonical(s.mappings[i].address);
    }
    for (uint32_t i = 0; !error && needs_relocation && i < s.count; i++)
        error = relocate_object(&s, i);
    return error;
}

/* Placing the objects that a driver has not pinned, and patching their addresses into the objects that refer
 * to them. An object stays where it last was if it can, and otherwise takes the lowest gap. */
#include <errno.h>
#include <string.h>

#include "sim/node/node.h"

enum {
    LOWEST_ADDRESS = 256 << 10, /* i915 keeps a batch above this. */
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

static int place(const struct submission *s, uint32_t index)
{
    uint64_t alignment = MAX(s->entries[index].alignment, GEN_PAGE_BYTES);
    uint64_t limit = address_limit(&s->entries[index]), size = s->mappings[index].size;
    uint64_t address = s->objects[index].object->address;

    if (!address || address % alignment || address + size > limit || find_obstacle(s, index, address))
        address = align_up(LOWEST_ADDRESS, alignment);
    for (const struct mapping *obstacle; (obstacle = find_obstacle(s, index, address));)
        address = align_up(obstacle->address + obstacle->size, alignment);
    if (address + size > limit)
        return ENOSPC;
    s->objects[index].object->address = s->mappings[index].address = address;
    return 0;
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
    if (relocation->offset > object->size - sizeof(value) || relocation->offset % sizeof(uint32_t))
        return EINVAL;
    queue_wait(&object->users, -1);
    memcpy(object->data + relocation->offset, &value, sizeof(value));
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
    int error = 0;

    for (uint32_t i = 0; !error && i < s.count; i++) {
        if (is_pinned(&s, i))
            continue;
        error = place(&s, i);
        needs_relocation |= s.entries[i].offset != canonical(s.mappings[i].address);
        s.entries[i].offset = canonical(s.mappings[i].address);
    }
    for (uint32_t i = 0; !error && needs_relocation && i < s.count; i++)
        error = relocate_object(&s, i);
    return error;
}

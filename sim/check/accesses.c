/* Judges an access by its bounds, its permission and whether the memory has a value. */
#include "sim/check/state.h"

enum memory_kind { GLOBAL, LOCAL, PRIVATE };

static enum memory_kind memory_of(uint64_t address)
{
    uint64_t tag = address & TAG_MASK;

    return tag == LOCAL_POINTER_TAG ? LOCAL : tag == PRIVATE_POINTER_TAG ? PRIVATE : GLOBAL;
}

static void extend(struct set_bytes *bytes, uint32_t size)
{
    if (size > bytes->capacity) {
        bytes->capacity = 2 * size;
        bytes->is_set = sim_realloc(bytes->is_set, bytes->capacity);
    }
    memset(bytes->is_set + bytes->size, 0, size - bytes->size);
    bytes->size = size;
}

static inline uint8_t *flags_at(struct set_bytes *bytes, uint32_t offset, uint32_t size)
{
    if (offset + size > bytes->size)
        extend(bytes, offset + size);
    return bytes->is_set + offset;
}

void check_declaration(struct visit *v, const struct check_site *site)
{
    struct region **region = &v->launch->sites[v->site].region;
    uint64_t address = v->item->event.address;

    if (!*region) {
        *region = sim_alloc(sizeof(**region));
        **region = (struct region){.address = address,
                                   .size = site->size,
                                   .name = table_text(v->launch->table, v->site),
                                   .is_read_only = site->kind == CHECK_DECLARE_CONSTANT,
                                   .next = v->launch->regions,
                                   .whole = *region};
        v->launch->regions = *region;
    }
    if (memory_of(address) == PRIVATE && site->size)
        memset(flags_at(&v->item->private_memory, address, site->size), false, site->size);
}

static inline bool holds(const struct region *region, uint64_t address, uint64_t size)
{
    return mapping_holds(&(struct mapping){.address = region->address, .size = region->size}, address, size);
}

/* How likely it is that a pointer was derived from the region; 0 if it cannot have been. One that is at the
 * end of a buffer may instead be at the start of memory that is no argument. */
static unsigned likelihood(const struct visit *v, const struct region *region)
{
    const struct memory *memory = v->dispatch->memory;
    uint64_t base = v->item->event.base;

    if (!region->size || !holds(region, base, 0))
        return 0;
    if (holds(region, v->place.address, v->place.size))
        return 3 + !region->is_read_only + !region->is_write_only;
    if (holds(region, base, 1))
        return 2;
    return base & TAG_MASK ||
           (region->is_argument &&
            (!memory_find(memory, base) || memory_find(memory, base) == memory_find(memory, base - 1)));
}

static struct region *find_region(const struct visit *v)
{
    struct region *best = NULL;
    unsigned most = 0;

    for (struct region *region = v->launch->regions; region; region = region->next) {
        unsigned score = likelihood(v, region);

        if (score > most) {
            most = score;
            best = region;
        }
    }
    for (struct region *region = v->launch->regions; region && !best; region = region->next)
        if (holds(region, v->place.address, v->place.size))
            best = region;
    return best;
}

/* Only global memory can be outside all regions: that which the kernel reaches through pointers in memory. */
static inline bool is_in_bounds(const struct visit *v)
{
    if (v->place.region)
        return holds(v->place.region, v->place.address, v->place.size);

    const struct mapping *mapping = memory_find(v->dispatch->memory, v->place.address);
    return mapping && mapping_holds(mapping, v->place.address, v->place.size);
}

static void report_bounds(const struct visit *v)
{
    static const char *const complaints[2][3] = {
        {"out-of-bounds read of global memory", "out-of-bounds read of local memory",
         "out-of-bounds read of private memory"},
        {"out-of-bounds write to global memory", "out-of-bounds write to local memory",
         "out-of-bounds write to private memory"},
    };
    enum memory_kind memory = memory_of(v->place.region ? v->place.region->address : v->item->event.base);

    report_fault(v, FAULT_BOUNDS, complaints[kind_writes(v->kind)][memory], NULL);
}

static struct unset_read *find_unset_read(const struct checked_item *item, uint32_t site)
{
    for (uint32_t i = 0; i < item->unset_read_count; i++)
        if (item->unset_reads[i].site == site)
            return &item->unset_reads[i];
    return NULL;
}

static void note_unset_read(const struct visit *v, struct place place)
{
    struct checked_item *item = v->item;
    struct unset_read *read = find_unset_read(item, v->site);

    if (!read) {
        item->unset_reads = sim_realloc(item->unset_reads, (item->unset_read_count + 1) * sizeof(*read));
        read = &item->unset_reads[item->unset_read_count++];
    }
    *read = (struct unset_read){v->site, place};
}

static void report_use(const struct visit *v, uint32_t read_site)
{
    const struct unset_read *read = find_unset_read(v->item, read_site);
    struct visit use = *v;

    if (!read)
        return;
    use.place = read->place;
    report_fault(&use, FAULT_UNINITIALISED,
                 memory_of(read->place.address) == LOCAL ? "use of uninitialised local memory"
                                                         : "use of uninitialised private memory",
                 &(struct deed){"read it", v->group->number, v->item_index, read_site});
}

void check_use(struct visit *v)
{
    if (v->item->event.value)
        report_use(v, v->item->event.value);
}

/* What is partly set counts as set: the rest may be padding, or be masked off. */
static inline bool is_unset(const uint8_t *flags, uint32_t size)
{
    return !*flags && !memchr(flags, true, size);
}

/* The place is `count` lanes of the value, from `first`. */
static inline void follow_values(const struct visit *v, struct set_bytes *memory, unsigned first,
                                 unsigned count)
{
    struct checked_item *item = v->item;
    uint32_t size = v->place.size, lane_size = count == 1 ? size : size / count;
    uint8_t *flags = flags_at(memory, v->place.address, size);

    if (v->kind == CHECK_COPY_TO) {
        memset(flags, true, size);
        if (item->copied.size)
            memcpy(flags, item->copied.is_set, MIN(size, item->copied.size));
        return;
    }
    if (v->kind == CHECK_COPY_FROM)
        memcpy(flags_at(&item->copied, 0, size), flags, size);
    for (unsigned i = 0; i < count; i++, flags += lane_size) {
        if (v->kind != CHECK_WRITE && is_unset(flags, lane_size)) {
            if (!item->answer)
                note_unset_read(v,
                                (struct place){v->place.address + i * lane_size, lane_size, v->place.region});
            item->answer |= 1u << (first + i);
        }
        if (v->kind == CHECK_WRITE || v->kind == CHECK_EXCHANGE)
            memset(flags, !(item->event.unset >> (first + i) & 1), lane_size);
    }
}

static inline void check_global(const struct visit *v, struct region *region)
{
    const struct set_bytes *copied = &v->item->copied;

    /* The two sites of a copy are neighbours. */
    if (v->kind == CHECK_COPY_TO && copied->size && is_unset(copied->is_set, copied->size))
        report_use(v, v->site - 1);
    if (region->is_read_only && kind_writes(v->kind))
        report_fault(v, FAULT_PERMISSION, "write to a read-only buffer", NULL);
    if (region->is_write_only && !kind_writes(v->kind))
        report_fault(v, FAULT_PERMISSION, "read of a write-only buffer", NULL);

    struct region *whole = region->whole;
    if (region->is_read_only && whole->is_read_only)
        return;
    if (!whole->shadow.pages)
        whole->shadow = shadow_new(whole->size);
    check_sharing(v, &whole->shadow, v->place.address - whole->address);
}

static inline void check_lanes(struct visit *v, const struct check_site *site, unsigned first, unsigned count)
{
    const struct check_event *event = &v->item->event;
    uint32_t lane_size = site->size + event->size;

    v->place = (struct place){event->address + first * lane_size, count * lane_size,
                              v->launch->sites[v->site].region};
    if (!v->place.size)
        return;
    if (!site->region)
        v->place.region = find_region(v);
    else if (!v->place.region)
        v->place.region = v->launch->sites[v->site].region =
            site->region & CHECK_ARGUMENT ? &v->launch->arguments[site->region - CHECK_ARGUMENT]
                                          : v->launch->sites[site->region].region;
    if (!is_in_bounds(v))
        return report_bounds(v);

    if (memory_of(v->place.address) == PRIVATE) {
        follow_values(v, &v->item->private_memory, first, count);
    } else if (memory_of(v->place.address) == LOCAL) {
        follow_values(v, &v->group->local_memory, first, count);
        check_sharing(v, &v->group->local_shadow, v->place.address - LOCAL_POINTER_TAG);
    } else if (v->place.region) {
        check_global(v, v->place.region);
    }
}

void check_access(struct visit *v, const struct check_site *site)
{
    bool is_whole = site->used_lanes == (1u << site->lanes) - 1;

    v->item->answer = 0;
    if (v->kind == CHECK_COPY_FROM)
        v->item->copied.size = 0;
    if (kind_is_atomic(v->kind))
        note_atomic(v);
    eu_foreach_lane (lane, is_whole ? 1 : site->used_lanes)
        check_lanes(v, site, lane, is_whole ? site->lanes : 1);
}

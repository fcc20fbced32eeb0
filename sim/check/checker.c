#include <stdlib.h>

#include "sim/check/state.h"

#define OFFSET_MASK (CHECK_LOCAL_TAG - 1)

enum {
    MAX_PRIVATE_BYTES = GEN_MAX_SCRATCH_BYTES,
    EVENT_WORDS = sizeof(struct check_event) / sizeof(uint32_t)
};

/* One event of one work-item. */
struct visit {
    struct eu_thread *thread;
    struct checked_launch *launch;
    struct checked_group *group;
    struct checked_item *item;
    const struct check_event *event;
    enum check_kind kind;
    struct region *region, variable;
};

/* Groups share the launch's state if one is started on another core because it is stuck. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void checker_begin_launch(struct streamer_state *state, const struct check_launch *description)
{
    struct checked_launch *launch = state->checked_launch;

    if (launch) {
        for (uint32_t i = 0; i < launch->description->argument_count; i++)
            shadow_free(&launch->regions[i].shadow);
        free(launch->description);
        free(launch->regions);
        free(launch->group_ids);
        free(launch->is_reported);
        free(launch);
    }
    state->checked_launch = launch = description ? sim_alloc(sizeof(*launch)) : NULL;
    if (!description)
        return;

    size_t size = check_launch_bytes(description->argument_count);
    launch->description = memcpy(sim_alloc(size), description, size);
    launch->regions = sim_alloc(description->argument_count * sizeof(struct region));
    for (uint32_t i = 0; i < description->argument_count; i++) {
        const struct check_argument *argument = &launch->description->arguments[i];

        launch->regions[i] =
            (struct region){.address = argument->address, .size = argument->size, .argument = argument};
    }
}

const struct check_note *checker_note(const struct checked_launch *launch, uint32_t offset)
{
    if (offset + sizeof(struct check_note) >= launch->table_bytes || offset % sizeof(struct check_note))
        sim_stop("a checked kernel names a note that its table does not have");
    return (const struct check_note *)(launch->table + offset);
}

static void report(const struct visit *v, enum check_fault fault, const char *what,
                   const struct toucher *other, const char *deed)
{
    checker_report(&(struct finding){fault, v->thread->group, v->item - v->group->items, v->event->site, what,
                                     fault == FAULT_DIVERGENCE ? NULL : v->event, v->region, other, deed});
}

static bool writes(const struct visit *v)
{
    return v->kind == CHECK_WRITE || v->kind == CHECK_ATOMIC || v->kind == CHECK_UPDATE;
}

/* Of arguments that overlap, the one that starts at the base is meant, or else the one that allows most. */
static struct region *find_region(struct visit *v)
{
    const struct check_event *e = v->event;
    struct region *best = NULL, *regions = v->launch->regions;

    if (e->variable) {
        const struct check_note *note = checker_note(v->launch, e->variable);

        v->variable = (struct region){.address = e->base, .size = note->number, .name = note->text};
        return &v->variable;
    }
    for (struct region *r = regions; r < regions + v->launch->description->argument_count; r++) {
        if (r->address != e->base && e->base - r->address >= r->size)
            continue;
        if (!best || (r->address == e->base) > (best->address == e->base) ||
            (r->address == best->address && r->size > best->size))
            best = r;
    }
    return best;
}

static bool is_in_bounds(const struct visit *v)
{
    const struct check_event *e = v->event;
    const struct dispatch *d = v->thread->group->dispatch;
    struct mapping bounds = {.address = e->address & ~OFFSET_MASK};

    if (v->region) {
        bounds = (struct mapping){.address = v->region->address, .size = v->region->size};
    } else if (bounds.address) {
        bounds.size = bounds.address == CHECK_LOCAL_TAG     ? d->local_memory_bytes
                      : bounds.address == CHECK_PRIVATE_TAG ? MAX_PRIVATE_BYTES
                                                            : 0;
    } else {
        const struct mapping *mapping = memory_find(d->memory, e->address);

        bounds = mapping ? *mapping : bounds;
    }
    return mapping_holds(&bounds, e->address, e->size);
}

static void check_private(const struct visit *v, uint32_t offset, uint32_t size)
{
    struct checked_item *item = v->item;

    if (offset + size > item->private_bytes) {
        item->is_written = sim_realloc(item->is_written, offset + size);
        memset(item->is_written + item->private_bytes, 0, offset + size - item->private_bytes);
        item->private_bytes = offset + size;
    }
    if (writes(v) || v->kind == CHECK_LEND)
        memset(item->is_written + offset, true, size);
    else if (v->kind == CHECK_READ && !memchr(item->is_written + offset, true, size))
        report(v, FAULT_UNINITIALISED, "read of uninitialised private memory", NULL, NULL);
}

/* Nothing orders two groups. Within one a barrier does, and within a sub-group a fence. */
static bool is_concurrent(const struct toucher *earlier, const struct toucher *now, bool is_local)
{
    if (earlier->group != now->group)
        return earlier->group && !is_local;
    return earlier->item != now->item && earlier->barriers == now->barriers &&
           (earlier->thread != now->thread || earlier->fences == now->fences);
}

/* Writes of one value do no harm to each other. */
static void check_cell(const struct visit *v, struct cell *cell, const struct toucher *now, bool is_local)
{
    const struct toucher *writer = &cell->writer;
    bool is_harmless =
        now->is_atomic ? writer->is_atomic : writes(v) && !writer->is_atomic && writer->value == now->value;

    if (!is_harmless && is_concurrent(writer, now, is_local))
        report(v, FAULT_RACE,
               writes(v) ? "data race between two writes" : "data race between a read and a write", writer,
               "wrote it");
    if (!writes(v)) {
        if (is_concurrent(&cell->readers[0], now, is_local))
            cell->readers[1] = *now;
        else
            cell->readers[0] = *now;
        return;
    }
    for (const struct toucher *reader = cell->readers; reader < cell->readers + ARRAY_SIZE(cell->readers);
         reader++)
        if (is_concurrent(reader, now, is_local))
            report(v, FAULT_RACE, "data race between a write and a read", reader, "read it");
    if (!is_harmless || !is_concurrent(writer, now, is_local))
        cell->writer = *now;
}

static void check_shared(const struct visit *v, struct shadow *shadow, uint64_t offset, uint32_t size,
                         bool is_local)
{
    const struct checked_item *item = v->item;
    const struct toucher now = {
        .group = item->group,
        .barriers = is_local ? item->local_barriers : item->global_barriers,
        .fences = item->fences,
        .site = v->event->site,
        .value = v->event->value,
        .item = item - v->group->items,
        .thread = v->thread->index,
        .is_atomic = v->kind == CHECK_ATOMIC || v->kind == CHECK_UPDATE,
    };
    bool is_written = false;

    for (uint32_t done = 0, step; done < size; done += step) {
        step = size - done;

        struct cell *cell = shadow_at(shadow, offset + done, &step);
        is_written |= cell->writer.group == now.group;
        if (v->kind != CHECK_LEND)
            check_cell(v, cell, &now, is_local);
        else if (cell->writer.group != now.group)
            cell->writer = (struct toucher){.group = now.group, .barriers = UINT32_MAX};
    }
    if (is_local && !is_written && (v->kind == CHECK_READ || v->kind == CHECK_UPDATE))
        report(v, FAULT_UNINITIALISED, "read of uninitialised local memory", NULL, NULL);
}

static void check_buffer(const struct visit *v)
{
    struct region *buffer = v->region;

    if (buffer->argument->is_read_only) {
        if (writes(v))
            report(v, FAULT_PERMISSION, "write to a read-only buffer", NULL, NULL);
        return;
    }
    if (buffer->argument->is_write_only && !writes(v))
        report(v, FAULT_PERMISSION, "read of a write-only buffer", NULL, NULL);
    if (!buffer->shadow.pages)
        buffer->shadow = shadow_new(buffer->size);
    check_shared(v, &buffer->shadow, v->event->address - buffer->address, v->event->size, false);
}

static void check_access(struct visit *v)
{
    static const char *const complaints[2][3] = {
        {"out-of-bounds read of global memory", "out-of-bounds read of local memory",
         "out-of-bounds read of private memory"},
        {"out-of-bounds write to global memory", "out-of-bounds write to local memory",
         "out-of-bounds write to private memory"},
    };
    uint64_t address = v->event->address, size = v->event->size, tag = v->event->base & ~OFFSET_MASK;

    v->region = find_region(v);
    if (v->kind == CHECK_LEND) {
        if (!v->region)
            return;
        address = v->region->address;
        size = v->region->size;
    } else if (!size) {
        return;
    } else if (!is_in_bounds(v)) {
        return report(v, FAULT_BOUNDS, complaints[writes(v)][MIN(tag / CHECK_LOCAL_TAG, 2)], NULL, NULL);
    }

    if (tag == CHECK_PRIVATE_TAG)
        check_private(v, address & OFFSET_MASK, size);
    else if (tag == CHECK_LOCAL_TAG)
        check_shared(v, &v->group->local_memory, address & OFFSET_MASK, size, true);
    else if (v->region && v->region->argument && v->kind != CHECK_LEND)
        check_buffer(v);
}

static struct toucher leader_of(const struct checked_group *group)
{
    return (struct toucher){.group = group->number, .item = group->leader, .site = group->last_barrier};
}

static void check_barrier(const struct visit *v)
{
    struct checked_group *group = v->group;
    struct checked_item *item = v->item;
    struct toucher leader = leader_of(group);

    item->local_barriers += !!(v->event->value & CHECK_LOCAL_FENCE);
    item->global_barriers += !!(v->event->value & CHECK_GLOBAL_FENCE);
    if (++item->barriers > group->barriers) {
        group->barriers = item->barriers;
        group->last_barrier = v->event->site;
        group->leader = item - group->items;
    } else if (item->barriers == group->barriers && v->event->site != group->last_barrier) {
        report(v, FAULT_DIVERGENCE, "work-items wait at different barriers", &leader, "waits");
    }
}

static void start_item(const struct visit *v)
{
    struct checked_launch *launch = v->launch;
    const struct mapping *mapping = memory_find(v->thread->group->dispatch->memory, v->event->address);

    if (!mapping)
        eu_stop(v->thread, "the table of a checked kernel is not mapped");
    launch->table = mapping->data + (v->event->address - mapping->address);
    launch->table_bytes = mapping->size - (v->event->address - mapping->address);
    if (!launch->is_reported)
        launch->is_reported = sim_alloc_sparse(launch->table_bytes / sizeof(struct check_note) + 1);
    *v->item = (struct checked_item){.group = v->group->number, .is_written = v->item->is_written};
}

static void judge(struct visit *v)
{
    if (!v->event->site)
        return start_item(v);
    v->kind = checker_note(v->launch, v->event->site)->number;
    if (v->kind == CHECK_BARRIER)
        check_barrier(v);
    else if (v->kind == CHECK_FENCE)
        v->item->fences++;
    else
        check_access(v);
}

/* Groups are numbered as they start. */
static struct checked_group *open_group(struct group *group)
{
    struct checked_launch *launch = checked_launch_of(group);

    if (!group->checks) {
        group->checks = sim_alloc(sizeof(*group->checks));
        group->checks->local_memory = shadow_new(sim_options()->device->local_memory_bytes);
    }
    if (!group->checks->number) {
        if (is_pow2(launch->group_count + 1))
            launch->group_ids =
                sim_realloc(launch->group_ids, (launch->group_count + 1) * sizeof(group->id) * 2);
        memcpy(launch->group_ids[launch->group_count], group->id, sizeof(group->id));
        group->checks->number = ++launch->group_count;
        group->checks->barriers = 0;
    }
    return group->checks;
}

void checker_receive(struct eu_thread *thread, uint32_t lanes, const uint64_t *addresses,
                     const uint32_t *data, unsigned dwords, unsigned width)
{
    struct visit v = {.thread = thread, .launch = checked_launch_of(thread->group)};

    if (!v.launch)
        eu_stop(thread, "this kernel was built for 'cruller sim --check', and runs only there");
    pthread_mutex_lock(&lock);
    v.group = open_group(thread->group);
    eu_foreach_lane (lane, lanes) {
        const uint32_t *local = v.launch->description->local;
        uint32_t ids = (addresses[lane] - CHECK_MAILBOXES) / sizeof(struct check_event);
        uint32_t item = (ids & UINT8_MAX) + local[0] * ((ids >> 8 & UINT8_MAX) + local[1] * (ids >> 16));
        unsigned first = addresses[lane] / sizeof(uint32_t) % EVENT_WORDS;

        if (item >= CHECK_MAX_ITEMS || first + dwords > EVENT_WORDS)
            eu_stop(thread, "lane %u writes outside its mailbox", lane);
        v.item = &v.group->items[item];
        v.event = &v.item->event;
        for (unsigned i = 0; i < dwords; i++)
            v.item->words[first + i] = data[i * width + lane];
        if (first + dwords == EVENT_WORDS)
            judge(&v);
    }
    pthread_mutex_unlock(&lock);
}

void checker_end_group(struct group *group)
{
    struct checked_group *checks = group->checks;

    if (!checks || !checks->number)
        return;

    struct toucher leader = leader_of(checks);
    pthread_mutex_lock(&lock);
    for (unsigned i = 0; checks->barriers && i < CHECK_MAX_ITEMS; i++)
        if (checks->items[i].group == checks->number && checks->items[i].barriers != checks->barriers)
            checker_report(&(struct finding){FAULT_DIVERGENCE, group, i, leader.site,
                                             "a work-item does not reach this barrier", .other = &leader,
                                             .others_deed = "waits"});
    pthread_mutex_unlock(&lock);
    checks->number = 0;
}

void checker_free_group(struct group *group)
{
    if (!group->checks)
        return;
    for (unsigned i = 0; i < CHECK_MAX_ITEMS; i++)
        free(group->checks->items[i].is_written);
    shadow_free(&group->checks->local_memory);
    free(group->checks);
}

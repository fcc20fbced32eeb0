/* Launches, groups and their mailboxes, and barriers. */
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "sim/check/state.h"

enum { EVENT_DWORDS = sizeof(struct check_event) / sizeof(uint32_t) };

/* Groups share the launch's state if one is started on another core because it is stuck. That is rare, and a
 * mutex would take a tenth of the time. */
static atomic_flag is_locked = ATOMIC_FLAG_INIT;

static void lock(void)
{
    while (atomic_flag_test_and_set_explicit(&is_locked, memory_order_acquire))
        sched_yield();
}

static void unlock(void)
{
    atomic_flag_clear_explicit(&is_locked, memory_order_release);
}

static struct checked_launch *launch_of(const struct group *group)
{
    return group->dispatch->checked_launch;
}

void checker_free_launch(struct checked_launch *launch)
{
    if (!launch)
        return;
    for (struct region *region = launch->regions, *next; region; region = next) {
        next = region->next;
        shadow_free(&region->shadow);
        if (!region->is_argument)
            free(region);
    }
    free(launch->description);
    free(launch->arguments);
    free(launch->table);
    free(launch->sites);
    free(launch->groups);
    free(launch);
}

/* Arguments that are one buffer, or a buffer and its parts, share what is known of races. */
static struct region *find_whole(const struct checked_launch *launch, struct region *part)
{
    struct region *whole = NULL;

    for (struct region *other = launch->regions; other; other = other->next)
        if (other->address <= part->address && other->address + other->size >= part->address + part->size &&
            (!whole || other->size > whole->size))
            whole = other;
    return whole;
}

/* Without 64-bit addresses, a global pointer is its address plus this. */
#define NARROW_POINTER_BIAS (UINT64_C(1) << 32)

static uint64_t address_of(uint64_t pointer)
{
    bool is_global = pointer >= NARROW_POINTER_BIAS && pointer < LOCAL_POINTER_TAG / 2;

    return is_global && !sim_options()->device->has_a64 ? pointer - NARROW_POINTER_BIAS : pointer;
}

struct checked_launch *checker_new_launch(const struct check_launch *description)
{
    struct checked_launch *launch = sim_alloc(sizeof(*launch));
    size_t size = check_launch_bytes(description->argument_count);

    launch->description = memcpy(sim_alloc(size), description, size);
    launch->arguments = sim_alloc(description->argument_count * sizeof(struct region));
    for (uint32_t i = description->argument_count; i-- > 0;) {
        const struct check_argument *argument = &launch->description->arguments[i];

        launch->arguments[i] = (struct region){.address = address_of(argument->address),
                                               .size = argument->size,
                                               .name = argument->name,
                                               .is_argument = true,
                                               .is_read_only = argument->is_read_only,
                                               .is_write_only = argument->is_write_only,
                                               .next = launch->regions};
        launch->regions = &launch->arguments[i];
    }
    for (struct region *region = launch->regions; region; region = region->next)
        region->whole = find_whole(launch, region);
    return launch;
}

/* A copy is out of reach of the kernel's wild writes. */
static void read_table(const struct visit *v)
{
    static const char what[] = "the table of a checked kernel";
    uint64_t address = v->item->event.address;
    const struct check_table *table = memory_at(v->dispatch->memory, address, sizeof(*table), what);
    size_t size = sizeof(*table) + table->site_count * sizeof(struct check_site) + table->text_bytes;

    memory_at(v->dispatch->memory, address, size, what);
    v->launch->table = memcpy(sim_realloc(NULL, size), table, size);
    v->launch->sites = sim_alloc_sparse(table->site_count * sizeof(struct site_state));
    report_launch(v->launch);
}

static void start_item(const struct visit *v)
{
    if (!v->launch->table)
        read_table(v);
    v->item->progress = (struct progress){.group = v->group->number};
    v->item->private_memory.size = v->item->unset_read_count = 0;
}

static void report_divergence(const struct visit *v, const char *what)
{
    const struct checked_group *group = v->group;
    struct visit nowhere = *v;

    nowhere.place.size = 0;
    report_fault(&nowhere, FAULT_DIVERGENCE, what,
                 &(struct deed){"waits", group->number, group->leader, group->last_barrier});
}

static void check_barrier(const struct visit *v)
{
    struct checked_group *group = v->group;
    struct progress *progress = &v->item->progress;

    progress->local_barriers += !!(v->item->event.value & CHECK_LOCAL_FENCE);
    progress->global_barriers += !!(v->item->event.value & CHECK_GLOBAL_FENCE);
    if (++progress->barriers > group->barriers) {
        group->barriers = progress->barriers;
        group->last_barrier = v->site;
        group->leader = v->item_index;
    } else if (progress->barriers == group->barriers && v->site != group->last_barrier) {
        report_divergence(v, "work-items wait at different barriers");
    }
}

static void judge(struct visit *v)
{
    v->item->event.address = address_of(v->item->event.address);
    v->item->event.base = address_of(v->item->event.base);
    v->site = v->item->event.site;
    if (!v->site)
        return start_item(v);
    if (!v->launch->table || v->site >= v->launch->table->site_count)
        sim_stop("a checked kernel names a site that its table does not have");

    const struct check_site *site = &v->launch->table->sites[v->site];
    v->kind = site->kind;
    switch (v->kind) {
    case CHECK_DECLARE:
    case CHECK_DECLARE_CONSTANT:
        return check_declaration(v, site);
    case CHECK_USE:
        return check_use(v);
    case CHECK_BARRIER:
        return check_barrier(v);
    case CHECK_SUB_GROUP_BARRIER:
        v->item->progress.sub_group_barriers++;
        return;
    case CHECK_FENCE:
        v->item->progress.has_fenced = true;
        return;
    default:
        return check_access(v, site);
    }
}

/* Groups are numbered as they start. */
static struct checked_group *open_group(struct group *group)
{
    struct checked_launch *launch = launch_of(group);

    if (!group->checks) {
        group->checks = sim_alloc(sizeof(*group->checks));
        group->checks->local_shadow = shadow_new(sim_options()->device->local_memory_bytes);
    }

    struct checked_group *checks = group->checks;
    if (!checks->number) {
        if (is_pow2(launch->group_count + 1))
            launch->groups =
                sim_realloc(launch->groups, (launch->group_count + 1) * sizeof(*launch->groups) * 2);
        launch->groups[launch->group_count] =
            (struct group_record){.id = {group->id[0], group->id[1], group->id[2]}};
        checks->number = ++launch->group_count;
        checks->barriers = checks->acquired = checks->local_memory.size = 0;
    }
    return checks;
}

static inline struct visit begin_visit(struct eu_thread *thread)
{
    if (!launch_of(thread->group))
        eu_stop(thread, "this kernel was built for 'cruller sim --check', and runs only there");
    lock();
    return (struct visit){.dispatch = thread->group->dispatch,
                          .launch = launch_of(thread->group),
                          .group = open_group(thread->group),
                          .thread_index = thread->index};
}

static inline void open_mailbox(struct visit *v, uint64_t address)
{
    const uint32_t *local = v->launch->description->local;
    uint32_t ids = (address - CHECK_MAILBOXES) / sizeof(struct check_event);

    v->item_index = (ids & UINT8_MAX) + local[0] * ((ids >> 8 & UINT8_MAX) + local[1] * (ids >> 16));
    v->item = &v->group->items[v->item_index];
}

void checker_receive(struct eu_thread *thread, uint32_t lanes, const uint64_t *addresses,
                     const uint32_t *data, unsigned dwords, unsigned width)
{
    struct visit v = begin_visit(thread);
    unsigned first = addresses[__builtin_ctz(lanes)] / sizeof(uint32_t) % EVENT_DWORDS;

    if (first + dwords > EVENT_DWORDS)
        eu_stop(thread, "the message goes beyond a mailbox");

    /* All are filled first, since a processor is slow to read as one what it has just written in parts. */
    eu_foreach_lane (lane, lanes) {
        open_mailbox(&v, addresses[lane]);
        for (unsigned i = 0; i < dwords; i++)
            v.item->dwords[first + i] = data[i * width + lane];
    }
    eu_foreach_lane (lane, first + dwords == EVENT_DWORDS ? lanes : 0) {
        open_mailbox(&v, addresses[lane]);
        judge(&v);
        v.item->event = (struct check_event){0};
    }
    unlock();
}

void checker_answer(struct eu_thread *thread, uint32_t lanes, const uint64_t *addresses, uint32_t *answers)
{
    struct visit v = begin_visit(thread);

    eu_foreach_lane (lane, lanes) {
        open_mailbox(&v, addresses[lane]);
        answers[lane] = v.item->answer;
    }
    unlock();
}

void checker_end_group(struct group *group)
{
    struct checked_group *checks = group->checks;

    if (!launch_of(group))
        return;
    lock();
    report_launch(launch_of(group));
    for (unsigned i = 0; checks && checks->barriers && i < CHECK_MAX_ITEMS; i++) {
        const struct progress *progress = &checks->items[i].progress;

        if (progress->group == checks->number && progress->barriers != checks->barriers)
            report_divergence(&(struct visit){.launch = launch_of(group),
                                              .group = checks,
                                              .item_index = i,
                                              .site = checks->last_barrier},
                              "a work-item does not reach this barrier");
    }
    if (checks)
        checks->number = 0;
    unlock();
}

void checker_free_group(struct group *group)
{
    struct checked_group *checks = group->checks;

    if (!checks)
        return;
    for (struct checked_item *item = checks->items; item < checks->items + CHECK_MAX_ITEMS; item++) {
        free(item->private_memory.is_set);
        free(item->copied.is_set);
        free(item->unset_reads);
    }
    free(checks->local_memory.is_set);
    shadow_free(&checks->local_shadow);
    free(checks);
}

/* A discrete-event simulation, in which every instruction is really executed.
 *
 * Each thread has a scoreboard of when its registers can be read and written, and so a time at which its next
 * instruction is ready. The EU with the earliest such time runs, and may run ahead for as long as nothing
 * outside can affect it (issue.c). A message is sent only at the present, so that ports and caches see all
 * messages in order of time; its reply's time goes into the scoreboard at once (messages.c). A thread that
 * ends makes room for others (spawner.c).
 *
 * The streamer waits at the MEDIA_STATE_FLUSH after a walker only until its last thread has started. So the
 * next walker's threads join those that still run, unless a stall comes first. A stall lasts until all
 * threads have ended and their writes have reached DRAM. Each clock is shared among the walkers by the number
 * of threads that they have on the chip, so that their times add up. */
#include "sim/timing/timing.h"

#include <stdio.h>
#include <stdlib.h>

#include "sim/timing/chip.h"

/* Lines of code are numbered in the order of the kernels' first use. */
static uint32_t first_code_line(struct chip *chip, const struct dispatch *d)
{
    uint32_t first = 1 + chip->next_code_line;

    for (const struct timed_walker *other = chip->first_walker; other; other = other->next)
        if (other->dispatch.kernel_address == d->kernel_address)
            return other->first_code_line;
    chip->next_code_line +=
        div_round_up(d->kernel->code_size, GEN_CACHE_LINE_BYTES) + chip->timing.caches.code_prefetch_lines;
    return first;
}

static void price_kernel(struct chip *chip, struct timed_walker *walker)
{
    _Alignas(uint32_t) static const uint16_t unknown_a0[ADDRESS_REGISTERS];
    const struct eu_kernel *kernel = walker->dispatch.kernel;

    walker->first_code_line = first_code_line(chip, &walker->dispatch);
    walker->insts = arena_array(&chip->arena, struct timed_inst, kernel->insts.count);
    for (uint32_t i = 0; i < kernel->insts.count; i++) {
        const struct eu_inst *inst = &kernel->insts.items[i];

        walker->insts[i].cost = cost_of(&chip->timing.eu, &inst->gen, unknown_a0);
        walker->insts[i].code_line = walker->first_code_line + inst->offset / GEN_CACHE_LINE_BYTES;
    }
}

/* A negative delay wraps, and so does its sum with a time. */
static tagged_time result_delay(const struct gen_eu_timing *eu, unsigned entry)
{
    if (entry < ENTRY_FLAGS)
        return tagged(0, STALL_DEPENDENCY);
    if (entry < ENTRY_ACCUMULATORS)
        return tagged(eu->flag_delay, STALL_FLAG);
    return tagged(entry == ENTRY_ADDRESS ? eu->address_delay : eu->accumulator_delay, STALL_DEPENDENCY);
}

static void build_eu(struct chip *chip, unsigned index)
{
    struct timed_eu *eu = &chip->eus[index];

    eu->index = index;
    eu->subslice = &chip->subslices[index / chip->device->eus_per_subslice];
    eu->threads = arena_array(&chip->arena, struct timed_thread, chip->device->threads_per_eu);
    for (unsigned place = 0; place < chip->device->threads_per_eu; place++) {
        eu->threads[place].eu = eu;
        eu->threads[place].place = place;
    }
    for (unsigned place = 0; place < MAX_EU_THREADS; place++)
        eu->ready[place] = NEVER;
    chip->eu_ready[index] = NEVER;
}

static void build(struct chip *chip)
{
    const struct gen_device *device = chip->device;
    struct arena *arena = &chip->arena;

    chip->subslice_count = device->slices * device->subslices_per_slice;
    chip->eu_count = chip->subslice_count * device->eus_per_subslice;
    chip->subslices = arena_array(arena, struct subslice, chip->subslice_count);
    chip->eus = arena_array(arena, struct timed_eu, chip->eu_count);
    chip->eu_ready = arena_array(arena, tagged_time, chip->eu_count);
    chip->code_lines = chip->timing.caches.code_bytes / GEN_CACHE_LINE_BYTES;

    for (size_t i = 0; i < chip->subslice_count; i++) {
        struct subslice *subslice = &chip->subslices[i];

        subslice->eus = &chip->eus[i * device->eus_per_subslice];
        subslice->free_threads = device->eus_per_subslice * device->threads_per_eu;
        subslice->free_local_bytes = device->local_memory_bytes;
        subslice->free_barriers = low_mask(GEN_BARRIERS_PER_SUBSLICE);
        subslice->texels = cache_new(arena, chip->timing.caches.texels);
        subslice->code = arena_array(arena, struct cache_line, chip->code_lines);
    }
    for (unsigned i = 0; i < chip->eu_count; i++)
        build_eu(chip, i);
    for (unsigned entry = 0; entry < ENTRY_COUNT; entry++)
        chip->result_delays[entry] = result_delay(&chip->timing.eu, entry);
}

/* Lets the earliest EU go on, unless all wait until the deadline. */
static bool step(struct chip *chip, uint64_t deadline)
{
    tagged_time earliest = NEVER;

    for (unsigned i = 0; i < chip->eu_count; i++)
        earliest = MIN(earliest, chip->eu_ready[i]);
    if (earliest == NEVER || time_of(earliest) >= deadline)
        return false;
    issue_run_eu(chip, &chip->eus[tag_of(earliest)]);
    return true;
}

/* Time and the caches go on from one stall to the next. */
static void carry_on(struct chip *chip, const struct dispatch *d)
{
    static struct hierarchy *hierarchy;

    if (!hierarchy && !gen_device_is_calibrated(chip->device))
        fprintf(stderr, "cruller-sim: the timing model is not calibrated for this chip (%s with %u EUs)\n",
                chip->device->name, gen_device_eus(chip->device));
    if (sim_options()->isolates_launches || !hierarchy) {
        hierarchy_free(hierarchy);
        hierarchy = hierarchy_new(chip->device, chip->arena.out_of_memory);
    }
    hierarchy_resume(hierarchy, d, chip->arena.out_of_memory);
    chip->hierarchy = hierarchy;
    chip->launched_at = hierarchy->drained_at;
}

static struct chip *busy_chip; /* NULL while no walker runs. */
static jmp_buf out_of_memory;

static struct chip *new_chip(const struct dispatch *first)
{
    struct chip *chip = sim_alloc(sizeof(*chip));

    chip->arena.out_of_memory = &out_of_memory;
    chip->device = sim_options()->device;
    chip->timing = *chip->device->timing;
    carry_on(chip, first);
    build(chip);
    return chip;
}

static struct timed_walker *new_walker(struct chip *chip, const struct dispatch *dispatch)
{
    struct timed_walker *walker = arena_new(&chip->arena, struct timed_walker);

    walker->dispatch = *dispatch;
    ((struct eu_kernel *)dispatch->kernel)->further_owners++;
    price_kernel(chip, walker);
    if (chip->last_walker) {
        walker->ready_at = chip->dispatched_at + chip->timing.latency.next_walker;
        chip->last_walker->next = walker;
    } else {
        walker->launch_clocks = sim_options()->isolates_launches ? 0 : chip->timing.latency.launch;
        walker->ready_at = chip->launched_at + walker->launch_clocks;
        chip->shared_until = chip->launched_at;
        chip->first_walker = walker;
    }
    return chip->last_walker = walker;
}

uint64_t timing_run(const struct dispatch *dispatch)
{
    if (setjmp(out_of_memory))
        sim_stop("out of memory");
    if (!busy_chip)
        busy_chip = new_chip(dispatch);

    struct chip *chip = busy_chip;
    const struct timed_walker *walker = new_walker(chip, dispatch);

    while (step(chip, walker->ready_at))
        continue;
    spawner_fill(chip, walker->ready_at);
    while (!walker_is_dispatched(walker) && step(chip, NEVER))
        continue;

    /* If it is not dispatched, threads wait for ever, which draining reports. */
    bool goes_on = dispatch->watch.overlaps_next && walker_is_dispatched(walker);
    return goes_on && !sim_options()->isolates_launches ? 0 : timing_drain();
}

/* Rounds the shares so that they add up. The last walker gets the wait for the last writes. */
static void settle_clocks(const struct chip *chip)
{
    uint64_t settled = 0;
    double shared = 0;

    for (struct timed_walker *walker = chip->first_walker; walker; walker = walker->next) {
        shared += walker->share;

        uint64_t until = walker->next ? (uint64_t)shared : chip->ended_at - chip->launched_at;
        walker->clocks = until - settled;
        settled = until;
    }
}

uint64_t timing_drain(void)
{
    struct chip *chip = busy_chip;

    if (!chip)
        return 0;
    if (setjmp(out_of_memory))
        sim_stop("out of memory");
    while (step(chip, NEVER))
        continue;
    spawner_close(chip);
    chip->ended_at = hierarchy_drain(chip->hierarchy, chip->ended_at);
    settle_clocks(chip);
    for (const struct timed_walker *walker = chip->first_walker; walker; walker = walker->next) {
        report_walker(walker);
        eu_free_kernel((struct eu_kernel *)walker->dispatch.kernel);
    }

    uint64_t clocks = chip->ended_at - chip->launched_at;
    arena_free(&chip->arena);
    free(chip);
    busy_chip = NULL;
    return clocks;
}

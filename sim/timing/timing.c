/* A discrete-event simulation, in which every instruction is really executed.
 *
 * Each thread has a scoreboard of when its registers can be read and written, and so a time at which its next
 * instruction is ready. The EU with the earliest such time runs, and may run ahead for as long as nothing
 * outside can affect it (issue.c). A message is sent only at the present, so that ports and caches see all
 * messages in order of time; its reply's time goes into the scoreboard at once (messages.c). A thread that
 * ends makes room for others (spawner.c). The launch is over when the last has ended and its writes have
 * reached DRAM. */
#include "sim/timing/timing.h"

#include <stdio.h>
#include <stdlib.h>

#include "sim/timing/chip.h"

static void price_kernel(struct chip *chip)
{
    _Alignas(uint32_t) static const uint16_t unknown_a0[ADDRESS_REGISTERS];
    const struct eu_kernel *kernel = chip->dispatch->kernel;

    chip->insts = arena_array(&chip->arena, struct timed_inst, kernel->insts.count);
    for (uint32_t i = 0; i < kernel->insts.count; i++) {
        chip->insts[i].cost = cost_of(&chip->timing.eu, &kernel->insts.items[i].gen, unknown_a0);
        chip->insts[i].code_line = 1 + kernel->insts.items[i].offset / GEN_CACHE_LINE_BYTES;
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
        subslice->texels = cache_new(arena, chip->timing.caches.texels);
        subslice->code = arena_array(arena, struct cache_line, chip->code_lines);
    }
    for (unsigned i = 0; i < chip->eu_count; i++)
        build_eu(chip, i);
    for (unsigned entry = 0; entry < ENTRY_COUNT; entry++)
        chip->result_delays[entry] = result_delay(&chip->timing.eu, entry);
}

static struct timed_eu *earliest_eu(const struct chip *chip)
{
    tagged_time earliest = NEVER;

    for (unsigned i = 0; i < chip->eu_count; i++)
        earliest = MIN(earliest, chip->eu_ready[i]);
    return earliest == NEVER ? NULL : &chip->eus[tag_of(earliest)];
}

static void run(struct chip *chip)
{
    chip->ended_at = chip->started_at;
    spawner_fill(chip, chip->started_at);
    for (struct timed_eu *eu; (eu = earliest_eu(chip));)
        issue_run_eu(chip, eu);
    spawner_close(chip);
    chip->ended_at = hierarchy_drain(chip->hierarchy, chip->ended_at);
}

/* Time and the caches go on from one launch to the next. */
static void carry_on(struct chip *chip)
{
    static struct hierarchy *hierarchy;
    const struct dispatch *d = chip->dispatch;
    bool is_isolated = sim_options()->isolates_launches;

    if (!hierarchy && !gen_device_is_calibrated(chip->device))
        fprintf(stderr, "cruller-sim: the timing model is not calibrated for this chip (%s with %u EUs)\n",
                chip->device->name, gen_device_eus(chip->device));
    if (is_isolated || !hierarchy) {
        hierarchy_free(hierarchy);
        hierarchy = hierarchy_new(chip->device, chip->arena.out_of_memory);
    }
    hierarchy_begin_launch(hierarchy, d, chip->arena.out_of_memory);
    chip->hierarchy = hierarchy;
    chip->launched_at = chip->started_at = hierarchy->drained_at;
    if (d->follows_stall && !is_isolated)
        chip->started_at += chip->timing.latency.launch;
}

uint64_t timing_run(const struct dispatch *dispatch)
{
    struct chip *chip = sim_alloc(sizeof(*chip));
    jmp_buf out_of_memory;

    if (setjmp(out_of_memory))
        sim_stop("out of memory");
    chip->arena.out_of_memory = &out_of_memory;
    chip->device = sim_options()->device;
    chip->timing = *chip->device->timing;
    chip->dispatch = dispatch;

    carry_on(chip);
    price_kernel(chip);
    build(chip);
    run(chip);
    report_timing(chip);

    uint64_t clocks = chip->ended_at - chip->launched_at;
    arena_free(&chip->arena);
    free(chip);
    return clocks;
}

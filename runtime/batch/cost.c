/* i915 ends a batch that is not over some seconds after it was submitted, and the scheduler submits at most
 * twice BATCH_MAX_COST at a time. The unit of work here is the wave: as many groups as the chip holds at
 * once.
 *
 * A valid wave takes at most i915's preemption timeout, so a few waves are safe whatever the kernel does.
 * Kernels with loops start with batches of so many. Some pieces of launches are timed, and later batches are
 * sized to take BATCH_NS. That is thousands of times below the limits, which is the room for a kernel to get
 * slower unannounced. The code's own estimate puts a ceiling on the size.
 *
 * A time holds only for launches that are alike: of the same code and size of group, and with arguments and
 * sizes of the same binary order of magnitude. If the code's loops depend on memory, it holds only until the
 * GPU is next idle, and a launch that is too large to be safe goes by its own pieces alone. */
#include "runtime/batch/cost.h"

#include <string.h>

#include "hw/isa.h"
#include "support/util.h"

enum {
    BATCH_NS = 4000000,

    /* The chip drains between batches. So slow waves still go several at a time, for up to this long. */
    LONG_BATCH_NS = 250000000,

    /* Two batches of so many waves of 640 ms end within the request timeout of 20 s; or, where nothing can be
     * preempted, before a heartbeat has waited for 7.5 s. */
    SAFE_WAVES = 12,
    SAFE_WAVES_WITHOUT_PREEMPTION = 5,

    FIRST_SAMPLE_INTERVAL = BATCH_MAX_COST / 16,
    SAMPLE_INTERVAL = BATCH_MAX_COST / 2,
    MAX_SPEED_UP = 4, /* From one sample to the next, which may have been of a part with little to do. */
};

/* Trip counts are unknown. Even the smallest piece that these give fills a GT2 some fifty times. */
enum { BYTES_PER_UNIT = 512 * GEN_INST_BYTES, LOOP_FACTOR = 8, MAX_THREAD_COST = 32 };

uint32_t estimate_thread_cost(const struct gen_device *chip, const struct cruller_kernel *kernel)
{
    uint32_t cost = 1 + kernel->code_size / BYTES_PER_UNIT;
    int64_t last_loop_end = -1;
    struct gen_inst inst;

    /* Its loop over a lane's work-items takes about as long as the copies of them that the code also has. */
    if (kernel->items_per_lane[0] && !kernel->has_loops)
        return MIN(2 * cost, MAX_THREAD_COST);

    for (size_t at = 0, size; cost < MAX_THREAD_COST &&
                              (size = gen_decode(chip, kernel->code + at, kernel->code_size - at, &inst));
         at += size) {
        int32_t jump = MIN(inst.jip, inst.uip);

        if (jump >= 0)
            continue;

        /* The first loop counts, and then any that has another inside it. */
        if (last_loop_end < 0 || (int64_t)at + jump <= last_loop_end)
            cost *= LOOP_FACTOR;
        last_loop_end = (int64_t)at;
    }
    return MIN(cost, MAX_THREAD_COST);
}

static uint32_t safe_waves(const struct i915_node *node, const struct launch *launch)
{
    if (!node->can_preempt)
        return SAFE_WAVES_WITHOUT_PREEMPTION;

    /* batch_let_sampler_see_writes puts the whole piece under the preemption timeout. */
    return launch->has_read_write_images && node->chip->has_l3_queue ? 1 : SAFE_WAVES;
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return (hash ^ hash >> 32 ^ value) * UINT64_C(0x9e3779b97f4a7c15);
}

static bool may_bound_a_loop(enum cruller_field_kind kind)
{
    return kind == CRULLER_FIELD_VALUE || kind == CRULLER_FIELD_GLOBAL_SIZE ||
           kind == CRULLER_FIELD_GLOBAL_OFFSET || kind == CRULLER_FIELD_GROUP_COUNT ||
           kind == CRULLER_FIELD_IMAGE_WIDTH || kind == CRULLER_FIELD_IMAGE_HEIGHT ||
           kind == CRULLER_FIELD_IMAGE_DEPTH || kind == CRULLER_FIELD_IMAGE_ARRAY_SIZE;
}

static uint64_t mix_magnitudes(uint64_t hash, const struct launch *launch)
{
    for (uint32_t i = 0; i < launch->kernel->field_count; i++) {
        const struct cruller_field *field = &launch->kernel->fields[i];

        for (uint32_t at = 0; at < field->size && may_bound_a_loop(field->kind); at += sizeof(int32_t)) {
            int32_t dword = 0;

            memcpy(&dword, launch->payload + field->offset + at, MIN(sizeof(dword), field->size - at));
            hash = mix(hash, 2 * __builtin_clrsb(dword) + (dword < 0));
        }
    }
    return hash;
}

static bool has_loops(const struct launch *launch)
{
    return launch->thread_cost >= LOOP_FACTOR;
}

static void size_up(const struct i915_node *node, struct launch *launch)
{
    const struct gen_device *chip = node->chip;
    const struct ndrange *range = &launch->range;
    uint32_t items = range->local[0] * range->local[1] * range->local[2];
    uint32_t threads = div_round_up(items, launch->kernel->simd_width);
    uint32_t per_subslice = chip->eus_per_subslice * chip->threads_per_eu / threads;
    uint64_t groups = 1;

    if (launch->kernel->uses_barrier)
        per_subslice = MIN(per_subslice, 1U << __builtin_popcount(chip->barrier_id_mask));
    if (launch->local_bytes)
        per_subslice =
            MIN(per_subslice, chip->local_memory_bytes /
                                  gen_local_size(chip, gen_local_size_code(chip, launch->local_bytes)));
    for (unsigned axis = 0; axis < 3; axis++)
        groups = MIN(groups * div_round_up(range->global[axis], range->local[axis]), UINT32_MAX);

    launch->groups_per_wave = MAX(per_subslice * node->eu_count / chip->eus_per_subslice, 1);
    launch->safe_waves = safe_waves(node, launch);
    launch->waves = div_round_up(groups, launch->groups_per_wave);

    uint64_t key = mix(mix(location_address(launch->code), launch->code_serial), items);
    key = mix(key, log2_ceil(MIN(groups, launch->groups_per_wave)));
    launch->own_record.key = has_loops(launch) ? mix_magnitudes(key, launch) : key;
}

static struct cost_record *find_record(struct cost_history *history, uint64_t key)
{
    struct cost_record *set = history->records[(key >> 32) % COST_SETS], *victim = NULL;

    for (struct cost_record *record = set; record < set + COST_WAYS; record++) {
        if (record->key == key)
            return record;
        if (!record->key)
            victim = record;
    }
    if (!victim)
        victim = &set[history->evictions++ % COST_WAYS];
    *victim = (struct cost_record){.key = key};
    return victim;
}

static struct cost_record *choose_record(struct cost_history *history, struct launch *launch)
{
    if (launch->loops_depend_on_data && launch->waves > 2 * launch->safe_waves)
        return &launch->own_record;

    struct cost_record *record = find_record(history, launch->own_record.key);
    if (launch->loops_depend_on_data && record->idle_count != history->idle_count)
        *record = (struct cost_record){.key = record->key, .idle_count = history->idle_count};
    return record;
}

struct cost_record *cost_predict(struct cost_history *history, const struct i915_node *node,
                                 struct launch *launch)
{
    if (!launch->waves)
        size_up(node, launch);

    struct cost_record *record = choose_record(history, launch);
    uint32_t cost = record->wave_cost;
    uint32_t least_cost = node->eu_count * node->chip->threads_per_eu * launch->thread_cost;

    if (!cost && has_loops(launch))
        cost = BATCH_MAX_COST / launch->safe_waves;
    launch->wave_cost = MAX(cost, least_cost);
    return record;
}

bool cost_wants_sample(struct cost_record *record, const struct launch *launch)
{
    uint32_t cost = record->unsampled_cost + launch->piece.cost;

    /* A sample needs a stall before and after it. */
    uint32_t interval = has_loops(launch) && !record->wave_cost ? FIRST_SAMPLE_INTERVAL : SAMPLE_INTERVAL;

    record->unsampled_cost = cost < interval ? cost : 0;
    return cost >= interval;
}

void cost_learn(const struct cost_sample *sample)
{
    uint64_t wave_ns = MAX((sample->end_time - sample->start_time) / sample->waves, 1);
    uint64_t slow_waves = MIN(sample->safe_waves, LONG_BATCH_NS / wave_ns);
    uint64_t waves = MAX(MAX(BATCH_NS / wave_ns, slow_waves), 1);
    struct cost_record *record = sample->record;

    if (record->key == sample->key)
        record->wave_cost = MAX(MAX(BATCH_MAX_COST / waves, record->wave_cost / MAX_SPEED_UP), 1);
}

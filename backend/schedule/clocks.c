/* An EU is limited by its FPUs, by its share of the subslice's ports, or else by how long each of its threads
 * takes. Barriers, local memory and the size of the launch decide how many threads it has. */
#include "backend/schedule/clocks.h"

#include <math.h>

#include "backend/schedule/graph.h"

enum { BEST_OVERLAP = 4 }; /* See clocks_per_item. */
enum { TIGHT_NEED = 120 * GEN_GRF_BYTES };

uint64_t expected_group_size(const struct ir_unit *source)
{
    const uint32_t *size = source->kernel->required_group_size;

    return size[0] ? (uint64_t)size[0] * size[1] * size[2] : source->device->max_group_size;
}

/* One with a barrier or local memory must fit there whole. */
uint64_t resident_groups(const struct ir_unit *source, const struct cruller_kernel *kernel)
{
    const struct gen_device *device = source->device;
    uint64_t threads = device->eus_per_subslice * device->threads_per_eu;
    uint64_t groups = kernel->uses_barrier ? GEN_BARRIERS_PER_SUBSLICE : threads;
    uint64_t group_threads = div_round_up(expected_group_size(source), kernel->simd_width);

    if (kernel->local_bytes)
        groups = MIN(groups, device->local_memory_bytes >> log2_ceil(kernel->local_bytes));
    if (kernel->required_group_size[0] && (kernel->uses_barrier || kernel->local_bytes))
        groups = MIN(groups, threads / group_threads);
    else if (!kernel->uses_barrier)
        groups = MIN(groups, div_round_up(threads, group_threads));
    if (source->group_count)
        groups = MIN(groups, div_round_up(source->group_count, device->slices * device->subslices_per_slice));
    return MAX(groups, 1);
}

/* With few groups, in a subslice or in the whole launch, there are more threads if they are narrower. */
static float threads_per_eu(const struct ir_unit *source, const struct cruller_kernel *kernel)
{
    uint64_t groups = resident_groups(source, kernel);
    float group_threads = (float)div_round_up(expected_group_size(source), kernel->simd_width);
    float threads = (float)groups * group_threads / (float)source->device->eus_per_subslice;

    return MIN(threads, (float)source->device->threads_per_eu);
}

/* A launch runs in waves, and the last is seldom full. Code that fills the registers has been scheduled as
 * one chain, and then leaves the FPUs idle. */
static float mean_threads_per_eu(const struct ir_unit *source, const struct cruller_kernel *kernel,
                                 const struct estimate *estimate)
{
    const struct gen_device *device = source->device;
    float most = threads_per_eu(source, kernel);

    if (!source->group_count || kernel->uses_barrier || kernel->local_bytes || estimate->need <= TIGHT_NEED)
        return most;

    float threads =
        (float)source->group_count * (float)div_round_up(expected_group_size(source), kernel->simd_width);
    float each = threads / (float)(device->slices * device->subslices_per_slice * device->eus_per_subslice);
    return each > most ? each / ceilf(each / most) : most;
}

bool has_few_threads(const struct ir_unit *source, const struct cruller_kernel *kernel)
{
    struct cruller_kernel at_one_width = *kernel;

    at_one_width.simd_width = MIR_MAX_LANES;
    return threads_per_eu(source, &at_one_width) < (float)(source->device->threads_per_eu - 1);
}

/* Only where the runs of blocks are counted. A guess at them would weigh barriers against loops that it
 * cannot see the length of. */
void add_barrier_waits(const struct mir_unit *unit, struct estimate *estimate)
{
    for (uint32_t i = 0; i < unit->function_count && unit->kernel.uses_barrier; i++) {
        const struct mir_function *function = &unit->functions[i];

        mir_foreach_block (block, function) {
            mir_foreach_inst (inst, block)
                if (inst->op == GEN_WAIT)
                    estimate->elapsed += block->ir->runs * (float)function->device->timing->latency.barrier;
        }
    }
}

static bool reads_memory(const struct mir_block *block)
{
    mir_foreach_inst (inst, block)
        if (inst->op == GEN_SEND && inst->dst_count && inst->message.ir &&
            inst->message.space != IR_SPACE_LOCAL)
            return true;
    return false;
}

/* One for each block with loads, and again only where the runs of blocks are counted. */
void add_dram_waits(const struct mir_unit *unit, struct estimate *estimate)
{
    for (uint32_t i = 0; i < unit->function_count; i++) {
        const struct mir_function *function = &unit->functions[i];

        mir_foreach_block (block, function)
            if (block->ir->runs && reads_memory(block))
                estimate->elapsed += block->ir->runs * (float)dram_wait(function->device);
    }
}

float least_clocks_per_item(const struct ir_unit *source, const struct cruller_kernel *kernel,
                            const struct estimate *estimate)
{
    return MAX(estimate->busy / GEN_FPUS_PER_EU, estimate->port * (float)source->device->eus_per_subslice) /
           (float)kernel->simd_width;
}

/* The two limits combine as a norm. Where they are close, each sometimes holds the other up. Barriers keep
 * the threads of a group in step, so that only other groups work while it waits: for a lone group the two add
 * up. */
float clocks_per_item(const struct ir_unit *source, const struct cruller_kernel *kernel,
                      const struct estimate *estimate)
{
    float for_units = least_clocks_per_item(source, kernel, estimate);
    float for_threads =
        estimate->elapsed / mean_threads_per_eu(source, kernel, estimate) / (float)kernel->simd_width;
    float power =
        kernel->uses_barrier ? (float)MIN(resident_groups(source, kernel), BEST_OVERLAP) : BEST_OVERLAP;
    float clocks = for_units * powf(1 + powf(for_threads / for_units, power), 1 / power);

    /* The last thread of a group may have idle lanes. */
    uint64_t size = expected_group_size(source);
    return clocks * (float)align_up(size, kernel->simd_width) / (float)size;
}

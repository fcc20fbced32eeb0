/* Groups run in waves that fill the chip, and a wave lasts as long as its slowest thread. Something else is
 * always taken to want the GPU, as a desktop does. The limits are the defaults of i915's Kconfig.profile. */
#include "sim/streamer/limits.h"

#include "sim/dispatcher/run.h"

#define MILLISECOND UINT64_C(1000000)
#define PREEMPT_TIMEOUT (640 * MILLISECOND)
#define REQUEST_TIMEOUT (20000 * MILLISECOND)

/* A heartbeat that has its priority raised three times ends in a reset; at the first it joins the queue. */
#define HEARTBEAT_TIMEOUT (MILLISECOND * 3 * 2500)

enum { WAVE_WITHOUT_LOOPS_NS = 2000 };

static uint64_t groups_in_wave(const struct dispatch *dispatch)
{
    const struct gen_device *device = sim_options()->device;
    uint64_t per_subslice = device->eus_per_subslice * device->threads_per_eu / dispatch->threads;

    if (dispatch->local_memory_bytes)
        per_subslice = MIN(per_subslice, device->local_memory_bytes / dispatch->local_memory_bytes);
    return per_subslice * device->slices * device->subslices_per_slice;
}

enum batch_outcome run_within_limits(const struct dispatch *dispatch, const struct streamer_state *state,
                                     const struct batch *batch)
{
    bool can_preempt = sim_options()->device->has_preemption;
    uint64_t loop_ns = sim_options()->loop_ns, wave = groups_in_wave(dispatch);
    uint64_t max_iterations = (can_preempt ? PREEMPT_TIMEOUT : HEARTBEAT_TIMEOUT) / loop_ns;
    uint64_t deadline = batch->submit_time + (can_preempt ? REQUEST_TIMEOUT : HEARTBEAT_TIMEOUT);
    uint64_t start = sim_counted_nanoseconds();

    for (uint64_t first = 0; first < dispatch->groups; first += wave) {
        uint64_t slowest = 0;

        for (uint64_t group = first; group < MIN(first + wave, dispatch->groups); group++) {
            uint64_t iterations = dispatch_count_iterations(dispatch, group, max_iterations);

            if (iterations > max_iterations)
                return BATCH_HUNG;
            slowest = MAX(slowest, iterations);
        }
        sim_spend_nanoseconds(WAVE_WITHOUT_LOOPS_NS + slowest * loop_ns);
        if (state->errata.preempts_commands_only && sim_counted_nanoseconds() - start > PREEMPT_TIMEOUT)
            return BATCH_HUNG;
        if (sim_counted_nanoseconds() > deadline)
            return can_preempt ? BATCH_CANCELLED : BATCH_HUNG;
    }
    return BATCH_DONE;
}

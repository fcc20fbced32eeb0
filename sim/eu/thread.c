#include "sim/eu/thread.h"

#include <fenv.h>

#include "hw/messages.h"
#include "sim/eu/kernel.h"

enum { LOOPS_PER_SLICE = 256 };

/* Where sr0.0 tells a thread its place. */
enum {
    STATE_THREAD = GEN_FIELD(0, 2, 0),
    STATE_EU = GEN_FIELD(0, 11, 8),
    STATE_SUBSLICE = GEN_FIELD(0, 13, 12),
    STATE_WIDE_EU = GEN_FIELD(0, 7, 4),
    STATE_WIDE_SUBSLICE = GEN_FIELD(0, 10, 8),
    STATE_SLICE = GEN_FIELD(0, 15, 14),
    STATE_DISPATCH_MASK = 2,
    STATE_VECTOR_MASK = 3,
};

struct eu_thread *eu_new_thread(const struct eu_kernel *kernel, unsigned slot)
{
    const struct gen_device *device = sim_options()->device;
    struct eu_thread *thread = sim_alloc(sizeof(*thread) + kernel->meeting_points * sizeof(*thread->parked));
    unsigned eu = slot / device->threads_per_eu, subslice = eu / device->eus_per_subslice;
    bool is_wide = device->has_wide_subslice_ids;

    thread->kernel = kernel;
    thread->slot = slot;
    gen_set(thread->state, STATE_THREAD, slot % device->threads_per_eu);
    gen_set(thread->state, is_wide ? STATE_WIDE_EU : STATE_EU, eu % device->eus_per_subslice);
    gen_set(thread->state, is_wide ? STATE_WIDE_SUBSLICE : STATE_SUBSLICE,
            subslice % device->subslices_per_slice);
    gen_set(thread->state, STATE_SLICE, subslice / device->subslices_per_slice);
    return thread;
}

void eu_start_thread(struct eu_thread *thread, uint32_t lanes, uint32_t control)
{
    sim_poison(thread, offsetof(struct eu_thread, flags[EU_FLAG_ALWAYS]));
    thread->flags[EU_FLAG_ALWAYS] = UINT32_MAX;
    thread->control[0] = control;
    thread->state[STATE_DISPATCH_MASK] = thread->state[STATE_VECTOR_MASK] = lanes;
    gen_set(thread->state, GEN_SR0_LOCAL_OFFSET, 0);
    thread->active = thread->dispatched = lanes;
    thread->notifications = 0;
    thread->has_used_scratch = false;
    thread->resume = thread->kernel->steps.items;
}

static void set_host_rounding(enum gen_rounding rounding)
{
    static const int modes[] = {
        [GEN_ROUND_EVEN] = FE_TONEAREST,
        [GEN_ROUND_UP] = FE_UPWARD,
        [GEN_ROUND_DOWN] = FE_DOWNWARD,
        [GEN_ROUND_ZERO] = FE_TOWARDZERO,
    };

    fesetround(modes[rounding]);
}

void eu_suspend_rounding(const struct eu_thread *thread)
{
    if (thread->rounding != GEN_ROUND_EVEN)
        set_host_rounding(GEN_ROUND_EVEN);
}

void eu_resume_rounding(const struct eu_thread *thread)
{
    if (thread->rounding != GEN_ROUND_EVEN)
        set_host_rounding(thread->rounding);
}

void eu_apply_control(struct eu_thread *thread)
{
    const uint32_t *cr0 = thread->control;
    bool keeps_floats = thread->may_keep_denormals && gen_get(cr0, GEN_CR0_FLOAT_DENORMALS);

    if (gen_get(cr0, GEN_CR0_ALTERNATE_FLOAT) || gen_get(cr0, GEN_CR0_SINGLE_FLOW))
        eu_stop(thread, "the alternate float mode and single program flow are not modelled");
    if (!sim_options()->device->has_float_denormals &&
        (gen_get(cr0, GEN_CR0_FLOAT_DENORMALS) || gen_get(cr0, GEN_CR0_HALF_DENORMALS)))
        eu_stop(thread, "on this chip cr0 has no bits for the denormals of floats and halves");
    thread->flushed_types = !keeps_floats << GEN_F | !gen_get(cr0, GEN_CR0_DOUBLE_DENORMALS) << GEN_DF |
                            !gen_get(cr0, GEN_CR0_HALF_DENORMALS) << GEN_HF;
    if (thread->rounding != gen_get(cr0, GEN_CR0_ROUNDING)) {
        thread->rounding = gen_get(cr0, GEN_CR0_ROUNDING);
        set_host_rounding(thread->rounding);
    }
}

static void start_slice(struct eu_thread *thread)
{
    thread->loops_left = LOOPS_PER_SLICE;
    thread->rounding = GEN_ROUND_EVEN;
    eu_apply_control(thread);
}

void eu_run_steps(struct eu_thread *thread, unsigned count)
{
    const struct eu_step *step = thread->resume;

    start_slice(thread);
    for (unsigned done = 0; step && done < count; done++)
        step = step->run(thread, step);
    if (step) {
        thread->status = EU_PREEMPTED;
        thread->resume = step;
    }
    eu_suspend_rounding(thread);
}

void eu_run(struct eu_thread *thread)
{
    start_slice(thread);
    for (const struct eu_step *step = thread->resume; step;)
        step = step->run(thread, step);
    eu_suspend_rounding(thread);
}

void eu_stop(const struct eu_thread *thread, const char *format, ...)
{
    struct text reason = {0};
    va_list args;

    va_start(args, format);
    text_vprintf(&reason, format, args);
    va_end(args);
    eu_stop_at(thread->inst, text_string(&reason));
}

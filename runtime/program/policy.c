/* A launch that is short, or that an added variant takes, costs no more than its guards. Any other is noted
 * in its kernel's history:
 *
 * - The first one fetches from the disk cache what earlier processes have learned.
 * - Launches with the same facts add up their estimated times. At enough time, the facts are offered to the
 *   compiler, once. It picks those that pay, and gives a variant only if it expects a gain.
 * - That happens in the background, unless the launch would take far longer than the compile.
 * - Each answer goes to the disk cache. A kernel gets only so many attempts, variants and seconds.
 *
 * One lock guards all histories. It is never held while anything compiles or touches the disk. */
#include "runtime/program/policy.h"

#include <math.h>
#include <stdlib.h>

#include "program/guards.h"
#include "runtime/base/threads.h"
#include "runtime/cache/variants.h"
#include "runtime/i915/forks.h"
#include "runtime/program/background.h"
#include "runtime/program/facts.h"
#include "runtime/program/guards.h"
#include "runtime/program/specialise.h"

/* In nanoseconds. The estimate of a launch cannot see how long its loops run. */
#define SHORT_LAUNCH 5e3F
#define LEAST_WITH_LOOPS 20e3F
#define WORTH_A_COMPILE 100e3F
#define MANY_ITEMS 512
#define COMPILE_BASE 500e3F
#define COMPILE_PER_IR_BYTE 1e3F
#define WAIT_FACTOR 20
#define COMPILE_BUDGET (500 * MILLISECOND_NS)

/* For one kernel in one process. */
enum { MAX_ATTEMPTS = 16, MAX_NEW_VARIANTS = 8, MAX_CANDIDATES = 8, MAX_IR_BYTES = 256 << 10 };

struct candidate {
    uint64_t hash; /* Of its facts. */
    float time;
};

struct history {
    struct watched_numbers numbers;
    struct candidate candidates[MAX_CANDIDATES];
    uint64_t attempted[MAX_ATTEMPTS];
    uint32_t attempt_count, new_variant_count;
    uint64_t compile_ns;
    struct cached_variants learned; /* Its binaries are those of modules that the kernel's own holds. */
};

struct attempt {
    struct background_job job; /* First, since its address is that of the whole. */
    cl_device_id device;
    struct module *module; /* Held. */
    uint32_t kernel, rival;
    struct launch_facts facts;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A child has no use for its parent's modules, and so none for their histories. */
static void reset_lock(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, reset_lock);
}

static struct variant_cache_key cache_key(cl_device_id device, const struct module *module, uint32_t kernel)
{
    return (struct variant_cache_key){.checksum = program_checksum(module->binary),
                                      .binary_size = module->binary_size,
                                      .kernel = kernel,
                                      .pci_id = device->node.chip->pci_id};
}

static void load_cached(const struct _cl_kernel *kernel, struct history *history)
{
    cl_device_id device = kernel->context->device;
    struct cached_variants cached;
    struct text complaints = {0};
    void *entry = variant_cache_find(cache_key(device, kernel->module, kernel->index), &cached);

    for (uint32_t i = 0; i < cached.variant_count; i++) {
        const struct span *binary = &cached.variants[i];
        const struct module *home = module_load_variant(device, kernel->module, kernel->index, binary->bytes,
                                                        binary->size, &complaints);

        pthread_mutex_lock(&lock);
        if (home)
            cached_variants_add(&history->learned, (struct span){home->binary, home->binary_size});
        pthread_mutex_unlock(&lock);
    }
    pthread_mutex_lock(&lock);
    for (uint32_t i = 0; i < cached.refusal_count; i++)
        cached_variants_add_refusal(&history->learned, cached.refusals[i]);
    pthread_mutex_unlock(&lock);
    text_free(&complaints);
    free(entry);
}

/* Of threads that meet here, one loads the cache, and the others go on without it. */
static void start_history(const struct _cl_kernel *kernel)
{
    struct history *history = calloc(1, sizeof(*history)), *none = NULL;

    if (!history)
        return;
    watch_numbers(kernel->description, &history->numbers);
    if (atomic_compare_exchange_strong(&kernel_variants(kernel)->history, &none, history))
        load_cached(kernel, history);
    else
        free(history);
}

static bool has_budget(const struct history *history)
{
    return history->new_variant_count < MAX_NEW_VARIANTS && history->compile_ns < COMPILE_BUDGET;
}

static void log_answer(const struct attempt *attempt, enum cruller_status status, const struct module *home,
                       struct text *log)
{
    const char *name = attempt->module->program.kernels[attempt->kernel].name;

    if (home) {
        text_free(log);
        guards_print(home->program.kernels->variants, log);
        log_printf("kernel '%s' gets a variant: %s", name, text_string(log));
    } else {
        log_printf("kernel '%s' gets no variant: %s", name,
                   status == CRULLER_NO_GAIN ? "it would be no faster" : text_string(log));
    }
}

static void compile_and_learn(const struct attempt *attempt, struct history *history)
{
    const struct cruller_variant_request request = {.must_gain = true,
                                                    .rival = attempt->rival,
                                                    .guards = attempt->facts.guards,
                                                    .guard_count = attempt->facts.count};
    uint64_t start = monotonic_ns();
    struct text log = {0};
    struct module *home;
    enum cruller_status status =
        module_specialise(attempt->device, attempt->module, attempt->kernel, request, &log, &home);

    if (is_logging())
        log_answer(attempt, status, home, &log);
    text_free(&log);

    pthread_mutex_lock(&lock);
    history->compile_ns += monotonic_ns() - start;
    if (home) {
        history->new_variant_count++;
        cached_variants_add(&history->learned, (struct span){home->binary, home->binary_size});
    } else if (status == CRULLER_NO_GAIN) {
        cached_variants_add_refusal(&history->learned, attempt->facts.hash);
    }
    struct cached_variants learned = history->learned;
    pthread_mutex_unlock(&lock);

    if (home || status == CRULLER_NO_GAIN) {
        forks_hold_off();
        variant_cache_store(cache_key(attempt->device, attempt->module, attempt->kernel), &learned);
        forks_allow();
    }
}

static void end_attempt(struct attempt *attempt)
{
    object_drop(attempt->module);
    free(attempt);
}

static void run_attempt(struct background_job *job)
{
    struct attempt *attempt = (struct attempt *)job;
    struct history *history = attempt->module->variants[attempt->kernel].history;

    pthread_mutex_lock(&lock);
    bool may_compile = has_budget(history);
    pthread_mutex_unlock(&lock);
    if (may_compile)
        compile_and_learn(attempt, history);
    end_attempt(attempt);
}

static bool includes(const uint64_t *hashes, uint32_t count, uint64_t hash)
{
    for (uint32_t i = 0; i < count; i++)
        if (hashes[i] == hash)
            return true;
    return false;
}

/* New facts take the place of those with the least time. */
static struct candidate *find_candidate(struct history *history, uint64_t hash)
{
    struct candidate *least = history->candidates;

    for (struct candidate *each = history->candidates; each < history->candidates + MAX_CANDIDATES; each++) {
        if (each->hash == hash)
            return each;
        if (each->time < least->time)
            least = each;
    }
    *least = (struct candidate){.hash = hash};
    return least;
}

/* Under the lock. Returns whether these facts are now to be offered. */
static bool note_launch(struct history *history, uint64_t hash, float time)
{
    if (includes(history->attempted, history->attempt_count, hash) ||
        includes(history->learned.refusals, history->learned.refusal_count, hash))
        return false;

    struct candidate *candidate = find_candidate(history, hash);
    candidate->time += time;
    if (candidate->time < WORTH_A_COMPILE)
        return false;
    *candidate = (struct candidate){0};
    history->attempted[history->attempt_count++] = hash;
    return true;
}

static void start_attempt(const struct _cl_kernel *kernel, const struct variant *rival,
                          const struct launch_facts *facts, float time)
{
    float compile_time = COMPILE_BASE + COMPILE_PER_IR_BYTE * (float)kernel->description->ir_size;
    struct attempt *attempt = malloc(sizeof(*attempt));

    if (!attempt)
        return;
    *attempt = (struct attempt){.job.run = run_attempt,
                                .device = kernel->context->device,
                                .module = object_hold(kernel->module),
                                .kernel = kernel->index,
                                .rival = rival->number,
                                .facts = *facts};
    if (time > WAIT_FACTOR * compile_time)
        run_attempt(&attempt->job);
    else if (!background_submit(&attempt->job))
        end_attempt(attempt);
}

static float estimate_time(const struct _cl_kernel *kernel, const struct ndrange *range,
                           const struct variant *variant)
{
    const struct i915_node *node = &kernel->context->device->node;
    float items = (float)range->global[0] * (float)range->global[1] * (float)range->global[2];
    float clocks = items * variant->code->clocks_per_item / (float)node->eu_count;
    float time = clocks * 1e3F / (float)node->chip->max_clock_mhz;

    if (kernel->module->setting == VARIANTS_WAIT)
        return INFINITY;
    if (!variant->code->has_loops)
        return time;
    return MAX(time, items < MANY_ITEMS ? LEAST_WITH_LOOPS : WORTH_A_COMPILE);
}

/* The driver's own kernels are written for their launches, and checked ones are not run for speed. */
static bool may_get_variants(const struct _cl_kernel *kernel)
{
    enum variant_setting setting = kernel->module->setting;
    uint32_t ir_size = kernel->description->ir_size;

    return (setting == VARIANTS_ON || setting == VARIANTS_WAIT) && kernel->program &&
           !kernel->tree_bindings && ir_size && ir_size <= MAX_IR_BYTES &&
           !kernel->context->device->node.check_register;
}

struct variant *variant_for_launch(const struct _cl_kernel *kernel, const struct ndrange *range)
{
    struct variant *variant = choose_variant(kernel, range);

    if (variant->home != kernel->module)
        return variant;

    float time = estimate_time(kernel, range, variant);
    if (!(time >= SHORT_LAUNCH) || !may_get_variants(kernel))
        return variant;
    if (!kernel_variants(kernel)->history) {
        start_history(kernel);
        variant = choose_variant(kernel, range);
    }

    struct history *history = kernel_variants(kernel)->history;
    struct launch_facts facts;
    bool is_due = false;
    if (!history || variant->home != kernel->module)
        return variant;
    pthread_mutex_lock(&lock);
    if (history->attempt_count < MAX_ATTEMPTS && has_budget(history)) {
        gather_facts(kernel, range, &history->numbers, &facts);
        is_due = note_launch(history, facts.hash, time);
    }
    pthread_mutex_unlock(&lock);
    if (!is_due)
        return variant;
    start_attempt(kernel, variant, &facts, time);
    return choose_variant(kernel, range);
}

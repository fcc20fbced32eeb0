/* The kernel at the head of a chain remembers it by its key:
 *
 * - At first sight it fetches from the disk cache what earlier processes have learned.
 * - While no code fits, it adds up the bytes that the launches pass on. At enough, the chain is offered to
 * the compiler in the background, with the present values of its arguments.
 * - Each answer goes to the disk cache. A chain gets only a few attempts, and a kernel keeps only its latest
 * chains.
 *
 * One lock guards all of this. It is never held while anything compiles or touches the disk. */
#include <stdlib.h>

#include "runtime/cache/variants.h"
#include "runtime/i915/forks.h"
#include "runtime/program/background.h"
#include "runtime/program/facts.h"
#include "runtime/program/fusion.h"
#include "runtime/program/specialise.h"
#include "support/map.h"

/* Memory takes about 100 microseconds for so many bytes, as long as is worth any other variant. */
enum { WORTH_A_COMPILE = 2 << 20 };

/* For one chain in one process. As many of each kind of answer come from the disk. */
enum { MAX_ATTEMPTS = 4, MAX_ANSWERS = 2 * MAX_ATTEMPTS };

enum { MAX_CHAINS = 32 };

/* An object. Its answers, once there, do not change. */
struct known_chain {
    struct object object;
    struct variant_cache_key key;
    struct module *modules[MAX_ANSWERS];
    uint64_t refusals[MAX_ANSWERS]; /* Hashes of facts. */
    uint32_t module_count, refusal_count, attempt_count;
    uint64_t passed_bytes;
    bool is_compiling;
};

/* An object. */
struct known_chains {
    struct object object;
    struct known_chain *chains[MAX_CHAINS];
    uint32_t count; /* Of all that it has had. */
};

struct attempt {
    struct background_job job; /* First, since its address is that of the whole. */
    cl_device_id device;
    struct known_chain *known; /* Held, as the modules are. */
    struct module *modules[FUSION_MAX_LAUNCHES];
    struct fusion_request request;
    struct fusion_shape shape;
    struct launch_facts facts[FUSION_MAX_LAUNCHES];
    uint64_t hash; /* Of all the facts. */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void reset_lock(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, reset_lock);
}

static void destroy_chain(void *object)
{
    struct known_chain *known = object;

    for (uint32_t i = 0; i < known->module_count; i++)
        object_drop(known->modules[i]);
}

static void destroy_chains(void *object)
{
    struct known_chains *table = object;

    for (uint32_t i = 0; i < MAX_CHAINS; i++)
        object_drop(table->chains[i]);
}

static const struct object_class chain_class = {.destroy = destroy_chain};
static const struct object_class chains_class = {.destroy = destroy_chains};

static uint32_t first_to_load(uint32_t count)
{
    return count - MIN(count, MAX_ANSWERS - MAX_ATTEMPTS);
}

static void load_cached(cl_device_id device, struct known_chain *known)
{
    struct cached_variants cached;
    struct text complaints = {0};
    void *entry = variant_cache_find(known->key, &cached);

    for (uint32_t i = first_to_load(cached.variant_count); i < cached.variant_count; i++)
        if (module_load(device, cached.variants[i].bytes, cached.variants[i].size, &complaints,
                        &known->modules[known->module_count]) == CL_SUCCESS)
            known->module_count++;
    for (uint32_t i = first_to_load(cached.refusal_count); i < cached.refusal_count; i++)
        known->refusals[known->refusal_count++] = cached.refusals[i];
    text_free(&complaints);
    free(entry);
}

static void store_answers(const struct known_chain *known)
{
    struct cached_variants cached = {0};

    for (uint32_t i = 0; i < known->module_count; i++)
        cached_variants_add(&cached,
                            (struct span){known->modules[i]->binary, known->modules[i]->binary_size});
    for (uint32_t i = 0; i < known->refusal_count; i++)
        cached_variants_add_refusal(&cached, known->refusals[i]);
    variant_cache_store(known->key, &cached);
}

/* Under the lock. Gives it held, or NULL. */
static struct known_chain *find_known(const struct known_chains *table, uint64_t key)
{
    for (uint32_t i = 0; table && i < MIN(table->count, MAX_CHAINS); i++)
        if (table->chains[i]->key.checksum == key)
            return object_hold(table->chains[i]);
    return NULL;
}

/* Gives it held, or NULL. Threads that meet here may each add one, which is harmless. */
static struct known_chain *find_or_add(const struct fusion_chain *chain)
{
    struct variant_list *list = kernel_variants(chain->head->kernel);

    pthread_mutex_lock(&lock);
    if (!list->chains)
        list->chains = object_new(&chains_class, sizeof(*list->chains));

    struct known_chains *table = list->chains;
    struct known_chain *known = find_known(table, chain->key);
    pthread_mutex_unlock(&lock);
    if (known || !table)
        return known;

    known = object_new(&chain_class, sizeof(*known));
    if (!known)
        return NULL;
    known->key = (struct variant_cache_key){.checksum = chain->key, .pci_id = chain->shape.pci_id};
    load_cached(chain->head->kernel->context->device, known);

    struct known_chain *oldest = object_hold(known);
    pthread_mutex_lock(&lock);
    SWAP(oldest, table->chains[table->count % MAX_CHAINS]);
    table->count++;
    pthread_mutex_unlock(&lock);
    object_drop(oldest);
    return known;
}

static void log_answer(const struct attempt *attempt, const struct module *fused, struct text *log)
{
    const struct module *first = attempt->modules[0];

    if (fused)
        log_printf("launches are fused: %s", fused->program.kernels->name);
    else
        log_printf("launches from '%s' on are not fused: %s",
                   first->program.kernels[attempt->request.launches->kernel].name, text_string(log));
}

static struct module *compile(const struct attempt *attempt)
{
    struct compiler_library library;
    struct cruller_result result;
    struct module *fused = NULL;
    struct text log = {0};

    if (load_variant_library(&library, &log)) {
        if (library.fuse(&attempt->request, &result) == CRULLER_OK)
            module_load(attempt->device, result.output, result.output_size, &log, &fused);
        else
            text_printf(&log, "%s", result.log ?: "");
        library.result_free(&result, sizeof(result));
    }
    if (is_logging())
        log_answer(attempt, fused, &log);
    text_free(&log);
    return fused;
}

static void end_attempt(struct attempt *attempt)
{
    pthread_mutex_lock(&lock);
    attempt->known->is_compiling = false;
    attempt->known->passed_bytes = 0;
    pthread_mutex_unlock(&lock);
    for (uint32_t i = 0; i < attempt->shape.launch_count; i++)
        object_drop(attempt->modules[i]);
    object_drop(attempt->known);
    free(attempt);
}

/* Only the one attempt that is under way adds answers. */
static void run_attempt(struct background_job *job)
{
    struct attempt *attempt = (struct attempt *)job;
    struct known_chain *known = attempt->known;

    forks_hold_off();

    struct module *fused = compile(attempt);
    pthread_mutex_lock(&lock);
    if (fused)
        known->modules[known->module_count++] = fused;
    else
        known->refusals[known->refusal_count++] = attempt->hash;
    pthread_mutex_unlock(&lock);
    store_answers(known);
    forks_allow();
    end_attempt(attempt);
}

static void gather_chain_facts(const struct fusion_chain *chain, struct attempt *attempt)
{
    attempt->hash = 0;
    for (uint32_t i = 0; i < chain->shape.launch_count; i++) {
        const struct fusion_part *part = chain->launches[i];
        struct watched_numbers numbers;

        numbers.count = 0;
        watch_numbers(part->kernel->description, &numbers);
        gather_facts(part->kernel, &part->range, &numbers, &attempt->facts[i]);
        attempt->hash = hash_mix(attempt->hash, attempt->facts[i].hash);
    }
}

/* Takes over the attempt, which has its facts. */
static void start_attempt(const struct fusion_chain *chain, struct known_chain *known,
                          struct attempt *attempt)
{
    cl_context context = chain->head->kernel->context;

    attempt->job.run = run_attempt;
    attempt->device = context->device;
    attempt->known = object_hold(known);
    attempt->shape = chain->shape;
    attempt->request.shape = &attempt->shape;
    for (uint32_t i = 0; i < chain->shape.launch_count; i++) {
        const struct _cl_kernel *kernel = chain->launches[i]->kernel;

        attempt->modules[i] = object_hold(kernel->module);
        attempt->request.launches[i] =
            (struct fusion_launch){kernel->module->binary, kernel->module->binary_size, kernel->index,
                                   attempt->facts[i].guards, attempt->facts[i].count};
    }
    if (context->planning == PLANNING_ALWAYS)
        run_attempt(&attempt->job);
    else if (!background_submit(&attempt->job))
        end_attempt(attempt);
}

static bool was_refused(const struct known_chain *known, uint64_t hash)
{
    for (uint32_t i = 0; i < known->refusal_count; i++)
        if (known->refusals[i] == hash)
            return true;
    return false;
}

/* For a chain that no code fits. */
static enum fusion_answer note_chain(const struct fusion_chain *chain, struct known_chain *known)
{
    pthread_mutex_lock(&lock);
    bool has_hope = known->attempt_count < MAX_ATTEMPTS;
    pthread_mutex_unlock(&lock);

    struct attempt *attempt = has_hope ? malloc(sizeof(*attempt)) : NULL;
    bool is_forced = chain->head->kernel->context->planning == PLANNING_ALWAYS, is_due = false;

    if (!attempt)
        return FUSION_REFUSED;
    gather_chain_facts(chain, attempt);

    pthread_mutex_lock(&lock);
    has_hope = known->attempt_count < MAX_ATTEMPTS && !was_refused(known, attempt->hash);
    if (has_hope && !known->is_compiling) {
        known->passed_bytes += chain->passed_bytes;
        is_due = known->is_compiling = is_forced || known->passed_bytes >= WORTH_A_COMPILE;
        known->attempt_count += is_due;
    }
    pthread_mutex_unlock(&lock);

    if (is_due)
        start_attempt(chain, known, attempt);
    else
        free(attempt);
    return has_hope && !is_forced ? FUSION_PENDING : FUSION_REFUSED;
}

static bool offer_modules(const struct fusion_chain *chain, struct known_chain *known, uint32_t *offered,
                          fusion_taker *take, void *data)
{
    pthread_mutex_lock(&lock);
    uint32_t count = known->module_count;
    pthread_mutex_unlock(&lock);

    for (; *offered < count; ++*offered)
        if (take(chain, known->modules[*offered], data))
            return true;
    return false;
}

enum fusion_answer fusion_look_up(const struct fusion_chain *chain, fusion_taker *take, void *data)
{
    struct known_chain *known = find_or_add(chain);
    enum fusion_answer answer = FUSION_TAKEN;
    uint32_t offered = 0;

    if (!known)
        return FUSION_REFUSED;
    if (!offer_modules(chain, known, &offered, take, data)) {
        answer = note_chain(chain, known);
        if (offer_modules(chain, known, &offered, take, data))
            answer = FUSION_TAKEN;
    }
    object_drop(known);
    return answer;
}

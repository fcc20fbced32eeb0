#include "runtime/program/specialise.h"

#include <pthread.h>
#include <stdio.h>

#include "program/compiler_library.h"
#include "program/guards.h"
#include "runtime/base/installation.h"
#include "runtime/i915/forks.h"
#include "runtime/program/guards.h"

enum { AXES = 3, MAX_FACTS = 128 };

bool load_variant_library(struct compiler_library *library, struct text *log)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct compiler_library loaded;

    pthread_mutex_lock(&lock);
    if (!loaded.result_free) {
        char path[sizeof(installation.compiler_path) + sizeof(VARIANT_LIBRARY_NAME)];
        int folder_length = (int)(strlen(installation.compiler_path) - strlen(COMPILER_LIBRARY_NAME));

        snprintf(path, sizeof(path), "%.*s" VARIANT_LIBRARY_NAME, folder_length, installation.compiler_path);
        compiler_library_load(&loaded, path, log);
    }
    *library = loaded;
    pthread_mutex_unlock(&lock);
    return library->result_free;
}

struct module *module_load_variant(cl_device_id device, struct module *module, uint32_t kernel,
                                   const void *binary, size_t size, struct text *log)
{
    struct module *home = NULL;
    bool is_added = module_load(device, binary, size, log, &home) == CL_SUCCESS &&
                    module_add_variant(module, kernel, home, log);

    object_drop(home);
    return is_added ? home : NULL;
}

enum cruller_status module_specialise(cl_device_id device, struct module *module, uint32_t kernel,
                                      struct cruller_variant_request request, struct text *log,
                                      struct module **home)
{
    enum cruller_status status = CRULLER_BAD_PROGRAM;
    struct compiler_library library;
    struct cruller_result result;

    request.binary = module->binary;
    request.binary_size = module->binary_size;
    request.kernel = module->program.kernels[kernel].name;
    request.wants_variant_alone = true;
    *home = NULL;

    forks_hold_off();
    if (load_variant_library(&library, log)) {
        status = library.specialise(&request, sizeof(request), &result, sizeof(result));
        text_printf(log, "%s", result.log ?: "");
        if (status == CRULLER_OK)
            *home = module_load_variant(device, module, kernel, result.output, result.output_size, log);
        library.result_free(&result, sizeof(result));
    }
    forks_allow();
    return status == CRULLER_OK && !*home ? CRULLER_BAD_PROGRAM : status;
}

static bool add_variant(const struct _cl_kernel *kernel, const struct cruller_guard *guards,
                        size_t guard_count, struct text *log)
{
    struct cruller_variant_request request = {.guards = guards, .guard_count = guard_count};
    struct module *home;

    return module_specialise(kernel->context->device, kernel->module, kernel->index, request, log, &home) ==
           CRULLER_OK;
}

struct variant *provide_far_variant(const struct _cl_kernel *kernel, const struct ndrange *range)
{
    static const struct cruller_guard guard = {.kind = CRULLER_GUARD_FAR_POINTERS};
    struct variant *variant = find_far_variant(kernel, range);
    struct text log = {0};

    if (variant)
        return variant;
    if (add_variant(kernel, &guard, 1, &log))
        variant = find_far_variant(kernel, range);
    else
        context_report(
            kernel->context, CL_OUT_OF_RESOURCES,
            "the arguments of kernel '%s' are too large for its code, and it cannot be compiled again: %s",
            kernel->description->name, text_string(&log));
    text_free(&log);
    return variant;
}

struct facts {
    const struct _cl_kernel *kernel;
    const struct ndrange *range;
    struct cruller_guard guards[MAX_FACTS];
    size_t count;
};

/* Gives the guard the launch's own number, and keeps it if it then holds. */
static void add_fact(struct facts *facts, struct cruller_guard guard)
{
    const struct cruller_kernel *general = facts->kernel->description;

    if (facts->count == MAX_FACTS || !guard_is_valid(general, &guard))
        return;
    if (guard_info(&guard)->subject != GUARD_OF_PROPERTY) {
        struct cruller_field field = guard_field(&guard);

        guard.value = kernel_field_number(facts->kernel, facts->range, &field);
    }
    if (guard_holds(facts->kernel, facts->range, general, &guard))
        facts->guards[facts->count++] = guard;
}

static void add_value_facts(struct facts *facts, uint32_t index)
{
    uint32_t bytes = facts->kernel->description->args[index].size;

    for (uint32_t offset = 0, size; offset < bytes; offset += size) {
        size = 1U << log2_floor(MIN(bytes - offset, sizeof(uint64_t)));
        add_fact(facts,
                 (struct cruller_guard){CRULLER_GUARD_VALUE, .index = index, .offset = offset, .size = size});
    }
}

/* Each index is tried with each kind: those that make no sense are not valid. Addresses seldom repeat, and
 * the compiler knows best what it reads through the sampler or writes through a wide view. */
static void gather_all_facts(struct facts *facts)
{
    uint32_t arg_count = facts->kernel->description->arg_count;

    for (unsigned kind = 0; kind < CRULLER_GUARD_KIND_COUNT; kind++) {
        if (kind == CRULLER_GUARD_ADDRESS || kind == CRULLER_GUARD_SAMPLER_REACH ||
            kind == CRULLER_GUARD_WIDE_VIEWS)
            continue;
        for (uint32_t index = 0; index < MAX(arg_count, AXES); index++)
            add_fact(facts, (struct cruller_guard){.kind = kind, .index = index});
    }
    for (uint32_t index = 0; index < arg_count; index++)
        add_value_facts(facts, index);
}

cl_int force_variant(const struct _cl_kernel *kernel, const struct ndrange *range)
{
    if (!kernel->program || !kernel->description->ir_size ||
        kernel_variants(kernel)->added_count >= MAX_ADDED_VARIANTS ||
        choose_variant(kernel, range)->home != kernel->module)
        return CL_SUCCESS;

    struct facts facts = {.kernel = kernel, .range = range};
    struct text log = {0};
    cl_int status = CL_SUCCESS;

    gather_all_facts(&facts);
    if (!add_variant(kernel, facts.guards, facts.count, &log))
        status = context_report(kernel->context, CL_OUT_OF_RESOURCES, "kernel '%s' gets no variant: %s",
                                kernel->description->name, text_string(&log));
    text_free(&log);
    return status;
}

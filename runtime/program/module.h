/* A program binary that has been read, and for an executable, loaded onto the GPU. Launches hold it, so it
 * may outlive its program. */
#pragma once

#include <cruller/compiler.h>

#include "program/binary.h"
#include "runtime/i915/bo.h"
#include "runtime/platform/platform.h"

/* Guards and code, on the GPU. Only the atomic members change once it is in a list. */
struct variant {
    struct variant *_Atomic next;
    const struct cruller_guard *guards;
    uint32_t guard_count;
    const struct cruller_kernel *code;
    struct location location;

    /* The module whose binary it is from, and its place there. Number 0 is the general code. */
    struct module *home;
    uint32_t kernel, number;

    _Atomic uint32_t serial, thread_cost; /* Zero until its first launch. */
};

enum { MAX_ADDED_VARIANTS = 64 };

/* A kernel's variants, in the order in which a launch tries them: those that were added, the earliest first,
 * since a later one is for launches that it did not take; those of the binary; and the general code, which
 * has no guards. Launches read it without a lock, so variants stay as long as the module. */
struct variant_list {
    struct variant *_Atomic first;
    struct variant *stored; /* The first of the binary. */
    _Atomic uint32_t added_count;
    struct history *_Atomic history; /* On the heap, from the first launch that is long enough. */

    /* For fusion.c and fusion_policy.c. The second is an object, or NULL. */
    _Atomic uint32_t vain_waits;
    struct known_chains *chains;
};

/* The values of CRULLER_VARIANTS. */
enum variant_setting { VARIANTS_ON, VARIANTS_OFF, VARIANTS_WAIT, VARIANTS_ALWAYS };

struct module {
    struct object object;
    struct arena arena;
    struct cruller_program program;
    const void *binary;
    size_t binary_size;
    struct bo *code, *data;        /* The second is NULL if there is no data. */
    struct variant_list *variants; /* Of each kernel. */
    enum variant_setting setting;  /* As it was when the module was loaded. */

    atomic_bool is_recorded;
    struct module *recorded_before;
};

/* Says in `log` why it gives CL_INVALID_BINARY. */
cl_int module_load(cl_device_id device, const void *binary, size_t size, struct text *log,
                   struct module **loaded);

/* Compiles or links, or finds the result in the cache. Gives the errors of clBuildProgram. */
cl_int module_build(cl_device_id device, struct cruller_request request, enum cruller_program_kind kind,
                    struct text *log, struct module **built);

/* Publishes the one variant of `home`, which was made for this kernel, and holds `home`. Thread-safe. */
bool module_add_variant(struct module *module, uint32_t kernel, struct module *home, struct text *log);

static inline bool module_is_executable(const struct module *module)
{
    return module && module->program.kind == CRULLER_PROGRAM_EXECUTABLE;
}

/* Of those that the application can see. */
static inline uint32_t module_kernel_count(const struct module *module)
{
    return module->program.kernel_count - module->program.block_count;
}

/* Its index; the number of kernels if there is none of that name. */
static inline uint32_t module_find_kernel(const struct module *module, const char *name)
{
    return program_find_kernel(&module->program, name);
}

#include "sim/dispatcher/translate.h"

#include "sim/dispatcher/defects.h"
#include "sim/eu/flow.h"
#include "sim/eu/forms.h"
#include "sim/eu/gen7.h"
#include "sim/eu/interpret.h"
#include "sim/units/transfer.h"
#include "support/map.h"

enum { CACHED_KERNELS = 256 };

static void translate(struct eu_kernel *kernel, struct eu_inst *inst, const struct eu_vectors *vectors)
{
    inst->first_step = kernel->steps.count;
    eu_add_meeting(kernel, inst);
    forms_add_step(kernel, inst);
    eu_add_predicate(kernel, inst);
    if (eu_add_flow(kernel, inst) || defects_add_step(kernel, inst))
        return;

    bool is_gen7 = has_gen7_encoding(sim_options()->device);
    if (is_gen7)
        eu_add_gen7_checks(kernel, inst);
    if (is_send(&inst->gen)) {
        message_add_checks(kernel, inst);
        if (!vectors || !transfer_vectorize(kernel, inst, vectors))
            eu_add_step(kernel, inst, message_send);
    } else if (!vectors || !eu_vectorize(kernel, inst, vectors)) {
        eu_add_step(kernel, inst, eu_interpret);
    }
    if (is_gen7)
        eu_add_gen7_effects(kernel, inst);
}

struct eu_kernel *translate_kernel(const uint8_t *code, size_t limit, const struct eu_vectors *vectors)
{
    struct eu_kernel *kernel = sim_alloc(sizeof(*kernel));
    jmp_buf out_of_memory;

    if (setjmp(out_of_memory))
        sim_stop("out of memory");
    kernel->arena.out_of_memory = &out_of_memory;

    eu_decode(kernel, code, limit);
    eu_find_meeting_points(kernel);
    vec_foreach (inst, &kernel->insts)
        translate(kernel, inst, vectors);
    eu_link_branches(kernel);
    return kernel;
}

const struct eu_kernel *translate_cached(const uint8_t *code, size_t limit)
{
    static struct eu_kernel *cache[CACHED_KERNELS];
    struct eu_kernel **entry = &cache[hash_mix(0, (uintptr_t)code) % CACHED_KERNELS];

    if (!*entry || (*entry)->code_size > limit || memcmp((*entry)->code, code, (*entry)->code_size) != 0) {
        eu_free_kernel(*entry);
        *entry = translate_kernel(code, limit, eu_host_vectors(0));
    }
    return *entry;
}

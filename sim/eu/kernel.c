#include "sim/eu/kernel.h"

#include <stdlib.h>

#include "sim/eu/flow.h"
#include "sim/eu/interpret.h"
#include "sim/eu/vectors.h"
#include "sim/excuses.h"
#include "sim/forms.h"
#include "sim/node/faults.h"
#include "sim/units/transfer.h"
#include "support/map.h"

enum { CACHED_KERNELS = 256 };

void eu_stop_at(const struct eu_inst *inst, const char *reason)
{
    struct text listing = {0};

    gen_print(sim_options()->device, &inst->gen, inst->offset, &listing);
    sim_stop("%s\n  at kernel offset %#x: %s", reason, inst->offset, text_string(&listing));
}

static int compare_offset(const void *key, const void *element)
{
    uint32_t offset = *(const uint32_t *)key, other = ((const struct eu_inst *)element)->offset;

    return (offset > other) - (offset < other);
}

const struct eu_inst *eu_inst_at(const struct eu_kernel *kernel, uint32_t offset)
{
    return bsearch(&offset, kernel->insts.items, kernel->insts.count, sizeof(struct eu_inst), compare_offset);
}

/* Nothing gives a kernel's size: it ends where no instruction falls or branches further. */
static void decode(struct eu_kernel *kernel, const uint8_t *code, size_t limit)
{
    size_t offset = 0;

    for (int64_t reach = 0; (int64_t)offset <= reach;) {
        struct eu_inst inst = {.offset = offset};
        size_t size = gen_decode(sim_options()->device, code + offset, limit - offset, &inst.gen);

        if (!size)
            sim_stop("illegal instruction: the bytes at kernel offset %#zx do not decode", offset);

        const char *broken_rule = gen_validate(sim_options()->device, &inst.gen);
        if (broken_rule && !excuse_instruction(&inst.gen, broken_rule))
            eu_stop_at(&inst, arena_printf(&kernel->arena, "illegal instruction: %s", broken_rule));
        vec_push(&kernel->arena, &kernel->insts, inst);
        reach = MAX(reach, (int64_t)offset + eu_reach(&inst.gen, size));
        offset += size;
    }
    kernel->code = arena_copy(&kernel->arena, code, offset);
    kernel->code_size = offset;
}

struct eu_mask eu_mask_of(const struct gen_inst *gen)
{
    return (struct eu_mask){
        .lanes = low_mask(gen->exec_size),
        .forced = gen->no_mask ? UINT32_MAX : 0,
        .inversion = gen->pred_inverse ? UINT32_MAX : 0,
        .first_channel = gen->first_channel,
        .flag = gen->pred == GEN_PRED_NONE     ? EU_FLAG_ALWAYS
                : gen->pred == GEN_PRED_NORMAL ? eu_flag_of(gen)
                                               : EU_FLAG_DERIVED,
        .flag_shift = gen->pred || writes_flag(gen) ? gen->flag % 2 * 16 + gen->first_channel : 0,
    };
}

struct eu_step *eu_add_step(struct eu_kernel *kernel, const struct eu_inst *inst, eu_handler *run)
{
    struct eu_mask mask = eu_mask_of(&inst->gen);

    vec_push(&kernel->arena, &kernel->steps, (struct eu_step){.run = run, .inst = inst, .mask = mask});
    return &vec_last(&kernel->steps);
}

/* Works out an any or all predicate. The horizontal ones go over aligned groups of a flag's bits. */
static const struct eu_step *derive_predicate(struct eu_thread *thread, const struct eu_step *step)
{
    const struct gen_inst *inst = &step->inst->gen;
    bool is_all = (inst->pred - GEN_PRED_ANYV) % 2;
    uint32_t inversion = is_all ? UINT32_MAX : 0, any = 0;

    if (inst->pred < GEN_PRED_ANY2H) {
        any = (thread->flags[EU_F0] ^ inversion) | (thread->flags[EU_F1] ^ inversion);
    } else {
        unsigned size = 2 << (inst->pred - GEN_PRED_ANY2H) / 2;

        for (uint64_t group = low_mask(size); (uint32_t)group; group <<= size)
            any |= (thread->flags[eu_flag_of(inst)] ^ inversion) & group ? group : 0;
    }
    thread->flags[EU_FLAG_DERIVED] = any ^ inversion;
    return step + 1;
}

static void translate(struct eu_kernel *kernel, struct eu_inst *inst, const struct eu_vectors *vectors)
{
    inst->first_step = kernel->steps.count;
    eu_add_meeting(kernel, inst);
    forms_add_step(kernel, inst);
    if (inst->gen.pred > GEN_PRED_NORMAL)
        eu_add_step(kernel, inst, derive_predicate);

    if (eu_add_flow(kernel, inst) || fault_add_step(kernel, inst))
        return;
    if (!vectors || !(is_send(&inst->gen) ? transfer_vectorize : eu_vectorize)(kernel, inst, vectors))
        eu_add_step(kernel, inst, is_send(&inst->gen) ? message_send : eu_interpret);
}

struct eu_kernel *eu_new_kernel(const uint8_t *code, size_t limit, const struct eu_vectors *vectors)
{
    struct eu_kernel *kernel = sim_alloc(sizeof(*kernel));
    jmp_buf out_of_memory;

    if (setjmp(out_of_memory))
        sim_stop("out of memory");
    kernel->arena.out_of_memory = &out_of_memory;

    decode(kernel, code, limit);
    eu_find_meeting_points(kernel);
    vec_foreach (inst, &kernel->insts)
        translate(kernel, inst, vectors);
    eu_link_branches(kernel);
    return kernel;
}

void eu_free_kernel(struct eu_kernel *kernel)
{
    if (kernel)
        arena_free(&kernel->arena);
    free(kernel);
}

const struct eu_kernel *eu_find_kernel(const uint8_t *code, size_t limit)
{
    static struct eu_kernel *cache[CACHED_KERNELS];
    struct eu_kernel **entry = &cache[hash_mix(0, (uintptr_t)code) % CACHED_KERNELS];

    if (!*entry || (*entry)->code_size > limit || memcmp((*entry)->code, code, (*entry)->code_size) != 0) {
        eu_free_kernel(*entry);
        *entry = eu_new_kernel(code, limit, eu_host_vectors(0));
    }
    return *entry;
}

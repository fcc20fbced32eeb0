#include "sim/eu/kernel.h"

#include <stdlib.h>

#include "hw/isa/spelling.h"
#include "sim/eu/excuses.h"
#include "sim/eu/flow.h"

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
void eu_decode(struct eu_kernel *kernel, const uint8_t *code, size_t limit)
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
        reinterpret_instruction(&inst.gen);
        vec_push(&kernel->arena, &kernel->insts, inst);
        reach = MAX(reach, (int64_t)offset + eu_reach(&inst.gen, size));
        offset += size;
    }
    kernel->code = arena_copy(&kernel->arena, code, offset);
    kernel->code_size = offset;
}

struct eu_descriptors eu_descriptors_in_a0(const struct eu_thread *thread, const struct eu_inst *send)
{
    const struct gen_device *device = sim_options()->device;
    struct eu_descriptors found = {eu_address_dword(thread, 0), send->gen.ex_desc};

    if (has_gen7_encoding(device) && !gen7_unspell_message(device, &found.ex_desc, &found.desc))
        eu_stop_at(send, "this chip has no such message");
    return found;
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

/* The horizontal predicates go over aligned groups of a flag's bits. */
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

void eu_add_predicate(struct eu_kernel *kernel, const struct eu_inst *inst)
{
    if (inst->gen.pred > GEN_PRED_NORMAL)
        eu_add_step(kernel, inst, derive_predicate);
}

void eu_free_kernel(struct eu_kernel *kernel)
{
    if (!kernel || kernel->further_owners--)
        return;
    arena_free(&kernel->arena);
    free(kernel);
}

/* The bytes of a kernel. Each instruction is validated and encoded at once, compacted where it can be.
 * Branches are never compacted, so their sizes are known, and they are encoded last, when their targets are
 * too. */
#include "backend/emit/emitter.h"

static void refuse(struct emitter *e, const char *problem, const struct gen_inst *inst, uint32_t offset)
{
    if (e->failed)
        return;
    log_error(e->log, "%s: internal fault: an instruction is illegal: %s", e->function->kernel->name,
              problem);
    gen_print(e->device, inst, offset, e->log);
    text_printf(e->log, "\n");
    e->failed = true;
}

static void check_paths(struct emitter *e)
{
    const uint8_t *code = (const uint8_t *)e->code.items;
    size_t offset;
    const char *problem = gen_validate_paths(e->device, e->summaries.items, code_size(e), &offset);
    struct gen_inst inst;

    if (!problem)
        return;
    gen_decode(e->device, code + offset, code_size(e) - offset, &inst);
    refuse(e, problem, &inst, offset);
}

/* Writes it over the qwords at `offset`, and returns its size. */
static size_t encode(struct emitter *e, const struct gen_inst *inst, bool compact, uint32_t offset)
{
    const char *problem = gen_validate(e->device, inst) ?: gen_validate_precautions(e->device, inst);
    size_t qword = offset / sizeof(*e->code.items);

    if (problem) {
        refuse(e, problem, inst, offset);
        return GEN_INST_BYTES;
    }

    size_t size = gen_encode(e->device, inst, compact, (uint8_t *)&e->code.items[qword]);
    e->summaries.items[qword] = gen_summarise(e->device, inst, size);
    return size;
}

/* Returns the offset of room for an instruction that is not compacted. */
static uint32_t make_room(struct emitter *e, const struct gen_inst *inst)
{
    uint32_t offset = code_size(e);

    while (code_size(e) < offset + GEN_INST_BYTES) {
        vec_push(e->function->arena, &e->code, 0);
        vec_push(e->function->arena, &e->summaries, (struct gen_summary){0});
    }
    e->function->kernel->instruction_count++;
    e->previous = *inst;
    return offset;
}

void emit_gen(struct emitter *e, const struct gen_inst *inst)
{
    if (gen_validate_pair(e->device, &e->previous, inst))
        emit_gen(e, &(struct gen_inst){.op = GEN_NOP, .exec_size = 1});
    if (encode(e, inst, true, make_room(e, inst)) == GEN_COMPACT_BYTES) {
        e->code.count--;
        e->summaries.count--;
    }
}

void emit_branch_to(struct emitter *e, struct gen_inst inst, const uint32_t *jip, const uint32_t *uip)
{
    struct branch branch = {.inst = inst, .offset = make_room(e, &inst), .jip = jip, .uip = uip};

    vec_push(e->function->arena, &e->branches, branch);
}

static int32_t distance(const struct branch *branch, const uint32_t *target)
{
    return target ? (int32_t)(*target - branch->offset) : GEN_INST_BYTES;
}

static void resolve_branches(struct emitter *e)
{
    vec_foreach (branch, &e->branches) {
        branch->inst.jip = distance(branch, branch->jip);
        branch->inst.uip =
            gen_opcodes[branch->inst.op].properties & GEN_OP_UIP ? distance(branch, branch->uip) : 0;
        encode(e, &branch->inst, false, branch->offset);
    }
}

void emit_position(struct emitter *e, uint32_t position)
{
    if (position && e->lines.count && vec_last(&e->lines).offset == code_size(e))
        e->lines.count--;
    if (position && (!e->lines.count || vec_last(&e->lines).line != position))
        vec_push(e->function->arena, &e->lines,
                 (struct cruller_line){.offset = code_size(e), .line = position});
}

void emit_finish(struct emitter *e)
{
    resolve_branches(e);
    if (!e->failed)
        check_paths(e);
}

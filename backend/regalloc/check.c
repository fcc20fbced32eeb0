/* Shares nothing with the allocator but the instructions: it has its own, plain liveness. */
#include "backend/regalloc/regalloc.h"
#include "support/bitset.h"

struct checker {
    const struct mir_function *function;
    uint64_t **live_in;
    size_t count, bytes; /* Of registers, and of a set of them. */
    struct text *log;
};

static void unite(const struct checker *c, uint64_t *set, const uint64_t *more)
{
    for (size_t i = 0; i < BITSET_WORDS(c->count); i++)
        set[i] |= more[i];
}

static void find_live_out(const struct checker *c, const struct mir_block *block, uint64_t *live)
{
    memset(live, 0, c->bytes);
    for (unsigned i = 0; i < ir_succ_count(block->ir); i++)
        unite(c, live, c->live_in[block->ir->succ[i]->index]);
}

static void step_back(const struct mir_inst *inst, uint64_t *live)
{
    mir_foreach_def (def, inst) {
        if (inst->merges)
            bitset_add(live, def->vreg);
        else
            bitset_remove(live, def->vreg);
    }
    mir_foreach_use (use, inst)
        bitset_add(live, use->vreg);
}

static void solve_liveness(struct checker *c, uint64_t *live)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = c->function->block_count; i-- > 0;) {
            find_live_out(c, &c->function->blocks[i], live);
            mir_foreach_inst_reverse (inst, &c->function->blocks[i])
                step_back(inst, live);
            changed |= memcmp(live, c->live_in[i], c->bytes) != 0;
            memcpy(c->live_in[i], live, c->bytes);
        }
    }
}

static bool runs_while_lanes_wait(const struct ir_block *block, const struct ir_block *from,
                                  const struct ir_block *to)
{
    uint32_t first = from->index + 1;

    for (const struct ir_block *loop = from->loop; loop && loop->latch->index < to->index;
         loop = loop->outer_loop)
        first = loop->index;
    return first <= block->index && block->index < to->index;
}

static void find_waiting(const struct checker *c, const struct mir_block *block, uint64_t *waiting)
{
    memset(waiting, 0, c->bytes);
    mir_foreach_block (from, c->function) {
        for (unsigned i = 0; i < 2; i++)
            if (from->ir->waits[i] && runs_while_lanes_wait(block->ir, from->ir, from->ir->succ[i]))
                unite(c, waiting, c->live_in[from->ir->succ[i]->index]);
    }
}

static bool overlap(const struct checker *c, uint32_t first, uint32_t second)
{
    const struct mir_vreg *a = mir_vreg(c->function, first), *b = mir_vreg(c->function, second);

    for (unsigned i = 0; i < mir_half_count(c->function, a); i++) {
        for (unsigned j = 0; j < mir_half_count(c->function, b); j++) {
            unsigned x = a->location + i * MIR_HALF_DISTANCE * GEN_GRF_BYTES;
            unsigned y = b->location + j * MIR_HALF_DISTANCE * GEN_GRF_BYTES;

            if (x < y + b->bytes && y < x + a->bytes)
                return true;
        }
    }
    return false;
}

static bool fail(const struct checker *c, const char *problem, uint32_t first, uint32_t second)
{
    return log_error(c->log, "%s: register allocation is wrong: v%u at byte %u %s v%u at byte %u",
                     c->function->kernel->name, first, mir_vreg(c->function, first)->location, problem,
                     second, mir_vreg(c->function, second)->location);
}

static bool check_neighbours(const struct checker *c, const struct mir_operand *parts, unsigned count)
{
    for (unsigned i = 1; i < count; i++) {
        const struct mir_vreg *previous = mir_vreg(c->function, parts[i - 1].vreg);

        if (mir_vreg(c->function, parts[i].vreg)->location != previous->location + previous->bytes)
            return fail(c, "does not follow", parts[i].vreg, parts[i - 1].vreg);
    }
    return true;
}

static bool check_write(const struct checker *c, const struct mir_inst *inst, uint32_t written,
                        const uint64_t *live, const uint64_t *waiting)
{
    const struct mir_vreg *dst = mir_vreg(c->function, written);

    bitset_foreach (other, live, c->count)
        if (other != written && overlap(c, written, other))
            return fail(c, "overwrites", written, other);
    bitset_foreach (other, waiting, c->count) {
        const struct mir_vreg *kept = mir_vreg(c->function, other);
        bool spares_lanes = !inst->no_mask && mir_same_shape(dst, kept) && dst->location == kept->location;

        if (!spares_lanes && overlap(c, written, other))
            return fail(c, "overwrites the waiting lanes of", written, other);
    }
    mir_foreach_use (use, inst) {
        unsigned location = mir_vreg(c->function, use->vreg)->location;
        bool is_read_first = mir_may_overwrite(c->function, inst, use) &&
                             (inst->lanes == 1 || inst->callee || dst->location <= location);

        if (use->vreg != written && !is_read_first && overlap(c, written, use->vreg))
            return fail(c, "is written before the instruction has read", written, use->vreg);
    }
    return true;
}

static bool check_inst(const struct checker *c, const struct mir_inst *inst, const uint64_t *live,
                       const uint64_t *waiting)
{
    unsigned first = inst->message.first_payload;

    if (mir_does_nothing(c->function, inst))
        return true;
    mir_foreach_def (def, inst)
        if (!check_write(c, inst, def->vreg, live, waiting))
            return false;
    return inst->op != GEN_SEND ||
           (check_neighbours(c, inst->dst, inst->dst_count) && check_neighbours(c, inst->src, first) &&
            check_neighbours(c, inst->src + first, inst->src_count - first));
}

bool check_allocation(struct mir_function *function, struct text *log)
{
    size_t count = function->vregs.count;
    struct checker c = {
        .function = function,
        .live_in = arena_array(function->arena, uint64_t *, function->block_count),
        .count = count,
        .bytes = BITSET_WORDS(count) * sizeof(uint64_t),
        .log = log,
    };
    uint64_t *live = bitset_new(function->arena, count), *waiting = bitset_new(function->arena, count);

    for (uint32_t i = 0; i < function->block_count; i++)
        c.live_in[i] = bitset_new(function->arena, count);
    solve_liveness(&c, live);

    mir_foreach_block (block, function) {
        find_waiting(&c, block, waiting);
        find_live_out(&c, block, live);
        mir_foreach_inst_reverse (inst, block) {
            if (!check_inst(&c, inst, live, waiting))
                return false;
            step_back(inst, live);
        }
    }
    return true;
}

/* One sweep over a block. The code is still SSA, so a node depends on the writers of what it reads, and there
 * are no other hazards on registers. An access also depends on the earlier ones that it could conflict with;
 * a fence on all accesses, and a scheduling barrier on all nodes. */
#include "backend/schedule/graph.h"

#include "hw/messages.h"
#include "ir/analysis/alias.h"

/* Beyond this many, earlier accesses are all put before the next one instead of being compared with it. */
enum { MAX_OPEN_ACCESSES = 64 };

/* Nodes are numbered from 1 through the whole function. */
struct vreg_state {
    uint32_t writer, last_reader;
    uint32_t successor; /* The register that takes this one's place in the next iteration of a loop. */
};

struct access {
    uint32_t node;
    struct mir_message message;
};

struct block_builder {
    struct graph_builder *shared;
    struct graph graph;
    uint32_t *next_read, *next_write; /* Room for the slices of the nodes. */
    struct access *open;
    unsigned open_count;
    uint32_t after_barrier; /* One more than the last node that is a scheduling barrier. */
};

static void depend(struct block_builder *b, uint32_t node, uint32_t on, uint32_t latency)
{
    vec_push(b->shared->function->scratch, &b->graph.nodes[node].needs, (struct dependency){on, latency});
    b->graph.nodes[on].user_count++;
}

/* Less than its worst case if other threads cover the rest. Without them, it is DRAM's behind a full queue.
 */
static uint32_t global_latency(const struct mir_function *function)
{
    const struct gen_timing *timing = function->device->timing;

    return 2 * timing->latency.l3 + (function->has_few_threads ? dram_wait(function->device) : 0);
}

/* Clocks from the start of an instruction until its result is there. */
static uint32_t latency_of(const struct mir_function *function, const struct mir_inst *inst)
{
    const struct gen_timing *timing = function->device->timing;
    uint32_t arithmetic = timing->eu.pass + timing->eu.alu_latency;

    if (inst->op == GEN_MATH)
        return timing->eu.pass + timing->eu.math_pass + timing->eu.math_latency;
    if (inst->op != GEN_SEND)
        return arithmetic;
    if (inst->message.sfid == GEN_SFID_SAMPLER)
        return timing->latency.l3 + timing->latency.sampler;
    return inst->message.space == IR_SPACE_LOCAL ? arithmetic + timing->latency.local
                                                 : global_latency(function);
}

static uint32_t clocks_per_register(const struct gen_eu_timing *eu, const struct mir_inst *inst)
{
    if (mir_divides_integers(inst))
        return eu->quotient_pass;
    if (inst->op == GEN_MATH)
        return eu->math_pass;
    return inst->op == GEN_MACH ? eu->slow_pass : eu->pass;
}

static uint32_t issue_clocks_of(const struct gen_eu_timing *eu, const struct mir_inst *inst)
{
    if (mir_scatters(inst))
        return eu->pass * inst->lanes * mir_halves_of(inst);
    /* A copy will most likely go. */
    if (inst->op == GEN_MOV && inst->src->type == inst->dst->type && inst->src->stride == inst->dst->stride)
        return 0;

    unsigned bytes =
        inst->dst_count && inst->op != GEN_SEND ? inst->lanes * gen_type_size(inst->dst->type) : 1;
    return clocks_per_register(eu, inst) * div_round_up(bytes, GEN_GRF_BYTES) * mir_halves_of(inst);
}

static unsigned bytes_of(const struct mir_function *function, const struct mir_operand *parts, unsigned count)
{
    unsigned bytes = 0;

    for (unsigned i = 0; i < count; i++)
        bytes += mir_vreg(function, parts[i].vreg)->bytes;
    return bytes;
}

static uint32_t port_clocks_of(const struct mir_function *function, const struct mir_inst *inst)
{
    if (inst->op != GEN_SEND || inst->message.sfid == GEN_SFID_GATEWAY)
        return 0;

    unsigned bytes =
        MAX(bytes_of(function, inst->dst, inst->dst_count), bytes_of(function, inst->src, inst->src_count));
    return div_round_up(bytes, GEN_BUS_REGISTERS * GEN_GRF_BYTES) * mir_halves_of(inst);
}

static bool must_stay_in_order(const struct mir_message *a, const struct mir_message *b)
{
    if (a->access == MIR_FENCES || b->access == MIR_FENCES)
        return true;
    if ((a->access == MIR_READS && b->access == MIR_READS) || (a->ir && b->ir && ir_are_apart(a->ir, b->ir)))
        return false;
    if (a->space == MIR_SPACE_IMAGES || b->space == MIR_SPACE_IMAGES)
        return a->space == b->space;
    return ir_spaces_overlap(a->space, b->space, a->is_restrict || b->is_restrict);
}

static void order_access(struct block_builder *b, uint32_t node, struct mir_message message)
{
    if (b->open_count == MAX_OPEN_ACCESSES)
        message.access = MIR_FENCES;
    for (unsigned i = 0; i < b->open_count; i++)
        if (b->open[i].node != node && must_stay_in_order(&b->open[i].message, &message))
            depend(b, node, b->open[i].node, 0);
    if (message.access == MIR_FENCES)
        b->open_count = 0;
    b->open[b->open_count++] = (struct access){node, message};
}

static void add_barrier(struct block_builder *b, uint32_t node)
{
    for (uint32_t earlier = b->after_barrier; earlier < node; earlier++)
        depend(b, node, earlier, 0);
    b->after_barrier = node + 1;
}

static inline void note_read(struct block_builder *b, uint32_t node, uint32_t vreg)
{
    struct graph_builder *shared = b->shared;
    struct vreg_state *state = &shared->vregs[vreg];
    uint32_t number = shared->base + node + 1;

    if (!vreg || state->writer == number || state->last_reader == number)
        return;
    state->last_reader = number;
    *b->next_read++ = vreg;
    b->graph.nodes[node].reads.count++;
    if (state->writer > shared->base) {
        uint32_t writer = state->writer - shared->base - 1;

        depend(b, node, writer, b->graph.nodes[writer].latency);
    }
}

static inline void note_write(struct block_builder *b, uint32_t node, uint32_t vreg)
{
    struct vreg_state *state = &b->shared->vregs[vreg];
    uint32_t number = b->shared->base + node + 1;

    if (vreg && state->writer != number) {
        state->writer = number;
        *b->next_write++ = vreg;
        b->graph.nodes[node].writes.count++;
    }
}

static struct mir_inst *add_node(struct block_builder *b, struct mir_inst *inst)
{
    uint32_t index = b->graph.count++;
    struct node *node = &b->graph.nodes[index];

    node->first = inst;
    node->reads.items = b->next_read;
    node->writes.items = b->next_write;
    if (b->after_barrier)
        depend(b, index, b->after_barrier - 1, 0);
    do {
        note_read(b, index, inst->predicate);
        mir_foreach_use (use, inst)
            note_read(b, index, use->vreg);
        if (inst->merges)
            note_read(b, index, inst->dst->vreg);
        note_write(b, index, inst->condition);
        mir_foreach_def (def, inst)
            note_write(b, index, def->vreg);
        if (inst->message.access == MIR_SCHEDULING_BARRIER)
            add_barrier(b, index);
        else if (inst->message.access)
            order_access(b, index, inst->message);
        node->issue_clocks += issue_clocks_of(&b->shared->function->device->timing->eu, inst);
        node->port_clocks += port_clocks_of(b->shared->function, inst);
        node->latency = MAX(node->latency, latency_of(b->shared->function, inst));
        node->last = inst;
        inst = inst->next;
    } while (inst && inst->continues);
    return inst;
}

/* A loop variable and its next value can share a register only if the old one is read first. */
static void read_before_replacing(struct block_builder *b)
{
    const struct graph_builder *shared = b->shared;

    for (uint32_t node = 0; node < b->graph.count; node++) {
        vec_foreach (vreg, &b->graph.nodes[node].reads) {
            uint32_t writer = shared->vregs[shared->vregs[*vreg].successor].writer;

            if (writer > shared->base + node + 1)
                depend(b, writer - shared->base - 1, node, 0);
        }
    }
}

struct graph graph_build(struct graph_builder *builder, const struct mir_block *block)
{
    struct arena *arena = builder->function->scratch;
    struct access open[MAX_OPEN_ACCESSES];
    struct block_builder b = {.shared = builder, .open = open};
    struct mir_inst *inst = block->first;
    uint32_t count = 0, reads = 0, writes = 0;

    while (inst && inst->is_fixed)
        inst = inst->next;
    for (const struct mir_inst *counted = inst; counted && !counted->is_fixed; counted = counted->next) {
        count += !counted->continues;
        reads += counted->src_count + 2;  /* The predicate, and a destination that merges. */
        writes += counted->dst_count + 1; /* The condition. */
    }
    b.next_read = arena_array(arena, uint32_t, reads);
    b.next_write = arena_array(arena, uint32_t, writes);

    b.graph.nodes = arena_array(arena, struct node, count);
    while (b.graph.count < count)
        inst = add_node(&b, inst);
    b.graph.end = inst;
    read_before_replacing(&b);
    builder->base += count;
    return b.graph;
}

struct graph_builder graph_builder_new(struct mir_function *function)
{
    struct vreg_state *vregs = arena_array(function->arena, struct vreg_state, function->vregs.count);
    uint32_t *phi_result = arena_array(function->arena, uint32_t, function->vregs.count);

    /* The copy out of a phi comes before the copy into it only in a loop. */
    mir_foreach_block (block, function) {
        mir_foreach_inst (inst, block) {
            if (!inst->is_fixed || !mir_is_copy(function, inst))
                continue;
            phi_result[inst->src->vreg] = inst->dst->vreg;
            if (mir_vreg(function, inst->dst->vreg)->is_phi && phi_result[inst->dst->vreg])
                vregs[phi_result[inst->dst->vreg]].successor = inst->src->vreg;
        }
    }
    return (struct graph_builder){.function = function, .vregs = vregs};
}

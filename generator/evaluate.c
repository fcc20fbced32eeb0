/* The reference: an interpreter that shares nothing with the compiler, LLVM or the simulator. The work-items
 * of a group run one after another, from barrier to barrier. */
#include <math.h>

#include "generator/program.h"

enum { MAX_STEPS = 1500000, MAX_GROUP = 256, MANY = 0xffff, ALL_ATOMICS = 0xfffe };

/* Who last used a byte of shared memory, and between which barriers. */
struct use {
    uint16_t who, epoch;
};

struct history {
    struct use read, write;
};

struct place {
    const struct variable *variable;
    uint64_t offset;
};

enum flow { ONWARD, BREAKING, CONTINUING, RETURNING, JUMPING };

struct machine {
    struct program *program;
    struct history **histories; /* By variable. */
    size_t group[3], group_size[3], local_id[3];
    unsigned item, items_before; /* In the group; in earlier groups. */
    bool has_returned[MAX_GROUP];
    unsigned epoch, first_epoch, steps;
    uint64_t sought; /* The label of a goto; statements are passed over until it is found. */
    const char *fault;
    jmp_buf stop;
};

static void evaluate(struct machine *m, struct node *node, struct value *out);
static enum flow run_region(struct machine *m, struct node *node);

static void require(struct machine *m, bool holds, const char *fault)
{
    if (!holds) {
        m->fault = fault;
        longjmp(m->stop, 1);
    }
}

static bool is_unordered(const struct machine *m, struct use earlier, unsigned who)
{
    return earlier.who && earlier.who != who && (earlier.epoch == m->epoch || earlier.epoch < m->first_epoch);
}

static void note_use(struct machine *m, struct place place, unsigned size, bool writes, unsigned who)
{
    struct history *history = m->histories[place.variable->index] + place.offset;
    struct use now = {who, m->epoch};

    for (const struct history *end = history + size; history < end; history++) {
        bool others_read = is_unordered(m, history->read, who);

        require(m, !is_unordered(m, history->write, who) && !(writes && others_read), "a data race");
        require(m, writes || history->write.who || place.variable->initial, "a read of unset local memory");
        if (writes)
            history->write = now;
        else if (others_read)
            history->read.who = MANY;
        else
            history->read = now;
    }
}

static uint8_t *reach_as(struct machine *m, struct place place, unsigned size, bool writes, unsigned who)
{
    const struct variable *variable = place.variable;

    require(m, place.offset + size <= variable->type->size, "an access out of bounds");
    if (m->histories[variable->index])
        note_use(m, place, size, writes, who);
    return m->program->memory[variable->index] + place.offset +
           (variable->space == PRIVATE ? m->item * variable->type->size : 0);
}

static uint8_t *reach(struct machine *m, struct place place, unsigned size, bool writes)
{
    return reach_as(m, place, size, writes, m->items_before + m->item + 1);
}

static uint64_t scalar(struct machine *m, struct node *node)
{
    struct value value;

    evaluate(m, node, &value);
    return value.lanes[0].bits;
}

static void initialise(struct machine *m, const struct function *function)
{
    vec_foreach (each, &function->variables) {
        const struct variable *variable = *each;
        unsigned size = variable->type->size;

        if (variable->space == PRIVATE)
            memcpy(reach(m, (struct place){variable, 0}, size, true), variable->initial, size);
    }
}

static struct place locate(struct machine *m, struct node *node);

static unsigned size_of(const struct node *node)
{
    return node->form == SPAN ? node->type->lanes * node->type->bits / 8 : node->type->size;
}

static void assign(struct machine *m, struct place place, unsigned size, struct node *source)
{
    struct value value;

    if (is_aggregate(source->type)) {
        const uint8_t *bytes = reach(m, locate(m, source), size, false);

        memmove(reach(m, place, size, true), bytes, size);
        return;
    }
    evaluate(m, source, &value);
    if (place.variable->role == FLAG)
        value.lanes[0].bits = value.lanes[0].bits != 0;
    store_value(source->type, reach(m, place, size, true), &value);
}

static struct place call(struct machine *m, struct node *node)
{
    const struct function *function = node->function;

    initialise(m, function);
    for (unsigned i = 0; i < node->kids.count; i++)
        assign(m, (struct place){function->variables.items[i], 0}, KID(node, i)->type->size, KID(node, i));
    run_region(m, function->body);
    return (struct place){function->result, 0};
}

/* A pointer holds the number of its variable, from 1, above the offset. */
static struct place locate_element(struct machine *m, struct node *node)
{
    struct node *base = KID(node, 0);
    uint64_t index = scalar(m, KID(node, 1));
    struct place place;

    if (base->type->kind == ARRAY) {
        require(m, index < base->type->length, "an index out of bounds");
        place = locate(m, base);
    } else {
        uint64_t pointer = scalar(m, base);

        require(m, pointer && index <= UINT16_MAX, "a wild pointer");
        place = (struct place){m->program->variables.items[(pointer >> 32) - 1], (uint32_t)pointer};
    }
    place.offset += index * node->type->size;
    require(m, place.offset <= place.variable->type->size, "a pointer out of bounds");
    return place;
}

static struct place locate(struct machine *m, struct node *node)
{
    if (node->form == VARIABLE)
        return (struct place){node->variable->same_as ?: node->variable, 0};
    if (node->form == ELEMENT)
        return locate_element(m, node);
    if (node->form == CALL)
        return call(m, node);

    struct place place = locate(m, KID(node, 0));
    if (node->form == MEMBER)
        place.offset += KID(node, 0)->type->members.items[node->number].offset;
    else if (node->form == LANE)
        place.offset += node->number * node->type->size;
    return place;
}

static uint64_t query(const struct machine *m, enum query what, unsigned axis)
{
    const struct range *range = &m->program->range;

    switch (what) {
    case GLOBAL_SIZE:
        return range->global[axis];
    case GLOBAL_OFFSET:
        return range->offset[axis];
    case LOCAL_ID:
        return m->local_id[axis];
    case LOCAL_SIZE:
        return m->group_size[axis];
    case GROUP_ID:
        return m->group[axis];
    case GROUP_COUNT:
        return div_round_up(range->global[axis], range->local[axis]);
    default:
        return range->offset[axis] + m->group[axis] * range->local[axis] + m->local_id[axis];
    }
}

static void run_atomic(struct machine *m, struct node *node, struct value *old)
{
    struct place place = locate(m, KID(node, 0));
    union lane operands[3] = {0};
    unsigned size = node->type->size, overflows = 0;

    for (unsigned i = 1; i < node->kids.count; i++)
        operands[i].bits = scalar(m, KID(node, i));

    unsigned who = node->number ? ALL_ATOMICS : m->items_before + m->item + 1;
    load_value(node->type, reach_as(m, place, size, false, who), old);
    operands[0] = old->lanes[0];
    store_value(node->type, reach_as(m, place, size, true, who),
                &(struct value){{operate(node->operation, node->type, operands, &overflows)}});
}

/* Nothing defines the bits of a NaN, so the guard makes it zero. Relaxed math may lose the sign of a zero. */
static unsigned clear_nans(const struct type *type, struct value *value)
{
    unsigned remarks = 0;

    for (unsigned i = 0; i < type->lanes && type->kind == REAL; i++) {
        remarks |= IS_DELICATE;
        if (isnan(value->lanes[i].real)) {
            value->lanes[i].real = 0;
            remarks |= NEEDS_GUARD;
        }
    }
    return remarks;
}

static unsigned reinterpret(const struct node *node, struct value *in, struct value *out)
{
    uint8_t bytes[sizeof(*in)];
    unsigned remarks = clear_nans(KID(node, 0)->type, in);

    store_value(KID(node, 0)->type, bytes, in);
    load_value(node->type, bytes, out);
    return remarks | clear_nans(node->type, out);
}

static union lane compute_lane(const struct node *node, const struct value in[3], unsigned i,
                               unsigned *remarks)
{
    const struct type *from = KID(node, 0)->type;
    union lane operands[3] = {0};

    switch (node->form) {
    case OPERATE:
        for (unsigned k = 0; k < node->kids.count; k++)
            operands[k] = in[k].lanes[i];
        return operate(node->operation, from, operands, remarks);
    case COMPARE:
        return (union lane){.integer = compare(node->operation, from, in[0].lanes[i], in[1].lanes[i]) *
                                       (from->lanes > 1 ? -1 : 1)};
    case CONVERT:
        return convert(node->type, from, in[0].lanes[i], node->saturates, node->rounding, remarks);
    case SWIZZLE:
        return in[0].lanes[node->number >> 4 * i & 15];
    case CHOOSE:
        return in[in[0].lanes[i].integer < 0 ? 1 : 2].lanes[i];
    case BOUND:
        *remarks |= in[0].lanes[0].bits >= node->number ? NEEDS_GUARD : 0;
        return (union lane){(in[0].lanes[0].bits & low_mask(from->bits)) % node->number};
    case NEITHER:
        return (union lane){!in[0].lanes[0].bits};
    default:
        for (unsigned k = 0; k < from->lanes; k++)
            if ((in[0].lanes[k].integer < 0) == (node->form == ANY))
                return (union lane){node->form == ANY};
        return (union lane){node->form == ALL};
    }
}

static bool has_float_denormal(const struct type *type, const struct value *value)
{
    for (unsigned i = 0; i < type->lanes && type->kind == REAL && type->bits == 32; i++)
        if (fpclassify((float)value->lanes[i].real) == FP_SUBNORMAL)
            return true;
    return false;
}

/* A device that flushes denormals may also keep some, as when it folds constants. */
static void refuse_denormals(struct machine *m, const struct node *node, const struct value in[3],
                             const struct value *out)
{
    if (node->form != OPERATE && node->form != COMPARE && node->form != CONVERT)
        return;

    bool is_met = has_float_denormal(node->type, out);
    for (unsigned k = 0; k < node->kids.count; k++)
        is_met |= has_float_denormal(KID(node, k)->type, &in[k]);
    m->program->remarks |= is_met ? MEETS_DENORMAL : 0;
    require(m, !is_met, "a denormal float");
}

/* For the forms that evaluate all their kids. */
static void compute(struct machine *m, struct node *node, struct value *out)
{
    struct value in[3];
    unsigned remarks = 0;

    for (unsigned k = 0; k < node->kids.count; k++)
        evaluate(m, KID(node, k), &in[k]);
    if (node->form == REINTERPRET)
        remarks = reinterpret(node, in, out);
    else
        for (unsigned i = 0; i < node->type->lanes; i++)
            out->lanes[i] = compute_lane(node, in, i, &remarks);
    if (!(m->program->features & FLOAT_DENORMALS))
        refuse_denormals(m, node, in, out);
    node->is_guarded |= remarks & NEEDS_GUARD;
    m->program->remarks |= remarks;
}

static void gather(struct machine *m, struct node *node, struct value *out)
{
    struct value part;
    unsigned count = 0;

    vec_foreach (kid, &node->kids) {
        evaluate(m, *kid, &part);
        for (unsigned i = 0; i < (*kid)->type->lanes; i++)
            out->lanes[count++] = part.lanes[i];
    }
    while (count < node->type->lanes)
        out->lanes[count++] = out->lanes[0];
}

static void evaluate(struct machine *m, struct node *node, struct value *out)
{
    const struct type *type = node->type;

    m->steps += type->lanes;
    if (node->form <= SPAN || node->form == CALL) {
        load_value(type, reach(m, locate(m, node), size_of(node), false), out);
    } else if (node->form == LITERAL) {
        memcpy(out, node->literal, type->lanes * sizeof(union lane));
    } else if (node->form == WORK_ITEM) {
        out->lanes[0].bits = query(m, node->query, node->number);
    } else if (node->form == GATHER) {
        gather(m, node, out);
    } else if (node->form == CHOOSE && KID(node, 0)->type->lanes == 1) {
        evaluate(m, KID(node, scalar(m, KID(node, 0)) ? 1 : 2), out);
    } else if (node->form == BOTH) {
        out->lanes[0].bits = scalar(m, KID(node, 0)) && scalar(m, KID(node, 1));
    } else if (node->form == EITHER) {
        out->lanes[0].bits = scalar(m, KID(node, 0)) || scalar(m, KID(node, 1));
    } else if (node->form == ADDRESS) {
        struct place place = locate(m, KID(node, 0));

        out->lanes[0].bits = (uint64_t)(place.variable->index + 1) << 32 | place.offset;
    } else if (node->form == ATOMIC) {
        run_atomic(m, node, out);
    } else {
        compute(m, node, out);
    }
    for (unsigned i = 0; type->kind == REAL && i < type->lanes; i++)
        m->program->remarks |= is_robust(type, out->lanes[i].real) ? 0 : IS_DELICATE;
}

static enum flow run(struct machine *m, struct node *node);

static enum flow run_block(struct machine *m, struct node *block, unsigned first)
{
    enum flow flow = ONWARD;

    for (unsigned i = first; i < block->kids.count && flow == ONWARD; i++)
        flow = run(m, KID(block, i));
    return flow;
}

static enum flow run_loop(struct machine *m, struct node *loop)
{
    bool enters = m->sought || loop->form == DO_WHILE;

    run(m, KID(loop, 0));
    for (; enters || scalar(m, KID(loop, 1)); enters = false) {
        enum flow flow = run(m, KID(loop, 3));

        if (flow == RETURNING || flow == JUMPING)
            return flow;
        if (flow == BREAKING || m->sought)
            break;
        run(m, KID(loop, 2));
    }
    return ONWARD;
}

static unsigned find_case(struct machine *m, struct node *node)
{
    const struct node *body = KID(node, 1);
    uint64_t value = scalar(m, KID(node, 0));
    unsigned found = body->kids.count;

    for (unsigned i = 0; i < body->kids.count; i++) {
        if (KID(body, i)->form == CASE && KID(body, i)->number == value)
            return i;
        if (KID(body, i)->form == DEFAULT)
            found = i;
    }
    return found;
}

static void assign_lanes(struct machine *m, struct node *target, struct node *source)
{
    const struct type *lane = with_lanes(target->type, 1);
    struct place vector = locate(m, KID(target, 0));
    struct value value;

    evaluate(m, source, &value);
    for (unsigned i = 0; i < target->type->lanes; i++) {
        struct place place = {vector.variable, vector.offset + (target->number >> 4 * i & 15) * lane->size};

        store_value(lane, reach(m, place, lane->size, true), &(struct value){{value.lanes[i]}});
    }
}

static enum flow run_simple(struct machine *m, struct node *node)
{
    switch (node->form) {
    case ASSIGN:
        if (KID(node, 0)->form == LANES)
            assign_lanes(m, KID(node, 0), KID(node, 1));
        else
            assign(m, locate(m, KID(node, 0)), size_of(KID(node, 0)), KID(node, 1));
        return ONWARD;
    case ATOMIC:
        scalar(m, node);
        return ONWARD;
    case GOTO:
        m->sought = node->number;
        return JUMPING;
    case BREAK:
        return BREAKING;
    case CONTINUE:
        return CONTINUING;
    default:
        return node->form == RETURN ? RETURNING : ONWARD;
    }
}

static enum flow run(struct machine *m, struct node *node)
{
    enum flow flow;

    require(m, m->steps++ < MAX_STEPS, "too many steps");
    switch (node->form) {
    case BLOCK:
        return run_block(m, node, 0);
    case IF:
        if (!m->sought)
            return run(m, KID(node, scalar(m, KID(node, 0)) ? 1 : 2));
        flow = run(m, KID(node, 1));
        return m->sought && flow == ONWARD ? run(m, KID(node, 2)) : flow;
    case FOR:
    case DO_WHILE:
        return run_loop(m, node);
    case SWITCH:
        flow = run_block(m, KID(node, 1), m->sought ? 0 : find_case(m, node));
        return flow == BREAKING ? ONWARD : flow;
    case LABEL:
        if (m->sought == node->number)
            m->sought = 0;
        return ONWARD;
    default:
        return m->sought ? ONWARD : run_simple(m, node);
    }
}

/* A statement that no goto leaves. */
static enum flow run_region(struct machine *m, struct node *node)
{
    enum flow flow;

    do
        flow = run(m, node);
    while (flow == JUMPING);
    require(m, !m->sought && (flow == ONWARD || flow == RETURNING), "a jump to nowhere");
    return flow;
}

static bool select_item(struct machine *m, unsigned item)
{
    m->item = item;
    for (int axis = 0; axis < 3; axis++) {
        m->local_id[axis] = item % m->group_size[axis];
        item /= m->group_size[axis];
    }
    return item == 0;
}

static void find_barrier(struct node *node, void *found)
{
    *(bool *)found |= node->form == BARRIER;
}

static bool holds_for_group(struct machine *m, struct node *condition)
{
    unsigned count = 0;

    for (unsigned item = 0; select_item(m, item); item++)
        count += scalar(m, condition) != 0;
    require(m, count == 0 || count == volume(m->group_size), "a barrier under a divergent condition");
    return count;
}

static void run_together(struct machine *m, struct node *node)
{
    bool has_barrier = false;

    visit_nodes(node, find_barrier, &has_barrier);
    if (!has_barrier) {
        for (unsigned item = 0; select_item(m, item); item++)
            m->has_returned[item] = m->has_returned[item] || run_region(m, node) == RETURNING;
    } else if (node->form == BARRIER) {
        require(m, !memchr(m->has_returned, true, MAX_GROUP), "a barrier after a return");
        require(m, ++m->epoch < UINT16_MAX / 2, "too many barriers");
    } else if (node->form == BLOCK) {
        vec_foreach (kid, &node->kids)
            run_together(m, *kid);
    } else if (node->form == IF) {
        run_together(m, KID(node, holds_for_group(m, KID(node, 0)) ? 1 : 2));
    } else {
        run_together(m, KID(node, 0));
        for (bool enters = node->form == DO_WHILE; enters || holds_for_group(m, KID(node, 1));
             enters = false) {
            run_together(m, KID(node, 3));
            run_together(m, KID(node, 2));
        }
    }
}

static void run_group(struct machine *m)
{
    const struct range *range = &m->program->range;

    for (int axis = 0; axis < 3; axis++)
        m->group_size[axis] =
            MIN(range->local[axis], range->global[axis] - m->group[axis] * range->local[axis]);
    vec_foreach (variable, &m->program->variables)
        if ((*variable)->space == LOCAL)
            memset(m->histories[(*variable)->index], 0, (*variable)->type->size * sizeof(struct history));
    memset(m->has_returned, 0, sizeof(m->has_returned));
    m->first_epoch = ++m->epoch;
    for (unsigned item = 0; select_item(m, item); item++)
        initialise(m, KERNEL(m->program));
    run_together(m, KERNEL(m->program)->body);
    m->items_before += volume(m->group_size);
}

static void allocate_memory(struct machine *m, struct arena *arena)
{
    struct program *program = m->program;

    program->memory = arena_array(arena, uint8_t *, program->variables.count);
    m->histories = arena_array(arena, struct history *, program->variables.count);
    vec_foreach (each, &program->variables) {
        const struct variable *variable = *each;
        size_t size = variable->type->size,
               copies = variable->space == PRIVATE ? volume(program->range.local) : 1;

        program->memory[variable->index] = arena_alloc(arena, size * copies);
        if (variable->initial)
            memcpy(program->memory[variable->index], variable->initial, size);
        if (variable->space == LOCAL || is_output(variable))
            m->histories[variable->index] = arena_array(arena, struct history, size);
    }
}

static void remove_guard(struct node *node, void *unused)
{
    (void)unused;
    node->is_guarded = false;
}

const char *evaluate_program(struct program *program, struct arena *arena)
{
    struct machine *m = arena_new(arena, struct machine);

    m->program = program;
    program->remarks = 0;
    vec_foreach (function, &program->functions)
        visit_nodes((*function)->body, remove_guard, NULL);
    allocate_memory(m, arena);
    if (setjmp(m->stop))
        return m->fault;
    for (m->group[2] = 0; m->group[2] < query(m, GROUP_COUNT, 2); m->group[2]++)
        for (m->group[1] = 0; m->group[1] < query(m, GROUP_COUNT, 1); m->group[1]++)
            for (m->group[0] = 0; m->group[0] < query(m, GROUP_COUNT, 0); m->group[0]++)
                run_group(m);
    return NULL;
}

void visit_nodes(struct node *node, void (*visit)(struct node *, void *), void *data)
{
    visit(node, data);
    vec_foreach (kid, &node->kids)
        visit_nodes(*kid, visit, data);
}

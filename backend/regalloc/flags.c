/* The flag registers are a cache of the masks, which starts each block empty. One sweep gives each predicate
 * and each condition a flag. A mask that is not in one is fetched from its own register. When none is free,
 * the mask that is needed last leaves (Belady), and is written back only if it has a use left.
 *
 * Before Gen11 a thread must read each half of a flag register that it has written, before it ends. What is
 * unread where a block is left is read at the end, whichever way the thread goes there. */
#include "backend/regalloc/regalloc.h"

enum { MAX_FLAGS = 4, NO_FLAG = -1, LOOK_AHEAD = 64 };

struct cache {
    struct mir_function *function;
    struct mir_block *block;
    uint32_t *uses_left;
    struct {
        uint32_t mask;
        bool unsaved;
    } flags[MAX_FLAGS];
};

static bool is_mask(const struct cache *c, const struct mir_operand *operand)
{
    return operand->file == MIR_VREG && mir_vreg(c->function, operand->vreg)->is_mask;
}

/* In SIMD32 a mask takes both halves of a flag register. */
static unsigned hardware_flag(const struct cache *c, int flag)
{
    return flag * (MAX_FLAGS / mir_flag_count(c->function));
}

static struct mir_operand flag_operand(const struct cache *c, int flag)
{
    return (struct mir_operand){
        .file = MIR_FLAG, .type = mir_mask_type(c->function), .vreg = hardware_flag(c, flag)};
}

static void move(struct cache *c, struct mir_inst *before, int flag, bool to_flag)
{
    struct mir_inst *inst = mir_new_inst(c->function, GEN_MOV, 1, 1);

    struct mir_operand home = mir_reg(c->function, c->flags[flag].mask, mir_mask_type(c->function));

    *inst->dst = to_flag ? flag_operand(c, flag) : home;
    *inst->src = to_flag ? home : flag_operand(c, flag);
    mir_insert(c->block, before, inst);
    c->flags[flag].unsaved = false;
}

static void save(struct cache *c, struct mir_inst *before, int flag)
{
    if (c->flags[flag].unsaved && c->uses_left[c->flags[flag].mask])
        move(c, before, flag, false);
}

static int find(const struct cache *c, uint32_t mask)
{
    for (int flag = 0; flag < MAX_FLAGS; flag++)
        if (c->flags[flag].mask == mask)
            return flag;
    return NO_FLAG;
}

static unsigned distance_to_predicate(const struct mir_inst *inst, uint32_t mask)
{
    unsigned distance = 0;

    for (; inst && inst->predicate != mask && distance < LOOK_AHEAD; inst = inst->next)
        distance++;
    return inst ? distance : LOOK_AHEAD;
}

/* A free flag, or else the one that is needed last. */
static int vacate(struct cache *c, struct mir_inst *inst)
{
    int count = (int)mir_flag_count(c->function), best = 0;
    unsigned best_distance = 0;

    for (int flag = 0; flag < count; flag++)
        if (!c->uses_left[c->flags[flag].mask])
            return flag;
    for (int flag = 0; flag < count; flag++) {
        unsigned distance = distance_to_predicate(inst, c->flags[flag].mask);

        if (distance > best_distance) {
            best_distance = distance;
            best = flag;
        }
    }
    save(c, inst, best);
    return best;
}

static void hold(struct cache *c, int flag, uint32_t mask)
{
    c->flags[flag].mask = mask;
    c->flags[flag].unsaved = true;
}

static int fetch(struct cache *c, struct mir_inst *before, uint32_t mask)
{
    int flag = find(c, mask);

    if (flag == NO_FLAG) {
        flag = vacate(c, before);
        hold(c, flag, mask);
        move(c, before, flag, true);
    }
    return flag;
}

/* Only a move names a flag register: no driver does logic on them on every chip. */
static void visit_mask_operands(struct cache *c, struct mir_inst *inst)
{
    bool is_move = inst->op == GEN_MOV;

    for (int i = inst->src_count - 1; i >= 0 && is_mask(c, &inst->src[i]); i--) {
        uint32_t mask = inst->src[i].vreg;
        int flag = find(c, mask);

        if (flag != NO_FLAG && is_move && !inst->src[i].negate)
            inst->src[i] = flag_operand(c, flag);
        else if (flag != NO_FLAG)
            save(c, inst, flag);
        c->uses_left[mask]--;
    }
    if (is_move && is_mask(c, inst->dst) && distance_to_predicate(inst, inst->dst->vreg) < LOOK_AHEAD) {
        int flag = vacate(c, inst);

        hold(c, flag, inst->dst->vreg);
        *inst->dst = flag_operand(c, flag);
    }
}

static void visit(struct cache *c, struct mir_inst *inst)
{
    int flag = NO_FLAG;

    if (inst->dst_count && inst->src_count && (is_mask(c, inst->dst) || is_mask(c, inst->src))) {
        visit_mask_operands(c, inst);
        return;
    }
    if (inst->predicate) {
        flag = fetch(c, inst, inst->predicate);
        c->uses_left[inst->predicate]--;
    }
    if (inst->condition) {
        if (flag == NO_FLAG)
            flag = vacate(c, inst);
        save(c, inst, flag);
        hold(c, flag, inst->condition);
    }
    if (flag != NO_FLAG) {
        inst->flag = hardware_flag(c, flag);
        inst->is_predicated = inst->predicate;
        inst->predicate = inst->condition = 0;
    }
}

static void empty(struct cache *c, struct mir_inst *before)
{
    for (int flag = 0; flag < MAX_FLAGS; flag++)
        save(c, before, flag);
    memset(c->flags, 0, sizeof(c->flags));
}

static void visit_block(struct cache *c)
{
    struct mir_inst *first_branch = NULL;

    mir_foreach_inst (inst, c->block) {
        if (inst->op == GEN_CALL)
            empty(c, inst);
        visit(c, inst);
        if (inst->target && !first_branch)
            first_branch = inst;
    }
    empty(c, first_branch);
}

static unsigned halves_named(const struct mir_operand *operand)
{
    return operand->file == MIR_FLAG
               ? low_mask(gen_type_size(operand->type) / sizeof(uint16_t)) << operand->vreg
               : 0;
}

static unsigned halves_of_lanes(const struct mir_inst *inst)
{
    bool takes_both = inst->both_halves || inst->lanes > MIR_MAX_LANES;

    return low_mask(takes_both ? 2 : 1) << (inst->flag + inst->first_lane / MIR_MAX_LANES);
}

static unsigned unread_after(const struct mir_inst *inst, unsigned unread)
{
    if (inst->op == GEN_CALL)
        return low_mask(MAX_FLAGS);
    if (inst->is_predicated)
        unread &= ~halves_of_lanes(inst);
    if (inst->src_count)
        unread &= ~halves_named(inst->src);
    if (inst->dst_count)
        unread |= halves_named(inst->dst);
    return inst->cond && inst->op != GEN_SEL ? unread | halves_of_lanes(inst) : unread;
}

static unsigned find_unread_halves(const struct mir_function *function)
{
    unsigned anywhere = 0;

    mir_foreach_block (block, function) {
        unsigned unread = 0;

        mir_foreach_inst (inst, block) {
            unread = unread_after(inst, unread);
            if (inst->target || !inst->next || inst->op == GEN_CALL)
                anywhere |= unread;
        }
    }
    return anywhere;
}

static void read_flags_at_end(struct mir_function *function, struct mir_block *block, unsigned unread)
{
    for (unsigned half = 0; half < MAX_FLAGS; half += 2) {
        struct mir_operand whole = {.file = MIR_FLAG, .type = GEN_UD, .vreg = half};

        if (!(unread & halves_named(&whole)))
            continue;

        struct mir_inst *read = mir_new_inst(function, GEN_MOV, 1, 1);
        read->dst->type = GEN_UD;
        *read->src = whole;
        mir_insert(block, block->last, read);
    }
}

void allocate_flags(struct mir_function *function)
{
    struct cache c = {.function = function,
                      .uses_left = arena_array(function->arena, uint32_t, function->vregs.count)};

    mir_foreach_block (block, function) {
        mir_foreach_inst (inst, block) {
            if (inst->predicate)
                c.uses_left[inst->predicate]++;
            mir_foreach_use (use, inst)
                c.uses_left[use->vreg]++;
        }
    }
    mir_foreach_block (block, function) {
        c.block = block;
        visit_block(&c);
    }
    if (!function->device->needs_flags_read)
        return;

    unsigned unread = find_unread_halves(function);
    mir_foreach_block (block, function)
        if (block->last && block->last->message.ends_thread)
            read_flags_at_end(function, block, unread);
}

/* Gives a load the dwords that an earlier load or store of the same place had, and removes a store that is
 * overwritten before anything can read it.
 *
 * A block starts with the accesses that its dominator ended with, less those that a block between the two
 * could overwrite. The lists are short and the distances bounded, so the work is linear. */
#include "ir/analysis/alias.h"
#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { MAX_KNOWN = 32, MAX_BLOCKS_BETWEEN = 32 };

struct known {
    struct ir_inst *accesses[MAX_KNOWN]; /* The latest last. */
    uint32_t count;
};

struct forwarder {
    struct ir_function *function;
    struct known known;
    struct known unread_stores;      /* Of this block. */
    const struct known **at_end;     /* By block; NULL if nothing is known. */
    VEC(struct ir_inst *) * writers; /* By block, up to MAX_KNOWN and one more. */
    struct ir_inst ***dwords_of;     /* By load, if it is forwarded. */
    bool progress;
};

static bool is_plain(const struct ir_inst *inst)
{
    return (inst->op == IR_LOAD || inst->op == IR_STORE) && !(inst->flags & (IR_VOLATILE | IR_INVARIANT));
}

static bool may_write(const struct ir_inst *inst)
{
    return (ir_has(inst, IR_EFFECT) && !ir_has(inst, IR_ENDS_BLOCK)) || inst->flags & IR_VOLATILE;
}

static void remember(struct known *known, struct ir_inst *access)
{
    if (known->count == MAX_KNOWN)
        memmove(known->accesses, known->accesses + 1, --known->count * sizeof(*known->accesses));
    known->accesses[known->count++] = access;
}

static void forget_conflicts(struct known *known, const struct ir_inst *other)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < known->count; i++)
        if (!ir_must_keep_order(known->accesses[i], other))
            known->accesses[kept++] = known->accesses[i];
    known->count = kept;
}

/* Whether `inner` is whole dwords of `outer`, or the start of one. `dword` gets the number of the first. */
static bool is_part_of(const struct ir_inst *inner, const struct ir_inst *outer, unsigned *dword)
{
    struct ir_place part = ir_place_of(inner), whole = ir_place_of(outer);
    uint32_t distance = (uint32_t)part.offset - whole.offset;

    *dword = distance / 4;
    return inner->space == outer->space && part.base == whole.base && distance % 4 == 0 &&
           (uint64_t)distance + inner->bytes <= outer->bytes;
}

static bool forward(struct forwarder *f, struct ir_inst *load)
{
    for (uint32_t i = f->known.count; i-- > 0;) {
        struct ir_inst *earlier = f->known.accesses[i];
        unsigned first;

        if (!is_part_of(load, earlier, &first))
            continue;

        struct ir_inst **dwords = arena_array(f->function->scratch, struct ir_inst *, IR_MAX_TUPLE);
        for (unsigned n = 0; n < div_round_up(load->bytes, 4); n++)
            dwords[n] = earlier->op == IR_STORE ? earlier->src[1 + first + n]
                                                : ir_extract(f->function, earlier, first + n);
        f->dwords_of[load->id] = dwords;
        return true;
    }
    return false;
}

static void remove_overwritten(struct forwarder *f, const struct ir_inst *store)
{
    for (uint32_t i = 0; i < f->unread_stores.count; i++) {
        unsigned first;

        if (is_part_of(f->unread_stores.accesses[i], store, &first)) {
            ir_remove(f->unread_stores.accesses[i]);
            f->progress = true;
        }
    }
}

static void visit(struct forwarder *f, struct ir_inst *inst)
{
    bool is_sure = is_plain(inst) && !(inst->flags & IR_GUARDED);

    if (inst->op == IR_LOAD && is_plain(inst) && forward(f, inst)) {
        f->progress = true;
        return;
    }
    if (inst->op == IR_STORE && is_sure)
        remove_overwritten(f, inst);
    if (may_write(inst))
        forget_conflicts(&f->known, inst);
    forget_conflicts(&f->unread_stores, inst);
    if (is_sure)
        remember(&f->known, inst);
    if (is_sure && inst->op == IR_STORE)
        remember(&f->unread_stores, inst);
}

/* What may run after the dominator's end and before the block's start lies between the two in the order, or
 * in a loop that holds the block and not the dominator: its own. */
static void start_block(struct forwarder *f, const struct ir_block *block)
{
    const struct known *before = block->dominator ? f->at_end[block->dominator->index] : NULL;
    uint32_t end = block->latch ? block->latch->index + 1 : block->index;

    f->known.count = f->unread_stores.count = 0;
    if (!before || (block->preds.count > 1 && end - block->dominator->index > MAX_BLOCKS_BETWEEN))
        return;
    f->known = *before;
    for (uint32_t i = block->dominator->index + 1; block->preds.count > 1 && i < end; i++) {
        if (f->writers[i].count > MAX_KNOWN)
            f->known.count = 0;
        vec_foreach (writer, &f->writers[i])
            forget_conflicts(&f->known, *writer);
    }
}

/* Returns whether any access is plain. */
static bool list_writers(struct forwarder *f)
{
    bool has_accesses = false;

    ir_foreach_block (block, f->function) {
        ir_foreach_inst (inst, block) {
            has_accesses |= is_plain(inst);
            if (may_write(inst) && f->writers[block->index].count <= MAX_KNOWN)
                vec_push(f->function->scratch, &f->writers[block->index], inst);
        }
    }
    return has_accesses;
}

bool ir_forward_accesses(struct ir_function *function)
{
    struct forwarder f = {.function = function};

    f.at_end = arena_array(function->scratch, const struct known *, function->blocks.count);
    f.writers = arena_alloc(function->scratch, function->blocks.count * sizeof(*f.writers));
    if (!list_writers(&f))
        return false;

    uint32_t id_count = function->id_count;
    f.dwords_of = arena_array(function->scratch, struct ir_inst **, id_count);
    ir_foreach_block (block, function) {
        start_block(&f, block);
        for (struct ir_inst *inst = block->first; inst; inst = inst->next)
            if (inst->op == IR_LOAD || may_write(inst))
                visit(&f, inst);
        if (f.known.count)
            f.at_end[block->index] = arena_copy(function->scratch, &f.known, sizeof(f.known));
    }
    if (f.progress)
        ir_replace_extracts(function, f.dwords_of, id_count);
    return f.progress;
}

#include "ir/ir.h"

#include "support/map.h"

const struct ir_op_info ir_ops[IR_OP_COUNT] = {
#define X(id, name, signature, classes, properties, attributes) \
    {#name, signature, attributes, classes, properties},
    IR_OPCODES(X)
#undef X
};

struct ir_inst *ir_copy_inst(struct ir_function *function, const struct ir_inst *model)
{
    struct ir_inst *inst =
        arena_alloc(function->arena, sizeof(*inst) + model->src_count * sizeof(*inst->src));

    inst->op = model->op;
    inst->type = model->type;
    inst->flags = model->flags;
    inst->no_wrap = model->no_wrap;
    inst->value = model->value;
    inst->position = model->position;
    inst->id = function->id_count++;
    function->classes |= ir_ops[inst->op].classes;
    inst->src_count = model->src_count;
    inst->src = (struct ir_inst **)(inst + 1);
    for (uint32_t i = 0; model->src && i < model->src_count; i++)
        inst->src[i] = model->src[i];
    return inst;
}

void ir_insert(struct ir_block *block, struct ir_inst *before, struct ir_inst *inst)
{
    inst->block = block;
    inst->next = before;
    inst->prev = before ? before->prev : block->last;
    if (inst->prev)
        inst->prev->next = inst;
    else
        block->first = inst;
    if (before)
        before->prev = inst;
    else
        block->last = inst;
}

void ir_remove(struct ir_inst *inst)
{
    if (inst->prev)
        inst->prev->next = inst->next;
    else
        inst->block->first = inst->next;
    if (inst->next)
        inst->next->prev = inst->prev;
    else
        inst->block->last = inst->prev;
    inst->block = NULL;
}

void ir_move(struct ir_block *block, struct ir_inst *before, struct ir_inst *inst)
{
    ir_remove(inst);
    ir_insert(block, before, inst);
}

void ir_replace(struct ir_inst *inst, struct ir_inst *replacement)
{
    inst->replacement = replacement;
    replacement->uses += inst->uses;
    ir_remove(inst);
}

void ir_replace_extracts(struct ir_function *function, struct ir_inst **const *dwords_of, uint32_t id_count)
{
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            uint32_t tuple = inst->op == IR_EXTRACT ? inst->src[0]->id : id_count;

            if (tuple < id_count && dwords_of[tuple])
                ir_replace(inst, dwords_of[tuple][inst->index]);
        }
    }
}

struct ir_inst *ir_first_after_phis(const struct ir_block *block)
{
    struct ir_inst *inst = block->first;

    while (inst && inst->op == IR_PHI)
        inst = inst->next;
    return inst;
}

struct ir_inst *ir_first_place_after(const struct ir_inst *value)
{
    struct ir_inst *next = value->next;

    while (next->op == IR_PHI || ir_has(next, IR_LEAF))
        next = next->next;
    return next;
}

struct ir_inst *ir_add_phi(struct ir_function *function, struct ir_block *block, enum ir_type type)
{
    struct ir_inst *phi = ir_copy_inst(
        function, &(struct ir_inst){.op = IR_PHI, .type = type, .src_count = block->preds.count});

    ir_insert(block, block->first, phi);
    return phi;
}

static uint64_t hash_inst(const struct ir_inst *inst)
{
    uint64_t hash = hash_mix(hash_mix(0, inst->op << 8 | inst->type), inst->value);

    ir_foreach_src (source, inst)
        hash = hash_mix(hash, (*source)->id);
    return hash;
}

static bool same_computation(const struct ir_inst *a, const struct ir_inst *b)
{
    if (a->op != b->op || a->type != b->type || a->value != b->value || a->src_count != b->src_count)
        return false;
    for (uint32_t i = 0; i < a->src_count; i++)
        if (a->src[i] != b->src[i])
            return false;
    return true;
}

static struct ir_inst **probe(const struct ir_table *table, const struct ir_inst *inst)
{
    for (uint64_t i = hash_inst(inst);; i++) {
        struct ir_inst **slot = &table->slots[i & (table->capacity - 1)];

        if (!*slot || same_computation(*slot, inst))
            return slot;
    }
}

struct ir_table ir_table_for(const struct ir_function *function)
{
    uint32_t count = 0;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            count++;
    }

    uint32_t capacity = 2U << log2_ceil(count + 1);
    return (struct ir_table){.slots = arena_array(function->scratch, struct ir_inst *, capacity),
                             .capacity = capacity};
}

struct ir_inst **ir_table_slot(struct arena *arena, struct ir_table *table, const struct ir_inst *inst)
{
    if (table->count * 2 >= table->capacity) {
        struct ir_table old = *table;

        table->capacity = old.capacity ? old.capacity * 4 : 128;
        table->slots = arena_array(arena, struct ir_inst *, table->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.slots[i])
                *probe(table, old.slots[i]) = old.slots[i];
    }

    struct ir_inst **slot = probe(table, inst);
    table->count += !*slot;
    return slot;
}

struct ir_inst *ir_leaf(struct ir_function *function, const struct ir_inst *model)
{
    struct ir_inst **slot = ir_table_slot(function->arena, &function->leaves, model);
    struct ir_block *entry = function->blocks.items[0];

    if (!*slot)
        *slot = ir_copy_inst(function, model);
    if (!(*slot)->block) {
        (*slot)->uses = 0;
        ir_insert(entry, entry->first, *slot);
    }
    return *slot;
}

struct ir_inst *ir_const(struct ir_function *function, enum ir_type type, uint64_t value)
{
    return ir_leaf(function,
                   &(struct ir_inst){.op = IR_CONST, .type = type, .value = value & low_mask(ir_bits(type))});
}

struct ir_function *ir_new_function(struct arena *arena, const char *name)
{
    struct ir_function *function = arena_new(arena, struct ir_function);

    function->arena = function->scratch = arena;
    function->name = name;
    ir_add_block(function);
    return function;
}

struct ir_block *ir_add_block(struct ir_function *function)
{
    struct ir_block *block = arena_new(function->arena, struct ir_block);

    block->index = function->blocks.count;
    vec_push(function->arena, &function->blocks, block);
    return block;
}

/* Replaces the block's last instruction, if it has one, but leaves the lists of predecessors alone. */
void ir_end_block(struct ir_function *function, struct ir_block *block, struct ir_inst *condition,
                  struct ir_block *taken, struct ir_block *other)
{
    struct ir_inst end = {.op = taken ? IR_JUMP : IR_RETURN};

    if (condition)
        end = (struct ir_inst){.op = IR_BRANCH, .src = &condition, .src_count = 1};
    end.position = function->position;
    if (!end.position && block->last)
        end.position = block->last->position;
    if (block->last && ir_has(block->last, IR_ENDS_BLOCK))
        ir_remove(block->last);
    ir_insert(block, NULL, ir_copy_inst(function, &end));
    block->succ[0] = taken;
    block->succ[1] = other;
}

void ir_set_pred(struct ir_block *block, unsigned index, struct ir_block *pred)
{
    block->preds.items[index] = pred;
    pred->pred_hints[ir_edge_to(pred, block)] = index;
}

/* A search leaves hints for all predecessors, so that thousands of them do not make it quadratic. */
unsigned ir_pred_index(const struct ir_block *block, const struct ir_block *pred)
{
    unsigned index = block->preds.count;

    for (unsigned edge = 0; edge < 2; edge++)
        if (pred->pred_hints[edge] < block->preds.count && block->preds.items[pred->pred_hints[edge]] == pred)
            return pred->pred_hints[edge];
    for (unsigned i = block->preds.count; i-- > 0;) {
        struct ir_block *other = block->preds.items[i];

        other->pred_hints[ir_edge_to(other, block)] = i;
        if (other == pred)
            index = i;
    }
    return index;
}

void ir_remove_pred(struct ir_block *block, unsigned index)
{
    unsigned last = --block->preds.count;

    if (index < last)
        ir_set_pred(block, index, block->preds.items[last]);
    ir_foreach_phi (phi, block) {
        phi->src[index] = phi->src[last];
        phi->src_count = last;
    }
}

void ir_add_pred(struct ir_function *function, struct ir_block *block, struct ir_block *pred, unsigned like)
{
    unsigned count = block->preds.count;

    vec_push(function->arena, &block->preds, NULL);
    ir_set_pred(block, count, pred);
    ir_foreach_phi (phi, block) {
        struct ir_inst **sources = arena_array(function->arena, struct ir_inst *, count + 1);

        memcpy(sources, phi->src, count * sizeof(*sources));
        sources[count] = sources[like];
        phi->src = sources;
        phi->src_count = count + 1;
    }
}

void ir_retarget(struct ir_block *block, const struct ir_block *from, struct ir_block *to)
{
    block->succ[ir_edge_to(block, from)] = to;
}

struct ir_block *ir_split_edge(struct ir_function *function, struct ir_block *from, struct ir_block *to)
{
    struct ir_block *between = ir_add_block(function);

    vec_push(function->arena, &between->preds, from);
    ir_set_pred(to, ir_pred_index(to, from), between);
    ir_retarget(from, to, between);
    ir_end_block(function, between, NULL, to, NULL);
    return between;
}

struct ir_block *ir_split_exit(struct ir_function *function, const struct ir_block *header)
{
    return ir_split_edge(function, header->latch, ir_other_succ(header->latch, header));
}

/* Makes SSA values of the private variables whose accesses are all at constant places, as they are once the
 * loops that index them have been unrolled.
 *
 * A variable is cut into slots wherever an access starts or ends, at each dword within one, and between the
 * parts from which a stored dword is put together. Each slot is a variable for SSA construction. A store
 * assigns its slots, and a load joins them again; the local rewrites then cancel the two. A slot keeps the
 * type of what is stored in it, so that a half or a double is not converted at each phi. */
#include "ir/analysis/alias.h"
#include "ir/analysis/private_variables.h"
#include "ir/analysis/range.h"
#include "ir/build/rewrite.h"
#include "ir/build/ssa.h"
#include "ir/passes.h"
#include "support/map.h"

enum { MAX_VARIABLE_BYTES = 16384 };

/* Programs read a neighbour past the end and then ignore it, and that load may have merged with a valid one.
 * So the slots reach this far beyond each end. */
enum { MARGIN = IR_MAX_ACCESS_BYTES };

/* What is known of the place before a byte. */
enum mark {
    ACCESS_EDGE = 1 << 0,
    INNER_EDGE = 1 << 1,  /* Between the dwords of an access, or the parts of a stored one. */
    QWORD_START = 1 << 2, /* Of a stored 64-bit value. */
    HALF_START = 1 << 3,
};

struct slot {
    struct ir_variable variable;
    uint32_t start, size;
    const struct ir_block *block; /* Of the last access so far. */
    struct ir_inst *value;        /* After that access. */
};

struct promoter {
    struct ir_function *function;
    struct ir_ssa *ssa;
    uint32_t size;               /* Of the variable, with its margins. */
    uint8_t *marks;              /* By byte: enum mark. */
    struct slot **slot_at;       /* By its first byte. */
    struct ir_inst ***values_of; /* By access: the dwords of a load, or what a store gives its slots. */
};

static uint32_t offset_of(const struct ir_inst *access)
{
    return (uint32_t)ir_place_of(access).offset + MARGIN;
}

/* Any other access cannot run in a valid program. Unrolling makes such, behind the tests that guard them. */
static bool is_within(const struct promoter *p, const struct ir_inst *access)
{
    return (uint64_t)offset_of(access) + access->bytes <= p->size;
}

static bool can_promote(const struct ir_private_variable *variable)
{
    if (variable->escapes || variable->size > MAX_VARIABLE_BYTES)
        return false;
    vec_foreach (access, &variable->accesses)
        if (ir_place_of(*access).base != variable->address)
            return false;
    return true;
}

static bool is_half(const struct ir_inst *value)
{
    return value->op == IR_ZEXT && value->src[0]->type == IR_B16;
}

/* `value` has the `bytes` from `offset` on. */
static void mark_parts(struct promoter *p, const struct ir_inst *value, uint32_t offset, unsigned bytes)
{
    if (is_half(value) && bytes >= 2)
        p->marks[offset] |= HALF_START;
    for (unsigned i = 0; value->op == IR_OR && i < 2; i++) {
        const struct ir_inst *low = value->src[i], *high = value->src[1 - i];
        uint64_t shift = ir_is_with_const(high, IR_SHL) ? high->src[1]->value : 0;

        if (!shift || shift % 8 || shift / 8 >= bytes || !ir_fits(low, shift))
            continue;
        p->marks[offset + shift / 8] |= INNER_EDGE;
        mark_parts(p, low, offset, shift / 8);
        mark_parts(p, high->src[0], offset + shift / 8, bytes - shift / 8);
        return;
    }
}

static bool are_one_qword(const struct ir_inst *low, const struct ir_inst *high)
{
    return low->op == IR_LOW && high->op == IR_HIGH && low->src[0] == high->src[0];
}

static void mark_access(struct promoter *p, const struct ir_inst *access)
{
    uint32_t offset = offset_of(access);

    p->marks[offset] |= ACCESS_EDGE;
    p->marks[offset + access->bytes] |= ACCESS_EDGE;
    for (unsigned byte = 4; byte < access->bytes; byte += 4)
        p->marks[offset + byte] |= INNER_EDGE;
    for (uint32_t i = 1; i < access->src_count; i++, offset += 4) {
        mark_parts(p, access->src[i], offset, MIN(access->bytes, 4));
        if (i + 1 < access->src_count && are_one_qword(access->src[i], access->src[i + 1]))
            p->marks[offset] |= QWORD_START;
    }
}

static uint32_t next_edge(const struct promoter *p, uint32_t offset)
{
    do
        offset++;
    while (offset < p->size && !p->marks[offset]);
    return offset;
}

/* No access has only a part of it. */
static bool is_whole_qword(const struct promoter *p, uint32_t start)
{
    return p->marks[start] & QWORD_START && next_edge(p, start) == start + 4 &&
           p->marks[start + 4] == INNER_EDGE && next_edge(p, start + 4) == start + 8;
}

static void make_slots(struct promoter *p)
{
    for (uint32_t start = 0, end; start < p->size; start = end) {
        struct slot *slot = arena_new(p->function->scratch, struct slot);
        enum ir_type type = IR_B32;

        end = next_edge(p, start);
        if (is_whole_qword(p, start)) {
            type = IR_B64;
            end = start + 8;
        } else if (p->marks[start] & HALF_START && end == start + 2) {
            type = IR_B16;
        }
        *slot = (struct slot){ir_variable_new(p->ssa, type), .start = start, .size = end - start};
        p->slot_at[start] = slot;
    }
}

#define foreach_slot(slot, p, access)                               \
    for (struct slot *slot = (p)->slot_at[offset_of(access)];       \
         slot && slot->start < offset_of(access) + (access)->bytes; \
         slot = (p)->slot_at[slot->start + slot->size])

/* As a dword, a narrow slot has zeros above it. */
static struct ir_inst *stored_value(struct ir_builder *b, const struct ir_inst *store,
                                    const struct slot *slot)
{
    unsigned byte = slot->start - offset_of(store);
    struct ir_inst *const *dwords = &store->src[1 + byte / 4];

    if (slot->variable.type == IR_B64)
        return ir_binary(b, IR_PACK, dwords[0], dwords[1]);

    struct ir_inst *shifted = ir_binary_imm(b, IR_SHR, dwords[0], byte % 4 * 8);
    if (slot->variable.type == IR_B16)
        return ir_convert(b, IR_LOW, IR_B16, shifted);
    return ir_binary_imm(b, IR_AND, shifted, low_mask(8 * slot->size));
}

static void assign_slots(struct promoter *p, struct ir_inst *store)
{
    struct ir_builder b = ir_builder_before(p->function, store);
    struct ir_inst **values = arena_array(p->function->scratch, struct ir_inst *, IR_MAX_ACCESS_BYTES);

    p->values_of[store->id] = values;
    foreach_slot(slot, p, store)
    {
        *values = stored_value(&b, store, slot);
        ir_assign(&slot->variable, store->block, *values++);
    }
}

static void add_to_dwords(struct ir_builder *b, struct ir_inst **dwords, unsigned byte, struct ir_inst *value)
{
    struct ir_inst **dword = &dwords[byte / 4];

    if (value->type == IR_B64) {
        dword[0] = ir_low(b, value);
        dword[1] = ir_unary(b, IR_HIGH, value);
        return;
    }
    if (value->type == IR_B16)
        value = ir_extend(b, false, 16, IR_B32, value);
    *dword = *dword ? ir_binary(b, IR_OR, *dword, ir_binary_imm(b, IR_SHL, value, byte % 4 * 8)) : value;
}

/* What has never been stored must not spoil the bytes beside it, and neither may what a phi brings. */
static struct ir_inst *without_upper_bits(struct ir_builder *b, struct ir_inst *value,
                                          const struct slot *slot)
{
    return value->type == IR_B32 ? ir_binary_imm(b, IR_AND, value, low_mask(8 * slot->size)) : value;
}

static void replace_load(struct promoter *p, struct ir_inst *load)
{
    struct ir_builder b = ir_builder_before(p->function, load);
    struct ir_inst **dwords = arena_array(p->function->scratch, struct ir_inst *, IR_MAX_TUPLE);

    foreach_slot(slot, p, load)
    {
        unsigned byte = slot->start - offset_of(load);
        bool is_last_of_dword = (byte + slot->size) % 4 == 0 || byte + slot->size == load->bytes;

        if (slot->block != load->block)
            slot->value = ir_read_at_start(&slot->variable, load->block);
        slot->block = load->block;
        add_to_dwords(&b, dwords, byte,
                      is_last_of_dword ? slot->value : without_upper_bits(&b, slot->value, slot));
    }
    p->values_of[load->id] = dwords;
}

static void load_nothing(struct promoter *p, const struct ir_inst *access)
{
    p->values_of[access->id] = arena_array(p->function->scratch, struct ir_inst *, IR_MAX_TUPLE);
    for (unsigned i = 0; i < IR_MAX_TUPLE; i++)
        p->values_of[access->id][i] = ir_leaf(p->function, &(struct ir_inst){.op = IR_UNDEF, .type = IR_B32});
}

static void pass_store(struct promoter *p, struct ir_inst *store)
{
    struct ir_inst **values = p->values_of[store->id];

    foreach_slot(slot, p, store)
    {
        slot->block = store->block;
        slot->value = *values++;
    }
}

static void promote(struct promoter *p, const struct ir_private_variable *variable)
{
    p->size = variable->size + 2 * MARGIN;
    p->marks = arena_array(p->function->scratch, uint8_t, p->size + 1);
    p->slot_at = arena_array(p->function->scratch, struct slot *, p->size + 1);
    vec_foreach (access, &variable->accesses)
        if (is_within(p, *access))
            mark_access(p, *access);
    make_slots(p);
    vec_foreach (access, &variable->accesses)
        if ((*access)->op == IR_STORE && is_within(p, *access))
            assign_slots(p, *access);

    vec_foreach (access, &variable->accesses) {
        if (!is_within(p, *access))
            load_nothing(p, *access);
        else if ((*access)->op == IR_LOAD)
            replace_load(p, *access);
        else
            pass_store(p, *access);
        if ((*access)->op == IR_STORE)
            ir_remove(*access);
    }
}

/* Returns whether it had any. */
static bool remove_stores_if_unread(const struct ir_private_variable *variable)
{
    if (variable->escapes)
        return false;
    vec_foreach (access, &variable->accesses)
        if ((*access)->op == IR_LOAD)
            return false;
    vec_foreach (access, &variable->accesses)
        ir_remove(*access);
    return variable->accesses.count > 0;
}

static bool is_volatile_scalar(const struct ir_inst *inst)
{
    return inst->flags & IR_VOLATILE && (inst->op == IR_LOAD || inst->op == IR_STORE) &&
           inst->src[0]->op == IR_VARIABLE && inst->src[0]->src[IR_VARIABLE_SIZE]->value == inst->bytes;
}

/* Programs make an index volatile so that other compilers compute it anew at each use. Nothing else can see a
 * private variable, so one that is given a single integer is an ordinary one. A volatile float is there to be
 * rounded, and a counter to take time: those stay. Returns whether it has found any. */
static bool ignore_volatile_indices(struct ir_function *function)
{
    VEC(struct ir_inst *) accesses = {0};
    struct map only_store = {0}; /* By variable: itself if it has several. */
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (!is_volatile_scalar(inst))
                continue;
            vec_push(function->scratch, &accesses, inst);
            if (inst->op == IR_STORE)
                map_set(function->scratch, &only_store, inst->src[0],
                        map_get(&only_store, inst->src[0]) ? inst->src[0] : inst);
        }
    }
    vec_foreach (access, &accesses) {
        const struct ir_inst *store = map_get(&only_store, (*access)->src[0]);

        if (store && store->op == IR_STORE && ir_is(store->src[1], IR_INTEGER)) {
            (*access)->flags &= ~IR_VOLATILE;
            progress = true;
        }
    }
    return progress;
}

bool ir_promote_private(struct ir_function *function)
{
    bool has_changed_flags = ignore_volatile_indices(function);
    ir_private_variable_list variables = ir_find_private_variables(function);
    struct promoter p = {.function = function};
    uint32_t id_count = function->id_count;
    bool has_removed_stores = false;

    vec_foreach (variable, &variables) {
        if (remove_stores_if_unread(variable)) {
            has_removed_stores = true;
            continue;
        }
        if (!variable->accesses.count || !can_promote(variable))
            continue;
        p.ssa = p.ssa ?: ir_ssa_new(function);
        p.values_of = p.values_of ?: arena_array(function->scratch, struct ir_inst **, id_count);
        promote(&p, variable);
    }
    /* Last, since what one variable is given may have been loaded from another. */
    if (p.ssa)
        ir_replace_extracts(function, p.values_of, id_count);
    return p.ssa || has_removed_stores || has_changed_flags;
}

/* Frees short private arrays of their variable indices, so that promote_private makes values of them: a load
 * chooses among all the elements, and a store rewrites each of them with its old value or the new one. */
#include <stdlib.h>

#include "ir/analysis/alias.h"
#include "ir/analysis/private_variables.h"
#include "ir/analysis/range.h"
#include "ir/build/rewrite.h"
#include "ir/passes.h"

enum {
    MAX_ARRAY_BYTES = 128,
    MAX_TERMS = 4,
    MAX_DEPTH = 8,

    /* In instructions. The EUs of a subslice share one data port, so a message to scratch costs this much. */
    MESSAGE_COST = 16,

    /* Likewise, where the back end keeps the whole frame in registers. */
    FIXED_ACCESS_COST = 3,
    INDEXED_LOAD_COST = 8,
    INDEXED_STORE_COST = 14,
};

/* The access is at `constant` plus the terms, so only at `first` plus a multiple of `stride`. */
struct indexed {
    struct ir_inst *access;
    bool has_base;
    int64_t constant;
    struct term {
        struct ir_inst *index;
        int64_t scale;
    } terms[MAX_TERMS];
    unsigned term_count;
    int64_t first, stride, choices;
    bool may_wrap;
};

typedef VEC(struct indexed) indexed_list;

/* Adds `value` times `scale`. False if that makes too many terms. */
static bool add_terms(struct indexed *indexed, struct ir_inst *value, int64_t scale, unsigned depth)
{
    bool may_descend = depth < MAX_DEPTH && llabs(scale) <= MAX_ARRAY_BYTES;

    if (value->op == IR_VARIABLE) {
        indexed->has_base = scale == 1;
        return true;
    }
    if (value->op == IR_CONST) {
        indexed->constant += scale * (int32_t)value->value;
        return true;
    }
    if (may_descend && (value->op == IR_ADD || value->op == IR_SUB) && scale == 1)
        return add_terms(indexed, value->src[0], scale, depth + 1) &&
               add_terms(indexed, value->src[1], value->op == IR_ADD ? scale : -scale, depth + 1);
    if (may_descend && ir_is_with_const(value, IR_SHL) && value->src[1]->value < 8)
        return add_terms(indexed, value->src[0], scale * (1 << value->src[1]->value), depth + 1);
    if (may_descend && ir_is_with_const(value, IR_MUL) && value->src[1]->value <= MAX_ARRAY_BYTES)
        return add_terms(indexed, value->src[0], scale * (int64_t)value->src[1]->value, depth + 1);
    if (indexed->term_count == MAX_TERMS)
        return false;
    indexed->terms[indexed->term_count++] = (struct term){value, scale};
    return true;
}

static int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

/* In `a[i - 0x40000000]` the scaled index and the constant have both lost their top bits. */
static bool may_wrap(const struct indexed *indexed)
{
    uint64_t reach = llabs(indexed->constant);

    for (unsigned i = 0; i < indexed->term_count; i++)
        reach += llabs(indexed->terms[i].scale) * ir_upper_bound(indexed->terms[i].index);
    return reach > INT32_MAX;
}

static bool describe(struct indexed *indexed, const struct ir_private_variable *array)
{
    int64_t bytes = indexed->access->bytes;

    if (!add_terms(indexed, indexed->access->src[0], 1, 0) || !indexed->has_base)
        return false;
    for (unsigned i = 0; i < indexed->term_count; i++)
        indexed->stride = greatest_common_divisor(llabs(indexed->terms[i].scale), indexed->stride);
    indexed->may_wrap = may_wrap(indexed);
    if (indexed->may_wrap)
        indexed->stride &= -indexed->stride; /* Only a power of two divides what is lost. */
    if (indexed->stride < bytes)
        return false;
    indexed->first = (indexed->constant % indexed->stride + indexed->stride) % indexed->stride;
    indexed->choices = (array->size - indexed->first + indexed->stride - 1) / indexed->stride;
    if (indexed->term_count == 1 && indexed->terms[0].scale > 0 && !indexed->may_wrap) {
        int64_t skipped = (indexed->constant - indexed->first) / indexed->stride;

        indexed->choices =
            MIN(indexed->choices, skipped + (int64_t)ir_upper_bound(indexed->terms[0].index) + 1);
    }
    return indexed->first + bytes <= array->size && indexed->choices > 0;
}

static unsigned cost_in_memory(const struct ir_inst *access, bool is_indexed, bool frame_is_in_registers)
{
    if (!frame_is_in_registers)
        return MESSAGE_COST;
    if (!is_indexed)
        return FIXED_ACCESS_COST;
    return access->op == IR_LOAD ? INDEXED_LOAD_COST : INDEXED_STORE_COST;
}

/* Empty unless selects can serve all accesses, and are cheaper. */
static indexed_list plan(struct ir_function *function, const struct ir_private_variable *array,
                         bool frame_is_in_registers)
{
    indexed_list all = {0};
    int64_t gain = 0;

    vec_foreach (access, &array->accesses) {
        struct indexed indexed = {.access = *access};
        bool is_indexed = ir_place_of(*access).base != array->address;

        gain += cost_in_memory(*access, is_indexed, frame_is_in_registers);
        if (!is_indexed)
            continue;
        if (!describe(&indexed, array))
            return (indexed_list){0};
        gain -= indexed.choices * (1 + div_round_up((*access)->bytes, 4));
        vec_push(function->scratch, &all, indexed);
    }
    return gain >= 0 ? all : (indexed_list){0};
}

/* Counts strides from the first choice. */
static struct ir_inst *build_choice(struct ir_builder *b, const struct indexed *indexed)
{
    struct ir_inst *choice = ir_dword(b, (indexed->constant - indexed->first) / indexed->stride);

    for (unsigned i = 0; i < indexed->term_count; i++) {
        const struct term *term = &indexed->terms[i];

        choice = ir_binary(b, IR_ADD, choice,
                           ir_binary_imm(b, IR_MUL, term->index, term->scale / indexed->stride));
    }
    if (indexed->may_wrap)
        choice = ir_binary_imm(b, IR_AND, choice, UINT32_MAX / indexed->stride);
    return choice;
}

/* Reads the element at `address`. For a store, writes it back. For a load, updates `dwords`. */
static void visit_element(struct ir_builder *b, const struct ir_inst *access, struct ir_inst *address,
                          struct ir_inst *is_chosen, struct ir_inst **dwords)
{
    struct ir_inst *sources[1 + IR_MAX_TUPLE] = {address}, model = *access;

    model.src = sources;
    model.src_count = 1;
    model.op = IR_LOAD;
    model.type = IR_TUPLE;

    struct ir_inst *load = ir_build(b, &model);
    for (unsigned i = 0; i < div_round_up(access->bytes, 4); i++) {
        struct ir_inst *old = ir_extract(b->function, load, i);

        if (access->op == IR_STORE)
            sources[model.src_count++] = ir_select(b, is_chosen, access->src[1 + i], old);
        else
            dwords[i] = dwords[i] ? ir_select(b, is_chosen, old, dwords[i]) : old;
    }
    if (access->op == IR_STORE) {
        model.op = IR_STORE;
        model.type = IR_VOID;
        ir_build(b, &model);
    }
}

/* Returns the dwords of a load. */
static struct ir_inst **replace_access(struct ir_function *function, struct ir_inst *array,
                                       const struct indexed *indexed)
{
    struct ir_inst *access = indexed->access;
    struct ir_inst **dwords = arena_array(function->scratch, struct ir_inst *, IR_MAX_TUPLE);
    struct ir_builder b = ir_builder_before(function, access);
    struct ir_inst *choice = build_choice(&b, indexed);

    for (int64_t i = 0; i < indexed->choices; i++) {
        struct ir_inst *address = ir_binary_imm(&b, IR_ADD, array, indexed->first + i * indexed->stride);

        visit_element(&b, access, address, ir_binary_imm(&b, IR_EQ, choice, i), dwords);
    }
    if (access->op == IR_STORE)
        ir_remove(access);
    return dwords;
}

bool ir_select_elements(struct ir_function *function)
{
    ir_private_variable_list variables = ir_find_private_variables(function);
    uint64_t frame_bytes = 0;
    uint32_t id_count = function->id_count;
    struct ir_inst ***dwords_of = NULL;

    vec_foreach (variable, &variables)
        frame_bytes += variable->size;

    bool frame_is_in_registers =
        function->unit->functions.count == 1 && frame_bytes <= IR_MAX_FRAME_IN_REGISTERS / 16;
    vec_foreach (array, &variables) {
        if (array->escapes || array->size > MAX_ARRAY_BYTES)
            continue;

        indexed_list accesses = plan(function, array, frame_is_in_registers);
        vec_foreach (indexed, &accesses) {
            dwords_of = dwords_of ?: arena_array(function->scratch, struct ir_inst **, id_count);
            dwords_of[indexed->access->id] = replace_access(function, array->address, indexed);
        }
    }
    if (dwords_of)
        ir_replace_extracts(function, dwords_of, id_count);
    return dwords_of;
}

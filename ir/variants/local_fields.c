/* Kernels keep texels in local memory as float4, though the image may have one channel. This removes the
 * dwords of such records that never reach a result, and packs the rest, so that lanes no longer meet in one
 * bank.
 *
 * It takes all of local memory for one array of records, so each address must be a multiple of their size
 * plus a constant. Liveness is optimistic: a stored dword is needed only once a load of its field is. */
#include "ir/analysis/alias.h"
#include "ir/build/sums.h"
#include "ir/variants/variants.h"

enum { FIELDS = 4, RECORD_BYTES = 4 * FIELDS, MAX_OFFSET = 1 << 20 };

struct liveness {
    struct ir_function *function;
    VEC(struct ir_inst *) accesses, unvisited;
    bool *is_live;   /* By id. */
    unsigned fields; /* A mask. */
};

/* The driver aligns a local argument as its type asks. */
static bool terms_are_whole_records(const struct cruller_kernel *kernel, struct ir_sum sum)
{
    for (struct ir_term *term = sum.terms; term < sum.terms + sum.count; term++)
        if (term->value->op == IR_PAYLOAD && term->value->field.kind == CRULLER_FIELD_LOCAL_OFFSET)
            term->factor *= MAX(kernel->args[term->value->field.index].alignment, 1);
    return ir_low_zeros_of_terms(&sum) >= log2_floor(RECORD_BYTES);
}

static bool is_of_known_fields(const struct cruller_kernel *kernel, const struct ir_inst *access)
{
    struct ir_sum address = ir_sum_of(access->src[0]);

    return access->op != IR_ATOMIC && !(access->flags & IR_VOLATILE) && access->bytes % 4 == 0 &&
           address.constant % 4 == 0 && address.constant > -MAX_OFFSET && address.constant < MAX_OFFSET &&
           terms_are_whole_records(kernel, address);
}

static unsigned field_of(const struct ir_inst *access, unsigned dword)
{
    return ((uint32_t)ir_sum_of(access->src[0]).constant / 4 + dword) % FIELDS;
}

static void mark(struct liveness *l, struct ir_inst *inst)
{
    if (!l->is_live[inst->id])
        vec_push(l->function->arena, &l->unvisited, inst);
    l->is_live[inst->id] = true;
}

static void mark_field(struct liveness *l, unsigned field)
{
    if (l->fields >> field & 1)
        return;
    l->fields |= 1U << field;
    vec_foreach (each, &l->accesses) {
        struct ir_inst *store = *each;

        for (unsigned dword = 0; store->op == IR_STORE && dword < store->bytes / 4U; dword++)
            if (field_of(store, dword) == field)
                mark(l, store->src[1 + dword]);
    }
}

static void mark_roots(struct liveness *l)
{
    ir_foreach_block (block, l->function) {
        ir_foreach_inst (inst, block) {
            if (inst->op == IR_STORE && ir_is_local_access(inst)) {
                mark(l, inst->src[0]);
                if (inst->flags & IR_GUARDED)
                    mark(l, inst->src[inst->src_count - 1]);
            } else if (ir_has(inst, IR_EFFECT) || inst->flags & IR_VOLATILE) {
                mark(l, inst);
            }
        }
    }
}

static void find_live_fields(struct liveness *l)
{
    mark_roots(l);
    while (l->unvisited.count) {
        const struct ir_inst *inst = vec_pop(&l->unvisited);

        if (inst->op == IR_EXTRACT && ir_is_local_access(inst->src[0]))
            mark_field(l, field_of(inst->src[0], inst->index));
        ir_foreach_src (source, inst)
            mark(l, *source);
    }
}

/* One dword of an access, at its new place. Returns what it loads. */
static struct ir_inst *repeat_dword(struct ir_function *function, struct ir_inst *access, unsigned dword,
                                    unsigned fields)
{
    struct ir_builder b = ir_builder_before(function, access);
    struct ir_sum address = ir_sum_of(access->src[0]);
    unsigned kept = __builtin_popcount(fields),
             rank = __builtin_popcount(fields & low_mask(field_of(access, dword)));
    int32_t record = (address.constant + 4 * (int32_t)dword) >> log2_floor(RECORD_BYTES);
    struct ir_inst *base = ir_binary_imm(&b, IR_SAR, ir_build_terms(&b, &address), log2_floor(FIELDS / kept));
    struct ir_inst *sources[3] = {ir_binary_imm(&b, IR_ADD, base, 4 * (record * kept + rank))},
                   model = *access;

    model.src = sources;
    model.src_count = 1;
    model.bytes = 4;
    if (access->op == IR_STORE)
        sources[model.src_count++] = access->src[1 + dword];
    if (access->flags & IR_GUARDED)
        sources[model.src_count++] = access->src[access->src_count - 1];

    struct ir_inst *part = ir_build(&b, &model);
    return access->op == IR_LOAD ? ir_extract(function, part, 0) : NULL;
}

static void pack(const struct liveness *l)
{
    struct ir_function *function = l->function;
    uint32_t id_count = function->id_count;
    struct ir_inst ***dwords_of = arena_array(function->arena, struct ir_inst **, id_count);

    vec_foreach (each, &l->accesses) {
        struct ir_inst *access = *each, **dwords = arena_array(function->arena, struct ir_inst *, FIELDS);

        for (unsigned dword = 0; dword < access->bytes / 4U; dword++)
            dwords[dword] = l->fields >> field_of(access, dword) & 1
                                ? repeat_dword(function, access, dword, l->fields)
                                : ir_leaf(function, &(struct ir_inst){.op = IR_UNDEF, .type = IR_B32});
        dwords_of[access->id] = dwords;
        if (access->op == IR_STORE)
            ir_remove(access);
    }
    ir_replace_extracts(function, dwords_of, id_count);
}

bool ir_pack_local_fields(const struct ir_unit *unit)
{
    struct ir_function *function = vec_last(&unit->functions);
    struct liveness l = {function, .is_live = arena_array(function->arena, bool, function->id_count)};

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (inst->op == IR_CALL || (inst->op == IR_LOAD_ROWS && inst->space == IR_SPACE_LOCAL) ||
                (ir_is_local_access(inst) && !is_of_known_fields(unit->kernel, inst)))
                return false;
            if (ir_is_local_access(inst))
                vec_push(function->arena, &l.accesses, inst);
        }
    }
    if (l.accesses.count)
        find_live_fields(&l);
    if (!l.fields || __builtin_popcount(l.fields) > FIELDS / 2)
        return false;
    pack(&l);
    return true;
}

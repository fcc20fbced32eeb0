/* Accesses to neighbouring dwords, or to neighbouring bytes, become one message. Unrolling and shared
 * addresses bring them together after the LLVM passes have done their merging.
 *
 * A sweep goes through blocks that always run together, and keeps a window of open loads and one of open
 * stores. An instruction that an open access could not pass closes that access. Of those that close together,
 * runs with one base and consecutive offsets merge: a load moves up to the first of its run, and a store down
 * to the last. */
#include "ir/analysis/alias.h"
#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { WINDOW = 96 };

struct access {
    struct ir_inst *inst, *base; /* The first is NULL once it has been merged. */
    int32_t offset;
};

/* Accesses of one kind in their order, each of which could move to the place of any other. */
struct window {
    struct access accesses[WINDOW];
    unsigned count;
};

struct merger {
    struct ir_function *function;
    struct window loads, stores;
    bool progress;
    bool made_dwords;             /* Of bytes. */
    struct ir_inst **merged_into; /* By load. */
    uint8_t *place;               /* Its byte within that. */
};

#define foreach_access(access, window)                                                              \
    for (struct access *access = (window)->accesses; access < (window)->accesses + (window)->count; \
         access++)                                                                                  \
        if (access->inst)

static bool shares_base(const struct access *a, const struct access *b)
{
    return a->base == b->base && a->inst->space == b->inst->space;
}

/* The access that goes on where `bytes` from the start of `first` end. */
static struct access *find_next(struct window *window, const struct access *first, int bytes)
{
    foreach_access (access, window)
        if (shares_base(access, first) && (int64_t)access->offset == (int64_t)first->offset + bytes &&
            access->inst->flags == first->inst->flags &&
            (access->inst->bytes < 4) == (first->inst->bytes < 4))
            return access;
    return NULL;
}

/* Only bytes that are asked for are read: a dword that runs past the end of a buffer reads as zero. */
static unsigned find_run(struct window *window, struct access *first, struct access **run, unsigned *bytes)
{
    unsigned limit = first->inst->bytes < 4 ? 4 : IR_MAX_ACCESS_BYTES, count = 0;

    *bytes = 0;
    for (struct access *access = first; access && *bytes + access->inst->bytes <= limit;
         access = find_next(window, first, (int)*bytes)) {
        run[count++] = access;
        *bytes += access->inst->bytes;
    }
    if (*bytes == 3)
        *bytes -= run[--count]->inst->bytes;
    return count;
}

static struct ir_inst *pack_bytes(struct ir_builder *b, struct access *const *run, unsigned count)
{
    struct ir_inst *dword = ir_dword(b, 0);

    for (unsigned i = 0; i < count; i++) {
        struct ir_inst *part = ir_extend(b, false, 8 * run[i]->inst->bytes, IR_B32, run[i]->inst->src[1]);

        dword =
            ir_binary(b, IR_OR, dword, ir_binary_imm(b, IR_SHL, part, 8 * (run[i]->offset - run[0]->offset)));
    }
    return dword;
}

static void merge_run(struct merger *m, struct window *window, struct access *first)
{
    struct access *run[IR_MAX_TUPLE], *site = first;
    unsigned bytes, count = find_run(window, first, run, &bytes);
    bool stores = first->inst->op == IR_STORE;

    if (count < 2)
        return;
    for (unsigned i = 0; i < count; i++)
        site = stores ? MAX(site, run[i]) : MIN(site, run[i]);

    struct ir_builder b = ir_builder_before(m->function, site->inst);
    struct ir_inst *sources[1 + IR_MAX_TUPLE] = {
        first->base ? ir_binary_imm(&b, IR_ADD, first->base, (int64_t)first->offset) : first->inst->src[0]};
    struct ir_inst model = *first->inst;
    model.src = sources;
    model.src_count = 1;
    model.bytes = bytes;
    model.flags |= first->inst->bytes < 4 ? IR_UNALIGNED : 0;
    m->progress = true;
    m->made_dwords |= bytes == 4;
    if (stores && first->inst->bytes < 4)
        sources[model.src_count++] = pack_bytes(&b, run, count);
    else
        for (unsigned i = 0; i < count; i++)
            for (unsigned dword = 1; dword < run[i]->inst->src_count; dword++)
                sources[model.src_count++] = run[i]->inst->src[dword];

    struct ir_inst *merged = ir_build(&b, &model);
    for (unsigned i = 0; i < count; i++) {
        m->merged_into[run[i]->inst->id] = merged;
        m->place[run[i]->inst->id] = run[i]->offset - first->offset;
        if (stores)
            ir_remove(run[i]->inst);
        run[i]->inst = NULL;
    }
}

/* Closes the accesses that `obstacle` conflicts with, or all. From the lowest address up, so that a run
 * starts at its beginning. */
static void merge_before(struct merger *m, struct window *window, const struct ir_inst *obstacle)
{
    struct window closed;
    unsigned open = 0;

    closed.count = 0;
    foreach_access (access, window) {
        if (obstacle && !ir_conflicts(access->inst, obstacle))
            window->accesses[open++] = *access;
        else
            closed.accesses[closed.count++] = *access;
    }
    window->count = open;
    for (int64_t done = INT64_MIN, next = INT64_MAX; done != INT64_MAX && closed.count > 1;
         done = next, next = INT64_MAX) {
        foreach_access (access, &closed) {
            if (access->offset == done)
                merge_run(m, &closed, access);
            else if (access->offset > done)
                next = MIN(next, access->offset);
        }
    }
}

static struct access describe(struct ir_inst *inst)
{
    struct ir_place place = ir_place_of(inst);

    return (struct access){inst, place.base, place.offset};
}

static bool can_merge(const struct ir_inst *inst)
{
    if ((inst->op != IR_LOAD && inst->op != IR_STORE) ||
        inst->flags & (IR_VOLATILE | IR_GUARDED | IR_UNALIGNED))
        return false;
    /* Vectors at places that may differ between lanes would keep the frame from being interleaved. */
    return inst->space != IR_SPACE_PRIVATE || (inst->src[0]->op == IR_CONST && inst->bytes >= 4);
}

static bool can_pass_stores(struct merger *m, struct ir_inst *inst)
{

    foreach_access (access, &m->stores)
        if (ir_must_keep_order(access->inst, inst))
            return false;
    return true;
}

static void pass_over(struct merger *m, struct ir_inst *inst)
{
    bool is_plain = ir_is_access(inst) && can_merge(inst);

    if (!ir_is_access(inst) && (!ir_has(inst, IR_EFFECT) || ir_has(inst, IR_ENDS_BLOCK)))
        return;
    if (m->stores.count && !(is_plain && can_pass_stores(m, inst)))
        merge_before(m, &m->stores, inst);
    if (m->loads.count && (inst->op != IR_LOAD || !is_plain))
        merge_before(m, &m->loads, inst);
}

static void visit_block(struct merger *m, struct ir_block *block)
{
    ir_foreach_inst (inst, block) {
        struct window *window = inst->op == IR_LOAD ? &m->loads : &m->stores;

        pass_over(m, inst);
        if (!can_merge(inst))
            continue;
        if (window->count == WINDOW)
            merge_before(m, window, NULL);
        window->accesses[window->count++] = describe(inst);
    }
}

/* Goes through the blocks that run whenever `block` does, and minds the accesses of those between. */
static void visit_sequence(struct merger *m, struct ir_block *block, bool *visited)
{
    for (struct ir_block *next; block; block = next) {
        visit_block(m, block);
        visited[block->index] = true;
        next = m->loads.count || m->stores.count ? ir_sequel(m->function, block) : NULL;
        for (uint32_t i = block->index + 1; next && i < next->index; i++) {
            ir_foreach_inst (inst, m->function->blocks.items[i])
                pass_over(m, inst);
        }
    }
    merge_before(m, &m->loads, NULL);
    merge_before(m, &m->stores, NULL);
}

static void redirect(struct merger *m, struct ir_inst *extract)
{
    const struct ir_inst *load = extract->src[0];
    struct ir_builder b = ir_builder_before(m->function, extract);
    unsigned place = m->place[load->id];
    struct ir_inst *dword = ir_extract(m->function, m->merged_into[load->id], extract->index + place / 4);

    ir_replace(extract, ir_binary_imm(&b, IR_SHR, dword, place % 4 * 8));
}

static bool merge_once(struct ir_function *function, bool *made_dwords)
{
    uint32_t id_count = function->id_count;
    bool *visited = arena_array(function->arena, bool, function->blocks.count);
    struct merger m = {
        .function = function,
        .merged_into = arena_array(function->arena, struct ir_inst *, id_count),
        .place = arena_array(function->arena, uint8_t, id_count),
    };

    ir_foreach_block (block, function)
        if (!visited[block->index])
            visit_sequence(&m, block, visited);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (inst->op == IR_EXTRACT && inst->src[0]->id < id_count && m.merged_into[inst->src[0]->id])
                redirect(&m, inst);
    }
    *made_dwords = m.made_dwords;
    return m.progress;
}

/* Dwords that turn out to be aligned can merge again. */
bool ir_merge_accesses(struct ir_function *function)
{
    bool made_dwords, progress = merge_once(function, &made_dwords);

    if (made_dwords) {
        ir_remove_dead_code(function);
        ir_simplify(function);
        merge_once(function, &made_dwords);
    }
    return progress;
}

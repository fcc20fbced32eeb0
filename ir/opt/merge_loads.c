/* Loads of neighbouring words, or bytes, become one message. Unrolling and shared addresses bring such loads
 * together after the LLVM passes have done their merging. */
#include "ir/analysis/range.h"
#include "ir/opt/rewrite.h"
#include "ir/passes.h"

enum { WINDOW = 32, MAX_BYTES = 4 * IR_MAX_TUPLE };

struct load {
    struct ir_inst *inst, *base; /* The first is NULL once it has been merged. */
    int32_t offset;
};

struct merger {
    struct ir_function *function;
    struct load loads[WINDOW]; /* In order, with no write between them. */
    unsigned count;
    struct ir_inst **merged_into; /* By load. */
    uint8_t *place;               /* Its byte within that. */
};

/* The load that goes on where `bytes` from the start of `first` end. */
static struct load *find_next(struct merger *m, const struct load *first, int bytes)
{
    for (struct load *load = m->loads; load < m->loads + m->count; load++)
        if (load->inst && load->base == first->base &&
            (int64_t)load->offset == (int64_t)first->offset + bytes &&
            load->inst->space == first->inst->space && load->inst->flags == first->inst->flags &&
            (load->inst->bytes < 4) == (first->inst->bytes < 4))
            return load;
    return NULL;
}

/* Only bytes that are asked for are read: a word that runs past the end of a buffer reads as zero. */
static unsigned find_run(struct merger *m, struct load *first, struct load **run, unsigned *bytes)
{
    unsigned limit = first->inst->bytes < 4 ? 4 : MAX_BYTES, count = 0;

    *bytes = 0;
    for (struct load *load = first; load && *bytes + load->inst->bytes <= limit;
         load = find_next(m, first, (int)*bytes)) {
        run[count++] = load;
        *bytes += load->inst->bytes;
    }
    if (*bytes == 3)
        *bytes -= run[--count]->inst->bytes;
    return count;
}

static void merge_run(struct merger *m, struct load *first)
{
    struct load *run[IR_MAX_TUPLE], *earliest = first;
    unsigned bytes, count = find_run(m, first, run, &bytes);

    if (count < 2)
        return;
    for (unsigned i = 0; i < count; i++)
        earliest = MIN(earliest, run[i]);

    struct ir_builder b = ir_builder_before(m->function, earliest->inst);
    struct ir_inst *address =
        first->base ? ir_binary_imm(&b, IR_ADD, first->base, (int64_t)first->offset) : first->inst->src[0];
    struct ir_inst model = *first->inst;
    model.src = &address;
    model.bytes = bytes;
    model.flags |= first->inst->bytes < 4 ? IR_UNALIGNED : 0;

    struct ir_inst *merged = ir_build(&b, &model);
    for (unsigned i = 0; i < count; i++) {
        m->merged_into[run[i]->inst->id] = merged;
        m->place[run[i]->inst->id] = run[i]->offset - first->offset;
        run[i]->inst = NULL;
    }
}

/* From the lowest address up, so that a run starts at its beginning. */
static void merge_window(struct merger *m)
{
    for (int64_t done = INT64_MIN, next = INT64_MAX; done != INT64_MAX; done = next, next = INT64_MAX) {
        for (struct load *load = m->loads; load < m->loads + m->count; load++) {
            if (load->inst && load->offset == done)
                merge_run(m, load);
            else if (load->offset > done)
                next = MIN(next, load->offset);
        }
    }
    m->count = 0;
}

static void note_load(struct merger *m, struct ir_inst *inst)
{
    struct ir_inst *address = inst->src[0];
    struct load load = {inst, address, 0};

    if (address->op == IR_CONST && address->type == IR_B32)
        load = (struct load){inst, NULL, (int32_t)address->value};
    else if (ir_is_with_const(address, IR_ADD) &&
             (address->type == IR_B32 || ir_is_signed_word(address->src[1])))
        load = (struct load){inst, address->src[0], (int32_t)address->src[1]->value};
    if (m->count == WINDOW)
        merge_window(m);
    m->loads[m->count++] = load;
}

static void redirect(struct merger *m, struct ir_inst *extract)
{
    const struct ir_inst *load = extract->src[0];
    struct ir_builder b = ir_builder_before(m->function, extract);
    unsigned place = m->place[load->id];
    struct ir_inst *word = ir_extract(m->function, m->merged_into[load->id], extract->index + place / 4);

    ir_replace(extract, ir_binary_imm(&b, IR_SHR, word, place % 4 * 8));
}

void ir_merge_loads(struct ir_function *function)
{
    uint32_t id_count = function->id_count;
    struct merger m = {
        .function = function,
        .merged_into = arena_array(function->arena, struct ir_inst *, id_count),
        .place = arena_array(function->arena, uint8_t, id_count),
    };

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            ir_resolve_sources(inst);
            if (ir_has(inst, IR_EFFECT))
                merge_window(&m);
            else if (inst->op == IR_LOAD && inst->space != IR_SPACE_PRIVATE &&
                     !(inst->flags & (IR_VOLATILE | IR_GUARDED | IR_UNALIGNED)))
                note_load(&m, inst);
        }
        ir_foreach_inst (inst, block)
            if (inst->op == IR_EXTRACT && inst->src[0]->id < id_count && m.merged_into[inst->src[0]->id])
                redirect(&m, inst);
    }
}

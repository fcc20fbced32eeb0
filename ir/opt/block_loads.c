/* A block message takes the data port as long for one oword as for a whole line. So two block loads of
 * neighbouring places become one of twice the size, and then again; and one that lies within an earlier one
 * goes. That holds for the rows of a sub-group, and for the loads that all lanes share. No other load is
 * larger than IR_MAX_ACCESS_BYTES, so this runs last, when it is certain which ones those are.
 *
 * A sweep over a block keeps the loads that nothing could have overwritten since, and compares each new one
 * with those. */
#include "hw/messages.h"
#include "ir/analysis/alias.h"
#include "ir/passes.h"
#include "support/map.h"

enum { WINDOW = 32, MAX_SWEEPS = 3 };

/* A load, as the elements that its extracts number. */
struct span {
    struct ir_inst *load;
    struct ir_place place;
    unsigned element_bytes, count;
    unsigned max_count;
};

struct widener {
    struct ir_function *function;
    struct span open[WINDOW]; /* The latest last. */
    unsigned open_count;
    struct map rows;        /* By load and index: the extract. */
    uint8_t *first_element; /* By load that has gone: its place in its replacement. */
};

static struct span span_of(const struct widener *w, struct ir_inst *load)
{
    if (load->op == IR_LOAD)
        return (struct span){load, ir_place_of(load), sizeof(uint32_t), load->bytes / sizeof(uint32_t),
                             GEN_CACHE_LINE_BYTES / sizeof(uint32_t)};

    unsigned row_bytes = load->bytes * w->function->unit->width;
    return (struct span){load, ir_place_of(load), row_bytes, load->height,
                         MIN(GEN_MAX_BLOCK_BYTES / row_bytes, IR_MAX_TUPLE)};
}

static void close_conflicting(struct widener *w, const struct ir_inst *obstacle)
{
    unsigned kept = 0;

    for (unsigned i = 0; i < w->open_count; i++)
        if (!ir_conflicts(w->open[i].load, obstacle))
            w->open[kept++] = w->open[i];
    w->open_count = kept;
}

static bool are_alike(const struct span *a, const struct span *b)
{
    return a->load->op == b->load->op && a->load->space == b->load->space &&
           a->load->flags == b->load->flags && a->element_bytes == b->element_bytes &&
           a->place.base == b->place.base;
}

static void double_load(struct span *span)
{
    span->count *= 2;
    if (span->load->op == IR_LOAD)
        span->load->bytes *= 2;
    else
        span->load->height *= 2;
}

/* Returns whether `earlier` now stands for `later` too. */
static bool absorb(struct widener *w, struct span *earlier, const struct span *later)
{
    int64_t distance = (int64_t)later->place.offset - earlier->place.offset;

    if (!are_alike(earlier, later) || distance < 0 || distance % later->element_bytes)
        return false;

    int64_t first = distance / later->element_bytes;
    if (first == earlier->count && later->count == earlier->count && 2 * earlier->count <= earlier->max_count)
        double_load(earlier);
    if (first + later->count > earlier->count)
        return false;
    w->first_element = w->first_element ?: arena_array(w->function->scratch, uint8_t, w->function->id_count);
    w->first_element[later->load->id] = first;
    ir_replace(later->load, earlier->load);
    return true;
}

/* Returns whether the load has gone. The latest first, so that of two that overlap the shorter grows. */
static bool visit_load(struct widener *w, struct ir_inst *load)
{
    struct span span = span_of(w, load);

    for (unsigned i = w->open_count; i-- > 0;)
        if (absorb(w, &w->open[i], &span))
            return true;
    if (w->open_count == WINDOW)
        memmove(w->open, w->open + 1, --w->open_count * sizeof(*w->open));
    w->open[w->open_count++] = span;
    return false;
}

/* A message gives each row to one extract. */
static void visit_extract(struct widener *w, struct ir_inst *extract)
{
    struct ir_inst *load = extract->src[0];

    if (load->replacement) {
        extract->index += w->first_element[load->id];
        load = extract->src[0] = load->replacement;
    }
    if (load->op != IR_LOAD_ROWS)
        return;

    const void *key = (const char *)load + extract->index;
    struct ir_inst *equal = map_get(&w->rows, key);
    if (equal && equal != extract)
        ir_replace(extract, equal);
    else
        map_set(w->function->scratch, &w->rows, key, extract);
}

static bool sweep(struct widener *w, struct ir_block *block)
{
    bool progress = false;

    w->open_count = 0;
    w->rows = (struct map){0};
    ir_foreach_inst (inst, block) {
        if (inst->op == IR_EXTRACT) {
            visit_extract(w, inst);
        } else if (inst->op == IR_LOAD_ROWS || ir_is_block_load(inst)) {
            progress |= visit_load(w, inst);
        } else if (w->open_count && ir_has(inst, IR_EFFECT)) {
            close_conflicting(w, inst);
        }
    }
    return progress;
}

bool ir_widen_block_loads(struct ir_function *function)
{
    struct widener w = {.function = function};
    bool progress = false;

    ir_foreach_block (block, function) {
        for (unsigned count = 0; count < MAX_SWEEPS && sweep(&w, block); count++)
            progress = true;
    }
    return progress;
}

/* Copies, fills, reads, writes and maps, of whole objects or of boxes. */
#include "utests/sequences/author.h"

static unsigned row_bytes_of(const struct object *image)
{
    return image->width * image->format->bytes;
}

static void choose_whole(struct step *step, const struct object *object)
{
    step->row_bytes = object->format ? row_bytes_of(object) : object->bytes;
    step->rows = object->format ? object->height : 1;
    step->layers = object->layers;
}

/* `unit` divides all numbers of bytes. */
static void choose_box(struct author *a, struct step *step, unsigned unit, bool may_have_rows,
                       unsigned most_layers)
{
    step->layers = may_have_rows ? between(&a->g, 1, most_layers) : 1;
    step->rows = may_have_rows ? between(&a->g, 1, a->height) : 1;
    step->row_bytes = unit * between(&a->g, 1, may_have_rows ? a->width : a->width * a->height);
}

static unsigned choose_start(struct generator *g, unsigned room, unsigned unit)
{
    return chance(g, 40) ? 0 : below(g, room / unit + 1) * unit;
}

/* False if the step's box does not fit. Rows in a buffer are close together unless they `may_have_gaps`. */
static bool place(struct author *a, const struct step *step, struct corner *corner, unsigned unit,
                  bool may_have_gaps)
{
    const struct object *object = object_at(a, corner->object);

    if (object->format) {
        if (step->row_bytes > row_bytes_of(object) || step->rows > object->height ||
            step->layers > object->layers)
            return false;
        corner->x = choose_start(&a->g, row_bytes_of(object) - step->row_bytes, unit);
        corner->y = choose_start(&a->g, object->height - step->rows, 1);
        corner->z = choose_start(&a->g, object->layers - step->layers, 1);
        return true;
    }
    corner->pitch = step->row_bytes + (may_have_gaps && step->rows > 1 ? unit * below(&a->g, 9) : 0);

    unsigned bytes = corner->pitch * step->rows * step->layers;
    if (bytes > object->bytes)
        return false;
    corner->x = choose_start(&a->g, object->bytes - bytes, unit);
    return true;
}

static bool are_apart(const struct author *a, const struct step *step)
{
    const struct object *to = object_at(a, step->to.object), *from = object_at(a, step->from.object);
    unsigned to_start = to->offset + step->to.x, from_start = from->offset + step->from.x;

    if (to->root != from->root)
        return true;
    return !to->format && !from->format && step->rows * step->layers == 1 &&
           MAX(to_start, from_start) - MIN(to_start, from_start) >= step->row_bytes;
}

void add_copy(struct author *a, unsigned to, unsigned from, bool is_whole)
{
    struct step step = {STEP_COPY, .to.object = to, .from.object = from};
    const struct object *target = object_at(a, to), *source = object_at(a, from);
    const struct texel_format *format = target->format ? target->format : source->format;
    unsigned unit = format ? format->bytes : ONE_OF(&a->g, 1, 4, 4, 16);

    if (source->format && source->format != format)
        return;
    if (is_whole)
        choose_whole(&step, target->format || !source->format ? target : source);
    else
        choose_box(a, &step, unit, format || chance(&a->g, 40),
                   format ? MAX(target->layers, source->layers) : 2);
    if (place(a, &step, &step.to, unit, !format) && place(a, &step, &step.from, unit, !format) &&
        are_apart(a, &step))
        add_step(a, step);
}

void add_host_transfer(struct author *a, enum step_kind kind, unsigned object, bool is_whole)
{
    static const cl_map_flags map_flags[] = {CL_MAP_READ, CL_MAP_READ | CL_MAP_WRITE,
                                             CL_MAP_WRITE_INVALIDATE_REGION};
    struct step step = {kind, .to.object = object};
    const struct object *target = object_at(a, object);
    unsigned unit = target->format ? target->format->bytes : ONE_OF(&a->g, 1, 2, 4, 4, 16, 32);

    if (is_whole)
        choose_whole(&step, target);
    else
        choose_box(a, &step, unit, target->format, target->layers);
    step.pattern_bytes = MIN(unit, step.row_bytes & -step.row_bytes);
    step.map_flags = map_flags[below(&a->g, ARRAY_SIZE(map_flags))];
    step.is_blocking = kind == STEP_MAP || (kind != STEP_FILL && chance(&a->g, 30));
    if (place(a, &step, &step.to, unit, false))
        add_step(a, step);
}

static int nudge(struct generator *g)
{
    return chance(g, 75) ? 0 : (int)below(g, 5) - 2;
}

void add_fill_under(struct author *a, const struct launch *launch)
{
    const struct parameter *parameter = &launch->kernel->parameters[0];
    const struct object *target = object_at(a, launch->objects[0]);
    int unit = target->format ? target->format->bytes : element_bytes(parameter->element);
    int left = launch->offset[0] + nudge(&a->g), right = launch->terms[TERM_WIDTH] + nudge(&a->g);
    int top = launch->offset[1], bottom = launch->terms[TERM_HEIGHT] + nudge(&a->g);
    int width = target->format ? target->width : target->bytes / unit,
        height = target->format ? target->height : 1;

    if (chance(&a->g, 25)) {
        top = below(&a->g, launch->terms[TERM_HEIGHT]);
        bottom = top + 1;
    }
    if (!target->format) {
        int base = parameter->has_base ? launch->bases[0] : 0;

        left += base + top * launch->terms[TERM_PITCH];
        right += base + (bottom - 1) * launch->terms[TERM_PITCH];
        top = 0;
        bottom = 1;
    }
    left = MAX(left, 0);
    right = MIN(right, width);
    bottom = MIN(bottom, height);
    if (left < right && top < bottom)
        add_step(a, (struct step){STEP_FILL, .to = {launch->objects[0], left * unit, top},
                                  .row_bytes = (right - left) * unit, .rows = bottom - top, .layers = 1,
                                  .pattern_bytes = unit});
}

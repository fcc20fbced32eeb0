#include "utests/sequences/sequence.h"

static void describe_object(const struct sequence *sequence, unsigned index, struct text *out)
{
    static const char *const backings[] = {"", " in mappable memory", " in the host's memory",
                                           " in shared memory"};
    const struct object *object = &sequence->objects[index];

    text_printf(out, " o%u: %u bytes%s", index, object->bytes, backings[object->backing]);
    if (object->format)
        text_printf(out, ", an image of %ux%ux%u, order %#x, type %#x, pitch %u", object->width,
                    object->height, object->layers, object->format->format.image_channel_order,
                    object->format->format.image_channel_data_type, object->pitch);
    if (object->root != index)
        text_printf(out, ", at %u in o%u", object->offset, object->root);
}

static void describe_launch(const struct launch *launch, struct text *out)
{
    const struct pool_kernel *kernel = launch->kernel;
    const int *terms = launch->terms;

    text_printf(out, " k%u(", kernel->number);
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        text_printf(out, kernel->parameters[i].has_base ? "o%u+%d, " : "o%u, ", launch->objects[i],
                    launch->bases[i]);
    text_printf(out, "%s, w=%d, h=%d, p=%d, a=%d, b=%d) over", launch->has_border ? "border" : "edge",
                terms[TERM_WIDTH], terms[TERM_HEIGHT], terms[TERM_PITCH], terms[TERM_SMALL],
                terms[TERM_WILD]);
    for (unsigned axis = 0; axis < kernel->dimensions; axis++)
        text_printf(out, " %zu+%zu/%zu", launch->offset[axis], launch->global[axis],
                    launch->has_local_size ? launch->local[axis] : 0);
}

static void describe_corner(const char *word, const struct corner *corner, struct text *out)
{
    text_printf(out, " %s o%u(%u, %u, %u, pitch %u)", word, corner->object, corner->x, corner->y, corner->z,
                corner->pitch);
}

static void describe_step(const struct sequence *sequence, const struct step *step, struct text *out)
{
    static const char *const names[] = {
        "launch", "copy",    "fill",       "read",       "write", "map",    "marker", "barrier",
        "create", "release", "user event", "set status", "flush", "finish", "wait",   "poll",
    };

    if (is_command(step) || step->kind == STEP_FLUSH || step->kind == STEP_FINISH)
        text_printf(out, "q%u ", step->queue);
    text_printf(out, "%s%s", step->is_blocking ? "blocking " : "", names[step->kind]);
    if (step->kind == STEP_LAUNCH) {
        describe_launch(&step->launch, out);
    } else if (step->kind <= STEP_MAP) {
        text_printf(out, " %ux%u rows of %u bytes", step->layers, step->rows, step->row_bytes);
        describe_corner("at", &step->to, out);
    } else if (step->kind == STEP_CREATE) {
        describe_object(sequence, step->to.object, out);
    } else if (step->kind == STEP_RELEASE) {
        text_printf(out, " o%u", step->to.object);
    } else if (step->kind == STEP_SET_STATUS) {
        text_printf(out, " %d", step->status);
    }
    if (step->kind == STEP_COPY)
        describe_corner("from", &step->from, out);
    foreach_step (awaited, step->waits)
        text_printf(out, " <%u", awaited);
    text_printf(out, "%s%s\n", step->has_event ? ", event" : "", step->has_callback ? ", callback" : "");
}

void describe_sequence(const struct sequence *sequence, struct text *out)
{
    bool is_printed[POOL_KERNELS] = {0};

    for (unsigned i = 0; i < sequence->queue_count; i++)
        text_printf(out, "q%u is %s%s\n", i,
                    sequence->queues[i] & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE ? "out of order"
                                                                                 : "in order",
                    sequence->queues[i] & CL_QUEUE_PROFILING_ENABLE ? ", and profiled" : "");
    vec_foreach (step, &sequence->steps) {
        if (step->is_skipped && !step->waits && !step->has_event)
            continue;
        text_printf(out, "%3td %s", step - sequence->steps.items, step->is_skipped ? "a marker for " : "");
        describe_step(sequence, step, out);
    }
    vec_foreach (step, &sequence->steps) {
        if (step->kind != STEP_LAUNCH || step->is_skipped || is_printed[step->launch.kernel->number])
            continue;
        is_printed[step->launch.kernel->number] = true;
        print_kernel(step->launch.kernel, out);
    }
}

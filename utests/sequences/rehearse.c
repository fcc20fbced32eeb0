/* Runs a launch's accesses on the host, without their data. Each byte notes who has read and written it. */
#include "utests/sequences/sequence.h"

enum { MAX_ITERATIONS = 40, MAX_ROOT_BYTES = 1 << 15 };

/* A user is a work-item together with the type through which it goes, since C lets types not alias. */
enum { NOBODY, SEVERAL, ATOMICS, FIRST_USER, ELEMENT_KINDS = OF_UINT_TEXELS + 1 };

struct byte_users {
    uint16_t reader, writer;
};

struct rehearsal {
    const struct sequence *sequence;
    const struct launch *launch;
    struct byte_users *users[MAX_PARAMETERS]; /* Of its root. NULL if the launch cannot write that. */
    struct term_values values;
    unsigned item;
    bool has_failed, has_written;
};

static const struct object *object_of(const struct rehearsal *r, unsigned parameter)
{
    return &r->sequence->objects[r->launch->objects[parameter]];
}

static void touch(struct rehearsal *r, enum action action, unsigned parameter, int64_t offset, unsigned bytes)
{
    enum element element = r->launch->kernel->parameters[parameter].element;
    const struct object *object = object_of(r, parameter);
    unsigned user = action == ADD_ATOMICALLY ? ATOMICS : FIRST_USER + r->item * ELEMENT_KINDS + element;

    r->has_written |= action != LOAD;
    r->has_failed |= offset < 0 || offset + bytes > object->bytes;
    if (r->has_failed || !r->users[parameter])
        return;

    /* A work-item may write a texel after it has read it, but not the other way round. */
    bool sees_own_writes = action != LOAD || !is_texel(element);
    struct byte_users *first = r->users[parameter] + object->offset + offset;
    for (struct byte_users *byte = first; byte < first + bytes; byte++) {
        r->has_failed |= byte->writer && (byte->writer != user || !sees_own_writes);
        if (action == LOAD) {
            byte->reader = byte->reader && byte->reader != user ? SEVERAL : user;
        } else {
            r->has_failed |= byte->reader && byte->reader != user;
            byte->writer = user;
        }
    }
}

static void touch_texel(struct rehearsal *r, const struct access *access, int x, int y)
{
    const struct object *image = object_of(r, access->parameter);
    int column = MIN(MAX(x, 0), (int)image->width - 1), row = MIN(MAX(y, 0), (int)image->height - 1);

    r->has_failed |= access->sampling == NO_SAMPLER && (column != x || row != y);
    r->has_failed |= access->sampling >= AT_CENTRE && r->users[access->parameter];
    touch(r, access->action, access->parameter, row * image->pitch + column * image->format->bytes,
          image->format->bytes);
}

static void make_access(struct rehearsal *r, const struct access *access)
{
    if (access->condition && !formula_value(access->condition, &r->values))
        return;

    const struct parameter *parameter = &r->launch->kernel->parameters[access->parameter];
    int x = formula_value(access->x, &r->values), y = access->y ? formula_value(access->y, &r->values) : 0;
    if (is_texel(parameter->element))
        return touch_texel(r, access, x, y);

    int64_t base = parameter->has_base ? r->launch->bases[access->parameter] : 0;
    int64_t row_start = (int64_t)y * r->values.of[TERM_PITCH];
    unsigned bytes = element_bytes(parameter->element);
    unsigned chosen = r->values.of[TERM_COLUMN] & 1 ? access->other_parameter : access->parameter;

    r->has_failed |= row_start != (int32_t)row_start;
    touch(r, access->action, chosen, (row_start + x + base) * bytes,
          (access->lanes + access->scatter) * bytes);
}

static void run_passage(struct rehearsal *r, const struct passage *passage)
{
    int *counter = &r->values.of[TERM_COUNTER];

    if (passage->start)
        *counter = formula_value(passage->start, &r->values);
    for (unsigned done = 0; !r->has_failed; done++) {
        if (passage->start && (done || !passage->tests_last) && !formula_value(passage->test, &r->values))
            return;
        vec_foreach (access, &passage->accesses)
            make_access(r, access);
        if (!passage->start)
            return;
        *counter = formula_value(passage->next, &r->values);
        r->has_failed |= done == MAX_ITERATIONS;
    }
}

static void set_ids(struct rehearsal *r)
{
    const struct launch *launch = r->launch;
    int *terms = r->values.of;

    for (unsigned axis = 0, rest = r->item; axis < 3; rest /= launch->global[axis++]) {
        unsigned id = rest % launch->global[axis], local = launch->local[axis];

        terms[TERM_GLOBAL_X + axis] = launch->offset[axis] + id;
        if (axis == 2)
            continue;
        terms[TERM_GLOBAL_SIZE_X + axis] = launch->global[axis];
        terms[TERM_LOCAL_X + axis] = id % local;
        terms[TERM_GROUP_X + axis] = id / local;
        terms[TERM_LOCAL_SIZE_X + axis] = MIN(local, launch->global[axis] - id / local * local);
    }
    terms[TERM_GROUPS_X] = div_round_up(launch->global[0], launch->local[0]);
    terms[TERM_COLUMN] = formula_value(launch->kernel->x, &r->values);
    terms[TERM_ROW] = formula_value(launch->kernel->y, &r->values);
}

static void run_item(struct rehearsal *r)
{
    const struct pool_kernel *kernel = r->launch->kernel;

    set_ids(r);
    if (!kernel->condition || formula_value(kernel->condition, &r->values))
        vec_foreach (passage, &kernel->passages)
            run_passage(r, passage);
    r->has_failed |= r->values.has_met_undefined;
}

static void watch_written_roots(struct rehearsal *r)
{
    static struct byte_users all_users[MAX_PARAMETERS][MAX_ROOT_BYTES];
    const struct pool_kernel *kernel = r->launch->kernel;

    for (unsigned written = 0; written < kernel->parameter_count; written++) {
        unsigned root = object_of(r, written)->root, bytes = r->sequence->objects[root].bytes;

        if (!kernel->parameters[written].is_written || r->users[written])
            continue;
        r->has_failed |= bytes > MAX_ROOT_BYTES;
        memset(all_users[written], 0, MIN(bytes, MAX_ROOT_BYTES) * sizeof(struct byte_users));
        for (unsigned i = 0; i < kernel->parameter_count; i++) {
            if (object_of(r, i)->root != root)
                continue;
            r->users[i] = all_users[written];
            r->has_failed |= kernel->parameters[i].is_constant;
        }
    }
}

bool rehearse(const struct sequence *sequence, const struct launch *launch)
{
    struct rehearsal r = {sequence, launch};
    unsigned items = launch->global[0] * launch->global[1] * launch->global[2];

    memcpy(r.values.of, launch->terms, sizeof(launch->terms));
    watch_written_roots(&r);

    /* From both ends by turns, since that is where most launches fail. */
    for (unsigned done = 0; done < items && !r.has_failed; done++) {
        r.item = done % 2 ? items - 1 - done / 2 : done / 2;
        run_item(&r);
    }
    return !r.has_failed && r.has_written;
}

#include "program/guards.h"

#include <inttypes.h>

#include "program/description.h"

#define PROPERTY(kind, text) [CRULLER_GUARD_##kind] = {.name = text, .subject = GUARD_OF_PROPERTY}
#define NUMBER(kind, text, of, field_kind) \
    [CRULLER_GUARD_##kind] = {.name = text, .subject = GUARD_OF_##of, .field = CRULLER_FIELD_##field_kind}

/* A new number needs only its row. A new property also needs its test in runtime/program/guards.c, and its
 * use in ir/variants/specialise.c. */
static const struct guard_info guards[CRULLER_GUARD_KIND_COUNT] = {
    PROPERTY(NO_INNER_POINTERS, "no inner pointers"),
    PROPERTY(DISTINCT_BUFFERS, "distinct buffers"),
    PROPERTY(ROWS, "rows"),
    PROPERTY(SAMPLER_REACH, "sampler reach"),
    PROPERTY(FAR_POINTERS, "far pointers"),
    PROPERTY(OWN_GROUPS, "own groups"),
    PROPERTY(WIDE_VIEWS, "wide views"),
    NUMBER(VALUE, "", ARGUMENT, VALUE),
    NUMBER(ADDRESS, "address of ", ARGUMENT, BUFFER_ADDRESS),
    NUMBER(IMAGE_WIDTH, "width of ", ARGUMENT, IMAGE_WIDTH),
    NUMBER(IMAGE_HEIGHT, "height of ", ARGUMENT, IMAGE_HEIGHT),
    NUMBER(IMAGE_DEPTH, "depth of ", ARGUMENT, IMAGE_DEPTH),
    NUMBER(IMAGE_ARRAY_SIZE, "array size of ", ARGUMENT, IMAGE_ARRAY_SIZE),
    NUMBER(IMAGE_CHANNEL_TYPE, "channel type of ", ARGUMENT, IMAGE_CHANNEL_TYPE),
    NUMBER(IMAGE_CHANNEL_ORDER, "channel order of ", ARGUMENT, IMAGE_CHANNEL_ORDER),
    NUMBER(SAMPLER_BITS, "bits of ", ARGUMENT, SAMPLER_BITS),
    NUMBER(GLOBAL_OFFSET, "global offset ", AXIS, GLOBAL_OFFSET),
    NUMBER(GLOBAL_SIZE, "global size ", AXIS, GLOBAL_SIZE),
    NUMBER(LOCAL_SIZE, "local size ", AXIS, LOCAL_SIZE),
    NUMBER(GROUP_COUNT, "group count ", AXIS, GROUP_COUNT),
    NUMBER(WORK_DIM, "dimensions", LAUNCH, WORK_DIM),
    NUMBER(LOCAL_BYTES, "local memory", LAUNCH, LOCAL_BYTES),
};

static const char *const relation_names[CRULLER_RELATION_COUNT] = {
    [CRULLER_EQUALS] = "=",
    [CRULLER_MULTIPLE_OF] = "multiple of",
    [CRULLER_AT_MOST] = "<=",
    [CRULLER_AT_LEAST] = ">=",
};

const struct guard_info *guard_info(const struct cruller_guard *guard)
{
    if (guard->kind >= CRULLER_GUARD_KIND_COUNT || guard->relation >= CRULLER_RELATION_COUNT)
        return NULL;
    return &guards[guard->kind];
}

struct cruller_field guard_field(const struct cruller_guard *guard)
{
    struct cruller_field field = {.kind = guards[guard->kind].field, .index = guard->index};

    if (field.kind == CRULLER_FIELD_VALUE) {
        field.source_offset = guard->offset;
        field.size = guard->size;
    } else {
        field.size = field.kind == CRULLER_FIELD_BUFFER_ADDRESS ? sizeof(uint64_t) : sizeof(uint32_t);
    }
    return field;
}

bool guard_for_field(const struct cruller_kernel *kernel, const struct cruller_field *field,
                     struct cruller_guard *guard)
{
    unsigned kind = 0;

    while (kind < CRULLER_GUARD_KIND_COUNT &&
           (guards[kind].subject == GUARD_OF_PROPERTY || guards[kind].field != field->kind))
        kind++;
    if (kind == CRULLER_GUARD_KIND_COUNT)
        return false;

    *guard = (struct cruller_guard){.kind = kind, .index = field->index};
    if (kind == CRULLER_GUARD_VALUE && field->source_offset < kernel->args[field->index].size) {
        guard->offset = field->source_offset;
        guard->size = MIN(field->size, kernel->args[field->index].size - field->source_offset);
    }
    return guard_is_valid(kernel, guard);
}

bool guard_admits(const struct cruller_guard *guard, uint64_t number)
{
    switch (guard->relation) {
    case CRULLER_EQUALS:
        return number == guard->value;
    case CRULLER_MULTIPLE_OF:
        return (number & (guard->value - 1)) == 0;
    case CRULLER_AT_LEAST:
        return number >= guard->value;
    default:
        return number <= guard->value;
    }
}

static bool lies_in_value(const struct cruller_arg *arg, const struct cruller_guard *guard)
{
    return is_pow2(guard->size) && guard->size <= sizeof(guard->value) &&
           (uint64_t)guard->offset + guard->size <= arg->size;
}

bool guard_is_valid(const struct cruller_kernel *kernel, const struct cruller_guard *guard)
{
    enum guard_subject subject = guards[guard->kind].subject;

    if (guard->kind != CRULLER_GUARD_VALUE && (guard->offset || guard->size))
        return false;
    if (subject == GUARD_OF_PROPERTY)
        return !guard->relation && !guard->index && !guard->value;
    if (subject == GUARD_OF_LAUNCH && guard->index)
        return false;

    struct cruller_field field = guard_field(guard);
    if (!field_suits_kernel(kernel, &field))
        return false;
    if (guard->kind == CRULLER_GUARD_VALUE && !lies_in_value(&kernel->args[guard->index], guard))
        return false;
    if (guard->relation == CRULLER_MULTIPLE_OF && !is_pow2(guard->value))
        return false;
    return guard->value <= low_mask(8 * field.size);
}

bool guards_include(const struct cruller_guard *list, size_t count, enum cruller_guard_kind kind)
{
    for (size_t i = 0; i < count; i++)
        if (list[i].kind == kind)
            return true;
    return false;
}

static void print_argument(const struct cruller_arg *arg, const struct cruller_guard *guard, struct text *out)
{
    if (*arg->name)
        text_printf(out, "%s", arg->name);
    else
        text_printf(out, "argument %u", guard->index);
    if (guard->kind == CRULLER_GUARD_VALUE && guard->size != arg->size)
        text_printf(out, "[bytes %u-%u]", guard->offset, guard->offset + guard->size - 1);
}

static void print_guard(const struct cruller_kernel *kernel, const struct cruller_guard *guard,
                        struct text *out)
{
    const struct guard_info *info = guard_info(guard);

    text_printf(out, "%s", info ? info->name : "unknown");
    if (!info || info->subject == GUARD_OF_PROPERTY)
        return;
    if (info->subject == GUARD_OF_AXIS)
        text_printf(out, "%c", "xyz"[guard->index]);
    if (info->subject == GUARD_OF_ARGUMENT)
        print_argument(&kernel->args[guard->index], guard, out);

    /* Large values are mostly the bits of floats. */
    text_printf(out, guard->value >> 24 ? " %s %#" PRIx64 : " %s %" PRIu64, relation_names[guard->relation],
                guard->value);
}

void guards_print(const struct cruller_variant *variant, struct text *out)
{
    for (uint32_t i = 0; i < variant->guard_count; i++) {
        text_printf(out, "%s", i ? ", " : "");
        print_guard(&variant->code, &variant->guards[i], out);
    }
    const uint32_t *items = variant->code.items_per_lane;
    if (items[0])
        text_printf(out, "; %ux%u work-items to a lane", items[0], items[1]);
    if (variant->expected_speedup > 0)
        text_printf(out, "; expected to be %.2f times as fast", (double)variant->expected_speedup);
}

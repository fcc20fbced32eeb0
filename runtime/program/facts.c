#include "runtime/program/facts.h"

#include "program/guards.h"
#include "runtime/program/groups.h"
#include "runtime/program/guards.h"
#include "support/map.h"

enum { AXES = 3, LEAST_ALIGNMENT = 4, MOST_ALIGNMENT = 16, LEAST_LARGE_SIZE = 16 };

static void watch(struct watched_numbers *numbers, struct cruller_guard guard)
{
    for (const struct watched_number *other = numbers->items; other < numbers->items + numbers->count;
         other++)
        if (other->guard.kind == guard.kind && other->guard.index == guard.index &&
            other->guard.offset == guard.offset && other->guard.size == guard.size)
            return;
    if (numbers->count < MAX_WATCHED_NUMBERS)
        numbers->items[numbers->count++] = (struct watched_number){.guard = guard};
}

static void watch_image(const struct cruller_kernel *general, const struct cruller_surface *surface,
                        struct watched_numbers *numbers)
{
    if (surface->kind != CRULLER_SURFACE_ARG ||
        general->args[surface->arg].image_type != CL_MEM_OBJECT_IMAGE2D)
        return;
    watch(numbers, (struct cruller_guard){.kind = CRULLER_GUARD_IMAGE_CHANNEL_ORDER, .index = surface->arg});
    watch(numbers, (struct cruller_guard){.kind = CRULLER_GUARD_IMAGE_CHANNEL_TYPE, .index = surface->arg});
    if (surface->is_written)
        watch(numbers, (struct cruller_guard){.kind = CRULLER_GUARD_IMAGE_WIDTH, .index = surface->arg});
}

void watch_numbers(const struct cruller_kernel *general, struct watched_numbers *numbers)
{
    for (uint32_t axis = 0; axis < AXES; axis++) {
        watch(numbers, (struct cruller_guard){.kind = CRULLER_GUARD_LOCAL_SIZE, .index = axis});
        watch(numbers, (struct cruller_guard){.kind = CRULLER_GUARD_GROUP_COUNT, .index = axis});
    }
    watch(numbers, (struct cruller_guard){.kind = CRULLER_GUARD_GLOBAL_SIZE, .index = 0});
    watch(numbers, (struct cruller_guard){.kind = CRULLER_GUARD_GLOBAL_SIZE, .index = 1});
    if (program_reads_field(general, CRULLER_FIELD_LOCAL_OFFSET, PROGRAM_ANY_INDEX))
        watch(numbers, (struct cruller_guard){.kind = CRULLER_GUARD_LOCAL_BYTES});

    /* Addresses differ from run to run. */
    for (uint32_t i = 0; i < general->field_count; i++) {
        struct cruller_guard guard;

        if (guard_for_field(general, &general->fields[i], &guard) && guard.kind != CRULLER_GUARD_ADDRESS)
            watch(numbers, guard);
    }
    for (uint32_t i = 0; i < general->surface_count; i++)
        watch_image(general, &general->surfaces[i], numbers);
    for (const struct cruller_sampler *each = general->samplers;
         each < general->samplers + general->sampler_count; each++)
        if (each->is_arg)
            watch(numbers, (struct cruller_guard){.kind = CRULLER_GUARD_SAMPLER_BITS, .index = each->value});
}

static void note_value(struct watched_number *number, uint64_t value)
{
    number->any_bits |= value;
    for (uint32_t i = 0; i < number->value_count; i++)
        if (number->values[i] == value)
            return;
    if (number->value_count < MAX_KNOWN_VALUES)
        number->values[number->value_count++] = value;
    else
        number->keeps_changing = true;
}

static void add(struct launch_facts *facts, struct cruller_guard guard, enum cruller_relation relation,
                uint64_t value)
{
    guard.relation = relation;
    guard.value = value;
    facts->guards[facts->count++] = guard;
    facts->hash =
        hash_mix(facts->hash, (uint64_t)guard.index << 32 | guard.offset << 8 | guard.kind << 2 | relation);
    facts->hash = hash_mix(facts->hash, value);
}

/* The bounds are those that the compiler can use: for a multiplication by a word, and for a sign. */
static void add_alignment_and_bound(struct launch_facts *facts, const struct watched_number *number)
{
    uint64_t alignment = MIN(number->any_bits & -number->any_bits, MOST_ALIGNMENT);

    if (number->guard.kind == CRULLER_GUARD_LOCAL_SIZE ||
        guard_field(&number->guard).size != sizeof(uint32_t))
        return;
    if (alignment >= LEAST_ALIGNMENT)
        add(facts, number->guard, CRULLER_MULTIPLE_OF, alignment);
    if (number->any_bits <= INT32_MAX)
        add(facts, number->guard, CRULLER_AT_MOST, number->any_bits <= UINT16_MAX ? UINT16_MAX : INT32_MAX);
}

/* Rounded down, so that few facts differ by it. */
static uint64_t rough_size(uint64_t size)
{
    return size < LEAST_LARGE_SIZE ? 1 : UINT64_C(1) << log2_floor(size);
}

/* Which width a variant gets is not known yet, so rows count as soon as the narrowest has them. */
static void add_properties(const struct _cl_kernel *kernel, const struct ndrange *range,
                           struct launch_facts *facts)
{
    static const struct cruller_guard of_arguments[] = {{.kind = CRULLER_GUARD_NO_INNER_POINTERS},
                                                        {.kind = CRULLER_GUARD_DISTINCT_BUFFERS},
                                                        {.kind = CRULLER_GUARD_OWN_GROUPS}};

    for (size_t i = 0; i < ARRAY_SIZE(of_arguments); i++)
        if (guard_holds(kernel, range, kernel->description, &of_arguments[i]))
            add(facts, of_arguments[i], CRULLER_EQUALS, 0);
    if (threads_lie_in_rows(range, GEN_NARROWEST_SIMD))
        add(facts, (struct cruller_guard){.kind = CRULLER_GUARD_ROWS}, CRULLER_EQUALS, 0);
}

void gather_facts(const struct _cl_kernel *kernel, const struct ndrange *range,
                  struct watched_numbers *numbers, struct launch_facts *facts)
{
    facts->count = 0;
    facts->hash = 0;
    add_properties(kernel, range, facts);
    for (struct watched_number *number = numbers->items; number < numbers->items + numbers->count; number++) {
        struct cruller_field field = guard_field(&number->guard);
        uint64_t value = kernel_field_number(kernel, range, &field);
        bool is_uneven = number->guard.kind == CRULLER_GUARD_LOCAL_SIZE && range->global[field.index] % value;

        note_value(number, value);
        if (number->keeps_changing)
            add_alignment_and_bound(facts, number);
        else if (!is_uneven)
            add(facts, number->guard, CRULLER_EQUALS, value);
        if (number->keeps_changing && number->guard.kind == CRULLER_GUARD_GLOBAL_SIZE)
            add(facts, number->guard, CRULLER_AT_LEAST, rough_size(value));
    }
}

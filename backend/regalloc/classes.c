#include "backend/regalloc/ranges.h"

struct classes classes_new(struct mir_function *function, struct ranges ranges)
{
    return (struct classes){ranges, arena_array(function->scratch, uint32_t, function->vregs.count),
                            arena_array(function->scratch, struct segment *, function->vregs.count)};
}

uint32_t class_leader(const struct classes *classes, uint32_t vreg)
{
    uint32_t leader = vreg;

    while (classes->parent[leader])
        leader = classes->parent[leader];
    while (vreg != leader) {
        uint32_t parent = classes->parent[vreg];

        classes->parent[vreg] = leader;
        vreg = parent;
    }
    return leader;
}

/* The last segment of `leader` that ends before `other` starts, if any. A class tends to grow at its end, so
 * the bookmark keeps that linear. */
static struct segment *last_before(const struct classes *classes, uint32_t leader, uint32_t other)
{
    uint32_t start = classes->ranges.of[other] ? classes->ranges.of[other]->start : 0;
    struct segment *last = classes->bookmark[leader];

    if (last && last->end > start)
        last = NULL;
    for (struct segment *next = last ? last->next : classes->ranges.of[leader]; next && next->end <= start;
         next = next->next)
        last = classes->bookmark[leader] = next;
    return last;
}

static struct segment *first_after(const struct classes *classes, uint32_t leader, const struct segment *last)
{
    return last ? last->next : classes->ranges.of[leader];
}

/* Segments may overlap if the later one starts as a copy of the other: they hold the same value. */
bool classes_interfere(const struct classes *classes, uint32_t a, uint32_t b)
{
    const struct segment *first = first_after(classes, a, last_before(classes, a, b));
    const struct segment *second = first_after(classes, b, last_before(classes, b, a));

    while (first && second) {
        if (first->start < second->end && second->start < first->end) {
            bool second_is_later = second->start > first->start;
            uint32_t source = second_is_later ? second->copy_of : first->copy_of;

            if (first->is_rewritten || second->is_rewritten ||
                class_leader(classes, source) != (second_is_later ? a : b))
                return true;
        }
        if (first->end < second->end)
            first = first->next;
        else
            second = second->next;
    }
    return false;
}

void classes_merge(struct classes *classes, uint32_t leader, uint32_t other)
{
    uint32_t earlier = last_before(classes, other, leader) ? other : leader, later = leader + other - earlier;
    struct segment *last = last_before(classes, earlier, later);
    struct segment *first = first_after(classes, earlier, last), *second = classes->ranges.of[later];

    classes->parent[other] = leader;
    classes->ranges.of[leader] = classes->ranges.of[earlier];
    classes->ranges.of[other] = NULL;
    classes->bookmark[leader] = last;
    while (first || second) {
        if (!first || (second && second->start < first->start))
            SWAP(first, second);

        struct segment *next = first;
        first = first->next;
        if (last && next->start < last->end) {
            last->end = MAX(last->end, next->end);
        } else {
            *(last ? &last->next : &classes->ranges.of[leader]) = next;
            last = next;
            if (!second)
                return; /* The rest follows it already. */
        }
    }
    if (last)
        last->next = NULL;
}

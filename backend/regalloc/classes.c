#include "backend/regalloc/ranges.h"

struct classes classes_new(struct mir_function *function, struct ranges ranges)
{
    return (struct classes){ranges, arena_array(function->arena, uint32_t, function->vregs.count)};
}

uint32_t class_leader(const struct classes *classes, uint32_t vreg)
{
    uint32_t leader = vreg;

    while (classes->parent[leader])
        leader = classes->parent[leader];
    if (leader != vreg)
        classes->parent[vreg] = leader;
    return leader;
}

/* Segments may overlap if the later one starts as a copy of the other: they hold the same value. */
bool classes_interfere(const struct classes *classes, uint32_t a, uint32_t b)
{
    const struct segment *first = classes->ranges.of[a], *second = classes->ranges.of[b];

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
    struct segment *first = classes->ranges.of[leader], *second = classes->ranges.of[other], *last = NULL;

    classes->parent[other] = leader;
    classes->ranges.of[other] = NULL;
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
        }
    }
    if (last)
        last->next = NULL;
}

/* Union-find over registers. A class keeps the live segments of all its members in one ascending list, so a
 * test of interference and a merge are each one walk along two lists. Bookmarks and skips keep those walks
 * short where a large class meets many small ones. */
#include "backend/regalloc/ranges.h"

enum { SKIP_STRIDE = 32 };

struct classes classes_new(struct mir_function *function, struct ranges ranges)
{
    return (struct classes){.ranges = ranges,
                            .parent = arena_array(function->scratch, uint32_t, function->vregs.count),
                            .bookmark =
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

/* The last segment from `segment` on that ends by `position`; `segment` itself if no later one does. A long
 * walk leaves skips behind for the next. Merging keeps the order of a class, so they stay right. */
static struct segment *last_ending_by(struct segment *segment, uint32_t position)
{
    struct segment *anchor = segment;
    unsigned steps = 0;

    while (segment->next && segment->next->end <= position) {
        bool skips = segment->skip && segment->skip->end <= position;

        segment = skips ? segment->skip : segment->next;
        steps++;
        if (skips || steps == SKIP_STRIDE) {
            anchor->skip = segment;
            anchor = segment;
            steps = 0;
        }
    }
    return segment;
}

/* The last segment of `leader` that ends before `other` starts, if any. A class tends to grow at its end, so
 * the bookmark keeps that linear. */
static struct segment *last_before(const struct classes *classes, uint32_t leader, uint32_t other)
{
    uint32_t start = classes->ranges.of[other] ? classes->ranges.of[other]->start : 0;
    struct segment *last = classes->bookmark[leader];

    if (!last || last->end > start)
        last = classes->ranges.of[leader];
    if (!last || last->end > start)
        return NULL;
    classes->bookmark[leader] = last_ending_by(last, start);
    return classes->bookmark[leader];
}

static struct segment *first_after(const struct classes *classes, uint32_t leader, const struct segment *last)
{
    return last ? last->next : classes->ranges.of[leader];
}

/* Segments may overlap if the later one starts as a copy of the other: they hold the same value. */
bool classes_interfere(const struct classes *classes, uint32_t a, uint32_t b)
{
    struct segment *first = first_after(classes, a, last_before(classes, a, b));
    struct segment *second = first_after(classes, b, last_before(classes, b, a));

    while (first && second) {
        if (first->start < second->end && second->start < first->end) {
            bool second_is_later = second->start > first->start;
            uint32_t source = second_is_later ? second->copy_of : first->copy_of;

            if (first->is_rewritten || second->is_rewritten ||
                class_leader(classes, source) != (second_is_later ? a : b))
                return true;
        }
        if (first->end < second->end)
            first = last_ending_by(first, second->start)->next;
        else
            second = last_ending_by(second, first->start)->next;
    }
    return false;
}

void classes_merge(struct classes *classes, uint32_t leader, uint32_t other)
{
    uint32_t earlier = leader, later = other;

    if (last_before(classes, other, leader))
        SWAP(earlier, later);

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
            next->end = UINT32_MAX; /* It has left the class, so no skip to it may be taken. */
        } else {
            if (last)
                last->next = next;
            else
                classes->ranges.of[leader] = next;
            last = next;
            if (!second)
                return; /* The rest follows it already. */
            last = last_ending_by(last, second->start);
            first = last->next;
        }
    }
    if (last)
        last->next = NULL;
}

/* A set holds at least the values of its step. This finds where it holds no others.
 *
 * Each id takes all of its values, in every combination with the other ids. A sum of sets that depend on
 * different ids therefore has all of its members too, as long as no gap has been filled in; and so has a set
 * that a comparison has cut. A write at such a set reaches every member, provided that the comparisons which
 * have cut it are all that decide whether the write happens. The compiler says how many those are. */
#include "program/footprint.h"

enum { AXES = 3 };

struct exactness {
    bool is_exact;
    uint8_t ids;  /* A bit for each id that it depends on. */
    uint8_t cuts; /* By comparisons. */
};

static struct exactness join(struct exactness a, struct exactness b)
{
    return (struct exactness){a.is_exact && b.is_exact && !(a.ids & b.ids), a.ids | b.ids, a.cuts + b.cuts};
}

static bool are_equal(struct strided_set a, struct strided_set b)
{
    return a.low == b.low && a.high == b.high && a.repeats == b.repeats && a.pitch == b.pitch;
}

static struct exactness exactness_of(const struct cruller_footprint_step *step,
                                     const struct strided_set *sets, struct strided_set set,
                                     const struct exactness *known)
{
    if (step->op == FOOTPRINT_GROUP_ID || step->op == FOOTPRINT_LOCAL_ID)
        return (struct exactness){true,
                                  .ids = 1 << (step->number + (step->op == FOOTPRINT_LOCAL_ID ? AXES : 0))};
    if (set_is_single(set))
        return (struct exactness){.is_exact = true};
    if (!footprint_source_count(step) || set.low < 0 || set_last(set) > INT32_MAX)
        return (struct exactness){0};

    struct strided_set a = sets[step->src[0]];
    struct exactness first = known[step->src[0]];
    if (step->op == FOOTPRINT_EXTEND)
        return are_equal(a, set) ? first : (struct exactness){0};

    struct strided_set b = sets[step->src[1]];
    struct exactness second = known[step->src[1]], both = join(first, second);
    bool is_simple = !a.repeats && set_is_single(b);
    switch (step->op) {
    case FOOTPRINT_ADD:
        both.is_exact &= !a.repeats || !b.repeats;
        return both;
    case FOOTPRINT_MULTIPLY:
        both.is_exact &= is_simple || (!b.repeats && set_is_single(a));
        return both;
    case FOOTPRINT_BELOW:
    case FOOTPRINT_ABOVE:
        /* An unsigned bound may be too great for a set, and has then cut nothing. */
        both.cuts++;
        both.is_exact &= is_simple && (b.low >= 0 || step->flags & FOOTPRINT_SIGNED);
        return both;
    case FOOTPRINT_SUBTRACT:
    case FOOTPRINT_SHIFT_LEFT:
        both.is_exact &= is_simple;
        return both;
    case FOOTPRINT_INTERSECTION:
        second.is_exact &= are_equal(b, set);
        return second;
    default:
        return (struct exactness){0};
    }
}

bool footprint_write_is_certain(const struct cruller_kernel *kernel, const struct strided_set *sets,
                                uint32_t index)
{
    const struct cruller_footprint_step *write = &kernel->footprint[index];
    struct exactness known[FOOTPRINT_MAX_STEPS];

    if (!(write->flags & FOOTPRINT_WRITES) || !(write->flags & FOOTPRINT_CERTAIN))
        return false;
    for (uint32_t i = 0; i < index; i++)
        if (!footprint_is_access(&kernel->footprint[i]))
            known[i] = exactness_of(&kernel->footprint[i], sets, sets[i], known);

    struct exactness place = join(known[write->src[0]], known[write->src[1]]);
    return place.is_exact && place.cuts == write->conditions;
}

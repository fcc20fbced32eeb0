/* Interval arithmetic on the steps of a footprint.
 *
 * A set holds a number that is congruent to each value of its step, in that step's width. So sums and
 * products need no care about wrapping. The other operations first wrap their operands into the signed or the
 * unsigned numbers. */
#include "program/footprint.h"

#include "program/description.h"

enum { AXES = 3 };

unsigned footprint_source_count(const struct cruller_footprint_step *step)
{
    if (step->op < FOOTPRINT_EXTEND)
        return 0;
    if (step->op == FOOTPRINT_EXTEND)
        return 1;
    return step->op == FOOTPRINT_COUNTER || step->op == FOOTPRINT_TEXELS ? 3 : 2;
}

static unsigned bits_of(const struct cruller_footprint_step *step)
{
    return step->flags & FOOTPRINT_WIDE ? 64 : 32;
}

struct cruller_field footprint_field(const struct cruller_footprint_step *step)
{
    return (struct cruller_field){.kind = step->src[0],
                                  .index = step->src[1],
                                  .source_offset = step->src[2],
                                  .size = bits_of(step) / 8};
}

static bool number_is_valid(const struct cruller_kernel *kernel, const struct cruller_footprint_step *step)
{
    struct cruller_field field = footprint_field(step);
    uint32_t number = step->number;

    switch (step->op) {
    case FOOTPRINT_FIELD:
        return field.kind != CRULLER_FIELD_LAUNCH && field_suits_kernel(kernel, &field);
    case FOOTPRINT_GROUP_ID:
    case FOOTPRINT_LOCAL_ID:
        return number < AXES;
    case FOOTPRINT_EXTEND:
        return number >= 1 && number <= 32;
    case FOOTPRINT_BYTES:
        return number < kernel->arg_count && program_arg_is_buffer(&kernel->args[number]);
    case FOOTPRINT_TEXELS:
        return number < kernel->arg_count && kernel->args[number].kind == CRULLER_ARG_IMAGE;
    default:
        return step->op < FOOTPRINT_OP_COUNT;
    }
}

bool footprint_is_valid(const struct cruller_kernel *kernel)
{
    if (kernel->footprint_step_count > FOOTPRINT_MAX_STEPS)
        return false;
    for (uint32_t i = 0; i < kernel->footprint_step_count; i++) {
        const struct cruller_footprint_step *step = &kernel->footprint[i];

        if (!number_is_valid(kernel, step))
            return false;
        for (unsigned j = 0; j < footprint_source_count(step); j++)
            if (step->src[j] >= i || footprint_is_access(&kernel->footprint[step->src[j]]))
                return false;
    }
    return true;
}

/* As the step's kind of number, and without gaps. */
static struct strided_set interval(const struct cruller_footprint_step *step, struct strided_set set)
{
    set = set_wrap(set, bits_of(step), step->flags & FOOTPRINT_SIGNED);
    return set_between(set.low, set_last(set));
}

static struct strided_set shift(const struct cruller_footprint_step *step, struct strided_set value,
                                struct strided_set count)
{
    if (!set_is_single(count))
        return SET_OF_ALL;

    unsigned places = count.low & (bits_of(step) - 1);
    if (step->op == FOOTPRINT_SHIFT_LEFT) {
        int64_t factor = INT64_C(1) << MIN(places, 62);

        return set_product(value, set_between(factor, factor));
    }
    value = interval(step, value);
    return set_is_all(value) ? value : set_between(value.low >> places, value.high >> places);
}

/* Of numbers that are not negative. If their pitch divides the divisor, the remainders have it too. */
static int64_t greatest_remainder(struct strided_set set, struct strided_set divisor)
{
    if (!set.repeats || !set_is_single(divisor) || divisor.low % set.pitch)
        return divisor.high - 1;
    return MIN(divisor.low - set.pitch + set.low % set.pitch + set.high - set.low, divisor.low - 1);
}

/* `dividend` is `a` with its gaps. */
static struct strided_set divide(const struct cruller_footprint_step *step, struct strided_set dividend,
                                 struct strided_set a, struct strided_set b)
{
    if (b.low <= 0)
        return SET_OF_ALL;
    if (step->op == FOOTPRINT_DIVIDE)
        return set_between(MIN(a.low / b.low, a.low / b.high), MAX(a.high / b.low, a.high / b.high));
    if (set_is_single(b) && a.low / b.low == a.high / b.low)
        return set_between(a.low % b.low, a.high % b.low);
    if (a.low < 0)
        return set_between(1 - b.high, b.high - 1);
    return set_between(0, greatest_remainder(dividend, b));
}

static bool is_high_mask(struct strided_set set)
{
    return set_is_single(set) && set.low < 0 && is_pow2(-set.low);
}

/* The operands are signed. */
static struct strided_set combine_bits(enum footprint_op op, struct strided_set a, struct strided_set b)
{
    if (set_is_single(a) && set_is_single(b)) {
        int64_t both = a.low & b.low, one = a.low ^ b.low;
        int64_t result = (op == FOOTPRINT_XOR ? 0 : both) | (op == FOOTPRINT_AND ? 0 : one);

        return set_between(result, result);
    }
    if (op == FOOTPRINT_AND && is_high_mask(b))
        return set_between(a.low & b.low, a.high & b.low);
    if (op == FOOTPRINT_AND && (a.low >= 0 || b.low >= 0))
        return set_between(0, MIN(a.low >= 0 ? a.high : INT64_MAX, b.low >= 0 ? b.high : INT64_MAX));
    if (a.low < 0 || b.low < 0)
        return SET_OF_ALL;
    return set_between(op == FOOTPRINT_OR ? MAX(a.low, b.low) : MAX(a.low - b.high, 0), a.high + b.high);
}

/* It moves away from its start, unless a step could wrap. */
static struct strided_set count(const struct cruller_footprint_step *step, struct strided_set start,
                                struct strided_set stride, struct strided_set bound)
{
    bool tests_next = step->flags & FOOTPRINT_TESTS_NEXT;
    int64_t margin = step->flags & FOOTPRINT_STRICT ? 1 : 0;
    struct strided_set values, with_next;

    stride = set_wrap(stride, bits_of(step), true);
    if (set_is_empty(stride) || set_is_all(stride))
        return stride;
    if (step->flags & FOOTPRINT_COUNTS_DOWN) {
        if (set_last(stride) > 0)
            return SET_OF_ALL;
        values = set_between(MIN(start.low, bound.low + margin + (tests_next ? 0 : stride.low)), start.high);
    } else {
        if (stride.low < 0)
            return SET_OF_ALL;
        values = set_between(start.low,
                             MAX(start.high, bound.high - margin + (tests_next ? 0 : set_last(stride))));
    }
    with_next = set_union(values, set_sum(values, stride));

    struct strided_set wrapped = interval(step, with_next);
    bool may_wrap = wrapped.low != with_next.low || wrapped.high != set_last(with_next);
    return may_wrap ? SET_OF_ALL : values;
}

/* For the steps that order their operands, which are intervals. */
static struct strided_set compare(const struct cruller_footprint_step *step, struct strided_set a,
                                  struct strided_set b)
{
    int64_t margin = step->flags & FOOTPRINT_STRICT ? 1 : 0;

    switch (step->op) {
    case FOOTPRINT_MINIMUM:
        return set_between(MIN(a.low, b.low), MIN(a.high, b.high));
    case FOOTPRINT_MAXIMUM:
        return set_between(MAX(a.low, b.low), MAX(a.high, b.high));
    case FOOTPRINT_BELOW:
        return set_between(a.low, MIN(a.high, b.high - margin));
    case FOOTPRINT_ABOVE:
        return set_between(MAX(a.low, b.low + margin), a.high);
    default:
        return set_between(MAX(a.low, b.low), MIN(a.high, b.high));
    }
}

static struct strided_set evaluate_on_intervals(const struct cruller_footprint_step *step,
                                                const struct strided_set *sets)
{
    struct strided_set first = sets[step->src[0]];
    struct strided_set a = interval(step, first);
    struct strided_set b = interval(step, sets[step->src[step->op == FOOTPRINT_COUNTER ? 2 : 1]]);
    bool narrows = step->op >= FOOTPRINT_INTERSECTION && step->op <= FOOTPRINT_ABOVE;

    if (set_is_empty(b))
        return b;
    if (set_is_all(a) || set_is_all(b))
        return narrows ? first : SET_OF_ALL;

    switch (step->op) {
    case FOOTPRINT_DIVIDE:
    case FOOTPRINT_REMAINDER:
        return divide(step, set_wrap(first, bits_of(step), step->flags & FOOTPRINT_SIGNED), a, b);
    case FOOTPRINT_AND:
    case FOOTPRINT_OR:
    case FOOTPRINT_XOR:
        return combine_bits(step->op, a, b);
    case FOOTPRINT_COUNTER:
        return count(step, a, sets[step->src[1]], b);
    default: {
        struct strided_set result = compare(step, a, b);

        /* Gaps are worth more than a slightly shorter hull. */
        return narrows && set_size(first) < set_size(result) ? first : result;
    }
    }
}

static struct strided_set evaluate_operation(const struct cruller_footprint_step *step,
                                             const struct strided_set *sets)
{
    struct strided_set a = sets[step->src[0]];

    if (step->op == FOOTPRINT_EXTEND)
        return set_wrap(a, step->number, step->flags & FOOTPRINT_SIGNED);

    struct strided_set b = sets[step->src[1]];
    if (step->op == FOOTPRINT_UNION)
        return set_union(a, b);
    if (set_is_empty(a) || set_is_empty(b))
        return SET_OF_NONE;

    switch (step->op) {
    case FOOTPRINT_ADD:
        return set_sum(a, b);
    case FOOTPRINT_SUBTRACT:
        return set_sum(a, set_product(b, set_between(-1, -1)));
    case FOOTPRINT_MULTIPLY:
        return set_product(a, b);
    case FOOTPRINT_SHIFT_LEFT:
    case FOOTPRINT_SHIFT_RIGHT:
        return shift(step, a, b);
    default:
        return evaluate_on_intervals(step, sets);
    }
}

void footprint_evaluate(const struct cruller_kernel *kernel, const uint64_t *fields,
                        const uint32_t local_size[3], const struct group_box *box, struct strided_set *sets)
{
    for (uint32_t i = 0; i < kernel->footprint_step_count; i++) {
        const struct cruller_footprint_step *step = &kernel->footprint[i];

        if (step->op == FOOTPRINT_ANY) {
            sets[i] = SET_OF_ALL;
        } else if (step->op == FOOTPRINT_CONSTANT) {
            sets[i] = set_between(step->number, step->number);
        } else if (step->op == FOOTPRINT_FIELD) {
            int64_t value = sign_extend(*fields++, bits_of(step));

            sets[i] = set_between(value, value);
        } else if (step->op == FOOTPRINT_GROUP_ID) {
            sets[i] = set_between(box->first[step->number], (int64_t)box->end[step->number] - 1);
        } else if (step->op == FOOTPRINT_LOCAL_ID) {
            sets[i] = set_between(0, (int64_t)local_size[step->number] - 1);
        } else if (!footprint_is_access(step)) {
            sets[i] = evaluate_operation(step, sets);
        }
    }
}

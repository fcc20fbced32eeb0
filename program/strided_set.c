/* A set has one pitch. Where two meet, the greater stays and the lesser is filled in: so in
 * `y * width + 2 * x`, the rows stay apart. */
#include "program/strided_set.h"

static int64_t divide_down(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

struct strided_set set_between(int64_t low, int64_t high)
{
    if (low > high)
        return SET_OF_NONE;
    return low < -SET_LIMIT || high > SET_LIMIT ? SET_OF_ALL : (struct strided_set){.low = low, .high = high};
}

static struct strided_set filled(struct strided_set set)
{
    return (struct strided_set){.low = set.low, .high = set_last(set)};
}

static struct strided_set repeated(int64_t low, int64_t high, int64_t repeats, int64_t pitch)
{
    struct strided_set set = {low, high, repeats, pitch};
    struct strided_set hull = set_between(low, set_last(set));

    return set_is_all(hull) || !repeats || high - low + 1 >= pitch ? hull : set;
}

struct strided_set set_sum(struct strided_set a, struct strided_set b)
{
    if (set_is_all(a) || set_is_all(b))
        return SET_OF_ALL;
    if (a.pitch < b.pitch)
        SWAP(a, b);
    if (a.pitch != b.pitch)
        b = filled(b);
    return repeated(a.low + b.low, a.high + b.high, a.repeats + b.repeats, a.pitch);
}

static int64_t magnitude(struct strided_set set)
{
    return MAX(-set.low, set_last(set));
}

static struct strided_set scaled(struct strided_set set, int64_t factor)
{
    if (factor < 0) {
        set =
            (struct strided_set){-set_last(set), set.high - set.low - set_last(set), set.repeats, set.pitch};
        factor = -factor;
    }
    if (!set.repeats)
        return repeated(set.low * factor, set.low * factor, set.high - set.low, factor);
    return repeated(set.low * factor, set.high * factor, set.repeats, set.pitch * factor);
}

struct strided_set set_product(struct strided_set a, struct strided_set b)
{
    int64_t greatest;

    if (set_is_all(a) || set_is_all(b) || __builtin_mul_overflow(magnitude(a), magnitude(b), &greatest) ||
        greatest > SET_LIMIT)
        return SET_OF_ALL;
    if (set_is_single(a))
        return scaled(b, a.low);
    if (set_is_single(b))
        return scaled(a, b.low);

    const int64_t corners[] = {a.low * b.low, a.low * set_last(b), set_last(a) * b.low,
                               set_last(a) * set_last(b)};
    struct strided_set product = set_between(corners[0], corners[0]);
    for (unsigned i = 1; i < ARRAY_SIZE(corners); i++)
        product = set_between(MIN(product.low, corners[i]), MAX(product.high, corners[i]));
    return product;
}

/* Whether both can be seen at the pitch of `a`, which is not the lesser. */
static bool share_pitch(struct strided_set a, struct strided_set b)
{
    return a.repeats && (!b.repeats || a.pitch == b.pitch);
}

struct strided_set set_union(struct strided_set a, struct strided_set b)
{
    if (set_is_empty(a) || set_is_empty(b))
        return set_is_empty(a) ? b : a;
    if (a.pitch < b.pitch)
        SWAP(a, b);
    if (!share_pitch(a, b) || set_is_all(b))
        return set_between(MIN(a.low, b.low), MAX(set_last(a), set_last(b)));

    /* The row of `a` on which `b` starts, by the nearest of their columns. */
    int64_t row = divide_down(b.low + b.high - a.low - a.high + a.pitch, 2 * a.pitch);
    int64_t first_row = MIN(row, 0), last_row = MAX(row + b.repeats, a.repeats);
    int64_t low = MIN(a.low, b.low - row * a.pitch), high = MAX(a.high, b.high - row * a.pitch);
    struct strided_set rows =
        repeated(low + first_row * a.pitch, high + first_row * a.pitch, last_row - first_row, a.pitch);

    return rows.repeats ? rows : set_between(MIN(a.low, b.low), MAX(set_last(a), set_last(b)));
}

struct strided_set set_cut(struct strided_set set, int64_t low, int64_t high)
{
    if (!set.repeats)
        return set_between(MAX(set.low, low), MIN(set.high, high));

    int64_t first = MAX(divide_down(low - set.high + set.pitch - 1, set.pitch), 0);
    int64_t last = MIN(divide_down(high - set.low, set.pitch), set.repeats);
    if (first > last)
        return SET_OF_NONE;
    return repeated(set.low + first * set.pitch, set.high + first * set.pitch, last - first, set.pitch);
}

bool sets_meet(struct strided_set a, struct strided_set b)
{
    if (set_is_empty(a) || set_is_empty(b) || set_last(a) < b.low || set_last(b) < a.low)
        return false;
    if (a.pitch < b.pitch)
        SWAP(a, b);
    if (!a.repeats)
        return true;
    if (!share_pitch(a, b))
        b = filled(b);

    /* They are apart only if the columns of `b` lie in the gaps of `a`. */
    int64_t column = b.low - a.low - divide_down(b.low - a.low, a.pitch) * a.pitch;
    return column <= a.high - a.low || column + b.high - b.low >= a.pitch;
}

bool set_contains(struct strided_set set, struct strided_set part)
{
    if (part.low < set.low || set_last(part) > set_last(set))
        return false;
    return !set.repeats || (share_pitch(set, part) &&
                            (part.low - set.low) % set.pitch + part.high - part.low <= set.high - set.low);
}

struct strided_set set_wrap(struct strided_set set, unsigned bits, bool is_signed)
{
    if (set_is_empty(set))
        return set;
    if (INT64_C(1) << MIN(bits, 62) > SET_LIMIT)
        return is_signed || set.low >= 0 ? set : SET_OF_ALL;

    int64_t period = INT64_C(1) << bits, least = is_signed ? -period / 2 : 0;
    int64_t shift = (set.low - least) & -period;
    if (set_is_all(set) || set_last(set) - shift >= least + period)
        return set_between(least, least + period - 1);
    set.low -= shift;
    set.high -= shift;
    return set;
}

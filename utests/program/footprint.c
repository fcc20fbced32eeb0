/* Each operation on sets, against all of their members. */
#include "program/footprint.h"

#include <stdlib.h>

#include "utests/test.h"

enum { ROUNDS = 4000 };

static int64_t pick(int64_t low, int64_t high)
{
    return low + random() % (high - low + 1);
}

static struct strided_set single(int64_t number)
{
    return set_between(number, number);
}

static struct strided_set random_set(void)
{
    int64_t low = pick(-30, 30);
    struct strided_set rows = set_product(set_between(0, pick(0, 3)), single(5 * pick(-3, 3)));

    return set_sum(set_between(low, low + pick(0, 4)), rows);
}

static bool has(struct strided_set set, int64_t number)
{
    return number >= set.low && number <= set_last(set) &&
           (!set.repeats || (number - set.low) % set.pitch <= set.high - set.low);
}

static void expect_results(struct strided_set a, struct strided_set b, int64_t x, int64_t y)
{
    if (!has(set_sum(a, b), x + y) || !has(set_product(a, b), x * y) || !has(set_union(a, b), x) ||
        !has(set_union(a, b), y) || (x == y && !sets_meet(a, b)) || (set_contains(a, b) && !has(a, y)) ||
        (x >= y && x <= y + 9 && !has(set_cut(a, y, y + 9), x)) || !has(set_wrap(a, 5, false), x & 31))
        ck_abort_msg("%ld and %ld", x, y);
}

TEST(results_hold_those_of_all_members)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct strided_set a = random_set(), b = random_set();

        for (int64_t x = a.low; x <= set_last(a); x++)
            for (int64_t y = b.low; has(a, x) && y <= set_last(b); y++)
                if (has(b, y))
                    expect_results(a, b, x, y);
    }
}

static struct strided_set rectangle(int64_t left, int64_t right, int64_t top, int64_t bottom)
{
    return set_sum(set_between(left, right), set_product(set_between(top, bottom), single(100)));
}

TEST(rectangles_meet_only_where_they_overlap)
{
    ck_assert(!sets_meet(rectangle(0, 49, 0, 9), rectangle(50, 99, 0, 9)));
    ck_assert(sets_meet(rectangle(0, 50, 0, 9), rectangle(50, 99, 9, 12)));
    ck_assert(!sets_meet(rectangle(0, 50, 0, 9), rectangle(50, 99, 10, 12)));
    ck_assert_uint_eq(set_size(set_union(rectangle(9, 18, 4, 7), rectangle(11, 20, 3, 8))), 12 * 6);
}

/* False if there is no result. */
static bool compute(const struct cruller_footprint_step *step, uint32_t a, uint32_t b, uint32_t *result)
{
    bool is_signed = step->flags & FOOTPRINT_SIGNED, is_strict = step->flags & FOOTPRINT_STRICT;
    int64_t x = is_signed ? (int64_t)(int32_t)a : a, y = is_signed ? (int64_t)(int32_t)b : b;
    const uint32_t results[FOOTPRINT_OP_COUNT] = {
        [FOOTPRINT_ADD] = a + b,
        [FOOTPRINT_SUBTRACT] = a - b,
        [FOOTPRINT_MULTIPLY] = a * b,
        [FOOTPRINT_SHIFT_LEFT] = a << b % 32,
        [FOOTPRINT_SHIFT_RIGHT] = x >> b % 32,
        [FOOTPRINT_DIVIDE] = y ? x / y : 0,
        [FOOTPRINT_REMAINDER] = y ? x % y : 0,
        [FOOTPRINT_MINIMUM] = MIN(x, y),
        [FOOTPRINT_MAXIMUM] = MAX(x, y),
        [FOOTPRINT_AND] = a & b,
        [FOOTPRINT_OR] = a | b,
        [FOOTPRINT_XOR] = a ^ b,
    };

    *result = step->op < FOOTPRINT_UNION ? results[step->op] : a;
    if (step->op == FOOTPRINT_BELOW)
        return x + is_strict <= y;
    if (step->op == FOOTPRINT_ABOVE)
        return x - is_strict >= y;
    return step->op != FOOTPRINT_INTERSECTION || a == b;
}

static uint64_t number_near_an_edge(void)
{
    static const int64_t edges[] = {0, 0, 32, -16, INT32_MAX, 1 << 30};

    return edges[random() % ARRAY_SIZE(edges)] + pick(-8, 8);
}

LOOP_TEST(steps_hold_their_values_across_wrapping, FOOTPRINT_ABOVE - FOOTPRINT_ADD + 1)
{
    struct cruller_footprint_step steps[] = {
        {.op = FOOTPRINT_FIELD},
        {.op = FOOTPRINT_FIELD},
        {.op = FOOTPRINT_GROUP_ID, .number = 0},
        {.op = FOOTPRINT_GROUP_ID, .number = 1},
        {.op = FOOTPRINT_FIELD},
        {.op = FOOTPRINT_MULTIPLY, .src = {2, 4}},
        {.op = FOOTPRINT_ADD, .src = {0, 5}},
        {.op = FOOTPRINT_ADD, .src = {1, 3}},
        {.op = FOOTPRINT_ADD + _i, .src = {6, 7}},
    };
    struct cruller_footprint_step *tested = &steps[ARRAY_SIZE(steps) - 1];
    const struct cruller_kernel kernel = {.footprint = steps, .footprint_step_count = ARRAY_SIZE(steps)};

    for (unsigned round = 0; round < ROUNDS; round++) {
        const uint64_t fields[] = {number_near_an_edge(), number_near_an_edge(), pick(1, 4)};
        const struct group_box box = {.end = {pick(1, 9), pick(1, 3), 1}};
        struct strided_set sets[ARRAY_SIZE(steps)];
        uint32_t result;

        tested->flags = random() & (FOOTPRINT_SIGNED | FOOTPRINT_STRICT);
        footprint_evaluate(&kernel, fields, (const uint32_t[]){1, 1, 1}, &box, sets);

        struct strided_set found = set_wrap(sets[ARRAY_SIZE(steps) - 1], 32, false);
        for (uint32_t x = 0; x < box.end[0]; x++)
            for (uint32_t y = 0; y < box.end[1]; y++)
                if (compute(tested, fields[0] + x * fields[2], fields[1] + y, &result) && !has(found, result))
                    ck_abort_msg("%#lx and %#lx, flags %d", fields[0] + x * fields[2], fields[1] + y,
                                 tested->flags);
    }
}

TEST(a_step_may_only_use_earlier_ones)
{
    struct cruller_footprint_step steps[] = {{.op = FOOTPRINT_ANY}, {.op = FOOTPRINT_ADD}};
    const struct cruller_kernel kernel = {.footprint = steps, .footprint_step_count = ARRAY_SIZE(steps)};

    ck_assert(footprint_is_valid(&kernel));
    steps[1].src[1] = 1;
    ck_assert(!footprint_is_valid(&kernel));
    steps[1] = (struct cruller_footprint_step){.op = FOOTPRINT_OP_COUNT};
    ck_assert(!footprint_is_valid(&kernel));
}

#include "runtime/i915/addresses.h"

#include "utests/test.h"

#define GIB (UINT64_C(1) << 30)

/* Those of Cherryview, of Jasper Lake, and of the others. */
static const unsigned address_bits[] = {32, 36, 48};

LOOP_TEST(ranges_are_aligned_apart_and_inside_the_space, ARRAY_SIZE(address_bits))
{
    enum { COUNT = 200 };
    uint64_t end = UINT64_C(1) << address_bits[_i], starts[COUNT], sizes[COUNT];
    struct address_space space;

    address_space_init(&space, end);
    for (unsigned i = 0; i < COUNT; i++) {
        enum bo_zone zone = i % BO_ZONE_COUNT;

        sizes[i] = (uint64_t)GEN_PAGE_BYTES * (1 + i * i % 301);
        starts[i] = address_take(&space, sizes[i], zone);
        ck_assert_uint_ge(starts[i], end > 4 * GIB ? 4 * GIB : GEN_PAGE_BYTES);
        ck_assert_uint_lt(starts[i] + sizes[i], end);
        ck_assert_uint_eq(starts[i] % (UINT64_C(1) << log2_ceil(sizes[i])), 0);
        if (zone == BO_ZONE_CODE)
            ck_assert_uint_le(starts[i] + sizes[i] - space.code.start, 4 * GIB);
        for (unsigned earlier = 0; earlier < i; earlier++)
            ck_assert(starts[i] >= starts[earlier] + sizes[earlier] ||
                      starts[earlier] >= starts[i] + sizes[i]);
    }
    address_space_destroy(&space);
}

TEST(a_space_that_small_ranges_once_filled_has_room_for_a_large_one)
{
    enum { SMALL = 1 << 20, MOST = 4096 };
    static uint64_t starts[MOST];
    struct address_space space;
    unsigned count = 0;

    address_space_init(&space, 4 * GIB);
    while ((starts[count] = address_take(&space, SMALL, BO_ZONE_DATA)))
        count++;
    ck_assert_uint_eq((uint64_t)count * SMALL, space.data.end - space.data.start);

    for (unsigned i = 0; i < count; i++)
        if (starts[i] / SMALL % 2)
            address_return(&space, starts[i], SMALL);
    ck_assert_uint_eq(address_take(&space, 2 * SMALL, BO_ZONE_DATA), 0);
    for (unsigned i = 0; i < count; i++)
        if (starts[i] / SMALL % 2 == 0)
            address_return(&space, starts[i], SMALL);
    ck_assert_uint_ne(address_take(&space, GIB, BO_ZONE_DATA), 0);
    ck_assert_uint_ne(address_take(&space, GIB, BO_ZONE_DATA), 0);
    ck_assert_uint_eq(address_take(&space, GIB, BO_ZONE_DATA), 0);
    ck_assert_uint_eq(address_take(&space, UINT64_C(1) << 60, BO_ZONE_DATA), 0);
    address_space_destroy(&space);
}

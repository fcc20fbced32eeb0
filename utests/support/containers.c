#include "support/bitset.h"
#include "support/map.h"
#include "support/vec.h"
#include "utests/test.h"

TEST(a_vector_keeps_its_items_as_it_grows)
{
    struct arena arena = {0};
    VEC(unsigned) numbers = {0};
    unsigned count = 0;

    vec_foreach (number, &numbers)
        ck_abort_msg("it is empty");
    vec_push(&arena, &numbers, 0);
    while (numbers.count < 10000)
        vec_push(&arena, &numbers, vec_last(&numbers) + 1);
    vec_foreach (number, &numbers)
        count += *number == number - numbers.items;
    ck_assert_uint_eq(count, 10000);
    ck_assert_uint_eq(vec_pop(&numbers), 9999);
    ck_assert_uint_eq(numbers.count, 9999);
    arena_free(&arena);
}

TEST(a_map_finds_the_last_value_of_each_key)
{
    static char keys[2000], values[2];
    struct arena arena = {0};
    struct map map = {0};

    ck_assert_ptr_null(map_get(&map, keys));
    for (size_t i = 0; i < sizeof(keys); i += 2)
        map_set(&arena, &map, &keys[i], &values[0]);
    for (size_t i = 0; i < sizeof(keys); i += 4)
        map_set(&arena, &map, &keys[i], &values[1]);
    ck_assert_uint_eq(map.count, sizeof(keys) / 2);
    for (size_t i = 0; i < sizeof(keys); i += 4) {
        ck_assert_ptr_eq(map_get(&map, &keys[i]), &values[1]);
        ck_assert_ptr_null(map_get(&map, &keys[i + 1]));
        ck_assert_ptr_eq(map_get(&map, &keys[i + 2]), &values[0]);
    }
    arena_free(&arena);
}

TEST(a_bitset_lists_its_members_across_qwords)
{
    static const size_t members[] = {0, 63, 64, 200, 299};
    struct arena arena = {0};
    uint64_t *set = bitset_new(&arena, 300);
    size_t count = 0;

    for (size_t i = 0; i < ARRAY_SIZE(members); i++)
        bitset_add(set, members[i]);
    bitset_add(set, 65);
    bitset_remove(set, 65);
    ck_assert(bitset_has(set, 64) && !bitset_has(set, 65));
    bitset_foreach (bit, set, 300)
        ck_assert_uint_eq(bit, members[count++]);
    ck_assert_uint_eq(count, ARRAY_SIZE(members));
    ck_assert_uint_eq(bitset_next(set, 201, 290), 290);
    arena_free(&arena);
}

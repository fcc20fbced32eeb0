#include "llvm/demangle.h"

#include "utests/test.h"

TEST(base_names)
{
    ck_assert(base_name_is(demangle_base_name("_Z3sinf"), "sin"));
    ck_assert(!base_name_is(demangle_base_name("_Z3sinf"), "sinf"));
    ck_assert(!base_name_is(demangle_base_name("_Z4sinhf"), "sin"));
    ck_assert(base_name_is(demangle_base_name("plain"), "plain"));
    ck_assert(base_name_is(demangle_base_name("_Z99short"), "_Z99short"));
}

TEST(whole_names)
{
    struct arena arena = {0};

    ck_assert_str_eq(demangle(&arena, "_Z3powff"), "pow(float, float)");
    ck_assert_str_eq(demangle(&arena, "f"), "f");
    arena_free(&arena);
}

#include "utests/passes/harness.h"

static void merge(const char *qualifier, const char *statements)
{
    struct text source = {0};

    text_printf(
        &source,
        "kernel void k(global int *%s p, global int *q, local int *l, global uchar *bytes, int i) { %s }",
        qualifier, statements);
    compile(text_string(&source), NULL);
    text_free(&source);
}

TEST(neighbouring_dwords_become_vectors_of_up_to_four)
{
    merge("", "int8 v = vload8(i, p); vstore3(v.s012 + v.s567 + v.s334, i, l);");
    expect_count("load <4 x i32>", 2);
    expect_count("load ", 2);
    expect_count("store <3 x i32>", 1);
}

TEST(indices_need_only_differ_by_a_constant)
{
    merge("", "int j = 2 * i; *l = p[j + 1] * p[j + 2] + p[j];");
    expect_count("load <3 x i32>", 1);
    merge("", "*l = p[2 * i] * p[3 * i + 1];");
    expect_count("load i32", 2);
}

TEST(loads_may_skip_a_dword_but_stores_may_not)
{
    merge("", "int x = p[0], y = p[2]; l[0] = x; l[2] = y;");
    expect_count("load <3 x i32>", 1);
    expect_count("store i32", 2);
}

TEST(bytes_become_a_dword_but_no_unaligned_vector)
{
    merge("", "vstore8(vload8(i, bytes) + (uchar)1, i, bytes);");
    expect_count("load i32", 2);
    expect_count("store i32", 2);
}

TEST(an_update_in_place_merges)
{
    merge("", "p[i] *= 3; p[i + 1] *= 5; p[i + 2] *= 7;");
    expect_count("load <3 x i32>", 1);
    expect_count("store <3 x i32>", 1);
}

TEST(nothing_passes_an_access_that_may_alias)
{
    merge("", "q[0] = p[0]; q[1] = p[1];");
    expect_no_text(" x i32>");
    merge("restrict", "q[0] = p[0]; q[1] = p[1];");
    expect_count("load <2 x i32>", 1);
    expect_count("store <2 x i32>", 1);
}

TEST(a_load_does_not_pass_a_store_to_its_bytes)
{
    merge("", "int x = p[0]; ((global char *)p)[5] = 1; *l = x + p[1];");
    expect_count("load i32", 2);
}

TEST(nor_one_that_merging_has_moved_down)
{
    merge("", "((global char *)p)[7] = 1; int x = p[0]; ((global char *)p)[8] = 2; *l = x + p[1];");
    expect_count("load i32", 2);
}

TEST(barriers_and_volatile_accesses_keep_them_apart)
{
    merge("", "l[0] = i; barrier(CLK_LOCAL_MEM_FENCE); l[1] = i;");
    expect_count("store i32", 2);
    merge("", "volatile local int *v = l; v[0] = i; v[1] = i;");
    expect_count("store volatile i32", 2);
}

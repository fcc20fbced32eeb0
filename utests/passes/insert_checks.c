#include "passes/check/checks.h"
#include "utests/passes/harness.h"

#define PASSES_WITH_CHECKS                                                                             \
    PASSES(describe_sources, strip_attributes, prepare_checks, promote_variables, link_light_builtins, \
           choose_subroutines, inline_calls, insert_checks)

static const struct check_table *table;

static void insert(const char *source)
{
    table = run_passes_on_source(PASSES_WITH_CHECKS, source, CHECK_OPTION " -cl-std=CL3.0")->checks;
    expect_no_text("__gen_check_");
    ck_assert(table);
}

/* Site 0 stands for the start of a kernel. */
static unsigned count_sites(enum check_kind kind)
{
    unsigned count = 0;

    for (uint32_t i = 1; i < table->site_count; i++)
        count += table->sites[i].kind == kind;
    return count;
}

static const struct check_site *only_site(enum check_kind kind)
{
    const struct check_site *site = &table->sites[1];

    ck_assert_uint_eq(count_sites(kind), 1);
    while (site->kind != kind)
        site++;
    return site;
}

static const char *text_of(const struct check_site *site)
{
    return (const char *)&table->sites[table->site_count] + site->text;
}

TEST(an_access_names_its_argument_its_size_and_its_line)
{
    insert("kernel void k(global short *to, global long *from) {\n"
           "    to[3] = from[5];\n"
           "}");

    const struct check_site *read = only_site(CHECK_READ), *write = only_site(CHECK_WRITE);
    ck_assert_uint_eq(read->region, CHECK_ARGUMENT + 1);
    ck_assert_uint_eq(read->size, 8);
    ck_assert_uint_eq(write->region, CHECK_ARGUMENT + 0);
    ck_assert_uint_eq(write->size, 2);
    ck_assert_str_eq(text_of(write), "<source>:2");
    ck_assert_str_eq(strchr(text_of(write), 0) + 1, "to[3] = from[5];");
}

TEST(a_choice_between_buffers_has_no_region)
{
    insert("kernel void k(global int *p, global int *q, int n) { *(n ? p : q) = 1; }");
    ck_assert_uint_eq(only_site(CHECK_WRITE)->region, 0);
    insert("kernel void k(global int *p, global int *q, int n) { *(n ? q + 1 : q) = 1; }");
    ck_assert_uint_eq(only_site(CHECK_WRITE)->region, CHECK_ARGUMENT + 1);
}

TEST(a_variable_is_declared_and_becomes_the_region)
{
    insert("kernel void k(int n) { local float tile[6]; tile[n] = 1; }");

    const struct check_site *variable = only_site(CHECK_DECLARE);
    ck_assert_str_eq(text_of(variable), "tile");
    ck_assert_uint_eq(variable->size, 24);
    ck_assert_uint_eq(only_site(CHECK_WRITE)->region, variable - table->sites);

    insert("constant int primes[] = {2, 3}; kernel void k(global int *p, int n) { *p = primes[n]; }");
    ck_assert_uint_eq(only_site(CHECK_READ)->region, only_site(CHECK_DECLARE_CONSTANT) - table->sites);
}

TEST(only_the_lanes_that_are_taken_count_as_read)
{
    insert("kernel void k(global float2 *to, global float4 *from) { *to = from->yw; }");
    ck_assert_uint_eq(only_site(CHECK_READ)->lanes, 4);
    ck_assert_uint_eq(only_site(CHECK_READ)->used_lanes, 1 << 1 | 1 << 3);
    ck_assert_uint_eq(only_site(CHECK_WRITE)->used_lanes, 3);
}

TEST(a_copy_has_two_sites_in_order)
{
    insert("typedef struct { int a[9]; } big; kernel void k(global big *p) { p[0] = p[1]; }");
    ck_assert_ptr_eq(only_site(CHECK_COPY_FROM) + 1, only_site(CHECK_COPY_TO));
}

TEST(atomics_are_told_from_volatile_accesses)
{
    insert("kernel void k(volatile global int *p) { atomic_add(p, 2); atomic_xchg(p + 1, 3); p[2] = 4; }");
    ck_assert_uint_eq(count_sites(CHECK_UPDATE), 1);
    ck_assert_uint_eq(count_sites(CHECK_EXCHANGE), 1);
    ck_assert_uint_eq(count_sites(CHECK_WRITE), 1);
}

TEST(the_fence_of_a_barrier_is_no_event_of_its_own)
{
    insert("kernel void k() { barrier(CLK_GLOBAL_MEM_FENCE); }");
    ck_assert_uint_eq(count_sites(CHECK_BARRIER), 1);
    ck_assert_uint_eq(count_sites(CHECK_FENCE), 0);
    insert("kernel void k() { mem_fence(CLK_GLOBAL_MEM_FENCE); }");
    ck_assert_uint_eq(count_sites(CHECK_FENCE), 1);
    insert("kernel void k() { sub_group_barrier(CLK_GLOBAL_MEM_FENCE); }");
    ck_assert_uint_eq(count_sites(CHECK_SUB_GROUP_BARRIER), 1);
    ck_assert_uint_eq(count_sites(CHECK_BARRIER), 0);
}

TEST(what_may_be_unset_is_used_by_a_global_store_but_not_by_a_local_one)
{
    insert("kernel void k(global int *p, local int *l) { *p = *l + 1; }");
    ck_assert_uint_eq(count_sites(CHECK_USE), 1);
    insert("kernel void k(global int *p, local int *l) { l[1] = *l + 1; p[1] = *p + 1; }");
    ck_assert_uint_eq(count_sites(CHECK_USE), 0);
}

TEST(no_event_is_posted_without_the_option)
{
    run_passes_on_source(PASSES_WITH_CHECKS, "kernel void k(global int *p) { p[0] = p[1]; }", NULL);
    expect_count("store ", 1);
}

#include "utests/passes/harness.h"

#include <CL/cl.h>

static const struct cruller_kernel *describe(const char *source)
{
    return run_passes_on_source(PASSES(NULL), source, NULL)->program.kernels;
}

TEST(arguments_have_kinds_sizes_and_names)
{
    const struct cruller_kernel *kernel =
        describe("typedef struct { char c; long l; } pair;"
                 "typedef image2d_t picture;"
                 "kernel void k(const global int *restrict in, constant int *table, local double16 *tile,"
                 "              float3 v, pair p, write_only image2d_t out, sampler_t s, picture source) {}");
    const enum cruller_arg_kind kinds[] = {CRULLER_ARG_GLOBAL,  CRULLER_ARG_CONSTANT, CRULLER_ARG_LOCAL,
                                           CRULLER_ARG_VALUE,   CRULLER_ARG_VALUE,    CRULLER_ARG_IMAGE,
                                           CRULLER_ARG_SAMPLER, CRULLER_ARG_IMAGE};

    ck_assert_uint_eq(kernel->arg_count, ARRAY_SIZE(kinds));
    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
        ck_assert_int_eq(kernel->args[i].kind, kinds[i]);
    ck_assert_str_eq(kernel->args[0].name, "in");
    ck_assert_str_eq(kernel->args[0].type_name, "int*");
    ck_assert_uint_eq(kernel->args[0].qualifiers, CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    ck_assert_uint_eq(kernel->args[0].access, CL_KERNEL_ARG_ACCESS_NONE);
    ck_assert_uint_eq(kernel->args[2].alignment, 128);
    ck_assert_uint_eq(kernel->args[3].size, 16);
    ck_assert_uint_eq(kernel->args[4].size, 16);
    ck_assert_uint_eq(kernel->args[5].image_type, CL_MEM_OBJECT_IMAGE2D);
    ck_assert_uint_eq(kernel->args[5].access, CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
}

TEST(attributes_are_reported_as_written)
{
    const struct cruller_kernel *kernel =
        describe("kernel __attribute__((vec_type_hint(uint4), reqd_work_group_size(4, 2, 1))) void k() {}"
                 "kernel __attribute__((vec_type_hint(float))) void hinted() {} kernel void plain() {}");

    ck_assert_str_eq(kernel[0].attributes, "vec_type_hint(uint4) reqd_work_group_size(4,2,1)");
    ck_assert_uint_eq(kernel[0].required_group_size[1], 2);
    ck_assert_str_eq(kernel[1].attributes, "vec_type_hint(float)");
    ck_assert_str_eq(kernel[2].attributes, "");
    ck_assert_uint_eq(kernel[2].required_group_size[0], 0);
}

TEST(groups_may_be_uneven_from_version_2_on)
{
    const char *source = "kernel void k() {}", *uniform = "-cl-std=CL3.0 -cl-uniform-work-group-size";

    ck_assert(!describe(source)->allows_uneven_groups);
    ck_assert(
        run_passes_on_source(PASSES(NULL), source, "-cl-std=CL2.0")->program.kernels->allows_uneven_groups);
    ck_assert(!run_passes_on_source(PASSES(NULL), source, uniform)->program.kernels->allows_uneven_groups);
}

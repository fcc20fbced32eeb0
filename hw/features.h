/* What OpenCL C programs may use: the front end enables these, and the driver reports them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* X(name, major, minor, patch) */
#define GEN_EXTENSIONS(X)                              \
    X(cl_khr_byte_addressable_store, 1, 0, 0)          \
    X(cl_khr_global_int32_base_atomics, 1, 0, 0)       \
    X(cl_khr_global_int32_extended_atomics, 1, 0, 0)   \
    X(cl_khr_local_int32_base_atomics, 1, 0, 0)        \
    X(cl_khr_local_int32_extended_atomics, 1, 0, 0)    \
    X(cl_khr_image2d_from_buffer, 1, 0, 0)             \
    X(cl_khr_3d_image_writes, 1, 0, 0)                 \
    X(cl_khr_depth_images, 1, 0, 0)                    \
    X(cl_khr_extended_bit_ops, 1, 0, 0)                \
    X(cl_khr_fp16, 1, 0, 0)                            \
    X(cl_khr_int64_base_atomics, 1, 0, 0)              \
    X(cl_khr_int64_extended_atomics, 1, 0, 0)          \
    X(cl_khr_integer_dot_product, 2, 0, 0)             \
    X(cl_khr_subgroups, 1, 0, 0)                       \
    X(cl_khr_subgroup_ballot, 1, 0, 0)                 \
    X(cl_khr_subgroup_clustered_reduce, 1, 0, 0)       \
    X(cl_khr_subgroup_extended_types, 1, 0, 0)         \
    X(cl_khr_subgroup_non_uniform_arithmetic, 1, 0, 0) \
    X(cl_khr_subgroup_non_uniform_vote, 1, 0, 0)       \
    X(cl_khr_subgroup_rotate, 1, 0, 0)                 \
    X(cl_khr_subgroup_shuffle, 1, 0, 0)                \
    X(cl_khr_subgroup_shuffle_relative, 1, 0, 0)       \
    X(cl_intel_media_block_io, 1, 0, 0)                \
    X(cl_intel_required_subgroup_size, 1, 0, 0)        \
    X(cl_intel_subgroups, 1, 0, 0)                     \
    X(cl_intel_subgroups_char, 1, 0, 0)                \
    X(cl_intel_subgroups_short, 1, 0, 0)               \
    X(cl_intel_subgroups_long, 1, 0, 0)                \
    X(cl_khr_fp64, 1, 0, 0)

/* Those that concern intermediate languages, and not OpenCL C. */
#define GEN_IL_EXTENSIONS(X)                            \
    X(cl_khr_expect_assume, 1, 0, 0)                    \
    X(cl_khr_il_program, 1, 0, 0)                       \
    X(cl_khr_spir, 1, 0, 0)                             \
    X(cl_khr_spirv_linkonce_odr, 1, 0, 0)               \
    X(cl_khr_spirv_no_integer_wrap_decoration, 1, 0, 0) \
    X(cl_intel_spirv_media_block_io, 1, 0, 0)           \
    X(cl_intel_spirv_subgroups, 1, 0, 0)

/* The optional features of OpenCL C 3.0. X(name) */
#define GEN_C_FEATURES(X)                                 \
    X(__opencl_c_int64)                                   \
    X(__opencl_c_fp64)                                    \
    X(__opencl_c_generic_address_space)                   \
    X(__opencl_c_program_scope_global_variables)          \
    X(__opencl_c_atomic_order_acq_rel)                    \
    X(__opencl_c_atomic_order_seq_cst)                    \
    X(__opencl_c_atomic_scope_device)                     \
    X(__opencl_c_atomic_scope_all_devices)                \
    X(__opencl_c_3d_image_writes)                         \
    X(__opencl_c_read_write_images)                       \
    X(__opencl_c_subgroups)                               \
    X(__opencl_c_work_group_collective_functions)         \
    X(__opencl_c_integer_dot_product_input_4x8bit)        \
    X(__opencl_c_integer_dot_product_input_4x8bit_packed) \
    X(__opencl_c_pipes)                                   \
    X(__opencl_c_device_enqueue)                          \
    X(__opencl_c_images)

/* The versions of OpenCL C. X(major, minor) */
#define GEN_C_VERSIONS(X) X(1, 0) X(1, 1) X(1, 2) X(2, 0) X(3, 0)

/* The compiler reads SPIR-V from 1.0 to this. */
#define GEN_SPIRV_MINOR_VERSION 4
#define GEN_SPIRV_VERSIONS(X) X(1, 0) X(1, 1) X(1, 2) X(1, 3) X(1, 4)

/* `version` is the word of a module's header. */
static inline bool gen_reads_spirv(uint32_t version)
{
    return (version & ~0xff00u) == 0x10000 && (version >> 8 & 0xff) <= GEN_SPIRV_MINOR_VERSION;
}

/* Whether -cl-fp32-correctly-rounded-divide-sqrt is supported. */
#define GEN_SINGLE_ROUNDED_DIVIDE 1

/* CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, which is a macro of OpenCL C too. */
#define GEN_GLOBAL_VARIABLE_BYTES (1 << 20)

/* The device's version, as __OPENCL_VERSION__ gives it. */
#define GEN_OPENCL_VERSION 300

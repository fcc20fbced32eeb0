/* Kernels that lead other drivers to the forms that ours uses: see docs/internals/forms.md. Their results do
 * not matter. Each buffer is 128 KiB of small numbers, and each integer argument is 1. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* Beignet defines these for chips on which it cannot load such a number. */
#ifdef BEIGNET
#undef cl_khr_fp16
#undef cl_khr_fp64
#endif

#if defined(cl_intel_required_subgroup_size) && WIDTH
#define KERNEL __attribute__((intel_reqd_sub_group_size(WIDTH))) kernel void
#else
#define KERNEL kernel void
#endif

#define ID ((int)get_local_id(0))

/* Each value that is kept goes to a row of its own, and each NEXT is a load of its own. */
#define KEEP(value) (out[(row++ & 127) * 64 + ID] = (value))
#define NEXT (in[ID + 64 * (column++ & 127)])

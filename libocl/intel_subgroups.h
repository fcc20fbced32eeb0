/* For programs: the functions of cl_intel_subgroups and its char, short and long extensions, which Clang does
 * not declare by itself. */
#define __DECLARE __attribute__((overloadable, convergent))

#define __SHUFFLES(T)                                   \
    T __DECLARE intel_sub_group_broadcast(T, uint);     \
    T __DECLARE intel_sub_group_shuffle(T, uint);       \
    T __DECLARE intel_sub_group_shuffle_xor(T, uint);   \
    T __DECLARE intel_sub_group_shuffle_up(T, T, uint); \
    T __DECLARE intel_sub_group_shuffle_down(T, T, uint);

#define __COLLECTIVES(T, operation)                            \
    T __DECLARE intel_sub_group_reduce_##operation(T);         \
    T __DECLARE intel_sub_group_scan_inclusive_##operation(T); \
    T __DECLARE intel_sub_group_scan_exclusive_##operation(T);

#define __IMAGE_BLOCK(T, name, width, reader, writer)                                   \
    T##width __DECLARE intel_sub_group_block_read##name##width(reader image2d_t, int2); \
    void __DECLARE intel_sub_group_block_write##name##width(writer image2d_t, int2, T##width);

#ifdef __opencl_c_read_write_images
#define __READ_WRITE_BLOCK(T, name, width) __IMAGE_BLOCK(T, name, width, read_write, read_write)
#else
#define __READ_WRITE_BLOCK(T, name, width)
#endif

#define __BLOCK(T, name, width)                                                    \
    T##width __DECLARE intel_sub_group_block_read##name##width(const global T *);  \
    void __DECLARE intel_sub_group_block_write##name##width(global T *, T##width); \
    __IMAGE_BLOCK(T, name, width, read_only, write_only)                           \
    __READ_WRITE_BLOCK(T, name, width)

/* clang-format off */
#define __VECTORS(T) __SHUFFLES(T) __SHUFFLES(T##2) __SHUFFLES(T##3) __SHUFFLES(T##4) __SHUFFLES(T##8) __SHUFFLES(T##16)
#define __NARROW(T) __VECTORS(T) __COLLECTIVES(T, add) __COLLECTIVES(T, min) __COLLECTIVES(T, max)
#define __BLOCKS(T, name) __BLOCK(T, name, ) __BLOCK(T, name, 2) __BLOCK(T, name, 4) __BLOCK(T, name, 8)

__NARROW(char) __NARROW(uchar) __NARROW(short) __NARROW(ushort)
__VECTORS(int) __VECTORS(uint) __VECTORS(float)
__SHUFFLES(long) __SHUFFLES(ulong)
#ifdef cl_khr_fp64
__SHUFFLES(double)
#endif
__BLOCKS(uint, ) __BLOCKS(uint, _ui) __BLOCKS(ushort, _us) __BLOCKS(uchar, _uc) __BLOCKS(ulong, _ul)
__BLOCK(uchar, _uc, 16) __BLOCK(ushort, _us, 16) __BLOCK(ulong, _ul, 16)

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
    /* clang-format on */

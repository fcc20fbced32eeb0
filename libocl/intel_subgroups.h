/* For programs: the functions of cl_intel_subgroups with its char, short and long extensions, and of
 * cl_intel_media_block_io, which Clang does not declare by itself. */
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

#define __MEDIA_ACCESS(T, name, width, reader, writer)                                                  \
    T##width __DECLARE intel_sub_group_media_block_read##name##width(int2, int, int, reader image2d_t); \
    void __DECLARE intel_sub_group_media_block_write##name##width(int2, int, int, T##width, writer image2d_t);

#ifdef __opencl_c_read_write_images
#define __READ_WRITE_MEDIA(T, name, width) __MEDIA_ACCESS(T, name, width, read_write, read_write)
#define __READ_WRITE_BLOCK(T, name, width) __IMAGE_BLOCK(T, name, width, read_write, read_write)
#else
#define __READ_WRITE_MEDIA(T, name, width)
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
#define __MEDIA(T, name, width) __MEDIA_ACCESS(T, name, width, read_only, write_only) __READ_WRITE_MEDIA(T, name, width)
#define __MEDIAS(T, name) __MEDIA(T, name, ) __MEDIA(T, name, 2) __MEDIA(T, name, 4) __MEDIA(T, name, 8)

__NARROW(char) __NARROW(uchar) __NARROW(short) __NARROW(ushort)
__VECTORS(int) __VECTORS(uint) __VECTORS(float)
__SHUFFLES(long) __SHUFFLES(ulong)
#ifdef cl_khr_fp64
__SHUFFLES(double)
#endif
__BLOCKS(uint, ) __BLOCKS(uint, _ui) __BLOCKS(ushort, _us) __BLOCKS(uchar, _uc) __BLOCKS(ulong, _ul)
__BLOCK(uchar, _uc, 16) __BLOCK(ushort, _us, 16) __BLOCK(ulong, _ul, 16)
__MEDIAS(uchar, _uc) __MEDIAS(ushort, _us) __MEDIAS(uint, _ui) __MEDIA(uchar, _uc, 16) __MEDIA(ushort, _us, 16)

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
    /* clang-format on */

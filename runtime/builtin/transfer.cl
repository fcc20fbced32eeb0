/* Copies and fills of a box in linear or Y-tiled memory, a byte, a dword or four for each work-item.
 * A side is {x, y, row pitch, slice pitch}. In linear memory, x is the offset of the box and y is unused.
 * In tiled memory, the box starts at byte x of row y, and the slice pitch is in rows. */

uint offset_in(uint4 side, uint is_tiled, uint x)
{
    uint y = get_global_id(1), z = get_global_id(2);

    x += side.x;
    if (!is_tiled)
        return x + y * side.z + z * side.w;

    /* A tile is 32 rows, stored as columns of 16 bytes. */
    y += side.y + z * side.w;
#ifdef SWIZZLED
    y ^= x >> 2 & 4; /* In odd columns, each four rows change places with their neighbours. */
#endif
    return (y & ~31u) * side.z + (x & ~15u) * 32 + (y & 31) * 16 + (x & 15);
}

#define TRANSFERS(T, bytes)                                                                              \
    kernel void copy_##bytes(uint2 size, global uchar *to, uint4 to_side, uint to_is_tiled,              \
                             global const uchar *from, uint4 from_side, uint from_is_tiled)              \
    {                                                                                                    \
        uint x = get_global_id(0) * bytes;                                                               \
                                                                                                         \
        if (x < size.x && get_global_id(1) < size.y)                                                     \
            *(global T *)(to + offset_in(to_side, to_is_tiled, x)) =                                     \
                *(global const T *)(from + offset_in(from_side, from_is_tiled, x));                      \
    }                                                                                                    \
                                                                                                         \
    kernel void fill_##bytes(uint2 size, global uchar *to, uint4 side, uint is_tiled, T pattern)         \
    {                                                                                                    \
        uint x = get_global_id(0) * bytes;                                                               \
                                                                                                         \
        if (x < size.x && get_global_id(1) < size.y)                                                     \
            *(global T *)(to + offset_in(side, is_tiled, x)) = pattern;                                  \
    }                                                                                                    \
                                                                                                         \
    /* A fill whose pattern is longer than what a work-item writes. */                                   \
    kernel void repeat_##bytes(uint2 size, global uchar *to, uint4 side, uint is_tiled, ulong16 pattern) \
    {                                                                                                    \
        uint x = get_global_id(0) * bytes;                                                               \
                                                                                                         \
        if (x < size.x && get_global_id(1) < size.y)                                                     \
            *(global T *)(to + offset_in(side, is_tiled, x)) = ((T *)&pattern)[x % 128 / bytes];         \
    }

TRANSFERS(uchar, 1)
TRANSFERS(uint, 4)
TRANSFERS(uint4, 16)

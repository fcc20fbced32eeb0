/* Intel's block reads and writes. Element i of a vector comes from row i of an image, or from the ith run of
 * one element per lane in a buffer. */
#include "type.h"

#if BITS < 64
#define READ_ROW(image, x, y) __gen_media_read(image, x, y, sizeof(T))
#define WRITE_ROW(image, x, y, value) __gen_media_write(image, x, y, sizeof(T), value)
#else
/* A row of ulongs is two rows of uints, side by side, in which neighbouring lanes hold the halves. */
#define SECOND_ROW(x) ((x) + sizeof(uint) * __gen_sub_group_width())

HELPER ulong join_rows(uint first, uint second)
{
    return upsample(intel_sub_group_shuffle_down(first, second, __gen_lane() + 1),
                    intel_sub_group_shuffle_down(first, second, __gen_lane()));
}

HELPER uint split_row(ulong value, uint row)
{
    uint word = row * __gen_sub_group_width() + __gen_lane();

    return sub_group_shuffle(value, word / 2) >> word % 2 * 32;
}

#define READ_ROW(image, x, y)                              \
    join_rows(__gen_media_read(image, x, y, sizeof(uint)), \
              __gen_media_read(image, SECOND_ROW(x), y, sizeof(uint)))
#define WRITE_ROW(image, x, y, value)                                   \
    (__gen_media_write(image, x, y, sizeof(uint), split_row(value, 0)), \
     __gen_media_write(image, SECOND_ROW(x), y, sizeof(uint), split_row(value, 1)))
#endif

/* ELEMENT lets the same loop serve a scalar. */
#define ELEMENTS(value) (sizeof(value) / sizeof(T))
#define ELEMENT(value, i) ((private T *)&value)[i]

/* The lanes should agree on the pointer. Where they do not, programs count on Intel's choice. */
#define IN_BUFFER(buffer, i) \
    ((global T *)__gen_first_lane(buffer) + __gen_lane())[i * __gen_sub_group_width()]

#define BLOCK_READ(V, name, element, ...)                   \
    BUILTIN V intel_sub_group_block_read##name(__VA_ARGS__) \
    {                                                       \
        V value = 0;                                        \
                                                            \
        for (int i = 0; i < ELEMENTS(value); i++)           \
            ELEMENT(value, i) = element;                    \
        return value;                                       \
    }

#define BLOCK_WRITE(V, name, store, ...)                                 \
    BUILTIN void intel_sub_group_block_write##name(__VA_ARGS__, V value) \
    {                                                                    \
        for (int i = 0; i < ELEMENTS(value); i++)                        \
            store;                                                       \
    }

#define IMAGE_BLOCK(V, name, reader, writer)                                              \
    BLOCK_READ(V, name, READ_ROW(image, at.x, at.y + i), reader image2d_t image, int2 at) \
    BLOCK_WRITE(V, name, WRITE_ROW(image, at.x, at.y + i, ELEMENT(value, i)), writer image2d_t image, int2 at)

#define BLOCK(V, name)                                                                \
    BLOCK_READ(V, name, IN_BUFFER(buffer, i), const global T *buffer)                 \
    BLOCK_WRITE(V, name, IN_BUFFER(buffer, i) = ELEMENT(value, i), global T * buffer) \
    IMAGE_BLOCK(V, name, read_only, write_only)                                       \
    IMAGE_BLOCK(V, name, read_write, read_write)

#define BLOCKS(name)             \
    BLOCK(T, name)               \
    BLOCK(VECTOR(T, 2), name##2) \
    BLOCK(VECTOR(T, 4), name##4) \
    BLOCK(VECTOR(T, 8), name##8)

#if BITS == 8
BLOCKS(_uc)
BLOCK(uchar16, _uc16)
#elif BITS == 16
BLOCKS(_us)
BLOCK(ushort16, _us16)
#elif BITS == 32
BLOCKS()
BLOCKS(_ui)
#else
BLOCKS(_ul)
BLOCK(ulong16, _ul16)
#endif

/* Intel's block reads and writes. Element i of a vector comes from row i of an image, or from the ith run of
 * one element per lane in a buffer. A media block has a shape of its own. */
#include "libocl/type.h"

#define ONE_ROW 0, 1, 0

#if BITS < 64
#define READ_ROW(image, x, y) __gen_media_read(image, x, y, sizeof(T), ONE_ROW)
#define WRITE_ROW(image, x, y, value) __gen_media_write(image, x, y, sizeof(T), ONE_ROW, value)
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
    uint dword = row * __gen_sub_group_width() + __gen_lane();

    return sub_group_shuffle(value, dword / 2) >> dword % 2 * 32;
}

#define READ_ROW(image, x, y)                                       \
    join_rows(__gen_media_read(image, x, y, sizeof(uint), ONE_ROW), \
              __gen_media_read(image, SECOND_ROW(x), y, sizeof(uint), ONE_ROW))
#define WRITE_ROW(image, x, y, value)                                            \
    (__gen_media_write(image, x, y, sizeof(uint), ONE_ROW, split_row(value, 0)), \
     __gen_media_write(image, SECOND_ROW(x), y, sizeof(uint), ONE_ROW, split_row(value, 1)))
#endif

/* ELEMENT lets the same loop serve a scalar. */
#define ELEMENTS(value) (sizeof(value) / sizeof(T))
#define ELEMENT(value, i) ((private T *)&value)[i]

/* The lanes should agree on the pointer. Where they do not, programs count on Intel's choice. */
#define IN_BUFFER(buffer, i) \
    ((global T *)__gen_first_lane(buffer) + __gen_lane())[i * __gen_sub_group_width()]

#define BLOCK_READ(V, name, element, ...)         \
    BUILTIN V name(__VA_ARGS__)                   \
    {                                             \
        V value = 0;                              \
                                                  \
        for (int i = 0; i < ELEMENTS(value); i++) \
            ELEMENT(value, i) = element;          \
        return value;                             \
    }

#define BLOCK_WRITE(name, store, ...)             \
    BUILTIN void name(__VA_ARGS__)                \
    {                                             \
        for (int i = 0; i < ELEMENTS(value); i++) \
            store;                                \
    }

#define IMAGE_BLOCK(V, suffix, reader, writer)                                                            \
    BLOCK_READ(V, intel_sub_group_block_read##suffix, READ_ROW(image, at.x, at.y + i),                    \
               reader image2d_t image, int2 at)                                                           \
    BLOCK_WRITE(intel_sub_group_block_write##suffix, WRITE_ROW(image, at.x, at.y + i, ELEMENT(value, i)), \
                writer image2d_t image, int2 at, V value)

#define BLOCK(V, suffix)                                                                            \
    BLOCK_READ(V, intel_sub_group_block_read##suffix, IN_BUFFER(buffer, i), const global T *buffer) \
    BLOCK_WRITE(intel_sub_group_block_write##suffix, IN_BUFFER(buffer, i) = ELEMENT(value, i),      \
                global T * buffer, V value)                                                         \
    IMAGE_BLOCK(V, suffix, read_only, write_only)                                                   \
    IMAGE_BLOCK(V, suffix, read_write, read_write)

#define SHAPE int2 at, int width, int height
#define IN_SHAPE image, at.x, at.y, sizeof(T), width, height, i

#define MEDIA_ACCESS(V, suffix, reader, writer)                                                            \
    BLOCK_READ(V, intel_sub_group_media_block_read##suffix, __gen_media_read(IN_SHAPE), SHAPE,             \
               reader image2d_t image)                                                                     \
    BLOCK_WRITE(intel_sub_group_media_block_write##suffix, __gen_media_write(IN_SHAPE, ELEMENT(value, i)), \
                SHAPE, V value, writer image2d_t image)

#define MEDIA_BLOCK(V, suffix)                     \
    MEDIA_ACCESS(V, suffix, read_only, write_only) \
    MEDIA_ACCESS(V, suffix, read_write, read_write)

#define UP_TO_8(define, suffix)                                                       \
    define(T, suffix) define(VECTOR(T, 2), suffix##2) define(VECTOR(T, 4), suffix##4) \
        define(VECTOR(T, 8), suffix##8)
#define UP_TO_16(define, suffix) UP_TO_8(define, suffix) define(VECTOR(T, 16), suffix##16)

#if BITS == 8
UP_TO_16(BLOCK, _uc)
UP_TO_16(MEDIA_BLOCK, _uc)
#elif BITS == 16
UP_TO_16(BLOCK, _us)
UP_TO_16(MEDIA_BLOCK, _us)
#elif BITS == 32
UP_TO_8(BLOCK, )
UP_TO_8(BLOCK, _ui)
UP_TO_16(MEDIA_BLOCK, _ui)
#else
UP_TO_16(BLOCK, _ul)
#endif

/* The intrinsics: all that the built-in library needs from the hardware. ir/llvm/intrinsics.c maps each name
 * to Gen IR. An `axis` is a literal. An image or sampler comes straight from an argument or a literal. */
#pragma once

#define GEN_PURE __attribute__((overloadable, const))
#define GEN_READS __attribute__((overloadable, pure))
#define GEN_EFFECT __attribute__((overloadable))

/* Work-items. The driver keeps offset plus size within 32 bits on each axis. */
uint GEN_PURE __gen_work_dim(void);
uint GEN_PURE __gen_local_id(uint axis);
uint GEN_PURE __gen_group_id(uint axis);
uint GEN_PURE __gen_global_offset(uint axis);
uint GEN_PURE __gen_global_size(uint axis);
uint GEN_PURE __gen_local_size(uint axis);
uint GEN_PURE __gen_enqueued_local_size(uint axis);
uint GEN_PURE __gen_group_count(uint axis);
uint GEN_PURE __gen_launch_dword(uint index); /* For device-side enqueue; `index` is a literal. */

/* The fence orders global and image memory when `flags` asks for it; local memory is always in order. */
void GEN_EFFECT __gen_fence(uint flags);
void GEN_EFFECT __gen_barrier(void);

/* The low dword of the EU's clock. Nothing is scheduled across it. */
uint GEN_EFFECT __gen_timestamp(void);

/* The math unit, which is only as accurate as the manuals say. */
float GEN_PURE __gen_rcp(float);
float GEN_PURE __gen_sqrt(float);
float GEN_PURE __gen_rsqrt(float);
float GEN_PURE __gen_log2(float);
float GEN_PURE __gen_exp2(float);
float GEN_PURE __gen_sin(float);
float GEN_PURE __gen_cos(float);
float GEN_PURE __gen_pow(float, float);

#define GEN_ROUNDINGS(T)       \
    T GEN_PURE __gen_floor(T); \
    T GEN_PURE __gen_ceil(T);  \
    T GEN_PURE __gen_trunc(T); \
    T GEN_PURE __gen_rint(T);
GEN_ROUNDINGS(half)
GEN_ROUNDINGS(float)

/* saturate clamps to [0, 1], and a NaN to 0. Of two zeros, min and max give either: LLVM folds its own to a
 * certain one, and then drops a program's test for that case. */
#define GEN_REAL_OPS(T)              \
    T GEN_PURE __gen_min(T, T);      \
    T GEN_PURE __gen_max(T, T);      \
    T GEN_PURE __gen_saturate(T);    \
    char GEN_PURE __gen_to_i8(T);    \
    uchar GEN_PURE __gen_to_u8(T);   \
    short GEN_PURE __gen_to_i16(T);  \
    ushort GEN_PURE __gen_to_u16(T); \
    int GEN_PURE __gen_to_i32(T);    \
    uint GEN_PURE __gen_to_u32(T);   \
    long GEN_PURE __gen_to_i64(T);   \
    ulong GEN_PURE __gen_to_u64(T);
/* The conversions round toward zero, saturate, and turn a NaN into 0. */
GEN_REAL_OPS(half)
GEN_REAL_OPS(float)
GEN_REAL_OPS(double)

#define GEN_INTEGER_OPS(S, U)        \
    S GEN_PURE __gen_smul_hi(S, S);  \
    U GEN_PURE __gen_umul_hi(U, U);  \
    S GEN_PURE __gen_sadd_sat(S, S); \
    U GEN_PURE __gen_uadd_sat(U, U); \
    S GEN_PURE __gen_ssub_sat(S, S); \
    U GEN_PURE __gen_usub_sat(U, U); \
    U GEN_PURE __gen_clz(U);         \
    U GEN_PURE __gen_ctz(U);         \
    U GEN_PURE __gen_popcount(U);
/* clz and ctz give the width of the type for 0. */
GEN_INTEGER_OPS(char, uchar)
GEN_INTEGER_OPS(short, ushort)
GEN_INTEGER_OPS(int, uint)
GEN_INTEGER_OPS(long, ulong)

uint GEN_PURE __gen_bit_reverse(uint);

/* Each returns the old value. */
#define GEN_ATOMICS(SPACE, T)                                  \
    T GEN_EFFECT __gen_atomic_add(volatile SPACE T *, T);      \
    T GEN_EFFECT __gen_atomic_sub(volatile SPACE T *, T);      \
    T GEN_EFFECT __gen_atomic_and(volatile SPACE T *, T);      \
    T GEN_EFFECT __gen_atomic_or(volatile SPACE T *, T);       \
    T GEN_EFFECT __gen_atomic_xor(volatile SPACE T *, T);      \
    T GEN_EFFECT __gen_atomic_smin(volatile SPACE T *, T);     \
    T GEN_EFFECT __gen_atomic_smax(volatile SPACE T *, T);     \
    T GEN_EFFECT __gen_atomic_umin(volatile SPACE T *, T);     \
    T GEN_EFFECT __gen_atomic_umax(volatile SPACE T *, T);     \
    T GEN_EFFECT __gen_atomic_exchange(volatile SPACE T *, T); \
    T GEN_EFFECT __gen_atomic_compare_exchange(volatile SPACE T *, T expected, T desired);
GEN_ATOMICS(global, uint)
GEN_ATOMICS(local, uint)
GEN_ATOMICS(generic, uint)
GEN_ATOMICS(global, ulong)

/* Local memory that the passes provide: a dword that is zero when the work-group starts, and a ulong for each
 * of its sub-groups. */
volatile local uint *GEN_PURE __gen_local_lock(void);
local ulong *GEN_PURE __gen_local_scratch(void);

/* The lanes of a hardware thread. The width is a constant to the back end. A ballot has a bit for each active
 * lane whose predicate is not zero. A shuffle takes `lane` modulo the width, and gets garbage from an
 * inactive one. */
uint GEN_PURE __gen_sub_group_width(void);
uint GEN_PURE __gen_lane(void);
uint GEN_PURE __gen_first_local_id(uint axis); /* Lane 0's, even while it is inactive. */
uint GEN_EFFECT __gen_ballot(int predicate);
uint GEN_EFFECT __gen_shuffle(uint value, uint lane);
half GEN_EFFECT __gen_shuffle(half value, uint lane); /* It keeps all bits, and so serves shorts too. */
global void *GEN_PURE __gen_first_lane(const global void *pointer); /* That of the first active lane. */

/* An operation over the dwords of the active lanes: of all, or of those up to each. */
#define GEN_COMBINER(name)                     \
    uint GEN_EFFECT __gen_reduce_##name(uint); \
    uint GEN_EFFECT __gen_scan_##name(uint)
GEN_COMBINER(add);
GEN_COMBINER(and);
GEN_COMBINER(or);
GEN_COMBINER(xor);
GEN_COMBINER(umin);
GEN_COMBINER(umax);
GEN_COMBINER(smin);
GEN_COMBINER(smax);
GEN_COMBINER(fadd);
GEN_COMBINER(fmul);
GEN_COMBINER(fmin);
GEN_COMBINER(fmax);

/* A block of an image, of `width` by `height` elements of 1, 2 or 4 bytes. Its rows, each padded to a power
 * of two, are dealt out to the lanes in turn, and this is turn number `index`. A width of zero is that of the
 * sub-group. x is in bytes, and the first active lane gives x and y. The rest but `value` are literals. */
#define GEN_BLOCK int x, int y, uint element_bytes, uint width, uint height, uint index
#define GEN_BLOCKS(reader, writer)                                 \
    uint GEN_EFFECT __gen_media_read(reader image2d_t, GEN_BLOCK); \
    void GEN_EFFECT __gen_media_write(writer image2d_t, GEN_BLOCK, uint value);
GEN_BLOCKS(read_only, write_only)
GEN_BLOCKS(read_write, read_write)

uint GEN_PURE __gen_sampler_bits(sampler_t);       /* Its CLK_* bits. */
uint GEN_PURE __gen_sampler_is_literal(sampler_t); /* Whether those are known at compile time. */

#define GEN_IMAGE_QUERIES(IMAGE)                   \
    uint GEN_PURE __gen_image_width(IMAGE);        \
    uint GEN_PURE __gen_image_height(IMAGE);       \
    uint GEN_PURE __gen_image_depth(IMAGE);        \
    uint GEN_PURE __gen_image_array_size(IMAGE);   \
    uint GEN_PURE __gen_image_channel_type(IMAGE); \
    uint GEN_PURE __gen_image_channel_order(IMAGE);

/* Texels are four dwords: floats or integers, as the image's format decides. The variadic part of each is the
 * coordinates: one to three, the array layer last. `sample` is the sampler's message of that name at level 0,
 * `fetch` its ld message, `load` the same in order with writes, and `write` a typed surface write. */
#define GEN_IMAGE_SAMPLES(IMAGE, ...) \
    uint4 GEN_PURE __gen_image_sample(read_only IMAGE, sampler_t, __VA_ARGS__);
#define GEN_IMAGE_WRITES(IMAGE, ...) \
    void GEN_EFFECT __gen_image_write(IMAGE, uint r, uint g, uint b, uint a, __VA_ARGS__);

#define GEN_IMAGE(IMAGE, ...)                                       \
    GEN_IMAGE_QUERIES(read_only IMAGE)                              \
    GEN_IMAGE_QUERIES(write_only IMAGE)                             \
    GEN_IMAGE_QUERIES(read_write IMAGE)                             \
    GEN_IMAGE_WRITES(write_only IMAGE, __VA_ARGS__)                 \
    GEN_IMAGE_WRITES(read_write IMAGE, __VA_ARGS__)                 \
    uint4 GEN_PURE __gen_image_fetch(read_only IMAGE, __VA_ARGS__); \
    uint4 GEN_READS __gen_image_load(read_write IMAGE, __VA_ARGS__);

GEN_IMAGE(image1d_t, int)
GEN_IMAGE(image1d_buffer_t, int)
GEN_IMAGE(image1d_array_t, int, int)
GEN_IMAGE(image2d_t, int, int)
GEN_IMAGE(image2d_depth_t, int, int)
GEN_IMAGE(image2d_array_t, int, int, int)
GEN_IMAGE(image2d_array_depth_t, int, int, int)
GEN_IMAGE(image3d_t, int, int, int)
GEN_IMAGE_SAMPLES(image1d_t, float)
GEN_IMAGE_SAMPLES(image1d_array_t, float, float)
GEN_IMAGE_SAMPLES(image2d_t, float, float)
GEN_IMAGE_SAMPLES(image2d_depth_t, float, float)
GEN_IMAGE_SAMPLES(image2d_array_t, float, float, float)
GEN_IMAGE_SAMPLES(image2d_array_depth_t, float, float, float)
GEN_IMAGE_SAMPLES(image3d_t, float, float, float)

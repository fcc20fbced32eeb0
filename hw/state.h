/* The structures in the state heaps. Use gen_set and gen_get. */
#pragma once

#include "hw/field.h"

/* An interface descriptor, in the dynamic heap. A thread gets r0, its own registers, then the
 * cross-thread ones. */
enum {
    GEN_INTERFACE_DWORDS = 8,
    GEN_INTERFACE_ALIGNMENT = 64,
    GEN_KERNEL_ALIGNMENT = 64,
    GEN_INTERFACE_KERNEL = GEN_ADDRESS(0, 47, 6), /* From the instruction base. */
    GEN_INTERFACE_ALTERNATE_FLOAT = GEN_BIT(2, 16),
    GEN_INTERFACE_SINGLE_FLOW = GEN_BIT(2, 18),
    GEN_INTERFACE_KERNEL_SETS_DENORMALS = GEN_BIT(2, 19), /* Otherwise floats are always flushed. */
    GEN_INTERFACE_NO_THREAD_PREEMPTION = GEN_BIT(2, 20),  /* From Gen11. */
    GEN_INTERFACE_SAMPLER_PREFETCH = GEN_FIELD(3, 4, 2),  /* In fours. */
    GEN_INTERFACE_SAMPLERS = GEN_ADDRESS(3, 31, 5),       /* From the dynamic state base. */
    GEN_INTERFACE_SURFACE_PREFETCH = GEN_FIELD(4, 4, 0),
    GEN_INTERFACE_BINDING_TABLE = GEN_ADDRESS(4, 15, 5), /* From the surface state base. */
    GEN_INTERFACE_THREAD_REGISTERS_OFFSET = GEN_FIELD(5, 15, 0),
    GEN_INTERFACE_THREAD_REGISTERS = GEN_FIELD(5, 31, 16),
    GEN_INTERFACE_THREADS = GEN_FIELD(6, 9, 0),
    GEN_INTERFACE_LOCAL_MEMORY = GEN_FIELD(6, 20, 16), /* See gen_local_size_code. */
    GEN_INTERFACE_BARRIER = GEN_BIT(6, 21),
    GEN_INTERFACE_ROUNDING = GEN_FIELD(6, 23, 22), /* enum gen_rounding */
    GEN_INTERFACE_CROSS_THREAD_REGISTERS = GEN_FIELD(7, 7, 0),
};

/* A surface state. A binding table is an array of dwords, each the offset of one from the surface state base.
 * The fields named LAST hold a count less one. */
enum {
    GEN_SURFACE_DWORDS = 16,
    GEN_SURFACE_ALIGNMENT = 64,
    GEN_SURFACE_TILING = GEN_FIELD(0, 13, 12), /* enum gen_tiling */
    GEN_SURFACE_HORIZONTAL_ALIGNMENT = GEN_FIELD(0, 15, 14),
    GEN_SURFACE_VERTICAL_ALIGNMENT = GEN_FIELD(0, 17, 16),
    GEN_SURFACE_FORMAT = GEN_FIELD(0, 27, 18), /* enum gen_format_id */
    GEN_SURFACE_IS_ARRAY = GEN_BIT(0, 28),
    GEN_SURFACE_TYPE = GEN_FIELD(0, 31, 29),       /* enum gen_surface_type */
    GEN_SURFACE_LAYER_PITCH = GEN_FIELD(1, 14, 0), /* In fours of rows; of texels, for a 1D array. */
    GEN_SURFACE_KEEP_ALL_TAPS = GEN_BIT(1, 15),    /* From Gen11: "sample tap discard disable". */
    GEN_SURFACE_MOCS = GEN_FIELD(1, 30, 24),
    GEN_SURFACE_LAST_X = GEN_FIELD(2, 13, 0),
    GEN_SURFACE_LAST_Y = GEN_FIELD(2, 29, 16),
    GEN_SURFACE_LAST_PITCH_BYTE = GEN_FIELD(3, 17, 0), /* Of a row; of an element, for a buffer. */
    GEN_SURFACE_LAST_Z = GEN_FIELD(3, 31, 21),
    GEN_SURFACE_LOG2_SAMPLES = GEN_FIELD(4, 5, 3),
    GEN_SURFACE_LAST_WRITABLE_Z = GEN_FIELD(4, 17, 7),
    GEN_SURFACE_FIRST_LAYER = GEN_FIELD(4, 28, 18),
    GEN_SURFACE_LEVELS = GEN_FIELD(5, 7, 0),   /* Zero without mipmaps. */
    GEN_SURFACE_ORIGIN = GEN_FIELD(5, 31, 21), /* Zero unless the image starts inside a tile. */
    GEN_SURFACE_AUXILIARY_MODE = GEN_FIELD(6, 2, 0),
    GEN_SURFACE_CHROMA_ROW = GEN_FIELD(6, 13, 0),    /* In its place, of a planar format: a multiple of 4. */
    GEN_SURFACE_CHROMA_PLACE = GEN_FIELD(6, 31, 16), /* Zero for one plane of U and V at the left edge. */
    GEN_SURFACE_ADDRESS = GEN_ADDRESS(8, 47, 0),
    GEN_SURFACE_ALIGN_4 = 1, /* For both alignments; zero is reserved. */
};

/* The limits of a surface. */
enum {
    GEN_MAX_SURFACE_SIDE = 1 << 14,
    GEN_MAX_SURFACE_LAYERS = 1 << 11,
    GEN_MAX_SURFACE_PITCH = 1 << 18,
    GEN_LAYER_PITCH_UNIT = 4,
    GEN_MAX_TYPED_ELEMENTS = 1 << 27, /* Of a buffer with a format. */
};

/* What a read gives for red (0) to alpha (3): enum gen_swizzle. */
#define GEN_SURFACE_SWIZZLE(channel) GEN_FIELD(7, 27 - 3 * (channel), 25 - 3 * (channel))

enum { GEN_SWIZZLED_CHANNELS = 4 };

enum gen_swizzle {
    GEN_SWIZZLE_ZERO,
    GEN_SWIZZLE_ONE,
    GEN_SWIZZLE_RED = 4,
    GEN_SWIZZLE_GREEN,
    GEN_SWIZZLE_BLUE,
    GEN_SWIZZLE_ALPHA,
};

enum gen_surface_type {
    GEN_SURFACE_1D,
    GEN_SURFACE_2D,
    GEN_SURFACE_3D,
    GEN_SURFACE_BUFFER = 4,
    GEN_SURFACE_NULL = 7,
};

/* A buffer splits the index of its last element over the three sizes. The elements of a raw buffer are
 * bytes, and their number is a multiple of 4. */
enum { GEN_BUFFER_X_BITS = 7, GEN_BUFFER_Y_BITS = 14 };

static inline void gen_set_buffer_elements(uint32_t *surface, uint64_t count)
{
    gen_set(surface, GEN_SURFACE_LAST_X, (count - 1) & low_mask(GEN_BUFFER_X_BITS));
    gen_set(surface, GEN_SURFACE_LAST_Y, (count - 1) >> GEN_BUFFER_X_BITS);
    gen_set(surface, GEN_SURFACE_LAST_Z, (count - 1) >> (GEN_BUFFER_X_BITS + GEN_BUFFER_Y_BITS));
}

static inline uint64_t gen_buffer_elements(const uint32_t *surface)
{
    return 1 + (gen_get(surface, GEN_SURFACE_LAST_X) & low_mask(GEN_BUFFER_X_BITS)) +
           (gen_get(surface, GEN_SURFACE_LAST_Y) << GEN_BUFFER_X_BITS) +
           (gen_get(surface, GEN_SURFACE_LAST_Z) << (GEN_BUFFER_X_BITS + GEN_BUFFER_Y_BITS));
}

/* A sampler state, in the dynamic heap. A kernel's samplers are an array. */
enum {
    GEN_SAMPLER_DWORDS = 4,
    GEN_SAMPLER_MIN_FILTER = GEN_FIELD(0, 16, 14), /* enum gen_filter, as is the next. */
    GEN_SAMPLER_MAG_FILTER = GEN_FIELD(0, 19, 17),
    GEN_SAMPLER_MIP_FILTER = GEN_FIELD(0, 21, 20),
    GEN_SAMPLER_LOD_PRECLAMP = GEN_FIELD(0, 28, 27),
    GEN_SAMPLER_DISABLED = GEN_BIT(0, 31),
    GEN_SAMPLER_LOD_RANGE = GEN_FIELD(1, 31, 8),
    GEN_SAMPLER_BORDER = GEN_ADDRESS(2, 23, 6),         /* From the dynamic state base. */
    GEN_SAMPLER_UNNORMALIZED = GEN_BIT(3, 10),          /* Only with the two clamping modes. */
    GEN_SAMPLER_ROUND_ADDRESSES = GEN_FIELD(3, 18, 13), /* Intel's driver sets all for linear filtering. */
    GEN_PRECLAMP_OPENGL = 2,
};

/* enum gen_wrap, for u (0), v or r. */
#define GEN_SAMPLER_WRAP(axis) GEN_FIELD(3, 8 - 3 * (axis), 6 - 3 * (axis))

enum gen_filter { GEN_FILTER_NEAREST, GEN_FILTER_LINEAR };
enum gen_wrap { GEN_WRAP_REPEAT, GEN_WRAP_MIRROR, GEN_WRAP_CLAMP, GEN_WRAP_BORDER = 4 };

/* A border colour is red, green, blue and alpha: floats, or integers for an integer format. */
enum { GEN_BORDER_DWORDS = 4, GEN_BORDER_ALIGNMENT = 64 };

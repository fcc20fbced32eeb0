/* What a thread is given in r0 and cr0, and the messages that it sends. Use gen_pack and gen_unpack. */
#pragma once

#include "hw/field.h"

/* Dwords of r0. A message header starts as a copy of r0. */
enum gen_r0 {
    GEN_R0_GROUP_X = 1,
    GEN_R0_BARRIER = 2,
    GEN_R0_SAMPLERS = 3,
    GEN_R0_BINDING_TABLE = 4,
    GEN_R0_SCRATCH = 5,
    GEN_R0_GROUP_Y = 6,
    GEN_R0_GROUP_Z = 7,
};

enum {
    GEN_R0_LOCAL_OFFSET = GEN_FIELD(0, 27, 24), /* On Haswell, of the group's local memory in 4 KiB. */
    GEN_R0_BARRIER_ID = GEN_FIELD(GEN_R0_BARRIER, 27, 24),
    GEN_R0_HAS_LOCAL_MEMORY = GEN_BIT(GEN_R0_BARRIER, 28), /* These two on Gen7. */
    GEN_R0_HAS_BARRIER = GEN_BIT(GEN_R0_BARRIER, 29),
    GEN_R0_SAMPLER_POINTER = GEN_ADDRESS(GEN_R0_SAMPLERS, 31, 5),
    GEN_R0_SCRATCH_SIZE = GEN_FIELD(GEN_R0_SAMPLERS, 3, 0), /* As GEN_VFE_SCRATCH_SIZE. */
    GEN_R0_BINDING_TABLE_POINTER = GEN_ADDRESS(GEN_R0_BINDING_TABLE, 31, 5),
    GEN_R0_SCRATCH_POINTER = GEN_ADDRESS(GEN_R0_SCRATCH, 31, 10), /* From the general state base. */
    GEN_R0_THREAD_SLOT = GEN_FIELD(GEN_R0_SCRATCH, 9, 0),
};

/* Where Haswell's messages take GEN_R0_LOCAL_OFFSET from. */
enum { GEN_SR0_LOCAL_OFFSET = GEN_FIELD(1, 11, 8) };

/* cr0.0. A denormal bit that is set keeps denormals; clear, they are flushed. */
enum {
    GEN_CR0_ALTERNATE_FLOAT = GEN_BIT(0, 0),
    GEN_CR0_SINGLE_FLOW = GEN_BIT(0, 2),
    GEN_CR0_ROUNDING = GEN_FIELD(0, 5, 4), /* enum gen_rounding */
    GEN_CR0_DOUBLE_DENORMALS = GEN_BIT(0, 6),
    GEN_CR0_FLOAT_DENORMALS = GEN_BIT(0, 7),
    GEN_CR0_HALF_DENORMALS = GEN_BIT(0, 10),
};

enum gen_rounding { GEN_ROUND_EVEN, GEN_ROUND_UP, GEN_ROUND_DOWN, GEN_ROUND_ZERO };

/* Shared functions. */
enum gen_sfid {
    GEN_SFID_SAMPLER = 2,
    GEN_SFID_GATEWAY = 3,
    GEN_SFID_SAMPLER_CACHE = 4, /* This and the next stand in for port 1: see hw/isa/spelling.h. */
    GEN_SFID_RENDER = 5,        /* It also takes port 0's fence, which then orders typed messages. */
    GEN_SFID_SPAWNER = 7,
    GEN_SFID_CONSTANT = 9, /* Takes the oword block and dword scattered reads of port 0. */
    GEN_SFID_DATA0 = 10,
    GEN_SFID_DATA1 = 12,
};

/* Every descriptor. Lengths count registers; the header is part of the message length. */
enum {
    GEN_DESC_MESSAGE_LENGTH = GEN_FIELD(0, 28, 25),
    GEN_DESC_RESPONSE_LENGTH = GEN_FIELD(0, 24, 20),
    GEN_DESC_HEADER = GEN_BIT(0, 19),
    GEN_DESC_SURFACE = GEN_FIELD(0, 7, 0),   /* Data ports and sampler: the binding-table index. */
    GEN_EX_DESC_LENGTH = GEN_FIELD(0, 9, 6), /* In the extended descriptor: the second payload. */
};

enum gen_surface_index {
    GEN_BINDING_TABLE_ENTRIES = 240,
    GEN_SURFACE_STATELESS_INCOHERENT = 253,
    GEN_SURFACE_LOCAL = 254,
    GEN_SURFACE_STATELESS = 255, /* A64 messages, and 32-bit offsets from the general state base. */
};

/* The data ports. A payload is the header, if any, then the addresses of all lanes, then the data: all
 * lanes of the first channel, all of the second, and so on. A lane's data is a dword unless said otherwise.
 */
enum { GEN_DATA_TYPE = GEN_FIELD(0, 18, 14) };

enum gen_data0_type {
    GEN_DATA0_BLOCK_READ = 0,           /* The offset counts owords. */
    GEN_DATA0_UNALIGNED_BLOCK_READ = 1, /* The offset counts bytes, and is a multiple of 4. */
    GEN_DATA0_DWORD_READ = 3,
    GEN_DATA0_BYTE_READ = 4,
    GEN_DATA0_FENCE = 7,
    GEN_DATA0_BLOCK_WRITE = 8,
    GEN_DATA0_DWORD_WRITE = 11,
    GEN_DATA0_BYTE_WRITE = 12,
};

enum gen_data1_type {
    GEN_DATA1_UNTYPED_READ = 1,
    GEN_DATA1_ATOMIC = 2,
    GEN_DATA1_MEDIA_BLOCK_READ = 4,
    GEN_DATA1_TYPED_READ = 5,
    GEN_DATA1_UNTYPED_WRITE = 9,
    GEN_DATA1_MEDIA_BLOCK_WRITE = 10,
    GEN_DATA1_TYPED_WRITE = 13,
    GEN_DATA1_A64_SCATTERED_READ = 16,
    GEN_DATA1_A64_UNTYPED_READ = 17,
    GEN_DATA1_A64_ATOMIC = 18,
    GEN_DATA1_A64_BLOCK_READ = 20,
    GEN_DATA1_A64_BLOCK_WRITE = 21,
    GEN_DATA1_A64_UNTYPED_WRITE = 25,
    GEN_DATA1_A64_SCATTERED_WRITE = 26,
    GEN_DATA1_FLOAT_ATOMIC = 27,
    GEN_DATA1_A64_FLOAT_ATOMIC = 29,
};

/* Untyped messages move up to four dwords at each dword-aligned address. Typed ones move the texels of
 * eight lanes; their addresses are u, v, r and level, of which the last ones may be left out. */
enum {
    GEN_CHANNELS_OFF = GEN_FIELD(0, 11, 8),     /* A set bit leaves a channel out. */
    GEN_UNTYPED_SIMD = GEN_FIELD(0, 13, 12),    /* enum gen_untyped_simd */
    GEN_TYPED_SLOTS = GEN_FIELD(0, 13, 12),     /* enum gen_typed_slots */
    GEN_HEADER_LANE_MASK = GEN_FIELD(7, 15, 0), /* With a header, only these lanes take part. */
    GEN_HEADER_ABOVE_LANE_MASK = GEN_FIELD(7, 31, 16),
};

enum gen_untyped_simd { GEN_UNTYPED_SIMD16 = 1, GEN_UNTYPED_SIMD8 = 2 };
enum gen_typed_slots { GEN_TYPED_LOW_SLOTS = 1, GEN_TYPED_HIGH_SLOTS = 2 };

/* Scattered messages move a run of elements at each address. A run of bytes needs no alignment, and
 * shares one dword of data (a qword, for eight bytes). */
enum {
    GEN_SCATTERED_SIMD16 = GEN_BIT(0, 8),
    GEN_SCATTERED_LOG2_COUNT = GEN_FIELD(0, 11, 10), /* In the A64 form too. */
    GEN_A64_SCATTERED_ELEMENT = GEN_FIELD(0, 9, 8),  /* enum gen_a64_element */
    GEN_A64_SCATTERED_SIMD16 = GEN_BIT(0, 12),
};

enum gen_a64_element { GEN_A64_BYTES, GEN_A64_DWORDS, GEN_A64_QWORDS };

/* Block messages move consecutive owords of 16 bytes. They need a header, which holds the address. */
enum {
    GEN_OWORD_BYTES = 16,
    GEN_MAX_BLOCK_BYTES = 8 * GEN_OWORD_BYTES,
    GEN_BLOCK_SIZE = GEN_FIELD(0, 10, 8),      /* enum gen_block_size */
    GEN_A64_BLOCK_KIND = GEN_FIELD(0, 12, 11), /* enum gen_a64_block_kind */
    GEN_HEADER_OFFSET = GEN_FIELD(2, 31, 0),
    GEN_HEADER_A64_ADDRESS = GEN_FIELD(0, 63, 0),
};

enum gen_block_size { GEN_BLOCK_1_LOW, GEN_BLOCK_1_HIGH, GEN_BLOCK_2, GEN_BLOCK_4, GEN_BLOCK_8 };

static inline enum gen_block_size gen_block_size_of(unsigned bytes)
{
    unsigned owords = bytes / GEN_OWORD_BYTES;

    return owords == 1 ? GEN_BLOCK_1_LOW : GEN_BLOCK_1_HIGH + log2_floor(owords);
}

enum gen_a64_block_kind { GEN_A64_BLOCK_ALIGNED, GEN_A64_BLOCK_UNALIGNED, GEN_A64_BLOCK_HWORDS = 3 };

/* Scratch block messages, on port 0, move whole registers. The header is r0. */
enum {
    GEN_SCRATCH_MESSAGE = GEN_BIT(0, 18),
    GEN_SCRATCH_WRITE = GEN_BIT(0, 17),
    GEN_SCRATCH_DWORD_MASK = GEN_BIT(0, 16), /* The execution mask picks dwords rather than owords. */
    GEN_SCRATCH_LOG2_REGISTERS = GEN_FIELD(0, 13, 12),
    GEN_SCRATCH_OFFSET = GEN_FIELD(0, 11, 0), /* In registers. */
};

/* Media block messages move a rectangle of an image's bytes, which the header describes. */
enum {
    GEN_MEDIA_X = GEN_FIELD(0, 31, 0), /* In bytes. */
    GEN_MEDIA_Y = GEN_FIELD(1, 31, 0),
    GEN_MEDIA_LAST_COLUMN = GEN_FIELD(2, 5, 0),
    GEN_MEDIA_LAST_ROW = GEN_FIELD(2, 21, 16),
};

/* Atomics. A64 integer ones are SIMD8 only. */
enum {
    GEN_ATOMIC_OP = GEN_FIELD(0, 11, 8), /* enum gen_atomic or enum gen_float_atomic */
    GEN_ATOMIC_SIMD8 = GEN_BIT(0, 12),
    GEN_A64_ATOMIC_QWORD = GEN_BIT(0, 12),
    GEN_ATOMIC_RETURNS = GEN_BIT(0, 13),
};

enum gen_atomic {
    GEN_ATOMIC_AND = 1,
    GEN_ATOMIC_OR,
    GEN_ATOMIC_XOR,
    GEN_ATOMIC_MOV,
    GEN_ATOMIC_INC,
    GEN_ATOMIC_DEC,
    GEN_ATOMIC_ADD,
    GEN_ATOMIC_SUB,
    GEN_ATOMIC_REVSUB,
    GEN_ATOMIC_IMAX,
    GEN_ATOMIC_IMIN,
    GEN_ATOMIC_UMAX,
    GEN_ATOMIC_UMIN,
    GEN_ATOMIC_CMPWR,  /* The value to compare with comes first, then the one to write. */
    GEN_ATOMIC_PREDEC, /* Returns the new value. */
};

enum gen_float_atomic { GEN_ATOMIC_FMAX = 1, GEN_ATOMIC_FMIN, GEN_ATOMIC_FCMPWR };

static inline unsigned gen_atomic_operands(enum gen_atomic op)
{
    if (op == GEN_ATOMIC_INC || op == GEN_ATOMIC_DEC || op == GEN_ATOMIC_PREDEC)
        return 0;
    return op == GEN_ATOMIC_CMPWR ? 2 : 1;
}

/* A fence has a header. With commit, it answers with one register once earlier writes are visible. */
enum {
    GEN_FENCE_COMMIT = GEN_BIT(0, 13),
    GEN_FENCE_FLUSH_DATA = GEN_BIT(0, 12),
    GEN_FENCE_INVALIDATE = GEN_BIT(0, 8), /* The read-only cache of Gen11. */
};

/* The sampler. Parameters left off the end of a message are zero. It answers with four channels. */
enum {
    GEN_SAMPLER_INDEX = GEN_FIELD(0, 11, 8),
    GEN_SAMPLERS_PER_TABLE = 16,
    GEN_SAMPLER_TYPE = GEN_FIELD(0, 16, 12), /* enum gen_sampler_type */
    GEN_SAMPLER_SIMD = GEN_FIELD(0, 18, 17), /* enum gen_sampler_simd */
    GEN_SAMPLER_HALF_PARAMETERS = GEN_BIT(0, 29),
    GEN_SAMPLER_HALF_RESULTS = GEN_BIT(0, 30),
    GEN_HEADER_TEXEL_OFFSETS = GEN_FIELD(2, 11, 0), /* Signed nibbles: r, v, u from the lowest. */
    GEN_HEADER_CHANNELS_OFF = GEN_FIELD(2, 15, 12),
    GEN_HEADER_GATHERED_CHANNEL = GEN_FIELD(2, 17, 16),
    GEN_HEADER_SAMPLER_MODES = GEN_FIELD(2, 31, 18), /* For graphics and media. r0 has the barrier here. */
    GEN_HEADER_BINDLESS_SAMPLER = GEN_BIT(3, 0),     /* Since Gen11. r0 has the scratch size here. */
};

enum gen_sampler_type {
    GEN_SAMPLE = 0,              /* u, v, r */
    GEN_SAMPLE_L = 2,            /* level, u, v, r */
    GEN_SAMPLE_LD = 7,           /* Integers: u, v, level, r */
    GEN_SAMPLE_GATHER4 = 8,      /* u, v, r */
    GEN_SAMPLE_RESINFO = 10,     /* level */
    GEN_SAMPLE_LZ = 24,          /* u, v, r */
    GEN_SAMPLE_LD_LZ = 26,       /* Integers: u, v, r */
    GEN_SAMPLE_CACHE_FLUSH = 31, /* A header alone, as SIMD32. It answers with one register. */
};

enum gen_sampler_simd { GEN_SAMPLER_SIMD4X2, GEN_SAMPLER_SIMD8, GEN_SAMPLER_SIMD16, GEN_SAMPLER_SIMD32 };

/* The gateway and the thread spawner take one register, and no header bit. */
enum { GEN_GATEWAY_FUNCTION = GEN_FIELD(0, 2, 0), GEN_GATEWAY_BARRIER = 4 };
enum { GEN_SPAWNER_FUNCTION = GEN_FIELD(0, 4, 0), GEN_SPAWNER_END_THREAD = 0x10 };

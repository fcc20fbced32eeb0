/* The commands of a batch, and the registers that they reach. Use gen_set and gen_get. */
#pragma once

#include "hw/field.h"

/* clang-format off */
/*    name                             first dword  dwords */
#define GEN_COMMANDS(X)                                  \
    X(MI_NOOP,                         0x00000000, 1)    \
    X(MI_ARB_CHECK,                    0x02800000, 1)    \
    X(MI_BATCH_BUFFER_END,             0x05000000, 1)    \
    X(MI_MATH,                         0x0d000000, 2)    \
    X(MI_STORE_DATA_IMM,               0x10000000, 4)    \
    X(MI_LOAD_REGISTER_IMM,            0x11000000, 3)    \
    X(MI_STORE_REGISTER_MEM,           0x12000000, 4)    \
    X(MI_LOAD_REGISTER_MEM,            0x14800000, 4)    \
    X(MI_LOAD_REGISTER_REG,            0x15000000, 3)    \
    X(MI_BATCH_BUFFER_START,           0x18800000, 3)    \
    X(STATE_BASE_ADDRESS,              0x61010000, 19)   \
    X(STATE_SIP,                       0x61020000, 3)    \
    X(GPGPU_CSR_BASE_ADDRESS,          0x61040000, 3)    \
    X(PIPELINE_SELECT,                 0x69040000, 1)    \
    X(MEDIA_VFE_STATE,                 0x70000000, 9)    \
    X(MEDIA_CURBE_LOAD,                0x70010000, 4)    \
    X(MEDIA_INTERFACE_DESCRIPTOR_LOAD, 0x70020000, 4)    \
    X(MEDIA_STATE_FLUSH,               0x70040000, 2)    \
    X(GPGPU_WALKER,                    0x71050000, 15)   \
    X(BINDING_TABLE_POOL_ALLOC,        0x79190000, 4)    \
    X(3DSTATE_CC_STATE_POINTERS,       0x780e0000, 2)    \
    X(PIPE_CONTROL,                    0x7a000000, 6)
/* clang-format on */

#define GEN_FIRST_DWORD(opcode, dwords) ((opcode) | ((dwords) > 1 ? (dwords) - 2 : 0))

/* GEN_PIPE_CONTROL is the first dword, length included; GEN_PIPE_CONTROL_DWORDS is the size. */
enum {
#define X(name, opcode, dwords) GEN_##name = GEN_FIRST_DWORD(opcode, dwords), GEN_##name##_DWORDS = (dwords),
    GEN_COMMANDS(X)
#undef X
};

enum {
    GEN_ADDRESS_BITS = 48,
    GEN_PAGE_BYTES = 4096,
    GEN_COMMAND_CLASS = GEN_FIELD(0, 31, 29), /* Zero for the MI_ commands. */
    GEN_MI_OPCODE = GEN_ADDRESS(0, 31, 23),
    GEN_PIPELINE_OPCODE = GEN_ADDRESS(0, 31, 16),
    GEN_COMMAND_LENGTH = GEN_FIELD(0, 7, 0), /* The dwords less two, unless there is only one. */
};

static inline uint32_t gen_command_opcode(uint32_t first_dword)
{
    return gen_unpack(gen_unpack(GEN_COMMAND_CLASS, first_dword) ? GEN_PIPELINE_OPCODE : GEN_MI_OPCODE,
                      first_dword);
}

/* The MI_ commands below the first that takes operands have no length, nor has PIPELINE_SELECT's kind. */
static inline unsigned gen_command_dwords(uint32_t first_dword)
{
    enum { FIRST_LONG_COMMAND = 0x08000000, KIND = GEN_ADDRESS(0, 31, 27) };

    if (first_dword < FIRST_LONG_COMMAND ||
        gen_unpack(KIND, first_dword) == gen_unpack(KIND, GEN_PIPELINE_SELECT))
        return 1;
    return gen_unpack(GEN_COMMAND_LENGTH, first_dword) + 2;
}

/* MI_LOAD_REGISTER_IMM, which may repeat its pair, MI_LOAD_REGISTER_MEM and MI_STORE_REGISTER_MEM. */
enum {
    GEN_MI_REGISTER = GEN_ADDRESS(1, 22, 2),
    GEN_MI_REGISTER_VALUE = GEN_FIELD(2, 31, 0),
    GEN_MI_REGISTER_MEMORY = GEN_ADDRESS(2, 47, 2),
    GEN_MI_GLOBAL_GTT = GEN_BIT(0, 22), /* Also of MI_STORE_DATA_IMM. Only the kernel may set it. */
};

/* MI_LOAD_REGISTER_REG, whose source is GEN_MI_REGISTER. */
enum { GEN_MI_TARGET_REGISTER = GEN_ADDRESS(2, 22, 2) };

/* Each further dword of MI_MATH is an operation. Operands below GEN_GPR_COUNT are the general registers. */
enum {
    GEN_ALU_OPERATION = GEN_FIELD(0, 31, 20), /* enum gen_alu_operation */
    GEN_ALU_TARGET = GEN_FIELD(0, 19, 10),
    GEN_ALU_SOURCE = GEN_FIELD(0, 9, 0),
    GEN_ALU_A = 0x20,
    GEN_ALU_B = 0x21,
    GEN_ALU_RESULT = 0x31,
};

enum gen_alu_operation {
    GEN_ALU_LOAD = 0x80,
    GEN_ALU_ADD = 0x100,
    GEN_ALU_SUB,
    GEN_ALU_AND,
    GEN_ALU_OR,
    GEN_ALU_STORE = 0x180,
};

/* MI_STORE_DATA_IMM. Storing a qword adds a dword to the command. */
enum {
    GEN_STORE_QWORD = GEN_BIT(0, 21),
    GEN_STORE_QWORD_FLAG = 1 << (GEN_STORE_QWORD & 0xff), /* The same as a mask. */
    GEN_STORE_ADDRESS = GEN_ADDRESS(1, 47, 2),
    GEN_STORE_VALUE = GEN_FIELD(3, 31, 0),
    GEN_STORE_QWORD_VALUE = GEN_FIELD(3, 63, 0),
};

/* MI_BATCH_BUFFER_START */
enum {
    GEN_BATCH_PPGTT = GEN_BIT(0, 8),
    GEN_BATCH_SECOND_LEVEL = GEN_BIT(0, 22), /* A call rather than a jump. */
    GEN_BATCH_ADDRESS = GEN_ADDRESS(1, 47, 2),
};

/* PIPELINE_SELECT. A bit of the low byte changes only if its bit in the mask is set. */
enum {
    GEN_SELECT_PIPELINE = GEN_FIELD(0, 1, 0),
    GEN_SELECT_MEDIA_CLOCK_GATE = GEN_BIT(0, 4),
    GEN_SELECT_MASK = GEN_FIELD(0, 15, 8),
    GEN_PIPELINE_GPGPU = 2,
};

/* 3DSTATE_CC_STATE_POINTERS */
enum { GEN_COLOUR_STATE_VALID = GEN_BIT(1, 0) };

/* STATE_BASE_ADDRESS. A base or a size changes only if its modify bit is set. */
enum gen_heap {
    GEN_HEAP_GENERAL,
    GEN_HEAP_SURFACE, /* Has no size. */
    GEN_HEAP_DYNAMIC,
    GEN_HEAP_INDIRECT,
    GEN_HEAP_INSTRUCTION,
    GEN_HEAP_COUNT,
};

#define GEN_BASE_DWORD(heap) ((heap) == GEN_HEAP_GENERAL ? 1 : 2 + 2 * (heap))
#define GEN_BASE_MODIFY(heap) GEN_BIT(GEN_BASE_DWORD(heap), 0)
#define GEN_BASE_MOCS(heap) GEN_FIELD(GEN_BASE_DWORD(heap), 10, 4)
#define GEN_BASE_ADDRESS(heap) GEN_ADDRESS(GEN_BASE_DWORD(heap), 47, 12)
#define GEN_BASE_SIZE_DWORD(heap) ((heap) == GEN_HEAP_GENERAL ? 12 : 11 + (heap))
#define GEN_BASE_SIZE_MODIFY(heap) GEN_BIT(GEN_BASE_SIZE_DWORD(heap), 0)
#define GEN_BASE_SIZE(heap) GEN_ADDRESS(GEN_BASE_SIZE_DWORD(heap), 31, 12)
enum {
    GEN_BASE_STATELESS_MOCS = GEN_FIELD(3, 22, 16),
    GEN_BASE_BINDLESS_MODIFY = GEN_BIT(16, 0), /* These are from Gen9. */
    GEN_BASE_BINDLESS_MOCS = GEN_FIELD(16, 10, 4),
    GEN_BASE_BINDLESS_ADDRESS = GEN_ADDRESS(16, 47, 12),
    GEN_BASE_BINDLESS_SIZE = GEN_FIELD(18, 31, 12), /* The index of the last surface state. */
    GEN_BASE_SAMPLERS_MODIFY = GEN_BIT(19, 0),      /* These are from Gen11, for bindless samplers. */
    GEN_BASE_SAMPLERS_MOCS = GEN_FIELD(19, 10, 4),
};

/* 3DSTATE_BINDING_TABLE_POOL_ALLOC, with which Mesa keeps binding tables apart from surface states. */
enum {
    GEN_POOL_ENABLED = GEN_BIT(1, 11),
    GEN_POOL_ADDRESS = GEN_ADDRESS(1, 47, 12),
    GEN_POOL_SIZE = GEN_ADDRESS(3, 31, 12),
};

/* MEDIA_VFE_STATE */
enum {
    GEN_VFE_SCRATCH_SIZE = GEN_FIELD(1, 3, 0), /* A thread has GEN_MIN_SCRATCH_BYTES << this. */
    GEN_VFE_STACK_SIZE = GEN_FIELD(1, 7, 4),
    GEN_VFE_SCRATCH_POINTER = GEN_ADDRESS(1, 47, 10), /* From the general state base. */
    GEN_VFE_URB_ENTRIES = GEN_FIELD(3, 15, 8),
    GEN_VFE_LAST_THREAD = GEN_FIELD(3, 31, 16),
    GEN_VFE_CURBE_SIZE = GEN_FIELD(5, 15, 0),      /* In registers. */
    GEN_VFE_URB_ENTRY_SIZE = GEN_FIELD(5, 31, 16), /* In registers. */
    GEN_MIN_SCRATCH_BYTES = 1 << 10,
    GEN_MAX_SCRATCH_BYTES = 2 << 20,
};

/* MEDIA_CURBE_LOAD and MEDIA_INTERFACE_DESCRIPTOR_LOAD */
enum {
    GEN_LOAD_BYTES = GEN_FIELD(2, 16, 0),
    GEN_LOAD_OFFSET = GEN_FIELD(3, 31, 0), /* From the dynamic state base; a multiple of 64. */
};

/* MEDIA_STATE_FLUSH: "watermark required" and "flush to go". */
enum { GEN_MEDIA_FLUSH_OPTIONS = GEN_FIELD(1, 7, 6) };

/* GPGPU_WALKER. Its indirect data is the cross-thread registers, then those of each thread in turn. The
 * group ids run from the first to below the end. */
enum {
    GEN_WALKER_PREDICATED = GEN_BIT(0, 8),
    GEN_WALKER_SIZES_IN_REGISTERS = GEN_BIT(0, 10),
    GEN_WALKER_DESCRIPTOR = GEN_FIELD(1, 5, 0),
    GEN_WALKER_DATA_BYTES = GEN_FIELD(2, 16, 0),
    GEN_WALKER_DATA_OFFSET = GEN_ADDRESS(3, 31, 6), /* From the indirect base. */
    GEN_WALKER_LAST_THREAD_X = GEN_FIELD(4, 5, 0),
    GEN_WALKER_LAST_THREAD_Y = GEN_FIELD(4, 13, 8),
    GEN_WALKER_LAST_THREAD_Z = GEN_FIELD(4, 21, 16),
    GEN_WALKER_SIMD = GEN_FIELD(4, 31, 30),        /* A thread has 8 << this lanes. */
    GEN_WALKER_RIGHT_MASK = GEN_FIELD(13, 31, 0),  /* The lanes of the last thread along x. */
    GEN_WALKER_BOTTOM_MASK = GEN_FIELD(14, 31, 0), /* And along y: all ones, for a single row. */
};

#define GEN_WALKER_FIRST_GROUP(axis) GEN_FIELD(5 + 3 * (axis), 31, 0)
#define GEN_WALKER_END_GROUP(axis) GEN_FIELD((axis) == 2 ? 12 : 7 + 3 * (axis), 31, 0)

/* PIPE_CONTROL */
enum {
    GEN_PIPE_FLAGS = GEN_FIELD(1, 31, 0),     /* enum gen_pipe_flag */
    GEN_PIPE_ADDRESS = GEN_ADDRESS(2, 47, 2), /* Of a qword. */
    GEN_PIPE_VALUE = GEN_FIELD(4, 63, 0),
};

enum gen_pipe_flag {
    GEN_PIPE_FLUSH_DEPTH = 1 << 0,
    GEN_PIPE_SCOREBOARD_STALL = 1 << 1,
    GEN_PIPE_INVALIDATE_STATE = 1 << 2,
    GEN_PIPE_INVALIDATE_CONSTANTS = 1 << 3,
    GEN_PIPE_FLUSH_DATA = 1 << 5,
    GEN_PIPE_NOTIFY = 1 << 8,
    GEN_PIPE_INVALIDATE_TEXTURES = 1 << 10,
    GEN_PIPE_INVALIDATE_INSTRUCTIONS = 1 << 11,
    GEN_PIPE_FLUSH_RENDER_TARGET = 1 << 12,
    GEN_PIPE_WRITE_VALUE = 1 << 14,
    GEN_PIPE_WRITE_TIMESTAMP = 3 << 14,
    GEN_PIPE_WRITE_MASK = 3 << 14,
    GEN_PIPE_CS_STALL = 1 << 20,
    GEN_PIPE_GLOBAL_GTT = 1 << 24,
    GEN_PIPE_FLUSH_L3 = 1 << 27, /* As i915 names it. It clears local memory. */

    GEN_PIPE_FLUSH_ALL = GEN_PIPE_FLUSH_DEPTH | GEN_PIPE_FLUSH_DATA | GEN_PIPE_FLUSH_RENDER_TARGET,
    GEN_PIPE_INVALIDATE_ALL = GEN_PIPE_INVALIDATE_STATE | GEN_PIPE_INVALIDATE_CONSTANTS |
                              GEN_PIPE_INVALIDATE_TEXTURES | GEN_PIPE_INVALIDATE_INSTRUCTIONS,
};

enum gen_register {
    GEN_REG_TIMESTAMP = 0x2358,         /* 36 bits, in two dwords. */
    GEN_REG_CONTEXT_TIMESTAMP = 0x23a8, /* Counts only while the context runs. */
    GEN_REG_GPR0 = 0x2600,              /* Sixteen qwords. */
    GEN_REG_GT_MODE = 0x7008,
    GEN_REG_L3_CONTROL = 0x7034,
    GEN_REG_L3_QUEUE = 0xb118, /* Intel's driver changes it around kernels that fence images. */
};

enum {
    GEN_TIMESTAMP_BITS = 36,
    GEN_GPR_COUNT = 16,
    GEN_GT_WIDE_BINDING_TABLES = GEN_BIT(0, 10), /* From Gen11: their pointers count eights of bytes. */
};

/* GEN_REG_L3_CONTROL, whose shares are in ways, and GEN_REG_L3_QUEUE. */
enum {
    GEN_L3_LOCAL_MEMORY = GEN_BIT(0, 0),
    GEN_L3_URB_WAYS = GEN_FIELD(0, 7, 1),
    GEN_L3_STOP_ON_ERROR = GEN_BIT(0, 9),
    GEN_L3_READ_ONLY_WAYS = GEN_FIELD(0, 17, 11),
    GEN_L3_DATA_WAYS = GEN_FIELD(0, 24, 18),
    GEN_L3_COMMON_WAYS = GEN_FIELD(0, 31, 25),
    GEN_L3_QUEUE_NO_READ_ONLY_SHORTCUT = 1 << 27,
};

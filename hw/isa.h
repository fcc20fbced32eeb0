/* A Gen instruction in decoded form: what the encoder takes and the decoder gives. */
#pragma once

#include "support/text.h"

enum { GEN_GRF_BYTES = 32, GEN_GRF_COUNT = 128, GEN_INST_BYTES = 16, GEN_COMPACT_BYTES = 8 };

enum gen_opcode {
    GEN_ILLEGAL,
    GEN_MOV,
    GEN_SEL,
    GEN_NOT,
    GEN_AND,
    GEN_OR,
    GEN_XOR,
    GEN_SHR,
    GEN_SHL,
    GEN_ASR,
    GEN_CMP,
    GEN_CSEL,
    GEN_BFREV,
    GEN_BFE,
    GEN_BFI1,
    GEN_BFI2,
    GEN_JMPI,
    GEN_IF,
    GEN_ELSE,
    GEN_ENDIF,
    GEN_WHILE,
    GEN_GOTO,
    GEN_JOIN,
    GEN_WAIT,
    GEN_SEND,
    GEN_SENDS,
    GEN_MATH,
    GEN_ADD,
    GEN_MUL,
    GEN_AVG,
    GEN_FRC,
    GEN_RNDU,
    GEN_RNDD,
    GEN_RNDE,
    GEN_RNDZ,
    GEN_MACH,
    GEN_LZD,
    GEN_FBH,
    GEN_FBL,
    GEN_CBIT,
    GEN_ADDC,
    GEN_SUBB,
    GEN_MAD,
    GEN_NOP,
};

enum gen_type {
    GEN_UD,
    GEN_D,
    GEN_UW,
    GEN_W,
    GEN_UB,
    GEN_B,
    GEN_DF,
    GEN_F,
    GEN_UQ,
    GEN_Q,
    GEN_HF,
    GEN_UV,
    GEN_V,
    GEN_VF, /* Packed immediates. */
};

enum gen_file { GEN_ARF, GEN_GRF, GEN_IMM };

/* Numbers in the architecture register file; the low four bits choose among those of a kind. */
enum gen_arf {
    GEN_ARF_NULL = 0x00,
    GEN_ARF_ADDRESS = 0x10,
    GEN_ARF_ACC = 0x20,
    GEN_ARF_FLAG = 0x30,
    GEN_ARF_CE = 0x40,
    GEN_ARF_STATE = 0x70,
    GEN_ARF_CONTROL = 0x80,
    GEN_ARF_NOTIFY = 0x90,
    GEN_ARF_IP = 0xa0,
    GEN_ARF_TIMESTAMP = 0xc0,
};

enum gen_cond {
    GEN_COND_NONE,
    GEN_COND_EQ,
    GEN_COND_NE,
    GEN_COND_GT,
    GEN_COND_GE,
    GEN_COND_LT,
    GEN_COND_LE,
    GEN_COND_OVERFLOW = 8,
    GEN_COND_UNORDERED,
};

enum gen_pred {
    GEN_PRED_NONE,
    GEN_PRED_NORMAL,
    GEN_PRED_ANYV,
    GEN_PRED_ALLV,
    GEN_PRED_ANY2H,
    GEN_PRED_ALL2H,
    GEN_PRED_ANY4H,
    GEN_PRED_ALL4H,
    GEN_PRED_ANY8H,
    GEN_PRED_ALL8H,
    GEN_PRED_ANY16H,
    GEN_PRED_ALL16H,
    GEN_PRED_ANY32H,
    GEN_PRED_ALL32H,
};

enum gen_math {
    GEN_MATH_INV = 1,
    GEN_MATH_LOG,
    GEN_MATH_EXP,
    GEN_MATH_SQRT,
    GEN_MATH_RSQRT,
    GEN_MATH_SIN,
    GEN_MATH_COS,
    GEN_MATH_FDIV = 9,
    GEN_MATH_POW,
    GEN_MATH_IDIV,
    GEN_MATH_QUOTIENT,
    GEN_MATH_REMAINDER,
    GEN_MATH_INVM,
    GEN_MATH_RSQRTM,
};

enum gen_thread_control { GEN_THREAD_NORMAL, GEN_THREAD_ATOMIC, GEN_THREAD_SWITCH };

/* All zeros is the null register. Strides and width count elements; a destination has `hstride` only.
 * Three-source instructions are described the same way, with scalar or packed regions: the encoder and the
 * decoder translate to and from Align16, as iga64 does. */
struct gen_operand {
    uint8_t file; /* enum gen_file */
    uint8_t type; /* enum gen_type */
    uint8_t nr;
    uint8_t byte; /* Offset within the register. */
    uint8_t vstride, width, hstride;
    bool negate, abs;
    uint64_t imm; /* The bits of the value, zero-extended. */
};

struct gen_inst {
    uint8_t op; /* enum gen_opcode */
    uint8_t exec_size;
    uint8_t first_channel;
    uint8_t pred;           /* enum gen_pred */
    uint8_t cond;           /* enum gen_cond */
    uint8_t flag;           /* 0 to 3: f0.0, f0.1, f1.0, f1.1. */
    uint8_t math;           /* enum gen_math */
    uint8_t thread_control; /* enum gen_thread_control */
    bool no_mask, pred_inverse, saturate, acc_write, branch_control;
    struct gen_operand dst, src[3];

    /* Branches: bytes from the start of this instruction, jmpi included. */
    int32_t jip, uip;

    /* Sends. The payloads are src[0] and, for a split send, src[1]. `ex_desc` holds the shared function, the
     * length of src[1] and the end-of-thread bit. */
    uint32_t desc, ex_desc;
};

struct gen_device;

unsigned gen_type_size(enum gen_type type);
unsigned gen_source_count(const struct gen_inst *inst);

/* Writes the instruction, compacted if `compact` allows it and it has such a form. Returns its size. */
size_t gen_encode(const struct gen_device *device, const struct gen_inst *inst, bool compact,
                  uint8_t code[GEN_INST_BYTES]);

/* Returns the size of the instruction, or 0 if the bytes are not one. */
size_t gen_decode(const struct gen_device *device, const uint8_t *code, size_t size, struct gen_inst *inst);

/* The rule that the instruction breaks, or NULL. */
const char *gen_validate(const struct gen_device *device, const struct gen_inst *inst);

/* These print in the syntax of iga64. `offset` is where the instruction stands, which names its labels. */
void gen_print(const struct gen_device *device, const struct gen_inst *inst, uint32_t offset,
               struct text *out);
bool gen_disassemble(const struct gen_device *device, const uint8_t *code, size_t size, struct text *out);

/* A Gen instruction in decoded form: what the encoder takes and the decoder gives. */
#pragma once

#include "hw/opcodes.h"
#include "support/text.h"

enum { GEN_GRF_BYTES = 32, GEN_GRF_COUNT = 128, GEN_INST_BYTES = 16, GEN_COMPACT_BYTES = 8 };
enum { GEN_GRF_DWORDS = GEN_GRF_BYTES / sizeof(uint32_t), GEN_MAX_OPERAND_BYTES = 2 * GEN_GRF_BYTES };

#define GEN_OPCODE_ENUMERATOR(id, ...) GEN_##id,
enum gen_opcode { GEN_OPCODES(GEN_OPCODE_ENUMERATOR) GEN_OPCODE_COUNT };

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
    GEN_TYPE_COUNT,
};

enum gen_file { GEN_ARF, GEN_GRF, GEN_IMM };

/* Numbers in the architecture register file; the low four bits choose among those of a kind. */
enum gen_arf {
    GEN_ARF_NULL = 0x00,
    GEN_ARF_ADDRESS = 0x10,
    GEN_ARF_ACC = 0x20,
    GEN_ARF_FLAG = 0x30,
    GEN_ARF_CE = 0x40,
    GEN_ARF_MESSAGE = 0x50,
    GEN_ARF_STACK = 0x60,
    GEN_ARF_STATE = 0x70,
    GEN_ARF_CONTROL = 0x80,
    GEN_ARF_NOTIFY = 0x90,
    GEN_ARF_IP = 0xa0,
    GEN_ARF_DEPENDENCY = 0xb0,
    GEN_ARF_TIMESTAMP = 0xc0,
    GEN_ARF_FLOW = 0xd0,
    GEN_ARF_DEBUG = 0xf0,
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

enum gen_thread_control { GEN_THREAD_NORMAL, GEN_THREAD_ATOMIC, GEN_THREAD_SWITCH, GEN_THREAD_NO_PREEMPT };

/* As `vstride` of an indirect source: each row of `width` elements has its own address register. */
enum { GEN_VXH = 0xff };

/* Where madm, invm and rsqtm keep the extra precision of an operand: GEN_MME0 + n is acc(2 + n). */
enum gen_mme { GEN_NO_MME, GEN_MME0, GEN_MME7 = GEN_MME0 + 7 };

/* Parts of `ex_desc`; hw/messages.h has the rest. */
enum { GEN_EX_DESC_SFID = 0xf, GEN_EX_DESC_EOT = 1 << 5 };

/* All zeros is the null register. Strides and width count elements; a destination has `hstride` only.
 * Three-source instructions and math macros are described the same way, with scalar <0;1,0> or packed
 * regions: the encoder and the decoder translate to and from Align16, as iga64 does. Compute code has no
 * other use for swizzles and write masks, and the decoder refuses those that no region describes. Without
 * Align16 they may also have a stride, and the encoder picks a region that it can express. */
struct gen_operand {
    uint8_t file; /* enum gen_file */
    uint8_t type; /* enum gen_type */
    uint8_t nr;
    uint8_t byte; /* Offset within the register. */
    uint8_t vstride, width, hstride;
    bool negate, abs; /* On a logic instruction `negate` inverts the bits. */
    uint8_t mme;      /* enum gen_mme */

    /* An indirect operand starts at byte a0.`address` + `address_offset` of the general registers. */
    bool indirect;
    uint8_t address;
    int16_t address_offset;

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
    bool no_dd_clear, no_dd_check, breakpoint;
    struct gen_operand dst, src[3];

    /* Branches: bytes from the start of this instruction, jmpi included; for calla, from the instruction
     * base. A jmpi, call, calla or ret whose src[0] is a general register takes its target from there
     * instead. */
    int32_t jip, uip;

    /* Sends. The payloads are src[0] and, for a split send, src[1]. `ex_desc` holds the shared function, the
     * length of src[1] and the end-of-thread bit. */
    uint32_t desc, ex_desc;
    bool desc_in_a0;         /* The descriptor is a0.0:ud, and `desc` is zero. */
    bool ex_desc_in_a0;      /* Split sends: it is a0.`ex_desc_address`:ud, but for the function and EOT. */
    uint8_t ex_desc_address; /* In dwords. */
};

struct gen_opcode_info {
    const char *name;
    uint8_t code;    /* As encoded. */
    uint8_t form;    /* enum gen_form */
    uint8_t sources; /* See gen_source_count for math. */
    uint16_t properties;
};

extern const struct gen_opcode_info gen_opcodes[GEN_OPCODE_COUNT];

struct gen_device;

unsigned gen_type_size(enum gen_type type);
unsigned gen_source_count(const struct gen_inst *inst);

/* Writes a valid instruction, compacted if `compact` allows it and it has such a form. Returns its size. */
size_t gen_encode(const struct gen_device *device, const struct gen_inst *inst, bool compact,
                  uint8_t code[GEN_INST_BYTES]);

/* Returns the size of the instruction, or 0 if the bytes are not one. */
size_t gen_decode(const struct gen_device *device, const uint8_t *code, size_t size, struct gen_inst *inst);

/* The rule that the instruction breaks, or NULL. */
const char *gen_validate(const struct gen_device *device, const struct gen_inst *inst);

/* The rule that `next` breaks by directly following `previous`, or NULL. A nop between them is the cure. */
const char *gen_validate_pair(const struct gen_device *device, const struct gen_inst *previous,
                              const struct gen_inst *next);

/* The same for the rules that only the compiler is held to: see hw/isa/validate_precautions.c. */
const char *gen_validate_precautions(const struct gen_device *device, const struct gen_inst *inst);

/* What those rules ask of this send. */
enum gen_thread_control gen_send_thread_control(const struct gen_device *device, const struct gen_inst *send);

/* What the rules about paths need to know of an instruction: see hw/isa/validate_code.c. A kernel has one for
 * each 8 bytes of code, and distances count these. */
struct gen_summary {
    uint8_t length; /* Zero within an instruction. */
    uint8_t incurs, settles, forbids, owed;
    bool switches_thread, calls, returns, falls_through;
    int32_t jip, uip;
};

struct gen_summary gen_summarise(const struct gen_device *device, const struct gen_inst *inst, size_t size);

/* The rule that some path through a kernel of `size` bytes breaks, and where; or NULL. */
const char *gen_validate_paths(const struct gen_device *device, struct gen_summary *summaries, size_t size,
                               size_t *offset);

/* The same from the code, and with the rules about pairs. */
const char *gen_validate_code(const struct gen_device *device, const uint8_t *code, size_t size,
                              size_t *offset);

/* Appends a line for each form in the instruction: its types, controls, operand kinds, regions and message.
 * `descriptor` is that of a send, wherever it comes from. */
void gen_list_forms(const struct gen_inst *inst, uint32_t descriptor, struct text *out);

/* These print in the syntax of iga64. `offset` is where the instruction stands, which names its labels. */
void gen_print(const struct gen_device *device, const struct gen_inst *inst, uint32_t offset,
               struct text *out);
bool gen_disassemble(const struct gen_device *device, const uint8_t *code, size_t size, struct text *out);

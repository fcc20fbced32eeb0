/* The instruction set. */
#pragma once

/* How the operands are laid out in the instruction. */
enum gen_form {
    GEN_FORM_BARE,    /* No operands. */
    GEN_FORM_BASIC,   /* A destination, and one or two sources with regions. */
    GEN_FORM_TERNARY, /* Three sources. */
    GEN_FORM_BRANCH,  /* JIP, and perhaps UIP. */
    GEN_FORM_JUMP,    /* jmpi, calls and returns: the target may be in a register. */
    GEN_FORM_SEND,
    GEN_FORM_SPLIT_SEND,
};

enum gen_opcode_property {
    GEN_OP_MODS = 1 << 0,        /* Sources may have modifiers. */
    GEN_OP_SAT = 1 << 1,         /* May saturate. */
    GEN_OP_COND = 1 << 2,        /* May have a conditional modifier. */
    GEN_OP_LOGIC = 1 << 3,       /* Negation is bitwise. */
    GEN_OP_READS_ACC = 1 << 4,   /* The accumulator is an implicit source. */
    GEN_OP_UIP = 1 << 5,         /* Has a second branch target. */
    GEN_OP_BRANCH_CTRL = 1 << 6, /* Has the branch control bit. */
    GEN_OP_NO_PRED = 1 << 7,     /* Cannot be predicated. */
    GEN_OP_SPELLING = 1 << 8,    /* Only how Gen7 spells a mov: see hw/isa/spelling.h. */

    GEN_OP_ARITH = GEN_OP_MODS | GEN_OP_SAT | GEN_OP_COND,
    GEN_OP_BITWISE = GEN_OP_MODS | GEN_OP_COND | GEN_OP_LOGIC,
};

/* Added to an encoding of Gen7 to which Gen8 gave another meaning. */
enum { GEN_REUSED_CODE = 0x80 };

/* The columns: enumerator, mnemonic, encoding, form, sources, operand types (validate_types.c), properties.
 */
/* clang-format off */
#define GEN_OPCODES(X)                                                                                      \
    X(ILLEGAL, "illegal", 0x00, BARE,       0, NONE,     0)                                                 \
    X(MOV,     "mov",     0x01, BASIC,      1, MOVE,     GEN_OP_ARITH)                                      \
    X(SEL,     "sel",     0x02, BASIC,      2, SELECT,   GEN_OP_ARITH)                                      \
    X(MOVI,    "movi",    0x03, BASIC,      1, SCATTER,  GEN_OP_MODS | GEN_OP_SAT)                          \
    X(NOT,     "not",     0x04, BASIC,      1, INTEGER,  GEN_OP_BITWISE)                                    \
    X(AND,     "and",     0x05, BASIC,      2, INTEGER,  GEN_OP_BITWISE)                                    \
    X(OR,      "or",      0x06, BASIC,      2, INTEGER,  GEN_OP_BITWISE)                                    \
    X(XOR,     "xor",     0x07, BASIC,      2, INTEGER,  GEN_OP_BITWISE)                                    \
    X(SHR,     "shr",     0x08, BASIC,      2, INTEGER,  GEN_OP_ARITH)                                      \
    X(SHL,     "shl",     0x09, BASIC,      2, INTEGER,  GEN_OP_ARITH)                                      \
    X(SMOV,    "smov",    0x0a, BASIC,      2, SCATTER,  0)                                                 \
    X(ASR,     "asr",     0x0c, BASIC,      2, INTEGER,  GEN_OP_ARITH)                                      \
    X(ROR,     "ror",     0x0e, BASIC,      2, ROTATE,   GEN_OP_COND)                                       \
    X(ROL,     "rol",     0x0f, BASIC,      2, ROTATE,   GEN_OP_COND)                                       \
    X(CMP,     "cmp",     0x10, BASIC,      2, SUM,      GEN_OP_MODS | GEN_OP_COND)                         \
    X(CMPN,    "cmpn",    0x11, BASIC,      2, SUM,      GEN_OP_MODS | GEN_OP_COND)                         \
    X(CSEL,    "csel",    0x12, TERNARY,    3, FLOAT,    GEN_OP_ARITH | GEN_OP_NO_PRED)                     \
    X(F32TO16, "f32to16", 0x13, BASIC,      1, NONE,     GEN_OP_SPELLING)                                   \
    X(F16TO32, "f16to32", 0x14, BASIC,      1, NONE,     GEN_OP_SPELLING)                                   \
    X(DIM,     "dim",     0x8a, BASIC,      1, NONE,     GEN_OP_SPELLING)                                   \
    X(BFREV,   "bfrev",   0x17, BASIC,      1, DWORD,    0)                                                 \
    X(BFE,     "bfe",     0x18, TERNARY,    3, DWORD,    0)                                                 \
    X(BFI1,    "bfi1",    0x19, BASIC,      2, DWORD,    0)                                                 \
    X(BFI2,    "bfi2",    0x1a, TERNARY,    3, DWORD,    0)                                                 \
    X(JMPI,    "jmpi",    0x20, JUMP,       0, NONE,     0)                                                 \
    X(BRD,     "brd",     0x21, BRANCH,     0, NONE,     0)                                                 \
    X(IF,      "if",      0x22, BRANCH,     0, NONE,     GEN_OP_UIP | GEN_OP_BRANCH_CTRL)                   \
    X(BRC,     "brc",     0x23, BRANCH,     0, NONE,     GEN_OP_UIP)                                        \
    X(ELSE,    "else",    0x24, BRANCH,     0, NONE,     GEN_OP_UIP | GEN_OP_BRANCH_CTRL | GEN_OP_NO_PRED)  \
    X(ENDIF,   "endif",   0x25, BRANCH,     0, NONE,     GEN_OP_NO_PRED)                                    \
    X(WHILE,   "while",   0x27, BRANCH,     0, NONE,     0)                                                 \
    X(BREAK,   "break",   0x28, BRANCH,     0, NONE,     GEN_OP_UIP)                                        \
    X(CONT,    "cont",    0x29, BRANCH,     0, NONE,     GEN_OP_UIP)                                        \
    X(HALT,    "halt",    0x2a, BRANCH,     0, NONE,     GEN_OP_UIP)                                        \
    X(CALLA,   "calla",   0x2b, JUMP,       0, NONE,     0)                                                 \
    X(CALL,    "call",    0x2c, JUMP,       0, NONE,     0)                                                 \
    X(RET,     "ret",     0x2d, JUMP,       1, NONE,     0)                                                 \
    X(GOTO,    "goto",    0x2e, BRANCH,     0, NONE,     GEN_OP_UIP | GEN_OP_BRANCH_CTRL)                   \
    X(JOIN,    "join",    0x2f, BRANCH,     0, NONE,     0)                                                 \
    X(WAIT,    "wait",    0x30, BASIC,      1, UNSIGNED, GEN_OP_NO_PRED)                                    \
    X(SEND,    "send",    0x31, SEND,       1, NONE,     0)                                                 \
    X(SENDC,   "sendc",   0x32, SEND,       1, NONE,     0)                                                 \
    X(SENDS,   "sends",   0x33, SPLIT_SEND, 2, NONE,     0)                                                 \
    X(SENDSC,  "sendsc",  0x34, SPLIT_SEND, 2, NONE,     0)                                                 \
    X(MATH,    "math",    0x38, BASIC,      2, MATH,     GEN_OP_MODS | GEN_OP_SAT)                          \
    X(ADD,     "add",     0x40, BASIC,      2, SUM,      GEN_OP_ARITH)                                      \
    X(MUL,     "mul",     0x41, BASIC,      2, PRODUCT,  GEN_OP_ARITH)                                      \
    X(AVG,     "avg",     0x42, BASIC,      2, NARROW,   GEN_OP_ARITH)                                      \
    X(FRC,     "frc",     0x43, BASIC,      1, FLOAT,    GEN_OP_MODS | GEN_OP_COND)                         \
    X(RNDU,    "rndu",    0x44, BASIC,      1, FLOAT,    GEN_OP_ARITH)                                      \
    X(RNDD,    "rndd",    0x45, BASIC,      1, FLOAT,    GEN_OP_ARITH)                                      \
    X(RNDE,    "rnde",    0x46, BASIC,      1, FLOAT,    GEN_OP_ARITH)                                      \
    X(RNDZ,    "rndz",    0x47, BASIC,      1, FLOAT,    GEN_OP_ARITH)                                      \
    X(MAC,     "mac",     0x48, BASIC,      2, MAC,      GEN_OP_ARITH | GEN_OP_READS_ACC)                   \
    X(MACH,    "mach",    0x49, BASIC,      2, DWORD,    GEN_OP_MODS | GEN_OP_SAT | GEN_OP_READS_ACC)       \
    X(LZD,     "lzd",     0x4a, BASIC,      1, SCAN,     GEN_OP_ARITH)                                      \
    X(FBH,     "fbh",     0x4b, BASIC,      1, SCAN,     0)                                                 \
    X(FBL,     "fbl",     0x4c, BASIC,      1, COUNT,    0)                                                 \
    X(CBIT,    "cbit",    0x4d, BASIC,      1, COUNT,    0)                                                 \
    X(ADDC,    "addc",    0x4e, BASIC,      2, CARRY,    GEN_OP_COND)                                       \
    X(SUBB,    "subb",    0x4f, BASIC,      2, CARRY,    GEN_OP_SAT | GEN_OP_COND)                          \
    X(MAD,     "mad",     0x5b, TERNARY,    3, MAD,      GEN_OP_ARITH)                                      \
    X(LRP,     "lrp",     0x5c, TERNARY,    3, FLOAT,    GEN_OP_ARITH)                                      \
    X(MADM,    "madm",    0x5d, TERNARY,    3, REAL,     GEN_OP_ARITH)                                      \
    X(NOP,     "nop",     0x7e, BARE,       0, NONE,     0)
/* clang-format on */

/* The operations of Gen IR.
 *
 * A signature is the result, a colon and the sources: b is a bool, w 32 bits, q 64 bits, u a tuple of dwords,
 * t the type of the result, s the type of the first source, a any type, - nothing, and * any more like the
 * last, or dwords. */
#pragma once

enum ir_property {
    IR_PURE = 1 << 0,     /* May be shared, moved, and run where it was not asked for. */
    IR_COMMUTES = 1 << 1, /* In its first two sources. */
    IR_LEAF = 1 << 2,     /* Exists once in a function, at the top of the entry block. */
    IR_EFFECT = 1 << 3,
    IR_ENDS_BLOCK = 1 << 4,
    IR_PER_LANE = 1 << 5, /* Differs between lanes whatever its sources. */
    IR_SLOW = 1 << 6,     /* Runs on the math unit. */
};

#define IR_SYMMETRIC (IR_PURE | IR_COMMUTES)

/* clang-format off */
/*    id            name          signature attributes           properties */
#define IR_OPCODES(X)                                                                                     \
    X(CONST,        const,        "a:",    "",                   IR_LEAF)                                 \
    X(UNDEF,        undef,        "a:",    "",                   IR_LEAF)                                 \
    X(PAYLOAD,      payload,      "a:",    "kind index offset",  IR_LEAF)                                 \
    X(GROUP_ID,     group_id,     "w:",    "axis",               IR_LEAF)                                 \
    X(LOCAL_ID,     local_id,     "a:",    "axis",               IR_LEAF | IR_PER_LANE)                   \
    X(LANE,         lane,         "a:",    "",                   IR_LEAF | IR_PER_LANE)                   \
    X(FIRST_ID,     first_id,     "a:",    "axis",               IR_LEAF) /* Lane 0's local id. */        \
    X(PARAMETER,    parameter,    "w:",    "index",              IR_LEAF | IR_PER_LANE)                   \
    X(PHI,          phi,          "a:t*",  "",                   0)                                       \
    /* Each lane's own copy, which outlasts later iterations of a loop that the lane has left. */             \
    X(BROADCAST,    broadcast,    "a:t",   "",                   IR_PER_LANE)                             \
    X(SELECT,       select,       "a:btt", "",                   IR_PURE)                                 \
                                                                                                          \
    X(ADD,          add,          "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(SUB,          sub,          "a:tt",  "",                   IR_PURE)                                 \
    X(MUL,          mul,          "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(UMUL_WIDE,    umul_wide,    "q:ww",  "",                   IR_SYMMETRIC)                            \
    X(SMUL_WIDE,    smul_wide,    "q:ww",  "",                   IR_SYMMETRIC)                            \
    X(UMUL_HIGH,    umul_high,    "w:ww",  "",                   IR_SYMMETRIC)                            \
    X(SMUL_HIGH,    smul_high,    "w:ww",  "",                   IR_SYMMETRIC)                            \
    X(UDIV,         udiv,         "a:tt",  "",                   IR_PURE | IR_SLOW)                       \
    X(SDIV,         sdiv,         "a:tt",  "",                   IR_PURE | IR_SLOW)                       \
    X(UREM,         urem,         "a:tt",  "",                   IR_PURE | IR_SLOW)                       \
    X(SREM,         srem,         "a:tt",  "",                   IR_PURE | IR_SLOW)                       \
    X(UADD_SAT,     uadd_sat,     "w:ww",  "",                   IR_SYMMETRIC)                            \
    X(SADD_SAT,     sadd_sat,     "w:ww",  "",                   IR_SYMMETRIC)                            \
    X(UMIN,         umin,         "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(UMAX,         umax,         "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(SMIN,         smin,         "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(SMAX,         smax,         "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(ABS,          abs,          "a:t",   "",                   IR_PURE)                                 \
    X(AND,          and,          "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(OR,           or,           "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(XOR,          xor,          "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(NOT,          not,          "a:t",   "",                   IR_PURE)                                 \
    /* Shifts take their count modulo the width. */                                                       \
    X(SHL,          shl,          "a:tw",  "",                   IR_PURE)                                 \
    X(SHR,          shr,          "a:tw",  "",                   IR_PURE)                                 \
    X(SAR,          sar,          "a:tw",  "",                   IR_PURE)                                 \
    X(CLZ,          clz,          "w:w",   "",                   IR_PURE)                                 \
    X(LOWEST_BIT,   lowest_bit,   "w:w",   "",                   IR_PURE) /* All ones for 0. */           \
    X(POPCOUNT,     popcount,     "w:w",   "",                   IR_PURE)                                 \
                                                                                                          \
    /* Extensions read only the low `bits` of their source. */                                            \
    X(ZEXT,         zext,         "a:a",   "bits",               IR_PURE)                                 \
    X(SEXT,         sext,         "a:a",   "bits",               IR_PURE)                                 \
    X(LOW,          low,          "a:a",   "",                   IR_PURE)                                 \
    X(HIGH,         high,         "w:q",   "",                   IR_PURE)                                 \
    X(PACK,         pack,         "q:ww",  "",                   IR_PURE)                                 \
                                                                                                          \
    X(EQ,           eq,           "b:as",  "",                   IR_SYMMETRIC)                            \
    X(ULT,          ult,          "b:as",  "",                   IR_PURE)                                 \
    X(SLT,          slt,          "b:as",  "",                   IR_PURE)                                 \
    /* Float compares are false for a NaN. */                                                             \
    X(FEQ,          feq,          "b:as",  "",                   IR_SYMMETRIC)                            \
    X(FLT,          flt,          "b:as",  "",                   IR_PURE)                                 \
    X(FLE,          fle,          "b:as",  "",                   IR_PURE)                                 \
                                                                                                          \
    X(FADD,         fadd,         "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(FMUL,         fmul,         "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(FMA,          fma,          "a:ttt", "",                   IR_SYMMETRIC)                            \
    X(FDIV,         fdiv,         "a:tt",  "",                   IR_PURE | IR_SLOW)                       \
    X(FMIN,         fmin,         "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(FMAX,         fmax,         "a:tt",  "",                   IR_SYMMETRIC)                            \
    X(FNEG,         fneg,         "a:t",   "",                   IR_PURE)                                 \
    X(FABS,         fabs,         "a:t",   "",                   IR_PURE)                                 \
    X(SATURATE,     saturate,     "a:t",   "",                   IR_PURE)                                 \
    X(FLOOR,        floor,        "w:w",   "",                   IR_PURE)                                 \
    X(CEIL,         ceil,         "w:w",   "",                   IR_PURE)                                 \
    X(TRUNC,        trunc,        "w:w",   "",                   IR_PURE)                                 \
    X(RINT,         rint,         "w:w",   "",                   IR_PURE)                                 \
    X(RCP,          rcp,          "a:t",   "",                   IR_PURE | IR_SLOW)                       \
    X(SQRT,         sqrt,         "a:t",   "",                   IR_PURE | IR_SLOW)                       \
    X(RSQRT,        rsqrt,        "a:t",   "",                   IR_PURE | IR_SLOW)                       \
    X(LOG2,         log2,         "a:t",   "",                   IR_PURE | IR_SLOW)                       \
    X(EXP2,         exp2,         "a:t",   "",                   IR_PURE | IR_SLOW)                       \
    X(SIN,          sin,          "a:t",   "",                   IR_PURE | IR_SLOW)                       \
    X(COS,          cos,          "a:t",   "",                   IR_PURE | IR_SLOW)                       \
    X(POW,          pow,          "a:tt",  "",                   IR_PURE | IR_SLOW)                       \
    /* Halves convert to and from floats only. Conversions to integers saturate, and a NaN gives 0. */    \
    X(F2F,          f2f,          "a:a",   "",                   IR_PURE)                                 \
    X(F2U,          f2u,          "a:a",   "",                   IR_PURE)                                 \
    X(F2S,          f2s,          "a:a",   "",                   IR_PURE)                                 \
    X(U2F,          u2f,          "a:a",   "",                   IR_PURE)                                 \
    X(S2F,          s2f,          "a:a",   "",                   IR_PURE)                                 \
                                                                                                          \
    /* The first source is the address. The rest of a dword that is loaded in part is undefined. */        \
    X(LOAD,         load,         "u:a",   "space bytes",        0)                                       \
    X(STORE,        store,        "-:aw*", "space bytes",        IR_EFFECT)                               \
    X(ATOMIC,       atomic,       "a:at*", "space operation",    IR_EFFECT | IR_PER_LANE)                 \
    /* A load of dword number so-and-so through the sampler, from memory that does not change. */          \
    X(SAMPLER_LOAD,       sampler_load,       "u:w",   "space",              IR_PER_LANE)                             \
    X(TIMESTAMP,    timestamp,    "w:",    "",                   IR_EFFECT)                               \
    X(FENCE,        fence,        "-:",    "memory",             IR_EFFECT)                               \
    X(BARRIER,      barrier,      "-:",    "",                   IR_EFFECT)                               \
    /* The sources are the coordinates, and then the four dwords of a texel to write. */                   \
    X(SAMPLE,       sample,       "u:w*",  "image sampler literal", IR_PER_LANE)                          \
    X(FETCH,        fetch,        "u:w*",  "image",              IR_PER_LANE)                             \
    X(IMAGE_WRITE,  image_write,  "-:w*",  "image",              IR_EFFECT)                               \
    /* A block of an image from the byte and the row given, with an element of `bytes` for each lane. */  \
    X(BLOCK_READ,   block_read,   "w:ww",  "image bytes width height", IR_PER_LANE)                       \
    X(BLOCK_WRITE,  block_write,  "-:www", "image bytes width height", IR_EFFECT)                         \
                                                                                                          \
    /* The running lanes for which it is true, and the value that the lane given has. */                  \
    X(BALLOT,       ballot,       "w:b",   "",                   0)                                       \
    X(SHUFFLE,      shuffle,      "w:ww",  "",                   0)                                       \
    /* The value of the first running lane. lower_first_lanes leaves none. */                             \
    X(FIRST_LANE,   first_lane,   "a:t",   "",                   0)                                       \
    /* An operation over the running lanes: all of them, or those up to each. */                          \
    X(REDUCE,       reduce,       "w:w",   "combiner",           0)                                       \
    X(SCAN,         scan,         "w:w",   "combiner",           IR_PER_LANE)                             \
                                                                                                          \
    X(CALL,         call,         "u:*",   "subroutine",         IR_EFFECT | IR_PER_LANE)                 \
    /* Stands in the block of its tuple. */                                                               \
    X(EXTRACT,      extract,      "w:u",   "index",              0)                                       \
                                                                                                          \
    X(JUMP,         jump,         "-:",    "",                   IR_EFFECT | IR_ENDS_BLOCK)               \
    X(BRANCH,       branch,       "-:b",   "",                   IR_EFFECT | IR_ENDS_BLOCK)               \
    X(RETURN,       return,       "-:*",   "",                   IR_EFFECT | IR_ENDS_BLOCK)
/* clang-format on */

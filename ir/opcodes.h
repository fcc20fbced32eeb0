/* The operations of Gen IR. Nothing depends on the order of the rows.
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

/* What an operation works on. The first three choose its rewrite rules. */
enum ir_class {
    IR_INTEGER = 1 << 0, /* Arithmetic and logic. */
    IR_RESIZE = 1 << 1,  /* Extends an integer, takes a part of one, or joins two. */
    IR_FLOAT = 1 << 2,   /* Reads or makes a floating-point number. */
    IR_COMPARE = 1 << 3,
    IR_DIVISION = 1 << 4, /* Of integers: a quotient or a remainder. */
    IR_LOGIC = 1 << 5,    /* Bit by bit, on two sources. */
    IR_SHIFT = 1 << 6,
    IR_NO_HALVES = 1 << 7, /* A half is widened to a float for it. */
    IR_ACCESS = 1 << 8,    /* Of memory at an address. */
    IR_CROSS_LANE = 1 << 9,
    IR_PRIVATE = 1 << 10,
    IR_EXTREME = 1 << 11, /* The minimum or the maximum of integers. */
};

#define IR_SYMMETRIC (IR_PURE | IR_COMMUTES)

/* clang-format off */
/*    id            name          signature classes                  properties               attributes */
#define IR_OPCODES(X)                                                                                                    \
    X(CONST,        const,        "a:",    0,                        IR_LEAF,                 "")                        \
    X(UNDEF,        undef,        "a:",    0,                        IR_LEAF,                 "")                        \
    X(PAYLOAD,      payload,      "a:",    0,                        IR_LEAF,                 "kind index offset")       \
    /* An id is less than its limit, unless that is zero. */                                                             \
    X(GROUP_ID,     group_id,     "w:",    0,                        IR_LEAF,                 "axis limit")              \
    X(LOCAL_ID,     local_id,     "a:",    0,                        IR_LEAF | IR_PER_LANE,   "axis limit")              \
    X(LANE,         lane,         "a:",    0,                        IR_LEAF | IR_PER_LANE,   "")                        \
    /* Lane 0's local id. */                                                                                             \
    X(FIRST_ID,     first_id,     "a:",    0,                        IR_LEAF,                 "axis limit")              \
    X(PARAMETER,    parameter,    "w:",    0,                        IR_LEAF | IR_PER_LANE,   "index")                   \
    /* The address of a private variable, from its offset, size and alignment. Cleaning leaves none. */ \
    X(VARIABLE,     variable,     "w:www", IR_PRIVATE,               0,                       "") \
    X(PHI,          phi,          "a:t*",  0,                        0,                       "")                        \
    /* Each lane's own copy, which outlasts later iterations of a loop that the lane has left. */                        \
    X(BROADCAST,    broadcast,    "a:t",   0,                        IR_PER_LANE,             "")                        \
    X(SELECT,       select,       "a:btt", 0,                        IR_PURE,                 "")                        \
                                                                                                                         \
    X(ADD,          add,          "a:tt",  IR_INTEGER,               IR_SYMMETRIC,            "")                        \
    X(SUB,          sub,          "a:tt",  IR_INTEGER,               IR_PURE,                 "")                        \
    X(MUL,          mul,          "a:tt",  IR_INTEGER,               IR_SYMMETRIC,            "")                        \
    X(UMUL_WIDE,    umul_wide,    "q:ww",  IR_INTEGER,               IR_SYMMETRIC,            "")                        \
    X(SMUL_WIDE,    smul_wide,    "q:ww",  IR_INTEGER,               IR_SYMMETRIC,            "")                        \
    X(UMUL_HIGH,    umul_high,    "w:ww",  IR_INTEGER,               IR_SYMMETRIC,            "")                        \
    X(SMUL_HIGH,    smul_high,    "w:ww",  IR_INTEGER,               IR_SYMMETRIC,            "")                        \
    X(UDIV,         udiv,         "a:tt",  IR_INTEGER | IR_DIVISION, IR_PURE | IR_SLOW,       "")                        \
    X(SDIV,         sdiv,         "a:tt",  IR_INTEGER | IR_DIVISION, IR_PURE | IR_SLOW,       "")                        \
    X(UREM,         urem,         "a:tt",  IR_INTEGER | IR_DIVISION, IR_PURE | IR_SLOW,       "")                        \
    X(SREM,         srem,         "a:tt",  IR_INTEGER | IR_DIVISION, IR_PURE | IR_SLOW,       "")                        \
    X(UADD_SAT,     uadd_sat,     "w:ww",  IR_INTEGER,               IR_SYMMETRIC,            "")                        \
    X(SADD_SAT,     sadd_sat,     "w:ww",  IR_INTEGER,               IR_SYMMETRIC,            "")                        \
    X(UMIN,         umin,         "a:tt",  IR_INTEGER | IR_EXTREME,  IR_SYMMETRIC,            "")                        \
    X(UMAX,         umax,         "a:tt",  IR_INTEGER | IR_EXTREME,  IR_SYMMETRIC,            "")                        \
    X(SMIN,         smin,         "a:tt",  IR_INTEGER | IR_EXTREME,  IR_SYMMETRIC,            "")                        \
    X(SMAX,         smax,         "a:tt",  IR_INTEGER | IR_EXTREME,  IR_SYMMETRIC,            "")                        \
    X(ABS,          abs,          "a:t",   IR_INTEGER,               IR_PURE,                 "")                        \
    X(AND,          and,          "a:tt",  IR_INTEGER | IR_LOGIC,    IR_SYMMETRIC,            "")                        \
    X(OR,           or,           "a:tt",  IR_INTEGER | IR_LOGIC,    IR_SYMMETRIC,            "")                        \
    X(XOR,          xor,          "a:tt",  IR_INTEGER | IR_LOGIC,    IR_SYMMETRIC,            "")                        \
    X(NOT,          not,          "a:t",   IR_INTEGER,               IR_PURE,                 "")                        \
    /* Shifts take their count modulo the width. */                                                                      \
    X(SHL,          shl,          "a:tw",  IR_INTEGER | IR_SHIFT,    IR_PURE,                 "")                        \
    X(SHR,          shr,          "a:tw",  IR_INTEGER | IR_SHIFT,    IR_PURE,                 "")                        \
    X(SAR,          sar,          "a:tw",  IR_INTEGER | IR_SHIFT,    IR_PURE,                 "")                        \
    X(CLZ,          clz,          "w:w",   IR_INTEGER,               IR_PURE,                 "")                        \
    /* All ones for 0. */                                                                                                \
    X(LOWEST_BIT,   lowest_bit,   "w:w",   IR_INTEGER,               IR_PURE,                 "")                        \
    X(POPCOUNT,     popcount,     "w:w",   IR_INTEGER,               IR_PURE,                 "")                        \
    X(BIT_REVERSE,  bit_reverse,  "w:w",   IR_INTEGER,               IR_PURE,                 "")                        \
                                                                                                                         \
    /* Extensions read only the low `bits` of their source. */                                                           \
    X(ZEXT,         zext,         "a:a",   IR_RESIZE,                IR_PURE,                 "bits")                    \
    X(SEXT,         sext,         "a:a",   IR_RESIZE,                IR_PURE,                 "bits")                    \
    X(LOW,          low,          "a:a",   IR_RESIZE,                IR_PURE,                 "")                        \
    X(HIGH,         high,         "w:q",   IR_RESIZE,                IR_PURE,                 "")                        \
    X(PACK,         pack,         "q:ww",  IR_RESIZE,                IR_PURE,                 "")                        \
                                                                                                                         \
    X(EQ,           eq,           "b:as",  IR_COMPARE,               IR_SYMMETRIC,            "")                        \
    X(ULT,          ult,          "b:as",  IR_COMPARE,               IR_PURE,                 "")                        \
    X(SLT,          slt,          "b:as",  IR_COMPARE,               IR_PURE,                 "")                        \
    /* Float compares are false for a NaN. */                                                                            \
    X(FEQ,          feq,          "b:as",  IR_FLOAT | IR_COMPARE,    IR_SYMMETRIC,            "")                        \
    X(FLT,          flt,          "b:as",  IR_FLOAT | IR_COMPARE,    IR_PURE,                 "")                        \
    X(FLE,          fle,          "b:as",  IR_FLOAT | IR_COMPARE,    IR_PURE,                 "")                        \
                                                                                                                         \
    X(FADD,         fadd,         "a:tt",  IR_FLOAT,                 IR_SYMMETRIC,            "")                        \
    X(FMUL,         fmul,         "a:tt",  IR_FLOAT,                 IR_SYMMETRIC,            "")                        \
    X(FMA,          fma,          "a:ttt", IR_FLOAT,                 IR_SYMMETRIC,            "")                        \
    X(FDIV,         fdiv,         "a:tt",  IR_FLOAT,                 IR_PURE | IR_SLOW,       "")                        \
    X(FMIN,         fmin,         "a:tt",  IR_FLOAT,                 IR_SYMMETRIC,            "")                        \
    X(FMAX,         fmax,         "a:tt",  IR_FLOAT,                 IR_SYMMETRIC,            "")                        \
    X(FNEG,         fneg,         "a:t",   IR_FLOAT,                 IR_PURE,                 "")                        \
    X(FABS,         fabs,         "a:t",   IR_FLOAT,                 IR_PURE,                 "")                        \
    X(SATURATE,     saturate,     "a:t",   IR_FLOAT,                 IR_PURE,                 "")                        \
    X(FLOOR,        floor,        "w:w",   IR_FLOAT | IR_NO_HALVES,  IR_PURE,                 "")                        \
    X(CEIL,         ceil,         "w:w",   IR_FLOAT | IR_NO_HALVES,  IR_PURE,                 "")                        \
    X(TRUNC,        trunc,        "w:w",   IR_FLOAT | IR_NO_HALVES,  IR_PURE,                 "")                        \
    X(RINT,         rint,         "w:w",   IR_FLOAT | IR_NO_HALVES,  IR_PURE,                 "")                        \
    X(RCP,          rcp,          "a:t",   IR_FLOAT | IR_NO_HALVES,  IR_PURE | IR_SLOW,       "")                        \
    X(SQRT,         sqrt,         "a:t",   IR_FLOAT | IR_NO_HALVES,  IR_PURE | IR_SLOW,       "")                        \
    X(RSQRT,        rsqrt,        "a:t",   IR_FLOAT | IR_NO_HALVES,  IR_PURE | IR_SLOW,       "")                        \
    X(LOG2,         log2,         "a:t",   IR_FLOAT | IR_NO_HALVES,  IR_PURE | IR_SLOW,       "")                        \
    X(EXP2,         exp2,         "a:t",   IR_FLOAT | IR_NO_HALVES,  IR_PURE | IR_SLOW,       "")                        \
    X(SIN,          sin,          "a:t",   IR_FLOAT | IR_NO_HALVES,  IR_PURE | IR_SLOW,       "")                        \
    X(COS,          cos,          "a:t",   IR_FLOAT | IR_NO_HALVES,  IR_PURE | IR_SLOW,       "")                        \
    X(POW,          pow,          "a:tt",  IR_FLOAT | IR_NO_HALVES,  IR_PURE | IR_SLOW,       "")                        \
    /* Halves convert to and from floats only. Conversions to integers saturate, and a NaN gives 0. */                   \
    X(F2F,          f2f,          "a:a",   IR_FLOAT,                 IR_PURE,                 "")                        \
    X(F2U,          f2u,          "a:a",   IR_FLOAT,                 IR_PURE,                 "")                        \
    X(F2S,          f2s,          "a:a",   IR_FLOAT,                 IR_PURE,                 "")                        \
    X(U2F,          u2f,          "a:a",   IR_FLOAT,                 IR_PURE,                 "")                        \
    X(S2F,          s2f,          "a:a",   IR_FLOAT,                 IR_PURE,                 "")                        \
                                                                                                                         \
    /* The first source is the address. The rest of a dword that is loaded in part is undefined. */                      \
    X(LOAD,         load,         "u:a",   IR_ACCESS,                0,                       "space bytes")             \
    X(STORE,        store,        "-:aw*", IR_ACCESS,                IR_EFFECT,               "space bytes")             \
    X(ATOMIC,       atomic,       "a:at*", IR_ACCESS,                IR_EFFECT | IR_PER_LANE, "space operation")         \
    /* Consecutive rows from an address that all lanes share, each with an element of `bytes` for each lane. */          \
    X(LOAD_ROWS,    load_rows,    "u:w",   0,                        IR_EFFECT | IR_PER_LANE, "space bytes width height")\
    X(TIMESTAMP,    timestamp,    "w:",    0,                        IR_EFFECT,               "")                        \
    X(FENCE,        fence,        "-:",    0,                        IR_EFFECT,               "memory")                  \
    X(BARRIER,      barrier,      "-:",    0,                        IR_EFFECT,               "")                        \
    /* The sources are the coordinates, and then the four dwords of a texel to write. */                                 \
    X(SAMPLE,       sample,       "u:w*",  0,                        IR_PER_LANE,             "image sampler literal")   \
    X(FETCH,        fetch,        "u:w*",  0,                        IR_PER_LANE,             "image")                   \
    X(IMAGE_WRITE,  image_write,  "-:w*",  0,                        IR_EFFECT,               "image")                   \
    /* One channel of the four texels around a point: lower left, lower right, upper right, upper left. */               \
    X(GATHER,       gather,       "u:ww",  0,                        IR_PER_LANE,    "image sampler literal channel")    \
    /* To the image as CRULLER_SURFACE_ARG_WIDE shows it. */                                                             \
    X(WIDE_WRITE,   wide_write,   "-:w*",  0,                        IR_EFFECT,               "image")                   \
    /* A block of an image from the byte and the row given, with an element of `bytes` for each lane. */                 \
    X(BLOCK_READ,   block_read,   "w:ww",  0,                        IR_PER_LANE,             "image bytes width height")\
    X(BLOCK_WRITE,  block_write,  "-:www", 0,                        IR_EFFECT,               "image bytes width height")\
                                                                                                                         \
    /* The running lanes for which it is true, and the value that the lane given has. */                                 \
    X(BALLOT,       ballot,       "w:b",   IR_CROSS_LANE,            0,                       "")                        \
    X(SHUFFLE,      shuffle,      "a:tw",  IR_CROSS_LANE,            0,                       "")                        \
    /* A copy that stays in its block, so that all lanes which run that block have it. */                                \
    X(PIN,          pin,          "a:t",   0,                        0,                       "")                        \
    /* The value of the first running lane. lower_first_lanes leaves none. */                                            \
    X(FIRST_LANE,   first_lane,   "a:t",   IR_CROSS_LANE,            0,                       "")                        \
    /* An operation over the running lanes: all of them, or those up to each. */                                         \
    X(REDUCE,       reduce,       "w:w",   IR_CROSS_LANE,            0,                       "combiner")                \
    X(SCAN,         scan,         "w:w",   IR_CROSS_LANE,            IR_PER_LANE,             "combiner")                \
                                                                                                                         \
    X(CALL,         call,         "u:*",   0,                        IR_EFFECT | IR_PER_LANE, "subroutine")              \
    /* Stands in the block of its tuple. */                                                                              \
    X(EXTRACT,      extract,      "a:u",   0,                        0,                       "index")                   \
                                                                                                                         \
    X(JUMP,         jump,         "-:",    0,                        IR_EFFECT | IR_ENDS_BLOCK,"")                       \
    X(BRANCH,       branch,       "-:b",   0,                        IR_EFFECT | IR_ENDS_BLOCK,"")                       \
    X(RETURN,       return,       "-:*",   0,                        IR_EFFECT | IR_ENDS_BLOCK,"")
/* clang-format on */

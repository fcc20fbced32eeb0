/* Machine IR: Gen instructions on virtual registers.
 *
 * An instruction stands for up to 16 lanes, and is split as the hardware needs when it is emitted. In SIMD32
 * it is emitted twice, and the second half of each per-lane register lies MIR_HALF_DISTANCE further on. */
#pragma once

#include "hw/isa.h"
#include "ir/analysis/order.h"

enum { MIR_FILE_BYTES = GEN_GRF_COUNT * GEN_GRF_BYTES };
enum { MIR_MAX_LANES = 16, MIR_HALF_DISTANCE = GEN_GRF_COUNT / 2, MIR_MAX_PARTS = 8 };

/* Without goto, it says which block each lane is bound for: see emit/nesting.c. */
enum { MIR_MARKS_REGISTER = GEN_GRF_COUNT - 1 };

/* Of r0.5. With small scratch, they say which part of the surface beside it a thread has. */
enum { MIR_THREAD_ID_BITS = 0x1ff };

/* A pinned register has its location from the start. Until selection ends, it counts from one of these. */
enum mir_anchor { MIR_FREE, MIR_FROM_R0, MIR_FROM_IDS, MIR_FROM_PAYLOAD, MIR_FROM_CALL_AREA };

struct mir_vreg {
    uint16_t bytes;     /* 4 or 8 for a scalar, and otherwise whole registers. */
    uint8_t lane_bytes; /* Zero when the thread has just one, which is written whatever lanes are enabled. */
    bool is_mask;       /* A scalar with a bit for each lane. The flag registers cache these. */
    bool is_phi;        /* Written at the end of each predecessor, and read at the start of the block. */
    uint8_t pinned;     /* enum mir_anchor */
    bool is_part;       /* Of a message, or of the private frame: it is never spilled. */
    uint16_t location;  /* In bytes from r0. */
};

enum mir_file { MIR_NULL, MIR_VREG, MIR_IMM, MIR_FLAG, MIR_TIMESTAMP };

/* Small enough to be passed and returned in two of the host's registers. */
struct mir_operand {
    uint8_t file : 3;   /* enum mir_file */
    uint8_t type : 5;   /* enum gen_type */
    uint8_t stride : 5; /* In elements; zero gives all lanes the same. */
    bool negate : 1, abs : 1;
    bool repeats : 1; /* Each part of the instruction reads what the first does. */
    uint16_t byte;    /* An instruction for one lane reaches a second half by adding its distance. */
    uint32_t vreg;    /* For MIR_FLAG, as in struct gen_inst. */
    uint64_t imm;
};

/* How a message is ordered with others. No instruction at all passes a scheduling barrier. */
enum mir_access { MIR_UNORDERED, MIR_READS, MIR_WRITES, MIR_FENCES, MIR_SCHEDULING_BARRIER };
enum { MIR_SPACE_IMAGES = UINT16_MAX };

struct mir_message {
    uint32_t desc; /* Without the lengths. */
    uint8_t sfid;
    uint8_t first_payload; /* How many of the sources make up the first payload. */
    bool ends_thread, is_scratch, is_far_spill;
    uint8_t access; /* enum mir_access */
    uint16_t space; /* enum ir_space */
    bool is_restrict;
    const struct ir_inst *ir; /* A plain load or store, whose address may tell more. */
};

/* mach stands for the multiply into the accumulator as well.
 * movi reads its first source, and smov writes its destination, at the byte offset in the second source. */
struct mir_inst {
    uint8_t op; /* enum gen_opcode */
    uint8_t lanes, first_lane;
    bool no_mask;
    bool both_halves;
    bool saturate;
    bool merges;    /* Keeps part of what its destination held. */
    bool widens;    /* A move that select_type_mixes has added. */
    bool continues; /* Is scheduled as one with the instruction before it. */
    bool is_fixed;  /* Stays at the start or the end of its block. */
    uint8_t cond, math;

    /* Masks, or zero, until `flag` and `is_predicated` take their place. They share that one flag. */
    uint32_t predicate, condition;
    bool inverse, is_predicated;
    uint8_t flag;

    uint8_t dst_count, src_count;
    uint32_t position; /* In the source, or zero for that of the instruction before. */
    struct mir_inst *prev, *next;
    struct mir_operand *dst, *src;
    struct mir_message message;
    const struct ir_block *target; /* Of a branch. */
    const struct mir_function *callee;
};

typedef VEC(uint32_t) mir_vreg_list;

/* A register is live all through the blocks from `first` on, and none of them mentions it. */
struct mir_span {
    uint32_t vreg, first;
};

struct mir_block {
    const struct ir_block *ir;
    struct mir_inst *first, *last;
    mir_vreg_list live_in, live_out; /* Without the registers that pass in a span. */
    VEC(struct mir_span) spans;      /* Those that end with this block. */
    int span_bytes;                  /* The footprint of all that pass through it. */
};

struct mir_function {
    struct arena *arena;
    struct arena *scratch;         /* For analyses, until mir_clear_scratch. It may be the same arena. */
    struct cruller_kernel *kernel; /* The unit's. */
    const struct gen_device *device;
    bool is_subroutine, has_calls;
    bool has_few_threads;   /* On its EU, so that it must hide its own latencies. */
    bool has_liveness;      /* Of its blocks. Steps that only work within blocks preserve it. */
    bool must_coalesce;     /* Allocation fails rather than copy all that messages send and receive. */
    uint32_t peak_position; /* If it spills: where in the source most is live. */
    uint32_t peak_bytes;    /* The greatest pressure that allocation has met. */
    uint32_t spill_end;     /* Of the scratch that it and its callees spill to. */
    unsigned width;
    struct mir_block *blocks;
    uint32_t block_count;
    VEC(struct mir_vreg) vregs; /* Number zero is none. */
    uint32_t r0;
    uint32_t marks; /* MIR_MARKS_REGISTER, if emission may need it. */
    uint64_t written[GEN_GRF_COUNT /
                     64]; /* Of an allocated subroutine: the registers that it or its callees write. */
};

struct mir_unit {
    struct cruller_kernel kernel;   /* The description so far. */
    struct mir_function *functions; /* As in the Gen IR unit. */
    uint32_t function_count;
    bool gathers_registers; /* Idle lanes then read through a0 too, so their entries must be valid. */
    bool uses_local_memory;
    unsigned savable_bytes; /* At most what selection could free with `saves_registers`. */
    unsigned
        private_granule; /* The bytes of a lane in each row of its frame. Zero if that is not interleaved. */
    uint32_t float_mode; /* Bits to set in cr0. */
    /* The literal that says where private variables start, if any. With small scratch, it is the distance
     * from one thread's to the next. */
    struct cruller_field *private_offset;
};

#define mir_foreach_block(block, function)                                                                   \
    for (struct mir_block *block = (function)->blocks; block < (function)->blocks + (function)->block_count; \
         block++)

/* The current instruction may be removed. */
#define mir_foreach_inst(inst, block)                                                                 \
    for (struct mir_inst *inst = (block)->first, *inst##_next; inst && (inst##_next = inst->next, 1); \
         inst = inst##_next)
#define mir_foreach_inst_reverse(inst, block)                                                        \
    for (struct mir_inst *inst = (block)->last, *inst##_prev; inst && (inst##_prev = inst->prev, 1); \
         inst = inst##_prev)

#define mir_foreach_vreg_in(operand, first, count)                                    \
    for (struct mir_operand *operand = first; operand < (first) + (count); operand++) \
        if (operand->file == MIR_VREG)
#define mir_foreach_def(operand, inst) mir_foreach_vreg_in(operand, (inst)->dst, (inst)->dst_count)
#define mir_foreach_use(operand, inst) mir_foreach_vreg_in(operand, (inst)->src, (inst)->src_count)
#define mir_foreach_operand(operand, inst) \
    mir_foreach_vreg_in(operand, (inst)->dst, (inst)->dst_count + (inst)->src_count)

static inline struct mir_vreg *mir_vreg(const struct mir_function *function, uint32_t vreg)
{
    return &function->vregs.items[vreg];
}

static inline void mir_clear_scratch(const struct mir_function *function)
{
    if (function->scratch != function->arena)
        arena_clear(function->scratch);
}

static inline bool mir_same_shape(const struct mir_vreg *a, const struct mir_vreg *b)
{
    return a->bytes == b->bytes && a->lane_bytes == b->lane_bytes;
}

static inline bool mir_has_two_halves(const struct mir_function *function, const struct mir_vreg *vreg)
{
    return vreg->lane_bytes && function->width > MIR_MAX_LANES;
}

static inline unsigned mir_half_count(const struct mir_function *function, const struct mir_vreg *vreg)
{
    return mir_has_two_halves(function, vreg) ? 2 : 1;
}

/* How often it is emitted. */
static inline unsigned mir_halves_of(const struct mir_inst *inst)
{
    return inst->both_halves ? 2 : 1;
}

/* Makes `second` follow `first`. NULL stands for that end of the block. */
static inline void mir_link(struct mir_block *block, struct mir_inst *first, struct mir_inst *second)
{
    if (first)
        first->next = second;
    else
        block->first = second;
    if (second)
        second->prev = first;
    else
        block->last = first;
}

/* Of a thread's private variables in scratch. */
static inline uint64_t mir_frame_bytes(const struct mir_unit *unit)
{
    uint64_t lane_bytes = align_up(unit->kernel.private_bytes, MAX(unit->private_granule, 4));

    return unit->private_offset ? lane_bytes * unit->kernel.simd_width : 0;
}

/* How much of the register file it takes. */
static inline unsigned mir_footprint(const struct mir_function *function, uint32_t vreg)
{
    return mir_vreg(function, vreg)->bytes * mir_half_count(function, mir_vreg(function, vreg));
}

static inline bool mir_scatters(const struct mir_inst *inst)
{
    return inst->op == GEN_SMOV && inst->src[1].stride;
}

static inline bool mir_divides_integers(const struct mir_inst *inst)
{
    return inst->math == GEN_MATH_QUOTIENT || inst->math == GEN_MATH_REMAINDER;
}

static inline unsigned mir_flag_count(const struct mir_function *function)
{
    return function->width > MIR_MAX_LANES ? 2 : 4;
}

static inline enum gen_type mir_mask_type(const struct mir_function *function)
{
    return function->width > MIR_MAX_LANES ? GEN_UD : GEN_UW;
}

static inline struct mir_operand mir_imm(enum gen_type type, uint64_t bits)
{
    return (struct mir_operand){
        .file = MIR_IMM, .type = type, .imm = bits & low_mask(8 * gen_type_size(type))};
}

static inline struct mir_operand mir_word_of(struct mir_operand dword, unsigned half)
{
    if (dword.file == MIR_IMM)
        return mir_imm(GEN_UW, dword.imm >> 16 * half);
    dword.type = GEN_UW;
    dword.stride *= 2;
    dword.byte += 2 * half;
    return dword;
}

static inline struct mir_operand mir_reg(const struct mir_function *function, uint32_t vreg,
                                         enum gen_type type)
{
    unsigned stride = mir_vreg(function, vreg)->lane_bytes / gen_type_size(type);

    return (struct mir_operand){.file = MIR_VREG, .type = type, .stride = stride, .vreg = vreg};
}

/* Whether it does nothing once its source and destination are in the same place. */
static inline bool mir_is_copy(const struct mir_function *function, const struct mir_inst *inst)
{
    if (inst->op != GEN_MOV || inst->saturate || inst->merges)
        return false;

    const struct mir_operand *dst = inst->dst, *src = inst->src;
    return dst->file == MIR_VREG && src->file == MIR_VREG && !src->negate && !src->abs &&
           dst->type == src->type && dst->stride == src->stride && !dst->byte && !src->byte &&
           mir_same_shape(mir_vreg(function, dst->vreg), mir_vreg(function, src->vreg));
}

/* Whether the destination may take the place of this source. An instruction of several lanes runs in parts,
 * and the first part's result must not land on what a later part reads. */
static inline bool mir_may_overwrite(const struct mir_function *function, const struct mir_inst *inst,
                                     const struct mir_operand *source)
{
    if (inst->op == GEN_CALL)
        return true;
    if (inst->op == GEN_SEND || !inst->dst_count || inst->dst->file != MIR_VREG)
        return false;
    if (inst->lanes == 1)
        return true;

    const struct mir_vreg *written = mir_vreg(function, inst->dst->vreg);
    return written->lane_bytes && !inst->first_lane && inst->op != GEN_MOVI && source->stride &&
           mir_same_shape(written, mir_vreg(function, source->vreg));
}

uint32_t mir_add_vreg(struct mir_function *function, struct mir_vreg vreg);

/* It runs for one lane whatever the mask, until the caller says otherwise. */
struct mir_inst *mir_new_inst(struct mir_function *function, enum gen_opcode op, unsigned dst_count,
                              unsigned src_count);
void mir_insert(struct mir_block *block, struct mir_inst *before,
                struct mir_inst *inst); /* NULL: at the end. */
void mir_remove(struct mir_block *block, struct mir_inst *inst);

/* A chip without split sends takes a header next to the rest of the payload, and so in each half of SIMD32.
 * Gives the instruction that copies `header` to a register for that. */
struct mir_inst *mir_copy_header(struct mir_function *function, struct mir_operand header, bool per_lane);

/* Once registers have their locations. A nop only tells the scheduler or the allocator something. */
bool mir_does_nothing(const struct mir_function *function, const struct mir_inst *inst);

/* Adds to `set` the hardware registers that it occupies. */
void mir_add_registers(const struct mir_function *function, uint32_t vreg, uint64_t *set);

/* Finds what is live in each block, for each lane's own path through them. In a huge function it may take a
 * register for live where it is not. */
void mir_find_liveness(struct mir_function *function);

/* For after registers have merged. `names` has the new one of each. */
void mir_rename_liveness(struct mir_function *function, const uint32_t *names);

/* After scheduling, and before the flags are allocated. */
void mir_fold_compares(struct mir_function *function);

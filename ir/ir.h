/* Gen IR: scalar SSA. A value has a size; its users decide what it means.
 * Integers narrower than 32 bits live in dwords, and B16 is for halves. */
#pragma once

#include <cruller/program.h>

#include "hw/device.h"
#include "hw/isa.h"
#include "ir/opcodes.h"
#include "program/spaces.h"
#include "support/text.h"
#include "support/trace.h"
#include "support/vec.h"

enum ir_op {
#define X(id, ...) IR_##id,
    IR_OPCODES(X)
#undef X
        IR_OP_COUNT
};

enum ir_type { IR_VOID, IR_BOOL, IR_B16, IR_B32, IR_B64, IR_TUPLE };

enum ir_flag {
    IR_CONTRACT = 1 << 0, /* May be fused with a neighbour. */
    IR_RELAXED = 1 << 1,  /* May be computed less accurately. */
    IR_FINITE = 1 << 2,   /* NaNs, infinities and the sign of zero do not matter. */
    IR_VOLATILE = 1 << 3,
    IR_INVARIANT = 1 << 4, /* Reads memory that does not change while the kernel runs. */
    IR_UNALIGNED = 1 << 5,
    IR_RESTRICT = 1 << 6, /* No other space reaches this memory. */
    IR_GUARDED = 1 << 7,  /* An access with one more source, last: it is made only where that bool is true. */
};

enum ir_atomic {
    IR_ATOMIC_ADD,
    IR_ATOMIC_SUB,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_SMIN,
    IR_ATOMIC_SMAX,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_EXCHANGE,
    IR_ATOMIC_COMPARE_EXCHANGE,
};

enum { IR_MAX_ATTRIBUTES = 4, IR_MAX_TUPLE = IR_MAX_ACCESS_BYTES / 4, IR_MAX_CALL_DWORDS = 24 };

#define IR_UNROLL_WHOLLY UINT32_MAX

/* The back end keeps a frame in registers if it takes no more than this, for all lanes together. */
enum { IR_MAX_FRAME_IN_REGISTERS = 96 * GEN_GRF_BYTES };

/* What a fence orders: the CLK_*_MEM_FENCE bits. */
enum ir_memory { IR_MEMORY_LOCAL = 1, IR_MEMORY_GLOBAL = 2, IR_MEMORY_IMAGE = 4 };

struct ir_inst {
    uint8_t op;    /* enum ir_op */
    uint8_t type;  /* enum ir_type */
    uint8_t flags; /* enum ir_flag */
    bool divergent;
    uint32_t id;
    uint32_t uses; /* As last counted. */
    uint32_t src_count;
    bool no_wrap;         /* While cleaning: a signed 32-bit sum with a constant, which the source says cannot
                             overflow. */
    uint32_t position;    /* In the source, as the front end numbers it, or zero. */
    struct ir_inst **src; /* For a phi, one for each predecessor. */
    union {
        uint64_t value; /* Of a constant, zero-extended. */
        uint16_t attributes[IR_MAX_ATTRIBUTES];
        uint16_t axis, bits, index, memory, subroutine, combiner;
        uint16_t needless_widths; /* Of a barrier, from tuning on: the sum of the SIMD widths that skip it. */
        struct {
            uint16_t kind, index, offset;
        } field;
        struct {
            uint16_t space;
            union {
                uint16_t bytes, operation;
            };
        };
        struct {
            uint16_t : 16, limit; /* After `axis`. */
        };
        struct {
            uint16_t image, sampler, sampler_is_literal, channel;
        };
        struct {
            uint16_t : 16, : 16, width, height; /* After `image` and `bytes`. */
        };
    };
    struct ir_block *block; /* NULL once removed. */
    struct ir_inst *prev, *next;
    struct ir_inst *replacement; /* Users catch up in ir_resolve. */
};

struct ir_block {
    uint32_t index;
    struct ir_inst *first, *last;
    struct ir_block *succ[2]; /* A branch goes to the first when true. They differ. */
    VEC(struct ir_block *) preds;
    uint32_t pred_hints[2]; /* Where it was last seen among the predecessors of each successor. */

    uint32_t unroll_hint; /* Of a header: how many copies of the body the source asks for, or zero. */

    float runs; /* From ir_count_runs, after tuning: how often a thread runs it in a known launch. Or zero. */

    /* From ir_order_blocks. A loop is named by its header. */
    struct ir_block *dominator, *far_dominator;
    uint32_t tree_first, tree_end; /* Its part of the dominator tree, in preorder. */
    struct ir_block *loop;
    struct ir_block *outer_loop, *far_loop, *latch; /* Of a header. */
    uint32_t loop_depth;

    /* From ir_analyse_divergence. */
    bool waits[2];          /* Lanes that take this edge wait at its end while others run. */
    uint32_t waiting_from;  /* The first block during which lanes may wait for this one, or its own index. */
    bool lanes_leave_early; /* Of a header. */
};

/* A hash table of instructions, in which equal computations meet. */
struct ir_table {
    struct ir_inst **slots;
    uint32_t count, capacity;
};

struct ir_function {
    struct arena *arena;
    struct arena *scratch; /* For what a pass needs only while it runs. It may be the same arena. */
    const char *name;
    VEC(struct ir_block *) blocks; /* The entry is first, and has no predecessor. One block returns. */
    uint32_t id_count;
    struct ir_table leaves;
    /* For new instructions, during translation. Later they take that of their neighbour. */
    uint32_t position;
    unsigned classes;           /* enum ir_class: at least those of its instructions. */
    unsigned valid;             /* enum ir_state. Whoever changes the function outside a pass clears it. */
    const struct ir_unit *unit; /* While passes run. */
    bool keeps_provenance;   /* No address is made by integer arithmetic, which could leave its allocation. */
    bool is_being_cleaned;   /* Sums are kept in one form. Tuning orders them by their cost instead. */
    bool in_rows;            /* The lanes of a thread agree in their ids along y and z. */
    bool floats_are_settled; /* From ir_settle_floats on, nothing may change the bits of a float. */
    const struct gen_device *device;
};

/* A kernel with the subroutines that it reaches. They take and return dwords. */
struct ir_unit {
    struct arena *arena;
    /* Emptied between passes, so that each finds its memory in the cache. May be NULL. */
    struct arena *scratch;
    struct cruller_kernel *kernel;
    VEC(struct ir_function *) functions; /* Each before its callers, so the kernel's own is the last. */
    unsigned width;                      /* Zero when the code is right at any SIMD width. */
    unsigned min_width;                  /* Zero when the code counts on no lanes running in step. */
    unsigned max_width;                  /* Zero when none is too wide to pay. */
    uint32_t group_count;                /* Of the launch that it is compiled for, or zero. */
    uint32_t peak_position;              /* If it spills: where most is live. */
    bool knows_launch;                   /* Its guards fix the size of a group. Costly passes may then run. */
    bool flush_denormals;
    bool has_distinct_buffers, has_no_bias; /* By the guards of its variant. */
    const uint8_t *constants; /* The start of the program's data, as far as no run changes it. */
    uint32_t constant_bytes;
    const struct gen_device *device;
    struct arena
        *footprint_arena; /* If not NULL, the next cleaning finds the footprint, and keeps it there. */
    struct trace *trace;  /* May be NULL. */
};

struct ir_op_info {
    const char *name, *signature, *attributes;
    uint16_t classes;    /* enum ir_class */
    uint16_t properties; /* enum ir_property */
};

extern const struct ir_op_info ir_ops[IR_OP_COUNT];

#define ir_foreach_block(block, function)                                                           \
    for (struct ir_block **block##_at = (function)->blocks.items, *block;                           \
         block##_at < (function)->blocks.items + (function)->blocks.count && (block = *block##_at); \
         block##_at++)

/* The current instruction may be removed or moved. */
#define ir_foreach_inst(inst, block)                                                                 \
    for (struct ir_inst *inst = (block)->first, *inst##_next; inst && (inst##_next = inst->next, 1); \
         inst = inst##_next)
#define ir_foreach_inst_reverse(inst, block)                                                        \
    for (struct ir_inst *inst = (block)->last, *inst##_prev; inst && (inst##_prev = inst->prev, 1); \
         inst = inst##_prev)
#define ir_foreach_phi(phi, block)                          \
    for (struct ir_inst *phi = (block)->first, *phi##_next; \
         phi && phi->op == IR_PHI && (phi##_next = phi->next, 1); phi = phi##_next)
#define ir_foreach_src(source, inst) \
    for (struct ir_inst **source = (inst)->src; source < (inst)->src + (inst)->src_count; source++)

static inline bool ir_has(const struct ir_inst *inst, enum ir_property property)
{
    return ir_ops[inst->op].properties & property;
}

/* Whether it is in any of those classes. */
static inline bool ir_is(const struct ir_inst *inst, enum ir_class classes)
{
    return ir_ops[inst->op].classes & classes;
}

/* In work-items. Zero if it is not known, or if lanes do not stand for single work-items. */
static inline uint32_t ir_group_size(const struct ir_unit *unit)
{
    const uint32_t *size = unit->kernel->required_group_size;

    return unit->kernel->items_per_lane[0] ? 0 : size[0] * size[1] * size[2];
}

static inline unsigned ir_bits(enum ir_type type)
{
    return type == IR_BOOL ? 1 : 4U << type;
}

static inline bool ir_is_const(const struct ir_inst *inst, uint64_t value)
{
    return inst->op == IR_CONST && inst->value == (value & low_mask(ir_bits(inst->type)));
}

/* The offset of a pointer argument in its surface. */
static inline bool ir_is_bias(const struct ir_inst *inst)
{
    return inst->op == IR_PAYLOAD && inst->field.kind == CRULLER_FIELD_BIAS;
}

static inline struct cruller_field ir_field_of(const struct ir_inst *payload)
{
    return (struct cruller_field){.kind = payload->field.kind,
                                  .index = payload->field.index,
                                  .source_offset = payload->field.offset,
                                  .size = payload->type == IR_B64 ? 8 : 4};
}

static inline uint32_t ir_operand_count(const struct ir_inst *inst)
{
    return inst->src_count - !!(inst->flags & IR_GUARDED);
}

/* Whether `inst` is `op` with a constant second source. */
static inline bool ir_is_with_const(const struct ir_inst *inst, enum ir_op op)
{
    return inst->op == op && inst->src[1]->op == IR_CONST;
}

/* Of an instruction with two sources, the one that is not number `index`. */
static inline struct ir_inst *ir_other_source(const struct ir_inst *inst, unsigned index)
{
    return inst->src[1 - index];
}

static inline struct ir_inst *ir_resolve(struct ir_inst *inst)
{
    while (inst->replacement)
        inst = inst->replacement;
    return inst;
}

static inline void ir_resolve_sources(struct ir_inst *inst)
{
    ir_foreach_src (source, inst)
        if ((*source)->replacement)
            *source = ir_resolve(*source);
}

static inline unsigned ir_succ_count(const struct ir_block *block)
{
    return !!block->succ[0] + !!block->succ[1];
}

/* Which of the edges of `block` leads to `succ`. */
static inline unsigned ir_edge_to(const struct ir_block *block, const struct ir_block *succ)
{
    return block->succ[1] == succ ? 1 : 0;
}

static inline struct ir_block *ir_other_succ(const struct ir_block *block, const struct ir_block *succ)
{
    return block->succ[1 - ir_edge_to(block, succ)];
}

/* Instructions. */
struct ir_inst *ir_copy_inst(struct ir_function *function, const struct ir_inst *model);
void ir_insert(struct ir_block *block, struct ir_inst *before, struct ir_inst *inst); /* NULL: at the end. */
void ir_remove(struct ir_inst *inst);
void ir_move(struct ir_block *block, struct ir_inst *before, struct ir_inst *inst);
void ir_replace(struct ir_inst *inst, struct ir_inst *replacement);
/* `dwords_of` has, for each of the first `id_count` values, NULL or what its extracts are to become. */
void ir_replace_extracts(struct ir_function *function, struct ir_inst **const *dwords_of, uint32_t id_count);

struct ir_inst *ir_first_after_phis(const struct ir_block *block);
struct ir_inst *ir_first_place_after(const struct ir_inst *value); /* Past any phis and leaves. */
struct ir_inst *ir_add_phi(struct ir_function *function, struct ir_block *block, enum ir_type type);
struct ir_inst *ir_leaf(struct ir_function *function, const struct ir_inst *model);
struct ir_inst *ir_const(struct ir_function *function, enum ir_type type, uint64_t value);

struct ir_table ir_table_for(const struct ir_function *function); /* With room for all its instructions. */

/* The slot that holds an instruction equal to `inst`, or else an empty one to fill. */
struct ir_inst **ir_table_slot(struct arena *arena, struct ir_table *table, const struct ir_inst *inst);

/* Blocks and edges. */
struct ir_function *ir_new_function(struct arena *arena, const char *name);
struct ir_block *ir_add_block(struct ir_function *function);
void ir_end_block(struct ir_function *function, struct ir_block *block, struct ir_inst *condition,
                  struct ir_block *taken, struct ir_block *other);
unsigned ir_pred_index(const struct ir_block *block, const struct ir_block *pred);
void ir_set_pred(struct ir_block *block, unsigned index, struct ir_block *pred);
void ir_remove_pred(struct ir_block *block, unsigned index);
/* Adds `pred`, for which the phis take what they take for predecessor number `like`. */
void ir_add_pred(struct ir_function *function, struct ir_block *block, struct ir_block *pred, unsigned like);
void ir_retarget(struct ir_block *block, const struct ir_block *from, struct ir_block *to);
struct ir_block *ir_split_edge(struct ir_function *function, struct ir_block *from, struct ir_block *to);
/* A new block on the way out of a loop's latch. */
struct ir_block *ir_split_exit(struct ir_function *function, const struct ir_block *header);

/* Text, and checking. Errors go to `log`. */
void ir_print(const struct ir_function *function, struct text *out);
void ir_print_inst(const struct ir_inst *inst, struct text *out);
struct ir_function *ir_parse(struct arena *arena, const char *source, struct text *log);
const char *ir_check_types(const struct ir_inst *inst); /* What is wrong with them, or NULL. */
bool ir_validate(const struct ir_function *function, struct text *log);

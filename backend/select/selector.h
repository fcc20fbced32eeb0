/* What the parts of instruction selection share.
 *
 * Selection runs backwards, and a value is computed only if a later instruction asked for it. So an
 * instruction that folds its source into itself just never asks. */
#pragma once

#include "backend/select/select.h"
#include "hw/messages.h"
#include "support/map.h"

enum kind { SIGNED, UNSIGNED, REAL };

struct selected {
    struct mir_operand place; /* Null until it is asked for. */
    uint32_t phi;             /* The register that predecessors write. */
    bool feeds_phi;
    bool is_used_elsewhere;                  /* In another block. */
    struct mir_inst *broadcast;              /* The latest that copies a scalar factor to all lanes, */
    const struct mir_block *broadcast_block; /* and where. */
    const struct ir_inst *extract; /* Of a tuple, its first extract that is needed; of that, the next. */

    /* Of a bool. */
    bool is_inverted; /* Its mask holds the opposite. */
    bool all_lanes;   /* Although it is uniform, more than the first bit of its mask is read. */
    uint8_t chained;  /* One more than the source that is compared in place, under the other as predicate. */
};

/* What the functions of a unit share. */
struct payload {
    VEC(struct cruller_field) fields;
    VEC(struct cruller_surface) surfaces;
    VEC(struct cruller_sampler) samplers;
    struct map dword_literals, qword_literals; /* Their offsets, plus one. */
    uint32_t dword_offsets;                    /* Likewise. */
    unsigned literal_bytes;
    uint32_t private_offset_field; /* Plus one. */
};

struct selector {
    struct select_options options;
    struct mir_unit *unit;
    struct payload *payload;
    struct mir_function *function;
    const struct ir_function *source;
    struct selected *values;

    struct mir_block *block;
    struct mir_inst *before; /* The cursor. */
    bool in_bundle, is_fixed;
    uint32_t position;
    uint32_t waiting_from; /* The first block during which lanes may wait for one after this. */

    uint32_t payload_registers[GEN_GRF_COUNT];
    uint32_t whole_payload; /* Stands for all of it, which calls and returns keep alive. */
    struct mir_operand return_address;
    bool flushes_denormals;
    struct mir_operand frame;               /* Private variables in registers. */
    struct mir_operand lane_start;          /* Where each lane's first private dword is. */
    uint32_t sampler_headers[IR_MAX_TUPLE]; /* By the last channel to read. */
};

struct condition {
    uint32_t mask;
    bool inverse;
};

/* emit.c: new instructions, at the cursor. */
unsigned select_lanes(const struct selector *s);
bool select_saves(struct selector *s, unsigned bytes); /* Whether to spend instructions to free that much. */
struct mir_inst *select_append(struct selector *s, struct mir_inst *inst, bool per_lane);
struct mir_inst *select_emit(struct selector *s, enum gen_opcode op, struct mir_operand dst, unsigned count,
                             const struct mir_operand *sources);
#define emit(s, op, dst, ...)                                                  \
    select_emit(s, op, dst, ARRAY_SIZE(((struct mir_operand[]){__VA_ARGS__})), \
                (struct mir_operand[]){__VA_ARGS__})
struct mir_inst *emit_for_thread(struct mir_inst *inst, unsigned lanes);
struct mir_operand select_temp(struct selector *s, enum gen_type type, bool per_lane);
struct mir_operand select_register(struct selector *s); /* One whole register for the thread. */
struct mir_operand select_registers(struct selector *s, unsigned bytes); /* As many as hold that much. */
struct mir_operand select_mask(struct selector *s);

/* legalise.c: moves the sources of `inst` that the chip cannot take as they are. */
void select_legalise_sources(struct selector *s, struct mir_inst *inst);

/* float_errata.c: replaces those sources of `inst` for which the chip would give a wrong result. */
void select_avoid_float_errata(struct selector *s, const struct ir_inst *inst, struct mir_operand sources[2]);

/* type_mixes.c: for the whole function, once it is selected. */
void select_type_mixes(struct selector *s);

/* values.c: where a value is. */
enum gen_type select_type(enum ir_type type, enum kind kind);
enum gen_type integer_type(unsigned bytes, bool is_signed);
struct mir_operand retype(struct mir_operand operand, enum gen_type type); /* The low part, if narrower. */
struct mir_operand high_dword(struct mir_operand operand);
struct mir_operand from_lane(struct mir_operand operand, unsigned lane); /* Of a per-lane register. */
struct mir_operand select_value(struct selector *s, const struct ir_inst *value,
                                enum kind kind); /* A register. */
struct mir_operand select_value_or_imm(struct selector *s, const struct ir_inst *value, enum kind kind);
struct mir_operand select_source(struct selector *s, const struct ir_inst *value,
                                 enum kind kind); /* With modifiers. */
struct mir_operand select_source_or_imm(struct selector *s, const struct ir_inst *value, enum kind kind);
/* Moves them to the modifiers of `operand`. */
const struct ir_inst *select_strip_signs(const struct ir_inst *value, struct mir_operand *operand);
struct mir_operand select_low_part(struct selector *s, const struct ir_inst *value, enum gen_type type);
/* What a low.16 of a dword reads: a word, or a byte that is yet to be extended. */
struct mir_operand select_low_word(struct selector *s, const struct ir_inst *low, enum kind kind);
struct mir_operand select_extension(struct selector *s, const struct ir_inst *extension);
struct mir_operand select_result(const struct selector *s, const struct ir_inst *inst, enum kind kind);
bool select_is_view(const struct ir_inst *value);

/* payload.c: what a thread starts with. */
struct mir_operand select_leaf(struct selector *s, const struct ir_inst *leaf);
struct mir_operand select_literal(struct selector *s, uint64_t bits, enum gen_type type);
struct mir_operand select_dword_offsets(struct selector *s,
                                        unsigned count); /* The words 0, 4, 8 and so on. */
struct mir_operand select_r0(const struct selector *s, unsigned dword);
void select_copy_r0(struct selector *s, struct mir_operand dst);
unsigned select_surface(struct selector *s, enum cruller_surface_kind kind, unsigned arg, bool writes);
unsigned select_sampler(struct selector *s, bool is_arg, unsigned value);
struct mir_operand select_pinned(struct selector *s, enum mir_anchor anchor, unsigned location,
                                 struct mir_vreg shape);
struct mir_operand select_lane_numbers(struct selector *s);
struct mir_operand select_private_offset(struct selector *s); /* In scratch: the size of the spills. */
bool select_finish_payload(struct mir_unit *unit, const struct payload *payload, struct text *log);

/* condition.c */
void select_plan_conditions(struct selector *s);
struct condition select_condition(struct selector *s, const struct ir_inst *value, bool all_lanes);
struct mir_operand select_mask_source(struct selector *s, const struct ir_inst *value, bool all_lanes);
enum gen_cond select_reversed(enum gen_cond cond); /* For the sources in the other order. */
void select_bool(struct selector *s, const struct ir_inst *inst);

/* message.c: a message is put together here, and then sent. */
struct message {
    struct mir_message info;
    bool per_lane;
    bool copies_later; /* The copies out of the answer may well stay, so they must not follow it at once. */
    struct condition guard;
    unsigned lanes, first_lane; /* Zero lanes: all of them. */
    struct mir_operand sources[MIR_MAX_PARTS], results[IR_MAX_TUPLE];
    const struct mir_inst *makers[MIR_MAX_PARTS]; /* Of the sources that are not computed yet. */
    unsigned source_count, result_count;
};

void message_guard(struct selector *s, struct message *message, const struct ir_inst *access);
void message_add(struct selector *s, struct message *message, const struct ir_inst *value);
void message_add_in_place(struct selector *s, struct message *message, const struct ir_inst *value);
void message_add_address(struct selector *s, struct message *message, const struct ir_inst *address);
unsigned message_take_tuple(struct selector *s, struct message *message, const struct ir_inst *tuple);
struct mir_inst *message_send(struct selector *s, const struct message *message);
void message_await(struct selector *s, const struct mir_inst *send);
void message_send_in_eights(struct selector *s, struct message *message);

/* bytes.c: each returns whether the value is of its kind. The rest of a saturated byte's dword is undefined.
 */
bool select_saturated_byte(struct selector *s, const struct ir_inst *value, struct mir_operand *dword);
bool select_dword_of_bytes(struct selector *s, const struct ir_inst *inst, struct mir_operand dst);

/* fields.c: returns whether the `or` is one instruction with the shift before it. */
bool select_joined_fields(struct selector *s, const struct ir_inst *inst);

void select_alu(struct selector *s, const struct ir_inst *inst, struct mir_operand dst);
struct mir_inst *select_on_dwords(struct selector *s, enum ir_op op, struct mir_operand dst,
                                  struct mir_operand x, struct mir_operand y);
/* The message for the owords at the address of `inst`, without its results. */
struct message select_block_read(struct selector *s, const struct ir_inst *inst, enum gen_block_size size);
void select_rows(struct selector *s, const struct ir_inst *inst);
void select_memory(struct selector *s, const struct ir_inst *inst);
unsigned select_private_granule(const struct ir_unit *source);
void select_private(struct selector *s, const struct ir_inst *inst);
void select_frame_start(struct selector *s);
void select_access_at(struct selector *s, const struct ir_inst *inst, struct mir_operand address,
                      unsigned first_dword, unsigned dwords);
void select_media_block(struct selector *s, const struct ir_inst *inst);
void select_image(struct selector *s, const struct ir_inst *inst);
void select_sampler_headers(struct selector *s);
void select_fence(struct selector *s, const struct ir_inst *inst);
void select_final_fence(struct selector *s); /* If the chip needs one. */
void select_barrier(struct selector *s);
void select_timestamp(struct selector *s, const struct ir_inst *inst);
void select_lanes_op(struct selector *s, const struct ir_inst *inst);
void select_call(struct selector *s, const struct ir_inst *inst);

void select_return(struct selector *s, const struct ir_inst *inst);
void select_subroutine_start(struct selector *s);
void select_block_end(struct selector *s, const struct ir_block *block);
void select_phi(struct selector *s, const struct ir_inst *phi);

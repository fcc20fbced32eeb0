/* Compiling a kernel for some of its launches. All of these take a cleaned unit. */
#pragma once

#include "ir/ir.h"

/* Costs count instructions on all lanes. */
struct ir_survey {
    float cost, lane_messages, image_reads;
    float held_back;   /* Of loads that could go sooner if no other buffer were theirs. */
    float parity_cost; /* Of what only lanes of some parities run, if the kernel reads images. */
    unsigned instructions;
    bool writes_anywhere, uses_later_axes, cooperates;
    bool may_spin; /* A loop has an atomic or a volatile load, and so may wait for another work-item. */
    bool may_assume_lockstep; /* It has volatile local memory, as code does that leaves out barriers within a
                                 thread. */
};

struct ir_survey ir_survey(struct ir_function *function);

/* parity.c: by block. Needs an estimate of divergence. */
bool *ir_find_parity_blocks(const struct ir_function *function);

/* Rows, tiles, parities or none of them. For each variant, before it is tuned. */
void ir_choose_lanes(struct ir_unit *unit, const struct ir_survey *survey);

/* The guards of a variant that promises to pay for being compiled with every build; or none. */
struct ir_proposal {
    struct cruller_guard guards[3];
    uint32_t count;
};

struct ir_proposal ir_propose_variant(struct ir_unit *unit, const struct ir_survey *survey);

/* With a description of its own, in the same arena. */
struct ir_unit *ir_copy_unit(const struct ir_unit *unit);

/* Puts in what the guards say. They must be valid for the kernel, and the unit's floats settled. */
void ir_specialise(struct ir_unit *unit, const struct cruller_guard *guards, size_t guard_count);

/* facts.c: valid guards, as knowledge about a unit. */
struct ir_facts {
    struct ir_unit *unit;
    const struct cruller_guard *guards;
    size_t count;
};

struct ir_knowledge {
    uint64_t known; /* A mask. */
    uint64_t bits;  /* Zero where they are not known. */
    uint64_t least, largest;
};

struct ir_knowledge ir_knowledge_of(const struct ir_facts *facts, const struct cruller_field *read);
uint32_t ir_known_size(const struct ir_facts *facts, enum cruller_field_kind kind,
                       unsigned axis); /* Or zero. */
bool ir_guard_is_about(const struct cruller_guard *guard, const struct ir_inst *payload);

/* For the first work-item of the middle group. False if it is not known. */
bool ir_typical_value(const struct ir_facts *facts, const struct ir_inst *leaf, uint64_t *value);

struct ir_typical {
    uint64_t bits;
    bool is_known;
};

/* Likewise by id, for the integers that follow from leaves by arithmetic alone. */
struct ir_typical *ir_find_typical_values(const struct ir_facts *facts, const struct ir_function *function);

/* Tells the unit the size and the local memory of its groups, and their number. The choices of lanes and of
 * the width go by those. */
void ir_note_launch_size(const struct ir_facts *facts);

typedef VEC(struct cruller_guard) ir_guard_list;

/* Whether the variant will keep the launch's groups. For pages it does, and must know its addresses too. */
enum ir_purpose { IR_FOR_GROUPS, IR_FOR_CELLS, IR_FOR_PAGES };

/* Adds guards, which follow from the facts, on the numbers that are worth knowing. */
void ir_pick_numbers(const struct ir_facts *facts, enum ir_purpose purpose, ir_guard_list *picked);

/* local_fields.c. Returns whether it changed anything. */
bool ir_pack_local_fields(const struct ir_unit *unit);

/* Sets `runs` in each block of a tuned unit. False if the kernel runs too long to be followed. */
bool ir_count_runs(const struct ir_facts *facts);

/* lines.c: after that, the clocks that a lane's accesses to buffers take of its subslice's data port. */
float ir_estimate_lines(const struct ir_unit *unit);

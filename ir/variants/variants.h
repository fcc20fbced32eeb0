/* Compiling a kernel for some of its launches. All of these take a cleaned unit. */
#pragma once

#include "ir/ir.h"

/* Costs count instructions on all lanes. */
struct ir_survey {
    float cost, lane_messages, image_reads;
    float held_back; /* Of loads that could go sooner, or to the sampler, if no other buffer were theirs. */
    unsigned instructions;
    bool writes_anywhere, uses_later_axes, cooperates;
};

struct ir_survey ir_survey(struct ir_function *function);

/* Rows, tiles or neither. For each variant, before it is tuned. */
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

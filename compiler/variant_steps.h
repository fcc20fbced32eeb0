/* The steps that all kinds of variant share. Those that return a bool fail only for a fault of the compiler,
 * which is then in the job's log. */
#pragma once

#include "compiler/kernel.h"
#include "ir/variants/variants.h"

/* A kernel, and what is known of its launch. */
struct attempt {
    struct kernel_job *job;
    const struct kernel_target *target;
    const struct cruller_kernel *kernel;
    struct ir_unit *stored; /* Cleaned. Each candidate starts from a copy. */
    const struct cruller_guard *offered;
    uint32_t offered_count;

    /* For a variant that must gain. */
    const struct cruller_variant *rival;
    float rival_line_clocks;
    bool reads_images;
};

struct candidate {
    struct ir_unit *unit; /* NULL for none. */
    ir_guard_list guards;
    float clocks;            /* Of a work-item, once it is compiled. */
    float line_clocks;       /* Likewise, if the lines of buffers were all that took time. */
    bool has_only_item_loop; /* See `has_loops` in its description. */
    float saved_clocks;      /* What other code would take, for a reason that no estimate shows. Or zero. */
};

static inline struct ir_facts launch_of(const struct attempt *a, struct ir_unit *unit)
{
    return (struct ir_facts){unit, a->offered, a->offered_count};
}

bool is_offered(const struct attempt *a, enum cruller_guard_kind kind);
void take_all_guards(const struct attempt *a, struct candidate *c);

/* For a unit that was made from a copy of the other's. */
struct candidate with_guards_of(const struct candidate *other, struct ir_unit *unit);

/* Adds it if it is offered, and not there yet. */
void take_property(const struct attempt *a, struct candidate *c, enum cruller_guard_kind kind);

/* Puts in the candidate's guards, and cleans it. */
bool apply_guards(const struct attempt *a, struct candidate *c);

/* Cleans a unit that has changed, until no more loops come to have known counts. */
bool clean_candidate(const struct attempt *a, struct candidate *c);

/* Gathers and wide writes. It may add a guard. */
bool combine_image_accesses(const struct attempt *a, struct candidate *c);

struct ir_survey choose_lanes(struct ir_unit *unit);

/* Tunes and compiles it, with each block weighed by how often it runs in the launch. `width` may be zero. */
enum cruller_status compile_for_launch(const struct attempt *a, struct candidate *c, unsigned width,
                                       bool may_spill);

/* Builds the vector steps of one instruction: loads and conversions into temporaries, and a store. */
#pragma once

#include "sim/eu/vectors.h"

/* How the lanes of a value are to be read. */
enum domain { U32, S32, U64, S64, F32, F64, DOMAIN_COUNT };

struct value {
    struct eu_source source;
    enum domain domain;
    bool is_scalar;
};

struct builder {
    struct eu_kernel *kernel;
    const struct eu_inst *inst;
    const struct gen_inst *gen;
    const struct eu_vectors *vectors;
    struct eu_mask mask; /* Of the step that writes the destination. */
    unsigned temporary;  /* Where results go. */
    unsigned first_step;
    bool has_failed; /* Something has no vector form. Building goes on, and is thrown away. */
};

static inline bool is_wide(enum domain domain)
{
    return domain == U64 || domain == S64 || domain == F64;
}

enum domain domain_of(enum gen_type type);
struct value constant(enum domain domain, uint64_t bits);

/* Computes every lane into the current temporary. Unused sources are NULL. */
struct value build(struct builder *b, const eu_operation operation, enum domain domain,
                   const struct value *first, const struct value *second, const struct value *third);
struct eu_step *last_step(const struct builder *b);

/* The operand has a source's region. Its modifiers are applied, after widening to the domain. */
struct value build_load(struct builder *b, const struct gen_operand *operand, enum domain domain);

/* Converts as a write to `type` does. An integer must be exact if it saturates or becomes a float. */
struct value build_conversion(struct builder *b, struct value value, enum gen_type type, bool saturate);

/* What a converted value would be if it were stored and loaded again. */
struct value build_as_stored(struct builder *b, struct value value, enum gen_type type);
void build_store(struct builder *b, struct value value, const struct gen_operand *operand);

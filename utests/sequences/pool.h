/* The kernels that many sequences share. Each folds what it reads into one number, and writes that. They
 * differ in where they do so. */
#pragma once

#include "hw/device.h"
#include "utests/sequences/formula.h"

enum { POOL_KERNELS = 40, MAX_PARAMETERS = 5, MAX_GROUP_ITEMS = 64 };

/* What a memory parameter holds. */
enum element { OF_UCHAR, OF_USHORT, OF_UINT, OF_FLOAT, OF_REAL_TEXELS, OF_UINT_TEXELS };

static inline bool is_texel(enum element element)
{
    return element >= OF_REAL_TEXELS;
}

static inline unsigned element_bytes(enum element element)
{
    return 1u << MIN(element, OF_UINT);
}

struct parameter {
    enum element element;
    bool is_read, is_written;
    bool has_base; /* A further argument is added to each index. */
    bool is_constant, is_volatile;
};

enum action { LOAD, STORE, ADD_ATOMICALLY };
enum index_type { INT_INDEX, UINT_INDEX, LONG_INDEX, SIZE_INDEX, INDEX_TYPES };

/* From AT_CENTRE on, a read may reach other texels than the one that it names. */
enum sampling {
    NO_SAMPLER,
    TO_EDGE,
    TO_BORDER,
    BY_ARGUMENT,
    AT_CENTRE,
    INTERPOLATED,
    REPEATED,
    SAMPLINGS,
};

struct access {
    enum action action;
    unsigned parameter;
    unsigned other_parameter;                /* If it differs, odd columns take it instead. */
    const struct formula *x, *y, *condition; /* The last two may be NULL. */
    enum index_type index_type;
    unsigned lanes;
    unsigned scatter; /* A mask: these bits of what has been read are added to the index. */
    enum sampling sampling;
};

/* A run of accesses, perhaps in a loop. */
struct passage {
    const struct formula *start, *test, *next; /* All NULL without a loop. */
    bool tests_last;
    VEC(struct access) accesses;
    bool ends_in_exchange; /* The work-items of a group then pass their numbers on, through local memory. */
};

struct pool_kernel {
    unsigned number, dimensions;
    struct parameter parameters[MAX_PARAMETERS]; /* The first is written, and the second is read. */
    unsigned parameter_count;
    const struct formula *x, *y, *condition; /* Work-items for which the last is zero do nothing. */
    const struct formula *seasoning;         /* Goes into what it writes. May be NULL. */
    VEC(struct passage) passages;
    bool is_pointwise, strides_over_range, knows_groups, has_barriers, prints, uses_table, asks_images;
};

struct pool {
    struct pool_kernel kernels[POOL_KERNELS];
    const struct gen_device *chip;
};

struct pool *generate_pool(struct arena *arena, uint64_t seed, const struct gen_device *chip);

/* What the kernels' source needs before it. It takes the macro PROGRAM, a number. */
extern const char pool_prologue[];

/* Kernel N is named kN. It takes its memory parameters, a base for each, a sampler, the terms from TERM_WIDTH
 * to TERM_WILD, and a salt. */
void print_kernel(const struct pool_kernel *kernel, struct text *out);

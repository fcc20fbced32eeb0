/* A generated program: a tree, with its launch and its inputs. */
#pragma once

#include "generator/operations.h"
#include "hw/device.h"
#include "support/text.h"

enum { IMAGE_WIDTH = 12, SUB_BUFFER_ALIGNMENT = 128 };

/* What a pointer argument points into. */
enum holder { OWN_BUFFER, SUB_BUFFER, SHARED_MEMORY };

/* What the generator may do with a variable. */
enum role {
    PLAIN,
    UNIFORM,  /* Is given only what a group or a row agrees on, though not always by all of it. */
    FLAG,     /* A bool. */
    FIXED,    /* A small integer that only its own loop or the prologue sets. */
    ARGUMENT, /* A small integer, the same everywhere. */
    INPUT,
    OWNED,  /* An array of which each work-item has a share. */
    TILE,   /* The same, but between barriers others read it. */
    TALLY,  /* An array that all change, with one commutative atomic operation. */
    RESULT, /* An array in the buffer `out`, with an element for each work-item. */
};

struct variable {
    const char *name;
    const struct type *type;
    enum space space;
    enum role role;
    bool is_parameter, is_volatile, is_restrict;
    bool is_image;    /* An input whose elements are the texels of a 2D image, in rows of IMAGE_WIDTH. */
    unsigned index;   /* In the program's list. */
    uint8_t *initial; /* Local memory has nothing. */
    unsigned offset;  /* Of a result, in `out`. */

    const struct variable *same_as; /* An earlier argument that is given the same buffer. */
    unsigned share;                 /* Elements for each work-item. */
    bool is_interleaved;
    enum operation tally;

    enum holder holder;
    unsigned before, after; /* Bytes of the allocation around the array, which must stay as they are. */
    unsigned entry; /* The element at which the argument points. Those before it have negative indices. */
};

typedef VEC(struct variable *) variable_list;

enum form {
    /* Places */
    VARIABLE,
    MEMBER,  /* record; `number` says which */
    ELEMENT, /* array or pointer, index */
    LANE,    /* vector; `number` says which */
    LANES,   /* vector; `number` is as for SWIZZLE. Only assigned to */
    SPAN,    /* element: vloadn or vstoren from there on */

    /* Values */
    LITERAL,
    WORK_ITEM, /* `number` is the axis */
    OPERATE,
    COMPARE,
    CONVERT,
    REINTERPRET,
    GATHER,  /* the parts of a vector, or one scalar for all lanes */
    SWIZZLE, /* vector; `number` has four bits for each lane */
    CHOOSE,  /* condition, if true, if false */
    BOTH,
    EITHER,
    NEITHER,
    ANY,
    ALL,
    ADDRESS, /* element */
    BOUND,   /* integer, taken modulo `number` */

    /* Values with effects: a statement has at most one, and assigns it to a plain variable. */
    CALL,
    ATOMIC, /* element, operands; `number` is set if others use the element meanwhile */

    /* Statements */
    BLOCK,
    ASSIGN,
    IF,       /* condition, block, block */
    FOR,      /* assignment, condition, assignment, block; `number` is an unrolling hint */
    DO_WHILE, /* the same */
    SWITCH,   /* integer, block */
    CASE,
    DEFAULT,
    LABEL,
    GOTO,
    BREAK,
    CONTINUE,
    RETURN,
    BARRIER, /* `number` is the space */
};

enum query {
    GLOBAL_ID,
    REBUILT_GLOBAL_ID, /* From the group and the local id, whatever the local size. */
    GLOBAL_SIZE,
    GLOBAL_OFFSET,
    LOCAL_ID,
    LOCAL_SIZE,
    GROUP_ID,
    GROUP_COUNT,
    QUERY_COUNT,
};

struct node {
    enum form form;
    const struct type *type; /* A statement has none. */
    VEC(struct node *) kids;
    uint64_t number;
    union {
        struct variable *variable;
        struct function *function;
        const struct value *literal;
        enum operation operation;
        enum query query;
        struct {
            bool saturates;
            enum rounding rounding;
        };
    };
    bool is_guarded; /* The evaluator met operands for which the plain spelling is undefined. */
};

struct function {
    const char *name;
    variable_list variables;
    struct variable *result; /* What it returns; the kernel has none. */
    struct node *body;
};

struct range {
    unsigned dimensions;
    size_t global[3], local[3], offset[3];
    bool driver_chooses; /* The local size; the program does not depend on it. */
    bool is_required;    /* The kernel states the local size. */
};

/* What not every device has. */
enum feature {
    HALVES = 1,
    DOUBLES = 2,
    LONG_ATOMICS = 4,
    ROUNDED_QUOTIENTS = 8,
    VERSION_2 = 16,      /* Generic pointers, and work-groups of unequal sizes. */
    INNER_POINTERS = 32, /* Into shared virtual memory. */
    FLOAT_DENORMALS = 64,
};

struct program {
    struct arena *arena;
    VEC(const struct type *) records;
    variable_list variables, tables;
    VEC(struct function *) functions; /* The kernel is last. */
    struct range range;
    unsigned results_size;
    unsigned features;
    bool would_relax;
    bool is_reloaded; /* It runs from its binary. */

    /* From the evaluator. */
    unsigned remarks;
    uint8_t **memory; /* By variable, after the launch. */
};

#define KERNEL(program) vec_last(&(program)->functions)
#define KID(node, index) ((node)->kids.items[index])

static inline size_t volume(const size_t size[3])
{
    return size[0] * size[1] * size[2];
}

static inline bool is_buffer(const struct variable *variable)
{
    return variable->is_parameter && !variable->is_image &&
           (variable->space == GLOBAL || variable->space == CONSTANT);
}

static inline bool is_output(const struct variable *variable)
{
    return variable->space == GLOBAL && variable->role != INPUT && !variable->same_as;
}

static inline bool is_relaxed(const struct program *program)
{
    return program->would_relax && !(program->remarks & IS_DELICATE);
}

unsigned features_of(const struct gen_device *chip);

/* The program is evaluated, and its results are defined. */
struct program *generate_program(struct arena *arena, uint64_t seed, unsigned features);

/* The same, for kernels of single operations: random ones, or one with every mix of operands. */
struct program *generate_drill(struct arena *arena, uint64_t seed, unsigned features);
struct program *generate_table(struct arena *arena, enum operation operation, const struct type *type,
                               unsigned features);
struct program *generate_conversions(struct arena *arena, const struct type *to, unsigned features);

/* The scalar types in turn, and then NULL. */
const struct type *scalar_at(unsigned index, unsigned features);

/* Runs the launch on the host, and guards what needs it. Returns why the results are not defined, or NULL. */
const char *evaluate_program(struct program *program, struct arena *arena);

void print_program(const struct program *program, struct text *out);
void print_options(const struct program *program, struct text *out);
void describe_program(const struct program *program, const char *title,
                      struct text *out); /* With its launch. */
void print_value(const struct type *type, const uint8_t *bytes, struct text *out);

/* Makes the program as small as it can be while `still_fails`. */
void shrink_program(struct program *program, bool (*still_fails)(const struct program *, void *), void *data);

/* Calls `visit` for the node and all below it. */
void visit_nodes(struct node *node, void (*visit)(struct node *, void *), void *data);

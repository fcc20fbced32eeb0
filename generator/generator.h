/* What the parts of the generator share. Most functions that make a node return NULL where it cannot be made.
 */
#pragma once

#include "generator/program.h"

enum { RECENT = 8, MAX_LABELS = 3 };

typedef VEC(const struct type *) type_list;

/* What a statement may do where it stands. */
struct setting {
    unsigned depth;
    unsigned repeats;  /* At most so many times does a work-item get here. */
    bool is_converged; /* The whole group gets here together. */
    bool can_break, can_continue, can_label;
};

/* The labels of a stretch of code with gotos. */
struct tangle {
    unsigned first, count, placed;
    struct variable *fuel; /* Counts backward jumps. */
};

struct generator {
    struct arena *arena;
    struct program *program;
    uint64_t state, taste;
    type_list scalars, numbers, pointers, aggregates;
    bool is_tame; /* Reals stay robust. */
    bool has_barriers, likes_nans;
    bool likes_rows;          /* Much depends on the later axes alone, and a thread may lie within one row. */
    unsigned local_arguments; /* The percentage of local arrays that are arguments. */
    unsigned label_count;

    struct function *function;
    variable_list scope;
    struct variable *global_index, *local_index; /* In the kernel only. */
    int budget;                                  /* Statements still to make. */
    struct setting setting;
    struct tangle tangle;
    bool wants_uniform;
    bool wants_samples;    /* Leaves are elements of `samples`. */
    variable_list samples; /* Inputs of different types, with an element for each work-item. */
    struct node *recent[RECENT], *last_element; /* For repeating values, and accessing neighbours. */
};

/* choices.c */

uint64_t random_bits(struct generator *g);
unsigned below(struct generator *g, unsigned limit);
unsigned between(struct generator *g, unsigned least, unsigned most);
bool chance(struct generator *g, unsigned percent);
#define ONE_OF(g, ...) ((const unsigned[]){__VA_ARGS__})[below(g, ARRAY_SIZE(((unsigned[]){__VA_ARGS__})))]
#define ANY_OF(g, vec) ((vec)->items[below(g, (vec)->count)])

/* Makes an expression of that type and at most that depth, or ignores both and makes a statement. */
#define MAKER(name)                                                                         \
    struct node *name(struct generator *g, const struct type *type __attribute__((unused)), \
                      int depth __attribute__((unused)))

struct choice {
    unsigned weight;
    MAKER((*make));
};

/* Each program likes some things and shuns others, so that rare combinations come up ("swarm testing"). */
unsigned to_taste(const struct generator *g, unsigned weight, unsigned thing);
struct node *choose(struct generator *g, const struct choice *choices, unsigned count,
                    const struct type *type, int depth);

union lane random_lane(struct generator *g, const struct type *type, bool is_small);
uint8_t *random_data(struct generator *g, const struct type *type, bool is_small);

/* nodes.c */

struct node *make_node(struct generator *g, struct node model, struct node *const *kids, unsigned count);
#define KIDS(...) (struct node *[]){__VA_ARGS__}, ARRAY_SIZE(((struct node *[]){__VA_ARGS__}))
#define NODE(g, form_, type_, ...) make_node(g, (struct node){form_, .type = type_}, KIDS(__VA_ARGS__))
#define LEAF(g, form_, ...) make_node(g, (struct node){.form = form_, __VA_ARGS__}, NULL, 0)
#define OPERATION(g, name, ...) operation_on(g, OP_##name, KIDS(__VA_ARGS__))
#define STATEMENT(g, form, ...) NODE(g, form, NULL, __VA_ARGS__)

struct node *operation_on(struct generator *g, enum operation operation, struct node *const *kids,
                          unsigned count);
struct node *use(struct generator *g, struct variable *variable);
struct node *literal(struct generator *g, const struct type *type, int64_t number);
struct node *cast(struct generator *g, const struct type *type, struct node *node);
struct node *with_number(struct generator *g, enum operation operation, struct node *node, int64_t number);
struct node *bounded(struct generator *g, struct node *integer, unsigned limit);
struct node *element_of(struct generator *g, struct node *base, struct node *index);
struct node *work_item(struct generator *g, enum query query, unsigned axis);
struct node *empty_block(struct generator *g);
struct node *when(struct generator *g, struct node *condition, struct node *statement);
void append(struct generator *g, struct node *block, struct node *statement);

/* Declares it in the function, but leaves it out of scope. */
struct variable *new_variable(struct generator *g, const char *prefix, const struct type *type,
                              enum space space, enum role role);
void enter_scope(struct generator *g, struct variable *variable);
void leave_scope(struct generator *g, unsigned count);

/* places.c */

#define ROLE(role) (1u << (role))
struct variable *pick_variable(struct generator *g, unsigned roles, const struct type *type);
struct node *own_element(struct generator *g, struct variable *array, struct node *index);
struct node *place_to_read(struct generator *g, const struct type *type);
struct node *place_to_write(struct generator *g, const struct type *type);
struct node *pointer_value(struct generator *g, const struct type *type);

/* indices.c */

const struct type *index_type(struct generator *g);
struct node *index_expression(struct generator *g);
struct node *small_uniform(struct generator *g, const struct type *type);
struct node *linear_index(struct generator *g, const struct type *type, enum space space);

/* expressions.c */

bool applies(const struct generator *g, enum operation operation, const struct type *type);
struct node *random_literal(struct generator *g, const struct type *type, bool is_small);
MAKER(near_limit);
MAKER(near_tie);
struct node *expression(struct generator *g, const struct type *type, int depth);
struct node *converted(struct generator *g, const struct type *type,
                       struct node *node); /* From any number. */
struct node *condition(struct generator *g, int depth);
struct node *value_of(struct generator *g, const struct type *type); /* Of any kind. */

/* generate.c */

void begin_function(struct generator *g, int budget);
struct variable *declare(struct generator *g, const char *prefix, const struct type *type, enum space space,
                         enum role role);
struct variable *declare_index(struct generator *g, const char *name, enum space space);

/* probes.c */

struct node *sample(struct generator *g, const struct type *type); /* Of which the compiler knows nothing. */
struct node *sample_at(struct generator *g, const struct type *type, unsigned shift); /* One of three. */
struct node *uniform_sample(struct generator *g, const struct type *type);
struct node *probe(struct generator *g);

/* placement.c */

void place_buffers(struct generator *g);

/* statements.c, loops.c, sharing.c, edges.c */

struct node *block(struct generator *g, unsigned count);
struct node *observe(struct generator *g, struct node *value);
struct node *accumulate(struct generator *g, struct node *place, struct node *value);

/* The body is an empty block; the counter is in scope, and the setting changed, until the caller undoes both.
 */
struct node *enter_loop(struct generator *g, bool is_uniform);
struct node *counting_loop(struct generator *g, struct variable *counter, unsigned count);

MAKER(general_loop);
MAKER(summing_loop);
MAKER(walking_loop);
MAKER(edge_sweep);
MAKER(exchange);
MAKER(converged_flow);
MAKER(tally);
MAKER(own_atomic);
const struct type *atomic_type(struct generator *g);
enum operation commutative_atomic(struct generator *g);

/* What the parts of the generator of sequences share. */
#pragma once

#include "generator/generator.h"
#include "utests/sequences/sequence.h"

/* The commands that a further use of a root must follow. */
struct root_users {
    step_set writers, readers;
};

struct author {
    struct generator g;
    const struct pool *pool;
    struct sequence *sequence;
    unsigned width, height, pitch; /* Of most objects and launches, in elements. */
    bool is_released[MAX_OBJECTS];
    unsigned lasting_objects; /* The first ones, from which launches take their further arguments. */

    unsigned queue; /* That gets the commands for now. */
    struct root_users users[MAX_OBJECTS], output;
    step_set commands[MAX_QUEUES];
    step_set before_barrier[MAX_QUEUES]; /* All later commands of the queue follow these. */
    step_set known_to_have_ended;
    step_set unset_user_events, next_waits;
    bool may_fail_commands;
};

/* order.c: adds a step, with the waits that keep it from racing with the earlier ones. */
void add_step(struct author *a, struct step step);

static inline const struct object *object_at(const struct author *a, unsigned index)
{
    return &a->sequence->objects[index];
}

/* objects.c. Those that return an object give NO_OBJECT if there is no room or none suits. */
enum { NO_OBJECT = MAX_OBJECTS };

unsigned add_object(struct author *a, enum element element, bool is_plain);
unsigned add_layered_image(struct author *a);
unsigned add_copy_of(struct author *a, unsigned original);
unsigned add_view(struct author *a, unsigned parent);
bool object_suits(const struct object *object, enum element element);
unsigned pick_object(struct author *a, unsigned among, const enum element *element); /* NULL for any. */
void release_object(struct author *a, unsigned object);

/* transfers.c. `is_whole` holds for the object `to`, or for the one that is read. */
void add_copy(struct author *a, unsigned to, unsigned from, bool is_whole);
void add_host_transfer(struct author *a, enum step_kind kind, unsigned object, bool is_whole);

/* Fills about what a pointwise launch would write: sometimes a little less or more. */
void add_fill_under(struct author *a, const struct launch *launch);

/* launches.c: tries to launch a kernel that reads `input`, and returns the object that it writes. That is
 * `output` if it is given. */
enum launch_wish { WANTS_POINTWISE = 1 << 0, WANTS_FILL_BEFORE = 1 << 1 };

unsigned add_launch(struct author *a, unsigned input, unsigned output, unsigned wishes);

/* A generated host program: a list of OpenCL calls whose results do not depend on timing. */
#pragma once

#include <CL/cl.h>

#include "generator/run.h"
#include "utests/sequences/pool.h"

enum { MAX_STEPS = 128, MAX_OBJECTS = 48, MAX_QUEUES = 3 };

typedef unsigned __int128 step_set __attribute__((aligned(8))); /* As an arena aligns. */

static inline step_set step_bit(unsigned step)
{
    return (step_set)1 << step;
}

#define foreach_step(step, set)                       \
    for (unsigned step = 0; step < MAX_STEPS; step++) \
        if ((set) >> step & 1)

struct texel_format {
    cl_image_format format;
    enum element element;
    unsigned bytes;
};

enum backing { IN_DRIVER, IN_MAPPABLE_MEMORY, IN_HOST_MEMORY, IN_SHARED_MEMORY };

/* A buffer or an image. Either may lie in a buffer, its root. */
struct object {
    unsigned root; /* Itself, if it lies in none. */
    unsigned offset, bytes;
    const struct texel_format *format; /* NULL for a buffer. */
    unsigned width, height, pitch;
    unsigned
        layers; /* Only transfers use an image with several, which is an array or has three dimensions. */
    enum backing backing;
    bool starts_undefined; /* The next step sets all of it. */
};

/* The corner of a box of rows. `x` counts bytes. */
struct corner {
    unsigned object, x, y, z, pitch;
};

struct launch {
    const struct pool_kernel *kernel;
    unsigned objects[MAX_PARAMETERS];
    int bases[MAX_PARAMETERS];
    bool has_border; /* Its sampler. */
    int terms[TERM_WILD + 1];
    size_t offset[3], global[3], local[3];
    bool has_local_size;
};

/* Those up to STEP_BARRIER are commands of a queue. */
enum step_kind {
    STEP_LAUNCH,
    STEP_COPY,
    STEP_FILL,
    STEP_READ,
    STEP_WRITE,
    STEP_MAP, /* And unmap, which is the command that has the event. */
    STEP_MARKER,
    STEP_BARRIER,
    STEP_CREATE,
    STEP_RELEASE,
    STEP_USER_EVENT,
    STEP_SET_STATUS,
    STEP_FLUSH,
    STEP_FINISH,
    STEP_WAIT,
    STEP_POLL,
};

struct step {
    enum step_kind kind;
    unsigned queue;
    uint32_t salt;
    step_set waits;     /* Its wait list. For the last kinds, the event that they are about. */
    step_set ancestors; /* All the commands that must end before it starts. */
    bool has_event, has_callback, is_blocking;
    bool is_skipped; /* To shrink a sequence. A marker takes its place where order needs one. */

    struct launch launch;
    struct corner to, from;
    unsigned row_bytes, rows, layers, pattern_bytes;
    cl_map_flags map_flags;
    cl_int status; /* That a user event gets. */
};

static inline bool is_command(const struct step *step)
{
    return step->kind <= STEP_BARRIER;
}

struct sequence {
    cl_command_queue_properties queues[MAX_QUEUES];
    unsigned queue_count;
    struct object objects[MAX_OBJECTS];
    unsigned object_count;
    VEC(struct step) steps;
};

/* generate.c */
struct sequence *generate_sequence(struct arena *arena, const struct pool *pool, uint64_t seed);

/* rehearse.c: whether the launch does something, stays in bounds, and has neither races nor undefined values.
 */
bool rehearse(const struct sequence *sequence, const struct launch *launch);

/* describe.c: the steps, and the source of their kernels. */
void describe_sequence(const struct sequence *sequence, struct text *out);

/* run.c. Each function ends the process's trial if it fails. */

/* A digest of all that the program saw of each step. */
struct transcript {
    uint64_t digests[MAX_STEPS];
};

void build_pool(const struct pool *pool, const char *platform);
void run_sequence(const struct sequence *sequence, struct transcript *transcript);

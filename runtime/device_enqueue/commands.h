/* The commands of a device-enqueue tree. They run in supersteps: the driver launches those whose events are
 * complete, waits for all of them, and then has the queues and the events to itself. It makes commands of the
 * records that the kernels left, and goes on until none is left. A command is complete once its children are.
 */
#pragma once

#include "program/queue_format.h"
#include "runtime/device_enqueue/device_queue.h"
#include "runtime/program/kernel.h"

enum { MAX_SUPERSTEP = 256 };

struct command {
    TAILQ_ENTRY(command) link; /* While it waits. */
    struct command *parent;
    uint32_t unfinished; /* Its children, and itself until it has run. */
    cl_int status;

    cl_kernel kernel; /* NULL for a marker, and once it has run. */
    struct ndrange range;
    cl_event launch;
    uint64_t start_time, end_time;

    uint32_t event, wait_count;
    uint32_t waits[];
};

TAILQ_HEAD(command_list, command);

struct commands {
    cl_command_queue queue; /* The driver's own, in order. */
    cl_kernel root;         /* A copy, with the arguments of the launch. */
    struct tree_bindings bindings;
    struct launch_state *state;
    cl_mem default_records; /* May be NULL. */

    struct command_list waiting;
    struct command *superstep[MAX_SUPERSTEP];
    uint32_t superstep_count, alive;
    uint64_t latest_time;

    /* Of the root, once it has finished. */
    cl_int status;
    uint64_t start_time, end_time;
};

/* False when memory ran out. */
bool commands_add_root(struct commands *commands, const struct ndrange *range);

/* Launches those that can run, and gives the event of the last. NULL if there is none to wait for. */
cl_event commands_start_superstep(struct commands *commands);
void commands_end_superstep(struct commands *commands);

/* records.c: moves the records of a queue to the head of the waiting commands. Returns an error for the
 * tree. */
cl_int commands_drain(struct commands *commands, cl_mem records);

/* NULL when memory ran out. */
struct command *command_new(struct commands *commands, struct command *parent, uint32_t wait_count);

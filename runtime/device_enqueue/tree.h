/* A device-enqueue tree is a launch from the host, with all the commands that it and its descendants put on
 * device queues.
 */
#pragma once

#include "runtime/program/kernel.h"

/* Whether the kernel uses device queues or their events, and so must be launched as a tree. */
bool kernel_needs_tree(const struct cruller_kernel *description);

/* As kernel_enqueue. The command ends when the whole tree has. */
cl_int tree_enqueue(const struct enqueue *request, cl_kernel kernel, const struct ndrange *range);

/* A device-enqueue tree is a launch from the host, with all the commands that it and its descendants put on
 * device queues.
 */
#pragma once

#include "runtime/program/kernel.h"

/* As kernel_enqueue. The command ends when the whole tree has. */
cl_int tree_enqueue(const struct enqueue *request, cl_kernel kernel, const struct ndrange *range);

/* Queues on the device: memory into which kernels write records. docs/internals/runtime.md describes them. */
#pragma once

#include "runtime/memory/memory.h"

enum {
    DEVICE_QUEUE_PREFERRED_BYTES = 1 << 20,
    DEVICE_QUEUE_MAX_BYTES = 64 << 20,
    MAX_DEVICE_QUEUES = 16, /* As reported. Nothing keeps a context from having more. */
    MAX_PIPE_PACKET_BYTES = 64 << 10,
};

/* Memory that only kernels and the driver touch. It is not cleared. Release it as a cl_mem. */
cl_int device_memory_new(cl_context context, cl_mem_object_type type, size_t bytes, cl_mem *mem);

/* Ends the creation of a queue that has CL_QUEUE_ON_DEVICE, as object_result does. A second default queue
 * gives way to the first. */
cl_command_queue device_queue_result(cl_command_queue queue, cl_queue_properties size, cl_int *errcode_ret);
cl_int device_queue_release(cl_command_queue queue);
uint32_t device_queue_size(cl_command_queue queue);
void device_queue_empty(cl_mem records);

cl_command_queue default_queue_of(cl_context context); /* Not held. May be NULL. */
cl_mem hold_default_records(cl_context context);       /* May be NULL. */

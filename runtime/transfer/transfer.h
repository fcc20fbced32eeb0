/* What the commands that read, write, copy, fill and map have in common. */
#pragma once

#include "runtime/memory/copy.h"

/* Checks a command, and an object that it names. The host reads or writes the object as `host_use` says. */
cl_int check_buffer_command(const struct enqueue *request, cl_mem buffer, cl_map_flags host_use);
cl_int check_image_command(const struct enqueue *request, cl_mem image, cl_map_flags host_use);
cl_int check_mem_command(const struct enqueue *request, cl_mem mem); /* For any kind of object. */

bool map_flags_are_valid(cl_map_flags flags);

cl_int enqueue_copy(const struct enqueue *request, const struct copy *copy);

/* False unless it is a valid pattern that fits the box evenly. */
bool fill_set_pattern(struct fill *fill, const void *pattern, size_t size);
cl_int enqueue_fill(const struct enqueue *request, const struct fill *fill);

/* These check all of their parameters. A pointer may be into shared virtual memory, or any of the host's. */
cl_int enqueue_pointer_copy(const struct enqueue *request, void *to, const void *from, size_t size);
cl_int enqueue_pointer_fill(const struct enqueue *request, void *to, const void *pattern, size_t pattern_size,
                            size_t size);

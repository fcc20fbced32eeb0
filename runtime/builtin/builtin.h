/* The driver's own kernels. It carries their source, and builds it like any other, through the cache. */
#pragma once

#include "runtime/memory/copy.h"
#include "support/embed.h"

/* Defines `name` as the text of a file of this folder. */
#define EMBED_SOURCE(name, file) EMBED_TEXT(name, BUILTIN_FOLDER "/" file)

/* False if the host should do it. Otherwise `status` is that of the enqueue. */
bool try_copy_on_gpu(const struct enqueue *request, const struct copy *copy, cl_int *status);
bool try_fill_on_gpu(const struct enqueue *request, const struct fill *fill, cl_int *status);

/* From machine code to a kernel of steps: the EU's own, and those that send to the shared functions. */
#pragma once

#include "sim/eu/vectors.h"

/* The code ends within `limit` bytes. Without `vectors` everything is interpreted. */
struct eu_kernel *translate_kernel(const uint8_t *code, size_t limit, const struct eu_vectors *vectors);

/* The same through a cache, with the host's best vectors. The result is valid until the next call. */
const struct eu_kernel *translate_cached(const uint8_t *code, size_t limit);

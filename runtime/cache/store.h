/* The user's cache on disk: entries under keys. Processes may share it, and a damaged entry is a miss. */
#pragma once

#include <xxhash.h>

#include "support/util.h"

/* A key starts with this build of Cruller. */
void store_key_start(XXH3_state_t *key);
void store_key_add(XXH3_state_t *key, const void *bytes, size_t size);
void store_key_add_text(XXH3_state_t *key, const char *text); /* It may be NULL. */

/* The entry is on the heap; NULL for a miss. */
void *store_get(const XXH3_state_t *key, size_t *size);

/* A failure only means a miss later. */
void store_put(const XXH3_state_t *key, const void *entry, size_t size);

/* A regular file, on the heap; NULL if it cannot be read. */
void *read_regular_file(const char *path, size_t *size);

/* Holds a walker to the ranges that its driver has stated. */
#pragma once

#include "hw/walker_note.h"

/* The latest one that covers the groups, or NULL. */
const struct statement *statement_find(const struct walker_note *note, const uint32_t first_group[3],
                                       const uint32_t group_count[3]);

enum { MAX_JUDGED_BYTES = 16 };

/* Returns a bit for each of the bytes that the statement does not allow to be read, or written. */
uint32_t statement_excess(const struct statement *statement, const uint8_t *bytes, unsigned size,
                          bool writes);

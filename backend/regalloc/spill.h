#pragma once

#include "backend/regalloc/ranges.h"

/* Moves values to scratch until at most `budget` bytes are live. Returns false when scratch is full. */
bool spill(struct mir_function *function, const struct ranges *ranges, unsigned budget);

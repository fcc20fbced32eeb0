/* Writes what `cruller profile` reads. */
#pragma once

#include "program/record_format.h"
#include "support/util.h"

struct launch;
struct variant;

bool is_recording(void);

/* These do nothing unless it is. */
void record_code(const struct variant *variant);
void record_launch(const struct launch *launch, uint64_t start, uint64_t end);

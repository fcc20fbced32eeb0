/* Writes what `cruller profile` reads. */
#pragma once

#include "program/record_format.h"
#include "support/util.h"

struct launch;
struct module;

bool is_recording(void);

/* These do nothing unless it is. */
void record_code(struct module *module, uint32_t kernel, bool is_faster);
void record_launch(const struct launch *launch, uint64_t start, uint64_t end);

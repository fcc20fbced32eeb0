/* What `cruller profile` reads. If the variable names a folder, programs are built with line tables, and the
 * driver saves there each binary that it launches, as HASH.bin, and appends these lines to the log:
 *
 *     code PROCESS ADDRESS HASH KERNEL IS_FASTER
 *     launch PROCESS ADDRESS START END GLOBAL[3] LOCAL[3]
 *
 * All numbers are decimal, and times are nanoseconds. No two codes of a process get the same address. */
#pragma once

#include "support/util.h"

#define RECORD_VARIABLE "CRULLER_PROFILE"
#define RECORD_LOG_NAME "log"

struct launch;
struct module;

bool is_recording(void);

/* These do nothing unless it is. */
void record_code(struct module *module, uint32_t kernel, bool is_faster);
void record_launch(const struct launch *launch, uint64_t start, uint64_t end);

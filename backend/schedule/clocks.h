/* How long a scheduled unit is expected to take, for the choice of its width and of variants. */
#pragma once

#include "backend/schedule/schedule.h"

/* Unless the size is required, the largest. */
uint64_t expected_group_size(const struct ir_unit *source);

/* How many groups a subslice holds at once. */
uint64_t resident_groups(const struct ir_unit *source, const struct cruller_kernel *kernel);

/* Whether an EU will be short of threads. It is judged at one width for all, so that estimates can be
 * compared.
 */
bool has_few_threads(const struct ir_unit *source, const struct cruller_kernel *kernel);

/* Adds what the scheduler does not see: the waits at barriers. */
void add_barrier_waits(const struct mir_unit *unit, struct estimate *estimate);

/* For code that has few threads, but was scheduled as if others covered its waits for DRAM. */
void add_dram_waits(const struct mir_unit *unit, struct estimate *estimate);

/* Both are in clocks of one EU. The first is for any number of threads. */
float least_clocks_per_item(const struct ir_unit *source, const struct cruller_kernel *kernel,
                            const struct estimate *estimate);
float clocks_per_item(const struct ir_unit *source, const struct cruller_kernel *kernel,
                      const struct estimate *estimate);

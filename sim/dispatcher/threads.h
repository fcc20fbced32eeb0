/* What a walker gives each of its groups and threads at the start. */
#pragma once

#include "sim/launch/group.h"

struct eu_thread *threads_new(const struct dispatch *d, unsigned slot); /* As eu_new_thread. */

/* `number` counts the walker's groups from 0, and `index` the group's threads. */
void threads_start_group(struct group *group, uint64_t number);
void threads_start(struct eu_thread *thread, struct group *group, unsigned index);

/* Stops the simulator if all the threads that are left wait at the barrier. */
void threads_check_progress(struct group *group);

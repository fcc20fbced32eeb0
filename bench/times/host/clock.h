/* Clocks, in nanoseconds. */
#pragma once

#include <stdint.h>

int64_t wall_time(void);

/* The CPU time of this process, without the ioctls and the threads of the simulator. */
int64_t driver_time(void);

/* What the simulator needs from the process that it lives in. */
#pragma once

#include <pthread.h>
#include <sysexits.h>

#include "hw/device.h"

enum { SIM_STOP_STATUS = EX_SOFTWARE, NANOSECONDS_PER_SECOND = 1000000000 };

/* The contents of whatever the hardware leaves undefined: a NaN in every format, and a wild address. */
#define SIM_POISON 0x7ffdbaadu

/* The answer to CHECK_REGISTER_PARAMETER. No chip has this register. */
enum { CHECK_LAUNCH_REGISTER = 0x7ffff0 };

struct sim_options {
    const struct gen_device *device;
    bool math_error; /* The math unit is as wrong as its manual allows. */
    bool swizzles_tiles;
    bool checks_ranges; /* Those that the driver states, even of a walker that runs alone. */
    bool is_timed;
    bool isolates_launches; /* Each is timed by itself: from empty caches, and without the stall before it. */
    uint64_t loop_ns;       /* Unless zero, time is counted, and an iteration of a loop takes this long. */
    const char *counts_path, *profile_path, *costs_path, *codes_path, *forms_path, *check_path; /* Or NULL. */
};

const struct sim_options *sim_options(void); /* From the environment. */

/* Zero unless threads are to be interleaved at random. A program may change it between launches. */
uint64_t sim_interleaving_seed(void);

/* Prints the message and ends the process. */
_Noreturn void sim_stop(const char *format, ...) PRINTF_LIKE(1);

void *sim_alloc(size_t size);                 /* Zeroed, and aligned to a cache line. */
void *sim_realloc(void *memory, size_t size); /* Neither of those. */
void *sim_alloc_sparse(size_t size);          /* Zeroed. Only the pages that are touched cost anything. */
void sim_poison(void *memory, size_t size);

/* Appends a line to a file, unless this process already has. Returns whether it is new. */
bool sim_append_once(const char *path, const char *line);

/* The thread takes no signals, which are the application's. */
pthread_t sim_start_thread(void *(*function)(void *), void *argument);

uint64_t sim_nanoseconds(void);
uint64_t sim_timestamp(void); /* As the GPU counts time. */

/* With the timing model, nothing else moves the timestamp. */
void sim_spend_clocks(uint64_t clocks);

/* The same for counted time. */
void sim_spend_nanoseconds(uint64_t nanoseconds);
uint64_t sim_counted_nanoseconds(void);

/* How much memory the process may use. */
#pragma once

#include <stdint.h>

/* The machine's, or the least limit of the control groups around the process. The files of /proc and /sys are
 * read under `root`. */
uint64_t host_memory_bytes(const char *root);

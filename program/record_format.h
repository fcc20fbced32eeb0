/* What the driver records for `cruller profile`. If the variable names a folder, programs are built with line
 * tables, and the driver saves there each binary that it launches, as HASH.bin, and appends these lines to
 * the log:
 *
 *     code PROCESS ADDRESS HASH KERNEL VARIANT
 *     launch PROCESS ADDRESS START END GLOBAL[3] LOCAL[3] BOXES OVERLAPS
 *
 * BOXES is the number of tiles or bands of the launch, and 0 if it was left out. OVERLAPS is 1 if it needed
 * no stall after the launch before it.
 *
 * Variants count from 1, and 0 is the kernel's general code. All numbers are decimal, and times are
 * nanoseconds. No two codes of a process get the same address. */
#pragma once

#define RECORD_VARIABLE "CRULLER_PROFILE"
#define RECORD_LOG_NAME "log"

/* A forked child shares its parent's open file, whose objects it can close but not use. So it leaves alone
 * whatever was made in an earlier generation of the process, and opens the node anew. */
#pragma once

extern unsigned fork_generation;

/* A fork waits for the threads that are between these two, whose locks its child could never take. They do
 * not nest. */
void forks_hold_off(void);
void forks_allow(void);

/* For the fork handlers of locks that are taken between those two. */
#define INNER_FORK_HANDLERS __attribute__((constructor(101)))

/* For those of a lock under which one of the inner ones is taken. */
#define MIDDLE_FORK_HANDLERS __attribute__((constructor(102)))

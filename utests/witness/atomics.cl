/* Each atomic operation, with and without its result, by all lanes and at one address. */
#include "common.h"

#define EACH(USE, p)                                                                                   \
    USE(atom_add(p, x)), USE(atom_sub(p, x)), USE(atom_inc(p)), USE(atom_dec(p)), USE(atom_and(p, x)), \
        USE(atom_or(p, x)), USE(atom_xor(p, x)), USE(atom_min(p, x)), USE(atom_max(p, x)),             \
        USE(atom_xchg(p, x)), USE(atom_cmpxchg(p, x, n))
#define DROP(value) (void)(value)

#define ATOMICS(SPACE, T, start)                                                              \
    do {                                                                                      \
        SPACE T *first = (SPACE T *)(start);                                                  \
        T x = ID;                                                                             \
                                                                                              \
        EACH(KEEP, first + ID), EACH(DROP, first + ID), EACH(KEEP, first), EACH(DROP, first); \
    } while (0)

KERNEL buffers(global int *out, global int *counts, int n)
{
    int row = 0;

    ATOMICS(global, int, counts);
    ATOMICS(global, uint, counts);
}

#ifndef BEIGNET /* On Haswell it sends these to the wrong port. */
KERNEL addresses(global int *out, global int *counts, int n)
{
    global int *volatile pointers[] = {out, counts};
    global int *unknown = pointers[n];
    int row = 0;

    ATOMICS(global, int, unknown);
    ATOMICS(global, uint, unknown);
#ifdef cl_khr_int64_extended_atomics
    ATOMICS(global, long, unknown);
    ATOMICS(global, ulong, unknown);
#endif
}
#endif

KERNEL local_memory(global int *out, int n)
{
    local int counts[256];
    int row = 0;

    ATOMICS(local, int, counts);
    ATOMICS(local, uint, counts);
}

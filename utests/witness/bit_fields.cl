/* Intel's driver has the instruction behind this built-in function of its own. */
#include "common.h"

uint __builtin_IB_bfi(uint width, uint offset, uint field, uint base);

KERNEL insertions(global uint *restrict out, global volatile uint *restrict in, uint n)
{
    int row = 0, column = 0;

    KEEP(__builtin_IB_bfi(25, 7, NEXT, in[ID]));
    KEEP(__builtin_IB_bfi(n, n, NEXT, in[ID]));
}

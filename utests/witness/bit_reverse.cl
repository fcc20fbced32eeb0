/* Intel's driver has the instruction behind this built-in function of its own. */
#include "common.h"

uint __builtin_IB_bfrev(uint);

KERNEL reversals(global uint *restrict out, global volatile uint *restrict in, uint n)
{
    int row = 0, column = 0;

    KEEP(__builtin_IB_bfrev(NEXT));
    KEEP(__builtin_IB_bfrev(n) + NEXT);
}

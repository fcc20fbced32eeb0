#include "sim/launch/group.h"

void group_open_barrier(struct group *group)
{
    group->barrier_arrivals = 0;
    for (unsigned i = 0; i < group->thread_count; i++)
        group->threads[i]->notifications++;
}

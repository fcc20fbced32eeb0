/* One thread that does the work for which nobody waits, in order. It lives only while there is some. */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>

struct background_job {
    void (*run)(struct background_job *job); /* Frees the job too. */
    STAILQ_ENTRY(background_job) link;
};

/* False if the job will not run. When the process ends or forks, those that have not started never do, at
 * least in the child. */
bool background_submit(struct background_job *job);

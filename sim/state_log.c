#include "sim/state_log.h"

#include <stdio.h>
#include <stdlib.h>

#include "sim/host.h"

static FILE *log_file;

static void open_log(void)
{
    const char *path = getenv("CRULLER_SIM_STATE_LOG");

    if (!path)
        return;
    log_file = fopen(path, "ae");
    if (!log_file)
        sim_stop("cannot write to %s, which CRULLER_SIM_STATE_LOG names", path);
}

void state_log(const char *name, const uint32_t *dwords, unsigned count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, open_log);
    if (!log_file)
        return;
    flockfile(log_file);
    fputs(name, log_file);
    for (unsigned i = 0; i < count; i++)
        fprintf(log_file, " %x", dwords[i]);
    fputc('\n', log_file);
    fflush(log_file);
    funlockfile(log_file);
}

#include "runtime/program/background.h"

#include <stdlib.h>

#include "runtime/base/threads.h"

static struct background {
    pthread_mutex_t lock;
    pthread_cond_t stopped;
    STAILQ_HEAD(, background_job) jobs;
    bool is_running, is_ending;
} background;

static void reset(void)
{
    background = (struct background){.lock = PTHREAD_MUTEX_INITIALIZER, .stopped = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&background.jobs);
}

/* A job must not go on while the libraries that it uses are torn down. */
static void finish_current_job(void)
{
    pthread_mutex_lock(&background.lock);
    background.is_ending = true;
    while (background.is_running)
        pthread_cond_wait(&background.stopped, &background.lock);
    pthread_mutex_unlock(&background.lock);
}

static void set_up(void)
{
    reset();
    pthread_atfork(NULL, NULL, reset);
    atexit(finish_current_job);
}

static void *work(void *unused __attribute__((unused)))
{
    pthread_mutex_lock(&background.lock);
    while (!STAILQ_EMPTY(&background.jobs) && !background.is_ending) {
        struct background_job *job = STAILQ_FIRST(&background.jobs);

        STAILQ_REMOVE_HEAD(&background.jobs, link);
        pthread_mutex_unlock(&background.lock);
        job->run(job);
        pthread_mutex_lock(&background.lock);
    }
    background.is_running = false;
    pthread_cond_broadcast(&background.stopped);
    pthread_mutex_unlock(&background.lock);
    return NULL;
}

bool background_submit(struct background_job *job)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_t thread;

    pthread_once(&once, set_up);
    pthread_mutex_lock(&background.lock);
    if (!background.is_running && !background.is_ending && start_driver_thread(&thread, work, NULL)) {
        pthread_detach(thread);
        background.is_running = true;
    }

    bool is_taken = background.is_running && !background.is_ending;
    if (is_taken)
        STAILQ_INSERT_TAIL(&background.jobs, job, link);
    pthread_mutex_unlock(&background.lock);
    return is_taken;
}

#include "support/thread.h"

bool start_thread(pthread_t *thread, size_t stack_bytes, void *(*work)(void *data), void *data)
{
    pthread_attr_t attributes;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);

    bool started = pthread_create(thread, &attributes, work, data) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

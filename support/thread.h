/* Threads of our own, inside an application. */
#pragma once

#include <pthread.h>

#include "support/util.h"

/* The application's threads, and its default for new ones, may have little stack. */
bool start_thread(pthread_t *thread, size_t stack_bytes, void *(*work)(void *data), void *data);

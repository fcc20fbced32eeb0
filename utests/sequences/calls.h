/* The OpenCL calls of a sequence's objects and commands. */
#pragma once

#include "generator/trial.h"
#include "utests/sequences/sequence.h"

/* Each step may have memory of the host, which lasts until the sequence has ended. */
struct host_memory {
    uint8_t *bytes;
    size_t size;
    bool is_shared;
};

struct calls {
    const struct sequence *sequence;
    cl_command_queue queues[MAX_QUEUES];
    cl_mem objects[MAX_OBJECTS];
    void *shared_pointers[MAX_OBJECTS];
    struct host_memory memory[MAX_STEPS];
    cl_event events[MAX_STEPS];
};

/* The device of build_pool. */
cl_context pool_context(void);
cl_command_queue new_queue(cl_command_queue_properties properties);

void create_object(struct calls *calls, unsigned step);

/* What a read or a map has seen is left in the step's memory. */
void enqueue_command(struct calls *calls, unsigned index);

/* These end the trial. */
_Noreturn void fail(enum verdict verdict, const char *format, ...) PRINTF_LIKE(2);
void check_call(cl_int status, const char *call);

#define CALL(function, ...) check_call(function(__VA_ARGS__), #function)
#define CREATE(function, ...)                                   \
    ({                                                          \
        cl_int status_;                                         \
        __auto_type created_ = function(__VA_ARGS__, &status_); \
        check_call(status_, #function);                         \
        created_;                                               \
    })

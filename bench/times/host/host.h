/* The operations that the benchmark times. Each runs in a process of its own, under any driver. */
#pragma once

#include <CL/cl.h>

#include "support/util.h"

enum method {
    REPEATED,  /* The driver's CPU time, as the mean of many runs after the first. */
    WITH_GPU,  /* The same, for work that a driver may hand to the GPU: its modelled time is added. */
    GROWING,   /* The same as REPEATED, under Cruller alone, beside the one whose name adds "-tenfold". */
    ONCE,      /* The wall time of one run, with no build cache. */
    FROM_DISK, /* The wall time of one run, with the cache that an earlier process filled. */
};

struct operation {
    const char *name, *description;
    enum method method;
    void (*set_up)(void), (*run)(void);
    size_t size;
};

/* Each list ends with a zeroed one. */
extern const struct operation program_operations[], memory_operations[], command_operations[],
    video_operations[], crowd_operations[];

extern size_t size; /* Of the present operation. */
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;

#define NO_EVENTS 0, NULL, NULL

/* These end the process at an error. */
void check(cl_int status);
void *created(void *object);

void open_context(void);
void open_queue(void); /* And the context. */
cl_program build_source(const char *source);

#define SAXPY_SOURCE                                                     \
    "kernel void saxpy(global float *y, global const float *x, float a)" \
    "{ size_t i = get_global_id(0); y[i] += a * x[i]; }"

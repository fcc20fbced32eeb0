/* The header of every OpenCL object, and its lifetime. */
#pragma once

#include <CL/cl_icd.h>
#include <stdatomic.h>

#include "runtime/base/log.h"
#include "runtime/base/properties.h"

struct object_class {
    cl_int invalid;                /* The error for a handle that is not of this class. */
    void (*destroy)(void *object); /* Lets go of what it owns, but not of its own memory. */
};

struct object {
    const cl_icd_dispatch *dispatch; /* The ICD loader reads this. */
    const struct object_class *class;
    atomic_uint references; /* The application's. */
    atomic_uint holds;      /* Those and the driver's: the object lives while there is one. */
    _Atomic(struct destructor *) destructors;
};

extern cl_icd_dispatch dispatch_table; /* Filled when the driver is loaded. */

/* For the few entry points that the loader looks up by name. */
#define DRIVER_EXPORT __attribute__((visibility("default")))

/* Zeroed, with one reference. NULL when memory ran out. */
void *object_new(const struct object_class *class, size_t size);

static inline bool object_is(const void *handle, const struct object_class *class)
{
    return handle && ((const struct object *)handle)->class == class;
}

void *object_hold(void *object);
void object_drop(void *object); /* May be NULL. */

cl_int object_retain(void *handle, const struct object_class *class);
cl_int object_release(void *handle, const struct object_class *class);

/* Callbacks run just before the object is destroyed, the newest first. */
typedef void(CL_CALLBACK *destructor_function)(void *object, void *user_data);
cl_int object_add_destructor(void *handle, const struct object_class *class, destructor_function function,
                             void *user_data);

/* Ends a call that creates an object: gives the object, or destroys it if there was an error. */
void *object_result(void *object, cl_int status, cl_int *errcode_ret);

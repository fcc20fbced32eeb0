/* What a memory object knows of the GL object that it came from. */
#pragma once

#include "runtime/sharing/gl/object.h"

struct gl_origin {
    struct origin origin;
    struct gl_object object;
    cl_mem mem; /* The owner of the storage, and of this. */
    bool is_copied;
    bool is_current; /* It has been brought up to date since its last release. */
};

extern const struct sharing_api gl_api;

/* NULL unless it is a memory object from GL. */
static inline struct gl_origin *gl_origin_of(cl_mem mem)
{
    return (struct gl_origin *)mem_sharing(mem, &gl_api.class);
}

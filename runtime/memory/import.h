/* Memory objects over imported buffer objects, for the extensions that share memory with another API. */
#pragma once

#include "runtime/memory/memory.h"

struct sharing_class {
    const char *name;    /* Of the other API. */
    cl_int not_acquired; /* For a command that uses a released object. Zero allows that. */
    void (*destroy)(struct sharing *sharing);
};

/* What an extension keeps in an object starts with this. */
struct sharing {
    const struct sharing_class *class;
    atomic_bool is_acquired; /* As of the commands that have been enqueued. */
};

/* NULL unless `mem` is a memory object of that class, or lies over one. */
struct sharing *mem_sharing(cl_mem mem, const struct sharing_class *class);

struct import {
    struct bo *bo;
    size_t offset;
    struct sharing *sharing; /* Taken over, also on failure. May be NULL. */

    /* Of an image. The last is only for one with several layers or slices. */
    enum gen_tiling tiling;
    size_t row_pitch, rows_per_layer;
};

/* The context has been checked, and the properties are only kept. The object gets its own hold on the buffer
 * object. `desc` gives the type and the size. */
cl_mem buffer_import(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                     const struct import *import, cl_int *errcode_ret);
cl_mem image_import(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                    const cl_image_format *format, const cl_image_desc *desc, const struct import *import,
                    cl_int *errcode_ret);

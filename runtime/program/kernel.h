#pragma once

#include "runtime/batch/launch.h"
#include "runtime/program/program.h"
#include "runtime/queue/queue.h"

/* As OpenCL prescribes, an argument does not keep its object alive. */
struct argument {
    bool is_set;
    cl_mem mem;
    union {
        size_t mem_offset;   /* Of a pointer into shared virtual memory. */
        size_t value_offset; /* Into the kernel's `values`. */
        size_t local_bytes;
        uint32_t sampler_bits;
    };
};

/* What a kernel has from its device-enqueue tree: see runtime/device_enqueue/tree.h. */
struct tree_bindings {
    uint32_t words[3]; /* For CRULLER_FIELD_LAUNCH. */
    const cl_mem *mems;
    size_t mem_count;
};

struct _cl_kernel {
    struct object object;
    cl_context context;
    cl_program program; /* NULL for one of the driver's own. */
    struct module *module;
    uint32_t index;
    const struct cruller_kernel *description; /* Of its general code. */

    /* Shared virtual memory that it reaches other than through its arguments. */
    void **indirect_pointers;
    size_t indirect_count;

    bool had_inner_pointer; /* Otherwise every bias is zero. */
    bool needs_tree;
    const struct tree_bindings *tree_bindings; /* Only while it is launched within one. */

    uint8_t *values; /* After the arguments. */
    size_t values_size;
    struct argument arguments[];
};

extern const struct object_class kernel_class;

/* NULL when memory ran out. */
cl_kernel kernel_new(cl_context context, cl_program program, struct module *module, uint32_t index);
cl_int kernel_set_indirect(cl_kernel kernel, const void *pointers, size_t count);

/* Where the memory of a local argument starts. For `index` equal to the number of arguments, the total. */
uint64_t kernel_local_offset(const struct _cl_kernel *kernel, uint32_t index);

/* Whether the present arguments are as this code of the kernel presumes. */
bool kernel_arguments_suit(const struct _cl_kernel *kernel, const struct cruller_kernel *code);

/* The driver's own memory for a launch. Each is NULL unless the code needs it. */
struct launch_buffers {
    struct bo *printf_output;
    cl_mem far_fields;
};

/* Writes the present arguments into the payload, surfaces and samplers of a launch that has its code and
 * range. */
void kernel_bind(const struct _cl_kernel *kernel, struct launch *launch,
                 const struct launch_buffers *buffers);

/* Checks the sizes, which are those of clEnqueueNDRangeKernel, and chooses a local size if none is given. */
cl_int kernel_set_range(cl_kernel kernel, struct ndrange *range, cl_uint dimensions, const size_t *offset,
                        const size_t *global_size, const size_t *local_size);
bool range_is_empty(const struct ndrange *range);

/* The request and the range have been checked. */
cl_int kernel_enqueue(const struct enqueue *request, cl_kernel kernel, const struct ndrange *range);

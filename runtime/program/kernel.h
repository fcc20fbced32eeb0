#pragma once

#include "runtime/batch/launch.h"
#include "runtime/memory/svm.h"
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
    bool is_unused; /* Local memory that the code never reaches, and that so gets no room. */
};

/* What a kernel has from its device-enqueue tree: see runtime/device_enqueue/tree.h. */
struct tree_bindings {
    uint32_t dwords[3]; /* For CRULLER_FIELD_LAUNCH. */
    const cl_mem *mems;
    size_t mem_count;
    struct svm_set *indirect; /* May be NULL. */
};

struct _cl_kernel {
    struct object object;
    cl_context context;
    cl_program program; /* NULL for one of the driver's own. */
    struct module *module;
    uint32_t index;
    const struct cruller_kernel *description; /* Of its general code. */

    /* Shared virtual memory that it reaches other than through its arguments. */
    struct svm_reach indirect;

    bool had_inner_pointer; /* Otherwise every bias is zero. */
    bool needs_tree;
    const struct tree_bindings *tree_bindings; /* Only while it is launched within one. */

    /* Of a copy or a fill: for each argument, the elements that its work-items have. */
    const struct grid *grids;

    uint8_t *values; /* After the arguments. */
    size_t values_size;
    struct argument arguments[];
};

extern const struct object_class kernel_class;

/* NULL when memory ran out. */
cl_kernel kernel_new(cl_context context, cl_program program, struct module *module, uint32_t index);

/* Where the memory of a local argument starts. For `index` equal to the number of arguments, the total. */
uint64_t kernel_local_offset(const struct _cl_kernel *kernel, uint32_t index);

/* What the kernel would read in a field of at most 8 bytes. */
uint64_t kernel_field_number(const struct _cl_kernel *kernel, const struct ndrange *range,
                             const struct cruller_field *field);

/* Of the surface of a buffer argument, or of the program's data. */
uint64_t kernel_surface_bytes(const struct _cl_kernel *kernel, const struct cruller_surface *surface);

static inline struct variant_list *kernel_variants(const struct _cl_kernel *kernel)
{
    return &kernel->module->variants[kernel->index];
}

/* False if a shared bias would make a surface too long. Each pointer of that group then gets its own. */
bool kernel_biases_fit(const struct _cl_kernel *kernel);

/* The driver's own memory for a launch. Each is NULL unless the code needs it. */
struct launch_buffers {
    struct bo *printf_output;
    cl_mem far_fields;
};

/* Writes the present arguments into the payload, surfaces and samplers of a launch that has its code and
 * range. */
void kernel_bind(const struct _cl_kernel *kernel, struct launch *launch,
                 const struct launch_buffers *buffers);

/* The same for the fields that have no room in the payload. False when memory ran out. */
bool kernel_write_far_fields(const struct _cl_kernel *kernel, const struct launch *launch, cl_mem far_fields);

/* Whether it can be launched in this context, with its present arguments. */
cl_int kernel_check(cl_kernel kernel, cl_context context);

/* Checks the sizes, which are those of clEnqueueNDRangeKernel, and chooses a local size if none is given. */
cl_int kernel_set_range(cl_kernel kernel, struct ndrange *range, cl_uint dimensions, const size_t *offset,
                        const size_t *global_size, const size_t *local_size);
bool range_is_empty(const struct ndrange *range);

/* A launch with the kernel's present arguments. */
cl_int kernel_make_work(cl_kernel kernel, struct variant *variant, const struct ndrange *range,
                        struct work **made);

/* The request and the range have been checked. */
cl_int kernel_enqueue(const struct enqueue *request, cl_kernel kernel, const struct ndrange *range);

#pragma once

#include "runtime/batch/launch.h"
#include "runtime/program/program.h"

/* As OpenCL prescribes, an argument does not keep its object alive. */
struct argument {
    bool is_set;
    union {
        size_t value_offset; /* Into the kernel's `values`. */
        cl_mem mem;
        size_t local_bytes;
        uint32_t sampler_bits;
    };
};

struct _cl_kernel {
    struct object object;
    cl_program program;
    struct executable *executable;
    const struct cruller_kernel *description;
    uint64_t code_address;
    uint8_t *values; /* After the arguments. */
    size_t values_size;
    struct argument arguments[];
};

extern const struct object_class kernel_class;

/* Where the memory of a local argument starts. For `index` equal to the number of arguments, the total. */
uint64_t kernel_local_offset(const struct _cl_kernel *kernel, uint32_t index);

/* Writes the present arguments into the payload, surfaces and samplers of a launch that has its range. */
void kernel_bind(const struct _cl_kernel *kernel, struct launch *launch, const struct bo *printf_buffer);

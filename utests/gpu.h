/* Runs kernels on the first GPU of any platform, through the ICD loader. Any error fails the test.
 *
 *     int in[64], out[64];
 *     cl_kernel kernel = gpu_kernel("kernel void f(global int *out, global int *in, int k) {...}", NULL);
 *     GPU_RUN(kernel, GPU_RANGE(64), GPU_OUT(out), GPU_IN(in), GPU_VALUE(cl_int, 3));
 */
#pragma once

#include <CL/cl.h>

#include "support/util.h"
#include "utests/test.h"

#define ck_assert_cl(call) ck_assert_int_eq(call, CL_SUCCESS)

struct gpu {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

const struct gpu *gpu(void);

/* An extension, a feature of OpenCL C, or one of these. */
bool gpu_has(const char *feature);
void gpu_require(const char *feature); /* Skips the test without it. */
#define GPU_SVM "shared virtual memory"
#define GPU_DENORMALS "denormal floats"
#define GPU_SIMD32 "sub-groups of 32"

/* Gives it a new context and queue. */
void gpu_new_context(const cl_context_properties *properties);

/* What these return is released when the process ends. Options may be NULL. */
cl_program gpu_build(const char *source, const char *options);
cl_kernel gpu_kernel_of(cl_program program, const char *name);
cl_kernel gpu_kernel(const char *source, const char *options); /* The only kernel of the source. */
cl_kernel gpu_kernel_of_binary(const void *binary, size_t size, const char *name);
cl_command_queue gpu_queue(cl_command_queue_properties properties);
cl_event gpu_user_event(void);

/* Without `data`, every byte is GPU_POISON. */
cl_mem gpu_buffer(const void *data, size_t size);
cl_mem gpu_image(cl_mem_flags flags, cl_image_format format, cl_image_desc desc, const void *data);
cl_sampler gpu_sampler(bool normalized, cl_addressing_mode addressing, cl_filter_mode filter);
enum { GPU_POISON = 0xa5 };

void gpu_read(cl_mem buffer, void *data, size_t size);
char *gpu_build_log(cl_program program); /* On the heap. */

struct gpu_arg {
    enum { GPU_ARG_PLAIN, GPU_ARG_IN, GPU_ARG_OUT, GPU_ARG_IN_OUT } kind;
    const void *data;
    size_t size;
};

/* The first six become buffers for the length of one GPU_RUN. An output starts as GPU_POISON. */
#define GPU_IN_BYTES(data, size) {GPU_ARG_IN, data, size}
#define GPU_OUT_BYTES(data, size) {GPU_ARG_OUT, data, size}
#define GPU_IN_OUT_BYTES(data, size) {GPU_ARG_IN_OUT, data, size}
#define GPU_IN(array) GPU_IN_BYTES(&(array), sizeof(array))
#define GPU_OUT(array) GPU_OUT_BYTES(&(array), sizeof(array))
#define GPU_IN_OUT(array) GPU_IN_OUT_BYTES(&(array), sizeof(array))
#define GPU_VALUE(type, ...) {GPU_ARG_PLAIN, (type[]){__VA_ARGS__}, sizeof(type)}
#define GPU_MEM(mem) GPU_VALUE(cl_mem, mem)
#define GPU_LOCAL(size) {GPU_ARG_PLAIN, NULL, size}

/* The axes that have a global size are used. Without a local size, the driver chooses. */
struct gpu_range {
    size_t global[3], local[3], offset[3];
};

#define GPU_RANGE(...) ((struct gpu_range){.global = {__VA_ARGS__}})
#define GPU_GROUPS(items, per_group) ((struct gpu_range){.global = {items}, .local = {per_group}})

#define GPU_ARG_LIST(...) \
    (const struct gpu_arg[]){__VA_ARGS__}, ARRAY_SIZE(((const struct gpu_arg[]){__VA_ARGS__}))

/* Launches, waits, and reads the outputs back. */
#define GPU_RUN(kernel, range, ...) gpu_run(kernel, range, GPU_ARG_LIST(__VA_ARGS__))
void gpu_run(cl_kernel kernel, struct gpu_range range, const struct gpu_arg *args, size_t count);

/* The same in steps, for plain arguments. */
#define GPU_SET_ARGS(kernel, ...) gpu_set_args(kernel, GPU_ARG_LIST(__VA_ARGS__))
void gpu_set_args(cl_kernel kernel, const struct gpu_arg *args, size_t count);
void gpu_launch(cl_kernel kernel, struct gpu_range range); /* Does not wait. */

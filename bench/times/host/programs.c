/* Starting, building, linking and loading. `size` is the number of kernels. */
#include <stdlib.h>

#include "bench/times/host/host.h"
#include "support/text.h"

enum { MANY_KERNELS = 64 };

static struct text text;
static cl_program objects[2];
static unsigned char *binary;
static size_t binary_size;

static cl_program from_source(const char *source)
{
    return created(clCreateProgramWithSource(context, 1, &source, NULL, NULL));
}

cl_program build_source(const char *source)
{
    cl_program program = from_source(source);

    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return program;
}

#define SHAPE "float shape(float x)"
#define SHAPE_SOURCE SHAPE "{ return x < 0 ? exp(x) : log1p(x); }\n"

/* The kernels call `shape`, which `preamble` declares or defines. */
static void write_kernels(const char *preamble)
{
    text_printf(&text, "%s", preamble);
    for (size_t i = 0; i < size; i++)
        text_printf(&text,
                    "kernel void k%zu(global float *y, global const float *x, int n) {"
                    "    float sum = 0;"
                    "    for (int j = 0; j < n; j++) sum += shape(x[get_global_id(0) + j * %zu]);"
                    "    y[get_global_id(0)] = sum;"
                    "}\n",
                    i, i + 1);
}

static void build_saxpy(void)
{
    build_source(SAXPY_SOURCE);
}

static void build_another_first(void)
{
    open_context();
    build_source("kernel void clear(global int *p) { p[get_global_id(0)] = 0; }");
}

static void write_program(void)
{
    open_context();
    write_kernels(SHAPE_SOURCE);
}

static void build_program(void)
{
    build_source(text_string(&text));
}

static void compile_objects(void)
{
    open_context();
    write_kernels(SHAPE ";\n");
    objects[0] = from_source(text_string(&text));
    objects[1] = from_source(SHAPE_SOURCE);
    for (size_t i = 0; i < ARRAY_SIZE(objects); i++)
        check(clCompileProgram(objects[i], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
}

static void link_objects(void)
{
    cl_int status;

    clLinkProgram(context, 0, NULL, NULL, ARRAY_SIZE(objects), objects, NULL, NULL, &status);
    check(status);
}

static void make_binary(void)
{
    write_program();

    cl_program program = build_source(text_string(&text));
    check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(binary_size), &binary_size, NULL));
    binary = created(malloc(binary_size));
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
}

static void load_binary(void)
{
    cl_program program = created(clCreateProgramWithBinary(context, 1, &device, &binary_size,
                                                           (const unsigned char **)&binary, NULL, NULL));
    cl_kernel kernels[MANY_KERNELS];

    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    check(clCreateKernelsInProgram(program, size, kernels, NULL));
    for (size_t i = 0; i < size; i++)
        check(clReleaseKernel(kernels[i]));
    check(clReleaseProgram(program));
}

const struct operation program_operations[] = {
    {"start", "Platform to first context", FROM_DISK, NULL, open_context, 0},
    {"build-first", "Build a small kernel, first in a process", ONCE, open_context, build_saxpy, 0},
    {"build-second", "Build a small kernel, second in a process", ONCE, build_another_first, build_saxpy, 0},
    {"cached-small", "Build a small kernel from the cache", FROM_DISK, open_context, build_saxpy, 0},
    {"cached-large", "Build 64 kernels from the cache", FROM_DISK, write_program, build_program,
     MANY_KERNELS},
    {"link-small", "Link 1 kernel", ONCE, compile_objects, link_objects, 1},
    {"link-large", "Link 64 kernels", ONCE, compile_objects, link_objects, MANY_KERNELS},
    {"binary-small", "Load a binary and create its kernel", REPEATED, make_binary, load_binary, 1},
    {"binary-large", "Load a binary and create its 64 kernels", REPEATED, make_binary, load_binary,
     MANY_KERNELS},
    {0},
};

/* Runs the kernels of faults.cl, as that file describes, on the first device of any driver.
 * Usage: run_faults FILE [KERNEL] */
#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 64, GROUP = 32, MAX_KERNELS = 64 };

static void require(cl_int status, const char *what)
{
    if (status)
        errx(2, "%s failed with error %d", what, status);
}

static void run(cl_context context, cl_command_queue queue, cl_kernel kernel)
{
    const size_t global = ITEMS, local = GROUP;
    cl_int numbers[ITEMS];

    for (int i = 0; i < ITEMS; i++)
        numbers[i] = i;

    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(numbers), numbers, NULL);
    cl_mem in =
        clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof(numbers), numbers, NULL);
    require(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out) ||
                clSetKernelArg(kernel, 1, sizeof(cl_mem), &in) ||
                clSetKernelArg(kernel, 2, GROUP * sizeof(cl_int), NULL),
            "setting an argument");
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), "the launch");
    require(clFinish(queue), "the kernel");
    clReleaseMemObject(out);
    clReleaseMemObject(in);
}

int main(int argc, char **argv)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_kernel kernels[MAX_KERNELS];
    cl_uint count;
    char *source, name[64];

    if (argc < 2 || asprintf(&source, "#include \"%s\"", argv[1]) < 0)
        errx(2, "usage: run_faults FILE [KERNEL]");
    require(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&source, NULL, NULL);
    if (clBuildProgram(program, 0, NULL, "-I .", NULL, NULL)) {
        static char log[1 << 16];

        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof(log), log, NULL);
        errx(2, "the build failed:\n%s", log);
    }
    require(clCreateKernelsInProgram(program, MAX_KERNELS, kernels, &count), "making the kernels");
    for (cl_uint i = 0; i < count; i++) {
        require(clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof(name), name, NULL),
                "naming a kernel");
        if (argc < 3 || strcmp(name, argv[2]) == 0)
            run(context, queue, kernels[i]);
        clReleaseKernel(kernels[i]);
    }
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    free(source);
    return EXIT_SUCCESS;
}

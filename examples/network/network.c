/* Builds the layers of a small neural network with LLVM's C API, compiles them with Cruller's, runs them
 * through OpenCL, and checks them against the host.
 *
 *     make && ./network            # or, without a GPU: cruller sim -- ./network
 *     ./network --save             # only write each layer's bitcode, as NAME.bc
 */
#include <CL/cl.h>
#include <cruller/compiler.h>
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "generate.h"

#define DENSE NODE(ADD, NODE(SUM, NODE(MULTIPLY, NODE(INPUT), NODE(WEIGHT))), NODE(BIAS))
#define RELU(x) NODE(MAXIMUM, x, NUMBER(0))
#define SOFTPLUS(x) NODE(LOG, NODE(ADD, NUMBER(1), NODE(EXP, x)))
#define SIGMOID(x) NODE(DIVIDE, NUMBER(1), NODE(ADD, NUMBER(1), NODE(EXP, NODE(MULTIPLY, NUMBER(-1), x))))

static const struct layer layers[] = {
    {"dense_relu", 256, 128, RELU(DENSE)},
    {"dense_softplus", 128, 64, SOFTPLUS(DENSE)},
    {"dense_sigmoid", 64, 10, SIGMOID(DENSE)},
};

#define LAYER_COUNT (sizeof(layers) / sizeof(*layers))
#define TOLERANCE 1e-5

enum { SAMPLES = 8 };

struct gpu {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    char chip[sizeof("0xffff")]; /* Its PCI id, as the compiler takes it. */
};

static void check(cl_int status, const char *action)
{
    if (status != CL_SUCCESS)
        errx(EXIT_FAILURE, "cannot %s: OpenCL error %d", action, status);
}

static cl_device_id find_device(void)
{
    enum { MAX_PLATFORMS = 16 };
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device;

    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        char name[64] = "";

        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof(name), name, NULL);
        if (strcmp(name, "Cruller") == 0 &&
            !clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL))
            return device;
    }
    errx(EXIT_FAILURE, "Cruller has no GPU here; try 'cruller sim -- ./network'");
}

/* Any binary of the driver tells which chip it is for. */
static void find_chip(struct gpu *gpu)
{
    const char *source = "kernel void nothing(void) {}";
    const struct cruller_program *description;
    cl_program program = clCreateProgramWithSource(gpu->context, 1, &source, NULL, NULL);
    size_t size;

    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build a program");
    check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL), "get a binary");

    void *binary = malloc(size);
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL), "get a binary");
    if (!binary || cruller_describe(binary, size, &description, NULL) != CRULLER_OK)
        errx(EXIT_FAILURE, "cannot read the driver's binary");
    snprintf(gpu->chip, sizeof(gpu->chip), "%#x", description->device_id);
    cruller_program_free(description);
    free(binary);
    clReleaseProgram(program);
}

static struct gpu open_gpu(void)
{
    struct gpu gpu = {.device = find_device()};
    cl_int status;

    gpu.context = clCreateContext(NULL, 1, &gpu.device, NULL, NULL, &status);
    check(status, "create a context");
    gpu.queue = clCreateCommandQueueWithProperties(gpu.context, gpu.device, NULL, &status);
    check(status, "create a queue");
    find_chip(&gpu);
    return gpu;
}

static double milliseconds(void)
{
    struct timespec now;

    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void print_kernel(const struct cruller_result *result, double time)
{
    const struct cruller_program *program;

    if (cruller_describe(result->output, result->output_size, &program, NULL) != CRULLER_OK)
        errx(EXIT_FAILURE, "cannot read the compiler's binary");

    const struct cruller_kernel *kernel = &program->kernels[0];
    printf("%s(", kernel->name);
    for (unsigned i = 0; i < kernel->arg_count; i++)
        printf("%s%s", i ? ", " : "", kernel->args[i].name);
    printf("): SIMD%u, %u instructions, compiled in %.1f ms\n", kernel->simd_width, kernel->instruction_count,
           time);
    cruller_program_free(program);
}

static cl_kernel compile_layer(const struct gpu *gpu, const struct layer *layer)
{
    LLVMMemoryBufferRef bitcode = generate_layer(layer);
    struct cruller_request request = {.device = gpu->chip,
                                      .source = LLVMGetBufferStart(bitcode),
                                      .source_size = LLVMGetBufferSize(bitcode)};
    struct cruller_result result;
    double start = milliseconds();
    cl_int status;

    if (cruller_compile(&request, &result) != CRULLER_OK)
        errx(EXIT_FAILURE, "cannot compile %s:\n%s", layer->name, result.log ? result.log : "");
    print_kernel(&result, milliseconds() - start);
    LLVMDisposeMemoryBuffer(bitcode);

    const unsigned char *binary = result.output;
    cl_program program =
        clCreateProgramWithBinary(gpu->context, 1, &gpu->device, &result.output_size, &binary, NULL, &status);
    check(status ? status : clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "load a layer");
    cruller_result_free(&result);

    cl_kernel kernel = clCreateKernel(program, layer->name, &status);
    check(status, "load a layer");
    clReleaseProgram(program);
    return kernel;
}

/* Between -range and range. */
static float *random_numbers(size_t count, float range)
{
    float *numbers = malloc(count * sizeof(*numbers));

    if (!numbers)
        err(EXIT_FAILURE, "cannot make an array");
    for (size_t i = 0; i < count; i++)
        numbers[i] = range * (2 * (float)rand() / (float)RAND_MAX - 1);
    return numbers;
}

static void run_layer(const struct gpu *gpu, const struct layer *layer, struct operands operands,
                      float *outputs)
{
    const float *arrays[] = {outputs, operands.inputs, operands.weights, operands.biases};
    const size_t counts[] = {SAMPLES * layer->output_count, SAMPLES * layer->input_count,
                             layer->input_count * layer->output_count, layer->output_count};
    cl_kernel kernel = compile_layer(gpu, layer);
    cl_mem buffers[4];
    cl_int status;

    for (cl_uint i = 0; i < 4; i++) {
        buffers[i] = clCreateBuffer(gpu->context, CL_MEM_COPY_HOST_PTR, counts[i] * sizeof(float),
                                    (void *)arrays[i], &status);
        check(status ? status : clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "pass an array");
    }
    check(clEnqueueNDRangeKernel(gpu->queue, kernel, 2, NULL, (size_t[]){layer->output_count, SAMPLES}, NULL,
                                 0, NULL, NULL),
          "launch a layer");
    check(clEnqueueReadBuffer(gpu->queue, buffers[0], CL_TRUE, 0, counts[0] * sizeof(float), outputs, 0, NULL,
                              NULL),
          "read the outputs");
    for (cl_uint i = 0; i < 4; i++)
        clReleaseMemObject(buffers[i]);
    clReleaseKernel(kernel);
}

static void compare(const struct layer *layer, struct operands operands, const float *outputs)
{
    for (unsigned i = 0; i < SAMPLES * layer->output_count; i++) {
        double expected = evaluate(layer, operands, i / layer->output_count, i % layer->output_count);

        if (!(fabs(outputs[i] - expected) <= TOLERANCE))
            errx(EXIT_FAILURE, "output %u of %s is %.9g, and the host has %.9g", i, layer->name, outputs[i],
                 expected);
    }
}

static void run_network(void)
{
    struct gpu gpu = open_gpu();
    float *inputs = random_numbers(SAMPLES * layers[0].input_count, 1);

    for (const struct layer *layer = layers; layer < layers + LAYER_COUNT; layer++) {
        float *weights =
            random_numbers(layer->input_count * layer->output_count, 1 / sqrtf((float)layer->input_count));
        float *biases = random_numbers(layer->output_count, 1),
              *outputs = random_numbers(SAMPLES * layer->output_count, 1);

        run_layer(&gpu, layer, (struct operands){inputs, weights, biases}, outputs);
        compare(layer, (struct operands){inputs, weights, biases}, outputs);
        free(weights);
        free(biases);
        free(inputs);
        inputs = outputs;
    }
    free(inputs);
    clReleaseCommandQueue(gpu.queue);
    clReleaseContext(gpu.context);
    printf("All %zu layers agree with the host.\n", LAYER_COUNT);
}

static void save_layer(const struct layer *layer)
{
    LLVMMemoryBufferRef bitcode = generate_layer(layer);
    char path[64];

    snprintf(path, sizeof(path), "%s.bc", layer->name);

    FILE *file = fopen(path, "wb");
    if (!file || !fwrite(LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode), 1, file) || fclose(file))
        err(EXIT_FAILURE, "cannot write %s", path);
    LLVMDisposeMemoryBuffer(bitcode);
}

int main(int argc, char **argv)
{
    if (argc == 1)
        run_network();
    else if (argc > 2 || strcmp(argv[1], "--save") != 0)
        errx(2, "usage: network [--save]");
    for (size_t i = 0; argc == 2 && i < LAYER_COUNT; i++)
        save_layer(&layers[i]);
    return 0;
}

/* VkFFT is a header. This makes its forward transform of complex floats callable from vkfft.py. */
#define VKFFT_BACKEND 3 /* OpenCL */
#include <vkFFT.h>

struct transform {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer;
    uint64_t bytes, batches, dimensions, size[3];
};

__attribute__((visibility("default"))) VkFFTResult transform_in_place(struct transform *transform);

VkFFTResult transform_in_place(struct transform *transform)
{
    VkFFTConfiguration configuration = {
        .FFTdim = transform->dimensions,
        .size = {transform->size[0], transform->size[1], transform->size[2]},
        .numberBatches = transform->batches,
        .makeForwardPlanOnly = 1,
        .device = &transform->device,
        .context = &transform->context,
        .buffer = &transform->buffer,
        .bufferSize = &transform->bytes,
    };
    VkFFTLaunchParams launch = {.commandQueue = &transform->queue};
    VkFFTApplication application = {0};
    const int forward = -1;
    VkFFTResult result = initializeVkFFT(&application, configuration);

    if (result != VKFFT_SUCCESS)
        return result;
    result = VkFFTAppend(&application, forward, &launch);
    clFinish(transform->queue);
    deleteVkFFT(&application);
    return result;
}

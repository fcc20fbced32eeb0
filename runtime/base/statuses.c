#include "runtime/base/statuses.h"

#include "support/util.h"

#define STATUS(name, meaning) {CL_##name, "CL_" #name, meaning}

static const struct status_words statuses[] = {
    STATUS(DEVICE_NOT_FOUND, "there is no such device"),
    STATUS(COMPILER_NOT_AVAILABLE, "the compiler library could not be loaded"),
    STATUS(MEM_OBJECT_ALLOCATION_FAILURE, "there is no memory for the object"),
    STATUS(OUT_OF_RESOURCES, "the GPU lacks the resources, or the context is lost"),
    STATUS(OUT_OF_HOST_MEMORY, "the host's memory ran out"),
    STATUS(PROFILING_INFO_NOT_AVAILABLE, "the command is not complete, or its queue does not profile"),
    STATUS(MEM_COPY_OVERLAP, "the source and the destination overlap"),
    STATUS(IMAGE_FORMAT_MISMATCH, "the images have different formats"),
    STATUS(IMAGE_FORMAT_NOT_SUPPORTED, "the device lacks this image format for this use"),
    STATUS(BUILD_PROGRAM_FAILURE, "the build failed, as its log says"),
    STATUS(MAP_FAILURE, "the region could not be mapped"),
    STATUS(MISALIGNED_SUB_BUFFER_OFFSET, "the offset is not a multiple of the base alignment"),
    STATUS(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a command that it waited for has failed"),
    STATUS(COMPILE_PROGRAM_FAILURE, "the compilation failed, as its log says"),
    STATUS(LINKER_NOT_AVAILABLE, "the compiler library could not be loaded"),
    STATUS(LINK_PROGRAM_FAILURE, "the link failed, as its log says"),
    STATUS(KERNEL_ARG_INFO_NOT_AVAILABLE, "the program has no information on its arguments"),
    STATUS(INVALID_VALUE, "an argument is missing or out of range"),
    STATUS(INVALID_DEVICE_TYPE, "the type of device is unknown"),
    STATUS(INVALID_PLATFORM, "the platform is not Cruller's"),
    STATUS(INVALID_DEVICE, "the device is not Cruller's"),
    STATUS(INVALID_CONTEXT, "the context is not a live one, or the objects are of different contexts"),
    STATUS(INVALID_QUEUE_PROPERTIES, "the device lacks a property of the queue"),
    STATUS(INVALID_COMMAND_QUEUE, "the queue is not a live one of the kind that the call needs"),
    STATUS(INVALID_HOST_PTR, "the host pointer does not go with the flags"),
    STATUS(INVALID_MEM_OBJECT, "the memory object is not a live one of the kind that the call needs"),
    STATUS(INVALID_IMAGE_FORMAT_DESCRIPTOR, "the image format is missing or malformed"),
    STATUS(INVALID_IMAGE_SIZE, "the image is larger than the device allows"),
    STATUS(INVALID_SAMPLER, "the sampler is not a live one"),
    STATUS(INVALID_BINARY, "the binary is damaged, or not for this device"),
    STATUS(INVALID_BUILD_OPTIONS, "the options are wrong, as the build log says"),
    STATUS(INVALID_PROGRAM, "the program is not a live one"),
    STATUS(INVALID_PROGRAM_EXECUTABLE, "the program has not been built"),
    STATUS(INVALID_KERNEL_NAME, "the program has no kernel of this name"),
    STATUS(INVALID_KERNEL, "the kernel is not a live one"),
    STATUS(INVALID_ARG_INDEX, "the kernel has no argument of this index"),
    STATUS(INVALID_ARG_VALUE, "the value does not suit the kernel's argument"),
    STATUS(INVALID_ARG_SIZE, "the size is not that of the kernel's argument"),
    STATUS(INVALID_KERNEL_ARGS, "an argument of the kernel is not set"),
    STATUS(INVALID_WORK_DIMENSION, "a launch has 1 to 3 dimensions"),
    STATUS(INVALID_WORK_GROUP_SIZE, "the local size does not suit the kernel or the global size"),
    STATUS(INVALID_WORK_ITEM_SIZE, "the local size is over the device's limit"),
    STATUS(INVALID_GLOBAL_OFFSET, "the offset plus the global size does not fit in 32 bits"),
    STATUS(INVALID_EVENT_WAIT_LIST, "the wait list disagrees with its length, or has a dead event"),
    STATUS(INVALID_EVENT, "the event is not a live one of the kind that the call needs"),
    STATUS(INVALID_OPERATION, "the device lacks the feature, or the object's state or flags forbid it"),
    STATUS(INVALID_GL_OBJECT, "the OpenGL object is not of the kind that the call needs"),
    STATUS(INVALID_BUFFER_SIZE, "the size is zero, or over the limit of one allocation"),
    STATUS(INVALID_MIP_LEVEL, "the texture has no such level"),
    STATUS(INVALID_GLOBAL_WORK_SIZE, "the global size does not fit in 32 bits"),
    STATUS(INVALID_PROPERTY, "a property is unknown, repeated or has a wrong value"),
    STATUS(INVALID_IMAGE_DESCRIPTOR, "the image's description is missing or inconsistent"),
    STATUS(INVALID_COMPILER_OPTIONS, "the options are wrong, as the build log says"),
    STATUS(INVALID_LINKER_OPTIONS, "the options are wrong, as the build log says"),
    STATUS(INVALID_PIPE_SIZE, "the packets are too large, or their size or number is zero"),
    STATUS(INVALID_DEVICE_QUEUE, "the queue is not one on the device"),
    STATUS(INVALID_SPEC_ID, "the module has no specialisation constant of this id"),
    STATUS(MAX_SIZE_RESTRICTION_EXCEEDED, "the buffer is over the size that the kernel allows"),
};

const struct status_words *describe_status(cl_int status)
{
    static const struct status_words other = {.name = "error", .meaning = "see the specification"};

    for (size_t i = 0; i < ARRAY_SIZE(statuses); i++)
        if (statuses[i].status == status)
            return &statuses[i];
    return &other;
}

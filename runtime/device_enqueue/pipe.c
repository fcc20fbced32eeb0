/* Pipes. The host only makes them: libocl/builtins/pipe.cl does the rest. */
#include "program/queue_format.h"
#include "runtime/base/query.h"
#include "runtime/device_enqueue/device_queue.h"

static cl_int check_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
                         const cl_pipe_properties *properties)
{
    if (!object_is(context, &context_class))
        return CL_INVALID_CONTEXT;
    if (flags & ~(CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS))
        return failure(CL_INVALID_VALUE,
                       "a pipe's only flags are CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS");
    if (properties && properties[0])
        return failure(CL_INVALID_VALUE, "a pipe has no properties");
    if (!packet_size || packet_size > MAX_PIPE_PACKET_BYTES || !max_packets)
        return CL_INVALID_PIPE_SIZE;

    /* Kernels count in 32 bits, and a position goes up to twice the capacity. */
    uint64_t limit = MIN(context->device->max_allocation_bytes, UINT64_C(1) << 30);
    if ((uint64_t)packet_size * max_packets > limit)
        return context_report(context, CL_MEM_OBJECT_ALLOCATION_FAILURE, "a pipe can hold at most %zu bytes",
                              (size_t)limit);
    return CL_SUCCESS;
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size,
                    cl_uint pipe_max_packets, const cl_pipe_properties *properties, cl_int *errcode_ret)
{
    cl_int status = check_pipe(context, flags, pipe_packet_size, pipe_max_packets, properties);
    cl_mem pipe = NULL;

    if (!status)
        status = device_memory_new(context, CL_MEM_OBJECT_PIPE,
                                   PIPE_HEADER_BYTES + (size_t)pipe_packet_size * pipe_max_packets, &pipe);
    if (!status) {
        pipe->flags = flags ? flags : pipe->flags;
        *(struct pipe_header *)mem_host_pointer(pipe) = (struct pipe_header){
            .room = pipe_max_packets, .capacity = pipe_max_packets, .packet_bytes = pipe_packet_size};
        status = property_list_copy(&pipe->properties, properties);
    }
    return object_result(pipe, status, errcode_ret);
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info param_name, QUERY_PARAMETERS)
{
    if (!mem_is_pipe(pipe))
        return CL_INVALID_MEM_OBJECT;

    const struct pipe_header *header = (struct pipe_header *)mem_host_pointer(pipe);
    switch (param_name) {
    case CL_PIPE_PACKET_SIZE:
        return answer_as(QUERY, cl_uint, header->packet_bytes);
    case CL_PIPE_MAX_PACKETS:
        return answer_as(QUERY, cl_uint, header->capacity);
    case CL_PIPE_PROPERTIES:
        return answer(QUERY, pipe->properties.items, pipe->properties.bytes);
    default:
        return unknown_query(param_name);
    }
}

/* Checking the objects that a command names; which is all that a migration does. */
#include "runtime/transfer/transfer.h"

static cl_int check_command(const struct enqueue *request, cl_mem mem, bool is_right_kind,
                            cl_map_flags host_use)
{
    cl_mem_flags forbidding = 0;
    cl_int status = enqueue_check(request);

    if (status)
        return status;
    if (!is_right_kind)
        return CL_INVALID_MEM_OBJECT;
    if (mem->context != request->queue->context)
        return CL_INVALID_CONTEXT;
    if (host_use & CL_MAP_READ)
        forbidding |= CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
    if (host_use & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))
        forbidding |= CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
    return mem->flags & forbidding
               ? failure(CL_INVALID_OPERATION, "the object's flags forbid the host this access")
               : mem_check_acquired(mem);
}

cl_int check_buffer_command(const struct enqueue *request, cl_mem buffer, cl_map_flags host_use)
{
    return check_command(request, buffer, mem_is_buffer(buffer), host_use);
}

cl_int check_image_command(const struct enqueue *request, cl_mem image, cl_map_flags host_use)
{
    return check_command(request, image, mem_is_image(image), host_use);
}

cl_int check_mem_command(const struct enqueue *request, cl_mem mem)
{
    return check_command(request, mem, object_is(mem, &mem_class), 0);
}

/* The host and the GPU share their memory, so nothing has to move. */
cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_MIGRATE_MEM_OBJECTS, false);
    cl_int status = enqueue_check(request);

    if (!status && (!num_mem_objects || !mem_objects || flags & ~MEM_MIGRATION_FLAGS))
        status = failure(CL_INVALID_VALUE, "the list of objects is empty, or a flag is unknown");
    for (cl_uint i = 0; !status && i < num_mem_objects; i++)
        status = check_mem_command(request, mem_objects[i]);
    return status ? status : enqueue_submit(request, NULL);
}

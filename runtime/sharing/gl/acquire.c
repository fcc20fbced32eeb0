/* Acquiring and releasing GL objects. One that is not shared in place has storage of its own, which an
 * acquire fills from GL, and a release gives back if a command wrote it.
 *
 * Synchronisation with the calling thread's GL context is implicit: an acquire finishes that context's
 * commands, and a release finishes the queue's. */
#include <stdlib.h>
#include <unistd.h>

#include "runtime/sharing/gl/origin.h"

/* Copies between an idle object and tightly packed bytes. */
static cl_int copy_storage(cl_mem mem, void *bytes, enum access access)
{
    const struct storage *storage = &mem->storage;
    struct extent size = mem_is_image(mem) ? whole_image(mem) : (struct extent){mem->size, 1, 1};
    struct place packed = {.view = {.base = bytes, .row_pitch = size.x, .slice_pitch = size.x * size.y}};
    struct place stored = {.view = mem_is_image(mem) ? image_view(mem) : packed.view};
    uint8_t *map = bo_map(storage->bo);

    if (!map)
        return failure(CL_OUT_OF_RESOURCES, "the host cannot map GL's memory");
    stored.view.base = map + storage->offset;
    mem_prepare(mem, SIZE_MAX);
    bo_begin_host_access(storage->bo, access, storage->offset, storage->size);
    if (access == ACCESS_WRITE)
        copy_box(&stored, &packed, size);
    else
        copy_box(&packed, &stored, size);
    bo_end_host_access(storage->bo, access);
    return CL_SUCCESS;
}

static cl_int run_download(const struct gl_link *link, void *data)
{
    struct gl_origin *origin = data;
    void *bytes = malloc(origin->object.size);
    cl_int status = bytes ? gl_download(link, &origin->object, bytes) : CL_OUT_OF_HOST_MEMORY;

    if (!status)
        status = copy_storage(origin->mem, bytes, ACCESS_WRITE);
    free(bytes);
    return status;
}

static cl_int run_upload(const struct gl_link *link, void *data)
{
    struct gl_origin *origin = data;
    void *bytes = malloc(origin->object.size);
    cl_int status = bytes ? copy_storage(origin->mem, bytes, ACCESS_READ) : CL_OUT_OF_HOST_MEMORY;

    if (!status)
        status = gl_upload(link, &origin->object, bytes);
    free(bytes);
    return status;
}

static bool has_moved(const struct gl_origin *origin)
{
    cl_context context = origin->mem->context;
    struct dma_buf_place place;

    if (!gl_export(context, &origin->object, &place))
        return true;

    struct bo *bo = bo_import(&context->device->node, place.fd);
    bool is_same = bo == origin->mem->storage.bo;
    bo_drop(bo);
    close(place.fd);
    return !is_same;
}

static cl_int run_check_of_growth(const struct gl_link *link, void *data)
{
    const struct gl_object *before = data;
    struct gl_object now = {.target = before->target, .name = before->name};
    cl_int status = gl_describe(link, &now);

    if (!status && (now.may_be_in_place || now.size != before->size))
        return failure(CL_INVALID_GL_OBJECT, "the GL image %u has been defined again", now.name);
    return status;
}

/* Mesa gives an object new memory when a busy buffer is overwritten, or a texture gains levels. The old
 * memory is then ours alone, and holds the copy. That of an image which was defined again may be a decoder's.
 */
static cl_int follow_move(cl_context context, struct gl_origin *origin)
{
    struct gl_link *link = gl_link_of(context);
    cl_int status = CL_SUCCESS;

    gl_finish_current(link);
    if (!origin->object.buffer)
        status = gl_run_job(context, link, run_check_of_growth, &origin->object);
    origin->is_copied = !status;
    return status;
}

static cl_int bring_up_to_date(cl_context context, struct gl_origin *origin)
{
    cl_int status = CL_SUCCESS;

    if (!origin->is_copied && has_moved(origin))
        status = follow_move(context, origin);
    if (origin->is_copied)
        status = gl_run_job(context, gl_link_of(context), run_download, origin);
    origin->mem->was_written = false;
    return status;
}

static cl_int take_from_gl(cl_context context, cl_uint count, const cl_mem *objects)
{
    cl_int status = CL_SUCCESS;

    if (count)
        gl_finish_current(gl_link_of(context));
    for (cl_uint i = 0; i < count && !status; i++)
        if (!gl_origin_of(objects[i])->is_current)
            status = bring_up_to_date(context, gl_origin_of(objects[i]));
    for (cl_uint i = 0; i < count; i++)
        gl_origin_of(objects[i])->is_current = !status;
    return status;
}

static void destroy_origin(struct sharing *sharing)
{
    free(sharing);
}

const struct sharing_api gl_api = {
    .class = {.name = "GL", .not_acquired = CL_INVALID_OPERATION, .destroy = destroy_origin},
    .foreign_object = CL_INVALID_GL_OBJECT,
    .not_a_dma_buf = CL_INVALID_GL_OBJECT,
    .unreadable_modifier = CL_INVALID_GL_OBJECT,
    .synchronise = take_from_gl,
};

static cl_int give_to_gl(cl_context context, cl_uint count, const cl_mem *objects)
{
    struct gl_link *link = gl_link_of(context);
    cl_int status = CL_SUCCESS;

    for (cl_uint i = 0; i < count; i++) {
        struct gl_origin *origin = gl_origin_of(objects[i]);
        bool is_changed = origin->is_current && origin->is_copied && origin->mem->was_written;

        origin->is_current = false;
        if (is_changed && !status) {
            status = gl_run_job(context, link, run_upload, origin);
            gl_notice_changes(link);
        }
    }
    return status;
}

static cl_int check_request(const struct enqueue *request)
{
    cl_int status = enqueue_check(request);

    return status ? status : gl_check_context(request->queue->context);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue command_queue, cl_uint num_objects,
                                 const cl_mem *mem_objects, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_ACQUIRE_GL_OBJECTS, false);
    cl_int status = check_request(request);

    return status ? status : enqueue_acquire(request, &gl_api, num_objects, mem_objects);
}

static bool is_any_copied(cl_uint count, const cl_mem *objects)
{
    for (cl_uint i = 0; objects && i < count; i++) {
        const struct gl_origin *origin = gl_origin_of(objects[i]);

        if (origin && origin->is_copied)
            return true;
    }
    return false;
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue command_queue, cl_uint num_objects,
                                 const cl_mem *mem_objects, EVENT_PARAMETERS)
{
    struct enqueue request = *ENQUEUE(CL_COMMAND_RELEASE_GL_OBJECTS, false);
    cl_int status = check_request(&request);

    if (status)
        return status;

    cl_context context = command_queue->context;
    request.blocking =
        gl_link_of(context)->system->current_context() || is_any_copied(num_objects, mem_objects);
    status = enqueue_release(&request, &gl_api, num_objects, mem_objects);
    return status ? status : give_to_gl(context, num_objects, mem_objects);
}

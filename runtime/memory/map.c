/* Mapping and unmapping. */
#include <stdlib.h>

#include "runtime/memory/memory.h"

bool map_flags_are_valid(cl_map_flags flags)
{
    return flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~(CL_MAP_READ | CL_MAP_WRITE));
}

static void add_mapping(cl_mem mem, struct mapping *mapping)
{
    pthread_mutex_lock(&mem->mapping_lock);
    mapping->next = mem->mappings;
    mem->mappings = mapping;
    pthread_mutex_unlock(&mem->mapping_lock);
}

/* Takes the newest mapping that gave this pointer. */
static struct mapping *take_mapping(cl_mem mem, const void *pointer)
{
    pthread_mutex_lock(&mem->mapping_lock);
    struct mapping **link = &mem->mappings;
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;

    struct mapping *mapping = *link;
    if (mapping)
        *link = mapping->next;
    pthread_mutex_unlock(&mem->mapping_lock);
    return mapping;
}

static void create_mirror(cl_mem mem)
{
    cl_mem buffer = mem_new(mem->context, CL_MEM_OBJECT_BUFFER, 0, NULL);

    if (buffer)
        buffer = object_result(buffer, mem_allocate(buffer, mem->size, BO_ZONE_DATA), NULL);
    mem->own_mirror = buffer;
    mem->mirror.base = buffer ? buffer->storage.base : NULL;
}

static bool provide_mirror(cl_mem mem)
{
    pthread_mutex_lock(&mem->mapping_lock);
    if (!mem->mirror.base)
        create_mirror(mem);
    bool exists = mem->mirror.base;
    pthread_mutex_unlock(&mem->mapping_lock);
    return exists;
}

/* Brings the mapped box in one of the two memories up to date, if `is_needed` and they are two. */
static cl_int enqueue_update(const struct enqueue *request, cl_mem mem, const struct mapping *mapping,
                             const struct view *to, const struct view *from, bool is_needed)
{
    struct copy copy = {
        mem, mem->own_mirror, {*to, mapping->origin}, {*from, mapping->origin}, mapping->size};

    if (to == &mem->mirror)
        SWAP(copy.to_mem, copy.from_mem);
    return is_needed && to->base != from->base ? enqueue_copy(request, &copy) : enqueue_submit(request, NULL);
}

static void *map_result(void *pointer, cl_int status, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = status;
    return status ? NULL : pointer;
}

static void *map_box(const struct enqueue *request, cl_mem mem, cl_map_flags flags, struct extent origin,
                     struct extent size, cl_int *errcode_ret)
{
    struct mapping *mapping = provide_mirror(mem) ? malloc(sizeof(*mapping)) : NULL;

    if (!mapping)
        return map_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);

    mem_prepare(mem, flags == CL_MAP_WRITE_INVALIDATE_REGION ? extent_bytes(size) : 0);

    void *pointer = place_address(&(struct place){mem->mirror, origin});
    *mapping = (struct mapping){NULL, pointer, origin, size, .writes = flags != CL_MAP_READ};

    cl_int status = enqueue_update(request, mem, mapping, &mem->mirror, &mem->storage,
                                   flags != CL_MAP_WRITE_INVALIDATE_REGION);
    if (status)
        free(mapping);
    else
        add_mapping(mem, mapping);
    return map_result(pointer, status, errcode_ret);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size, EVENT_PARAMETERS,
                         cl_int *errcode_ret)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_MAP_BUFFER, blocking_map);
    cl_int status = check_buffer_command(request, buffer, map_flags);

    if (!status && (!map_flags_are_valid(map_flags) || !size || !range_fits(offset, size, buffer->size)))
        status = CL_INVALID_VALUE;
    if (status)
        return map_result(NULL, status, errcode_ret);
    return map_box(request, buffer, map_flags, (struct extent){offset, 0, 0}, (struct extent){size, 1, 1},
                   errcode_ret);
}

void *clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map,
                        cl_map_flags map_flags, const size_t *origin, const size_t *region,
                        size_t *image_row_pitch, size_t *image_slice_pitch, EVENT_PARAMETERS,
                        cl_int *errcode_ret)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_MAP_IMAGE, blocking_map);
    cl_int status = check_image_command(request, image, map_flags);
    struct place place;
    struct extent size;

    if (status)
        return map_result(NULL, status, errcode_ret);
    if (!map_flags_are_valid(map_flags) || !image_box(image, origin, region, &place, &size) ||
        !image_row_pitch || (!image_slice_pitch && image_has_slices(image)))
        return map_result(NULL, CL_INVALID_VALUE, errcode_ret);

    *image_row_pitch = image->mirror.row_pitch;
    if (image_slice_pitch)
        *image_slice_pitch = image_has_slices(image) ? image->mirror.slice_pitch : 0;
    return map_box(request, image, map_flags, place.origin, size, errcode_ret);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_UNMAP_MEM_OBJECT, false);
    cl_int status = (mem_is_image(memobj) ? check_image_command : check_buffer_command)(request, memobj, 0);

    if (status)
        return status;

    struct mapping *mapping = take_mapping(memobj, mapped_ptr);
    if (!mapping)
        return CL_INVALID_VALUE;
    status = enqueue_update(request, memobj, mapping, &memobj->storage, &memobj->mirror, mapping->writes);
    if (status)
        add_mapping(memobj, mapping);
    else
        free(mapping);
    return status;
}

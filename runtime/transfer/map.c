/* Mapping and unmapping. A map points into the object's mirror. If that is not the storage, the map copies
 * the box into it, and the unmap of a map for writing copies it back. */
#include <stdlib.h>

#include "runtime/memory/mappings.h"
#include "runtime/transfer/transfer.h"

/* Intel's driver and PoCL take every mix of the three. */
bool map_flags_are_valid(cl_map_flags flags)
{
    return !(flags & ~(CL_MAP_READ | CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION));
}

/* NULL when memory ran out. */
static cl_mem provide_own_mirror(cl_mem mem)
{
    pthread_mutex_lock(&mem->mapping_lock);
    if (!mem->own_mirror) {
        cl_mem buffer = mem_new(mem->context, CL_MEM_OBJECT_BUFFER, 0, NULL);

        if (buffer)
            mem->own_mirror = object_result(buffer, mem_allocate(buffer, mem->size, BO_ZONE_DATA), NULL);
    }

    cl_mem mirror = mem->own_mirror;
    pthread_mutex_unlock(&mem->mapping_lock);
    return mirror;
}

/* NULL when memory ran out. Sets `is_current` if the mapped memory needs no copy from the storage. */
static struct mapping *new_mapping(cl_mem mem, cl_map_flags flags, struct extent origin, struct extent size,
                                   bool *is_current)
{
    struct mapping mapping = {.place = {mem->mirror, origin}, .size = size, .writes = flags != CL_MAP_READ};
    bool is_read_only = mem_has_read_only_host(mem);

    *is_current = is_read_only && !mapping.writes && !mem_was_written(mem);
    if (!mem->mirror.base || (is_read_only && !*is_current)) {
        mapping.own_mirror = provide_own_mirror(mem);
        if (!mapping.own_mirror)
            return NULL;
        mapping.place.view.base = mem_host_pointer(mapping.own_mirror);
    }
    mapping.pointer = place_address(&mapping.place);

    struct mapping *copy = malloc(sizeof(*copy));
    if (copy)
        *copy = mapping;
    return copy;
}

enum update { UPDATE_NOTHING, UPDATE_MAPPING, UPDATE_STORAGE };

static cl_int enqueue_update(const struct enqueue *request, cl_mem mem, const struct mapping *mapping,
                             enum update update)
{
    bool is_in_place = !mem_is_imported(mem) && mapping->place.view.base == mem_host_pointer(mem);

    if (update == UPDATE_STORAGE)
        mem_note_write(mem);
    if (update == UPDATE_NOTHING || is_in_place)
        return enqueue_submit(request, NULL);

    struct copy copy = {.to_mem = mem,
                        .to.origin = mapping->place.origin,
                        .from_mem = mapping->own_mirror,
                        .from = mapping->place,
                        .size = mapping->size};
    if (mem_is_image(mem))
        copy.to.view = image_view(mem);
    if (update == UPDATE_MAPPING) {
        SWAP(copy.to_mem, copy.from_mem);
        SWAP(copy.to, copy.from);
    }
    return enqueue_copy(request, &copy);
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
    bool overwrites = flags == CL_MAP_WRITE_INVALIDATE_REGION, is_current;
    struct mapping *mapping = new_mapping(mem, flags, origin, size, &is_current);

    if (!mapping)
        return map_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    mem_prepare(mem, overwrites ? extent_bytes(size) : 0);

    void *pointer = mapping->pointer;
    cl_int status =
        enqueue_update(request, mem, mapping, overwrites || is_current ? UPDATE_NOTHING : UPDATE_MAPPING);
    if (status)
        free(mapping);
    else if (!mem_add_mapping(mem, mapping))
        status = CL_OUT_OF_HOST_MEMORY;
    return map_result(pointer, status, errcode_ret);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size, EVENT_PARAMETERS,
                         cl_int *errcode_ret)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_MAP_BUFFER, blocking_map);
    cl_int status = check_buffer_command(request, buffer, map_flags);

    if (!status && (!map_flags_are_valid(map_flags) || !size || !range_fits(offset, size, buffer->size)))
        status = failure(CL_INVALID_VALUE,
                         "a flag is unknown, or %zu bytes at offset %zu are no part of a buffer of %zu", size,
                         offset, buffer->size);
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
    if (!map_flags_are_valid(map_flags) || !image_box(image, origin, region, &place, &size))
        return map_result(
            NULL, failure(CL_INVALID_VALUE, "a flag is unknown, or the region is empty or leaves the image"),
            errcode_ret);

    if (image_row_pitch)
        *image_row_pitch = image->mirror.row_pitch;
    if (image_slice_pitch)
        *image_slice_pitch = image_has_slices(image) ? image->mirror.slice_pitch : 0;
    return map_box(request, image, map_flags, place.origin, size, errcode_ret);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_UNMAP_MEM_OBJECT, false);
    cl_int status = check_mem_command(request, memobj);

    if (status)
        return status;

    struct mapping *mapping = mem_take_mapping(memobj, mapped_ptr);
    if (!mapping)
        return failure(CL_INVALID_VALUE, "the object is not mapped at %p", mapped_ptr);
    status = enqueue_update(request, memobj, mapping, mapping->writes ? UPDATE_STORAGE : UPDATE_NOTHING);
    if (status)
        mem_add_mapping(memobj, mapping);
    else
        free(mapping);
    return status;
}

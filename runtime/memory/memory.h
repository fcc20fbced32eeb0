/* Buffers and images. */
#pragma once

#include <CL/cl_ext.h>
#include <pthread.h>

#include "runtime/base/query.h"
#include "runtime/batch/state.h"
#include "runtime/i915/bo.h"
#include "runtime/memory/view.h"
#include "runtime/queue/queue.h"

/* What the GPU uses of a buffer object, which it holds. */
struct storage {
    struct bo *bo;
    size_t offset, size;
};

struct _cl_mem {
    struct object object;
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    struct property_list properties;
    size_t size;
    void *host_ptr; /* With CL_MEM_USE_HOST_PTR. */
    cl_mem parent;  /* The object under a sub-buffer or an image. */
    size_t offset;  /* Into the parent. */

    bool uses_svm_pointer;
    struct sharing *sharing; /* Of an imported object, and of those over it. See import.h. */

    struct storage storage;
    atomic_bool is_stale; /* The storage still holds what an earlier object left. */

    /* The linear memory that maps point into. Where it is not the storage, maps and unmaps copy. An object
     * that has none, or cannot write to it, gets a buffer of its own with the same pitches. */
    struct view mirror;
    cl_mem own_mirror;
    atomic_bool is_host_writable; /* Once that has been found out. */
    atomic_bool was_written;      /* Since the storage was filled from the host pointer, or from GL. */

    pthread_mutex_t mapping_lock;
    void *mappings; /* A tree of tsearch, by pointer. */
    atomic_uint map_count;

    /* Of an image. */
    cl_image_format format;
    struct image_layout layout;
    struct surface_state surface;
};

extern const struct object_class mem_class;

#define MEM_KERNEL_ACCESS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY | CL_MEM_NO_ACCESS_INTEL)
#define MEM_HOST_ACCESS (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)
#define MEM_HOST_POINTER (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)
#define MEM_MIGRATION_FLAGS (CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)

/* Intel's flags about tiling, placement, compression and size. Only the last has an effect. */
#define MEM_INTEL_HINTS (0x1f << 19)
#define MEM_ALLOW_UNRESTRICTED_SIZE (1 << 23)

bool mem_flags_are_valid(cl_mem_flags flags);
cl_int mem_check_creation(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                          const void *host_ptr);

cl_int mem_check_size(cl_context context, cl_mem_flags flags, size_t size); /* Of a buffer. */

/* Of a zeroed object, which mem_class can then destroy. */
void mem_init(cl_mem mem, cl_context context, cl_mem_object_type type, cl_mem_flags flags);

/* NULL when memory ran out. */
cl_mem mem_new(cl_context context, cl_mem_object_type type, cl_mem_flags flags,
               const cl_mem_properties *properties);

/* As clCreateBufferWithProperties and clCreateImageWithProperties, for memory that is not imported. */
cl_mem buffer_create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                     void *host_ptr, cl_int *errcode_ret);
cl_mem image_create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                    const cl_image_format *format, const cl_image_desc *desc, void *host_ptr,
                    cl_int *errcode_ret);

/* An image with its format, size and mirror's pitches, but no storage. The flags have been checked. */
cl_mem image_new(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                 const cl_image_format *format, const cl_image_desc *desc, const void *host_ptr,
                 cl_int *errcode_ret);

/* Each gives `mem` its storage. */
cl_int mem_allocate(cl_mem mem, size_t bytes, enum bo_zone zone);
cl_int mem_share(cl_mem mem, cl_mem parent, size_t offset);

/* OpenCL does not promise that new memory holds zeros, but programs such as ffmpeg count on them. So each
 * use of the storage starts with this, which clears it at the first, unless that writes all of the object.
 * `mem` may be NULL. */
void mem_prepare(cl_mem mem, size_t written_bytes);

/* Whether it has a host pointer that its storage cannot be copied back to. */
bool mem_has_read_only_host(cl_mem mem);

/* Until a command that may write the storage is enqueued, it equals the host's memory. `mem` may be NULL. */
void mem_note_write(cl_mem mem);
bool mem_was_written(cl_mem mem);

static inline bool mem_is_buffer(cl_mem mem)
{
    return object_is(mem, &mem_class) && mem->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool mem_is_image(cl_mem mem)
{
    return object_is(mem, &mem_class) && mem->type != CL_MEM_OBJECT_BUFFER && mem->type != CL_MEM_OBJECT_PIPE;
}

static inline bool mem_is_pipe(cl_mem mem)
{
    return object_is(mem, &mem_class) && mem->type == CL_MEM_OBJECT_PIPE;
}

static inline struct location mem_location(const struct _cl_mem *mem)
{
    return (struct location){mem->storage.bo, (int64_t)mem->storage.offset};
}

static inline uint64_t mem_address(const struct _cl_mem *mem)
{
    return location_address(mem_location(mem));
}

static inline bool mem_is_imported(const struct _cl_mem *mem)
{
    return mem->storage.bo->kind == BO_IMPORTED;
}

/* The storage of an object that is not imported. */
static inline void *mem_host_pointer(const struct _cl_mem *mem)
{
    return mem->storage.bo->map + mem->storage.offset;
}

static inline bool mems_overlap(const struct _cl_mem *first, const struct _cl_mem *second)
{
    return locations_overlap(mem_location(first), first->storage.size, mem_location(second),
                             second->storage.size);
}

/* The error of its extension, if it is shared with another API and not acquired. */
cl_int mem_check_acquired(cl_mem mem);

static inline bool range_fits(size_t offset, size_t size, size_t limit)
{
    return offset <= limit && size <= limit - offset;
}

static inline bool ranges_meet(size_t first, size_t second, size_t size)
{
    return first < second + size && second < first + size;
}

/* The allocation of shared virtual memory that the pointer is in, held; or NULL. */
cl_mem svm_hold(cl_context context, const void *pointer);

bool image_has_slices(cl_mem image);
struct view image_view(cl_mem image); /* Of its storage, without a base. */
struct extent whole_image(cl_mem image);

/* Turns a box of texels, as the API gives it, into bytes. False if it does not lie in the image. */
bool image_box(cl_mem image, const size_t *origin, const size_t *region, struct place *place,
               struct extent *size);

/* Fills in the pitches that the application left zero. False if they are too small for the box. */
bool image_host_pitches(cl_mem image, struct extent size, struct view *view);

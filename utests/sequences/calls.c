#include "utests/sequences/calls.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/map.h"

enum { PAGE_BYTES = 4096, PROGRAMS = 2 };

static struct device device;
static cl_kernel kernels[POOL_KERNELS];
static cl_sampler samplers[2]; /* By `has_border`. */

void fail(enum verdict verdict, const char *format, ...)
{
    struct text report = {0};
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(&report, format, arguments);
    va_end(arguments);
    end_trial(verdict, text_string(&report));
}

void check_call(cl_int status, const char *call)
{
    if (status)
        fail(CALL_FAILED, "%s returned %d", call, status);
}

static void build_program(const struct pool *pool, unsigned number)
{
    struct text source = {0}, report = {0};

    text_printf(&source, "#define PROGRAM %u\n%s", number, pool_prologue);
    for (unsigned i = number; i < POOL_KERNELS; i += PROGRAMS)
        print_kernel(&pool->kernels[i], &source);

    cl_program program =
        CREATE(clCreateProgramWithSource, device.context, 1, (const char *[]){text_string(&source)}, NULL);
    if (clBuildProgram(program, 0, NULL, "-w -cl-std=CL3.0", NULL, NULL)) {
        append_build_log(&device, program, &report);
        end_trial(BUILD_FAILED, text_string(&report));
    }
    for (unsigned i = number; i < POOL_KERNELS; i += PROGRAMS) {
        char name[16];

        snprintf(name, sizeof(name), "k%u", i);
        kernels[i] = CREATE(clCreateKernel, program, name);
    }
    text_free(&source);
    CALL(clReleaseProgram, program);
}

void build_pool(const struct pool *pool, const char *platform)
{
    struct text report = {0};

    if (!open_device(&device, platform, &report))
        end_trial(CALL_FAILED, text_string(&report));
    for (unsigned number = 0; number < PROGRAMS; number++)
        build_program(pool, number);
    samplers[false] =
        CREATE(clCreateSampler, device.context, false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
    samplers[true] = CREATE(clCreateSampler, device.context, false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
}

cl_context pool_context(void)
{
    return device.context;
}

cl_command_queue new_queue(cl_command_queue_properties properties)
{
    return CREATE(clCreateCommandQueue, device.context, device.id, properties);
}

static void scramble(uint8_t *bytes, size_t size, uint64_t salt)
{
    for (size_t done = 0; done < size; done += sizeof(salt)) {
        salt = hash_mix(salt, done + 1);
        memcpy(bytes + done, &salt, MIN(sizeof(salt), size - done));
    }
}

/* It starts with bytes that depend on the step alone. */
static uint8_t *host_memory(struct calls *calls, unsigned step, size_t size, bool is_shared)
{
    struct host_memory *memory = &calls->memory[step];
    uint8_t *bytes = is_shared ? clSVMAlloc(device.context, CL_MEM_READ_WRITE, size, 0)
                               : aligned_alloc(PAGE_BYTES, align_up(size, PAGE_BYTES));

    if (!bytes)
        fail(CALL_FAILED, "cannot allocate %zu bytes", size);
    *memory = (struct host_memory){bytes, size, is_shared};
    if (is_shared)
        CALL(clEnqueueSVMMap, device.queue, true, CL_MAP_WRITE, bytes, size, 0, NULL, NULL);
    scramble(bytes, size, calls->sequence->steps.items[step].salt);
    if (is_shared) {
        CALL(clEnqueueSVMUnmap, device.queue, bytes, 0, NULL, NULL);
        CALL(clFinish, device.queue);
    }
    return bytes;
}

void create_object(struct calls *calls, unsigned step)
{
    static const cl_mem_flags flags_by_backing[] = {
        [IN_DRIVER] = CL_MEM_COPY_HOST_PTR,
        [IN_MAPPABLE_MEMORY] = CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
        [IN_HOST_MEMORY] = CL_MEM_USE_HOST_PTR,
        [IN_SHARED_MEMORY] = CL_MEM_USE_HOST_PTR,
    };
    unsigned index = calls->sequence->steps.items[step].to.object;
    const struct object *object = &calls->sequence->objects[index];
    cl_mem parent = object->root == index ? NULL : calls->objects[object->root];
    bool has_data = !parent && !object->starts_undefined, is_shared = object->backing == IN_SHARED_MEMORY;
    void *data = has_data ? host_memory(calls, step, object->bytes, is_shared) : NULL;
    cl_mem_flags flags = has_data ? flags_by_backing[object->backing] : 0;
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, object->width, object->height, .buffer = parent,
                           .image_row_pitch = parent ? object->pitch : 0};
    cl_mem *mem = &calls->objects[index];

    if (object->layers > 1) {
        shape.image_type = object->layers % 2 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D_ARRAY;
        shape.image_depth = shape.image_array_size = object->layers;
    }
    calls->shared_pointers[index] = is_shared ? data : NULL;
    if (object->format)
        *mem = CREATE(clCreateImage, device.context, flags, &object->format->format, &shape, data);
    else if (parent)
        *mem = CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                      &(cl_buffer_region){object->offset, object->bytes});
    else
        *mem = CREATE(clCreateBuffer, device.context, flags, object->bytes, data);
}

/* A command's arguments, in the form that OpenCL takes them. */
struct command {
    struct calls *calls;
    const struct step *step;
    unsigned index;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    struct side {
        cl_mem mem;
        const struct texel_format *format;
        size_t origin[3];
    } to, from;
    size_t region[3];
};

#define ENQUEUE(c, function, ...) \
    CALL(function, (c)->queue, __VA_ARGS__, (c)->wait_count, (c)->waits, (c)->event)

static void enqueue_launch(const struct command *c)
{
    const struct launch *launch = &c->step->launch;
    cl_kernel kernel = kernels[launch->kernel->number];
    cl_uint count = launch->kernel->parameter_count, next = 2 * count;

    for (unsigned i = 0; i < count; i++) {
        void *pointer = c->calls->shared_pointers[launch->objects[i]];

        if (pointer && c->step->salt >> i & 1)
            CALL(clSetKernelArgSVMPointer, kernel, i, pointer);
        else
            CALL(clSetKernelArg, kernel, i, sizeof(cl_mem), &c->calls->objects[launch->objects[i]]);
        CALL(clSetKernelArg, kernel, count + i, sizeof(int), &launch->bases[i]);
    }
    CALL(clSetKernelArg, kernel, next++, sizeof(cl_sampler), &samplers[launch->has_border]);
    for (enum term term = TERM_WIDTH; term <= TERM_WILD; term++)
        CALL(clSetKernelArg, kernel, next++, sizeof(int), &launch->terms[term]);
    CALL(clSetKernelArg, kernel, next, sizeof(c->step->salt), &c->step->salt);
    ENQUEUE(c, clEnqueueNDRangeKernel, kernel, launch->kernel->dimensions, launch->offset, launch->global,
            launch->has_local_size ? launch->local : NULL);
}

static void enqueue_copy(const struct command *c)
{
    const struct side *to = &c->to, *from = &c->from;

    if (from->format && to->format)
        ENQUEUE(c, clEnqueueCopyImage, from->mem, to->mem, from->origin, to->origin, c->region);
    else if (from->format)
        ENQUEUE(c, clEnqueueCopyImageToBuffer, from->mem, to->mem, from->origin, c->region, to->origin[0]);
    else if (to->format)
        ENQUEUE(c, clEnqueueCopyBufferToImage, from->mem, to->mem, from->origin[0], to->origin, c->region);
    else if (c->step->rows * c->step->layers > 1)
        ENQUEUE(c, clEnqueueCopyBufferRect, from->mem, to->mem, from->origin, to->origin, c->region,
                c->step->from.pitch, 0, c->step->to.pitch, 0);
    else
        ENQUEUE(c, clEnqueueCopyBuffer, from->mem, to->mem, from->origin[0], to->origin[0], c->region[0]);
}

static void enqueue_fill(const struct command *c)
{
    const struct side *to = &c->to;
    uint8_t pattern[sizeof(cl_ulong4)];

    scramble(pattern, sizeof(pattern), c->step->salt);

    cl_uint4 integers = {{pattern[0], pattern[1], pattern[2], pattern[3]}};
    cl_float4 reals = {{pattern[0] / 256.0F, pattern[1] / 256.0F, pattern[2] / 256.0F, 1}};
    if (to->format)
        ENQUEUE(c, clEnqueueFillImage, to->mem,
                to->format->element == OF_REAL_TEXELS ? (void *)&reals : &integers, to->origin, c->region);
    else
        ENQUEUE(c, clEnqueueFillBuffer, to->mem, pattern, c->step->pattern_bytes, to->origin[0],
                c->region[0]);
}

static size_t box_bytes(const struct step *step)
{
    return step->row_bytes * step->rows * step->layers;
}

static void enqueue_read_or_write(const struct command *c)
{
    const struct side *to = &c->to;
    void *data = host_memory(c->calls, c->index, box_bytes(c->step), false);
    bool blocks = c->step->is_blocking, reads = c->step->kind == STEP_READ;

    if (to->format && reads)
        ENQUEUE(c, clEnqueueReadImage, to->mem, blocks, to->origin, c->region, 0, 0, data);
    else if (to->format)
        ENQUEUE(c, clEnqueueWriteImage, to->mem, blocks, to->origin, c->region, 0, 0, data);
    else if (reads)
        ENQUEUE(c, clEnqueueReadBuffer, to->mem, blocks, to->origin[0], c->region[0], data);
    else
        ENQUEUE(c, clEnqueueWriteBuffer, to->mem, blocks, to->origin[0], c->region[0], data);
}

static void map_and_unmap(const struct command *c)
{
    const struct step *step = c->step;
    uint8_t *seen = host_memory(c->calls, c->index, box_bytes(step), false), *mapped;
    size_t pitch = 0, layer_pitch = 0;

    if (c->to.format)
        mapped = CREATE(clEnqueueMapImage, c->queue, c->to.mem, true, step->map_flags, c->to.origin,
                        c->region, &pitch, &layer_pitch, c->wait_count, c->waits, NULL);
    else
        mapped = CREATE(clEnqueueMapBuffer, c->queue, c->to.mem, true, step->map_flags, c->to.origin[0],
                        c->region[0], c->wait_count, c->waits, NULL);
    for (unsigned row = 0; row < step->rows * step->layers; row++) {
        uint8_t *start = mapped + row / step->rows * layer_pitch + row % step->rows * pitch;

        if (step->map_flags & CL_MAP_READ)
            memcpy(seen + row * step->row_bytes, start, step->row_bytes);
        if (step->map_flags != CL_MAP_READ)
            scramble(start, step->row_bytes, step->salt + row);
    }
    CALL(clEnqueueUnmapMemObject, c->queue, c->to.mem, mapped, 0, NULL, c->event);
}

static struct side side_of(const struct calls *calls, const struct corner *corner)
{
    const struct texel_format *format = calls->sequence->objects[corner->object].format;

    return (struct side){calls->objects[corner->object],
                         format,
                         {corner->x / (format ? format->bytes : 1), corner->y, corner->z}};
}

static void enqueue_marker(const struct command *c)
{
    bool is_needless = c->step->is_skipped && !c->wait_count && !c->event;

    if (c->step->kind == STEP_BARRIER)
        CALL(clEnqueueBarrierWithWaitList, c->queue, c->wait_count, c->waits, c->event);
    else if (!is_needless)
        CALL(clEnqueueMarkerWithWaitList, c->queue, c->wait_count, c->waits, c->event);
}

void enqueue_command(struct calls *calls, unsigned index)
{
    static void (*const functions[])(const struct command *) = {
        [STEP_LAUNCH] = enqueue_launch,      [STEP_COPY] = enqueue_copy,           [STEP_FILL] = enqueue_fill,
        [STEP_READ] = enqueue_read_or_write, [STEP_WRITE] = enqueue_read_or_write, [STEP_MAP] = map_and_unmap,
        [STEP_MARKER] = enqueue_marker,      [STEP_BARRIER] = enqueue_marker,
    };
    const struct step *step = &calls->sequence->steps.items[index];
    struct command c = {calls, step, index, calls->queues[step->queue]};
    cl_event waits[MAX_STEPS];

    foreach_step (awaited, step->waits)
        waits[c.wait_count++] = calls->events[awaited];
    c.waits = c.wait_count ? waits : NULL;
    c.event = step->has_event ? &calls->events[index] : NULL;
    c.to = side_of(calls, &step->to);
    if (step->kind == STEP_COPY)
        c.from = side_of(calls, &step->from);

    const struct texel_format *format = c.to.format ? c.to.format : c.from.format;
    c.region[0] = step->row_bytes / (format ? format->bytes : 1);
    c.region[1] = step->rows;
    c.region[2] = step->layers;
    functions[step->is_skipped ? STEP_MARKER : step->kind](&c);
}

/* Builds a program, gives its arguments memory with margins, launches it, and compares each output. */
#include "generator/run.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MARGIN_BYTE = 0xa7 };

struct memory {
    cl_mem buffer, parent;
    uint8_t *shared;
};

struct run {
    const struct device *device;
    const struct program *program;
    struct text *report;
    cl_program built;
    cl_kernel kernel;
    cl_mem results;
    struct memory *memories;     /* By variable. */
    const uint8_t **outputs;     /* Likewise. */
    const struct run *general;   /* In the run of a variant, the one that it must agree with. */
    const char *variant_setting; /* Likewise. */
};

#define CALL(r, function, ...) succeeds(r, #function, function(__VA_ARGS__))

static bool succeeds(const struct run *r, const char *call, cl_int status)
{
    if (status)
        text_printf(r->report, "%s returned %d", call, status);
    return !status;
}

/* Replaces `r->built`, which may be `original`. */
static cl_int reload(struct run *r, cl_program original, const char *options)
{
    size_t size = 0;

    clGetProgramInfo(original, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL);

    const unsigned char *binary = arena_alloc(r->program->arena, size);
    cl_int status = clGetProgramInfo(original, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL);
    if (status)
        return status;
    if (r->built)
        clReleaseProgram(r->built);
    r->built =
        clCreateProgramWithBinary(r->device->context, 1, &r->device->id, &size, &binary, NULL, &status);
    return status ?: clBuildProgram(r->built, 0, NULL, options, NULL, NULL);
}

static cl_int build_source(struct run *r)
{
    struct text source = {0}, options = {0};
    cl_int status;

    print_program(r->program, &source);
    print_options(r->program, &options);
    r->built = clCreateProgramWithSource(r->device->context, 1, (const char **)&source.data, NULL, &status);
    if (!status)
        status = clBuildProgram(r->built, 0, NULL, options.data, NULL, NULL);
    if (!status && r->program->is_reloaded)
        status = reload(r, r->built, options.data);
    text_free(&source);
    text_free(&options);
    return status;
}

static cl_int load_for_variants(struct run *r)
{
    setenv("CRULLER_VARIANTS", r->variant_setting, true);

    cl_int status = reload(r, r->general->built, NULL);
    unsetenv("CRULLER_VARIANTS");
    return status;
}

static bool build(struct run *r)
{
    cl_int status = r->general ? load_for_variants(r) : build_source(r);

    if (!status)
        r->kernel = clCreateKernel(r->built, "hunted", &status);
    if (!status)
        return true;
    append_build_log(r->device, r->built, r->report);
    text_printf(r->report, " (status %d)", status);
    return false;
}

static bool set_results(struct run *r)
{
    size_t size = r->program->results_size;
    cl_int status;

    r->results = clCreateBuffer(r->device->context, CL_MEM_COPY_HOST_PTR, size,
                                arena_alloc(r->program->arena, size), &status);
    return succeeds(r, "clCreateBuffer", status) &&
           CALL(r, clSetKernelArg, r->kernel, 0, sizeof(cl_mem), &r->results);
}

static size_t allocation_size(const struct variable *array)
{
    return array->before + array->type->size + array->after;
}

static bool allocate(struct run *r, const struct variable *array)
{
    struct memory *memory = &r->memories[array->index];
    size_t size = allocation_size(array);
    uint8_t *bytes = memset(arena_alloc(r->program->arena, size), MARGIN_BYTE, size);
    cl_int status;

    memcpy(bytes + array->before, array->initial, array->type->size);
    if (array->holder == SHARED_MEMORY) {
        memory->shared = clSVMAlloc(r->device->context, CL_MEM_READ_WRITE, size, 0);
        return CALL(r, clEnqueueSVMMemcpy, r->device->queue, CL_TRUE, memory->shared, bytes, size, 0, NULL,
                    NULL);
    }
    memory->buffer = clCreateBuffer(r->device->context, CL_MEM_COPY_HOST_PTR, size, bytes, &status);
    if (!status && array->holder == SUB_BUFFER) {
        memory->parent = memory->buffer;
        memory->buffer = clCreateSubBuffer(memory->parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                           &(cl_buffer_region){array->before, array->type->size}, &status);
    }
    return succeeds(r, "making a buffer", status);
}

static bool set_array(struct run *r, cl_uint index, const struct variable *array)
{
    const struct variable *owner = array->same_as ?: array;
    const struct memory *memory = &r->memories[owner->index];

    if (!array->same_as && !allocate(r, array))
        return false;
    if (array->holder != SHARED_MEMORY)
        return CALL(r, clSetKernelArg, r->kernel, index, sizeof(cl_mem), &memory->buffer);
    return CALL(r, clSetKernelArgSVMPointer, r->kernel, index,
                memory->shared + owner->before + array->entry * array->type->element->size);
}

static bool set_image(struct run *r, cl_uint index, const struct variable *variable)
{
    static const cl_channel_type channels[] = {
        [SIGNED] = CL_SIGNED_INT32, [UNSIGNED] = CL_UNSIGNED_INT32, [REAL] = CL_FLOAT};
    const cl_image_format format = {CL_RGBA, channels[variable->type->element->kind]};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = IMAGE_WIDTH,
                                 .image_height = variable->type->length / IMAGE_WIDTH};
    cl_mem *image = &r->memories[variable->index].buffer;
    cl_int status;

    *image =
        clCreateImage(r->device->context, CL_MEM_COPY_HOST_PTR, &format, &shape, variable->initial, &status);
    return succeeds(r, "clCreateImage", status) &&
           CALL(r, clSetKernelArg, r->kernel, index, sizeof(*image), image);
}

static bool launch(struct run *r)
{
    const struct range *range = &r->program->range;
    bool ok = set_results(r);
    cl_uint index = 1;

    vec_foreach (each, &KERNEL(r->program)->variables) {
        const struct variable *variable = *each;

        if (!ok || !variable->is_parameter)
            continue;
        if (variable->space == PRIVATE || variable->space == LOCAL)
            ok = CALL(r, clSetKernelArg, r->kernel, index++, variable->type->size, variable->initial);
        else if (variable->is_image)
            ok = set_image(r, index++, variable);
        else
            ok = set_array(r, index++, variable);
    }
    return ok &&
           CALL(r, clEnqueueNDRangeKernel, r->device->queue, r->kernel, range->dimensions, range->offset,
                range->global, range->driver_chooses ? NULL : range->local, 0, NULL, NULL) &&
           CALL(r, clFinish, r->device->queue);
}

static bool numbers_agree(const struct run *r, const struct type *type, const uint8_t *got,
                          const uint8_t *expected)
{
    struct value x, y;

    load_value(type, got, &x);
    load_value(type, expected, &y);
    for (unsigned i = 0; i < type->lanes; i++) {
        union lane a = x.lanes[i], b = y.lanes[i];

        bool may_differ_in_sign = is_relaxed(r->program) && !r->general;

        if (a.bits == b.bits)
            continue;
        if (type->kind != REAL ||
            !((isnan(a.real) && isnan(b.real)) || (may_differ_in_sign && a.real == b.real)))
            return false;
    }
    return true;
}

/* Padding may differ. */
static bool agree(const struct run *r, const struct type *type, const uint8_t *got, const uint8_t *expected)
{
    if (memcmp(got, expected, type->size) == 0)
        return true;
    if (is_number(type))
        return numbers_agree(r, type, got, expected);
    for (unsigned at = 0; type->kind == ARRAY && at < type->size; at += type->element->size)
        if (!agree(r, type->element, got + at, expected + at))
            return false;
    vec_foreach (member, &type->members)
        if (!agree(r, member->type, got + member->offset, expected + member->offset))
            return false;
    return true;
}

static bool read_allocation(const struct run *r, const struct variable *array, uint8_t *bytes)
{
    const struct memory *memory = &r->memories[array->index];
    cl_mem buffer = array->role == RESULT ? r->results : memory->parent ?: memory->buffer;
    size_t size = allocation_size(array);

    if (memory->shared)
        return CALL(r, clEnqueueSVMMemcpy, r->device->queue, CL_TRUE, bytes, memory->shared, size, 0, NULL,
                    NULL);
    return CALL(r, clEnqueueReadBuffer, r->device->queue, buffer, CL_TRUE, array->offset, size, bytes, 0,
                NULL, NULL);
}

static bool is_untouched(const uint8_t *margin, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        if (margin[i] != MARGIN_BYTE)
            return false;
    return true;
}

static enum verdict check_output(const struct run *r, const struct variable *variable)
{
    const struct type *element = variable->type->element;
    uint8_t *allocation = arena_alloc(r->program->arena, allocation_size(variable));
    const uint8_t *got = allocation + variable->before, *expected = r->general
                                                                        ? r->general->outputs[variable->index]
                                                                        : r->program->memory[variable->index];

    r->outputs[variable->index] = got;
    if (!read_allocation(r, variable, allocation))
        return CALL_FAILED;
    if (!is_untouched(allocation, variable->before) ||
        !is_untouched(got + variable->type->size, variable->after)) {
        text_printf(r->report, "the memory around %s has changed", variable->name);
        return WRONG_RESULT;
    }
    for (unsigned i = 0; i < variable->type->length; i++, got += element->size, expected += element->size) {
        if (!agree(r, element, got, expected)) {
            text_printf(r->report, "%s[%u] is ", variable->name, i);
            print_value(element, got, r->report);
            text_printf(r->report, ", and should be ");
            print_value(element, expected, r->report);
            return WRONG_RESULT;
        }
    }
    return PASSED;
}

static void release(const struct run *r)
{
    for (unsigned i = 0; i < r->program->variables.count; i++) {
        const struct memory *memory = &r->memories[i];

        if (memory->buffer)
            clReleaseMemObject(memory->buffer);
        if (memory->parent)
            clReleaseMemObject(memory->parent);
        if (memory->shared)
            clSVMFree(r->device->context, memory->shared);
    }
    if (r->results)
        clReleaseMemObject(r->results);
    if (r->kernel)
        clReleaseKernel(r->kernel);
    if (r->built)
        clReleaseProgram(r->built);
}

static struct run new_run(const struct device *device, const struct program *program, struct text *report)
{
    return (struct run){
        .device = device,
        .program = program,
        .report = report,
        .memories = arena_array(program->arena, struct memory, program->variables.count),
        .outputs = arena_array(program->arena, const uint8_t *, program->variables.count),
    };
}

static enum verdict carry_out(struct run *r)
{
    if (r->program->features & ~r->device->features)
        return SKIPPED;
    if (!build(r))
        return BUILD_FAILED;

    enum verdict verdict = launch(r) ? PASSED : CALL_FAILED;
    vec_foreach (variable, &r->program->variables)
        if (verdict == PASSED && is_output(*variable))
            verdict = check_output(r, *variable);
    return verdict == CALL_FAILED && device_is_lost(r->device) ? HUNG : verdict;
}

enum verdict run_program(const struct device *device, const struct program *program, struct text *report)
{
    struct run r = new_run(device, program, report);
    enum verdict verdict = carry_out(&r);

    release(&r);
    return verdict;
}

enum verdict run_program_and_variant(const struct device *device, const struct program *program,
                                     const char *setting, struct text *report)
{
    struct run general = new_run(device, program, report), variant = new_run(device, program, report);
    enum verdict verdict = carry_out(&general);

    if (verdict == PASSED) {
        variant.general = &general;
        variant.variant_setting = setting;
        verdict = carry_out(&variant);
        if (verdict != PASSED)
            text_printf(report, " (as a variant)");
    }
    release(&variant);
    release(&general);
    return verdict;
}

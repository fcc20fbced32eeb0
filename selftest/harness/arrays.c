#include "selftest/harness/arrays.h"

#include <math.h>

#include "support/map.h"

static uint64_t random_state;

static struct {
    VEC(cl_mem) memories;
    VEC(cl_kernel) kernels;
} objects;

void seed_arrays(const char *name)
{
    for (random_state = 0; *name; name++)
        random_state = hash_mix(random_state, *name);
}

uint64_t random_qword(void)
{
    return hash_mix(hash_mix(0, ++random_state), 0);
}

double random_between(double least, double most)
{
    return least + (most - least) * ((double)random_qword() / 0x1p64);
}

struct array *random_array(const struct type *type, size_t count)
{
    struct array *array = arena_new(&case_arena, struct array);

    *array = (struct array){type, count, .bytes = arena_alloc(&case_arena, count * type->size)};
    for (size_t i = 0; i < count; i++) {
        if (type->kind == REAL)
            set_real(array, i, round(random_between(-30, 30)) + 0.0);
        else
            set_element(array, i, (union lane){random_qword()});
    }
    return array;
}

static union lane element_at(const struct type *type, const uint8_t *bytes)
{
    struct value value;

    load_value(type, bytes, &value);
    return value.lanes[0];
}

union lane element(const struct array *array, size_t index)
{
    return element_at(array->type, array->bytes + index * array->type->size);
}

void set_element(struct array *array, size_t index, union lane value)
{
    store_value(array->type, array->bytes + index * array->type->size, &(struct value){{value}});
}

void set_real(struct array *array, size_t index, long double value)
{
    set_element(array, index, round_real(array->type, value));
}

cl_mem keep_memory(cl_mem memory)
{
    vec_push(&case_arena, &objects.memories, memory);
    return memory;
}

cl_mem buffer_of(struct array *array)
{
    if (!array->buffer)
        array->buffer = keep_memory(CREATE(clCreateBuffer, gpu.context, CL_MEM_COPY_HOST_PTR,
                                           array->count * array->type->size, array->bytes));
    return array->buffer;
}

cl_kernel build_kernel(const char *format, ...)
{
    struct text source = {0};
    va_list arguments;

    text_printf(&source, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    va_start(arguments, format);
    text_vprintf(&source, format, arguments);
    va_end(arguments);
    note_source(text_string(&source));

    cl_program program = build_program(text_string(&source), "-cl-std=CL3.0");
    cl_kernel kernel = CREATE(clCreateKernel, program, "test");
    vec_push(&case_arena, &objects.kernels, kernel);
    CALL(clReleaseProgram, program);
    text_free(&source);
    return kernel;
}

void set_arguments(cl_kernel kernel, void *const *handles, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        CALL(clSetKernelArg, kernel, i, sizeof(*handles), &handles[i]);
}

void launch(cl_kernel kernel, size_t items, size_t group_size)
{
    CALL(clEnqueueNDRangeKernel, gpu.queue, kernel, 1, NULL, &items, &group_size, 0, NULL, NULL);
}

static bool is_near(const struct array *array, double got, double expected)
{
    if (isnan(expected))
        return isnan(got);
    return got == expected ||
           fabs(got - expected) <= array->absolute_error + array->relative_error * fabs(expected);
}

void expect_bytes(const struct array *array, const uint8_t *got)
{
    const struct type *type = array->type;
    struct text report = {0};

    for (size_t i = 0; i < array->count; i++, got += type->size) {
        const uint8_t *expected = array->bytes + i * type->size;

        if (memcmp(got, expected, type->size) == 0 ||
            (type->kind == REAL && is_near(array, element_at(type, got).real, element(array, i).real)))
            continue;
        text_printf(&report, "element %zu is ", i);
        print_value(type, got, &report);
        text_printf(&report, ", and should be ");
        print_value(type, expected, &report);
        end_trial(WRONG_RESULT, text_string(&report));
    }
}

void expect(const struct array *array)
{
    size_t size = array->count * array->type->size;
    uint8_t *got = arena_alloc(&case_arena, size);

    CALL(clEnqueueReadBuffer, gpu.queue, array->buffer, CL_TRUE, 0, size, got, 0, NULL, NULL);
    expect_bytes(array, got);
}

void release_objects(void)
{
    vec_foreach (kernel, &objects.kernels)
        CALL(clReleaseKernel, *kernel);
    vec_foreach (memory, &objects.memories)
        CALL(clReleaseMemObject, *memory);
    memset(&objects, 0, sizeof(objects));
}

/* Programs in SPIR-V. A program keeps its module where another would keep its source. */
#include "program/il.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "runtime/program/program.h"

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *errcode_ret)
{
    if (!object_is(context, &context_class))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode_ret);
    if (!il || !spirv_is_well_formed(il, length))
        return object_result(
            NULL,
            context_report(context, CL_INVALID_VALUE,
                           "the IL is not a whole SPIR-V module of a version in CL_DEVICE_IL_VERSION"),
            errcode_ret);

    cl_program program = program_new(context, PROGRAM_FROM_SPIRV, 0);
    if (program)
        text_append(&program->source, il, length);
    return object_result(program, program && !program->source.truncated ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY,
                         errcode_ret);
}

/* So that equal settings meet in the cache, however often they have changed. */
static void remove_option(struct text *options, const char *start)
{
    char *old = options->data ? strstr(options->data, start) : NULL;

    if (old) {
        size_t length = 1 + strcspn(old + 1, " ");

        memmove(old, old + length, strlen(old + length) + 1);
        options->length -= length;
    }
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                          const void *spec_value)
{
    if (!object_is(program, &program_class) || program->origin != PROGRAM_FROM_SPIRV)
        return CL_INVALID_PROGRAM;

    size_t size = spirv_constant_size(program->source.data, program->source.length, spec_id);
    uint64_t bits = 0;
    if (!size)
        return CL_INVALID_SPEC_ID;
    if (!spec_value || spec_size != size || size > sizeof(bits))
        return failure(CL_INVALID_VALUE, "the value is missing, or has not the constant's %zu bytes",
                       (size_t)size);
    memcpy(&bits, spec_value, size);

    char start[sizeof(" " SPEC_CONSTANT_OPTION "4294967295=")];
    snprintf(start, sizeof(start), " " SPEC_CONSTANT_OPTION "%u=", spec_id);
    pthread_mutex_lock(&program->lock);
    remove_option(&program->constants, start);
    text_printf(&program->constants, "%s0x%" PRIx64, start, bits);
    cl_int status = program->constants.truncated ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    pthread_mutex_unlock(&program->lock);
    return status;
}

/* Creating kernels, and what they tell about themselves. */
#include "runtime/program/kernel.h"

#include <stdlib.h>

#include "runtime/base/log.h"
#include "runtime/base/query.h"
#include "runtime/platform/extension.h"

static void count_kernel(cl_program program, int change)
{
    if (!program)
        return;
    pthread_mutex_lock(&program->lock);
    program->kernel_count += change;
    pthread_mutex_unlock(&program->lock);
}

static void destroy_kernel(void *object)
{
    cl_kernel kernel = object;

    count_kernel(kernel->program, -1);
    svm_reach_free(&kernel->indirect);
    object_drop(kernel->module);
    object_drop(kernel->program);
}

const struct object_class kernel_class = {CL_INVALID_KERNEL, destroy_kernel};

static bool any_code_reads(const struct cruller_kernel *description, enum cruller_field_kind kind,
                           uint32_t index)
{
    for (uint32_t i = 0; i < description->variant_count; i++)
        if (program_reads_field(&description->variants[i].code, kind, index))
            return true;
    return program_reads_field(description, kind, index);
}

cl_kernel kernel_new(cl_context context, cl_program program, struct module *module, uint32_t index)
{
    const struct cruller_kernel *description = &module->program.kernels[index];
    size_t arguments_size = description->arg_count * sizeof(struct argument), values_size = 0;

    for (uint32_t i = 0; i < description->arg_count; i++)
        if (description->args[i].kind == CRULLER_ARG_VALUE)
            values_size += description->args[i].size;

    cl_kernel kernel = object_new(&kernel_class, sizeof(*kernel) + arguments_size + values_size);
    if (!kernel)
        return NULL;
    count_kernel(program, 1);
    kernel->context = context;
    kernel->program = program ? object_hold(program) : NULL;
    kernel->module = object_hold(module);
    kernel->index = index;
    kernel->description = description;
    kernel->needs_tree = any_code_reads(description, CRULLER_FIELD_LAUNCH, PROGRAM_ANY_INDEX);
    kernel->values = (uint8_t *)kernel->arguments + arguments_size;
    for (uint32_t i = 0; i < description->arg_count; i++) {
        if (description->args[i].kind == CRULLER_ARG_VALUE) {
            kernel->arguments[i].value_offset = kernel->values_size;
            kernel->values_size += description->args[i].size;
        }
        if (description->args[i].kind == CRULLER_ARG_LOCAL)
            kernel->arguments[i].is_unused = !any_code_reads(description, CRULLER_FIELD_LOCAL_OFFSET, i);
    }
    return kernel;
}

static cl_int hold_executable(cl_program program, struct module **module)
{
    if (!object_is(program, &program_class))
        return CL_INVALID_PROGRAM;
    *module = program_hold_module(program);
    if (module_is_executable(*module))
        return CL_SUCCESS;
    object_drop(*module);
    return CL_INVALID_PROGRAM_EXECUTABLE;
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    struct module *module;
    cl_kernel kernel = NULL;
    cl_int status = hold_executable(program, &module);

    if (status)
        return object_result(NULL, status, errcode_ret);

    uint32_t index = kernel_name ? module_find_kernel(module, kernel_name) : UINT32_MAX;
    if (index < module_kernel_count(module)) {
        kernel = kernel_new(program->context, program, module, index);
        status = kernel ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    } else if (kernel_name) {
        status = failure(CL_INVALID_KERNEL_NAME, "the program has no kernel '%s'", kernel_name);
    } else {
        status = failure(CL_INVALID_VALUE, "there is no name");
    }
    object_drop(module);
    return object_result(kernel, status, errcode_ret);
}

static cl_int create_all(cl_program program, struct module *module, cl_kernel *kernels)
{
    for (uint32_t i = 0; i < module_kernel_count(module); i++) {
        kernels[i] = kernel_new(program->context, program, module, i);
        if (!kernels[i]) {
            while (i--)
                object_drop(kernels[i]);
            return CL_OUT_OF_HOST_MEMORY;
        }
    }
    return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret)
{
    struct module *module;
    cl_int status = hold_executable(program, &module);

    if (status)
        return status;
    if (kernels)
        status = num_kernels < module_kernel_count(module)
                     ? failure(CL_INVALID_VALUE, "the list is too short for the program's kernels")
                     : create_all(program, module, kernels);
    if (!status && num_kernels_ret)
        *num_kernels_ret = module_kernel_count(module);
    object_drop(module);
    return status;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    const struct _cl_kernel *model = source_kernel;

    if (!object_is(model, &kernel_class))
        return object_result(NULL, CL_INVALID_KERNEL, errcode_ret);

    cl_kernel clone = kernel_new(model->context, model->program, model->module, model->index);
    if (!clone)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    clone->had_inner_pointer = model->had_inner_pointer;
    memcpy(clone->arguments, model->arguments,
           clone->description->arg_count * sizeof(struct argument) + clone->values_size);
    return object_result(clone, svm_reach_copy(&clone->indirect, &model->indirect), errcode_ret);
}

cl_int clRetainKernel(cl_kernel kernel)
{
    return object_retain(kernel, &kernel_class);
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    return object_release(kernel, &kernel_class);
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, QUERY_PARAMETERS)
{
    if (!object_is(kernel, &kernel_class))
        return CL_INVALID_KERNEL;

    switch (param_name) {
    case CL_KERNEL_FUNCTION_NAME:
        return answer_string(QUERY, kernel->description->name);
    case CL_KERNEL_NUM_ARGS:
        return answer_as(QUERY, cl_uint, kernel->description->arg_count);
    case CL_KERNEL_REFERENCE_COUNT:
        return answer_as(QUERY, cl_uint, kernel->object.references);
    case CL_KERNEL_CONTEXT:
        return answer_as(QUERY, cl_context, kernel->program->context);
    case CL_KERNEL_PROGRAM:
        return answer_as(QUERY, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return answer_string(QUERY, kernel->description->attributes);
    default:
        return extensions_get_info(SUBJECT_KERNEL, kernel, param_name, QUERY);
    }
}

/* OpenCL counts all that the arguments ask for. */
static uint64_t reported_local_bytes(const struct _cl_kernel *kernel)
{
    uint64_t bytes = kernel_local_offset(kernel, kernel->description->arg_count);

    for (uint32_t i = 0; i < kernel->description->arg_count; i++)
        if (kernel->arguments[i].is_unused)
            bytes += kernel->arguments[i].local_bytes;
    return bytes;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name,
                                QUERY_PARAMETERS)
{
    if (!object_is(kernel, &kernel_class))
        return CL_INVALID_KERNEL;

    cl_device_id own_device = kernel->program->context->device;
    if (device && device != own_device)
        return CL_INVALID_DEVICE;

    const struct cruller_kernel *description = kernel->description;
    const uint32_t *required = description->required_group_size;
    switch (param_name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return answer_as(QUERY, size_t, own_device->node.chip->max_group_size);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer_as(QUERY, size_t, required[0], required[1], required[2]);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return answer_as(QUERY, size_t, description->simd_width);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return answer_as(QUERY, cl_ulong, reported_local_bytes(kernel));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return answer_as(QUERY, cl_ulong, div_round_up(description->scratch_bytes, description->simd_width));
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
        return answer_as(QUERY, cl_ulong, description->spill_bytes);
    default:
        return unknown_query(param_name);
    }
}

static cl_kernel_arg_address_qualifier address_qualifier(enum cruller_arg_kind kind)
{
    switch (kind) {
    case CRULLER_ARG_GLOBAL:
    case CRULLER_ARG_IMAGE:
    case CRULLER_ARG_PIPE:
        return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case CRULLER_ARG_CONSTANT:
        return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case CRULLER_ARG_LOCAL:
        return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
        return CL_KERNEL_ARG_ADDRESS_PRIVATE;
    }
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name, QUERY_PARAMETERS)
{
    if (!object_is(kernel, &kernel_class))
        return CL_INVALID_KERNEL;
    if (arg_indx >= kernel->description->arg_count)
        return failure(CL_INVALID_ARG_INDEX, "kernel '%s' has no argument %u", kernel->description->name,
                       arg_indx);
    /* Intel's driver answers for OpenCL C without being asked to, and oneDNN counts on that. */
    if (kernel->program->origin == PROGRAM_FROM_SPIRV &&
        !has_option(kernel->module->program.options, "-cl-kernel-arg-info"))
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;

    const struct cruller_arg *arg = &kernel->description->args[arg_indx];
    switch (param_name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return answer_as(QUERY, cl_kernel_arg_address_qualifier, address_qualifier(arg->kind));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return answer_as(QUERY, cl_kernel_arg_access_qualifier, arg->access);
    case CL_KERNEL_ARG_TYPE_NAME:
        return answer_string(QUERY, arg->type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return answer_as(QUERY, cl_kernel_arg_type_qualifier, arg->qualifiers);
    case CL_KERNEL_ARG_NAME:
        return answer_string(QUERY, arg->name);
    default:
        return unknown_query(param_name);
    }
}

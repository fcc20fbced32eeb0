/* Giving a kernel pointers into shared memory: as arguments, or to be reached through other memory. */
#include <string.h>

#include "runtime/memory/svm.h"
#include "runtime/program/kernel.h"

static bool has_surface(const struct cruller_kernel *code, enum cruller_surface_kind kind, uint32_t arg)
{
    for (uint32_t i = 0; i < code->surface_count; i++)
        if (code->surfaces[i].kind == kind && code->surfaces[i].arg == arg)
            return true;
    return false;
}

static bool is_in_binding_table(const struct cruller_kernel *code, uint32_t arg)
{
    return has_surface(code, CRULLER_SURFACE_ARG, arg) || has_surface(code, CRULLER_SURFACE_ARG_WORDS, arg);
}

static bool has_aligned_bias(const struct cruller_kernel *code, uint32_t arg)
{
    for (const struct cruller_field *field = code->fields; field < code->fields + code->field_count; field++)
        if (field->kind == CRULLER_FIELD_BIAS &&
            code->args[field->index].bias_group == code->args[arg].bias_group)
            return field->source_offset;
    return false;
}

static cl_int check_inner_pointer(cl_kernel kernel, uint32_t arg, size_t offset)
{
    const struct cruller_kernel *code = kernel->description;

    if (!is_in_binding_table(code, arg))
        return CL_SUCCESS;
    if (!code->args[arg].bias_group)
        return context_report(
            kernel->context, CL_INVALID_ARG_VALUE,
            "the binary of kernel '%s' is from a Cruller that took no pointer into the middle of "
            "an allocation: build it again from its source",
            code->name);
    if (offset % sizeof(uint32_t) && has_aligned_bias(code, arg))
        return context_report(kernel->context, CL_INVALID_ARG_VALUE,
                              "the pointer for argument '%s' is not aligned as its type, %s, requires",
                              code->args[arg].name, code->args[arg].type_name);
    return CL_SUCCESS;
}

/* As in C, a pointer may lie just past the end. */
static cl_mem hold_allocation_of(cl_context context, const uint8_t *pointer)
{
    if (!pointer)
        return NULL;

    cl_mem allocation = svm_hold(context, pointer);
    return allocation ? allocation : svm_hold(context, pointer - 1);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    if (!object_is(kernel, &kernel_class))
        return CL_INVALID_KERNEL;
    if (arg_index >= kernel->description->arg_count)
        return failure(CL_INVALID_ARG_INDEX, "kernel '%s' has no argument %u", kernel->description->name,
                       arg_index);

    enum cruller_arg_kind kind = kernel->description->args[arg_index].kind;
    cl_mem allocation = hold_allocation_of(kernel->context, arg_value);
    size_t offset = allocation ? svm_offset(allocation, arg_value) : 0;
    cl_int status = CL_INVALID_ARG_VALUE;

    if ((kind == CRULLER_ARG_GLOBAL || kind == CRULLER_ARG_CONSTANT) && (allocation || !arg_value))
        status = offset ? check_inner_pointer(kernel, arg_index, offset) : CL_SUCCESS;
    if (!status) {
        kernel->arguments[arg_index] = (struct argument){true, allocation, .mem_offset = offset};
        kernel->had_inner_pointer |= offset != 0;
    }
    object_drop(allocation);
    return status;
}

static cl_int set_pointers(struct pointer_list *list, size_t size, const void *value)
{
    return size % sizeof(void *) ? failure(CL_INVALID_VALUE, "the size is not that of a list of pointers")
                                 : pointer_list_set(list, value, size / sizeof(void *));
}

/* Intel's driver ignores the size, and programs give that of a bool. */
static cl_int allow_type(struct svm_reach *reach, enum svm_type type, size_t size, const void *value)
{
    cl_bool is_allowed = CL_FALSE;

    if (!size)
        return failure(CL_INVALID_VALUE, "the value is empty");
    memcpy(&is_allowed, value, MIN(size, sizeof(is_allowed)));
    if (is_allowed)
        reach->types |= type;
    else
        reach->types &= ~type;
    return CL_SUCCESS;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name, size_t param_value_size,
                           const void *param_value)
{
    if (!object_is(kernel, &kernel_class))
        return CL_INVALID_KERNEL;
    if (param_value_size && !param_value)
        return failure(CL_INVALID_VALUE, "there is a size, but no value");

    switch (param_name) {
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
        return set_pointers(&kernel->indirect.svm_pointers, param_value_size, param_value);
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
        return set_pointers(&kernel->indirect.usm_pointers, param_value_size, param_value);
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
        return allow_type(&kernel->indirect, SVM_HOST, param_value_size, param_value);
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
        return allow_type(&kernel->indirect, SVM_DEVICE, param_value_size, param_value);
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
        return allow_type(&kernel->indirect, SVM_SHARED, param_value_size, param_value);
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
        if (param_value_size != sizeof(cl_bool))
            return failure(CL_INVALID_VALUE, "the value is not a cl_bool");
        return *(const cl_bool *)param_value
                   ? failure(CL_INVALID_OPERATION, "the device lacks fine-grained system SVM")
                   : CL_SUCCESS;
    default:
        return failure(CL_INVALID_VALUE, "the setting %#x is unknown", param_name);
    }
}

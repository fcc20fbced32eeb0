/* Questions about the kernels of a description. */
#include "program/binary.h"

uint32_t program_find_kernel(const struct cruller_program *program, const char *name)
{
    uint32_t index = 0;

    while (index < program->kernel_count && strcmp(program->kernels[index].name, name) != 0)
        index++;
    return index;
}

void program_share_interface(const struct cruller_kernel *kernel, struct cruller_kernel *code)
{
    code->name = kernel->name;
    code->attributes = kernel->attributes;
    code->args = kernel->args;
    code->arg_count = kernel->arg_count;
    memcpy(code->required_group_size, kernel->required_group_size, sizeof(kernel->required_group_size));
    code->required_simd_width = kernel->required_simd_width;
    code->local_bytes = kernel->local_bytes;
    code->uses_printf = kernel->uses_printf;
    code->allows_uneven_groups = kernel->allows_uneven_groups;
}

static bool has_field(const struct cruller_field *fields, uint32_t count, enum cruller_field_kind kind,
                      uint32_t index)
{
    for (uint32_t i = 0; i < count; i++)
        if (fields[i].kind == kind && (index == PROGRAM_ANY_INDEX || fields[i].index == index))
            return true;
    return false;
}

bool program_reads_field(const struct cruller_kernel *code, enum cruller_field_kind kind, uint32_t index)
{
    return has_field(code->fields, code->field_count, kind, index) ||
           has_field(code->far_fields, code->far_field_count, kind, index);
}

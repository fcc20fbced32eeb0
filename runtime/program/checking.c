#include "runtime/program/checking.h"

#include <stdio.h>
#include <string.h>

#include "runtime/memory/memory.h"

void describe_for_checks(const struct _cl_kernel *kernel, const struct ndrange *range,
                         struct check_launch *notes)
{
    if (kernel->program)
        snprintf(notes->kernel, sizeof(notes->kernel), "%s", kernel->description->name);
    memcpy(notes->offset, range->offset, sizeof(notes->offset));
    memcpy(notes->local, range->local, sizeof(notes->local));
    notes->argument_count = kernel->description->arg_count;
    for (uint32_t i = 0; i < notes->argument_count; i++) {
        const struct cruller_arg *arg = &kernel->description->args[i];
        struct check_argument *note = &notes->arguments[i];
        cl_mem mem = kernel->arguments[i].mem;

        if (arg->kind == CRULLER_ARG_LOCAL) {
            note->address = LOCAL_POINTER_TAG + kernel_local_offset(kernel, i);
            note->size = kernel->arguments[i].local_bytes;
        } else if (mem && (arg->kind == CRULLER_ARG_GLOBAL || arg->kind == CRULLER_ARG_CONSTANT)) {
            note->address = mem_address(mem);
            note->size = mem_is_image(mem) ? mem->storage.size : mem->size;
            note->is_read_only = kernel->program && mem->flags & CL_MEM_READ_ONLY;
            note->is_write_only = kernel->program && mem->flags & CL_MEM_WRITE_ONLY;
        }
        snprintf(note->name, sizeof(note->name), "%s", arg->name);
    }
}

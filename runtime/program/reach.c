#include "runtime/program/reach.h"

#include "runtime/memory/svm.h"

/* The module or its data, the printf buffer, the far fields, and the set of indirect ones. */
enum { PROGRAM_OBJECTS = 4 };

size_t kernel_max_objects(const struct _cl_kernel *kernel)
{
    size_t inherited = kernel->tree_bindings ? kernel->tree_bindings->mem_count : 0;

    return kernel->description->arg_count + inherited + PROGRAM_OBJECTS;
}

static void use_bo(struct launch *launch, struct bo *bo, enum access access)
{
    if (bo)
        launch->objects[launch->object_count++] = (struct launch_object){bo, access};
}

static void use_mem(struct work *work, cl_mem mem, enum access access)
{
    if (access == ACCESS_WRITE)
        mem_note_write(mem);
    mem_prepare(mem, 0);
    work_hold(work, mem);
    use_bo(work->launch, mem->storage.bo, access);
}

static enum access allowed_access(cl_mem mem)
{
    return mem->flags & CL_MEM_READ_ONLY ? ACCESS_READ : ACCESS_WRITE;
}

/* An application's kernel can cast `const` away. The driver's kernels do not, but ignore the object's flags.
 */
static enum access argument_access(const struct _cl_kernel *kernel, const struct cruller_arg *arg, cl_mem mem)
{
    if (!kernel->program)
        return arg->qualifiers & CL_KERNEL_ARG_TYPE_CONST ? ACCESS_READ : ACCESS_WRITE;
    if (arg->kind == CRULLER_ARG_IMAGE && arg->access == CL_KERNEL_ARG_ACCESS_READ_ONLY)
        return ACCESS_READ;
    return arg->kind == CRULLER_ARG_CONSTANT ? ACCESS_READ : allowed_access(mem);
}

static cl_int use_arguments(const struct _cl_kernel *kernel, struct work *work)
{
    for (uint32_t i = 0; i < kernel->description->arg_count; i++) {
        const struct cruller_arg *arg = &kernel->description->args[i];
        cl_mem mem = kernel->arguments[i].mem;

        if (!mem)
            continue;

        cl_int status = mem_check_acquired(mem);
        if (status)
            return status;
        use_mem(work, mem, argument_access(kernel, arg, mem));
        if (arg->access == CL_KERNEL_ARG_ACCESS_READ_WRITE)
            work->launch->has_read_write_images = true;
    }
    return CL_SUCCESS;
}

/* A launch within a tree reaches what its root did when that was enqueued. The tree holds it. */
static cl_int use_indirect(const struct _cl_kernel *kernel, struct work *work)
{
    struct svm_set *set = kernel->tree_bindings ? kernel->tree_bindings->indirect : NULL;

    if (!kernel->tree_bindings) {
        cl_int status = svm_hold_reach(kernel->context, &kernel->indirect, &set);

        if (status)
            return status;
        work_hold(work, set);
        object_drop(set);
    }
    work->launch->indirect_objects = set ? &set->bos : NULL;
    return CL_SUCCESS;
}

static bool is_listed_earlier(const struct launch *launch, uint32_t index)
{
    for (uint32_t i = 0; i < index; i++)
        if (launch->objects[i].bo == launch->objects[index].bo)
            return true;
    return false;
}

/* i915 would refuse the batch, which loses the context. An eighth is left for scratch and the display. */
static cl_int check_room(cl_context context, const struct launch *launch)
{
    uint64_t bytes = 0, room = context->device->node.address_space_bytes / 8 * 7;

    for (uint32_t i = 0; i < launch->object_count; i++)
        if (!is_listed_earlier(launch, i))
            bytes += launch->objects[i].bo->size;
    if (bytes > room)
        return context_report(context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                              "kernel '%s' is given %zu MiB, and the GPU can reach %zu at once",
                              launch->kernel->name, (size_t)(bytes >> 20), (size_t)(room >> 20));
    return CL_SUCCESS;
}

cl_int kernel_use_objects(const struct _cl_kernel *kernel, struct work *work,
                          const struct launch_buffers *buffers)
{
    work_hold(work, kernel->module);
    use_bo(work->launch, kernel->module->data, ACCESS_WRITE);
    use_bo(work->launch, buffers->printf_output, ACCESS_WRITE);
    if (buffers->far_fields)
        use_mem(work, buffers->far_fields, ACCESS_READ);
    for (size_t i = 0; kernel->tree_bindings && i < kernel->tree_bindings->mem_count; i++) {
        cl_mem mem = kernel->tree_bindings->mems[i];

        use_mem(work, mem, allowed_access(mem));
    }

    cl_int status = use_indirect(kernel, work);
    if (!status)
        status = use_arguments(kernel, work);
    if (!status && kernel->context->device->node.chip->needs_relocations)
        status = check_room(kernel->context, work->launch);
    return status;
}

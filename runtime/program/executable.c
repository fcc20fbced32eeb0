#include "runtime/program/executable.h"

#include <string.h>

/* The EUs fetch instructions ahead, past the end of a kernel. */
enum { KERNEL_ALIGNMENT = 64, PREFETCH_BYTES = 1024 };

static void destroy_executable(void *object)
{
    struct executable *executable = object;

    bo_destroy(&executable->code);
    bo_destroy(&executable->data);
    arena_free(&executable->arena);
}

static const struct object_class executable_class = {.destroy = destroy_executable};

static bool upload_code(struct executable *executable, const struct i915_node *node)
{
    const struct cruller_program *program = &executable->program;
    size_t size = PREFETCH_BYTES, offset = 0;

    for (uint32_t i = 0; i < program->kernel_count; i++)
        size += align_up(program->kernels[i].code_size, KERNEL_ALIGNMENT);
    if (!bo_create(&executable->code, node, size, BO_ZONE_CODE))
        return false;

    memset(executable->code.map, 0, size);
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        const struct cruller_kernel *kernel = &program->kernels[i];

        memcpy(executable->code.map + offset, kernel->code, kernel->code_size);
        executable->code_addresses[i] = executable->code.address + offset;
        offset += align_up(kernel->code_size, KERNEL_ALIGNMENT);
    }
    return true;
}

static bool upload_data(struct executable *executable, const struct i915_node *node)
{
    const struct cruller_program *program = &executable->program;
    struct bo *data = &executable->data;

    if (!program->data_size)
        return true;
    if (!bo_create(data, node, program->data_size, BO_ZONE_DATA))
        return false;

    memcpy(data->map, program->data, program->data_size);
    for (uint32_t i = 0; i < program->relocation_count; i++) {
        uint64_t pointer;

        memcpy(&pointer, data->map + program->relocations[i], sizeof(pointer));
        pointer += data->address;
        memcpy(data->map + program->relocations[i], &pointer, sizeof(pointer));
    }
    return true;
}

static bool suits_chip(const struct cruller_program *program, const struct gen_device *chip, struct text *log)
{
    const struct gen_device *target = gen_device_by_pci_id(program->device_id);

    if (!target || strcmp(target->name, chip->name) != 0)
        return log_error(log, "the binary is for the chip %#x, and this one is %#x (%s)", program->device_id,
                         chip->pci_id, chip->name);
    return true;
}

static cl_int load(struct executable *executable, const struct i915_node *node, const void *binary,
                   size_t size, struct text *log)
{
    struct arena *arena = &executable->arena;
    jmp_buf out_of_memory;

    if (setjmp(out_of_memory))
        return CL_OUT_OF_HOST_MEMORY;
    arena->out_of_memory = &out_of_memory;

    if (!program_read(binary, size, arena, &executable->program, log) ||
        !suits_chip(&executable->program, node->chip, log))
        return CL_INVALID_BINARY;
    executable->binary = arena_copy(arena, binary, size);
    executable->binary_size = size;
    executable->code_addresses = arena_array(arena, uint64_t, executable->program.kernel_count);
    return upload_code(executable, node) && upload_data(executable, node) ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

cl_int executable_load(cl_device_id device, const void *binary, size_t size, struct text *log,
                       struct executable **loaded)
{
    struct executable *executable = object_new(&executable_class, sizeof(*executable));
    cl_int status = CL_OUT_OF_HOST_MEMORY;

    if (executable) {
        status = load(executable, &device->node, binary, size, log);
        executable->arena.out_of_memory = NULL;
    }
    *loaded = object_result(executable, status, NULL);
    return status;
}

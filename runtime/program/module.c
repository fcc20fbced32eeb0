#include "runtime/program/module.h"
#include "runtime/program/repair.h"

#include <string.h>

/* The EUs fetch instructions ahead, past the end of a kernel. */
enum { KERNEL_ALIGNMENT = 64, PREFETCH_BYTES = 1024 };

static void destroy_module(void *object)
{
    struct module *module = object;

    bo_drop(module->code);
    bo_drop(module->data);
    arena_free(&module->arena);
}

static const struct object_class module_class = {.destroy = destroy_module};

static bool upload_code(struct module *module, const struct i915_node *node)
{
    const struct cruller_program *program = &module->program;
    size_t size = 0;

    for (uint32_t i = 0; i < program->kernel_count; i++) {
        struct code *code = module->codes[i];

        for (const struct cruller_kernel *kernel = &program->kernels[i]; kernel;
             kernel = kernel->faster, code++) {
            code->description = kernel;
            code->location.offset = (int64_t)size;
            size += align_up(kernel->code_size, KERNEL_ALIGNMENT);
        }
    }
    module->code = bo_create(node, size + PREFETCH_BYTES, BO_ZONE_CODE);
    if (!module->code)
        return false;

    memset(module->code->map, 0, size + PREFETCH_BYTES);
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        for (struct code *code = module->codes[i]; code < module->codes[i] + CODE_KINDS && code->description;
             code++) {
            memcpy(module->code->map + code->location.offset, code->description->code,
                   code->description->code_size);
            code->location.bo = module->code;
        }
    }
    return true;
}

static bool upload_data(struct module *module, const struct i915_node *node)
{
    const struct cruller_program *program = &module->program;

    if (!program->data_size)
        return true;

    struct bo *data = module->data = bo_create(node, program->data_size, BO_ZONE_DATA);
    if (!data)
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

    if (!target || !gen_device_suits(target, chip))
        return log_error(log, "the binary is for the chip %#x (%s), and does not run on this one, %#x (%s)",
                         program->device_id, target ? target->name : "unknown", chip->pci_id, chip->name);
    return true;
}

static cl_int load(struct module *module, const struct i915_node *node, const void *binary, size_t size,
                   struct text *log)
{
    struct arena *arena = &module->arena;
    jmp_buf out_of_memory;

    if (setjmp(out_of_memory))
        return CL_OUT_OF_HOST_MEMORY;
    arena->out_of_memory = &out_of_memory;

    if (!program_read(binary, size, arena, &module->program, log) ||
        !suits_chip(&module->program, node->chip, log) ||
        !repair_program(&module->program, node->chip, arena, log))
        return CL_INVALID_BINARY;
    module->binary = arena_copy(arena, binary, size);
    module->binary_size = size;
    module->codes = arena_alloc(arena, module->program.kernel_count * sizeof(*module->codes));
    if (!module_is_executable(module))
        return CL_SUCCESS;
    return upload_code(module, node) && upload_data(module, node) ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

cl_int module_load(cl_device_id device, const void *binary, size_t size, struct text *log,
                   struct module **loaded)
{
    struct module *module = object_new(&module_class, sizeof(*module));
    cl_int status = CL_OUT_OF_HOST_MEMORY;

    if (module) {
        status = load(module, &device->node, binary, size, log);
        module->arena.out_of_memory = NULL;
    }
    *loaded = object_result(module, status, NULL);
    return status;
}

uint32_t module_find_kernel(const struct module *module, const char *name)
{
    uint32_t index = 0;

    while (index < module->program.kernel_count && strcmp(module->program.kernels[index].name, name) != 0)
        index++;
    return index;
}

#include "runtime/program/module.h"
#include "runtime/i915/relocations.h"
#include "runtime/program/repair.h"

#include <stdlib.h>
#include <string.h>

/* The EUs fetch instructions ahead, past the end of a kernel. */
enum { PREFETCH_BYTES = 1024 };

static void drop_added_variants(const struct variant_list *list)
{
    for (const struct variant *variant = list->first, *next; variant != list->stored; variant = next) {
        next = variant->next;
        object_drop(variant->home);
    }
    free(list->history);
    object_drop(list->chains);
}

static void destroy_module(void *object)
{
    struct module *module = object;

    for (uint32_t i = 0; module->variants && i < module->program.kernel_count; i++)
        drop_added_variants(&module->variants[i]);
    bo_drop(module->code);
    bo_drop(module->data);
    arena_free(&module->arena);
}

static const struct object_class module_class = {.destroy = destroy_module};

static struct variant *list_variants(struct module *module, uint32_t index)
{
    const struct cruller_kernel *kernel = &module->program.kernels[index];
    struct variant *variants = arena_array(&module->arena, struct variant, kernel->variant_count + 1);

    for (uint32_t i = 0; i < kernel->variant_count; i++) {
        const struct cruller_variant *stored = &kernel->variants[i];

        variants[i] = (struct variant){.next = &variants[i + 1],
                                       .guards = stored->guards,
                                       .guard_count = stored->guard_count,
                                       .code = &stored->code,
                                       .home = module,
                                       .kernel = index,
                                       .number = i + 1};
    }
    variants[kernel->variant_count] = (struct variant){.code = kernel, .home = module, .kernel = index};
    return variants;
}

/* Each module has an object of its own for its code, so that no variant is written where the GPU may be
 * fetching.
 */
static bool upload_code(struct module *module, const struct i915_node *node)
{
    uint32_t kernel_count = module->program.kernel_count;
    size_t size = 0;

    module->variants = arena_array(&module->arena, struct variant_list, kernel_count);
    for (uint32_t i = 0; i < kernel_count; i++) {
        struct variant_list *list = &module->variants[i];

        list->stored = list_variants(module, i);
        list->first = list->stored;
        for (struct variant *variant = list->stored; variant; variant = variant->next) {
            variant->location.offset = (int64_t)size;
            size += align_up(variant->code->code_size, GEN_KERNEL_ALIGNMENT);
        }
    }
    module->code = bo_create(node, size + PREFETCH_BYTES, BO_ZONE_CODE);
    if (!module->code)
        return false;

    memset(module->code->map, 0, size + PREFETCH_BYTES);
    for (uint32_t i = 0; i < kernel_count; i++) {
        for (struct variant *variant = module->variants[i].stored; variant; variant = variant->next) {
            memcpy(module->code->map + variant->location.offset, variant->code->code,
                   variant->code->code_size);
            variant->location.bo = module->code;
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
        struct location target = {.bo = data};

        memcpy(&target.offset, data->map + program->relocations[i], sizeof(target.offset));
        if (!bo_write_pointer(data, program->relocations[i], target))
            return false;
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

static enum variant_setting read_variant_setting(void)
{
    static const char *const names[] = {
        [VARIANTS_ON] = "on", [VARIANTS_OFF] = "off", [VARIANTS_WAIT] = "wait", [VARIANTS_ALWAYS] = "always"};
    const char *value = secure_getenv("CRULLER_VARIANTS");

    for (size_t setting = 0; value && setting < ARRAY_SIZE(names); setting++)
        if (strcmp(value, names[setting]) == 0)
            return setting;
    return VARIANTS_ON;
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
    module->setting = read_variant_setting();
    if (module->program.kind == CRULLER_PROGRAM_OBJECT || module->program.kind == CRULLER_PROGRAM_LIBRARY)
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

/* Kernel objects decide once, by the codes of the binary, whether they need a tree and which local arguments
 * get room. */
static bool asks_for_more(const struct cruller_kernel *code, const struct cruller_kernel *general)
{
    for (uint32_t i = 0; i < general->arg_count; i++)
        if (program_reads_field(code, CRULLER_FIELD_LOCAL_OFFSET, i) &&
            !program_reads_field(general, CRULLER_FIELD_LOCAL_OFFSET, i))
            return true;
    return program_reads_field(code, CRULLER_FIELD_LAUNCH, PROGRAM_ANY_INDEX) &&
           !program_reads_field(general, CRULLER_FIELD_LAUNCH, PROGRAM_ANY_INDEX);
}

static bool is_variant_of(const struct module *home, const struct cruller_kernel *kernel)
{
    if (home->program.kind != CRULLER_PROGRAM_VARIANT ||
        home->program.kernels->arg_count != kernel->arg_count)
        return false;
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        if (home->program.kernels->args[i].kind != kernel->args[i].kind)
            return false;
    return !asks_for_more(home->variants->stored->code, kernel);
}

bool module_add_variant(struct module *module, uint32_t kernel, struct module *home, struct text *log)
{
    struct variant_list *list = &module->variants[kernel];

    if (!is_variant_of(home, &module->program.kernels[kernel]))
        return log_error(log, "the variant needs what the kernel's launches do not provide");
    if (++list->added_count > MAX_ADDED_VARIANTS) {
        list->added_count--;
        return log_error(log, "the kernel has %d added variants already", MAX_ADDED_VARIANTS);
    }
    object_hold(home);

    /* It takes the link that leads to the binary's variants. The exchange releases all that was written to
     * it. */
    struct variant *variant = home->variants->stored, *found = list->stored;
    struct variant *_Atomic *link = &list->first;
    variant->next = list->stored;
    while (!atomic_compare_exchange_strong(link, &found, variant)) {
        link = &found->next;
        found = list->stored;
    }
    return true;
}

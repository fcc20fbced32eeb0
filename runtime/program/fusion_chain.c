/* A chain takes launches while their objects are either the same or apart. It then ends at the last one that
 * reaches an object which an earlier part wrote. Whether twins suffice is for the compiler to say.
 *
 * An object is dead after the chain if the application has released it, and all that still hold it are the
 * chain's commands and those before it. */
#include <xxhash.h>

#include "runtime/memory/memory.h"
#include "runtime/program/fusion.h"

#define FLOAT_ONE 0x3f800000

struct finder {
    struct fusion_chain *chain;
    unsigned writers[FUSION_MAX_ARGS]; /* Masks of parts. */
};

static bool keeps_bits(cl_mem image)
{
    cl_channel_order order = image->format.image_channel_order;

    return image->layout.format->channel_bytes == sizeof(uint32_t) &&
           (order == CL_R || order == CL_RG || order == CL_RGBA);
}

static struct fusion_arg describe_object(cl_mem mem)
{
    struct fusion_arg arg = {0};

    if (!mem_is_image(mem)) {
        arg.size[0] = MIN(mem->size, UINT32_MAX);
        return arg;
    }
    if (mem->type == CL_MEM_OBJECT_IMAGE2D || mem->type == CL_MEM_OBJECT_IMAGE3D)
        memcpy(arg.size, mem->layout.size, sizeof(arg.size));
    if (keeps_bits(mem)) {
        arg.exact_channels = mem->layout.format->channel_count;
        arg.opaque = mem->format.image_channel_data_type == CL_FLOAT ? FLOAT_ONE : 1;
    }
    return arg;
}

/* Gives its number, or FUSION_NO_ARG if there is no room, or if it overlaps another. */
static uint8_t add_source(struct fusion_chain *chain, struct fusion_source source)
{
    struct fusion_shape *shape = &chain->shape;

    for (uint32_t i = 0; source.mem && i < shape->arg_count; i++) {
        cl_mem other = chain->sources[i].mem;

        if (other && mems_overlap(other, source.mem))
            return other == source.mem ? i : FUSION_NO_ARG;
    }
    if (shape->arg_count == FUSION_MAX_ARGS)
        return FUSION_NO_ARG;
    chain->sources[shape->arg_count] = source;
    shape->args[shape->arg_count] = source.mem ? describe_object(source.mem) : (struct fusion_arg){0};
    return shape->arg_count++;
}

static bool add_launch(struct fusion_chain *chain, const struct fusion_part *part)
{
    const struct _cl_kernel *kernel = part->kernel;
    const struct cruller_kernel *description = kernel->description;
    uint8_t *numbers = chain->shape.args_of[chain->shape.launch_count];

    for (uint32_t i = 0; i < description->arg_count; i++) {
        numbers[i] = add_source(chain, (struct fusion_source){kernel->arguments[i].mem, kernel, i});
        if (numbers[i] == FUSION_NO_ARG)
            return false;
        if (description->args[i].kind == CRULLER_ARG_SAMPLER)
            chain->shape.args[numbers[i]].sampler_bits = kernel->arguments[i].sampler_bits;
    }
    if (kernel->module->data) {
        numbers[description->arg_count] =
            add_source(chain, (struct fusion_source){NULL, kernel, description->arg_count});
        if (numbers[description->arg_count] == FUSION_NO_ARG)
            return false;
    }
    chain->launches[chain->shape.launch_count++] = part;
    return true;
}

/* Where i915 places the objects, it must find room for all of one launch's at once. */
static bool objects_fit(const struct fusion_chain *chain)
{
    const struct i915_node *node = &chain->head->kernel->context->device->node;
    uint64_t bytes = 0;

    for (uint32_t i = 0; node->chip->needs_relocations && i < chain->shape.arg_count; i++)
        if (chain->sources[i].mem)
            bytes += chain->sources[i].mem->storage.bo->size;
    return bytes <= node->address_space_bytes / 2;
}

/* Of the latest launch. Returns the earlier parts that wrote what it reaches. */
static unsigned note_uses(struct finder *f)
{
    struct fusion_chain *chain = f->chain;
    uint32_t launch = chain->shape.launch_count - 1;
    const struct cruller_kernel *description = chain->launches[launch]->kernel->description;
    unsigned own = 1U << (fusion_chain_length(chain) - 1), producers = 0;

    for (uint32_t i = 0; i < description->arg_count; i++) {
        const struct cruller_arg *arg = &description->args[i];
        uint8_t number = chain->shape.args_of[launch][i];
        unsigned earlier = f->writers[number] & ~own;

        if (!chain->sources[number].mem || (!arg->is_read && !arg->is_written))
            continue;
        if (earlier)
            chain->passed_bytes += chain->sources[number].mem->storage.size;
        producers |= earlier;
        f->writers[number] |= arg->is_written ? own : 0;
    }
    return producers;
}

static unsigned count_holds(const struct work *work, cl_mem mem)
{
    unsigned holds = work->fusable && work->fusable->fused ? count_holds(work->fusable->fused, mem) : 0;

    for (unsigned i = 0; i < work->held_count; i++)
        holds += work->held[i] == mem;
    return holds;
}

static bool is_dead_after(struct work *const *works, unsigned count, cl_mem mem)
{
    unsigned holds = 0;

    if (mem->object.references || mem->parent || mem->host_ptr || mem->sharing || mem->map_count)
        return false;
    for (unsigned i = 0; i < count; i++)
        holds += count_holds(works[i], mem);
    return mem->object.holds == holds;
}

static void cut_chain(struct fusion_shape *shape, uint32_t launch_count, uint32_t arg_count)
{
    shape->launch_count = launch_count;
    shape->arg_count = arg_count;
    for (uint32_t i = launch_count; i < FUSION_MAX_LAUNCHES; i++)
        memset(shape->args_of[i], FUSION_NO_ARG, sizeof(shape->args_of[i]));
    for (uint32_t i = arg_count; i < FUSION_MAX_ARGS; i++)
        shape->args[i] = (struct fusion_arg){0};
}

static uint64_t key_of(const struct fusion_chain *chain)
{
    const struct fusion_shape *shape = &chain->shape;
    uint64_t key =
        XXH3_64bits(shape, offsetof(struct fusion_shape, args) + shape->arg_count * sizeof(*shape->args));

    for (uint32_t i = 0; i < shape->launch_count; i++) {
        const struct fusion_part *part = chain->launches[i];
        const struct module *module = part->kernel->module;
        const uint64_t code[] = {program_checksum(module->binary), module->binary_size, part->kernel->index};

        key = XXH3_64bits_withSeed(code, sizeof(code), key);
        key = XXH3_64bits_withSeed(&part->range, sizeof(part->range), key);
    }

    /* A kernel may ask an image for its sizes and its format. */
    for (uint32_t i = 0; i < shape->arg_count; i++) {
        cl_mem mem = chain->sources[i].mem;

        if (mem_is_image(mem)) {
            key = XXH3_64bits_withSeed(&mem->format, sizeof(mem->format), key);
            key = XXH3_64bits_withSeed(mem->layout.size, sizeof(mem->layout.size), key);
        }
    }
    return key;
}

static bool start_chain(struct finder *f, const struct fusion_part *head)
{
    struct fusion_chain *chain = f->chain;
    struct fusion_shape *shape = &chain->shape;

    chain->head = head;
    chain->passed_bytes = 0;
    cut_chain(shape, 0, 0);
    shape->pci_id = head->kernel->context->device->node.chip->pci_id;
    shape->copy_from = shape->copy_to = FUSION_NO_ARG;
    if (!head->copy_to)
        return true;
    shape->copy_from = add_source(chain, (struct fusion_source){.mem = head->copy_from});
    shape->copy_to = add_source(chain, (struct fusion_source){.mem = head->copy_to});
    if (shape->copy_to == FUSION_NO_ARG)
        return false;
    f->writers[shape->copy_to] = 1;
    return true;
}

bool fusion_find_chain(struct work *const *works, unsigned first, unsigned count, struct fusion_chain *chain)
{
    struct fusion_shape *shape = &chain->shape;
    uint32_t launch_count = 0, arg_count = 0;
    unsigned producers = 0;

    if (first + 1 == count || !works[first + 1]->fusable)
        return false;

    struct finder f = {.chain = chain};
    if (!start_chain(&f, fusion_part_of(works[first])))
        return false;
    for (unsigned i = first + fusion_chain_length(chain);
         i < count && shape->launch_count < FUSION_MAX_LAUNCHES; i++) {
        const struct fusion_part *part = fusion_part_of(works[i]);

        if (!part || part->copy_to || !add_launch(chain, part) || !objects_fit(chain))
            break;

        unsigned earlier = note_uses(&f);
        if (earlier) {
            producers |= earlier;
            launch_count = shape->launch_count;
            arg_count = shape->arg_count;
        }
    }
    if (!(producers & 1))
        return false;
    cut_chain(shape, launch_count, arg_count);

    unsigned length = fusion_chain_length(chain);
    for (uint32_t i = 0; i < arg_count; i++)
        if (f.writers[i] & low_mask(length))
            shape->args[i].is_dead = is_dead_after(works, first + length, chain->sources[i].mem);
    chain->key = key_of(chain);
    return shape->copy_to == FUSION_NO_ARG || shape->args[shape->copy_to].is_dead;
}

/* Hardware contexts. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sim/node/node.h"

enum { NO_ENGINE = (uint16_t)I915_ENGINE_CLASS_INVALID };

static void free_engines(struct gem_context *context)
{
    for (unsigned i = 0; i < context->engine_count; i++) {
        streamer_reset(&context->engines[i].state);
        fence_clear(&context->engines[i].last_request);
    }
    free(context->engines);
}

static void replace_engines(struct gem_context *context, const struct i915_engine_class_instance *map,
                            unsigned count)
{
    free_engines(context);
    context->engines = sim_alloc(count * sizeof(*context->engines));
    context->engine_count = count;
    for (unsigned i = 0; i < count; i++) {
        context->engines[i].class = map[i].engine_class;
        context->engines[i].timeline = timeline_new(map[i].engine_class);
    }
}

struct gem_context *context_new(void)
{
    struct gem_context *context = sim_alloc(sizeof(*context));

    context->references = 1;
    replace_engines(context, &(struct i915_engine_class_instance){.engine_class = I915_ENGINE_CLASS_RENDER},
                    1);
    context->parameters[I915_CONTEXT_PARAM_GTT_SIZE] = UINT64_C(1) << sim_options()->device->address_bits;
    context->parameters[I915_CONTEXT_PARAM_BANNABLE] = true;
    context->parameters[I915_CONTEXT_PARAM_RECOVERABLE] = true;
    context->parameters[I915_CONTEXT_PARAM_PERSISTENCE] = true;
    return context;
}

struct gem_context *context_find(const struct node_file *file, uint32_t id)
{
    return id ? handles_get(&file->contexts, id) : file->default_context;
}

/* Without a map, the flags name an engine by its old number. */
struct context_engine *context_select_engine(struct gem_context *context, unsigned ring)
{
    unsigned index = context->has_engine_map ? ring : 0;

    context->was_used = true;
    if (index >= context->engine_count || context->engines[index].class == NO_ENGINE ||
        (!context->has_engine_map && ring > I915_EXEC_VEBOX))
        return NULL;
    if (context->engines[index].class != I915_ENGINE_CLASS_RENDER ||
        (!context->has_engine_map && ring > I915_EXEC_RENDER))
        sim_stop("a batch is for the copy engine or a video engine, which are not modelled");
    return &context->engines[index];
}

void context_release(void *context)
{
    struct gem_context *released = context;

    if (--released->references)
        return;
    free_engines(released);
    free(released);
}

/* After a hang a context starts afresh, unless it is to blame and asked to be banned instead. */
void context_reset(struct gem_context *context, bool is_guilty)
{
    if (is_guilty)
        context->hangs++;
    else
        context->innocent_resets++;
    for (unsigned i = 0; i < context->engine_count; i++)
        streamer_reset(&context->engines[i].state);
    context->is_banned = is_guilty && !context->parameters[I915_CONTEXT_PARAM_RECOVERABLE];
}

static bool is_modelled(uint64_t parameter)
{
    return parameter == I915_CONTEXT_PARAM_GTT_SIZE || parameter == I915_CONTEXT_PARAM_BANNABLE ||
           parameter == I915_CONTEXT_PARAM_PRIORITY || parameter == I915_CONTEXT_PARAM_RECOVERABLE ||
           parameter == I915_CONTEXT_PARAM_PERSISTENCE;
}

/* The extensions, which balance load between engines, are refused. */
static int set_engines(struct gem_context *context, const struct drm_i915_gem_context_param *args)
{
    const struct i915_context_param_engines *map = (void *)args->value;
    struct i915_engine_class_instance engines[I915_EXEC_RING_MASK + 1];
    size_t bytes = args->size - sizeof(*map);

    if (context->has_engine_map || context->was_used || bytes > sizeof(engines) || bytes % sizeof(*engines))
        return EINVAL;
    if (!map)
        return EFAULT;
    if (map->extensions)
        return EINVAL;

    unsigned count = bytes / sizeof(*engines);
    memcpy(engines, map + 1, bytes);
    for (unsigned i = 0; i < count; i++) {
        bool is_gap = engines[i].engine_class == NO_ENGINE &&
                      engines[i].engine_instance == (uint16_t)I915_ENGINE_CLASS_INVALID_NONE;

        if (!is_gap && (engines[i].engine_class >= ENGINE_CLASSES || engines[i].engine_instance))
            return ENOENT;
    }
    replace_engines(context, engines, count);
    context->has_engine_map = true;
    return 0;
}

/* A batch sees only the objects that it lists, so an address space is no more than a number. */
int context_create_space(struct node_file *file, struct drm_i915_gem_vm_control *args)
{
    if (sim_options()->device->needs_relocations)
        return ENODEV;
    if (args->flags || args->extensions)
        return EINVAL;
    args->vm_id = handles_add(&file->address_spaces, file);
    return 0;
}

int context_destroy_space(struct node_file *file, struct drm_i915_gem_vm_control *args)
{
    if (args->flags || args->extensions)
        return EINVAL;
    return handles_remove(&file->address_spaces, args->vm_id) ? 0 : ENOENT;
}

static int set_space(const struct node_file *file, const struct gem_context *context,
                     const struct drm_i915_gem_context_param *args)
{
    if (args->size || context->was_used)
        return EINVAL;
    if (sim_options()->device->needs_relocations)
        return ENODEV;
    return args->value <= UINT32_MAX && handles_get(&file->address_spaces, args->value) ? 0 : ENOENT;
}

/* The caller is taken to have no privileges. */
static int set_parameter(const struct node_file *file, struct gem_context *context,
                         const struct drm_i915_gem_context_param *args)
{
    bool is_priority = args->param == I915_CONTEXT_PARAM_PRIORITY;
    int64_t value = args->value;

    if (args->param == I915_CONTEXT_PARAM_ENGINES)
        return set_engines(context, args);
    if (args->param == I915_CONTEXT_PARAM_VM)
        return set_space(file, context, args);
    if (!is_modelled(args->param) || args->param == I915_CONTEXT_PARAM_GTT_SIZE || args->size)
        return EINVAL;
    if (!node_has_scheduler() && (is_priority || (args->param == I915_CONTEXT_PARAM_PERSISTENCE && !value)))
        return ENODEV;
    if (is_priority && (value < I915_CONTEXT_MIN_USER_PRIORITY || value > I915_CONTEXT_MAX_USER_PRIORITY))
        return EINVAL;
    if (is_priority ? value > I915_CONTEXT_DEFAULT_PRIORITY
                    : args->param == I915_CONTEXT_PARAM_BANNABLE && !value)
        return EPERM;
    context->parameters[args->param] = is_priority ? value : value != 0;
    return 0;
}

static int apply_extensions(const struct node_file *file, struct gem_context *context, uint64_t chain)
{
    while (chain) {
        const struct drm_i915_gem_context_create_ext_setparam *extension = (void *)chain;

        if (extension->base.name != I915_CONTEXT_CREATE_EXT_SETPARAM || extension->base.flags ||
            extension->param.ctx_id)
            return EINVAL;

        int error = set_parameter(file, context, &extension->param);
        if (error)
            return error;
        chain = extension->base.next_extension;
    }
    return 0;
}

/* Each ban of a context scores 3 against its file, which i915 bans at 9. */
static bool is_file_banned(const struct node_file *file)
{
    unsigned bans = file->destroyed_bans;

    for (uint32_t id = 1; id <= file->contexts.capacity; id++) {
        const struct gem_context *context = context_find(file, id);

        if (context && context->is_banned)
            bans++;
    }
    return bans >= 3;
}

int context_create(struct node_file *file, struct drm_i915_gem_context_create_ext *args)
{
    if (args->flags & I915_CONTEXT_CREATE_FLAGS_UNKNOWN)
        return EINVAL;
    if (is_file_banned(file))
        return EIO;

    struct gem_context *context = context_new();
    int error = apply_extensions(
        file, context, args->flags & I915_CONTEXT_CREATE_FLAGS_USE_EXTENSIONS ? args->extensions : 0);
    if (error)
        context_release(context);
    else
        args->ctx_id = handles_add(&file->contexts, context);
    return error;
}

int context_destroy(struct node_file *file, struct drm_i915_gem_context_destroy *args)
{
    if (args->pad)
        return EINVAL;

    struct gem_context *context = handles_remove(&file->contexts, args->ctx_id);
    if (!context)
        return ENOENT;
    if (context->is_banned)
        file->destroyed_bans++;
    context_release(context);
    return 0;
}

int context_get_parameter(struct node_file *file, struct drm_i915_gem_context_param *args)
{
    const struct gem_context *context = context_find(file, args->ctx_id);

    if (!context)
        return ENOENT;
    if (args->param == I915_CONTEXT_PARAM_VM && sim_options()->device->needs_relocations)
        return ENODEV;
    if (args->param == I915_CONTEXT_PARAM_VM)
        args->value = handles_add(&file->address_spaces, file);
    else if (is_modelled(args->param))
        args->value = context->parameters[args->param];
    else
        return EINVAL;
    args->size = 0;
    return 0;
}

int context_set_parameter(struct node_file *file, struct drm_i915_gem_context_param *args)
{
    struct gem_context *context = context_find(file, args->ctx_id);

    return context ? set_parameter(file, context, args) : ENOENT;
}

int context_reset_stats(struct node_file *file, struct drm_i915_reset_stats *args)
{
    const struct gem_context *context = context_find(file, args->ctx_id);

    if (args->flags || args->pad)
        return EINVAL;
    if (!context)
        return ENOENT;
    args->batch_active = context->hangs;
    args->batch_pending = context->innocent_resets;
    args->reset_count = 0;
    return 0;
}

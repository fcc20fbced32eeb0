/* Hardware contexts. */
#include <errno.h>
#include <stdlib.h>

#include "sim/check/checker.h"
#include "sim/node/node.h"

struct gem_context *context_new(void)
{
    struct gem_context *context = sim_alloc(sizeof(*context));

    context->references = 1;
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

void context_release(void *context)
{
    struct gem_context *released = context;

    if (--released->references)
        return;
    checker_begin_launch(&released->state, NULL);
    free(released);
}

/* After a hang a context starts afresh, unless it is to blame and asked to be banned instead. */
void context_reset(struct gem_context *context, bool is_guilty)
{
    if (is_guilty)
        context->hangs++;
    else
        context->innocent_resets++;
    checker_begin_launch(&context->state, NULL);
    context->state = (struct streamer_state){0};
    context->is_banned = is_guilty && !context->parameters[I915_CONTEXT_PARAM_RECOVERABLE];
}

static bool is_modelled(uint64_t parameter)
{
    return parameter == I915_CONTEXT_PARAM_GTT_SIZE || parameter == I915_CONTEXT_PARAM_BANNABLE ||
           parameter == I915_CONTEXT_PARAM_PRIORITY || parameter == I915_CONTEXT_PARAM_RECOVERABLE ||
           parameter == I915_CONTEXT_PARAM_PERSISTENCE;
}

/* The caller is taken to have no privileges. */
static int set_parameter(struct gem_context *context, const struct drm_i915_gem_context_param *args)
{
    bool is_priority = args->param == I915_CONTEXT_PARAM_PRIORITY;
    int64_t value = args->value;

    if (!is_modelled(args->param) || args->param == I915_CONTEXT_PARAM_GTT_SIZE || args->size)
        return EINVAL;
    if (is_priority && (value < I915_CONTEXT_MIN_USER_PRIORITY || value > I915_CONTEXT_MAX_USER_PRIORITY))
        return EINVAL;
    if (is_priority ? value > I915_CONTEXT_DEFAULT_PRIORITY
                    : args->param == I915_CONTEXT_PARAM_BANNABLE && !value)
        return EPERM;
    context->parameters[args->param] = is_priority ? value : value != 0;
    return 0;
}

static int apply_extensions(struct gem_context *context, uint64_t chain)
{
    while (chain) {
        const struct drm_i915_gem_context_create_ext_setparam *extension = (void *)chain;

        if (extension->base.name != I915_CONTEXT_CREATE_EXT_SETPARAM || extension->base.flags ||
            extension->param.ctx_id)
            return EINVAL;

        int error = set_parameter(context, &extension->param);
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

        bans += context && context->is_banned;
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
        context, args->flags & I915_CONTEXT_CREATE_FLAGS_USE_EXTENSIONS ? args->extensions : 0);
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
    file->destroyed_bans += context->is_banned;
    context_release(context);
    return 0;
}

int context_get_parameter(struct node_file *file, struct drm_i915_gem_context_param *args)
{
    const struct gem_context *context = context_find(file, args->ctx_id);

    if (!context)
        return ENOENT;
    if (!is_modelled(args->param))
        return EINVAL;
    args->size = 0;
    args->value = context->parameters[args->param];
    return 0;
}

int context_set_parameter(struct node_file *file, struct drm_i915_gem_context_param *args)
{
    struct gem_context *context = context_find(file, args->ctx_id);

    return context ? set_parameter(context, args) : ENOENT;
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

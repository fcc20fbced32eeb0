#include "runtime/platform/extension.h"

#include "hw/features.h"
#include "runtime/base/log.h"

static const struct extension_row *offered[MAX_EXTENSIONS + 1];

static bool is_language_feature(const char *name)
{
#define NAME(name, ...) #name,
    static const char *const names[] = {GEN_EXTENSIONS(NAME) GEN_IL_EXTENSIONS(NAME) GEN_C_FEATURES(NAME)};
#undef NAME

    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

bool device_has(const char *name)
{
    for (const struct extension_row **row = offered; *row; row++)
        if (strcmp((*row)->name.name, name) == 0)
            return true;
    return is_language_feature(name) && gen_device_offers(platform_chip(), name);
}

void extensions_offer(cl_device_id device, const struct extension_row *rows, size_t count)
{
    size_t offered_count = 0;

    for (const struct extension_row *row = rows; row < rows + count; row++) {
        const struct extension *extension = row->extension;

        if (!gen_device_offers(device->node.chip, row->name.name))
            continue;
        if (!extension->is_offered || extension->is_offered(device))
            offered[offered_count++] = row;
    }
}

const struct extension_row *extension_at(size_t index)
{
    return offered[index];
}

cl_int extensions_get_info(enum subject subject, void *object, cl_uint name, struct query query)
{
    for (const struct extension_row **row = offered; *row; row++) {
        const struct extension_hooks *hooks = &(*row)->extension->hooks[subject];

        /* This tells an unknown name from a lack of room, which has the same code. */
        if (hooks->get_info && hooks->get_info(object, name, (struct query){0}) != CL_INVALID_VALUE)
            return hooks->get_info(object, name, query);
    }
    return unknown_query(name);
}

static bool adds_property(const struct extension_hooks *hooks, cl_properties name)
{
    for (const cl_properties *added = hooks->properties; added && *added; added++)
        if (*added == name)
            return true;
    return false;
}

bool extensions_know_property(enum subject subject, cl_properties name)
{
    for (const struct extension_row **row = offered; *row; row++)
        if (adds_property(&(*row)->extension->hooks[subject], name))
            return true;
    return false;
}

static bool adds_any_of(const struct extension_hooks *hooks, const struct property_list *properties)
{
    for (const cl_properties *property = properties->items; property && *property;
         property = property_next(property))
        if (adds_property(hooks, *property))
            return true;
    return false;
}

cl_int extensions_set_up(enum subject subject, void *object, const struct property_list *properties)
{
    cl_int status = CL_SUCCESS;

    for (const struct extension_row **row = offered; *row && !status; row++) {
        const struct extension_hooks *hooks = &(*row)->extension->hooks[subject];

        if (hooks->set_up && adds_any_of(hooks, properties))
            status = hooks->set_up(object, properties);
    }
    return status;
}

void extensions_tear_down(enum subject subject, void *object)
{
    for (const struct extension_row **row = offered; *row; row++) {
        const struct extension_hooks *hooks = &(*row)->extension->hooks[subject];

        if (hooks->tear_down)
            hooks->tear_down(object);
    }
}

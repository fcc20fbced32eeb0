#include "runtime/base/properties.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

const cl_properties *property_next(const cl_properties *property)
{
    const cl_properties *last = property + 1;

    while (*property == CL_DEVICE_HANDLE_LIST_KHR && *last != CL_DEVICE_HANDLE_LIST_END_KHR)
        last++;
    return last + 1;
}

cl_int property_list_copy(struct property_list *copy, const void *properties)
{
    const cl_properties *end = properties;

    if (!properties)
        return CL_SUCCESS;
    while (*end)
        end = property_next(end);
    copy->bytes = (const char *)(end + 1) - (const char *)properties;
    copy->items = malloc(copy->bytes);
    if (!copy->items)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(copy->items, properties, copy->bytes);
    return CL_SUCCESS;
}

const cl_properties *property_find(const void *properties, cl_properties name)
{
    for (const cl_properties *property = properties; property && *property;
         property = property_next(property))
        if (*property == name)
            return property + 1;
    return NULL;
}

cl_properties property_value(const void *properties, cl_properties name, cl_properties fallback)
{
    const cl_properties *value = property_find(properties, name);

    return value ? *value : fallback;
}

bool property_is_repeated(const void *properties, const void *property)
{
    const cl_properties *name = property;

    return property_find(properties, *name) != name + 1;
}

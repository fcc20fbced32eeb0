/* Lists of properties: pairs of a name and a value, and then a zero. A list may be NULL. */
#pragma once

#include <CL/cl.h>

#include "support/util.h"

/* An object's copy of its list. */
struct property_list {
    cl_properties *items;
    size_t bytes;
};

cl_int property_list_copy(struct property_list *copy, const void *properties);

/* Steps over a property. That of CL_DEVICE_HANDLE_LIST_KHR has many values, which end in a zero. */
const cl_properties *property_next(const cl_properties *property);

/* The place of its value, or NULL. */
const cl_properties *property_find(const void *properties, cl_properties name);
cl_properties property_value(const void *properties, cl_properties name, cl_properties fallback);

/* `property` points into the list. */
bool property_is_repeated(const void *properties, const void *property);

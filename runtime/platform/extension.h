/* Extensions of the API. Each is a row of runtime/api/extensions.c, and a file that defines
 * `const struct extension NAME_extension`. The core calls hand it what they do not know themselves. */
#pragma once

#include "runtime/base/entry_point.h"
#include "runtime/base/query.h"
#include "runtime/platform/platform.h"

/* What has queries, and perhaps a list of properties. */
enum subject {
    SUBJECT_PLATFORM,
    SUBJECT_DEVICE,
    SUBJECT_CONTEXT,
    SUBJECT_QUEUE,
    SUBJECT_MEM,
    SUBJECT_IMAGE, /* For clGetImageInfo. The properties of an image are those of SUBJECT_MEM. */
    SUBJECT_KERNEL,
    SUBJECT_COUNT,
};

/* In each hook, `object` is a valid cl_platform_id, cl_device_id and so on. */
struct extension_hooks {
    /* Returns CL_INVALID_VALUE for a name that is not the extension's. */
    cl_int (*get_info)(void *object, cl_uint name, struct query query);

    /* The names that it adds, and then a zero. */
    const cl_properties *properties;

    /* Ends the creation of an object that has any of those. It checks their values, and may fail. */
    cl_int (*set_up)(void *object, const struct property_list *properties);

    /* For every context that is destroyed, even one that `set_up` has refused or has not seen. */
    void (*tear_down)(void *object);
};

/* Any member may be left out. */
struct extension {
    bool (*is_offered)(cl_device_id device); /* Asked once, in every process that lists platforms. */
    const struct entry_point
        *entry_points; /* One that the loader calls takes its slot in the dispatch table. */
    struct extension_hooks hooks[SUBJECT_COUNT];
    size_t context_state_bytes; /* See context_extension_state. */
};

struct extension_row {
    cl_name_version name;
    const struct extension *extension;
};

enum { MAX_EXTENSIONS = 64 };

/* Gives the device those of the rows that it can offer. */
void extensions_offer(cl_device_id device, const struct extension_row *rows, size_t count);

/* The offered ones in turn, and then NULL. */
const struct extension_row *extension_at(size_t index);

/* The end of each clGet*Info, for a name that the core does not know. */
cl_int extensions_get_info(enum subject subject, void *object, cl_uint name, struct query query);

bool extensions_know_property(enum subject subject, cl_properties name);
cl_int extensions_set_up(enum subject subject, void *object, const struct property_list *properties);
void extensions_tear_down(enum subject subject, void *object);

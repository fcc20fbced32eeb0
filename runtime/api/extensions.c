/* The table of the API's extensions: see runtime/platform/extension.h. Those of the language are in
 * hw/features.h, and have a row here too if they add a function or a query. */
#include "runtime/api/extensions.h"

#include "hw/features.h"

/* X(name, major, minor, patch) */
#define API_EXTENSIONS(X)                        \
    X(cl_khr_create_command_queue, 1, 0, 0)      \
    X(cl_khr_device_uuid, 1, 0, 0)               \
    X(cl_khr_external_memory, 1, 0, 1)           \
    X(cl_khr_external_memory_dma_buf, 1, 0, 0)   \
    X(cl_khr_gl_sharing, 1, 0, 0)                \
    X(cl_khr_il_program, 1, 0, 0)                \
    X(cl_khr_integer_dot_product, 2, 0, 0)       \
    X(cl_khr_pci_bus_info, 1, 0, 0)              \
    X(cl_khr_priority_hints, 1, 0, 0)            \
    X(cl_khr_subgroups, 1, 0, 0)                 \
    X(cl_khr_suggested_local_work_size, 1, 0, 0) \
    X(cl_intel_device_attribute_query, 1, 0, 0)  \
    X(cl_intel_mem_force_host_memory, 1, 0, 0)   \
    X(cl_intel_packed_yuv, 1, 0, 0)              \
    X(cl_intel_planar_yuv, 1, 0, 0)              \
    X(cl_intel_unified_shared_memory, 1, 0, 0)   \
    X(cl_intel_va_api_media_sharing, 1, 0, 0)

#define DECLARATION(name, ...) extern const struct extension name##_extension;
#define ROW(name, major, minor, patch) {{CL_MAKE_VERSION(major, minor, patch), #name}, &name##_extension},
#define NAME_AND_VERSION(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},

API_EXTENSIONS(DECLARATION)

const struct extension_row extension_table[] = {API_EXTENSIONS(ROW)};
const size_t extension_table_size = ARRAY_SIZE(extension_table);
_Static_assert(ARRAY_SIZE(extension_table) <= MAX_EXTENSIONS, "raise MAX_EXTENSIONS");

static const cl_name_version of_language[] = {GEN_EXTENSIONS(NAME_AND_VERSION)
                                                  GEN_IL_EXTENSIONS(NAME_AND_VERSION)};

struct listing {
    cl_name_version items[1 + ARRAY_SIZE(of_language) + ARRAY_SIZE(extension_table)];
    size_t count;
};

static void add_once(struct listing *listing, const cl_name_version *extension)
{
    for (size_t i = 0; i < listing->count; i++)
        if (strcmp(listing->items[i].name, extension->name) == 0)
            return;
    listing->items[listing->count++] = *extension;
}

static void list_extensions(cl_device_id device, struct listing *listing)
{
    listing->count = 0;
    add_once(listing, &(cl_name_version){CL_MAKE_VERSION(1, 0, 0), "cl_khr_icd"});
    if (!device)
        return;
    for (size_t i = 0; i < ARRAY_SIZE(of_language); i++)
        if (device_has(of_language[i].name))
            add_once(listing, &of_language[i]);
    for (size_t i = 0; extension_at(i); i++)
        add_once(listing, &extension_at(i)->name);
}

cl_int answer_extension_versions(cl_device_id device, struct query query)
{
    struct listing listing;

    list_extensions(device, &listing);
    return answer(query, listing.items, listing.count * sizeof(*listing.items));
}

cl_int answer_extension_names(cl_device_id device, struct query query)
{
    struct listing listing;
    char names[sizeof(listing.items)], *end = names;

    list_extensions(device, &listing);
    for (size_t i = 0; i < listing.count; i++) {
        if (i)
            end = stpcpy(end, " ");
        end = stpcpy(end, listing.items[i].name);
    }
    return answer_string(query, names);
}

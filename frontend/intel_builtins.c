#include "frontend/intel_builtins.h"

#include <stdio.h>
#include <string.h>

#include "support/util.h"

#define PREFIX "intel_sub_group_"

/* A signature is a letter for each parameter, after that for the result. `v` is the value, of any type that
 * the name allows, and `p` and `c` are a plain and a constant pointer to its element. The rest are in the
 * table below. */
static const struct builtin_type fixed_types[] = {
    ['-'] = {.element = BUILTIN_VOID},
    ['i'] = {.element = BUILTIN_INT},
    ['u'] = {.element = BUILTIN_UINT},
    ['x'] = {.element = BUILTIN_INT, .width = 2},
    ['R'] = {.element = BUILTIN_READ_ONLY_IMAGE},
    ['W'] = {.element = BUILTIN_WRITE_ONLY_IMAGE},
    ['B'] = {.element = BUILTIN_READ_WRITE_IMAGE},
};

static const struct lane_function {
    const char *name, *signature;
    bool is_collective; /* Only for chars and shorts: the others have no prefix. */
} lane_functions[] = {
    {"broadcast", "vvu", false},        {"shuffle", "vvu", false},
    {"shuffle_xor", "vvu", false},      {"shuffle_up", "vvvu", false},
    {"shuffle_down", "vvvu", false},    {"reduce_add", "vv", true},
    {"reduce_min", "vv", true},         {"reduce_max", "vv", true},
    {"scan_inclusive_add", "vv", true}, {"scan_inclusive_min", "vv", true},
    {"scan_inclusive_max", "vv", true}, {"scan_exclusive_add", "vv", true},
    {"scan_exclusive_min", "vv", true}, {"scan_exclusive_max", "vv", true},
};

/* The whole name goes on with a suffix for the element, and then the width. */
static const struct block_function {
    const char *name, *signatures[3];
    bool is_media;
} block_functions[] = {
    {"block_read", {"vc", "vRx", "vBx"}, false},
    {"block_write", {"-pv", "-Wxv", "-Bxv"}, false},
    {"media_block_read", {"vxiiR", "vxiiB"}, true},
    {"media_block_write", {"-xiivW", "-xiivB"}, true},
};

static const struct block_element {
    const char *suffix;
    enum builtin_element element;
    unsigned max_width;
    bool has_media;
} block_elements[] = {
    {"", BUILTIN_UINT, 8, false},     {"_ui", BUILTIN_UINT, 8, true},    {"_us", BUILTIN_USHORT, 16, true},
    {"_uc", BUILTIN_UCHAR, 16, true}, {"_ul", BUILTIN_ULONG, 16, false},
};

static struct builtin_type type_of(char letter, struct builtin_type value)
{
    if (letter == 'p' || letter == 'c')
        return (struct builtin_type){value.element, .is_pointer = true, .is_const = letter == 'c'};
    return letter == 'v' ? value : fixed_types[(size_t)letter];
}

static void add_overload(struct builtin_overloads *overloads, const char *signature,
                         struct builtin_type value)
{
    struct builtin_overload *overload = &overloads->items[overloads->count++];

    overload->result = type_of(signature[0], value);
    overload->parameter_count = strlen(signature) - 1;
    for (size_t i = 0; i < overload->parameter_count; i++)
        overload->parameters[i] = type_of(signature[1 + i], value);
}

static void add_lane_overloads(struct builtin_overloads *overloads, const struct lane_function *function)
{
    static const unsigned widths[] = {2, 3, 4, 8, 16};
    enum builtin_element last = function->is_collective ? BUILTIN_USHORT : BUILTIN_DOUBLE;

    for (enum builtin_element element = BUILTIN_CHAR; element <= last; element++) {
        bool has_vectors = !function->is_collective && (element <= BUILTIN_UINT || element == BUILTIN_FLOAT);

        add_overload(overloads, function->signature, (struct builtin_type){.element = element});
        for (size_t i = 0; has_vectors && i < ARRAY_SIZE(widths); i++)
            add_overload(overloads, function->signature,
                         (struct builtin_type){.element = element, .width = widths[i]});
    }
}

/* The type that `ending` names, or void. */
static struct builtin_type block_type(const struct block_function *function, const char *ending)
{
    for (const struct block_element *row = block_elements; row < block_elements + ARRAY_SIZE(block_elements);
         row++) {
        for (unsigned count = 1; count <= row->max_width && (row->has_media || !function->is_media);
             count *= 2) {
            struct builtin_type type = {.element = row->element, .width = count > 1 ? count : 0};
            char spelling[sizeof("_uc") + sizeof("4294967295")];

            snprintf(spelling, sizeof(spelling), "%s%.0u", row->suffix, type.width);
            if (strcmp(spelling, ending) == 0)
                return type;
        }
    }
    return (struct builtin_type){.element = BUILTIN_VOID};
}

static void add_block_overloads(struct builtin_overloads *overloads, const struct block_function *function,
                                const char *ending)
{
    struct builtin_type value = block_type(function, ending);

    if (value.element == BUILTIN_VOID)
        return;
    for (size_t i = 0; i < ARRAY_SIZE(function->signatures) && function->signatures[i]; i++)
        add_overload(overloads, function->signatures[i], value);
}

void find_intel_overloads(const char *name, struct builtin_overloads *overloads)
{
    overloads->count = 0;
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
        return;
    name += strlen(PREFIX);
    for (size_t i = 0; i < ARRAY_SIZE(lane_functions); i++)
        if (strcmp(name, lane_functions[i].name) == 0)
            add_lane_overloads(overloads, &lane_functions[i]);
    for (size_t i = 0; i < ARRAY_SIZE(block_functions); i++) {
        size_t length = strlen(block_functions[i].name);

        if (strncmp(name, block_functions[i].name, length) == 0)
            add_block_overloads(overloads, &block_functions[i], name + length);
    }
}

/* The functions of cl_intel_subgroups with its char, short and long extensions, and of
 * cl_intel_media_block_io, which Clang does not know. The shim declares those of a name when a program first
 * uses it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum builtin_element {
    BUILTIN_VOID,
    BUILTIN_CHAR,
    BUILTIN_UCHAR,
    BUILTIN_SHORT,
    BUILTIN_USHORT,
    BUILTIN_INT,
    BUILTIN_UINT,
    BUILTIN_LONG,
    BUILTIN_ULONG,
    BUILTIN_HALF,
    BUILTIN_FLOAT,
    BUILTIN_DOUBLE,
    BUILTIN_READ_ONLY_IMAGE, /* All are image2d_t. */
    BUILTIN_WRITE_ONLY_IMAGE,
    BUILTIN_READ_WRITE_IMAGE,
};

struct builtin_type {
    enum builtin_element element;
    unsigned width;            /* Of a vector, or zero. */
    bool is_pointer, is_const; /* To global memory. */
};

enum { MAX_BUILTIN_PARAMETERS = 5, MAX_BUILTIN_OVERLOADS = 64 };

struct builtin_overload {
    struct builtin_type result, parameters[MAX_BUILTIN_PARAMETERS];
    size_t parameter_count;
};

struct builtin_overloads {
    struct builtin_overload items[MAX_BUILTIN_OVERLOADS];
    size_t count;
};

/* There are none if the name is not one of them. Some have types that a chip or a version of the language
 * lacks. */
void find_intel_overloads(const char *name, struct builtin_overloads *overloads);

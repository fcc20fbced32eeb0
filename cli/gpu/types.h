/* The scalar and vector types of OpenCL C, as numbers in text and as bytes. */
#pragma once

#include "cli/cli.h"

enum number_kind { NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_FLOAT };

struct type {
    const char *scalar_name;
    enum number_kind kind;
    unsigned scalar_bytes, width;
};

/* Ignores a star after the name. False for any other type, such as a struct or a typedef. */
bool type_parse(const char *name, struct type *type);

/* A vector of three takes the room of four. */
static inline size_t type_bytes(const struct type *type)
{
    return (size_t)type->scalar_bytes * (type->width == 3 ? 4 : type->width);
}

/* These work on scalar number `index` of an array of the type, not counting padding. */
bool scalar_parse(const struct type *type, const char *text, void *array, size_t index);
void scalar_store(const struct type *type, long double value, void *array, size_t index);
long double scalar_load(const struct type *type, const void *array, size_t index);
void scalar_print(const struct type *type, const void *array, size_t index, struct text *out);

/* The contents of a value, a buffer or an image, and the files that hold them. */
#pragma once

#include "cli/gpu/types.h"

struct array {
    const char *name; /* For messages. */
    struct type type;
    size_t size[3]; /* In elements; zeros while it is unknown. */
    void *data;
    bool has_16_bit_samples; /* Its integers come from a picture of 16 bits, or from a run that read one. */
};

static inline size_t array_count(const struct array *array)
{
    return array->size[0] * array->size[1] * array->size[2];
}

static inline size_t array_bytes(const struct array *array)
{
    return array_count(array) * type_bytes(&array->type);
}

/* Takes one to three sizes with an x or a comma between them, and returns how many. The others become 1. */
unsigned parse_sizes(const char *what, const char *text, size_t minimum, size_t sizes[3]);

/* Each of these allocates the data. They check the size, or set it if it is unknown. */
void array_from_numbers(struct array *array, const struct words *numbers); /* Repeated to fill the size. */
void array_from_indices(struct array *array);
void array_from_file(struct array *array, const char *path);
void array_from_picture(struct array *array, const char *path);

bool is_raw_file(const char *path); /* Its name says that it is neither text nor a picture. */
void array_to_file(const struct array *array, const char *path);
void array_print(const struct array *array);

void picture_check(const struct array *array); /* Fails unless it can be a picture. */
void array_to_picture(const struct array *array, const char *path);

struct words read_table(const char *path, const struct type *type); /* The numbers of a text file. */

/* The library as pack.c writes it: an index of its functions, their names, and many small bitcode modules. */
#pragma once

#include <stdint.h>

/* Offsets are from the start of the archive. */
struct archive_entry {
    uint32_t name;
    uint32_t piece, piece_size; /* The module that defines the function. */
    uint32_t is_heavy;
};

struct archive {
    uint32_t count;
    struct archive_entry entries[]; /* Sorted by name. */
};

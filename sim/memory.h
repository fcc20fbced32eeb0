/* The GPU's address space during one batch: the objects submitted with it, and nothing else. */
#pragma once

#include <stdatomic.h>

#include "support/util.h"

enum { MEMORY_READ = 1 << 0, MEMORY_WRITTEN = 1 << 1 };

struct mapping {
    uint64_t address, size;
    uint8_t *data;
    uint32_t object; /* A number that no other object has. */
    bool is_snooped; /* The pages of a process, on a chip that does not share the last cache. */
    atomic_uint
        *accesses; /* For an object that is shared with another client: what the batch has done to it. */
};

struct memory {
    struct mapping *mappings;
    size_t count;
};

/* Must come before any look-up. Returns false if two mappings overlap. */
bool memory_sort(struct memory *memory);

const struct mapping *memory_find(const struct memory *memory, uint64_t address); /* NULL if unmapped. */

/* Stops the simulator, naming `what`, unless one mapping holds the whole range. */
void *memory_at(const struct memory *memory, uint64_t address, uint64_t size, const char *what);

/* The same for memory that is about to be written. */
void *memory_to_write(const struct memory *memory, uint64_t address, uint64_t size, const char *what);

static inline void mapping_note(const struct mapping *mapping, unsigned access)
{
    if (mapping->accesses && !(*mapping->accesses & access))
        *mapping->accesses |= access;
}

static inline bool mapping_holds(const struct mapping *mapping, uint64_t address, uint64_t size)
{
    uint64_t offset = address - mapping->address;

    return offset < mapping->size && size <= mapping->size - offset;
}

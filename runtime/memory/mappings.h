/* The open mappings of a memory object. Thread-safe. */
#pragma once

#include "runtime/memory/memory.h"

/* It comes from malloc. */
struct mapping {
    struct mapping *older; /* The one before it that gave the same pointer. */
    void *pointer;
    struct place place;
    struct extent size;
    cl_mem own_mirror; /* If the place is in that. */
    bool writes;
};

/* Frees the mapping if there is no memory to list it. */
bool mem_add_mapping(cl_mem mem, struct mapping *mapping);

/* Takes the newest mapping that gave this pointer. */
struct mapping *mem_take_mapping(cl_mem mem, void *pointer);

void mem_forget_mappings(cl_mem mem);

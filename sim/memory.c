#include "sim/memory.h"

#include <inttypes.h>
#include <stdlib.h>

#include "sim/host.h"

static int compare_mappings(const void *left, const void *right)
{
    const struct mapping *a = left, *b = right;

    return (a->address > b->address) - (a->address < b->address);
}

bool memory_sort(struct memory *memory)
{
    qsort(memory->mappings, memory->count, sizeof(struct mapping), compare_mappings);
    for (size_t i = 1; i < memory->count; i++)
        if (mapping_holds(&memory->mappings[i - 1], memory->mappings[i].address, 1))
            return false;
    return true;
}

static int compare_with_mapping(const void *key, const void *element)
{
    const uint64_t *address = key;
    const struct mapping *mapping = element;

    return *address < mapping->address ? -1 : !mapping_holds(mapping, *address, 1);
}

const struct mapping *memory_find(const struct memory *memory, uint64_t address)
{
    return bsearch(&address, memory->mappings, memory->count, sizeof(struct mapping), compare_with_mapping);
}

static void *reach(const struct memory *memory, uint64_t address, uint64_t size, unsigned access,
                   const char *what)
{
    const struct mapping *mapping = memory_find(memory, address);

    if (!mapping || !mapping_holds(mapping, address, size))
        sim_stop("%s, %" PRIu64 " bytes at %#" PRIx64 ", is not mapped", what, size, address);
    mapping_note(mapping, access);
    return mapping->data + (address - mapping->address);
}

void *memory_at(const struct memory *memory, uint64_t address, uint64_t size, const char *what)
{
    return reach(memory, address, size, MEMORY_READ, what);
}

void *memory_to_write(const struct memory *memory, uint64_t address, uint64_t size, const char *what)
{
    return reach(memory, address, size, MEMORY_WRITTEN, what);
}

#include "runtime/memory/mappings.h"

#include <search.h>
#include <stdlib.h>

static int compare_pointers(const void *first, const void *second)
{
    uintptr_t a = (uintptr_t)((const struct mapping *)first)->pointer;
    uintptr_t b = (uintptr_t)((const struct mapping *)second)->pointer;

    return (a > b) - (a < b);
}

bool mem_add_mapping(cl_mem mem, struct mapping *mapping)
{
    pthread_mutex_lock(&mem->mapping_lock);
    struct mapping **newest = tsearch(mapping, &mem->mappings, compare_pointers);
    if (newest) {
        mapping->older = *newest == mapping ? NULL : *newest;
        *newest = mapping;
        mem->map_count++;
    } else {
        free(mapping);
    }
    pthread_mutex_unlock(&mem->mapping_lock);
    return newest;
}

struct mapping *mem_take_mapping(cl_mem mem, void *pointer)
{
    pthread_mutex_lock(&mem->mapping_lock);
    struct mapping **newest = tfind(&(struct mapping){.pointer = pointer}, &mem->mappings, compare_pointers);
    struct mapping *mapping = newest ? *newest : NULL;

    if (mapping && mapping->older)
        *newest = mapping->older;
    else if (mapping)
        tdelete(mapping, &mem->mappings, compare_pointers);
    if (mapping)
        mem->map_count--;
    pthread_mutex_unlock(&mem->mapping_lock);
    return mapping;
}

static void free_mappings(void *newest)
{
    for (struct mapping *mapping = newest, *older; mapping; mapping = older) {
        older = mapping->older;
        free(mapping);
    }
}

void mem_forget_mappings(cl_mem mem)
{
    tdestroy(mem->mappings, free_mappings);
}

/* The build cache. An entry is keyed on the request, and is valid while the files that it read are unchanged.
 */
#pragma once

#include <cruller/compiler.h>
#include <cruller/program.h>

struct cached_build {
    void *entry; /* On the heap; the rest points into it. */
    const char *log;
    const void *binary;
    size_t binary_size;
};

bool build_cache_find(const struct cruller_request *request, enum cruller_program_kind kind,
                      struct cached_build *found);
void build_cache_store(const struct cruller_request *request, enum cruller_program_kind kind,
                       const struct cruller_result *result, const void *binary, size_t binary_size);

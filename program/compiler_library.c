#include "program/compiler_library.h"

#include <dlfcn.h>

bool compiler_library_load(struct compiler_library *library, const char *path, struct text *log)
{
    void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);

    library->compile = handle ? dlsym(handle, "cruller_compile_sized") : NULL;
    library->specialise = handle ? dlsym(handle, "cruller_specialise_sized") : NULL;
    library->fuse = handle ? dlsym(handle, "cruller_fuse") : NULL;
    library->result_free = library->specialise ? dlsym(handle, "cruller_result_free_sized") : NULL;
    return library->result_free || log_error(log, "cannot load the compiler: %s", dlerror());
}

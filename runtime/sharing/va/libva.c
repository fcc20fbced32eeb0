#include "runtime/sharing/va/libva.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>

static struct libva functions;
static bool is_loaded;

/* The name finds the copy that the program has loaded, wherever that came from. */
static void load(void)
{
    void *library = dlopen("libva.so.2", RTLD_NOW);

    if (!library)
        return;
    is_loaded = true;
#define X(name)                             \
    functions.name = dlsym(library, #name); \
    is_loaded &= functions.name != NULL;
    LIBVA_FUNCTIONS(X)
#undef X
}

const struct libva *libva(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load);
    return is_loaded ? &functions : NULL;
}

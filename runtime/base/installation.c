#include "runtime/base/installation.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "program/compiler_library.h"

struct installation installation;

/* Replacing a file changes at least one of these, and they cost no read of the large compiler. */
static void add_to_identity(const char *path)
{
    struct stat status = {0};

    stat(path, &status);

    const uint64_t marks[] = {status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    installation.identity = XXH3_64bits_withSeed(marks, sizeof(marks), installation.identity);
}

/* It cannot wait: the loader may have used a relative path, and the application may change folder. */
__attribute__((constructor)) static void find_installation(void)
{
    char path[PATH_MAX];
    Dl_info driver;

    if (!dladdr(&installation, &driver) || !realpath(driver.dli_fname, path))
        snprintf(path, sizeof(path), "/");
    add_to_identity(path);
    snprintf(installation.compiler_path, sizeof(installation.compiler_path), "%s/../" COMPILER_LIBRARY_NAME,
             dirname(path));
    add_to_identity(installation.compiler_path);
}

#include "sim/drivers.h"

#include <dlfcn.h>
#include <fnmatch.h>

#include "sim/host.h"

static const struct {
    const char *pattern;
    enum driver driver;
} libraries[] = {
    {"*/libigdrcl*.so", DRIVER_INTEL},       {"*/libRusticlOpenCL.so*", DRIVER_MESA},
    {"*/iris_dri.so", DRIVER_MESA},          {"*/crocus_dri.so", DRIVER_MESA},
    {"*/libgallium*.so", DRIVER_MESA},       {"*/libvulkan_intel*.so", DRIVER_MESA},
    {"*/beignet/*libcl.so", DRIVER_BEIGNET},
};

static enum driver running;

enum driver driver_at(const void *code)
{
    Dl_info library;

    if (!dladdr(code, &library))
        return DRIVER_UNEXCUSED;
    for (size_t i = 0; i < ARRAY_SIZE(libraries); i++)
        if (fnmatch(libraries[i].pattern, library.dli_fname, 0) == 0)
            return libraries[i].driver;
    return DRIVER_UNEXCUSED;
}

void driver_begin_batch(enum driver driver)
{
    running = driver;
}

bool driver_is(unsigned drivers)
{
    return running & drivers;
}

void driver_require(bool holds, unsigned excused, const char *rule)
{
    if (!holds && !driver_is(excused))
        sim_stop("%s", rule);
}

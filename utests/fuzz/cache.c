/* Entries of the build cache: first as the whole file, then with the checksum that lets them be parsed. */
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/base/installation.h"
#include "runtime/cache/builds.h"
#include "runtime/cache/store.h"
#include "utests/fuzz/target.h"

struct installation installation;

static const struct cruller_request request = {.source = "", .device = "skl"};
static char folder[] = P_tmpdir "/cruller-fuzz-XXXXXX";
static glob_t entries;

static int remove_file(const char *path, const struct stat *status __attribute__((unused)),
                       int kind __attribute__((unused)), struct FTW *walk __attribute__((unused)))
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_file, 1, FTW_DEPTH | FTW_PHYS);
}

static void make_entry(void)
{
    ENSURE(mkdtemp(folder) && atexit(remove_folder) == 0);
    setenv("CRULLER_CACHE_DIR", folder, true);
    unsetenv("CRULLER_CACHE_MIB");
    unsetenv("CRULLER_DEBUG");
    build_cache_store(&request, CRULLER_PROGRAM_EXECUTABLE, &(struct cruller_result){0}, "", 0);

    char pattern[sizeof(folder) + sizeof("/*-entry-*")];
    snprintf(pattern, sizeof(pattern), "%s/*-entry-*", folder);
    ENSURE(glob(pattern, 0, NULL, &entries) == 0);
}

static void look_up(const uint8_t *data, size_t size, bool with_checksum)
{
    const char *path = entries.gl_pathv[0];
    XXH64_hash_t sum =
        XXH3_64bits_withSeed(data, size, strtoull(path + strlen(path) - 2 * sizeof(sum), NULL, 16));
    FILE *file = fopen(path, "r+b");
    struct cached_build found;

    ENSURE(file && fwrite(data, 1, size, file) == size &&
           fwrite(&sum, sizeof(sum), with_checksum, file) == with_checksum);
    ENSURE(fflush(file) == 0 && ftruncate(fileno(file), ftell(file)) == 0 && fclose(file) == 0);
    if (!build_cache_find(&request, CRULLER_PROGRAM_EXECUTABLE, &found)) {
        ENSURE(!with_checksum || size < 2 || data[0] || !memchr(data + 1, 0, size - 1));
        return;
    }

    const char *end = (const char *)found.entry + size - (with_checksum ? 0 : sizeof(sum));
    ENSURE(found.log + strlen(found.log) + 1 == found.binary &&
           (const char *)found.binary + found.binary_size == end);
    free(found.entry);
}

void fuzz(uint8_t *data, size_t size, struct arena *arena __attribute__((unused)),
          struct text *text __attribute__((unused)))
{
    char *start = get_current_dir_name();

    if (!entries.gl_pathc)
        make_entry();

    /* An entry names files that the cache then reads: they must stay within the folder. */
    for (size_t i = 0; i < size; i++)
        if (data[i] == '/' || data[i] == '.')
            data[i] = '_';
    ENSURE(start && chdir(folder) == 0);
    look_up(data, size, false);
    look_up(data, size, true);
    ENSURE(chdir(start) == 0);
    free(start);
}

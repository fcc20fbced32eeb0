/* An entry is one file, named for its key. Readers take no lock: a writer fills a draft and renames it, and a
 * checksum ties the bytes to the key. Writers share a lock and a count of the bytes in use. When that passes
 * the limit, the entries that were read longest ago go. */
#include "runtime/cache/store.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "runtime/base/installation.h"

/* The folder may be one that the user chose, so only files with this prefix are ever removed. */
#define ENTRY_PREFIX "cruller-entry-"

/* Holds about how many bytes the entries take, and serves as the writers' lock. */
#define USAGE_NAME "cruller-usage"
#define DRAFT_NAME ENTRY_PREFIX "draft"

enum { DEFAULT_LIMIT_MIB = 256, BLOCK_BYTES = 4096, NAME_BYTES = sizeof(ENTRY_PREFIX) + 32 };

struct store {
    char folder[PATH_MAX - NAME_BYTES - 1];
    uint64_t limit;
};

void store_key_start(XXH3_state_t *key)
{
    XXH3_128bits_reset(key);
    store_key_add(key, &installation.identity, sizeof(installation.identity));
}

void store_key_add(XXH3_state_t *key, const void *bytes, size_t size)
{
    XXH3_128bits_update(key, &size, sizeof(size));
    XXH3_128bits_update(key, bytes, size);
}

void store_key_add_text(XXH3_state_t *key, const char *text)
{
    store_key_add(key, text, text ? strlen(text) : 0);
}

static bool folder_from(struct store *store, const char *variable, const char *suffix)
{
    const char *base = secure_getenv(variable);

    return base && *base &&
           snprintf(store->folder, sizeof(store->folder), "%s%s", base, suffix) < (int)sizeof(store->folder);
}

static bool find_store(struct store *store)
{
    const char *mebibytes = secure_getenv("CRULLER_CACHE_MIB");

    store->limit =
        (mebibytes && *mebibytes ? MIN(strtoull(mebibytes, NULL, 10), UINT32_MAX) : DEFAULT_LIMIT_MIB) << 20;
    return store->limit &&
           (folder_from(store, "CRULLER_CACHE_DIR", "") || folder_from(store, "XDG_CACHE_HOME", "/cruller") ||
            folder_from(store, "HOME", "/.cache/cruller"));
}

static void name_entry(XXH128_hash_t key, char name[NAME_BYTES])
{
    snprintf(name, NAME_BYTES, ENTRY_PREFIX "%016" PRIx64 "%016" PRIx64, key.high64, key.low64);
}

void *read_regular_file(const char *path, size_t *size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    char *contents = NULL;

    if (fd < 0)
        return NULL;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        *size = status.st_size;
        contents = malloc(*size + 1);
    }
    if (contents && read(fd, contents, *size + 1) != status.st_size) {
        free(contents);
        contents = NULL;
    }
    close(fd);
    return contents;
}

/* A file is its entry and then this, which also ties it to its key. */
static XXH64_hash_t checksum(XXH128_hash_t key, const void *entry, size_t size)
{
    return XXH3_64bits_withSeed(entry, size, key.low64);
}

void *store_get(const XXH3_state_t *key, size_t *size)
{
    XXH128_hash_t digest = XXH3_128bits_digest(key);
    char name[NAME_BYTES], path[PATH_MAX];
    struct store store;
    XXH64_hash_t sum;

    if (!find_store(&store))
        return NULL;
    name_entry(digest, name);
    snprintf(path, sizeof(path), "%s/%s", store.folder, name);

    char *entry = read_regular_file(path, size);
    if (entry && *size >= sizeof(sum)) {
        *size -= sizeof(sum);
        sum = checksum(digest, entry, *size);
        if (memcmp(entry + *size, &sum, sizeof(sum)) == 0) {
            utimensat(AT_FDCWD, path, NULL, 0); /* The least recently used go first. */
            return entry;
        }
    }
    free(entry);
    return NULL;
}

struct listed_entry {
    const char *name;
    double used_at;
    uint64_t bytes;
};

static int is_entry(const struct dirent *file)
{
    return strncmp(file->d_name, ENTRY_PREFIX, strlen(ENTRY_PREFIX)) == 0;
}

static int compare_newest_first(const void *first, const void *second)
{
    double a = ((const struct listed_entry *)first)->used_at,
           b = ((const struct listed_entry *)second)->used_at;

    return (a < b) - (a > b);
}

/* Keeps the most recently used entries that fit, and returns what they take. */
static uint64_t trim(int folder, uint64_t room)
{
    struct dirent **files = NULL;
    int count = scandirat(folder, ".", &files, is_entry, NULL);
    struct listed_entry *entries = count > 0 ? calloc(count, sizeof(*entries)) : NULL;
    uint64_t seen = 0, kept = 0;

    for (int i = 0; entries && i < count; i++) {
        struct stat status = {0};

        fstatat(folder, files[i]->d_name, &status, AT_SYMLINK_NOFOLLOW);
        entries[i] =
            (struct listed_entry){files[i]->d_name, status.st_mtim.tv_sec + status.st_mtim.tv_nsec * 1e-9,
                                  align_up(status.st_size, BLOCK_BYTES)};
    }
    if (entries)
        qsort(entries, count, sizeof(*entries), compare_newest_first);
    for (int i = 0; entries && i < count; i++) {
        seen += entries[i].bytes;
        if (seen <= room)
            kept = seen;
        else
            unlinkat(folder, entries[i].name, 0);
    }
    for (int i = 0; i < count; i++)
        free(files[i]);
    free(files);
    free(entries);
    return kept;
}

/* Trimming frees a quarter more than it must, so that it is rare. */
static bool reserve(int folder, int usage_file, uint64_t limit, uint64_t bytes)
{
    uint64_t usage;

    if (bytes > limit / 2)
        return false;
    if (pread(usage_file, &usage, sizeof(usage), 0) != sizeof(usage) || usage > limit - bytes)
        usage = trim(folder, limit - limit / 4 - bytes);
    usage += bytes;
    return pwrite(usage_file, &usage, sizeof(usage), 0) == sizeof(usage);
}

static void write_entry(int folder, XXH128_hash_t key, const void *entry, size_t size)
{
    XXH64_hash_t sum = checksum(key, entry, size);
    const struct iovec parts[] = {{(void *)entry, size}, {&sum, sizeof(sum)}};
    int fd =
        openat(folder, DRAFT_NAME, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
    char name[NAME_BYTES];

    if (fd < 0)
        return;

    bool is_whole = writev(fd, parts, ARRAY_SIZE(parts)) == (ssize_t)(size + sizeof(sum));
    name_entry(key, name);
    if (close(fd) || !is_whole || renameat(folder, DRAFT_NAME, folder, name))
        unlinkat(folder, DRAFT_NAME, 0);
}

static int make_folder(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
    return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* Gives up after a while, since the holder may be a process that was stopped. */
static bool lock(int fd)
{
    enum { ATTEMPTS = 100, PAUSE_MICROSECONDS = 1000 };

    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            return true;
        usleep(PAUSE_MICROSECONDS);
    }
    return false;
}

void store_put(const XXH3_state_t *key, const void *entry, size_t size)
{
    struct store store;
    int folder = find_store(&store) ? make_folder(store.folder) : -1;

    if (folder < 0)
        return;

    int usage_file = openat(folder, USAGE_NAME, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
    if (usage_file >= 0) {
        if (lock(usage_file) &&
            reserve(folder, usage_file, store.limit, align_up(size + sizeof(XXH64_hash_t), BLOCK_BYTES)))
            write_entry(folder, XXH3_128bits_digest(key), entry, size);

        /* A child that another thread forked meanwhile would keep the lock past the close. */
        flock(usage_file, LOCK_UN);
        close(usage_file);
    }
    close(folder);
}

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "program/source_limit.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static struct bytes read_up_to(const char *path, size_t limit)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    struct stat status;

    if (!file || fstat(fileno(file), &status))
        fail("cannot read '%s': %s", path, strerror(errno));

    /* A pipe does not tell its size. */
    struct bytes bytes = {0};
    for (size_t capacity = MAX(MIN((size_t)status.st_size, limit) + 1, BUFSIZ);
         !feof(file) && bytes.size <= limit; capacity *= 2) {
        char *grown = arena_alloc(&cli_arena, capacity + 1);

        bytes.data = bytes.size ? memcpy(grown, bytes.data, bytes.size) : grown;
        bytes.size += fread(grown + bytes.size, 1, capacity - bytes.size, file);
        if (ferror(file))
            fail("cannot read '%s': %s", path, strerror(errno));
    }
    if (file != stdin)
        fclose(file);
    return bytes;
}

struct bytes read_file(const char *path)
{
    return read_up_to(path, SIZE_MAX);
}

struct bytes read_source_file(const char *path)
{
    return read_up_to(path, MAX_SOURCE_BYTES);
}

const char *read_text_file(const char *path)
{
    struct bytes contents = read_file(path);
    const char *text = contents.data;

    if (strlen(text) != contents.size)
        fail("'%s' is not UTF-8 text", path);
    return strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? text + strlen(BYTE_ORDER_MARK)
                                                                        : text;
}

/* A command should not run only to find that its report has nowhere to go. */
const char *writable_path(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *place = access(path, F_OK) == 0 ? path
                        : slash                 ? arena_strndup(&cli_arena, path, slash + 1 - path)
                                                : ".";

    if (strcmp(path, "-") != 0 && access(place, W_OK))
        fail("cannot write '%s': %s", path, strerror(errno));
    return path;
}

static bool write_and_close(FILE *file, struct bytes bytes)
{
    if (!file)
        return false;

    bool written = fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
    return fclose(file) == 0 && written;
}

static bool replace_file(const char *path, mode_t mode, struct bytes bytes)
{
    char *temporary = arena_printf(&cli_arena, "%s/.cruller-XXXXXX", dirname(arena_strdup(&cli_arena, path)));
    int fd = mkstemp(temporary);

    if (fd < 0)
        return false;
    if (fchmod(fd, mode) == 0 && write_and_close(fdopen(fd, "wb"), bytes) && rename(temporary, path) == 0)
        return true;

    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

static bool write_path(const char *path, struct bytes bytes)
{
    char target[PATH_MAX];
    struct stat status;

    if (stat(path, &status)) {
        mode_t mask = umask(0);

        umask(mask);
        return replace_file(path, DEFFILEMODE & ~mask, bytes);
    }
    if (!S_ISREG(status.st_mode))
        return write_and_close(fopen(path, "wb"), bytes);
    return access(path, W_OK) == 0 && realpath(path, target) &&
           replace_file(target, status.st_mode & ACCESSPERMS, bytes);
}

void write_file(const char *path, struct bytes bytes)
{
    if (strcmp(path, "-") == 0)
        fwrite(bytes.data, 1, bytes.size, stdout);
    else if (!write_path(path, bytes))
        fail("cannot write '%s': %s", path, strerror(errno));
}

bool is_same_file(const char *path, const char *other)
{
    struct stat first, second;

    return stat(path, &first) == 0 && stat(other, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');

    return dot && strcasecmp(dot, extension) == 0;
}

char *installed_path(const char *path_in_prefix)
{
    char path[PATH_MAX];

    if (!realpath("/proc/self/exe", path))
        fail("cannot find the cruller executable: %s", strerror(errno));

    char *wanted = arena_printf(&cli_arena, "%s/%s/%s", dirname(path), path_to_prefix, path_in_prefix);
    if (!realpath(wanted, path))
        fail("cannot find '%s', a part of Cruller: %s", wanted, strerror(errno));
    return arena_strdup(&cli_arena, path);
}

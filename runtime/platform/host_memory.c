#include "runtime/platform/host_memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/util.h"

/* Versions 2 and 1 of control groups. A line of /proc/self/cgroup is a number, `controllers` and the group.
 */
static const struct hierarchy {
    const char *controllers, *mount, *limit_file;
} hierarchies[] = {
    {"::", "/sys/fs/cgroup", "memory.max"},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"},
};

/* A group without a limit has no such file, or a word in it. */
static uint64_t read_limit(const char *path)
{
    FILE *file = fopen(path, "re");
    char text[32];
    uint64_t limit = 0;

    if (!file)
        return UINT64_MAX;
    if (fgets(text, sizeof(text), file))
        limit = strtoull(text, NULL, 10);
    fclose(file);
    return limit ? limit : UINT64_MAX;
}

/* Going up to the mount point also serves a container, which has its own group mounted there. */
static uint64_t least_limit(const char *root, const struct hierarchy *hierarchy, char *group)
{
    uint64_t least = UINT64_MAX;

    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        char path[PATH_MAX];

        *end = '\0';
        snprintf(path, sizeof(path), "%s%s%s/%s", root, hierarchy->mount, group, hierarchy->limit_file);

        uint64_t limit = read_limit(path);
        least = MIN(least, limit);
    }
    return least;
}

uint64_t host_memory_bytes(const char *root)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    char path[PATH_MAX], line[PATH_MAX];

    snprintf(path, sizeof(path), "%s/proc/self/cgroup", root);

    FILE *groups = fopen(path, "re");
    if (!groups)
        return bytes;
    while (fgets(line, sizeof(line), groups)) {
        char *controllers = line + strcspn(line, ":");

        for (const struct hierarchy *each = hierarchies; each < hierarchies + ARRAY_SIZE(hierarchies);
             each++) {
            size_t length = strlen(each->controllers);

            if (strncmp(controllers, each->controllers, length) == 0) {
                uint64_t limit = least_limit(root, each, controllers + length);

                bytes = MIN(bytes, limit);
            }
        }
    }
    fclose(groups);
    return bytes;
}

#include "runtime/program/record.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "runtime/batch/launch.h"
#include "runtime/program/module.h"

static int folder = -1, log_file = -1;

static void open_log(void)
{
    const char *path = secure_getenv(RECORD_VARIABLE);

    if (path)
        folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        log_file =
            openat(folder, RECORD_LOG_NAME, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

bool is_recording(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, open_log);
    return log_file >= 0;
}

/* It is never freed, so that its addresses are not used again. */
static void keep_and_save(struct module *module, uint64_t hash)
{
    static _Atomic(struct module *) kept;
    char name[32];

    module->recorded_before = atomic_exchange(&kept, object_hold(module));
    snprintf(name, sizeof(name), "%" PRIu64 ".bin", hash);

    int file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    if (write(file, module->binary, module->binary_size) != (ssize_t)module->binary_size)
        unlinkat(folder, name, 0);
    close(file);
}

void record_code(const struct variant *variant)
{
    struct module *module = variant->home;

    if (!is_recording())
        return;

    uint64_t hash = XXH3_64bits(module->binary, module->binary_size);
    if (!atomic_exchange(&module->is_recorded, true))
        keep_and_save(module, hash);
    dprintf(log_file, "code %d %" PRIu64 " %" PRIu64 " %u %u\n", getpid(),
            location_address(variant->location), hash, variant->kernel, variant->number);
}

void record_launch(const struct launch *launch, uint64_t start, uint64_t end)
{
    const uint32_t *global = launch->range.global, *local = launch->range.local;

    if (is_recording())
        dprintf(log_file, "launch %d %" PRIu64 " %" PRIu64 " %" PRIu64 " %u %u %u %u %u %u %u %d\n", getpid(),
                location_address(launch->code), start, end, global[0], global[1], global[2], local[0],
                local[1], local[2], launch->box_count, launch->overlaps);
}

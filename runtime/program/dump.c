#include "runtime/program/dump.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

static const char *dump_folder(void)
{
    const char *folder = secure_getenv("CRULLER_DUMP_DIR");

    return folder && *folder ? folder : NULL;
}

bool is_dumping(void)
{
    return dump_folder();
}

static const char *extension_of(enum program_origin origin)
{
    switch (origin) {
    case PROGRAM_FROM_SPIRV:
        return "spv";
    case PROGRAM_FROM_BITCODE:
        return "bc";
    default:
        return "cl";
    }
}

struct build_name name_build(const struct _cl_program *program, const char *options)
{
    uint64_t hash = XXH3_64bits_withSeed(text_string(&program->source), program->source.length,
                                         XXH3_64bits(options, strlen(options)));
    struct build_name name;

    snprintf(name.stem, sizeof(name.stem), "program-%016" PRIx64, hash);
    snprintf(name.file, sizeof(name.file), "%s.%s", name.stem, extension_of(program->origin));
    return name;
}

static void save(const char *folder, const char *name, const char *suffix, const void *bytes, size_t size)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "%s/%s%s", folder, name, suffix);

    FILE *file = fopen(path, "we");
    bool is_written = file && fwrite(bytes, 1, size, file) == size;
    if ((file && fclose(file)) || !is_written)
        fprintf(stderr, "cruller: cannot write '%s': %m\n", path);
}

void dump_build(const struct _cl_program *program, const char *options, const struct build_name *name)
{
    const char *folder = dump_folder();

    if (!folder)
        return;
    mkdir(folder, ACCESSPERMS);
    save(folder, name->file, "", text_string(&program->source), program->source.length);
    save(folder, name->stem, ".options", options, strlen(options));
}

/* Runs the validator over files of raw instructions, whoever compiled them.
 * Usage: validate_code DEVICE [--precautions | --forms] FILE...
 * With --precautions it adds the rules that only Cruller's code is held to. With --forms it lists their forms
 * instead. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hw/device.h"
#include "hw/isa.h"

static const struct gen_device *device;

static bool list_forms(const uint8_t *code, size_t size)
{
    struct text forms = {0};
    struct gen_inst inst;
    size_t at = 0;

    for (size_t length; at < size && (length = gen_decode(device, code + at, size - at, &inst)); at += length)
        if (!inst.desc_in_a0)
            gen_list_forms(&inst, inst.desc, &forms);
    fputs(text_string(&forms), stdout);
    text_free(&forms);
    return at == size;
}

static bool validate_code(const char *path, const uint8_t *code, size_t size, bool is_strict)
{
    bool valid = true;

    for (size_t at = 0, length; at < size; at += length) {
        struct gen_inst inst;

        length = gen_decode(device, code + at, size - at, &inst);
        if (!length) {
            printf("%s: the bytes at offset %zu are not an instruction\n", path, at);
            return false;
        }

        const char *rule = gen_validate(device, &inst);
        if (!rule && is_strict)
            rule = gen_validate_precautions(device, &inst);
        if (rule) {
            struct text text = {0};

            gen_print(device, &inst, at, &text);
            printf("%s: %s:\n%s\n", path, rule, text_string(&text));
            text_free(&text);
            valid = false;
        }
    }

    size_t end;
    const char *rule = is_strict ? gen_validate_code(device, code, size, &end) : NULL;
    if (rule)
        printf("%s: %s, at offset %zu\n", path, rule, end);
    return valid && !rule;
}

static bool validate_file(const char *path, const char *option)
{
    int fd = open(path, O_RDONLY);
    struct stat status;

    if (fd < 0 || fstat(fd, &status) != 0)
        err(EXIT_FAILURE, "%s", path);

    void *code = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (code == MAP_FAILED)
        err(EXIT_FAILURE, "%s", path);

    bool valid = strcmp(option, "--forms") == 0
                     ? list_forms(code, status.st_size)
                     : validate_code(path, code, status.st_size, strcmp(option, "--precautions") == 0);
    munmap(code, status.st_size);
    close(fd);
    return valid;
}

int main(int argc, char **argv)
{
    bool valid = true, has_option = argc > 2 && argv[2][0] == '-';

    device = argc > 1 ? gen_device_by_name(argv[1]) : NULL;
    if (!device)
        errx(EXIT_FAILURE, "the first argument must name a chip");
    for (int i = 2 + has_option; i < argc; i++)
        valid &= validate_file(argv[i], has_option ? argv[2] : "");
    return valid ? EXIT_SUCCESS : EXIT_FAILURE;
}

#include "program/elf_layout.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

XXH64_hash_t file_checksum(const void *file, size_t size)
{
    return XXH64((const char *)file + NOTE_END, size - NOTE_END, XXH64(file, CHECKSUM_OFFSET, 0));
}

void name_code(uint32_t number, char prefix[PREFIX_BYTES])
{
    if (number)
        snprintf(prefix, PREFIX_BYTES, ".variant%u.", number);
    else
        strcpy(prefix, CODE_PREFIX);
}

static void set_elf_version(void)
{
    elf_version(EV_CURRENT);
}

void start_libelf(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, set_elf_version);
}

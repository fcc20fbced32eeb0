/* Program binaries. The checksum is made right, or nothing behind it would be reached. */
#include <elf.h>
#include <stdlib.h>
#include <xxhash.h>

#include "program/binary.h"
#include "utests/fuzz/target.h"

enum {
    CHECKSUM_OFFSET = sizeof(Elf64_Ehdr) + sizeof(Elf64_Nhdr) + sizeof("Cruller"),
    CHECKSUM_END = CHECKSUM_OFFSET + sizeof(XXH64_hash_t),
};

static void seal(uint8_t *data, size_t size)
{
    XXH64_hash_t sum = XXH64(data + CHECKSUM_END, size - CHECKSUM_END, XXH64(data, CHECKSUM_OFFSET, 0));

    memcpy(data + CHECKSUM_OFFSET, &sum, sizeof(sum));
}

void fuzz(uint8_t *data, size_t size, struct arena *arena, struct text *text)
{
    struct cruller_program program, again;

    if (size >= CHECKSUM_END)
        seal(data, size);
    if (!program_read(data, size, arena, &program, text)) {
        ENSURE(text->length && !strstr(text->data, "its checksum is wrong"));
        return;
    }

    /* Writing follows every pointer of the description. */
    size_t first_size, second_size;
    void *first = program_write(&program, &first_size);
    ENSURE(first && program_read(first, first_size, arena, &again, text));

    void *second = program_write(&again, &second_size);
    ENSURE(second && first_size == second_size && memcmp(first, second, first_size) == 0);
    free(first);
    free(second);
}

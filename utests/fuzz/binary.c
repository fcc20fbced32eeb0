/* Program binaries. The checksum is made right, or nothing behind it would be reached. */
#include <stdlib.h>

#include "program/binary.h"
#include "program/elf_layout.h"
#include "utests/fuzz/target.h"

static void seal(uint8_t *data, size_t size)
{
    XXH64_hash_t sum = file_checksum(data, size);

    memcpy(data + CHECKSUM_OFFSET, &sum, sizeof(sum));
}

void fuzz(uint8_t *data, size_t size, struct arena *arena, struct text *text)
{
    struct cruller_program program, again;

    if (size >= NOTE_END)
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

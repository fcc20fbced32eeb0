/* printf: the program's data up to a byte 0xff, and then what a kernel left in the buffer. */
#include "program/printf_format.h"
#include "utests/fuzz/target.h"

/* As a record, all of the buffer prints the format at the start of the data. */
static size_t put_in_record(uint8_t *buffer, const uint8_t *arguments, size_t size)
{
    const struct {
        uint32_t used, record_size;
        struct printf_tag tag;
        uint32_t address[2];
    } head = {1, sizeof(head) - PRINTF_HEADER_BYTES + size, {.element_bytes = 8, .element_count = 1}, {0}};

    memcpy(buffer, &head, sizeof(head));
    memcpy(buffer + sizeof(head), arguments, size);
    return sizeof(head) + size;
}

void fuzz(uint8_t *data, size_t size, struct arena *arena, struct text *text)
{
    static uint8_t buffer[PRINTF_BUFFER_BYTES];
    const uint8_t *mark = memchr(data, 0xff, size), *rest = mark ? mark + 1 : data + size;
    struct cruller_program program = {.data = data, .data_size = mark ? (size_t)(mark - data) : size};
    size_t rest_size = MIN(data + size - rest, PRINTF_MAX_RECORD_BYTES);
    const char *format = arena_strndup(arena, (const char *)data, program.data_size);

    ENSURE(printf_argument_count(format) <= strlen(format) / 2);
    memcpy(buffer, rest, rest_size);
    printf_render(buffer, &program, 0, text);

    size_t used = put_in_record(buffer, rest, rest_size);
    printf_render(buffer, &program, 0, text);
    memset(buffer, 0, used);
    ENSURE(!text->truncated);
}

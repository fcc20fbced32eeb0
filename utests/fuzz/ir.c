/* Gen IR as text. What is accepted must print as text that is accepted too. */
#include "ir/ir.h"
#include "utests/fuzz/target.h"

void fuzz(uint8_t *data, size_t size, struct arena *arena, struct text *text)
{
    const struct ir_function *function =
        ir_parse(arena, arena_strndup(arena, (const char *)data, size), text);

    ENSURE(function || text->length);
    if (!function)
        return;
    ir_print(function, text);
    ENSURE(ir_parse(arena, arena_strdup(arena, text->data), text));
}

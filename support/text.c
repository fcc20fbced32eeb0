#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(struct text *text, size_t length)
{
    size_t needed = text->length + length + 1;

    if (!text->truncated && needed > text->capacity) {
        char *data = realloc(text->data, needed * 2);

        if (data) {
            text->data = data;
            text->capacity = needed * 2;
        }
        text->truncated = !data;
    }
    return !text->truncated;
}

void text_append(struct text *text, const void *data, size_t length)
{
    if (!length || !reserve(text, length))
        return;
    memcpy(text->data + text->length, data, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_vprintf(struct text *text, const char *format, va_list args)
{
    size_t room = text->data && !text->truncated ? text->capacity - text->length : 0;
    va_list first_try;

    va_copy(first_try, args);
    int length = vsnprintf(room ? text->data + text->length : NULL, room, format, first_try);
    va_end(first_try);
    if (length >= 0 && (size_t)length < room)
        text->length += length;
    else if (length > 0 && reserve(text, length))
        text->length += vsnprintf(text->data + text->length, (size_t)length + 1, format, args);
    else if (room)
        text->data[text->length] = '\0';
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    text_vprintf(text, format, args);
    va_end(args);
}

const char *text_string(const struct text *text)
{
    return text->data ? text->data : "";
}

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}

bool log_error(struct text *log, const char *format, ...)
{
    va_list args;

    text_printf(log, "error: ");
    va_start(args, format);
    text_vprintf(log, format, args);
    va_end(args);
    text_printf(log, "\n");
    return false;
}

line_list split_lines(struct arena *arena, const char *text)
{
    line_list lines = {0};

    while (*text) {
        vec_push(arena, &lines, text);
        text += strcspn(text, "\r\n");
        text += strncmp(text, "\r\n", 2) == 0 ? 2 : *text != 0;
    }
    return lines;
}

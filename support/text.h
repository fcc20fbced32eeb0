/* Growing text on the heap: logs and listings. Zero-initialise. */
#pragma once

#include <stdarg.h>

#include "support/vec.h"

/* When memory runs out, `truncated` is set and later additions are dropped. */
struct text {
    char *data;
    size_t length, capacity;
    bool truncated;
};

void text_append(struct text *text, const void *data, size_t length);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(struct text *text, const char *format, va_list args) __attribute__((format(printf, 2, 0)));
const char *text_string(const struct text *text); /* Never NULL. */
void text_free(struct text *text);

/* Adds the line "error: ..." and returns false, for `return log_error(...)`. */
bool log_error(struct text *log, const char *format, ...) PRINTF_LIKE(2);

typedef VEC(const char *) line_list;
line_list split_lines(struct arena *arena, const char *text); /* Where each starts. */

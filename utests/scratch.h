/* A folder for a test to work in, and commands that run there. */
#pragma once

#include <string.h>

#include "support/util.h"
#include "utests/test.h"

/* Makes a folder with a space in its name, goes there, and removes it when the process ends. */
void enter_scratch_folder(void);

void write_text_file(const char *path, const char *text);

struct outcome {
    int status;
    const char *out, *err; /* Valid until the next command. */
};

/* Runs a line of the shell in the scratch folder. */
struct outcome shell(const char *format, ...) PRINTF_LIKE(1);

#define ck_assert_contains(text, part) ck_assert_msg(strstr(text, part), "no '%s' in:\n%.2000s", part, text)

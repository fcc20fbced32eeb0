#include "selftest/harness/report.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "selftest/harness/cases.h"

static const char *report_path;
static FILE *file;

void open_report(const char *path)
{
    report_path = path;
    file = fopen(path, "we");
    if (!file)
        host.fail("cannot write '%s': %s", path, strerror(errno));
}

void report(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    printf("%s%s", isatty(STDOUT_FILENO) ? "\033[K" : "", text_string(&text));
    fflush(stdout);
    if (fputs(text_string(&text), file) == EOF || fflush(file))
        host.fail("cannot write '%s': %s", report_path, strerror(errno));
    fdatasync(fileno(file));
    text_free(&text);
}

static bool starts_private_path(const char *message, const char *at)
{
    bool starts_word = at == message || strchr(" \t\n'\"(<[=:", at[-1]);

    return *at == '/' && starts_word && !strchr(" *", at[1]) && strncmp(at, "/sys/", 5) != 0 &&
           strncmp(at, "/dev/", 5) != 0;
}

/* A path may hold spaces, so it is taken to reach a quote, a colon or the end of its line. */
const char *impersonal(const char *message)
{
    struct text text = {0};

    for (const char *at = message; *at;) {
        if (starts_private_path(message, at)) {
            text_printf(&text, "PATH");
            at += strcspn(at, "'\":\n");
        } else {
            text_append(&text, iscntrl((unsigned char)*at) ? " " : at, 1);
            at++;
        }
    }

    const char *result = arena_strdup(host.arena, text_string(&text));
    text_free(&text);
    return result;
}

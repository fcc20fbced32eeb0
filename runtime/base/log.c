#include "runtime/base/log.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/base/statuses.h"

static int log_file = -1;
static _Thread_local struct text *thread_causes;

static void open_log(void)
{
    const char *path = secure_getenv("CRULLER_LOG");

    if (!path || !*path)
        return;
    log_file = strcmp(path, "stderr") == 0
                   ? STDERR_FILENO
                   : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, DEFFILEMODE);
    if (log_file < 0)
        fprintf(stderr, "cruller: cannot open the log '%s': %m\n", path);
}

bool is_logging(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, open_log);
    return log_file >= 0;
}

void log_vprintf(const char *format, va_list args)
{
    struct text entry = {0};

    if (!is_logging())
        return;
    text_printf(&entry, "cruller[%d]: ", getpid());
    text_vprintf(&entry, format, args);
    if (entry.length && text_string(&entry)[entry.length - 1] != '\n')
        text_printf(&entry, "\n");

    /* One write keeps the entries of threads and processes apart, and survives a crash. */
    ssize_t written = write(log_file, text_string(&entry), entry.length);
    (void)written;
    text_free(&entry);
}

void log_printf(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    log_vprintf(format, args);
    va_end(args);
}

void note_cause(const char *format, va_list args)
{
    if (!thread_causes)
        return;
    if (thread_causes->length)
        text_printf(thread_causes, "; ");
    text_vprintf(thread_causes, format, args);
}

cl_int failure(cl_int status, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    note_cause(format, args);
    va_end(args);
    return status;
}

struct text *collect_causes(struct text *causes)
{
    struct text *earlier = thread_causes;

    thread_causes = causes;
    return earlier;
}

void log_failed_call(const char *function, cl_int status, const char *cause)
{
    const struct status_words *words = describe_status(status);

    log_printf("%s: %s (%d): %s", function, words->name, status, *cause ? cause : words->meaning);
}

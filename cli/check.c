/* `cruller sim --check`. The command may start others, hide their output and ignore how they end, so their
 * simulators send what they find here. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"
#include "hw/checks.h"

enum { LINES_OF_A_KEY = 2 };

struct tally {
    FILE *records;
    void *seen;
    unsigned faults, launches;
};

static int compare_text(const void *left, const void *right)
{
    return strcmp(left, right);
}

static bool is_new(struct tally *tally, const char *record)
{
    const char *end = record;

    for (unsigned i = 0; i < LINES_OF_A_KEY && *end; i++)
        end = strchrnul(end + 1, '\n');

    char *key = strndup(record, end - record),
         **found = key ? tsearch(key, &tally->seen, compare_text) : NULL;
    if (!found)
        fail("out of memory");
    if (*found == key)
        return true;
    free(key);
    return false;
}

static void print_lines(const char *text)
{
    line_list lines = split_lines(&cli_arena, text);
    struct text out = {0};

    vec_foreach (line, &lines) {
        size_t length = strcspn(*line, "\r\n");

        if (strspn(*line, " ") < length) {
            append_printable(&out, *line, length);
            text_printf(&out, "\n");
        }
    }
    fputs(text_string(&out), stderr);
    text_free(&out);
}

/* An empty record is the last. */
static void *read_records(void *data)
{
    struct tally *tally = data;
    char *record = NULL;

    for (size_t size = 0; getdelim(&record, &size, 0, tally->records) > 1;) {
        if (*record == CHECK_RECORD_CHECKED) {
            tally->launches++;
        } else if (*record == CHECK_RECORD_FAULT && is_new(tally, record)) {
            tally->faults++;
            print_lines(record + 1);
        } else if (*record == CHECK_RECORD_UNCHECKED && is_new(tally, record)) {
            print_lines(arena_printf(
                &cli_arena, "cruller: warning: kernel '%s' is not checked, since it comes from a binary",
                record + 1));
        }
    }
    free(record);
    return NULL;
}

int run_checked(const struct gen_device *device, char **argv)
{
    struct tally tally = {0};
    pthread_t reader;
    int ends[2];

    tally.records = pipe2(ends, O_CLOEXEC) ? NULL : fdopen(ends[0], "r");
    if (!tally.records)
        fail("cannot make a pipe: %s", strerror(errno));

    /* A path outlasts the closing of inherited files, as by Python's subprocess. */
    setenv(CHECK_VARIABLE, arena_printf(&cli_arena, "/proc/%d/fd/%d", getpid(), ends[1]), true);

    pid_t child = start_child();
    if (!child)
        exec_on_simulator(device, NULL, argv);
    if (pthread_create(&reader, NULL, read_records, &tally))
        fail("cannot start a thread");

    int status = wait_for_child(child);
    if (write(ends[1], "", 1) < 0 || pthread_join(reader, NULL))
        fail("cannot collect the faults");
    fclose(tally.records);
    tdestroy(tally.seen, free);
    if (tally.launches)
        fprintf(stderr, "cruller: %u fault%s in %u launch%s\n", tally.faults, tally.faults == 1 ? "" : "s",
                tally.launches, tally.launches == 1 ? "" : "es");
    else
        fprintf(stderr, "cruller: warning: no kernel was checked\n");
    return status ? status : tally.faults != 0;
}

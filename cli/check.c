/* `cruller sim --check`. The command may start others, hide their output and ignore how they end, so their
 * simulators send what they find here. */
#include <cJSON.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/fault_filter.h"

enum { LINES_OF_A_KEY = 2 };

struct tally {
    FILE *records;
    void *seen;
    const struct fault_filter *filter;
    VEC(struct fault) faults;
    struct words unchecked_kernels;
    unsigned launches, suppressed;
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

static void take_fault(struct tally *tally, const char *text)
{
    struct fault fault = {.kind = *text - '0'};
    char *rest = arena_strdup(&cli_arena, *text ? text + 1 : "");

    fault.kernel = strsep(&rest, CHECK_FIELD_END);
    fault.place = strsep(&rest, CHECK_FIELD_END);
    fault.report = rest;
    if (fault.kind >= FAULT_KIND_COUNT || !fault.report)
        fail("the command runs on the simulator of another version of Cruller");
    if (!filter_takes_fault(tally->filter, &fault)) {
        tally->suppressed++;
        return;
    }
    vec_push(&cli_arena, &tally->faults, fault);
    print_lines(fault.report);
}

static void take_unchecked_kernel(struct tally *tally, const char *kernel)
{
    if (!filter_takes_kernel(tally->filter, kernel))
        return;
    vec_push(&cli_arena, &tally->unchecked_kernels.list, arena_strdup(&cli_arena, kernel));
    print_lines(arena_printf(
        &cli_arena, "cruller: warning: kernel '%s' is not checked, since it comes from a binary", kernel));
}

/* An empty record is the last. */
static void *read_records(void *data)
{
    struct tally *tally = data;
    char *record = NULL;

    for (size_t size = 0; getdelim(&record, &size, 0, tally->records) > 1;) {
        if (*record == CHECK_RECORD_CHECKED)
            tally->launches += filter_takes_kernel(tally->filter, record + 1);
        else if (*record == CHECK_RECORD_FAULT && is_new(tally, record))
            take_fault(tally, record + 1);
        else if (*record == CHECK_RECORD_UNCHECKED && is_new(tally, record))
            take_unchecked_kernel(tally, record + 1);
    }
    free(record);
    return NULL;
}

static cJSON *fault_as_json(const struct fault *fault)
{
    const char *colon = strrchr(fault->place, ':') ?: strchr(fault->place, '\0');
    cJSON *object = cJSON_CreateObject();

    cJSON_AddStringToObject(object, "kind", fault_kind_names[fault->kind]);
    cJSON_AddStringToObject(object, "kernel", fault->kernel);
    cJSON_AddStringToObject(object, "file", arena_strndup(&cli_arena, fault->place, colon - fault->place));
    cJSON_AddNumberToObject(object, "line", *colon ? strtod(colon + 1, NULL) : 0);
    cJSON_AddStringToObject(object, "report", fault->report);
    return object;
}

static void write_json(const struct tally *tally, const char *path)
{
    cJSON *all = cJSON_CreateObject();
    cJSON *faults = cJSON_AddArrayToObject(all, "faults"),
          *unchecked = cJSON_AddArrayToObject(all, "unchecked");

    vec_foreach (fault, &tally->faults)
        cJSON_AddItemToArray(faults, fault_as_json(fault));
    vec_foreach (kernel, &tally->unchecked_kernels.list)
        cJSON_AddItemToArray(unchecked, cJSON_CreateString(*kernel));
    cJSON_AddNumberToObject(all, "launches", tally->launches);
    cJSON_AddNumberToObject(all, "suppressed", tally->suppressed);

    char *json = cJSON_Print(all);
    if (!json)
        fail("out of memory");
    write_file(path, (struct bytes){arena_printf(&cli_arena, "%s\n", json), strlen(json) + 1});
    cJSON_free(json);
    cJSON_Delete(all);
}

static void print_summary(const struct tally *tally)
{
    unsigned faults = tally->faults.count;

    if (!tally->launches) {
        fprintf(stderr, "cruller: warning: no kernel was checked\n");
        return;
    }
    fprintf(stderr, "cruller: %u fault%s in %u launch%s", faults, faults == 1 ? "" : "s", tally->launches,
            tally->launches == 1 ? "" : "es");
    if (tally->suppressed)
        fprintf(stderr, ", and %u suppressed", tally->suppressed);
    fprintf(stderr, "\n");
}

int run_checked(const struct gen_device *device, const struct fault_filter *filter, const char *json_path,
                char **argv)
{
    struct tally tally = {.filter = filter};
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
    print_summary(&tally);
    if (json_path)
        write_json(&tally, json_path);
    return status ? status : tally.faults.count != 0;
}

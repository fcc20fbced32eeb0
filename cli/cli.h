/* What the commands share. A command that cannot go on says why and ends the process. */
#pragma once

#include <cruller/compiler.h>
#include <cruller/program.h>
#include <getopt.h>
#include <stdio.h>
#include <sys/types.h>

#include "hw/device.h"
#include "support/text.h"
#include "support/vec.h"

enum { EXIT_USAGE = 2 };

struct command {
    const char *name, *summary, *help;
    int (*run)(int argc, char **argv); /* argv[0] is the command's name. */
};

extern const struct command compile_command, disasm_command, sim_command;

/* Each executable defines it: the installation prefix, seen from the executable's folder. */
extern const char path_to_prefix[];

/* Lasts as long as the process. */
extern struct arena cli_arena;

int cli_run(const struct command *command, int argc, char **argv);
char **gpu_command_line(int argc, char **argv); /* Runs the command in cruller-gpu. */

void fail(const char *format, ...) PRINTF_LIKE(1) __attribute__((noreturn));
void fail_usage(const char *format, ...) PRINTF_LIKE(1) __attribute__((noreturn));
_Noreturn void fail_with_log(const char *path, const struct text *log);

struct words {
    VEC(char *) list;
};

struct option_parser {
    int argc;
    char **argv;
    const char *letters;         /* As getopt takes them. */
    const struct option *names;  /* --help and -h need no entry. */
    struct words *build_options; /* Takes the other words that start with one dash. May be NULL. */
    bool stop_at_operand;
    struct words operands;
};

/* Returns the next option, with `optarg` set, or 0 at the end. */
int next_option(struct option_parser *parser);
bool is_help_option(const char *word);
const struct gen_device *parse_device(const char *name);

struct bytes {
    void *data;
    size_t size;
};

/* The path "-" is standard input or output. What is read has a terminator after it. */
struct bytes read_file(const char *path);
struct bytes read_source_file(const char *path);       /* Stops once it is too long to compile. */
const char *read_text_file(const char *path);          /* Without a byte-order mark. */
const char *writable_path(const char *path);           /* Gives it back, or fails. */
void write_file(const char *path, struct bytes bytes); /* All of it, or the file stays as it was. */
bool is_same_file(const char *path, const char *other);
bool has_extension(const char *path, const char *extension);
char *installed_path(const char *path_in_prefix);

struct source {
    const char *path;
    struct bytes contents;
    const struct gen_device *device;
    struct words options;
    bool timed;
    const char *print_after;
};

/* The result lasts as long as the process. */
const struct cruller_result *compile_source(const struct source *source, enum cruller_emit emit);
struct bytes output_of(const struct cruller_result *result);
struct bytes binary_of_source(const struct source *source); /* The source may be a binary already. */
struct cruller_program parse_binary(const char *path, struct bytes binary);

/* A NULL `name` means the only kernel. */
struct cruller_kernel *find_kernel(const struct cruller_program *program, const char *name);

/* With spaces for control characters, which could end a comment or steer a terminal. */
void append_printable(struct text *out, const char *text, size_t length);

struct bytes list_program(const struct cruller_program *program);

enum statistics { STATISTICS_NONE, STATISTICS_TABLE, STATISTICS_JSON };

enum statistics parse_statistics(const char *form); /* May be NULL. */
void print_statistics(const struct cruller_program *program, enum statistics form, FILE *out);

void print_times(const struct cruller_result *result);
void write_dependencies(const char *path, const char *target, const char *source,
                        const struct cruller_result *result);

/* As fork does. Until the child has ended, an interrupt ends only the child, so that there still is a report.
 */
pid_t start_child(void);
int wait_for_child(pid_t child); /* Gives its status as a shell would. */
_Noreturn void exec_command(char **argv);

struct fault_filter;

/* `json_path` may be NULL. */
int run_checked(const struct gen_device *device, const struct fault_filter *filter, const char *json_path,
                char **argv);

/* Replaces this process. A NULL `icd` means our own driver. */
_Noreturn void exec_on_simulator(const struct gen_device *device, const char *icd, char **argv);
bool is_on_simulator(void);
char *own_driver_path(void);
void select_own_driver(void);

/* The file that an enclosing `sim --icd` named, unless that is our own driver. */
const char *named_driver(void);

/* Errors and options. */
#include "cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

struct arena cli_arena;
static const struct command *current_command;

__attribute__((format(printf, 1, 0))) static void report(const char *format, va_list args)
{
    fflush(stdout);
    fputs("cruller: error: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
}

void fail(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    report(format, args);
    va_end(args);
    exit(EXIT_FAILURE);
}

void fail_usage(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    report(format, args);
    va_end(args);
    if (current_command)
        fprintf(stderr, "Try 'cruller %s --help'.\n", current_command->name);
    else
        fputs("Try 'cruller --help'.\n", stderr);
    exit(EXIT_USAGE);
}

void fail_with_log(const char *path, const struct text *log)
{
    fprintf(stderr, "%s: %s", path, text_string(log));
    exit(EXIT_FAILURE);
}

int cli_run(const struct command *command, int argc, char **argv)
{
    static jmp_buf out_of_memory;

    if (setjmp(out_of_memory))
        fail("out of memory");
    cli_arena.out_of_memory = &out_of_memory;
    current_command = command;

    int status = command->run(argc, argv);
    if (fflush(stdout) || ferror(stdout))
        fail("cannot write to standard output: %s", strerror(errno));
    return status;
}

char **gpu_command_line(int argc, char **argv)
{
    char **words = arena_array(&cli_arena, char *, argc + 2);

    words[0] = installed_path(CRULLER_LIBDIR "/cruller/cruller-gpu");
    memcpy(words + 1, argv, argc * sizeof(*argv));
    return words;
}

bool is_help_option(const char *word)
{
    return strcmp(word, "-h") == 0 || strcmp(word, "--help") == 0;
}

static bool is_operand(const char *word)
{
    return word[0] != '-' || !word[1] || word[1] == '.' || isdigit((unsigned char)word[1]) ||
           strcmp(word, "-inf") == 0;
}

static void take_word(struct option_parser *parser, struct words *words)
{
    vec_push(&cli_arena, &words->list, parser->argv[optind++]);
}

static bool takes_next_word(const char *build_option)
{
    static const char *const options[] = {"-D", "-I",      "-U",        "-s",
                                          "-x", "-triple", "-igc_opts", "-Xfinalizer"};

    for (size_t i = 0; i < ARRAY_SIZE(options); i++)
        if (strcmp(build_option, options[i]) == 0)
            return true;
    return false;
}

/* Takes the next word if it is no option of the command's own. */
static bool take_foreign_word(struct option_parser *parser)
{
    const char *word = parser->argv[optind];

    if (is_help_option(word)) {
        fputs(current_command->help, stdout);
        exit(EXIT_SUCCESS);
    }
    if (strcmp(word, "--") == 0 || (is_operand(word) && parser->stop_at_operand)) {
        if (!is_operand(word))
            optind++;
        while (optind < parser->argc)
            take_word(parser, &parser->operands);
    } else if (is_operand(word)) {
        take_word(parser, &parser->operands);
    } else if (parser->build_options && word[1] != '-' && !strchr(parser->letters, word[1])) {
        take_word(parser, parser->build_options);
        if (takes_next_word(word)) {
            if (optind == parser->argc)
                fail_usage("option '%s' needs a value", word);
            take_word(parser, parser->build_options);
        }
    } else {
        return false;
    }
    return true;
}

int next_option(struct option_parser *parser)
{
    while (optind < parser->argc && take_foreign_word(parser))
        continue;
    if (optind == parser->argc)
        return 0;

    const char *word = parser->argv[optind];
    const char *letters = arena_printf(&cli_arena, "+:%s", parser->letters);
    int option = getopt_long(parser->argc, parser->argv, letters, parser->names, NULL);
    if (option == ':')
        fail_usage("option '%s' needs a value", word);
    if (option == '?')
        fail_usage("unknown option '%s'", word);
    return option;
}

const struct gen_device *parse_device(const char *name)
{
    const struct gen_device *device = gen_device_by_name(name);

    if (!device)
        fail_usage("unknown device '%s': give a supported chip by name, such as %s, or by PCI id", name,
                   gen_device_by_name(NULL)->name);
    return device;
}

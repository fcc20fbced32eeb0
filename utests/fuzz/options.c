/* Build options: a string, and after each zero byte a word that is already split. */
#include "frontend/options.h"
#include "utests/fuzz/target.h"

static void check_what_clang_gets(const struct build_options *options)
{
    for (uint32_t i = 0; i < options->clang_arguments.count; i++) {
        const char *word = options->clang_arguments.items[i];

        if (strlen(word) == 2 && word[0] == '-' && strchr("DUI", word[1])) {
            i++;
            ENSURE(i < options->clang_arguments.count && *options->clang_arguments.items[i]);
        } else {
            ENSURE(strncmp(word, "-cl-", strlen("-cl-")) == 0 || strcmp(word, "-w") == 0 ||
                   strcmp(word, "-Werror") == 0);
        }
    }
}

void fuzz(uint8_t *data, size_t size, struct arena *arena, struct text *text)
{
    const char *string = memcpy(arena_alloc(arena, size + 1), data, size);
    VEC(const char *) words = {0};

    for (size_t i = 0; i < size; i++)
        if (!string[i])
            vec_push(arena, &words, string + i + 1);

    for (size_t objects = 0; objects <= 1; objects++) {
        struct cruller_request request = {.options = string,
                                          .arguments = words.items,
                                          .argument_count = words.count,
                                          .object_count = objects};
        struct build_options options, again;

        text_free(text);
        if (!build_options_parse(&options, &request, arena, text)) {
            ENSURE(text->length);
            continue;
        }
        check_what_clang_gets(&options);

        /* An application may build again with the options that it was told. */
        request = (struct cruller_request){.options = options.text, .object_count = objects};
        ENSURE(build_options_parse(&again, &request, arena, text));
        ENSURE(again.clang_arguments.count == options.clang_arguments.count && again.math == options.math);
    }
}

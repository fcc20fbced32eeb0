/* The parser reads a + b + c in a loop, but the tree is as deep as the chain is long, and Clang walks it by
 * recursion before anyone else sees it. So the length of an expression is measured on its tokens. */
#include "frontend/limits.h"

#include <string.h>

/* Clang evaluates these by recursion, and shows no one their tokens. */
static bool has_long_condition(const char *text, const char *end)
{
    for (const char *start; (start = memchr(text, '#', end - text));) {
        for (text = start; text < end && *text != '\n'; text++)
            if (*text == '\\' && text + 2 < end)
                text += text[1] == '\r' ? 2 : 1;

        const char *name = start + 1 + strspn(start + 1, " \t");
        if (text - start > MAX_CONDITION_BYTES &&
            (strncmp(name, "if", 2) == 0 || strncmp(name, "elif", 4) == 0))
            return true;
    }
    return false;
}

const char *count_file(struct token_counter *counter, const char *text, size_t size)
{
    if (++counter->files > MAX_INCLUSIONS)
        return "files are included more than the limit of 65,536 times";
    return size > MAX_CONDITION_BYTES && has_long_condition(text, text + size)
               ? "an #if of this file is longer than the limit of 64 KiB"
               : NULL;
}

static bool starts_afresh(const struct token_counter *counter, enum token_class token)
{
    if (counter->previous == TOKEN_CLOSE_BRACE && (token == TOKEN_WORD || token == TOKEN_OPEN_BRACE))
        return true;
    return token == TOKEN_SEMICOLON ||
           (token == TOKEN_COMMA && counter->levels[counter->depth].is_initialiser);
}

const char *count_token(struct token_counter *counter, enum token_class token)
{
    struct brace_level *level = &counter->levels[counter->depth];

    level->length = starts_afresh(counter, token) ? 0 : level->length + 1;
    level->longest = MAX(level->longest, level->length);
    if (token == TOKEN_OPEN_BRACE && counter->depth <= MAX_BRACKET_DEPTH) {
        counter->levels[++counter->depth] = (struct brace_level){
            .is_initialiser = counter->previous == TOKEN_EQUALS ||
                              (level->is_initialiser && counter->previous != TOKEN_OTHER_PUNCTUATION)};
    } else if (token == TOKEN_CLOSE_BRACE && counter->depth) {
        counter->levels[--counter->depth].length += level->longest;
    }
    counter->previous = token;

    if (++counter->total > MAX_TOKENS)
        return "the program is longer than the limit of 8,388,608 tokens";
    return level->length > MAX_EXPRESSION_TOKENS ? "the expression is longer than the limit of 131,072 tokens"
                                                 : NULL;
}

const char *count_member(struct struct_extent *whole, struct struct_extent member)
{
    whole->members += 1 + member.members;
    whole->depth = MAX(whole->depth, 1 + member.depth);
    if (whole->depth > MAX_BRACKET_DEPTH)
        return "structs are nested more deeply than the limit of 1,024";
    return whole->members > MAX_STRUCT_MEMBERS
               ? "the struct has more than the limit of 1,048,576 members, with those of the structs in it"
               : NULL;
}

/* How large a source may be. Clang itself would take any, until memory or its stack ran out. */
#pragma once

#include "program/source_limit.h"
#include "support/util.h"

enum {
    MAX_TOKENS = 8 << 20, /* That the parser reads; and again that macros make on the way. */
    MAX_EXPRESSION_TOKENS = 1 << 17,
    MAX_CONDITION_BYTES = 1 << 16, /* Of an #if. */
    MAX_INCLUSIONS = 1 << 16,
    MAX_BRACKET_DEPTH = 1024,
    MAX_STRUCT_MEMBERS = 1 << 20, /* With those of the structs in it. An array counts as one element. */
    MAX_WARNINGS_SHOWN = 1000,

    /* A part of the stack of LLVM's thread: later walks over the same tree take more. */
    MAX_PARSER_STACK_BYTES = 16 << 20,
};

enum token_class {
    TOKEN_WORD,
    TOKEN_OPEN_BRACE,
    TOKEN_CLOSE_BRACE,
    TOKEN_SEMICOLON,
    TOKEN_COMMA,
    TOKEN_EQUALS,
    TOKEN_OTHER_PUNCTUATION
};

/* Zero-initialise. */
struct token_counter {
    uint32_t total, depth, files;
    enum token_class previous;
    struct brace_level {
        uint32_t length, longest; /* Of the expressions between these braces. */
        bool is_initialiser;
    } levels[MAX_BRACKET_DEPTH + 2];
};

/* Zero for a type that is no struct or union. */
struct struct_extent {
    uint64_t members;
    uint32_t depth;
};

/* These take each file as it is entered, each token on its way to the parser, and each member of a struct.
 * They name the limit that has been passed, or give NULL. */
const char *count_file(struct token_counter *counter, const char *text, size_t size);
const char *count_token(struct token_counter *counter, enum token_class token);
const char *count_member(struct struct_extent *whole, struct struct_extent member);

/* The quoting of build options. */
#pragma once

#include <cruller/compiler.h>

#include "support/text.h"
#include "support/vec.h"

typedef VEC(const char *) word_list;

bool split_words(word_list *words, const char *text, struct arena *arena, struct text *log);

/* The request's options, and then its arguments, quoted so that split_words gives them back. */
const char *join_words(const struct cruller_request *request, struct arena *arena);

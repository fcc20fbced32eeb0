#pragma once

#include "program/compiler_library.h"

/* Loads the library when it is first needed. */
bool get_compiler(struct compiler_library *compiler, struct text *log);

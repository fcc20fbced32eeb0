/* A fuzz target is one function. libFuzzer calls it, or the tests do, with the stored cases. */
#pragma once

#include <string.h>

#include "support/arena.h"
#include "support/text.h"

/* `data` is a copy of exactly `size` bytes, to change at will. The arena and the text are freed afterwards.
 */
void fuzz(uint8_t *data, size_t size, struct arena *arena, struct text *text);

#define ENSURE(condition) ((condition) ? (void)0 : fail_to_ensure(#condition))
_Noreturn void fail_to_ensure(const char *condition);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What the hunts' command lines have in common. A wrong argument ends the process. */
#pragma once

#include "hw/device.h"
#include "support/vec.h"

#define DEFAULT_CHIPS "skl,bdw,glk,icl"

enum { EXIT_USAGE = 2 };

typedef VEC(const struct gen_device *) chip_list;

chip_list parse_chips(const char *list, struct arena *arena);
uint64_t parse_seed(const char *text); /* Or a count of seeds. */

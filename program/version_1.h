/* Format version 1, in which a kernel has no IR, and at most one variant with its guards as flags. */
#pragma once

#include "program/entries.h"

/* What the sections of those variants start with. They follow the sections of all general codes. */
#define VERSION_1_VARIANT_PREFIX ".faster."

/* Rewrites a description as version 2 has it. What is malformed stays so, for the reader to refuse. */
struct span version_1_migrate(struct span description, struct arena *arena);

/* Program binaries: ELF64 files. docs/binary-format.md describes them. */
#pragma once

#include <cruller/program.h>

#include "support/arena.h"
#include "support/text.h"

/* The result is on the heap; NULL when memory ran out. */
void *program_write(const struct cruller_program *program, size_t *size);

/* Checks all of the file, and copies what `program` needs into `arena`. Says in `log` why it refused. */
bool program_read(const void *binary, size_t size, struct arena *arena, struct cruller_program *program,
                  struct text *log);

/* CRULLER_DUMP_DIR: the source and the options of each build, in files that reports name. */
#pragma once

#include "runtime/program/program.h"

struct build_name {
    char stem[sizeof("program-0123456789abcdef")];
    char file[sizeof("program-0123456789abcdef.spv")];
};

/* The same in every run, for one source with the same options. */
struct build_name name_build(const struct _cl_program *program, const char *options);

bool is_dumping(void);
void dump_build(const struct _cl_program *program, const char *options, const struct build_name *name);

#include "frontend/dialect.h"

#include <string.h>

#define HALF_PART "-D__DIALECT_HALF", "'half' needs '#pragma OPENCL EXTENSION cl_khr_fp16 : enable'"

/* The macros select from libocl/intel_dialect.h. An error calls for the first part that it matches. */
static const struct dialect_part {
    const char *clue; /* In the error's message. */
    const char *argument;
    const char *warning;
} parts[] = {
    {"identifier 'asm'", "-Dasm=__asm__", "OpenCL C has no 'asm'"},
    {"blocks support disabled", "-fblocks", "blocks need -cl-std=CL2.0"},
    {"'ctz'", "-D__DIALECT_CTZ", "'ctz' needs -cl-std=CL2.0"},
    {"_linear_id'", "-D__DIALECT_LINEAR_IDS", "linear ids need -cl-std=CL2.0"},
    {"identifier 'work_group_", "-D__DIALECT_WORK_GROUP", "the work_group_ functions need -cl-std=CL2.0"},
    {"'native_", "-D__DIALECT_NATIVE", "the native_ functions are for float only"},
    {"'vloada_half'", "-Dvloada_half=vload_half", "'vloada_half' needs a width"},
    {"'vload'", "-Dvload(offset,p)=((p)[offset])", "'vload' needs a width"},
    {"'prefetch'", "-Dprefetch(p,count)=((void)(p),(void)(count))", "'prefetch' needs a pointer to numbers"},
    {"'sub_group_broadcast_first'", "-D__DIALECT_BROADCAST",
     "'sub_group_broadcast_first' is for scalars only"},
    {"'atomic_fetch_", "-D__DIALECT_REAL_ATOMICS", "atomic arithmetic on reals needs cl_ext_float_atomics"},
    {"identifier 'CLK_", "-D__DIALECT_YUV", "this channel order needs an extension"},
    {"half", HALF_PART},
};

/* Those whose clue is in the source or the notes that are shown under the message. */
static const struct dialect_part parts_by_notes[] = {
    {"illegal type 'half'", HALF_PART},
    {"NULL", "-D__DIALECT_NULL", "NULL is a pointer, not the integer 0"},
};

static const char error_mark[] = ": error: ";

static bool is_between(const char *clue, const char *start, const char *end)
{
    return memmem(start, end - start, clue, strlen(clue));
}

static void add_part(struct dialect *dialect, const struct dialect_part *part, const char *place,
                     struct arena *arena)
{
    vec_foreach (known, &dialect->parts)
        if (*known == part)
            return;
    vec_push(arena, &dialect->parts, part);
    vec_push(arena, &dialect->arguments, part->argument);
    vec_push(arena, &dialect->warnings,
             arena_printf(arena, "%s: warning: %s; accepted all the same\n", place, part->warning));
}

/* The error's text, with its notes, runs from `message` to `end`. */
static const struct dialect_part *find_part(const char *message, const char *end)
{
    for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
        if (is_between(parts[i].clue, message, strchrnul(message, '\n')))
            return &parts[i];
    for (size_t i = 0; i < ARRAY_SIZE(parts_by_notes); i++)
        if (is_between(parts_by_notes[i].clue, message, end))
            return &parts_by_notes[i];
    return NULL;
}

bool dialect_extend(struct dialect *dialect, const char *diagnostics, struct arena *arena)
{
    uint32_t known = dialect->parts.count;

    for (const char *message = strstr(diagnostics, error_mark), *next; message; message = next) {
        const char *newline = memrchr(diagnostics, '\n', message - diagnostics);
        const char *line = newline ? newline + 1 : diagnostics;

        next = strstr(message + 1, error_mark);

        const struct dialect_part *part = find_part(message, next ? next : strchr(message, 0));
        if (part)
            add_part(dialect, part, arena_strndup(arena, line, message - line), arena);
    }
    return dialect->parts.count > known;
}

/* The Cruller compiler: OpenCL C, LLVM IR or SPIR-V in, a program binary out. Thread-safe.
 * Requests and results grow at their ends, where they have no padding. Zero is each member's default. */
#ifndef CRULLER_COMPILER_H
#define CRULLER_COMPILER_H

#include <cruller/program.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CRULLER_API __attribute__((visibility("default")))

enum cruller_emit {
    CRULLER_EMIT_BINARY, /* The ELF file that clCreateProgramWithBinary loads. */
    CRULLER_EMIT_LLVM,   /* Text: the LLVM module after the last pass. */
    CRULLER_EMIT_IR,     /* Text: the optimised Gen IR. */
    CRULLER_EMIT_OBJECT, /* LLVM bitcode, for a later request to link: a library, if this one links too. */
    CRULLER_EMIT_CFG,    /* Text: the optimised Gen IR as graphs, for Graphviz. */
};

enum cruller_status {
    CRULLER_OK,
    CRULLER_BAD_DEVICE,
    CRULLER_BAD_OPTIONS,
    CRULLER_BAD_PROGRAM,
    CRULLER_OUT_OF_MEMORY,
    CRULLER_NO_GAIN, /* Only with `must_gain`. */
};

struct cruller_file {
    const char *name;
    const void *data;
    size_t size;
};

struct cruller_request {
    const char *device;    /* A name such as "skl", or a PCI id such as "0x1912". NULL means "skl". */
    const char *file_name; /* For diagnostics, and the folder of quoted includes. May be NULL. */

    /* OpenCL C, or else SPIR-V or LLVM bitcode, which are known by their first bytes. It is LLVM text if
     * `file_name` ends in ".ll", or the options have "-x spir". */
    const char *source;
    size_t source_size;
    const char *options;          /* OpenCL build options as one string. May be NULL. */
    const char *const *arguments; /* More of them, already split into words. */
    size_t argument_count;
    enum cruller_emit emit;

    const struct cruller_file *headers; /* Found by #include under their names, before any on disk. */
    size_t header_count;

    /* With any of these there is no source: they are linked, and the options are those of clLinkProgram.
     * Their names may be NULL. */
    const struct cruller_file *objects;
    size_t object_count;

    bool wants_steps;        /* Time them. */
    const char *print_after; /* A step. The output is then text: the code after each run of that step. */
};

/* For one more variant of a kernel, from the Gen IR that its binary keeps. */
struct cruller_variant_request {
    const void *binary;
    size_t binary_size;
    const char *kernel; /* Its name. */

    /* The output is a CRULLER_PROGRAM_VARIANT. Otherwise it is the whole program, with the new variant first
     * in its kernel's list. */
    bool wants_variant_alone;

    /* The guards describe a launch, and the variant gets only those that pay. There is no output unless it is
     * expected to beat `rival` there: a variant of the binary, from 1, or the general code. */
    bool must_gain;
    uint32_t rival;

    const struct cruller_guard *guards; /* The facts to compile for. */
    size_t guard_count;
};

/* A part of the work, such as "clang.parse", "llvm.inline_calls" or "ir.simplify". */
struct cruller_step {
    const char *name;
    double seconds; /* Of processor time, on all threads together. */
};

struct cruller_result {
    char *log; /* Diagnostics; NULL when there are none. */
    void *output;
    size_t output_size;

    /* What the output depends on beside the request: each file that was read from disk, with what it held,
     * and with `data` NULL each file or folder that was looked for in vain. */
    struct cruller_file *inputs;
    size_t input_count;

    struct cruller_step *steps; /* In the order in which they first ran. */
    size_t step_count;
};

/* What the next three call. The sizes tell the library which members the caller has. */
CRULLER_API enum cruller_status cruller_compile_sized(const struct cruller_request *request,
                                                      size_t request_size, struct cruller_result *result,
                                                      size_t result_size);
CRULLER_API enum cruller_status cruller_specialise_sized(const struct cruller_variant_request *request,
                                                         size_t request_size, struct cruller_result *result,
                                                         size_t result_size);
CRULLER_API void cruller_result_free_sized(struct cruller_result *result, size_t result_size);

/* Fills `result` whatever the status; `output` is set only with CRULLER_OK. */
static inline enum cruller_status cruller_compile(const struct cruller_request *request,
                                                  struct cruller_result *result)
{
    return cruller_compile_sized(request, sizeof(*request), result, sizeof(*result));
}

/* Likewise. A wrong guard is CRULLER_BAD_OPTIONS, and a kernel without IR that this compiler reads is
 * CRULLER_BAD_PROGRAM. */
static inline enum cruller_status cruller_specialise(const struct cruller_variant_request *request,
                                                     struct cruller_result *result)
{
    return cruller_specialise_sized(request, sizeof(*request), result, sizeof(*result));
}

static inline void cruller_result_free(struct cruller_result *result)
{
    cruller_result_free_sized(result, sizeof(*result));
}

/* Checks a program binary, and gives its kernels and their arguments; NULL unless the status is CRULLER_OK.
 * `log` may be NULL. Otherwise it gets the reason for a refusal, for free(), or NULL. */
CRULLER_API enum cruller_status cruller_describe(const void *binary, size_t size,
                                                 const struct cruller_program **program, char **log);
CRULLER_API void cruller_program_free(const struct cruller_program *program); /* It may be NULL. */

#ifdef __cplusplus
}
#endif

#endif

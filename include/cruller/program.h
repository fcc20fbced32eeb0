/* The description of a compiled program: all that a driver needs in order to launch its kernels.
 * The numbers of these enumerations are stored in program binaries: add to the end only. A new member takes
 * its bytes from `reserved`, so that no structure changes its size. */
#ifndef CRULLER_PROGRAM_H
#define CRULLER_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

enum cruller_arg_kind {
    CRULLER_ARG_VALUE,
    CRULLER_ARG_GLOBAL,
    CRULLER_ARG_CONSTANT,
    CRULLER_ARG_LOCAL,
    CRULLER_ARG_IMAGE,
    CRULLER_ARG_SAMPLER,
    CRULLER_ARG_PIPE, /* These two are passed as buffers are. */
    CRULLER_ARG_QUEUE,
};

struct cruller_arg {
    const char *name, *type_name;
    enum cruller_arg_kind kind;
    uint32_t size;       /* What clSetKernelArg must be given for a value. */
    uint32_t alignment;  /* Of the memory that a local pointer points to. */
    uint32_t image_type; /* CL_MEM_OBJECT_IMAGE2D, and so on. */
    uint32_t access;     /* CL_KERNEL_ARG_ACCESS_* */
    uint32_t qualifiers; /* CL_KERNEL_ARG_TYPE_* */

    /* The surface of a pointer starts some bytes before it, so that the code can reach what lies there.
     * Pointers with the same number here share that distance; zero is for a surface that starts at the
     * pointer. */
    uint32_t bias_group;

    bool is_read, is_written; /* By the code, if the kernel's `reach` is known. */

    uint32_t reserved[4];
};

/* Fields are 4 bytes, unless noted. `index` is an axis or the number of an argument. */
enum cruller_field_kind {
    CRULLER_FIELD_VALUE, /* `size` bytes of a value argument, from `source_offset`; zeros past its end. */
    CRULLER_FIELD_BUFFER_ADDRESS, /* 8 bytes; zero for a NULL buffer. */
    CRULLER_FIELD_LOCAL_OFFSET,   /* Where a local argument starts, at or after `local_bytes`. */
    CRULLER_FIELD_DATA_ADDRESS,   /* 8 bytes: the program's data. */
    CRULLER_FIELD_WORK_DIM,
    CRULLER_FIELD_GLOBAL_OFFSET,
    CRULLER_FIELD_GLOBAL_SIZE,
    CRULLER_FIELD_LOCAL_SIZE,
    CRULLER_FIELD_ENQUEUED_LOCAL_SIZE,
    CRULLER_FIELD_GROUP_COUNT,
    CRULLER_FIELD_IMAGE_WIDTH,
    CRULLER_FIELD_IMAGE_HEIGHT,
    CRULLER_FIELD_IMAGE_DEPTH,
    CRULLER_FIELD_IMAGE_ARRAY_SIZE,
    CRULLER_FIELD_IMAGE_CHANNEL_TYPE,  /* CL_FLOAT, and so on. */
    CRULLER_FIELD_IMAGE_CHANNEL_ORDER, /* CL_RGBA, and so on. */
    CRULLER_FIELD_SAMPLER_BITS,        /* The CLK_* bits of a sampler argument. */
    CRULLER_FIELD_LITERAL,             /* `index` itself: a constant of the kernel's code. */
    CRULLER_FIELD_LAUNCH,      /* One of three dwords that tell a kernel where it is in a tree of launches. */
    CRULLER_FIELD_BIAS,        /* Of the argument's `bias_group`: a multiple of 2 to the `source_offset`. */
    CRULLER_FIELD_LOCAL_BYTES, /* All the local memory of a group. */
    CRULLER_FIELD_FIRST_GROUP, /* For chips whose walker counts groups from 0: what to add to the id in r0. */
    CRULLER_FIELD_KIND_COUNT
};

/* A value that the driver writes into the cross-thread payload. */
struct cruller_field {
    enum cruller_field_kind kind;
    uint32_t index, source_offset, size, offset;
};

enum cruller_surface_kind {
    CRULLER_SURFACE_ARG, /* A buffer, as a RAW surface, or an image. */
    CRULLER_SURFACE_DATA,
    CRULLER_SURFACE_PRINTF,

    /* The same memory as the first two, as a typed buffer of dwords for the sampler: at most 512 MiB. */
    CRULLER_SURFACE_ARG_WORDS,
    CRULLER_SURFACE_DATA_WORDS,

    /* The scratch of all threads, as a RAW surface in which the scratch pointer of r0 is an offset. */
    CRULLER_SURFACE_SCRATCH,
    CRULLER_SURFACE_FAR_FIELDS,
    CRULLER_SURFACE_ARG_BLOCKS, /* An image, for media block messages. */

    /* A RAW surface over all addresses, from 0. For chips without 64-bit messages. */
    CRULLER_SURFACE_ADDRESS_SPACE,

    /* A 2D image of one or two channels, for writing. It has four, and so a quarter or a half of the width.
     */
    CRULLER_SURFACE_ARG_WIDE,
};

/* An entry of the binding table. */
struct cruller_surface {
    enum cruller_surface_kind kind;
    uint32_t arg;
    bool is_written; /* Matters only to CRULLER_GUARD_DISTINCT_BUFFERS. */
};

/* An entry of the sampler table. */
struct cruller_sampler {
    bool is_arg;
    uint32_t value; /* The number of the argument, or the CLK_* bits of a literal. */
};

/* The code from `offset` up to the next entry comes from this line of the program's source number `source`.
 * Lines count from 1; 0 is for code that belongs to none. */
struct cruller_line {
    uint32_t offset, source, line;
};

/* A file that the program was built from, as it was then. */
struct cruller_source {
    const char *name, *text;
};

enum cruller_guard_kind {
    /* Properties of a launch. The guard's other members are zero. */
    CRULLER_GUARD_NO_INNER_POINTERS, /* Each pointer argument points to the start of its buffer. */
    CRULLER_GUARD_DISTINCT_BUFFERS,  /* No argument whose surface is written shares memory with another. */
    CRULLER_GUARD_ROWS,              /* The lanes of each thread agree in their ids along y and z. */
    CRULLER_GUARD_SAMPLER_REACH, /* What is read as dwords through the sampler fits, and is no image's memory.
                                  */
    CRULLER_GUARD_FAR_POINTERS,  /* The general code's surfaces would be too long. */

    /* Numbers of a launch. `index` is the number of an argument. */
    CRULLER_GUARD_VALUE, /* `size` bytes of it, from `offset`: 1, 2, 4 or 8. */
    CRULLER_GUARD_ADDRESS,
    CRULLER_GUARD_IMAGE_WIDTH,
    CRULLER_GUARD_IMAGE_HEIGHT,
    CRULLER_GUARD_IMAGE_DEPTH,
    CRULLER_GUARD_IMAGE_ARRAY_SIZE,
    CRULLER_GUARD_IMAGE_CHANNEL_TYPE,
    CRULLER_GUARD_IMAGE_CHANNEL_ORDER,
    CRULLER_GUARD_SAMPLER_BITS,

    /* Likewise, but `index` is an axis. */
    CRULLER_GUARD_GLOBAL_OFFSET,
    CRULLER_GUARD_GLOBAL_SIZE,
    CRULLER_GUARD_LOCAL_SIZE, /* It must also divide the global size, so that every group has it. */
    CRULLER_GUARD_GROUP_COUNT,

    /* Likewise, with no index. */
    CRULLER_GUARD_WORK_DIM,
    CRULLER_GUARD_LOCAL_BYTES,

    /* More properties. */
    CRULLER_GUARD_OWN_GROUPS, /* The driver heeds `items_per_lane`, and no global size is over 2^28. */
    CRULLER_GUARD_WIDE_VIEWS, /* The rows of each CRULLER_SURFACE_ARG_WIDE are whole, aligned texels. */
    CRULLER_GUARD_KIND_COUNT
};

/* How a number of the launch compares with the guard's value. Both count as unsigned. */
enum cruller_relation {
    CRULLER_EQUALS,
    CRULLER_MULTIPLE_OF, /* A power of two. */
    CRULLER_AT_MOST,
    CRULLER_AT_LEAST,
    CRULLER_RELATION_COUNT
};

/* A fact about a launch, which the compiler relies on and the driver tests. One of a kind or a relation that
 * the driver does not know never holds. */
struct cruller_guard {
    enum cruller_guard_kind kind;
    enum cruller_relation relation;
    uint32_t index, offset, size;
    uint64_t value;
};

/* What is known of the global memory that a kernel reads and writes. It may always read the program's data.
 */
enum cruller_reach {
    CRULLER_REACH_UNKNOWN,
    CRULLER_REACH_ARGUMENTS, /* Only that of the arguments, as each of them says. */
    CRULLER_REACH_BY_GROUP, /* Also which parts of it, by its `footprint`. Its groups may run in any order. */
};

/* A thread starts with r0, then its own payload, then the cross-thread payload.
 * Its own payload is the local ids of the first `local_id_axes` axes: a 16-bit id for each lane, each axis
 * padded to whole registers. Work-items fill the lanes in order of their linear local id. */
struct cruller_kernel {
    const char *name;
    const char *attributes; /* As CL_KERNEL_ATTRIBUTES reports them. */
    const uint8_t *code;
    uint32_t code_size;

    struct cruller_arg *args;
    struct cruller_field *fields;
    struct cruller_surface *surfaces;
    struct cruller_sampler *samplers;
    uint32_t arg_count, field_count, surface_count, sampler_count;

    uint32_t required_group_size[3]; /* Zeros when any size will do. */
    uint32_t required_simd_width;    /* Zero when any width will do. */
    uint32_t simd_width;
    uint32_t local_id_axes;
    uint32_t payload_bytes;    /* Cross-thread; whole registers. */
    uint32_t local_bytes;      /* The kernel's own local variables. */
    uint32_t private_bytes;    /* Private variables kept in memory, per work-item. */
    uint32_t scratch_bytes;    /* Per thread: spills, then private variables. */
    bool allows_uneven_groups; /* The global size need not be a multiple of the local size. */
    bool uses_barrier;
    bool uses_printf;
    bool has_loops;            /* Other than over a lane's work-items. Binaries of version 1 do not say. */
    bool loops_depend_on_data; /* Whether or how long a loop runs may depend on memory, or on floats. */
    bool lanes_in_tiles; /* Where a group is whole tiles of 4x4 work-items, each 16 lanes get one instead. */
    bool
        lanes_by_parity; /* Before that, where its sides are even, it is parted by the parities of x and y. */

    /* A launch takes the first of these whose guards all hold, or else the general code above. */
    struct cruller_variant *variants;
    uint32_t variant_count;

    /* Gen IR, from which cruller_specialise makes more variants. It may have no bytes. */
    const uint8_t *ir;
    uint32_t ir_size;

    struct cruller_line *lines; /* With -g, by ascending offset. */
    uint32_t line_count;

    /* Fields of arguments for which the payload has no room. The driver writes them into a buffer. */
    struct cruller_field *far_fields;
    uint32_t far_field_count, far_bytes;

    uint32_t instruction_count, register_count, spill_bytes, spill_count, fill_count;

    float clocks_per_item; /* Of one EU, as the compiler estimates; zero if it did not. */

    /* Zeros, or the code is coarsened: a lane runs several work-items. The GPU then gets groups of these
     * lanes instead of the launch's own, as many as cover the global size. Fields describe the launch as
     * ever. */
    uint32_t items_per_lane[3], lanes_per_group[3];

    /* Of a kernel, and not of its variants. The steps are in a form of the driver's own. */
    enum cruller_reach reach;
    uint32_t footprint_step_count;
    const struct cruller_footprint_step *footprint;

    /* Of code that is faster with few groups in a subslice: each gets at least this much local memory. */
    uint32_t least_local_bytes;

    uint32_t live_register_count; /* At the peak, before any spilling. Zero if the binary does not say. */

    uint32_t reserved[4];
};

/* A kernel, compiled for the launches in which some guards hold. It gives the bits that the general code
 * gives.
 */
struct cruller_variant {
    struct cruller_guard *guards;
    uint32_t guard_count;
    float expected_speedup; /* In the launch that it was made for; zero if there was none. */

    /* It has the kernel's name, attributes, arguments, requirements, local variables and printf, and no
     * variants or IR of its own. */
    struct cruller_kernel code;
};

enum cruller_program_kind {
    CRULLER_PROGRAM_EXECUTABLE,
    CRULLER_PROGRAM_OBJECT, /* These two have no kernels yet: `data` is LLVM bitcode, for the linker. */
    CRULLER_PROGRAM_LIBRARY,
    CRULLER_PROGRAM_VARIANT, /* One kernel with one variant, and no general code, IR or data. */
};

struct cruller_program {
    enum cruller_program_kind kind;
    uint32_t device_id;  /* The PCI id that it was compiled for. */
    const char *options; /* The build options. */

    struct cruller_kernel *kernels;
    uint32_t kernel_count;

    /* Program-scope variables and literals. The driver adds the GPU address of `data` to the qword at
     * each of the offsets in `relocations`. */
    const uint8_t *data;
    uint32_t *relocations;
    uint32_t data_size, relocation_count;

    struct cruller_source *sources; /* With -g. */
    uint32_t source_count;

    uint32_t block_count; /* So many of the kernels, at the end, are blocks that only kernels launch. */
};

#endif

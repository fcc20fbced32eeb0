/* How a checked kernel, the driver and the simulator talk under `cruller sim --check`. No real chip has this.
 *
 * The driver describes each launch. The kernel, built with CHECK_OPTION, posts an event before each access to
 * memory and each barrier. The simulator judges them. */
#pragma once

#include "support/util.h"

#define CHECK_VARIABLE "CRULLER_SIM_CHECK" /* A file, to which each fault adds a line. */
#define CHECK_OPTION "-cruller-check"

/* Takes the offset of a struct check_launch in the dynamic heap. */
enum { CHECK_LAUNCH_REGISTER = 0x7ffff0, CHECK_NAME_BYTES = 64, CHECK_MAX_ITEMS = 256 };

struct check_argument {
    uint64_t address, size; /* As the kernel sees the pointer. */
    uint32_t number;
    bool is_read_only, is_write_only;
    char name[CHECK_NAME_BYTES];
};

struct check_launch {
    char kernel[CHECK_NAME_BYTES];
    uint32_t offset[3], local[3];
    uint32_t argument_count; /* Only pointers count. */
    struct check_argument arguments[];
};

static inline size_t check_launch_bytes(size_t argument_count)
{
    return sizeof(struct check_launch) + argument_count * sizeof(struct check_argument);
}

/* As numbers, pointers that are not global are an offset plus one of these. */
#define CHECK_PRIVATE_TAG (UINT64_C(1) << 62)
#define CHECK_LOCAL_TAG (UINT64_C(1) << 61)

/* A work-item writes its events, in order of address, to the element of this array that has its local ids as
 * the bytes of its index. */
#define CHECK_MAILBOXES (UINT64_C(1) << 56)
#define CHECK_MAILBOX_COUNT (UINT64_C(1) << 24)

/* `site` and `variable` are offsets in the program's table, where each has a struct check_note. */
struct check_event {
    uint64_t address;
    uint64_t base;     /* Of the variable or buffer from which the pointer was derived. */
    uint32_t variable; /* Zero unless the base is known to be one. */
    uint32_t size;
    uint32_t value; /* A digest of what is written; the flags of a barrier. */
    uint32_t site;  /* Zero at the start of a kernel, when `address` is that of the table. */
};

struct check_note {
    uint32_t number; /* A site's enum check_kind; a variable's size. */
    char text[];     /* FILE:LINE; a name. */
};

enum check_kind {
    CHECK_READ,
    CHECK_COPY, /* A read that may include what was never written, such as padding. */
    CHECK_WRITE,
    CHECK_ATOMIC, /* A store or an exchange. */
    CHECK_UPDATE, /* Any other atomic operation. */
    CHECK_LEND,   /* The variable goes to code that posts no events, and may be written there. */
    CHECK_BARRIER,
    CHECK_FENCE,
};

enum { CHECK_LOCAL_FENCE = 1, CHECK_GLOBAL_FENCE = 2 };

/* How a checked kernel, the driver, the simulator and `cruller sim --check` talk. No real chip has this.
 *
 * The driver describes each launch. The kernel, built with CHECK_OPTION, posts an event before each access to
 * memory and each barrier. The simulator judges them, and sends its findings to the command. */
#pragma once

#include "hw/pointer_tags.h"
#include "support/util.h"

#define CHECK_OPTION "-cruller-check"

/* Names a pipe. Each record is one write: its kind, its text and a zero byte. */
#define CHECK_VARIABLE "CRULLER_SIM_CHECK"

enum check_record {
    /* The digit of its kind; the kernel and FILE:LINE, each with CHECK_FIELD_END; and the report, whose first
     * two lines are the same for every repeat. */
    CHECK_RECORD_FAULT = 'F',
    CHECK_RECORD_CHECKED = 'C',   /* The name of a kernel that was launched. */
    CHECK_RECORD_UNCHECKED = 'U', /* Likewise, but it posts no events. */
};

#define CHECK_FIELD_END "\x1f"

enum check_fault {
    FAULT_BOUNDS,
    FAULT_PERMISSION,
    FAULT_UNINITIALISED,
    FAULT_RACE,
    FAULT_DIVERGENCE,
    FAULT_KIND_COUNT
};

/* An I915_GETPARAM that only a checking simulator answers; Linux says EINVAL. The answer is a register, which
 * takes the offset of a struct check_launch in the dynamic heap. */
#define CHECK_REGISTER_PARAMETER 0x43524c52

enum { CHECK_NAME_BYTES = 128, CHECK_MAX_ITEMS = 256 };

struct check_argument {
    uint64_t address, size; /* Of its buffer or local memory, if it has any. */
    bool is_read_only, is_write_only;
    char name[CHECK_NAME_BYTES / 4];
};

struct check_launch {
    char kernel[CHECK_NAME_BYTES]; /* Empty for one of the driver's own. */
    uint32_t offset[3], local[3];
    uint32_t argument_count;
    struct check_argument arguments[];
};

static inline size_t check_launch_bytes(size_t argument_count)
{
    return sizeof(struct check_launch) + argument_count * sizeof(struct check_argument);
}

/* A work-item's mailbox is the element of this array that has its local ids as the bytes of its index.
 * Writing `site` posts the event, and clears the mailbox. Reading gives the lanes that the last access found
 * unset. */
#define CHECK_MAILBOXES (UINT64_C(1) << 56)
#define CHECK_NARROW_MAILBOXES \
    (UINT32_C(1) << 31) /* Without A64: an offset beyond the surface of all memory. */
#define CHECK_MAILBOX_COUNT (UINT64_C(1) << 24)

struct check_event {
    uint64_t base;  /* Where the site has no region: the pointer from which this one was derived. */
    uint32_t size;  /* Where the site has none. */
    uint32_t unset; /* A bit for each lane of a written value that comes from uninitialised memory. */
    uint64_t address;
    uint32_t value; /* Of a write, a digest of what is written. */
    uint32_t site;  /* Zero at the start of a kernel, when `address` is that of its struct check_table. */
};

enum check_kind {
    CHECK_READ,
    CHECK_WRITE,
    CHECK_COPY_FROM,
    CHECK_COPY_TO,  /* Follows CHECK_COPY_FROM. */
    CHECK_EXCHANGE, /* An atomic operation that sets the value. */
    CHECK_UPDATE,   /* One that builds on it. */

    CHECK_DECLARE, /* A variable starts its life. The site stands for it from then on. */
    CHECK_DECLARE_CONSTANT,
    CHECK_USE,     /* `value` is zero, or the site that read the uninitialised memory which is now used. */
    CHECK_BARRIER, /* For these three `value` has the flags. */
    CHECK_SUB_GROUP_BARRIER,
    CHECK_FENCE,
};

enum { CHECK_LOCAL_FENCE = 1, CHECK_GLOBAL_FENCE = 2, CHECK_MAX_LANES = 16 };

#define CHECK_ARGUMENT (UINT32_C(1) << 31)

struct check_site {
    uint8_t kind, lanes;
    uint16_t used_lanes; /* Clang reads a whole vector to get a part of it. */
    uint32_t size;       /* Of a lane, or of a variable. */
    uint32_t region;     /* The site of a variable, or CHECK_ARGUMENT plus an index; zero if it varies. */
    uint32_t text;       /* A variable's name; otherwise two strings, FILE:LINE and the source there. */
};

/* The texts follow the sites. */
struct check_table {
    uint32_t site_count, text_bytes;
    struct check_site sites[];
};

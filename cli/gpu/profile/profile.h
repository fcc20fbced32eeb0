/* What a profiled command did. It all lies in `cli_arena`. */
#pragma once

#include "cli/cli.h"

#define COSTS_NAME "costs"

enum { MAX_STALL_CAUSES = 32 };

/* Of an instruction, or the sum of some. All but the first come from the simulator's timing model. */
struct cost {
    double instructions;
    double cycles;            /* In which a thread computed it, or waited to. */
    double lanes, lane_slots; /* Those that were active, and all, summed over its executions. */
    double bytes, scratch_bytes;
    double stalls[MAX_STALL_CAUSES];
};

/* A kernel's general code, or one of its variants. */
struct code {
    const char *name;
    const char *guards; /* NULL for general code. */
    const struct cruller_program *program;
    const struct cruller_kernel *kernel;
    uint64_t launches, nanoseconds;
    uint64_t overlapped, tiled, tiles,
        left_out;        /* Launches, but for the third. The last are in no other count. */
    struct cost **costs; /* By offset, in units of the shortest instruction; NULL where nothing ran. */
    struct cost total;
    unsigned rank; /* Its index, once they are sorted. */
};

struct launch {
    struct code *code;
    uint64_t start, end;
    uint32_t global[3], local[3];
};

struct profile {
    const char *command;
    const struct gen_device *device;
    bool is_modelled;
    VEC(struct code *) codes;    /* The slowest first. */
    VEC(struct launch) launches; /* The earliest first, which starts at 0. */
    uint64_t nanoseconds;        /* Of all of them. */
    const char *stall_causes[MAX_STALL_CAUSES];
};

/* read.c */
void read_profile(struct profile *profile, const char *folder);

/* rows.c: a code's source, a line to a row. */
struct row_instruction {
    uint32_t offset;
    const struct cost *cost;
};

struct row {
    const char *file; /* NULL for the code that belongs to no line, which comes last. */
    uint32_t number;
    const char *text; /* Up to a line end. */
    bool follows_gap;
    struct cost cost;
    VEC(struct row_instruction) instructions;
};

typedef VEC(struct row) row_list;
row_list annotate(const struct code *code);

/* figures.c: the cells of both reports. A part that is zero is an empty string. */
enum { KERNEL_COLUMNS = 11, ROW_COLUMNS = 5 };

/* Without the timing model, only the first columns have anything to show. */
enum { MEASURED_KERNEL_COLUMNS = 7, MEASURED_ROW_COLUMNS = 1 };

/* Fills in the cells, or the headings if there is no code. Returns how many the profile has. */
unsigned kernel_cells(const struct profile *profile, const struct code *code,
                      const char *cells[KERNEL_COLUMNS]);
unsigned row_cells(const struct profile *profile, const struct code *code, const struct cost *cost,
                   const char *cells[ROW_COLUMNS]);

void add_cost(struct cost *sum, const struct cost *cost);
double share_of(const struct profile *profile, const struct code *code, const struct cost *cost);
const char *duration_text(double nanoseconds);
const char *planning_text(const struct code *code); /* Empty if planning did nothing. */
const char *summary_text(const struct profile *profile);

/* text.c and html.c */
void write_text_report(const struct profile *profile, unsigned listed_kernels, unsigned annotated_kernels,
                       struct text *out);
void write_html_report(const struct profile *profile, struct text *out);

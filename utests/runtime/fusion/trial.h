/* Runs some commands without planning and then with it, and tells what was fused. */
#pragma once

#include "utests/runtime/helpers.h"

enum { MAX_STEPS = 10, OBJECT_COUNT = 4 };

/* The objects are called x, t, u and y. */
struct step {
    const char *kernel;    /* NULL: copies the first object to the second. */
    const char *arguments; /* A letter is an object, s a sampler, and n or m one of the trial's numbers. */
    struct gpu_range range;
};

struct trial {
    const char *source, *options;
    struct step steps[MAX_STEPS];
    cl_int n, m;
    const char *released; /* Right after the last step. */

    size_t width, height;   /* Of images, or the dwords of buffers. */
    cl_image_format format; /* Zeros for buffers. */
    cl_filter_mode filter;

    /* What is expected: the name of the fused launch, or NULL for none; and how many objects that writes. */
    const char *fused;
    unsigned written;
    bool has_cells;      /* Its lanes must run several work-items each. */
    unsigned group_size; /* Along x. Zero for any. */
};

void start_recording(void);

struct fused_launch {
    const char *name; /* NULL if there was none. */
    unsigned written, group_size;
    bool has_cells;
};

/* The one that has run since start_recording. */
struct fused_launch find_fused_launch(void);

/* Fails unless all objects that are left end with the same bits, and the expected launch has run. */
void check_trial(const struct trial *trial);

#define CHECK(name, text, ...)                                     \
    TEST(name)                                                     \
    {                                                              \
        check_trial(&(struct trial){.source = text, __VA_ARGS__}); \
    }

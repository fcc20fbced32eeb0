/* A very small driver, for kernels in the assembly language of Intel's iga64. */
#pragma once

#include <i915_drm.h>
#include <stdlib.h>
#include <unistd.h>

#include "hw/commands.h"
#include "hw/device.h"
#include "hw/formats.h"
#include "hw/messages.h"
#include "hw/state.h"
#include "utests/test.h"

enum { RIG_ADDRESS = 0x100000, RIG_DATA_DWORDS = 1024, RIG_SURFACES = 2, RIG_RESULT_DWORDS = 32 };

/* One object holds it all, and is every heap. Surface 0 is `data`, as a raw buffer. */
struct rig_memory {
    uint32_t data[RIG_DATA_DWORDS];
    uint8_t image[4 * GEN_TILE_BYTES];
    uint32_t surfaces[RIG_SURFACES][GEN_SURFACE_DWORDS];
    uint32_t binding_table[16], interface[16], sampler[16], border[16];
    uint32_t payload[512], batch[512];
    uint8_t code[8192];
    _Alignas(GEN_PAGE_BYTES) uint8_t scratch[224 * GEN_MIN_SCRATCH_BYTES];
};

#define RIG_OFFSET(member) offsetof(struct rig_memory, member)

/* A thread starts with its index in every dword of r1, and 0 to 15 in r2 and r3. At the end, r10 to r13 of
 * each thread are written to the start of `data`; they start as zeros. Zeros here mean one of each. */
struct launch {
    const char *code;
    unsigned threads, groups;
    uint32_t last_thread_lanes;
    bool has_local_memory, keeps_data;
};

struct rig {
    const struct gen_device *device;
    int node;
    uint32_t handle;
    struct rig_memory *memory;
    uint32_t *next; /* In the batch. */
};

extern struct rig rig;

/* Returns 0 or errno. */
int rig_ioctl(unsigned long request, void *argument);

/* Opens the node, and starts a batch that sets up the pipeline. */
void rig_open(void);

#define rig_emit(name) rig_command(GEN_##name, GEN_##name##_DWORDS)
uint32_t *rig_command(uint32_t first_dword, unsigned dwords);
uint32_t *rig_pipe_control(uint32_t flags);
void rig_load_register(uint32_t offset, uint32_t value);
void rig_empty_caches(void);

void rig_load(struct launch launch);
uint32_t *rig_walker(struct launch launch);
void rig_spinning_walker(void); /* Its thread runs until the first dword of the data is not zero. */

struct drm_i915_gem_exec_object2 rig_entry(void);
int rig_submit_entries(struct drm_i915_gem_exec_object2 *entries, unsigned count, uint32_t context);
void rig_wait(void);
void rig_finish(void); /* Submits, and waits. */

/* Opens the rig unless it is open, and does the rest. */
void rig_run(struct launch launch);

/* Surface 1. */
uint32_t *rig_image(enum gen_surface_type type, enum gen_format_id format, unsigned width, unsigned height,
                    unsigned pitch);

void expect_dwords(const uint32_t *found, const uint32_t *wanted, unsigned count);
#define EXPECT_DATA(first, ...)                                          \
    expect_dwords(rig.memory->data + (first), (uint32_t[]){__VA_ARGS__}, \
                  ARRAY_SIZE(((uint32_t[]){__VA_ARGS__})))

/* The statement, in a child process, must stop the simulator with a message that holds the text. */
#define EXPECT_STOP(text, ...)   \
    do {                         \
        if (enter_child()) {     \
            __VA_ARGS__;         \
            _exit(EXIT_SUCCESS); \
        }                        \
        expect_child_stop(text); \
    } while (0)

bool enter_child(void);
void expect_child_stop(const char *text);

/* A message on its way to a shared function. */
#pragma once

#include "sim/drivers.h"
#include "sim/eu/kernel.h"
#include "sim/units/surface.h"

enum { MESSAGE_LANES = 16, COLOUR_CHANNELS = 4 };

struct message {
    struct eu_thread *thread;
    uint32_t descriptor;
    uint32_t lanes;          /* Those that are enabled. */
    const uint32_t *header;  /* NULL if there is none. */
    const uint32_t *payload; /* What follows the header, from both parts of a split send. */
    unsigned payload_registers;
    uint32_t *response;
    unsigned response_registers;
};

eu_handler message_send;

/* Adds the steps that must come before a send, however it is then done. */
void message_add_checks(struct eu_kernel *kernel, const struct eu_inst *inst);

static inline unsigned message_field(const struct message *m, unsigned field)
{
    return gen_unpack(field, m->descriptor);
}

static inline void message_require(const struct message *m, bool condition, const char *complaint)
{
    if (!condition)
        eu_stop(m->thread, "the message %s", complaint);
}

/* Stops the simulator unless the lengths are these, in registers, apart from the header. */
void message_expect(const struct message *m, unsigned payload, unsigned response);

/* The buffer of a message with 32-bit addresses, or all of memory for one with 64-bit addresses. */
struct surface *message_buffer(const struct message *m, bool is_a64, bool is_write);

void message_open_scratch(const struct message *m);

/* What the header, if any, adds to stateless 32-bit addresses. */
uint32_t message_base(const struct message *m);

/* Stops the simulator unless a message with an address for each lane may have this header. */
void message_check_lane_header(const struct message *m, bool is_a64);

/* The messages. */
void data_atomic(struct message *m, bool is_a64, bool is_float);
void data_block(struct message *m, bool is_aligned, bool is_write);
void data_a64_block(struct message *m, bool is_write);
void data_scratch(struct message *m);
void data_typed(struct message *m, bool is_write);
void data_media_block(struct message *m, bool is_write);
void sampler_message(struct message *m);

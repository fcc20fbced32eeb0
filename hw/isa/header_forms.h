/* The contents of a message's header as forms. Addresses, offsets and sizes are left out. */
#pragma once

#include "hw/isa.h"

enum { GEN_HEADER_DWORDS = 8 };

struct gen_header_form {
    uint32_t controls[GEN_HEADER_DWORDS];
    /* A bit for each dword that has no controls: it is r0's; or it is an amount, or zero as r0's is. */
    uint16_t copied_from_r0, says_nothing;
};

/* The payloads of a barrier and of the end of a thread count as headers. */
bool gen_sends_header(const struct gen_inst *inst, uint32_t descriptor);

struct gen_header_form gen_header_form(const struct gen_inst *inst, uint32_t descriptor,
                                       const uint32_t *header, const uint32_t *r0);

/* A line for each dword. */
void gen_list_header_forms(const struct gen_inst *inst, uint32_t descriptor,
                           const struct gen_header_form *form, struct text *out);

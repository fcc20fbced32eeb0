/* Fewer messages for images, where guards give their formats. All need ordered blocks and resolved sources,
 * and return whether they changed anything. */
#pragma once

#include "ir/variants/variants.h"

/* That of a 2D image with the order CL_R or CL_RG. All zero for any other, or if it is not known. */
struct ir_narrow_format {
    unsigned channels, texel_bytes;
    bool is_unorm;
};

bool ir_is_2d_image(const struct ir_facts *facts, unsigned image);
struct ir_narrow_format ir_narrow_format_of(const struct ir_facts *facts, unsigned image);

/* Leaves undefined what is written to a channel that the image lacks. */
bool ir_drop_absent_channels(const struct ir_facts *facts, struct ir_function *function);

/* gathers.c */
bool ir_gather_texels(const struct ir_facts *facts, struct ir_function *function);

/* wide_writes.c */
bool ir_widen_writes(const struct ir_facts *facts, struct ir_function *function);

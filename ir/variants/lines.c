/* The data port takes as many lanes at a time as have a line's worth of data, and a clock for each line that
 * they touch. The back end's estimate assumes the best, so it cannot compare two ways of giving work-items to
 * lanes. */
#include <stdlib.h>

#include "ir/analysis/alias.h"
#include "ir/analysis/stride.h"
#include "ir/variants/variants.h"
#include "program/guards.h"

enum { MESSAGE_LANES = 16 };

/* Consecutive lanes, whose ids count up along one axis. */
struct row {
    unsigned axis, length;
};

static struct row row_of_lanes(const struct cruller_kernel *code)
{
    const uint32_t *size = code->required_group_size;
    unsigned axis = size[0] == 1 ? 1 : 0;

    return (struct row){axis, code->lanes_in_tiles ? PROGRAM_TILE_SIDE : size[axis] ?: MESSAGE_LANES};
}

static float lines_per_lane(struct row row, int64_t stride, unsigned bytes)
{
    unsigned at_once = MIN(GEN_CACHE_LINE_BYTES >> log2_ceil(bytes), MESSAGE_LANES);
    unsigned lanes = MIN(row.length, at_once);
    uint64_t lines = div_round_up((uint64_t)llabs(stride) * lanes, GEN_CACHE_LINE_BYTES);

    return (float)MAX(MIN(lines, lanes), 1) / (float)lanes;
}

float ir_estimate_lines(const struct ir_unit *unit)
{
    struct row row = row_of_lanes(unit->kernel);
    float lines = 0;

    ir_foreach_block (block, vec_last(&unit->functions)) {
        ir_foreach_inst (inst, block) {
            if ((inst->op == IR_LOAD || inst->op == IR_STORE) && ir_is_buffer(inst->space) &&
                inst->src[0]->divergent)
                lines +=
                    block->runs * lines_per_lane(row, ir_stride_along(inst->src[0], row.axis), inst->bytes);
        }
    }
    return lines;
}

/* Leaves only branches, and no block that cannot be reached. */
#include "passes/common/pipeline.h"

void lower_control_flow(struct pass_context *ctx)
{
    TRANSFORM(ctx, LOWER_SWITCH, REMOVE_UNREACHABLE_BLOCKS);
}

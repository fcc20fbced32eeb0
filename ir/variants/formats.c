#include <CL/cl.h>

#include "ir/variants/images.h"

static unsigned channel_bytes(cl_channel_type type)
{
    switch (type) {
    case CL_UNORM_INT8:
    case CL_SNORM_INT8:
    case CL_UNSIGNED_INT8:
    case CL_SIGNED_INT8:
        return 1;
    case CL_UNORM_INT16:
    case CL_SNORM_INT16:
    case CL_UNSIGNED_INT16:
    case CL_SIGNED_INT16:
    case CL_HALF_FLOAT:
        return 2;
    case CL_UNSIGNED_INT32:
    case CL_SIGNED_INT32:
    case CL_FLOAT:
        return 4;
    default:
        return 0;
    }
}

bool ir_is_2d_image(const struct ir_facts *facts, unsigned image)
{
    return facts->unit->kernel->args[image].image_type == CL_MEM_OBJECT_IMAGE2D;
}

struct ir_narrow_format ir_narrow_format_of(const struct ir_facts *facts, unsigned image)
{
    cl_channel_order order = ir_known_size(facts, CRULLER_FIELD_IMAGE_CHANNEL_ORDER, image);
    cl_channel_type type = ir_known_size(facts, CRULLER_FIELD_IMAGE_CHANNEL_TYPE, image);
    unsigned channels = order == CL_R ? 1 : 2;

    if (!ir_is_2d_image(facts, image) || (order != CL_R && order != CL_RG) || !channel_bytes(type))
        return (struct ir_narrow_format){0};
    return (struct ir_narrow_format){channels, channels * channel_bytes(type),
                                     type == CL_UNORM_INT8 || type == CL_UNORM_INT16};
}

bool ir_drop_absent_channels(const struct ir_facts *facts, struct ir_function *function)
{
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            unsigned channels =
                inst->op == IR_IMAGE_WRITE ? ir_narrow_format_of(facts, inst->image).channels : 0;

            for (unsigned i = channels; channels && i < IR_MAX_TUPLE; i++)
                inst->src[ir_operand_count(inst) - IR_MAX_TUPLE + i] =
                    ir_leaf(function, &(struct ir_inst){.op = IR_UNDEF, .type = IR_B32});
            progress |= channels > 0;
        }
    }
    return progress;
}

/* Some walkers count the groups of each piece of a launch from zero. The payload says where the piece starts.
 */
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { AXES = 3 };

bool ir_offset_group_ids(struct ir_function *function)
{
    struct ir_inst *sums[AXES] = {0};
    uint32_t id_count = function->id_count;

    if (!function->device->walks_from_zero)
        return false;
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            ir_foreach_src (source, inst) {
                struct ir_inst *id = *source;

                if (id->op != IR_GROUP_ID || inst == sums[id->axis])
                    continue;
                if (!sums[id->axis]) {
                    struct ir_builder b = ir_builder_after(function, id);
                    struct ir_inst *first = ir_payload(&b, IR_B32, CRULLER_FIELD_FIRST_GROUP, id->axis, 0);

                    sums[id->axis] = ir_binary(&b, IR_ADD, id, first);
                }
                *source = sums[id->axis];
            }
        }
    }
    return function->id_count > id_count;
}

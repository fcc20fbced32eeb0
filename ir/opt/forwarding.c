#include "ir/opt/forwarding.h"

#include "ir/analysis/alias.h"
#include "ir/build/builder.h"

bool ir_is_part_of(const struct ir_inst *inner, const struct ir_inst *outer, unsigned *dword)
{
    struct ir_place part = ir_place_of(inner), whole = ir_place_of(outer);
    uint32_t distance = (uint32_t)part.offset - whole.offset;

    *dword = distance / 4;
    return inner->space == outer->space && part.base == whole.base && distance % 4 == 0 &&
           (uint64_t)distance + inner->bytes <= outer->bytes;
}

struct ir_inst **ir_dwords_from(struct ir_function *function, struct ir_inst *access, unsigned first,
                                unsigned bytes)
{
    struct ir_inst **dwords = arena_array(function->scratch, struct ir_inst *, IR_MAX_TUPLE);

    for (unsigned n = 0; n < div_round_up(bytes, 4); n++)
        dwords[n] =
            access->op == IR_STORE ? access->src[1 + first + n] : ir_extract(function, access, first + n);
    return dwords;
}

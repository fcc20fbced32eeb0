/* Gen's messages take no displacement, so each access needs an address of its own. For a[i - 1], a[i] and
 * a[i + 1] that is one add each once the constants are pulled out of the index arithmetic. */
#include "ir/opt/rewrite.h"
#include "ir/passes.h"
#include "support/map.h"

enum { DEPTH = 6 };

struct address {
    struct ir_inst *access, *base;
    uint32_t displacement;
};

/* `value` is the result plus `*displacement`. */
static struct ir_inst *strip_constants(struct ir_builder *b, struct ir_inst *value, uint32_t *displacement,
                                       unsigned depth)
{
    bool scales = ir_is_with_const(value, IR_SHL) || ir_is_with_const(value, IR_MUL);
    uint32_t left, right;

    *displacement = value->op == IR_CONST ? value->value : 0;
    if (value->op == IR_CONST)
        return ir_word(b, 0);
    if (!depth || !(scales || value->op == IR_ADD))
        return value;

    struct ir_inst *x = strip_constants(b, value->src[0], &left, depth - 1), *y = value->src[1];
    if (scales) {
        *displacement = value->op == IR_SHL ? left << y->value % 32 : left * (uint32_t)y->value;
    } else {
        y = strip_constants(b, y, &right, depth - 1);
        *displacement = left + right;
    }
    return x == value->src[0] && y == value->src[1] ? value : ir_binary(b, value->op, x, y);
}

void ir_share_addresses(struct ir_function *function)
{
    struct ir_table known = {0};
    struct ir_builder b = {.function = function, .known = &known};
    struct map first_address = {0}, shared = {0};
    VEC(struct address) addresses = {0};

    ir_foreach_block (block, function) {
        b.block = block;
        ir_foreach_inst (inst, block) {
            b.before = inst;
            ir_resolve_sources(inst);
            ir_share(&b, inst);
            if ((inst->op != IR_LOAD && inst->op != IR_STORE) || inst->src[0]->type != IR_B32)
                continue;

            struct address address = {.access = inst};
            address.base = strip_constants(&b, inst->src[0], &address.displacement, DEPTH);
            vec_push(function->arena, &addresses, address);

            const struct ir_inst *first = map_get(&first_address, address.base);
            if (first != inst->src[0])
                map_set(function->arena, first ? &shared : &first_address, address.base, inst->src[0]);
        }
    }
    vec_foreach (address, &addresses) {
        if (map_get(&shared, address->base)) {
            b = ir_builder_before(function, address->access);
            address->access->src[0] = ir_binary_imm(&b, IR_ADD, address->base, address->displacement);
        }
    }
}

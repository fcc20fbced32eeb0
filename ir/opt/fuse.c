/* Makes an fma of a sum and a product that has no other use, where contraction is allowed. */
#include "ir/build/builder.h"
#include "ir/passes.h"

/* A product from an outer loop is better left there. */
static bool fuses_into(const struct ir_inst *product, const struct ir_inst *sum)
{
    return product->op == IR_FMUL && product->uses == 1 && product->flags & IR_CONTRACT &&
           product->block->loop == sum->block->loop;
}

static bool fuse_source(struct ir_function *function, struct ir_inst *sum, unsigned index)
{
    struct ir_inst *term = sum->src[index];
    bool negated = term->op == IR_FNEG && term->uses == 1;
    struct ir_inst *product = negated ? term->src[0] : term;

    if (!fuses_into(product, sum))
        return false;

    struct ir_builder b = ir_builder_before(function, sum);
    struct ir_inst *factor = negated ? ir_unary(&b, IR_FNEG, product->src[0]) : product->src[0];
    ir_replace(sum, ir_fma(&b, factor, product->src[1], ir_other_source(sum, index)));
    return true;
}

bool ir_fuse(struct ir_function *function)
{
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            ir_resolve_sources(inst);
            if (inst->op == IR_FADD && inst->flags & IR_CONTRACT)
                progress |= fuse_source(function, inst, 1) || fuse_source(function, inst, 0);
        }
    }
    return progress;
}

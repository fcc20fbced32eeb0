/* Programs flatten an index as x + 8 * y, and take it apart again with % 8 and / 8. These rules give back the
 * parts, of which one is often the same in all lanes, or in all iterations. */
#include "ir/analysis/range.h"
#include "ir/build/rewrite.h"

enum { MAX_MULTIPLES = 3 };

/* A sum of multiples of a power of two, and one other term. */
struct digits {
    struct ir_inst *multiples[MAX_MULTIPLES], *rest;
    unsigned count;
};

static struct digits take_apart(struct ir_inst *sum, unsigned bits)
{
    struct digits digits = {.rest = sum};

    while (digits.rest->op == IR_ADD && digits.count < MAX_MULTIPLES) {
        unsigned index = ir_low_zeros(digits.rest->src[1]) >= bits ? 1 : 0;

        if (!index && ir_low_zeros(digits.rest->src[0]) < bits)
            break;
        digits.multiples[digits.count++] = digits.rest->src[index];
        digits.rest = ir_other_source(digits.rest, index);
    }
    return digits;
}

static struct ir_inst *low_digit(struct ir_builder *b, struct ir_inst *sum, struct ir_inst *mask)
{
    struct digits digits = take_apart(sum, log2_floor(mask->value) + 1);

    return digits.count ? ir_binary(b, IR_AND, digits.rest, mask) : NULL;
}

/* The sum with its lowest bits cleared, or NULL. A rest that fits in those carries nothing into the
 * multiples. */
static struct ir_inst *without_low_digit(struct ir_builder *b, struct ir_inst *sum, unsigned bits)
{
    struct digits digits = take_apart(sum, bits);

    if (!digits.count || !ir_fits(digits.rest, bits))
        return NULL;

    struct ir_inst *multiple = digits.multiples[--digits.count];
    while (digits.count)
        multiple = ir_binary(b, IR_ADD, multiple, digits.multiples[--digits.count]);
    return multiple;
}

/* How many of the lowest bits of the first source make no difference to the result. */
static unsigned ignored_bits(const struct ir_inst *inst)
{
    const struct ir_inst *second = inst->src[1];

    if (inst->op == IR_SHR || inst->op == IR_SAR)
        return second->op == IR_CONST ? second->value % 32 : 0;
    if (inst->op != IR_ULT && inst->op != IR_SLT)
        return 0;

    /* As where a tile's start plus a local id is compared with a whole number of tiles. */
    const struct ir_inst *sum = inst->src[0];
    unsigned of_limit = ir_low_zeros(second) % 32;
    return of_limit ? MIN(of_limit, MAX(ir_low_zeros(sum->src[0]), ir_low_zeros(sum->src[1]))) : 0;
}

struct ir_inst *ir_rewrite_digits(struct ir_builder *b, const struct ir_inst *inst)
{
    if (inst->src_count != 2 || inst->src[0]->op != IR_ADD || inst->src[0]->type != IR_B32)
        return NULL;
    if (ir_is_with_const(inst, IR_AND) && inst->src[1]->value)
        return low_digit(b, inst->src[0], inst->src[1]);

    unsigned bits = ignored_bits(inst);
    struct ir_inst *multiple = bits ? without_low_digit(b, inst->src[0], bits) : NULL;
    return multiple ? ir_binary(b, inst->op, multiple, inst->src[1]) : NULL;
}
